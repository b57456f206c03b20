//! Counts of what a piece of code holds.

use super::Form;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CodeCounts(pub [i64; Self::NAMES.len()]);

impl CodeCounts {
    pub const NAMES: [&str; 8] = [
        "functions",
        "blocks",
        "instructions",
        "conditional_branches",
        "unconditional_branches",
        "selects",
        "cmovs",
        "blends",
    ];
    pub const FUNCTIONS: usize = 0;
    pub const BLOCKS: usize = 1;
    pub const INSTRUCTIONS: usize = 2;
    pub const CONDITIONAL: usize = 3;
    pub const UNCONDITIONAL: usize = 4;
    pub const SELECTS: usize = 5;
    /// This and the next are counted in x86-64 assembly only.
    pub const CMOVS: usize = 6;
    pub const BLENDS: usize = 7;

    pub fn of_function(blocks: usize) -> Self {
        Self([1, blocks as i64, 0, 0, 0, 0, 0, 0])
    }

    pub fn count(&mut self, form: Form, is_jump: bool) {
        self.0[Self::INSTRUCTIONS] += 1;
        self.0[Self::CONDITIONAL] += i64::from(form == Form::Branch);
        self.0[Self::UNCONDITIONAL] += i64::from(is_jump);
        self.0[Self::SELECTS] += i64::from(form == Form::Select);
    }
}

impl std::iter::Sum for CodeCounts {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |sum, one| Self(std::array::from_fn(|at| sum.0[at] + one.0[at])))
    }
}

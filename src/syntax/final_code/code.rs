//! The final code, once it is read.

use rustc_hash::FxHashMap;

use super::spelling::is_block_label;
use crate::model::Form;
use crate::target::{Control, Role, Transfer, form_of_opcode, split_mnemonic};

#[derive(Default)]
pub struct FinalCode<'a> {
    pub functions: Vec<FinalFunction<'a>>,
    /// By the numbers that `.file` gives them.
    pub files: FxHashMap<u32, String>,
}

/// With the parts that the back end moves to other sections, such as `NAME.cold`.
#[derive(Default)]
pub struct FinalFunction<'a> {
    /// As the IR spells it.
    pub symbol: &'a str,
    /// Other symbols for the same code, such as those of functions that were merged into it.
    pub aliases: Vec<&'a str>,
    pub instructions: Vec<Instruction<'a>>,
    /// What the back end's comments say of it, such as how many registers it takes.
    pub figures: Vec<(&'static str, usize)>,
    /// For each instruction that jumps within the function, where to.
    pub(super) targets: FxHashMap<usize, Vec<usize>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Instruction<'a> {
    /// Without its comment.
    pub text: &'a str,
    pub position: Position,
    /// Rises at each label that a jump can reach.
    pub block: u32,
    /// The label of the block that it starts, with its colon.
    pub label: Option<&'a str>,
    /// The name that its block had in the IR, where a comment gives it.
    pub ir_block: Option<&'a str>,
    /// The user wrote it, as inline assembly.
    pub is_inline: bool,
    pub(super) role: Role,
    pub(super) control: Control,
    /// It runs together with the one before: in its delay slot, or in its packet.
    pub(super) is_bundled: bool,
}

/// A call or a tail call, or the load of a function's address for one.
pub struct Call<'a> {
    /// None where it goes through a register.
    pub symbol: Option<&'a str>,
}

/// What `.loc` says. Line 0 means no line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Position {
    pub file: u32,
    pub line: u32,
    pub column: u32,
}

impl<'a> Instruction<'a> {
    pub fn mnemonic(&self) -> &'a str {
        split_mnemonic(self.text).0
    }

    pub fn operands(&self) -> &'a str {
        split_mnemonic(self.text).1
    }

    pub fn role(&self) -> Role {
        self.role
    }

    /// With single spaces.
    pub fn spelt(&self) -> String {
        self.text.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    pub fn call(&self) -> Option<Call<'a>> {
        if let Some((before, _)) = self.operands().split_once("@GOTPCREL") {
            return Some(Call { symbol: Some(before.trim_matches(['*', '"'])) });
        }
        let target =
            self.operands().rsplit(", ").next().unwrap_or("").split('@').next().unwrap_or("").trim_matches('"');
        let is_local =
            is_block_label(target) || target.starts_with(".L") || target.starts_with(|c: char| c.is_ascii_digit());
        let is_a_register = target.starts_with('*')
            || ["blr", "blx", "jalr"].iter().any(|it| self.mnemonic().starts_with(it)) && target.len() <= 3;
        let leaves_by_a_jump =
            self.mnemonic().starts_with('j') && !self.mnemonic().starts_with("jr") || self.mnemonic() == "tail";
        let is_a_call = match self.control.transfer {
            Transfer::Call | Transfer::Direct => true,
            Transfer::Leave => leaves_by_a_jump,
            _ => false,
        };
        if is_a_call && !is_local {
            Some(Call { symbol: if is_a_register { None } else { Some(target) } })
        } else {
            None
        }
    }

    /// For counting.
    pub fn form(&self) -> Form {
        match (self.role, form_of_opcode(self.mnemonic())) {
            (Role::Jump, _) => Form::Branch,
            (_, Form::Select) => Form::Select,
            _ => Form::None,
        }
    }

    /// With single spaces, and without the names of private labels, which depend on the rest of the file.
    pub fn essence(&self) -> String {
        let without_label = |word: &'a str| {
            let Some(label) = [".L", "LBB", "LCPI", "LJTI", "Ltmp"].iter().find_map(|start| word.find(start)) else {
                return word.to_string();
            };
            let (before, label) = word.split_at(label);
            let after = label.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "._$".contains(c));
            format!("{before}.L{after}")
        };
        self.text.split_whitespace().map(without_label).collect::<Vec<_>>().join(" ")
    }
}

impl FinalFunction<'_> {
    /// `instruction` must be one of its own.
    pub fn position_of(&self, instruction: &Instruction<'_>) -> usize {
        self.instructions.partition_point(|other| other.text.as_ptr() < instruction.text.as_ptr())
    }

    pub fn has_same_code(&self, other: &FinalFunction<'_>) -> bool {
        self.instructions.iter().map(Instruction::essence).eq(other.instructions.iter().map(Instruction::essence))
    }

    /// For each instruction, those that can run next. A conditional jump has the one that it falls to first.
    ///
    /// One more entry, at `instructions.len()`, stands for everything outside the function: returns, traps and tail
    /// calls go there. The assembly does not show which calls never return or may unwind, so each call goes on.
    pub fn successors(&self) -> Vec<Vec<usize>> {
        let exit = self.instructions.len();
        let mut successors: Vec<_> = (1..=exit).map(|next| vec![next]).collect();
        successors.push(Vec::new());
        for (at, instruction) in self.instructions.iter().enumerate() {
            let Control { transfer, is_conditional, .. } = instruction.control;
            let targets = match self.targets.get(&at) {
                Some(targets) => targets.clone(),
                None if matches!(transfer, Transfer::None | Transfer::Call) => continue,
                None => vec![exit],
            };
            if is_conditional {
                successors[at].extend(targets.into_iter().filter(|&target| target != at + 1));
            } else {
                let bundled = self.instructions[at + 1..].iter().take_while(|next| next.is_bundled).count();
                successors[at + bundled] = targets;
            }
        }
        successors
    }
}

impl<'a> FinalCode<'a> {
    pub fn by_symbol(&self) -> FxHashMap<&'a str, &FinalFunction<'a>> {
        self.functions.iter().map(|function| (function.symbol, function)).collect()
    }
}

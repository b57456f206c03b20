//! Finding each function of a compile's assembly in the file that the build really wrote.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::base_name;
use crate::syntax::disassembly::{Disassembly, MachineFunction, MachineInstruction};
use crate::syntax::final_code::{FinalFunction, Instruction};
use crate::target::{Architecture, Role};
use crate::text::unmarked;

/// What a disassembly has for one function of the assembly.
#[derive(Clone, Copy, PartialEq)]
pub enum Match {
    /// The function at this position has the same jumps.
    Same(usize),
    /// The one of its name has other jumps.
    Differs(usize),
    /// Several could be it.
    Ambiguous,
    Absent,
}

pub struct Matcher<'d> {
    disassembly: &'d Disassembly,
    architecture: Architecture,
    is_its_file: IsItsFile<'d>,
    used: FxHashSet<usize>,
}

/// Whether the assembly comes from the file that a symbol table gives this name.
pub type IsItsFile<'a> = &'a dyn Fn(&str) -> bool;

fn is_padding(mnemonic: &str) -> bool {
    mnemonic.starts_with("nop") || mnemonic == "int3"
}

impl<'d> Matcher<'d> {
    pub fn new(disassembly: &'d Disassembly, is_its_file: IsItsFile<'d>) -> Self {
        Self { disassembly, architecture: disassembly.architecture(), is_its_file, used: FxHashSet::default() }
    }

    /// The local function of another file may have the name of one of ours.
    fn may_be_ours(&self, real: usize) -> bool {
        self.disassembly.functions[real].file.as_deref().is_none_or(self.is_its_file)
    }

    fn has_its_jumps(&self, function: &FinalFunction<'_>, real: &MachineFunction) -> bool {
        let jumps = function.instructions.iter().filter(|it| it.role() == Role::Jump);
        jumps.map(Instruction::mnemonic).eq(real.jumps(self.architecture).map(|(_, jump)| jump.mnemonic()))
    }

    pub fn has_its_selects(&self, function: &FinalFunction<'_>, real: usize) -> bool {
        let real = self.disassembly.functions[real].instructions.iter();
        let selects = function.instructions.iter().filter(|it| it.role() == Role::Select);
        selects.count() == real.filter(|it| it.role(self.architecture) == Role::Select).count()
    }

    /// The likeliest of the functions that have its name and its jumps, or else of those that have its name.
    fn candidates(&self, function: &FinalFunction<'_>) -> Result<Vec<usize>, Match> {
        let functions = &self.disassembly.functions;
        let names = std::iter::once(&function.symbol).chain(&function.aliases);
        let mut named: Vec<_> = names.flat_map(|name| self.disassembly.named(unmarked(name))).copied().collect();
        named.sort_unstable();
        named.dedup();
        prefer(&mut named, |at| self.may_be_ours(at));
        let mut alike = named.clone();
        alike.retain(|&at| self.has_its_jumps(function, &functions[at]));
        if alike.is_empty() {
            prefer(&mut named, |at| !self.used.contains(&at));
            return Err(named.first().map_or(Match::Absent, |&at| Match::Differs(at)));
        }
        let mnemonics = || function.instructions.iter().map(Instruction::mnemonic).filter(|it| !is_padding(it));
        let real_mnemonics =
            |at: usize| functions[at].instructions.iter().map(|it| it.mnemonic()).filter(|it| !is_padding(it));
        prefer(&mut alike, |at| mnemonics().eq(real_mnemonics(at)));
        Ok(alike)
    }

    /// For the compile of one file among those of a program.
    pub fn in_file(&self, function: &FinalFunction<'_>) -> Match {
        match self.candidates(function).as_deref() {
            Ok([first, ..]) if !self.may_be_ours(*first) => Match::Absent,
            Ok([only]) => Match::Same(*only),
            Ok(_) => Match::Ambiguous,
            Err(other) => *other,
        }
    }

    /// For all the functions of a link. Local ones that have one name and the same code are paired in their order.
    pub fn all(&mut self, functions: &[&FinalFunction<'_>]) -> Vec<Match> {
        let mut matches = Vec::new();
        for function in functions {
            matches.push(match self.candidates(function) {
                Ok(mut alike) => {
                    prefer(&mut alike, |at| !self.used.contains(&at));
                    self.used.insert(alike[0]);
                    Match::Same(alike[0])
                }
                Err(other) => other,
            });
        }
        // rustc keeps one of the functions that have the same code.
        let mut by_shape = FxHashMap::default();
        for (function, found) in functions.iter().zip(&matches).filter(|(_, found)| matches!(found, Match::Same(_))) {
            by_shape.entry(shape(function)).or_insert(*found);
        }
        for (function, found) in functions.iter().zip(&mut matches).filter(|(_, found)| **found == Match::Absent) {
            *found = by_shape.get(&shape(function)).copied().unwrap_or(Match::Absent);
        }
        matches
    }

    /// The functions that have one of these names, and that no function of the assembly was found to be.
    pub fn unmatched(&self, names: &FxHashSet<&str>) -> Vec<usize> {
        let has_a_name =
            |at: &usize| self.disassembly.functions[*at].symbols.iter().any(|it| names.contains(base_name(it)));
        (0..self.disassembly.functions.len())
            .filter(|at| !self.used.contains(at) && self.may_be_ours(*at))
            .filter(has_a_name)
            .collect()
    }

    /// The address of each jump of a function, by its position. `real` has the same jumps.
    pub fn addresses(&self, function: &FinalFunction<'_>, real: usize) -> FxHashMap<usize, u64> {
        let mut rest = &self.disassembly.functions[real].instructions[..];
        let mut addresses = FxHashMap::default();
        for (at, instruction) in function.instructions.iter().enumerate() {
            let is_conditional = instruction.role() == Role::Jump;
            if !is_conditional && instruction.role() != Role::IndirectJump {
                continue;
            }
            let next_jump = rest.iter().position(|it| it.role(self.architecture) == Role::Jump);
            let is_indirect = |it: &MachineInstruction| {
                // A table's label has become a number.
                let is_alike = it.text == instruction.spelt() || instruction.text.contains(".L");
                it.role(self.architecture) == Role::IndirectJump && is_alike
            };
            let found = if is_conditional {
                next_jump
            } else {
                rest[..next_jump.unwrap_or(rest.len())].iter().position(is_indirect)
            };
            if let Some(found) = found {
                addresses.insert(at, rest[found].address);
                rest = &rest[found + 1..];
            }
        }
        addresses
    }
}

/// A function's code without the symbols that it names.
fn shape(function: &FinalFunction<'_>) -> Vec<String> {
    let is_a_symbol = |word: &&str| ["_Z", "_R", ".L", "anon."].iter().any(|start| word.contains(start));
    let without_symbols = |it: &Instruction<'_>| it.text.split_whitespace().filter(|word| !is_a_symbol(word)).collect();
    function.instructions.iter().map(without_symbols).collect()
}

/// Keeps those that pass a test, if any does.
pub(super) fn prefer(candidates: &mut Vec<usize>, passes: impl Fn(usize) -> bool) {
    if candidates.len() > 1 && candidates.iter().any(|&candidate| passes(candidate)) {
        candidates.retain(|&candidate| passes(candidate));
    }
}

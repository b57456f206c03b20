//! Which of a program's branches the counts of a profile belong to.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::Survey;
use crate::model::BranchId;
use crate::syntax::disassembly::{Disassembly, MachineFunction};
use crate::syntax::profile::{Count, Profile, Spot};
use crate::target::{Architecture, Role};

/// A program is loaded at a multiple of this.
const PAGE: u64 = 4096;

/// So many may fall anywhere, as in the code that starts a program.
const FEW_MISSES: u64 = 50;

/// What one branch costs.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Heat {
    pub misses: u64,
    /// 0 where the profile does not say.
    pub runs: u64,
    /// Of all the misses of the run.
    pub share: f64,
    /// Of its costliest jump.
    pub address: Option<u64>,
}

/// The counts of one program.
#[derive(Default)]
pub struct JumpCounts {
    by_address: FxHashMap<u64, Count>,
    by_line: Vec<(String, u32, Count)>,
    all_misses: u64,
    /// Of the samples in functions that this program lacks, or has at another place.
    misplaced: u64,
}

impl JumpCounts {
    /// `names` are those that the program's file may have had.
    pub fn new(profile: &Profile, names: &[&str], code: &Disassembly) -> Self {
        let mut counts = Self { all_misses: profile.misses(), ..Self::default() };
        for ((object, spot), &count) in &profile.counts {
            if !object.is_empty() && !names.contains(&object.as_str()) {
                continue;
            }
            let addresses = match spot {
                Spot::Address(address) => vec![*address],
                Spot::Sample { symbol, offset, address } => {
                    let jumps = jumps_behind_a_sample(code, symbol, *offset, *address);
                    let is_a_stub = symbol.contains("@plt") || symbol.starts_with('[');
                    counts.misplaced += if jumps.is_none() && !is_a_stub { count.misses } else { 0 };
                    jumps.unwrap_or_default()
                }
                Spot::Line { path, line } => {
                    counts.by_line.push((path.clone(), *line, count));
                    continue;
                }
            };
            for &address in &addresses {
                let sum = counts.by_address.entry(address).or_default();
                sum.misses += count.misses / addresses.len() as u64;
                sum.runs += count.runs;
            }
        }
        counts
    }

    pub fn is_empty(&self) -> bool {
        self.by_address.is_empty() && self.by_line.is_empty()
    }

    /// Whether the program has a jump at each address that is counted, as the one that was profiled had.
    pub fn fits(&self, code: &Disassembly) -> bool {
        let instructions = code.functions.iter().flat_map(|function| &function.instructions);
        let counted = instructions.filter_map(|it| Some((it, self.by_address.get(&it.address)?.misses)));
        // valgrind also takes an indirect call and a repeated instruction for a branch.
        let jumps = counted.filter(|(it, _)| {
            it.role(code.architecture()) != Role::Other || it.text.contains('*') || it.text.contains("rep")
        });
        let is_in_a_function = |address: u64| {
            code.functions
                .iter()
                .any(|it| it.start() <= address && it.instructions.last().is_some_and(|last| address <= last.address))
        };
        let in_functions: u64 =
            self.by_address.iter().filter(|(at, _)| is_in_a_function(**at)).map(|(_, count)| count.misses).sum();
        let at_jumps: u64 = jumps.map(|(_, misses)| misses).sum();
        in_functions.saturating_sub(at_jumps) + self.misplaced <= FEW_MISSES + at_jumps / 10
    }

    /// A jump that several branches share goes to its owner.
    pub fn of_branches(&self, survey: &Survey, show_path: &dyn Fn(&str) -> String) -> BTreeMap<BranchId, Heat> {
        let mut owners = FxHashMap::default();
        for is_shared in [false, true] {
            for id in survey.ids() {
                for copy in survey.branch(id).copies.iter().filter(|copy| copy.sharing.is_some() == is_shared) {
                    for address in copy.jumps.iter().filter_map(|jump| jump.address) {
                        owners.entry(address).or_insert(id);
                    }
                }
            }
        }
        let at_an_address = |(address, count): (&u64, &Count)| Some((*owners.get(address)?, Some(*address), *count));
        let on_a_line = |(path, line, count): &(String, u32, Count)| {
            let path = show_path(path);
            let is_there = |id: &BranchId| {
                let branch = survey.branch(*id);
                let has_a_jump = branch.copies.iter().any(|copy| !copy.jumps.is_empty());
                branch.location.path == path
                    && [branch.location.line, branch.statement_line].contains(line)
                    && has_a_jump
            };
            Some((survey.ids().find(is_there)?, None, *count))
        };
        let with_misses = self.by_line.iter().filter(|(.., count)| count.misses > 0);
        let mut counts: Vec<_> =
            self.by_address.iter().filter_map(at_an_address).chain(with_misses.filter_map(on_a_line)).collect();
        counts.sort_by_key(|(_, address, count)| (count.misses, *address));
        let mut heats = BTreeMap::<_, Heat>::new();
        for (id, address, count) in counts {
            let heat = heats.entry(id).or_default();
            heat.misses += count.misses;
            heat.runs += count.runs;
            heat.share = heat.misses as f64 / self.all_misses.max(1) as f64;
            heat.address = address;
        }
        heats
    }
}

/// None where the program has no instruction at the sample's place.
fn jumps_behind_a_sample(code: &Disassembly, symbol: &str, offset: u64, loaded_at: u64) -> Option<Vec<u64>> {
    let mut functions = code.named(symbol).iter().map(|&at| &code.functions[at]);
    let is_it = |function: &&MachineFunction| function.start().wrapping_add(offset) % PAGE == loaded_at % PAGE;
    let function = functions.find(is_it)?;
    let address = function.start().wrapping_add(offset);
    function.instructions.binary_search_by_key(&address, |it| it.address).ok()?;
    Some(jumps_before(function, address, code.architecture()))
}

/// The jumps that lead most directly to an instruction. A wrong guess shows on the instructions that follow it.
fn jumps_before(function: &MachineFunction, address: u64, architecture: Architecture) -> Vec<u64> {
    let is_a_jump = |role| role == Role::Jump || role == Role::IndirectJump;
    let before = &function.instructions[..function.instructions.partition_point(|it| it.address <= address)];
    for (at, instruction) in before.iter().enumerate().rev() {
        if is_a_jump(instruction.role(architecture)) {
            return vec![instruction.address];
        }
        let target = format!(" {:#x}", instruction.address);
        let jumps_here =
            function.instructions.iter().filter(|it| it.text.ends_with(&target) && it.role(architecture) == Role::Jump);
        let mut jumps: Vec<_> = jumps_here.map(|it| it.address).collect();
        if !jumps.is_empty() {
            jumps.extend(before[..at].last().filter(|it| it.role(architecture) == Role::Jump).map(|it| it.address));
            return jumps;
        }
    }
    Vec::new()
}

//! Holding a survey against the file that the build really wrote, which has the last word.

use rustc_hash::{FxHashMap, FxHashSet};

use super::branch::{Branch, BranchCopy, Jump, Kind, Note, Survey, inlined_branches};
use super::matching::{IsItsFile, Match, Matcher};
use crate::model::{Form, Location, Symbol, base_name};
use crate::syntax::disassembly::{Disassembly, MachineFunction};
use crate::syntax::final_code::{FinalCode, FinalFunction};
use crate::target::Architecture;
use crate::text::{demangle, plural};

/// A file that the build has written.
#[derive(Clone, Copy)]
pub struct Shipped<'a> {
    pub code: &'a Disassembly,
    pub is_its_file: IsItsFile<'a>,
    /// False for an archive, whose code has no addresses yet.
    pub is_linked: bool,
}

/// Where a function of the assembly is in the program.
struct Placement {
    symbol: String,
    addresses: FxHashMap<usize, u64>,
}

fn read<'a>(survey: &'a Survey, assemblies: &[&'a str]) -> Vec<FinalCode<'a>> {
    assemblies.iter().map(|assembly| FinalCode::read_for(assembly, &survey.triple, survey.symbols())).collect()
}

fn names<'a>(function: &FinalFunction<'a>) -> impl Iterator<Item = Symbol> {
    std::iter::once(&function.symbol).chain(&function.aliases).map(|&name| name.into())
}

/// What the real file says of the functions that were followed.
#[derive(Default)]
struct Verdicts {
    with_other_jumps: FxHashSet<Symbol>,
    with_other_selects: FxHashSet<Symbol>,
    absent: FxHashSet<Symbol>,
    /// Those of them that a linker could not have dropped.
    missed: FxHashSet<Symbol>,
    /// The real functions whose jumps no followed one has.
    unfollowed: Vec<usize>,
}

fn verdicts(survey: &Survey, assemblies: &[&str], real: Shipped<'_>) -> Verdicts {
    let codes = read(survey, assemblies);
    let functions: Vec<_> = codes.iter().flat_map(|code| &code.functions).collect();
    let mut matcher = Matcher::new(real.code, real.is_its_file);
    let mut verdicts = Verdicts::default();
    for (function, found) in functions.iter().zip(matcher.all(&functions)) {
        match found {
            Match::Same(at) if matcher.has_its_selects(function, at) => {}
            Match::Same(_) => verdicts.with_other_selects.extend(names(function)),
            Match::Differs(_) | Match::Ambiguous => verdicts.with_other_jumps.extend(names(function)),
            Match::Absent => verdicts.absent.extend(names(function)),
        }
    }
    let is_absent = |function: &&&FinalFunction<'_>| verdicts.absent.contains(function.symbol);
    let (absent, present): (Vec<&FinalFunction<'_>>, Vec<_>) = functions.iter().partition(is_absent);
    let operands = present.iter().flat_map(|function| &function.instructions).map(|it| it.operands());
    let used: FxHashSet<_> = operands.flat_map(|it| it.split([' ', ',', '(', '@', '*', '"'])).collect();
    let is_missed = |function: &&FinalFunction<'_>| present.is_empty() || used.contains(function.symbol);
    verdicts.missed = absent.into_iter().filter(is_missed).flat_map(names).collect();
    verdicts.unfollowed = matcher.unmatched(&survey.symbols().map(base_name).collect());
    verdicts
}

impl Survey {
    /// For `assemblies` that only stand for the code of `real`. Gives the functions that it does not have.
    pub fn hold_against(&mut self, assemblies: &[&str], real: Shipped<'_>) -> FxHashSet<Symbol> {
        let Verdicts { with_other_jumps, with_other_selects, absent, missed, unfollowed } =
            verdicts(self, assemblies, real);
        // One that is absent may have been inlined in one that differs.
        let differing: Vec<_> = with_other_jumps.iter().map(Symbol::as_str).collect();
        let in_doubt: FxHashSet<Symbol> = self.with_callees(&differing).into_iter().map(Symbol::from).collect();
        for branch in &mut self.branches {
            for copy in &mut branch.copies {
                let differs = with_other_jumps.contains(&copy.symbol)
                    || missed.contains(&copy.symbol)
                    || absent.contains(&copy.symbol) && in_doubt.contains(&copy.symbol)
                    || with_other_selects.contains(&copy.symbol) && copy.form != Form::Branch;
                if differs {
                    copy.make_unknown(Note::FollowingChangesIt);
                }
            }
        }
        self.leave_out(&absent);
        for &at in &unfollowed {
            self.add_unfollowed(&real.code.functions[at], real.code.architecture(), real.is_linked);
        }
        if let Some(first) = with_other_jumps.iter().chain(&with_other_selects).min() {
            let count = plural(with_other_jumps.len() + with_other_selects.len(), "function");
            self.notes.push(format!(
                "Following the branches changes the jumps or selects of {count}, such as {}; their forms are unknown.",
                demangle(first)
            ));
        }
        self.inlined = inlined_branches(&self.branches);
        absent
    }

    /// For functions that the program does not have.
    pub fn leave_out(&mut self, absent: &FxHashSet<Symbol>) {
        self.retain_copies(|branch| {
            branch.copies.retain(|copy| copy.form == Form::Unknown || !absent.contains(&copy.symbol));
            if branch.copies.is_empty() && !branch.is_added() {
                branch.copies.push(BranchCopy::new(branch.function(), Form::None, Some(Note::NoCodeLeft)));
            }
        });
        for function in self.functions.iter_mut().filter(|function| absent.contains(&function.symbol)) {
            function.is_final = false;
        }
        self.inlined = inlined_branches(&self.branches);
    }

    /// Its jumps stand at its start.
    fn add_unfollowed(&mut self, real: &MachineFunction, architecture: Architecture, has_addresses: bool) {
        let is_it = |symbol: &Symbol| real.symbols.iter().any(|name| base_name(name) == base_name(symbol));
        let Some(function) = self.functions.iter().find(|function| is_it(&function.symbol)) else { return };
        let start = function.location.clone().unwrap_or(Location { line: 1, ..Location::default() });
        let mut branch = Branch::new(start, Kind::Added);
        branch.defined_in.push(function.symbol.clone());
        branch.ordinal =
            self.branches.iter().filter(|it| it.is_added() && it.location == branch.location).count() as u32;
        for (at, jump) in real.jumps(architecture) {
            let mut copy = BranchCopy::new(&function.symbol, Form::Branch, Some(Note::NotFollowed));
            let address = if has_addresses { Some(jump.address) } else { None };
            copy.instruction = Some(jump.text.clone());
            copy.linked_as = Some(real.symbols[0].clone());
            copy.jumps.push(Jump {
                at,
                instruction: jump.text.clone(),
                is_indirect: false,
                block: None,
                address,
                sources: None,
            });
            branch.copies.push(copy);
        }
        if !branch.copies.is_empty() {
            self.branches.push(branch);
        }
    }

    /// Gives each jump its address in `program`, and returns the functions that it does not have.
    pub fn add_addresses(
        &mut self,
        assemblies: &[&str],
        program: Shipped<'_>,
        is_one_compile: bool,
    ) -> FxHashSet<Symbol> {
        let codes = read(self, assemblies);
        let functions: Vec<_> = codes.iter().flat_map(|code| &code.functions).collect();
        let mut matcher = Matcher::new(program.code, program.is_its_file);
        let matches = if is_one_compile {
            functions.iter().map(|function| matcher.in_file(function)).collect()
        } else {
            matcher.all(&functions)
        };
        let mut placements = FxHashMap::default();
        let mut absent = FxHashSet::default();
        for (function, found) in functions.iter().zip(matches) {
            if found == Match::Absent {
                absent.extend(names(function));
            }
            let Match::Same(at) = found else { continue };
            for name in names(function) {
                let symbols = &program.code.functions[at].symbols;
                let symbol =
                    symbols.iter().find(|it| base_name(it) == base_name(name.linker_name())).unwrap_or(&symbols[0]);
                let placement = Placement { symbol: symbol.clone(), addresses: matcher.addresses(function, at) };
                placements.insert(name, placement);
            }
        }
        self.retain_copies(|branch| {
            for copy in branch.copies.iter_mut().filter(|copy| copy.note != Some(Note::NotFollowed) || is_one_compile) {
                let Some(Placement { symbol, addresses }) = placements.get(&copy.symbol) else { continue };
                copy.linked_as = Some(symbol.clone());
                for jump in &mut copy.jumps {
                    jump.address = addresses.get(&jump.at).copied();
                }
            }
        });
        absent
    }
}

//! Which instructions of the optimised IR may decide each jump of the assembly, and each call that the back end added.
//!
//! `origins` gives the likeliest. A check for secrets needs all that are possible, so every doubt adds to these lists.

use rustc_hash::{FxHashMap, FxHashSet};

use super::flow::FinalFlow;
use super::function::OptimisedFunction;
use crate::compile::branch::RuntimeCall;
use crate::model::{Form, base_name};
use crate::syntax::final_code::{FinalFunction, Instruction};
use crate::syntax::ir::outline::{Item, Kind, instructions, opcode, references, symbol_of};

/// The back end makes no jump and no call of these, whatever their operands.
const PLAIN_OPCODES: [&str; 12] = [
    "load",
    "store",
    "phi",
    "getelementptr",
    "alloca",
    "ret",
    "unreachable",
    "landingpad",
    "extractvalue",
    "insertvalue",
    "bitcast",
    "freeze",
];

/// It may make a loop or a test of these, on some target.
const EXPANDED_OPCODES: [&str; 13] = [
    "udiv",
    "sdiv",
    "urem",
    "srem",
    "shl",
    "lshr",
    "ashr",
    "uitofp",
    "sitofp",
    "fptoui",
    "fptosi",
    "atomicrmw",
    "cmpxchg",
];

/// These are given nothing of the program's.
const HELPERS_OF_THE_FRAME: [&str; 9] = [
    "stack_chk_",
    "riscv_save_",
    "riscv_restore_",
    "tls_get_addr",
    "aeabi_read_tp",
    "Unwind_Resume",
    "cxa_end_cleanup",
    "chkstk",
    "rust_probestack",
];

pub struct SourceFinder<'f, 's, 'a> {
    function: &'f OptimisedFunction<'s, 'a>,
    code: &'f FinalFlow<'f, 'a>,
    origins: &'f [Vec<usize>],
    item: &'f Item<'a>,
    instructions: Vec<&'a str>,
    /// The choices that no instruction of the assembly is known to come from.
    without_code: Vec<usize>,
}

fn is_a_call(instruction: &str) -> bool {
    ["call", "invoke", "callbr"].contains(&opcode(instruction))
}

/// An intrinsic, or a function that the back end knows as well as one.
fn is_built_in(instruction: &str) -> bool {
    let has_no_code = ["@llvm.lifetime.", "@llvm.assume", "@llvm.experimental.noalias.", "@llvm.dbg."];
    ["@llvm.", "@memcmp(", "@bcmp("].iter().any(|name| instruction.contains(name))
        && !has_no_code.iter().any(|name| instruction.contains(name))
}

fn is_expanded(instruction: &str) -> bool {
    // A shift by a constant needs no test.
    let is_by_a_constant = || instruction.split(", ").nth(1).is_some_and(|amount| !amount.starts_with('%'));
    match opcode(instruction) {
        "shl" | "lshr" | "ashr" if is_by_a_constant() => false,
        opcode => {
            EXPANDED_OPCODES.contains(&opcode)
                || is_a_call(instruction) && is_built_in(instruction) && !instruction.contains("@llvm.vector.reduce.")
        }
    }
}

fn computes(instruction: &str) -> bool {
    if is_a_call(instruction) { is_built_in(instruction) } else { !PLAIN_OPCODES.contains(&opcode(instruction)) }
}

fn is_a_helper_of_the_frame(symbol: &str) -> bool {
    HELPERS_OF_THE_FRAME.iter().any(|name| symbol.trim_start_matches('_').starts_with(name))
}

impl<'f, 's, 'a> SourceFinder<'f, 's, 'a> {
    pub fn new(
        function: &'f OptimisedFunction<'s, 'a>,
        item: &'f Item<'a>,
        code: &'f FinalFlow<'f, 'a>,
        origins: &'f [Vec<usize>],
    ) -> Self {
        let with_code: FxHashSet<_> = origins.iter().flatten().collect();
        let without_code = (0..function.choices.len()).filter(|choice| !with_code.contains(choice)).collect();
        Self { function, code, origins, item, instructions: instructions(item.body()).collect(), without_code }
    }

    fn numbers(&self, found: impl IntoIterator<Item = &'a str>) -> Vec<u32> {
        let number = |it: &str| self.instructions.partition_point(|other| other.as_ptr() < it.as_ptr()) as u32;
        let mut numbers: Vec<_> = found.into_iter().map(number).collect();
        numbers.sort_unstable();
        numbers.dedup();
        numbers
    }

    fn at_site_of(&self, instruction: &Instruction<'_>, is_wanted: impl Fn(&str) -> bool) -> Vec<&'a str> {
        let code = self.code.sited.site_of(instruction).and_then(|site| self.function.code_at.get(&site));
        code.into_iter().flatten().map(|(_, instruction)| *instruction).filter(|it| is_wanted(it)).collect()
    }

    /// Those at the instruction's site, or else all in the function.
    fn near(&self, instruction: &Instruction<'_>, is_wanted: impl Fn(&str) -> bool) -> Vec<&'a str> {
        let found = self.at_site_of(instruction, &is_wanted);
        if found.is_empty() { self.instructions.iter().copied().filter(|it| is_wanted(it)).collect() } else { found }
    }

    /// For the conditional at this position among the code's.
    pub fn of_jump(&self, at: usize) -> Vec<u32> {
        let (_, jump) = &self.code.conditionals[at];
        let choices = &self.function.choices;
        if jump.instruction.is_inline {
            return self.numbers(self.near(&jump.instruction, |it| it.contains(" asm ")));
        }
        if self.code.checks_the_stack(at) {
            return self.numbers(self.instructions.iter().copied().filter(|it| opcode(it) == "alloca"));
        }
        let origins = &self.origins[at];
        let is_the_only_code = |&origin: &usize| {
            choices[origin].conditional.form == Form::Branch
                && self.origins.iter().filter(|it| it.contains(&origin)).count() == 1
        };
        // A macro gives one location to all that it holds.
        let mut sources = self.at_site_of(&jump.instruction, is_expanded);
        if !sources.is_empty() && origins.iter().any(is_the_only_code) {
            sources.clear();
        }
        if origins.is_empty() {
            sources.extend(self.at_site_of(&jump.instruction, computes));
        }
        if origins.is_empty() && sources.is_empty() {
            sources.extend(self.instructions.iter().filter(|it| is_expanded(it)));
            sources.extend(self.without_code.iter().map(|&choice| choices[choice].conditional.instruction));
        }
        if let [origin] = origins[..]
            && let Some(test) = self.test_split_off(origin, at)
        {
            return self.numbers(sources.into_iter().chain([test]));
        }
        for origin in origins.iter().map(|&origin| &choices[origin]) {
            sources.push(origin.conditional.instruction);
            // The back end moves the locations of a block's selects about.
            let test = jump.compares.first().and_then(|compare| self.code.sited.site_of(compare));
            let is_its_test = |compare: &&str| test.is_some() && self.function.module.site_of(compare) == test;
            if origin.conditional.form != Form::Branch && !origin.conditional.compares.iter().any(is_its_test) {
                let others = self.without_code.iter().map(|&other| &choices[other]);
                let beside =
                    others.filter(|other| other.block == origin.block && other.conditional.form != Form::Branch);
                sources.extend(beside.map(|other| other.conditional.instruction));
            }
        }
        self.numbers(sources)
    }

    /// This jump's test, where the back end gave each test of a condition a jump.
    fn test_split_off(&self, origin: usize, at: usize) -> Option<&'a str> {
        let whole = &self.function.choices[origin].conditional;
        if whole.form != Form::Branch
            || whole.compares.len() < 2
            || !whole.compares.iter().all(|it| it.contains(" = icmp "))
        {
            return None;
        }
        let test_of = |jump: usize| {
            let (_, jump) = &self.code.conditionals[jump];
            let site = self.code.sited.site_of(jump.compares.first()?)?;
            // A test with no location gets that of the whole.
            let has_no_site =
                |test: &&str| self.function.module.site_of(test).is_none_or(|it| !self.code.sited.sites.has_line(it));
            if self.function.choices[origin].site == Some(site) && whole.compares.iter().any(has_no_site) {
                return None;
            }
            let tests = whole.compares.iter().filter(|test| self.function.module.site_of(test) == Some(site));
            if let [&test] = Vec::from_iter(tests)[..] { Some(test) } else { None }
        };
        let is_its_jump =
            |&other: &usize| self.origins[other] == [origin] && self.code.conditionals[other].1.form == Form::Branch;
        let mut jumps: Vec<_> = (0..self.origins.len()).filter(is_its_jump).collect();
        jumps.sort_by_key(|&jump| self.code.ranks[self.code.conditionals[jump].0]);
        let claimed: FxHashSet<_> = jumps.iter().filter_map(|&jump| test_of(jump)).collect();
        let unclaimed: Vec<_> = whole.compares.iter().copied().filter(|test| !claimed.contains(test)).collect();
        let open: Vec<_> = jumps.iter().filter(|&&jump| test_of(jump).is_none()).collect();
        if jumps.len() != whole.compares.len() || open.len() != unclaimed.len() {
            return None;
        }
        // The back end tests the parts from left to right.
        test_of(at).or_else(|| Some(unclaimed[open.iter().position(|&&jump| jump == at)?]))
    }

    /// `all` has the module's functions, among them those that the back end has outlined from this one.
    pub fn runtime_calls(&self, caller: &str, all: &FxHashMap<&'a str, &FinalFunction<'a>>) -> Vec<RuntimeCall> {
        let named = references(self.item.body()).filter(|name| name.starts_with('@'));
        let mut named: FxHashSet<_> = named.map(|name| base_name(&symbol_of(name)).to_string()).collect();
        named.retain(|name| !["memcmp", "bcmp"].contains(&name.as_str()));
        let is_written = |callee: &str| {
            let defined =
                self.function.module.outline.get(&format!("@{callee}")).is_some_and(|it| it.kind == Kind::Function);
            let is_named = |symbol: &str| named.contains(base_name(symbol));
            // LLVM has a function stand for another that is the same.
            let is_a_twin = !callee.starts_with("__") && (defined || all.contains_key(callee));
            is_named(callee) || callee.strip_prefix('_').is_some_and(is_named) || is_a_twin
        };
        let mut calls = Vec::new();
        for instruction in self.code.instructions {
            let Some(callee) = instruction.call().map(|call| call.symbol) else { continue };
            let outlined = callee.filter(|name| name.contains("OUTLINED_FUNCTION_")).and_then(|name| all.get(name));
            let callees = match outlined {
                Some(function) => {
                    function.instructions.iter().filter_map(Instruction::call).map(|call| call.symbol).collect()
                }
                None => vec![callee],
            };
            for callee in callees {
                let sources = match callee {
                    _ if instruction.is_inline => self.near(instruction, |it| it.contains(" asm ")),
                    Some(name) if is_written(name) || is_a_helper_of_the_frame(name) => continue,
                    Some(_) => self.near(instruction, computes),
                    // The address of a function may be loaded long before.
                    None if !self.at_site_of(instruction, |it| is_a_call(it) && !is_built_in(it)).is_empty() => {
                        continue;
                    }
                    None => self.at_site_of(instruction, computes),
                };
                calls.push(RuntimeCall {
                    caller: caller.into(),
                    callee: callee.map(Into::into),
                    sources: self.numbers(sources),
                });
            }
        }
        calls.retain(|call| !call.sources.is_empty());
        calls
    }
}

//! The branches that a front end has written into a function, with the instructions that belong to each.

use rustc_hash::{FxHashMap, FxHashSet};

use super::branch::Kind;
use crate::syntax::ir::outline::{instructions, opcode, references, rename_references, split_result};
use crate::syntax::ir::{Blocks, call_arguments, fields, split_metadata};

/// How many instructions may lie between a branch and its compare, as `__builtin_expect` puts there.
const LONGEST_CHAIN: usize = 10;

/// A branch instruction, with the instructions that compute its condition, nearest first.
pub struct Written<'a> {
    pub kind: Kind,
    pub instruction: &'a str,
    pub feeders: Vec<&'a str>,
    /// The compares that `&` and `|` join into its condition.
    pub parts: Vec<&'a str>,
    /// The variable or the value that it tests.
    pub tested_value: Option<&'a str>,
    /// The call that gives that value.
    pub tested_call: Option<&'a str>,
    /// A spelling of its compare, if that has one outcome all through a call of the function.
    pub fixed_test: Option<String>,
}

impl<'a> Written<'a> {
    /// Of its compares, or else of the truth value that it is given.
    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        let compare = self.feeders.last().map(|compare| split_result(compare).0);
        let condition = || local_in(fields(split_result(self.instruction).1).next()?);
        compare.or_else(condition).into_iter().chain(self.parts.iter().map(|part| split_result(part).0))
    }

    /// Whether the tests of its condition first give a value, as those of a loop's `a && b` do.
    pub fn acts_on_a_value(&self) -> bool {
        self.feeders.iter().any(|feeder| split_result(feeder).1.starts_with("phi "))
    }

    /// Whether its outcome follows from `tested_value` alone.
    pub fn has_one_operand(&self) -> bool {
        let Some(compare) = self.feeders.last().map(|it| split_result(it).1).filter(|it| it.contains("cmp ")) else {
            return true;
        };
        fields(compare).take(2).filter_map(local_in).count() < 2
    }

    /// False where the front end has settled the outcome, and for a computed goto.
    pub fn is_a_test(&self) -> bool {
        let condition = fields(split_result(self.instruction).1).next().unwrap_or("");
        self.kind != Kind::ComputedGoto && local_in(condition).is_some()
    }
}

pub fn written_branches(body: &str) -> Vec<Written<'_>> {
    let mut definitions = FxHashMap::default();
    let mut last_stored = FxHashMap::default();
    let mut last_filled = FxHashMap::default();
    let mut stores = FxHashMap::<_, usize>::default();
    let mut found = Vec::new();
    for instruction in instructions(body) {
        let (result, code) = split_result(instruction);
        definitions.insert(result, instruction);
        if code.starts_with("store ") {
            let mut operands = fields(code).map(local_in);
            if let (Some(value), Some(Some(variable))) = (operands.next(), operands.next()) {
                last_stored.insert(address_of(variable, &definitions), value);
                *stores.entry(variable).or_default() += 1;
            }
        }
        if let Some(variable) = filled_by(instruction) {
            last_filled.insert(variable, instruction);
        }
        let kind = match code.split(' ').next().unwrap_or(code) {
            // The front end's own test of whether a temporary was made is no branch of the source's.
            "br" if code.starts_with("br i1 %cleanup.is_active") => continue,
            "br" if code.starts_with("br i1 ") => Kind::Jump,
            "br" if code.starts_with("br label %indirectgoto") => Kind::ComputedGoto,
            "select" => Kind::Select,
            // Nor is its way of leaving a scope.
            "switch" if !code.contains("%cleanup.dest") => Kind::Switch,
            _ => continue,
        };
        let has_condition = matches!(kind, Kind::Jump | Kind::Select);
        let feeders = if has_condition { feeders(code, &definitions) } else { Vec::new() };
        let test = feeders.last().map_or(code, |compare| split_result(compare).1);
        // rustc writes a range's lower bound first.
        let operands = if test.starts_with("icmp ") { 2 } else { 1 };
        let tested_value = fields(test).take(operands).find_map(local_in).map(|name| source_of(name, &definitions));
        let stored = tested_value.and_then(|variable| *last_stored.get(address_of(variable, &definitions))?);
        let value = stored.map(|value| source_of(value, &definitions)).or(tested_value);
        let tested_call = value.and_then(|value| definitions.get(value).copied()).filter(|it| is_a_call(it));
        let tested_call = tested_call.or_else(|| last_filled.get(object_of(value?, &definitions)).copied());
        let parts = if has_condition { parts(test, &definitions, LONGEST_CHAIN) } else { Vec::new() };
        found.push(Written { kind, instruction, feeders, parts, tested_value, tested_call, fixed_test: None });
    }
    let in_conditions = found.iter().flat_map(|written| &written.feeders);
    let in_conditions: FxHashSet<_> = in_conditions.map(|feeder| feeder.as_ptr()).collect();
    found.retain(|written| !in_conditions.contains(&written.instruction.as_ptr()));
    // A value never changes, and a variable does not if it is set once.
    let is_fixed = |name: &str| match definitions.get(name).map(|instruction| split_result(instruction).1) {
        Some(code) if code.starts_with("alloca ") => stores.get(name) == Some(&1),
        Some(code) => !code.starts_with("getelementptr ") && !code.starts_with("load "),
        None => true,
    };
    for written in &mut found {
        let Some(compare) = written.feeders.last().map(|compare| split_metadata(split_result(compare).1).0) else {
            continue;
        };
        let mut are_fixed = true;
        let spelling = rename_references(compare, |name| {
            let source = source_of(definitions.get_key_value(name)?.0, &definitions);
            are_fixed &= is_fixed(source);
            Some(source.into())
        });
        written.fixed_test = if are_fixed { Some(spelling.into()) } else { None };
    }
    found
}

/// The value that an operand names. A type before it may have a name too.
fn local_in(operand: &str) -> Option<&str> {
    references(operand).filter(|name| name.starts_with('%')).last()
}

/// What a value is a copy of: the variable that it is loaded from, or the value that it is cast from.
fn source_of<'a>(mut name: &'a str, definitions: &FxHashMap<&str, &'a str>) -> &'a str {
    for _ in 0..LONGEST_CHAIN {
        let code = definitions.get(name).map_or("", |instruction| split_result(instruction).1);
        let next = match code.split(' ').next().unwrap_or("") {
            "load" => return fields(code).nth(1).and_then(local_in).unwrap_or(name),
            "zext" | "sext" | "trunc" | "ptrtoint" | "extractvalue" => fields(code).next().and_then(local_in),
            _ => None,
        };
        let Some(next) = next else { break };
        name = next;
    }
    name
}

/// How a field's address is computed, since the front end does that anew for each access.
fn address_of<'a>(name: &'a str, definitions: &FxHashMap<&str, &'a str>) -> &'a str {
    let code = definitions.get(name).map_or("", |instruction| split_metadata(split_result(instruction).1).0);
    if code.starts_with("getelementptr ") { code } else { name }
}

/// The variable that an address lies in.
fn object_of<'a>(name: &'a str, definitions: &FxHashMap<&str, &'a str>) -> &'a str {
    fields(address_of(name, definitions)).nth(1).and_then(local_in).unwrap_or(name)
}

/// A value that does not fit in registers is returned in a variable of the caller's.
fn filled_by(instruction: &str) -> Option<&str> {
    if !instruction.contains(" sret(") || !is_a_call(instruction) {
        return None;
    }
    call_arguments(instruction)?.next().filter(|first| first.contains(" sret(")).and_then(local_in)
}

pub fn is_a_call(instruction: &str) -> bool {
    let code = split_result(instruction).1;
    ["call ", "tail call ", "invoke "].iter().any(|start| code.starts_with(start)) && !code.contains("@llvm.")
}

/// Whether it is of a kind that LLVM leaves under the test that guards it.
pub fn has_effect(instruction: &str) -> bool {
    is_a_call(instruction) || instruction.starts_with("store ") || instruction.contains("call void @llvm.mem")
}

fn feeders<'a>(branch: &'a str, definitions: &FxHashMap<&str, &'a str>) -> Vec<&'a str> {
    let first_operand = |code: &'a str| {
        let operands = if code.starts_with("phi ") { code } else { fields(code).next()? };
        references(operands).filter(|name| name.starts_with('%')).find_map(|name| definitions.get(name).copied())
    };
    let mut chain = Vec::<&str>::new();
    let mut next = first_operand(branch);
    // What follows the last compare computes its operand, and is no part of the test.
    let mut length = 0;
    while let Some(instruction) = next
        && chain.len() < LONGEST_CHAIN
    {
        let code = split_result(instruction).1;
        let is_compare = code.starts_with("icmp ") || code.starts_with("fcmp ");
        let is_truth = is_compare || ["xor i1 ", "phi i1 "].iter().any(|start| code.starts_with(start));
        let is_cast = ["zext ", "sext ", "trunc "].iter().any(|start| code.starts_with(start));
        let reads_a_variant = is_a_discriminant(code) && chain.last().is_some_and(|user| opcode(user) == "trunc");
        if !is_truth && !is_cast && !reads_a_variant && !code.contains("@llvm.expect.") {
            break;
        }
        chain.push(instruction);
        if is_truth || code.starts_with("trunc ") && code.contains(" to i1") {
            length = chain.len();
        }
        let only_tests_for_zero = code.starts_with("icmp ne ") && equated_constant(instruction) == Some(0);
        next = if is_compare && !only_tests_for_zero { None } else { first_operand(code) };
    }
    chain.truncate(length);
    chain
}

/// rustc tells the two variants of an `Option` or the like apart so, where they have no tag of their own.
fn is_a_discriminant(code: &str) -> bool {
    let code = split_metadata(code).0;
    code.starts_with("select i1 ") && (code.ends_with(", i64 0, i64 1") || code.ends_with(", i64 1, i64 0"))
}

fn parts<'a>(code: &'a str, definitions: &FxHashMap<&str, &'a str>, depth: usize) -> Vec<&'a str> {
    let operands =
        if code.starts_with("br ") || code.starts_with("select ") { fields(code).next() } else { Some(code) };
    let mut found = Vec::new();
    for &definition in references(operands.unwrap_or("")).filter_map(|name| definitions.get(name)) {
        let code = split_result(definition).1;
        match code.split(' ').next().unwrap_or("") {
            "icmp" | "fcmp" => found.push(definition),
            "and" | "or" | "xor" | "zext" if depth > 0 => found.append(&mut parts(code, definitions, depth - 1)),
            _ => {}
        }
    }
    found
}

pub fn equated_constant(compare: &str) -> Option<i64> {
    let (code, _) = split_metadata(split_result(compare).1);
    if !code.starts_with("icmp eq ") && !code.starts_with("icmp ne ") {
        return None;
    }
    code.rsplit(' ').next()?.parse().ok()
}

/// The jumps that end the two arms of `branch`, if each arm is one block and both go on to the same place.
pub fn exits_of_diamond<'a>(branch: &str, blocks: &Blocks<'a>) -> Option<[&'a str; 2]> {
    if !branch.starts_with("br i1 ") {
        return None;
    }
    let [first, second] = blocks.successors[blocks.holding(branch)][..] else { return None };
    let exits = [blocks.code(first).last()?, blocks.code(second).last()?];
    let [one, other] = exits.map(|exit| split_metadata(exit).0);
    if one.starts_with("br label ") && one == other { Some(exits) } else { None }
}

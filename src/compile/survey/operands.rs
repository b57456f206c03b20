//! What a test is computed from, in terms that hold both before the optimiser and after it.

use rustc_hash::FxHashMap;

use super::frames::{Frames, FrontSite, Instance};
use super::function::OptimisedFunction;
use super::sites::Site;
use crate::syntax::ir::outline::{opcode, references, split_result};
use crate::syntax::ir::{fields, last_number};

/// A test is followed back through this many values.
const MOST_VALUES: usize = 12;

const PURE: [&str; 15] =
    ["icmp", "fcmp", "and", "or", "xor", "add", "sub", "shl", "lshr", "ashr", "zext", "sext", "trunc", "freeze", "br"];

#[derive(Default)]
pub struct Operands<'a> {
    /// Those of the optimised function itself.
    parameters: Vec<&'a str>,
    /// Of the loads and calls that it starts from.
    sites: Vec<FrontSite>,
    numbers: Vec<i64>,
}

impl<'a> Operands<'a> {
    pub fn meets(&self, other: &Self) -> bool {
        self.parameters.iter().any(|it| other.parameters.contains(it))
            || self.sites.iter().any(|it| other.sites.contains(it))
    }

    /// LLVM writes `x >= 3` as `x > 2`.
    pub fn has_a_number_of(&self, other: &Self) -> bool {
        self.numbers.iter().any(|number| other.numbers.iter().any(|it| it.abs_diff(*number) <= 1))
    }

    /// For a compare of the optimised IR, which may be narrowed to a byte, and may test a range as `x - 48 < 10`.
    pub fn may_have_a_bound_of(&self, written: &Self) -> bool {
        let offsets = || std::iter::once(0).chain(self.numbers.iter().copied());
        let mut bounds = offsets().flat_map(|size| offsets().map(move |offset| size.wrapping_sub(offset)));
        let is_near = |bound: i64, number: i64| (-1..=1).contains(&(bound.wrapping_sub(number) as i8));
        bounds.any(|bound| written.numbers.iter().any(|&number| is_near(bound, number)))
    }

    pub fn numbers(&self) -> &[i64] {
        &self.numbers
    }

    /// `step` gives the operands to go on with, or None for a value that is not computed from others.
    fn of(test: &'a str, mut step: impl FnMut(&'a str, &mut Self) -> Option<Vec<&'a str>>) -> Self {
        let mut operands = Self::default();
        let mut waiting = vec![test];
        for _ in 0..MOST_VALUES {
            let Some(value) = waiting.pop() else { break };
            if let Some(next) = step(value, &mut operands) {
                if is_pure(value) {
                    operands.numbers.extend(last_number(value));
                    // rustc writes a range's lower bound first.
                    let first = fields(split_result(value).1).next().filter(|_| opcode(value) == "icmp");
                    operands.numbers.extend(first.and_then(last_number));
                }
                waiting.extend(next);
            }
        }
        operands
    }
}

fn is_pure(instruction: &str) -> bool {
    PURE.contains(&split_result(instruction).1.split(' ').next().unwrap_or(""))
}

/// Each operand's instruction, or the name of a parameter.
fn values_in<'a>(code: &'a str, definitions: &FxHashMap<&str, &'a str>) -> Vec<&'a str> {
    let names = references(code).filter(|name| name.starts_with('%'));
    names.map(|name| definitions.get(name).copied().unwrap_or(name)).collect()
}

pub fn is_a_parameter(value: &str) -> bool {
    split_result(value).1.is_empty()
}

pub fn in_optimised_ir<'a>(function: &OptimisedFunction<'_, 'a>, compare: &'a str) -> Operands<'a> {
    Operands::of(compare, |value, operands| {
        if value.starts_with("switch ") {
            return Some(values_in(fields(value).next()?, &function.definitions));
        }
        if is_pure(value) {
            return Some(values_in(split_result(value).1, &function.definitions));
        }
        if is_a_parameter(value) {
            operands.parameters.push(value);
        }
        operands.sites.extend(function.module.site_of(value).and_then(|site| function.frames.front_site(site)));
        None
    })
}

pub fn as_written<'a>(frames: &Frames<'_, 'a>, test: Instance) -> Operands<'a> {
    let front = frames.function_of(test);
    let definitions = front.definitions();
    let instruction = frames.branch(test).written.instruction;
    Operands::of(instruction, |value, operands| {
        let code = split_result(value).1;
        if value == instruction {
            return Some(values_in(fields(code).next()?, definitions));
        }
        if is_pure(value) {
            return Some(values_in(code, definitions));
        }
        // A variable that is set once stands for its value.
        let variable = code.strip_prefix("load ").and_then(|load| fields(load).nth(1)?.rsplit(' ').next());
        if let Some([(_, stored)]) = variable.map(|variable| front.stores_to(variable)) {
            return Some(values_in(stored, definitions));
        }
        if is_a_parameter(value) && frames.frame(test.frame).call.is_none() {
            operands.parameters.push(value);
        }
        operands.sites.extend(frames.front.module.site_of(value).map(|site| FrontSite { frame: test.frame, site }));
        None
    })
}

/// LLVM makes one test of two masks, which has the location of just one. These are the others that the front end wrote.
pub fn lost_masks<'a>(function: &OptimisedFunction<'_, 'a>, compare: &'a str) -> Vec<Site> {
    let tested = in_optimised_ir(function, compare);
    let frames = &function.frames;
    let (Some(front), [_, _, ..]) = (frames.own_function(), &tested.parameters[..]) else { return Vec::new() };
    let masks = front.definitions().values().filter(|it| it.contains(" = and ") && last_number(it).is_some());
    let is_tested = |mask: &&&'a str| {
        let operands = values_in(split_result(mask).1, front.definitions());
        let variable = |load: &'a str| fields(split_result(load).1.strip_prefix("load ")?).nth(1)?.rsplit(' ').next();
        let parameter = |value: &'a str| variable(value).and_then(|it| it.strip_suffix(".addr")).unwrap_or(value);
        operands.into_iter().any(|value| tested.parameters.contains(&parameter(value)))
    };
    let mut sites: Vec<_> = masks.filter(is_tested).filter_map(|mask| frames.front.module.site_of(mask)).collect();
    sites.retain(|site| !function.code_at.contains_key(site));
    sites.sort();
    sites
}

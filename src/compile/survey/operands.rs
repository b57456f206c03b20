//! What a test is computed from, in terms that hold both before the optimiser and after it.

use rustc_hash::FxHashMap;

use super::frames::{FrameId, Frames, FrontSite, Instance};
use super::sites::Site;
use crate::syntax::ir::outline::{opcode, references, split_result};
use crate::syntax::ir::{fields, last_number};

/// A test is followed back through this many values.
const MOST_VALUES: usize = 12;

/// The front end loads and stores each of those too.
const MOST_WRITTEN_VALUES: usize = 2 * MOST_VALUES;

const PURE: [&str; 14] =
    ["icmp", "fcmp", "and", "or", "xor", "add", "sub", "shl", "lshr", "ashr", "zext", "sext", "trunc", "freeze"];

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

    fn add_numbers_of(&mut self, instruction: &str) {
        self.numbers.extend(last_number(instruction));
        // rustc writes a range's lower bound first.
        if opcode(instruction) == "icmp" {
            self.numbers.extend(fields(split_result(instruction).1).next().and_then(last_number));
        }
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

/// A parameter of a function that was inlined stands for what its call passes.
pub fn as_written<'a>(frames: &Frames<'_, 'a>, test: Instance) -> Operands<'a> {
    let in_frame = |frame: FrameId, code: &'a str| {
        let values = frames.frame(frame).function.map(|function| values_in(code, function.definitions()));
        values.into_iter().flatten().map(move |value| (frame, value))
    };
    let mut operands = Operands::default();
    let condition = fields(split_result(frames.branch(test).written.instruction).1).next().unwrap_or("");
    let mut waiting = Vec::from_iter(in_frame(test.frame, condition));
    for _ in 0..MOST_WRITTEN_VALUES {
        let Some((frame, value)) = waiting.pop() else { break };
        let code = split_result(value).1;
        let variable = code.strip_prefix("load ").and_then(|load| fields(load).nth(1)?.rsplit(' ').next());
        let stores = frames.frame(frame).function.zip(variable).map(|(function, it)| function.stores_to(it));
        if is_pure(value) {
            operands.add_numbers_of(value);
            waiting.extend(in_frame(frame, code));
        } else if let Some([(_, stored)]) = stores {
            // A variable that is set once stands for its value.
            waiting.extend(in_frame(frame, stored));
        } else if !is_a_parameter(value) {
            operands.sites.extend(frames.front.module.site_of(value).map(|site| FrontSite { frame, site }));
        } else if let Some((caller, argument)) = frames.argument_for(frame, value) {
            operands.numbers.extend(last_number(argument));
            waiting.extend(in_frame(caller, argument.rsplit(' ').next().unwrap_or(argument)));
        } else if frames.frame(frame).call.is_none() {
            operands.parameters.push(value);
        }
    }
    operands
}

/// `definitions` are those of the optimised function.
pub fn as_optimised<'a>(
    frames: &Frames<'_, 'a>,
    definitions: &FxHashMap<&str, &'a str>,
    compare: &'a str,
) -> Operands<'a> {
    let mut operands = Operands::default();
    let mut waiting = vec![compare];
    for _ in 0..MOST_VALUES {
        let Some(value) = waiting.pop() else { break };
        if value.starts_with("switch ") {
            waiting.extend(values_in(fields(value).next().unwrap_or(""), definitions));
        } else if is_pure(value) {
            operands.add_numbers_of(value);
            waiting.extend(values_in(split_result(value).1, definitions));
        } else if is_a_parameter(value) {
            operands.parameters.push(value);
        } else {
            operands.sites.extend(frames.optimised.site_of(value).and_then(|site| frames.front_site(site)));
        }
    }
    operands
}

/// LLVM makes one test of two masks, which has the location of just one. These are all that the front end wrote.
pub fn masks_behind<'a>(frames: &Frames<'_, 'a>, tested: &Operands<'a>) -> Vec<Site> {
    let (Some(front), [_, _, ..]) = (frames.own_function(), &tested.parameters[..]) else { return Vec::new() };
    let masks = front.definitions().values().filter(|it| it.contains(" = and ") && last_number(it).is_some());
    let is_tested = |mask: &&&'a str| {
        let operands = values_in(split_result(mask).1, front.definitions());
        let variable = |load: &'a str| fields(split_result(load).1.strip_prefix("load ")?).nth(1)?.rsplit(' ').next();
        let parameter = |value: &'a str| variable(value).and_then(|it| it.strip_suffix(".addr")).unwrap_or(value);
        operands.into_iter().any(|value| tested.parameters.contains(&parameter(value)))
    };
    let mut sites: Vec<_> = masks.filter(is_tested).filter_map(|mask| frames.front.module.site_of(mask)).collect();
    sites.sort();
    sites
}

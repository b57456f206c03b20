//! Tests that a call settles, by the constants that it passes. Such a test decides no jump, whatever has its location.

use super::frames::{FrameId, Frames, Instance};
use crate::syntax::ir::outline::{opcode, references, split_result};
use crate::syntax::ir::{call_arguments, fields, inside, split_metadata};

/// A value is followed back through this many others.
const DEEPEST_VALUE: usize = 12;

const PURE: [&str; 14] =
    ["icmp", "and", "or", "xor", "add", "sub", "mul", "shl", "lshr", "ashr", "zext", "sext", "trunc", "extractvalue"];

pub fn is_constant(frames: &Frames<'_, '_>, test: Instance) -> bool {
    let condition = fields(split_result(frames.branch(test).written.instruction).1).next().unwrap_or("");
    frames.branch(test).written.is_a_test() && all_are_constant(frames, test.frame, condition, DEEPEST_VALUE)
}

/// Whether a test is one that some jump or select could stand for.
pub fn may_decide(frames: &Frames<'_, '_>, test: Instance) -> bool {
    !frames.is_made_up(test.frame)
        && frames.branch(test).written.is_a_test()
        && !is_constant(frames, test)
        && !frames.function_of(test).has_an_empty_body(test.branch)
}

/// Whether each value that `operands` names is. An address of a global is not known before the link.
fn all_are_constant(frames: &Frames<'_, '_>, frame: FrameId, operands: &str, depth: usize) -> bool {
    let mut names = references(operands).filter(|name| name.starts_with(['%', '@']));
    depth > 0 && names.all(|name| name.starts_with('%') && is_a_constant(frames, frame, name, depth - 1))
}

fn is_a_constant(frames: &Frames<'_, '_>, frame: FrameId, name: &str, depth: usize) -> bool {
    let Some(function) = frames.frame(frame).function else { return false };
    let Some(definition) = function.definitions().get(name) else {
        return is_given_a_constant(frames, frame, name, depth);
    };
    let code = split_metadata(split_result(definition).1).0;
    if code.starts_with("load ") && !code.contains("volatile") {
        let variable = fields(code).nth(1).and_then(|address| address.rsplit(' ').next()).unwrap_or("");
        let [(_, stored)] = function.stores_to(variable) else { return false };
        return all_are_constant(frames, frame, stored, depth) && function.variables().is_plain(variable);
    }
    // Nothing is below 0, as a range that starts there asks.
    if code.starts_with("icmp ult ") && code.ends_with(", 0") {
        return true;
    }
    let is_pure = PURE.contains(&code.split(' ').next().unwrap_or(""));
    code.contains(" @llvm.is.constant.") || is_pure && all_are_constant(frames, frame, code, depth)
}

fn is_given_a_constant(frames: &Frames<'_, '_>, frame: FrameId, parameter: &str, depth: usize) -> bool {
    let Some((caller, arguments)) = arguments_for(frames, frame, parameter) else { return false };
    !arguments.is_empty() && arguments.iter().all(|argument| all_are_constant(frames, caller, argument, depth))
}

/// The calling frame, and what it passes for a parameter. A macro has all its calls at one site, so there may be several.
fn arguments_for<'a>(frames: &Frames<'_, 'a>, frame: FrameId, parameter: &str) -> Option<(FrameId, Vec<&'a str>)> {
    let (function, call) = (frames.frame(frame).function?, frames.frame(frame).call?);
    let position = fields(inside(function.parameters)).position(|it| it.rsplit(' ').next() == Some(parameter))?;
    let is_its_call =
        |(_, code): &&(usize, &str)| frames.front.callee_of(code).is_some_and(|it| it.symbol == function.symbol);
    let argument = |(_, code): &(usize, &'a str)| call_arguments(code)?.nth(position);
    let arguments = frames.code_at(call).iter().filter(is_its_call).map(argument).collect::<Option<_>>()?;
    Some((call.frame, arguments))
}

/// The number that a test for equality compares with. It may be one that the call passes.
pub fn equated_number(frames: &Frames<'_, '_>, frame: FrameId, compare: &str) -> Option<i64> {
    let code = split_metadata(split_result(compare).1).0;
    if !code.starts_with("icmp eq ") && !code.starts_with("icmp ne ") {
        return None;
    }
    let (mut frame, mut operand) = (frame, code);
    for _ in 0..DEEPEST_VALUE {
        let value = operand.rsplit(' ').next()?;
        if !value.starts_with('%') {
            return value.parse().ok();
        }
        let function = frames.frame(frame).function?;
        let Some(definition) = function.definitions().get(value) else {
            let (caller, arguments) = arguments_for(frames, frame, value)?;
            let [argument] = arguments[..] else { return None };
            (frame, operand) = (caller, argument);
            continue;
        };
        let code = split_result(definition).1;
        operand = match opcode(definition) {
            "zext" | "sext" => code.split(" to ").next()?,
            "load" => {
                let [(_, stored)] = function.stores_to(fields(code).nth(1)?.rsplit(' ').next()?) else { return None };
                stored
            }
            _ => return None,
        };
    }
    None
}

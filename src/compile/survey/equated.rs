//! The number that a test compares with, which may be one that its call passes.

use super::frames::{FrameId, Frames};
use crate::syntax::ir::outline::{opcode, split_result};
use crate::syntax::ir::{call_arguments, fields, inside, split_metadata};

/// A value is followed back through this many others.
const DEEPEST_VALUE: usize = 12;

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

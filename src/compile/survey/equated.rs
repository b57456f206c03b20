//! The number that a test compares with, which may be one that its call passes.

use super::frames::{FrameId, Frames};
use crate::syntax::ir::outline::{opcode, split_result};
use crate::syntax::ir::{fields, split_metadata};

/// A value is followed back through this many others.
const DEEPEST_VALUE: usize = 12;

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
            (frame, operand) = frames.argument_for(frame, value)?;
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

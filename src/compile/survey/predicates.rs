//! Calls of predicates, which are small functions that only work out a value for their caller to test.
//!
//! LLVM often leaves nothing of one but a case of a switch or a part of a compare, and those have another test's location.

use rustc_hash::FxHashSet;

use super::frames::{FrameId, Frames, FrontSite, Instance};
use super::front::{FrontFunction, callee_name};
use crate::syntax::ir::outline::opcode;

/// A predicate is made of at most so many calls.
const MOST_CALLS: usize = 32;

struct Call<'s, 'a> {
    /// The position of the call that makes it. None for the test's own.
    caller: Option<usize>,
    code: &'a str,
    callee: &'s FrontFunction<'a>,
}

/// The call that a test makes, and then those that this makes in turn. None if it is no predicate's.
fn calls_behind<'s, 'a>(frames: &Frames<'s, 'a>, test: Instance) -> Option<Vec<Call<'s, 'a>>> {
    let call = |caller, code| Some(Call { caller, code, callee: frames.front.callee_of(code)? });
    let mut calls = vec![call(None, frames.branch(test).written.tested_call?)?];
    for at in 0..MOST_CALLS {
        let Some(caller) = calls.get(at) else { return Some(calls) };
        for code in caller.callee.only_calls()? {
            calls.push(call(Some(at), code)?);
        }
    }
    None
}

/// Gives a frame to each predicate that was inlined. `still_called` are the names of the functions that were not.
pub fn add_frames(frames: &mut Frames<'_, '_>, still_called: &FxHashSet<&str>) {
    for test in Vec::from_iter(frames.instances()) {
        let Some(calls) = calls_behind(frames, test) else { continue };
        let mut made = Vec::<Option<FrameId>>::new();
        for Call { caller, code, callee } in calls {
            let is_inlined = callee_name(code).is_some_and(|name| !still_called.contains(name));
            let frame = if is_inlined { caller.map_or(Some(test.frame), |caller| made[caller]) } else { None };
            let call = frame.zip(frames.front.module.site_of(code));
            made.push(call.map(|(frame, site)| frames.of_call(FrontSite { frame, site }, callee)));
        }
    }
}

/// The frames of the predicate that a test calls, and of those within it. `is_wanted` picks the calls to go into.
fn frames_behind(
    frames: &Frames<'_, '_>,
    test: Instance,
    is_wanted: impl Fn(&FrontFunction<'_>, &str) -> bool,
) -> Vec<FrameId> {
    let calls = calls_behind(frames, test).unwrap_or_default();
    let mut found = Vec::<Option<FrameId>>::new();
    for Call { caller, code, callee } in &calls {
        let frame = match *caller {
            None => Some(test.frame),
            Some(at) if is_wanted(calls[at].callee, code) => found[at],
            Some(_) => None,
        };
        let call = frame.zip(frames.front.module.site_of(code));
        found.push(call.and_then(|(frame, site)| frames.known_for(FrontSite { frame, site }, callee)));
    }
    found.into_iter().flatten().collect()
}

/// Whether a test is written in the predicate that `caller` tests.
pub fn is_behind(frames: &Frames<'_, '_>, test: Instance, caller: Instance) -> bool {
    frames.is_in_the_call_of(test.frame, caller) && frames_behind(frames, caller, |_, _| true).contains(&test.frame)
}

/// The compares whose outcome a test's predicate returns, as that of `b` in `return a || b`. They have no branch but that test.
pub fn returned_compares<'a>(frames: &Frames<'_, 'a>, test: Instance) -> Vec<(FrameId, &'a str)> {
    let is_returned = |caller: &FrontFunction<'_>, call: &str| {
        !caller.branches.iter().any(|branch| branch.written.tested_call == Some(call))
    };
    let mut compares = Vec::new();
    for frame in frames_behind(frames, test, is_returned) {
        let Some(function) = frames.frame(frame).function else { continue };
        let code = function.paths().order.iter().flat_map(|&block| function.blocks.code(block));
        let has_no_branch = |compare: &&str| !function.branches.iter().any(|it| it.written.feeders.contains(compare));
        compares.extend(code.filter(|it| opcode(it) == "icmp").filter(has_no_branch).map(|it| (frame, it)));
    }
    compares
}

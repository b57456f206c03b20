//! The jumps that LLVM has threaded past a later test, since their ways settle it.

use rustc_hash::FxHashSet;

use super::choice::{Choice, Decider, Shares};
use super::frames::Instance;
use super::function::OptimisedFunction;
use super::guards::Guards;
use super::settling::Settling;
use crate::compile::branch::Sharing;
use crate::model::Form;

/// Each test that is in no condition, with the position of each jump that a run shows to settle it.
pub fn settled_tests(function: &OptimisedFunction<'_, '_>) -> Vec<(usize, Instance)> {
    let in_conditions: FxHashSet<_> = function.choices.iter().flat_map(Choice::tests_in_its_condition).collect();
    let jumps = || function.choices.iter().enumerate().filter(|(_, it)| it.conditional.form == Form::Branch);
    let owners: FxHashSet<_> = jumps().filter_map(|(_, jump)| jump.tests_in_its_condition().next()).collect();
    // What follows a test that has a jump of its own is that jump's doing, whichever others use its compare.
    let only_lends = |it: &Decider| it.sharing == Some(Sharing::SameTest) && owners.contains(&it.instance);
    let mut settled = Vec::new();
    for (at, jump) in jumps().filter(|(_, jump)| !jump.is_of_a_loop_pass()) {
        let starts = jump.deciders.iter().filter(|it| it.is_in_the_condition() && !only_lends(it));
        let tests = starts.flat_map(|it| function.bearings.settled_by(it.instance));
        settled.extend(tests.map(|test| (at, test)));
    }
    settled.retain(|&(_, test)| !in_conditions.contains(&test) && function.may_decide(test));
    settled
}

/// The jumps of the call that a test tests, which guard what is left of its arms. One of them is sure to be threaded if a run
/// has seen it settle the test on one way.
pub fn jumps_of_its_call(guards: &Guards<'_, '_, '_>, test: Instance) -> Shares {
    let function = guards.function;
    let sharing_with = |at: usize| {
        let settles_it = function.bearings_on(&function.choices[at], test).any(|it| it.settling.is_some());
        (at, if settles_it { Sharing::Threaded } else { Sharing::Guarded })
    };
    guards.within_its_call(test).into_iter().map(sharing_with).collect()
}

pub fn jumps_that_may_settle<'a>(function: &OptimisedFunction<'_, 'a>, test: Instance) -> Shares {
    if !function.bearings.is_ever_settled(test) {
        return Vec::new();
    }
    let may_settle_it = |jump: &Choice<'a>| {
        jump.conditional.form == Form::Branch
            && function.bearings_on(jump, test).any(|it| it.settling == Some(Settling::Possible))
    };
    let jumps = function.choices.iter().enumerate().filter(|(_, choice)| may_settle_it(choice));
    jumps.map(|(at, _)| (at, Sharing::Fed)).collect()
}

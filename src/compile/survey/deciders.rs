//! Which written tests decide each jump and select of the optimised IR, by the locations that it and its compares carry.

use rustc_hash::{FxHashMap, FxHashSet};

use super::choice::{Choice, JOINED, Origin, Part};
use super::frames::{Frames, Instance};
use super::function::OptimisedFunction;
use super::loop_jumps::picks_a_loop;
use crate::compile::annotations::annotated_location;
use crate::compile::branch::{Kind, Sharing};
use crate::compile::known_passes::{Motive, motive_of_condition};
use crate::model::Form;
use crate::syntax::ir::outline::opcode;

/// The test whose location an instruction carries. A constant one decides nothing, whatever has its location.
fn carried(function: &OptimisedFunction<'_, '_>, choice: &Choice<'_>) -> Option<Instance> {
    function.frames.instance_at(choice.site?).filter(|test| !function.identities.constant.contains(test))
}

pub fn find_deciders(function: &mut OptimisedFunction<'_, '_>) {
    let jumps = || function.choices.iter().filter(|choice| choice.conditional.form == Form::Branch);
    let is_firm = |jump: &Choice<'_>, carried: Instance| jump.tests().next().is_none() || jump.has_test(carried);
    let carriers = || jumps().filter_map(|jump| Some((jump, carried(function, jump)?)));
    let with_firm_jump: FxHashSet<_> = carriers().filter(|&(jump, it)| is_firm(jump, it)).map(|(_, it)| it).collect();
    let loop_tests: FxHashSet<_> =
        carriers().filter(|(jump, _)| function.paths.leaves_a_loop[jump.block]).map(|(_, it)| it).collect();
    for at in 0..function.choices.len() {
        let mut owner = carried(function, &function.choices[at]);
        let choice = &mut function.choices[at];
        if motive_of_condition(&choice.conditional) == Some(Motive::PicksUnrolledLoop)
            && owner.is_some_and(|carried| !loop_tests.contains(&carried))
        {
            (choice.is_of_the_unroller, choice.parts) = (true, vec![Part::Placed]);
            continue;
        }
        if choice.is_of_a_loop_pass() {
            let test = choice.tests().find(|test| owner.is_none() && loop_tests.contains(test));
            choice.parts.fill(Part::Placed);
            owner.or(test).into_iter().for_each(|test| choice.share_with(test, Sharing::SameTest));
            continue;
        }
        if let Some(carried) = owner
            && function.choices[at].conditional.form == Form::Branch
        {
            reclaim_shared_compares(function, at, carried);
            if loop_tests.contains(&carried) {
                mark_hoisted_parts(function, at, carried);
            }
            // A jump that a loop pass makes has the loop's location, whatever it tests.
            let jump = &function.choices[at];
            let is_all_hoisted = !jump.parts.is_empty() && jump.parts.iter().all(|it| matches!(it, Part::Hoisted(_)));
            let is_of_its_call = |test: Instance| function.frames.is_in_the_call_of(test.frame, carried);
            let tests_another =
                !is_firm(jump, carried) && with_firm_jump.contains(&carried) && !jump.tests().all(is_of_its_call);
            // A test outside the loop, or one that has a jump of its own, has only lent its compare to this one.
            let is_a_lender = |test: Instance| {
                if loop_tests.contains(&carried) {
                    !function.frames.is_in_loop_of(test, carried)
                } else {
                    with_firm_jump.contains(&test)
                }
            };
            let is_lent = || jump.tests().all(is_a_lender) && !picks_a_loop(function, jump.block);
            let goes_round = function.paths.successors[jump.block].len() < function.blocks.successors[jump.block].len();
            let is_a_latch = goes_round && loop_tests.contains(&carried) && !picks_a_loop(function, jump.block);
            if is_all_hoisted || tests_another && !is_lent() && !is_a_latch {
                owner = None;
            }
        }
        if owner.is_some_and(|carried| has_lost_its_compare(function, &function.choices[at], carried)) {
            owner = None;
        }
        let lenders = owner.map(|owner| reclaim_equal_compares(function, at, owner)).unwrap_or_default();
        let choice = &mut function.choices[at];
        for instance in owner.into_iter().chain(choice.tests().collect::<Vec<_>>()) {
            let is_lent = owner.is_some_and(|owner| is_of_an_earlier_condition(&function.frames, instance, owner));
            let is_a_part = choice.conditional.is_combined && !is_lent;
            choice.share_with(instance, if is_a_part { Sharing::Merged } else { Sharing::SameTest });
        }
        lenders.into_iter().for_each(|lender| choice.share_with(lender, Sharing::SameTest));
    }
}

/// LLVM makes one compare of two that are equal. In a condition, that stands for the test which is written there. The result
/// has the tests whose locations such compares have.
fn reclaim_equal_compares(function: &mut OptimisedFunction<'_, '_>, at: usize, owner: Instance) -> Vec<Instance> {
    let OptimisedFunction { frames, identities, choices, .. } = function;
    let parts = &mut choices[at].parts;
    let count = parts.len();
    if count < 2 {
        return Vec::new();
    }
    let leads_to = |first: Instance, last: Instance| {
        std::iter::successors(Some(last), |&it| frames.test_before(it)).take(count).any(|it| it == first)
    };
    let is_in_the_condition =
        |test: Instance| test.frame == owner.frame && (leads_to(owner, test) || leads_to(test, owner));
    let mut lenders = Vec::new();
    for part in parts {
        let Part::Test(lender) = *part else { continue };
        if !is_in_the_condition(lender)
            && let Some(test) = identities.same_as(lender).find(|&test| is_in_the_condition(test))
        {
            *part = Part::Test(test);
            lenders.push(lender);
        }
    }
    lenders
}

/// Whether another test, or code with an effect, stands between an earlier test and a condition that has its compare.
fn is_of_an_earlier_condition(frames: &Frames<'_, '_>, test: Instance, owner: Instance) -> bool {
    let mut condition = std::iter::successors(Some(owner), |&it| frames.test_before(it));
    let sets_its_flag = || {
        let front = frames.function_of(owner);
        let stores = frames.branch(owner).written.tested_value.map_or(&[][..], |variable| front.stores_to(variable));
        let is_just_before = |block: usize| front.paths().predecessors[block].contains(&frames.branch(test).block);
        stores.iter().any(|(block, _)| is_just_before(*block))
    };
    // A loop's test comes after its body too.
    let ends_its_loop = || {
        let ended = frames.function_of(test).loop_ended_by(test.branch);
        ended.is_some_and(|it| it.blocks.contains(&frames.branch(owner).block))
    };
    test.frame == owner.frame
        && test.branch < owner.branch
        && frames.branch(test).written.kind == Kind::Jump
        && !condition.any(|it| it == test)
        && !sets_its_flag()
        && !ends_its_loop()
}

/// Two arms that make the same compare share one, which stands before both. In each arm it is that arm's test.
fn reclaim_shared_compares(function: &mut OptimisedFunction<'_, '_>, at: usize, carried: Instance) {
    if let [Part::Test(test)] = function.choices[at].parts[..]
        && test.frame == carried.frame
        && test != carried
        && function.frames.exclude_each_other(test, carried)
    {
        function.choices[at].parts = vec![Part::Test(carried)];
    }
}

pub fn count_lent_parts<'a>(function: &mut OptimisedFunction<'_, 'a>) {
    let owner_of = |choice: &Choice<'_>| choice.deciders.first().map(|owner| function.frames.id_of(owner.instance));
    let mut users = FxHashMap::<_, FxHashSet<_>>::default();
    for choice in &function.choices {
        for decider in &choice.deciders {
            users.entry(decider.instance).or_default().insert(owner_of(choice));
        }
    }
    let count = |choice: &Choice<'a>| {
        let compares = &choice.conditional.compares;
        let is_lent = |(at, part): &(usize, &Part)| {
            let Part::Test(test) = **part else { return false };
            let is_another_lane = compares[*at].contains(" x ") && compares[..*at].contains(&compares[*at]);
            is_another_lane || choice.is_lent(part) || choice.deciders[0].instance != test && users[&test].len() > 1
        };
        if choice.conditional.is_combined { choice.parts.iter().enumerate().filter(is_lent).count() } else { 0 }
    };
    let counts: Vec<_> = function.choices.iter().map(count).collect();
    for (choice, count) in function.choices.iter_mut().zip(counts) {
        choice.lent_parts = count;
    }
}

/// What is left of a condition keeps its location when a part is folded away, as `a` of `a || b` may be in an unrolled
/// loop. A compare that is still there may stand for the carrier's only if it can be the same.
fn has_lost_its_compare<'a>(function: &OptimisedFunction<'_, 'a>, choice: &Choice<'a>, carried: Instance) -> bool {
    let carrier = &function.frames.branch(carried).written;
    let is_anothers = |(part, compare): (&Part, &&'a str)| {
        let Part::Test(test) = *part else { return false };
        let tested = &function.frames.branch(test).written;
        let is_the_same = tested.fixed_test.is_some() && tested.fixed_test == carrier.fixed_test;
        let may_be_fused = choice.conditional.is_combined && tested.tested_value == carrier.tested_value;
        let is_its_own_jump = |other: &Choice<'_>| {
            other.conditional.form == Form::Branch
                && other.conditional.compares.contains(compare)
                && other
                    .site
                    .and_then(|site| function.frames.instance_at(site))
                    .is_some_and(|it| it == test || it != carried && function.frames.test_before(test) == Some(it))
        };
        if test.frame != carried.frame || test == carried || is_the_same || may_be_fused {
            return false;
        }
        // A compare that its own jump still tests is only lent to this one, as is one that a loop hands on.
        if opcode(compare) == "phi" || function.choices.iter().any(is_its_own_jump) {
            return false;
        }
        if test.branch > carried.branch {
            return !choice.conditional.is_combined || !compare.starts_with(JOINED);
        }
        function.frames.test_before(carried) == Some(test) && !compare.starts_with(JOINED)
    };
    !choice.parts.is_empty() && choice.parts.iter().zip(&choice.conditional.compares).all(is_anothers)
}

/// A compare of an inlined call is a part of the test that makes the call, as that of `a == b` is in Rust.
pub fn name_inlined_parts(function: &mut OptimisedFunction<'_, '_>) {
    let sites = function.frames.sites;
    for at in 0..function.choices.len() {
        for index in 0..function.choices[at].parts.len() {
            let choice = &function.choices[at];
            if choice.parts[index] != Part::Placed || choice.deciders.len() < 2 {
                continue;
            }
            let site = function.site_with_line(choice.conditional.compares[index]);
            let calls = sites.locations(site.into_iter().flat_map(|site| sites.chain(site).skip(1)));
            let makes_a_call = |test: &Instance| {
                let place = sites.location(function.frames.branch(*test).site);
                !choice.has_test(*test) && place.is_some_and(|place| calls.contains(&place))
            };
            let tests = choice.deciders.iter().filter(|decider| decider.is_in_the_condition());
            if let Some(test) = tests.map(|decider| decider.instance).find(makes_a_call) {
                function.choices[at].parts[index] = Part::Test(test);
            }
        }
    }
}

/// Once every written test has been looked for, a part that tests a mask and is nobody's is the compiler's own.
pub fn mark_masks(function: &mut OptimisedFunction<'_, '_>) {
    for at in 0..function.choices.len() {
        for index in 0..function.choices[at].parts.len() {
            let choice = &function.choices[at];
            let compare = choice.conditional.compares[index];
            if choice.parts[index] != Part::Unknown
                || choice.unaccounted_parts() == 0
                || !function.tests_a_mask(compare)
            {
                continue;
            }
            let sites = choice.deciders.iter().map(|decider| function.frames.branch(decider.instance).site);
            let written: Vec<_> = sites.filter_map(|site| function.frames.sites.location(site)).collect();
            let is_elsewhere = |origin: &Origin| !written.iter().any(|it| it.has_line_of(&origin.place));
            if let Some(origin) = function.origin_of(compare, choice).filter(is_elsewhere) {
                function.choices[at].parts[index] = Part::Hoisted(origin);
            }
        }
    }
}

/// For a jump that stands before a loop and has the location of that loop's test.
fn mark_hoisted_parts<'a>(function: &mut OptimisedFunction<'_, 'a>, at: usize, loop_test: Instance) {
    let choice = &function.choices[at];
    let written = function.frames.sites.location(function.frames.branch(loop_test).site);
    if function.paths.leaves_a_loop[choice.block] && choice.has_test(loop_test) {
        return;
    }
    let hoisted = |(part, compare): (&Part, &&'a str)| {
        let is_annotated = annotated_location(&function.module.outline, compare).is_some();
        // Only a mask is taken for certain to be no part of the loop's own test.
        let tests_a_mask = function.tests_a_mask(compare);
        if !matches!(part, Part::Unknown | Part::Placed) || !tests_a_mask && !is_annotated {
            return part.clone();
        }
        let is_elsewhere = |origin: &Origin| written.as_ref().is_some_and(|it| !it.has_line_of(&origin.place));
        let is_in_callee =
            |origin: &Origin| origin.site.is_some_and(|site| function.frames.sites.call_of(site).is_some());
        match function.origin_of(compare, choice) {
            Some(origin) if is_elsewhere(&origin) && tests_a_mask && *part == Part::Unknown => Part::Hoisted(origin),
            Some(origin) if is_elsewhere(&origin) && !is_in_callee(&origin) && picks_a_loop(function, choice.block) => {
                Part::Hoisted(origin)
            }
            _ => part.clone(),
        }
    };
    function.choices[at].parts = choice.parts.iter().zip(&choice.conditional.compares).map(hoisted).collect();
}

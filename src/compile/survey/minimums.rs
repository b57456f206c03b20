//! The tests behind a minimum or the like, whose select has the location of other code.

use rustc_hash::FxHashSet;

use super::arms::MOST_BLOCKS;
use super::choice::{Choice, Decider};
use super::frames::{FrontSite, Instance};
use super::front::callee_name;
use super::function::OptimisedFunction;
use super::operands::as_written;
use crate::compile::branch::Sharing;
use crate::model::Form;
use crate::syntax::ir::outline::split_result;

/// `std::min` returns an address. The select that is made of it has the location of the load in the caller.
pub fn add_picking_callees(function: &mut OptimisedFunction<'_, '_>) {
    for at in 0..function.choices.len() {
        let choice = &function.choices[at];
        let Some(user) = choice.site.and_then(|site| function.frames.front_site(site)) else { continue };
        let Some(front) = function.frames.frame(user.frame).function else { continue };
        if choice.conditional.form != Form::Select || !choice.deciders.is_empty() {
            continue;
        }
        let module = function.frames.front;
        let picker = |(block, load): &(usize, &str)| {
            let address = split_result(load).1.strip_prefix("load ")?.split(", ptr ").nth(1)?.split(',').next()?;
            let call = front.blocks.code(*block).find(|it| split_result(it).0 == address)?;
            Some((module.module.site_of(call)?, module.callee_of(call).filter(|callee| callee.branches.len() == 1)?))
        };
        if let Some((site, callee)) = front.code_at(user.site).iter().find_map(picker) {
            let frame = function.frames.of_call(FrontSite { frame: user.frame, site }, callee);
            function.choices[at].share_with(Instance { frame, branch: 0 }, Sharing::SameTest);
        }
    }
}

/// A minimum that is computed ahead of a test has that test's location. It is of a branch in one of the arms.
pub fn reclaim_intrinsics(function: &mut OptimisedFunction<'_, '_>) {
    let deciders = function.choices.iter().flat_map(|choice| &choice.deciders);
    let mut present: FxHashSet<_> = deciders.map(|decider| decider.instance).collect();
    for at in 0..function.choices.len() {
        let choice = &function.choices[at];
        let [Decider { instance: outer, .. }] = choice.deciders[..] else { continue };
        let has_its_compare = |other: &Choice<'_>| other.block == choice.block && other.tests().any(|it| it == outer);
        if !choice.is_intrinsic() || !function.choices.iter().any(has_its_compare) {
            continue;
        }
        add_helpers_in_arms(function, outer);
        let (choice, frames) = (&function.choices[at], &function.frames);
        let has_its_number = |test: Instance| {
            let written = as_written(frames, test);
            let may_be_given = written.numbers().is_empty() && !frames.frame(test.frame).has_code;
            may_be_given || choice.numbers().all(|number| written.numbers().iter().any(|it| it.abs_diff(number) <= 1))
        };
        let is_gone = |test: Instance| !present.contains(&test) && function.may_decide(test);
        let fitting =
            frames.instances().filter(|&it| frames.stands_round(outer, it) && is_gone(it) && has_its_number(it));
        if let [test] = Vec::from_iter(fitting)[..] {
            function.choices[at].deciders = vec![Decider { instance: test, sharing: None }];
            present.insert(test);
        }
    }
}

/// Gives a frame to each inlined call in a test's arms that only picks a value. Its code has got the test's location.
fn add_helpers_in_arms(function: &mut OptimisedFunction<'_, '_>, test: Instance) {
    let (module, front) = (function.frames.front, function.frames.function_of(test));
    let block = function.frames.branch(test).block;
    let arms = front.blocks.successors[block]
        .iter()
        .flat_map(|&way| front.paths().arm(block, way).into_iter().take(MOST_BLOCKS));
    for call in arms.flat_map(|block| front.blocks.code(block)) {
        if callee_name(call).is_none_or(|name| function.callees.contains(name)) {
            continue;
        }
        let helper = module.callee_of(call).filter(|it| it.branches.len() == 1 && it.only_calls() == Some(&[]));
        if let Some((helper, site)) = helper.zip(module.module.site_of(call)) {
            function.frames.of_call(FrontSite { frame: test.frame, site }, helper);
        }
    }
}

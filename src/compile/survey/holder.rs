//! Under which written tests, or at which place, a jump or a select is listed.

use super::choice::{Choice, Decider, Origin, Part};
use super::frames::Instance;
use super::function::OptimisedFunction;
use super::loop_jumps::{picks_a_loop, stands_in_added_blocks};
use super::operands::masks_behind;
use super::predicates::is_behind;
use super::sites::Site;
use crate::compile::branch::Sharing;
use crate::model::{BranchId, Form, Location};

/// Whose copy it is.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Owner {
    Written(BranchId),
    Added {
        place: Option<Location>,
        /// Its instructions have this place, so that it can be traced.
        is_carried: bool,
    },
}

/// Whom an instruction is listed under.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Holder {
    Test(Instance, Option<Sharing>),
    Added(Owner, Option<Site>),
}

pub fn holders_of<'a>(function: &OptimisedFunction<'_, 'a>, choice: &Choice<'a>) -> Vec<Holder> {
    let mut holders = known_holders(function, choice);
    holders.extend(choice.possible_deciders.iter().map(|it| Holder::Test(it.instance, it.sharing)));
    holders
}

fn known_holders<'a>(function: &OptimisedFunction<'_, 'a>, choice: &Choice<'a>) -> Vec<Holder> {
    let mut holders: Vec<_> = choice.deciders.iter().map(|it| Holder::Test(it.instance, it.sharing)).collect();
    holders.extend(choice.parts.iter().filter(|part| matches!(part, Part::Hoisted(_))).filter_map(holder_of_part));
    if holders.is_empty() {
        let carried = choice
            .site
            .and_then(|site| Some(Origin { place: function.frames.sites.location(site)?, site: Some(site) }));
        // The count that a loop pass tests may come from anywhere.
        let has_lost_its_line = choice.parts == [Part::Unknown] && !picks_a_loop(function, choice.block);
        if choice.is_of_a_loop_pass() || has_lost_its_line && stands_in_added_blocks(choice) {
            return carried.map(added_at).into_iter().collect();
        }
        let test = choice.conditional.compares.first().and_then(|compare| function.origin_of(compare, choice));
        let may_be_hoisted = choice.conditional.form == Form::Branch && !function.guards_code_of_its_site(choice);
        let origin = if may_be_hoisted { test.or(carried) } else { carried.or(test) };
        holders.extend(origin.map(added_at));
        if let [compare] = choice.conditional.compares[..]
            && function.tests_a_mask(compare)
        {
            let at_site = |site| Some(Origin { place: function.frames.sites.location(site)?, site: Some(site) });
            let mut lost = masks_behind(&function.frames, &function.operands_of(compare));
            lost.retain(|site| !function.code_at.contains_key(site));
            holders.extend(lost.into_iter().filter_map(at_site).map(added_at));
        }
    }
    holders
}

/// For the jump that tests some parts of a condition which the back end has split.
pub fn holders_of_parts(function: &OptimisedFunction<'_, '_>, choice: &Choice<'_>, parts: &[Part]) -> Vec<Holder> {
    let has_a_part_behind = |parts: &[Part], caller: Instance| {
        parts.iter().any(|part| matches!(part, Part::Test(test) if is_behind(&function.frames, *test, caller)))
    };
    // A test with no compare of its own goes with those of its predicate.
    let is_all_named = choice.parts.iter().all(|part| matches!(part, Part::Test(_) | Part::Hoisted(_)));
    let goes_with_others =
        |test: Instance| is_all_named && !choice.has_test(test) && has_a_part_behind(&choice.parts, test);
    let staying = parts.iter().filter(|part| !matches!(part, Part::Test(test) if goes_with_others(*test)));
    let mut holders: Vec<_> = staying.filter_map(holder_of_part).collect();
    for &Decider { instance, sharing } in choice.all_deciders() {
        let sharing = sharing.filter(|it| it.is_by_its_ways());
        let has_this_jump = if goes_with_others(instance) {
            has_a_part_behind(parts, instance)
        } else {
            // What the whole condition settles, each of its parts helps to settle.
            !parts.contains(&Part::Test(instance)) && (sharing.is_some() || has_a_part_behind(parts, instance))
        };
        if has_this_jump {
            holders.push(Holder::Test(instance, sharing));
        }
    }
    holders
}

fn holder_of_part(part: &Part) -> Option<Holder> {
    match part {
        Part::Test(test) => Some(Holder::Test(*test, None)),
        Part::Hoisted(origin) => Some(added_at(origin.clone())),
        Part::Placed | Part::Unknown => None,
    }
}

fn added_at(Origin { place, site }: Origin) -> Holder {
    Holder::Added(Owner::Added { place: Some(place), is_carried: true }, site)
}

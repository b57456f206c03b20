//! Which line a jump falls through to, and which it jumps to.

use super::flow::FinalFlow;
use super::sites::Site;
use crate::compile::branch::Ways;
use crate::model::Location;
use crate::target::may_be_a_store;

/// A way is followed through this many instructions.
const LONGEST_WAY: usize = 24;

/// How the names start of the blocks through which a GPU's ways are led. Their lines are those of other code.
const STRUCTURIZERS_BLOCK: &str = "Flow";

/// None where the lines do not tell the ways apart.
pub fn ways_of(code: &FinalFlow<'_, '_>, jump: usize) -> Option<Ways> {
    let site = code.site_at(jump)?;
    let next = *code.successors[jump].iter().find(|&&next| next == jump + 1)?;
    // What follows it may be a jump of its own, and then neither way falls through.
    if matches!(code.successors[next][..], [after] if after != next + 1) {
        return None;
    }
    let target = code.successors[jump].iter().find(|&&other| other != next);
    let falls_to = first_line(code, next, site)?;
    let jumps_to = target.and_then(|&target| first_line(code, target, site));
    if target.is_some() && jumps_to.as_ref().is_none_or(|jumps_to| jumps_to.has_line_of(&falls_to)) {
        return None;
    }
    // Code that is sunk out of a loop keeps its line, but the way out does not lead there.
    let is_on_that_line = |at: usize| {
        let places = code.site_at(at).and_then(|other| parting(code, site, other));
        places.is_some_and(|[_, place]| place.has_line_of(&falls_to))
    };
    let loop_start = target.filter(|&&target| target <= jump && code.ranks[target] <= code.ranks[jump]);
    if loop_start.is_some_and(|&start| (start..jump).any(is_on_that_line)) {
        return None;
    }
    Some(Ways { falls_to, jumps_to })
}

/// LLVM sinks earlier code into an arm and hoists later code into it, so the nearest line from the jump's on is taken. An
/// earlier line counts only for a test, such as a loop's.
fn first_line(code: &FinalFlow<'_, '_>, start: usize, jump: Site) -> Option<Location> {
    if code.instructions[start].ir_block.is_some_and(|name| name.starts_with(STRUCTURIZERS_BLOCK)) {
        return None;
    }
    // A call that ends its block may not return, and what follows it then belongs to something else.
    let may_not_return = |at: usize, next: usize| {
        code.instructions[at].call().is_some() && code.instructions[at].block != code.instructions[next].block
    };
    let next = |&at: &usize| match code.successors[at][..] {
        [next] if !may_not_return(at, next) => Some(next),
        _ => None,
    };
    // An unconditional jump has the line of whatever the layout put before it, or of the loop that it closes.
    let is_a_jump = |at: &usize| next(at).is_some_and(|next| next != at + 1);
    let way = std::iter::successors(Some(start), next).take(LONGEST_WAY).filter(|at| !is_a_jump(at));
    // An arm whose code has no line must not be taken for what follows it, in another block or in the caller.
    let (skipped, first, site) =
        way.clone().enumerate().find_map(|(skipped, at)| Some((skipped, at, code.site_at(at)?)))?;
    let is_in_the_arm = code.instructions[first].block == code.instructions[start].block
        && code.sited.sites.chain(site).count() >= code.sited.sites.chain(jump).count();
    let stores = |at: usize| may_be_a_store(code.instructions[at].text);
    let may_be_merged_arms = code.predecessors[start].len() > 1 && way.clone().take(skipped).any(stores);
    if skipped > 0 && (!is_in_the_arm || may_be_merged_arms) {
        return None;
    }
    // Once it goes round its loop, it is past the arm.
    let in_this_turn: Vec<_> = way.take_while(|&at| code.ranks[at] >= code.ranks[start]).collect();
    let parting_at = |at: usize| parting(code, jump, code.site_at(at)?);
    // Arms that were merged have no line, and what comes after them is not where the way leads.
    if in_this_turn.iter().take_while(|&&at| parting_at(at).is_none()).any(|&at| is_merged(code, jump, at)) {
        return None;
    }
    let partings = in_this_turn.iter().filter_map(|&at| parting_at(at));
    let nearest = partings.filter(|[from, to]| to.line >= from.line).min_by_key(|[_, to]| to.line);
    let test = || in_this_turn.last().filter(|&&at| code.successors[at].len() > 1).and_then(|&at| parting_at(at));
    let is_all_there_is = |[_, test]: &[Location; 2]| {
        in_this_turn.iter().filter_map(|&at| parting_at(at)).all(|[_, other]| other.has_line_of(test))
    };
    nearest.or_else(|| test().filter(is_all_there_is)).map(|[_, to]| to)
}

/// Whether an instruction is of a call that has no line.
fn is_merged(code: &FinalFlow<'_, '_>, jump: Site, at: usize) -> bool {
    let sites = code.site_at(at).and_then(|site| parting_sites(code, jump, site));
    sites.is_some_and(|[_, to]| !code.sited.sites.has_line(to))
}

/// The places of two sites in the innermost call that holds both.
fn parting(code: &FinalFlow<'_, '_>, from: Site, to: Site) -> Option<[Location; 2]> {
    let [from, to] = parting_sites(code, from, to)?.map(|site| code.sited.sites.location(site));
    let [from, to] = [from?, to?];
    if from.path == to.path { Some([from, to]) } else { None }
}

fn parting_sites(code: &FinalFlow<'_, '_>, from: Site, to: Site) -> Option<[Site; 2]> {
    let [from, to] = [from, to].map(|site| code.sited.sites.chain(site).collect::<Vec<_>>());
    from.into_iter().rev().zip(to.into_iter().rev()).find(|(from, to)| from != to).map(<[Site; 2]>::from)
}

//! The rewrites that have no cost model: dead blocks, constant branches, needless PHIs and jumps.

use rustc_hash::{FxHashMap, FxHashSet};

use super::calls::must_precede_return;
use super::safety::has_effects;
use crate::model::Release;
use crate::syntax::ir::{Graph, Id, Op, Val, split_type};

fn common_value<'a>(graph: &Graph<'a>, phi: Id, skips: impl Fn(Val<'a>) -> bool) -> Option<Val<'a>> {
    let mut values = graph.entries(phi).map(|entry| entry.0).filter(|&value| value != Val::Local(phi) && !skips(value));
    let first = values.next().unwrap_or(Val::Const("undef"));
    if values.all(|value| value == first) { Some(first) } else { None }
}

/// The one value that a PHI can be replaced by.
pub fn trivial_value<'a>(graph: &Graph<'a>, phi: Id, release: Release) -> Option<Val<'a>> {
    let value = common_value(graph, phi, Val::is_undefined)?;
    let has = |spelt| graph.entries(phi).any(|entry| entry.0 == Val::Const(spelt));
    let dominates =
        graph.instruction(value).is_none_or(|id| graph[id].block == graph.entry() && graph[id].op != Op::Leave);
    let may_be_poison =
        value.local().is_some_and(|id| !graph.text(id).contains("noundef") && graph.word(id) != "freeze");
    let has_undefined = has("undef") || has("poison");
    if !has_undefined || dominates && !(release >= 20 && has("undef") && may_be_poison) { Some(value) } else { None }
}

/// Mends the PHIs of `block` after an edge from `from` has gone.
pub fn lose_edge(graph: &mut Graph<'_>, from: Id, block: Id) {
    for phi in graph.phis(block).collect::<Vec<_>>() {
        graph.remove_entry(phi, from);
        if let Some(value) = common_value(graph, phi, |_| false) {
            graph.replace(phi, value);
        }
    }
}

pub fn remove_block(graph: &mut Graph<'_>, block: Id) {
    graph.successors(block).collect::<Vec<_>>().into_iter().for_each(|next| lose_edge(graph, block, next));
    if graph.is_addressed(block) {
        // Its address must still name something.
        graph.body(block).rev().collect::<Vec<_>>().into_iter().for_each(|id| graph.delete(id));
        graph.rewrite(graph.terminator(block), "unreachable", &[]);
    } else {
        graph.delete_block(block);
    }
}

pub fn remove_if_dead(graph: &mut Graph<'_>, block: Id) -> bool {
    let is_stub = graph.is_addressed(block) && graph[graph.terminator(block)].op == Op::Unreachable;
    let is_dead = block != graph.entry() && !is_stub && graph.predecessors(block).all(|from| from == block);
    if is_dead {
        remove_block(graph, block);
    }
    is_dead
}

/// The blocks that the entry leads to, and those of them that a back edge leads to.
pub fn explore(graph: &Graph<'_>) -> (Vec<bool>, FxHashSet<Id>) {
    let (mut seen, mut on_path, mut headers) =
        (vec![false; graph.len()], vec![false; graph.len()], FxHashSet::default());
    let mut path = vec![(graph.entry(), 0)];
    seen[graph.entry() as usize] = true;
    while let Some((block, place)) = path.last_mut() {
        let next = graph.next_successor(*block, place);
        on_path[*block as usize] = next.is_some();
        match next {
            None => drop(path.pop()),
            Some(next) if !std::mem::replace(&mut seen[next as usize], true) => path.push((next, 0)),
            Some(next) if on_path[next as usize] => drop(headers.insert(next)),
            Some(_) => {}
        }
    }
    (seen, headers)
}

pub fn remove_unreachable(graph: &mut Graph<'_>, seen: &[bool]) -> bool {
    let is_stub = |block: Id| graph.is_addressed(block) && graph.successors(block).next().is_none();
    let dead: Vec<_> = graph.blocks().filter(|&block| !seen[block as usize] && !is_stub(block)).collect();
    dead.iter().for_each(|&block| remove_block(graph, block));
    !dead.is_empty()
}

/// Deletes `value`, and then what only it used, as far as that has no effects.
pub fn delete_if_unused<'a>(graph: &mut Graph<'a>, value: Val<'a>) {
    let mut work = vec![value];
    while let Some(value) = work.pop() {
        if let Some(id) = graph
            .instruction(value)
            .filter(|&id| graph.is_live(id) && graph.users(id).is_empty() && !has_effects(graph, id))
        {
            work.extend(graph.values(id));
            graph.delete(id);
        }
    }
}

/// Makes `block` go to `target` alone.
pub fn commit(graph: &mut Graph<'_>, block: Id, target: Id) {
    let (condition, mut lost) =
        (graph.values(graph.terminator(block)).next(), graph.successors(block).collect::<Vec<_>>());
    if let Some(kept) = lost.iter().position(|&to| to == target) {
        lost.remove(kept);
    }
    graph.set_jump(block, target);
    lost.into_iter().for_each(|to| lose_edge(graph, block, to));
    condition.into_iter().for_each(|condition| delete_if_unused(graph, condition));
}

/// Where a branch on a constant goes.
pub fn constant_target(graph: &Graph<'_>, block: Id) -> Option<Id> {
    match graph.branch(block)? {
        (Val::Const("true" | "1"), [target, _]) | (Val::Const("false" | "0"), [_, target]) => Some(target),
        _ => None,
    }
}

/// Whether a switch tests a variable and has two targets besides its default. This does not read its text.
fn is_a_real_choice(graph: &Graph<'_>, block: Id) -> bool {
    let mut targets = graph.successors(block);
    let default = targets.next();
    let mut others = targets.filter(|&to| Some(to) != default);
    graph.values(graph.terminator(block)).next() != default.map(Val::Local)
        && others.next().is_some_and(|first| others.any(|other| other != first))
}

/// Turns a terminator with one real target into a jump, and a switch with one case into a branch.
pub fn fold_terminator(graph: &mut Graph<'_>, block: Id) -> bool {
    let terminator = graph.terminator(block);
    let same = graph.branch(block).and_then(|(_, [yes, no])| if yes == no { Some(yes) } else { None });
    if let Some(target) = same.or_else(|| constant_target(graph, block)) {
        commit(graph, block, target);
        return true;
    }
    if graph[terminator].op != Op::Switch || is_a_real_choice(graph, block) {
        return false;
    }
    let Some((tested, default, mut cases)) = graph.switch(terminator) else { return false };
    cases.retain(|&(_, to)| to != default);
    let is_impossible = graph.code(default).len() == 1 && graph[graph.terminator(default)].op == Op::Unreachable;
    match (tested.value, &cases[..]) {
        (Val::Const(value), _) if tested.integer().is_some() => {
            commit(graph, block, cases.iter().find(|case| case.0 == value).map_or(default, |case| case.1));
        }
        (_, []) => commit(graph, block, default),
        (_, [(_, only), rest @ ..]) if is_impossible && rest.iter().all(|case| case.1 == *only) => {
            commit(graph, block, *only)
        }
        (_, &[(value, target)]) => {
            let spare = graph.successors(block).count() - 2;
            let condition =
                graph.append(block, "cond", &format!("icmp eq {} %?, {value}", tested.kind), &[tested.value]);
            graph.set_branch(block, condition, [target, default], &graph.attachments(terminator, &["dbg"]));
            (0..spare).for_each(|_| lose_edge(graph, block, default));
        }
        _ => return false,
    }
    true
}

pub fn merge_equal_phis(graph: &mut Graph<'_>, block: Id) -> bool {
    if graph.phis(block).nth(1).is_none() {
        return false;
    }
    let (mut seen, mut changed) = (FxHashMap::default(), false);
    for phi in graph.phis(block).collect::<Vec<_>>() {
        let (flags, kind, _) = split_type(graph.text(phi));
        let first = *seen.entry((flags, kind, graph.entries(phi).collect::<Vec<_>>())).or_insert(phi);
        if first != phi {
            graph.replace(phi, Val::Local(first));
            changed = true;
        }
    }
    changed
}

pub fn merge_into_predecessor(graph: &mut Graph<'_>, block: Id) -> bool {
    // A branch with both targets here goes too, and its condition is left behind unused.
    let leads_only_here =
        |&from: &Id| graph[graph.terminator(from)].op != Op::Leave && graph.successors(from).all(|to| to == block);
    let Some(from) = graph.predecessors(block).next() else { return false };
    let is_only_predecessor = from != block && graph.predecessors(block).all(|other| other == from);
    if !is_only_predecessor || !leads_only_here(&from) || graph.is_addressed(block) {
        return false;
    }
    graph.phis(block).collect::<Vec<_>>().into_iter().for_each(|phi| graph.replace(phi, graph.incoming(phi, from)));
    graph.absorb(from, block);
    true
}

/// A branch to a block that only says `unreachable` becomes a jump the other way.
pub fn avoid_unreachable(graph: &mut Graph<'_>, block: Id, release: Release) -> bool {
    if graph.body(block).any(|id| has_effects(graph, id) && !graph.text(id).contains("@llvm.lifetime")) {
        return false;
    }
    let branches = |from: Id| Some((from, graph.branch(from).filter(|(_, [yes, no])| yes != no)?));
    let branches: Vec<_> = graph.predecessors(block).filter_map(branches).collect();
    for &(from, (condition, [yes, no])) in &branches {
        if release >= 10 {
            // LLVM keeps the fact as an assumption, which takes room in its block. The output can do without it.
            let assumption = graph.append(from, "", "call void @llvm.assume(i1 %?)", &[condition]);
            assumption.local().into_iter().for_each(|id| graph.hide(id));
        }
        commit(graph, from, if yes == block { no } else { yes });
    }
    !branches.is_empty()
}

/// Gives a function one `ret`. Before 13, only blocks that did nothing else shared it.
pub fn share_returns(graph: &mut Graph<'_>, release: Release) {
    let can_share = |&block: &Id| {
        // A cast may stand between such a call and its return.
        let is_bound = graph.body(block).rev().take(2).any(|id| must_precede_return(graph, id));
        let only_returns = graph.body(block).all(|id| graph[id].op == Op::Phi);
        graph[graph.terminator(block)].op == Op::Return && !is_bound && (release >= 13 || only_returns)
    };
    let blocks: Vec<_> = graph.blocks().filter(can_share).collect();
    let [first, _, ..] = blocks[..] else { return };
    let returned = |block: Id| graph.operands(graph.terminator(block)).first().map(|operand| (operand.value, block));
    let entries: Vec<_> = blocks.iter().filter_map(|&block| returned(block)).collect();
    let kind = graph.first_type(graph.terminator(first));
    let shared = graph.add_block("common.ret", first, "ret void", &[]);
    if !entries.is_empty() {
        let phi = graph.add_phi(shared, "common.ret.op", kind, &entries);
        graph.rewrite(graph.terminator(shared), &format!("ret {kind} %?"), &[Val::Local(phi)]);
    }
    blocks.into_iter().for_each(|block| graph.set_jump(block, shared));
}

/// Up to 12, a branch between blocks that only return one value becomes a `ret` of its own.
pub fn return_early(graph: &mut Graph<'_>, block: Id) -> bool {
    let returned = |from: Id, to: Id| {
        let only_returns =
            graph[graph.terminator(to)].op == Op::Return && graph.body(to).all(|id| graph[id].op == Op::Phi);
        if !only_returns {
            return None;
        }
        let value = graph.operands(graph.terminator(to)).first().map(|operand| operand.value);
        Some(value.map(|value| graph.made_in(value, to).map_or(value, |phi| graph.incoming(phi, from))))
    };
    let either_way = |from: Id| {
        let (condition, targets) = graph.branch(from)?;
        let value = returned(from, targets[0])?;
        if returned(from, targets[1])? == value { Some((from, condition, targets, value)) } else { None }
    };
    let Some((from, condition, targets, value)) = graph.predecessors(block).find_map(either_way) else { return false };
    let text = format!("ret {}{}", graph.first_type(graph.terminator(block)), if value.is_some() { " %?" } else { "" });
    graph.rewrite(graph.terminator(from), &text, value.as_slice());
    targets.into_iter().for_each(|to| lose_edge(graph, from, to));
    delete_if_unused(graph, condition);
    true
}

/// The opposite of a condition, made at the end of `block`.
pub fn negate<'a>(graph: &mut Graph<'a>, block: Id, condition: Val<'a>) -> Val<'a> {
    graph.append(block, &graph.derived_name(condition.local(), ".not"), "xor i1 %?, true", &[condition])
}

/// Tidies the blocks round one rewrite, to show what it comes to.
pub fn settle(graph: &mut Graph<'_>, blocks: &[Id], release: Release) {
    for &block in [blocks; 3].concat().iter() {
        let _changed = !graph.is_live(block)
            || remove_if_dead(graph, block)
            || fold_terminator(graph, block)
            || merge_into_predecessor(graph, block)
            || super::forward::forward(graph, block, release);
    }
}

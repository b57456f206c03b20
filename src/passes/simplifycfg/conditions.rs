//! Branches that go before any cost model sees them: those whose condition is known on the way in,
//! and those that become a switch.

use rustc_hash::FxHashMap;

use super::calls::can_be_copied;
use super::tidy::lose_edge;
use crate::model::Release;
use crate::syntax::ir::{Graph, Id, Op, Operand, Val};

/// The most instructions that LLVM copies to thread an edge through a block.
const LARGEST_THREADED: usize = 10;

pub(super) fn integer_comparison<'a>(graph: &Graph<'a>, value: Val<'a>) -> Option<(&'a str, Operand<'a>, Operand<'a>)> {
    let id = graph.instruction(value).filter(|&id| graph[id].op == Op::Compare && graph.word(id) == "icmp")?;
    let [left, right] = graph.operands(id)[..] else { return None };
    Some((graph.predicate(id), left, right))
}

pub(super) fn constant(operand: Operand<'_>) -> Option<i128> {
    if operand.value == Val::Const("null") { Some(0) } else { operand.integer() }
}

/// The two sides of an `and` (or of an `or`), in either spelling.
pub(super) fn logic<'a>(graph: &Graph<'a>, value: Val<'a>, is_and: bool) -> Option<[Val<'a>; 2]> {
    let may_be = |&id: &Id| match graph[id].op {
        Op::Binary => graph.word(id) == if is_and { "and" } else { "or" },
        op => op == Op::Select,
    };
    let id = graph.instruction(value).filter(may_be)?;
    match (graph.word(id), is_and, &graph.operands(id).iter().map(|operand| operand.value).collect::<Vec<_>>()[..]) {
        ("and", true, &[a, b]) | ("or", false, &[a, b]) => Some([a, b]),
        ("select", true, &[a, b, Val::Const("false")]) | ("select", false, &[a, Val::Const("true"), b]) => Some([a, b]),
        _ => None,
    }
}

/// The value that a terminator tests for equality with constants.
pub(super) fn tested_value<'a>(graph: &Graph<'a>, terminator: Id) -> Option<Val<'a>> {
    let first = graph.values(terminator).next()?;
    match graph.word(terminator) {
        "switch" => graph.instruction(first).map(Val::Local).or(Some(first)),
        "br" if graph.users(first.local()?).len() == 1 => {
            graph.instruction(first).filter(|&test| matches!(graph.predicate(test), "eq" | "ne"))?;
            let (_, left, right) = integer_comparison(graph, first)?;
            constant(right).map(|_| left.value)
        }
        _ => None,
    }
}

/// The blocks whose branches LLVM turns into one switch when it visits `block`.
pub fn switch_blocks(graph: &Graph<'_>, block: Id) -> Vec<Id> {
    let Some((condition, _)) = graph.branch(block) else { return Vec::new() };
    if graph.body(block).nth(1).is_none()
        && graph.body(block).all(|only| Val::Local(only) == condition)
        && let Some(value) = tested_value(graph, graph.terminator(block))
        && let Some(from) = graph
            .predecessors(block)
            .find(|&from| from != block && tested_value(graph, graph.terminator(from)) == Some(value))
    {
        return vec![block, from];
    }
    let is_chain = |is_and: bool| {
        let (mut leaves, mut work) = (Vec::new(), logic(graph, condition, is_and)?.to_vec());
        for _ in 0..256 {
            let Some(value) = work.pop() else { break };
            match logic(graph, value, is_and) {
                Some(sides) => work.extend(sides),
                None => leaves.push(value),
            }
        }
        let tested = |leaf: &Val<'_>| {
            let (predicate, left, right) = integer_comparison(graph, Val::Local(leaf.local()?))?;
            let case_predicate = if is_and { "ne" } else { "eq" };
            if predicate == case_predicate && constant(right).is_some() { left.value.local() } else { None }
        };
        let values: Vec<_> = leaves.iter().map(tested).collect();
        let alike = |value: &Option<Id>| values.iter().filter(|other| *other == value).count();
        values
            .iter()
            .filter(|value| value.is_some())
            .map(alike)
            .max()
            .filter(|&most| most >= 2 && most + 1 >= leaves.len())
    };
    is_chain(false).or_else(|| is_chain(true)).map(|_| block).into_iter().collect()
}

/// Sends one predecessor for which the condition is a constant round the branch, with a copy of the block.
pub fn thread(graph: &mut Graph<'_>, block: Id, release: Release) -> bool {
    let Some((condition, targets)) = graph.branch(block) else { return false };
    let definition = graph.made_in(condition, block);
    let known = |from: Id| match definition {
        Some(phi) if graph[phi].op == Op::Phi => {
            ["true", "false"].iter().position(|spelt| graph.incoming(phi, from) == Val::Const(spelt))
        }
        None if release >= 15 => {
            let (tested, [yes, no]) = graph.branch(from)?;
            if tested == condition && yes != no { Some(usize::from(no == block)) } else { None }
        }
        _ => None,
    };
    let can_leave = |from: &Id| *from != block && graph[graph.terminator(*from)].op != Op::Leave;
    let found = graph
        .predecessors(block)
        .filter(can_leave)
        .find_map(|from| Some((from, targets[known(from)?])).filter(|edge| edge.1 != block));
    let stays_inside =
        |id: Id| graph.users(id).iter().all(|&user| graph[user].block == block && graph[user].op != Op::Phi);
    let Some((from, target)) = found else { return false };
    let is_large = graph.body(block).filter(|&id| graph[id].op != Op::Phi).nth(LARGEST_THREADED).is_some();
    if is_large || !graph.body(block).all(|id| stays_inside(id) && can_be_copied(graph, id)) {
        return false;
    }
    let edge =
        graph.add_block(&graph.derived_name(Some(target), ".critedge"), target, "br label %?", &[Val::Local(target)]);
    let mut copies = FxHashMap::default();
    for id in graph.body(block).collect::<Vec<_>>() {
        let copy = match graph[id].op {
            Op::Phi => graph.incoming(id, from),
            _ => Val::Local(graph.copy_to(id, edge, |value| copies.get(&value).copied().unwrap_or(value))),
        };
        copies.insert(Val::Local(id), copy);
    }
    graph.copy_entries(target, block, edge);
    let edges = graph.successors(from).filter(|&to| to == block).count();
    graph.replace_in(graph.terminator(from), block, Val::Local(edge));
    (0..edges).for_each(|_| lose_edge(graph, from, block));
    true
}

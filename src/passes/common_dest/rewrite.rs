//! The rewrite.

use rustc_hash::FxHashMap;

use crate::model::Release;
use crate::passes::merge_branches::Pair;
use crate::passes::simplifycfg::{forget_promises, hoist, logic, negate, profile, remove_block};
use crate::syntax::ir::{Graph, Id, Op, Val};

const INTEGER_OPPOSITES: [[&str; 2]; 5] =
    [["eq", "ne"], ["slt", "sge"], ["sgt", "sle"], ["ult", "uge"], ["ugt", "ule"]];

const FLOAT_OPPOSITES: [[&str; 2]; 8] = [
    ["oeq", "une"],
    ["one", "ueq"],
    ["olt", "uge"],
    ["ole", "ugt"],
    ["ogt", "ule"],
    ["oge", "ult"],
    ["ord", "uno"],
    ["true", "false"],
];

/// The comparison that only the branch of `block` uses, and its opposite predicate.
pub fn invertible(graph: &Graph<'_>, block: Id) -> Option<(Id, &'static str)> {
    let id = graph
        .instruction(graph.branch(block)?.0)
        .filter(|&id| graph[id].op == Op::Compare && graph.users(id).len() == 1)?;
    let opposites = if graph.word(id) == "icmp" { &INTEGER_OPPOSITES[..] } else { &FLOAT_OPPOSITES };
    let opposite =
        |pair: &[&'static str; 2]| Some(pair[1 - pair.iter().position(|predicate| *predicate == graph.predicate(id))?]);
    Some((id, opposites.iter().find_map(opposite)?))
}

pub fn fold(graph: &mut Graph<'_>, pair: Pair, release: Release) {
    let Pair { first, second, other, sides, .. } = pair;
    let (Some((mut early, _)), Some((late, targets))) = (graph.branch(first), graph.branch(second)) else { return };
    let hint = pair.weights(graph).map(|[by_first, by_second, past]| {
        let common = by_first.wrapping_add(by_second);
        profile(if sides[1] == 0 { [common, past] } else { [past, common] })
    });
    match invertible(graph, first) {
        _ if sides[0] == sides[1] => {}
        Some((test, opposite)) => {
            let old = format!(" {} ", graph.predicate(test));
            graph.edit_text(test, |text| text.replacen(&old, &format!(" {opposite} "), 1));
        }
        None => early = negate(graph, first, early),
    }
    let (mut copies, is_only_way_in) = (FxHashMap::default(), graph.single_predecessor(second).is_some());
    if is_only_way_in {
        hoist(graph, second, first, release);
    }
    for id in graph.body(second).collect::<Vec<_>>() {
        let copy = graph.copy_to(id, first, |value| copies.get(&value).copied().unwrap_or(value));
        forget_promises(graph, copy, release);
        copies.insert(Val::Local(id), Val::Local(copy));
    }
    let copied = |value| copies.get(&value).copied().unwrap_or(value);
    let logic = logic(graph, sides[1] == 0, [early, copied(late)], release);
    let both = graph.append(first, "or.cond", logic, &[early, copied(late)]);
    for phi in graph.phis(other).collect::<Vec<_>>() {
        graph.add_entry(phi, copied(graph.incoming(phi, second)), first);
    }
    let [first_branch, second_branch] = [first, second].map(|block| graph.terminator(block));
    let marked = if graph.attachment(second_branch, "llvm.loop").is_some() { second_branch } else { first_branch };
    let loop_mark = graph.attachments(marked, &["llvm.loop"]);
    let kept = graph.attachments(first_branch, &["dbg", "unpredictable"]);
    graph.set_branch(first, both, targets, &[kept, loop_mark, hint.unwrap_or_default()].concat());
    if is_only_way_in {
        remove_block(graph, second);
    }
}

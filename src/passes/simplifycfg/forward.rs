//! Removing a block that only jumps.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::Release;
use crate::syntax::ir::{Graph, Id, Op, Val};

/// Sends the predecessors of `block` straight to its target, if it holds only PHIs and a jump.
pub fn forward(graph: &mut Graph<'_>, block: Id, release: Release) -> bool {
    let is_empty = graph.body(block).next_back().is_none_or(|last| graph[last].op == Op::Phi);
    let Some(target) = graph.jump_target(block) else { return false };
    if !is_empty || target == block || block == graph.entry() || graph.is_addressed(block) {
        return false;
    }
    let is_only_way_in = graph.single_predecessor(target).is_some();
    let feeds_only_target = |phi: Id| {
        let is_entry = |&user: &Id| {
            graph[user].op == Op::Phi
                && graph.entries(user).all(|(value, from)| value != Val::Local(phi) || from == block)
        };
        graph.users(phi).iter().all(is_entry)
    };
    let (jump, mut sources) = (graph.terminator(block), graph.predecessors(block).collect::<Vec<_>>());
    let ends_loop = |block: Id| graph.attachment(graph.terminator(block), "llvm.loop").is_some();
    if !is_only_way_in && !graph.phis(block).all(feeds_only_target)
        || release >= 15 && ends_loop(block) && sources.iter().any(|&from| ends_loop(from))
        || sources.iter().any(|&from| graph.word(graph.terminator(from)) == "callbr")
    {
        return false;
    }
    let has_phis = |block: Id| graph.phis(block).next().is_some();
    let is_shared = |from: &Id| has_phis(target) && graph.successors(*from).any(|to| to == target);
    let shared: FxHashSet<_> =
        sources.iter().copied().collect::<FxHashSet<_>>().into_iter().filter(is_shared).collect();
    let agrees = |&from: &Id| {
        graph.phis(target).all(|phi| {
            let (direct, through) = (graph.incoming(phi, from), passed(graph, phi, block, from));
            direct == through || direct.is_undefined() || through.is_undefined()
        })
    };
    let is_whole = shared.iter().all(agrees);
    if !is_whole {
        // From 18 the other predecessors go ahead, and the block stays for the one that needs it.
        sources.retain(|from| !shared.contains(from));
        if release < 18 || shared.len() != 1 || sources.is_empty() || !has_phis(block) {
            return false;
        }
    }
    for phi in graph.phis(target).collect::<Vec<_>>() {
        let value = graph.incoming(phi, block);
        let passed_on: FxHashMap<_, _> = graph
            .made_in(value, block)
            .into_iter()
            .flat_map(|inner_phi| graph.entries(inner_phi))
            .map(|(value, from)| (from, value))
            .collect();
        if is_whole {
            graph.remove_entry(phi, block);
        }
        for &from in &sources {
            let mut value = passed_on.get(&from).copied().unwrap_or(value);
            if shared.contains(&from) {
                value = if value.is_undefined() { graph.incoming(phi, from) } else { value };
                graph.set_incoming(phi, from, value);
            }
            graph.add_entry(phi, value, from);
        }
    }
    let loop_mark = graph.attachments(jump, &["llvm.loop"]);
    for from in sources.into_iter() {
        let terminator = graph.terminator(from);
        graph.replace_in(terminator, block, Val::Local(target));
        if !loop_mark.is_empty() && graph.attachment(terminator, "llvm.loop").is_none() {
            graph.edit_text(terminator, |text| text + &loop_mark);
        }
        if !is_whole {
            graph.phis(block).collect::<Vec<_>>().into_iter().for_each(|phi| graph.remove_entry(phi, from));
        }
    }
    if is_whole {
        if is_only_way_in {
            graph.phis(block).collect::<Vec<_>>().into_iter().for_each(|phi| graph.move_phi_to(phi, target));
        }
        graph.delete_block(block);
    } else if let Some(only) = graph.single_predecessor(block) {
        for phi in graph.phis(block).collect::<Vec<_>>() {
            graph.replace(phi, graph.incoming(phi, only));
        }
    }
    true
}

/// What `phi` gets when control comes from `from` through `block`.
fn passed<'a>(graph: &Graph<'a>, phi: Id, block: Id, from: Id) -> Val<'a> {
    let value = graph.incoming(phi, block);
    graph.made_in(value, block).map_or(value, |inner_phi| graph.incoming(inner_phi, from))
}

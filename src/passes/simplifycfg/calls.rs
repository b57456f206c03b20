//! What a call's attributes allow. LLVM knows those of its intrinsics whatever their declarations say, and we do not.

use crate::model::Release;
use crate::syntax::ir::{Graph, Id, Op, has_word};

/// Any of their intrinsics may act on all the lanes of a wave together.
const GPU_FAMILIES: [&str; 5] = ["@llvm.amdgcn.", "@llvm.nvvm.", "@llvm.r600.", "@llvm.dx.", "@llvm.spv."];

/// An intrinsic with one of these in its name is known to.
const CROSS_LANE: [&str; 11] = [
    "ballot",
    "readlane",
    "readfirstlane",
    "barrier",
    "dpp",
    "permute",
    "permlane",
    "swizzle",
    "vote",
    "shfl",
    "experimental.convergence",
];

/// Those of the call and of its callee.
fn attributes<'a>(graph: &Graph<'a>, call: Id) -> impl Iterator<Item = &'a str> {
    let [_, callee, _, at_site] = graph.call_parts(call);
    graph.module.with_groups(at_site).chain(graph.module.callee_attributes(callee))
}

pub fn has_attribute(graph: &Graph<'_>, id: Id, word: &str) -> bool {
    graph[id].op == Op::Call && attributes(graph, id).any(|text| has_word(text, word))
}

pub fn is_intrinsic(graph: &Graph<'_>, id: Id) -> bool {
    graph[id].op == Op::Call && graph.callee(id).starts_with("@llvm.")
}

/// Whether it calls an intrinsic whose declaration is not as this release would print it.
pub fn has_hidden_attributes(graph: &Graph<'_>, id: Id, release: Release) -> bool {
    let is_outdated = || release >= 16 && has_attribute(graph, id, "readnone");
    is_intrinsic(graph, id) && (!has_attribute(graph, id, "nounwind") || is_outdated())
}

/// Whether the set of lanes that reach it together matters. None where the input does not say.
pub fn is_convergent(graph: &Graph<'_>, id: Id) -> Option<bool> {
    if graph[id].op != Op::Call {
        return Some(false);
    }
    let callee = graph.callee(id);
    let is_cross_lane = is_intrinsic(graph, id) && CROSS_LANE.iter().any(|part| callee.contains(part));
    if has_attribute(graph, id, "convergent") || graph.text(id).contains("\"convergencectrl\"") {
        return Some(true);
    }
    let is_for_a_gpu = GPU_FAMILIES.iter().any(|family| callee.starts_with(family));
    if is_cross_lane && (is_for_a_gpu || callee.contains("convergence")) {
        return Some(true);
    }
    if is_for_a_gpu && !has_attribute(graph, id, "speculatable") && !has_attribute(graph, id, "nocallback") {
        return None;
    }
    Some(false)
}

/// Whether code that holds this instruction may be copied into two places.
pub fn can_be_copied(graph: &Graph<'_>, id: Id) -> bool {
    let is_known = graph[id].op != Op::Other || matches!(graph.word(id), "atomicrmw" | "cmpxchg" | "fence" | "va_arg");
    is_known && is_convergent(graph, id) == Some(false) && !has_attribute(graph, id, "noduplicate")
}

/// Whether it must not become one with its like in another arm, whatever else holds.
pub fn must_stay_apart(graph: &Graph<'_>, id: Id) -> bool {
    is_convergent(graph, id) == Some(true) || has_attribute(graph, id, "nomerge") || must_precede_return(graph, id)
}

pub fn must_precede_return(graph: &Graph<'_>, id: Id) -> bool {
    graph.text(id).starts_with("musttail") || graph.text(id).contains("@llvm.experimental.deoptimize")
}

pub fn may_write_memory(graph: &Graph<'_>, id: Id) -> bool {
    match graph[id].op {
        Op::Load => has_word(graph.text(id), "volatile") || is_ordered(graph, id),
        Op::Call => {
            let only_reads = |text: &str| {
                has_word(text, "readnone")
                    || has_word(text, "readonly")
                    || text.contains("memory(") && !text.contains("write")
            };
            // An operand bundle can give a call any effect.
            graph.call_parts(id)[3].contains("[ \"") || !attributes(graph, id).any(only_reads)
        }
        op => !op.only_computes() && op != Op::Alloca,
    }
}

pub fn may_touch_memory(graph: &Graph<'_>, id: Id) -> bool {
    let touches_none = |text: &str| has_word(text, "readnone") || text.contains("memory(none)");
    match graph[id].op {
        Op::Load => true,
        Op::Call if !attributes(graph, id).any(touches_none) => true,
        _ => may_write_memory(graph, id),
    }
}

pub fn is_ordered(graph: &Graph<'_>, access: Id) -> bool {
    has_word(graph.text(access), "atomic") && !has_word(graph.text(access), "unordered")
}

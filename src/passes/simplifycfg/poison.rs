//! Joining two conditions. A `select` keeps poison in the second from mattering when the first decides;
//! from 13 LLVM uses a plain `and` or `or` only where it can show that this makes no difference.

use crate::model::Release;
use crate::syntax::ir::{Graph, Id, Op, Val, atoms, split_type};

const DEEPEST_IMPLICATION: u32 = 2;
const DEEPEST_PROOF: u32 = 6;
const LONGEST_SCAN: usize = 31;

/// Whether its result is poison only if an operand is.
fn only_passes_poison_on(graph: &Graph<'_>, id: Id) -> bool {
    let flags = ["nsw", "nuw", "exact", "disjoint", "inbounds", "nusw", "samesign", "nneg", "nnan", "ninf", "fast"];
    let node = &graph[id];
    let is_total = match graph.word(id) {
        "shl" | "lshr" | "ashr" => graph.operands(id).last().is_some_and(|amount| amount.integer().is_some()),
        word => {
            node.op.only_computes()
                && !matches!(word, "fptosi" | "fptoui" | "extractelement" | "insertelement" | "shufflevector")
        }
    };
    is_total && !atoms(split_type(graph.text(id)).0).any(|word| flags.contains(&word))
}

/// Whether poison in `id` would soon reach a branch, which is undefined, so that it cannot be there.
fn is_branched_on(graph: &Graph<'_>, id: Id) -> bool {
    let is_parameter = graph[id].op == Op::Parameter;
    let block = if is_parameter { graph.entry() } else { graph[id].block };
    let (code, mut poisoned) = (graph.code(block), vec![Val::Local(id)]);
    let start = if is_parameter { Some(0) } else { code.iter().rposition(|&other| other == id).map(|at| at + 1) };
    let onward = std::iter::successors(graph.jump_target(block), |&next| graph.jump_target(next))
        .flat_map(|next| graph.code(next));
    let following =
        code[start.unwrap_or(code.len())..].iter().chain(onward).copied().filter(|&later| graph[later].op != Op::Debug);
    for later in following.take(LONGEST_SCAN).take_while(|&later| graph[later].op != Op::Call) {
        if graph.values(later).take(reach(graph[later].op)).any(|operand| poisoned.contains(&operand)) {
            poisoned.push(Val::Local(later));
        }
    }
    poisoned.last().and_then(|last| last.local()).is_some_and(|last| graph[last].op == Op::Branch)
}

/// How many of an instruction's first operands pass their poison on.
fn reach(op: Op) -> usize {
    match op {
        Op::Select | Op::Branch => 1,
        Op::Binary | Op::Divide | Op::Compare | Op::Cast | Op::Address => usize::MAX,
        _ => 0,
    }
}

fn is_never_poison(graph: &Graph<'_>, value: Val<'_>, depth: u32) -> bool {
    let Some(id) = value.local() else { return value != Val::Const("poison") };
    let node = &graph[id];
    let promise = if node.op == Op::Call { graph.call_parts(id)[0] } else { graph.text(id) };
    promise.contains("noundef")
        || graph.word(id) == "freeze"
        || is_branched_on(graph, id)
        || depth < DEEPEST_PROOF
            && node.op != Op::Phi
            && only_passes_poison_on(graph, id)
            && graph.values(id).all(|operand| is_never_poison(graph, operand, depth + 1))
}

/// Whether poison in `cause` makes `effect` poison by flowing into it.
fn flows<'a>(graph: &Graph<'a>, cause: Val<'a>, effect: Val<'a>, depth: u32) -> bool {
    let through =
        |id: Id| graph.values(id).take(reach(graph[id].op)).any(|operand| flows(graph, cause, operand, depth + 1));
    cause == effect || depth < DEEPEST_IMPLICATION && graph.instruction(effect).is_some_and(through)
}

fn implies<'a>(graph: &Graph<'a>, cause: Val<'a>, effect: Val<'a>, depth: u32) -> bool {
    let by_operands = |id: Id| {
        graph[id].op != Op::Phi
            && only_passes_poison_on(graph, id)
            && graph.values(id).all(|operand| implies(graph, operand, effect, depth + 1))
    };
    is_never_poison(graph, cause, 0)
        || flows(graph, cause, effect, 0)
        || depth < DEEPEST_IMPLICATION && graph.instruction(cause).is_some_and(by_operands)
}

/// The text of `early or late`, or of `early and late`.
pub fn logic<'a>(graph: &Graph<'a>, is_or: bool, [early, late]: [Val<'a>; 2], release: Release) -> &'static str {
    match (is_or, release <= 12 || implies(graph, late, early, 0)) {
        (true, true) => "or i1 %?, %?",
        (false, true) => "and i1 %?, %?",
        (true, false) => "select i1 %?, i1 true, i1 %?",
        (false, false) => "select i1 %?, i1 %?, i1 false",
    }
}

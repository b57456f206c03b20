//! Rewrites of SimplifyCFG's that we do not model. Where one may get to a branch first, there is no verdict.
//!
//! Each test is wider than LLVM's own: a needless `unknown` costs less than a wrong verdict.

use super::calls::{has_attribute, has_hidden_attributes, is_intrinsic, must_stay_apart};
use super::conditions::{constant, integer_comparison, logic, tested_value};
use super::knobs::{HOIST_COMMON, SINK_COMMON};
use super::{Context, Site};
use crate::syntax::ir::{Graph, Id, Op, Val, has_word};

/// How many blocks ahead undefined behaviour is looked for.
const HORIZON: u32 = 3;

/// And how many back.
const LONGEST_WAY_IN: usize = 8;

/// LLVM takes a range of up to this many values for so many cases.
const WIDEST_CASE: i128 = 8;

const MOST_LEAVES: usize = 64;

/// Arms longer than this do not become small enough to fold by losing what they share.
const LONGEST_SHARED_ARM: usize = 12;

#[derive(Clone, Copy)]
pub enum Rival {
    LeadsToFault(Id),
    FollowsFault(Id),
    HiddenAttributes(Id),
    Other(&'static str),
}

impl Rival {
    pub fn clause(self, context: Context<'_, '_>) -> String {
        let cite = |id: Id| context.cite(id);
        match self {
            Self::LeadsToFault(id) => {
                format!("one way may lead to undefined behaviour in {}, and LLVM would then delete it", cite(id))
            }
            Self::FollowsFault(id) => {
                format!("it comes after undefined behaviour in {}, so LLVM may delete it", cite(id))
            }
            Self::HiddenAttributes(id) => {
                format!("the input does not give the attributes that LLVM has for {}", cite(id))
            }
            Self::Other(clause) => clause.into(),
        }
    }
}

/// What LLVM may do instead.
pub fn rival(context: Context<'_, '_>, site: &dyn Site) -> Option<Rival> {
    let graph = context.graph;
    let block = site.owner();
    if context.traits.forbidding.is_some() {
        return None;
    }
    let (condition, targets) = graph.branch(block)?;
    if let Some(fault) = targets.into_iter().find_map(|target| fault_ahead(graph, block, target, HORIZON)) {
        return Some(Rival::LeadsToFault(fault));
    }
    if let Some(fault) = fault_on_the_way(graph, block) {
        return Some(Rival::FollowsFault(fault));
    }
    let moving = site.blocks().into_iter().filter(|&block| site.would_move(block));
    if let Some(call) = moving.flat_map(|block| graph.body(block)).find(|&id| may_be_safer_than_declared(context, id)) {
        return Some(Rival::HiddenAttributes(call));
    }
    let clause = if is_chain_of_cases(graph, condition) || meets_a_switch(graph, block, condition) {
        "it tests one value against constants, so LLVM may make it a part of a switch"
    } else if is_known_on_an_edge(context, block, condition) {
        "its condition is known on one of the ways in, so LLVM may send that way round it"
    } else if arms_share_code(context, targets) {
        "its arms have like instructions, which LLVM may first move out of them"
    } else if context.release >= 19 && is_mirrored(graph, block) {
        "the branch beside it tests the same condition the other way round, so LLVM may merge all three"
    } else if graph.instruction(condition).is_some_and(|test| is_of_constants(graph, test)) {
        "its condition compares constants, so LLVM may work it out"
    } else {
        return None;
    };
    Some(Rival::Other(clause))
}

/// An intrinsic that may be safer to move than its declaration says.
fn may_be_safer_than_declared(context: Context<'_, '_>, id: Id) -> bool {
    let graph = context.graph;
    if !is_intrinsic(graph, id) {
        return false;
    }
    let has_result = !graph.name(id).is_empty();
    let may_be_safer = graph.callee(id) == "@llvm.pseudoprobe"
        || has_result && context.hazard(id).is_some() && has_hidden_attributes(graph, id, context.release);
    may_be_safer && !must_stay_apart(graph, id)
}

fn is_of_constants(graph: &Graph<'_>, test: Id) -> bool {
    graph[test].op == Op::Compare && graph.values(test).all(|value| value.local().is_none())
}

/// The instruction whose behaviour is sure to be undefined once control goes from `from` to `block`.
fn fault_ahead(graph: &Graph<'_>, from: Id, block: Id, horizon: u32) -> Option<Id> {
    if let Some(user) = graph.phis(block).find_map(|phi| misuse(graph, phi, graph.incoming(phi, from), HORIZON)) {
        return Some(user);
    }
    for id in graph.body(block) {
        if is_undefined(graph, id) {
            return Some(id);
        }
        let may_not_return = graph[id].op == Op::Call && !has_attribute(graph, id, "willreturn");
        if may_not_return && graph.callee(id) != "@llvm.assume" {
            return None;
        }
    }
    let terminator = graph.terminator(block);
    match graph[terminator].op {
        Op::Unreachable => Some(terminator),
        Op::Jump | Op::Branch if horizon > 0 => {
            let faults = graph.successors(block).map(|next| fault_ahead(graph, block, next, horizon - 1));
            faults.collect::<Option<Vec<_>>>()?.pop()
        }
        _ => None,
    }
}

/// An instruction with undefined behaviour that must run before the branch of `block` does.
fn fault_on_the_way(graph: &Graph<'_>, block: Id) -> Option<Id> {
    let way_in = std::iter::successors(Some(block), |&block| graph.single_predecessor(block));
    way_in.take(LONGEST_WAY_IN).flat_map(|block| graph.body(block)).find(|&id| is_undefined(graph, id))
}

fn is_undefined(graph: &Graph<'_>, id: Id) -> bool {
    let is_invalid = |value: Val<'_>| value.is_undefined() || value == Val::Const("null");
    match graph[id].op {
        Op::Store if graph.values(id).count() < 2 => graph.operands(id).last().is_some_and(|to| is_invalid(to.value)),
        Op::Call if graph.callee(id) == "@llvm.assume" => {
            graph.operands(id).first().is_some_and(|fact| fact.value == Val::Const("false") || is_invalid(fact.value))
        }
        Op::Call => is_invalid(Val::Const(graph.callee(id))),
        _ => false,
    }
}

/// A use of `id`, in its own block, that is undefined when it holds `value`.
fn misuse(graph: &Graph<'_>, id: Id, value: Val<'_>, horizon: u32) -> Option<Id> {
    let is_null = value == Val::Const("null");
    let is_zero = matches!(value, Val::Const("0" | "false"));
    if !is_null && !is_zero && !value.is_undefined() {
        return None;
    }
    let is_last_operand = |user: Id| graph.operands(user).last().is_some_and(|last| last.value == Val::Local(id));
    let is_promised = |text: &str| {
        let is_defined = text.contains("noundef") && (!is_null || text.contains("nonnull"));
        !is_zero && (is_defined || text.contains("dereferenceable"))
    };
    let judge = |user: Id| {
        let is_misuse = match graph[user].op {
            Op::Address | Op::Cast if !is_zero => return misuse(graph, user, value, horizon.checked_sub(1)?),
            Op::Load | Op::Store => !is_zero && is_last_operand(user) && !has_word(graph.text(user), "volatile"),
            Op::Divide => is_last_operand(user),
            Op::Return => is_promised(graph.module.result_of(graph.function)),
            Op::Call if graph.callee(user) == "@llvm.assume" => true,
            Op::Call | Op::Leave => {
                let is_callee = graph.callee(user).strip_prefix('%') == Some(graph.name(id));
                is_callee || is_promised(graph.text(user))
            }
            _ => false,
        };
        if is_misuse { Some(user) } else { None }
    };
    graph.users(id).iter().copied().filter(|&user| graph[user].block == graph[id].block).find_map(judge)
}

/// The value that a test singles out a few constants of, seen through a mask or an offset.
fn case_of<'a>(graph: &Graph<'a>, test: Val<'a>) -> Option<Val<'a>> {
    let (predicate, left, right) = integer_comparison(graph, test)?;
    let bound = constant(right)?;
    let is_narrow = predicate.starts_with('u') && bound.unsigned_abs() <= WIDEST_CASE.unsigned_abs() + 1;
    if !is_narrow && !matches!(predicate, "eq" | "ne") {
        return None;
    }
    let adjusts = |&id: &Id| matches!(graph.word(id), "add" | "and" | "or") && graph.values(id).count() == 1;
    Some(graph.instruction(left.value).filter(adjusts).and_then(|id| graph.values(id).next()).unwrap_or(left.value))
}

fn is_chain_of_cases<'a>(graph: &Graph<'a>, condition: Val<'a>) -> bool {
    let is_chain = |is_and: bool| {
        let mut cases = Vec::new();
        let mut waiting = vec![condition];
        while let Some(value) = waiting.pop()
            && cases.len() + waiting.len() < MOST_LEAVES
        {
            match logic(graph, value, is_and) {
                Some(sides) if !sides.contains(&value) => waiting.extend(sides),
                _ => cases.push(case_of(graph, value)),
            }
        }
        // One test may be of something else.
        let count = |case: &Val<'a>| cases.iter().filter(|other| **other == Some(*case)).count();
        cases.iter().flatten().map(count).any(|alike| alike >= 2 && alike + 1 >= cases.len())
    };
    is_chain(false) || is_chain(true)
}

/// Whether a switch just before or after the block tests the same value.
fn meets_a_switch<'a>(graph: &Graph<'a>, block: Id, condition: Val<'a>) -> bool {
    let Some(tested) = case_of(graph, condition) else { return false };
    let switches_on_it = |other: Id| {
        let terminator = graph.terminator(other);
        if graph[terminator].op != Op::Switch {
            return false;
        }
        // A branch that is to become a switch still has its condition.
        let is_in_chain = |part: Id| graph.values(part).any(|test| case_of(graph, test) == Some(tested));
        let chain = graph.values(terminator).next().and_then(|first| graph.instruction(first));
        tested_value(graph, terminator) == Some(tested)
            || graph.word(terminator) == "br" && chain.is_some_and(is_in_chain)
    };
    let only_tests = |other: Id| graph.body(other).all(|id| graph[id].op == Op::Compare);
    graph.successors(block).any(|next| only_tests(next) && switches_on_it(next))
        || (only_tests(block) || graph.single_predecessor(block).is_some())
            && graph.predecessors(block).any(switches_on_it)
}

/// From 22, LLVM also threads through a block whose values are used elsewhere.
fn is_known_on_an_edge<'a>(context: Context<'_, 'a>, block: Id, condition: Val<'a>) -> bool {
    let graph = context.graph;
    let Some(phi) = graph.made_in(condition, block).filter(|&id| graph[id].op == Op::Phi) else { return false };
    context.release >= 22 && graph.entries(phi).all(|(value, _)| value.local().is_none())
}

fn arms_share_code(context: Context<'_, '_>, arms: [Id; 2]) -> bool {
    let graph = context.graph;
    let is_small_arm =
        |&arm: &Id| graph.single_predecessor(arm).is_some() && graph.body(arm).nth(LONGEST_SHARED_ARM).is_none();
    let [join, other_join] = arms.map(|arm| graph.jump_target(arm));
    if !arms.iter().all(is_small_arm) || join.is_none() || join != other_join {
        return false;
    }
    let are_alike = |(one, other): (Id, Id)| {
        graph.word(one) == graph.word(other)
            && (graph[one].op != Op::Call || graph.callee(one) == graph.callee(other) && !must_stay_apart(graph, one))
    };
    let has_same_values = |(one, other): (Id, Id)| {
        let is_shared = |value: Val<'_>| graph.values(other).any(|theirs| theirs == value);
        graph.values(one).all(|value| is_shared(value) || graph.made_in(value, arms[0]).is_some())
    };
    let [one, other] = arms.map(|arm| graph.body(arm));
    let hoists_any = context.release <= 11 || context.is_on(&HOIST_COMMON);
    let mut pairs = one.clone().zip(other.clone());
    // Twins that are spelt alike have been dealt with. Others may differ just in flags or in the order of operands.
    let may_be_twins = |pair: (Id, Id)| {
        let is_spelt_apart = graph.pattern(pair.0) != graph.pattern(pair.1);
        let constants = |id: Id| graph.operands(id).into_iter().map(|at| at.value).filter(|at| at.local().is_none());
        are_alike(pair) && has_same_values(pair) && (!is_spelt_apart || constants(pair.0).eq(constants(pair.1)))
    };
    let may_hoist = if hoists_any {
        pairs.any(may_be_twins)
    } else {
        let count = one.clone().count();
        context.release >= 20 && count > 0 && count == other.clone().count() && pairs.all(may_be_twins)
    };
    may_hoist || context.is_on(&SINK_COMMON) && one.last().zip(other.last()).is_some_and(are_alike)
}

fn is_mirrored(graph: &Graph<'_>, block: Id) -> bool {
    let bare_branch = |block: Id| if graph.body(block).next().is_none() { graph.branch(block) } else { None };
    let Some((condition, [yes, no])) = bare_branch(block) else { return false };
    let mut siblings = graph.predecessors(block).filter_map(|from| graph.branch(from)).flat_map(|(_, targets)| targets);
    siblings.any(|sibling| bare_branch(sibling) == Some((condition, [no, yes])))
}

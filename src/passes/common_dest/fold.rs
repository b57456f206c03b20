//! The rule.

use super::{BONUS, LOGIC_BUDGET, PASS, VECTOR_MULTIPLIER, rewrite};
use crate::model::{KnobState, Pass, Release};
use crate::passes::merge_branches::Pair;
use crate::passes::simplifycfg::knobs::PREDICTABLE;
use crate::passes::simplifycfg::{Context, Site, Trace, causes};
use crate::syntax::ir::{Graph, Id, Op, Val};
use crate::text::plural;

pub struct Fold {
    /// The predecessor that LLVM folds into first; or if none qualifies, the one that comes nearest.
    pair: Pair,
    condition: Id,
}

fn conflict(graph: &Graph<'_>, pair: Pair) -> Option<Id> {
    graph.phis(pair.common).find(|&phi| graph.incoming(phi, pair.first) != graph.incoming(phi, pair.second))
}

/// An `and` or an `or`, and a `xor` if the first condition must be inverted and cannot be in place.
fn logic_operations(graph: &Graph<'_>, pair: Pair) -> i64 {
    1 + i64::from(pair.sides[0] != pair.sides[1] && rewrite::invertible(graph, pair.first).is_none())
}

fn logic_cost(context: Context<'_, '_>, pair: Pair) -> i64 {
    logic_operations(context.graph, pair) * context.logic_cost().value
}

fn qualifies(context: Context<'_, '_>, pair: Pair) -> bool {
    conflict(context.graph, pair).is_none()
        && !(context.release >= 13 && context.is_likely(pair.first, pair.sides[0], true))
        && !(context.release >= 12 && logic_cost(context, pair) > context.count(&LOGIC_BUDGET))
}

fn is_vector_operation(text: &str) -> bool {
    text.match_indices('<').any(|(at, _)| text[at + 1..].starts_with(|c: char| c.is_ascii_digit() || c == 'v'))
}

impl Fold {
    pub fn find(context: Context<'_, '_>, second: Id) -> Option<Self> {
        let graph = context.graph;
        let (condition, _) = graph.branch(second).filter(|(_, targets)| !targets.contains(&second))?;
        let condition = graph.made_in(condition, second)?;
        let rank = |pair: &Pair| (!qualifies(context, *pair), conflict(graph, *pair).is_some());
        Some(Self { pair: Pair::all(graph, second).into_iter().min_by_key(rank)?, condition })
    }

    fn test_condition(&self, context: Context<'_, '_>, trace: &mut Trace<'_, '_>) {
        let (graph, id, release) = (context.graph, self.condition, context.release);
        let folds = match graph[id].op {
            Op::Compare | Op::Binary | Op::Divide => true,
            Op::Select => release >= 15,
            _ => release >= 21 && graph.word(id) == "trunc",
        };
        let cited = |rest: &str| format!("The condition, {}, {rest}", context.cite(id));
        if let Some(hazard) = context.hazard(id) {
            trace.forbid(id, "", &causes::CONDITION, || cited(hazard));
        } else if graph.users(id).len() > 1 {
            let other = graph.users(id).iter().find(|&&user| user != graph.terminator(self.pair.second)).unwrap_or(&id);
            trace.forbid(id, "", &causes::CONDITION, || cited(&format!("is used{} too", context.place_of(*other))));
        } else if !folds {
            trace.decline(id, "", &causes::CONDITION, || cited("is not of a kind that this release folds"));
        } else if release <= 11 && graph.body(self.pair.second).next_back() != Some(id) {
            trace.decline(id, "", &causes::CONDITION, || cited("does not stand just before its branch"));
        } else {
            trace.allow(id, "", || "The condition moves up for free".into());
        }
    }

    fn test_predecessor(&self, context: Context<'_, '_>, trace: &mut Trace<'_, '_>) {
        let (graph, pair) = (context.graph, self.pair);
        if let Some(phi) = conflict(graph, pair) {
            trace.forbid(phi, "", &causes::PHI_CONFLICT, || {
                let (first, second) = (graph.label(pair.first), graph.label(pair.second));
                format!("{} takes one value from {first} and another from {second}", context.cite(phi))
            });
        }
        if context.release >= 13 {
            context.test_predictability(pair.first, &pair.sides[..1], true, trace);
        }
        let cost = logic_cost(context, pair);
        let budget = context.count(&LOGIC_BUDGET);
        if context.release >= 12 && cost > budget {
            trace.decline(graph.terminator(pair.first), "logic", &causes::COST, || {
                format!("Joining the conditions costs {cost}, over the budget of {budget}")
            });
        }
    }

    fn test_uses(&self, context: Context<'_, '_>, id: Id, trace: &mut Trace<'_, '_>) {
        let (graph, second) = (context.graph, self.pair.second);
        let is_local = |user: Id| match graph[user].op {
            Op::Phi => graph.entries(user).all(|(value, from)| value != Val::Local(id) || from == second),
            _ => graph[user].block == second,
        };
        let outside = graph.users(id).iter().copied().find(|&user| !is_local(user));
        let used = |user: Id| format!("{} is used outside its block{}", context.cite(id), context.place_of(user));
        match (outside, context.release, graph.single_predecessor(second)) {
            (Some(_), 12, Some(_)) => {}
            (Some(user), 12, None) => trace.out_of_reach(id, &causes::LIVE_OUT, || {
                format!("{}, and the PHIs that LLVM 12 adds for that are not modelled", used(user))
            }),
            (Some(user), _, Some(_)) => trace.decline(id, "uses", &causes::LIVE_OUT, || used(user)),
            (Some(user), _, None) => trace.forbid(id, "uses", &causes::LIVE_OUT, || used(user)),
            (None, ..=11, _) if !matches!(graph.users(id), &[user] if graph[user].block == second) => {
                trace.decline(id, "uses", &causes::LIVE_OUT, || {
                    format!("{} does not have just one use, in its own block", context.cite(id))
                });
            }
            (None, ..) => {}
        }
    }
}

impl Site for Fold {
    fn pass(&self) -> &'static Pass {
        &PASS
    }

    fn blocks(&self) -> Vec<Id> {
        self.pair.blocks()
    }

    fn owner(&self) -> Id {
        self.pair.second
    }

    fn would_move(&self, block: Id) -> bool {
        block == self.pair.second
    }

    fn judge(&self, context: Context<'_, '_>, trace: &mut Trace<'_, '_>) {
        let (graph, release, second) = (context.graph, context.release, self.pair.second);
        let bonus = || graph.body(second).filter(|&id| id != self.condition);
        let has_vectors = release >= 14 && bonus().any(|id| is_vector_operation(graph.text(id)));
        let limit = context.count(&BONUS) * if has_vectors { context.count(&VECTOR_MULTIPLIER) } else { 1 };
        trace.measure("Bonus", "instruction", "instructions × copies ≤ threshold", Some(limit));
        context.state_odds(self.pair.first, trace);
        self.test_condition(context, trace);
        self.test_predecessor(context, trace);
        let copies = match release {
            ..=12 => graph.predecessors(second).len(),
            _ if graph.single_predecessor(second).is_some() => 1,
            _ => Pair::all(graph, second).into_iter().filter(|&pair| qualifies(context, pair)).count().max(1),
        } as i64;
        let (mut at_most, mut counted) = (0, 0);
        for id in bonus() {
            match context.hazard(id) {
                _ if trace.is_settled() => break,
                Some(hazard) => trace.forbid(id, "", &causes::UNSAFE, || {
                    format!("{} {hazard}, so it cannot move above the first branch", context.cite(id))
                }),
                None => {
                    let cost = if release >= 14 { Some(context.cost(id, true)) } else { None };
                    let counts = cost.is_none_or(|cost| trace.price(id, cost) > 0);
                    at_most += copies * i64::from(counts || cost.is_some_and(|cost| cost.is_missing()));
                    counted += usize::from(counts);
                    let note = || match (counts, copies) {
                        (false, _) => format!("%{} is free, and does not count", graph.name(id)),
                        (_, 1) => format!("%{} counts as one, whatever it costs", graph.name(id)),
                        _ => format!("%{} counts once for each of {copies} predecessors", graph.name(id)),
                    };
                    trace.charge(id, copies * i64::from(counts), false, &causes::COST, note);
                    self.test_uses(context, id, trace);
                }
            }
        }
        if at_most <= limit {
            trace.forget_missing_costs();
        }
        if release >= 12 {
            trace.price(graph.terminator(self.pair.first), context.logic_cost());
        }
        let needs = || {
            let each =
                if copies > 1 && counted > 0 { format!(" for each of {copies} predecessors") } else { String::new() };
            format!("Besides its condition, {} has {}{each}", graph.label(second), plural(counted, "bonus instruction"))
        };
        trace.explain_excess(&causes::COST, || format!("{}, over the threshold of {limit}", needs()));
        trace.conclude(&causes::COST, || {
            format!("{}, within the threshold of {limit}, so one branch tests both conditions", needs())
        });
    }

    fn perform(&self, graph: &mut Graph<'_>, release: Release) {
        rewrite::fold(graph, self.pair, release);
    }

    fn knobs(&self, context: Context<'_, '_>) -> Vec<KnobState> {
        let mut knobs = vec![context.state(&BONUS)];
        if context.release >= 13 {
            knobs.extend([context.weights_knob(self.pair.first), context.state(&PREDICTABLE)]);
        }
        if context.release >= 12 {
            knobs.push(context.state(&LOGIC_BUDGET));
        }
        if context.release >= 14 {
            knobs.push(context.state(&VECTOR_MULTIPLIER));
        }
        knobs
    }
}

//! The shape, the checks round the cost walk, and the rewrite.

use super::walk::CostWalk;
use super::{BUDGET, DEPTH, ONE_EXPENSIVE, PASS, UNPREDICTABLES};
use crate::model::{KnobState, Pass, Release};
use crate::passes::simplifycfg::knobs::{PHI_THRESHOLD, PREDICTABLE};
use crate::passes::simplifycfg::{Context, Site, Trace, causes, hoist, remove_block, trivial_value};
use crate::syntax::ir::{Graph, Id, Op, Val, split_type};
use crate::text::plural;

const MOST_PHIS: usize = 3;

/// No processor that LLVM describes has a higher one.
const MOST_PENALTY: i64 = 25;

#[derive(Clone, Copy)]
pub struct Fold {
    pub(super) head: Id,
    pub(super) join: Id,
    /// Where the join is entered from when the condition is true, and false: an arm, or the head.
    pub(super) sides: [Id; 2],
}

impl Fold {
    pub fn find(graph: &Graph<'_>, join: Id) -> Option<Self> {
        let mut entries = graph.entries(graph.phis(join).next()?).map(|entry| entry.1);
        let (2, Some(one), Some(other)) = (entries.len(), entries.next(), entries.next()) else { return None };
        let head_of =
            |block: Id| if graph.jump_target(block).is_some() { graph.single_predecessor(block) } else { Some(block) };
        let head = head_of(one).filter(|&head| head_of(other) == Some(head) && one != other && head != join)?;
        let (condition, targets) = graph.branch(head)?;
        if condition.local().is_none() || graph.made_in(condition, join).is_some() {
            return None;
        }
        Some(Self { head, join, sides: targets.map(|target| if target == join { head } else { target }) })
    }

    pub(super) fn arms(self) -> impl Iterator<Item = Id> + Clone {
        self.sides.into_iter().filter(move |&side| side != self.head)
    }

    pub fn has_real_phis(self, context: Context<'_, '_>) -> bool {
        context.graph.phis(self.join).any(|phi| trivial_value(context.graph, phi, context.release).is_none())
    }

    /// Those that LLVM deletes on its way, whatever the verdict.
    pub fn trivial_phis(self, context: Context<'_, '_>) -> Vec<Id> {
        let graph = context.graph;
        let is_looked_at = graph.phis(self.join).nth(MOST_PHIS).is_none() && context.traits.forbidding.is_none();
        graph
            .phis(self.join)
            .take_while(|&phi| is_looked_at && trivial_value(graph, phi, context.release).is_some())
            .collect()
    }

    fn test_booleans(self, context: Context<'_, '_>, trace: &mut Trace<'_, '_>) {
        let graph = context.graph;
        let first = graph.phis(self.join).find(|&phi| trivial_value(graph, phi, context.release).is_none());
        let Some(phi) = first.filter(|&phi| graph.first_type(phi) == "i1") else { return };
        let is_logic = |id: &Id| match graph[*id].op {
            Op::Binary | Op::Divide => true,
            Op::Select => {
                context.release >= 13
                    && graph.operands(*id).iter().skip(1).any(|operand| operand.value.local().is_none())
            }
            _ => false,
        };
        let is_negation = |value: Val<'_>| {
            let xor = graph.instruction(value).filter(|&id| graph.word(id) == "xor");
            xor.is_some_and(|id| graph.operands(id).iter().any(|operand| operand.integer() == Some(-1)))
        };
        let values = self.sides.map(|side| graph.incoming(phi, side));
        let inverts = |value: &Val<'_>| is_negation(*value) || matches!(value, Val::Const("true" | "false"));
        let is_waived = context.release >= 10 && values.iter().all(inverts) && values.into_iter().any(is_negation);
        let condition = graph.branch(self.head).map(|branch| branch.0);
        match values.into_iter().chain(condition).filter_map(|value| graph.instruction(value)).find(is_logic) {
            Some(logic) if !is_waived => trace.decline(phi, "booleans", &causes::BOOLEAN, || {
                format!(
                    "The first PHI is an i1 and {} is logic, which LLVM leaves for a switch to form",
                    context.cite(logic)
                )
            }),
            Some(_) => trace
                .allow(phi, "booleans", || "The PHI is an i1, but the negation can move out of both its values".into()),
            None => trace.allow(phi, "booleans", || {
                "The PHI is an i1, but neither its values nor the condition are logic".into()
            }),
        }
    }
}

impl Site for Fold {
    fn pass(&self) -> &'static Pass {
        &PASS
    }

    fn blocks(&self) -> Vec<Id> {
        std::iter::once(self.head).chain(self.arms()).chain([self.join]).collect()
    }

    fn owner(&self) -> Id {
        self.head
    }

    fn would_move(&self, block: Id) -> bool {
        self.arms().any(|arm| arm == block)
    }

    fn judge(&self, context: Context<'_, '_>, trace: &mut Trace<'_, '_>) {
        let (graph, release) = (context.graph, context.release);
        let has_bonus = release >= 19 && context.is_on(&UNPREDICTABLES) && context.is_unpredictable(self.head);
        let bonus = if has_bonus { context.misprediction_penalty() } else { 0 };
        let budget = context.count(if release == 9 { &PHI_THRESHOLD } else { &BUDGET }) + bonus;
        let formula = if release == 9 { "each entry's cost ≤ budget" } else { "cost of both arms ≤ budget" };
        trace.measure("Cost", "unit", formula, Some(budget));
        trace.weigh_against_the_branch();
        context.state_odds(self.head, trace);
        if has_bonus {
            trace.fact(|| {
                format!("!unpredictable adds {bonus} to the budget: the penalty of a generic processor of this target.")
            });
        }
        if release >= 13 {
            let skips = self.sides.iter().position(|&side| side == self.head);
            context.test_predictability(self.head, skips.as_ref().map_or(&[0, 1], std::slice::from_ref), true, trace);
        }
        let phis = graph.phis(self.join).count();
        if let Some(extra) = graph.phis(self.join).nth(MOST_PHIS) {
            trace.decline(extra, "PHIs", &causes::PHI_COUNT, || {
                format!("The join has {phis} PHIs, and LLVM makes at most {MOST_PHIS} selects")
            });
        }
        let walk = CostWalk::run(*self, context, budget, trace);
        self.test_booleans(context, trace);
        for id in self.arms().flat_map(|arm| graph.body(arm)).filter(|id| !walk.visited.contains(id)) {
            match context.hazard(id) {
                _ if trace.is_settled() => break,
                Some(hazard) => trace.forbid(id, "", &causes::UNSAFE, || {
                    format!("{} {hazard}, so it cannot move above the branch", context.cite(id))
                }),
                None => trace.decline(id, "", &causes::LEFT_OVER, || {
                    format!(
                        "LLVM does not come to {} from a PHI, and folds only arms that it can empty",
                        context.cite(id)
                    )
                }),
            }
        }
        if let Some(arm) = self.arms().find(|&arm| release >= 13 && graph.is_addressed(arm)) {
            trace.forbid(arm, "addresses", &causes::ADDRESS, || {
                format!("The address of {} is taken, so the block must stay", graph.label(arm))
            });
        }
        let selects = || {
            plural(graph.phis(self.join).filter(|&phi| trivial_value(graph, phi, release).is_none()).count(), "select")
        };
        trace.explain_excess(&causes::COST, || format!("{}, over the budget of {budget}", walk.summary(release)));
        trace.conclude(&causes::COST, || match walk.excused {
            Some(id) => format!(
                "{} is over the budget of {budget}, but passes as the one expensive instruction; the branch becomes {}",
                context.cite(id),
                selects()
            ),
            None => {
                format!("{}, within the budget of {budget}, so the branch becomes {}", walk.summary(release), selects())
            }
        });
        if has_bonus && context.penalty_is_a_guess() {
            trace.doubt_budget(budget - bonus..=budget - bonus + MOST_PENALTY, || {
                "The verdict rests on this processor's misprediction penalty, which is not known".into()
            });
        }
    }

    fn perform(&self, graph: &mut Graph<'_>, release: Release) {
        let Some((condition, _)) = graph.branch(self.head) else { return };
        let hints = graph.attachments(graph.terminator(self.head), &["dbg", "prof", "unpredictable"]);
        self.arms().for_each(|arm| hoist(graph, arm, self.head, release));
        for phi in graph.phis(self.join).collect::<Vec<_>>() {
            if let Some(value) = trivial_value(graph, phi, release) {
                graph.replace(phi, value);
                continue;
            }
            let ((words, kind, _), [yes, no]) =
                (split_type(graph.text(phi)), self.sides.map(|side| graph.incoming(phi, side)));
            graph.move_to(phi, self.head);
            let text = format!("select{}i1 %?, {kind} %?, {kind} %?{hints}", &words[3..]);
            graph.rewrite(phi, &text, &[condition, yes, no]);
        }
        graph.set_jump(self.head, self.join);
        self.arms().for_each(|arm| remove_block(graph, arm));
    }

    fn knobs(&self, context: Context<'_, '_>) -> Vec<KnobState> {
        let mut knobs = vec![
            context.state(if context.release == 9 { &PHI_THRESHOLD } else { &BUDGET }),
            context.state(&ONE_EXPENSIVE),
        ];
        if context.release >= 13 {
            knobs.extend([context.weights_knob(self.head), context.state(&PREDICTABLE)]);
        }
        if context.release >= 19 {
            knobs.push(context.state(&UNPREDICTABLES));
        }
        knobs.push(context.state(&DEPTH));
        knobs
    }
}

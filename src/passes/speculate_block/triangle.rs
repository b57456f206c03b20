//! The rule and the rewrite.

use rustc_hash::FxHashSet;

use super::PASS;
use super::store::{held_before, may_be_held_before};
use crate::model::{KnobState, Pass, Release};
use crate::passes::simplifycfg::knobs::{PHI_THRESHOLD, PREDICTABLE};
use crate::passes::simplifycfg::{Context, Site, Trace, can_trap, causes, has_effects, hoist};
use crate::passes::two_entry_phi::Fold;
use crate::syntax::ir::{Graph, Id, Op, Val, number_after};
use crate::text::plural;

#[derive(Clone, Copy)]
pub struct Triangle {
    head: Id,
    arm: Id,
    join: Id,
    /// The side of the branch that leads to the arm.
    side: usize,
}

impl Triangle {
    pub fn find(graph: &Graph<'_>, head: Id) -> Option<Self> {
        let (_, targets) = graph.branch(head)?;
        let on = |side: usize| Self { head, arm: targets[side], join: targets[1 - side], side };
        [on(0), on(1)].into_iter().find(|at| {
            graph.single_predecessor(at.arm).is_some() && graph.jump_target(at.arm) == Some(at.join) && at.arm != head
        })
    }

    fn differing_phis<'g>(self, graph: &'g Graph<'_>) -> impl Iterator<Item = Id> + 'g {
        graph.phis(self.join).filter(move |&phi| graph.incoming(phi, self.head) != graph.incoming(phi, self.arm))
    }

    /// Assumptions, and what has no use but theirs. From 16 they are deleted, not moved.
    fn idle(self, graph: &Graph<'_>, release: Release) -> FxHashSet<Id> {
        let mut idle = FxHashSet::default();
        if release < 16 {
            return idle;
        }
        for id in graph.body(self.arm).rev() {
            let is_unused = graph.users(id).iter().all(|user| idle.contains(user));
            if is_unused && (graph.text(id).contains("@llvm.assume(") || !has_effects(graph, id)) {
                idle.insert(id);
            }
        }
        idle
    }

    /// Returns the instruction that moves, if there is one.
    fn weigh_the_arm(self, context: Context<'_, '_>, budget: i64, trace: &mut Trace<'_, '_>) -> Option<Id> {
        let (graph, idle) = (context.graph, self.idle(context.graph, context.release));
        let mut moved = graph.body(self.arm).rev().filter(|id| !idle.contains(id));
        let (count, last) = (moved.clone().count(), moved.next()?);
        for id in std::iter::once(last).chain(moved) {
            if trace.is_settled() {
                break;
            }
            match context.hazard(id) {
                Some(_) if count == 1 && held_before(graph, id, self.head, context.release).is_some() => {
                    trace.allow(id, "", || {
                        "What this address holds is known from before the branch, so it can store a select".into()
                    });
                }
                Some(_) if count == 1 && may_be_held_before(graph, id, self.head, context.release) => {
                    trace.out_of_reach(id, &causes::UNMODELLED, || {
                        format!(
                            "{} may always run if no other code can see its memory, which is not known",
                            context.cite(id)
                        )
                    });
                }
                Some(_) if held_before(graph, id, self.head, context.release).is_some() => {
                    trace.forbid(id, "", &causes::SIZE, || {
                        format!(
                            "{} could store a select, but only as the block's one instruction, and the block has {count}",
                            context.cite(id)
                        )
                    });
                }
                Some(hazard) => trace.forbid(id, "", &causes::UNSAFE, || {
                    format!("{} {hazard}, so it cannot move above the branch", context.cite(id))
                }),
                None if id != last => trace.decline(id, "", &causes::SIZE, || {
                    format!("The block has {count} instructions, and LLVM speculates only one")
                }),
                None => {
                    let cost = trace.price(id, context.cost(id, false));
                    trace.charge(id, cost, false, &causes::COST, || format!("%{} costs {cost}", graph.name(id)));
                    trace.explain_excess(&causes::COST, || {
                        format!("{} costs {cost}, over the budget of {budget}", context.cite(id))
                    });
                }
            }
        }
        let could_sink = |id: &Id| graph.users(*id).iter().all(|&user| user == last) && !has_effects(graph, *id);
        if let Some(operand) = graph.values(last).filter_map(|value| graph.made_in(value, self.head)).find(could_sink) {
            trace.decline(operand, "", &causes::SIZE, || {
                format!(
                    "Only the block uses {}, which could sink into it and so counts as a second instruction",
                    context.cite(operand)
                )
            });
        }
        Some(last)
    }
}

impl Site for Triangle {
    fn pass(&self) -> &'static Pass {
        &PASS
    }

    fn blocks(&self) -> Vec<Id> {
        vec![self.head, self.arm, self.join]
    }

    fn owner(&self) -> Id {
        self.head
    }

    fn fallback(&self, context: Context<'_, '_>) -> Option<Box<dyn Site>> {
        Some(Box::new(Fold::find(context.graph, self.join).filter(|fold| fold.has_real_phis(context))?))
    }

    fn would_move(&self, block: Id) -> bool {
        block == self.arm
    }

    fn judge(&self, context: Context<'_, '_>, trace: &mut Trace<'_, '_>) {
        let (graph, release, budget) = (context.graph, context.release, context.count(&PHI_THRESHOLD));
        trace.measure("Cost", "unit", "instruction ≤ budget; selects ≤ budget", Some(budget));
        trace.weigh_against_the_branch();
        context.state_odds(self.head, trace);
        let condition = graph.branch(self.head).and_then(|(condition, _)| graph.instruction(condition));
        if let Some(test) = condition.filter(|&id| graph.word(id) == "fcmp") {
            trace.decline(test, "", &causes::FLOAT_TEST, || {
                format!(
                    "The condition is {}, and LLVM speculates no block on a floating-point test",
                    context.cite(test)
                )
            });
        }
        if release >= 13 {
            context.test_predictability(self.head, &[1 - self.side], false, trace);
        }
        let moved = self.weigh_the_arm(context, budget, trace);
        let (arm_cost, mut selects) = (trace.total(), 0);
        trace.switch_to(0, budget);
        for phi in self.differing_phis(graph).take_while(|_| !trace.is_settled()).collect::<Vec<_>>() {
            selects += 1;
            if graph.entries(phi).any(|(value, _)| matches!(value, Val::Const(text) if can_trap(text, release))) {
                trace
                    .forbid(phi, "", &causes::UNSAFE, || format!("{} has a constant that can trap", context.cite(phi)));
            } else if release >= 12 {
                let cost = trace.price(phi, context.select_cost(graph.first_type(phi)));
                trace.charge(phi, cost, false, &causes::COST, || {
                    format!("Its select costs {cost}, on a budget that the selects have to themselves")
                });
            } else {
                trace.allow(phi, "", || "This PHI gets a select, which is free".into());
            }
        }
        let total = trace.total();
        trace.explain_excess(&causes::COST, || {
            format!("It needs {}, at a cost of {total}, over the budget of {budget}", plural(selects, "select"))
        });
        let stores = moved.is_some_and(|id| graph[id].op == Op::Store);
        if selects == 0 && !stores {
            trace.decline(graph.terminator(self.arm), "selects", &causes::NO_SELECT, || {
                "No PHI tells the two edges apart, so there is no select to make".into()
            });
        }
        trace.conclude(&causes::COST, || {
            let made = plural(selects + usize::from(stores), "select");
            match moved {
                Some(id) if stores => {
                    format!("{} can store what was there already, so the branch becomes {made}", context.cite(id))
                }
                Some(id) => format!(
                    "The block's one instruction, {}, costs {arm_cost} of {budget}, so the branch becomes {made}",
                    context.cite(id)
                ),
                None => format!("The block is empty, so the branch becomes {made}"),
            }
        });
    }

    fn perform(&self, graph: &mut Graph<'_>, release: Release) {
        let Some((condition, _)) = graph.branch(self.head) else { return };
        let hints = graph.attachments(graph.terminator(self.head), &["dbg", "prof", "unpredictable"]);
        let idle = self.idle(graph, release);
        for id in graph.body(self.arm).rev().filter(|id| idle.contains(id)).collect::<Vec<_>>() {
            graph.delete(id);
        }
        let order =
            |taken, skipped| if self.side == 0 { [condition, taken, skipped] } else { [condition, skipped, taken] };
        let text = |kind: &str| format!("select i1 %?, {kind} %?, {kind} %?{hints}");
        let store = graph.body(self.arm).find_map(|id| Some((id, held_before(graph, id, self.head, release)?)));
        if let Some((store, old)) = store {
            let [new, address] = graph.operands(store)[..] else { return };
            let value = graph.append(self.head, "spec.store.select", &text(new.kind), &order(new.value, old));
            let alignment =
                number_after(graph.text(store), "align").map(|bytes| format!(", align {bytes}")).unwrap_or_default();
            let text = format!("store {} %?, {} %?{alignment}", new.kind, address.kind);
            graph.rewrite(store, &text, &[value, address.value]);
        }
        hoist(graph, self.arm, self.head, release);
        for phi in self.differing_phis(graph).collect::<Vec<_>>() {
            let values = order(graph.incoming(phi, self.arm), graph.incoming(phi, self.head));
            let select = graph.append(self.head, "spec.select", &text(graph.first_type(phi)), &values);
            [self.head, self.arm].into_iter().for_each(|from| graph.set_incoming(phi, from, select));
        }
    }

    fn knobs(&self, context: Context<'_, '_>) -> Vec<KnobState> {
        let mut knobs = vec![context.state(&PHI_THRESHOLD)];
        if context.release >= 13 {
            knobs.extend([context.weights_knob(self.head), context.state(&PREDICTABLE)]);
        }
        knobs
    }
}

//! The walk from the PHIs over their operands. A user is charged before what it uses.

use rustc_hash::FxHashSet;

use super::{DEPTH, Fold, ONE_EXPENSIVE};
use crate::model::Release;
use crate::passes::simplifycfg::{Context, Trace, can_trap, causes, trivial_value};
use crate::syntax::ir::{Id, Op, Val};

pub struct CostWalk {
    pub visited: FxHashSet<Id>,
    /// The instruction that went over the budget and was let through.
    pub excused: Option<Id>,
    /// One for each PHI entry in LLVM 9; later only the first is used.
    totals: [i64; 2],
    /// Overflow checks that their one user has paid for.
    paid: Vec<Id>,
}

struct Walker<'w, 'c, 'a, 't, 'g> {
    fold: Fold,
    context: Context<'c, 'a>,
    budget: i64,
    deepest: i64,
    trace: &'w mut Trace<'t, 'g>,
    state: CostWalk,
}

impl CostWalk {
    pub fn run(fold: Fold, context: Context<'_, '_>, budget: i64, trace: &mut Trace<'_, '_>) -> Self {
        let state = Self { visited: FxHashSet::default(), excused: None, totals: [0; 2], paid: Vec::new() };
        let (graph, mut walker) =
            (context.graph, Walker { fold, context, budget, deepest: context.count(&DEPTH), trace, state });
        for phi in graph.phis(fold.join) {
            if trivial_value(graph, phi, context.release).is_some() {
                walker.trace.allow(phi, "", || "This PHI has one value, and needs no select".into());
                continue;
            }
            for (entry, (value, _)) in graph.entries(phi).enumerate() {
                let account = if context.release == 9 { entry } else { 0 };
                walker.trace.switch_to(walker.state.totals[account], budget);
                walker.visit(value, phi, 0);
                walker.state.totals[account] = walker.trace.total();
            }
        }
        if walker.state.visited.len() == 1 && context.is_on(&ONE_EXPENSIVE) {
            walker.trace.forget_missing_costs();
        }
        walker.state
    }

    pub fn summary(&self, release: Release) -> String {
        match (release, self.totals) {
            (9, [first, second]) => format!("The PHIs' first entries cost {first} and their second {second}"),
            (_, [total, _]) => format!("The arms cost {total}"),
        }
    }
}

impl Walker<'_, '_, '_, '_, '_> {
    fn visit(&mut self, value: Val<'_>, user: Id, depth: i64) {
        let (context, graph) = (self.context, self.context.graph);
        if self.trace.is_settled() || self.is_too_deep(user, depth) {
            return;
        }
        if matches!(value, Val::Const(text) if can_trap(text, context.release)) {
            return self
                .trace
                .forbid(user, "", &causes::UNSAFE, || format!("{} has a constant that can trap", context.cite(user)));
        }
        let Some(id) = graph.instruction(value) else { return };
        if graph[id].block == self.fold.join {
            return self
                .trace
                .forbid(id, "", &causes::UNSAFE, || format!("{} is in the join itself", context.cite(id)));
        }
        if !self.fold.arms().any(|arm| arm == graph[id].block) || !self.state.visited.insert(id) {
            return;
        }
        if let Some(hazard) = context.hazard(id) {
            return self.trace.forbid(id, "", &causes::UNSAFE, || {
                format!("{} {hazard}, so it cannot move above the branch", context.cite(id))
            });
        }
        self.charge(id, depth);
        // Constants are visited too, and every instruction has some operand.
        if !self.is_too_deep(id, depth + 1) {
            graph.values(id).for_each(|operand| self.visit(operand, id, depth + 1));
        }
    }

    fn is_too_deep(&mut self, user: Id, depth: i64) -> bool {
        let is_too_deep = depth >= self.deepest;
        if is_too_deep {
            let reason =
                || format!("The operands of {} lie {depth} deep, where LLVM gives up", self.context.cite(user));
            self.trace.decline(user, "depth", &causes::DEPTH, reason);
        }
        is_too_deep
    }

    fn charge(&mut self, id: Id, depth: i64) {
        let (context, graph) = (self.context, self.context.graph);
        let (cost, remark) = match self.overflow_check(id) {
            Some(call) => {
                self.state.paid.push(call);
                (1, ", for the whole overflow check")
            }
            None if self.state.paid.contains(&id) => (0, ", as its one user has paid"),
            None => (self.trace.price(id, context.cost(id, false)), ""),
        };
        let is_first = depth == 0 && self.state.visited.len() == 1;
        let is_excused = is_first && cost > self.budget && context.is_on(&ONE_EXPENSIVE);
        let remark = if is_excused { ", but passes as the one expensive instruction" } else { remark };
        self.trace.charge(id, cost, is_excused, &causes::COST, || format!("%{} costs {cost}{remark}", graph.name(id)));
        if is_excused {
            self.state.excused = Some(id);
            if context.release == 9 {
                // The budget is then spent, not overdrawn, so free instructions still pass.
                self.trace.switch_to(self.budget, self.budget);
            }
        }
    }

    /// The `*.with.overflow` call of which `id` takes the flag, as its only use.
    fn overflow_check(&self, id: Id) -> Option<Id> {
        let graph = self.context.graph;
        let takes_flag = self.context.release >= 21
            && graph.word(id) == "extractvalue"
            && graph.text(id).split(", !").next()?.ends_with(", 1");
        if !takes_flag {
            return None;
        }
        let call = graph.instruction(graph.values(id).next()?)?;
        let is_overflow_check = graph[call].op == Op::Call && graph.callee(call).contains(".with.overflow.");
        if is_overflow_check && graph.users(call).len() == 1 { Some(call) } else { None }
    }
}

//! Two branches in a row with a common target: the rule and the rewrite.

use compact_str::{CompactString, format_compact};

use super::{PASS, RATIO};
use crate::model::{KnobState, Pass, Release};
use crate::passes::simplifycfg::knobs::PREDICTABLE;
use crate::passes::simplifycfg::{
    Context, Odds, Site, Trace, can_trap, causes, logic, merged_weights, negate, profile,
};
use crate::syntax::ir::{Graph, Id, Val};

const MOST_PHIS: usize = 3;

#[derive(Clone, Copy)]
pub struct Pair {
    pub first: Id,
    pub second: Id,
    pub common: Id,
    /// The second branch's other target.
    pub other: Id,
    /// The side of each branch that leads to the common target.
    pub sides: [usize; 2],
}

impl Pair {
    /// One for each predecessor of `second` that shares a target with it, in LLVM's order.
    pub fn all(graph: &Graph<'_>, second: Id) -> Vec<Self> {
        let Some((_, second_targets)) = graph.branch(second).filter(|(_, [yes, no])| yes != no) else {
            return Vec::new();
        };
        let pair = |first: Id| {
            let (_, first_targets) = graph.branch(first)?;
            let sides =
                [[0, 0], [0, 1], [1, 0], [1, 1]].into_iter().find(|&[a, b]| first_targets[a] == second_targets[b])?;
            let (common, other) = (second_targets[sides[1]], second_targets[1 - sides[1]]);
            if first == second || common == second { None } else { Some(Self { first, second, common, other, sides }) }
        };
        graph.predecessors(second).filter_map(pair).collect()
    }

    /// Those that are this pass's to judge. A block that computes its own condition is the other pass's.
    pub fn find_all(graph: &Graph<'_>, second: Id) -> Vec<Self> {
        let computes = graph.branch(second).is_some_and(|(condition, _)| graph.made_in(condition, second).is_some());
        if computes { Vec::new() } else { Self::all(graph, second) }
    }

    pub fn weights(self, graph: &Graph<'_>) -> Option<[u64; 3]> {
        merged_weights(graph, [(self.first, self.sides[0]), (self.second, self.sides[1])])
    }

    fn test_ratio(self, context: Context<'_, '_>, trace: &mut Trace<'_, '_>) {
        let (branch, most) = (context.graph.terminator(self.first), context.count(&RATIO));
        let Some(odds) = context.odds(self.first) else {
            return trace
                .allow(branch, "ratio", || "The branch has no weights, so the draft's guard is skipped".into());
        };
        let (common, onward) = (odds.weights[self.sides[0]], odds.weights[1 - self.sides[0]]);
        let Some(ratio) = common.checked_div(onward).map(i64::from) else {
            return trace.undefined(branch, "ratio", || {
                format!("The draft divides {common} by a weight of 0, which is undefined in that compiler")
            });
        };
        let words = |relation: &str| {
            format!(
                "The weights towards the common target and the second branch are {common}:{onward}, {relation} the ratio of {most}"
            )
        };
        if ratio > most {
            trace.decline(branch, "ratio", &causes::PREDICTABLE, || words("over"));
        } else {
            trace.allow(branch, "ratio", || words("within"));
        }
        trace.test(ratio <= most, || {
            format!("{common} / {onward} = {ratio} {} {most}", if ratio > most { ">" } else { "≤" })
        });
    }
}

impl Site for Pair {
    fn pass(&self) -> &'static Pass {
        &PASS
    }

    fn blocks(&self) -> Vec<Id> {
        vec![self.first, self.second, self.common]
    }

    fn owner(&self) -> Id {
        self.second
    }

    fn name(&self, graph: &Graph<'_>) -> CompactString {
        format_compact!("{}/{}", graph.branch_name(self.first), graph.branch_name(self.second))
    }

    fn judge(&self, context: Context<'_, '_>, trace: &mut Trace<'_, '_>) {
        let graph = context.graph;
        let (second, common) = (graph.label(self.second), graph.label(self.common));
        let formula = match (context.model.draft, context.release) {
            (true, _) => "common / second ≤ ratio; PHIs ≤ 3",
            (_, 18..) => "P(common) < likely; PHIs ≤ 3",
            _ => "PHIs ≤ 3",
        };
        trace.measure("PHIs", "PHI", formula, Some(MOST_PHIS as i64));
        context.state_odds(self.first, trace);
        match graph.body(self.second).next() {
            Some(id) => trace.forbid(id, "", &causes::NOT_EMPTY, || {
                format!("Block {second} holds {} as well as its branch", context.cite(id))
            }),
            None => trace.allow(graph.terminator(self.second), "empty", || {
                format!("Block {second} holds only this branch, and both can go to {common}")
            }),
        }
        if context.model.draft {
            self.test_ratio(context, trace);
        } else if context.release >= 18 {
            context.test_predictability(self.first, &self.sides[..1], false, trace);
        }
        for phi in graph.phis(self.common).take_while(|_| !trace.is_settled()).collect::<Vec<_>>() {
            let values = [self.first, self.second].map(|from| graph.incoming(phi, from));
            let note =
                if values[0] == values[1] { "This PHI needs no select, but counts" } else { "This PHI needs a select" };
            trace.charge(phi, 1, false, &causes::PHI_COUNT, || note.into());
            if values.iter().any(|value| matches!(value, Val::Const(text) if can_trap(text, context.release))) {
                trace
                    .forbid(phi, "", &causes::UNSAFE, || format!("{} has a constant that can trap", context.cite(phi)));
            }
        }
        let phis = trace.total();
        trace.explain_excess(&causes::PHI_COUNT, || {
            format!("Block {common} has {phis} PHIs, and LLVM allows {MOST_PHIS}")
        });
        trace.conclude(&causes::EMPTY, || {
            format!(
                "Block {second} holds only a branch that can go to {common} too, so one branch tests both conditions"
            )
        });
    }

    fn perform(&self, graph: &mut Graph<'_>, release: Release) {
        let (Some((early, _)), Some((late, _))) = (graph.branch(self.first), graph.branch(self.second)) else { return };
        let (branch, weights) = (graph.terminator(self.first), self.weights(graph));
        let mut towards_common =
            |condition, side| if side == 0 { condition } else { negate(graph, self.first, condition) };
        let (early, late) = (towards_common(early, self.sides[0]), towards_common(late, self.sides[1]));
        let first_weights = Odds::stated(graph, self.first)
            .map(|odds| [odds.weights[self.sides[0]], odds.weights[1 - self.sides[0]]].map(u64::from));
        let select_hint = if release >= 22 { first_weights } else { weights.map(|[first, second, _]| [first, second]) }
            .map(profile)
            .unwrap_or_default();
        let logic = logic(graph, true, [early, late], release);
        let logic_hint = if release >= 22 && logic.starts_with("select") { &select_hint } else { "" };
        let merged = graph.append(self.first, "brmerge", &format!("{logic}{logic_hint}"), &[early, late]);
        for phi in graph.phis(self.common).collect::<Vec<_>>() {
            let (kind, [one, other]) =
                (graph.first_type(phi), [self.first, self.second].map(|from| graph.incoming(phi, from)));
            if one != other {
                let stem = graph.derived_name(one.local(), ".mux");
                let text = format!("select i1 %?, {kind} %?, {kind} %?{select_hint}");
                let select = graph.append(self.first, &stem, &text, &[early, one, other]);
                graph.set_incoming(phi, self.first, select);
            }
        }
        let mut other = self.other;
        if other == self.second {
            other = graph.add_block("infloop", self.second, "unreachable", &[]);
            graph.set_jump(other, other);
        }
        graph.copy_entries(other, self.second, self.first);
        let hint = weights.map(|[first, second, past]| profile([first.wrapping_add(second), past])).unwrap_or_default();
        let attachments = graph.attachments(branch, &["dbg", "unpredictable", "llvm.loop"]) + &hint;
        graph.set_branch(self.first, merged, [self.common, other], &attachments);
    }

    fn knobs(&self, context: Context<'_, '_>) -> Vec<KnobState> {
        match (context.model.draft, context.release) {
            (true, _) => vec![context.state(&RATIO), context.weights_knob(self.first)],
            (_, 18..) => vec![context.weights_knob(self.first), context.state(&PREDICTABLE)],
            _ => vec![context.weights_knob(self.first)],
        }
    }
}

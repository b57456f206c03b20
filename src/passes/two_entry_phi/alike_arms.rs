//! Two arms that are alike. What they share moves above the branch, and if that is all of them, the
//! PHIs become selects with no budget at all.

use rustc_hash::FxHashMap;

use super::PASS;
use crate::model::{KnobState, Pass, Release};
use crate::passes::simplifycfg::knobs::HOIST_COMMON;
use crate::passes::simplifycfg::{
    Context, Site, Trace, causes, delete_if_unused, is_convergent, must_stay_apart, remove_block,
};
use crate::syntax::ir::{Graph, Id, Op, Val};
use crate::text::plural;

pub struct AlikeArms {
    head: Id,
    arms: [Id; 2],
    /// The instructions that start both arms.
    pairs: Vec<(Id, Id)>,
    /// The arms have nothing else, and end alike.
    pub are_whole: bool,
}

impl AlikeArms {
    pub fn find(context: Context<'_, '_>, head: Id) -> Option<Self> {
        let (graph, release) = (context.graph, context.release);
        let (_, arms) = graph.branch(head)?;
        let is_private_arm =
            |&arm: &Id| graph.single_predecessor(arm).is_some() && !graph.is_addressed(arm) && arm != head;
        let takes_any = release <= 11 || context.is_on(&HOIST_COMMON);
        if context.traits.forbidding.is_some() || !arms.iter().all(is_private_arm) || release == 12 && !takes_any {
            return None;
        }
        let (mut pairs, mut counterpart) = (Vec::new(), FxHashMap::default());
        let are_alike = |one: Id, other: Id, counterpart: &FxHashMap<_, _>| {
            graph[one].op == graph[other].op
                && graph
                    .values(one)
                    .eq(graph.values(other).map(|value| counterpart.get(&value).copied().unwrap_or(value)))
                && graph.pattern(one) == graph.pattern(other)
        };
        let hoists_code = takes_any || release >= 20;
        for (one, other) in graph.body(arms[0]).zip(graph.body(arms[1])) {
            if !hoists_code
                || matches!(graph[one].op, Op::Phi | Op::Other)
                || [one, other].into_iter().any(|id| is_convergent(graph, id).is_none() || must_stay_apart(graph, id))
                || graph.attachment(one, "mmra") != graph.attachment(other, "mmra")
                || !are_alike(one, other, &counterpart)
            {
                break;
            }
            // Asked for whole arms only, LLVM compares before it moves, so a use of an earlier pair differs.
            if takes_any {
                counterpart.insert(Val::Local(other), Val::Local(one));
            }
            pairs.push((one, other));
        }
        let [one, other] = arms.map(|arm| graph.terminator(arm));
        let are_whole = matches!(graph[one].op, Op::Jump | Op::Branch)
            && arms.iter().all(|&arm| graph.body(arm).nth(pairs.len()).is_none())
            && are_alike(one, other, &counterpart);
        if are_whole || takes_any && !pairs.is_empty() { Some(Self { head, arms, pairs, are_whole }) } else { None }
    }

    pub fn hoist_start(&self, graph: &mut Graph<'_>) {
        for &(one, other) in &self.pairs {
            graph.move_to(one, self.head);
            graph.keep_attachments(one, &["dbg", "mmra", "srcloc"]);
            graph.replace(other, Val::Local(one));
        }
    }
}

impl Site for AlikeArms {
    fn pass(&self) -> &'static Pass {
        &PASS
    }

    fn blocks(&self) -> Vec<Id> {
        vec![self.head, self.arms[0], self.arms[1]]
    }

    fn owner(&self) -> Id {
        self.head
    }

    fn judge(&self, context: Context<'_, '_>, trace: &mut Trace<'_, '_>) {
        trace.measure("Cost", "unit", "arms that are alike cost nothing", None);
        self.pairs
            .iter()
            .for_each(|&(one, _)| trace.allow(one, "", || "Both arms have this, so it moves above the branch".into()));
        trace.allow(context.graph.terminator(self.arms[0]), "", || {
            "Both arms end alike, so PHIs that differ become selects".into()
        });
        trace.conclude(&causes::HOISTING, || match self.pairs.len() {
            0 => "Both arms are empty, so the branch goes and its PHIs become selects, whatever the budget and the weights".into(),
            count => format!("Both arms are the same {}, so the branch goes, whatever the budget and the weights", plural(count, "instruction")),
        });
    }

    fn perform(&self, graph: &mut Graph<'_>, _: Release) {
        self.hoist_start(graph);
        let Some((condition, _)) = graph.branch(self.head) else { return };
        let (branch, ending) = (graph.terminator(self.head), graph.terminator(self.arms[0]));
        let hints = graph.attachments(branch, &["dbg", "prof", "unpredictable"]);
        let mut selects = FxHashMap::default();
        for phi in graph.successors(self.arms[0]).flat_map(|next| graph.phis(next)).collect::<Vec<_>>() {
            let (kind, [yes, no]) = (graph.first_type(phi), self.arms.map(|arm| graph.incoming(phi, arm)));
            let text = format!("select i1 %?, {kind} %?, {kind} %?{hints}");
            let select = || graph.append(self.head, "hoisted", &text, &[condition, yes, no]);
            let value = if yes == no { yes } else { *selects.entry((kind, yes, no)).or_insert_with(select) };
            graph.add_entry(phi, value, self.head);
        }
        graph.take_over_ending(branch, ending);
        self.arms.into_iter().for_each(|arm| remove_block(graph, arm));
        delete_if_unused(graph, condition);
    }

    fn knobs(&self, _: Context<'_, '_>) -> Vec<KnobState> {
        Vec::new()
    }
}

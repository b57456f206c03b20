//! The order in which SimplifyCFG tries its rewrites.

use rustc_hash::FxHashSet;

use super::corrections::Corrections;
use super::costs::Traits;
use super::knobs::KEEP_LOOPS;
use super::site::JudgedSite;
use super::trace::{Headline, HeadlineReason};
use super::{Context, Site, Trace, causes, conditions, forward, implication, rivals, tidy};
use crate::model::{Cause, Decision, KnobState, Observer, Pass, Release, Settings, Verdict};
use crate::passes::{common_dest, merge_branches, speculate_block, two_entry_phi};
use crate::syntax::ir::{Graph, Id, Op};
use crate::text::Diagnostic;

/// Each level of nested ifs can take a sweep, or move every edge of those inside it, as it does in LLVM. This allows
/// 2,000 levels, beside so much for each instruction.
const MOST_WORK: usize = 10_000_000;
const WORK_PER_NODE: usize = 20;

pub struct Driver<'r, 'a> {
    pub graph: Graph<'a>,
    settings: &'r Settings,
    traits: Traits,
    observer: &'r mut dyn Observer,
    /// Those of the current sweep. Only the last sweep's are told, as only they are final.
    refusals: Vec<(Box<dyn Site>, Decision)>,
    loop_headers: FxHashSet<Id>,
    /// How many more visits may change something. It ends a run on code that is not valid.
    fuel: usize,
    /// Blocks visited and edges moved.
    work: usize,
    corrections: Corrections,
    pub has_performed: bool,
}

impl<'r, 'a> Driver<'r, 'a> {
    pub fn new(graph: Graph<'a>, settings: &'r Settings, observer: &'r mut dyn Observer) -> Self {
        let traits = Traits::of(graph.module, graph.function, settings);
        let corrections = Corrections::of(Context::new(&graph, settings, &traits, &two_entry_phi::PASS));
        let fuel = 8 * graph.len() + 100;
        Self {
            graph,
            settings,
            traits,
            observer,
            refusals: Vec::new(),
            loop_headers: FxHashSet::default(),
            fuel,
            work: 0,
            corrections,
            has_performed: false,
        }
    }

    fn context(&self, pass: &'static Pass) -> Context<'_, 'a> {
        Context::new(&self.graph, self.settings, &self.traits, pass)
    }

    pub fn run(&mut self) -> Result<(), Diagnostic> {
        for block in self.graph.blocks().collect::<Vec<_>>() {
            self.fold_terminator(block);
        }
        self.remove_unreachable();
        tidy::share_returns(&mut self.graph, self.settings.release);
        loop {
            let mut has_changed = false;
            while self.sweep()? {
                has_changed = true;
            }
            if !has_changed || !self.remove_unreachable() {
                break;
            }
        }
        if self.fuel == 0 {
            return Ok(());
        }
        for (site, decision) in std::mem::take(&mut self.refusals) {
            let context = Context::new(&self.graph, self.settings, &self.traits, site.pass());
            let (decision, judged) = with_headline(context, &*site, decision, &self.corrections);
            self.observer.consider(decision, &judged);
        }
        Ok(())
    }

    fn require_work_left(&self) -> Result<(), Diagnostic> {
        if self.work <= MOST_WORK + WORK_PER_NODE * self.graph.len() {
            return Ok(());
        }
        let function = &self.graph.module.functions[self.graph.function];
        let cause = format!("the ifs of `{}` nest deeper than the limit of 2,000", function.name);
        Err(self.graph.module.source.error(function.line, cause))
    }

    /// Whether there was any such block. The search also finds the loops.
    fn remove_unreachable(&mut self) -> bool {
        let reached;
        (reached, self.loop_headers) = tidy::explore(&self.graph);
        tidy::remove_unreachable(&mut self.graph, &reached)
    }

    fn sweep(&mut self) -> Result<bool, Diagnostic> {
        self.refusals.clear();
        let mut changed = false;
        for block in self.graph.blocks().collect::<Vec<_>>() {
            while self.graph.is_live(block) && self.fuel > 0 {
                self.require_work_left()?;
                self.work += 1;
                let (now, again) = self.visit(block);
                changed |= now;
                self.fuel -= usize::from(now);
                if !again {
                    break;
                }
            }
        }
        if changed {
            self.refusals.clear();
        }
        Ok(changed)
    }

    /// Whether anything changed, and whether LLVM looks at the block again at once.
    fn visit(&mut self, block: Id) -> (bool, bool) {
        let release = self.settings.release;
        if tidy::remove_if_dead(&mut self.graph, block) {
            return (true, false);
        }
        let mut changed = self.fold_terminator(block) | tidy::merge_equal_phis(&mut self.graph, block);
        if tidy::merge_into_predecessor(&mut self.graph, block) {
            return (true, false);
        }
        if let Some(fold) = two_entry_phi::Fold::find(&self.graph, block) {
            if fold.has_real_phis(self.context(&two_entry_phi::PASS)) && self.offer(fold) {
                return (true, false);
            }
            let trivial = fold.trivial_phis(self.context(&two_entry_phi::PASS));
            changed |= !trivial.is_empty();
            for phi in trivial {
                if let Some(value) = tidy::trivial_value(&self.graph, phi, release) {
                    self.graph.replace(phi, value);
                }
            }
        }
        let ending = self.graph[self.graph.terminator(block)].op;
        match ending {
            Op::Branch if self.visit_branch(block) => (true, true),
            Op::Jump => {
                let edges = self.graph.predecessors(block).len();
                let is_forwarded = !self.shapes_a_loop(block) && forward::forward(&mut self.graph, block, release);
                self.work += if is_forwarded { edges } else { 0 };
                (changed || is_forwarded, false)
            }
            Op::Return if release <= 12 => (changed | tidy::return_early(&mut self.graph, block), false),
            Op::Unreachable => (changed | tidy::avoid_unreachable(&mut self.graph, block, release), false),
            _ => (changed, false),
        }
    }

    fn shapes_a_loop(&self, block: Id) -> bool {
        let is_header = |block: Id| self.loop_headers.contains(&block);
        self.graph.predecessors(block).len() >= 2
            && (is_header(block) || self.graph.successors(block).any(is_header))
            && self.context(&two_entry_phi::PASS).is_on(&KEEP_LOOPS)
    }

    fn fold_terminator(&mut self, block: Id) -> bool {
        if tidy::constant_target(&self.graph, block).is_some() {
            self.mention(block, &causes::CONSTANT, "its condition is a constant, so it is deleted");
        }
        tidy::fold_terminator(&mut self.graph, block)
    }

    fn visit_branch(&mut self, block: Id) -> bool {
        if self.traits.forbidding.is_none() {
            if let Some(target) = implication::implied_target(&self.graph, block, self.settings.release) {
                self.mention(block, &causes::CONSTANT, "the branch before it settles its condition, so it is deleted");
                tidy::commit(&mut self.graph, block, target);
                return true;
            }
            let tests = conditions::switch_blocks(&self.graph, block);
            if !tests.is_empty() {
                for test in tests.into_iter().filter(|&test| self.graph.branch(test).is_some()).collect::<Vec<_>>() {
                    self.mention(test, &causes::SWITCH, "it tests one value against constants, and LLVM makes a switch of it (the output keeps the branch)");
                    self.graph.treat_as_switch(test);
                }
                return true;
            }
        }
        if common_dest::Fold::find(self.context(&common_dest::PASS), block).is_some_and(|fold| self.offer(fold)) {
            return true;
        }
        if let Some(arms) = two_entry_phi::AlikeArms::find(self.context(&two_entry_phi::PASS), block) {
            if !arms.are_whole {
                arms.hoist_start(&mut self.graph);
                return true;
            } else if self.offer(arms) {
                return true;
            }
        }
        if speculate_block::Triangle::find(&self.graph, block).is_some_and(|triangle| self.offer(triangle)) {
            return true;
        }
        if self.traits.forbidding.is_none() && conditions::thread(&mut self.graph, block, self.settings.release) {
            return true;
        }
        if merge_branches::Stores::find(&self.graph, block).is_some_and(|stores| self.offer(stores)) {
            return true;
        }
        merge_branches::Pair::find_all(&self.graph, block).into_iter().any(|pair| self.offer(pair))
    }

    /// Whether it was performed.
    fn offer(&mut self, site: impl Site + 'static) -> bool {
        let context = Context::new(&self.graph, self.settings, &self.traits, site.pass());
        let is_heeded = self.observer.heeds_refusal_at(&site.name(&self.graph))
            || self.corrections.has(self.graph[self.graph.terminator(site.owner())].line);
        if !is_heeded && !JudgedSite::new(context, &site).is_accepted() {
            return false;
        }
        let by_rule = JudgedSite::new(context, &site).decision();
        // Most refusals are made again in a later sweep, so their headlines wait until the end.
        let may_be_performed =
            by_rule.verdict == Verdict::Rewrite || self.corrections.has(by_rule.line) || self.observer.forces(&by_rule);
        let (decision, judged) = if may_be_performed {
            with_headline(context, &site, by_rule.clone(), &self.corrections)
        } else {
            (by_rule.clone(), JudgedSite::new(context, &site))
        };
        if decision.verdict != Verdict::Rewrite && !self.observer.forces(&decision) {
            // Where another rule looks at the same branch next, its reason is the better one.
            let is_telling =
                [&causes::COST, &causes::PREDICTABLE].contains(&by_rule.cause) || site.fallback(context).is_none();
            // The user cannot find a branch that only a rewrite has made.
            if is_telling && !self.graph.is_new(self.graph.terminator(site.owner())) {
                self.refusals.push((Box::new(site), by_rule));
            }
            return false;
        }
        let release = context.release;
        let is_performed = self.observer.consider(decision, &judged);
        if is_performed {
            site.perform(&mut self.graph, release);
            self.has_performed = true;
        } else if self.settings.pins_vetoes {
            // It emits no code, and no later pass may run it unconditionally.
            self.graph.append(site.blocks()[1], "", "call void asm sideeffect \"\", \"\"()", &[]);
            self.has_performed = true;
        }
        is_performed
    }

    fn mention(&mut self, block: Id, cause: &'static Cause, reason: &'static str) {
        let site = NoCandidate { block, cause, reason };
        if !self.observer.heeds_refusal_at(&site.name(&self.graph)) {
            return;
        }
        let judged = JudgedSite::new(Context::new(&self.graph, self.settings, &self.traits, site.pass()), &site);
        self.observer.consider(judged.decision(), &judged);
    }
}

/// The rule's decision, under the real pass's outcome where that differs, or else under a rival rewrite.
fn with_headline<'c, 'a>(
    context: Context<'c, 'a>,
    site: &'c dyn Site,
    by_rule: Decision,
    corrections: &Corrections,
) -> (Decision, JudgedSite<'c, 'a>) {
    let headline = if corrections.has(by_rule.line) {
        corrections.headline(&by_rule, &context.settings.measured.origin)
    } else {
        rivals::rival(context, site).map(|rival| Headline {
            verdict: Verdict::Unknown,
            cause: &causes::UNMODELLED,
            reason: HeadlineReason::Rival(rival),
        })
    };
    let is_overruled = headline.is_some();
    let judged = JudgedSite::new(context, site).under(headline);
    (if is_overruled { judged.decision() } else { by_rule }, judged)
}

/// A branch that something else takes away.
struct NoCandidate {
    block: Id,
    cause: &'static Cause,
    reason: &'static str,
}

impl Site for NoCandidate {
    fn pass(&self) -> &'static Pass {
        if *self.cause == causes::SWITCH { &merge_branches::PASS } else { &two_entry_phi::PASS }
    }

    fn blocks(&self) -> Vec<Id> {
        vec![self.block]
    }

    fn owner(&self) -> Id {
        self.block
    }

    fn judge(&self, context: Context<'_, '_>, trace: &mut Trace<'_, '_>) {
        trace.measure("Checks", "check", "another rewrite comes first", None);
        trace.forbid(context.graph.terminator(self.block), "", self.cause, || {
            format!("This branch is no candidate: {}", self.reason)
        });
    }

    fn perform(&self, _: &mut Graph<'_>, _: Release) {}

    fn knobs(&self, _: Context<'_, '_>) -> Vec<KnobState> {
        Vec::new()
    }
}

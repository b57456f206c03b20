//! A rule's run over one site. The same code gives the verdict, the reason and the steps.

use std::ops::RangeInclusive;

use super::costs::{Cost, CostSource};
use super::rivals::Rival;
use super::{Context, causes};
use crate::model::{Cause, Mark, Step, Test, Verdict, Walk};
use crate::syntax::ir::Id;

/// How much is written down. Words are made only if they are wanted.
#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    /// The verdict alone, without its cause or whether it is legal.
    Bare,
    Verdict,
    Reason,
    Steps {
        beyond: usize,
    },
}

type Explanation = (&'static Cause, String);

pub struct Trace<'c, 'a> {
    context: Context<'c, 'a>,
    depth: Depth,
    walk: Walk,
    total: i64,
    limit: Option<i64>,
    accepted: Explanation,
    /// LLVM's first refusal.
    declined: Option<Explanation>,
    /// The first thing that makes the rewrite wrong. It outranks a refusal, since no knob would help.
    forbidden: Option<Explanation>,
    /// Why there is no verdict, unless something refuses.
    doubt: Option<Explanation>,
    /// The doubt came before any refusal, and stands whatever follows.
    is_undefined: bool,
    cannot_perform: bool,
    /// Something other than the total has refused.
    has_other_refusal: bool,
    origins: Vec<CostSource>,
    headline: Option<Headline>,
}

/// What outranks the rule: the real pass's outcome, or a rewrite that may come first.
#[derive(Clone)]
pub struct Headline {
    pub verdict: Verdict,
    pub cause: &'static Cause,
    pub reason: HeadlineReason,
}

#[derive(Clone)]
pub enum HeadlineReason {
    /// What the real pass did, as a sentence without its full stop.
    RealPass(String),
    Rival(Rival),
}

impl<'c, 'a> Trace<'c, 'a> {
    pub fn new(context: Context<'c, 'a>, depth: Depth) -> Self {
        Self {
            context,
            depth,
            walk: Walk::default(),
            total: 0,
            limit: None,
            accepted: (&causes::COST, String::new()),
            declined: None,
            forbidden: None,
            doubt: None,
            is_undefined: false,
            cannot_perform: false,
            has_other_refusal: false,
            origins: Vec::new(),
            headline: None,
        }
    }

    /// Says what adds up, and to how much at most.
    pub fn measure(&mut self, quantity: &'static str, unit: &'static str, formula: &'static str, limit: Option<i64>) {
        (self.walk.quantity, self.walk.unit, self.walk.formula, self.walk.limit) = (quantity, unit, formula, limit);
        self.limit = limit;
    }

    /// The total is what running the arm costs, and the budget what LLVM takes the branch to be worth.
    pub fn weigh_against_the_branch(&mut self) {
        self.walk.sides = Some(Walk::RUN_OR_BRANCH);
    }

    /// Goes on with another total, for a rule with several budgets.
    pub fn switch_to(&mut self, total: i64, limit: i64) {
        (self.total, self.limit) = (total, Some(limit));
    }

    pub fn total(&self) -> i64 {
        self.total
    }

    fn has_stopped(&self) -> bool {
        self.declined.is_some() || self.forbidden.is_some() || self.is_undefined
    }

    /// Whether going on could change nothing that is wanted.
    pub fn is_settled(&self) -> bool {
        match self.depth {
            Depth::Bare => self.has_stopped(),
            Depth::Steps { beyond: 1.. } => false,
            _ => self.forbidden.is_some(),
        }
    }

    fn words(&self, words: impl FnOnce() -> String) -> String {
        if matches!(self.depth, Depth::Bare | Depth::Verdict) { String::new() } else { words() }
    }

    /// Of a refusal. A later one of its kind is read only as a step.
    fn words_if(&self, is_first: bool, words: impl FnOnce() -> String) -> String {
        if is_first || matches!(self.depth, Depth::Steps { .. }) { self.words(words) } else { String::new() }
    }

    /// `check` names a step that is no instruction's own.
    fn step(&mut self, at: Id, check: &str, mark: Mark, note: impl FnOnce() -> String) -> Option<&mut Step> {
        let beyond = self.has_stopped();
        let Depth::Steps { beyond: room } = &mut self.depth else { return None };
        *room = room.checked_sub(usize::from(beyond))?;
        let text = if check.is_empty() { self.context.graph.line_of(at).into() } else { format!("check: {check}") };
        let (line, total, limit) = (self.context.graph[at].line, self.total, self.limit);
        self.walk.steps.push(Step { key: at, line, text, note: note(), total, limit, mark, beyond, ..Step::default() });
        self.walk.steps.last_mut()
    }

    pub fn allow(&mut self, at: Id, check: &str, note: impl FnOnce() -> String) {
        self.step(at, check, Mark::Passes, note);
    }

    /// LLVM refuses, though the rewrite would be right.
    pub fn decline(&mut self, at: Id, check: &str, cause: &'static Cause, reason: impl FnOnce() -> String) {
        let reason = self.words_if(self.declined.is_none(), reason);
        self.step(at, check, Mark::Blocks, || reason.clone());
        self.declined.get_or_insert((cause, reason));
        self.has_other_refusal = true;
    }

    /// The rewrite would be wrong.
    pub fn forbid(&mut self, at: Id, check: &str, cause: &'static Cause, reason: impl FnOnce() -> String) {
        let reason = self.words_if(self.forbidden.is_none(), reason);
        self.step(at, check, Mark::Blocks, || reason.clone());
        self.forbidden.get_or_insert((cause, reason));
    }

    /// The compiler's own behaviour is undefined here.
    pub fn undefined(&mut self, at: Id, check: &str, reason: impl FnOnce() -> String) {
        let reason = self.words(reason);
        self.step(at, check, Mark::Unknown, || reason.clone());
        if !self.has_stopped() {
            (self.doubt, self.is_undefined) = (Some((&causes::UNDEFINED, reason)), true);
        }
    }

    /// We could not perform the rewrite, and so give no verdict for it.
    pub fn out_of_reach(&mut self, at: Id, cause: &'static Cause, reason: impl FnOnce() -> String) {
        let reason = self.words(reason);
        self.step(at, "", Mark::Unknown, || reason.clone());
        (self.doubt, self.cannot_perform) = (Some((cause, reason)), true);
    }

    /// Puts numbers to the last step.
    pub fn test(&mut self, holds: bool, numbers: impl FnOnce() -> String) {
        if let (Depth::Steps { .. }, Some(step @ Step { test: None, .. })) = (self.depth, self.walk.steps.last_mut()) {
            step.test = Some(Test { numbers: numbers(), holds });
        }
    }

    /// A cost that is not known counts as 0, so that a refusal still stands, and anything else is in doubt.
    pub fn price(&mut self, at: Id, cost: Cost) -> i64 {
        if cost.origin == CostSource::Missing && self.doubt.is_none() {
            let reason = || {
                format!(
                    "The cost of {} is not in the embedded tables; with opt installed it is exact",
                    self.context.cite(at)
                )
            };
            self.doubt = Some((&causes::UNKNOWN_COST, self.words(reason)));
        }
        if matches!(self.depth, Depth::Steps { .. }) && !self.origins.contains(&cost.origin) {
            self.origins.push(cost.origin);
        }
        cost.value
    }

    /// The costs so far make no difference to the verdict.
    pub fn forget_missing_costs(&mut self) {
        self.doubt.take_if(|(cause, _)| **cause == causes::UNKNOWN_COST);
    }

    /// The true budget is somewhere in `budgets`, so a total that some of them allow has no verdict.
    pub fn doubt_budget(&mut self, budgets: RangeInclusive<i64>, reason: impl FnOnce() -> String) {
        if self.total > *budgets.start() && self.total <= *budgets.end() && !self.has_other_refusal {
            self.declined = None;
            self.doubt = Some((&causes::UNKNOWN_COST, self.words(reason)));
        }
    }

    /// A rewrite that the rule cannot perform is never the verdict, whatever the real pass did.
    pub fn overrule(&mut self, mut headline: Headline) {
        if headline.verdict == Verdict::Rewrite && self.is_legal() != Some(true) {
            headline.verdict = Verdict::Unknown;
        }
        self.headline = Some(headline);
    }

    /// Adds to the total. Going over the limit refuses, unless `is_excused`.
    pub fn charge(
        &mut self,
        at: Id,
        cost: i64,
        is_excused: bool,
        cause: &'static Cause,
        note: impl FnOnce() -> String,
    ) {
        self.total += cost;
        let (total, limit) = (self.total, self.limit.unwrap_or(i64::MAX));
        let mark = if total <= limit || is_excused { Mark::Passes } else { Mark::Over };
        if let Some(step) = self.step(at, "", mark, note) {
            let numbers =
                format!("{} + {cost} = {total} {} {limit}", total - cost, if total <= limit { "≤" } else { ">" });
            (step.cost, step.test) = (Some(cost), Some(Test { numbers, holds: total <= limit }));
        }
        if mark == Mark::Over {
            self.declined.get_or_insert((cause, String::new()));
        }
    }

    /// Words a refusal by `charge` for this cause, now that the whole total is known.
    pub fn explain_excess(&mut self, cause: &'static Cause, reason: impl FnOnce() -> String) {
        if self.declined.as_ref().is_some_and(|(declined_for, words)| *declined_for == cause && words.is_empty()) {
            self.declined = Some((cause, self.words(reason)));
        }
    }

    /// The reason to give if nothing refuses.
    pub fn conclude(&mut self, cause: &'static Cause, reason: impl FnOnce() -> String) {
        if !self.has_stopped() {
            self.accepted = (cause, self.words(reason));
        }
    }

    pub fn fact(&mut self, fact: impl FnOnce() -> String) {
        if matches!(self.depth, Depth::Steps { .. }) {
            self.walk.facts.push(fact());
        }
    }

    fn conclusion(&self) -> (Verdict, &Explanation) {
        match (self.forbidden.as_ref().or(self.declined.as_ref()), &self.doubt) {
            (Some(refusal), _) if !self.is_undefined => (Verdict::Keep, refusal),
            (_, Some(doubt)) => (Verdict::Unknown, doubt),
            _ => (Verdict::Rewrite, &self.accepted),
        }
    }

    pub fn verdict(&self) -> (Verdict, &'static Cause) {
        if let Some(headline) = &self.headline {
            return (headline.verdict, headline.cause);
        }
        let (verdict, (cause, _)) = self.conclusion();
        (verdict, cause)
    }

    pub fn reason(&self) -> String {
        let Some(headline) = &self.headline else { return self.reason_by_rule() };
        let lead = match &headline.reason {
            HeadlineReason::RealPass(sentence) => sentence,
            HeadlineReason::Rival(rival) => &format!("The model cannot tell: {}", rival.clause(self.context)),
        };
        format!("{lead}. By this rule alone it is {}: {}", self.conclusion().0.word(), self.reason_by_rule())
    }

    pub fn reason_by_rule(&self) -> String {
        let mut letters = self.conclusion().1.1.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).collect::<String>() + letters.as_str()
    }

    pub fn is_legal(&self) -> Option<bool> {
        if self.forbidden.is_none() && self.cannot_perform { None } else { Some(self.forbidden.is_none()) }
    }

    pub fn excess(&self) -> Option<u64> {
        let is_liftable = self.verdict() == (Verdict::Keep, &causes::COST) && !self.has_other_refusal;
        if is_liftable { Some((self.total - self.limit?).max(1).unsigned_abs()) } else { None }
    }

    pub fn into_walk(mut self) -> Walk {
        let context = self.context;
        self.walk.facts.extend(self.origins.iter().map(|&origin| context.describe(origin, self.origins.len() == 1)));
        if context.model.draft {
            self.walk.facts.push("This is a draft. It never shipped, so no compiler can confirm it.".into());
        }
        self.walk
    }
}

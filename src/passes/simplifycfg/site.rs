//! What a pass of this stage supplies, and how that becomes a decision.

use compact_str::CompactString;

use super::costs::Traits;
use super::knobs::Tunable;
use super::odds::Odds;
use super::trace::{Depth, Headline, Trace};
use crate::model::{
    AtLine, Candidate, Decision, Edge, Flip, KnobKind, KnobState, Listing, Model, Pass, Ratio, Release, Scene,
    Settings, StageId, Value, Verdict, Walk, at_input_line, first_where,
};
use crate::syntax::ir::{Graph, Id};

/// A place where one pass could act.
pub trait Site {
    fn pass(&self) -> &'static Pass;

    /// The blocks in question. The first holds the first branch.
    fn blocks(&self) -> Vec<Id>;

    /// The block whose branch would go.
    fn owner(&self) -> Id;

    fn name(&self, graph: &Graph<'_>) -> CompactString {
        graph.branch_name(self.owner()).into()
    }

    /// Another pass's site, which gets the same branch if this one refuses.
    fn fallback(&self, _context: Context<'_, '_>) -> Option<Box<dyn Site>> {
        None
    }

    /// Whether the rewrite would run this block's code unconditionally.
    fn would_move(&self, _block: Id) -> bool {
        false
    }

    fn judge(&self, context: Context<'_, '_>, trace: &mut Trace<'_, '_>);

    /// Called only where `judge` has forbidden nothing.
    fn perform(&self, graph: &mut Graph<'_>, release: Release);

    /// The knobs that bear on it, in the order in which to look for a flip.
    fn knobs(&self, context: Context<'_, '_>) -> Vec<KnobState>;
}

#[derive(Clone, Copy)]
pub struct Context<'c, 'a> {
    pub graph: &'c Graph<'a>,
    pub(super) settings: &'c Settings,
    pub traits: &'c Traits,
    pub model: &'static Model,
    /// The release that the model stands for.
    pub release: Release,
    at_line: AtLine<'c>,
}

impl<'c, 'a> Context<'c, 'a> {
    pub fn new(graph: &'c Graph<'a>, settings: &'c Settings, traits: &'c Traits, pass: &'static Pass) -> Self {
        let (model, release) = settings.model(pass).unwrap_or((&pass.models[0], settings.release));
        Self { graph, settings, traits, model, release, at_line: &at_input_line }
    }

    /// " at line 12"
    pub fn place_of(self, id: Id) -> String {
        (self.at_line)(self.graph[id].line)
    }

    /// "%x (udiv) at line 12"
    pub fn cite(self, id: Id) -> String {
        self.graph.describe(id) + &self.place_of(id)
    }

    pub fn state(self, tunable: &'static Tunable) -> KnobState {
        tunable.0.at(self.value(tunable))
    }

    fn value(self, Tunable(knob, default): &Tunable) -> Value {
        self.settings.knobs.get(knob.name).copied().unwrap_or(*default)
    }

    pub fn count(self, tunable: &Tunable) -> i64 {
        if let Value::Count(count) = self.value(tunable) { count.into() } else { 0 }
    }

    pub fn is_on(self, tunable: &Tunable) -> bool {
        self.value(tunable) == Value::Switch(true)
    }
}

pub struct JudgedSite<'c, 'a> {
    pub context: Context<'c, 'a>,
    site: &'c dyn Site,
    headline: Option<Headline>,
}

impl<'c, 'a> JudgedSite<'c, 'a> {
    pub fn new(context: Context<'c, 'a>, site: &'c dyn Site) -> Self {
        Self { context, site, headline: None }
    }

    pub fn under(self, headline: Option<Headline>) -> Self {
        Self { headline, ..self }
    }

    fn trace<'t>(&self, context: Context<'t, 'a>, depth: Depth) -> Trace<'t, 'a> {
        let (graph, traits) = (context.graph, context.traits);
        let mut trace = Trace::new(context, depth);
        if let Some(attribute) = traits.forbidding {
            let reason = || format!("The function is `{attribute}`, so LLVM leaves its branches alone");
            trace.decline(graph.terminator(self.site.owner()), "attributes", &super::causes::ATTRIBUTE, reason);
        }
        self.site.judge(context, &mut trace);
        if let Some(headline) = &self.headline {
            trace.overrule(headline.clone());
        }
        trace
    }

    pub fn decision(&self) -> Decision {
        let (graph, trace) = (self.context.graph, self.trace(self.context, Depth::Verdict));
        let (branch, (verdict, cause)) = (&graph[graph.terminator(self.site.owner())], trace.verdict());
        Decision {
            pass: self.site.pass(),
            model: self.context.model,
            site: self.site.name(graph).into(),
            block: graph.branch_name(self.site.owner()).into(),
            line: branch.line,
            stage: StageId::default(),
            origin: None,
            verdict,
            legal: trace.is_legal(),
            cause,
            excess: trace.excess(),
        }
    }

    /// It stops at the first refusal, where `decision` goes on to find the weightiest.
    pub fn is_accepted(&self) -> bool {
        self.trace(self.context, Depth::Bare).verdict().0 == Verdict::Rewrite
    }

    fn verdict_with(&self, name: &str, value: Value) -> Verdict {
        let mut settings = self.context.settings.clone();
        settings.knobs.insert(name.into(), value);
        self.trace(Context { settings: &settings, ..self.context }, Depth::Bare).verdict().0
    }

    /// Whether the branch would go all the same, by another pass.
    fn goes_anyway(&self, name: &str, value: Value) -> bool {
        self.site.fallback(self.context).is_some_and(|site| {
            let Context { graph, settings, traits, .. } = self.context;
            let judged = JudgedSite::new(Context::new(graph, settings, traits, site.pass()), &*site);
            judged.verdict_with(name, value) == Verdict::Rewrite
        })
    }

    /// Every count here lets more through as it rises.
    fn flip_of(&self, state: &KnobState, now: Verdict, excess: Option<u64>) -> Option<Value> {
        let at = |value: Value| self.verdict_with(&state.name, value);
        let wanted = if now == Verdict::Keep { Verdict::Rewrite } else { Verdict::Keep };
        let tries = match (state.value, state.knob.kind) {
            (Value::Count(count), KnobKind::Count { max }) => {
                let passes = |count| at(Value::Count(count)) == Verdict::Rewrite;
                let found = match now {
                    // The answer is nearly always the excess, or close by.
                    Verdict::Keep => excess
                        .and_then(|excess| count.checked_add(excess.try_into().ok()?))
                        .filter(|&guess| guess <= max && passes(guess) && !passes(guess - 1))
                        .or_else(|| first_where(count..=max.min(count.saturating_add(16)), passes))
                        .or_else(|| first_where(count..=max, passes)),
                    _ => first_where(0..=count, passes).and_then(|least| least.checked_sub(1)),
                };
                found.map(Value::Count).into_iter().collect()
            }
            (Value::Switch(on), _) => vec![Value::Switch(!on)],
            _ => {
                let odds = if now == Verdict::Keep { [10_000, 98, 1] } else { [99, 10_001, u32::MAX] };
                let Value::Weights(Ratio(yes, no)) = state.value else { return None };
                let both =
                    |odds| if yes >= no { [Ratio(odds, 1), Ratio(1, odds)] } else { [Ratio(1, odds), Ratio(odds, 1)] };
                let sides = if now == Verdict::Keep { 1 } else { 2 };
                odds.into_iter().flat_map(|odds| both(odds).into_iter().take(sides)).map(Value::Weights).collect()
            }
        };
        tries
            .into_iter()
            .find(|&value| at(value) == wanted && !(wanted == Verdict::Keep && self.goes_anyway(&state.name, value)))
    }
}

fn listing(graph: &Graph<'_>) -> Listing {
    graph.listing(|block| {
        let odds = graph.branch(block).and_then(|_| Odds::stated(graph, block));
        let edge =
            |(side, to)| Edge { to: graph.label(to).into(), probability: odds.and_then(|odds| odds.of_side(side)) };
        graph.successors(block).enumerate().map(edge).collect()
    })
}

impl Candidate for JudgedSite<'_, '_> {
    fn reason_with(&self, at_line: AtLine<'_>) -> String {
        self.trace(Context { at_line, ..self.context }, Depth::Reason).reason()
    }

    fn flip(&self) -> Option<Flip> {
        let trace = self.trace(self.context, Depth::Verdict);
        let (now, _) = trace.verdict();
        if now == Verdict::Unknown || trace.is_legal() != Some(true) || self.headline.is_some() {
            return None;
        }
        self.site
            .knobs(self.context)
            .into_iter()
            .find_map(|state| Some(Flip { value: self.flip_of(&state, now, trace.excess())?, ..state }))
    }

    fn forbidden_by_with(&self, at_line: AtLine<'_>) -> Option<String> {
        let trace = self.trace(Context { at_line, ..self.context }, Depth::Reason);
        if trace.is_legal() == Some(true) { None } else { Some(trace.reason_by_rule()) }
    }

    fn walk_with(&self, beyond: usize, at_line: AtLine<'_>) -> Walk {
        let trace = self.trace(Context { at_line, ..self.context }, Depth::Steps { beyond });
        Walk { knobs: self.site.knobs(self.context), ..trace.into_walk() }
    }

    fn scene(&self) -> Scene {
        let (graph, blocks) = (self.context.graph, self.site.blocks());
        let arcs_from = |&block: &Id| {
            let next = graph.blocks().skip_while(|&other| other != block).nth(1);
            let targets = graph.successors(block).filter(move |&to| Some(to) != next).take(2);
            targets.map(move |to| (graph.terminator(block), graph.label(to).to_string()))
        };
        Scene {
            before: listing(graph).into(),
            arcs: blocks[..blocks.len().max(2) - 1].iter().flat_map(arcs_from).collect(),
            marked: blocks.iter().map(|&block| graph.label(block).into()).collect(),
        }
    }

    fn rewritten(&self) -> Option<Listing> {
        if self.decision().legal != Some(true) {
            return None;
        }
        let mut graph = self.context.graph.clone();
        self.site.perform(&mut graph, self.context.release);
        super::tidy::settle(&mut graph, &self.site.blocks(), self.context.release);
        Some(listing(&graph))
    }
}

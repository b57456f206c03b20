//! Putting together the story of one copy of a branch.

use super::{CopyStory, FRONT_END, ModelVerdict, Stop, StoryInputs};
use crate::compile::branch::{Branch, BranchCopy, Kind, Survey};
use crate::compile::reasons::{Basis, Changes, Clue, IrFacts, Obstacle, Reason, Remark};
use crate::compile::trace::{Event, Tally, Trace};
use crate::model::{BranchId, Form, Verdict};
use crate::stages::{Point, is_twin, without_twin};
use crate::syntax::source::OpenFile;
use crate::text::demangle;

const NOT_UNSWITCHED: &str = "Its loop does not change its test, but was not unswitched: \
    LLVM copies a loop for each outcome only at -O3, and only if the loop is small";

const LOOP_PASSES: [&str; 5] = ["loop-rotate", "licm", "loop-simplifycfg", "loop-instsimplify", "indvars"];

pub struct StoryBuilder<'a> {
    survey: &'a Survey,
    branch: &'a Branch,
    copy: &'a BranchCopy,
    standing: &'a IrFacts,
    open: OpenFile<'a>,
    /// Those in the copy's function, and in the functions that were inlined there.
    events: Vec<&'a Event>,
    model_verdicts: Vec<&'a ModelVerdict>,
    remarks: Vec<&'a Remark>,
}

/// The passes that a copy met, and the parts that they played.
#[derive(Default)]
struct Way {
    history: Vec<Stop>,
    /// The last that gave it its final form.
    maker: Option<Stop>,
    /// The last that made more of it in that form.
    copier: Option<Stop>,
    /// The last that could have changed that form, and did not.
    weigher: Option<Stop>,
    machine_code_starts: Option<usize>,
}

impl<'a> StoryBuilder<'a> {
    pub fn new(
        inputs: &StoryInputs<'a>,
        trace: &'a Trace,
        id: BranchId,
        copy: &'a BranchCopy,
        standing: &'a IrFacts,
    ) -> Self {
        let StoryInputs { survey, model_verdicts, open, .. } = *inputs;
        let followed = survey.branch(id).shares.unwrap_or(id);
        let callees = survey.with_callees(&[&copy.symbol]);
        let is_on_the_way = |event: &Event| {
            event.function == copy.symbol || !event.is_late && callees.contains(event.function.as_str())
        };
        let is_near = |model_verdict: &&ModelVerdict| {
            model_verdict.branch == followed
                && callees.iter().any(|callee| without_twin(callee) == model_verdict.function)
        };
        let places = &survey.branch(followed).places;
        let is_about_it = |remark: &&Remark| {
            let Remark { place, function, .. } = remark;
            let is_here = places.iter().any(|own| (own.line, own.column) == (place.line, place.column));
            function.as_ref().is_none_or(|function| *function == copy.symbol) && (is_here || remark.is_of_a_loop())
        };
        let events = trace.events.iter().filter(|event| event.branch == followed && is_on_the_way(event));
        Self {
            survey,
            branch: survey.branch(id),
            copy,
            standing,
            open,
            events: without_flickers(events),
            model_verdicts: model_verdicts.iter().filter(is_near).collect(),
            remarks: trace.remarks.iter().filter(is_about_it).collect(),
        }
    }

    pub fn tell(&self) -> CopyStory {
        let mut way = self.follow();
        self.add_refusals(&mut way);
        self.add_refusing_remark(&mut way);
        let decider = way.maker.as_ref().or(way.copier.as_ref()).or(way.weigher.as_ref());
        let mut decided_by = decider.and_then(|stop| stop.pass.clone());
        let mut reasons = self.reasons(&way);
        if decider.is_none() && self.copy.form == Form::Select && self.branch.written_form() == Form::Select {
            decided_by = Some(FRONT_END.into());
        }
        let is_told =
            way.maker.as_ref().and_then(|stop| stop.event).is_some_and(|[_, after]| after.joined_to.is_some());
        if let Some(remark) = self.copy.remark.as_ref().filter(|_| !is_told) {
            if decided_by.is_none() || self.copy.form == Form::Unknown {
                reasons.clear();
            }
            reasons.push(Reason::new(Basis::Code, remark));
        }
        let Self { copy, standing, .. } = *self;
        CopyStory {
            copy: copy.clone(),
            is_traced: true,
            decided_by,
            reasons,
            history: way.history,
            standing: standing.clone(),
        }
    }

    fn changes(&self) -> Changes<'_> {
        Changes { survey: self.survey, standing: self.standing, form: self.copy.form }
    }

    fn follow(&self) -> Way {
        let mut way = Way::default();
        let mut unused = self.model_verdicts.clone();
        unused.retain(|model_verdict| model_verdict.verdict == Verdict::Rewrite);
        for event in &self.events {
            let Some(stop) = self.stop(event, &mut unused) else { continue };
            if event.is_in_machine_code {
                way.machine_code_starts.get_or_insert(way.history.len());
            }
            let [before, after] = [event.before, event.after].map(|tally| tally.count(self.copy.form));
            let is_lowered = self.copy.form == Form::Branch && event.after.switches != event.before.switches;
            if (after > before || is_lowered) && !is_inlining(event) && !self.changes().only_lends_its_line(event) {
                let is_lost = |form: Form| event.after.count(form) < event.before.count(form);
                let is_made = after > before && (before == 0 || is_lost(Form::Branch) || is_lost(Form::Select));
                *if is_made { &mut way.maker } else { &mut way.copier } = Some(stop.clone());
            }
            if way.history.last().is_none_or(|last| (&last.pass, &last.reason) != (&stop.pass, &stop.reason)) {
                way.history.push(stop);
            }
        }
        // Machine code can hide a jump that the assembly has, as in a GPU's pseudo-instructions.
        let has_code = matches!(self.copy.form, Form::Branch | Form::Select);
        let machine_code = way.machine_code_starts.unwrap_or(way.history.len());
        while has_code && way.history.len() > machine_code && way.history[way.history.len() - 1].form == Form::None {
            way.history.pop();
        }
        way
    }

    /// None for a change that is no news. A weighing that explains it is taken out of `unused`.
    fn stop(&self, event: &Event, unused: &mut Vec<&ModelVerdict>) -> Option<Stop> {
        let what = if is_inlining(event) { self.inlining(event) } else { self.changes().what(event) }?;
        let mut stop = Stop::new(event.pass.clone(), event.after.form(), Basis::Change, what);
        stop.event = Some([event.before, event.after]);
        stop.clue = event.clue;
        stop.excerpts.clone_from(&event.excerpts);
        stop.loses_hint = event.loses_hint() && event.before.form() == event.after.form() && !self.standing.has_hint;
        if let Some(at) = unused.iter().position(|model_verdict| explains(model_verdict, event)) {
            let model_verdict = unused.remove(at);
            stop.add(Basis::Model, &model_verdict.reason);
            stop.decision = Some(model_verdict.id.clone());
            return Some(stop);
        }
        if let Some(why) = self.changes().why(event).filter(|_| !self.changes().only_lends_its_line(event)) {
            stop.add(Basis::Change, &why);
        }
        if let Some(remark) = self.remark_on(event) {
            stop.add(Basis::Remark, &remark.quoted());
        }
        Some(stop)
    }

    fn inlining(&self, event: &Event) -> Option<String> {
        let is_from_twin =
            self.branch.defined_in.iter().any(|home| is_twin(home) && without_twin(home) == event.function);
        let is_new = event.before.form() == Form::None && event.after.form() != Form::None;
        (is_new && !is_from_twin).then(|| format!("Inlined it into {}", demangle(&event.function)))
    }

    /// A remark on a loop names no branch, so it is quoted only if no other loop of the function differs.
    fn remark_on(&self, event: &Event) -> Option<&Remark> {
        let is_its = |remark: &&&Remark| !remark.is_refusal && Some(&remark.pass) == event.pass.as_ref();
        let mut remarks = self.remarks.iter().filter(is_its);
        let first = *remarks.next()?;
        let is_certain = !first.is_of_a_loop() || first.function.is_some() && remarks.all(|it| it.text == first.text);
        is_certain.then_some(first)
    }

    /// Adds the last refusal of each modelled pass of LLVM's.
    fn add_refusals(&self, way: &mut Way) {
        let mut refusals = self.model_verdicts.clone();
        refusals.retain(|model_verdict| model_verdict.verdict != Verdict::Rewrite);
        refusals.retain(|model_verdict| model_verdict.pass.finds == Form::Branch || self.copy.form == Form::Select);
        if refusals.iter().any(|model_verdict| model_verdict.function == self.copy.symbol) {
            refusals.retain(|model_verdict| model_verdict.function == self.copy.symbol);
        }
        for alike in refusals.chunk_by(|one, other| one.pass.runs_in == other.pass.runs_in) {
            // One that could turn it into a select is nearer to the question than one that could merge it.
            let model_verdict =
                alike.iter().find(|model_verdict| model_verdict.pass.leaves != Some(Form::Branch)).unwrap_or(&alike[0]);
            let form = model_verdict.pass.finds;
            let outcome = match (model_verdict.verdict, form) {
                (Verdict::Keep, _) if model_verdict.pass.leaves.is_none() => "Weighed copying it, and did not",
                (Verdict::Keep, Form::Select) => "Weighed it and kept the select",
                (Verdict::Keep, _) => "Weighed it and kept the jump",
                _ => "Weighed it",
            };
            let mut stop = Stop::new(Some(model_verdict.pass.runs_in.into()), form, Basis::Model, outcome.into());
            stop.add(Basis::Model, &model_verdict.reason);
            stop.decision = Some(model_verdict.id.clone());
            let is_in_ir = Point::of(model_verdict.pass).is_none();
            let end = way.machine_code_starts.filter(|_| is_in_ir).unwrap_or(way.history.len());
            let end = end.min(way.history.len());
            let while_in_that_form = way.history[..end].iter().rposition(|stop| stop.form == form);
            way.history.insert(while_in_that_form.map_or(0, |at| at + 1), stop.clone());
            if self.copy.form == Form::Branch {
                way.weigher = Some(stop);
            }
        }
    }

    fn add_refusing_remark(&self, way: &mut Way) {
        let form = self.copy.form;
        let is_of_its_form = |remark: &Remark| form == if remark.is_of_a_jump() { Form::Branch } else { Form::Select };
        let Some(remark) = self.remarks.iter().rfind(|remark| remark.is_refusal && is_of_its_form(remark)) else {
            return;
        };
        let kept = if form == Form::Branch { "jump" } else { "select" };
        let mut stop =
            Stop::new(Some(remark.pass.clone()), form, Basis::Remark, format!("Weighed it and kept the {kept}"));
        stop.add(Basis::Remark, &remark.quoted());
        way.history.push(stop.clone());
        if form == Form::Branch {
            way.weigher = Some(stop);
        }
    }

    /// The one that is most to the point first.
    fn reasons(&self, way: &Way) -> Vec<Reason> {
        let mut reasons = match &way.maker {
            Some(maker) => vec![maker.as_reason()],
            None => self.why_it_stayed(way),
        };
        if reasons.is_empty() {
            reasons.push(Reason::new(Basis::Change, self.undecided(&way.history)));
        }
        if self.copy.form == Form::Branch && self.standing.is_invariant {
            reasons.push(Reason::new(Basis::Code, NOT_UNSWITCHED));
        }
        if let Some(divisor) = self.standing.constant_divisor.as_ref().filter(|_| self.copy.form == Form::Select) {
            let text = format!("The select picks a divisor, so even the division by {divisor} is now a real division");
            reasons.push(Reason::new(Basis::Code, text));
        }
        reasons.extend(way.history.iter().rfind(|stop| stop.loses_hint).map(Stop::as_reason));
        reasons.dedup();
        reasons
    }

    fn why_it_stayed(&self, way: &Way) -> Vec<Reason> {
        let copier = way.copier.as_ref().map(Stop::as_reason);
        if self.copy.form != Form::Branch {
            return copier.into_iter().collect();
        }
        let mut weigher = way.weigher.as_ref().map(Stop::as_reason);
        let model_verdict = way.weigher.as_ref().and_then(|stop| self.model_verdicts.iter().find(|it| stop.is_of(it)));
        let blocker = self.blocker().filter(|_| !self.could_have_been_a_select());
        let no_table = self.standing.no_table.as_ref().map(|text| Reason::new(Basis::Code, text));
        let is_lane_by_lane = way.copier.as_ref().is_some_and(|stop| stop.clue == Some(Clue::LaneJumps));
        let is_last_word = model_verdict.is_some_and(|model_verdict| Point::of(model_verdict.pass).is_some());
        // The model would say the same of an instruction, or speak of merging, which is beside the point.
        if blocker.is_some() && model_verdict.is_some() && !is_last_word {
            weigher = None;
        }
        let ordered = if is_lane_by_lane || self.branch.kind != Kind::Jump {
            [copier, no_table, weigher, blocker]
        } else if is_last_word {
            [weigher, blocker, copier, no_table]
        } else {
            [blocker, weigher, copier, no_table]
        };
        ordered.into_iter().flatten().collect()
    }

    fn blocker(&self) -> Option<Reason> {
        let blocker = self.standing.blocker.as_ref()?;
        Some(Reason::new(Basis::Blocker, blocker.sentence(&self.branch.location.path, self.open)))
    }

    /// Whether a model found that only a limit kept it a jump. A load or a store is not always in the way.
    fn could_have_been_a_select(&self) -> bool {
        let obstacle = self.standing.blocker.as_ref().map(|blocker| &blocker.obstacle);
        let is_only_a_limit = |model_verdict: &&ModelVerdict| {
            model_verdict.pass.leaves == Some(Form::Select)
                && model_verdict.verdict == Verdict::Keep
                && model_verdict.is_only_a_limit
        };
        matches!(obstacle, Some(Obstacle::Load | Obstacle::Store | Obstacle::Division))
            && self.model_verdicts.iter().any(is_only_a_limit)
    }

    fn undecided(&self, history: &[Stop]) -> String {
        if self.events.iter().any(|event| self.changes().only_lends_its_line(event)) {
            return "It belongs to a test of the vectoriser's, which only carries this line".into();
        }
        if self.copy.form != self.branch.written_form() {
            return "The compiler's log does not show which pass gave it this form".into();
        }
        if self.copy.form == Form::Select {
            return "The front end wrote it as a select, and it stayed one".into();
        }
        let written = match self.branch.kind {
            Kind::Switch => "a switch",
            Kind::ComputedGoto => "a computed goto",
            _ => "a jump",
        };
        let since = if history.is_empty() { "no pass changed it" } else { "it stayed one" };
        format!("It was written as {written}, and {since}")
    }
}

/// A loop's dump shows only the loop. A jump that a pass moves out of it seems to go, and then to be made anew.
fn without_flickers<'e>(events: impl Iterator<Item = &'e Event>) -> Vec<&'e Event> {
    let mut kept = Vec::<&Event>::new();
    for event in events {
        let is_undone = |last: &&Event| {
            last.pass.as_deref().is_some_and(|pass| LOOP_PASSES.contains(&pass))
                && last.after == Tally::default()
                && last.function == event.function
                && last.before.form() == event.after.form()
                && !is_inlining(event)
        };
        if kept.last().is_some_and(is_undone) {
            kept.pop();
        } else {
            kept.push(event);
        }
    }
    kept
}

fn explains(model_verdict: &ModelVerdict, event: &Event) -> bool {
    let Event { before, after, .. } = *event;
    let fits = match model_verdict.pass.leaves {
        Some(_) => after.count(model_verdict.pass.finds) < before.count(model_verdict.pass.finds),
        None => after.jumps > before.jumps,
    };
    fits && Some(model_verdict.pass.runs_in) == event.pass.as_deref()
        && model_verdict.function == without_twin(&event.function)
}

fn is_inlining(event: &Event) -> bool {
    event.pass.as_deref().is_some_and(|pass| pass == "inline" || pass == "always-inline")
}

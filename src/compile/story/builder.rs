//! Putting together the story of one copy of a branch.

use super::copy_story::{CopyStory, FRONT_END, Stop};
use crate::compile::CallPath;
use crate::compile::branch::{Branch, BranchCopy, Kind, Sharing, Survey};
use crate::compile::known_passes::{Clue, Remark, Trait};
use crate::compile::reasons::{Action, Changes, Ground, IrFacts, Obstacle, Optimised, Reason};
use crate::compile::remedy::FlipSuggestion;
use crate::compile::trace::{Event, Tally, Trace};
use crate::model::{BranchId, DecisionId, Form, Location, Pass, Symbol, Verdict, as_written};
use crate::stages::Point;
use crate::syntax::source::OpenFile;

/// A modelled pass's decision on a branch.
pub struct ModelVerdict {
    pub id: DecisionId,
    pub function: Symbol,
    pub branch: BranchId,
    pub calls: CallPath,
    pub pass: &'static Pass,
    pub verdict: Verdict,
    /// In the model's words, which are only ever shown.
    pub reason: String,
    /// A refusal is a matter of cost or size, and not of safety.
    pub is_only_a_limit: bool,
    pub suggestion: FlipSuggestion,
}

/// All that stories are made from.
pub struct StoryInputs<'a> {
    pub survey: &'a Survey,
    /// None where the compiler cannot write one.
    pub trace: Option<&'a Trace>,
    pub model_verdicts: &'a [ModelVerdict],
    pub optimised: &'a Optimised<'a>,
    pub open: OpenFile<'a>,
}

pub struct StoryBuilder<'a> {
    survey: &'a Survey,
    branch: &'a Branch,
    copy: &'a BranchCopy,
    ir_facts: &'a IrFacts,
    open: OpenFile<'a>,
    /// Those in the copy's function, and in the functions that were inlined there.
    events: Vec<&'a Event>,
    model_verdicts: Vec<&'a ModelVerdict>,
    remarks: Vec<&'a Remark>,
}

/// The passes that a copy met, and the parts that they played.
#[derive(Default)]
struct History {
    stops: Vec<Stop>,
    /// The last that gave it its final form.
    maker: Option<Stop>,
    /// The last that made more of it in that form.
    copier: Option<Stop>,
    /// The last that could have changed that form, and did not.
    weigher: Option<Stop>,
    machine_code_starts: Option<usize>,
}

impl History {
    /// The trace sees only that the branch's own jump has gone.
    fn end_in_a_shared_jump(&mut self) {
        self.copier = None;
        self.maker = self.stops.last_mut().filter(|stop| stop.form == Form::None).map(|stop| {
            stop.form = Form::Branch;
            stop.explanation.action = Action::LeftToAnotherJump;
            stop.explanation.grounds.retain(|ground| matches!(ground, Ground::Model(_)));
            stop.clone()
        });
    }
}

impl<'a> StoryBuilder<'a> {
    pub fn new(
        inputs: &StoryInputs<'a>,
        trace: &'a Trace,
        id: BranchId,
        copy: &'a BranchCopy,
        ir_facts: &'a IrFacts,
    ) -> Self {
        let StoryInputs { survey, model_verdicts, open, .. } = *inputs;
        let followed = survey.followed(id);
        let calls = CallPath::of(&copy.calls);
        let mut functions: Vec<_> = copy.functions.iter().map(Symbol::as_str).collect();
        if functions.is_empty() {
            functions.extend(survey.with_callees(&[&copy.symbol]));
        }
        let is_in_its_functions = |event: &Event| {
            let is_on_its_way = event.function == copy.symbol || !event.is_late && functions.contains(&event.function.as_str());
            is_on_its_way && event.calls.may_become(&calls)
        };
        let is_near = |verdict: &&ModelVerdict| {
            let is_on_its_way = functions.iter().any(|function| as_written(function) == verdict.function.as_str());
            // The back end decides for each function's own code, and not for what its callers have inlined of it.
            let is_its_code = verdict.function == copy.symbol || is_on_its_way && Point::of(verdict.pass).is_none();
            verdict.branch == followed && is_its_code && verdict.calls.may_become(&calls)
        };
        let places = &survey.branch(followed).places;
        let is_about_it = |remark: &&Remark| {
            let Remark { place, function, .. } = remark;
            let is_here = places.iter().any(|carried| (carried.line, carried.column) == (place.line, place.column));
            function.as_ref().is_none_or(|function| function == copy.symbol.as_str())
                && (is_here || remark.is_of_a_loop())
        };
        let events = trace.events.iter().filter(|event| event.branch == followed && is_in_its_functions(event));
        Self {
            survey,
            branch: survey.branch(id),
            copy,
            ir_facts,
            open,
            events: without_hoisting(events),
            model_verdicts: model_verdicts.iter().filter(is_near).collect(),
            remarks: trace.remarks.iter().filter(is_about_it).collect(),
        }
    }

    pub fn build(&self) -> CopyStory {
        let mut history = self.follow();
        if self.copy.sharing.is_some() && !history.stops.iter().any(Stop::leaves_it_merged) {
            history.end_in_a_shared_jump();
        }
        if matches!(self.copy.sharing, None | Some(Sharing::Merged)) {
            self.add_refusals(&mut history);
            self.add_refusing_remark(&mut history);
        }
        let decider = history.maker.as_ref().or(history.copier.as_ref()).or(history.weigher.as_ref());
        let mut decided_by = decider.and_then(|stop| stop.pass.clone());
        let mut reasons = self.reasons(&history);
        if decider.is_none() && self.copy.separate_form() == Form::Select && self.branch.written_form() == Form::Select
        {
            decided_by = Some(FRONT_END.into());
        }
        // The note on a merged test would say the same as the pass that merged it.
        if (self.copy.note.is_some() || self.copy.sharing.is_some())
            && !history.maker.as_ref().is_some_and(Stop::leaves_it_merged)
        {
            if decided_by.is_none() || self.copy.separate_form() == Form::Unknown {
                reasons.clear();
            }
            reasons.push(Reason::Note);
        }
        if self.copy.sharing == Some(Sharing::Merged) {
            for stop in history.stops.iter_mut().filter(|stop| stop.leaves_it_merged() && stop.form == Form::None) {
                stop.form = Form::Branch;
            }
        }
        CopyStory {
            copy: self.copy.clone(),
            is_traced: true,
            decided_by,
            reasons,
            history: history.stops,
            ir_facts: self.ir_facts.clone(),
        }
    }

    fn changes(&self) -> Changes<'_> {
        Changes { survey: self.survey, ir_facts: self.ir_facts, form: self.copy.separate_form() }
    }

    fn follow(&self) -> History {
        let mut history = History::default();
        let mut unused = self.model_verdicts.clone();
        unused.retain(|verdict| verdict.verdict == Verdict::Rewrite);
        for event in &self.events {
            let Some(stop) = self.stop(event, &mut unused) else { continue };
            if event.is_in_machine_code {
                history.machine_code_starts.get_or_insert(history.stops.len());
            }
            let [before, after] = [event.before, event.after].map(|tally| tally.count(self.copy.separate_form()));
            let is_lowered = self.copy.separate_form() == Form::Branch && event.after.switches != event.before.switches;
            if (after > before || is_lowered)
                && !event.is_by(Trait::Inlines)
                && !self.changes().only_reuses_location(event)
            {
                let is_lost = |form: Form| event.after.count(form) < event.before.count(form);
                let is_made = after > before && (before == 0 || is_lost(Form::Branch) || is_lost(Form::Select));
                if is_made {
                    history.maker = Some(stop.clone());
                } else {
                    history.copier = Some(stop.clone());
                }
            }
            if history.stops.last().is_none_or(|last| last.pass != stop.pass || last.explanation != stop.explanation) {
                history.stops.push(stop);
            }
        }
        // Machine code can hide a jump that the assembly has, as in a GPU's pseudo-instructions.
        let has_code = matches!(self.copy.separate_form(), Form::Branch | Form::Select);
        let machine_code = history.machine_code_starts.unwrap_or(history.stops.len());
        while has_code
            && history.stops.len() > machine_code
            && history.stops[history.stops.len() - 1].form == Form::None
        {
            history.stops.pop();
        }
        history
    }

    /// None for a change that is no news. A verdict that explains it is taken out of `unused`.
    fn stop(&self, event: &Event, unused: &mut Vec<&ModelVerdict>) -> Option<Stop> {
        let action = if event.is_by(Trait::Inlines) { self.inlining(event) } else { self.changes().action(event) }?;
        let mut stop = Stop::new(event.pass.clone(), event.after.form(), action, Vec::new());
        stop.event = Some([event.before, event.after]);
        stop.clue = event.clue;
        stop.excerpts.clone_from(&event.excerpts);
        stop.loses_hint = event.loses_hint() && event.before.form() == event.after.form() && !self.ir_facts.has_hint;
        let grounds = &mut stop.explanation.grounds;
        if let Some(at) = unused.iter().position(|verdict| verdict.explains(event)) {
            let verdict = unused.remove(at);
            grounds.push(Ground::Model(verdict.reason.clone()));
            stop.decision = Some(verdict.id.clone());
        } else {
            grounds.extend(self.changes().motive(event).map(Ground::Motive));
            grounds.extend(self.remark_on(event).map(|remark| Ground::Remark(remark.text.clone())));
        }
        Some(stop)
    }

    fn inlining(&self, event: &Event) -> Option<Action> {
        let is_from_twin = self
            .branch
            .defined_in
            .iter()
            .any(|symbol| symbol.is_kernel_body() && *symbol.as_written() == *event.function);
        let is_new = event.before.form() == Form::None && event.after.form() != Form::None;
        if is_new && !is_from_twin { Some(Action::InlinedInto { symbol: event.function.clone() }) } else { None }
    }

    /// A remark on a loop names no branch, so it is quoted only if no other loop of the function differs.
    fn remark_on(&self, event: &Event) -> Option<&Remark> {
        let is_its = |remark: &&&Remark| !remark.is_refusal && Some(&remark.pass) == event.pass.as_ref();
        let mut remarks = self.remarks.iter().filter(is_its);
        let first = *remarks.next()?;
        let is_certain = !first.is_of_a_loop() || first.function.is_some() && remarks.all(|it| it.text == first.text);
        if is_certain { Some(first) } else { None }
    }

    /// Adds the last refusal of each modelled pass of LLVM's.
    fn add_refusals(&self, history: &mut History) {
        let mut refusals = self.model_verdicts.clone();
        refusals.retain(|verdict| verdict.verdict != Verdict::Rewrite);
        refusals.retain(|verdict| verdict.pass.finds == Form::Branch || self.copy.separate_form() == Form::Select);
        if refusals.iter().any(|verdict| verdict.function == self.copy.symbol) {
            refusals.retain(|verdict| verdict.function == self.copy.symbol);
        }
        for alike in refusals.chunk_by(|one, other| one.pass.runs_in == other.pass.runs_in) {
            // One that could turn it into a select is nearer to the question than one that could merge it.
            let verdict = alike.iter().find(|verdict| verdict.pass.leaves != Some(Form::Branch)).unwrap_or(&alike[0]);
            let form = verdict.pass.finds;
            let action = match (verdict.verdict, form) {
                (Verdict::Keep, _) if verdict.pass.leaves.is_none() => Action::DidNotCopy,
                (Verdict::Keep, Form::Select) => Action::KeptSelect,
                (Verdict::Keep, _) => Action::KeptJump,
                _ => Action::Weighed,
            };
            let grounds = vec![Ground::Model(verdict.reason.clone())];
            let mut stop = Stop::new(Some(verdict.pass.runs_in.into()), form, action, grounds);
            stop.decision = Some(verdict.id.clone());
            let is_in_ir = Point::of(verdict.pass).is_none();
            let end = match history.machine_code_starts {
                Some(start) if is_in_ir => start.min(history.stops.len()),
                _ => history.stops.len(),
            };
            let while_in_that_form = history.stops[..end].iter().rposition(|stop| stop.form == form);
            history.stops.insert(while_in_that_form.map_or(0, |at| at + 1), stop.clone());
            if self.copy.separate_form() == Form::Branch {
                history.weigher = Some(stop);
            }
        }
    }

    fn add_refusing_remark(&self, history: &mut History) {
        let form = self.copy.separate_form();
        let Some(remark) = self.remarks.iter().rfind(|remark| remark.is_refusal && remark.subject == Some(form)) else {
            return;
        };
        let action = if form == Form::Branch { Action::KeptJump } else { Action::KeptSelect };
        let stop = Stop::new(Some(remark.pass.clone()), form, action, vec![Ground::Remark(remark.text.clone())]);
        history.stops.push(stop.clone());
        if form == Form::Branch {
            history.weigher = Some(stop);
        }
    }

    /// The one that is most to the point first.
    fn reasons(&self, history: &History) -> Vec<Reason> {
        let mut reasons = match &history.maker {
            Some(maker) => vec![maker.as_reason()],
            None => self.why_it_stayed(history),
        };
        if reasons.is_empty() {
            reasons.push(self.undecided(&history.stops));
        }
        if self.copy.separate_form() == Form::Branch && self.ir_facts.is_invariant {
            reasons.push(Reason::NotUnswitched);
        }
        if self.copy.separate_form() == Form::Select {
            reasons.extend(self.ir_facts.constant_divisor.map(Reason::PicksDivisor));
        }
        reasons.extend(history.stops.iter().rfind(|stop| stop.loses_hint).map(Stop::as_reason));
        reasons.dedup();
        reasons
    }

    fn why_it_stayed(&self, history: &History) -> Vec<Reason> {
        let copier = history.copier.as_ref().map(Stop::as_reason);
        if self.copy.separate_form() != Form::Branch {
            return copier.into_iter().collect();
        }
        let mut weigher = history.weigher.as_ref().map(Stop::as_reason);
        let verdict =
            history.weigher.as_ref().and_then(|stop| self.model_verdicts.iter().find(|it| it.is_behind(stop)));
        let blocker = if self.could_have_been_a_select() { None } else { self.blocker() };
        let no_table = self.ir_facts.no_table.clone();
        let is_lane_by_lane = history.copier.as_ref().is_some_and(|stop| stop.clue == Some(Clue::LaneJumps));
        let is_in_back_end = verdict.is_some_and(|verdict| Point::of(verdict.pass).is_some());
        // The model would say the same of an instruction, or speak of merging, which is beside the point.
        if blocker.is_some() && verdict.is_some() && !is_in_back_end {
            weigher = None;
        }
        let ordered = if is_lane_by_lane || self.branch.kind != Kind::Jump {
            [copier, no_table, weigher, blocker]
        } else if is_in_back_end {
            [weigher, blocker, copier, no_table]
        } else {
            [blocker, weigher, copier, no_table]
        };
        ordered.into_iter().flatten().collect()
    }

    fn blocker(&self) -> Option<Reason> {
        let blocker = self.ir_facts.blocker.clone()?;
        let expression_at = |place: &Location| {
            let file = (self.open)(&place.path)?;
            Some(file.quote(file.expression_at(place)?).to_string())
        };
        let quote = blocker.place.as_ref().and_then(expression_at);
        let is_in_same_file = blocker.place.as_ref().is_some_and(|place| place.path == self.branch.location.path);
        Some(Reason::Blocker { blocker, quote, is_in_same_file })
    }

    /// Whether a model found that only a limit kept it a jump. A load or a store is not always in the way.
    fn could_have_been_a_select(&self) -> bool {
        let is_only_a_limit = |verdict: &&ModelVerdict| {
            verdict.pass.leaves == Some(Form::Select) && verdict.verdict == Verdict::Keep && verdict.is_only_a_limit
        };
        matches!(self.ir_facts.obstacle(), Some(Obstacle::Load | Obstacle::Store | Obstacle::Division))
            && self.model_verdicts.iter().any(is_only_a_limit)
    }

    fn undecided(&self, stops: &[Stop]) -> Reason {
        if self.events.iter().any(|event| self.changes().only_reuses_location(event)) {
            Reason::VectorisersTest
        } else if self.copy.separate_form() != self.branch.written_form() {
            Reason::PassNotLogged
        } else if self.copy.separate_form() == Form::Select {
            Reason::WrittenAsSelect
        } else {
            Reason::WrittenAsJump { kind: self.branch.kind, has_history: !stops.is_empty() }
        }
    }
}

/// A loop's dump shows only the loop. A jump that a pass moves out of it seems to go, and then to be made anew.
fn without_hoisting<'e>(events: impl Iterator<Item = &'e Event>) -> Vec<&'e Event> {
    let mut kept = Vec::<&Event>::new();
    for event in events {
        let is_undone = |last: &&Event| {
            last.is_by(Trait::HoistsFromLoops)
                && last.after == Tally::default()
                && last.function == event.function
                && last.before.form() == event.after.form()
                && !event.is_by(Trait::Inlines)
        };
        if kept.last().is_some_and(is_undone) {
            kept.pop();
        } else {
            kept.push(event);
        }
    }
    kept
}

impl ModelVerdict {
    pub fn is_behind(&self, stop: &Stop) -> bool {
        stop.decision.as_ref() == Some(&self.id)
    }

    fn explains(&self, event: &Event) -> bool {
        let Event { before, after, .. } = *event;
        let fits = match self.pass.leaves {
            Some(_) => after.count(self.pass.finds) < before.count(self.pass.finds),
            None => after.jumps > before.jumps,
        };
        fits && Some(self.pass.runs_in) == event.pass.as_deref() && *self.function == *event.function.as_written()
    }
}

//! Putting together the story of one copy of a branch.

use super::copy_story::{CopyStory, FRONT_END, Stop};
use super::evidence::{Evidence, StoryInputs};
use super::history::History;
use super::model_verdict::ModelVerdict;
use crate::compile::branch::{Branch, BranchCopy, Jump, Kind, Note, Sharing, Survey};
use crate::compile::known_passes::{Clue, Motive, Remark, Trait};
use crate::compile::occurrence::Tally;
use crate::compile::reasons::{
    Action, Blocker, Changes, Ground, IrFacts, Obstacle, PREDICTABLE_SHARE, Reason, Unswitching,
};
use crate::compile::trace::{Event, Trace};
use crate::model::{BranchId, Form, Location, Symbol, Verdict};
use crate::stages::{Point, is_run_of_the_link};
use crate::syntax::source::OpenFile;
use crate::target::{Architecture, tests_exec};

/// It expands what instruction selection has left, and splits no condition.
const AFTER_SELECTION: &str = "finalize-isel";

pub struct StoryBuilder<'a> {
    inputs: &'a StoryInputs<'a>,
    /// The name of this target's instruction selection.
    selector: Option<&'a String>,
    early_splitter: Option<&'a String>,
    survey: &'a Survey,
    branch: &'a Branch,
    copy: &'a BranchCopy,
    ir_facts: &'a IrFacts,
    open: OpenFile<'a>,
    /// Those in the copy's function, and in the functions that were inlined there.
    events: Vec<Event>,
    model_verdicts: Vec<&'a ModelVerdict>,
    remarks: Vec<&'a Remark>,
    /// A link gives the copy its code.
    is_linked: bool,
}

impl<'a> StoryBuilder<'a> {
    pub fn new(
        inputs: &'a StoryInputs<'a>,
        trace: &'a Trace,
        id: BranchId,
        copy: &'a BranchCopy,
        ir_facts: &'a IrFacts,
    ) -> Self {
        let StoryInputs { survey, open, .. } = *inputs;
        let Evidence { events, model_verdicts, remarks, early_splitter } =
            Evidence::new(inputs, trace, id, copy, ir_facts);
        let selections = trace.events.iter().filter(|event| event.is_by(Trait::SelectsInstructions));
        Self {
            inputs,
            selector: selections.filter_map(|event| event.pass.as_ref()).find(|pass| *pass != AFTER_SELECTION),
            early_splitter,
            survey,
            branch: survey.branch(id),
            copy,
            ir_facts,
            open,
            events,
            model_verdicts,
            remarks,
            is_linked: trace.modules.contains_key(&copy.symbol),
        }
    }

    pub fn build(&self) -> CopyStory {
        let mut history = self.follow();
        match (&self.copy.split, self.copy.sharing) {
            _ if self.ir_facts.added_for.is_some() => history.end_in(self.copy.form),
            (Some(split), _) => {
                history.end_in_a_split(split, self.early_splitter.or(self.selector), self.branch.written_form())
            }
            (None, Some(Sharing::Merged)) => history.end_merged(self.copy),
            (None, Some(sharing)) if sharing.is_in_doubt() => {}
            (None, Some(_)) => history.end_in_a_shared_jump(self.copy.form),
            (None, None) => history.end_in(self.copy.form),
        }
        let is_folded = self.copy.form == Form::None && history.end_folded();
        if matches!(self.copy.sharing, None | Some(Sharing::Merged)) {
            self.add_refusals(&mut history);
            self.add_refusing_remark(&mut history);
        }
        // A copy that a later pass has folded away is no reason for this one.
        if self.copy.form == Form::Branch && self.alike_copies().flat_map(|copy| &copy.jumps).count() < 2 {
            history.copier.take_if(|copier| copier.explanation.action == Action::CopiedJump);
        }
        if self.copy.is_of_a_later_way() {
            history.copier = None;
        }
        let decider = history.maker.as_ref().or(history.copier.as_ref()).or(history.weigher.as_ref());
        let mut decided_by = decider.and_then(|stop| stop.pass.clone());
        let mut reasons = if is_folded { vec![Reason::LostAfterMerge] } else { self.reasons(&history) };
        // The answer that comes first names the pass.
        decided_by = reasons[0].pass().map(String::from).or(decided_by);
        decided_by.take_if(|_| reasons[0] == Reason::SelectBecameAJump);
        if decider.is_none() && self.copy.separate_form() == Form::Select && self.branch.written_form() == Form::Select
        {
            decided_by = Some(FRONT_END.into());
        }
        if self.copy.note == Some(Note::PartNotKnown) {
            reasons.push(Reason::Note);
        } else if self.copy.note == Some(Note::TestNotFound) && history.maker.is_none() {
            // What the trace has seen at its place is other code.
            history.stops.clear();
            (decided_by, reasons) = (None, [Reason::Note].into_iter().chain(self.blocker()).collect());
        } else if self.copy.may_be_anothers() {
            (decided_by, reasons) = (None, vec![Reason::Note]);
            if self.copy.note == Some(Note::OneOfSeveral) {
                history.stops.clear();
            }
        } else if (self.copy.note.as_ref().is_some_and(|note| *note != Note::SquareRoot) || self.copy.sharing.is_some())
            // The note on a merged test would say the same as the pass that merged it.
            && !history.maker.as_ref().is_some_and(Stop::leaves_it_merged)
        {
            let says_it_all =
                self.copy.sharing.is_some() || matches!(reasons[0], Reason::PassNotLogged | Reason::WrittenAsJump(_));
            let tests_something_else =
                matches!(self.copy.note, Some(Note::LeftOverIterations | Note::NarrowDivision | Note::OutcomeIsKnown));
            if decided_by.is_none() && says_it_all || self.copy.form == Form::Unknown || tests_something_else {
                reasons.clear();
            }
            reasons.push(Reason::Note);
        }
        let is_here = |place: &Location| place.path == self.branch.asked_at().path;
        let has_ways =
            self.copy.ways.as_ref().is_some_and(|ways| ways.jumps_to.iter().chain([&ways.falls_to]).all(is_here));
        if has_ways && self.copy.sharing.is_none() {
            reasons.push(Reason::Layout);
        }
        history.fold_inlining();
        // What a link has begun, it ends.
        let mut is_at_link = false;
        for stop in &mut history.stops {
            is_at_link |=
                stop.is_at_link || self.is_linked && stop.pass.is_some() && stop.pass.as_ref() == self.selector;
            stop.is_at_link = is_at_link && self.inputs.has_a_link;
        }

        CopyStory {
            copy: self.copy.clone(),
            is_traced: true,
            decided_by,
            reasons,
            history: history.stops,
            ir_facts: self.ir_facts.clone(),
            is_among_others: self.copy.form == Form::None && self.survey.has_a_jump_or_select_in(&self.copy.symbol),
        }
    }

    fn changes(&self) -> Changes<'_> {
        Changes { survey: self.survey, ir_facts: self.ir_facts, form: self.copy.separate_form() }
    }

    fn follow(&self) -> History {
        if self.copy.note == Some(Note::SquareRoot) {
            return History::made_for(Motive::SquareRoot, Action::MadeJump);
        }
        let mut history = History::default();
        let mut unused = self.model_verdicts.clone();
        unused.retain(|verdict| verdict.verdict == Verdict::Rewrite);
        for event in &self.events {
            let Some(stop) = self.stop(event, &mut unused) else { continue };
            if event.is_in_machine_code {
                history.machine_code_starts.get_or_insert(history.stops.len());
            }
            let [before, after] = [event.before, event.after].map(|tally| tally.count(self.copy.separate_form()));
            let is_reshaped =
                event.after.switches != event.before.switches || event.after.tail_calls > event.before.tail_calls;
            let is_lowered = self.copy.separate_form() == Form::Branch && is_reshaped && stop.form == Form::Branch;
            if (after > before || is_lowered) && !self.is_an_inlining(event) {
                let is_lost = |form: Form| event.after.count(form) < event.before.count(form);
                let is_made = after > before && (before == 0 || is_lost(Form::Branch) || is_lost(Form::Select));
                if is_made {
                    history.maker = Some(stop.clone());
                } else {
                    history.copier = Some(stop.clone());
                }
            }
            if history.stops.last().is_none_or(|last| !stop.repeats(last)) {
                history.stops.push(stop);
            }
        }
        // The trace may take such a jump for a copy of the written test whose location it has.
        if self.copy.form == Form::Branch
            && let Some(motive) = self.ir_facts.added_for
            && !history.stops.iter().any(|stop| stop.has_motive(motive))
        {
            return History::made_for(
                motive,
                if self.branch.is_added() { Action::MadeJump } else { Action::AddedJump },
            );
        }
        history
    }

    /// None for a change that is no news. A verdict that explains it is taken out of `unused`.
    fn stop(&self, event: &Event, unused: &mut Vec<&ModelVerdict>) -> Option<Stop> {
        if let Some(action) = self.unseen_lowering(event) {
            return Some(Stop::new(event.pass.clone(), Form::Branch, action, Vec::new()));
        }
        let action = if self.is_an_inlining(event) { self.inlining(event) } else { self.changes().action(event) }?;
        if self.is_another_copys(&action, event) {
            return None;
        }
        let mut stop = Stop::new(event.pass.clone(), event.after.form(), action, Vec::new());
        stop.event = Some([event.before, event.after]);
        stop.clue = event.clue;
        stop.follows_threading = event.follows_threading;
        stop.is_at_link = event.module.is_some();
        stop.excerpts.clone_from(&event.excerpts);
        stop.loses_hint = event.loses_hint() && event.before.form() == event.after.form() && !self.ir_facts.has_hint;
        let grounds = &mut stop.explanation.grounds;
        if let Some(at) = unused.iter().position(|verdict| verdict.explains(event)) {
            let verdict = unused.remove(at);
            grounds.push(Ground::Model(verdict.reason.clone()));
            stop.is_a_modelled_merge = verdict.pass.leaves == Some(Form::Branch);
            stop.decision = Some(verdict.id.clone());
        } else {
            grounds.extend(self.changes().motive(event).map(Ground::Motive));
            grounds.extend(self.remark_on(event).map(|remark| Ground::Remark(remark.text.clone())));
        }
        Some(stop)
    }

    /// The jumps that a switch is lowered to may all get another's location, so that it seems to go.
    fn unseen_lowering(&self, event: &Event) -> Option<Action> {
        let seems_to_go = event.is_in_the_back_end() && event.before.switches > 0 && event.after.form() == Form::None;
        if !seems_to_go || self.copy.form != Form::Branch {
            return None;
        }
        let has_a_table = self.jumps_of_its_origin().iter().any(|jump| jump.is_indirect);
        Some(if has_a_table { Action::SwitchToJumpTable } else { Action::SwitchToCompares })
    }

    /// The back end may make several instructions of one, which then have one tally, and may go different ways.
    fn is_another_copys(&self, action: &Action, event: &Event) -> bool {
        let is_a_jump = self.copy.form == Form::Branch;
        let was_a_jump_in_ir = self.ir_facts.jumps > 0;
        let is_for_a_gpu = Architecture::of(&self.survey.triple) == Architecture::Amdgpu;
        match action {
            Action::JumpToSelect if event.is_in_machine_code => is_a_jump && was_a_jump_in_ir,
            Action::SelectToJump if event.is_in_machine_code && self.copy.form == Form::Select => {
                self.copy.was_a_select
            }
            Action::SelectToJump if event.is_in_machine_code && event.before.jumps > 0 => was_a_jump_in_ir,
            Action::MadeJump if event.is_in_machine_code => was_a_jump_in_ir,
            // A GPU's condition is never split, and its later jumps gain and lose their lines.
            Action::LoweredToJumps if is_for_a_gpu && was_a_jump_in_ir => true,
            Action::AddedSelect if event.is_in_machine_code => is_a_jump || self.copy.was_a_select,
            Action::AddedSelect | Action::CopiedSelect => is_a_jump && was_a_jump_in_ir && event.before.jumps > 0,
            Action::CopiedJump if event.is_in_machine_code && self.copy.has_only_unlike_jumps => true,
            Action::CopiedJump | Action::LoweredToJumps if event.is_in_machine_code => {
                self.jumps_of_its_origin().len() < 2
            }
            Action::SwitchToJumpTable => !self.jumps_of_its_origin().iter().any(|jump| jump.is_indirect),
            Action::FoldedPart => self.copy.form != Form::None,
            Action::MadeTailCall => {
                self.copy.jumps.len() > 1 || self.copy.ways.as_ref().is_some_and(|it| it.jumps_to.is_some())
            }
            _ => false,
        }
    }

    /// Those that the back end has made of the one instruction which the optimiser left of this copy.
    fn jumps_of_its_origin(&self) -> Vec<&Jump> {
        let of_its_origin = self.alike_copies().filter(|other| other.origin == self.copy.origin);
        of_its_origin.flat_map(|other| &other.jumps).collect()
    }

    /// This one is among them.
    fn alike_copies(&self) -> impl Iterator<Item = &BranchCopy> {
        self.branch.copies.iter().filter(|other| other.has_the_calls_of(self.copy))
    }

    /// A GPU gives each arm a jump of its own, so what one arm holds may be nothing to this jump.
    fn may_be_for_another_arm(&self, blocker: &Blocker) -> bool {
        if self.copy.is_of_a_later_way() {
            return true;
        }
        let jumps = self.jumps_of_its_origin();
        if jumps.len() < 2 || !self.copy.jumps.iter().any(|jump| tests_exec(&jump.instruction)) {
            return false;
        }
        let is_the_first = jumps.iter().map(|jump| jump.at).min() == self.copy.jumps.first().map(|jump| jump.at);
        blocker.obstacle != Obstacle::EndsLoop || !is_the_first
    }

    /// The log does not show an inlining that changes which functions call each other in a circle.
    fn is_an_inlining(&self, event: &Event) -> bool {
        let is_written_elsewhere = !self.branch.is_added() && !self.branch.defined_in.contains(&event.function);
        let arrives = event.before == Tally::default() && !event.is_late && is_written_elsewhere;
        event.is_by(Trait::Inlines) || event.pass.is_none() && arrives
    }

    fn inlining(&self, event: &Event) -> Option<Action> {
        let is_from_twin = self
            .branch
            .defined_in
            .iter()
            .any(|symbol| symbol.is_kernel_body() && *symbol.as_written() == *event.function);
        let is_new = event.before.form() == Form::None && event.after.form() != Form::None;
        if is_new && !is_from_twin && !event.function.is_kernel_body() {
            Some(Action::InlinedInto { symbol: event.function.clone(), is_direct: true })
        } else {
            None
        }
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
        // No model weighs a switch, so what one refused was the jump that it was made of.
        if history.stops.iter().any(|stop| stop.explanation.action == Action::MadeSwitch) {
            refusals.retain(|verdict| Point::of(verdict.pass).is_some());
        }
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
                (Verdict::Keep, _) if verdict.pass.leaves == Some(Form::Branch) => Action::DidNotMerge,
                (Verdict::Keep, _) => Action::KeptJump,
                _ => Action::Weighed,
            };
            let grounds = vec![Ground::Model(verdict.reason.clone())];
            let mut stop = Stop::new(Some(verdict.pass.runs_in.into()), form, action, grounds);
            stop.decision = Some(verdict.id.clone());
            let is_in_ir = Point::of(verdict.pass).is_none();
            stop.is_at_link = if is_in_ir { verdict.id.run().is_some_and(is_run_of_the_link) } else { self.is_linked };
            let mut end = match history.machine_code_starts {
                Some(start) if is_in_ir => start.min(history.stops.len()),
                _ => history.stops.len(),
            };
            if *verdict.function != *self.copy.symbol.as_written() {
                end = end_of_stay(&history.stops[..end], &verdict.function);
            }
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
            _ if self.has_an_unseen_maker(history) => vec![Reason::SelectBecameAJump],
            Some(maker) => vec![maker.as_reason()],
            None => self.why_it_stayed(history),
        };
        if self.copy.split.is_some() {
            reasons.extend(history.copier.as_ref().map(Stop::as_reason).filter(|split| !reasons.contains(split)));
        }
        // Whichever pass shaped it, that is why it is there.
        let is_a_check = self.ir_facts.obstacle() == Some(&Obstacle::BoundsCheck);
        if is_a_check && history.maker.is_some() && self.copy.split.is_none() && self.copy.form == Form::Branch {
            reasons.splice(0..0, self.blocker());
        }
        // A pass that copies a jump is not why there is one. Of a computed goto, the copies are what one asks about.
        let only_copies =
            |stop: &Stop| stop.explanation.action == Action::CopiedJump && stop.clue != Some(Clue::LaneJumps);
        let copier = history.copier.as_ref().filter(|stop| only_copies(stop)).map(Stop::as_reason);
        if reasons.is_empty() || reasons.first() == copier.as_ref() && !self.branch.is_computed_goto() {
            let lowering = history.stops.iter().rfind(|stop| stop.lowers_a_switch());
            reasons.insert(0, lowering.map_or_else(|| self.undecided(), Stop::as_reason));
        }
        if self.copy.separate_form() == Form::Branch && self.ir_facts.is_invariant {
            reasons.push(Reason::NotUnswitched(self.unswitching()));
        }
        let StoryInputs { optimisers_passes, llvm_options, .. } = *self.inputs;
        let may_have_dfa = optimisers_passes.is_empty()
            || optimisers_passes.contains("dfa-jump-threading")
            || llvm_options.iter().any(|option| option.contains("dfa-jump-thread"));
        if self.ir_facts.tests_a_known_state && !may_have_dfa {
            reasons.insert(0, Reason::NotThreaded);
        }
        let has_usual_threshold = !llvm_options.iter().any(|option| option.contains("predictable-branch"));
        let has_weak_hint = self.ir_facts.likelier_share.is_some_and(|share| share <= PREDICTABLE_SHARE);
        if self.copy.form == Form::Select && has_weak_hint && has_usual_threshold && self.ir_facts.picked_type.is_some()
        {
            reasons.push(Reason::WeakHint);
        }
        if self.copy.separate_form() == Form::Select {
            reasons.extend(self.ir_facts.constant_divisor.map(Reason::PicksDivisor));
        }
        reasons.extend(history.stops.iter().rfind(|stop| stop.loses_hint).map(Stop::as_reason));
        reasons.dedup();
        reasons
    }

    /// The optimiser has left a select, and the trace has lost sight of it before it became this jump.
    fn has_an_unseen_maker(&self, history: &History) -> bool {
        let mut in_back_end = self.events.iter().filter(|event| event.is_in_the_back_end());
        let is_seen = history.maker.as_ref().is_some_and(|maker| in_back_end.any(|event| event.pass == maker.pass));
        self.copy.was_a_select && self.copy.separate_form() == Form::Branch && self.copy.split.is_none() && !is_seen
    }

    fn unswitching(&self) -> Unswitching {
        let passes = self.inputs.optimisers_passes;
        if Architecture::of(&self.survey.triple) == Architecture::Amdgpu {
            Unswitching::Divergent
        } else if passes.contains("simple-loop-unswitch<no-nontrivial") && !passes.contains("<nontrivial") {
            Unswitching::Off
        } else {
            Unswitching::Refused
        }
    }

    fn why_it_stayed(&self, history: &History) -> Vec<Reason> {
        let copier = history.copier.as_ref().map(Stop::as_reason);
        if self.copy.separate_form() != Form::Branch {
            return copier.into_iter().collect();
        }
        if self.copy.ends_a_masked_loop {
            let blocker = Blocker { obstacle: Obstacle::EndsLoop, place: None };
            return [Reason::Blocker { blocker, quote: None, is_in_same_file: false }]
                .into_iter()
                .chain(copier)
                .collect();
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
        } else if is_in_back_end && self.ir_facts.obstacle() != Some(&Obstacle::EndsLoop) {
            [weigher, blocker, copier, no_table]
        } else {
            [blocker, weigher, copier, no_table]
        };
        ordered.into_iter().flatten().collect()
    }

    fn blocker(&self) -> Option<Reason> {
        let blocker = self.ir_facts.blocker.clone().filter(|blocker| !self.may_be_for_another_arm(blocker))?;
        let expression_at = |place: &Location| {
            let file = (self.open)(&place.path)?;
            let expression = file.expression_at(place)?;
            // The copy of a struct has the location of its source.
            let is_a_store = blocker.obstacle == Obstacle::Store;
            let assignment = expression.parent().filter(|it| is_a_store && it.kind() == "assignment_expression");
            Some(file.quote(assignment.unwrap_or(expression)).to_string())
        };
        let quote = blocker.place.as_ref().and_then(expression_at);
        let is_in_same_file = blocker.place.as_ref().is_some_and(|place| place.path == self.branch.asked_at().path);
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

    fn undecided(&self) -> Reason {
        // It may come from any of several instructions, whose stories differ.
        let is_one_of_several = self.ir_facts.origins.len() > 1;
        let became_a_switch = self.ir_facts.is_a_switch && self.branch.kind != Kind::Switch;
        if is_one_of_several || became_a_switch || self.copy.separate_form() != self.branch.written_form() {
            Reason::PassNotLogged
        } else if self.copy.separate_form() == Form::Select {
            Reason::WrittenAsSelect
        } else {
            Reason::WrittenAsJump(self.branch.kind)
        }
    }
}

/// The position of the inlining that takes a copy out of `function`.
fn end_of_stay(stops: &[Stop], function: &Symbol) -> usize {
    let arrives = |stop: &Stop| matches!(&stop.explanation.action, Action::InlinedInto { symbol, .. } if *symbol.as_written() == **function);
    let start = stops.iter().position(arrives).map_or(0, |arrival| arrival + 1);
    stops[start..].iter().position(Stop::is_an_inlining).map_or(stops.len(), |stay| start + stay)
}

//! The state of a session, and what each action does to it.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use super::branch_list::BRANCH_TAGS;
use super::lazy_decisions::LazyDecisions;
use super::listing::{ByCause, Listed};
use super::source_state::{FileChanges, NOTHING_YET, Place, SourceState};
use super::{Action, CompileResults, Compiled, DecisionList, Expectation, Focus, Query, Question, Response, View};
use crate::compile::{BranchSelector, BranchSummary, BranchTable, Revision, RevisionKey, knobs_among};
use crate::engine::{Choice, Choices, DecisionResult, Document, Scenario, assign, set_knobs};
use crate::model::{BranchId, DecisionId, Verdict};
use crate::passes::PASSES;
use crate::render::advice_view::{AdviceView, RemedyView};
use crate::render::story_view::{StopView, StoryView};
use crate::syntax::source::SourceFile;
use crate::text::{Diagnostic, Edit, Span, apply_edits, choose_word, nearest_word};

/// A scenario, and where to look on coming back to it.
#[derive(Clone)]
pub(super) struct UndoEntry {
    pub scenario: Arc<Scenario>,
    pub decision: Option<DecisionId>,
    place: Place,
}

/// What a session is about. It is chosen at opening, and never changes.
#[derive(Clone)]
enum Subject {
    /// Code that is judged as it stands. The user moves among its decisions.
    Stage { cursor: usize },
    /// A file that a compiler takes. The user moves among its branches, and each leads to some decisions.
    Source(Box<SourceState>),
}

#[derive(Clone)]
pub struct Session {
    pub scenario: Arc<Scenario>,
    subject: Subject,
    decisions: Arc<LazyDecisions>,
    pub focus: Option<Arc<Focus>>,
    /// How many steps of the focus's walk are taken.
    pub taken: usize,
    pub view: View,
    /// The release or model that the view `Compare` shows, if one was named.
    pub rival: Option<String>,
    pub filter: &'static str,
    pub narration: String,
    /// Nothing has been done since the note, so it is about what comes next.
    is_note_new: bool,
    pub question: Option<Question>,
    /// Emptied whenever it may have changed.
    listed: OnceLock<Arc<Listed>>,
    past: Vec<UndoEntry>,
    future: Vec<UndoEntry>,
}

impl Session {
    /// On the first decision, before its first step.
    pub fn new(scenario: Scenario) -> Result<Self, Diagnostic> {
        Self::knowing(scenario, CompileResults::default())
    }

    /// `known` is what the compiler has said about the source already.
    pub fn knowing(scenario: Scenario, known: CompileResults) -> Result<Self, Diagnostic> {
        let mut scenario = Arc::new(scenario);
        let mut subject = Subject::Stage { cursor: 0 };
        if let Some(revision) = &scenario.revision {
            let source = SourceState::new(revision.clone(), known);
            scenario = source.with_latest_stages(scenario)?;
            subject = Subject::Source(source.into());
        }
        scenario.scope.check(&scenario.document, &scenario.settings)?;
        let mut session = Self {
            decisions: LazyDecisions::new(scenario.clone()).into(),
            scenario,
            subject,
            focus: None,
            taken: 0,
            view: View::Code,
            rival: None,
            filter: "all",
            narration: String::new(),
            is_note_new: false,
            question: None,
            listed: OnceLock::new(),
            past: Vec::new(),
            future: Vec::new(),
        };
        if let Some(fault) = session.fault() {
            return Err(fault.clone());
        }
        session.refocus(None)?;
        Ok(session)
    }

    /// A refused action changes nothing.
    pub fn apply(&mut self, action: &Action) -> Result<(), Diagnostic> {
        match action {
            Action::Say(_) | Action::Chapter(_) => {}
            Action::Ask(question) => self.require_answer(question)?,
            Action::Goto(id) => self.go_to(self.require(id)?)?,
            Action::Pick(selector) => self.pick(selector)?,
            Action::Stop(number) => {
                self.require_source()?.pick_stop(*number)?;
                self.locate(0);
            }
            Action::Remedy(number) => drop(self.require_source()?.require_remedy(*number)?),
            Action::Apply(number) => self.apply_remedy(*number)?,
            Action::Rewrite(edit) => {
                let (revision, place) = self.require_source()?.after_edit(edit)?;
                self.revise(self.scenario.revised(revision.into())?, place)?;
            }
            Action::Sort(sort) => self.source_mut().into_iter().for_each(|source| source.sort = *sort),
            Action::Step(count) => {
                let steps = self.focused()?.walk.steps.len();
                self.taken = self.taken.saturating_add_signed(*count as isize).min(steps);
            }
            Action::Continue => self.taken = self.focused()?.walk.steps_to_verdict(),
            Action::Expect(expected) => return self.check(expected),
            Action::Set(pairs) => self.set(pairs)?,
            Action::Choose(choice, id) => self.choose(*choice, id.as_ref())?,
            Action::ChooseAll { vetoes } => {
                let choices = Choices { veto_the_rest: *vetoes, ..Choices::default() };
                self.change(Scenario { choices, ..Scenario::clone(&self.scenario) })?
            }
            Action::Undo => self.travel(true)?,
            Action::Redo => self.travel(false)?,
            Action::Edit { function, text } => self.edit(function, text)?,
            Action::Reload(text) => self.reload(text)?,
            Action::View(view) => self.view = *view,
            Action::Compare(other) => {
                self.scenario.under(other)?;
                self.rival = Some(other.clone());
                self.view = View::Compare;
            }
            Action::Filter(word) => self.set_filter(word)?,
        }
        self.narrate(action);
        Ok(())
    }

    /// Puts up or takes down the note, the question and the remedy, after an action.
    fn narrate(&mut self, action: &Action) {
        use Action::*;
        match action {
            Say(text) => self.narration.clone_from(text),
            Ask(_) | Chapter(_) => self.narration.clear(),
            Goto(_) | Pick(_) | Stop(_) | Apply(_) | Rewrite(_) | Edit { .. } | Reload(_) if !self.is_note_new => {
                self.narration.clear();
            }
            _ => {}
        }
        self.is_note_new = matches!(action, Say(_));
        self.question = if let Ask(question) = action { Some(question.clone()) } else { None };
        let Some(source) = self.source_mut() else { return };
        match action {
            Remedy(number) => source.remedy = Some(number - 1),
            Say(_) | Ask(_) | Sort(_) | Filter(_) => {}
            _ => source.remedy = None,
        }
    }

    /// None where the input is one stage.
    pub fn source(&self) -> Option<&SourceState> {
        if let Subject::Source(source) = &self.subject { Some(source) } else { None }
    }

    /// Takes what the compiler has said to a copy of this session.
    pub fn adopt(&mut self, known: CompileResults) {
        if let Some(source) = self.source_mut() {
            source.known = known;
        }
    }

    pub(super) fn source_mut(&mut self) -> Option<&mut SourceState> {
        if let Subject::Source(source) = &mut self.subject { Some(source) } else { None }
    }

    pub fn is_on_source(&self) -> bool {
        self.source().is_some()
    }

    fn require_source(&mut self) -> Result<&mut SourceState, Diagnostic> {
        self.source_mut().ok_or_else(|| Diagnostic::plain("this input is not a source file"))
    }

    pub fn revision(&self) -> Option<&Arc<Revision>> {
        self.scenario.revision.as_ref()
    }

    /// All that the compiler has said, of every revision.
    pub fn known(&self) -> CompileResults {
        self.source().map(|source| source.known.clone()).unwrap_or_default()
    }

    pub fn compiled(&self) -> &Compiled {
        self.source().map_or(&NOTHING_YET, SourceState::compiled)
    }

    pub fn branch_table(&self) -> Option<&BranchTable> {
        self.source()?.branch_table()
    }

    pub fn file(&self, path: &str) -> Option<&Arc<SourceFile>> {
        self.source()?.file(path)
    }

    pub fn open_branch(&self) -> Option<&BranchSummary> {
        self.source()?.open_branch()
    }

    /// Of the open branch, in the branch table.
    pub fn branch_position(&self) -> Option<usize> {
        self.source()?.branch
    }

    pub fn story(&self) -> Option<&StoryView> {
        self.source()?.story()
    }

    pub fn stop(&self) -> Option<(usize, &StopView)> {
        self.source()?.stop()
    }

    pub fn advice(&self) -> Option<&AdviceView> {
        self.source()?.advice()
    }

    /// Of the remedy that is being looked at.
    pub fn remedy_position(&self) -> Option<usize> {
        self.source()?.remedy
    }

    pub fn remedy(&self) -> Option<&RemedyView> {
        self.advice()?.remedies.get(self.remedy_position()?)
    }

    /// What to ask the compiler next.
    pub fn next_query(&self) -> Option<Query> {
        self.source()?.next_query(&self.scenario, self.view)
    }

    /// Takes in what the compiler has said about a revision.
    pub fn learn(&mut self, key: RevisionKey, response: Response) -> Result<(), Diagnostic> {
        let Subject::Source(source) = &mut self.subject else { return Ok(()) };
        source.learn(key, response);
        if source.revision.key != key {
            return Ok(());
        }
        let scenario = source.with_latest_stages(self.scenario.clone())?;
        if !Arc::ptr_eq(&scenario, &self.scenario) {
            scenario.scope.check(&scenario.document, &scenario.settings)?;
            self.decisions = self.decisions.with_stages_of(scenario.clone()).into();
            self.scenario = scenario;
        }
        self.refocus(None)
    }

    /// What an action would do to the source files. None where it leaves the revision alone, or is refused.
    pub fn file_changes(&self, action: &Action) -> Option<FileChanges> {
        let source = self.source()?;
        match action {
            Action::Undo => source.changes_to(self.past.last()?.scenario.revision.as_ref()?),
            Action::Redo => source.changes_to(self.future.last()?.scenario.revision.as_ref()?),
            Action::Apply(number) => {
                source.changes_to(&source.after_remedy(source.require_remedy(*number).ok()?).ok()?.0)
            }
            Action::Rewrite(edit) => source.changes_to(&source.after_edit(edit).ok()?.0),
            _ => None,
        }
    }

    pub fn document(&self) -> &Document {
        &self.scenario.document
    }

    pub fn main_path(&self) -> &str {
        self.document().source().name()
    }

    /// Every decision in scope, by function. It takes long unless `is_decided`.
    pub fn entries(&self) -> &DecisionList {
        &self.decisions.decided().entries
    }

    /// Whether `entries`, `flipped_branches` and `fault` answer at once.
    pub fn is_decided(&self) -> bool {
        self.decisions.is_decided()
    }

    /// Those that some pass would now treat otherwise than the real compile does.
    pub fn flipped_branches(&self) -> &BTreeSet<BranchId> {
        &self.decisions.decided().flipped_branches
    }

    /// Why the stages of a source file cannot be judged. One stage refuses the action that would lead there.
    pub fn fault(&self) -> Option<&Diagnostic> {
        self.decisions.fault()
    }

    /// The open decision's index among the entries, or else one past their end.
    pub fn cursor(&self) -> usize {
        match (&self.subject, &self.focus) {
            (Subject::Stage { cursor }, _) => *cursor,
            (_, focus) => focus.as_ref().and_then(|focus| self.position(&focus.id)).unwrap_or(self.entries().len()),
        }
    }

    /// The open decision as the list has it, which is with its history.
    pub fn listed_result(&self) -> Option<&DecisionResult> {
        Some(&self.entries()[self.position(&self.focus.as_ref()?.id)?].result)
    }

    pub fn id(&self, entry: usize) -> DecisionId {
        self.document().id(&self.entries()[entry].result)
    }

    pub fn total(&self) -> i64 {
        self.focus.as_ref().map_or(0, |focus| focus.walk.total_after(self.taken))
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    fn list(&self) -> &Listed {
        self.listed.get_or_init(|| Listed::new(self.entries(), self.filter, self.cursor()).into())
    }

    /// The entries that the filter lets through, and the current one, in the input's order.
    pub fn listed(&self) -> &[usize] {
        &self.list().indices
    }

    pub fn listed_by_cause(&self) -> &ByCause {
        self.list().by_cause(self.entries())
    }

    /// `listed`, in the order in which the view shows them.
    pub fn order(&self) -> &[usize] {
        if self.view == View::Overview { &self.listed_by_cause().order } else { self.listed() }
    }

    /// The current decision's place in `order`.
    pub fn place(&self) -> Option<usize> {
        let cursor = self.cursor();
        self.order().iter().position(|&entry| entry == cursor)
    }

    pub(super) fn focused(&self) -> Result<Arc<Focus>, Diagnostic> {
        let cause = if self.is_on_source() { "no cost model is open here" } else { "this input has no decisions" };
        self.focus.clone().ok_or_else(|| self.fault().cloned().unwrap_or_else(|| Diagnostic::plain(cause)))
    }

    pub(super) fn position(&self, id: &DecisionId) -> Option<usize> {
        let function = self.document().function_of(id)?;
        let (first, candidates) = self.entries().of(function);
        Some(first + candidates.iter().position(|entry| self.document().is_called(&entry.result, id))?)
    }

    pub(super) fn require(&self, id: &DecisionId) -> Result<usize, Diagnostic> {
        if let Some(fault) = self.fault() {
            return Err(fault.clone());
        }
        self.position(id).ok_or_else(|| {
            let ids: Vec<_> = (0..self.entries().len()).map(|at| self.id(at)).collect();
            let nearest = nearest_word(id.as_str(), ids.iter().map(DecisionId::as_str))
                .map(|id| format!("; the nearest is `{id}`"));
            Diagnostic::plain(format!("there is no decision `{id}`{}", nearest.unwrap_or_default()))
        })
    }

    fn go_to(&mut self, entry: usize) -> Result<(), Diagnostic> {
        let (id, decision) = (self.id(entry), self.entries()[entry].result.decision.clone());
        let Subject::Source(source) = &mut self.subject else { return self.look_at(entry, 0) };
        source.pick_decision(id, &decision, &self.scenario.document);
        self.locate(0);
        Ok(())
    }

    fn pick(&mut self, selector: &BranchSelector) -> Result<(), Diagnostic> {
        if let Subject::Source(source) = &mut self.subject {
            source.pick(selector)?;
            self.locate(0);
            return Ok(());
        }
        let found = self.entries().iter().position(|entry| entry.result.decision.line == selector.line);
        self.look_at(found.ok_or_else(|| Diagnostic::plain(format!("line {} has no decision", selector.line)))?, 0)
    }

    /// Opens an entry of one stage.
    fn look_at(&mut self, entry: usize, taken: usize) -> Result<(), Diagnostic> {
        let focus = if entry < self.entries().len() { Focus::new(&self.scenario, &self.id(entry))? } else { None };
        self.subject = Subject::Stage { cursor: entry };
        self.open(focus.map(Arc::new), taken);
        Ok(())
    }

    /// Opens the branch and the decision that the place in the source stands for, as far as they are known.
    fn locate(&mut self, taken: usize) {
        let wanted = self.source_mut().and_then(SourceState::locate);
        self.open(wanted.and_then(|id| self.focus_for(&id)), taken);
    }

    /// A decision stays open for as long as its own stage meets it, so a knob's turn need ask no other stage.
    fn focus_for(&self, id: &DecisionId) -> Option<Arc<Focus>> {
        if let Some(focus) = self.focus.as_ref().filter(|focus| focus.id == *id && focus.is_of(&self.scenario)) {
            return Some(focus.clone());
        }
        // A stage that cannot be judged is the session's `fault`.
        let focus_on = |id: &DecisionId| Focus::new(&self.scenario, id).ok()?;
        let same = focus_on(id).filter(|focus| self.scenario.scope.shows(&focus.result));
        same.or_else(|| focus_on(&self.id(self.in_another_run(id)?))).map(Arc::new)
    }

    /// A knob can move a decision to another run of its pass, which gives it another id.
    fn in_another_run(&self, id: &DecisionId) -> Option<usize> {
        let (first, entries) = self.entries().of(self.document().function_of(id)?);
        let branch = self.open_branch()?.id;
        let mut decisions = entries.iter().map(|entry| &entry.result.decision);
        Some(first + decisions.position(|decision| id.is_of(decision.pass) && decision.branch() == Some(branch))?)
    }

    fn open(&mut self, focus: Option<Arc<Focus>>, taken: usize) {
        self.taken = taken.min(focus.as_ref().map_or(0, |focus| focus.walk.steps.len()));
        self.focus = focus;
        if self.filter != "all" {
            self.listed.take();
        }
    }

    /// For when the entries have changed: looks at `wanted` if it is still there, or else at what has taken its place.
    fn refocus(&mut self, wanted: Option<&DecisionId>) -> Result<(), Diagnostic> {
        self.listed.take();
        let Subject::Stage { cursor } = self.subject else {
            self.locate(self.taken);
            return Ok(());
        };
        let found = wanted.and_then(|id| self.position(id));
        let stays = found.is_some() && wanted == self.focus.as_ref().map(|focus| &focus.id);
        let nearby = cursor.min(self.entries().len().saturating_sub(1));
        self.look_at(found.unwrap_or(nearby), if stays { self.taken } else { 0 })
    }

    /// Decides the whole file again.
    pub(super) fn enter(&mut self, mut scenario: Arc<Scenario>, wanted: Option<&DecisionId>) -> Result<(), Diagnostic> {
        if let Some(source) = self.source() {
            scenario = source.with_latest_stages(scenario)?;
        }
        scenario.scope.check(&scenario.document, &scenario.settings)?;
        self.replace_decisions(self.decisions.followed_by(scenario.clone()), scenario, wanted)
    }

    fn replace_decisions(
        &mut self,
        decisions: LazyDecisions,
        scenario: Arc<Scenario>,
        wanted: Option<&DecisionId>,
    ) -> Result<(), Diagnostic> {
        match (&mut self.subject, &scenario.revision) {
            (Subject::Source(source), Some(revision)) => source.revision = revision.clone(),
            _ => decisions.fault().map_or(Ok(()), |fault| Err(fault.clone()))?,
        }
        self.decisions = decisions.into();
        self.scenario = scenario;
        self.refocus(wanted)
    }

    pub(super) fn undo_entry(&self) -> UndoEntry {
        let decision = self.focus.as_ref().map(|focus| focus.id.clone());
        let place = self.source().map(|source| source.place.clone()).unwrap_or_default();
        UndoEntry { scenario: self.scenario.clone(), decision, place }
    }

    pub(super) fn remember(&mut self, entry: UndoEntry) {
        self.past.push(entry);
        self.future.clear();
    }

    fn change(&mut self, scenario: Scenario) -> Result<(), Diagnostic> {
        let before = self.undo_entry();
        self.enter(scenario.into(), before.decision.as_ref())?;
        self.remember(before);
        Ok(())
    }

    fn revise(&mut self, scenario: Scenario, place: Place) -> Result<(), Diagnostic> {
        let before = self.undo_entry();
        self.require_source()?.place = place;
        self.taken = 0;
        self.enter(scenario.into(), None)?;
        self.remember(before);
        Ok(())
    }

    fn apply_remedy(&mut self, number: usize) -> Result<(), Diagnostic> {
        let source = self.require_source()?;
        let remedy = source.require_remedy(number)?;
        let (revision, place) = source.after_remedy(remedy)?;
        let options: Vec<_> = remedy.flags.iter().map(|flag| flag.trim_start_matches("-Cllvm-args=").into()).collect();
        let mut scenario = self.scenario.revised(revision.into())?;
        set_knobs(&mut scenario.settings, &knobs_among(&options))?;
        self.revise(scenario, place)
    }

    fn reload(&mut self, text: &str) -> Result<(), Diagnostic> {
        if self.is_on_source() {
            return Err(Diagnostic::plain("a source file is changed by `rewrite`, not by `reload`"));
        }
        let scenario = self.scenario.with_text(text.into())?;
        self.change(Scenario { unedited: scenario.document.clone(), ..scenario })
    }

    /// With no `id`, it is for the open decision, which is known without the others.
    fn choose(&mut self, choice: Choice, id: Option<&DecisionId>) -> Result<(), Diagnostic> {
        let mut scenario = Scenario::clone(&self.scenario);
        let result = match id.filter(|&id| self.focus.as_ref().is_none_or(|focus| focus.id != *id)) {
            Some(id) => self.entries()[self.require(id)?].result.clone(),
            None => self.focused()?.result.clone(),
        };
        let id = self.document().id(&result);
        if choice == Choice::Force && result.decision.legal != Some(true) {
            let cause = Focus::new(&scenario, &id)?.and_then(|focus| focus.forbidden_by);
            let cause = cause.unwrap_or_else(|| "it is not known to be legal".into());
            return Err(Diagnostic::plain(format!("cannot force this rewrite: {cause}")));
        }
        scenario.choices.by_id.insert_mut(id, choice);
        let (scenario, before) = (Arc::new(scenario), self.undo_entry());
        let decisions = self.decisions.with_choice_in(result.function, scenario.clone());
        self.replace_decisions(decisions, scenario, before.decision.as_ref())?;
        self.remember(before);
        Ok(())
    }

    fn travel(&mut self, back: bool) -> Result<(), Diagnostic> {
        let (from, word) = if back { (&self.past, "undo") } else { (&self.future, "redo") };
        let entry = from.last().cloned().ok_or_else(|| Diagnostic::plain(format!("nothing to {word}")))?;
        let mut left = self.undo_entry();
        if let Some(source) = self.source_mut() {
            source.place = entry.place.clone();
        }
        self.enter(entry.scenario.clone(), entry.decision.as_ref())?;
        // Lines may have moved between two revisions. Otherwise the way back leads to what was changed.
        if !self.is_on_source() || left.scenario.has_same_input(&entry.scenario) {
            left = UndoEntry { scenario: left.scenario, ..entry };
        }
        let (from, to) = if back { (&mut self.past, &mut self.future) } else { (&mut self.future, &mut self.past) };
        from.pop();
        to.push(left);
        Ok(())
    }

    fn set(&mut self, pairs: &[(String, String)]) -> Result<(), Diagnostic> {
        let mut scenario = Scenario::clone(&self.scenario);
        // A release takes back any chosen model, so it goes first.
        let (releases, others): (Vec<_>, Vec<_>) = pairs.iter().partition(|(name, _)| name == "llvm");
        for (name, value) in releases.into_iter().chain(others) {
            assign(&mut scenario.settings, name, value).map_err(Diagnostic::plain)?;
        }
        self.change(scenario)
    }

    fn edit(&mut self, function: &str, text: &str) -> Result<(), Diagnostic> {
        let document = self.document();
        let found = document.function_called(function);
        let found = found.ok_or_else(|| Diagnostic::plain(format!("there is no function `{function}`")))?;
        let (whole, span) = (document.source().text(), document.program().functions()[found].span);
        let mut text = text.to_string();
        if !text.is_empty() && !text.ends_with('\n') && (span.end as usize) < whole.len() {
            text.push_str(document.source().newline());
        }
        self.change(self.scenario.with_text(apply_edits(
            whole,
            Span::new(0, whole.len()),
            vec![Edit::replace(span, text)],
        ))?)
    }

    /// On source, a word for branches narrows their list, and one for decisions narrows the overview.
    fn set_filter(&mut self, typed: &str) -> Result<(), Diagnostic> {
        let fixed = Verdict::ALL.map(Verdict::word).into_iter().chain(Choice::ALL.map(Choice::word));
        let causes = PASSES.iter().flat_map(|pass| pass.causes.iter().map(|cause| cause.word).chain([pass.name]));
        let for_decisions: Vec<_> = fixed.chain(["all", "flipped"]).chain(causes).collect();
        let for_branches = if self.is_on_source() { &BRANCH_TAGS[..] } else { &[] };
        let words = [&for_decisions, for_branches].concat();
        let word = choose_word("verdict or cause", typed, words, |word| word).map_err(Diagnostic::plain)?;
        self.filter = if for_decisions.contains(&word) { word } else { "all" };
        if let Some(source) = self.source_mut() {
            source.filter = BRANCH_TAGS.into_iter().find(|&tag| tag == word);
        }
        self.listed.take();
        Ok(())
    }

    /// What there is to expect just now.
    pub(super) fn observed(&self) -> Expectation {
        let decision = self.focus.as_ref().map(|focus| &focus.result.decision);
        Expectation {
            verdict: decision.map(|decision| decision.verdict),
            cause: decision.map(|decision| decision.cause.word.into()),
            total: decision.map(|_| self.total()),
            form: self.open_branch().map(|branch| branch.form),
        }
    }

    pub fn check(&self, expected: &Expectation) -> Result<(), Diagnostic> {
        let found = self.observed().pairs();
        let mut differences = Vec::new();
        for (what, wanted) in expected.pairs() {
            match found.iter().find(|(key, _)| *key == what) {
                Some((_, found)) if *found == wanted => {}
                Some((_, found)) => differences.push(format!("{what} {wanted}, but it is {found}")),
                None => differences.push(format!("{what} {wanted}, but there is none here")),
            }
        }
        if differences.is_empty() {
            return Ok(());
        }
        let decision = self.focus.as_ref().map(|focus| focus.id.to_string());
        let subject = decision.or_else(|| Some(self.open_branch()?.location.to_string()));
        let subject = subject.unwrap_or_else(|| self.main_path().into());
        Err(Diagnostic::plain(format!("{subject}: expected {}", differences.join("; and "))))
    }
}

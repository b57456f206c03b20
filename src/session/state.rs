//! The state of a session, and what each action does to it.

use std::sync::{Arc, OnceLock};

use super::branch_list::BRANCH_TAGS;
use super::entries::DecisionList;
use super::lazy_decisions::LazyDecisions;
use super::listing::{ByCause, Listed};
use super::setup::assign;
use super::source_state::{Place, SourceState};
use super::{Action, CompileResults, Expectation, Focus, Question, Scenario, View};
use crate::engine::{Choice, DecisionResult, Document};
use crate::model::{DecisionId, Verdict};
use crate::passes::PASSES;
use crate::text::{Diagnostic, Edit, Span, apply_edits, choose_word, nearest_word};

/// A scenario, and where to look on coming back to it.
#[derive(Clone)]
pub(super) struct UndoEntry {
    pub scenario: Arc<Scenario>,
    pub decision: Option<DecisionId>,
    place: Place,
}

#[derive(Clone)]
pub struct Session {
    pub scenario: Arc<Scenario>,
    /// On source, the source state's decision list stands in for these two.
    pub(super) entries: DecisionList,
    cursor: usize,
    pub focus: Option<Arc<Focus>>,
    /// How many steps of the focus's walk are taken.
    pub taken: usize,
    pub view: View,
    /// The release or model that the view `Compare` shows, if one was named.
    pub rival: Option<String>,
    pub filter: String,
    pub narration: String,
    /// Nothing has been done since the note, so it is about what comes next.
    is_note_new: bool,
    pub question: Option<Question>,
    /// Used only on source.
    pub source_state: SourceState,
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
        let mut session = Self {
            scenario: scenario.into(),
            entries: DecisionList::default(),
            cursor: 0,
            focus: None,
            taken: 0,
            view: View::Code,
            rival: None,
            filter: "all".into(),
            narration: String::new(),
            is_note_new: false,
            question: None,
            source_state: SourceState { known, ..SourceState::default() },
            listed: OnceLock::new(),
            past: Vec::new(),
            future: Vec::new(),
        };
        session.scenario = session.with_latest_stages(session.scenario.clone())?;
        session.scenario.scope.check(&session.scenario.document, &session.scenario.settings)?;
        if session.revision().is_some() {
            session.source_state.lazy_decisions = Some(LazyDecisions::new(session.scenario.clone()).into());
        } else {
            session.entries = session.decide_afresh(&session.scenario)?;
        }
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
            Action::Goto(id) if self.revision().is_some() => self.pin(self.require(id)?),
            Action::Goto(id) => self.look_at(self.require(id)?, 0)?,
            Action::Pick(selector) => self.pick(selector)?,
            Action::Stop(number) => self.halt_at(*number)?,
            Action::Remedy(number) => drop(self.require_remedy(*number)?),
            Action::Apply(number) => self.apply_remedy(*number)?,
            Action::Rewrite(edit) => self.rewrite(edit)?,
            Action::Sort(sort) => {
                self.source_state.sort = *sort;
                self.source_state.sorted.take();
            }
            Action::Step(count) => {
                let steps = self.focused()?.walk.steps.len();
                self.taken = self.taken.saturating_add_signed(*count as isize).min(steps);
            }
            Action::Continue => self.taken = self.focused()?.walk.steps_to_verdict(),
            Action::Expect(expected) => return self.check(expected),
            Action::Set(pairs) => self.set(pairs)?,
            Action::Choose(choice, id) => self.choose(*choice, id.as_ref())?,
            Action::Undo => self.travel(true)?,
            Action::Redo => self.travel(false)?,
            Action::Edit { function, text } => self.edit(function, text)?,
            Action::Reload(_) if self.revision().is_some() => {
                return Err(Diagnostic::plain("a source file is changed by `rewrite`, not by `reload`"));
            }
            Action::Reload(text) => {
                let scenario = self.scenario.with_text(text.clone())?;
                self.change(Scenario { unedited: scenario.document.clone(), ..scenario })?;
            }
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
        match action {
            Remedy(number) => self.source_state.remedy = Some(number - 1),
            Say(_) | Ask(_) | Sort(_) | Filter(_) => {}
            _ => self.source_state.remedy = None,
        }
    }

    pub fn document(&self) -> &Document {
        &self.scenario.document
    }

    /// Every decision in scope, by function. It takes long unless `is_decided`.
    pub fn entries(&self) -> &DecisionList {
        self.source_state
            .lazy_decisions
            .as_ref()
            .map_or(&self.entries, |lazy_decisions| &lazy_decisions.decided().entries)
    }

    /// The open decision's index among the entries, or else one past their end.
    pub fn cursor(&self) -> usize {
        if self.revision().is_none() {
            return self.cursor;
        }
        self.focus.as_ref().and_then(|focus| self.position(&focus.id)).unwrap_or(self.entries().len())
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

    /// The scenario that an undo, or else a redo, leads to.
    pub(super) fn neighbour(&self, back: bool) -> Option<&Arc<Scenario>> {
        Some(&if back { &self.past } else { &self.future }.last()?.scenario)
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    fn list(&self) -> &Listed {
        self.listed.get_or_init(|| Listed::new(self.entries(), &self.filter, self.cursor()).into())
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
        let cause =
            if self.revision().is_some() { "no cost model is open here" } else { "this input has no decisions" };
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
            let nearest = nearest_word(id, ids.iter().map(|id| &**id)).map(|id| format!("; the nearest is `{id}`"));
            Diagnostic::plain(format!("there is no decision `{id}`{}", nearest.unwrap_or_default()))
        })
    }

    pub(super) fn look_at(&mut self, entry: usize, taken: usize) -> Result<(), Diagnostic> {
        let focus = if entry < self.entries.len() { self.scenario.explain(&self.id(entry))? } else { None };
        self.cursor = entry;
        self.open(focus.map(Arc::new), taken);
        Ok(())
    }

    pub(super) fn open(&mut self, focus: Option<Arc<Focus>>, taken: usize) {
        self.taken = taken.min(focus.as_ref().map_or(0, |focus| focus.walk.steps.len()));
        self.focus = focus;
        if self.filter != "all" {
            self.listed.take();
        }
    }

    /// For when the entries have changed: looks at `wanted` if it is still there, or else at what has taken its place.
    pub(super) fn refocus(&mut self, wanted: Option<&DecisionId>) -> Result<(), Diagnostic> {
        self.listed.take();
        if self.revision().is_some() {
            self.locate(self.taken);
            return Ok(());
        }
        let found = wanted.and_then(|id| self.position(id));
        let stays = found.is_some() && wanted == self.focus.as_ref().map(|focus| &focus.id);
        let nearby = self.cursor.min(self.entries.len().saturating_sub(1));
        self.look_at(found.unwrap_or(nearby), if stays { self.taken } else { 0 })
    }

    /// Decides the whole file again.
    pub(super) fn enter(&mut self, scenario: Arc<Scenario>, wanted: Option<&DecisionId>) -> Result<(), Diagnostic> {
        let scenario = self.with_latest_stages(scenario)?;
        scenario.scope.check(&scenario.document, &scenario.settings)?;
        if let Some(lazy_decisions) = &mut self.source_state.lazy_decisions {
            *lazy_decisions = lazy_decisions.followed_by(scenario.clone()).into();
        } else if Arc::ptr_eq(&scenario.document, &self.scenario.document) && scenario.scope == self.scenario.scope {
            if let Err(error) = self.entries.renew(|function, before| scenario.entries(function, before)) {
                self.entries.renew(|function, _| self.scenario.entries(function, &[]))?;
                return Err(error);
            }
        } else {
            self.entries = self.decide_afresh(&scenario)?;
        }
        self.scenario = scenario;
        self.refocus(wanted)
    }

    /// The entries of another text, held against those of the functions that have the same keys here.
    fn decide_afresh(&self, scenario: &Scenario) -> Result<DecisionList, Diagnostic> {
        scenario.all_entries(|key| {
            let earlier = self.document().function_called(key);
            Ok(earlier.map_or(&[][..], |was| self.entries.of(was).1).into())
        })
    }

    pub(super) fn moment(&self) -> UndoEntry {
        let decision = self.focus.as_ref().map(|focus| focus.id.clone());
        UndoEntry { scenario: self.scenario.clone(), decision, place: self.source_state.place.clone() }
    }

    pub(super) fn remember(&mut self, moment: UndoEntry) {
        self.past.push(moment);
        self.future.clear();
    }

    pub(super) fn change(&mut self, scenario: Scenario) -> Result<(), Diagnostic> {
        let before = self.moment();
        self.enter(scenario.into(), before.decision.as_ref())?;
        self.remember(before);
        Ok(())
    }

    fn travel(&mut self, back: bool) -> Result<(), Diagnostic> {
        let (from, word) = if back { (&self.past, "undo") } else { (&self.future, "redo") };
        let moment = from.last().cloned().ok_or_else(|| Diagnostic::plain(format!("nothing to {word}")))?;
        let mut left = self.moment();
        self.source_state.place = moment.place.clone();
        self.enter(moment.scenario.clone(), moment.decision.as_ref())?;
        // Lines may have moved between two revisions. Otherwise the way back leads to what was changed.
        if left.scenario.revision.is_none() || left.scenario.has_same_input(&moment.scenario) {
            left = UndoEntry { scenario: left.scenario, ..moment };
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
        let for_branches = if self.revision().is_some() { &BRANCH_TAGS[..] } else { &[] };
        let words = [&for_decisions, for_branches].concat();
        let word = choose_word("verdict or cause", typed, words, |word| word).map_err(Diagnostic::plain)?;
        self.filter = if for_decisions.contains(&word) { word } else { "all" }.into();
        self.source_state.filter = for_branches.contains(&word).then_some(word);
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

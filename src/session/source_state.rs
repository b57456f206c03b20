//! A session on source: which branch is open, which stop of its story, and what the compiler is still to be asked.

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock, OnceLock};

use super::branch_list::Sort;
use super::lazy_decisions::LazyDecisions;
use super::{
    Action, CompileResults, Compiled, Focus, LineEdit, Query, Response, Revision, RevisionKey, Scenario, Session, View,
};
use crate::compile::{BranchSelector, BranchSummary, BranchTable, knobs_among};
use crate::engine::{Document, Scope, set_knobs};
use crate::model::{BranchId, DecisionId, Settings};
use crate::render::advice_view::{AdviceView, RemedyView};
use crate::render::story_view::{StopView, StoryView};
use crate::stages::Capture;
use crate::syntax::source::SourceFile;
use crate::text::{Diagnostic, Source, plural};

static NOTHING_YET: LazyLock<Compiled> = LazyLock::new(Compiled::default);

#[derive(Clone, Default)]
pub struct SourceState {
    pub known: CompileResults,
    pub(super) place: Place,
    /// The position of the open branch in the branch table.
    pub branch: Option<usize>,
    /// The remedy that is being looked at.
    pub remedy: Option<usize>,
    pub sort: Sort,
    /// The one kind of branch that is listed. None lists them all.
    pub filter: Option<&'static str>,
    /// The branch table's positions in the order of `sort`. Emptied whenever it may have changed.
    pub(super) sorted: OnceLock<Arc<[usize]>>,
    pub(super) lazy_decisions: Option<Arc<LazyDecisions>>,
}

pub struct FileChanges {
    /// Of the revision as it is, and as it would be.
    pub keys: [RevisionKey; 2],
    /// Each as it is and as it would be.
    pub files: Vec<[Arc<Source>; 2]>,
}

/// Where the user is, in terms that hold before the compile is done.
#[derive(Clone, Default)]
pub(super) struct Place {
    /// None stands for the branch that matters most.
    selector: Option<BranchSelector>,
    halt: StopSelection,
}

#[derive(Clone, Default)]
enum StopSelection {
    #[default]
    Deciding,
    Stop(usize),
    /// It need not be one of the story's.
    Decision(DecisionId),
}

impl Scenario {
    /// A source file, of which nothing is compiled yet.
    pub fn of_source(main: Arc<Source>, settings: Settings, scope: Scope) -> Result<Self, Diagnostic> {
        // Which functions there are is the branch table's business.
        let scope = Scope { function: None, ..scope };
        let document = no_stages(&main)?;
        Ok(Self { revision: Some(Revision::new(main).into()), ..Self::new(document, settings, scope) })
    }

    fn revised(&self, revision: Revision) -> Result<Self, Diagnostic> {
        let document = no_stages(&revision.main.source)?;
        Ok(Self { revision: Some(revision.into()), unedited: document.clone(), document, ..self.clone() })
    }

    /// The settings of the real compile, where the stages tell them.
    pub(super) fn as_compiled(&self) -> Option<Settings> {
        let capture = self.document.capture().filter(|capture| !capture.compiler.is_empty())?;
        let mut settings = Settings { release: capture.llvm, mcpu: self.settings.mcpu.clone(), ..Settings::default() };
        set_knobs(&mut settings, &capture.knobs).ok()?;
        Some(settings)
    }

    /// Whether a knob, a model or the release is not that of the real compile.
    pub fn is_what_if(&self) -> bool {
        self.as_compiled().is_some_and(|real| real != self.settings)
    }
}

fn no_stages(main: &Source) -> Result<Arc<Document>, Diagnostic> {
    Document::open(Source::new(main.name(), Capture::default().write("", [])).into(), None).map(Arc::new)
}

impl Session {
    pub fn revision(&self) -> Option<&Arc<Revision>> {
        self.scenario.revision.as_ref()
    }

    pub fn compiled(&self) -> &Compiled {
        self.revision().and_then(|revision| self.source_state.known.get(&revision.key)).unwrap_or(&NOTHING_YET)
    }

    pub fn branch_table(&self) -> Option<&BranchTable> {
        self.compiled().branch_table.as_deref()
    }

    pub fn main_path(&self) -> &str {
        self.document().source().name()
    }

    pub fn file(&self, path: &str) -> Option<&Arc<SourceFile>> {
        self.file_in(self.revision()?, path)
    }

    fn file_in<'s>(&'s self, revision: &'s Revision, path: &str) -> Option<&'s Arc<SourceFile>> {
        revision.file(path).or_else(|| self.source_state.known.get(&revision.key)?.files.get(path))
    }

    /// What an action would do to the source files. None where it leaves the revision alone, or is refused.
    pub fn file_changes(&self, action: &Action) -> Option<FileChanges> {
        let before = self.revision()?;
        let after = match action {
            Action::Undo | Action::Redo => self.neighbour(*action == Action::Undo)?.revision.clone()?,
            Action::Apply(_) | Action::Rewrite(_) => {
                let mut after = self.clone();
                after.apply(action).ok()?;
                after.revision()?.clone()
            }
            _ => return None,
        };
        let paths: BTreeSet<_> = before.files().chain(after.files()).map(|file| file.source.name()).collect();
        let texts =
            |path| Some([self.file_in(before, path)?.source.clone(), self.file_in(&after, path)?.source.clone()]);
        let files = paths.into_iter().filter_map(texts).filter(|[old, new]| old.text() != new.text()).collect();
        let keys = [before.key, after.key];
        (before.key != after.key).then_some(FileChanges { keys, files })
    }

    pub fn open_branch(&self) -> Option<&BranchSummary> {
        self.branch_table()?.branches.get(self.source_state.branch?)
    }

    /// Where the open branch is, or was before an edit.
    pub fn selector(&self) -> Option<&BranchSelector> {
        self.source_state.place.selector.as_ref()
    }

    pub fn story(&self) -> Option<&StoryView> {
        self.compiled().stories.get(&self.open_branch()?.id).map(Arc::as_ref)
    }

    pub fn advice(&self) -> Option<&AdviceView> {
        self.compiled().advice.get(&self.open_branch()?.id).map(Arc::as_ref)
    }

    /// The open stop, with its position in the story.
    pub fn stop(&self) -> Option<(usize, &StopView)> {
        let story = self.story()?;
        let at = match &self.source_state.place.halt {
            StopSelection::Deciding => story.deciding,
            StopSelection::Stop(at) => *at,
            StopSelection::Decision(id) => story.stops.iter().position(|stop| stop.decision.as_ref() == Some(id))?,
        };
        Some((at, story.stops.get(at)?))
    }

    pub fn remedy(&self) -> Option<&RemedyView> {
        self.advice()?.remedies.get(self.source_state.remedy?)
    }

    /// Whether `entries`, `flipped_branches` and `fault` answer at once.
    pub fn is_decided(&self) -> bool {
        self.source_state.lazy_decisions.as_ref().is_none_or(|lazy_decisions| lazy_decisions.is_decided())
    }

    /// Those that some pass would now treat otherwise than the real compile does.
    pub fn flipped_branches(&self) -> &BTreeSet<BranchId> {
        static NONE: BTreeSet<BranchId> = BTreeSet::new();
        self.source_state
            .lazy_decisions
            .as_ref()
            .map_or(&NONE, |lazy_decisions| &lazy_decisions.decided().flipped_branches)
    }

    /// Why the stages of a source file cannot be judged. Other inputs refuse the action that would lead there.
    pub fn fault(&self) -> Option<&Diagnostic> {
        self.source_state.lazy_decisions.as_ref()?.fault()
    }

    /// The most pressing thing that is not known yet.
    pub fn want(&self) -> Option<Query> {
        let compiled = self.compiled();
        if self.revision().is_none() || !compiled.compile_errors.is_empty() {
            return None;
        }
        if compiled.branch_table.is_none() {
            return Some(Query::BranchTable);
        }
        let branch = self.open_branch().map(|branch| branch.id);
        if self.story().is_none() && branch.is_some() {
            return branch.map(Query::Story);
        }
        let mut coverage = compiled.coverage.clone();
        let told = self.story().into_iter().flat_map(|story| &story.stops).filter_map(|stop| stop.decision.as_ref());
        let needed = told.chain(self.scenario.choices.by_id.keys());
        coverage.decisions.extend(needed.filter(|id| self.document().function_of(id).is_none()).cloned());
        coverage.is_whole |= matches!(self.view, View::Overview | View::Sweep);
        if coverage == compiled.coverage && self.advice().is_none() && branch.is_some() {
            return branch.map(Query::Advice);
        }
        // Then the list can show what else a knob flips.
        coverage.is_whole |= coverage == compiled.coverage && self.scenario.is_what_if();
        (coverage != compiled.coverage).then_some(Query::Stages(coverage))
    }

    pub fn learn(&mut self, key: RevisionKey, fact: Response) -> Result<(), Diagnostic> {
        let compiled = self.source_state.known.get(&key).unwrap_or(&NOTHING_YET).with(fact);
        self.source_state.known.insert_mut(key, compiled);
        if self.revision().is_none_or(|revision| revision.key != key) {
            return Ok(());
        }
        let scenario = self.with_latest_stages(self.scenario.clone())?;
        if !Arc::ptr_eq(&scenario, &self.scenario) {
            scenario.scope.check(&scenario.document, &scenario.settings)?;
            self.source_state.lazy_decisions = self
                .source_state
                .lazy_decisions
                .as_ref()
                .map(|lazy_decisions| lazy_decisions.with_stages_of(scenario.clone()).into());
            self.scenario = scenario;
        }
        self.refocus(None)
    }

    /// An edit of a stage, which only a session of format 1 can hold, keeps its own.
    pub(super) fn with_latest_stages(&self, scenario: Arc<Scenario>) -> Result<Arc<Scenario>, Diagnostic> {
        let Some(revision) = scenario.revision.as_ref().filter(|_| Arc::ptr_eq(&scenario.document, &scenario.unedited))
        else {
            return Ok(scenario);
        };
        let document = match self.source_state.known.get(&revision.key).and_then(|compiled| compiled.stages.clone()) {
            Some(latest) if !Arc::ptr_eq(&latest, &scenario.document) => latest,
            None if !scenario.document.all_functions().is_empty() => no_stages(&revision.main.source)?,
            _ => return Ok(scenario),
        };
        Ok(Scenario { unedited: document.clone(), document, ..Scenario::clone(&scenario) }.into())
    }

    /// Finds the branch and the decision that the place stands for, as far as they are known.
    pub(super) fn locate(&mut self, taken: usize) {
        self.source_state.sorted.take();
        let first = |branch_table: &BranchTable| {
            (0..branch_table.branches.len()).min_by_key(|&at| branch_table.branches[at].rank())
        };
        self.source_state.branch = self.branch_table().and_then(|branch_table| match self.selector() {
            Some(selector) => branch_table.find(selector, self.main_path()),
            None => first(branch_table),
        });
        let wanted = match &self.source_state.place.halt {
            StopSelection::Decision(id) => Some(id),
            _ => self.stop().and_then(|(_, stop)| stop.decision.as_ref()),
        };
        let focus = wanted.and_then(|id| self.focus_for(id));
        self.open(focus, taken);
    }

    /// A decision stays open for as long as its own stage meets it, so a knob's turn need ask no other stage.
    fn focus_for(&self, id: &DecisionId) -> Option<Arc<Focus>> {
        if let Some(focus) = self.focus.as_ref().filter(|focus| focus.id == *id && focus.is_of(&self.scenario)) {
            return Some(focus.clone());
        }
        // A stage that cannot be judged is the decision list's `fault`.
        let explain = |id: &DecisionId| self.scenario.explain(id).ok()?;
        let own = explain(id).filter(|focus| self.scenario.scope.shows(&focus.result));
        own.or_else(|| explain(&self.id(self.heir_of(id)?))).map(Arc::new)
    }

    /// A knob can move a decision to another run of its pass, which gives it another id.
    fn heir_of(&self, id: &DecisionId) -> Option<usize> {
        let function = self.document().function_of(id)?;
        let (first, entries) = self.entries().of(function);
        let branch = self.open_branch()?.id;
        let mut decisions = entries.iter().map(|entry| &entry.result.decision);
        let pass = id.split(':').next()?;
        Some(first + decisions.position(|decision| decision.pass.name == pass && decision.branch() == Some(branch))?)
    }

    fn require_branch_table(&self) -> Result<&BranchTable, Diagnostic> {
        let cause = if self.revision().is_some() { "this text has not been compiled" } else { NO_SOURCE };
        self.branch_table().ok_or_else(|| Diagnostic::plain(cause))
    }

    pub(super) fn pick(&mut self, selector: &BranchSelector) -> Result<(), Diagnostic> {
        if self.revision().is_none() {
            return self.pick_by_line(selector);
        }
        let branch_table = self.require_branch_table()?;
        if branch_table.find(selector, self.main_path()).is_none() {
            let line = |at: usize| format!("; the nearest is on line {}", branch_table.branches[at].location.line);
            let nearest = branch_table.nearest(selector, self.main_path()).map(line).unwrap_or_default();
            let path = branch_table.path_of(selector, self.main_path());
            return Err(Diagnostic::plain(format!("line {} of {path} has no branch{nearest}", selector.line)));
        }
        self.source_state.place = Place { selector: Some(selector.clone()), halt: StopSelection::Deciding };
        self.locate(0);
        Ok(())
    }

    fn pick_by_line(&mut self, selector: &BranchSelector) -> Result<(), Diagnostic> {
        let found = self.entries().iter().position(|entry| entry.result.decision.line == selector.line);
        self.look_at(found.ok_or_else(|| Diagnostic::plain(format!("line {} has no decision", selector.line)))?, 0)
    }

    /// Opens a decision, with the branch that it is about.
    pub(super) fn pin(&mut self, entry: usize) {
        let decision = &self.entries()[entry].result.decision;
        let main = self.main_path();
        let of_branch = |branch_table: &BranchTable| {
            Some(branch_table.selector_of(branch_table.position(decision.branch()?)?, main))
        };
        let path = Some(self.document().path_of(decision)).filter(|path| *path != main).map(String::from);
        let selector = self.branch_table().and_then(of_branch).unwrap_or(BranchSelector {
            path,
            line: decision.line,
            ..BranchSelector::default()
        });
        self.source_state.place = Place { selector: Some(selector), halt: StopSelection::Decision(self.id(entry)) };
        self.locate(0);
    }

    /// `number` counts from 1.
    pub(super) fn halt_at(&mut self, number: usize) -> Result<(), Diagnostic> {
        self.require_branch_table()?;
        let stops = self.story().ok_or_else(|| Diagnostic::plain("this branch has no story yet"))?.stops.len();
        if !(1..=stops).contains(&number) {
            return Err(Diagnostic::plain(format!("this story has {}, and no stop {number}", plural(stops, "stop"))));
        }
        self.source_state.place.halt = StopSelection::Stop(number - 1);
        self.locate(0);
        Ok(())
    }

    /// `number` counts from 1.
    pub(super) fn require_remedy(&self, number: usize) -> Result<&RemedyView, Diagnostic> {
        self.require_branch_table()?;
        let advice = self.advice().ok_or_else(|| Diagnostic::plain("no remedy has been tried on this branch yet"))?;
        let found = number.checked_sub(1).and_then(|at| advice.remedies.get(at));
        found.ok_or_else(|| match advice.remedies.len() {
            0 => Diagnostic::plain("no remedy was found for this branch"),
            last => Diagnostic::plain(format!("there is no remedy {number}; the last is {last}")),
        })
    }

    pub(super) fn apply_remedy(&mut self, number: usize) -> Result<(), Diagnostic> {
        let remedy = self.require_remedy(number)?;
        let mut revision = self.revision().ok_or_else(|| Diagnostic::plain(NO_SOURCE))?.with_flags(&remedy.flags);
        if let Some(rewrite) = &remedy.rewrite {
            let lacks = || Diagnostic::plain(format!("this session does not hold {}", rewrite.path));
            revision = revision.with_file(rewrite.made_on(&self.file(&rewrite.path).ok_or_else(lacks)?.source));
        }
        let mut scenario = self.scenario.revised(revision)?;
        let options: Vec<_> = remedy.flags.iter().map(|flag| flag.trim_start_matches("-Cllvm-args=").into()).collect();
        set_knobs(&mut scenario.settings, &knobs_among(&options))?;
        self.revise(scenario, self.own_selector())
    }

    pub(super) fn rewrite(&mut self, edit: &LineEdit) -> Result<(), Diagnostic> {
        let revision = self.revision().ok_or_else(|| Diagnostic::plain(NO_SOURCE))?;
        let path = edit.path.as_deref().unwrap_or(self.main_path());
        // A header that holds no code is not known until it changes.
        let unknown = Source::new(path, "");
        let old = self.file(path).map_or(&unknown, |file| &file.source);
        let scenario = self.scenario.revised(revision.with_file(edit.made_on(old)?))?;
        let mut selector = self.own_selector();
        if let Some(selector) = selector.as_mut().filter(|selector| selector.path == edit.path) {
            selector.line = edit.moved(selector.line);
        }
        self.revise(scenario, selector)
    }

    /// The open branch's selector, also where it is open only because it matters most.
    fn own_selector(&self) -> Option<BranchSelector> {
        let found = self
            .branch_table()
            .zip(self.source_state.branch)
            .map(|(branch_table, at)| branch_table.selector_of(at, self.main_path()));
        found.or_else(|| self.selector().cloned())
    }

    fn revise(&mut self, scenario: Scenario, selector: Option<BranchSelector>) -> Result<(), Diagnostic> {
        let before = self.moment();
        self.source_state.place = Place { selector, halt: StopSelection::Deciding };
        self.taken = 0;
        self.enter(scenario.into(), None)?;
        self.remember(before);
        Ok(())
    }
}

const NO_SOURCE: &str = "this input is not a source file";

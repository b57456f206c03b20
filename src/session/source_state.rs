//! A session on source: what the compiler has said, which branch is open, and which stop of its story.

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use super::branch_list::{Sort, has_tag, sorted};
use super::{CompileResults, Compiled, Query, Response, View};
use crate::compile::{BranchSelector, BranchSummary, BranchTable, LineEdit, Revision, RevisionKey};
use crate::engine::{Document, Scenario};
use crate::model::{BranchId, Decision, DecisionId};
use crate::render::advice_view::{AdviceView, RemedyView};
use crate::render::story_view::{StopView, StoryView};
use crate::syntax::source::SourceFile;
use crate::text::{Diagnostic, Source, plural};

pub(super) static NOTHING_YET: LazyLock<Compiled> = LazyLock::new(Compiled::default);

#[derive(Clone)]
pub struct SourceState {
    /// That of the session's scenario.
    pub(super) revision: Arc<Revision>,
    pub known: CompileResults,
    pub(super) place: Place,
    /// The position of the open branch in the branch table.
    pub branch: Option<usize>,
    /// The remedy that is being looked at.
    pub remedy: Option<usize>,
    pub sort: Sort,
    /// The one kind of branch that is listed. None lists them all.
    pub filter: Option<&'static str>,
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
    /// None stands for the first by `BranchSummary::rank`. Stored sessions depend on that.
    selector: Option<BranchSelector>,
    stop: StopSelection,
}

#[derive(Clone, Default)]
enum StopSelection {
    #[default]
    Deciding,
    Stop(usize),
    /// It need not be one of the story's.
    Decision(DecisionId),
}

impl Place {
    pub fn at(selector: Option<BranchSelector>) -> Self {
        Self { selector, stop: StopSelection::Deciding }
    }
}

impl SourceState {
    pub(super) fn new(revision: Arc<Revision>, known: CompileResults) -> Self {
        Self {
            revision,
            known,
            place: Place::default(),
            branch: None,
            remedy: None,
            sort: Sort::default(),
            filter: None,
        }
    }

    pub fn compiled(&self) -> &Compiled {
        self.known.get(&self.revision.key).unwrap_or(&NOTHING_YET)
    }

    pub fn branch_table(&self) -> Option<&BranchTable> {
        self.compiled().branch_table.as_deref()
    }

    fn main_path(&self) -> &str {
        self.revision.main_path()
    }

    pub fn file(&self, path: &str) -> Option<&Arc<SourceFile>> {
        self.file_in(&self.revision, path)
    }

    fn file_in<'s>(&'s self, revision: &'s Revision, path: &str) -> Option<&'s Arc<SourceFile>> {
        revision.file(path).or_else(|| self.known.get(&revision.key)?.files.get(path))
    }

    /// None where `after` is the present revision.
    pub(super) fn changes_to(&self, after: &Revision) -> Option<FileChanges> {
        let before = &self.revision;
        if before.key == after.key {
            return None;
        }
        let paths: BTreeSet<_> = before.files().chain(after.files()).map(|file| file.source.name()).collect();
        let texts = |path| Some([self.file(path)?.source.clone(), self.file_in(after, path)?.source.clone()]);
        let files = paths.into_iter().filter_map(texts).filter(|[old, new]| old.text() != new.text()).collect();
        Some(FileChanges { keys: [before.key, after.key], files })
    }

    pub fn open_branch(&self) -> Option<&BranchSummary> {
        self.branch_table()?.branches.get(self.branch?)
    }

    /// Where the open branch is, or was before an edit.
    pub fn selector(&self) -> Option<&BranchSelector> {
        self.place.selector.as_ref()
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
        let at = match &self.place.stop {
            StopSelection::Deciding => story.deciding,
            StopSelection::Stop(at) => *at,
            StopSelection::Decision(id) => story.stops.iter().position(|stop| stop.decision.as_ref() == Some(id))?,
        };
        Some((at, story.stops.get(at)?))
    }

    /// The positions in the branch table of the open branch and of those that the filter lets through.
    pub fn branch_list(&self, flipped: &BTreeSet<BranchId>) -> Vec<usize> {
        let branches = self.branch_table().map_or(&[][..], |table| &table.branches);
        let is_listed =
            |&at: &usize| Some(at) == self.branch || self.filter.is_none_or(|tag| has_tag(&branches[at], tag, flipped));
        sorted(branches, self.sort).into_iter().filter(is_listed).collect()
    }

    /// The most pressing thing that is not known yet.
    pub(super) fn next_query(&self, scenario: &Scenario, view: View) -> Option<Query> {
        let compiled = self.compiled();
        if !compiled.compile_errors.is_empty() {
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
        let in_story =
            self.story().into_iter().flat_map(|story| &story.stops).filter_map(|stop| stop.decision.as_ref());
        let needed = in_story.chain(scenario.choices.by_id.keys());
        coverage.decisions.extend(needed.filter(|id| scenario.document.function_of(id).is_none()).cloned());
        coverage.is_whole |= matches!(view, View::Overview | View::Sweep);
        if coverage == compiled.coverage && self.advice().is_none() && branch.is_some() {
            return branch.map(Query::Advice);
        }
        // Then the list can show what else a knob flips.
        coverage.is_whole |= coverage == compiled.coverage && scenario.is_what_if();
        if coverage == compiled.coverage { None } else { Some(Query::Stages(coverage)) }
    }

    pub(super) fn learn(&mut self, key: RevisionKey, response: Response) {
        let compiled = self.known.get(&key).unwrap_or(&NOTHING_YET).with(response);
        self.known.insert_mut(key, compiled);
    }

    /// `scenario`, with all the stages that are known of its revision. An edit of a stage keeps its own.
    pub(super) fn with_latest_stages(&self, scenario: Arc<Scenario>) -> Result<Arc<Scenario>, Diagnostic> {
        let Some(revision) = &scenario.revision else { return Ok(scenario) };
        if !Arc::ptr_eq(&scenario.document, &scenario.unedited) {
            return Ok(scenario);
        }
        match self.known.get(&revision.key).and_then(|compiled| compiled.stages.clone()) {
            Some(latest) if !Arc::ptr_eq(&latest, &scenario.document) => Ok(scenario.with_stages(latest).into()),
            None if !scenario.document.all_functions().is_empty() => Ok(scenario.revised(revision.clone())?.into()),
            _ => Ok(scenario),
        }
    }

    /// Finds the branch that the place stands for, as far as it is known. Gives the decision to open there.
    pub(super) fn locate(&mut self) -> Option<DecisionId> {
        self.branch = self.branch_table().and_then(|table| match self.selector() {
            Some(selector) => table.find(selector, self.main_path()),
            None => (0..table.branches.len()).min_by_key(|&at| table.branches[at].rank()),
        });
        match &self.place.stop {
            StopSelection::Decision(id) => Some(id.clone()),
            _ => self.stop()?.1.decision.clone(),
        }
    }

    fn require_table(&self) -> Result<&BranchTable, Diagnostic> {
        self.branch_table().ok_or_else(|| Diagnostic::plain("this text has not been compiled"))
    }

    pub(super) fn pick(&mut self, selector: &BranchSelector) -> Result<(), Diagnostic> {
        let table = self.require_table()?;
        if table.find(selector, self.main_path()).is_none() {
            let line = |at: usize| format!("; the nearest is on line {}", table.branches[at].location.line);
            let nearest = table.nearest(selector, self.main_path()).map(line).unwrap_or_default();
            let path = table.path_of(selector, self.main_path());
            return Err(Diagnostic::plain(format!("line {} of {path} has no branch{nearest}", selector.line)));
        }
        self.place = Place::at(Some(selector.clone()));
        Ok(())
    }

    /// Goes to a decision of `document`, and to the branch that it is about.
    pub(super) fn pick_decision(&mut self, id: DecisionId, decision: &Decision, document: &Document) {
        let main = self.main_path();
        let of_branch = |table: &BranchTable| Some(table.selector_of(table.position(decision.branch()?)?, main));
        let path = Some(document.path_of(decision)).filter(|path| *path != main).map(String::from);
        let by_line = BranchSelector { path, line: decision.line, ..BranchSelector::default() };
        let selector = self.branch_table().and_then(of_branch).unwrap_or(by_line);
        self.place = Place { selector: Some(selector), stop: StopSelection::Decision(id) };
    }

    /// `number` counts from 1.
    pub(super) fn pick_stop(&mut self, number: usize) -> Result<(), Diagnostic> {
        self.require_table()?;
        let stops = self.story().ok_or_else(|| Diagnostic::plain("this branch has no story yet"))?.stops.len();
        if !(1..=stops).contains(&number) {
            return Err(Diagnostic::plain(format!("this story has {}, and no stop {number}", plural(stops, "stop"))));
        }
        self.place.stop = StopSelection::Stop(number - 1);
        Ok(())
    }

    /// `number` counts from 1.
    pub(super) fn require_remedy(&self, number: usize) -> Result<&RemedyView, Diagnostic> {
        self.require_table()?;
        let advice = self.advice().ok_or_else(|| Diagnostic::plain("no remedy has been tried on this branch yet"))?;
        let found = number.checked_sub(1).and_then(|at| advice.remedies.get(at));
        found.ok_or_else(|| match advice.remedies.len() {
            0 => Diagnostic::plain("no remedy was found for this branch"),
            last => Diagnostic::plain(format!("there is no remedy {number}; the last is {last}")),
        })
    }

    /// The revision that a remedy leads to, and the place there.
    pub(super) fn after_remedy(&self, remedy: &RemedyView) -> Result<(Revision, Place), Diagnostic> {
        let mut revision = self.revision.with_flags(&remedy.flags);
        if let Some(rewrite) = &remedy.rewrite {
            let lacks = || Diagnostic::plain(format!("this session does not hold {}", rewrite.path));
            revision = revision.with_file(rewrite.made_on(&self.file(&rewrite.path).ok_or_else(lacks)?.source));
        }
        Ok((revision, Place::at(self.selector_of_open_branch())))
    }

    /// The same for an edit.
    pub(super) fn after_edit(&self, edit: &LineEdit) -> Result<(Revision, Place), Diagnostic> {
        let path = edit.path.as_deref().unwrap_or(self.main_path());
        // A header that holds no code is not known until it changes.
        let unknown = Source::new(path, "");
        let old = self.file(path).map_or(&unknown, |file| &file.source);
        let revision = self.revision.with_file(edit.made_on(old)?);
        let mut selector = self.selector_of_open_branch();
        if let Some(selector) = selector.as_mut().filter(|selector| selector.path == edit.path) {
            selector.line = edit.moved(selector.line);
        }
        Ok((revision, Place::at(selector)))
    }

    /// Also where it is open only because it matters most.
    fn selector_of_open_branch(&self) -> Option<BranchSelector> {
        let found = self.branch_table().zip(self.branch).map(|(table, at)| table.selector_of(at, self.main_path()));
        found.or_else(|| self.selector().cloned())
    }
}

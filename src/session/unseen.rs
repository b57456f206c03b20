//! Cutting a session on source down to what was on the screen, so that it can be shared.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{Action, CompileResults, Compiled, Script, Session, View};
use crate::compile::{BranchTable, LineEdit, Revision, RevisionKey};
use crate::engine::Document;
use crate::model::BranchId;
use crate::stages::{Capture, StageText};
use crate::syntax::ir::without_initialisers;
use crate::text::Source;

/// What a session's steps bring into sight.
#[derive(Default)]
struct Seen {
    revisions: BTreeMap<RevisionKey, Visits>,
    /// The files that the source pane has shown.
    paths: BTreeSet<String>,
    /// For each step that changes a header, by its position: that header afterwards.
    changed_headers: BTreeMap<usize, Arc<Source>>,
}

/// What was seen of one revision.
struct Visits {
    revision: Arc<Revision>,
    branches: BTreeSet<BranchId>,
    stages: BTreeSet<usize>,
}

impl Script {
    /// `known` is its own.
    pub(super) fn without_the_unseen(&self, known: &CompileResults) -> Self {
        let seen = Seen::in_script(self);
        let cut = |keeps_all_stages: bool| {
            let compiled = |(key, visits): (&RevisionKey, &Visits)| {
                Some((seen.shared_key(&visits.revision), seen.cut(known.get(key)?, visits, keeps_all_stages)))
            };
            let steps = self.steps.iter().enumerate().map(|(at, step)| seen.shared_step(at, step)).collect();
            Self { known: Some(seen.revisions.iter().filter_map(compiled).collect()), steps, ..self.clone() }
        };
        // A decision can depend on a stage that was not opened, and the replay must tell the same story.
        let smallest = cut(false);
        if smallest.run().is_ok_and(|(_, faults)| faults.is_empty()) { smallest } else { cut(true) }
    }
}

impl Seen {
    fn in_script(script: &Script) -> Self {
        let mut seen = Self::default();
        // A session that cannot start shows nothing.
        let Ok(mut session) = script.start() else { return seen };
        seen.paths.insert(session.main_path().into());
        seen.visits_of(&session);
        if !script.names_its_first_branch() {
            seen.note(&session);
        }
        for (at, step) in script.steps.iter().enumerate() {
            // A step that fails is reported by whoever takes the session.
            if session.apply(step).is_err() || matches!(step, Action::Chapter(_)) {
                continue;
            }
            if let Action::Rewrite(LineEdit { path: Some(path), .. }) = step
                && let Some(header) = session.file(path)
            {
                seen.changed_headers.insert(at, header.source.clone());
            }
            seen.note(&session);
            for (_, after) in session.question.iter().flat_map(|question| session.moves(question)) {
                seen.note(&after);
            }
        }
        seen
    }

    fn visits_of(&mut self, session: &Session) -> Option<&mut Visits> {
        let revision = session.revision()?;
        let none_yet = || Visits { revision: revision.clone(), branches: BTreeSet::new(), stages: BTreeSet::new() };
        Some(self.revisions.entry(revision.key).or_insert_with(none_yet))
    }

    fn note(&mut self, session: &Session) {
        self.paths.extend(session.open_branch().map(|branch| branch.location.path.clone()));
        let Some(visits) = self.visits_of(session) else { return };
        visits.branches.extend(session.open_branch().map(|branch| branch.id));
        let shows_all = matches!(session.view, View::Overview | View::Sweep);
        let chosen = session.entries().iter().map(|entry| &entry.result).filter(|it| shows_all || it.choice.is_some());
        let results = chosen.chain(session.focus.as_ref().map(|focus| &focus.result));
        visits.stages.extend(results.map(|result| result.decision.stage.index()));
    }

    /// What stands for one version of a header that was never shown. None for any other file.
    fn placeholder(&self, header: &Source) -> Option<String> {
        if self.paths.contains(header.name()) {
            return None;
        }
        let is_same = |other: &Arc<Source>| other.name() == header.name() && other.text() == header.text();
        let version = self.changed_headers.values().position(is_same)? + 1;
        Some(format!("// Change {version} was made in another editor, and this file was not shown.\n"))
    }

    fn shared_step(&self, at: usize, step: &Action) -> Action {
        if let Some(header) = self.changed_headers.get(&at)
            && let Some(text) = self.placeholder(header)
        {
            return Action::Rewrite(LineEdit { path: Some(header.name().into()), line: 0, count: 0, text });
        }
        step.clone()
    }

    /// The key that a revision has in a replay, where placeholders stand for the headers that were not shown.
    fn shared_key(&self, revision: &Revision) -> RevisionKey {
        let mut shared = revision.clone();
        for header in revision.headers.values() {
            if let Some(text) = self.placeholder(&header.source) {
                shared = shared.with_file(header.source.with_text(text));
            }
        }
        shared.key
    }

    fn cut(&self, whole: &Compiled, visits: &Visits, keeps_all_stages: bool) -> Compiled {
        let mut compiled = whole.clone();
        compiled.stories.retain(|branch, _| visits.branches.contains(branch));
        compiled.advice.retain(|branch, _| visits.branches.contains(branch));
        compiled.files.retain(|path, _| self.paths.contains(path));
        compiled.branch_table =
            whole.branch_table.as_deref().map(|branch_table| self.cut_branch_table(branch_table, visits).into());
        let is_kept = |stage: usize| keeps_all_stages || visits.stages.contains(&stage);
        compiled.stages = whole.stages.as_deref().and_then(|stages| self.cut_stages(stages, is_kept)).map(Arc::new);
        compiled
    }

    /// A branch of another file stays for the margin and the list, without its text.
    fn cut_branch_table(&self, whole: &BranchTable, visits: &Visits) -> BranchTable {
        let mut branch_table = BranchTable { flags: whole.flags_without_values(), ..whole.clone() };
        branch_table.branches.retain(|branch| !branch.is_system || self.paths.contains(&branch.location.path));
        for branch in branch_table.branches.iter_mut().filter(|branch| !self.paths.contains(&branch.location.path)) {
            branch.text.clear();
        }
        let visited = || branch_table.branches.iter().filter(|branch| visits.branches.contains(&branch.id));
        branch_table.code.retain(|listing| visited().any(|branch| branch.symbol == listing.symbol));
        branch_table
    }

    fn cut_stages(&self, whole: &Document, is_kept: impl Fn(usize) -> bool) -> Option<Document> {
        let mut capture = whole.capture()?.clone();
        capture.quotes.retain(|path, _| self.paths.contains(path));
        let all = whole.stages().into_iter().enumerate();
        let without_data =
            |(_, stage): (usize, StageText)| StageText { text: without_initialisers(&stage.text), ..stage };
        let stages: Vec<_> = all.filter(|(at, _)| is_kept(*at)).map(without_data).collect();
        if stages.is_empty() {
            return None;
        }
        let main = whole.source().with_text(Capture::users_text(whole.source()).into());
        // Stages that do not open without their data are left out, since that data must not be shared.
        Document::of_stages(&main, capture, &stages).ok()
    }
}

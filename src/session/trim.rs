//! Cutting a session down to what its steps visit, so that it is small enough to attach to a bug report.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{Action, Compiled, Known, RevisionKey, Script, Stepper, View};
use crate::compile::Atlas;
use crate::engine::Document;
use crate::model::BranchId;
use crate::stages::Capture;

/// An input larger than this is saved with only the functions that were visited.
const LARGE_INPUT_BYTES: usize = 64 << 10;

/// What was seen of one revision.
#[derive(Default)]
struct Visits {
    branches: BTreeSet<BranchId>,
    stages: BTreeSet<usize>,
    /// Those that an edit or a remedy changes.
    paths: BTreeSet<String>,
}

impl Script {
    /// `visited` has the keys of the functions that were visited in an input of one stage.
    pub fn trimmed(self, visited: &BTreeSet<String>) -> Self {
        let cut = match &self.known {
            Some(known) => self.with_visited_stages(known),
            None if self.input.text().len() > LARGE_INPUT_BYTES && !visited.is_empty() => self.excerpt(visited),
            None => None,
        };
        // It is used only if it is seen to tell the same story.
        cut.filter(|cut| cut.run().is_ok_and(|(_, faults)| faults.is_empty())).unwrap_or(self)
    }

    /// Otherwise it opens on the branch that matters most.
    pub fn names_its_first_branch(&self) -> bool {
        let first = self.steps.iter().find(|step| !matches!(step, Action::Chapter(_)));
        matches!(first, Some(Action::Pick(_) | Action::Goto(_)))
    }

    fn excerpt(&self, visited: &BTreeSet<String>) -> Option<Self> {
        let cut = |text: String| {
            let source = self.input.with_text(text).into();
            let document = Document::open(source, self.scope.pass.map(|pass| pass.name)).ok()?;
            let mut functions = document.all_functions();
            functions.retain(|&function| visited.contains(document.function_key(function)));
            Some(document.program().excerpt(&functions))
        };
        let mut script = Self { input: self.input.with_text(cut(self.input.text().into())?).into(), ..self.clone() };
        for step in &mut script.steps {
            if let Action::Reload(text) = step {
                *text = cut(std::mem::take(text))?;
            }
        }
        Arc::make_mut(&mut script.settings.measured).values.retain(|function, _| visited.contains(function));
        Some(script)
    }

    fn with_visited_stages(&self, known: &Known) -> Option<Self> {
        let mut visits = BTreeMap::new();
        let mut stepper = self.start().ok()?;
        if !self.names_its_first_branch() {
            note_visit(&stepper, &mut visits);
        }
        visits.entry(stepper.revision()?.key).or_default();
        for step in &self.steps {
            if let Action::Rewrite(edit) = step {
                visits.entry(stepper.revision()?.key).or_default().paths.extend(edit.path.clone());
            }
            stepper.apply(step).ok()?;
            if !matches!(step, Action::Chapter(_)) {
                note_visit(&stepper, &mut visits);
            }
            for (_, after) in stepper.question.iter().flat_map(|question| stepper.moves(question)) {
                note_visit(&after, &mut visits);
            }
        }
        let cut = |(key, visits): (&RevisionKey, &Visits)| Some((*key, visits.cut(known.get(key)?)));
        Some(Self { known: Some(visits.iter().filter_map(cut).collect()), ..self.clone() })
    }
}

fn note_visit(stepper: &Stepper, visits: &mut BTreeMap<RevisionKey, Visits>) {
    let Some(revision) = stepper.revision() else { return };
    let visits = visits.entry(revision.key).or_default();
    visits.branches.extend(stepper.landmark().map(|branch| branch.id));
    visits.paths.extend(stepper.landmark().map(|branch| branch.location.path.clone()));
    let shows_all = matches!(stepper.view, View::Overview | View::Sweep);
    let chosen = stepper.entries().iter().map(|entry| &entry.ruling).filter(|it| shows_all || it.choice.is_some());
    let rulings = chosen.chain(stepper.focus.as_ref().map(|focus| &focus.ruling));
    visits.stages.extend(rulings.map(|ruling| ruling.decision.stage.index()));
}

impl Visits {
    fn cut(&self, whole: &Compiled) -> Compiled {
        let mut compiled = whole.clone();
        compiled.stories.retain(|branch, _| self.branches.contains(branch));
        compiled.advice.retain(|branch, _| self.branches.contains(branch));
        compiled.files.retain(|path, _| self.paths.contains(path));
        compiled.atlas = whole.atlas.as_deref().map(|atlas| self.cut_atlas(atlas).into());
        compiled.stages = whole.stages.as_deref().and_then(|document| self.cut_stages(document)).map(Arc::new);
        compiled
    }

    /// Every branch of the files that were seen stays, for the margin and the list.
    fn cut_atlas(&self, whole: &Atlas) -> Atlas {
        let mut atlas = whole.clone();
        atlas.branches.retain(|branch| !branch.is_system || self.paths.contains(&branch.location.path));
        let visited = || atlas.branches.iter().filter(|branch| self.branches.contains(&branch.id));
        atlas.code.retain(|listing| visited().any(|branch| branch.symbol == listing.symbol));
        atlas
    }

    fn cut_stages(&self, whole: &Document) -> Option<Document> {
        let capture = whole.capture().filter(|_| !self.stages.is_empty())?;
        let stages = Capture::stages(whole.source()).ok()?;
        let visited = self.stages.iter().filter_map(|&stage| stages.get(stage));
        let text = capture.write(Capture::users_text(whole.source()), visited);
        Document::open(whole.source().with_text(text).into(), None).ok()
    }
}

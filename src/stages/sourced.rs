//! A stage's candidate, in terms of the user's source.

use std::sync::Arc;

use super::pipeline::Pipeline;
use super::stage::Stage;
use crate::model::{AtLine, Candidate, Flip, Listing, Location, Outcome, Scene, Walk};

pub struct SourceCandidate<'s> {
    pub inner: &'s dyn Candidate,
    pub pipeline: &'s Pipeline,
    pub stage: &'s Stage,
    /// The file of the decision, which bare line numbers refer to.
    pub path: Option<&'s str>,
    /// What became of it later, where that is not what the verdict says.
    pub surprise: Option<Outcome>,
}

impl SourceCandidate<'_> {
    fn location(&self, line: u32) -> Option<&Location> {
        self.pipeline.shown_location(self.stage, line)
    }

    fn is_in_file(&self, location: &Location) -> bool {
        self.path.is_none_or(|path| path == location.path)
    }

    /// Words a line of the stage by the place in the source that it came from.
    fn at_source_line(&self, line: u32, at_line: AtLine<'_>) -> String {
        match self.location(line) {
            Some(place) if self.is_in_file(place) => at_line(place.line),
            Some(place) => format!(" at {}:{}", place.short_path(), place.line),
            None => String::new(),
        }
    }

    fn with_source(&self, listing: Listing) -> Listing {
        let quote = |place: &Location| self.pipeline.quote(place);
        if !self.stage.section.is_source {
            return listing.with_source(false, |line| self.location(line), quote);
        }
        // An input that is itself a stage may name a source of its own, as Triton's IR names its Python.
        let place = |line: u32| self.stage.program.source_line(line).filter(|place| Some(&*place.path) != self.path);
        listing.with_source(false, place, quote)
    }
}

impl Candidate for SourceCandidate<'_> {
    fn reason_with(&self, at_line: AtLine<'_>) -> String {
        let reason = self.inner.reason_with(&|line| self.at_source_line(line, at_line));
        let Some(Outcome { form, changed_by }) = &self.surprise else { return reason };
        let by = changed_by.as_ref().map(|pass| format!(", after {pass}")).unwrap_or_default();
        format!("The final assembly has {} here{by}. Before that: {reason}", form.phrase())
    }

    fn flip(&self) -> Option<Flip> {
        self.inner.flip()
    }

    fn forbidden_by_with(&self, at_line: AtLine<'_>) -> Option<String> {
        self.inner.forbidden_by_with(&|line| self.at_source_line(line, at_line))
    }

    fn walk_with(&self, beyond: usize, at_line: AtLine<'_>) -> Walk {
        let mut walk = self.inner.walk_with(beyond, &|line| self.at_source_line(line, at_line));
        for step in &mut walk.steps {
            step.line = self.location(step.line).filter(|place| self.is_in_file(place)).map_or(0, |place| place.line);
        }
        walk
    }

    fn scene(&self) -> Scene {
        let scene = self.inner.scene();
        Scene { before: self.with_source(Arc::unwrap_or_clone(scene.before)).into(), ..scene }
    }

    fn rewritten(&self) -> Option<Listing> {
        self.inner.rewritten().map(|after| self.with_source(after))
    }
}

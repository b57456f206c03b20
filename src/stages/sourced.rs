//! A stage's candidate, in terms of the user's source.

use std::sync::Arc;

use super::pipeline::Pipeline;
use super::stage::Stage;
use crate::model::{Candidate, Flip, Listing, Location, Outcome, Scene, Walk};
use crate::syntax::debug_info::leading_number;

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

    fn line_in_file(&self, location: &Location) -> Option<u32> {
        if self.path.is_none_or(|path| path == location.path) { Some(location.line) } else { None }
    }

    /// `text` with each "at line N" turned from the stage's line into the source's.
    fn reworded(&self, text: &str) -> String {
        let mut parts = text.split(" at line ");
        let mut reworded = parts.next().unwrap_or("").to_string();
        for part in parts {
            match leading_number(part).and_then(|line| self.location(line)) {
                Some(place) if self.line_in_file(place).is_some() => reworded += &format!(" at line {}", place.line),
                Some(place) => reworded += &format!(" at {}:{}", place.path, place.line),
                None => {}
            }
            reworded += part.trim_start_matches(|c: char| c.is_ascii_digit());
        }
        reworded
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
    fn reason(&self) -> String {
        let reason = self.reworded(&self.inner.reason());
        let Some(Outcome { form, changed_by }) = &self.surprise else { return reason };
        let by = changed_by.as_ref().map(|pass| format!(", after {pass}")).unwrap_or_default();
        format!("The final assembly has {} here{by}. Before that: {reason}", form.phrase())
    }

    fn flip(&self) -> Option<Flip> {
        self.inner.flip()
    }

    fn forbidden_by(&self) -> Option<String> {
        self.inner.forbidden_by().map(|cause| self.reworded(&cause))
    }

    fn walk(&self, beyond: usize) -> Walk {
        let mut walk = self.inner.walk(beyond);
        for step in &mut walk.steps {
            step.line = self.location(step.line).and_then(|location| self.line_in_file(location)).unwrap_or(0);
            step.note = self.reworded(&step.note);
        }
        walk.facts = walk.facts.iter().map(|fact| self.reworded(fact)).collect();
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

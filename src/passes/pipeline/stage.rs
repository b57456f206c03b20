//! One stage of a compile, and its candidates in terms of the user's source.

use rustc_hash::FxHashMap;

use super::Section;
use crate::model::{Candidate, Flip, Listing, Program, RowKind, Scene, Settings, Walk};
use crate::passes::PASSES;
use crate::syntax::debug_info::leading_number;
use crate::syntax::forms::is_same_file;
use crate::text::Source;

pub struct Stage {
    pub section: Section,
    pub program: Box<dyn Program>,
}

impl Stage {
    /// The user's settings over this run's own options.
    pub fn settings(&self, settings: &Settings) -> Settings {
        let mut settings = settings.clone();
        for (name, value) in self.section.knobs.iter().filter_map(|knob| knob.split_once('=')) {
            let knob = PASSES.iter().flat_map(|pass| pass.knobs).find(|knob| knob.name == name);
            if let Some(value) = knob.and_then(|knob| knob.parse(value).ok()) {
                settings.knobs.entry(name.into()).or_insert(value);
            }
        }
        settings
    }

    /// The line of `main` that a line of this stage came from.
    pub fn origin(&self, line: u32, main: &str) -> Option<u32> {
        match self.section.is_source {
            true => Some(line),
            false => self.program.source_line(line).filter(|at| is_same_file(&at.path, main)).map(|at| at.line),
        }
    }

    /// A branch that a pass has made has no line of its own, but its condition has.
    pub fn origin_near(&self, line: u32, main: &str) -> Option<u32> {
        let is_label = self.program.source().line(line).trim_end().ends_with(':');
        let near =
            (0..8).find_map(|away| self.origin(if is_label { line + away } else { line.checked_sub(away)? }, main));
        // Code that the back end has merged has no line at all, so it takes the last one before it.
        let start = self.program.functions().iter().map(|function| function.line).rfind(|&start| start <= line);
        near.or_else(|| {
            (start.filter(|_| self.section.runs.is_empty())?..line).rev().find_map(|line| self.origin(line, main))
        })
    }
}

/// A stage's candidate, with its lines turned into the source's.
pub struct Sourced<'s> {
    pub inner: &'s dyn Candidate,
    pub stage: &'s Stage,
    pub source: &'s Source,
    pub history: &'s [String],
    /// What became of it later, where that is not what the verdict says.
    pub sequel: Option<String>,
}

impl Sourced<'_> {
    fn origin(&self, line: u32) -> Option<u32> {
        self.stage.origin(line, self.source.name())
    }

    fn reworded(&self, text: &str) -> String {
        let reword = |(at, part): (usize, &str)| match leading_number(part).filter(|_| at > 0) {
            Some(line) => {
                let place = self.origin(line).map(|line| format!(" at line {line}")).unwrap_or_default();
                place + part.trim_start_matches(|c: char| c.is_ascii_digit())
            }
            None => part.into(),
        };
        text.split(" at line ").enumerate().map(reword).collect()
    }

    fn with_source(&self, listing: &Listing) -> Listing {
        if self.stage.section.is_source {
            return listing.clone();
        }
        let (mut shown, mut last) = (Listing::new(listing.brief), None);
        let blocks: FxHashMap<_, _> = listing.blocks.iter().map(|block| (block.row, block)).collect();
        for (at, row) in listing.rows.iter().enumerate() {
            blocks.get(&at).into_iter().for_each(|block| shown.open_block(&block.label, block.edges.clone()));
            let line = row.line.filter(|_| row.kind == RowKind::Instruction).and_then(|line| self.origin(line));
            if let Some(line) = line.filter(|&line| last.replace(line) != Some(line)) {
                shown.push(RowKind::Source, u32::MAX, Some(line), self.source.line(line).trim());
            }
            shown.push(row.kind, row.key, None, listing.text(at));
        }
        shown
    }
}

impl Candidate for Sourced<'_> {
    fn reason(&self) -> String {
        self.reworded(&self.inner.reason()) + self.sequel.as_deref().unwrap_or("")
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
            (step.line, step.note) = (self.origin(step.line).unwrap_or(0), self.reworded(&step.note));
        }
        let own = walk.facts.iter().filter(|fact| !fact.starts_with("Sinking")).map(|fact| self.reworded(fact));
        walk.facts = own.chain(self.history.iter().cloned()).collect();
        walk
    }

    fn scene(&self) -> Scene {
        let scene = self.inner.scene();
        Scene { before: self.with_source(&scene.before).into(), ..scene }
    }

    fn rewritten(&self) -> Option<Listing> {
        self.inner.rewritten().map(|after| self.with_source(&after))
    }
}

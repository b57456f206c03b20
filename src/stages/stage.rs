//! One stage of a compile: some code, and the options with which its pass runs.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use super::Section;
use crate::model::{DecisionId, Location, Measurements, Program, Settings};
use crate::passes::{self, PASSES};
use crate::text::{Diagnostic, Source};

/// How many lines from an instruction with no location to look for one.
const NEARBY_LINES: u32 = 8;

pub struct Stage {
    pub section: Section,
    pub program: Box<dyn Program>,
    measured: Option<Arc<Measurements>>,
    /// By line. Each turn of a knob lists the open function again, with every instruction's place in the source.
    shown: OnceLock<Vec<OnceLock<Option<Box<Location>>>>>,
}

impl Stage {
    pub fn open(section: Section, source: Source) -> Result<Self, Diagnostic> {
        let program = passes::open(source.into(), section.pass.as_deref())?;
        Ok(Self { measured: section.measured().map(Arc::new), section, program, shown: OnceLock::new() })
    }

    /// The user's settings over this run's own options.
    pub fn settings(&self, settings: &Settings) -> Settings {
        self.section.settings_with(settings, self.measured.clone())
    }

    /// False where the id's pass or its run shows that it is another stage's.
    pub fn may_hold(&self, id: &DecisionId) -> bool {
        let has_its_pass = self.program.passes().iter().any(|pass| id.is_of(pass));
        has_its_pass && self.section.last_run().is_none_or(|run| id.run() == Some(run))
    }

    /// The location that a line of this stage carries. `main` is the user's file.
    pub fn location(&self, line: u32, main: &str) -> Option<Location> {
        if self.section.is_source {
            return Some(Location { path: main.into(), line, column: 0 });
        }
        self.program.source_line(line)
    }

    /// What `find` gives for a line when it is first asked.
    pub fn shown_location(&self, line: u32, find: impl FnOnce() -> Option<Location>) -> Option<&Location> {
        let lines = self.shown.get_or_init(|| vec![OnceLock::new(); self.program.source().line_count() as usize + 1]);
        lines.get(line as usize)?.get_or_init(|| find().map(Box::new)).as_deref()
    }

    /// The line of the last instruction in the block whose label is at `label`.
    pub fn end_of_machine_block(&self, label: u32) -> Option<u32> {
        let source = self.program.source();
        let is_within = |&line: &u32| source.line(line).starts_with("    ") || source.line(line) == "  ";
        (label + 1..).take_while(is_within).filter(|&line| !source.line(line).trim().is_empty()).last()
    }

    /// The position of the block of machine code that holds a line, among those of its function.
    pub fn machine_block_at(&self, line: u32) -> u32 {
        let source = self.program.source();
        let above = (1..=line).rev().map(|line| source.line(line)).take_while(|text| !text.starts_with("body:"));
        above.filter(|text| text.starts_with("  bb.")).skip(1).count() as u32
    }

    /// The lines to ask, in order, for the location of a block or a branch.
    pub fn lines_to_ask(&self, line: u32) -> impl Iterator<Item = u32> {
        // Code that the back end has merged has no line at all, so it takes the last one before it.
        let function_start =
            self.program.functions().iter().map(|function| function.line).rfind(|&start| start <= line);
        let earliest = if self.section.runs.is_empty() { function_start.unwrap_or(line) } else { line };
        lines_near(&*self.program, line).chain((earliest..line).rev())
    }
}

fn lines_near(program: &dyn Program, line: u32) -> impl Iterator<Item = u32> + use<> {
    let is_label = program.source().line(line).trim_end().ends_with(':');
    (0..NEARBY_LINES).filter_map(move |away| if is_label { Some(line + away) } else { line.checked_sub(away) })
}

/// The location of the block or the branch at a line, or else of an instruction beside it.
pub fn location_near(program: &dyn Program, line: u32) -> Option<Location> {
    lines_near(program, line).find_map(|line| program.source_line(line))
}

impl Section {
    /// The run that its decisions are named by. None for machine code.
    pub fn last_run(&self) -> Option<u32> {
        self.runs.last().map(|&run| run as u32)
    }

    fn measured(&self) -> Option<Measurements> {
        let costs = self.costs.clone()?;
        let values = BTreeMap::from([(self.function.clone()?, costs.values)]);
        Some(Measurements { origin: costs.from, release: costs.llvm, mcpu: None, values })
    }

    /// The user's settings over this run's own options and costs.
    pub fn settings(&self, settings: &Settings) -> Settings {
        self.settings_with(settings, self.measured().map(Arc::new))
    }

    fn settings_with(&self, settings: &Settings, measured: Option<Arc<Measurements>>) -> Settings {
        let mut settings = Settings { run_options: self.options.clone(), ..settings.clone() };
        for (name, value) in self.knobs.iter().filter_map(|knob| knob.split_once('=')) {
            let knob = PASSES.iter().flat_map(|pass| pass.knobs).find(|knob| knob.name == name);
            if let Some(Ok(value)) = knob.map(|knob| knob.parse(value)) {
                settings.knobs.entry(name.into()).or_insert(value);
            }
        }
        if let Some(measured) = measured.filter(|measured| measured.release == settings.release) {
            settings.measured = measured;
        }
        settings
    }
}

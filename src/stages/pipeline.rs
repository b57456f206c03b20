//! Every stage's decisions, in the compiler's order, and in terms of the user's source.

use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

use compact_str::CompactString;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::capture::{Placed, VERSION};
use super::stage::Stage;
use super::{Capture, CapturedBranch, StageText};
use crate::model::{
    BranchId, Decision, FIRST_TAG, Form, Function, Location, Observer, Origin, Outcome, Pass, Places, Program,
    RealPass, Release, RunOutput, RunVerdict, Settings, Site, StageId, Target, as_written, is_kernel_body,
};
use crate::passes::PASSES;
use crate::syntax::debug_info::symbol_behind;
use crate::text::{Diagnostic, Source, Span};

pub struct Pipeline {
    /// The user's source and then each stage, as a session stores and edits them.
    pub source: Arc<Source>,
    pub capture: Capture,
    places: Places,
    /// Where each branch is in the capture's list.
    branches: FxHashMap<BranchId, usize>,
    pub(super) stages: Vec<Stage>,
    functions: Vec<Function>,
    /// For each function: its stages in order, each with its index there.
    pub(super) appearances: Vec<Vec<(StageId, usize)>>,
}

impl Pipeline {
    /// `main` is the file that the stages were compiled from.
    pub fn of_stages(main: &Source, capture: Capture, stages: &[StageText]) -> Result<Self, Diagnostic> {
        let (text, placed) = capture.write(main.text(), stages);
        Self::new(main.with_text(text).into(), Capture { version: VERSION, ..capture }, &placed)
    }

    /// One that has been stored or edited. None for a text that is no whole compile.
    pub fn read(source: &Arc<Source>) -> Result<Option<Self>, Diagnostic> {
        if !Capture::is_in(source) {
            return Ok(None);
        }
        let (capture, placed) = Capture::read(source)?;
        Self::new(source.clone(), capture, &placed).map(Some)
    }

    fn new(source: Arc<Source>, capture: Capture, placed: &[Placed]) -> Result<Self, Diagnostic> {
        let open_stage = |placed: &Placed| {
            let code = Source::new(format!("{} (compiled)", source.name()), source.slice(placed.span));
            Stage::open(placed.section.clone(), code)
        };
        let mut pipeline = Self {
            stages: placed.par_iter().map(open_stage).collect::<Result<_, _>>()?,
            source: source.clone(),
            places: Places::default(),
            branches: capture.branches.iter().enumerate().map(|(at, branch)| (BranchId(branch.id), at)).collect(),
            capture,
            functions: Vec::new(),
            appearances: Vec::new(),
        };
        for branch in &pipeline.capture.branches {
            for (path, line, column) in branch.places.iter().cloned() {
                pipeline.places.insert(&Location { path, line, column }, BranchId(branch.id));
            }
        }
        pipeline.gather_functions(placed);
        Ok(pipeline)
    }

    /// In the order of their ids.
    pub fn stage_texts(&self) -> impl Iterator<Item = StageText> {
        self.stages
            .iter()
            .map(|stage| StageText { section: stage.section.clone(), text: stage.program.source().text().into() })
    }

    fn gather_functions(&mut self, placed: &[Placed]) {
        let mut known = FxHashMap::<CompactString, usize>::default();
        for ((stage, placed), id) in self.stages.iter().zip(placed).zip(0..) {
            for (index, in_stage) in stage.program.functions().iter().enumerate() {
                let name = match &stage.section.function {
                    Some(only) if *only == symbol_behind(&in_stage.name) => as_written(only),
                    None if !is_kernel_body(&in_stage.name) => &in_stage.name,
                    _ => continue,
                };
                let start = placed.span.start;
                let function = Function {
                    name: name.into(),
                    span: Span { start: start + in_stage.span.start, end: start + in_stage.span.end },
                    line: placed.first_line + in_stage.line - 1,
                };
                let at = *known.entry(function.name.clone()).or_insert(self.functions.len());
                if at == self.functions.len() {
                    self.functions.push(function);
                    self.appearances.push(Vec::new());
                } else {
                    // The editor opens the latest stage.
                    self.functions[at] = function;
                }
                self.appearances[at].push((StageId(id), index));
            }
        }
    }

    fn main(&self) -> &str {
        if self.capture.version == 1 { self.source.name() } else { &self.capture.main }
    }

    /// The branch that a line of a stage carries the tag of, and the place in the source to show for that line.
    fn identify(&self, stage: &Stage, line: u32) -> Option<(Option<&CapturedBranch>, Location)> {
        let mut location = stage.location(line, self.main())?;
        if self.capture.version == 1 {
            let is_main = Path::new(&location.path).file_name() == Path::new(self.main()).file_name();
            if !is_main {
                return None;
            }
            return Some((None, Location { path: self.main().into(), line: location.line, column: 0 }));
        }
        let branch = match self.places.branch_at(&location) {
            Some(id) => self.capture.branches.get(self.branches[&id]),
            None if stage.section.is_source => {
                self.capture.branches.iter().find(|branch| branch.line == line && branch.path == self.main())
            }
            None => None,
        };
        if !stage.section.is_source
            && let Some(branch) = branch
        {
            location = Location { path: branch.path.clone(), line: branch.line, column: branch.column };
        } else if location.column >= FIRST_TAG {
            location.column = 0;
        }
        Some((branch, location))
    }

    pub(super) fn shown_location<'s>(&self, stage: &'s Stage, line: u32) -> Option<&'s Location> {
        stage.shown_location(line, || self.identify(stage, line).map(|(_, location)| location))
    }

    pub fn quote(&self, location: &Location) -> Option<&str> {
        if location.path == self.main() {
            return Some(self.source.line(location.line));
        }
        self.capture.quotes.get(&location.path)?.get(&location.line).map(String::as_str)
    }

    /// With the site that its id has in the whole compile, but no place in the source yet.
    pub fn renamed(&self, id: StageId, in_stage: &Decision) -> Decision {
        let run = self.stages[id.index()].section.last_run();
        Decision { stage: id, line: 0, site: Site { run, ..in_stage.site.clone() }, ..in_stage.clone() }
    }

    pub fn translate(&self, function: usize, id: StageId, in_stage: &Decision, history: Vec<RunVerdict>) -> Decision {
        let stage = &self.stages[id.index()];
        let mut decision = self.renamed(id, in_stage);
        let mut origin = Origin {
            location: None,
            branch: None,
            outcome: None,
            stage_line: in_stage.line,
            final_block: None,
            history,
        };
        if let Some((branch, location)) = stage.lines_to_ask(in_stage.line).find_map(|line| self.identify(stage, line))
        {
            decision.line = location.line;
            origin.branch = branch.map(|branch| BranchId(branch.id));
            origin.outcome = self.outcome(function, branch, &decision);
            origin.location = Some(location);
        }
        if let Some(jump) = self.final_jump(function, id, in_stage) {
            origin.outcome =
                Some(Outcome { form: if jump.is_some() { Form::Branch } else { Form::None }, changed_by: None });
            origin.final_block = jump.map(|(block, _)| block);
            if let Some(branch) = jump.and_then(|(_, id)| self.branches.get(&id)).map(|&at| &self.capture.branches[at])
            {
                decision.line = branch.line;
                origin.branch = Some(BranchId(branch.id));
                origin.location =
                    Some(Location { path: branch.path.clone(), line: branch.line, column: branch.column });
            }
        }
        if decision.pass.leaves.is_none() && origin.branch.is_none() {
            let ending = stage.end_of_machine_block(in_stage.line).and_then(|line| self.identify(stage, line)?.0);
            origin.branch = ending.map(|branch| BranchId(branch.id));
        }
        if let Some(outcome) = origin.outcome.as_mut().filter(|outcome| !decision.is_surprised_by(outcome)) {
            outcome.changed_by = None;
        }
        Decision { origin: Some(origin.into()), ..decision }
    }

    /// A GPU's skips are removed last of all, so each is known in the final code by its block, with or without a line.
    /// None for any other decision. Else the block and the branch of its jump, if one is left.
    fn final_jump(&self, function: usize, id: StageId, in_stage: &Decision) -> Option<Option<(u32, BranchId)>> {
        if in_stage.pass.leaves != Some(Form::None) || self.stages[id.index()].section.is_source {
            return None;
        }
        let jumps = self.capture.jumps.get(self.functions[function].name.as_str())?;
        let block = self.stages[id.index()].machine_block_at(in_stage.line);
        Some(jumps.get(&block).map(|&branch| (block, BranchId(branch))))
    }

    fn outcome(&self, function: usize, branch: Option<&CapturedBranch>, decision: &Decision) -> Option<Outcome> {
        let name = self.functions[function].name.as_str();
        if self.capture.version == 1 {
            return self.outcome_of_line(name, decision.line);
        }
        let Some(branch) = branch else {
            let is_about_a_branch = decision.pass.leaves.is_some();
            return Some(Outcome {
                form: if is_about_a_branch { Form::Unknown } else { Form::None },
                changed_by: None,
            });
        };
        // A function that was inlined everywhere lives on in its callers.
        let is_final = branch.copies.iter().any(|copy| copy.symbol == name);
        let copies = branch.copies.iter().filter(|copy| copy.symbol == name || !is_final);
        let outcomes =
            copies.map(|copy| Outcome { form: Form::named(&copy.form), changed_by: copy.changed_by.clone() });
        // Where copies differ, one that fits the verdict is taken for this decision's.
        outcomes.min_by_key(|outcome| (decision.is_surprised_by(outcome), outcome.form))
    }

    fn outcome_of_line(&self, function: &str, line: u32) -> Option<Outcome> {
        if self.capture.finished.is_empty() {
            return None;
        }
        let is_final = self.capture.finished.iter().any(|name| name == function);
        let rows = self.capture.finals.iter().filter(|(name, at, ..)| *at == line && (name == function || !is_final));
        let outcomes = rows.map(|(_, _, form, pass)| Outcome { form: Form::named(form), changed_by: pass.clone() });
        Some(outcomes.min_by_key(|outcome| outcome.form).unwrap_or(Outcome { form: Form::None, changed_by: None }))
    }
}

impl Program for Pipeline {
    fn source(&self) -> &Source {
        &self.source
    }

    fn passes(&self) -> Vec<&'static Pass> {
        PASSES.into()
    }

    fn functions(&self) -> &[Function] {
        &self.functions
    }

    fn target(&self, function: usize, settings: &Settings) -> Target {
        let appearances = &self.appearances[function];
        let (stage, index) = appearances[appearances.len() - 1];
        let target = self.stages[stage.index()].program.target(index, settings);
        Target { origin: format!("{}, by {}", target.origin, self.capture.compiler), ..target }
    }

    fn run(&self, function: usize, settings: &Settings, observer: &mut dyn Observer) -> Result<RunOutput, Diagnostic> {
        match observer.sought().cloned() {
            Some(sought) => self.run_sought_stage(function, &sought, settings, observer)?,
            None => self.run_all(function, settings, observer)?,
        }
        Ok(RunOutput::default())
    }

    fn written_by(&self) -> RangeInclusive<Release> {
        self.capture.llvm..=self.capture.llvm
    }

    fn preset_knobs(&self) -> Vec<String> {
        self.capture.knobs.clone()
    }

    fn excerpt(&self, _: &[usize]) -> String {
        self.source.text().into()
    }

    fn real_pass(&self) -> Option<&dyn RealPass> {
        Some(self)
    }
}

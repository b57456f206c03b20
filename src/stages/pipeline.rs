//! Every stage's decisions, in the compiler's order, and in terms of the user's source.

use std::cell::RefCell;
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

use compact_str::{CompactString, format_compact};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::capture::Placed;
use super::heirs::{Met, hand_down};
use super::recent::Recent;
use super::sourced::Sourced;
use super::{Capture, CapturedBranch, Stage, is_twin, without_twin};
use crate::model::{
    BranchId, Candidate, Decision, FIRST_TAG, Form, Function, Location, Observer, Origin, Outcome, Pass, Places,
    Program, RealPass, Release, Settings, StageId, Target, Verdict,
};
use crate::passes::PASSES;
use crate::text::{Diagnostic, Edit, Source, Span};

pub struct Pipeline {
    source: Arc<Source>,
    pub capture: Arc<Capture>,
    places: Places,
    /// Where each branch is in the capture's list.
    branches: FxHashMap<BranchId, usize>,
    pub stages: Vec<Stage>,
    functions: Vec<Function>,
    recent: Recent,
    /// For each function: its stages in order, each with its index there.
    pub appearances: Vec<Vec<(StageId, usize)>>,
}

/// An observer made of two closures: `consider` and `forces`.
struct Relay<'r, F>(F, &'r dyn Fn(&Decision) -> bool);

impl<F: FnMut(Decision, &dyn Candidate) -> bool> Observer for Relay<'_, F> {
    fn consider(&mut self, decision: Decision, candidate: &dyn Candidate) -> bool {
        self.0(decision, candidate)
    }

    fn forces(&self, decision: &Decision) -> bool {
        self.1(decision)
    }

    fn wants_edits(&self) -> bool {
        false
    }
}

impl Pipeline {
    pub fn open(source: Arc<Source>) -> Result<Self, Diagnostic> {
        let (capture, placed) = Capture::read(&source)?;
        let open_stage = |placed: &Placed| {
            let code = Source::new(format!("{} (compiled)", source.name()), source.slice(placed.span));
            Stage::open(placed.section.clone(), code)
        };
        let mut pipeline = Self {
            stages: placed.par_iter().map(open_stage).collect::<Result<_, _>>()?,
            source: source.clone(),
            places: Places::default(),
            branches: capture.branches.iter().enumerate().map(|(at, branch)| (BranchId(branch.id), at)).collect(),
            capture: capture.into(),
            functions: Vec::new(),
            recent: Recent::default(),
            appearances: Vec::new(),
        };
        for branch in &pipeline.capture.branches {
            for (path, line, column) in branch.places.iter().cloned() {
                pipeline.places.insert(&Location { path, line, column }, BranchId(branch.id));
            }
        }
        pipeline.gather_functions(&placed);
        Ok(pipeline)
    }

    fn gather_functions(&mut self, placed: &[Placed]) {
        let mut known = FxHashMap::<CompactString, usize>::default();
        for ((stage, placed), id) in self.stages.iter().zip(placed).zip(0..) {
            for (index, in_stage) in stage.program.functions().iter().enumerate() {
                let is_wanted =
                    stage.section.function.as_ref().map_or(!is_twin(&in_stage.name), |only| *only == in_stage.name);
                if !is_wanted {
                    continue;
                }
                let start = placed.span.start;
                let function = Function {
                    name: without_twin(&in_stage.name).into(),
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
            return is_main.then(|| (None, Location { path: self.main().into(), line: location.line, column: 0 }));
        }
        let branch = match self.places.branch_at(&location) {
            Some(id) => self.capture.branches.get(self.branches[&id]),
            None if stage.section.is_source => {
                self.capture.branches.iter().find(|branch| branch.line == line && branch.path == self.main())
            }
            None => None,
        };
        if let Some(branch) = branch.filter(|_| !stage.section.is_source) {
            location = Location { path: branch.path.clone(), line: branch.line, column: branch.column };
        } else if location.column >= FIRST_TAG {
            location.column = 0;
        }
        Some((branch, location))
    }

    pub fn shown_location(&self, stage: &Stage, line: u32) -> Option<Location> {
        self.identify(stage, line).map(|(_, location)| location)
    }

    pub fn quote(&self, location: &Location) -> Option<&str> {
        if location.path == self.main() {
            return Some(self.source.line(location.line));
        }
        self.capture.quotes.get(&location.path)?.get(&location.line).map(String::as_str)
    }

    fn translate(&self, function: usize, id: StageId, in_stage: &Decision) -> Decision {
        let stage = &self.stages[id.index()];
        let mut decision = Decision { stage: id, line: 0, ..in_stage.clone() };
        if let Some(run) = stage.section.runs.last() {
            decision.site = format_compact!("{}@{run}", in_stage.site);
        }
        let mut origin = Origin {
            location: None,
            branch: None,
            outcome: None,
            stage_site: in_stage.site.clone(),
            stage_line: in_stage.line,
        };
        if let Some((branch, location)) = stage.lines_to_ask(in_stage.line).find_map(|line| self.identify(stage, line))
        {
            decision.line = location.line;
            origin.branch = branch.map(|branch| BranchId(branch.id));
            origin.outcome = self.outcome(function, branch, &decision);
            origin.location = Some(location);
        }
        if decision.pass.leaves.is_none() && origin.branch.is_none() {
            let ending = stage.end_of_machine_block(in_stage.line).and_then(|line| self.identify(stage, line)?.0);
            origin.branch = ending.map(|branch| BranchId(branch.id));
        }
        if let Some(outcome) = origin.outcome.as_mut().filter(|outcome| !outcome.surprises(&decision)) {
            outcome.changed_by = None;
        }
        Decision { origin: Some(origin.into()), ..decision }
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
        outcomes.min_by_key(|outcome| (outcome.surprises(decision), outcome.form))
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

    /// What every stage says when each verdict is followed.
    pub fn meet_all(&self, function: usize, settings: &Settings) -> Result<Arc<[Met]>, Diagnostic> {
        if let Some(all) = self.recent.find(function, settings) {
            return Ok(all);
        }
        let meet = |&(id, index): &(StageId, usize)| {
            let stage = &self.stages[id.index()];
            let mut met = Vec::new();
            let note = |in_stage: Decision, _: &dyn Candidate| {
                let performs = in_stage.verdict == Verdict::Rewrite;
                met.push(Met::new(self.translate(function, id, &in_stage), in_stage));
                performs
            };
            stage.program.run(index, &stage.settings(settings), &mut Relay(note, &|_| false))?;
            Ok(met)
        };
        let by_stage = self.appearances[function].par_iter().map(meet).collect::<Result<Vec<_>, Diagnostic>>()?;
        let mut all: Vec<_> = by_stage.into_iter().flatten().collect();
        hand_down(&mut all, &self.stages);
        Ok(self.recent.keep(function, settings, all))
    }

    fn is_as_compiled(&self, settings: &Settings) -> bool {
        let is_preset = |(name, value): (&String, _)| self.capture.knobs.contains(&format!("{name}={value}"));
        settings.release == self.capture.llvm && settings.models.is_empty() && settings.knobs.iter().all(is_preset)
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

    fn run(&self, function: usize, settings: &Settings, observer: &mut dyn Observer) -> Result<Vec<Edit>, Diagnostic> {
        let all = self.meet_all(function, settings)?;
        let mut by_site = FxHashMap::default();
        for met in all.iter() {
            by_site.entry((met.decision.stage, met.in_stage.pass.name, &met.in_stage.site)).or_insert(met);
        }
        let observer = RefCell::new(observer);
        let is_as_compiled = self.is_as_compiled(settings);
        for &(id, index) in &self.appearances[function] {
            if !all.iter().any(|met| met.decision.stage == id && met.is_listed) {
                continue;
            }
            let stage = &self.stages[id.index()];
            if observer.borrow().sought().is_some_and(|sought| !stage.may_hold(sought)) {
                continue;
            }
            let relay = |in_stage: Decision, inner: &dyn Candidate| {
                let met = by_site.get(&(id, in_stage.pass.name, &in_stage.site)).copied();
                if met.is_some_and(|met| !met.is_listed) {
                    return in_stage.verdict == Verdict::Rewrite;
                }
                let decision = self.translate(function, id, &in_stage);
                let origin = decision.origin.clone();
                let outcome = decision.outcome().filter(|_| is_as_compiled);
                let candidate = Sourced {
                    inner,
                    pipeline: self,
                    stage,
                    path: origin.as_ref().and_then(|origin| origin.location.as_ref()).map(|at| at.path.as_str()),
                    history: &met.map(Met::history).unwrap_or_default(),
                    headline: outcome.and_then(|outcome| outcome.headline(&decision)),
                };
                observer.borrow_mut().consider(decision, &candidate)
            };
            let forces = |in_stage: &Decision| observer.borrow().forces(&self.translate(function, id, in_stage));
            stage.program.run(index, &stage.settings(settings), &mut Relay(relay, &forces))?;
        }
        Ok(Vec::new())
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

//! Gathering the stages of some functions into a whole compile.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use xxhash_rust::xxh3::Xxh3;

use super::{Compilation, Request};
use crate::compile::{Branch, FRONT_END, LineQuery, Survey, functions_to_trace};
use crate::engine::{Choices, Document, Scope};
use crate::model::{BranchId, Decision, DecisionId, Pass, Symbol, Verdict, as_written};
use crate::passes::PASSES;
use crate::project::{self};
use crate::stages::{Capture, CapturedBranch, CapturedCopy, StageText};
use crate::syntax::Language;
use crate::syntax::debug_info::{Nodes, attached_location};
use crate::syntax::ir::outline::{Outline, instructions};
use crate::text::{Diagnostic, unmarked};
use crate::toolchain::Cancel;

/// Which functions of a source file are loaded.
#[derive(Clone)]
pub enum Extent {
    /// All but those of the system's headers.
    Whole,
    /// Those in which the branches at a place are judged.
    At(LineQuery),
    /// Those that hold these decisions.
    Decisions(Vec<DecisionId>),
}

impl Compilation {
    pub fn load(&self, extents: &[Extent], request: &Request, cancel: &Cancel) -> Result<Arc<Document>, Diagnostic> {
        let scope = &request.scope;
        let mut functions = BTreeSet::new();
        for extent in extents {
            functions.append(&mut self.functions_of(extent, scope)?);
        }
        let passes = scope.pass.map_or(PASSES.into(), |pass| vec![pass]);
        let (mut capture, mut stages) = self.capture(&functions, &passes, cancel)?;
        capture.quotes = self.quotes(&functions)?;
        let document = self.open_capture(&capture, &stages)?;
        let results = document.results(&document.all_functions(), &self.settings()?, &Choices::default())?;
        let mut doubtful: Vec<_> = results.into_iter().map(|result| result.decision).collect();
        doubtful.retain(|decision| decision.verdict == Verdict::Unknown || decision.is_surprising());
        if doubtful.is_empty() {
            return Ok(document);
        }
        if request.heeds_real_pass {
            self.correct(&mut stages, &doubtful, cancel)?;
        }
        self.name_the_changers(&mut capture, &doubtful, cancel)?;
        self.open_capture(&capture, &stages)
    }

    pub(super) fn open_capture(&self, capture: &Capture, stages: &[StageText]) -> Result<Arc<Document>, Diagnostic> {
        Document::of_stages(&self.source, capture.clone(), stages).map(Arc::new)
    }

    /// Those that have a branch, or that one may be inlined into.
    fn functions_with_branches(&self) -> BTreeSet<&str> {
        let defined_in: Vec<_> =
            self.survey().branches.iter().flat_map(|branch| &branch.defined_in).map(Symbol::as_str).collect();
        self.survey().with_callers(&defined_in)
    }

    fn functions_of(&self, extent: &Extent, scope: &Scope) -> Result<BTreeSet<Symbol>, Diagnostic> {
        let survey = self.survey();
        let names = survey.symbols().map(as_written);
        let in_scope = scope.positions_among(names, &self.paths.main)?.into_iter().map(|at| &survey.functions[at]);
        let with_branches = self.functions_with_branches();
        let mut functions: Vec<_> =
            in_scope.filter(|function| with_branches.contains(function.symbol.as_str())).collect();
        let is_system = |path: &String| scope.function.is_none() && self.paths.is_system(path);
        match extent {
            // The source is itself a stage, and has them all.
            _ if self.compiler.invocation.language == Language::Ir => {}
            Extent::Whole => {
                functions.retain(|function| function.location.as_ref().is_none_or(|place| !is_system(&place.path)));
            }
            Extent::At(query) => {
                let traced = self.functions_at(query);
                functions.retain(|function| traced.contains(&function.symbol));
            }
            Extent::Decisions(ids) => {
                let names: BTreeSet<_> = ids.iter().flat_map(DecisionId::possible_functions).collect();
                functions.retain(|function| names.contains(unmarked(function.symbol.as_written())));
            }
        }
        Ok(functions.into_iter().map(|function| function.symbol.clone()).collect())
    }

    /// With no branch at the place, the function that it lies in.
    fn functions_at(&self, query: &LineQuery) -> BTreeSet<Symbol> {
        let path = self.path_of(query);
        let branches = self.survey().at(&path, query.line, query.column);
        if !branches.is_empty() {
            return functions_to_trace(self.survey(), &branches);
        }
        let starts =
            self.survey().functions.iter().filter_map(|function| Some((function.location.as_ref()?, &function.symbol)));
        let before = starts.filter(|(start, _)| start.path == path && start.line <= query.line);
        before.max().map(|(_, symbol)| symbol.clone()).into_iter().collect()
    }

    pub(super) fn capture(
        &self,
        functions: &BTreeSet<Symbol>,
        passes: &[&Pass],
        cancel: &Cancel,
    ) -> Result<(Capture, Vec<StageText>), Diagnostic> {
        let stages = self.stages(functions, passes, cancel)?;
        let survey = self.survey();
        let callees = survey.with_callees(&functions.iter().map(Symbol::as_str).collect::<Vec<_>>());
        let is_met = |&id: &BranchId| survey.branch(id).defined_in.iter().any(|home| callees.contains(home.as_str()));
        let mut compiler = self.compiler.name.clone();
        if !self.compiler.is_known {
            compiler += &format!(", for which LLVM {} is the nearest model", self.release());
        }
        let capture = Capture {
            compiler,
            llvm: self.release(),
            knobs: self.compiler.knobs(),
            main: self.paths.main.clone(),
            branches: survey.ids().filter(is_met).map(|id| captured(id, survey.branch(id))).collect(),
            jumps: jumps_by_block(survey, functions),
            fingerprint: self.fingerprint(&stages),
            ..Capture::default()
        };
        Ok((capture, stages))
    }

    pub(super) fn fingerprint(&self, stages: &[StageText]) -> String {
        let mut hash = Xxh3::new();
        hash.update(self.followed.front_ir.as_bytes());
        for stage in stages {
            hash.update(stage.text.trim().as_bytes());
        }
        format!("{:032x}", hash.digest128())
    }

    /// The lines of headers that these functions' code comes from.
    fn quotes(&self, functions: &BTreeSet<Symbol>) -> Result<BTreeMap<String, BTreeMap<u32, String>>, Diagnostic> {
        let module = Outline::new(&self.followed.front_ir);
        let callees = self.survey().with_callees(&functions.iter().map(Symbol::as_str).collect::<Vec<_>>());
        let bodies = module.functions().filter(|function| callees.contains(function.symbol().as_str()));
        let references: BTreeSet<_> =
            bodies.flat_map(|function| instructions(function.body())).filter_map(attached_location).collect();
        let mut lines = BTreeMap::<_, BTreeSet<_>>::new();
        for place in references.into_iter().filter_map(|reference| module.location(module.node(reference)?)) {
            lines.entry(place.path).or_default().insert(place.line);
        }
        let mut quotes = BTreeMap::new();
        for (path, lines) in lines {
            if path != self.paths.main && Path::new(&path).is_file() {
                let file = project::read(Path::new(&path))?;
                quotes.insert(path, lines.into_iter().map(|line| (line, file.line(line).to_string())).collect());
            }
        }
        Ok(quotes)
    }

    /// Finds the passes behind the final forms that `decisions` do not lead one to expect.
    fn name_the_changers(
        &self,
        capture: &mut Capture,
        decisions: &[Decision],
        cancel: &Cancel,
    ) -> Result<(), Diagnostic> {
        let surprising = decisions.iter().filter(|decision| decision.is_surprising());
        let branches = Vec::from_iter(surprising.filter_map(Decision::branch).collect::<BTreeSet<_>>());
        if branches.is_empty() {
            return Ok(());
        }
        let trace = self.trace(functions_to_trace(self.survey(), &branches), cancel)?;
        let stories = self.build_stories(self.survey(), &branches, trace.as_ref(), &[], cancel)?;
        for captured in &mut capture.branches {
            let Some(story) = stories.iter().find(|story| story.branch == BranchId(captured.id)) else { continue };
            for copy in &mut captured.copies {
                let copy_story = story.copies.iter().find(|copy_story| {
                    *copy_story.copy.symbol == copy.symbol && copy_story.copy.form.word() == copy.form
                });
                copy.changed_by =
                    copy_story.and_then(|copy_story| copy_story.decided_by.clone()).filter(|pass| pass != FRONT_END);
            }
        }
        Ok(())
    }
}

fn jumps_by_block(survey: &Survey, functions: &BTreeSet<Symbol>) -> BTreeMap<String, BTreeMap<u32, u32>> {
    let mut jumps = BTreeMap::<_, BTreeMap<_, _>>::new();
    for id in survey.ids() {
        let copies = survey.branch(id).copies.iter();
        for copy in copies.filter(|copy| copy.sharing.is_none() && functions.contains(&copy.symbol)) {
            for block in copy.jumps.iter().filter_map(|jump| jump.block) {
                jumps.entry(copy.symbol.to_string()).or_default().entry(block).or_insert(id.0);
            }
        }
    }
    jumps
}

fn captured(id: BranchId, branch: &Branch) -> CapturedBranch {
    let copies: BTreeSet<_> = branch.copies.iter().map(|copy| (&copy.symbol, copy.form)).collect();
    let copies = copies.into_iter().map(|(symbol, form)| CapturedCopy {
        symbol: symbol.to_string(),
        form: form.word().into(),
        changed_by: None,
    });
    CapturedBranch {
        id: id.0,
        path: branch.location.path.clone(),
        line: branch.location.line,
        column: branch.location.column,
        places: branch.places.iter().map(|place| (place.path.clone(), place.line, place.column)).collect(),
        copies: copies.collect(),
    }
}

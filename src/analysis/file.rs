//! The questions about one compile of one file. The commands and the screen both ask them here.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use crate::compile::remedy::Advice;
use crate::compile::{BranchSummary, BranchTable, LineQuery, Story, secrets};
use crate::driver::{Candidate, Compilation, CompiledFile, Extent, Input, Request};
use crate::engine::Scope;
use crate::model::{BranchId, Decision};
use crate::render::branches::unchecked_line;
use crate::render::kernels::Kernel;
use crate::target::Architecture;
use crate::text::{Diagnostic, Source};
use crate::toolchain::Cancel;

pub struct Analysis {
    pub compilation: Arc<Compilation>,
    request: Request,
    stories: Mutex<BTreeMap<BranchId, Arc<Story>>>,
}

impl Analysis {
    pub fn new(compilation: Compilation, request: &Request) -> Self {
        Self { compilation: compilation.into(), request: request.clone(), stories: Mutex::default() }
    }

    /// None for an input that no compiler takes, which is judged as one stage.
    pub fn open(
        path: &Path,
        source: &Arc<Source>,
        request: &Request,
        cancel: &Cancel,
    ) -> Result<Option<Self>, Diagnostic> {
        let Some(file) = CompiledFile::find(path, source, request, cancel)? else { return Ok(None) };
        Ok(Some(Self::new(Compilation::of_file(file, source.clone(), cancel)?, request)))
    }

    pub fn scope(&self) -> &Scope {
        &self.request.scope
    }

    pub fn is_for_a_gpu(&self) -> bool {
        Architecture::of(&self.compilation.survey().triple) == Architecture::Amdgpu
    }

    pub fn branch_table(&self) -> Result<BranchTable, Diagnostic> {
        let compilation = &self.compilation;
        let version = compilation.invocation().program.as_ref().map(|program| program.version());
        let mut counts = self.request.run.iter().flat_map(|run| &run.counts);
        let counts = counts.find(|(profiled, _)| Some(profiled) == version.as_ref() && compilation.is_as_built());
        let heats =
            counts.map(|(_, counts)| counts.of_branches(compilation.survey(), &|path| compilation.show_path(path)));
        let mut table = compilation.branch_table(self.scope(), &heats.unwrap_or_default())?;
        if !self.request.secrets.secrets.is_empty() {
            self.mark_secrets(&mut table)?;
        }
        Ok(table)
    }

    /// What no branch can be marked with becomes a note.
    fn mark_secrets(&self, table: &mut BranchTable) -> Result<(), Diagnostic> {
        let verdict = secrets::check(&[self.compilation.for_secrets(None)], &self.request.secrets)?;
        for leak in &verdict.leaks {
            let is_its = |branch: &&mut BranchSummary| Some(self.compilation.survey().whole(branch.id)) == leak.branch;
            for branch in table.branches.iter_mut().filter(is_its) {
                branch.secrets.extend(leak.secrets.iter().map(ToString::to_string));
                branch.secrets.sort();
                branch.secrets.dedup();
                branch.way_of_secrets.extend(leak.way.iter().cloned());
            }
            if leak.branch.is_none() {
                table.notes.push(format!("{}: the target of a call depends on a secret.", leak.place));
            }
        }
        table.notes.extend(verdict.unchecked.iter().map(|(_, gap)| unchecked_line(gap)));
        Ok(())
    }

    pub fn branches_at(&self, query: &LineQuery) -> Result<Vec<BranchId>, Diagnostic> {
        self.compilation.branches_at(query, self.scope())
    }

    pub fn no_branch_at(&self, query: &LineQuery) -> Diagnostic {
        let path = self.compilation.path_of(query);
        let branches = &self.compilation.survey().branches;
        let in_file = branches.iter().map(|branch| &branch.location).filter(|place| place.path == path);
        let hint = match in_file.map(|place| place.line).min_by_key(|line| line.abs_diff(query.line)) {
            Some(line) if line == query.line => "It has some, but not in that function.".into(),
            Some(line) => format!("The nearest is on line {line}."),
            None => "This compile has none in that file. `branchwise branches` lists them all.".into(),
        };
        let cause = if branches.iter().any(|branch| branch.is_added() && branch.places.is_empty()) {
            "no branch carries this line, but the final code has a jump that has lost its line"
        } else {
            "this line has no branch, and the compiler has added none"
        };
        let source = &self.compilation.source;
        if path == source.name() {
            return source.error(query.line, cause).hint(hint);
        }
        Diagnostic::new(&path, cause).on_line(query.line).hint(hint)
    }

    /// One for each branch. Those that are asked for together share the compiles that trace them.
    pub fn stories(&self, branches: &[BranchId], cancel: &Cancel) -> Result<Vec<Arc<Story>>, Diagnostic> {
        let known = || self.stories.lock().unwrap_or_else(PoisonError::into_inner);
        let mut untold = branches.to_vec();
        untold.retain(|id| !known().contains_key(id));
        if !untold.is_empty() {
            let stories = self.compilation.stories(&untold, self.scope(), cancel)?;
            known().extend(stories.into_iter().map(|story| (story.branch, Arc::new(story))));
        }
        Ok(branches.iter().map(|id| known()[id].clone()).collect())
    }

    /// What changes a branch's form, with the other tests of its condition. None where nothing is to be changed.
    pub fn remedies(&self, branch: BranchId, cancel: &Cancel) -> Result<Option<Advice>, Diagnostic> {
        let stories = self.stories_of_condition(branch, cancel)?;
        self.compilation.advise(&stories.iter().map(Arc::as_ref).collect::<Vec<_>>(), cancel)
    }

    /// The changes that are worth timing for it.
    pub fn candidates(&self, branch: BranchId, cancel: &Cancel) -> Result<Vec<Candidate>, Diagnostic> {
        let stories = self.stories_of_condition(branch, cancel)?;
        self.compilation.candidates(&stories.iter().map(Arc::as_ref).collect::<Vec<_>>(), cancel)
    }

    /// The branch's own first.
    fn stories_of_condition(&self, branch: BranchId, cancel: &Cancel) -> Result<Vec<Arc<Story>>, Diagnostic> {
        let place = &self.compilation.survey().branch(branch).location;
        let on_line =
            self.branches_at(&LineQuery { path: Some(place.path.clone()), line: place.line, column: None })?;
        let mut conditions = self.compilation.by_condition(&on_line).into_iter();
        let mut tests = conditions.find(|tests| tests.contains(&branch)).unwrap_or_default();
        tests.retain(|&other| other != branch);
        tests.insert(0, branch);
        self.stories(&tests, cancel)
    }

    /// The remedies of the branch that a decision gives its form to.
    pub fn remedies_for(&self, decision: &Decision, cancel: &Cancel) -> Result<Option<Advice>, Diagnostic> {
        match decision.branch() {
            Some(branch) if decision.pass.leaves.is_some() => self.remedies(branch, cancel),
            _ => Ok(None),
        }
    }

    /// The compile, stopped before each modelled pass.
    pub fn decisions(&self, extents: &[Extent], cancel: &Cancel) -> Result<Input, Diagnostic> {
        Input::of_compilation(self.compilation.clone(), &self.request, extents, cancel)
    }

    /// The functions of a GPU's code at these positions of `table`, each with the reasons for its jumps.
    pub fn kernels(
        &self,
        table: &BranchTable,
        positions: &[usize],
        cancel: &Cancel,
    ) -> Result<Vec<Kernel>, Diagnostic> {
        let mut kernels = Vec::new();
        for listing in positions.iter().map(|&at| &table.code[at]) {
            let jumps = listing.rows.iter().filter(|row| row.is_a_gpus_jump());
            let branches = Vec::from_iter(jumps.filter_map(|row| row.branch).collect::<BTreeSet<_>>());
            let scope = Scope { function: Some(listing.symbol.to_string()), ..Scope::default() };
            let stories =
                if branches.is_empty() { Vec::new() } else { self.compilation.stories(&branches, &scope, cancel)? };
            kernels.push(Kernel::new(table, listing, &stories));
        }
        Ok(kernels)
    }
}

//! A compile as a check for secrets sees it, and the same compile with barriers in its source.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::Compilation;
use super::compiler::Compiler;
use crate::compile::remedy::{Experiment, Rewrite, barriers_at};
use crate::compile::secrets::{Leak, Unit};
use crate::model::Symbol;
use crate::project::is_same;
use crate::syntax::source::{Macros, SourceFile};
use crate::text::Diagnostic;
use crate::toolchain::Cancel;

/// Edits of one of the user's files.
#[derive(Clone)]
pub struct Barrier {
    file: Arc<SourceFile>,
    experiment: Experiment,
    /// In a link, the compiler of that file.
    home: Option<Arc<Compiler>>,
}

impl Barrier {
    /// None if they are in different files, or hide one variable twice.
    pub fn with(&self, other: &Self) -> Option<Self> {
        let is_new =
            other.experiment.edits.iter().all(|edit| self.experiment.edits.iter().all(|it| it.span != edit.span));
        let fits = is_new && self.file.source.name() == other.file.source.name();
        if fits { Some(Self { experiment: self.experiment.with(&other.experiment), ..self.clone() }) } else { None }
    }
}

impl Compilation {
    pub fn for_secrets<'c>(&'c self, only_functions: Option<&'c BTreeSet<Symbol>>) -> Unit<'c> {
        let (survey, followed) = (self.survey(), &self.followed);
        let mut optimised: Vec<_> = followed.modules.iter().map(|module| module.optimised_ir.as_str()).collect();
        if optimised.is_empty() {
            optimised.push(&followed.optimised_ir);
        }
        let mut listed = BTreeMap::<_, BTreeSet<_>>::new();
        for copy in survey.branches.iter().flat_map(|branch| &branch.copies) {
            listed.entry(copy.symbol.as_str()).or_default().extend(copy.jumps.iter().map(|jump| jump.at));
        }
        let jumps = self.jumps_by_function();
        let has_others =
            |symbol: &&str| jumps.get(symbol).is_none_or(|&count| count > listed.get(symbol).map_or(0, BTreeSet::len));
        let finished =
            survey.functions.iter().filter(|function| function.is_final).map(|function| function.symbol.as_str());
        Unit {
            path: self.source.name(),
            survey,
            front_ir: &followed.front_ir,
            optimised,
            show_path: Box::new(|path| self.paths.typed(path)),
            is_own: Box::new(|path| self.paths.is_own(path)),
            unreadable: finished.filter(has_others).chain(self.functions_with_unreadable_code()).collect(),
            only_functions,
        }
    }

    /// Those that may stop a leak, from its jump back towards the secret.
    pub fn barriers_for(&self, leak: &Leak, cancel: &Cancel) -> Result<Vec<Barrier>, Diagnostic> {
        let mut barriers = Vec::<Barrier>::new();
        for place in [&leak.place].into_iter().chain(leak.way.iter().rev()) {
            if !self.paths.is_own(&place.path) {
                continue;
            }
            let Some(file) = self.file(&place.path) else { continue };
            let function = self.survey().functions_around(place).first().copied().unwrap_or(&leak.symbol);
            let home = self.compiler_of(function, &place.path, cancel)?.map(Arc::new);
            let inputs = home
                .as_ref()
                .filter(|home| home.takes_ir())
                .map(|home| home.adapter.compile_inputs(cancel))
                .transpose()?;
            let macros = Macros::new(&inputs.as_ref().unwrap_or(&self.compile_inputs).preprocessed);
            let is_header = self.is_a_header(&place.path, home.as_deref());
            for experiment in barriers_at(&file, &macros, is_header, place) {
                let barrier = Barrier { file: file.clone(), experiment, home: home.clone() };
                let is_known = |it: &Barrier| Arc::ptr_eq(&it.file, &file) && it.with(&barrier).is_none();
                if !barriers.iter().any(is_known)
                    && self.objection_of_the_build(&barrier.experiment, is_header, cancel)?.is_none()
                {
                    barriers.push(barrier);
                }
            }
        }
        Ok(barriers)
    }

    pub fn reads_the_file_of(&self, barrier: &Barrier) -> bool {
        let path = self.paths.compiled(barrier.file.source.name());
        self.compile_inputs.sources.iter().any(|source| is_same(source, &path))
    }

    pub fn rewrite_for(&self, barrier: &Barrier) -> Rewrite {
        self.rewrite_of(&barrier.file.source, &barrier.experiment.edits)
    }

    /// None if the compiler refuses the patch, or if it may change what the program computes.
    pub fn with_barrier(&self, barrier: &Barrier, cancel: &Cancel) -> Result<Option<Self>, Diagnostic> {
        let Barrier { file, experiment, home } = barrier;
        let compile = || {
            if self.objection_to_the_patch(experiment, &file.source, home.as_deref(), cancel)?.is_some() {
                return Ok(None);
            }
            self.varied(&[], Some(self.overlay_of(&file.source, &experiment.edits)?), cancel).map(Some)
        };
        match compile() {
            Err(error) if error.is_of_a_tool() => Ok(None),
            result => result,
        }
    }
}

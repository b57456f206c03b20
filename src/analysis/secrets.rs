//! Whether any jump of some files depends on a secret, and what would stop that.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::listing::{CheckedCode, FileBranches};
use crate::compile::secrets::{Declarations, Leak, PatchSearch, SecretPatch, SecretVerdict, check};
use crate::compile::{Gap, Story, Unchecked};
use crate::driver::{Barrier, Compilation};
use crate::engine::Scope;
use crate::text::Diagnostic;
use crate::toolchain::Cancel;

/// The search for a patch stops after this many barriers for each compile with a leak.
const MOST_TRIES: usize = 12;

pub struct SecretCheck<'d> {
    declarations: &'d Declarations,
    /// With `--function`, only what lies in that function is reported.
    scope: &'d Scope,
    code: Vec<Arc<CheckedCode>>,
    /// No patch changes these gaps.
    unchecked_files: usize,
    pub verdict: SecretVerdict,
}

impl<'d> SecretCheck<'d> {
    /// It gives each copy its secrets, and leaves each file with just the gaps that bear on them.
    pub fn run(
        files: &mut [FileBranches],
        declarations: &'d Declarations,
        scope: &'d Scope,
    ) -> Result<Self, Diagnostic> {
        let mut code = Vec::<Arc<CheckedCode>>::new();
        for part in files.iter().flat_map(|file| &file.code) {
            part.compilation.require_a_build()?;
            if !code.iter().any(|known| Arc::ptr_eq(known, part)) {
                code.push(part.clone());
            }
        }
        let mut check = Self { declarations, scope, code, unchecked_files: 0, verdict: SecretVerdict::default() };
        check.verdict = check.verdict_with(&BTreeMap::new())?;
        let mut gaps = check.verdict.unchecked.clone();
        for file in files {
            let units: Vec<_> = (0..check.code.len())
                .filter(|&at| file.code.iter().any(|it| Arc::ptr_eq(it, &check.code[at])))
                .collect();
            let is_reached = units.iter().any(|unit| check.verdict.reached.contains(unit));
            let is_of_the_file = |it: &Unchecked| {
                matches!(it.gap, Gap::OtherCompiler(_) | Gap::LinkTimeOptimisation | Gap::OutsideBuild)
            };
            file.unchecked.retain(|it| is_reached && is_of_the_file(it));
            check.unchecked_files += file.unchecked.len();
            file.unchecked.extend(gaps.extract_if(.., |(unit, _)| units.contains(unit)).map(|(_, gap)| gap));
            for copy in file.branches.iter_mut().flat_map(|it| &mut it.branch.copies) {
                let secrets: BTreeSet<_> =
                    units.iter().flat_map(|&unit| check.verdict.secrets_of(unit, copy)).collect();
                copy.secrets = Some(secrets.into_iter().collect());
            }
        }
        Ok(check)
    }

    /// With patched compiles in place of some of the user's own.
    fn verdict_with(&self, patched: &BTreeMap<usize, Compilation>) -> Result<SecretVerdict, Diagnostic> {
        let mut units = Vec::new();
        for (at, code) in self.code.iter().enumerate() {
            let compilation = patched.get(&at).unwrap_or(&code.compilation);
            units.push(compilation.for_secrets(code.only_functions.as_ref()));
        }
        let mut verdict = check(&units, self.declarations)?;
        if self.scope.function.is_some() {
            let symbols = units.iter().flat_map(|unit| unit.survey.symbols());
            self.scope.positions_among(symbols, units[0].path)?;
            let is_meant = |name: &str| self.scope.positions_among([name].into_iter(), "").is_ok();
            verdict.leaks.retain(|leak| is_meant(&leak.symbol));
            verdict.unchecked.retain(|(_, gap)| gap.function.as_deref().is_none_or(is_meant));
        }
        Ok(verdict)
    }

    /// Those that a secret gets to.
    pub fn compilations(&self) -> impl Iterator<Item = &Compilation> {
        self.verdict.reached.iter().map(|&unit| &self.code[unit].compilation)
    }

    pub fn compilation_of(&self, leak: &Leak) -> &Compilation {
        &self.code[leak.unit].compilation
    }

    /// Of the copies that have the leak's jumps. None for a call, and where the story would be that of a public test.
    pub fn story(&self, leak: &Leak, cancel: &Cancel) -> Result<Option<Story>, Diagnostic> {
        let Some(branch) = leak.branch else { return Ok(None) };
        if leak.is_moved {
            return Ok(None);
        }
        let scope = Scope { function: Some(leak.symbol.to_string()), ..Scope::default() };
        let mut story = self.compilation_of(leak).stories(&[branch], &scope, cancel)?.remove(0);
        story.copies.retain(|it| it.copy.symbol == leak.symbol && it.copy.jumps.iter().any(|jump| leak.has_jump(jump)));
        Ok(Some(story))
    }

    /// Barriers in one file, each of which takes some leak away.
    pub fn patch(&self, cancel: &Cancel) -> Result<PatchSearch, Diagnostic> {
        let leaks_before = self.verdict.leak_count();
        let mut best: Option<(Barrier, SecretPatch)> = None;
        let mut tries = vec![0; self.code.len()];
        for leak in &self.verdict.leaks {
            let leaks_left = best.as_ref().map_or(leaks_before, |(_, patch)| patch.leaks_after);
            if leaks_left == 0 || tries[leak.unit] == MOST_TRIES {
                continue;
            }
            let compilation = self.compilation_of(leak);
            let mut barriers = compilation.barriers_for(leak, cancel)?;
            if let Some((kept, _)) = &best {
                barriers = barriers.iter().filter_map(|barrier| kept.with(barrier)).collect();
            }
            for barrier in barriers.into_iter().take(MOST_TRIES - tries[leak.unit]) {
                tries[leak.unit] += 1;
                let Some(verdict) = self.verdict_with_barrier(&barrier, leak.unit, cancel)? else { continue };
                if verdict.leak_count() < leaks_left && verdict.unchecked.len() <= self.verdict.unchecked.len() {
                    let patch = SecretPatch {
                        rewrite: compilation.rewrite_for(&barrier),
                        leaks_before,
                        leaks_after: verdict.leak_count(),
                        unchecked_after: verdict.unchecked.len() + self.unchecked_files,
                    };
                    best = Some((barrier, patch));
                    break;
                }
            }
        }
        Ok(match best {
            Some((_, patch)) => PatchSearch::Found(patch),
            None => PatchSearch::Failed { tries: tries.iter().sum() },
        })
    }

    /// A patch of a header changes every compile that reads it. None if one of those does not take it.
    fn verdict_with_barrier(
        &self,
        barrier: &Barrier,
        unit: usize,
        cancel: &Cancel,
    ) -> Result<Option<SecretVerdict>, Diagnostic> {
        let mut patched = BTreeMap::new();
        for (at, code) in self.code.iter().enumerate() {
            if at == unit || code.compilation.reads_the_file_of(barrier) {
                let Some(compilation) = code.compilation.with_barrier(barrier, cancel)? else { return Ok(None) };
                patched.insert(at, compilation);
            }
        }
        self.verdict_with(&patched).map(Some)
    }
}

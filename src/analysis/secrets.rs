//! Whether any jump of some files depends on a secret, and what would stop that.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::listing::{CheckedCode, FileBranches};
use crate::compile::remedy::Rewrite;
use crate::compile::secrets::{Declarations, Leak, SecretVerdict, check};
use crate::compile::{Gap, Story, Unchecked};
use crate::driver::{Barrier, Compilation};
use crate::engine::Scope;
use crate::text::Diagnostic;
use crate::toolchain::Cancel;

/// The search for a patch stops after this many compiles.
const MOST_TRIES: usize = 12;

pub struct SecretCheck<'d> {
    declarations: &'d Declarations,
    /// With `--function`, only what lies in that function is reported.
    scope: &'d Scope,
    code: Vec<Arc<CheckedCode>>,
    pub verdict: SecretVerdict,
}

/// A patch that the user's own command has compiled.
pub struct SecretPatch {
    pub rewrite: Rewrite,
    pub leaks_before: usize,
    pub leaks_after: usize,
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
        let mut check = Self { declarations, scope, code, verdict: SecretVerdict::default() };
        check.verdict = check.verdict_with(None)?;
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
            file.unchecked.extend(gaps.extract_if(.., |(unit, _)| units.contains(unit)).map(|(_, gap)| gap));
            for copy in file.branches.iter_mut().flat_map(|it| &mut it.branch.copies) {
                let secrets: BTreeSet<_> =
                    units.iter().flat_map(|&unit| check.verdict.secrets_of(unit, copy)).collect();
                copy.secrets = Some(secrets.into_iter().collect());
            }
        }
        Ok(check)
    }

    /// With one of the compiles in place of the user's own.
    fn verdict_with(&self, patched: Option<(usize, &Compilation)>) -> Result<SecretVerdict, Diagnostic> {
        let mut units: Vec<_> =
            self.code.iter().map(|it| it.compilation.for_secrets(it.only_functions.as_ref())).collect();
        if let Some((at, compilation)) = patched {
            units[at] = compilation.for_secrets(self.code[at].only_functions.as_ref());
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
        let Some(branch) = leak.branch.filter(|_| !leak.is_moved) else { return Ok(None) };
        let scope = Scope { pass: None, function: Some(leak.symbol.to_string()) };
        let mut story = self.compilation_of(leak).stories(&[branch], &scope, cancel)?.remove(0);
        story.copies.retain(|it| it.copy.symbol == leak.symbol && it.copy.jumps.iter().any(|jump| leak.has_jump(jump)));
        Ok(Some(story))
    }

    /// Barriers in one file, each of which takes some leak away. None if none does.
    pub fn patch(&self, cancel: &Cancel) -> Result<Option<SecretPatch>, Diagnostic> {
        let count = |verdict: &SecretVerdict| verdict.leaks.iter().map(|leak| leak.jumps.len().max(1)).sum::<usize>();
        let Some(first) = self.verdict.leaks.first() else { return Ok(None) };
        let (unit, compilation) = (first.unit, self.compilation_of(first));
        let mut best: Option<(Barrier, SecretPatch)> = None;
        let mut tries = 0;
        for leak in self.verdict.leaks.iter().filter(|leak| leak.unit == unit) {
            for barrier in compilation.barriers_for(leak, cancel)? {
                let leaks = best.as_ref().map_or(count(&self.verdict), |(_, patch)| patch.leaks_after);
                if leaks == 0 || tries == MOST_TRIES {
                    return Ok(best.map(|(_, patch)| patch));
                }
                let Some(barrier) = best.as_ref().map_or(Some(barrier.clone()), |(kept, _)| kept.with(&barrier)) else {
                    continue;
                };
                tries += 1;
                let Some((patched, rewrite)) = compilation.with_barrier(&barrier, cancel)? else { continue };
                let verdict = self.verdict_with(Some((unit, &patched)))?;
                if count(&verdict) < leaks && verdict.unchecked.len() <= self.verdict.unchecked.len() {
                    let patch =
                        SecretPatch { rewrite, leaks_before: count(&self.verdict), leaks_after: count(&verdict) };
                    best = Some((barrier, patch));
                    break;
                }
            }
        }
        Ok(best.map(|(_, patch)| patch))
    }
}

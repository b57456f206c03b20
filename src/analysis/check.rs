//! What `--forbid` and `--baseline` find in a file's branches.

use super::baseline::{Baseline, BaselineChange};
use super::listing::{FileBranches, ListedBranch};
use crate::compile::{Gap, Unchecked};
use crate::text::Diagnostic;

pub struct Check {
    pub forbids_jumps: bool,
    pub baseline: Option<Baseline>,
}

/// A list is None where its check was not asked for.
pub struct Findings<'f> {
    pub forbidden: Option<Vec<&'f ListedBranch>>,
    pub changes: Option<Vec<BaselineChange>>,
    pub unchecked: Vec<&'f Unchecked>,
}

impl Check {
    pub fn is_asked_for(&self) -> bool {
        self.forbids_jumps || self.baseline.is_some()
    }

    /// For the file at this position.
    pub fn run<'f>(
        &self,
        files: &'f [FileBranches],
        at: usize,
        is_only_file: bool,
    ) -> Result<Findings<'f>, Diagnostic> {
        let file = &files[at];
        let saved = self.baseline.as_ref().map(|baseline| baseline.entry_for(files, at, is_only_file)).transpose()?;
        let is_accepted = |gap| !self.forbids_jumps && saved.is_none_or(|saved| saved.accepts(gap));
        Ok(Findings {
            forbidden: if self.forbids_jumps { Some(file.jumps().collect()) } else { None },
            changes: saved.map(|saved| saved.changes(file)),
            unchecked: file.unchecked.iter().filter(|gap| !is_accepted(gap)).collect(),
        })
    }
}

impl Findings<'_> {
    pub fn is_clean(&self) -> bool {
        self.forbidden.iter().all(Vec::is_empty) && self.changes.iter().all(Vec::is_empty) && self.unchecked.is_empty()
    }

    /// Whether the compiler that the build uses did not run, so that nothing at all was checked.
    pub fn lacks_its_compiler(&self) -> bool {
        self.unchecked.iter().any(|it| matches!(it.gap, Gap::OtherCompiler(_)))
    }
}

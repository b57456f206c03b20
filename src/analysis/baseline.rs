//! What has changed since an earlier list of branches.

use std::path::Path;

use serde::Deserialize;

use super::FileBranches;
use super::saved_report::read_report;
use crate::compile::{Gap, Snapshot, Unchecked, form_changes, with_more_jumps};
use crate::model::{Form, Location};
use crate::project::name_of;
use crate::text::{Diagnostic, demangle, unmarked};

pub struct Baseline {
    path: String,
    files: Vec<SavedFile>,
}

/// As `branches --format json` wrote it.
#[derive(Deserialize)]
pub struct SavedFile {
    path: String,
    target: Option<String>,
    #[serde(default)]
    unchecked: Vec<SavedGap>,
    branches: Vec<SavedBranch>,
}

#[derive(Deserialize)]
struct SavedGap {
    function: Option<String>,
    kind: String,
    jumps: Option<usize>,
}

#[derive(Deserialize)]
struct SavedBranch {
    path: String,
    line: u32,
    column: u32,
    function: String,
    added: bool,
    #[serde(default)]
    source: String,
    copies: Vec<SavedCopy>,
}

#[derive(Deserialize)]
struct SavedCopy {
    symbol: String,
    #[serde(with = "SavedForm")]
    form: Form,
}

#[derive(Deserialize)]
#[serde(remote = "Form", rename_all = "lowercase")]
enum SavedForm {
    Branch,
    Select,
    None,
    Unknown,
}

pub struct BaselineChange {
    pub location: Location,
    pub function: String,
    pub is_added: bool,
    pub source: String,
    pub kind: ChangeKind,
}

pub enum ChangeKind {
    /// The branch has been written since.
    New(Form),
    Form {
        was: Form,
        is: Form,
    },
    /// More of its copies are jumps.
    MoreJumps {
        was: usize,
        is: usize,
    },
}

impl BaselineChange {
    fn of(branch: &Snapshot, function: String, kind: ChangeKind) -> Self {
        Self {
            location: branch.location.clone(),
            function,
            is_added: branch.is_added,
            source: branch.source.clone(),
            kind,
        }
    }
}

impl Baseline {
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        Ok(Self { path: name_of(path), files: read_report(path, "branches")? })
    }

    /// The entry of the file at `position` among `files`. Files are paired by path, unless each side has one, and those
    /// of one path by their target and then in their order.
    pub fn entry_for(
        &self,
        files: &[FileBranches],
        position: usize,
        is_only_file: bool,
    ) -> Result<&SavedFile, Diagnostic> {
        let file = &files[position];
        let has_its_path = |saved: &&SavedFile| {
            saved.path.trim_start_matches("./") == file.name.trim_start_matches("./")
                || is_only_file && self.files.len() == 1
        };
        let mut entries: Vec<_> = self.files.iter().filter(has_its_path).collect();
        entries.sort_by_key(|saved| saved.target.as_ref() != Some(&file.target));
        let earlier = files[..position].iter().filter(|other| other.name == file.name && other.target == file.target);
        let missing = || Diagnostic::new(&file.name, format!("the baseline {} does not have this file", self.path));
        entries.get(earlier.count()).or(entries.first()).copied().ok_or_else(missing)
    }
}

impl SavedFile {
    pub fn changes(&self, file: &FileBranches) -> Vec<BaselineChange> {
        let snapshot = |branch: &SavedBranch| Snapshot {
            location: Location {
                path: if branch.path == self.path { file.name.clone() } else { branch.path.clone() },
                line: branch.line,
                column: branch.column,
            },
            function: unmarked(&branch.function).into(),
            is_added: branch.added,
            source: branch.source.clone(),
            copies: branch.copies.iter().map(|copy| (copy.symbol.clone(), copy.form)).collect(),
        };
        let old: Vec<_> = self.branches.iter().map(snapshot).collect();
        let now = file.snapshots();
        let mut changes = Vec::new();
        for form_change in form_changes(&old, &now) {
            let Some(branch) = form_change.sides[1].map(|at| &now[at]).or(form_change.sides[0].map(|at| &old[at]))
            else {
                continue;
            };
            let function = form_change.symbol.as_deref().map_or(branch.function.clone(), |it| demangle(it).into());
            let [was, is] = form_change.forms;
            let is_new = form_change.sides[0].is_none() && !branch.is_added;
            changes.push(BaselineChange::of(
                branch,
                function,
                if is_new { ChangeKind::New(is) } else { ChangeKind::Form { was, is } },
            ));
        }
        for (at, [was, is]) in with_more_jumps(&old, &now) {
            if changes.iter().all(|change| change.location != now[at].location) {
                changes.push(BaselineChange::of(&now[at], now[at].function.clone(), ChangeKind::MoreJumps { was, is }));
            }
        }
        changes
    }

    /// Whether the final code is known to be as it was, though this could not be followed: a function that still has no
    /// code, or still has as many jumps.
    pub fn accepts(&self, unchecked: &Unchecked) -> bool {
        let is_same = |saved: &SavedGap| {
            let Unchecked { function, gap, .. } = unchecked;
            saved.function == *function && saved.kind == gap.word() && saved.jumps == gap.jumps()
        };
        matches!(unchecked.gap, Gap::NoCode | Gap::UnownedJumps(_)) && self.unchecked.iter().any(is_same)
    }
}

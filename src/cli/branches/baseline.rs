//! `branches --baseline`: what has changed form since an earlier list.

use std::path::Path;

use serde::Deserialize;

use crate::cli::shared::baseline::read_report;
use crate::compile::{Snapshot, drifts};
use crate::model::{Form, Location};
use crate::text::{Diagnostic, demangle, printable, unmarked};

pub struct Baseline {
    path: String,
    files: Vec<File>,
}

#[derive(Deserialize)]
struct File {
    path: String,
    target: Option<String>,
    branches: Vec<Branch>,
}

#[derive(Deserialize)]
struct Branch {
    path: String,
    line: u32,
    column: u32,
    function: String,
    added: bool,
    #[serde(default)]
    source: String,
    copies: Vec<BranchCopy>,
}

#[derive(Deserialize)]
struct BranchCopy {
    symbol: String,
    form: String,
}

impl Baseline {
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        Ok(Self { path: path.to_string_lossy().into(), files: read_report(path, "branches")? })
    }

    /// A line for each of the branches of the file `name` that has another form. Files are paired by path, unless
    /// each side has one, and a file that is built for several GPUs by its target too.
    pub fn changes(
        &self,
        name: &str,
        target: &str,
        now: &[Snapshot],
        is_only_file: bool,
    ) -> Result<Vec<String>, Diagnostic> {
        let is_same = |file: &&File| {
            file.path.trim_start_matches("./") == name.trim_start_matches("./") || is_only_file && self.files.len() == 1
        };
        let Some(file) = self.files.iter().filter(is_same).min_by_key(|file| file.target.as_deref() != Some(target))
        else {
            return Err(Diagnostic::new(name, format!("the baseline {} does not have this file", self.path)));
        };
        let snapshot = |branch: &Branch| Snapshot {
            location: Location {
                path: if branch.path == file.path { name.into() } else { branch.path.clone() },
                line: branch.line,
                column: branch.column,
            },
            function: unmarked(&branch.function).into(),
            is_added: branch.added,
            source: branch.source.clone(),
            copies: branch.copies.iter().map(|copy| (copy.symbol.clone(), Form::named(&copy.form))).collect(),
        };
        let old: Vec<_> = file.branches.iter().map(snapshot).collect();
        let mut lines = Vec::new();
        for drift in drifts(&old, now) {
            let Some(branch) = drift.sides[1].map(|at| &now[at]).or(drift.sides[0].map(|at| &old[at])) else {
                continue;
            };
            let function = drift.symbol.as_deref().map_or(branch.function.as_str().into(), demangle);
            let [was, is] = drift.forms.map(Form::word);
            let origin = if branch.is_added { ", added by the compiler" } else { "" };
            let line =
                format!("{}: was {was}, is now {is} in {function}{origin}  | {}", branch.location, branch.source);
            lines.push(printable(line.trim_end_matches([' ', '|'])).into_owned());
        }
        Ok(lines)
    }
}

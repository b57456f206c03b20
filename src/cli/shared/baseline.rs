//! `report --baseline`: what has changed since an earlier JSON report.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::driver::Input;
use crate::project;
use crate::render::json::SCHEMA;
use crate::text::{Diagnostic, printable};

pub struct Baseline {
    files: Vec<File>,
}

#[derive(Deserialize)]
struct Report<F> {
    schema: u32,
    files: Vec<F>,
}

#[derive(Deserialize)]
struct File {
    path: String,
    decisions: Vec<Decision>,
}

#[derive(Deserialize)]
struct Decision {
    id: String,
    verdict: String,
}

/// The files of what `subcommand` once printed as JSON.
pub fn read_report<F: DeserializeOwned>(path: &Path, subcommand: &str) -> Result<Vec<F>, Diagnostic> {
    let source = project::read(path)?;
    let refuse = |line, cause: String| {
        source.error(line, cause).hint(format!("Make a baseline with: branchwise {subcommand} FILE --format json"))
    };
    let report: Report<F> = serde_json::from_str(source.text())
        .map_err(|error| refuse(error.line().max(1) as u32, format!("this is not a report: {error}")))?;
    if report.schema > SCHEMA {
        return Err(refuse(1, format!("schema {} is from a newer branchwise", report.schema)));
    }
    Ok(report.files)
}

impl Baseline {
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        Ok(Self { files: read_report(path, "report")? })
    }

    /// A line for each decision that is new, gone or has another verdict. Files are paired by path, unless each side has one.
    pub fn changes(&self, input: &Input, is_only_file: bool) -> Result<Vec<String>, Diagnostic> {
        let document = &input.document;
        let name = document.source().name();
        let is_same = |file: &&File| {
            file.path.trim_start_matches("./") == name.trim_start_matches("./") || is_only_file && self.files.len() == 1
        };
        let decisions = self.files.iter().filter(is_same).flat_map(|file| &file.decisions);
        let mut old: BTreeMap<_, _> =
            decisions.map(|decision| (decision.id.as_str(), decision.verdict.as_str())).collect();
        let mut changes = Vec::new();
        for (id, decision, reason) in
            input.judge(|result, candidate| (document.id(result), result.decision.clone(), candidate.reason()))?
        {
            let was = old.remove(&*id).unwrap_or("absent");
            let now = decision.verdict.word();
            if was != now {
                changes.push(format!(
                    "{}:{}: {id}: was {was}, is now {now}: {reason}.",
                    document.path_of(&decision),
                    decision.line
                ));
            }
        }
        changes.extend(old.into_iter().map(|(id, was)| format!("{name}: {id}: was {was}, is now absent")));
        Ok(changes.iter().map(|line| printable(line).into()).collect())
    }
}

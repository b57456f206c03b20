//! `report --baseline`: what has changed since an earlier JSON report.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

use super::saved_report::read_report;
use crate::driver::Input;
use crate::text::{Diagnostic, printable};

pub struct DecisionBaseline {
    files: Vec<File>,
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

impl DecisionBaseline {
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
            let was = old.remove(id.as_str()).unwrap_or("absent");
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

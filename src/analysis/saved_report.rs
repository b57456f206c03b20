//! Reading back what a command once printed as JSON.

use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::project;
use crate::render::json::SCHEMA;
use crate::text::Diagnostic;

#[derive(Deserialize)]
struct Report<F> {
    schema: u32,
    files: Vec<F>,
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

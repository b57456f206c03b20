//! `branchwise report`

use std::path::PathBuf;

use clap::Args;

use super::shared::listing::print_text;
use super::shared::{Format, Options, Status, inputs, output};
use crate::analysis::DecisionBaseline;
use crate::driver::{CompileDepth, Extent, Input};
use crate::engine::DecisionResult;
use crate::model::Candidate;
use crate::render::json::{self, JsonDecision, JsonReport};
use crate::text::Diagnostic;

#[derive(Args)]
pub struct Report {
    /// The inputs, or the folder of a project; `-` is standard input
    #[arg(required = true, value_name = "PATH")]
    pub files: Vec<PathBuf>,
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
    /// Exit 1 if a decision differs from this earlier JSON report, and list those that do
    #[arg(long, value_name = "OLD.json")]
    pub baseline: Option<PathBuf>,
}

pub fn run(report: &Report, options: &Options) -> Result<Status, Diagnostic> {
    let mut status = Status::Done;
    let mut written = JsonReport::default();
    let baseline = report.baseline.as_deref().map(DecisionBaseline::read).transpose()?;
    let mut jobs = Vec::new();
    for path in &report.files {
        match inputs::project_by_device(path, &options.request(CompileDepth::Usual)) {
            Ok(project) => {
                jobs.extend(project.jobs);
                status = project.failure.map_or(status, |error| output::report_error(&error));
            }
            Err(error) => status = output::report_error(&error),
        }
    }
    for job in &jobs {
        let done = inputs::open(&job.path, &job.request, Extent::Whole).and_then(|input| {
            let changes = baseline.as_ref().map(|old| old.changes(&input, jobs.len() == 1)).transpose()?;
            match (report.format, &changes) {
                (Format::Text, Some(changes)) => output::emit_lines(changes)?,
                (Format::Text, None) => print_text(&input)?,
                (Format::Json, _) => {
                    changes.iter().flatten().for_each(|change| output::note(change));
                    written = print_json(&input, written)?;
                }
            }
            Ok(if changes.is_some_and(|changes| !changes.is_empty()) { Status::Differs } else { Status::Done })
        });
        status = status.max(done.unwrap_or_else(|error| output::report_error(&error)));
    }
    output::emit(|out| written.finish(out)).map(|()| status)
}

/// Gives the report with this file added. If the file is refused, nothing is printed.
fn print_json(input: &Input, mut report: JsonReport) -> Result<JsonReport, Diagnostic> {
    let line = |result: &DecisionResult, found: &dyn Candidate| {
        json::to_line(&JsonDecision::new(&input.document, result, found))
    };
    let mut file = Some(input.json_file());
    output::emit_whole(input.judge_in_batches(line), |out, batch| {
        file.take().map_or(Ok(()), |file| report.start_file(out, &file))?;
        batch.iter().try_for_each(|decision| report.add(out, decision))
    })?;
    Ok(report)
}

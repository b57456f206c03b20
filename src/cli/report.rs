//! `branchwise report`

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::arguments::Options;
use super::baseline::Baseline;
use super::input::Input;
use super::{Status, output};
use crate::render::json::{self, JsonDecision, JsonFile};
use crate::render::text;
use crate::text::Diagnostic;

#[derive(Args)]
pub struct Report {
    /// The inputs; `-` is standard input
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
    /// Exit 1 if a decision differs from this earlier JSON report, and list those that do
    #[arg(long, value_name = "OLD.json")]
    pub baseline: Option<PathBuf>,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
}

pub fn run(report: &Report, options: &Options) -> Result<Status, Diagnostic> {
    let mut status = Status::Done;
    let mut files = Vec::new();
    let baseline = report.baseline.as_deref().map(Baseline::read).transpose()?;
    for path in &report.files {
        let done = Input::open(path, options).and_then(|input| {
            let changes = baseline.as_ref().map(|old| old.changes(&input, report.files.len() == 1)).transpose()?;
            match (report.format, &changes) {
                (Format::Text, Some(changes)) => output::emit_lines(changes)?,
                (Format::Text, None) => print_text(&input)?,
                (Format::Json, _) => {
                    changes.iter().flatten().for_each(|change| output::note(change));
                    files.push(json_file(&input)?);
                }
            }
            Ok(if changes.is_some_and(|changes| !changes.is_empty()) { Status::Differs } else { Status::Done })
        });
        status = status.max(done.unwrap_or_else(|error| output::complain(&error)));
    }
    if !files.is_empty() {
        output::emit(|out| json::write_report(out, &files))?;
    }
    Ok(status)
}

pub fn print_text(input: &Input) -> Result<(), Diagnostic> {
    let Input { document, settings, .. } = input;
    let lines =
        input.judge(|ruling, found| (ruling.decision.verdict, text::report_line(document, ruling, found, settings)))?;
    output::emit_lines(lines.iter().map(|(_, line)| line))?;
    let tally = text::tally(lines.iter().map(|(verdict, _)| *verdict));
    output::note(&format!("{}: {tally}; {}", document.source().name(), input.describe()));
    Ok(())
}

fn json_file(input: &Input) -> Result<JsonFile, Diagnostic> {
    Ok(input.json_file(input.judge(|ruling, found| json::to_line(&JsonDecision::new(&input.document, ruling, found)))?))
}

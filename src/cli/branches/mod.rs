//! `branchwise branches`

mod baseline;
mod forbid;

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use super::shared::{Format, Options, Status, inputs, output};
use crate::driver::{Reach, Request};
use crate::render::branches::{list_entry, tally};
use crate::render::branches_json::{self, JsonBranch};
use crate::text::{Diagnostic, plural};
use baseline::Baseline;

#[derive(Args)]
pub struct Branches {
    /// C, C++, OpenCL, HIP, Rust or LLVM IR
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
    /// Exit 1 if the code, or that of --function, has a jump or may have one, and list those
    #[arg(long, value_enum, value_name = "FORM")]
    pub forbid: Option<Forbidden>,
    /// Exit 1 if a branch has another form than in this earlier JSON list, and list those that have
    #[arg(long, value_name = "OLD.json")]
    pub baseline: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Forbidden {
    Branch,
}

pub fn run(branches: &Branches, options: &Options) -> Result<Status, Diagnostic> {
    let request = options.request(Reach::FinalCode);
    let baseline = branches.baseline.as_deref().map(Baseline::read).transpose()?;
    let mut status = Status::Done;
    let mut entries = Vec::new();
    for path in &branches.files {
        let done = one_file(path, branches, baseline.as_ref(), &request, &mut entries);
        status = status.max(done.unwrap_or_else(|error| output::complain(&error)));
    }
    if !entries.is_empty() {
        output::emit_lines([branches_json::report(&entries)])?;
    }
    Ok(status)
}

/// Prints the text, or adds the file's JSON to `entries`.
fn one_file(
    path: &Path,
    asked: &Branches,
    baseline: Option<&Baseline>,
    request: &Request,
    entries: &mut Vec<String>,
) -> Result<Status, Diagnostic> {
    let source = inputs::read(path, request)?;
    let name = source.name();
    let Some(compilation) = inputs::compile(path, &source, request)? else {
        let cause = "branches are followed from a file of source or LLVM IR, which is known by its extension";
        return Err(Diagnostic::new(name, cause).hint("`branchwise report` lists the decisions of any input."));
    };
    let survey = compilation.survey_within(&request.scope)?;
    let branches: Vec<_> = survey.listed(name).into_iter().map(|id| survey.branch(id)).collect();
    let snapshots = || branches.iter().map(|branch| compilation.snapshot(branch)).collect::<Vec<_>>();
    let mut findings = Vec::new();
    let mut summary = vec![tally(&branches)];
    if asked.forbid.is_some() {
        findings = forbid::offences(&compilation, &branches, &request.scope)?;
        summary.push(format!("{} forbidden", findings.len()));
    }
    if let Some(baseline) = baseline {
        let changes = baseline.changes(name, &snapshots(), asked.files.len() == 1)?;
        summary.push(format!("{} of form", plural(changes.len(), "change")));
        findings.extend(changes);
    }
    let status = if findings.is_empty() { Status::Done } else { Status::Differs };
    let notes = compilation.take_notes();
    output::notes(notes.clone());
    if asked.format == Format::Json {
        findings.iter().for_each(|finding| output::note(finding));
        let listed = branches.iter().map(|branch| JsonBranch::new(branch, compilation.snapshot(branch).source));
        entries.push(branches_json::file(name, &notes, &listed.collect::<Vec<_>>()));
        return Ok(status);
    }
    if asked.forbid.is_some() || baseline.is_some() {
        output::emit_lines(findings)?;
    } else {
        let file = |path: &str| compilation.file(path);
        output::emit_painted(
            branches.iter().flat_map(|branch| list_entry(branch, file(&branch.location.path).as_deref())),
        )?;
    }
    output::note(&format!("{name}: {}; {}", summary.join("; "), compilation.describe()));
    Ok(status)
}

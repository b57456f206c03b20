//! `branchwise branches`

use std::path::{Path, PathBuf};

use clap::Args;

use super::shared::{Format, Options, Status, inputs, output};
use crate::driver::{Reach, Request};
use crate::render::branches::{list_line, tally};
use crate::render::branches_json::{self, JsonBranch};
use crate::text::Diagnostic;

#[derive(Args)]
pub struct Branches {
    /// C, C++, OpenCL, HIP, Rust or LLVM IR
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
}

pub fn run(branches: &Branches, options: &Options) -> Result<Status, Diagnostic> {
    let request = options.request(Reach::FinalCode);
    let mut status = Status::Done;
    let mut entries = Vec::new();
    for path in &branches.files {
        match one_file(path, &request, branches.format) {
            Ok(entry) => entries.extend(entry),
            Err(error) => status = output::complain(&error),
        }
    }
    if !entries.is_empty() {
        output::emit_lines([branches_json::report(&entries)])?;
    }
    Ok(status)
}

/// Prints the text, or gives the file's entry in JSON.
fn one_file(path: &Path, request: &Request, format: Format) -> Result<Option<String>, Diagnostic> {
    let source = inputs::read(path, request)?;
    let name = source.name();
    let Some(compilation) = inputs::compile(path, &source, request)? else {
        let cause = "branches are followed from a file of source or LLVM IR, which is known by its extension";
        return Err(Diagnostic::new(name, cause).hint("`branchwise report` lists the decisions of any input."));
    };
    let survey = compilation.survey_within(&request.scope)?;
    let ordered = survey.in_source_order(name).into_iter().map(|id| survey.branch(id));
    let branches: Vec<_> = ordered.filter(|branch| !branch.copies.is_empty()).collect();
    let notes = compilation.take_notes();
    output::notes(notes.clone());
    if format == Format::Json {
        let branches: Vec<_> = branches.into_iter().map(JsonBranch::new).collect();
        return Ok(Some(branches_json::file(name, &notes, &branches)));
    }
    output::emit_lines(
        branches.iter().map(|branch| list_line(branch, compilation.file(&branch.location.path).as_deref())),
    )?;
    output::note(&format!("{name}: {}; {}", tally(&branches), compilation.describe()));
    Ok(None)
}

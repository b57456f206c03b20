//! `branchwise glance`

use std::path::PathBuf;

use clap::Args;
use serde::Serialize;

use super::shared::{Format, Options, Status, inputs, output};
use crate::analysis::Analysis;
use crate::driver::{CompileDepth, CompileJob};
use crate::engine::Scope;
use crate::project::name_of;
use crate::render::branches_json;
use crate::render::json::to_line;
use crate::render::kernels::Kernel;
use crate::text::Diagnostic;
use crate::toolchain::Cancel;

#[derive(Args)]
pub struct Glance {
    /// OpenCL, HIP or LLVM IR for an AMD GPU, or the folder of a project
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
}

/// Its fields are those of the JSON.
#[derive(Serialize)]
struct File {
    path: String,
    target: String,
    notes: Vec<String>,
    kernels: Vec<Kernel>,
}

pub fn run(asked: &Glance, options: &Options) -> Result<Status, Diagnostic> {
    let mut status = Status::Done;
    let mut entries = Vec::new();
    for path in &asked.paths {
        let mut has_any = false;
        let project = inputs::project_by_device(path, &options.request(CompileDepth::FinalCode))?;
        status = project.failure.map_or(status, |error| output::report_error(&error));
        for job in project.jobs {
            let file = match one_file(&job, path.is_dir()) {
                Ok(Some(file)) => file,
                Ok(None) => continue,
                Err(error) => {
                    status = output::report_error(&error);
                    continue;
                }
            };
            has_any = true;
            output::notes(file.notes.clone());
            match asked.format {
                Format::Json => entries.push(to_line(&file)),
                Format::Text => {
                    output::emit_painted(file.kernels.iter().flat_map(|kernel| kernel.lines(&file.target)))?
                }
            }
        }
        if !has_any && status == Status::Done {
            let error =
                Diagnostic::new(&name_of(path), "nothing here is source or IR with such a function for an AMD GPU");
            status = output::report_error(&error.hint("`branchwise report` takes assembly and code objects."));
        }
    }
    if !entries.is_empty() {
        output::emit_lines([branches_json::report(&entries)])?;
    }
    Ok(status)
}

/// None for a file that is not compiled for a GPU, or for one of many that lacks the function asked for.
fn one_file(job: &CompileJob, is_one_of_many: bool) -> Result<Option<File>, Diagnostic> {
    let CompileJob { path, request } = job;
    let analysis = inputs::analyse(path, &inputs::read(path, request)?, request)?;
    let Some(analysis) = analysis.filter(Analysis::is_for_a_gpu) else { return Ok(None) };
    let table = analysis.compilation.branch_table(&Scope::default(), &Default::default())?;
    let meant = match request.scope.positions_among(table.code.iter().map(|it| it.symbol.as_str()), &name_of(path)) {
        Err(_) if is_one_of_many => return Ok(None),
        meant => meant?,
    };
    let kernels = output::with_progress("tracing", || analysis.kernels(&table, &meant, &Cancel::default()))?;
    Ok(Some(File { path: name_of(path), target: table.target, notes: analysis.compilation.take_notes(), kernels }))
}

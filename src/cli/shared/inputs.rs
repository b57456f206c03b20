//! Opening the user's code, with progress and notes on standard error.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::output;
use crate::analysis::Analysis;
use crate::compile::LineQuery;
use crate::driver::{self, CompileJob, Extent, Input, Project, Request, read_code};
use crate::engine::DecisionResult;
use crate::model::{DecisionId, Location};
use crate::project::name_of;
use crate::session::is_session;
use crate::syntax::asm_lines::line_at_address;
use crate::text::{Diagnostic, Source, nearest_word};
use crate::toolchain::Cancel;

pub fn read(path: &Path, request: &Request) -> Result<Arc<Source>, Diagnostic> {
    read_code(path, request).map(Arc::new)
}

pub fn open(path: &Path, request: &Request, extent: Extent) -> Result<Input, Diagnostic> {
    let source = read(path, request)?;
    load(source.clone(), analyse(path, &source, request)?.as_ref(), request, &[extent])
}

pub fn project(path: &Path, request: &Request) -> Result<Project, Diagnostic> {
    let find = || driver::open_project(path, request, &Cancel::default());
    let project = output::with_progress(&format!("reading the build of {}", name_of(path)), find)?;
    if !project.other_members.is_empty() {
        let members: Vec<_> = project.other_members.iter().map(|folder| name_of(folder)).collect();
        let members = members.join(" ");
        output::notes(vec![format!("`cargo build --release` leaves out these members, so name them too: {members}")]);
    }
    Ok(project)
}

/// With a compile for each GPU that a file is built for, and one for all the files of a link.
pub fn project_by_device(path: &Path, request: &Request) -> Result<Project, Diagnostic> {
    let project = project(path, request)?;
    let jobs = driver::one_for_each_link(project.jobs, &Cancel::default());
    let jobs = jobs.into_iter().flat_map(|job| job.for_each_device(&Cancel::default())).collect();
    Ok(Project { jobs, ..project })
}

/// The compile that answers a question about a place in a file or a folder, and that place as the compile knows it.
pub fn job_for(
    path: &Path,
    query: Option<LineQuery>,
    request: &Request,
) -> Result<(CompileJob, Option<LineQuery>), Diagnostic> {
    let alone = CompileJob { path: path.into(), request: request.clone() };
    let Some(mut query) = query else { return Ok((alone, None)) };
    let mut file = path.to_path_buf();
    let mut opened = Vec::new();
    if let Some(named) = query.path.take_if(|_| path.is_dir()) {
        opened = project(path, request)?.jobs;
        file = file_in(path, &named, &opened);
    }
    let find = || driver::compile_holding(&file, query, opened, request, &Cancel::default());
    let (job, query) = output::with_progress(&format!("looking for a compile that has {}", name_of(&file)), find)?;
    Ok((job, Some(query)))
}

/// A dependency's file may be named by the end of its path, with or without its package's version.
fn file_in(folder: &Path, named: &str, jobs: &[CompileJob]) -> PathBuf {
    let near = [PathBuf::from(named), folder.join(named)].into_iter().find(|path| path.exists());
    let unversioned = |file: &Path| -> PathBuf {
        let without_version = |part: &str| match part.rsplit_once('-') {
            Some((name, version)) if version.contains('.') && version.starts_with(char::is_numeric) => name.to_string(),
            _ => part.into(),
        };
        file.iter().map(|part| without_version(&part.to_string_lossy())).collect()
    };
    let mut files = jobs.iter().filter_map(|job| job.request.unit.as_ref()).flat_map(|unit| unit.files());
    let by_its_end = || files.find(|file| file.ends_with(named) || unversioned(file).ends_with(named));
    near.or_else(by_its_end).unwrap_or(named.into())
}

/// The compile of a program or a built folder that has a jump at this address, and the place of its branch.
pub fn job_at_address(path: &Path, address: u64, request: &Request) -> Result<(CompileJob, LineQuery), Diagnostic> {
    let mut errors = Vec::new();
    for job in project_by_device(path, request)?.jobs {
        let Some(analysis) = analyse(&job.path, &read(&job.path, &job.request)?, &job.request)? else { continue };
        match analysis.compilation.branch_at_address(address) {
            Ok(id) => {
                let Location { path, line, column } = analysis.compilation.survey().branch(id).location.clone();
                return Ok((job, LineQuery { path: Some(path), line, column: Some(column) }));
            }
            Err(error) => errors.push(error),
        }
    }
    let nowhere = Diagnostic::new(&name_of(path), format!("no jump that is listed has the address {address:#x}"));
    Err(if errors.len() == 1 { errors.remove(0) } else { nowhere.hint("`branchwise branches` lists the addresses.") })
}

/// Whether an address in it is that of a processor's program, and not of a GPU's code object.
pub fn has_programs(path: &Path) -> Result<bool, Diagnostic> {
    Ok(path.is_dir() || driver::compilers_of_a_program(path)?.is_some())
}

/// The line of a disassembly that an address is on.
pub fn line_at(source: &Source, address: u64) -> Result<u32, Diagnostic> {
    line_at_address(source.text(), address).ok_or_else(|| {
        Diagnostic::new(source.name(), format!("no instruction has the address {address:#x}"))
            .hint("Give an address in the code object, as `llvm-objdump -d` prints it: the program counter less the load address.")
    })
}

pub fn parse_address(text: &str) -> Result<u64, String> {
    let digits = text.trim().trim_start_matches("0x").trim_start_matches("0X");
    u64::from_str_radix(digits, 16).map_err(|_| "write an address in hexadecimal, such as 0x1a40".into())
}

/// None for an input that is judged as it stands.
pub fn analyse(path: &Path, source: &Arc<Source>, request: &Request) -> Result<Option<Analysis>, Diagnostic> {
    if is_session(source) {
        let hint = "Open it with `branchwise FILE` or `branchwise replay FILE`, or give it to `apply` as --session.";
        return Err(Diagnostic::new(source.name(), "this is a session, and this command takes code").hint(hint));
    }
    let work = || Analysis::open(path, source, request, &Cancel::default());
    output::with_progress(&format!("compiling {}", name_of(path)), work)
}

pub fn load(
    source: Arc<Source>,
    analysis: Option<&Analysis>,
    request: &Request,
    extents: &[Extent],
) -> Result<Input, Diagnostic> {
    let cancel = &Cancel::default();
    let mut input = match analysis {
        Some(analysis) => {
            output::with_progress("stopping the compile at each pass", || analysis.decisions(extents, cancel))?
        }
        None => Input::of_source(source, request, cancel)?,
    };
    output::notes(input.take_notes());
    Ok(input)
}

/// Refuses an id that none of `results` has.
pub fn require_ids<'i>(
    input: &Input,
    wanted: impl IntoIterator<Item = &'i DecisionId>,
    results: &[DecisionResult],
) -> Result<(), Diagnostic> {
    let ids: BTreeSet<_> = results.iter().map(|result| input.document.id(result)).collect();
    let Some(id) = wanted.into_iter().find(|id| !ids.contains(*id)) else { return Ok(()) };
    let nearest =
        nearest_word(id.as_str(), ids.iter().map(DecisionId::as_str)).map(|id| format!("; the nearest is `{id}`"));
    let cause = format!("there is no decision `{id}`{}", nearest.unwrap_or_default());
    Err(Diagnostic::new(input.document.source().name(), cause).hint("`branchwise report` lists them."))
}

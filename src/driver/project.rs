//! From the paths that the user names to the compiles that they stand for.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::compiler::{Compiler, compiler_for};
use super::object::compilers_of_a_program;
use super::{Compilation, CompileDepth, CompiledFile, Request, read_code};
use crate::compile::LineQuery;
use crate::model::BranchId;
use crate::project::{Folder, Program, Unit, is_installed, is_same, name_of, package_of_a_dependency};
use crate::syntax::{Language, is_header};
use crate::text::Diagnostic;
use crate::toolchain::{Cancel, Toolchain, ToolchainChoice};

/// A header's inline function has code only where it is used, so several of the files that include it are tried.
const MOST_HOLDERS_TRIED: usize = 12;

/// One compile: a file, for one processor.
#[derive(Clone)]
pub struct CompileJob {
    pub path: PathBuf,
    pub request: Request,
}

impl CompileJob {
    fn of(unit: &Unit, request: &Request) -> Self {
        Self { path: unit.path.clone(), request: Request { unit: Some(unit.clone()), ..request.clone() } }
    }

    /// One for each command with which its project's build compiles it.
    pub fn for_each_command(self, cancel: &Cancel) -> Result<Vec<Self>, Diagnostic> {
        if Language::of(&self.path).is_none_or(|language| language == Language::Ir) || !self.path.is_file() {
            return Ok(vec![self]);
        }
        let units = self.request.unit(&self.path)?.in_each_build(&self.request.asked(), cancel)?;
        Ok(units.iter().map(|unit| Self::of(unit, &self.request)).collect())
    }

    /// One for each GPU that its command builds for, unless --mcpu has picked one.
    pub fn for_each_device(self, cancel: &Cancel) -> Vec<Self> {
        if self.request.processor.is_some() {
            return vec![self];
        }
        // A command that cannot be read is reported when the file is compiled.
        let devices = self.request.unit(&self.path).and_then(|unit| unit.devices(&self.request.asked(), cancel));
        let on = |device| Self { request: Request { processor: Some(device), ..self.request.clone() }, ..self.clone() };
        let jobs: Vec<_> = devices.unwrap_or_default().into_iter().map(on).collect();
        if jobs.is_empty() { vec![self] } else { jobs }
    }

    /// The program whose link makes its final code, if one does.
    pub fn optimising_link(&self) -> Option<&Arc<Program>> {
        self.request.unit.as_ref()?.optimising_link()
    }

    /// The same compile, with its addresses in this program. None if its code does not go into that.
    pub fn in_program(&self, program: &Arc<Program>) -> Option<Self> {
        Some(Self::of(&self.request.unit.as_ref()?.in_program(program)?, &self.request))
    }

    /// The tools that go with its compiler.
    pub fn llvm_tools(&self, cancel: &Cancel) -> Result<Toolchain, Diagnostic> {
        let compiler = compiler_of(self, cancel)?;
        compiler.map_or_else(|| self.request.toolchain.require("llvm-objdump", None), |compiler| compiler.llvm_tools())
    }

    pub fn is_a_dependency(&self) -> bool {
        self.request.unit.as_ref().is_some_and(Unit::is_a_dependency)
    }

    pub fn with_inline_functions(&self) -> Self {
        Self { request: Request { compiles_inline_functions: true, ..self.request.clone() }, ..self.clone() }
    }
}

/// The compiles that a file or a folder stands for.
#[derive(Default)]
pub struct Project {
    pub jobs: Vec<CompileJob>,
    /// The files that the build compiles, in a language that branchwise does not follow.
    pub left_out: Vec<PathBuf>,
    /// The folders of the workspace's members that its build leaves out.
    pub other_members: Vec<PathBuf>,
    /// Why a part of the build could not be made.
    pub failure: Option<Diagnostic>,
}

/// All the files of a link are followed together, so one job stands for them. A crate can be so only with LLVM's tools.
pub fn one_for_each_link(jobs: Vec<CompileJob>, cancel: &Cancel) -> Vec<CompileJob> {
    let mut links = Vec::<Arc<Program>>::new();
    let mut kept = Vec::new();
    for job in jobs {
        let link = job.optimising_link();
        if link.is_some_and(|link| links.iter().any(|known| Arc::ptr_eq(known, link))) {
            continue;
        }
        // A file that cannot be opened is reported when it is compiled.
        if link.is_some() && compiler_of(&job, cancel).is_ok_and(|it| it.is_some_and(|it| it.route.has_modules())) {
            links.extend(link.cloned());
        }
        kept.push(job);
    }
    kept
}

fn compiler_of(job: &CompileJob, cancel: &Cancel) -> Result<Option<Compiler>, Diagnostic> {
    compiler_for(&job.path, &Arc::new(read_code(&job.path, &job.request)?), &job.request, cancel)
}

pub fn open_project(path: &Path, request: &Request, cancel: &Cancel) -> Result<Project, Diagnostic> {
    if !path.is_dir() {
        let jobs = CompileJob { path: path.into(), request: request.clone() }.for_each_command(cancel)?;
        return Ok(Project { jobs, ..Project::default() });
    }
    if request.toolchain == ToolchainChoice::None && path.join("Cargo.toml").is_file() {
        return Err(Diagnostic::new(&name_of(path), "this needs cargo, and --toolchain none forbids starting it"));
    }
    // Triton's assembly is what really runs, but only its IR can be followed through a compile.
    let kernel_kind = if request.depth == CompileDepth::FinalCode { "llir" } else { "amdgcn" };
    let Folder { units, left_out, other_members, failure } = Folder::open(path, kernel_kind, &request.build, cancel)?;
    Ok(Project {
        jobs: units.iter().map(|unit| CompileJob::of(unit, request)).collect(),
        left_out,
        other_members,
        failure,
    })
}

/// The compile that has code for a line of `file`, and that line as the compile knows it. `opened` are the compiles of
/// the folder that the user has named; with none, the file's own project is looked for.
pub fn compile_holding(
    file: &Path,
    query: LineQuery,
    opened: Vec<CompileJob>,
    request: &Request,
    cancel: &Cancel,
) -> Result<(CompileJob, LineQuery), Diagnostic> {
    let is_rust = Language::of(file) == Some(Language::Rust);
    let alone = CompileJob { path: file.into(), request: request.clone() };
    if compilers_of_a_program(file)?.is_some() {
        return Ok((alone, query));
    }
    let mut its_jobs: Vec<_> = opened.iter().filter(|job| is_same(&job.path, file)).cloned().collect();
    // A file may go into several programs, and have code for this line in only some.
    if !is_rust && its_jobs.len() > 1 && its_jobs[0].optimising_link().is_some() {
        let with_code = its_jobs.iter().position(|job| has_code_at(job, &query, cancel).unwrap_or(false));
        its_jobs.swap(0, with_code.unwrap_or(0));
    }
    let itself = its_jobs.into_iter().next();
    if !is_rust && (itself.is_some() || !is_header(file) && file.extension().is_some())
        || request.toolchain == ToolchainChoice::None
    {
        return Ok((itself.unwrap_or(alone), query));
    }
    let mut units: Vec<_> = opened.into_iter().filter_map(|job| job.request.unit).collect();
    let is_of_a_library = !file.exists() || is_installed(file) || package_of_a_dependency(file).is_some();
    if units.is_empty() && query.path.is_none() && (request.flags.is_empty() || request.build.is_given()) {
        units = Folder::around(file, &request.build, cancel)?.map(|folder| folder.units).unwrap_or_default();
    }
    if is_rust && !is_of_a_library && !units.iter().any(|unit| unit.has_module(file)) {
        units.clear();
    }
    units.sort_by_cached_key(|unit| {
        (!unit.has_module(file), unit.is_a_dependency(), unit.path.file_stem() != file.file_stem())
    });
    // A generic function has code only in the crates that use it.
    let through = |unit: &Unit| {
        if unit.has_module(file) {
            return (CompileJob::of(&unit.about(file), request), query.clone());
        }
        (CompileJob::of(unit, request), LineQuery { path: Some(name_of(file)), ..query.clone() })
    };
    let holders =
        units.iter().filter(|unit| unit.is_a_crate() || includes(&CompileJob::of(unit, request), file, cancel));
    let mut holders = holders.take(MOST_HOLDERS_TRIED).map(through);
    let first = match holders.next() {
        Some(first) => first,
        None if is_rust => (alone, query.clone()),
        None => return Ok((alone, query)),
    };
    let is_for_other_crates = is_rust && !first.0.is_a_dependency() && first.0.optimising_link().is_none();
    let inline = if is_for_other_crates { Some((first.0.with_inline_functions(), first.1.clone())) } else { None };
    let mut candidates = [first.clone()].into_iter().chain(holders).chain(inline);
    // Where none has the line, the first is opened again, and its error is reported then.
    Ok(candidates.find(|(job, query)| has_code_at(job, query, cancel).unwrap_or(false)).unwrap_or(first))
}

/// False for a file that does not compile.
fn includes(job: &CompileJob, header: &Path, cancel: &Cancel) -> bool {
    let files = || compiler_of(job, cancel)?.map(|compiler| compiler.adapter.compile_inputs(cancel)).transpose();
    let copy = job.request.unit.as_ref().and_then(Unit::copy);
    let header = copy.zip(header.canonicalize().ok()).map_or(header.into(), |(copy, header)| copy.copy_of(&header));
    files()
        .into_iter()
        .flatten()
        .any(|found| found.sources.iter().any(|file| is_same(file, &header) || file.ends_with(&header)))
}

fn has_code_at(job: &CompileJob, query: &LineQuery, cancel: &Cancel) -> Result<bool, Diagnostic> {
    let source = Arc::new(read_code(&job.path, &job.request)?);
    let Some(file) = CompiledFile::find(&job.path, &source, &job.request, cancel)? else { return Ok(false) };
    let compilation = Compilation::of_file(file, source, cancel)?;
    let is_unused = |id: &BranchId| {
        compilation.invocation().program.is_some() && compilation.survey().branch(*id).has_no_code_left()
    };
    Ok(!compilation.branches_at(query, &job.request.scope)?.iter().all(is_unused))
}

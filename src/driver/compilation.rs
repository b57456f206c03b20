//! One file under the user's command, with every branch followed to the final code.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::Request;
use super::cache::Cache;
use super::compiler::{CompileInputs, Compiler, FileOverlay, NoCompiler, Route, compiler_for};
use super::follow::follow;
use super::followed::Followed;
use super::line_tables::read_program;
use super::linked::{follow_modules, is_compiled_by};
use super::paths::Paths;
use super::rebuild::as_built;
use crate::compile::remedy::AssemblyStats;
use crate::compile::{
    Branch, BranchCopy, BranchTable, FinalListing, Heat, LineQuery, Revision, Shipped, Snapshot, Survey, TableInputs,
};
use crate::engine::Scope;
use crate::model::{BranchId, Release, Settings, Symbol};
use crate::project::{self, FileStamp, Invocation};
use crate::syntax::Language;
use crate::syntax::source::{Dialect, SourceFile};
use crate::text::{Diagnostic, Source};
use crate::toolchain::Cancel;

/// A file that a compiler takes, with that compiler.
pub struct CompiledFile {
    pub compiler: Compiler,
    pub paths: Paths,
}

impl CompiledFile {
    /// Compiles nothing yet. None for an input that is judged as it stands.
    pub fn find(
        path: &Path,
        source: &Arc<Source>,
        request: &Request,
        cancel: &Cancel,
    ) -> Result<Option<Self>, Diagnostic> {
        let Some(compiler) = compiler_for(path, source, request, cancel)? else { return Ok(None) };
        Ok(Some(Self { paths: Paths::new(path, &compiler)?, compiler }))
    }

    pub fn is_prebuilt(&self) -> bool {
        matches!(self.compiler.route, Route::Prebuilt)
    }

    /// The same, once its build has caught up with the user's files. None where the compile stands alone.
    pub fn rebuilt(
        &self,
        source: &Arc<Source>,
        request: &Request,
        cancel: &Cancel,
    ) -> Result<Option<Self>, Diagnostic> {
        if self.compiler.invocation.copy.is_none() && self.compiler.invocation.krate.is_none() {
            return Ok(None);
        }
        let unit = request.unit.as_ref().map(|unit| unit.rebuilt(&request.build, cancel)).transpose()?;
        Self::find(Path::new(&self.paths.main), source, &Request { unit, ..request.clone() }, cancel)
    }
}

pub struct Compilation {
    pub(super) compiler: Compiler,
    pub(super) paths: Paths,
    pub(super) cache: Cache,
    pub(super) followed: Followed,
    pub source: Arc<Source>,
    /// Empty for a text that is not saved.
    pub(super) compile_inputs: CompileInputs,
    /// By the paths that are shown. None for one that cannot be read.
    opened: Mutex<FxHashMap<String, Option<Arc<SourceFile>>>>,
    notes: Arc<Mutex<Vec<String>>>,
    /// How many runs of SimplifyCFG its own are counted on from.
    pub(super) earlier_runs: usize,
}

impl Compilation {
    /// `unsaved` is the file of the revision that is not as it is on disk, if one is.
    pub fn of_revision(
        file: &CompiledFile,
        revision: &Revision,
        unsaved: Option<&Source>,
        cancel: &Cancel,
    ) -> Result<Self, Diagnostic> {
        // llc is given the text itself, since the file may be bitcode.
        let is_ir = file.compiler.invocation.language == Language::Ir;
        let overlaid = if is_ir { Some(&*revision.main.source) } else { unsaved };
        let overlay = overlaid.map(|it| FileOverlay::new(&file.paths.compiled(it.name()), &it.bytes())).transpose()?;
        let compiler = file.compiler.varied(&revision.flags, overlay, cancel)?;
        let source = revision.main.source.clone();
        let compilation = Self::new(compiler, file.paths.clone(), source, unsaved.is_none(), cancel)?;
        let header =
            |(path, file): (&String, &Arc<SourceFile>)| (path.clone(), Some(compilation.parsed(file.source.clone())));
        let opened = Mutex::new(revision.headers.iter().map(header).collect());
        Ok(Self { opened, ..compilation })
    }

    /// `source` is the file as it is on disk.
    pub fn of_file(file: CompiledFile, source: Arc<Source>, cancel: &Cancel) -> Result<Self, Diagnostic> {
        Self::new(file.compiler, file.paths, source, true, cancel)
    }

    fn new(
        compiler: Compiler,
        paths: Paths,
        source: Arc<Source>,
        is_saved: bool,
        cancel: &Cancel,
    ) -> Result<Self, Diagnostic> {
        let mut compile_inputs = CompileInputs::default();
        if is_saved {
            compile_inputs = compiler.adapter.compile_inputs(cancel)?;
            compile_inputs.words.extend(paths.identity());
            compile_inputs.words.push(compiler.name.clone());
            // Costs come from `opt` where there is one, and remedies depend on what the user's own compiler accepts.
            compile_inputs.words.extend(compiler.tools_with("opt")?.map(|tools| tools.version));
            if let Route::CodegenUnits(krate) = &compiler.route {
                compile_inputs
                    .words
                    .extend(krate.flags.iter().cloned().chain(krate.output.as_deref().map(FileStamp::version_of)));
            }
            let Invocation { substitution, other_compilers, oldest_rust, .. } = &compiler.invocation;
            compile_inputs.words.push(format!("{substitution:?} {other_compilers:?} {oldest_rust:?}"));
        }
        let cache = match &compiler.route {
            Route::Link(program) if is_saved => {
                Cache::of_program(program, [paths.identity_in_a_link(), compiler.change.flags.clone()].concat())?
            }
            _ => Cache::open(CompileInputs { preprocessed: String::new(), ..compile_inputs.clone() }),
        };
        let mut followed = cache.get_or_make("survey", || {
            let followed = match compiler.route {
                Route::OneCompile => follow(&compiler, &paths, cancel)?,
                Route::CodegenUnits(_) | Route::Link(_) => follow_modules(&compiler, &paths, cancel)?,
                Route::Prebuilt => read_program(&compiler, &paths, cancel)?,
            };
            if has_assembly_that_reads_a_file(&followed.front_ir) {
                cache.close();
            }
            Ok(followed)
        })?;
        add_addresses(&mut followed, &compiler, cancel)?;
        Arc::make_mut(&mut followed.survey).notes.splice(0..0, compiler.invocation.notes.iter().cloned());
        let notes = Arc::new(followed.survey.notes.clone().into());
        let opened = Mutex::default();
        Ok(Self { compiler, paths, cache, followed, source, compile_inputs, opened, notes, earlier_runs: 0 })
    }

    /// The same with a change. Nothing of it is kept.
    pub(super) fn varied(
        &self,
        flags: &[String],
        file_overlay: Option<FileOverlay>,
        cancel: &Cancel,
    ) -> Result<Self, Diagnostic> {
        Self::new(
            self.compiler.varied(flags, file_overlay, cancel)?,
            self.paths.clone(),
            self.source.clone(),
            false,
            cancel,
        )
    }

    /// For the module with this number. It shares the survey, the notes and the cache.
    pub(super) fn part(&self, compiler: Compiler, followed: Followed, number: usize, earlier_runs: usize) -> Self {
        Self {
            compiler,
            paths: self.paths.clone(),
            cache: self.cache.within(format!("module {number} ")),
            followed,
            source: self.source.clone(),
            compile_inputs: CompileInputs::default(),
            opened: Mutex::default(),
            notes: self.notes.clone(),
            earlier_runs,
        }
    }

    pub fn is_prebuilt(&self) -> bool {
        matches!(self.compiler.route, Route::Prebuilt)
    }

    pub fn is_as_built(&self) -> bool {
        self.compiler.change.is_empty()
    }

    pub fn require_a_build(&self) -> Result<(), Diagnostic> {
        if self.is_prebuilt() {
            return Err(NoCompiler { program: self.paths.main.clone().into() }.needs_the_build());
        }
        Ok(())
    }

    /// All that the compile is known to read.
    pub fn files(&self) -> Vec<PathBuf> {
        self.compile_inputs.files().cloned().collect()
    }

    /// The source files among those that are the user's own, as they are shown.
    pub fn own_files(&self) -> Vec<String> {
        let shown = self.compile_inputs.sources.iter().map(|path| self.paths.typed(&path.to_string_lossy()));
        shown.filter(|path| !self.paths.is_system(path)).collect()
    }

    pub fn invocation(&self) -> &Invocation {
        &self.compiler.invocation
    }

    pub fn leaves_code_to_the_link(&self) -> bool {
        self.compiler.adapter.leaves_code_to_the_link() && !self.compiler.route.has_modules()
    }

    /// The processor, or else the architecture.
    pub fn target(&self) -> String {
        let stated = self.followed.front_ir.split("\"target-cpu\"=\"").nth(1).and_then(|rest| rest.split('"').next());
        let named =
            stated.or_else(|| self.compiler.invocation.flags.iter().find_map(|flag| flag.strip_prefix("-mcpu=")));
        let architecture = self.survey().triple.split('-').next().unwrap_or("");
        named.filter(|name| !name.starts_with("generic")).unwrap_or(architecture).into()
    }

    /// The file that a location names. None for one that is not on this machine, as those of Rust's library may not be.
    pub fn file(&self, path: &str) -> Option<Arc<SourceFile>> {
        let open = || {
            let source = if path == self.paths.main {
                self.source.clone()
            } else {
                let path = Some(Path::new(path)).filter(|path| path.is_file())?;
                Arc::new(project::read(path).inspect_err(|error| self.note(error.to_string())).ok()?)
            };
            Some(self.parsed(source))
        };
        self.opened.lock().unwrap_or_else(PoisonError::into_inner).entry(path.into()).or_insert_with(open).clone()
    }

    /// A program may have files in several languages.
    fn parsed(&self, source: Arc<Source>) -> Arc<SourceFile> {
        let is_c = self.compiler.optimising_link().is_some() && source.name().ends_with(".c");
        Arc::new(if is_c || self.is_prebuilt() {
            SourceFile::by_its_name(source)
        } else {
            SourceFile::new(source, self.dialect())
        })
    }

    fn dialect(&self) -> Dialect {
        match self.compiler.invocation.language {
            Language::Rust => Dialect::Rust,
            _ if self.followed.front_ir.contains("language: DW_LANG_C_plus_plus") => Dialect::Cpp,
            Language::Hip => Dialect::Cpp,
            _ => Dialect::C,
        }
    }

    pub fn survey(&self) -> &Survey {
        &self.followed.survey
    }

    /// With `--function`, a branch keeps its copies in that function, or all of them if it is written there.
    pub fn survey_within(&self, scope: &Scope) -> Result<Cow<'_, Survey>, Diagnostic> {
        if scope.function.is_none() && scope.address.is_none() {
            return Ok(Cow::Borrowed(self.survey()));
        }
        let functions = &self.survey().functions;
        let meant =
            scope.positions_among(functions.iter().map(|function| function.symbol.as_written()), &self.paths.main)?;
        let meant: BTreeSet<_> = meant.into_iter().map(|at| &functions[at].symbol).collect();
        let is_meant = |symbol: &Symbol| scope.function.is_none() || meant.contains(symbol);
        let mut survey = self.survey().clone();
        survey.retain_copies(|branch| {
            if branch.copies.iter().any(|copy| is_meant(&copy.symbol)) || !branch.defined_in.iter().any(is_meant) {
                branch.copies.retain(|copy| is_meant(&copy.symbol));
            }
            let is_there = |copy: &&BranchCopy| copy.addresses().any(|address| Some(address) == scope.address);
            if let Some(there) = branch.copies.iter().find(is_there).cloned() {
                branch.copies.retain(|copy| copy.has_the_calls_of(&there));
            }
        });
        Ok(Cow::Owned(survey))
    }

    pub fn snapshot(&self, branch: &Branch) -> Snapshot {
        let file = self.file(&branch.location.path);
        Snapshot::new(branch, file.as_ref().map_or("", |file| file.source.line(branch.location.line)))
    }

    /// Each function of the user's own assembly, with the number of its jumps. LLVM makes one function an alias of
    /// another that has the same code.
    pub fn jumps_by_function(&self) -> BTreeMap<&str, usize> {
        self.followed.assembly_stats.jumps().collect()
    }

    /// Those functions of the user's own assembly that may have more jumps than are seen.
    pub fn functions_with_unreadable_code(&self) -> impl Iterator<Item = &str> {
        self.followed.assembly_stats.with_unreadable_code()
    }

    /// "clang 22.1.8"
    pub fn name(&self) -> &str {
        &self.compiler.name
    }

    /// "clang 22.1.8 -O2"
    pub fn describe(&self) -> String {
        self.compiler.describe()
    }

    pub fn release(&self) -> Release {
        self.compiler.release
    }

    pub fn settings(&self) -> Result<Settings, Diagnostic> {
        self.compiler.settings()
    }

    /// A path that a profiler has printed, as it is shown.
    pub fn show_path(&self, path: &str) -> String {
        self.paths.typed(path)
    }

    /// The path that a query means, as the survey spells it. The end of a header's path is enough.
    pub fn path_of(&self, query: &LineQuery) -> String {
        let Some(typed) = &query.path else { return self.paths.main.clone() };
        let exact = self.paths.typed(typed);
        let branches = self.survey().branches.iter();
        let calls = branches.clone().flat_map(|branch| &branch.copies).flat_map(|copy| &copy.calls);
        let mut known = branches.map(|branch| &branch.location).chain(calls).map(|place| &place.path);
        if Path::new(typed).exists() || known.clone().any(|path| *path == exact) {
            return exact;
        }
        known.find(|path| Path::new(path).ends_with(typed)).cloned().unwrap_or(exact)
    }

    pub fn branches_at(&self, query: &LineQuery, scope: &Scope) -> Result<Vec<BranchId>, Diagnostic> {
        let survey = self.survey_within(scope)?;
        let mut found = survey.at(&self.path_of(query), query.line, query.column);
        found.retain(|&id| !survey.branch(id).copies.is_empty());
        Ok(found)
    }

    /// The branch that has a jump or a select at this address, or else the error that names the nearest.
    pub fn branch_at_address(&self, address: u64) -> Result<BranchId, Diagnostic> {
        let survey = self.survey();
        let mut known = Vec::new();
        for id in survey.ids() {
            for copy in &survey.branch(id).copies {
                known
                    .extend(copy.addresses().map(|other| (other.abs_diff(address), copy.sharing.is_some(), other, id)));
            }
        }
        let hint = match known.into_iter().min() {
            Some((0, .., id)) => return Ok(id),
            Some((_, _, other, id)) => format!("The nearest is at {other:#x}, on {}.", survey.branch(id).location),
            None => "Addresses are known in a program, or in a folder that is built.".into(),
        };
        let cause = format!("no jump or select that is listed has the address {address:#x}");
        Err(Diagnostic::new(&self.paths.main, cause).hint(format!(
            "{hint} Give an address as `llvm-objdump -d` prints it: the program counter less the load address."
        )))
    }

    /// Stands for the compiled code. A branch's id means something only beside it.
    pub fn identity(&self) -> u64 {
        let places: Vec<_> = self.survey().branches.iter().map(|branch| branch.name()).collect();
        xxh3_64([places.concat().as_str(), &self.followed.own_code].concat().as_bytes())
    }

    pub fn branch_table(&self, scope: &Scope, heats: &BTreeMap<BranchId, Heat>) -> Result<BranchTable, Diagnostic> {
        let survey = &*self.survey_within(scope)?;
        let (code, paths) = FinalListing::all(survey, &self.followed.assemblies(), &|path| self.paths.typed(path));
        let inputs = TableInputs {
            survey,
            optimised: &self.optimised(&self.followed.optimised_ir, survey),
            code: &code,
            open: &|path| self.file(path),
            is_system: &|path| self.paths.is_system(path),
            heats,
        };
        Ok(BranchTable {
            compiler: self.name().into(),
            flags: self.compiler.invocation.users_flags(),
            target: self.target(),
            fingerprint: self.identity(),
            notes: survey.notes.clone(),
            branches: inputs.summaries(&self.paths.main),
            code,
            paths,
        })
    }

    pub(super) fn note(&self, note: String) {
        let mut notes = self.notes.lock().unwrap_or_else(PoisonError::into_inner);
        if !notes.contains(&note) {
            notes.push(note);
        }
    }

    /// What limits the answers so far, as sentences. Each is given once.
    pub fn take_notes(&self) -> Vec<String> {
        let mut notes = std::mem::take(&mut *self.notes.lock().unwrap_or_else(PoisonError::into_inner));
        notes.extend(self.cache.take_trouble().map(|error| format!("The next question will be no quicker: {error}.")));
        notes
    }
}

/// For a file or a crate whose code is final before it is linked into a program.
fn add_addresses(followed: &mut Followed, compiler: &Compiler, cancel: &Cancel) -> Result<(), Diagnostic> {
    let Some(program) = compiler.invocation.program.as_ref().filter(|program| program.has_addresses()) else {
        return Ok(());
    };
    let Ok(tools) = compiler.llvm_tools() else { return Ok(()) };
    if matches!(compiler.route, Route::Link(_)) || !compiler.change.is_empty() || tools.command("llvm-objdump").is_err()
    {
        return Ok(());
    }
    let code = &as_built(program, &tools, cancel)?;
    let shipped = Shipped { code, is_its_file: &|file| is_compiled_by(compiler, file), is_linked: true };
    let mut survey = Arc::unwrap_or_clone(std::mem::take(&mut followed.survey));
    let absent = survey.add_addresses(&followed.own_assemblies(), shipped, !compiler.route.has_modules());
    // Most of a dependency is not used.
    if compiler.invocation.krate.as_ref().is_some_and(|krate| krate.is_a_dependency) {
        survey.leave_out(&absent);
        followed.assembly_stats = AssemblyStats::of_modules(&followed.own_assemblies(), &survey, &absent).into();
    }
    followed.survey = survey.into();
    Ok(())
}

/// The assembler looks for such a file itself, so no list of the compile's inputs has it.
fn has_assembly_that_reads_a_file(ir: &str) -> bool {
    let reads_a_file = |line: &str| [".include", ".incbin"].iter().any(|word| line.to_ascii_lowercase().contains(word));
    ir.lines().any(|line| line.contains(" asm ") && reads_a_file(line))
}

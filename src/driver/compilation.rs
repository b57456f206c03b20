//! One file under the user's command, with every branch followed to the final code.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::Request;
use super::cache::Cache;
use super::compiler::{CompileInputs, Compiler, FileOverlay, compiler_for};
use super::follow::{Followed, follow};
use super::paths::Paths;
use crate::compile::{Branch, BranchTable, FinalListing, LineQuery, Revision, Snapshot, Survey, TableInputs};
use crate::engine::Scope;
use crate::model::{BranchId, Release, Settings, Symbol};
use crate::project::{self, Invocation};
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
    notes: Mutex<Vec<String>>,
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
        let overlay = overlaid.map(|it| FileOverlay::new(&file.paths.real(it.name()), &it.bytes())).transpose()?;
        let compiler = file.compiler.varied(&revision.flags, overlay, cancel)?;
        let source = revision.main.source.clone();
        let compilation = Self::new(compiler, file.paths.clone(), source, unsaved.is_none(), cancel)?;
        let header = |(path, file): (&String, &Arc<SourceFile>)| {
            (path.clone(), Some(Arc::new(SourceFile::new(file.source.clone(), compilation.dialect()))))
        };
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
            let Invocation { substitution, other_compilers, oldest_rust, .. } = &compiler.invocation;
            compile_inputs.words.push(format!("{substitution:?} {other_compilers:?} {oldest_rust:?}"));
        }
        let cache = Cache::open(CompileInputs { preprocessed: String::new(), ..compile_inputs.clone() });
        let mut followed = cache.get_or_make("survey", || {
            let followed = follow(&compiler, &paths, cancel)?;
            if has_assembly_that_reads_a_file(&followed.front_ir) {
                cache.close();
            }
            Ok(followed)
        })?;
        followed.survey.notes.splice(0..0, compiler.invocation.notes.iter().cloned());
        let notes = followed.survey.notes.clone().into();
        Ok(Self { compiler, paths, cache, followed, source, compile_inputs, opened: Mutex::default(), notes })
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
        self.compiler.adapter.leaves_code_to_the_link()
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
            Some(Arc::new(SourceFile::new(source, self.dialect())))
        };
        self.opened.lock().unwrap_or_else(PoisonError::into_inner).entry(path.into()).or_insert_with(open).clone()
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
        if scope.function.is_none() {
            return Ok(Cow::Borrowed(self.survey()));
        }
        let functions = &self.survey().functions;
        let meant =
            scope.positions_among(functions.iter().map(|function| function.symbol.as_written()), &self.paths.main)?;
        let is_meant = |symbol: &Symbol| meant.iter().any(|&at| functions[at].symbol == *symbol);
        let mut survey = self.survey().clone();
        survey.retain_copies(|branch| {
            if branch.copies.iter().any(|copy| is_meant(&copy.symbol)) || !branch.defined_in.iter().any(is_meant) {
                branch.copies.retain(|copy| is_meant(&copy.symbol));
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

    /// The path that a query means, as the survey spells it. The end of a header's path is enough.
    pub fn path_of(&self, query: &LineQuery) -> String {
        let Some(typed) = &query.path else { return self.paths.main.clone() };
        let exact = self.paths.typed(typed);
        let mut known = self.survey().branches.iter().map(|branch| &branch.location.path);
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

    /// Stands for the compiled code. A branch's id means something only beside it.
    pub fn identity(&self) -> u64 {
        let places: Vec<_> = self.survey().branches.iter().map(|branch| branch.name()).collect();
        xxh3_64([places.concat().as_str(), &self.followed.own_code].concat().as_bytes())
    }

    pub fn branch_table(&self, scope: &Scope) -> Result<BranchTable, Diagnostic> {
        let survey = &*self.survey_within(scope)?;
        let assembly = [self.followed.followed_code.as_str(), &self.followed.own_code];
        let (code, paths) = FinalListing::all(survey, assembly, &|path| self.paths.typed(path));
        let inputs = TableInputs {
            survey,
            optimised: &self.optimised(&self.followed.optimised_ir, survey),
            code: &code,
            open: &|path| self.file(path),
            is_system: &|path| self.paths.is_system(path),
        };
        Ok(BranchTable {
            compiler: self.name().into(),
            flags: self.compiler.invocation.flags.clone(),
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

/// The assembler looks for such a file itself, so no list of the compile's inputs has it.
fn has_assembly_that_reads_a_file(ir: &str) -> bool {
    let reads_a_file = |line: &str| [".include", ".incbin"].iter().any(|word| line.to_ascii_lowercase().contains(word));
    ir.lines().any(|line| line.contains(" asm ") && reads_a_file(line))
}

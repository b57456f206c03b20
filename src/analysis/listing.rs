//! What is kept of a compile once its branches are known. It is small, so a whole project's are held at once.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::sync::Arc;

use crate::compile::{Branch, Gap, Snapshot, Survey, Unchecked};
use crate::driver::{Compilation, CompileJob, CompiledFile, Request, last_name, read_code};
use crate::engine::Scope;
use crate::model::{Form, Symbol, base_name, is_kernel_body};
use crate::project::{Substitution, name_of};
use crate::render::branches::{list_line, quotation};
use crate::syntax::Language;
use crate::target::Architecture;
use crate::text::{Diagnostic, demangle};
use crate::toolchain::Cancel;

/// How much of a file a list stands for.
#[derive(Clone, Copy)]
pub struct Coverage {
    /// The file is one of a folder's: its own headers count too, and it need not have the function that is asked for.
    pub is_in_folder: bool,
    /// Whether to find what has no code, which a check must name.
    pub finds_unchecked: bool,
    /// A check for secrets goes on to follow them through it.
    pub keeps_the_code: bool,
}

pub struct CheckedCode {
    pub compilation: Compilation,
    /// Where another compile has its other functions.
    pub only_functions: Option<BTreeSet<Symbol>>,
}

#[derive(Clone, Default)]
pub struct FileBranches {
    pub name: String,
    pub target: String,
    /// "clang 22.1.8 -O2"
    pub compiler: String,
    pub is_for_a_gpu: bool,
    pub is_a_dependency: bool,
    /// The program that its addresses are in.
    pub program: Option<String>,
    pub notes: Vec<String>,
    pub branches: Vec<ListedBranch>,
    pub unchecked: Vec<Unchecked>,
    /// The functions of the source that do have code here. Another file may have left them unchecked.
    compiled: Vec<Unchecked>,
    /// Empty unless it is asked for.
    pub(super) code: Vec<Arc<CheckedCode>>,
}

#[derive(Clone)]
pub struct ListedBranch {
    pub branch: Branch,
    /// Its line, by which a later list finds it again.
    pub source: String,
    pub quotation: Vec<String>,
    /// As a check names it.
    pub one_line: String,
}

fn may_be_a_jump(form: Form) -> bool {
    form == Form::Branch || form == Form::Unknown
}

impl FileBranches {
    /// For a file of the build that is in another language.
    pub fn left_out(path: &Path) -> Self {
        let name = name_of(path);
        Self { unchecked: vec![Unchecked::file(&name, Gap::OtherLanguage)], name, ..Self::default() }
    }

    /// One for each file that is linked with it, where a link makes the code. None for a file of a folder that does not
    /// have the function asked for.
    pub fn all(job: &CompileJob, coverage: Coverage, cancel: &Cancel) -> Result<Vec<Self>, Diagnostic> {
        let code = Arc::new(CheckedCode { compilation: compile(job, cancel)?, only_functions: None });
        let as_built = &code.compilation;
        require_options_to_apply(as_built, &job.request)?;
        let Some(mut file) = Self::new(job, as_built, coverage, cancel)? else { return Ok(Vec::new()) };
        if coverage.keeps_the_code {
            file.code.insert(0, code.clone());
        }
        let mut files = file.by_unit(as_built);
        if !coverage.is_in_folder && files.len() > 1 {
            files.retain(|file| {
                file.name == as_built.source.name() || job.path.extension().is_some_and(|it| it == "rs")
            });
        }
        for file in files.iter_mut().filter(|file| file.is_a_dependency) {
            file.branches.retain(|it| !it.branch.has_no_code_left());
        }
        files.retain(|file| !file.is_a_dependency || !file.branches.is_empty() || coverage.keeps_the_code);
        Ok(files)
    }

    /// Each branch of a link goes to the first file that has its function.
    fn by_unit(mut self, compilation: &Compilation) -> Vec<Self> {
        let units = compilation.linked_units();
        if units.is_empty() {
            return vec![self];
        }
        let (branches, unchecked) = (std::mem::take(&mut self.branches), std::mem::take(&mut self.unchecked));
        let mut homes = HashMap::new();
        let mut files = Vec::new();
        for (at, unit) in units.iter().enumerate() {
            for &function in &unit.functions {
                homes.entry(function).or_insert(at);
            }
            files.push(Self { name: unit.path.into(), is_a_dependency: unit.is_a_dependency, ..self.clone() });
        }
        for entry in branches {
            let symbols = entry.branch.defined_in.iter().chain(entry.branch.copies.iter().map(|copy| &copy.symbol));
            let mut its_homes =
                symbols.filter_map(|symbol| homes.get(symbol.as_str()).or(homes.get(base_name(symbol))));
            let written_in = units.iter().position(|unit| unit.path == entry.branch.location.path);
            files[written_in.or(its_homes.next().copied()).unwrap_or(0)].branches.push(entry);
        }
        for gap in unchecked {
            files[units.iter().position(|unit| unit.path == gap.path).unwrap_or(0)].unchecked.push(gap);
        }
        for file in &mut files {
            file.branches.sort_by_key(|it| it.branch.location.path != file.name);
        }
        files.sort_by_key(|file| file.is_a_dependency);
        files
    }

    fn new(
        job: &CompileJob,
        as_built: &Compilation,
        coverage: Coverage,
        cancel: &Cancel,
    ) -> Result<Option<Self>, Diagnostic> {
        let request = &job.request;
        let mut file = Self {
            name: as_built.source.name().into(),
            target: as_built.target(),
            compiler: as_built.describe(),
            is_for_a_gpu: Architecture::of(&as_built.survey().triple) == Architecture::Amdgpu,
            is_a_dependency: job.is_a_dependency(),
            program: as_built.invocation().program.as_ref().map(|program| name_of(&program.name)),
            notes: as_built.take_notes(),
            ..Self::default()
        };
        let mut found = file.add(as_built, &request.scope, |_| true);
        let mut without_code = Vec::new();
        // What a program does not use, it does not ship.
        let is_only_what_ships = file.is_a_dependency || as_built.is_prebuilt() || !as_built.linked_units().is_empty();
        if !is_only_what_ships && as_built.invocation().is_a_rust_library() {
            let with_inline = compile(&job.with_inline_functions(), cancel)?;
            found = file.add_inline_functions(&with_inline, as_built, &request.scope).or(found);
            if coverage.finds_unchecked {
                without_code = as_built.generic_functions_without_code(&with_inline, cancel)?;
            }
            if coverage.keeps_the_code {
                let only_functions = Some(with_inline.functions_beyond(as_built));
                file.code.push(CheckedCode { compilation: with_inline, only_functions }.into());
            }
        } else if !is_only_what_ships && coverage.finds_unchecked {
            for (function, has_code) in as_built.written_functions(coverage.is_in_folder) {
                if has_code { file.compiled.push(function) } else { without_code.push(function) }
            }
        }
        without_code.retain(|function| is_asked_for(function, &request.scope));
        match found {
            Err(_) if !without_code.is_empty() => {}
            // Another compiler may have the function where ours does not.
            Err(_) if coverage.is_in_folder && as_built.invocation().substitution.is_none() => return Ok(None),
            Err(_) if coverage.is_in_folder => {}
            found => found?,
        }
        file.unchecked.extend(without_code);
        file.unchecked.extend(gaps_of_the_file(as_built, request).map(|gap| Unchecked::file(&file.name, gap)));
        Ok(Some(file))
    }

    fn add_inline_functions(
        &mut self,
        with_inline: &Compilation,
        as_built: &Compilation,
        scope: &Scope,
    ) -> Result<(), Diagnostic> {
        let functions = with_inline.functions_beyond(as_built);
        let names: BTreeSet<_> = functions.iter().map(|symbol| demangle(symbol)).collect();
        let has_code_now = |it: &Unchecked| it.function.as_deref().is_some_and(|name| names.contains(name));
        self.unchecked.retain(|it| it.gap != Gap::OnlyInlined || !has_code_now(it));
        let count_copies = |file: &Self| file.branches.iter().map(|it| it.branch.copies.len()).sum::<usize>();
        let copies_before = count_copies(self);
        self.add(with_inline, scope, |symbol| functions.contains(symbol))?;
        if count_copies(self) > copies_before {
            let new_notes: Vec<_> =
                with_inline.take_notes().into_iter().filter(|it| !self.notes.contains(it)).collect();
            self.notes.extend(new_notes);
        }
        self.branches.sort_by_cached_key(|it| (it.branch.location.path != self.name, it.branch.location.clone()));
        Ok(())
    }

    /// Takes in the copies in the functions that are wanted. It is an error if `scope` names no function of the compile.
    fn add(
        &mut self,
        compilation: &Compilation,
        scope: &Scope,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Result<(), Diagnostic> {
        let survey = compilation.survey_within(scope)?;
        let known: HashMap<_, _> = self.branches.iter().enumerate().map(|(at, it)| (it.branch.name(), at)).collect();
        for id in survey.listed(&self.name) {
            let mut branch = survey.branch(id).clone();
            branch.copies.retain(|copy| is_wanted(&copy.symbol));
            if branch.copies.is_empty() {
                continue;
            }
            if let Some(&at) = known.get(&branch.name()) {
                let mut earlier = std::mem::take(&mut self.branches[at].branch.copies);
                earlier.retain(|copy| !is_wanted(&copy.symbol));
                branch.copies.splice(0..0, earlier);
                self.branches[at] = ListedBranch::new(branch, compilation);
            } else {
                self.branches.push(ListedBranch::new(branch, compilation));
            }
        }
        self.unchecked.extend(gaps_in_functions(compilation, &survey, scope, is_wanted)?);
        Ok(())
    }

    pub fn snapshots(&self) -> Vec<Snapshot> {
        self.branches.iter().map(|entry| Snapshot::new(&entry.branch, &entry.source)).collect()
    }

    /// Those that are a jump, or may be one.
    pub fn jumps(&self) -> impl Iterator<Item = &ListedBranch> {
        self.branches.iter().filter(|it| it.branch.copies.iter().any(|copy| may_be_a_jump(copy.form)))
    }
}

impl ListedBranch {
    fn new(branch: Branch, compilation: &Compilation) -> Self {
        let file = compilation.file(&branch.location.path);
        Self {
            source: compilation.snapshot(&branch).source,
            quotation: file.as_ref().map(|file| quotation(&branch, file)).unwrap_or_default(),
            one_line: list_line(&branch, file.as_deref()),
            branch,
        }
    }
}

fn compile(job: &CompileJob, cancel: &Cancel) -> Result<Compilation, Diagnostic> {
    let source = Arc::new(read_code(&job.path, &job.request)?);
    let Some(file) = CompiledFile::find(&job.path, &source, &job.request, cancel)? else {
        let cause = "branches are followed from a file of source or LLVM IR, which is known by its extension";
        return Err(Diagnostic::new(source.name(), cause).hint("`branchwise report` lists the decisions of any input."));
    };
    Compilation::of_file(file, source, cancel)
}

/// Forms come from the compiler alone, so an option that does not reach it would change nothing.
fn require_options_to_apply(compilation: &Compilation, request: &Request) -> Result<(), Diagnostic> {
    let refuse = |cause: String| Err(Diagnostic::new(compilation.source.name(), cause));
    let language = compilation.invocation().language;
    if !request.flags.is_empty() || request.processor.is_some() || request.release.is_some() || request.build.is_given()
    {
        compilation.require_a_build()?;
    }
    if let Some(release) = request.release.filter(|&release| release != compilation.release()) {
        let cause = match language {
            Language::Rust => format!("{} has LLVM {} inside it", compilation.name(), compilation.release()),
            _ => format!("the compiler that was found is {}", compilation.name()),
        };
        return refuse(format!("--llvm {release} cannot take effect: {cause}"));
    }
    match &request.processor {
        Some(processor) if language == Language::Ir && compilation.target() != *processor => {
            refuse(format!("--mcpu {processor} cannot take effect: its functions are for {}", compilation.target()))
        }
        _ => Ok(()),
    }
}

/// A function with no code has no symbol, so it goes by the last part of its name.
fn is_asked_for(function: &Unchecked, scope: &Scope) -> bool {
    scope.function.as_deref().is_none_or(|asked| function.function.as_deref().map(last_name) == Some(last_name(asked)))
}

fn gaps_of_the_file(compilation: &Compilation, request: &Request) -> impl Iterator<Item = Gap> + use<> {
    let invocation = compilation.invocation();
    let mut gaps = Vec::new();
    if let Some(
        Substitution::OtherCompiler { name, .. } | Substitution::NotInstalled { name } | Substitution::Wrapped { name },
    ) = &invocation.substitution
        && !request.names_a_compiler()
    {
        gaps.push(Gap::OtherCompiler(name.clone()));
    }
    if invocation.omits_lto || compilation.leaves_code_to_the_link() {
        gaps.push(Gap::LinkTimeOptimisation);
    }
    if invocation.is_outside_build {
        gaps.push(Gap::OutsideBuild);
    }
    gaps.into_iter()
}

/// The user's own assembly has the last word, whatever has been followed.
fn gaps_in_functions(
    compilation: &Compilation,
    survey: &Survey,
    scope: &Scope,
    is_wanted: impl Fn(&str) -> bool,
) -> Result<Vec<Unchecked>, Diagnostic> {
    if compilation.leaves_code_to_the_link() {
        return Ok(Vec::new());
    }
    let copies = survey.branches.iter().flat_map(|branch| &branch.copies);
    let with_jumps: BTreeSet<_> = copies.filter(|copy| may_be_a_jump(copy.form)).map(|copy| &copy.symbol).collect();
    let mut jumps = compilation.jumps_by_function();
    let name = compilation.source.name();
    let mut unchecked = Vec::new();
    let asked = scope.positions_among(survey.symbols(), name)?;
    for &at in &asked {
        let function = &survey.functions[at];
        let gap = match jumps.remove(function.symbol.as_str()) {
            _ if with_jumps.contains(&function.symbol) || function.symbol.is_kernel_body() => continue,
            _ if !is_wanted(&function.symbol) => continue,
            Some(0) => continue,
            Some(count) if compilation.is_prebuilt() => Gap::NoLines(count),
            Some(count) => Gap::UnownedJumps(count),
            None if function.is_final => Gap::Unreadable,
            None if scope.function.is_some() => Gap::OnlyInlined,
            None => continue,
        };
        let place = function.location.as_ref();
        unchecked.push(Unchecked {
            path: place.map_or(name, |place| &place.path).into(),
            line: place.map(|place| place.line),
            function: Some(demangle(&function.symbol).into()),
            gap,
        });
    }
    for symbol in compilation.functions_with_unreadable_code().filter(|symbol| is_wanted(symbol)) {
        if scope.function.is_none() || asked.iter().any(|&at| survey.functions[at].symbol.as_str() == symbol) {
            let function = Some(demangle(symbol).into());
            unchecked.push(Unchecked { function, ..Unchecked::file(name, Gap::Undecoded) });
        }
    }
    // These are written in assembly, or split off by the compiler.
    let mut others: Vec<_> = jumps.into_iter().filter(|&(symbol, count)| count > 0 && is_wanted(symbol)).collect();
    others.retain(|(symbol, _)| {
        scope.function.is_none() && !is_kernel_body(symbol) && !with_jumps.contains(&Symbol::from(*symbol))
    });
    for (symbol, count) in others {
        let function = Some(demangle(symbol).into());
        unchecked.push(Unchecked { function, ..Unchecked::file(name, Gap::UnownedJumps(count)) });
    }
    Ok(unchecked)
}

/// A header's branch stays only in the first file that has it, with the copies from every file of the same target.
/// A header's function is unchecked only if no file has code for it.
pub fn merge_headers(files: &mut [FileBranches]) {
    let place = |it: &Unchecked| (it.path.clone(), it.line, it.function.clone());
    let mut settled: BTreeSet<_> = files.iter().flat_map(|file| &file.compiled).map(place).collect();
    let mut firsts = HashMap::<_, (usize, usize)>::new();
    for at in 0..files.len() {
        files[at].unchecked.retain(|it| it.gap != Gap::NoCode || settled.insert(place(it)));
        for entry in std::mem::take(&mut files[at].branches) {
            let place = (at, files[at].branches.len());
            // A file that is compiled in two ways has its own branches twice.
            let own_of = if entry.branch.location.path == files[at].name { Some(at) } else { None };
            let key = (files[at].target.clone(), files[at].program.clone(), entry.branch.name(), own_of);
            let &mut (file, position) = firsts.entry(key).or_insert(place);
            if (file, position) == place {
                files[at].branches.push(entry);
                continue;
            }
            let first = &mut files[file].branches[position];
            if entry.branch.form() < first.branch.form() {
                first.one_line = entry.one_line;
            }
            first.branch.copies.extend(entry.branch.copies);
            if let Some([one, other]) = entry.branch.counts {
                let [ours, others] = first.branch.counts.unwrap_or_default();
                first.branch.counts = Some([ours + one, others + other]);
            }
        }
    }
}

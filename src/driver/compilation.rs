//! One file under the user's command, with every branch followed to the final code.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::cache::Cache;
use super::compiler::{Compiler, Goal, Job, Start};
use super::paths::Paths;
use super::{Reach, Request};
use crate::compile::remedy::Footprints;
use crate::compile::{
    Branch, Compiled, LineTables, Query, Snapshot, Survey, SurveyedFunction, Tagged, knobs_among, tag,
};
use crate::engine::{Document, Scope, set_knobs};
use crate::model::{BranchId, Release, Settings};
use crate::project::{self, Recipe};
use crate::stages::{Point, is_twin, without_twin};
use crate::syntax::Language;
use crate::syntax::source::{Dialect, SourceFile};
use crate::text::{Diagnostic, Source};
use crate::toolchain::{Cancel, ToolchainChoice};

/// The last pass over the whole module in every release's optimiser.
const END_OF_OPTIMISER: &str = "constmerge";

pub struct Compilation {
    pub(super) compiler: Compiler,
    pub(super) paths: Paths,
    pub(super) cache: Cache,
    pub(super) followed: Followed,
    pub source: Arc<Source>,
    /// All that the compile reads, where that is known.
    files: Vec<PathBuf>,
    /// By the paths that are shown. None for one that cannot be read.
    opened: Mutex<FxHashMap<String, Option<Arc<SourceFile>>>>,
    notes: Mutex<Vec<String>>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Followed {
    pub survey: Survey,
    /// With the tags, where the compiler takes them.
    pub front_ir: String,
    pub optimised_ir: String,
    /// Of the user's own command.
    pub footprints: Footprints,
}

impl Compilation {
    /// None for an input that is judged as it stands, with no compiler.
    pub fn open(
        path: &Path,
        source: &Arc<Source>,
        request: &Request,
        cancel: &Cancel,
    ) -> Result<Option<Self>, Diagnostic> {
        let Some(compiler) = compiler_for(path, source, request, cancel)? else { return Ok(None) };
        let paths = Paths::new(path, &compiler.recipe)?;
        let mut ingredients = compiler.route.ingredients(cancel)?;
        if let Some(ingredients) = &mut ingredients {
            ingredients.words.extend(paths.identity());
            ingredients.words.push(compiler.name.clone());
        }
        let files = ingredients.as_ref().map(|ingredients| ingredients.files.clone()).unwrap_or_default();
        let cache = Cache::open(ingredients);
        let followed = cache.get_or_make("survey", || follow(&compiler, &paths, cancel))?;
        let notes = followed.survey.notes.clone().into();
        Ok(Some(Self {
            compiler,
            paths,
            cache,
            followed,
            source: source.clone(),
            files,
            opened: Mutex::default(),
            notes,
        }))
    }

    pub(super) fn files(&self) -> &[PathBuf] {
        &self.files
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
        match self.compiler.recipe.language {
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
            scope.positions_among(functions.iter().map(|function| without_twin(&function.symbol)), &self.paths.main)?;
        let is_meant = |symbol: &String| meant.iter().any(|&at| functions[at].symbol == *symbol);
        let mut survey = self.survey().clone();
        for branch in &mut survey.branches {
            if branch.copies.iter().any(|copy| is_meant(&copy.symbol)) || !branch.homes.iter().any(is_meant) {
                branch.copies.retain(|copy| is_meant(&copy.symbol));
            }
        }
        Ok(Cow::Owned(survey))
    }

    pub fn snapshot(&self, branch: &Branch) -> Snapshot {
        let file = self.file(&branch.location.path);
        Snapshot::new(branch, file.as_ref().map_or("", |file| file.source.line(branch.location.line)))
    }

    /// The functions in `scope`, each with the jumps in its final code, if it has any code.
    pub fn jumps_by_function(&self, scope: &Scope) -> Result<Vec<(&SurveyedFunction, Option<usize>)>, Diagnostic> {
        let functions: Vec<_> = self.survey().functions.iter().filter(|function| !is_twin(&function.symbol)).collect();
        let meant =
            scope.positions_among(functions.iter().map(|function| function.symbol.as_str()), &self.paths.main)?;
        let jumps = |symbol: &String| self.followed.footprints.jumps_in(&[symbol.clone()].into());
        Ok(meant.into_iter().map(|at| (functions[at], jumps(&functions[at].symbol))).collect())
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

    /// The knobs that the user's flags set, as `KNOB=VALUE`.
    pub(super) fn knobs(&self) -> Vec<String> {
        knobs_among(&self.compiler.route.llvm_options())
    }

    pub(super) fn settings(&self) -> Result<Settings, Diagnostic> {
        let mut settings = Settings { release: self.release(), ..Settings::default() };
        set_knobs(&mut settings, &self.knobs())?;
        Ok(settings)
    }

    /// The path that a query means, as the survey spells it. The end of a header's path is enough.
    pub(super) fn path_of(&self, query: &Query) -> String {
        let Some(typed) = &query.path else { return self.paths.main.clone() };
        let exact = self.paths.typed(typed);
        let mut known = self.survey().branches.iter().map(|branch| &branch.location.path);
        if Path::new(typed).exists() || known.clone().any(|path| *path == exact) {
            return exact;
        }
        known.find(|path| Path::new(path).ends_with(typed)).cloned().unwrap_or(exact)
    }

    pub fn branches_at(&self, query: &Query, scope: &Scope) -> Result<Vec<BranchId>, Diagnostic> {
        let survey = self.survey_within(scope)?;
        let mut found = survey.at(&self.path_of(query), query.line, query.column);
        found.retain(|&id| !survey.branch(id).copies.is_empty());
        Ok(found)
    }

    pub fn no_branch_at(&self, query: &Query) -> Diagnostic {
        let path = self.path_of(query);
        let in_file = self.survey().branches.iter().map(|branch| &branch.location).filter(|place| place.path == path);
        let hint = match in_file.map(|place| place.line).min_by_key(|line| line.abs_diff(query.line)) {
            Some(line) if line == query.line => "It has some, but not in that function.".into(),
            Some(line) => format!("The nearest is on line {line}."),
            None => "This compile has none in that file. `branchwise branches` lists them all.".into(),
        };
        let has_nameless_jump =
            self.survey().branches.iter().any(|branch| branch.is_added() && branch.places.is_empty());
        let cause = if has_nameless_jump {
            "no branch carries this line, but the final code has a jump that has lost its line"
        } else {
            "this line has no branch, and the compiler has added none"
        };
        let error = if path == self.paths.main {
            self.source.error(query.line, cause)
        } else {
            Diagnostic::new(&path, cause).on_line(query.line)
        };
        error.hint(hint)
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

fn compiler_for(
    path: &Path,
    source: &Arc<Source>,
    request: &Request,
    cancel: &Cancel,
) -> Result<Option<Compiler>, Diagnostic> {
    let choice = &request.toolchain;
    let wants_machine_pass = request.scope.pass.is_some_and(|pass| Point::of(pass).is_some());
    let is_asked = request.reach == Reach::FinalCode || !request.flags.is_empty() || wants_machine_pass;
    let is_ir = path.extension().is_some_and(|extension| extension == "ll" || extension == "llir");
    let may_go_on =
        request.reach == Reach::FinalCode || request.reach == Reach::Usual && *choice != ToolchainChoice::None;
    let language = match Language::of(path) {
        Some(language) => language,
        None if is_ir && may_go_on && (is_asked || is_for_a_gpu(source.text(), request)) => Language::Ir,
        None => return Ok(None),
    };
    let recipe = Recipe::new(language, path, &request.flags, request.processor.as_deref())?;
    if language == Language::Rust {
        return Compiler::rustc(recipe, choice).map(Some);
    }
    if language == Language::Ir {
        let (release, _) = request.release_for(&Document::open(source.clone(), None)?)?;
        let tools =
            if is_asked { Some(choice.require("llc", Some(release))?) } else { choice.find("llc", Some(release))? };
        return Ok(tools.map(|tools| Compiler::llc(recipe, tools, source.text())));
    }
    // With no compiler of the release that is asked for, its model judges another's code, and the screen names both.
    let tools = match choice.find("clang", request.release)? {
        Some(tools) => tools,
        None => choice.require("clang", None)?,
    };
    Compiler::clang(recipe, tools, cancel).map(Some)
}

fn is_for_a_gpu(ir: &str, request: &Request) -> bool {
    let has_processor = request.processor.is_some() || ir.contains("\"target-cpu\"=\"gfx");
    request.scope.pass.is_none() && ir.contains("triple = \"amdgcn") && has_processor
}

fn follow(compiler: &Compiler, paths: &Paths, cancel: &Cancel) -> Result<Followed, Diagnostic> {
    let with_tags = || {
        let (tagged, front_ir) = tagged_front(compiler, paths, cancel)?;
        let traced = compile_tagged(compiler, &front_ir, Vec::new(), cancel)?;
        Ok::<_, Diagnostic>((tagged, front_ir, traced))
    };
    let as_given = || {
        if compiler.route.leaves_code_to_the_link() {
            return Ok(None);
        }
        let job = Job { start: Start::Source, goal: Goal::Assembly, lines: LineTables::AsGiven, options: Vec::new() };
        compiler.run(&job, cancel).map(|output| Some(output.code))
    };
    let (with_tags, plain) = rayon::join(with_tags, as_given);
    let (tagged, front_ir, traced) = with_tags?;
    let plain = plain?;
    let assembly = plain.as_deref().map(|plain| [traced.code.as_str(), plain]);
    let survey =
        Survey::new(tagged, &Compiled { optimised_ir: &traced.optimised_ir, assembly }, &|path| paths.typed(path));
    let footprints = Footprints::new(plain.as_deref().unwrap_or(""), &survey.triple);
    Ok(Followed { survey, front_ir, optimised_ir: traced.optimised_ir, footprints })
}

/// The front end's branches, and its IR with their tags.
pub(super) fn tagged_front(
    compiler: &Compiler,
    paths: &Paths,
    cancel: &Cancel,
) -> Result<(Tagged, String), Diagnostic> {
    let front_ir = compiler.route.front_ir(LineTables::ForFollowing, cancel)?;
    if !front_ir.contains("target triple") && compiler.recipe.language != Language::Ir {
        return Err(Diagnostic::new(&paths.main, format!("{} gave no IR for it", compiler.name)));
    }
    let mut tagged = tag(&front_ir, compiler.takes_ir(), &|path| paths.printed(path));
    let ir = tagged.ir.take().unwrap_or(front_ir);
    Ok((tagged, ir))
}

pub(super) struct Traced {
    pub optimised_ir: String,
    /// The assembly, unless the link makes it.
    pub code: String,
}

pub(super) fn compile_tagged(
    compiler: &Compiler,
    ir: &str,
    mut options: Vec<String>,
    cancel: &Cancel,
) -> Result<Traced, Diagnostic> {
    if compiler.route.leaves_code_to_the_link() {
        let output = compiler.run(&compiler.following(ir, Goal::OptimisedIr, options), cancel)?;
        return Ok(Traced { optimised_ir: output.code, code: String::new() });
    }
    // Without this, an instruction with no line would seem to have that of the one before.
    options.push("-use-unknown-locations=Enable".into());
    if compiler.recipe.language == Language::Ir {
        let code = compiler.run(&compiler.following(ir, Goal::Assembly, options), cancel)?.code;
        return Ok(Traced { optimised_ir: ir.into(), code });
    }
    options.push(format!("-print-after={END_OF_OPTIMISER}"));
    let mut optimised_ir = None;
    let job = compiler.following(ir, Goal::Assembly, options);
    let code = compiler.run_with_dumps(job, cancel, |dump| optimised_ir = Some(dump.text.to_string()))?;
    // At -O0 there is no such pass.
    Ok(Traced { optimised_ir: optimised_ir.unwrap_or_else(|| ir.into()), code })
}

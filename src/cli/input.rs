//! From a path and the options to a document and its settings.

use std::path::Path;
use std::sync::Arc;

use super::arguments::Options;
use super::capture::{capture, with_progress};
use super::{files, output, preferences};
use crate::engine::{Choices, Document, Ruling, Scope, choose_model, set_knob, split_assignment};
use crate::model::{Candidate, Form, Measurements, NEWEST_RELEASE, OLDEST_RELEASE, Release, Settings};
use crate::render::json::JsonFile;
use crate::session::World;
use crate::text::{Diagnostic, Source};
use crate::toolchain::{Cancel, Compiler, Language, Toolchain, ToolchainChoice, execute};

const BATCH_BYTES: u32 = 4 << 20;
const BATCH_FUNCTIONS: usize = 1024;

#[derive(Clone)]
pub struct Input {
    pub document: Arc<Document>,
    pub settings: Settings,
    pub scope: Scope,
    pub functions: Vec<usize>,
    /// Why it is this release, as a phrase.
    pub release_origin: String,
    /// What compiled it, if it is a source file.
    pub compiler: Option<Compiler>,
}

impl Input {
    pub fn open(path: &Path, options: &Options) -> Result<Self, Diagnostic> {
        let source = match Language::of(path) {
            Some(Language::Ir) => disassemble(path, options)?,
            _ => files::read(path)?,
        };
        Self::from_file(path, source, options)
    }

    /// Compiles it first, if it is source, or IR that is to go on through the back end.
    pub fn from_file(path: &Path, source: Source, options: &Options) -> Result<Self, Diagnostic> {
        let (choice, text) = (options.toolchain(), source.text());
        let is_ir = path.extension().is_some_and(|own| own == "ll" || own == "llir")
            && choice != ToolchainChoice::None
            && !options.stays_in_stage;
        let is_asked = !options.rest.is_empty()
            || options.pass.is_some_and(|pass| pass.leaves.is_none_or(|form| form == Form::None));
        let is_for_a_gpu = || {
            options.pass.is_none()
                && text.contains("triple = \"amdgcn")
                && (options.mcpu.is_some() || text.contains("\"target-cpu\"=\"gfx"))
        };
        let Some(language) = Language::of(path).or((is_ir && (is_asked || is_for_a_gpu())).then_some(Language::Ir))
        else {
            return Self::from_source(source, options);
        };
        let wanted = match language {
            Language::Ir => {
                Some(choose_release(&Document::open(source.with_text(text.into()).into(), None)?, options)?.0)
            }
            _ => options.llvm.first().copied(),
        };
        let find = |wanted| Compiler::find(language, path, &options.rest, options.mcpu.as_deref(), &choice, wanted);
        // With no compiler of the release that is asked for, its model judges another's code, and the screen names both.
        let compiler = match find(wanted) {
            Err(_) if language == Language::Ir && !is_asked => return Self::from_source(source, options),
            Err(_) if language != Language::Ir && wanted.is_some() => find(None)?,
            found => found?,
        };
        let wants = |name: &str| options.pass.is_none_or(|pass| pass.name == name);
        let work = || capture(&compiler, &source, options.function.as_deref(), &wants, &Cancel::default());
        let captured = with_progress(&format!("compiling with {}", compiler.name), work)?;
        let options = &Options { llvm: [&[compiler.release], &options.llvm[..]].concat(), ..options.clone() };
        let input = Self::from_source(captured, options)?;
        let command = format!("{} {}", compiler.name, compiler.flags.join(" "));
        let release_origin = if input.settings.release == compiler.release {
            command
        } else {
            format!("by --llvm, on the code of {command}")
        };
        Ok(Self { release_origin, compiler: Some(compiler), ..input })
    }

    /// The settings of the real compile: its release and its own flags.
    pub fn as_compiled(&self) -> Result<Settings, Diagnostic> {
        let release = self.compiler.as_ref().map_or(self.settings.release, |compiler| compiler.release);
        let mut settings =
            Settings { release, models: Default::default(), knobs: Default::default(), ..self.settings.clone() };
        set_knobs(&mut settings, &self.document.program().own_knobs()).map(|()| settings)
    }

    pub fn from_source(source: Source, options: &Options) -> Result<Self, Diagnostic> {
        let document = Arc::new(Document::open(Arc::new(source), options.pass.map(|pass| pass.name))?);
        let (release, release_origin) = choose_release(&document, options)?;
        let mut settings = Settings { release, ..Settings::default() };
        set_knobs(&mut settings, &document.program().own_knobs())?;
        configure(&mut settings, options)?;
        let scope = Scope { pass: options.pass, function: options.function.clone() };
        scope.check(&document, &settings)?;
        let functions = scope.functions(&document)?;
        match measure(&document, &settings, &options.toolchain(), &Cancel::default()) {
            Ok(measured) => settings.measured = measured.unwrap_or_default().into(),
            Err(error) => {
                output::note(&format!("note: using the embedded costs, since {}", error.message().replace('\n', " ")))
            }
        }
        Ok(Self { document, settings, scope, functions, release_origin, compiler: None })
    }

    /// The input of a session, as it stands in `world`.
    pub fn from_world(world: &World) -> Result<Self, Diagnostic> {
        let World { document, settings, scope, .. } = world.clone();
        let functions = scope.functions(&document)?;
        Ok(Self { document, settings, scope, functions, release_origin: "by the session".into(), compiler: None })
    }

    pub fn world(&self) -> World {
        let Self { document, settings, scope, .. } = self;
        World {
            document: document.clone(),
            settings: settings.clone(),
            choices: Choices::default(),
            scope: scope.clone(),
        }
    }

    /// The decisions in scope when every verdict is accepted, each with a detail.
    pub fn judge<T: Send>(&self, detail: impl Fn(&Ruling, &dyn Candidate) -> T + Sync) -> Result<Vec<T>, Diagnostic> {
        self.judge_some(&self.functions, &detail)
    }

    /// `judge`, a few megabytes of the input at a time. There is at least one batch.
    pub fn judge_in_batches<T: Send>(
        &self,
        detail: impl Fn(&Ruling, &dyn Candidate) -> T + Sync,
    ) -> impl ExactSizeIterator<Item = Result<Vec<T>, Diagnostic>> {
        let batch = |&function: &usize| {
            (self.document.program().functions()[function].span.start / BATCH_BYTES, function / BATCH_FUNCTIONS)
        };
        let mut batches: Vec<_> = self.functions.chunk_by(|one, next| batch(one) == batch(next)).collect();
        batches.resize(batches.len().max(1), &[]);
        batches.into_iter().map(move |functions| self.judge_some(functions, &detail))
    }

    fn judge_some<T: Send>(
        &self,
        functions: &[usize],
        detail: &(impl Fn(&Ruling, &dyn Candidate) -> T + Sync),
    ) -> Result<Vec<T>, Diagnostic> {
        let shown =
            |ruling: &Ruling, candidate: &dyn Candidate| self.scope.shows(ruling).then(|| detail(ruling, candidate));
        let all = self.document.judge_once(functions, &self.settings, &Choices::default(), shown)?;
        Ok(all.into_iter().flatten().collect())
    }

    /// The first function's processor or architecture.
    pub fn target(&self) -> Option<crate::model::Target> {
        self.functions.first().map(|&function| self.document.program().target(function, &self.settings))
    }

    pub fn json_file(&self) -> JsonFile {
        let (path, target) = (self.document.source().name().into(), self.target().and_then(|target| target.name));
        JsonFile { path, target, llvm: self.settings.release }
    }

    /// "gfx90a (from --mcpu), LLVM 22 (by --llvm)"
    pub fn describe(&self) -> String {
        let target = self.target().map(|at| format!("{} ({}), ", at.name.as_deref().unwrap_or("target"), at.origin));
        let models: String = self.settings.models.values().map(|model| format!(", model {}", model.name)).collect();
        format!("{}LLVM {} ({}){models}", target.unwrap_or_default(), self.settings.release, self.release_origin)
    }
}

fn disassemble(path: &Path, options: &Options) -> Result<Source, Diagnostic> {
    let bytes = files::read_bytes(path)?;
    let choice = options.toolchain();
    // The newest reads the bitcode of all before it.
    let newest =
        (OLDEST_RELEASE..=NEWEST_RELEASE).rev().find_map(|release| choice.find("llvm-dis", Some(release)).ok()?);
    let mut command = newest.map_or_else(|| choice.require("llvm-dis", None), Ok)?.command("llvm-dis")?;
    let text = execute(command.args(["-", "-o", "-"]), &bytes, &Cancel::default())?.succeeded();
    Ok(Source::new(
        files::name_of(path),
        text.map_err(|error| error.inside(&files::name_of(path), "as bitcode"))?.text(),
    ))
}

/// Lays the options over `settings`.
pub fn configure(settings: &mut Settings, options: &Options) -> Result<(), Diagnostic> {
    settings.release = options.llvm.last().copied().unwrap_or(settings.release);
    settings.mcpu = options.mcpu.clone().or(settings.mcpu.take());
    options.model.iter().try_for_each(|model| choose_model(settings, model)).map_err(Diagnostic::plain)?;
    set_knobs(settings, &options.set)
}

pub fn set_knobs(settings: &mut Settings, assignments: &[String]) -> Result<(), Diagnostic> {
    let set =
        |assignment: &String| split_assignment(assignment).and_then(|(name, value)| set_knob(settings, name, value));
    assignments.iter().try_for_each(set).map_err(Diagnostic::plain)
}

fn choose_release(document: &Document, options: &Options) -> Result<(Release, String), Diagnostic> {
    let choice = options.toolchain();
    let installed = |toolchain: Toolchain| match toolchain.is_known() {
        true => (toolchain.release(), format!("as the installed {}", toolchain.version)),
        false => (toolchain.release(), format!("the nearest model to the installed {}", toolchain.version)),
    };
    let (program, mut writers) = (document.program(), document.program().written_by());
    // A guess is no use if that release has none of the passes.
    let oldest = program.passes().iter().map(|pass| *pass.models[0].releases.start()).min().unwrap_or(0);
    if *writers.end() > oldest.max(*writers.start()) {
        writers = oldest.max(*writers.start())..=*writers.end();
    }
    Ok(match (options.llvm.last(), &choice) {
        (Some(&release), _) => (release, "by --llvm".into()),
        (None, ToolchainChoice::Folder(_)) => installed(choice.require("llc", None)?),
        _ if writers.start() == writers.end() => (*writers.end(), "which wrote the input".into()),
        _ => match preferences::config()?.release.filter(|release| writers.contains(release)) {
            Some(release) => (release, "by the configuration file".into()),
            None => match choice.find("llc", None)?.filter(|found| writers.contains(&found.release())) {
                Some(toolchain) => installed(toolchain),
                None => (*writers.end(), "the newest that fits the input".into()),
            },
        },
    })
}

/// Exact costs from an installed compiler of the chosen release, if the input needs any and there is one.
pub fn measure(
    document: &Document,
    settings: &Settings,
    choice: &ToolchainChoice,
    cancel: &Cancel,
) -> Result<Option<Measurements>, Diagnostic> {
    let probes = if *choice == ToolchainChoice::None { Vec::new() } else { document.program().cost_probes(settings) };
    let Some(tool) = probes.first().map(|probe| probe.tool) else { return Ok(None) };
    let Some(toolchain) =
        choice.find(tool, Some(settings.release))?.filter(|found| found.release() == settings.release)
    else {
        return Ok(None);
    };
    let measured = document.program().read_costs(settings, &toolchain.ask(&probes, cancel)?);
    let (origin, release, mcpu) = (format!("{tool} {}", toolchain.version), settings.release, settings.mcpu.clone());
    Ok(Some(Measurements { origin, release, mcpu, ..measured }))
}

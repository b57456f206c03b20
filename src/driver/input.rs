//! From a path and a request to a document and its settings.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::corrections::corrections;
use super::object::{compilers_of_a_program, disassemble, is_object};
use super::verifier::verify;
use super::{Compilation, Extent, Product, Request};
use crate::engine::{Choices, DecisionResult, Document, Scenario, Scope, set_knobs};
use crate::model::{Candidate, Measurements, Settings, Target};
use crate::project::{self};
use crate::render::json::JsonFile;
use crate::syntax::Language;
use crate::syntax::triple::{NEWER_LLVM, newer_architecture};
use crate::text::{Diagnostic, Source, printable};
use crate::toolchain::{Cancel, Expected, ToolchainChoice, execute};

const BATCH_BYTES: u32 = 4 << 20;
const BATCH_FUNCTIONS: usize = 1024;
const LARGEST_QUOTED_FILE: u64 = 16 << 20;

#[derive(Clone)]
pub struct Input {
    pub document: Arc<Document>,
    pub settings: Settings,
    pub scope: Scope,
    pub functions: Vec<usize>,
    /// None for an input of one stage.
    pub compilation: Option<Arc<Compilation>>,
    pub toolchain: ToolchainChoice,
    /// Why it is this release, as a phrase.
    release_origin: String,
    notes: Vec<String>,
}

impl Input {
    pub fn of_compilation(
        compilation: Arc<Compilation>,
        request: &Request,
        extents: &[Extent],
        cancel: &Cancel,
    ) -> Result<Self, Diagnostic> {
        compilation.require_a_build()?;
        let mut settings = compilation.settings()?;
        request.configure(&mut settings)?;
        let document = compilation.load(extents, request, cancel)?;
        let mut release_origin = compilation.describe();
        if settings.release != compilation.release() {
            release_origin.insert_str(0, "by --llvm, on the code of ");
        }
        let mut scope = request.scope.clone();
        // The function exists, but no pass has judged anything in it.
        if document.all_functions().is_empty() {
            scope.function = None;
        }
        let mut input = Self::new(document, settings, scope, release_origin, request)?;
        if compilation.compiler.invocation.language == Language::Ir {
            input.measure(&Document::open(compilation.source.clone(), None)?, request, cancel)?;
        }
        Ok(Self { compilation: Some(compilation), ..input })
    }

    /// The text is judged as it stands.
    pub fn of_source(source: Arc<Source>, request: &Request, cancel: &Cancel) -> Result<Self, Diagnostic> {
        let document = Document::open(source, request.scope.pass.map(|pass| pass.name))?;
        let document = Arc::new(document.quoting(Arc::new(quoted_file)));
        let (release, release_origin) = request.release_for(&document)?;
        let mut settings = Settings { release, ..Settings::default() };
        set_knobs(&mut settings, &document.program().preset_knobs())?;
        request.configure(&mut settings)?;
        let mut input = Self::new(document.clone(), settings, request.scope.clone(), release_origin, request)?;
        input.measure(&document, request, cancel)?;
        input.notes.extend(newer_architecture(document.source().text()).map(|_| NEWER_LLVM.into()));
        Ok(input)
    }

    fn new(
        document: Arc<Document>,
        settings: Settings,
        scope: Scope,
        release_origin: String,
        request: &Request,
    ) -> Result<Self, Diagnostic> {
        scope.check(&document, &settings)?;
        let functions = scope.functions(&document)?;
        let toolchain = request.toolchain.clone();
        Ok(Self {
            document,
            settings,
            scope,
            functions,
            compilation: None,
            toolchain,
            release_origin,
            notes: Vec::new(),
        })
    }

    /// The input of a session, as it stands in `scenario`. It starts no program.
    pub fn of_scenario(scenario: &Scenario, toolchain: &ToolchainChoice) -> Result<Self, Diagnostic> {
        let Scenario { document, settings, scope, .. } = scenario.clone();
        Ok(Self {
            functions: scope.functions(&document)?,
            document,
            settings,
            scope,
            compilation: None,
            toolchain: toolchain.clone(),
            release_origin: "by the session".into(),
            notes: Vec::new(),
        })
    }

    /// Takes exact costs from an installed compiler of the chosen release, if `document` needs any and there is one.
    fn measure(&mut self, document: &Document, request: &Request, cancel: &Cancel) -> Result<(), Diagnostic> {
        match measure(document, &self.settings, request, cancel) {
            Ok(measured) => self.settings.measured = measured.unwrap_or_default().into(),
            Err(error) if error.is_cancelled() => return Err(error),
            Err(error) => {
                self.notes.push(format!("The embedded costs are used, since {}", error.message().replace('\n', " ")))
            }
        }
        Ok(())
    }

    /// The files that an output of this kind must not replace. None stands for the input's own kind.
    pub fn files_to_keep(&self, path: &Path, product: Option<Product>) -> Vec<PathBuf> {
        if let Some(compilation) = &self.compilation {
            return [vec![path.into()], compilation.files()].concat();
        }
        let is_assembly = self.document.program().real_pass().is_none();
        let is_binary = Language::of(path).is_some() || is_object(path);
        let is_same_kind = product.is_none_or(|product| product == Product::Assembly && is_assembly) && !is_binary;
        if is_same_kind { Vec::new() } else { vec![path.into()] }
    }

    /// The input with the rewrites of `scenario`, once an installed LLVM has found that valid.
    pub fn verified_output(&mut self, scenario: &Scenario, cancel: &Cancel) -> Result<Vec<u8>, Diagnostic> {
        let output = scenario.output()?;
        self.notes.extend(verify(scenario, &output, &self.toolchain, cancel)?);
        Ok(scenario.document.source().encode(&output))
    }

    /// What limits the answers so far, as sentences. Each is given once.
    pub fn take_notes(&mut self) -> Vec<String> {
        let mut notes = std::mem::take(&mut self.notes);
        notes.extend(self.compilation.iter().flat_map(|compilation| compilation.take_notes()));
        notes
    }

    /// The settings of the real compile: its release and its own flags.
    pub fn as_compiled(&self) -> Result<Settings, Diagnostic> {
        let release = self.compilation.as_ref().map_or(self.settings.release, |compilation| compilation.release());
        let mut settings =
            Settings { release, models: Default::default(), knobs: Default::default(), ..self.settings.clone() };
        set_knobs(&mut settings, &self.document.program().preset_knobs())?;
        Ok(settings)
    }

    pub fn scenario(&self) -> Scenario {
        Scenario::new(self.document.clone(), self.settings.clone(), self.scope.clone())
    }

    /// The decisions in scope when every verdict is accepted, each with a detail.
    pub fn judge<T: Send>(
        &self,
        detail: impl Fn(&DecisionResult, &dyn Candidate) -> T + Sync,
    ) -> Result<Vec<T>, Diagnostic> {
        self.judge_some(&self.functions, &detail)
    }

    /// `judge`, a few megabytes of the input at a time. There is at least one batch.
    pub fn judge_in_batches<T: Send>(
        &self,
        detail: impl Fn(&DecisionResult, &dyn Candidate) -> T + Sync,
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
        detail: &(impl Fn(&DecisionResult, &dyn Candidate) -> T + Sync),
    ) -> Result<Vec<T>, Diagnostic> {
        let shown = |result: &DecisionResult, candidate: &dyn Candidate| {
            self.scope.shows(result).then(|| detail(result, candidate))
        };
        let all = self.document.judge_once(functions, &self.settings, &Choices::default(), shown)?;
        Ok(all.into_iter().flatten().collect())
    }

    /// The first function's processor or architecture.
    pub fn target(&self) -> Option<Target> {
        self.functions.first().map(|&function| self.document.program().target(function, &self.settings))
    }

    pub fn json_file(&self) -> JsonFile {
        let target = self.target().and_then(|target| target.name);
        JsonFile { path: self.document.source().name().into(), target, llvm: self.settings.release, branches: None }
    }

    /// "gfx90a (from --mcpu), LLVM 22 (by --llvm)"
    pub fn describe(&self) -> String {
        let target = self.target().map(|at| format!("{} ({}), ", at.name.as_deref().unwrap_or("target"), at.origin));
        let models: String = self.settings.models.values().map(|model| format!(", model {}", model.name)).collect();
        format!("{}LLVM {} ({}){models}", target.unwrap_or_default(), self.settings.release, self.release_origin)
    }
}

/// A file that an input's line information names. The input is judged just the same where it cannot be read.
fn quoted_file(path: &str) -> Option<Source> {
    let about = std::fs::metadata(path).ok().filter(|about| about.is_file() && about.len() <= LARGEST_QUOTED_FILE);
    about.and_then(|_| project::read(Path::new(path)).ok())
}

/// A file's text. Bitcode and a GPU's object are turned into that first.
pub fn read_code(path: &Path, request: &Request) -> Result<Source, Diagnostic> {
    let choice = &request.toolchain;
    if let Some(compilers) = compilers_of_a_program(path)? {
        return Ok(Source::new(
            project::name_of(path),
            format!("// A program, compiled by {}.\n", printable(&compilers)),
        ));
    }
    if is_object(path) {
        return disassemble(path, request.processor.as_deref(), choice);
    }
    if Language::of(path) != Some(Language::Ir) {
        return project::read(path);
    }
    let bytes = project::read_bytes(path)?;
    // The newest reads the bitcode of all before it.
    let mut command = choice.require("llvm-dis", None)?.command("llvm-dis")?;
    let name = project::name_of(path);
    let finished = execute(command.args(["-", "-o", "-"]), &bytes, &Cancel::default())?.succeeded();
    let finished = finished.and_then(|finished| finished.having_written(Expected::Ir));
    let text = finished.map_err(|error| error.inside(&name, "as bitcode"))?.text();
    Ok(Source::new(name, text))
}

fn measure(
    document: &Document,
    settings: &Settings,
    request: &Request,
    cancel: &Cancel,
) -> Result<Option<Measurements>, Diagnostic> {
    let choice = &request.toolchain;
    if *choice == ToolchainChoice::None {
        return Ok(None);
    }
    let Some(real_pass) = document.program().real_pass() else { return Ok(None) };
    let probes = real_pass.cost_probes(settings);
    let Some(tool) = probes.first().map(|probe| probe.tool) else { return Ok(None) };
    let found = choice.find(tool, Some(settings.release))?;
    let Some(tools) = found.filter(|tools| tools.release() == settings.release) else { return Ok(None) };
    let measured = real_pass.read_costs(settings, &tools.ask(&probes, cancel)?);
    let origin = format!("{tool} {}", tools.version);
    let mut measured = Measurements { origin, release: settings.release, mcpu: settings.mcpu.clone(), ..measured };
    if request.heeds_real_pass {
        let priced = Settings { measured: measured.clone().into(), ..settings.clone() };
        for (function, entries) in corrections(document, &priced, &tools, cancel)? {
            measured.values.entry(function).or_default().extend(entries);
        }
    }
    Ok(Some(measured))
}

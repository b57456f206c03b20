//! What the user has asked for, beside the file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::compile::JumpCounts;
use crate::compile::secrets::Declarations;
use crate::engine::{Document, Scope, choose_model, set_knobs};
use crate::model::{Release, Settings};
use crate::project::{Asked, BuildChoice, Unit};
use crate::syntax::Language;
use crate::text::Diagnostic;
use crate::toolchain::{Toolchain, ToolchainChoice};

/// How far an input of IR is taken.
#[derive(Clone, Copy, PartialEq)]
pub enum CompileDepth {
    /// It is judged as it stands.
    Stage,
    /// On through the back end, if it is for a GPU or the options call for that.
    Usual,
    FinalCode,
}

pub struct ProfiledRun {
    /// The one that was built.
    pub folder: PathBuf,
    pub command: Vec<String>,
    /// By the version of each program, since its addresses hold for no other.
    pub counts: Vec<(String, Arc<JumpCounts>)>,
}

#[derive(Clone)]
pub struct Request {
    pub scope: Scope,
    pub release: Option<Release>,
    /// The configuration file's. A fault there matters only once this is needed.
    pub preferred_release: Result<Option<Release>, Diagnostic>,
    pub models: Vec<String>,
    pub processor: Option<String>,
    /// Each is `KNOB=VALUE`.
    pub knobs: Vec<String>,
    pub toolchain: ToolchainChoice,
    /// The compiler's.
    pub flags: Vec<String>,
    pub build: BuildChoice,
    pub secrets: Declarations,
    /// The run that the screen ranks by, and times.
    pub run: Option<Arc<ProfiledRun>>,
    /// How the file is built, where its project has been opened already.
    pub unit: Option<Unit>,
    pub depth: CompileDepth,
    /// Whether rustc gives code to the functions that it would leave to other crates.
    pub compiles_inline_functions: bool,
    /// Whether a crate is compiled by itself and as one codegen unit, so that it has one assembly.
    pub compiles_crate_alone: bool,
    /// Whether the real pass is run, so that its outcome outranks a verdict that it does not bear out.
    pub heeds_real_pass: bool,
}

impl Request {
    /// Finding out how a file is built may run its build tool.
    pub(super) fn unit(&self, path: &Path) -> Result<Unit, Diagnostic> {
        if self.toolchain == ToolchainChoice::None {
            let tool = match Language::of(path) {
                Some(Language::Rust) => "rustc",
                None | Some(Language::Ir) => "llc",
                Some(_) => "clang",
            };
            self.toolchain.require(tool, None)?;
        }
        Ok(self.unit.clone().unwrap_or_else(|| Unit::alone(path)))
    }

    pub(super) fn asked(&self) -> Asked<'_> {
        let processor = self.processor.as_deref();
        Asked { flags: &self.flags, processor, toolchain: &self.toolchain, release: self.release, build: &self.build }
    }

    /// Whether the user has chosen the compiler, in place of the build's own.
    pub fn names_a_compiler(&self) -> bool {
        self.release.is_some() || matches!(self.toolchain, ToolchainChoice::Folder(_))
    }

    /// Lays the request over `settings`.
    pub fn configure(&self, settings: &mut Settings) -> Result<(), Diagnostic> {
        settings.release = self.release.unwrap_or(settings.release);
        settings.mcpu = self.processor.clone().or(settings.mcpu.take());
        for model in &self.models {
            choose_model(settings, model).map_err(Diagnostic::plain)?;
        }
        set_knobs(settings, &self.knobs)
    }

    /// Whether it may make a verdict anywhere in a source file differ from the compiler's.
    pub fn may_turn_any_verdict(&self) -> bool {
        !self.knobs.is_empty() || !self.models.is_empty()
    }

    /// The release whose rules judge `document`, and why, as a phrase.
    pub(super) fn release_for(&self, document: &Document) -> Result<(Release, String), Diagnostic> {
        if let Some(release) = self.release {
            return Ok((release, "by --llvm".into()));
        }
        if matches!(self.toolchain, ToolchainChoice::Folder(_)) {
            return Ok(as_installed(&self.toolchain.require("llc", None)?));
        }
        let program = document.program();
        let mut writers = program.written_by();
        // A guess is no use if that release has none of the passes.
        let oldest = program.passes().iter().map(|pass| *pass.models[0].releases.start()).min().unwrap_or(0);
        if *writers.end() > oldest.max(*writers.start()) {
            writers = oldest.max(*writers.start())..=*writers.end();
        }
        if writers.start() == writers.end() {
            return Ok((*writers.end(), "which wrote the input".into()));
        }
        if let Some(release) = self.preferred_release.clone()?.filter(|release| writers.contains(release)) {
            return Ok((release, "by the configuration file".into()));
        }
        match self.toolchain.newest_among("llc", writers.clone())? {
            Some(tools) => Ok(as_installed(&tools)),
            None => Ok((*writers.end(), "the newest that fits the input".into())),
        }
    }
}

fn as_installed(tools: &Toolchain) -> (Release, String) {
    let relation = if tools.is_known() { "as" } else { "the nearest model to" };
    (tools.release(), format!("{relation} the installed {}", tools.version))
}

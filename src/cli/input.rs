//! From a path and the options to a document and its settings.

use std::path::Path;
use std::sync::Arc;

use super::arguments::Options;
use super::{files, output};
use crate::engine::{Choices, Document, Ruling, Scope, choose_model, set_knob, split_assignment};
use crate::model::{Candidate, Measurements, NEWEST_RELEASE, Release, Settings};
use crate::text::{Diagnostic, Source};
use crate::toolchain::{Cancel, Toolchain, ToolchainChoice};

pub struct Input {
    pub document: Arc<Document>,
    pub settings: Settings,
    pub scope: Scope,
    pub functions: Vec<usize>,
    /// Why it is this release, as a phrase.
    pub release_origin: String,
}

impl Input {
    pub fn open(path: &Path, options: &Options) -> Result<Self, Diagnostic> {
        Self::from_source(files::read(path)?, options)
    }

    pub fn from_source(source: Source, options: &Options) -> Result<Self, Diagnostic> {
        let document = Arc::new(Document::open(Arc::new(source), options.pass.map(|pass| pass.name))?);
        let (release, release_origin) = choose_release(&document, options)?;
        let mut settings = Settings { release, mcpu: options.mcpu.clone(), ..Settings::default() };
        for model in &options.model {
            choose_model(&mut settings, model).map_err(Diagnostic::plain)?;
        }
        for assignment in document.program().own_knobs().iter().chain(&options.set) {
            let (name, value) = split_assignment(assignment).map_err(Diagnostic::plain)?;
            set_knob(&mut settings, name, value).map_err(Diagnostic::plain)?;
        }
        let scope = Scope { pass: options.pass, function: options.function.clone() };
        scope.check(&document, &settings)?;
        let functions = scope.functions(&document)?;
        match measure(&document, &settings, &options.toolchain(), &Cancel::default()) {
            Ok(measured) => settings.measured = measured.unwrap_or_default().into(),
            Err(error) => {
                output::note(&format!("note: using the embedded costs, since {}", error.message().replace('\n', " ")))
            }
        }
        Ok(Self { document, settings, scope, functions, release_origin })
    }

    /// The decisions in scope when every verdict is accepted, each with a detail.
    pub fn judge<T: Send>(&self, detail: impl Fn(&Ruling, &dyn Candidate) -> T + Sync) -> Result<Vec<T>, Diagnostic> {
        let shown =
            |ruling: &Ruling, candidate: &dyn Candidate| self.scope.shows(ruling).then(|| detail(ruling, candidate));
        let all = self.document.judge_all(&self.functions, &self.settings, &Choices::default(), shown)?;
        Ok(all.into_iter().filter_map(|(_, detail)| detail).collect())
    }

    /// The first function's processor or architecture.
    pub fn target(&self) -> Option<crate::model::Target> {
        self.functions.first().map(|&function| self.document.program().target(function, &self.settings))
    }

    /// "gfx90a (from --mcpu), LLVM 22 (by --llvm)"
    pub fn describe(&self) -> String {
        let target = self.target().map(|at| format!("{} ({}), ", at.name.as_deref().unwrap_or("target"), at.origin));
        let models: String = self.settings.models.values().map(|model| format!(", model {}", model.name)).collect();
        format!("{}LLVM {} ({}){models}", target.unwrap_or_default(), self.settings.release, self.release_origin)
    }
}

fn choose_release(document: &Document, options: &Options) -> Result<(Release, String), Diagnostic> {
    let choice = options.toolchain();
    let installed = |toolchain: Toolchain| match toolchain.is_known() {
        true => (toolchain.release(), format!("as the installed {}", toolchain.version)),
        false => (toolchain.release(), format!("the nearest model to the installed {}", toolchain.version)),
    };
    Ok(match (options.llvm.last(), &choice, document.program().written_by()) {
        (Some(&release), ..) => (release, "by --llvm".into()),
        (None, ToolchainChoice::Folder(_), _) => installed(choice.require("llc", None)?),
        (None, _, Some(release)) => (release, "which wrote the input".into()),
        _ => choice.find("llc", None)?.map_or((NEWEST_RELEASE, "the newest".into()), installed),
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

//! The code, the settings and the choices at one moment of a session.

use std::sync::Arc;

use super::{Choices, Document, Scope, choose_model, parse_release, set_knob, sweep};
use crate::compile::Revision;
use crate::model::{Settings, Value};
use crate::stages::Capture;
use crate::text::{Diagnostic, Source};

/// Everything that the output depends on. Undo goes back to an earlier one.
#[derive(Clone)]
pub struct Scenario {
    pub document: Arc<Document>,
    /// The document as it was opened or last reloaded, before any edit.
    pub unedited: Arc<Document>,
    /// The source files, where the document holds stages that were compiled from them.
    pub revision: Option<Arc<Revision>>,
    pub settings: Settings,
    pub choices: Choices,
    pub scope: Scope,
}

impl Scenario {
    /// With no choices yet.
    pub fn new(document: Arc<Document>, settings: Settings, scope: Scope) -> Self {
        Self { unedited: document.clone(), document, revision: None, settings, choices: Choices::default(), scope }
    }

    /// A source file, of which nothing is compiled yet.
    pub fn of_source(main: Arc<Source>, settings: Settings, scope: Scope) -> Result<Self, Diagnostic> {
        // Which functions there are is the branch table's business.
        let scope = Scope { function: None, ..scope };
        let document = no_stages(&main)?;
        Ok(Self { revision: Some(Revision::new(main).into()), ..Self::new(document, settings, scope) })
    }

    /// The same settings and choices on another revision, of which nothing is compiled yet.
    pub fn revised(&self, revision: Arc<Revision>) -> Result<Self, Diagnostic> {
        let stages = no_stages(&revision.main.source)?;
        Ok(Self { revision: Some(revision), ..self.with_stages(stages) })
    }

    pub fn with_stages(&self, stages: Arc<Document>) -> Self {
        Self { unedited: stages.clone(), document: stages, ..self.clone() }
    }

    /// The settings of the real compile, where the stages tell them.
    pub fn as_compiled(&self) -> Option<Settings> {
        let Settings { release, knobs, .. } = self.document.compiled_with()?.clone();
        Some(Settings { release, knobs, models: Default::default(), ..self.settings.clone() })
    }

    /// Whether a knob, a model or the release is not that of the real compile.
    pub fn is_what_if(&self) -> bool {
        self.as_compiled().is_some_and(|real| real != self.settings)
    }

    /// The input with the rewrites performed.
    pub fn output(&self) -> Result<String, Diagnostic> {
        if self.document.is_whole_compile() {
            return Err(Diagnostic::plain("a source file is written as assembly or an object, by its compiler")
                .hint("Use --emit asm or --emit obj."));
        }
        self.document.rewrite(&self.scope.functions(&self.document)?, &self.settings, &self.choices)
    }

    /// Whether the two have the same code and settings, whatever their choices.
    pub fn decides_like(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.document, &other.document) && self.settings == other.settings
    }

    /// Whether the two come from the same text, however much of it has been compiled.
    pub fn has_same_input(&self, other: &Self) -> bool {
        match (&self.revision, &other.revision) {
            (Some(ours), Some(theirs)) => ours.key == theirs.key,
            _ => Arc::ptr_eq(&self.document, &other.document),
        }
    }

    /// The same, under another release or model.
    pub fn under(&self, other: &str) -> Result<Self, Diagnostic> {
        let mut scenario = self.clone();
        let is_release = other.starts_with(|c: char| c.is_ascii_digit());
        assign(&mut scenario.settings, if is_release { "llvm" } else { "model" }, other).map_err(Diagnostic::plain)?;
        Ok(scenario)
    }

    /// How many rewrites are made in scope at each of these values of a knob.
    pub fn rewrites_at(&self, knob: &str, values: &[Value]) -> Result<Vec<usize>, Diagnostic> {
        let at = |value: &Value| {
            let mut settings = self.settings.clone();
            settings.knobs.insert(knob.into(), *value);
            settings
        };
        let functions = self.scope.functions(&self.document)?;
        let rows = sweep(&self.document, &functions, &self.scope, &values.iter().map(at).collect::<Vec<_>>())?;
        Ok(rows.into_iter().map(|(rewrites, _)| rewrites).collect())
    }

    pub fn with_text(&self, text: String) -> Result<Self, Diagnostic> {
        Ok(Self {
            document: self.document.with_text(text, self.scope.pass.map(|pass| pass.name))?.into(),
            ..self.clone()
        })
    }
}

fn no_stages(main: &Source) -> Result<Arc<Document>, Diagnostic> {
    Document::of_stages(&Source::new(main.name(), ""), Capture::default(), &[]).map(Arc::new)
}

/// Sets a knob, or one of the three words that are not knobs.
pub fn assign(settings: &mut Settings, name: &str, value: &str) -> Result<(), String> {
    match (name, value) {
        ("llvm", _) => {
            settings.release = parse_release(value)?;
            settings.models.clear();
        }
        ("model", "default") => settings.models.clear(),
        ("model", _) => choose_model(settings, value)?,
        ("mcpu", "default") => settings.mcpu = None,
        ("mcpu", _) => settings.mcpu = Some(value.into()),
        _ => set_knob(settings, name, value)?,
    }
    Ok(())
}

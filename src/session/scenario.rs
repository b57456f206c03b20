//! The code, the settings and the choices at one moment of a session.

use std::borrow::Cow;
use std::sync::Arc;

use super::Revision;
use super::entries::{DecisionList, FunctionDecisions};
use super::listing::{Entry, mark_flips};
use super::setup::assign;
use crate::engine::{Choices, DecisionResult, Document, Scope, sweep};
use crate::model::{Settings, Value};
use crate::text::Diagnostic;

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

    /// The decisions of one function, which were `before`.
    pub(super) fn entries(&self, function: usize, before: &[Entry]) -> Result<Vec<Entry>, Diagnostic> {
        let entry = |result: &DecisionResult| Entry { result: result.clone(), flipped: false };
        let mut entries = self.document.look(function, &self.settings, &self.choices, entry)?;
        entries.retain(|entry| self.scope.shows(&entry.result));
        mark_flips(&mut entries, before);
        Ok(entries)
    }

    /// The decisions of every function in scope. `before` gives those that the function with a key had.
    pub(super) fn all_entries<'b>(
        &self,
        before: impl Fn(&str) -> Result<Cow<'b, [Entry]>, Diagnostic> + Sync,
    ) -> Result<DecisionList, Diagnostic> {
        let document = &*self.document;
        let piece = |function: usize| {
            let before = before(document.function_key(function))?;
            Ok(vec![FunctionDecisions::new(function, self.entries(function, &before)?)])
        };
        document.for_each_function(&self.scope.functions(document)?, piece).map(DecisionList::new)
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

    pub(super) fn with_text(&self, text: String) -> Result<Self, Diagnostic> {
        Ok(Self {
            document: self.document.with_text(text, self.scope.pass.map(|pass| pass.name))?.into(),
            ..self.clone()
        })
    }
}

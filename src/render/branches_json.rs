//! Source branches and their stories as JSON. Its types are its own, so that no rename elsewhere can change a field.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;

use super::advice_view::{AdviceView, RemedyView};
use super::branches::gap_reason;
use super::json::{SCHEMA, to_line};
use super::notes::note_text;
use super::reasons::{all_reasons, explanation_text};
use super::remedies::{build_lines, measure_name};
use crate::compile::reasons::Basis;
use crate::compile::remedy::{Advice, Effect, Remedy, Rewrite, is_for_the_link};
use crate::compile::{Branch, BranchCopy, CopyStory, Jump, Story, Survey, Unchecked};
use crate::model::Location;
use crate::text::bytes::to_bytes;
use crate::text::demangle;

#[derive(Serialize)]
pub struct JsonBranch {
    id: String,
    path: String,
    line: u32,
    column: u32,
    function: String,
    added: bool,
    #[serde(skip_serializing_if = "String::is_empty")]
    source: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    counts: Option<[u64; 2]>,
    copies: Vec<JsonCopy>,
    #[serde(skip_serializing_if = "Option::is_none")]
    remedies: Option<Vec<JsonRemedy>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tried: Option<Vec<String>>,
    /// The branch of the same condition that holds the remedies.
    #[serde(skip_serializing_if = "Option::is_none")]
    answered_at: Option<String>,
}

#[derive(Serialize)]
struct JsonCopy {
    symbol: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    linked_as: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    address: Option<String>,
    form: &'static str,
    instruction: Option<String>,
    jumps: Vec<JsonJump>,
    inlined_at: Vec<Location>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    masked: bool,
    note: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    secrets: Option<Vec<String>>,
    #[serde(flatten)]
    story: Option<JsonStory>,
}

#[derive(Serialize)]
struct JsonJump {
    at: usize,
    instruction: String,
    /// Null where there is no object.
    address: Option<String>,
}

#[derive(Serialize)]
struct JsonStory {
    decided_by: Option<String>,
    reason: String,
    basis: &'static str,
    history: Vec<JsonStop>,
}

#[derive(Serialize)]
struct JsonStop {
    pass: Option<String>,
    form: &'static str,
    reason: String,
    basis: &'static str,
    decision: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    at_link: bool,
}

#[derive(Serialize)]
struct JsonRemedy {
    form: &'static str,
    flags: Vec<String>,
    /// Those of the flags that are for the link.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    link_flags: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    build_lines: Vec<String>,
    #[serde(flatten)]
    patch: JsonPatch,
    outcome: String,
    effects: Vec<String>,
    measures: Vec<JsonMeasure>,
    caveat: Option<String>,
}

#[derive(Serialize)]
pub(super) struct JsonPatch {
    patch: Option<String>,
    /// In place of a patch that has bytes which are no UTF-8.
    #[serde(skip_serializing_if = "Option::is_none")]
    patch_base64: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    patch_folder: Option<String>,
}

impl JsonPatch {
    pub(super) fn new(rewrite: Option<&Rewrite>) -> Self {
        let (patch, patch_base64) = match rewrite.map(|it| String::from_utf8(to_bytes(&it.patch).into())) {
            Some(Ok(text)) => (Some(text), None),
            Some(Err(not_text)) => (None, Some(BASE64_STANDARD.encode(not_text.as_bytes()))),
            None => (None, None),
        };
        Self { patch, patch_base64, patch_folder: rewrite.and_then(|rewrite| rewrite.folder.clone()) }
    }
}

#[derive(Serialize)]
struct JsonMeasure {
    function: String,
    measure: String,
    before: usize,
    after: usize,
}

fn hexadecimal(address: u64) -> String {
    format!("{address:#x}")
}

fn basis_word(basis: Basis) -> &'static str {
    match basis {
        Basis::Model => "model",
        Basis::Remark => "remark",
        Basis::Change => "before-after",
        Basis::Blocker => "blocker",
        Basis::Code => "code",
    }
}

impl JsonBranch {
    /// `source` is its line, by which a later list finds it again.
    pub fn new(branch: &Branch, source: String) -> Self {
        Self {
            id: branch.name(),
            path: branch.location.path.clone(),
            line: branch.location.line,
            column: branch.location.column,
            function: demangle(branch.function()).into(),
            added: branch.is_added(),
            source,
            counts: branch.counts,
            copies: branch.copies.iter().map(JsonCopy::new).collect(),
            remedies: None,
            tried: None,
            answered_at: None,
        }
    }

    /// The branches of one condition. The first gets the advice.
    pub fn with_stories(survey: &Survey, stories: &[&Story], advice: Option<Advice>) -> Vec<Self> {
        let with_story = |story: &&Story| Self {
            copies: story.copies.iter().map(JsonCopy::with_story).collect(),
            remedies: Some(Vec::new()),
            answered_at: Some(survey.branch(stories[0].branch).name()),
            ..Self::new(survey.branch(story.branch), String::new())
        };
        let mut branches: Vec<_> = stories.iter().map(with_story).collect();
        let advice = advice.unwrap_or_default();
        branches[0].remedies = Some(advice.remedies.iter().map(JsonRemedy::new).collect());
        branches[0].tried = Some(AdviceView::new(&advice).tried);
        branches[0].answered_at = None;
        branches
    }
}

impl JsonRemedy {
    fn new(remedy: &Remedy) -> Self {
        let RemedyView { form, outcome, flags, rewrite, caveat, effects, .. } = RemedyView::new(remedy);
        let measure = |effect: &Effect| JsonMeasure {
            function: demangle(&effect.symbol).into(),
            measure: measure_name(&effect.measure).into(),
            before: effect.before,
            after: effect.after,
        };
        let measures = remedy.effects.in_function.iter().chain(&remedy.effects.elsewhere).map(measure).collect();
        let link_flags = flags.iter().filter(|flag| is_for_the_link(flag)).cloned().collect();
        let build_lines = remedy.build_tool.map(|tool| build_lines(tool, &flags)).unwrap_or_default();
        Self {
            form: form.word(),
            flags,
            link_flags,
            build_lines,
            patch: JsonPatch::new(rewrite.as_ref()),
            outcome,
            effects,
            measures,
            caveat,
        }
    }
}

impl JsonCopy {
    fn new(copy: &BranchCopy) -> Self {
        let jump = |jump: &Jump| JsonJump {
            at: jump.at,
            instruction: jump.instruction.clone(),
            address: jump.address.map(hexadecimal),
        };
        Self {
            symbol: copy.symbol.linker_name().into(),
            linked_as: copy.linked_as.clone().filter(|symbol| symbol != copy.symbol.linker_name()),
            address: copy.address.map(hexadecimal),
            form: copy.form.word(),
            instruction: copy.instruction.clone(),
            jumps: copy.jumps.iter().map(jump).collect(),
            inlined_at: copy.calls.clone(),
            masked: copy.is_masked(),
            note: note_text(copy),
            secrets: copy.secrets.clone(),
            story: None,
        }
    }

    fn with_story(story: &CopyStory) -> Self {
        let history = story.history.iter().map(|stop| JsonStop {
            pass: stop.pass.clone(),
            form: stop.form.word(),
            reason: explanation_text(&stop.explanation, &story.ir_facts),
            basis: basis_word(stop.explanation.basis()),
            decision: stop.decision.as_ref().map(ToString::to_string),
            at_link: stop.is_at_link,
        });
        let json = JsonStory {
            decided_by: story.decided_by.clone(),
            reason: all_reasons(story),
            basis: basis_word(story.reasons[0].basis()),
            history: history.collect(),
        };
        Self { story: Some(json), ..Self::new(&story.copy) }
    }
}

#[derive(Serialize)]
struct JsonUnchecked<'a> {
    path: &'a str,
    line: Option<u32>,
    function: Option<&'a str>,
    kind: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    jumps: Option<usize>,
    reason: String,
}

/// A file's entry in the report, with a branch a line, so that `diff` and `grep` work on it.
pub fn file(
    path: &str,
    target: &str,
    program: Option<&str>,
    notes: &[String],
    unchecked: &[Unchecked],
    branches: &[JsonBranch],
) -> String {
    let unchecked: Vec<_> = unchecked.iter().map(JsonUnchecked::new).collect();
    let branches: Vec<_> = branches.iter().map(|branch| format!("\n{}", to_line(branch))).collect();
    let [path, target] = [path, target].map(|text| to_line(&text));
    let program = program.map(|program| format!("\"program\":{},", to_line(&program))).unwrap_or_default();
    format!(
        "\n{{\"path\":{path},\"target\":{target},{program}\"notes\":{},\"unchecked\":{},\"branches\":[{}]}}",
        to_line(&notes),
        to_line(&unchecked),
        branches.join(",")
    )
}

impl<'a> JsonUnchecked<'a> {
    fn new(unchecked: &'a Unchecked) -> Self {
        let Unchecked { path, line, function, gap } = unchecked;
        Self {
            path,
            line: *line,
            function: function.as_deref(),
            kind: gap.word(),
            jumps: gap.jumps(),
            reason: gap_reason(gap),
        }
    }
}

/// `files` are from `file`.
pub fn report(files: &[String]) -> String {
    format!("{{\"schema\":{SCHEMA},\"files\":[{}]}}", files.join(","))
}

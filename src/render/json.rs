//! The JSON report. Its types are its own, so that no rename elsewhere can change a field.

use std::io::{self, Write};

use serde::Serialize;

use crate::engine::{DecisionResult, Document};
use crate::model::{Candidate, Flip, RealOutcome, Value, Verdict};
use crate::text::unmarked;

pub const SCHEMA: u32 = 1;

/// Nested regions overlap, so listing every step past LLVM's stop could take quadratic space.
const STEPS_PAST_THE_STOP: usize = 24;

#[derive(Serialize)]
pub struct JsonDecision {
    id: String,
    pass: &'static str,
    model: &'static str,
    function: String,
    block: String,
    line: u32,
    verdict: &'static str,
    legal: Option<bool>,
    cause: &'static str,
    reason: String,
    steps: Vec<JsonStep>,
    flip: Option<JsonFlip>,
    source: Option<JsonSource>,
    #[serde(rename = "final")]
    pub outcome: Option<JsonOutcome>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub other: Option<JsonOther>,
    #[serde(skip_serializing_if = "Option::is_none")]
    compiler: Option<Option<&'static str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    agrees: Option<Option<bool>>,
}

#[derive(Serialize)]
struct JsonStep {
    line: u32,
    text: String,
    cost: Option<i64>,
    total: i64,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    beyond: bool,
}

#[derive(Serialize)]
struct JsonFlip {
    knob: String,
    value: serde_json::Value,
}

#[derive(Serialize)]
struct JsonSource {
    path: String,
    line: u32,
}

#[derive(Serialize)]
pub struct JsonOutcome {
    pub form: &'static str,
    pub changed_by: Option<String>,
}

#[derive(Serialize)]
pub struct JsonOther {
    pub model: Option<&'static str>,
    pub verdict: &'static str,
    pub cause: &'static str,
    pub reason: String,
}

impl JsonDecision {
    pub fn new(document: &Document, result: &DecisionResult, candidate: &dyn Candidate) -> Self {
        let decision = &result.decision;
        let steps = candidate.walk(STEPS_PAST_THE_STOP).steps.into_iter();
        let outcome = decision.outcome().cloned();
        let source = document.location(decision);
        Self {
            id: document.id(result).to_string(),
            pass: decision.pass.name,
            model: decision.model.name,
            function: unmarked(document.function_name(result.function)).into(),
            block: decision.block.to_string(),
            line: decision.line,
            verdict: decision.verdict.word(),
            legal: decision.legal,
            cause: decision.cause.word,
            reason: candidate.reason(),
            steps: steps
                .map(|at| JsonStep { line: at.line, text: at.text, cost: at.cost, total: at.total, beyond: at.beyond })
                .collect(),
            flip: candidate.flip().map(|Flip { name, value, .. }| JsonFlip { knob: name, value: json_value(value) }),
            source: source.map(|source| JsonSource { path: source.path, line: source.line }),
            outcome: outcome.map(|end| JsonOutcome { form: end.form.word(), changed_by: end.changed_by }),
            other: None,
            compiler: None,
            agrees: None,
        }
    }

    /// With the two sides of a comparison.
    pub fn against(self, first: JsonOther, other: JsonOther) -> Self {
        Self {
            model: first.model.unwrap_or(self.model),
            verdict: first.verdict,
            cause: first.cause,
            reason: first.reason,
            other: Some(other),
            ..self
        }
    }

    /// With the real compiler's verdict, or null where that does not show.
    pub fn tried(self, ours: Verdict, real: Option<RealOutcome>) -> Self {
        let compiler =
            real.map(|outcome| if outcome == RealOutcome::Kept { Verdict::Keep } else { Verdict::Rewrite }.word());
        let agrees = if ours == Verdict::Unknown { None } else { real.map(|outcome| outcome.bears_out(ours)) };
        Self { compiler: Some(compiler), agrees: Some(agrees), ..self }
    }
}

pub fn json_value(value: Value) -> serde_json::Value {
    match value {
        Value::Count(count) => count.into(),
        Value::Switch(on) => on.into(),
        Value::Probability(ratio) => ratio.decimal().map_or_else(|| value.to_string().into(), Into::into),
        Value::Weights(_) => value.to_string().into(),
    }
}

/// One line of JSON in which every character that a terminal would act on is escaped.
pub fn to_line(value: &impl Serialize) -> String {
    let json = serde_json::to_string(value).expect("these types have only string keys");
    if json.bytes().all(|byte| byte < 0x7f) {
        return json.as_str().into();
    }
    let escape = |c: char| if crate::text::is_unprintable(c) { format!("\\u{:04x}", u32::from(c)) } else { c.into() };
    json.chars().map(escape).collect()
}

/// What the report says of a file, besides its decisions.
pub struct JsonFile {
    pub path: String,
    pub target: Option<String>,
    pub llvm: u8,
    /// For `compare`, as JSON.
    pub branches: Option<String>,
}

/// Writes the report a piece at a time, with a decision a line, so that `diff` and `grep` work on it.
#[derive(Clone, Copy, Default)]
pub struct JsonReport {
    has_file: bool,
    file_has_decision: bool,
}

impl JsonReport {
    pub fn start_file(&mut self, out: &mut dyn Write, file: &JsonFile) -> io::Result<()> {
        let JsonFile { path, target, llvm, branches } = file;
        match std::mem::replace(self, Self { has_file: true, file_has_decision: false }).has_file {
            true => write!(out, "]}},")?,
            false => write!(out, "{{\"schema\":{SCHEMA},\"files\":[")?,
        }
        write!(out, "\n{{\"path\":{},\"target\":{},\"llvm\":{llvm},", to_line(path), to_line(target))?;
        if let Some(branches) = branches {
            write!(out, "\"branches\":{branches},")?;
        }
        write!(out, "\"decisions\":[")
    }

    /// `decision` is from `to_line`.
    pub fn add(&mut self, out: &mut dyn Write, decision: &str) -> io::Result<()> {
        write!(out, "{}\n{decision}", if std::mem::replace(&mut self.file_has_decision, true) { "," } else { "" })
    }

    /// A report of no file is left out whole.
    pub fn finish(self, out: &mut dyn Write) -> io::Result<()> {
        if self.has_file { writeln!(out, "]}}]}}") } else { Ok(()) }
    }
}

/// The whole report, of files that each come with their decisions.
pub fn write_report(out: &mut dyn Write, files: &[(JsonFile, Vec<String>)]) -> io::Result<()> {
    let mut report = JsonReport::default();
    for (file, decisions) in files {
        report.start_file(out, file)?;
        decisions.iter().try_for_each(|decision| report.add(out, decision))?;
    }
    report.finish(out)
}

//! The JSON report. Its types are its own, so that no rename elsewhere can change a field.

use serde::Serialize;

use crate::engine::{Document, Ruling};
use crate::model::{Candidate, Flip, Value, Verdict};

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
    pub fn new(document: &Document, ruling: &Ruling, candidate: &dyn Candidate) -> Self {
        let decision = &ruling.decision;
        let steps = candidate.walk(STEPS_PAST_THE_STOP).steps.into_iter();
        let outcome = document.program().outcome(ruling.function, decision);
        let source = document.program().source_line(decision.line);
        Self {
            id: document.id(ruling),
            pass: decision.pass.name,
            model: decision.model.name,
            function: document.function_name(ruling.function).into(),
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
            outcome: outcome.map(|own| JsonOutcome { form: own.form.word(), changed_by: own.changed_by }),
            other: None,
            compiler: None,
        }
    }

    /// With the two sides of a comparison.
    pub fn against(self, own: JsonOther, other: JsonOther) -> Self {
        Self {
            model: own.model.unwrap_or(self.model),
            verdict: own.verdict,
            cause: own.cause,
            reason: own.reason,
            other: Some(other),
            ..self
        }
    }

    /// With the real compiler's verdict, or null where that does not show.
    pub fn tried(self, real: Option<Verdict>) -> Self {
        Self { compiler: Some(real.map(Verdict::word)), ..self }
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

/// One file's part of the report, with its decisions already in JSON.
pub struct JsonFile {
    pub path: String,
    pub target: Option<String>,
    pub llvm: u8,
    pub decisions: Vec<String>,
}

/// Writes the report with a decision a line, so that `diff` and `grep` work on it.
pub fn write_report(out: &mut dyn std::io::Write, files: &[JsonFile]) -> std::io::Result<()> {
    let comma = |at: usize| if at > 0 { "," } else { "" };
    write!(out, "{{\"schema\":{SCHEMA},\"files\":[")?;
    for (at, JsonFile { path, target, llvm, decisions }) in files.iter().enumerate() {
        write!(
            out,
            "{}\n{{\"path\":{},\"target\":{},\"llvm\":{llvm},\"decisions\":[",
            comma(at),
            to_line(path),
            to_line(target)
        )?;
        for (at, decision) in decisions.iter().enumerate() {
            write!(out, "{}\n{decision}", comma(at))?;
        }
        write!(out, "]}}")?;
    }
    writeln!(out, "]}}")
}

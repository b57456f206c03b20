//! Reading a session file. These types are the format: a field here is never renamed.

use std::collections::BTreeMap;
use std::fmt;

use serde::Deserialize;
use serde::de::{self, Deserializer, MapAccess, Visitor};

use super::setup::assign;
use super::words::parse_expectation;
use super::{Action, Question, STEP_WORDS, Script, parse_step};
use crate::engine::{Scope, find_pass};
use crate::model::{Measurements, Settings};
use crate::text::{Diagnostic, Line, Lines, Source, choose_word, yaml};

pub const FORMAT: u32 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a session, which starts with `branchwise: 1`")]
struct SessionFile {
    #[serde(rename = "branchwise")]
    _format: yaml::Format,
    #[serde(default)]
    title: String,
    input: InputFile,
    #[serde(default)]
    settings: SettingsFile,
    #[serde(default)]
    steps: Vec<Step>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a `name` and a `text`")]
struct InputFile {
    name: Option<String>,
    text: String,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "settings such as {llvm: 22}")]
struct SettingsFile {
    llvm: Option<String>,
    #[serde(default)]
    model: yaml::Words,
    mcpu: Option<String>,
    pass: Option<String>,
    function: Option<String>,
    #[serde(default)]
    set: yaml::Pairs,
    costs: Option<CostsFile>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CostsFile {
    from: String,
    llvm: u8,
    mcpu: Option<String>,
    functions: Vec<FunctionCosts>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FunctionCosts {
    name: String,
    costs: BTreeMap<String, i64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a `function` and its `text`")]
struct EditFile {
    function: String,
    text: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a `question`, and perhaps a `knob`")]
struct QuestionFile {
    question: String,
    knob: Option<String>,
}

/// Whether a file is meant as a session, and so gets a session's errors.
pub fn is_session(source: &Source) -> bool {
    let is_named_so = [".yaml", ".yml"].iter().any(|ending| source.name().ends_with(ending));
    // MIR is YAML too.
    let is_mir = || Lines::new(source.text()).any(|line| line.indent == 0 && line.text.starts_with("body:"));
    let opens_so = |line: Line<'_>| line.text.strip_prefix("branchwise:").is_some_and(starts_with_a_version);
    Lines::new(source.text()).take(50).any(opens_so) || is_named_so && !is_mir()
}

fn starts_with_a_version(text: &str) -> bool {
    text.trim_start_matches([' ', '\t', '"']).starts_with(|c: char| c.is_ascii_digit())
}

/// Whether a file's own text says that it is a session, of any format.
pub fn declares_a_session(source: &Source) -> bool {
    let declares = |line: Line<'_>| {
        let key = line.text.trim_start_matches(['{', ' ', '"']).strip_prefix("branchwise");
        key.and_then(|rest| rest.trim_start_matches('"').strip_prefix(':')).is_some_and(starts_with_a_version)
    };
    Lines::new(source.text()).filter(|line| line.indent == 0).any(declares)
}

/// A bare list of steps.
pub fn read_steps(text: &str) -> Result<Vec<Action>, Diagnostic> {
    let steps: Vec<Step> = yaml::read(&Source::new("", text), None)?;
    Ok(steps.into_iter().map(|step| step.0).collect())
}

impl Script {
    pub fn read(source: &Source) -> Result<Self, Diagnostic> {
        let file: SessionFile = yaml::read(source, Some(("branchwise", FORMAT)))?;
        let at = |key: &str, cause: String| yaml::error_at_key(source, &["settings", key], cause);
        let SettingsFile { llvm, model, mcpu, pass, function, set, costs } = file.settings;
        let mut settings = Settings { mcpu, ..Settings::default() };
        let named = llvm.into_iter().map(|release| ("llvm".into(), release));
        for (name, value) in named.chain(model.0.into_iter().map(|model| ("model".into(), model))).chain(set.0) {
            assign(&mut settings, &name, &value).map_err(|cause| at(&name, cause))?;
        }
        if let Some(CostsFile { from, llvm, mcpu, functions }) = costs {
            let values = functions.into_iter().map(|function| (function.name, function.costs)).collect();
            settings.measured = Measurements { origin: from, release: llvm, mcpu, values }.into();
        }
        let pass = pass.as_deref().map(find_pass).transpose().map_err(|cause| at("pass", cause))?;
        let name = file.input.name.unwrap_or_else(|| "input".into());
        let lines = Some(yaml::item_lines(source, "steps")).filter(|lines| lines.len() == file.steps.len());
        Ok(Self {
            path: source.name().into(),
            title: if file.title.is_empty() { name.clone() } else { file.title },
            input: Source::new(name, file.input.text).into(),
            settings,
            scope: Scope { pass, function },
            steps: file.steps.into_iter().map(|step| step.0).collect(),
            lines: lines.unwrap_or_default(),
            as_read: Some(source.text().into()),
        })
    }
}

/// A word alone, or a word with its value.
struct Step(Action);

impl<'de> Deserialize<'de> for Step {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(StepVisitor).map(Self)
    }
}

struct StepVisitor;

impl<'de> Visitor<'de> for StepVisitor {
    type Value = Action;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a step such as `step: 3` or `undo`")
    }

    fn visit_str<E: de::Error>(self, line: &str) -> Result<Action, E> {
        let (word, rest) = line.split_once(' ').unwrap_or((line, ""));
        parse_step(word, rest).map_err(E::custom)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Action, A::Error> {
        let word: String = map.next_key()?.ok_or_else(|| de::Error::custom("this step is empty"))?;
        let action = match choose_word("step", &word, STEP_WORDS, |word| word).map_err(de::Error::custom)? {
            "set" => Action::Set(map.next_value::<yaml::Pairs>()?.0),
            "expect" => {
                Action::Expect(parse_expectation(&map.next_value::<yaml::Pairs>()?.0).map_err(de::Error::custom)?)
            }
            "edit" => map.next_value().map(|EditFile { function, text }| Action::Edit { function, text })?,
            "ask" => map
                .next_value()
                .map(|QuestionFile { question, knob }| Action::Ask(Question { text: question, knob }))?,
            word => parse_step(word, &map.next_value::<String>()?).map_err(de::Error::custom)?,
        };
        match map.next_key::<String>()? {
            Some(second) => Err(de::Error::custom(format!("a step has one word: put a dash before `{second}`"))),
            None => Ok(action),
        }
    }
}

//! Reading a session file. These types are the format: a field here is never renamed.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;

use super::archive;
use super::read_step::Step;
use super::words::parse_words;
use crate::engine::{Scope, assign, find_pass};
use crate::model::{Measurements, Settings};
use crate::session::script::FORMAT;
use crate::session::{Action, Script};
use crate::text::{Diagnostic, Line, Lines, Source, yaml};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a session, which starts with `branchwise: 2`")]
struct SessionFile {
    #[serde(rename = "branchwise")]
    format: yaml::Format,
    #[serde(default)]
    title: String,
    input: InputFile,
    #[serde(default)]
    settings: SettingsFile,
    #[serde(default)]
    steps: Vec<Step>,
    /// What the compiler said about a source file, as `archive` packs it.
    compiled: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a `name` and a `text`, or a `file` and its `flags`")]
struct InputFile {
    name: Option<String>,
    text: Option<String>,
    file: Option<String>,
    flags: Option<yaml::Words>,
}

/// A session that names its input, and does not hold it yet.
pub struct Draft {
    /// Its input is empty.
    pub script: Script,
    /// From the session's folder.
    pub file: String,
    pub flags: Vec<String>,
    /// Whether its settings name a release.
    pub names_release: bool,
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

fn read_file(source: &Source) -> Result<SessionFile, Diagnostic> {
    yaml::read(source, Some(("branchwise", FORMAT)))
}

fn at_input(source: &Source, key: &str, cause: &str) -> Diagnostic {
    yaml::error_at_key(source, &["input", key], cause.into())
}

/// A step as it is typed after `:`. One with several parts is written as in a file.
pub fn parse_step(word: &str, rest: &str) -> Result<Action, String> {
    let word = word.to_ascii_lowercase();
    if !["ask", "goto", "rewrite"].contains(&word.as_str()) || !rest.trim_start().starts_with('{') {
        return parse_words(&word, rest);
    }
    let steps = read_steps(&format!("- {word}: {rest}")).map_err(|error| error.message().to_string())?;
    steps.into_iter().next().ok_or_else(|| "this step is empty".into())
}

impl Draft {
    pub fn read(source: &Source) -> Result<Self, Diagnostic> {
        let mut session = read_file(source)?;
        let (Some(file), None) = (session.input.file.take(), &session.input.text) else {
            let cause = "this session holds its input already; to be packed, it must name a `file` and have no `text`";
            return Err(at_input(source, "text", cause));
        };
        let flags = session.input.flags.take().unwrap_or_default().0;
        let names_release = session.settings.llvm.is_some();
        session.input.name.get_or_insert_with(|| file.clone());
        Ok(Self { script: Script { as_read: None, ..Script::of_file(session, source)? }, file, flags, names_release })
    }
}

impl Script {
    pub fn read(source: &Source) -> Result<Self, Diagnostic> {
        let session = read_file(source)?;
        if session.input.file.is_some() || session.input.flags.is_some() {
            let hint = format!("`branchwise pack {} -o OUT.yaml` compiles it into one that does.", source.name());
            return Err(at_input(source, "file", "this session names its input, and does not hold it").hint(hint));
        }
        if session.input.text.is_none() {
            return Err(at_input(source, "name", "the input has no `text`"));
        }
        Self::of_file(session, source)
    }

    fn of_file(file: SessionFile, source: &Source) -> Result<Self, Diagnostic> {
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
        let input = Arc::new(Source::new(&name, file.input.text.unwrap_or_default()));
        let known = file.compiled.map(|packed| archive::unpack(&packed, &input)).transpose();
        let lines = Some(yaml::item_lines(source, "steps")).filter(|lines| lines.len() == file.steps.len());
        Ok(Self {
            path: source.name().into(),
            format: file.format.0,
            title: if file.title.is_empty() { name } else { file.title },
            known: known.map_err(|cause| yaml::error_at_key(source, &["compiled"], cause))?,
            input,
            settings,
            scope: Scope { pass, function, address: None },
            steps: file.steps.into_iter().map(|step| step.0).collect(),
            lines: lines.unwrap_or_default(),
            as_read: Some(source.text().into()),
        })
    }
}

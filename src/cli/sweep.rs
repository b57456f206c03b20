//! `branchwise sweep`

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use clap::{Args, ValueEnum};
use rayon::prelude::*;

use super::shared::{Options, Status, inputs, output};
use crate::driver::{CompileDepth, Extent, Input, Request, assembly_under};
use crate::engine::{self, find_knob, split_assignment};
use crate::model::{CodeCounts, KnobKind, Settings, Value};
use crate::project::name_of;
use crate::render::sweep::Table;
use crate::syntax::Language;
use crate::syntax::final_code::code_counts_of;
use crate::text::Diagnostic;
use crate::toolchain::Cancel;

const MOST_VALUES: usize = 10_000;

#[derive(Args)]
pub struct Sweep {
    /// Files, and folders to search for IR, MIR and source
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Count in the real compiler's final assembly
    #[arg(long)]
    pub compile: bool,
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    #[value(alias = "md")]
    Markdown,
    Csv,
    Json,
}

/// `FROM..TO`, both included, perhaps with `..STEP`; or a list with commas.
fn values(name: &str, text: &str) -> Result<Vec<Value>, String> {
    let knob = find_knob(name)?;
    let parts: Vec<_> = text.split("..").map(|part| knob.parse(part.trim_start_matches('='))).collect();
    let number = |value: &Result<Value, String>| match value.clone()? {
        Value::Count(count) => Ok(f64::from(count)),
        Value::Probability(ratio) => Ok(f64::from(ratio.0) / ratio.sum() as f64),
        _ => Err(format!("{name} has no range: list its values with commas")),
    };
    let [from, to, step @ ..] = &parts[..] else { return text.split(',').map(|value| knob.parse(value)).collect() };
    let (from, to) = (number(from)?, number(to)?);
    let step = step
        .first()
        .map_or(Ok(if knob.kind == KnobKind::Probability { (to - from).max(1e-8) / 10.0 } else { 1.0 }), number)?;
    let steps = Some(((to - from) / step + 1e-6).floor()).filter(|steps| (0.0..MOST_VALUES as f64).contains(steps));
    let steps = steps.ok_or_else(|| format!("`{text}` must rise, through at most {MOST_VALUES} values"))?;
    (0..=steps as u32)
        .map(|at| knob.parse(&(((from + step * f64::from(at)) * 1e9).round() / 1e9).to_string()))
        .collect()
}

/// Links to folders are not followed, so that none can make a loop.
fn gather(path: &Path, into: &mut Vec<PathBuf>) {
    let Ok(entries) = std::fs::read_dir(path) else { return into.push(path.into()) };
    let mut entries: Vec<_> =
        entries.flatten().filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b".")).collect();
    entries.sort_by_key(|entry| entry.path());
    for entry in entries {
        let path = entry.path();
        let is_code = Language::of(&path).is_some()
            || path
                .extension()
                .is_some_and(|extension| ["ll", "llir", "mir", "s", "amdgcn"].iter().any(|known| extension == *known));
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) || is_code && path.is_file() {
            gather(&path, into);
        }
    }
}

/// The first row is with the knob left alone.
fn one_file(
    path: &Path,
    knob: &str,
    values: &[Value],
    compile: bool,
    request: &Request,
) -> Result<Vec<(usize, CodeCounts)>, Diagnostic> {
    let mut input = Input::open(path, inputs::read(path, request)?, request, &[Extent::Whole], &Cancel::default())?;
    output::notes(input.take_notes());
    let at = |value: &Value| Settings {
        knobs: input.settings.knobs.clone().into_iter().chain([(knob.into(), *value)]).collect(),
        ..input.settings.clone()
    };
    let settings: Vec<_> = std::iter::once(input.settings.clone()).chain(values.iter().map(at)).collect();
    let mut rows = engine::sweep(&input.document, &input.functions, &input.scope, &settings)?;
    // A source file has no one stage to count in.
    if compile || input.compilation.is_some() {
        let count = |((_, code_counts), settings): (&mut (usize, CodeCounts), &Settings)| {
            *code_counts = code_counts_of(&assembly_under(&input, settings, &Cancel::default())?);
            Ok(())
        };
        let counted = rows.par_iter_mut().zip(&settings).try_for_each(count);
        counted.map_err(|error: Diagnostic| error.inside(&name_of(path), "in compiling it"))?;
    }
    Ok(rows)
}

pub fn run(sweep: &Sweep, options: &Options) -> Result<Status, Diagnostic> {
    let (ranges, fixed): (Vec<_>, Vec<_>) =
        options.set.iter().cloned().partition(|knob| knob.contains("..") || knob.contains(','));
    let [range] = &ranges[..] else {
        return Err(Diagnostic::plain("sweep needs one --set KNOB=FROM..TO, or KNOB=A,B,C"));
    };
    let (knob, text) = split_assignment(range).map_err(Diagnostic::plain)?;
    let values = values(knob, text).map_err(Diagnostic::plain)?;
    let mut paths = Vec::new();
    sweep.paths.iter().for_each(|path| gather(path, &mut paths));
    let request = Request { knobs: fixed, heeds_real_pass: false, ..options.request(CompileDepth::Stage) };
    let done = AtomicUsize::new(0);
    let shows_progress = std::io::stderr().is_terminal();
    let each = |path: &PathBuf| {
        let rows = one_file(path, knob, &values, sweep.compile, &request);
        if shows_progress {
            output::progress(&format!("{} of {} files", done.fetch_add(1, Relaxed) + 1, paths.len()));
        }
        rows
    };
    let results: Vec<_> = paths.par_iter().map(each).collect();
    if shows_progress {
        output::progress("");
    }
    let status = results
        .iter()
        .filter_map(|result| result.as_ref().err())
        .map(output::report_error)
        .max()
        .unwrap_or(Status::Done);
    let good: Vec<_> = results.into_iter().flatten().collect();
    if good.is_empty() {
        return Err(Diagnostic::plain("there is no file to sweep"));
    }
    let total = |row: usize| (good.iter().map(|rows| rows[row].0).sum(), good.iter().map(|rows| rows[row].1).sum());
    let table = Table {
        knob,
        files: good.len(),
        old: total(0),
        rows: values.iter().zip(1..).map(|(value, row)| (*value, total(row))).collect(),
    };
    let text = match sweep.format {
        Format::Text => table.text(),
        Format::Markdown => table.markdown(),
        Format::Csv => table.csv(),
        Format::Json => table.json(),
    };
    output::emit(|out| out.write_all(text.as_bytes())).map(|()| status)
}

//! `branchwise sweep`

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use rayon::prelude::*;
use walkdir::{DirEntry, WalkDir};

use super::shared::side_by_side::side_by_side;
use super::shared::{Options, Status, inputs, output};
use crate::analysis::Analysis;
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

/// The path itself, or the code in a folder. Links to folders are not followed, so that none can make a loop.
fn files_in(path: &Path) -> Vec<PathBuf> {
    if !path.is_dir() {
        return vec![path.into()];
    }
    let is_shown = |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    let is_code = |path: &Path| {
        let extension = path.extension().unwrap_or_default();
        Language::of(path).is_some() || ["ll", "llir", "mir", "s", "amdgcn"].iter().any(|known| extension == *known)
    };
    let mut files = Vec::new();
    for entry in WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_shown) {
        match entry {
            Ok(entry) if is_code(entry.path()) && entry.path().is_file() => files.push(entry.into_path()),
            Ok(_) => {}
            // Reading it says what is wrong.
            Err(error) => files.extend(error.path().map(PathBuf::from)),
        }
    }
    files
}

/// The first row is with the knob left alone.
fn one_file(
    path: &Path,
    knob: &str,
    values: &[Value],
    compile: bool,
    request: &Request,
) -> Result<Vec<(usize, CodeCounts)>, Diagnostic> {
    let source = inputs::read(path, request)?;
    let cancel = &Cancel::default();
    let mut input = match Analysis::open(path, &source, request, cancel)? {
        Some(analysis) => analysis.decisions(&[Extent::Whole], cancel)?,
        None => Input::of_source(source, request, cancel)?,
    };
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
    let paths: Vec<_> = sweep.paths.iter().flat_map(|path| files_in(path)).collect();
    let request = Request { knobs: fixed, heeds_real_pass: false, ..options.request(CompileDepth::Stage) };
    let results = side_by_side(&paths, |path| one_file(path, knob, &values, sweep.compile, &request));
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

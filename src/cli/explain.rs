//! `branchwise explain`

use std::path::PathBuf;

use clap::Args;

use super::arguments::Options;
use super::input::Input;
use super::{Status, advice, capture, output};
use crate::engine::Ruling;
use crate::render::text;
use crate::text::{Diagnostic, nearest_word, printable};
use crate::toolchain::Cancel;

#[derive(Args)]
pub struct Explain {
    /// The input; `-` is standard input
    pub file: PathBuf,
    /// The decision, as `report` names it [default: every decision]
    pub id: Option<String>,
    /// Explain the decisions at this line of the input, or else of its source
    #[arg(long, value_name = "N", conflicts_with = "id")]
    pub line: Option<u32>,
}

pub fn run(explain: &Explain, options: &Options) -> Result<Status, Diagnostic> {
    let input = Input::open(&explain.file, options)?;
    let document = &input.document;
    let rulings = input.judge(|ruling, _| ruling.clone())?;
    let wanted: Vec<String> = match (&explain.id, explain.line) {
        (Some(id), _) => vec![require_id(&input, id, &rulings)?],
        (None, Some(line)) => at_line(&input, line, &rulings)?,
        (None, None) => Vec::new(),
    };
    let texts = input.judge(|ruling, candidate| {
        let is_wanted = wanted.is_empty() || wanted.contains(&document.id(ruling));
        is_wanted.then(|| (document.id(ruling), text::explanation(document, ruling, candidate, &input.settings)))
    })?;
    // Each piece of advice takes a compile, so it is given only for decisions that were asked for.
    let with_advice = |(id, text): (String, String)| {
        let focus = if wanted.is_empty() { None } else { input.world().explain(&id)? };
        let advice =
            focus.map(|focus| advice::advise(&input, &focus, &Cancel::default())).transpose()?.unwrap_or_default();
        Ok(text + &advice.iter().map(|line| format!("  change   {}\n", printable(line))).collect::<String>())
    };
    let texts = texts.into_iter().flatten().map(with_advice).collect::<Result<Vec<_>, Diagnostic>>()?;
    if texts.is_empty() && wanted.is_empty() {
        output::note(&format!("{}: no decisions; {}", document.source().name(), input.describe()));
    }
    output::emit_lines(texts)?;
    Ok(Status::Done)
}

pub fn require_id(input: &Input, id: &str, rulings: &[Ruling]) -> Result<String, Diagnostic> {
    let ids: Vec<String> = rulings.iter().map(|ruling| input.document.id(ruling)).collect();
    if ids.iter().any(|known| known == id) {
        return Ok(id.into());
    }
    let nearest = nearest_word(id, ids.iter().map(String::as_str)).map(|id| format!("; the nearest is `{id}`"));
    let cause = format!("there is no decision `{id}`{}", nearest.unwrap_or_default());
    Err(Diagnostic::new(input.document.source().name(), cause).hint("`branchwise report` lists them."))
}

/// The branches on that line; failing that, those from that source line, or whose walk passes it.
fn at_line(input: &Input, line: u32, rulings: &[Ruling]) -> Result<Vec<String>, Diagnostic> {
    let document = &input.document;
    let source_line = |ruling: &Ruling| document.program().source_line(ruling.decision.line).map(|source| source.line);
    let ids = |test: &dyn Fn(&Ruling) -> bool| rulings.iter().filter(|at| test(at)).map(|at| document.id(at)).collect();
    let mut found: Vec<String> = ids(&|ruling| ruling.decision.line == line);
    if found.is_empty() {
        found = ids(&|ruling| source_line(ruling) == Some(line));
    }
    if found.is_empty() {
        let passes = input
            .judge(|ruling, at| at.walk(64).steps.iter().any(|step| step.line == line).then(|| document.id(ruling)))?;
        found = passes.into_iter().flatten().collect();
    }
    if found.is_empty() {
        if let Some(story) =
            input.compiler.as_ref().map(|compiler| capture::story(compiler, line)).transpose()?.flatten()
        {
            return output::emit_lines([printable(&story)]).map(|()| vec![String::new()]);
        }
        let nearest = rulings.iter().map(|ruling| ruling.decision.line).min_by_key(|other| other.abs_diff(line));
        let hint = nearest.map(|line| format!("The nearest is on line {line}.")).unwrap_or_default();
        return Err(document.source().error(line, "no decision is taken on this line").hint(hint));
    }
    Ok(found)
}

//! `branchwise verify`

use std::path::PathBuf;

use clap::Args;

use super::shared::{Format, Options, Status, inputs, output};
use crate::driver::{CompileDepth, Extent, Input, Request, Trial};
use crate::model::Verdict;
use crate::render::json::{self, JsonDecision, JsonFile};
use crate::text::{Diagnostic, plural, printable};
use crate::toolchain::Cancel;

#[derive(Args)]
pub struct Verify {
    /// The inputs; `-` is standard input
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
}

pub fn run(verify: &Verify, options: &Options) -> Result<Status, Diagnostic> {
    let request = Request { heeds_real_pass: false, ..options.request(CompileDepth::Usual) };
    let mut status = Status::Done;
    let mut files = Vec::new();
    for path in &verify.files {
        let done =
            inputs::open(path, &request, Extent::Whole).and_then(|input| one_file(&input, verify.format, &mut files));
        status = status.max(done.unwrap_or_else(|error| output::report_error(&error)));
    }
    output::emit(|out| json::write_report(out, &files))?;
    Ok(status)
}

fn one_file(input: &Input, format: Format, files: &mut Vec<(JsonFile, Vec<String>)>) -> Result<Status, Diagnostic> {
    let Trial { compiler, outcomes } = Trial::run(input, &Cancel::default())?;
    let document = &input.document;
    let name = document.source().name();
    let compared = || outcomes.iter().filter(|(result, _)| result.decision.verdict != Verdict::Unknown);
    let compared = || compared().filter_map(|(result, real)| Some((result, (*real)?)));
    let differences: Vec<_> = compared().filter(|(result, real)| !real.bears_out(result.decision.verdict)).collect();
    if format == Format::Json {
        let decisions = input.judge(|result, candidate| JsonDecision::new(document, result, candidate))?;
        let marked = decisions
            .into_iter()
            .zip(&outcomes)
            .map(|(decision, (result, real))| decision.tried(result.decision.verdict, *real));
        files.push((input.json_file(), marked.map(|decision| json::to_line(&decision)).collect()));
    } else {
        output::emit_lines(differences.iter().map(|(result, real)| {
            let decision = &result.decision;
            let place = format!("{}:{}: {}", document.path_of(decision), decision.line, document.id(result));
            let ours = format!("branchwise says {} [{}]", decision.verdict.word(), decision.cause.word);
            printable(&format!("{place}: {ours}, but with {compiler} it is {}", real.phrase())).into_owned()
        }))?;
    }
    let all = compared().count();
    let unknown = outcomes.iter().filter(|(result, _)| result.decision.verdict == Verdict::Unknown).count();
    let others = [(unknown, "had no verdict"), (outcomes.len() - all - unknown, "could not be checked")];
    let others = others.iter().filter(|(count, _)| *count > 0);
    let rest: String = others.map(|(count, words)| format!("; {count} more {words}")).collect();
    output::note(&format!(
        "{name}: {compiler} agrees on {} of {}{rest}",
        all - differences.len(),
        plural(all, "decision")
    ));
    Ok(if differences.is_empty() { Status::Done } else { Status::Differs })
}

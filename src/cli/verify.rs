//! `branchwise verify`

use std::path::PathBuf;

use clap::Args;

use super::arguments::Options;
use super::input::Input;
use super::report::Format;
use super::{Status, output};
use crate::engine::{Choices, Ruling};
use crate::model::Verdict;
use crate::render::json::{self, JsonDecision, JsonFile};
use crate::text::{Diagnostic, plural, printable};
use crate::toolchain::{Cancel, ToolchainChoice};

#[derive(Args)]
pub struct Verify {
    /// The inputs; `-` is standard input
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
}

/// What the real pass did.
pub struct Trial {
    /// "llc 22.1.8"
    pub compiler: String,
    /// Each decision when every verdict is accepted, and the compiler's own verdict where that shows.
    pub outcomes: Vec<(Ruling, Option<Verdict>)>,
}

pub fn try_on_compiler(input: &Input, choice: &ToolchainChoice, cancel: &Cancel) -> Result<Trial, Diagnostic> {
    let Input { document, settings, .. } = input;
    let (program, name) = (document.program(), document.source().name());
    if let Some(what_if) = settings.what_if(&program.passes()) {
        return Err(Diagnostic::new(name, format!("no compiler can confirm this: {what_if}")));
    }
    let rulings = document.rulings(&input.functions, settings, &Choices::default())?;
    let by_function = rulings.chunk_by(|one, other| one.function == other.function);
    let decided: Vec<(usize, Vec<_>)> =
        by_function.map(|own| (own[0].function, own.iter().map(|ruling| ruling.decision.clone()).collect())).collect();
    let probes = program.trial_probes(&decided.iter().map(|(function, _)| *function).collect::<Vec<_>>(), settings);
    let tool = probes.first().map(|probe| probe.tool);
    let tool = tool.ok_or_else(|| Diagnostic::new(name, "the real pass cannot be run on this kind of input"))?;
    let toolchain = choice.require(tool, Some(settings.release))?;
    if toolchain.release() != settings.release {
        let cause =
            format!("the verdicts are those of LLVM {}, and this {tool} is {}", settings.release, toolchain.version);
        return Err(Diagnostic::new(name, cause));
    }
    let outputs = if decided.is_empty() { Vec::new() } else { toolchain.ask(&probes, cancel)? };
    let found = program.read_trial(&decided, settings, &outputs).into_iter().flatten();
    let verdicts = found.map(|rewritten| rewritten.map(|is| if is { Verdict::Rewrite } else { Verdict::Keep }));
    let outcomes = rulings.into_iter().zip(verdicts).filter(|(ruling, _)| input.scope.shows(ruling)).collect();
    let tool = if document.is_whole_compile() { "LLVM" } else { tool };
    Ok(Trial { compiler: format!("{tool} {}", toolchain.version), outcomes })
}

pub fn run(verify: &Verify, options: &Options) -> Result<Status, Diagnostic> {
    let (mut status, mut files) = (Status::Done, Vec::new());
    for path in &verify.files {
        let done = Input::open(path, options).and_then(|input| one_file(&input, verify.format, options, &mut files));
        status = status.max(done.unwrap_or_else(|error| output::complain(&error)));
    }
    output::emit(|out| json::write_report(out, &files))?;
    Ok(status)
}

fn one_file(
    input: &Input,
    format: Format,
    options: &Options,
    files: &mut Vec<(JsonFile, Vec<String>)>,
) -> Result<Status, Diagnostic> {
    let Trial { compiler, outcomes } = try_on_compiler(input, &options.toolchain(), &Cancel::default())?;
    let (document, name) = (&input.document, input.document.source().name());
    let compared = || outcomes.iter().filter(|(ruling, _)| ruling.decision.verdict != Verdict::Unknown);
    let compared = || compared().filter_map(|(ruling, real)| Some((ruling, (*real)?)));
    let differences: Vec<_> = compared().filter(|(ruling, real)| ruling.decision.verdict != *real).collect();
    if format == Format::Json {
        let decisions = input.judge(|ruling, candidate| JsonDecision::new(document, ruling, candidate))?;
        let marked = decisions.into_iter().zip(&outcomes).map(|(decision, (_, real))| decision.tried(*real));
        files.push((input.json_file(), marked.map(|decision| json::to_line(&decision)).collect()));
    } else {
        output::emit_lines(differences.iter().map(|(ruling, real)| {
            let (decision, id) = (&ruling.decision, document.id(ruling));
            let ours = format!("branchwise says {} [{}]", decision.verdict.word(), decision.cause.word);
            printable(&format!("{name}:{}: {id}: {ours}, but with {compiler} it is {}", decision.line, real.word()))
                .into_owned()
        }))?;
    }
    let (all, unchecked) = (compared().count(), outcomes.len() - compared().count());
    let rest = if unchecked > 0 { format!("; {unchecked} more could not be checked") } else { String::new() };
    output::note(&format!(
        "{name}: {compiler} agrees on {} of {}{rest}",
        all - differences.len(),
        plural(all, "decision")
    ));
    Ok(if differences.is_empty() { Status::Done } else { Status::Differs })
}

//! `branchwise compare`

mod compilers;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use clap::Args;

use super::shared::{Format, Options, Status, inputs, output};
use crate::driver::{CompileDepth, Extent, Input, Request};
use crate::engine::DecisionResult;
use crate::model::{Candidate, Decision, DecisionId, Verdict};
use crate::render::json::{self, JsonDecision, JsonOther};
use crate::text::{Diagnostic, plural, printable};
use compilers::Difference;

#[derive(Args)]
pub struct Compare {
    /// The inputs. Name the two sides with --llvm or --model, twice or once each
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
}

/// A side's decisions, each with its reason.
type Judged = BTreeMap<DecisionId, (Decision, String)>;

fn sides(options: &Options) -> Result<[(String, Request); 2], Diagnostic> {
    let side = |llvm: &[u8], model: &[String]| {
        let name = model.first().cloned().or(llvm.first().map(|release| format!("LLVM {release}"))).unwrap_or_default();
        (
            name,
            Request {
                release: llvm.first().copied(),
                models: model.into(),
                heeds_real_pass: false,
                ..options.request(CompileDepth::Stage)
            },
        )
    };
    match (&options.llvm[..], &options.model[..]) {
        ([one, other], []) => Ok([side(&[*one], &[]), side(&[*other], &[])]),
        (llvm @ ([] | [_]), [one, other]) => Ok([one, other].map(|model| side(llvm, std::slice::from_ref(model)))),
        (llvm @ [_], model @ [_]) => Ok([side(llvm, &[]), side(llvm, model)]),
        _ => Err(Diagnostic::plain("compare needs two sides: --llvm A --llvm B, --model A --model B, or one of each")),
    }
}

pub fn run(compare: &Compare, options: &Options) -> Result<Status, Diagnostic> {
    let sides = sides(options)?;
    let mut status = Status::Done;
    let mut reports = Vec::new();
    for path in &compare.files {
        if let Err(error) = one_file(path, &sides, compare.format).map(|report| reports.extend(report)) {
            status = output::report_error(&error);
        }
    }
    output::emit(|out| json::write_report(out, &reports))?;
    Ok(status)
}

fn one_file(
    path: &Path,
    sides: &[(String, Request); 2],
    format: Format,
) -> Result<Option<(json::JsonFile, Vec<String>)>, Diagnostic> {
    let [(first_name, first_request), (second_name, second)] = sides;
    // Both judge the same code: that of the second side's compiler, if it is source.
    let second = inputs::open(path, second, Extent::Whole)?;
    let document = &second.document;
    let source = document.source();
    let first = inputs::load(document.shared_source(), None, first_request, &[])?;
    let branches = by_both_compilers(path, first_request, &second)?;
    let judged = |input: &Input| {
        let all = input.judge(|result, at| (document.id(result), (result.decision.clone(), at.reason())))?;
        Ok::<Judged, Diagnostic>(all.into_iter().collect())
    };
    let mut ours = judged(&first)?;
    let mut theirs = judged(&second)?;
    leave_out_unmodelled(&mut ours, &second);
    leave_out_unmodelled(&mut theirs, &first);
    // What one side rewrites, the other may never meet.
    let verdict = |side: &Judged, id: &str| side.get(id).map_or(Verdict::Keep, |(decision, _)| decision.verdict);
    let differs = |id: &str| verdict(&ours, id) != verdict(&theirs, id);
    let describe = |side: &Judged, id: &str| match side.get(id) {
        Some((decision, reason)) => JsonOther {
            model: Some(decision.model.name),
            verdict: decision.verdict.word(),
            cause: decision.cause.word,
            reason: reason.clone(),
        },
        None => JsonOther {
            model: None,
            verdict: Verdict::Keep.word(),
            cause: "absent",
            reason: "It is no candidate there".into(),
        },
    };
    let listed = |input: &Input, is_wanted: &(dyn Fn(&str) -> bool + Sync)| {
        let entry = |result: &DecisionResult, candidate: &dyn Candidate| {
            let id = Some(document.id(result)).filter(|id| differs(id) && is_wanted(id))?;
            let [one, other] = [&ours, &theirs].map(|side| describe(side, &id));
            let side = |name: &str, said: &JsonOther| {
                printable(&format!("  {name}: {} [{}] {}.", said.verdict, said.cause, said.reason)).into_owned()
            };
            let head = printable(&format!("{}:{}: {id}", document.path_of(&result.decision), result.decision.line))
                .into_owned();
            Some(match format {
                Format::Text => [head, side(first_name, &one), side(second_name, &other)].join("\n"),
                Format::Json => json::to_line(&JsonDecision::new(document, result, candidate).against(one, other)),
            })
        };
        input.judge(entry).map(|all| all.into_iter().flatten().collect::<Vec<_>>())
    };
    let entries = [listed(&first, &|_| true)?, listed(&second, &|id| !ours.contains_key(id))?].concat();
    output::note(&format!(
        "{}: {first_name} and {second_name} differ on {} of {}",
        source.name(),
        entries.len(),
        plural(ours.len().max(theirs.len()), "decision")
    ));
    if format == Format::Json {
        let branches = branches.map(|branches| json::to_line(&branches));
        return Ok(Some((json::JsonFile { branches, ..first.json_file() }, entries)));
    }
    output::emit_lines(branches.iter().flatten().flat_map(Difference::lines).chain(entries))?;
    Ok(None)
}

/// A release for which a pass has no model may well run that pass, so nothing is known of its verdicts.
fn leave_out_unmodelled(judged: &mut Judged, other: &Input) {
    let mut causes = BTreeSet::new();
    judged.retain(|_, (decision, _)| {
        let is_modelled = other.settings.model(decision.pass).is_some();
        causes.extend((!is_modelled).then_some(decision.pass.absent));
        is_modelled
    });
    let note = |cause| format!("LLVM {} {cause}, so those decisions are not compared.", other.settings.release);
    output::notes(causes.into_iter().map(note).collect());
}

/// The branches that the two sides' own compilers give different forms. None unless there are two such compilers.
fn by_both_compilers(path: &Path, first: &Request, second: &Input) -> Result<Option<Vec<Difference>>, Diagnostic> {
    let Some(second) = second.compilation.as_ref().filter(|second| first.release != Some(second.release())) else {
        return Ok(None);
    };
    let compiled = inputs::analyse(path, &second.source, first)?.map(|analysis| analysis.compilation);
    let name = second.source.name();
    let Some(compiled) = compiled.filter(|compiled| first.release == Some(compiled.release())) else {
        if let Some(release) = first.release {
            output::note(&format!(
                "{name}: no compiler of LLVM {release} is installed for it, so only models are compared"
            ));
        }
        return Ok(None);
    };
    let differences = compilers::differences([&compiled, second], &first.scope)?;
    let count = plural(differences.len(), "branch");
    output::note(&format!("{name}: {} and {} give {count} different forms", compiled.name(), second.name()));
    Ok(Some(differences))
}

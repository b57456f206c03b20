//! `branchwise compare`

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use clap::Args;

use super::arguments::Options;
use super::input::Input;
use super::report::Format;
use super::{Status, files, output};
use crate::model::Verdict;
use crate::render::json::{self, JsonDecision, JsonOther};
use crate::text::{Diagnostic, plural, printable};
use crate::toolchain::Language;

#[derive(Args)]
pub struct Compare {
    /// The inputs. Name the two sides with --llvm or --model, twice or once each
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
}

fn sides(options: &Options) -> Result<[(String, Options); 2], Diagnostic> {
    let side = |llvm: &[u8], model: &[String]| {
        let name = model.first().cloned().or(llvm.first().map(|release| format!("LLVM {release}"))).unwrap_or_default();
        (name, Options { llvm: llvm.into(), model: model.into(), ..options.clone() })
    };
    match (&options.llvm[..], &options.model[..]) {
        ([one, other], []) => Ok([side(&[*one], &[]), side(&[*other], &[])]),
        (llvm @ ([] | [_]), [one, other]) => Ok([one, other].map(|model| side(llvm, std::slice::from_ref(model)))),
        (llvm @ [_], model @ [_]) => Ok([side(llvm, &[]), side(llvm, model)]),
        _ => Err(Diagnostic::plain("compare needs two sides: --llvm A --llvm B, --model A --model B, or one of each")),
    }
}

pub fn run(compare: &Compare, options: &Options) -> Result<Status, Diagnostic> {
    let (sides, mut status, mut reports) = (sides(options)?, Status::Done, Vec::new());
    for path in &compare.files {
        if let Err(error) = one_file(path, &sides, compare.format).map(|report| reports.extend(report)) {
            status = output::complain(&error);
        }
    }
    output::emit(|out| json::write_report(out, &reports))?;
    Ok(status)
}

fn one_file(
    path: &Path,
    sides: &[(String, Options); 2],
    format: Format,
) -> Result<Option<(json::JsonFile, Vec<String>)>, Diagnostic> {
    let [(first_name, first), (second_name, second)] = sides;
    // Both judge the same code: that of the second side's compiler, if it is source.
    let second = match Language::of(path) {
        Some(_) => Input::open(path, second)?,
        None => Input::from_source(files::read(path)?, second)?,
    };
    let (document, source) = (&second.document, second.document.source());
    let first = Input::from_source(source.with_text(source.text().into()), first)?;
    let judged = |input: &Input| {
        let all = input.judge(|ruling, at| (document.id(ruling), (ruling.decision.clone(), at.reason())))?;
        Ok::<BTreeMap<_, _>, Diagnostic>(all.into_iter().collect())
    };
    let (ours, theirs) = (judged(&first)?, judged(&second)?);
    // What one side rewrites, the other may never meet.
    let verdict = |side: &BTreeMap<String, (crate::model::Decision, String)>, id: &str| {
        side.get(id).map_or(Verdict::Keep, |own| own.0.verdict)
    };
    let differs = |id: &str| verdict(&ours, id) != verdict(&theirs, id);
    let describe = |side: &BTreeMap<String, (crate::model::Decision, String)>, id: &str| match side.get(id) {
        Some((own, reason)) => JsonOther {
            model: Some(own.model.name),
            verdict: own.verdict.word(),
            cause: own.cause.word,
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
        let entry = |ruling: &crate::engine::Ruling, candidate: &dyn crate::model::Candidate| {
            let id = Some(document.id(ruling)).filter(|id| differs(id) && is_wanted(id))?;
            let (one, other) = (describe(&ours, &id), describe(&theirs, &id));
            let side = |name: &str, own: &JsonOther| {
                printable(&format!("  {name}: {} [{}] {}.", own.verdict, own.cause, own.reason)).into_owned()
            };
            let head = printable(&format!("{}:{}: {id}", source.name(), ruling.decision.line)).into_owned();
            Some(match format {
                Format::Text => [head, side(first_name, &one), side(second_name, &other)].join("\n"),
                Format::Json => json::to_line(&JsonDecision::new(document, ruling, candidate).against(one, other)),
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
        Ok(Some((first.json_file(), entries)))
    } else {
        output::emit_lines(entries).map(|()| None)
    }
}

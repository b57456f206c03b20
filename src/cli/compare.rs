//! `branchwise compare`

use std::path::{Path, PathBuf};

use clap::Args;

use super::shared::{Format, Options, Status, inputs, output};
use crate::analysis::{CompilerDifference, ModelComparison, compiler_differences};
use crate::driver::{CompileDepth, Extent, Input, Request};
use crate::model::Pass;
use crate::render::json::{self, JsonDecision, JsonOther};
use crate::text::{Diagnostic, plural, printable};
use crate::toolchain::Cancel;

#[derive(Args)]
pub struct Compare {
    /// The inputs. Name the two sides with --llvm or --model, twice or once each
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
}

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
    let comparison = ModelComparison::new([&first, &second])?;
    for (input, passes) in [&first, &second].into_iter().zip(&comparison.unmodelled) {
        let release = input.settings.release;
        let note = |pass: &&Pass| format!("LLVM {release} {}, so those decisions are not compared.", pass.absent);
        output::notes(passes.iter().map(note).collect());
    }
    let entries = comparison.differences(|result, candidate, [one, other]| {
        if format == Format::Json {
            return json::to_line(&JsonDecision::new(document, result, candidate).against(one, other));
        }
        let side =
            |name: &str, said: &JsonOther| format!("  {name}: {} [{}] {}.", said.verdict, said.cause, said.reason);
        let head = format!("{}:{}: {}", document.path_of(&result.decision), result.decision.line, document.id(result));
        [head, side(first_name, &one), side(second_name, &other)].map(|line| printable(&line).into_owned()).join("\n")
    })?;
    output::note(&format!(
        "{}: {first_name} and {second_name} differ on {} of {}",
        source.name(),
        entries.len(),
        plural(comparison.decision_count(), "decision")
    ));
    if format == Format::Json {
        let branches = branches.map(|branches| json::to_line(&branches));
        return Ok(Some((json::JsonFile { branches, ..first.json_file() }, entries)));
    }
    output::emit_lines(branches.iter().flatten().flat_map(CompilerDifference::lines).chain(entries))?;
    Ok(None)
}

/// The branches that the two sides' own compilers give different forms. None unless there are two such compilers.
fn by_both_compilers(
    path: &Path,
    first: &Request,
    second: &Input,
) -> Result<Option<Vec<CompilerDifference>>, Diagnostic> {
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
    let compare = || compiler_differences([&compiled, second], &first.scope, &Cancel::default());
    let differences = output::with_progress("tracing", compare)?;
    let count = plural(differences.len(), "branch");
    output::note(&format!("{name}: {} and {} give {count} different forms", compiled.name(), second.name()));
    Ok(Some(differences))
}

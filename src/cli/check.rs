//! `branchwise check`

use std::path::{Path, PathBuf};

use clap::Args;
use serde::Serialize;

use super::shared::leaks::Checked;
use super::shared::{Format, Options, Status, output};
use crate::analysis::{CheckedBuild, SecretsFile};
use crate::driver::CompileDepth;
use crate::project::{self, failure};
use crate::render::branches::unchecked_line;
use crate::render::json::{SCHEMA, to_line};
use crate::render::leaks::{JsonLeak, heading};
use crate::text::{Diagnostic, plural, printable};

#[derive(Args)]
pub struct Check {
    /// The file with the library's secrets, and the compilers, targets and levels to try
    #[arg(value_name = "FILE", default_value = "constant-time.yaml")]
    pub file: PathBuf,
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
}

#[derive(Serialize)]
struct JsonBuild<'b> {
    compiler: &'b Option<String>,
    target: &'b Option<String>,
    level: &'b Option<String>,
    status: u8,
    error: Option<String>,
    leaks: Vec<JsonLeak<'b>>,
    unchecked: Vec<String>,
}

fn cells(build: &CheckedBuild) -> [&str; 3] {
    [&build.compiler, &build.target, &build.level].map(|cell| cell.as_deref().unwrap_or("as built"))
}

pub fn run(check: &Check, options: &Options) -> Result<Status, Diagnostic> {
    let source = project::read(&check.file)?;
    let folder = check.file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // Its paths and flags start there.
    std::env::set_current_dir(folder).map_err(|error| failure(folder, "go there", &error))?;
    let file = SecretsFile::read(&source)?;
    let given = options.request(CompileDepth::FinalCode);
    if !given.flags.is_empty() || given.release.is_some() || given.build.command.is_some() {
        return Err(Diagnostic::new(
            source.name(),
            "it holds the flags, the compilers and the build, so give none beside it",
        ));
    }
    let widths = [0, 1, 2].map(|column| file.builds.iter().map(|build| cells(build)[column].len()).max().unwrap_or(0));
    let mut statuses = Vec::new();
    let (mut rows, mut findings) = (Vec::new(), Vec::new());
    for build in &file.builds {
        let request = file.request(build, &given).map_err(|error| error.inside(source.name(), "not checked"))?;
        let checked = Checked::new(&file.paths, &request).and_then(|checked| {
            checked.check.compilations().try_for_each(|compilation| build.require_to_be_what_ran(compilation))?;
            Ok(checked)
        });
        let status = checked.as_ref().map_or(Status::BadInput, Checked::exit_status);
        if check.format == Format::Json {
            rows.push(json_row(build, &checked, status));
        } else {
            let [compiler, target, level] = cells(build);
            let word = ["ok", "FAILS", "ERROR"][status as usize];
            let result = checked.as_ref().map_or("not checked".into(), Checked::summary);
            let row =
                format!("{compiler:0$}  {target:1$}  {level:2$}  {word:5}  {result}", widths[0], widths[1], widths[2]);
            output::emit_lines([printable(&row)])?;
            let new = findings_of(&checked, !statuses.contains(&Status::Differs))?;
            if !new.is_empty() && findings.iter().all(|(_, known)| *known != new) {
                findings.push((format!("\nWith {}:", printable(&cells(build).join(", "))), new));
            }
        }
        statuses.push(status);
    }
    if check.format == Format::Json {
        output::emit_lines([format!("{{\"schema\":{SCHEMA},\"builds\":[\n{}]}}", rows.join(",\n"))])?;
    }
    output::emit_painted(findings.iter().flat_map(|(title, lines)| [title].into_iter().chain(lines)))?;
    let passed = statuses.iter().filter(|&&status| status == Status::Done).count();
    output::note(&format!("{}: {passed} of {} passed", source.name(), plural(statuses.len(), "build")));
    Ok(statuses.into_iter().max().unwrap_or(Status::Done))
}

/// Only the first build that fails is explained, since that takes further compiles.
fn findings_of(checked: &Result<Checked<'_>, Diagnostic>, explains: bool) -> Result<Vec<String>, Diagnostic> {
    Ok(match checked {
        Err(error) => vec![format!("error: {error}")],
        Ok(checked) if explains => checked.text(&checked.explain()?),
        Ok(checked) => {
            checked.check.verdict.leaks.iter().map(heading).chain(checked.unchecked().map(unchecked_line)).collect()
        }
    })
}

fn json_row(build: &CheckedBuild, checked: &Result<Checked<'_>, Diagnostic>, status: Status) -> String {
    to_line(&JsonBuild {
        compiler: &build.compiler,
        target: &build.target,
        level: &build.level,
        status: status as u8,
        error: checked.as_ref().err().map(ToString::to_string),
        leaks: checked.iter().flat_map(|it| &it.check.verdict.leaks).map(|leak| JsonLeak::new(leak, None)).collect(),
        unchecked: checked.iter().flat_map(Checked::unchecked).map(unchecked_line).collect(),
    })
}

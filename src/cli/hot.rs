//! `branchwise hot`

use std::path::{Path, PathBuf};

use clap::Args;

use super::shared::ranking::{Workload, rows};
use super::shared::{Format, Options, Status, output};
use crate::analysis::{CountedJob, Ranking};
use crate::driver::{CompileDepth, CompileJob, Request, read_profile};
use crate::project::name_of;
use crate::render::heat;
use crate::text::Diagnostic;
use crate::toolchain::Cancel;

/// A branch with less of the misses is left out.
const LEAST_SHARE: f64 = 0.005;

#[derive(Args)]
pub struct Hot {
    /// With --profile FILE: the program that was profiled, or its folder [default: this folder]
    #[arg(value_name = "PROGRAM")]
    pub path: Option<PathBuf>,
    /// List at most so many branches
    #[arg(long, value_name = "N", default_value_t = 8)]
    pub top: usize,
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
}

pub fn run(hot: &Hot, options: &Options) -> Result<Status, Diagnostic> {
    let request = Request { flags: Vec::new(), ..options.request(CompileDepth::FinalCode) };
    let path = hot.path.as_deref().unwrap_or(Path::new("."));
    let ranking = if !options.rest.is_empty() && path.is_dir() {
        let workload = Workload::build(path, &request, &options.rest)?;
        workload.rank(&workload.profile()?)?
    } else if options.rest.is_empty() && options.profile.is_some() {
        of_a_saved_profile(path, request)?
    } else {
        let hint = "Write `hot --build make -- ./bench`, or `hot ./bench --profile perf.data`.";
        return Err(
            Diagnostic::plain("hot needs a command to run after --, or else a program and its profile").hint(hint)
        );
    };
    let count = ranking.branches.iter().take(hot.top).take_while(|it| it.heat.share >= LEAST_SHARE).count();
    let rows = rows(&ranking.branches[..count])?;
    match hot.format {
        Format::Json => output::emit_lines([heat::json(&rows, ranking.basis, ranking.share_elsewhere())])?,
        Format::Text => {
            output::emit_painted(heat::table(&rows, ranking.basis, ranking.share_elsewhere(), output::columns()))?
        }
    }
    output::note(heat::basis_text(ranking.basis));
    if !path.is_dir() {
        output::note(&format!("{}: a reason needs the build, so name its folder, with --build CMD", name_of(path)));
    }
    Ok(Status::Done)
}

fn of_a_saved_profile(path: &Path, mut request: Request) -> Result<Ranking, Diagnostic> {
    let cancel = &Cancel::default();
    let profile = read_profile(Path::new(&request.build.profile.take().unwrap_or_default()), cancel)?;
    if path.is_dir() {
        return Workload::build(path, &request, &[])?.rank(&profile);
    }
    let job = CountedJob::of_program(CompileJob { path: path.into(), request }, &profile, cancel)?;
    Ok(Ranking::new(profile.basis, job.branches(cancel)?, Vec::new()))
}

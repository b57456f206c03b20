//! `branchwise tune`

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use clap::Args;

use super::shared::ranking::{Workload, rows};
use super::shared::{Format, Options, Status, inputs, output};
use crate::analysis::{Activity, HotBranch, Race, Trial, Tuning};
use crate::compile::{Heat, LineQuery};
use crate::driver::{CompileDepth, Request};
use crate::project::Program;
use crate::render::{heat, timing};
use crate::text::Diagnostic;
use crate::toolchain::{Cancel, Interruptible};

/// The costliest branches are tried, so many and down to this share of the misses.
const MOST_BRANCHES: usize = 5;
const LEAST_SHARE: f64 = 0.03;

#[derive(Args)]
pub struct Tune {
    /// Try the branches at this place, and not the costliest; it may be repeated
    #[arg(long, value_name = "PATH:LINE[:COLUMN]", value_parser = LineQuery::parse)]
    pub at: Vec<LineQuery>,
    /// Where the output varies: a shell command that gets it on standard input, and exits with 0 if it is right
    #[arg(long, value_name = "CMD")]
    pub check: Option<String>,
    /// How long the timed runs may take in all
    #[arg(long, value_name = "SECONDS", default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..))]
    pub budget: u32,
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
}

pub fn run(tune: &Tune, options: &Options) -> Result<Status, Diagnostic> {
    if options.rest.is_empty() {
        return Err(
            Diagnostic::plain("tune needs the command to time after --").hint("Write `tune --build make -- ./bench`.")
        );
    }
    let request = Request { flags: Vec::new(), ..options.request(CompileDepth::FinalCode) };
    let workload = Workload::build(Path::new("."), &request, &options.rest)?;
    let cancel = &Cancel::default();
    let start = || Race::new(&workload.runner, tune.check.as_deref(), Duration::from_secs(tune.budget.into()), cancel);
    let race = output::with_progress("running it as built", start)?;
    let (branches, programs) =
        if tune.at.is_empty() { costliest(&workload, tune.format)? } else { named(&tune.at, &request)? };

    // An interruption ends the work, and what it has found is still printed.
    let _held = Interruptible::hold();
    let bar = output::progress_bar("{msg}: {elapsed}; Ctrl-C stops with what there is", 0);
    let tell = |activity| bar.set_message(activity_text(activity));
    let mut tuning = Tuning::new(race, &programs, &tell, cancel);
    let ended = tuning.run(&branches);
    bar.finish_and_clear();
    if let Err(error) = ended
        && !error.is_cancelled()
    {
        return Err(error);
    }
    let trials: Vec<_> = tuning.trials.iter().map(Trial::row).collect();
    let finalist = tuning.finalist();
    if tune.format == Format::Json {
        let best = finalist.filter(|(_, timing)| timing.is_faster()).map(|(row, _)| row);
        output::emit_lines([timing::json(&trials, best.as_ref())])?;
    } else {
        output::emit_painted(timing::chart(&trials, if options.ascii { '#' } else { '█' }, output::columns()))?;
        output::emit_lines([""])?;
        if finalist.is_some() || !cancel.is_cancelled() {
            output::emit_painted(timing::conclusion(finalist.map(|(row, _)| row).as_ref(), output::columns()))?;
        }
    }
    if cancel.is_cancelled() {
        output::note("It was interrupted, so these are only the trials so far.");
    } else if trials.is_empty() {
        output::note("branchwise knows no change that could apply to these branches.");
    }
    Ok(Status::Done)
}

fn activity_text(activity: Activity) -> String {
    match activity {
        Activity::Planning => "looking for changes".into(),
        Activity::Building { done, of } => format!("building change {} of {of}", done + 1),
        Activity::Timing { done, of, is_afresh: false } => format!("timing round {} of {of}", done + 1),
        Activity::Timing { done, of, is_afresh: true } => format!("timing the best afresh, round {} of {of}", done + 1),
    }
}

/// Some branches, and the programs that have them.
type Targets = (Vec<HotBranch>, Vec<Arc<Program>>);

fn costliest(workload: &Workload, format: Format) -> Result<Targets, Diagnostic> {
    let mut ranking = workload.rank(&workload.profile()?)?;
    let elsewhere = ranking.share_elsewhere();
    ranking.branches.truncate(MOST_BRANCHES);
    ranking.branches.retain(|branch| branch.heat.share >= LEAST_SHARE);
    if format == Format::Text {
        output::emit_painted(heat::table(&rows(&ranking.branches)?, ranking.basis, elsewhere, output::columns()))?;
        output::emit_lines([""])?;
    }
    output::note(heat::basis_text(ranking.basis));
    Ok((ranking.branches, ranking.programs.into_iter().map(|(program, _)| program).collect()))
}

fn named(places: &[LineQuery], request: &Request) -> Result<Targets, Diagnostic> {
    let (mut branches, mut programs) = Targets::default();
    for place in places {
        let (job, Some(query)) = inputs::job_for(Path::new("."), Some(place.clone()), request)? else { continue };
        let analysis = if job.path.is_dir() {
            None
        } else {
            inputs::analyse(&job.path, &inputs::read(&job.path, &job.request)?, &job.request)?
        };
        let analysis =
            analysis.ok_or(Diagnostic::plain("--at needs a file of the project and a line, as in main.c:8"))?;
        let Some(&id) = analysis.compilation.by_weight(&analysis.branches_at(&query)?).first() else {
            return Err(analysis.no_branch_at(&query));
        };
        for program in job.request.unit.iter().flat_map(|unit| unit.programs()) {
            if programs.iter().all(|known| known.name != program.name) {
                programs.push(program.clone());
            }
        }
        branches.push(HotBranch { job, analysis: analysis.into(), id, heat: Heat::default() });
    }
    Ok((branches, programs))
}

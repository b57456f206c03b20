//! Building the user's program, running it under a profiler, and ranking its branches.

use std::path::Path;

use super::side_by_side::side_by_side;
use super::{inputs, output};
use crate::analysis::{CountedJob, HotBranch, Ranking};
use crate::driver::{CompileJob, Project, Request, Runner, profile};
use crate::render::heat::HotRow;
use crate::syntax::profile::Profile;
use crate::text::Diagnostic;
use crate::toolchain::Cancel;

/// A folder that has been built, and the command that runs its program.
pub struct Workload {
    pub jobs: Vec<CompileJob>,
    pub runner: Runner,
}

impl Workload {
    pub fn build(folder: &Path, request: &Request, command: &[String]) -> Result<Self, Diagnostic> {
        if !command.is_empty() && std::fs::metadata("/dev/stdin").is_ok_and(|input| input.is_file() && input.len() > 0)
        {
            return Err(Diagnostic::plain("the program is run many times, so it does not get this standard input")
                .hint("Put the redirection in the command, as in -- sh -c './bench < input'."));
        }
        let Project { jobs, failure, .. } = inputs::project(folder, request)?;
        if let Some(failure) = failure {
            return Err(failure);
        }
        Ok(Self { runner: Runner::new(folder, &jobs, command)?, jobs })
    }

    pub fn profile(&self) -> Result<Profile, Diagnostic> {
        let cancel = &Cancel::default();
        let tools = self.jobs[0].llvm_tools(cancel)?;
        output::with_progress("counting mispredictions", || profile(&self.runner, &tools, cancel))
    }

    pub fn rank(&self, profile: &Profile) -> Result<Ranking, Diagnostic> {
        let (jobs, programs) = CountedJob::all(&self.jobs, &self.runner, profile, &Cancel::default())?;
        let branches: Result<Vec<_>, _> =
            side_by_side(&jobs, |job| job.branches(&Cancel::default())).into_iter().collect();
        Ok(Ranking::new(profile.basis, branches?.concat(), programs))
    }
}

pub fn rows(branches: &[HotBranch]) -> Result<Vec<HotRow<'_>>, Diagnostic> {
    let row = |hot| {
        let story = HotBranch::story(hot, &Cancel::default())?;
        Ok(HotRow { branch: hot.branch(), text: hot.text(), heat: hot.heat, story })
    };
    let rows = output::with_progress("tracing", || branches.iter().map(row).collect());
    let mut notes: Vec<_> = branches.iter().flat_map(|hot| hot.analysis.compilation.take_notes()).collect();
    notes.dedup();
    output::notes(notes);
    rows
}

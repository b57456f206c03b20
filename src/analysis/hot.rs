//! The branches of a program, ranked by what a profile says that they cost.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::Arc;

use super::Analysis;
use crate::compile::{Branch, BranchCopy, CopyStory, Heat, JumpCounts, name_in};
use crate::driver::{CompileJob, Runner, as_built, disassemble, one_for_each_link, read_code};
use crate::engine::Scope;
use crate::model::BranchId;
use crate::project::{Program, name_of};
use crate::syntax::profile::{Basis, Profile};
use crate::text::Diagnostic;
use crate::toolchain::Cancel;

pub struct Ranking {
    pub basis: Basis,
    /// The costliest first.
    pub branches: Vec<HotBranch>,
    /// Those that the run has used.
    pub programs: Vec<CountedProgram>,
}

pub type CountedProgram = (Arc<Program>, Arc<JumpCounts>);

#[derive(Clone)]
pub struct HotBranch {
    pub job: CompileJob,
    pub analysis: Arc<Analysis>,
    pub id: BranchId,
    pub heat: Heat,
}

/// A compile, with the counts of the program that it goes into.
pub struct CountedJob {
    pub job: CompileJob,
    pub counts: Arc<JumpCounts>,
}

impl CountedJob {
    /// For each compile of the programs that the profile has counts for, and those programs.
    pub fn all(
        jobs: &[CompileJob],
        runner: &Runner,
        profile: &Profile,
        cancel: &Cancel,
    ) -> Result<(Vec<Self>, Vec<CountedProgram>), Diagnostic> {
        let (mut counted, mut used) = (Vec::new(), Vec::new());
        let is_profiled = |name: &str| profile.counts.keys().any(|(object, _)| object.is_empty() || object == name);
        for program in &runner.programs {
            let name = program.name.file_name().unwrap_or_default().to_string_lossy();
            // Programs in two folders may have one name.
            let is_a_namesake =
                runner.named_program().is_some_and(|it| it.name != program.name && it.name.ends_with(&*name));
            let its_jobs: Vec<_> = jobs.iter().filter_map(|job| job.in_program(program)).collect();
            if !is_profiled(&name) || is_a_namesake || its_jobs.is_empty() {
                continue;
            }
            let code = as_built(program, &its_jobs[0].llvm_tools(cancel)?, cancel)?;
            let counts = Arc::new(JumpCounts::new(profile, &[&name], &code));
            if !counts.fits(&code) {
                return Err(of_another_program(&name_of(&program.name)));
            }
            counted.extend(
                one_for_each_link(its_jobs, cancel).into_iter().map(|job| Self { job, counts: counts.clone() }),
            );
            used.push((program.clone(), counts));
        }
        if counted.is_empty() {
            let names: Vec<_> = runner.programs.iter().map(|program| name_of(&program.name)).collect();
            return Err(Diagnostic::plain(format!(
                "the run used none of the programs that the build links: {}",
                names.join(", ")
            )));
        }
        Ok((counted, used))
    }

    /// For a program that comes without its build.
    pub fn of_program(job: CompileJob, profile: &Profile, cancel: &Cancel) -> Result<Self, Diagnostic> {
        let code = disassemble(&job.path, &job.llvm_tools(cancel)?, cancel)?;
        let real = job.path.canonicalize().unwrap_or(job.path.clone());
        let [given, real] = [&job.path, &real].map(|path| path.file_name().unwrap_or_default().to_string_lossy());
        let counts = JumpCounts::new(profile, &[&given, &real], &code);
        if counts.is_empty() || !counts.fits(&code) {
            return Err(of_another_program(&name_of(&job.path)));
        }
        Ok(Self { counts: counts.into(), job: job.clone() })
    }

    /// Those of its branches that the profile has seen run.
    pub fn branches(&self, cancel: &Cancel) -> Result<Vec<HotBranch>, Diagnostic> {
        let CompileJob { path, request } = &self.job;
        let source = Arc::new(read_code(path, request)?);
        let Some(analysis) = Analysis::open(path, &source, request, cancel)?.map(Arc::new) else {
            return Ok(Vec::new());
        };
        let compilation = &analysis.compilation;
        let heats = self.counts.of_branches(compilation.survey(), &|path| compilation.show_path(path));
        let branch = |(id, heat)| HotBranch { job: self.job.clone(), analysis: analysis.clone(), id, heat };
        Ok(heats.into_iter().map(branch).collect())
    }
}

fn of_another_program(name: &str) -> Diagnostic {
    Diagnostic::new(name, "the profile is not one of this program as it is now").hint("Profile it again.")
}

impl Ranking {
    /// A header's branch that several compiles have is ranked once, and told in the costliest of them.
    pub fn new(basis: Basis, mut all: Vec<HotBranch>, programs: Vec<CountedProgram>) -> Self {
        all.sort_by_key(|branch| Reverse(branch.heat.misses));
        let mut branches = Vec::<HotBranch>::new();
        let mut positions = HashMap::new();
        for branch in all.into_iter().filter(|branch| branch.heat.misses > 0) {
            let at = *positions.entry(branch.branch().name()).or_insert(branches.len());
            match branches.get_mut(at) {
                // Counts by line are the same for every compile.
                Some(_) if branch.heat.address.is_none() => {}
                Some(HotBranch { heat, .. }) => {
                    heat.misses += branch.heat.misses;
                    heat.runs += branch.heat.runs;
                    heat.share += branch.heat.share;
                }
                None => branches.push(branch),
            }
        }
        branches.sort_by_key(|branch| Reverse(branch.heat.misses));
        Self { basis, branches, programs }
    }

    /// The share of the misses that is in code with no source here, such as the C library.
    pub fn share_elsewhere(&self) -> f64 {
        (1.0 - self.branches.iter().map(|branch| branch.heat.share).sum::<f64>()).max(0.0)
    }
}

impl HotBranch {
    pub fn branch(&self) -> &Branch {
        self.analysis.compilation.survey().branch(self.id)
    }

    /// Its test, or else its line.
    pub fn text(&self) -> String {
        let place = &self.branch().location;
        self.analysis.compilation.file(&place.path).map(|file| name_in(&file, place)).unwrap_or_default()
    }

    /// That of its costliest copy.
    pub fn story(&self, cancel: &Cancel) -> Result<Option<CopyStory>, Diagnostic> {
        let is_it = |copy: &BranchCopy| copy.addresses().any(|address| Some(address) == self.heat.address);
        let mut stories =
            self.analysis.stories(&[self.id], cancel)?.iter().flat_map(|it| it.copies.clone()).collect::<Vec<_>>();
        if stories.iter().any(|story| is_it(&story.copy) && !story.is_traced)
            && !self.analysis.compilation.is_prebuilt()
        {
            let scope = Scope { address: self.heat.address, ..Scope::default() };
            stories = self.analysis.compilation.stories(&[self.id], &scope, cancel)?.remove(0).copies;
        }
        stories.sort_by_key(|story| !is_it(&story.copy));
        Ok(stories.into_iter().next())
    }
}

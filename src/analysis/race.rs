//! Timing versions of a program against the one that was built, in turns and one at a time.

use std::time::{Duration, Instant};

use crate::driver::{Runner, StandIns, Version, require_success};
use crate::model::Timing;
use crate::text::Diagnostic;
use crate::toolchain::{Cancel, Run, errors_in, execute, time};

/// A version that takes so many times as long as the built one, and some seconds more, has hung.
const MOST_SLOWING: f64 = 10.0;
const GRACE: Duration = Duration::from_secs(2);

pub struct Race<'a> {
    runner: &'a Runner,
    /// A shell command that judges a run's output, which is on its standard input.
    check: Option<&'a str>,
    as_built: Run,
    /// What is left of the time for running.
    pub budget: Duration,
    cancel: &'a Cancel,
}

/// A version is None if any of its runs gave another result.
pub type Timings = Vec<Option<Timing>>;

impl<'a> Race<'a> {
    /// Runs the program as built, to see what a result is.
    pub fn new(
        runner: &'a Runner,
        check: Option<&'a str>,
        budget: Duration,
        cancel: &'a Cancel,
    ) -> Result<Self, Diagnostic> {
        let _stand_ins = runner.enter()?;
        let as_built = require_success(time(&mut runner.command(&[])?, budget, cancel)?, "as it is built")?;
        let mut race = Self { runner, check, as_built, budget, cancel };
        race.run_as_built()?;
        Ok(race)
    }

    pub fn seconds_for_a_run(&self) -> f64 {
        self.as_built.seconds
    }

    fn run(&mut self) -> Result<Run, Diagnostic> {
        let start = Instant::now();
        let patience = Duration::from_secs_f64(self.as_built.seconds * MOST_SLOWING) + GRACE;
        let run = time(&mut self.runner.command(&[])?, patience, self.cancel);
        self.budget = self.budget.saturating_sub(start.elapsed());
        run
    }

    /// The error is what the check has said.
    fn judge(&self, run: &Run) -> Result<Result<(), String>, Diagnostic> {
        if run.status != self.as_built.status {
            return Ok(Err(String::new()));
        }
        let Some(check) = self.check else {
            return Ok(if run.stdout == self.as_built.stdout { Ok(()) } else { Err(String::new()) });
        };
        let finished = execute(&mut self.runner.script(check), &run.stdout, self.cancel)?;
        Ok(if finished.status.success() { Ok(()) } else { Err(errors_in(&finished.stderr)) })
    }

    fn run_as_built(&mut self) -> Result<f64, Diagnostic> {
        let run = self.run()?;
        match (self.judge(&run)?, self.check) {
            (Ok(()), _) => Ok(run.seconds),
            (Err(said), Some(check)) => {
                Err(Diagnostic::plain(format!("`{check}` refuses the program as it is built\n{said}")))
            }
            (Err(_), None) => Err(Diagnostic::plain(
                "the program's result differs from run to run, so a change cannot be checked",
            )
            .hint("Give --check CMD. It gets the output on its standard input, and exits with 0 if that is right.")),
        }
    }

    /// None for another result.
    fn run_version(&mut self, stand_ins: &mut StandIns<'_>, version: &Version) -> Result<Option<f64>, Diagnostic> {
        stand_ins.put(&version.files())?;
        let run = self.run()?;
        Ok(self.judge(&run)?.ok().map(|()| run.seconds))
    }

    /// Each round runs every version once, and starts with another. An interruption ends the rounds, with what they gave.
    pub fn time(&mut self, versions: &[&Version], rounds: usize, tell: &dyn Fn(usize)) -> Result<Timings, Diagnostic> {
        let mut stand_ins = self.runner.enter()?;
        let mut as_built = Vec::new();
        let mut times = vec![Some(Vec::new()); versions.len()];
        let mut run_round = |round: usize| {
            for turn in (0..=versions.len()).map(|turn| (turn + round) % (versions.len() + 1)) {
                if turn == versions.len() {
                    stand_ins.put(&[])?;
                    as_built.push(self.run_as_built()?);
                } else if let Some(so_far) = &mut times[turn] {
                    match self.run_version(&mut stand_ins, versions[turn])? {
                        Some(seconds) => so_far.push(seconds),
                        None => times[turn] = None,
                    }
                }
            }
            Ok::<_, Diagnostic>(self.budget.is_zero())
        };
        for round in 0..rounds {
            tell(round);
            match run_round(round) {
                Err(error) if error.is_cancelled() && round > 0 => break,
                Ok(true) => break,
                other => drop(other?),
            }
        }
        Ok(times.iter().map(|times| Timing::new(&as_built, times.as_ref()?)).collect())
    }
}

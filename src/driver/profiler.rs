//! Counting a run's mispredictions: with the processor's counters where it has them, and else in valgrind's simulation.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use super::runner::Runner;
use crate::project::{self, failure, name_of};
use crate::syntax::profile::{Basis, PERF_FIELDS, Profile};
use crate::text::Diagnostic;
use crate::toolchain::{Cancel, Run, Scratch, Toolchain, errors_in, execute, find_program, time};

const PERF_FILE: &[u8] = b"PERFILE2";

/// The most exact that a processor may have comes first.
const MISS_EVENTS: [&str; 2] = ["branch-misses:upp", "branch-misses:u"];

/// A file that perf, callgrind or cachegrind has written.
pub fn read_profile(file: &Path, cancel: &Cancel) -> Result<Profile, Diagnostic> {
    let mut start = [0; PERF_FILE.len()];
    let mut opened = fs::File::open(file).map_err(|error| failure(file, "read it", &error))?;
    if std::io::Read::read_exact(&mut opened, &mut start).is_err() || start != PERF_FILE {
        return Profile::of_valgrind(&project::read(file)?);
    }
    let mut command = Command::new("perf");
    command.args(["script", "--no-demangle", "--hide-call-graph", "--fields", PERF_FIELDS, "--input"]).arg(file);
    let printed = execute(&mut command, &[], cancel).map_err(|error| error.hint("Install the package linux-perf."))?;
    Ok(Profile::of_perf(&printed.succeeded().map_err(|error| error.inside(&name_of(file), "in reading it"))?.text()))
}

/// An error in the program's own words, if it has failed.
pub fn require_success(run: Run, how: &str) -> Result<Run, Diagnostic> {
    match run.status {
        Some(status) if status.success() => Ok(run),
        Some(status) => {
            Err(Diagnostic::plain(format!("the command fails {how} ({status}):\n{}", errors_in(&run.stderr))))
        }
        None => Err(Diagnostic::plain(format!("the command does not end within the time budget {how}"))
            .hint("Give it less work, or raise --budget.")),
    }
}

/// None where perf is missing, or the machine lends it no counter.
fn event_for_misses(scratch: &Path, cancel: &Cancel) -> Option<&'static str> {
    let can_record = |event: &&str| {
        let mut command = Command::new("perf");
        command
            .args(["record", "--no-buildid-cache", "--event", event, "--output"])
            .arg(scratch.join("trial"))
            .arg("true");
        execute(&mut command, &[], cancel).is_ok_and(|finished| finished.status.success())
    };
    MISS_EVENTS.into_iter().find(can_record)
}

pub fn profile(runner: &Runner, tools: &Toolchain, cancel: &Cancel) -> Result<Profile, Diagnostic> {
    let scratch = Scratch::new()?;
    let mut stand_ins = runner.enter()?;
    if let Some(event) = event_for_misses(scratch.path(), cancel) {
        let file = scratch.path().join("perf.data");
        let perf = ["perf", "record", "--no-buildid-cache", "--event", event, "--output", &name_of(&file), "--"];
        require_success(time(&mut runner.command(&perf)?, Duration::MAX, cancel)?, "under perf")?;
        return read_profile(&file, cancel);
    }
    if find_program("valgrind", Path::new("")).is_none() {
        return Err(Diagnostic::plain(
            "there are no counters of mispredictions here, and no valgrind to simulate them",
        )
        .hint("Install the package valgrind, or linux-perf on a machine that has counters."));
    }
    // valgrind gives up on debug info that is newer than itself, and needs none for addresses.
    let files: Vec<_> = (0..runner.programs.len()).map(|at| scratch.path().join(format!("program{at}"))).collect();
    for (program, file) in runner.programs.iter().zip(&files) {
        let mut command = tools.command("llvm-objcopy")?;
        execute(command.arg("--strip-debug").arg(&program.file).arg(file), &[], cancel)?.succeeded()?;
    }
    stand_ins
        .put(&Vec::from_iter(runner.programs.iter().zip(&files).map(|(program, file)| (&**program, file.as_path()))))?;
    let counts = scratch.path().join("counts");
    fs::create_dir(&counts).map_err(|error| failure(&counts, "write here", &error))?;
    let output = format!("--callgrind-out-file={}/%p", counts.display());
    let valgrind =
        ["valgrind", "-q", "--tool=callgrind", "--branch-sim=yes", "--dump-instr=yes", "--trace-children=yes", &output];
    require_success(time(&mut runner.command(&valgrind)?, Duration::MAX, cancel)?, "under valgrind")?;
    let mut whole = Profile { basis: Basis::Simulated, counts: Default::default() };
    for entry in fs::read_dir(&counts).map_err(|error| failure(&counts, "read it", &error))? {
        let file = entry.map_err(|error| failure(&counts, "read it", &error))?.path();
        // A process that becomes another program leaves its file empty.
        if file.metadata().is_ok_and(|about| about.len() > 0) {
            whole.merge(read_profile(&file, cancel)?);
        }
    }
    Ok(whole)
}

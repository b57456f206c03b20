//! The command line, and all file access.

mod advice;
mod apply;
mod arguments;
mod baseline;
mod bisect;
mod capture;
mod compare;
mod explain;
mod files;
mod finish;
mod helper;
mod input;
mod journal;
mod output;
mod preferences;
mod replay;
mod report;
mod screen;
mod stepper;
mod sweep;
mod verify;
mod watch;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::text::Diagnostic;
use arguments::{Arguments, Command, Options};

/// How a command that did its work ends.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Done = 0,
    /// A check found a difference.
    Differs = 1,
    /// Some input was refused, and has been reported.
    BadInput = 2,
}

/// Runs branchwise with these command-line arguments, the program's name first.
///
/// The exit code is 0 when done, 1 when a check found a difference, and 2 for bad input or usage.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> ExitCode {
    let (own, rest) = arguments::split_at_dashes(arguments.into_iter().map(Into::into).collect());
    let status = match Arguments::try_parse_from(own) {
        Ok(arguments) => dispatch(Arguments { options: Options { rest, ..arguments.options }, ..arguments })
            .unwrap_or_else(|error| output::complain(&error)),
        Err(usage) => {
            // There is nowhere left to report a failure to print.
            let _ = usage.print();
            if usage.use_stderr() { Status::BadInput } else { Status::Done }
        }
    };
    ExitCode::from(status as u8)
}

fn dispatch(arguments: Arguments) -> Result<Status, Diagnostic> {
    let options = &arguments.options;
    match &arguments.command {
        Some(Command::Report(report)) => report::run(report, options),
        Some(Command::Explain(explain)) => explain::run(explain, options),
        Some(Command::Apply(apply)) => apply::run(apply, options),
        Some(Command::Verify(verify)) => verify::run(verify, options),
        Some(Command::Replay(replay)) => replay::run(replay, options),
        Some(Command::Compare(compare)) => compare::run(compare, options),
        Some(Command::Sweep(sweep)) => sweep::run(sweep, options),
        Some(Command::Bisect(bisect)) => bisect::run(bisect, options),
        Some(Command::Completions { shell }) => output::emit(|out| {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Arguments::command(), "branchwise", &mut script);
            out.write_all(&script)
        })
        .map(|()| Status::Done),
        Some(Command::Man) => {
            output::emit(|out| clap_mangen::Man::new(Arguments::command()).render(out)).map(|()| Status::Done)
        }
        None => stepper::run(&arguments.open, options),
    }
}

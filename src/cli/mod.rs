//! The command line. Each subcommand is a file that turns arguments into a call, and its result into output.

mod apply;
mod bisect;
mod branches;
mod check;
mod compare;
mod explain;
mod glance;
mod hot;
mod launch;
mod open;
mod pack;
mod replay;
mod report;
mod screen;
mod shared;
mod sweep;
mod tune;
mod verify;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::text::Diagnostic;
use crate::toolchain;
use shared::options::split_at_dashes;
use shared::{Options, Status, output};

/// A debugger for LLVM's branch decisions: walk the cost model, turn its knobs, accept or veto.
#[derive(Parser)]
#[command(name = "branchwise", version, max_term_width = 100)]
#[command(
    after_help = "After a source file, `-- FLAGS...` are the compiler's own.\nExit status: 0 done, 1 a check found a difference, 2 bad input or usage."
)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    open: open::Open,
    #[command(flatten)]
    options: Options,
}

#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Run the program, and rank its branches by their mispredictions: hot [--build CMD] -- COMMAND
    Hot(hot::Hot),
    /// Try remedies on the costliest branches, and time them: tune [--build CMD] -- COMMAND
    Tune(tune::Tune),
    /// Print every branch of a source file with what it became
    Branches(branches::Branches),
    /// Check a library for jumps that depend on a secret, in each build that its file lists
    Check(check::Check),
    /// Print each GPU function's registers and jumps, uniform or divergent, with what keeps each
    Glance(glance::Glance),
    /// Print every decision, a line each
    Report(report::Report),
    /// Print a branch's story (--at LINE), or a decision's whole walk
    Explain(explain::Explain),
    /// Write the input with its rewrites performed
    Apply(apply::Apply),
    /// Hold the verdicts against the installed compiler's
    Verify(verify::Verify),
    /// Play a session, check it, or turn it into a cast or a page
    Replay(replay::Replay),
    /// Compile the file that a session names, into a session that stands alone
    Pack(pack::Pack),
    /// Print the branches and decisions that differ between two releases or models
    Compare(compare::Compare),
    /// Count what each value of a knob does to a whole corpus: --set KNOB=FROM..TO
    Sweep(sweep::Sweep),
    /// Find the decisions that make a command fail: bisect FILE -- COMMAND, with {} for the emitted file
    Bisect(bisect::Bisect),
    /// Stand before a build's compiler, and carry out a session's choices: launch --session S -- COMPILER
    Launch(launch::Launch),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    /// Print the manual page
    Man,
}

/// Runs branchwise with these command-line arguments, the program's name first.
///
/// The exit code is 0 when done, 1 when a check found a difference, and 2 for bad input or usage.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> ExitCode {
    let (ours, rest) = split_at_dashes(arguments.into_iter().map(Into::into).collect());
    let status = match Arguments::try_parse_from(ours) {
        Ok(mut arguments) => {
            arguments.options.rest = rest;
            dispatch(&arguments).unwrap_or_else(|error| output::report_error(&error) as u8)
        }
        Err(usage) => {
            // There is nowhere left to report a failure to print.
            let _ = usage.print();
            (if usage.use_stderr() { Status::BadInput } else { Status::Done }) as u8
        }
    };
    ExitCode::from(status)
}

fn dispatch(arguments: &Arguments) -> Result<u8, Diagnostic> {
    let options = &arguments.options;
    if options.verbose {
        toolchain::log::turn_on();
    }
    if options.declares_secrets() && !matches!(arguments.command, None | Some(Command::Branches(_))) {
        return Err(Diagnostic::plain(
            "--secret, --public and --safe take effect only with `branches` and on the screen",
        ));
    }
    let status = match &arguments.command {
        Some(Command::Launch(launch)) => return launch::run(launch, options),
        Some(Command::Hot(hot)) => hot::run(hot, options),
        Some(Command::Tune(tune)) => tune::run(tune, options),
        Some(Command::Branches(branches)) => branches::run(branches, options),
        Some(Command::Check(check)) => check::run(check, options),
        Some(Command::Glance(glance)) => glance::run(glance, options),
        Some(Command::Report(report)) => report::run(report, options),
        Some(Command::Explain(explain)) => explain::run(explain, options),
        Some(Command::Apply(apply)) => apply::run(apply, options),
        Some(Command::Verify(verify)) => verify::run(verify, options),
        Some(Command::Replay(replay)) => replay::run(replay, options),
        Some(Command::Pack(pack)) => pack::run(pack, options),
        Some(Command::Compare(compare)) => compare::run(compare, options),
        Some(Command::Sweep(sweep)) => sweep::run(sweep, options),
        Some(Command::Bisect(bisect)) => bisect::run(bisect, options),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Arguments::command(), "branchwise", &mut script);
            output::emit(|out| out.write_all(&script))?;
            Ok(Status::Done)
        }
        Some(Command::Man) => {
            output::emit(|out| clap_mangen::Man::new(Arguments::command()).render(out))?;
            Ok(Status::Done)
        }
        None => open::run(&arguments.open, options),
    };
    Ok(status? as u8)
}

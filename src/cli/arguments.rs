//! The command line's grammar.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};

use super::{apply, bisect, compare, explain, replay, report, stepper, sweep, verify};
use crate::engine::{find_pass, parse_release};
use crate::model::{Pass, Release};
use crate::text::Diagnostic;
use crate::toolchain::ToolchainChoice;

/// A debugger for LLVM's branch decisions: walk the cost model, turn its knobs, accept or veto.
#[derive(Parser)]
#[command(name = "branchwise", version, max_term_width = 100)]
#[command(
    after_help = "After a source file, `-- FLAGS...` are the compiler's own.\nExit status: 0 done, 1 a check found a difference, 2 bad input or usage."
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub open: stepper::Open,
    #[command(flatten)]
    pub options: Options,
}

#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Print every decision, a line each
    Report(report::Report),
    /// Print a decision's whole walk, to paste in a bug report
    Explain(explain::Explain),
    /// Write the input with its rewrites performed
    Apply(apply::Apply),
    /// Hold the verdicts against the installed compiler's
    Verify(verify::Verify),
    /// Play a session, check it, or turn it into a cast or a page
    Replay(replay::Replay),
    /// Print the decisions that differ between two releases or models
    Compare(compare::Compare),
    /// Count what each value of a knob does to a whole corpus: --set KNOB=FROM..TO
    Sweep(sweep::Sweep),
    /// Find the decisions that make a command fail: bisect FILE -- COMMAND, with {} for the emitted file
    Bisect(bisect::Bisect),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    /// Print the manual page
    Man,
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Which compiler, and which decisions")]
pub struct Options {
    /// Show only this pass's decisions
    #[arg(long, global = true, value_name = "PASS", value_parser = find_pass)]
    pub pass: Option<&'static Pass>,
    /// Decide as this LLVM release does [default: the one that wrote the input, or else the installed one]
    #[arg(long, global = true, value_name = "N", value_parser = parse_release)]
    pub llvm: Vec<Release>,
    /// Decide by this generation of a pass's rule, drafts included
    #[arg(long, global = true, value_name = "NAME")]
    pub model: Vec<String>,
    /// Decide for this processor
    #[arg(long, global = true, value_name = "CPU")]
    pub mcpu: Option<String>,
    /// Show only this function
    #[arg(long, global = true, value_name = "NAME")]
    pub function: Option<String>,
    /// Set a knob
    #[arg(long, global = true, value_name = "KNOB=VALUE", allow_hyphen_values = true)]
    pub set: Vec<String>,
    /// The folder with clang, opt and llc; `none` starts no other program [default: search PATH and ROCm]
    #[arg(long, global = true, value_name = "DIR|none")]
    pub toolchain: Option<OsString>,
    /// dark, light, high-contrast, colour-blind, projector, or a theme file
    #[arg(long, global = true, value_name = "THEME", help_heading = "The screen")]
    pub theme: Option<String>,
    /// Draw with ASCII characters alone
    #[arg(long, global = true, help_heading = "The screen")]
    pub ascii: bool,
    /// What follows `--`: the compiler's flags, or the command of `bisect`.
    #[arg(skip)]
    pub rest: Vec<String>,
    /// IR is taken as it is, and not on through the back end.
    #[arg(skip)]
    pub stays_in_stage: bool,
}

/// Our own arguments, and those after `--`. A file whose name starts with a dash may stand first there.
pub fn split_at_dashes(mut words: Vec<OsString>) -> (Vec<OsString>, Vec<String>) {
    let mut rest =
        words.iter().position(|word| word == "--").map(|at| words.split_off(at).split_off(1)).unwrap_or_default();
    if rest.first().is_some_and(|first| first.as_encoded_bytes().starts_with(b"-") && PathBuf::from(first).is_file()) {
        words.push(PathBuf::from(".").join(rest.remove(0)).into());
    }
    (words, rest.iter().map(|word| word.to_string_lossy().into_owned()).collect())
}

impl Options {
    /// A session pins its own settings, so one given beside it would be ignored in silence.
    pub fn refuse_with_session(&self) -> Result<(), Diagnostic> {
        let given = [
            ("pass", self.pass.is_some()),
            ("llvm", !self.llvm.is_empty()),
            ("model", !self.model.is_empty()),
            ("mcpu", self.mcpu.is_some()),
            ("function", self.function.is_some()),
            ("set", !self.set.is_empty()),
        ];
        given.iter().find(|(_, is_given)| *is_given).map_or(Ok(()), |(flag, _)| {
            Err(Diagnostic::plain(format!("a session holds its own settings, so --{flag} does not apply"))
                .hint("Edit its `settings`, or take over the replay and use `:set`."))
        })
    }

    pub fn toolchain(&self) -> ToolchainChoice {
        match &self.toolchain {
            None => ToolchainChoice::Search,
            Some(word) if word == "none" => ToolchainChoice::None,
            Some(folder) => ToolchainChoice::Folder(PathBuf::from(folder)),
        }
    }
}

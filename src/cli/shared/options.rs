//! The options that every subcommand takes.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::Args;
use serde::{Deserialize, Serialize};

use super::config::config;
use crate::compile::secrets::{Declarations, Named, Public};
use crate::driver::{CompileDepth, Request};
use crate::engine::{Scope, find_pass, parse_release};
use crate::model::{Pass, Release};
use crate::project::{BuildChoice, Target};
use crate::text::Diagnostic;
use crate::toolchain::ToolchainChoice;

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
    /// Build the folder with this shell command, in a copy, and answer for what it links
    #[arg(long, global = true, value_name = "CMD", help_heading = "Which build")]
    pub build: Option<String>,
    /// Cargo's features to turn on
    #[arg(long, global = true, value_name = "LIST", help_heading = "Which build")]
    pub features: Vec<String>,
    /// Cargo's profile [default: release]; for `hot`, a file that perf, callgrind or cachegrind wrote
    #[arg(long, global = true, value_name = "NAME", help_heading = "Which build")]
    pub profile: Option<String>,
    /// Answer for this one of the build's programs
    #[arg(long, global = true, value_name = "NAME", help_heading = "Which build")]
    pub bin: Option<String>,
    /// Answer for this example of Cargo's
    #[arg(long, global = true, value_name = "NAME", help_heading = "Which build", conflicts_with = "bin")]
    pub example: Option<String>,
    /// Answer for this benchmark of Cargo's
    #[arg(long, global = true, value_name = "NAME", help_heading = "Which build", conflicts_with_all = ["bin", "example"])]
    pub bench: Option<String>,
    /// A parameter that no jump may depend on, or with *NAME the memory behind it
    #[arg(long, global = true, value_name = "FUNCTION:NAME", value_parser = Named::parse, help_heading = "Secrets")]
    pub secret: Vec<Named>,
    /// What may be known though it comes from a secret: FUNCTION:return, FUNCTION:NAME or FILE:LINE
    #[arg(long, global = true, value_name = "VALUE", value_parser = Public::parse, requires = "secret", help_heading = "Secrets")]
    pub public: Vec<Public>,
    /// A function that may be given a secret
    #[arg(long, global = true, value_name = "FUNCTION", requires = "secret", help_heading = "Secrets")]
    pub safe: Vec<String>,
    /// Log each command that runs, ready to paste into a shell
    #[arg(long, global = true)]
    pub verbose: bool,
    /// dark, light, high-contrast, colour-blind, projector, or a theme file
    #[arg(long, global = true, value_name = "THEME", help_heading = "The screen")]
    pub theme: Option<String>,
    /// Draw with ASCII characters alone
    #[arg(long, global = true, help_heading = "The screen")]
    pub ascii: bool,
    /// Open with the verdicts and forms hidden, to ask an audience first
    #[arg(long, global = true, help_heading = "The screen")]
    pub hide_verdicts: bool,
    /// What follows `--`: the compiler's flags, or the command of `bisect`.
    #[arg(skip)]
    pub rest: Vec<String>,
}

/// The options that bear on verdicts, as an unfinished session keeps them. A field here is never renamed.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SavedOptions {
    pass: Option<String>,
    llvm: Vec<Release>,
    model: Vec<String>,
    mcpu: Option<String>,
    function: Option<String>,
    set: Vec<String>,
    toolchain: Option<String>,
    flags: Vec<String>,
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

    pub fn saved(&self) -> SavedOptions {
        SavedOptions {
            pass: self.pass.map(|pass| pass.name.into()),
            llvm: self.llvm.clone(),
            model: self.model.clone(),
            mcpu: self.mcpu.clone(),
            function: self.function.clone(),
            set: self.set.clone(),
            toolchain: self.toolchain.as_ref().map(|folder| folder.to_string_lossy().into_owned()),
            flags: self.rest.clone(),
        }
    }

    /// These, with `earlier` for whatever they leave unsaid.
    pub fn over(&self, earlier: SavedOptions) -> Result<Self, Diagnostic> {
        fn or_else<T: Clone>(given: &[T], earlier: Vec<T>) -> Vec<T> {
            if given.is_empty() { earlier } else { given.into() }
        }
        let name = |assignment: &String| assignment.split('=').next().map(String::from);
        let is_unsaid = |old: &String| self.set.iter().all(|new| name(new) != name(old));
        Ok(Self {
            pass: self.pass.or(earlier.pass.as_deref().map(find_pass).transpose().map_err(Diagnostic::plain)?),
            llvm: or_else(&self.llvm, earlier.llvm),
            model: or_else(&self.model, earlier.model),
            mcpu: self.mcpu.clone().or(earlier.mcpu),
            function: self.function.clone().or(earlier.function),
            set: earlier.set.into_iter().filter(is_unsaid).chain(self.set.clone()).collect(),
            toolchain: self.toolchain.clone().or(earlier.toolchain.map(Into::into)),
            rest: or_else(&self.rest, earlier.flags),
            ..self.clone()
        })
    }

    pub fn request(&self, depth: CompileDepth) -> Request {
        Request {
            scope: Scope { pass: self.pass, function: self.function.clone(), address: None },
            release: self.llvm.last().copied(),
            preferred_release: config().map(|config| config.release),
            models: self.model.clone(),
            processor: self.mcpu.clone(),
            knobs: self.set.clone(),
            toolchain: self.toolchain(),
            flags: self.rest.clone(),
            build: self.build_choice(),
            secrets: Declarations {
                secrets: self.secret.clone(),
                public: self.public.clone(),
                safe: self.safe.clone(),
            },
            run: None,
            unit: None,
            depth,
            compiles_inline_functions: false,
            compiles_crate_alone: false,
            heeds_real_pass: true,
        }
    }

    pub fn declares_secrets(&self) -> bool {
        !self.secret.is_empty()
    }

    fn build_choice(&self) -> BuildChoice {
        let bin = self.bin.clone().map(Target::Bin);
        BuildChoice {
            command: self.build.clone(),
            features: self.features.clone(),
            profile: self.profile.clone(),
            target: bin.or(self.example.clone().map(Target::Example)).or(self.bench.clone().map(Target::Bench)),
        }
    }

    fn toolchain(&self) -> ToolchainChoice {
        match &self.toolchain {
            None => ToolchainChoice::Search,
            Some(word) if word == "none" => ToolchainChoice::None,
            Some(folder) => ToolchainChoice::Folder(PathBuf::from(folder)),
        }
    }
}

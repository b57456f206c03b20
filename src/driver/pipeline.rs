//! Asking the compiler which passes it runs.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::Compilation;
use super::compiler::Goal;
use crate::model::{Probe, Release};
use crate::stages::RunOptions;
use crate::syntax::Language;
use crate::syntax::ir::outline::Outline;
use crate::text::Diagnostic;
use crate::toolchain::Cancel;

const FIRST_CLANG_THAT_PRINTS_ITS_PIPELINE: Release = 18;
const FIRST_OPT_THAT_PRINTS_ITS_PIPELINE: Release = 14;

#[derive(Serialize, Deserialize)]
pub(super) struct Pipeline {
    /// As `-print-pipeline-passes` prints it.
    pub optimiser: String,
    /// As `-debug-pass=Arguments` does.
    pub back_end: String,
}

impl Compilation {
    /// None for a compiler that cannot print it.
    pub(super) fn pipeline(&self, cancel: &Cancel) -> Result<Option<Pipeline>, Diagnostic> {
        let has_an_optimiser = self.compiler.takes_ir() && self.compiler.invocation.language != Language::Ir;
        if !has_an_optimiser || self.release() < FIRST_CLANG_THAT_PRINTS_ITS_PIPELINE {
            return Ok(None);
        }
        let make = || {
            let no_code = Outline::new(&self.followed.front_ir).slice(&FxHashSet::default(), "");
            let ask = |goal: Goal, option: &str| {
                self.compiler.adapter.run(&self.compiler.following(&no_code, goal, vec![option.into()]), cancel)
            };
            Ok(Pipeline {
                optimiser: ask(Goal::OptimisedIr, "-print-pipeline-passes")?.code.lines().next().unwrap_or("").into(),
                back_end: ask(Goal::Assembly, "-debug-pass=Arguments")?.log,
            })
        };
        self.cache.get_or_make("pipeline", make).map(Some)
    }

    /// From the compiler itself, or else from the `opt` of its release.
    pub(super) fn optimisers_passes(&self, cancel: &Cancel) -> Result<String, Diagnostic> {
        match self.pipeline(cancel)? {
            Some(pipeline) => Ok(pipeline.optimiser),
            None => self.cache.get_or_make("pipeline of opt", || self.pipeline_of_opt(cancel)),
        }
    }

    pub(super) fn run_options(&self, cancel: &Cancel) -> Result<RunOptions, Diagnostic> {
        Ok(RunOptions::read(&self.optimisers_passes(cancel)?).unwrap_or_else(|| RunOptions::usual(self.release())))
    }

    /// Empty where there is no `opt` to print it.
    fn pipeline_of_opt(&self, cancel: &Cancel) -> Result<String, Diagnostic> {
        let can_print = self.release() >= FIRST_OPT_THAT_PRINTS_ITS_PIPELINE;
        let (true, Some(tools)) = (can_print, self.compiler.tools_with("opt")?) else {
            return Ok(String::new());
        };
        let flags = self.compiler.adapter.llc_flags();
        let level = flags.iter().rev().find_map(|flag| flag.strip_prefix("-O")).unwrap_or("2");
        let arguments =
            vec![format!("-passes=default<O{level}>"), "-print-pipeline-passes".into(), "-disable-output".into()];
        let outputs = tools.ask(&[Probe { tool: "opt", arguments, input: String::new() }], cancel)?;
        Ok(outputs.into_iter().map(|output| output.stdout).collect())
    }
}

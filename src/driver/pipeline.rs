//! Asking the compiler which passes it runs.

use rustc_hash::FxHashSet;

use super::Compilation;
use super::compiler::{Goal, LIST_BACK_END_PASSES, Output};
use crate::model::{Probe, Release};
use crate::stages::RunOptions;
use crate::syntax::ir::outline::Outline;
use crate::text::Diagnostic;
use crate::toolchain::Cancel;

const FIRST_OPT_THAT_PRINTS_ITS_PIPELINE: Release = 14;

impl Compilation {
    /// The optimiser's passes and the back end's. None for a compiler that cannot print them.
    pub(super) fn pipeline(&self, cancel: &Cancel) -> Result<Option<[String; 2]>, Diagnostic> {
        if !self.compiler.prints_its_pipeline() {
            return Ok(None);
        }
        let ask = || Ok(self.compile_no_code(Goal::Assembly, LIST_BACK_END_PASSES, cancel)?.back_end_passes());
        let back_end = match &self.followed.back_end_passes {
            Some(passes) => passes.clone(),
            None => self.cache.get_or_make("back end", ask)?,
        };
        Ok(Some([self.optimisers_passes(cancel)?, back_end]))
    }

    fn compile_no_code(&self, goal: Goal, option: &str, cancel: &Cancel) -> Result<Output, Diagnostic> {
        let no_code = Outline::new(&self.followed.front_ir).slice(&FxHashSet::default(), "");
        self.compiler.adapter.run(&self.compiler.following(&no_code, goal, vec![option.into()]), cancel)
    }

    /// From the compiler itself, or else from the `opt` of its release.
    pub(super) fn optimisers_passes(&self, cancel: &Cancel) -> Result<String, Diagnostic> {
        self.cache.get_or_make("pipeline", || {
            if !self.compiler.prints_its_pipeline() {
                return self.pipeline_of_opt(cancel);
            }
            let printed = self.compile_no_code(Goal::OptimisedIr, "-print-pipeline-passes", cancel)?.code;
            Ok(printed.lines().next().unwrap_or("").into())
        })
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

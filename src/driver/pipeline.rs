//! Asking the compiler which passes it runs.

use rustc_hash::FxHashSet;

use super::Compilation;
use super::compiler::{Compiler, Goal, Output};
use crate::model::{Probe, Release};
use crate::stages::RunOptions;
use crate::syntax::Language;
use crate::syntax::ir::outline::Outline;
use crate::text::Diagnostic;
use crate::toolchain::Cancel;

const FIRST_CLANG_THAT_PRINTS_ITS_PIPELINE: Release = 18;
const FIRST_OPT_THAT_PRINTS_ITS_PIPELINE: Release = 14;

/// Makes LLVM log the passes of its back end.
pub(super) const LIST_BACK_END_PASSES: &str = "-debug-pass=Arguments";

/// The lines of a log that `LIST_BACK_END_PASSES` has asked for.
pub(super) fn back_end_passes_in(log: &str) -> String {
    log.split_inclusive('\n').filter(|line| line.starts_with("Pass Arguments:")).collect()
}

pub(super) fn prints_its_pipeline(compiler: &Compiler) -> bool {
    let has_an_optimiser = compiler.takes_ir() && compiler.invocation.language != Language::Ir;
    has_an_optimiser && compiler.release >= FIRST_CLANG_THAT_PRINTS_ITS_PIPELINE
}

impl Compilation {
    /// The optimiser's passes and the back end's. None for a compiler that cannot print them.
    pub(super) fn pipeline(&self, cancel: &Cancel) -> Result<Option<[String; 2]>, Diagnostic> {
        if !prints_its_pipeline(&self.compiler) {
            return Ok(None);
        }
        let ask = || Ok(back_end_passes_in(&self.compile_no_code(Goal::Assembly, LIST_BACK_END_PASSES, cancel)?.log));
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
            if !prints_its_pipeline(&self.compiler) {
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

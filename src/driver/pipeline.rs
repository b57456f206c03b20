//! Asking the compiler which passes it runs.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::Compilation;
use super::compiler::Goal;
use crate::model::Release;
use crate::project::Language;
use crate::syntax::ir::outline::Outline;
use crate::text::Diagnostic;
use crate::toolchain::Cancel;

const FIRST_CLANG_THAT_PRINTS_ITS_PIPELINE: Release = 18;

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
        let is_clang = !matches!(self.compiler.recipe.language, Language::Rust | Language::Ir);
        if !is_clang || self.release() < FIRST_CLANG_THAT_PRINTS_ITS_PIPELINE {
            return Ok(None);
        }
        let make = || {
            let no_code = Outline::new(&self.followed.front_ir).slice(&FxHashSet::default(), "");
            let ask = |goal: Goal, option: &str| {
                self.compiler.route.run(&self.compiler.following(&no_code, goal, vec![option.into()]), cancel)
            };
            Ok(Pipeline {
                optimiser: ask(Goal::OptimisedIr, "-print-pipeline-passes")?.code.lines().next().unwrap_or("").into(),
                back_end: ask(Goal::Assembly, "-debug-pass=Arguments")?.log,
            })
        };
        self.cache.get_or_make("pipeline", make).map(Some)
    }
}

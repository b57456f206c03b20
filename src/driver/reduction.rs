//! Finding the least of a module that the optimiser needs, to treat a few functions as it does in the whole.

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::Compilation;
use super::follow::{checkpoint_options, compile_tagged};
use crate::compile::reduction::{Checkpoints, INLINER};
use crate::compile::remedy::AssemblyStats;
use crate::model::Symbol;
use crate::syntax::ir::outline::Outline;
use crate::text::Diagnostic;
use crate::toolchain::Cancel;

impl Compilation {
    /// The front end's IR, reduced if a compile has shown that this makes no difference to `functions`.
    pub(super) fn input_for(&self, functions: &BTreeSet<Symbol>, cancel: &Cancel) -> Result<Cow<'_, str>, Diagnostic> {
        if !self.followed.after_ipsccp.is_empty()
            && let Some(reduced) =
                self.cache.get_or_make(&format!("reduced to {functions:?}"), || self.reduced(functions, cancel))?
        {
            return Ok(reduced.into());
        }
        Ok(self.followed.front_ir.as_str().into())
    }

    fn reduced(&self, functions: &BTreeSet<Symbol>, cancel: &Cancel) -> Result<Option<String>, Diagnostic> {
        let (followed, triple) = (&self.followed, &self.survey().triple);
        let whole =
            Checkpoints { after_ipsccp: &followed.after_ipsccp, optimised: &Outline::new(&followed.optimised_ir) };
        let pipeline = self.optimisers_passes(cancel)?;
        let Some(input) = whole.reduced(&Outline::new(&followed.front_ir), &pipeline, functions) else {
            return Ok(None);
        };
        let mut options = checkpoint_options(&self.compiler, triple);
        options.push(format!("-print-after={}", INLINER[0]));
        let traced = match compile_tagged(&self.compiler, &input, triple, options, cancel) {
            // The whole module will do, at a higher cost.
            Err(error) if error.is_of_a_tool() => return Ok(None),
            traced => traced?,
        };
        let reduced =
            Checkpoints { after_ipsccp: &traced.after_ipsccp, optimised: &Outline::new(&traced.optimised_ir) };
        let size = |code: &AssemblyStats| (code.instructions_in(functions), code.jumps_in(functions));
        let has_the_same_assembly =
            size(&AssemblyStats::new(&traced.code, self.survey())) == size(&followed.assembly_stats);
        Ok((has_the_same_assembly && whole.agree_with(&reduced, &traced.not_inlined, functions)).then_some(input))
    }
}

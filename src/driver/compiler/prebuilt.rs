//! A program that comes without its build, so that no compiler can be asked about it.

use std::path::PathBuf;

use super::FileOverlay;
use super::adapter::{CompileInputs, CompileStep, CompilerAdapter, Output, Product};
use crate::compile::LineTables;
use crate::project::{Invocation, name_of};
use crate::text::Diagnostic;
use crate::toolchain::Cancel;

#[derive(Clone)]
pub struct NoCompiler {
    pub program: PathBuf,
}

impl NoCompiler {
    pub fn needs_the_build(&self) -> Diagnostic {
        Diagnostic::new(&name_of(&self.program), "this needs the build, and a program has only its code").hint(
            "`branches` lists its jumps, and --pc goes to one. For the rest, name the project's folder, with --build CMD.",
        )
    }
}

impl CompilerAdapter for NoCompiler {
    fn product(&self, _: Product, _: &[String], _: &Cancel) -> Result<Vec<u8>, Diagnostic> {
        Err(self.needs_the_build())
    }

    fn front_ir(&self, _: LineTables, _: &Cancel) -> Result<String, Diagnostic> {
        Err(self.needs_the_build())
    }

    fn varied(
        &self,
        invocation: Invocation,
        file_overlay: Option<FileOverlay>,
        _: &Cancel,
    ) -> Result<Box<dyn CompilerAdapter>, Diagnostic> {
        if file_overlay.is_some() || !invocation.flags.is_empty() {
            return Err(self.needs_the_build());
        }
        Ok(Box::new(self.clone()))
    }

    fn run(&self, _: &CompileStep<'_>, _: &Cancel) -> Result<Output, Diagnostic> {
        Err(self.needs_the_build())
    }

    fn assemble(&self, _: &str, _: &str, _: &Cancel) -> Result<Vec<u8>, Diagnostic> {
        Err(self.needs_the_build())
    }

    /// Its line tables may be in other files.
    fn compile_inputs(&self, _: &Cancel) -> Result<CompileInputs, Diagnostic> {
        Ok(CompileInputs { other_files: vec![self.program.clone()], ..CompileInputs::default() })
    }

    fn flags_for(&self, _: &str) -> Vec<String> {
        Vec::new()
    }

    fn llvm_options(&self) -> Vec<String> {
        Vec::new()
    }

    fn llc_flags(&self) -> Vec<String> {
        Vec::new()
    }

    fn has_debug_info(&self) -> bool {
        true
    }
}

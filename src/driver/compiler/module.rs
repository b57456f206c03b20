//! One module of a link or of a crate, which `opt` and `llc` take the way that the linker or rustc did.

use std::process::Command;

use serde::{Deserialize, Serialize};

use super::FileOverlay;
use super::adapter::{CompileInputs, CompileStep, CompilerAdapter, Goal, Output, Product, Start};
use crate::compile::LineTables;
use crate::compile::modules::without_orders_of_the_module;
use crate::project::Invocation;
use crate::syntax::ir::outline::Outline;
use crate::text::Diagnostic;
use crate::toolchain::{Cancel, Finished, Toolchain, execute};

const ONLY_FOR_LLC: [&str; 2] = ["-stop-", "-debug-pass="];

/// How a module is compiled.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct ModuleCommand {
    /// As `opt -passes` takes it.
    pub pipeline: String,
    pub llvm_options: Vec<String>,
    /// With those options. Empty for a module that is left to a link.
    pub llc_flags: Vec<String>,
}

pub struct ModuleTools {
    pub tools: Toolchain,
    pub command: ModuleCommand,
    pub ir: String,
}

fn only_compiled() -> Diagnostic {
    Diagnostic::plain("a module of a link can only be compiled as it is")
}

impl ModuleTools {
    fn run_tool(mut command: Command, input: &[u8], cancel: &Cancel) -> Result<Finished, Diagnostic> {
        execute(command.args(["-o", "-"]), input, cancel)?.succeeded()
    }

    fn optimise(&self, ir: &str, options: &[String], goal: Goal, cancel: &Cancel) -> Result<Finished, Diagnostic> {
        let mut command = self.tools.command("opt")?;
        command.arg(format!("-passes={}", self.command.pipeline)).args(&self.command.llvm_options);
        command.args(options.iter().filter(|option| !ONLY_FOR_LLC.iter().any(|start| option.starts_with(start))));
        // A filter of functions would apply to text, and not to bitcode.
        command.arg(if goal == Goal::OptimisedIr { "-S" } else { "-f" });
        Self::run_tool(command, ir.as_bytes(), cancel)
    }

    /// The back end takes one function at a time, and goes through all the module's metadata to print one.
    fn with_only(&self, functions: &[&str], bitcode: &[u8], cancel: &Cancel) -> Result<String, Diagnostic> {
        let mut command = self.tools.command("llvm-dis")?;
        command.arg("-preserve-ll-uselistorder");
        let ir = without_orders_of_the_module(&Self::run_tool(command, bitcode, cancel)?.text());
        Ok(Outline::new(&ir).with_only(functions.iter().copied()))
    }

    fn generate(&self, ir: &[u8], options: &[String], cancel: &Cancel) -> Result<Finished, Diagnostic> {
        let mut command = self.tools.command("llc")?;
        command.args(&self.command.llc_flags).args(options);
        Self::run_tool(command, ir, cancel)
    }
}

impl CompilerAdapter for ModuleTools {
    fn product(&self, product: Product, options: &[String], cancel: &Cancel) -> Result<Vec<u8>, Diagnostic> {
        if product == Product::Object {
            return Err(only_compiled());
        }
        let optimised = self.optimise(&self.ir, options, Goal::Assembly, cancel)?;
        Ok(self.generate(&optimised.stdout, options, cancel)?.stdout)
    }

    fn front_ir(&self, _: LineTables, _: &Cancel) -> Result<String, Diagnostic> {
        Ok(self.ir.clone())
    }

    fn varied(
        &self,
        _: Invocation,
        _: Option<FileOverlay>,
        _: &Cancel,
    ) -> Result<Box<dyn CompilerAdapter>, Diagnostic> {
        Err(only_compiled())
    }

    fn run(&self, step: &CompileStep<'_>, cancel: &Cancel) -> Result<Output, Diagnostic> {
        let ir = match step.start {
            Start::Source => &self.ir,
            Start::FrontIr(ir) => ir,
            Start::OptimisedIr(ir) if step.goal == Goal::OptimisedIr => {
                return Ok(Output { code: ir.into(), log: String::new() });
            }
            Start::OptimisedIr(ir) => return Ok(self.generate(ir.as_bytes(), &step.options, cancel)?.into()),
        };
        let optimised = self.optimise(ir, &step.options, step.goal, cancel)?;
        if step.goal == Goal::OptimisedIr {
            return Ok(optimised.into());
        }
        let ir = match step.printed_functions() {
            Some(functions) => self.with_only(&functions, &optimised.stdout, cancel)?.into_bytes(),
            None => optimised.stdout,
        };
        let Output { code, log } = self.generate(&ir, &step.options, cancel)?.into();
        Ok(Output { code, log: optimised.stderr + &log })
    }

    fn assemble(&self, _: &str, _: &str, _: &Cancel) -> Result<Vec<u8>, Diagnostic> {
        Err(only_compiled())
    }

    fn compile_inputs(&self, _: &Cancel) -> Result<CompileInputs, Diagnostic> {
        Ok(CompileInputs::default())
    }

    fn flags_for(&self, option: &str) -> Vec<String> {
        vec![option.into()]
    }

    fn llvm_options(&self) -> Vec<String> {
        self.command.llvm_options.clone()
    }

    fn llc_flags(&self) -> Vec<String> {
        self.command.llc_flags.clone()
    }

    fn has_debug_info(&self) -> bool {
        true
    }

    fn leaves_code_to_the_link(&self) -> bool {
        self.command.llc_flags.is_empty()
    }
}

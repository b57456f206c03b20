//! IR, which goes through the back end alone.

use xxhash_rust::xxh3::xxh3_128;

use super::FileOverlay;
use super::adapter::{CompileInputs, CompileStep, CompilerAdapter, Goal, Output, Product, Start, files_among, run};
use crate::compile::{LineTables, with_own_lines};
use crate::project::{self, Invocation};
use crate::syntax::triple::with_known_triple;
use crate::text::Diagnostic;
use crate::toolchain::{Cancel, Toolchain};

pub struct Llc {
    pub invocation: Invocation,
    pub tools: Toolchain,
    pub ir: String,
    /// The text has been edited, or the file has a triple that this llc does not know.
    pub differs_from_file: bool,
}

impl CompilerAdapter for Llc {
    fn product(&self, product: Product, options: &[String], cancel: &Cancel) -> Result<Vec<u8>, Diagnostic> {
        let mut command = self.tools.command("llc")?;
        command.args(&self.invocation.flags).args(options);
        command.arg(if product == Product::Object { "-filetype=obj" } else { "-filetype=asm" });
        command.args(["-o", "-"]);
        if self.differs_from_file {
            return Ok(run(command, &self.invocation, &self.ir, cancel)?.stdout);
        }
        command.arg(&self.invocation.file);
        Ok(run(command, &self.invocation, "", cancel)?.stdout)
    }

    fn front_ir(&self, lines: LineTables, _: &Cancel) -> Result<String, Diagnostic> {
        if lines == LineTables::AsGiven {
            return Ok(self.ir.clone());
        }
        Ok(with_own_lines(&self.ir, &self.invocation.file.to_string_lossy()))
    }

    fn varied(
        &self,
        invocation: Invocation,
        file_overlay: Option<FileOverlay>,
        _: &Cancel,
    ) -> Result<Box<dyn CompilerAdapter>, Diagnostic> {
        let ir = match file_overlay {
            Some(overlay) => with_known_triple(project::read(&overlay.mirrored(&overlay.originals[0]))?.text()).into(),
            None => self.ir.clone(),
        };
        let differs_from_file = self.differs_from_file || ir != self.ir;
        Ok(Box::new(Self { invocation, tools: self.tools.clone(), ir, differs_from_file }))
    }

    fn run(&self, step: &CompileStep<'_>, cancel: &Cancel) -> Result<Output, Diagnostic> {
        let ir = match step.start {
            Start::Source => &self.ir,
            Start::FrontIr(ir) | Start::OptimisedIr(ir) => ir,
        };
        if step.goal == Goal::OptimisedIr {
            return Ok(Output { code: ir.into(), log: String::new() });
        }
        let mut command = self.tools.command("llc")?;
        command.args(&self.invocation.flags).args(&step.options).args(["-o", "-"]);
        let finished = run(command, &self.invocation, ir, cancel);
        Ok(finished.map_err(|error| error.inside(&self.invocation.file.to_string_lossy(), "in compiling it"))?.into())
    }

    fn assemble(&self, assembly: &str, triple: &str, cancel: &Cancel) -> Result<Vec<u8>, Diagnostic> {
        let mut command = self.tools.command("llvm-mc")?;
        let stated = self.ir.split("\"target-cpu\"=\"").nth(1).and_then(|rest| rest.split('"').next());
        let given = |name: &str| {
            self.invocation.flags.iter().rev().find_map(|flag| flag.trim_start_matches('-').strip_prefix(name))
        };
        command.args(["-filetype=obj", "-o", "-"]).arg(format!("-triple={}", given("mtriple=").unwrap_or(triple)));
        command.args(given("mcpu=").or(stated).map(|name| format!("-mcpu={name}")));
        command.args(given("mattr=").map(|features| format!("-mattr={features}")));
        Ok(run(command, &self.invocation, assembly, cancel)?.stdout)
    }

    fn compile_inputs(&self, _: &Cancel) -> Result<CompileInputs, Diagnostic> {
        let mut other_files = files_among(&self.invocation.flags, &self.invocation);
        other_files.push(self.tools.command("llc")?.get_program().into());
        Ok(CompileInputs {
            // The file may be a pipe, which cannot be read again.
            words: [self.invocation.flags.clone(), vec![xxh3_128(self.ir.as_bytes()).to_string()]].concat(),
            sources: vec![self.invocation.file.clone()],
            other_files,
            is_complete: true,
            preprocessed: String::new(),
        })
    }

    fn flags_for(&self, option: &str) -> Vec<String> {
        vec![option.into()]
    }

    fn llvm_options(&self) -> Vec<String> {
        self.invocation.flags.clone()
    }

    fn llc_flags(&self) -> Vec<String> {
        self.invocation.flags.clone()
    }

    fn has_debug_info(&self) -> bool {
        self.ir.contains("!llvm.dbg.cu")
    }
}

//! IR, which goes through the back end alone.

use xxhash_rust::xxh3::xxh3_128;

use super::{Goal, Ingredients, Job, Output, Product, Route, StandIn, Start, files_among, run};
use crate::compile::{LineTables, with_own_lines};
use crate::project::Recipe;
use crate::text::Diagnostic;
use crate::toolchain::{Cancel, Toolchain};

pub struct Llc {
    pub recipe: Recipe,
    pub tools: Toolchain,
    pub ir: String,
    /// The file itself has a triple that this llc does not know.
    pub is_reworded: bool,
}

impl Route for Llc {
    fn product(&self, product: Product, options: &[String], cancel: &Cancel) -> Result<Vec<u8>, Diagnostic> {
        let mut command = self.tools.command("llc")?;
        command.args(&self.recipe.flags).args(options);
        command.arg(if product == Product::Object { "-filetype=obj" } else { "-filetype=asm" });
        command.args(["-o", "-"]);
        if self.is_reworded {
            return Ok(run(command, &self.recipe, &self.ir, cancel)?.stdout);
        }
        command.arg(&self.recipe.file);
        Ok(run(command, &self.recipe, "", cancel)?.stdout)
    }

    fn front_ir(&self, lines: LineTables, _: &Cancel) -> Result<String, Diagnostic> {
        if lines == LineTables::AsGiven {
            return Ok(self.ir.clone());
        }
        Ok(with_own_lines(&self.ir, &self.recipe.file.to_string_lossy()))
    }

    fn varied(&self, recipe: Recipe, _: Option<StandIn>, _: &Cancel) -> Result<Box<dyn Route>, Diagnostic> {
        Ok(Box::new(Self { recipe, tools: self.tools.clone(), ir: self.ir.clone(), ..*self }))
    }

    fn run(&self, job: &Job<'_>, cancel: &Cancel) -> Result<Output, Diagnostic> {
        let ir = match job.start {
            Start::Source => &self.ir,
            Start::FrontIr(ir) | Start::OptimisedIr(ir) => ir,
        };
        if job.goal == Goal::OptimisedIr {
            return Ok(Output { code: ir.into(), log: String::new() });
        }
        let mut command = self.tools.command("llc")?;
        command.args(&self.recipe.flags).args(&job.options).args(["-o", "-"]);
        let finished = run(command, &self.recipe, ir, cancel);
        Ok(finished.map_err(|error| error.inside(&self.recipe.file.to_string_lossy(), "in compiling it"))?.into())
    }

    fn assemble(&self, assembly: &str, triple: &str, cancel: &Cancel) -> Result<Vec<u8>, Diagnostic> {
        let mut command = self.tools.command("llvm-mc")?;
        let stated = self.ir.split("\"target-cpu\"=\"").nth(1).and_then(|rest| rest.split('"').next());
        let given = |name: &str| {
            self.recipe.flags.iter().rev().find_map(|flag| flag.trim_start_matches('-').strip_prefix(name))
        };
        command.args(["-filetype=obj", "-o", "-"]).arg(format!("-triple={}", given("mtriple=").unwrap_or(triple)));
        command.args(given("mcpu=").or(stated).map(|name| format!("-mcpu={name}")));
        command.args(given("mattr=").map(|features| format!("-mattr={features}")));
        Ok(run(command, &self.recipe, assembly, cancel)?.stdout)
    }

    fn ingredients(&self, _: &Cancel) -> Result<Ingredients, Diagnostic> {
        let mut other_files = files_among(&self.recipe.flags, &self.recipe);
        other_files.push(self.tools.command("llc")?.get_program().into());
        Ok(Ingredients {
            // The file may be a pipe, which cannot be read again.
            words: [self.recipe.flags.clone(), vec![xxh3_128(self.ir.as_bytes()).to_string()]].concat(),
            sources: vec![self.recipe.file.clone()],
            other_files,
            is_complete: true,
            preprocessed: String::new(),
        })
    }

    fn flags_for(&self, option: &str) -> Vec<String> {
        vec![option.into()]
    }

    fn llvm_options(&self) -> Vec<String> {
        self.recipe.flags.clone()
    }

    fn llc_flags(&self) -> Vec<String> {
        self.recipe.flags.clone()
    }

    fn has_debug_info(&self) -> bool {
        self.ir.contains("!llvm.dbg.cu")
    }
}

//! The modules that a build goes through, as its tools leave them.

use std::fs;
use std::path::{Path, PathBuf};

use crate::compile::Tagged;
use crate::compile::modules::{defined_in, with_bodies, without_orders_of_the_module};
use crate::driver::compiler::ModuleCommand;
use crate::driver::followed::Module;
use crate::project::failure;
use crate::text::Diagnostic;
use crate::toolchain::{Cancel, Toolchain, execute};

pub struct Modules {
    /// Its IR is that of all the front ends, joined.
    pub tagged: Tagged,
    pub modules: Vec<Module>,
    pub assemblies: Vec<String>,
}

pub fn module(input: String, optimised_ir: String, command: ModuleCommand) -> Module {
    Module {
        functions: with_bodies(&input),
        finished: defined_in(&optimised_ir),
        input,
        optimised_ir,
        command,
        ..Module::default()
    }
}

/// Those whose names end so, in the order of their names.
pub fn files_in(folder: &Path, end: &str) -> Result<Vec<PathBuf>, Diagnostic> {
    let entries: Vec<_> =
        fs::read_dir(folder).and_then(Iterator::collect).map_err(|error| failure(folder, "read it", &error))?;
    let mut files: Vec<_> =
        entries.iter().map(fs::DirEntry::path).filter(|it| it.to_string_lossy().ends_with(end)).collect();
    files.sort();
    Ok(files)
}

/// For the back end. Each function says in which order its values are used.
pub fn read_printed(file: &Path) -> Result<String, Diagnostic> {
    let ir = fs::read_to_string(file).map_err(|error| failure(file, "read it", &error))?;
    Ok(without_orders_of_the_module(&ir))
}

pub fn read_bitcode(file: &Path, tools: &Toolchain, cancel: &Cancel) -> Result<String, Diagnostic> {
    let mut command = tools.command("llvm-dis")?;
    let ir = execute(command.arg(file).args(["-o", "-"]), &[], cancel)?.succeeded()?.text();
    // The summary for a thin link would name functions that a slice of the module lacks.
    Ok(ir.split("\n^0 = ").next().unwrap_or(&ir).into())
}

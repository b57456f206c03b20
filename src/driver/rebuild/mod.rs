//! Making a program again from the commands of its build, with a change or with what following it needs.

mod cargo;
mod link;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::compiler::Change;
use crate::project::{Crate, Program, Recipe, failure, name_of};
use crate::syntax::disassembly::Disassembly;
use crate::text::Diagnostic;
use crate::toolchain::{Cancel, Scratch, Toolchain, execute};
pub use cargo::{PRINTED, Purpose, recompile};
pub use link::{compiler_with, relink};

/// A file that lasts as long as this does.
pub struct Rebuilt {
    pub file: PathBuf,
    _scratch: Scratch,
}

/// What the user's build would give with the change. It has its symbols, even where theirs is stripped.
pub fn rebuild(program: &Program, change: &Change, cancel: &Cancel) -> Result<Rebuilt, Diagnostic> {
    let scratch = Scratch::new()?;
    let file = match &program.recipe {
        Recipe::Link(recipe) => link::rebuild(recipe, change, &program.file, scratch.path(), cancel)?,
        Recipe::Crates(crates) => cargo::rebuild(crates, change, scratch.path(), cancel)?,
    };
    Ok(Rebuilt { file, _scratch: scratch })
}

/// Only that crate is compiled again.
pub fn rebuild_crate(krate: &Crate, change: &Change, cancel: &Cancel) -> Result<Rebuilt, Diagnostic> {
    let scratch = Scratch::new()?;
    let file = cargo::rebuild(std::slice::from_ref(krate), change, scratch.path(), cancel)?;
    Ok(Rebuilt { file, _scratch: scratch })
}

fn objdump(file: &Path, tools: &Toolchain, cancel: &Cancel) -> Result<String, Diagnostic> {
    let absolute = std::path::absolute(file).map_err(|error| failure(file, "find it", &error))?;
    let mut command = tools.command("llvm-objdump")?;
    command.args(["--syms", "--disassemble", "--no-show-raw-insn"]).arg(absolute);
    let finished = execute(&mut command, &[], cancel)?.succeeded();
    Ok(finished.map_err(|error| error.inside(&name_of(file), "in disassembling it"))?.text())
}

pub fn disassemble(file: &Path, tools: &Toolchain, cancel: &Cancel) -> Result<Disassembly, Diagnostic> {
    Ok(Disassembly::read(&objdump(file, tools, cancel)?))
}

/// The program as the user's build has made it.
pub fn as_built(program: &Program, tools: &Toolchain, cancel: &Cancel) -> Result<Arc<Disassembly>, Diagnostic> {
    let write = |folder: &Path| {
        let mut printed = objdump(&program.file, tools, cancel)?;
        if is_stripped(&printed) {
            printed = objdump(&rebuild(program, &Change::default(), cancel)?.file, tools, cancel)?;
        }
        fs::write(folder.join("code"), printed).map_err(|error| failure(folder, "keep the cache here", &error))
    };
    if let Some(known) = program.disassembly.get() {
        return Ok(known.clone());
    }
    let file =
        program.home.kept(&format!("code of {}", program.file.display()), &program.version(), write)?.join("code");
    let printed = fs::read_to_string(&file).map_err(|error| failure(&file, "read it", &error))?;
    Ok(program.disassembly.get_or_init(|| Disassembly::read(&printed).into()).clone())
}

fn is_stripped(printed: &str) -> bool {
    !printed.lines().take_while(|line| !line.starts_with("Disassembly of")).any(|line| line.contains(" F "))
}

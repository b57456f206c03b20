//! What clang, rustc and llc are each asked to do, and what they share in doing it.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::FileOverlay;
use crate::compile::LineTables;
use crate::project::{Invocation, paths_in};
use crate::text::Diagnostic;
use crate::toolchain::{Cancel, Expected, Finished, execute};

/// Without this, an instruction with no line would seem to have that of the one before.
pub const UNKNOWN_LOCATIONS: &str = "-use-unknown-locations=Enable";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Product {
    Assembly,
    Object,
}

/// Where a compile starts.
#[derive(Clone, Copy)]
pub enum Start<'a> {
    Source,
    FrontIr(&'a str),
    OptimisedIr(&'a str),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    OptimisedIr,
    Assembly,
}

/// One run of a part of the user's command.
#[derive(Clone)]
pub struct CompileStep<'a> {
    pub start: Start<'a>,
    pub goal: Goal,
    pub lines: LineTables,
    /// For LLVM, after the user's own.
    pub options: Vec<String>,
}

impl CompileStep<'_> {
    /// The functions whose code the compiler is told to print. None where it is not told to leave any out.
    pub fn printed_functions(&self) -> Option<Vec<&str>> {
        let list = self.options.iter().find_map(|option| option.strip_prefix("-filter-print-funcs="))?;
        Some(list.split(',').collect())
    }
}

pub struct Output {
    pub code: String,
    /// What it wrote on standard error.
    pub log: String,
}

/// What a compile's result depends on, beside the compiler's version.
#[derive(Clone, Default)]
pub struct CompileInputs {
    pub words: Vec<String>,
    /// The source, and all that it includes.
    pub sources: Vec<PathBuf>,
    /// Such as the compiler, a profile or a library.
    pub other_files: Vec<PathBuf>,
    /// False where the compile may read more, which cannot be listed.
    pub is_complete: bool,
    /// For the C family: the source as the compiler proper sees it, with the definition of each macro.
    pub preprocessed: String,
}

impl CompileInputs {
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.sources.iter().chain(&self.other_files)
    }
}

/// What stands for a GPU's part of a HIP file.
#[derive(Clone, Copy)]
pub enum DeviceCode<'a> {
    Object(&'a [u8]),
    /// The compiler's own, with these options for LLVM.
    Options(&'a [String]),
}

/// What differs between clang, rustc and llc.
pub trait CompilerAdapter: Send + Sync {
    /// What the user's own command writes, with these options for LLVM.
    fn product(&self, product: Product, options: &[String], cancel: &Cancel) -> Result<Vec<u8>, Diagnostic>;

    /// The IR before any pass.
    fn front_ir(&self, lines: LineTables, cancel: &Cancel) -> Result<String, Diagnostic>;

    /// The same compiler under another invocation, and with one file read from elsewhere.
    fn varied(
        &self,
        invocation: Invocation,
        file_overlay: Option<FileOverlay>,
        cancel: &Cancel,
    ) -> Result<Box<dyn CompilerAdapter>, Diagnostic>;

    fn run(&self, step: &CompileStep<'_>, cancel: &Cancel) -> Result<Output, Diagnostic>;

    fn assemble(&self, assembly: &str, triple: &str, cancel: &Cancel) -> Result<Vec<u8>, Diagnostic>;

    /// What the user's command leaves to the link, where it starts from this IR.
    fn bitcode_for_a_link(&self, _front_ir: &str, _cancel: &Cancel) -> Result<Vec<u8>, Diagnostic> {
        Err(Diagnostic::plain("only clang compiles IR for a link"))
    }

    /// The object that the user's own command writes for a HIP file. None for any other.
    fn with_host_code(&self, _device: DeviceCode<'_>, _cancel: &Cancel) -> Result<Option<Vec<u8>>, Diagnostic> {
        Ok(None)
    }

    fn compile_inputs(&self, cancel: &Cancel) -> Result<CompileInputs, Diagnostic>;

    /// The folders whose headers the command takes for the system's.
    fn system_folders(&self) -> Vec<PathBuf> {
        Vec::new()
    }

    /// rustc's own form of each function, which the generic ones have too. Empty for another compiler.
    fn rust_mir(&self, _cancel: &Cancel) -> Result<String, Diagnostic> {
        Ok(String::new())
    }

    /// The flags that bring `option` to LLVM.
    fn flags_for(&self, option: &str) -> Vec<String>;

    /// The options that the user's flags give LLVM.
    fn llvm_options(&self) -> Vec<String>;

    /// The flags that make `llc` generate code as the user's command does.
    fn llc_flags(&self) -> Vec<String>;

    fn has_debug_info(&self) -> bool;

    /// Whether the code is made when the program is linked.
    fn leaves_code_to_the_link(&self) -> bool {
        false
    }
}

/// Runs a compiler where the invocation says.
pub fn run(
    mut command: Command,
    invocation: &Invocation,
    input: &str,
    cancel: &Cancel,
) -> Result<Finished, Diagnostic> {
    if let Some(folder) = &invocation.folder {
        command.current_dir(folder);
    }
    command.envs(invocation.environment.iter().cloned());
    execute(&mut command, input.as_bytes(), cancel)?.succeeded()
}

impl From<Product> for Expected {
    fn from(product: Product) -> Self {
        if product == Product::Object { Self::Object } else { Self::Assembly }
    }
}

/// Makes LLVM log the passes of its back end.
pub const LIST_BACK_END_PASSES: &str = "-debug-pass=Arguments";

impl Output {
    /// The lines of the log that `LIST_BACK_END_PASSES` has asked for.
    pub fn back_end_passes(&self) -> String {
        self.log.split_inclusive('\n').filter(|line| line.starts_with("Pass Arguments:")).collect()
    }
}

impl From<Finished> for Output {
    fn from(mut finished: Finished) -> Self {
        Self { log: std::mem::take(&mut finished.stderr), code: finished.text() }
    }
}

/// The files that a rule of `make`'s depends on.
pub fn prerequisites(rule: &str, invocation: &Invocation) -> Vec<PathBuf> {
    // No path holds a NUL, so it can stand for an escaped space.
    let joined = rule.replace("\\\n", " ").replace("\\ ", "\0");
    let first_rule = joined.lines().next().unwrap_or("");
    let (_, names) = first_rule.split_once(": ").unwrap_or_default();
    let unescaped = |name: &str| name.replace('\0', " ").replace("\\#", "#").replace("$$", "$");
    // The source's own name may not be text.
    let is_source =
        |name: &String| Path::new(name).file_name() == Path::new(&*invocation.file.to_string_lossy()).file_name();
    let path = |name: String| {
        let path = invocation.resolve(&name);
        if !path.exists() && is_source(&name) { invocation.file.clone() } else { path }
    };
    names.split_whitespace().map(unescaped).map(path).collect()
}

/// The files that flags name, such as a profile or a plugin.
pub fn files_among(flags: &[String], invocation: &Invocation) -> Vec<PathBuf> {
    let values = flags.iter().flat_map(|flag| paths_in(flag.trim_start_matches('@')));
    values.map(|value| invocation.resolve(value)).filter(|path| path.is_file()).collect()
}

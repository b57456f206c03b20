//! Clang, which can take back the IR that it wrote.

use std::path::PathBuf;
use std::process::Command;

use xxhash_rust::xxh3::xxh3_128;

use super::{Goal, Ingredients, Job, Output, Product, Route, StandIn, Start, files_among, prerequisites, run};
use crate::compile::{Cc1, LineTables};
use crate::project::{Recipe, failure};
use crate::target::Architecture;
use crate::text::Diagnostic;
use crate::toolchain::{Cancel, Scratch, Toolchain, execute};

/// A build's command may also link, and -Werror would make errors of the flags for that.
const QUIET: &str = "-Qunused-arguments";

/// With any of these, the compile reads precompiled code, and clang does not list all that went into it.
const PRECOMPILED_INPUTS: [&str; 5] =
    ["-fmodule-file", "-fprebuilt-module-path", "-fmodules", "-include-pch", "-fimplicit-module-maps"];

pub struct Clang {
    recipe: Recipe,
    tools: Toolchain,
    cc1: Cc1,
    /// Held for as long as the flags name it.
    _stand_in: Option<StandIn>,
}

/// Leaves out the flags of another compiler's that clang refuses, and says which those were.
pub fn without_foreign_flags(mut recipe: Recipe, tools: &Toolchain, cancel: &Cancel) -> Result<Recipe, Diagnostic> {
    let mut command = tools.command("clang")?;
    command.arg("-###").args(&recipe.flags).arg("-S").arg(&recipe.file).current_dir(recipe.resolve("."));
    let printed = execute(&mut command, &[], cancel)?.stderr;
    let errors: Vec<_> = printed.lines().filter(|line| !line.starts_with(' ') && line.contains("error: ")).collect();
    let is_refused = |flag: &String| {
        let (option, value) = flag.split_once('=').unwrap_or((flag, flag));
        let names_both = |line: &str| line.contains(&format!("'{value}'")) && line.contains(&format!("'{option}="));
        // Without its target the answer would be about another processor.
        let is_dispensable = ["-f", "-m", "-g", "--param"].iter().any(|start| flag.starts_with(start));
        is_dispensable && errors.iter().any(|line| line.contains(&format!("'{flag}'")) || names_both(line))
    };
    let (refused, kept): (Vec<_>, Vec<_>) = recipe.flags.into_iter().partition(is_refused);
    recipe.flags = kept;
    if !refused.is_empty() {
        recipe.notes.push(format!("clang does not take {}, which was left out.", refused.join(" ")));
    }
    Ok(recipe)
}

impl Clang {
    pub fn new(recipe: Recipe, tools: Toolchain, cancel: &Cancel) -> Result<Self, Diagnostic> {
        let mut command = tools.command("clang")?;
        command.args(["-###", QUIET]).args(&recipe.flags).arg("-S").arg(&recipe.file).args(["-o", "-"]);
        let printed = run(command, &recipe, "", cancel)?.stderr;
        // Some releases print their errors here and still succeed.
        let errors: Vec<_> =
            printed.lines().filter(|line| !line.starts_with(' ') && line.contains("error: ")).collect();
        match Cc1::read(&printed, tools.release()) {
            Some(cc1) if errors.is_empty() => Ok(Self { recipe, tools, cc1, _stand_in: None }),
            _ => {
                let cause = format!("clang does not compile it with these flags\n{}", errors.join("\n"));
                Err(Diagnostic::new(&recipe.file.to_string_lossy(), cause).of_a_tool())
            }
        }
    }

    /// None if it compiles for that processor already.
    pub fn flag_for_processor(&self, processor: &str) -> Option<String> {
        let is_chosen_by_device = self.recipe.flags.iter().any(|flag| flag.starts_with("--offload-arch="));
        if self.cc1.processor() == Some(processor) || is_chosen_by_device {
            return None;
        }
        let triple = self.cc1.triple();
        let goes_by_march = Architecture::of(triple) == Architecture::X86 || triple.starts_with("mips");
        Some(format!("{}={processor}", if goes_by_march || triple.starts_with("s390") { "-march" } else { "-mcpu" }))
    }

    fn cc1_on_source(&self, lines: LineTables) -> Command {
        let mut command = Command::new(&self.cc1.program);
        command.args(self.cc1.flags(lines)).args(["-x", &self.cc1.language]).arg(&self.recipe.file);
        command
    }
}

impl Route for Clang {
    fn product(&self, product: Product, options: &[String], cancel: &Cancel) -> Result<Vec<u8>, Diagnostic> {
        let scratch = Scratch::new()?;
        let mut command = self.tools.command("clang")?;
        command.arg(QUIET).args(&self.recipe.flags).args(options.iter().flat_map(|option| self.flags_for(option)));
        command.arg(if product == Product::Object { "-c" } else { "-S" }).arg(&self.recipe.file).args(["-o", "-"]);
        if self.cc1.stops_at_ir && product == Product::Assembly {
            // A fat object has assembly too, which the link throws away.
            command.arg("-emit-llvm");
        }
        command.env("TMPDIR", scratch.path());
        Ok(run(command, &self.recipe, "", cancel)?.stdout)
    }

    fn front_ir(&self, lines: LineTables, cancel: &Cancel) -> Result<String, Diagnostic> {
        let mut command = self.cc1_on_source(lines);
        command.args(["-emit-llvm", "-disable-llvm-passes", "-o", "-"]);
        Ok(run(command, &self.recipe, "", cancel)?.text())
    }

    fn varied(
        &self,
        mut recipe: Recipe,
        stand_in: Option<StandIn>,
        cancel: &Cancel,
    ) -> Result<Box<dyn Route>, Diagnostic> {
        if let Some(stand_in) = &stand_in {
            let pair = format!("{};{}", stand_in.original.display(), stand_in.copy().display());
            recipe.flags.extend(["-Xclang", "-remap-file", "-Xclang", &pair].map(String::from));
        }
        Ok(Box::new(Self { _stand_in: stand_in, ..Self::new(recipe, self.tools.clone(), cancel)? }))
    }

    fn run(&self, job: &Job<'_>, cancel: &Cancel) -> Result<Output, Diagnostic> {
        let mut command = Command::new(&self.cc1.program);
        let input = match job.start {
            Start::Source => {
                command = self.cc1_on_source(job.lines);
                ""
            }
            Start::FrontIr(ir) | Start::OptimisedIr(ir) => {
                command.args(self.cc1.flags_for_ir(job.lines));
                ir
            }
        };
        if matches!(job.start, Start::OptimisedIr(_)) {
            command.arg("-disable-llvm-passes");
        }
        command.args(job.options.iter().flat_map(|option| self.flags_for(option)));
        command.args([if job.goal == Goal::Assembly { "-S" } else { "-emit-llvm" }, "-o", "-"]);
        Ok(run(command, &self.recipe, input, cancel)?.into())
    }

    fn assemble(&self, assembly: &str, _triple: &str, cancel: &Cancel) -> Result<Vec<u8>, Diagnostic> {
        let mut command = Command::new(&self.cc1.program);
        command.args(["-cc1as", "-filetype", "obj"]).args(self.cc1.assembler_flags()).args(["-o", "-", "-"]);
        Ok(run(command, &self.recipe, assembly, cancel)?.stdout)
    }

    fn ingredients(&self, cancel: &Cancel) -> Result<Ingredients, Diagnostic> {
        let scratch = Scratch::new()?;
        let rule = scratch.path().join("rule");
        let mut command = self.cc1_on_source(LineTables::AsGiven);
        command.args(["-E", "-dD", "-o", "-", "-w", "-sys-header-deps", "-MT", "all", "-dependency-file"]).arg(&rule);
        let preprocessed = run(command, &self.recipe, "", cancel)?.text();
        let rule = std::fs::read(&rule).map_err(|error| failure(&rule, "read it", &error))?;
        let mut words = [self.cc1.flags(LineTables::AsGiven), vec![self.cc1.language.clone()]].concat();
        let mut other_files = files_among(&words, &self.recipe);
        other_files.push(self.cc1.program.clone().into());
        let is_complete = !words.iter().any(|word| PRECOMPILED_INPUTS.iter().any(|start| word.starts_with(start)));
        // The text has what no file shows, such as the value of __TIMESTAMP__.
        words.push(xxh3_128(preprocessed.as_bytes()).to_string());
        let sources = prerequisites(&String::from_utf8_lossy(&rule), &self.recipe);
        Ok(Ingredients { words, sources, other_files, is_complete, preprocessed })
    }

    fn system_folders(&self) -> Vec<PathBuf> {
        self.cc1.system_folders().map(|folder| self.recipe.resolve(folder)).collect()
    }

    fn flags_for(&self, option: &str) -> Vec<String> {
        match option.strip_prefix("-pass-remarks") {
            // clang prints only the remarks that its own flags ask for.
            Some(rest) => vec![format!("-Rpass{rest}")],
            None => vec!["-mllvm".into(), option.into()],
        }
    }

    fn llvm_options(&self) -> Vec<String> {
        self.cc1.llvm_options()
    }

    fn llc_flags(&self) -> Vec<String> {
        self.cc1.llc_flags()
    }

    fn has_debug_info(&self) -> bool {
        self.cc1.has_debug_info()
    }

    fn leaves_code_to_the_link(&self) -> bool {
        self.cc1.stops_at_ir
    }
}

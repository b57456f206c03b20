//! Clang, which can take back the IR that it wrote.

use std::path::PathBuf;
use std::process::Command;

use xxhash_rust::xxh3::xxh3_128;

use super::FileOverlay;
use super::adapter::{
    CompileInputs, CompileStep, CompilerAdapter, DeviceCode, Goal, Output, Product, Start, files_among, prerequisites,
    run,
};
use crate::compile::{Cc1, LineTables};
use crate::project::{Invocation, failure};
use crate::target::Architecture;
use crate::text::Diagnostic;
use crate::toolchain::{Cancel, Scratch, Toolchain, execute};

/// A build's command may also link, and -Werror would make errors of the flags for that.
const QUIET: &str = "-Qunused-arguments";

/// With any of these, the compile reads precompiled code, and clang does not list all that went into it.
const PRECOMPILED_INPUTS: [&str; 5] =
    ["-fmodule-file", "-fprebuilt-module-path", "-fmodules", "-include-pch", "-fimplicit-module-maps"];

pub struct Clang {
    invocation: Invocation,
    tools: Toolchain,
    cc1: Cc1,
    /// Held for as long as the flags name it.
    _file_overlay: Option<FileOverlay>,
}

/// Leaves out the flags of another compiler's that clang refuses, and says which those were.
pub fn without_foreign_flags(
    mut invocation: Invocation,
    tools: &Toolchain,
    cancel: &Cancel,
) -> Result<Invocation, Diagnostic> {
    let mut command = tools.command("clang")?;
    command.arg("-###").args(&invocation.flags).arg("-S").arg(&invocation.file).current_dir(invocation.resolve("."));
    let printed = execute(&mut command, &[], cancel)?.stderr;
    let errors: Vec<_> = printed.lines().filter(|line| !line.starts_with(' ') && line.contains("error: ")).collect();
    let is_refused = |flag: &String| {
        let (option, value) = flag.split_once('=').unwrap_or((flag, flag));
        let names_both = |line: &str| line.contains(&format!("'{value}'")) && line.contains(&format!("'{option}="));
        // Without its target the answer would be about another processor.
        let is_dispensable = ["-f", "-m", "-g", "--param"].iter().any(|start| flag.starts_with(start));
        is_dispensable && errors.iter().any(|line| line.contains(&format!("'{flag}'")) || names_both(line))
    };
    let (refused, kept): (Vec<_>, Vec<_>) = invocation.flags.into_iter().partition(is_refused);
    invocation.flags = kept;
    if !refused.is_empty() {
        invocation.notes.push(format!("clang does not take {}, which was left out.", refused.join(" ")));
    }
    Ok(invocation)
}

impl Clang {
    pub fn new(invocation: Invocation, tools: Toolchain, cancel: &Cancel) -> Result<Self, Diagnostic> {
        let mut command = tools.command("clang")?;
        command.args(["-###", QUIET]).args(&invocation.flags).arg("-S").arg(&invocation.file).args(["-o", "-"]);
        let printed = run(command, &invocation, "", cancel)?.stderr;
        // Some releases print their errors here and still succeed.
        let errors: Vec<_> =
            printed.lines().filter(|line| !line.starts_with(' ') && line.contains("error: ")).collect();
        match Cc1::read(&printed, tools.release()) {
            Some(cc1) if errors.is_empty() => Ok(Self { invocation, tools, cc1, _file_overlay: None }),
            _ => {
                let cause = format!("clang does not compile it with these flags\n{}", errors.join("\n"));
                Err(Diagnostic::new(&invocation.file.to_string_lossy(), cause).of_a_tool(errors.join("\n")))
            }
        }
    }

    /// None if it compiles for that processor already.
    pub fn flag_for_processor(&self, processor: &str) -> Option<String> {
        let is_chosen_by_device = self.invocation.flags.iter().any(|flag| flag.starts_with("--offload-arch="));
        if self.cc1.processor() == Some(processor) || is_chosen_by_device {
            return None;
        }
        let triple = self.cc1.triple();
        let goes_by_march = Architecture::of(triple) == Architecture::X86 || triple.starts_with("mips");
        Some(format!("{}={processor}", if goes_by_march || triple.starts_with("s390") { "-march" } else { "-mcpu" }))
    }

    fn cc1_on_source(&self, lines: LineTables) -> Command {
        let mut command = Command::new(&self.cc1.program);
        command.args(self.cc1.flags(lines)).args(["-x", &self.cc1.language]).arg(&self.invocation.file);
        command
    }
}

impl CompilerAdapter for Clang {
    fn product(&self, product: Product, options: &[String], cancel: &Cancel) -> Result<Vec<u8>, Diagnostic> {
        let scratch = Scratch::new()?;
        let mut command = self.tools.command("clang")?;
        command.arg(QUIET).args(&self.invocation.flags).args(options.iter().flat_map(|option| self.flags_for(option)));
        command.arg(if product == Product::Object { "-c" } else { "-S" }).arg(&self.invocation.file).args(["-o", "-"]);
        if self.cc1.stops_at_ir && product == Product::Assembly {
            // A fat object has assembly too, which the link throws away.
            command.arg("-emit-llvm");
        }
        command.env("TMPDIR", scratch.path());
        Ok(run(command, &self.invocation, "", cancel)?.stdout)
    }

    fn front_ir(&self, lines: LineTables, cancel: &Cancel) -> Result<String, Diagnostic> {
        let mut command = self.cc1_on_source(lines);
        command.args(["-emit-llvm", "-disable-llvm-passes", "-o", "-"]);
        Ok(run(command, &self.invocation, "", cancel)?.text())
    }

    fn varied(
        &self,
        mut invocation: Invocation,
        file_overlay: Option<FileOverlay>,
        cancel: &Cancel,
    ) -> Result<Box<dyn CompilerAdapter>, Diagnostic> {
        if let Some(file_overlay) = &file_overlay {
            for original in &file_overlay.originals {
                let pair = format!("{};{}", original.display(), file_overlay.mirrored(original).display());
                invocation.flags.extend(["-Xclang", "-remap-file", "-Xclang", &pair].map(String::from));
            }
        }
        Ok(Box::new(Self { _file_overlay: file_overlay, ..Self::new(invocation, self.tools.clone(), cancel)? }))
    }

    fn run(&self, step: &CompileStep<'_>, cancel: &Cancel) -> Result<Output, Diagnostic> {
        let mut command = Command::new(&self.cc1.program);
        let input = match step.start {
            Start::Source => {
                command = self.cc1_on_source(step.lines);
                ""
            }
            Start::FrontIr(ir) | Start::OptimisedIr(ir) => {
                command.args(self.cc1.flags_for_ir(step.lines));
                ir
            }
        };
        if matches!(step.start, Start::OptimisedIr(_)) {
            command.arg("-disable-llvm-passes");
        }
        command.args(step.options.iter().flat_map(|option| self.flags_for(option)));
        command.args([if step.goal == Goal::Assembly { "-S" } else { "-emit-llvm" }, "-o", "-"]);
        Ok(run(command, &self.invocation, input, cancel)?.into())
    }

    fn assemble(&self, assembly: &str, _triple: &str, cancel: &Cancel) -> Result<Vec<u8>, Diagnostic> {
        let mut command = Command::new(&self.cc1.program);
        command.args(["-cc1as", "-filetype", "obj"]).args(self.cc1.assembler_flags()).args(["-o", "-", "-"]);
        Ok(run(command, &self.invocation, assembly, cancel)?.stdout)
    }

    fn bitcode_for_a_link(&self, front_ir: &str, cancel: &Cancel) -> Result<Vec<u8>, Diagnostic> {
        let mut command = Command::new(&self.cc1.program);
        command.args(self.cc1.flags_for_ir(LineTables::ForFollowing)).args(["-emit-llvm-bc", "-o", "-"]);
        Ok(run(command, &self.invocation, front_ir, cancel)?.stdout)
    }

    fn with_host_code(&self, device: DeviceCode<'_>, cancel: &Cancel) -> Result<Option<Vec<u8>>, Diagnostic> {
        let Some(flags) = &self.invocation.flags_with_host else { return Ok(None) };
        let scratch = Scratch::new()?;
        let object = scratch.path().join("object.o");
        let mut command = self.tools.command("clang")?;
        command.args(["-###", QUIET]).args(flags).arg("-c").arg(&self.invocation.file).arg("-o").arg(&object);
        command.env("TMPDIR", scratch.path());
        let printed = run(command, &self.invocation, "", cancel)?.stderr;
        for job in printed.lines().filter(|line| line.starts_with(" \"")).filter_map(shlex::split) {
            let value = |flag: &str| job.get(job.iter().position(|word| word == flag)? + 1).map(String::as_str);
            let is_for_the_device =
                value("-triple") == Some(self.cc1.triple()) && value("-target-cpu") == self.cc1.processor();
            let output = self.invocation.resolve(value("-o").unwrap_or(""));
            // With -###, clang names its temporary folders and does not make them.
            let made =
                output.parent().filter(|it| it.starts_with(scratch.path())).map_or(Ok(()), std::fs::create_dir_all);
            made.map_err(|error| failure(&output, "write it", &error))?;
            let mut command = Command::new(&job[0]);
            command.args(&job[1..]);
            match device {
                DeviceCode::Object(bytes) if is_for_the_device => {
                    std::fs::write(&output, bytes).map_err(|error| failure(&output, "write it", &error))?;
                    continue;
                }
                DeviceCode::Options(options) if is_for_the_device => {
                    command.args(options.iter().flat_map(|option| self.flags_for(option)));
                }
                _ => {}
            }
            run(command, &self.invocation, "", cancel)?;
        }
        std::fs::read(&object)
            .map(Some)
            .map_err(|error| failure(&self.invocation.file, "read what clang made of it", &error))
    }

    fn compile_inputs(&self, cancel: &Cancel) -> Result<CompileInputs, Diagnostic> {
        let scratch = Scratch::new()?;
        let rule = scratch.path().join("rule");
        let mut command = self.cc1_on_source(LineTables::AsGiven);
        command.args(["-E", "-dD", "-o", "-", "-w", "-sys-header-deps", "-MT", "all", "-dependency-file"]).arg(&rule);
        let preprocessed = run(command, &self.invocation, "", cancel)?.text();
        let rule = std::fs::read(&rule).map_err(|error| failure(&rule, "read it", &error))?;
        let mut words = [self.cc1.flags(LineTables::AsGiven), vec![self.cc1.language.clone()]].concat();
        let mut other_files = files_among(&words, &self.invocation);
        other_files.push(self.cc1.program.clone().into());
        let is_complete = !words.iter().any(|word| PRECOMPILED_INPUTS.iter().any(|start| word.starts_with(start)));
        // The text has what no file shows, such as the value of __TIMESTAMP__.
        words.push(xxh3_128(preprocessed.as_bytes()).to_string());
        let sources = prerequisites(&String::from_utf8_lossy(&rule), &self.invocation);
        Ok(CompileInputs { words, sources, other_files, is_complete, preprocessed })
    }

    fn system_folders(&self) -> Vec<PathBuf> {
        self.cc1.system_folders().map(|folder| self.invocation.resolve(folder)).collect()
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

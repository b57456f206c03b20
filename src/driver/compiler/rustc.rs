//! rustc, which cannot take IR back. Changed IR goes on through `opt` and `llc` of its LLVM's release.

use std::process::Command;

use super::FileOverlay;
use super::adapter::{
    CompileInputs, CompileStep, CompilerAdapter, Goal, Output, Product, Start, UNKNOWN_LOCATIONS, files_among,
    prerequisites, run,
};
use crate::compile::LineTables;
use crate::project::{Invocation, failure};
use crate::syntax::rustc_log::{MESSAGES_AS_JSON, with_messages_last};
use crate::text::Diagnostic;
use crate::toolchain::{Cancel, RustcVersion, Scratch, ToolchainChoice, lossy};

/// The variable that lets a stable rustc take unstable options.
const UNLOCK: &str = "RUSTC_BOOTSTRAP";

/// Minor versions of Rust.
const FIRST_WITH_VERBOSE_ASSEMBLY: u32 = 81;
const FIRST_STABLE_WITH_V0_MANGLING: u32 = 97;

pub struct Rustc {
    pub invocation: Invocation,
    pub version: RustcVersion,
    pub choice: ToolchainChoice,
    pub file_overlay: Option<FileOverlay>,
}

impl Rustc {
    /// The values of a codegen option, in any of its spellings.
    fn values<'r>(&'r self, option: &'r str) -> impl Iterator<Item = &'r str> {
        let settings =
            self.invocation.flags.iter().map(|flag| flag.trim_start_matches("--codegen=").trim_start_matches("-C"));
        settings.filter_map(move |setting| setting.strip_prefix(option)?.strip_prefix('='))
    }

    fn level(&self) -> &str {
        let is_optimised = self.invocation.flags.iter().any(|flag| flag == "-O");
        self.values("opt-level").last().unwrap_or(if is_optimised { "3" } else { "0" })
    }

    /// What rustc writes for `--emit=KIND`, and its log.
    fn emit(
        &self,
        kind: &str,
        lines: LineTables,
        more: &[String],
        cancel: &Cancel,
    ) -> Result<(Vec<u8>, String), Diagnostic> {
        // rustc keeps its own temporary files beside its output.
        let scratch = Scratch::new()?;
        let written = scratch.path().join("out");
        let mut command = Command::new(&self.invocation.rustc[0]);
        command.args(&self.invocation.rustc[1..]);
        if kind == "asm" && more.iter().any(|flag| flag.ends_with(UNKNOWN_LOCATIONS)) {
            self.ask_for_block_names(&mut command);
        }
        if lines == LineTables::AsGiven {
            command.args(&self.invocation.flags);
        } else {
            command.args(self.invocation.flags.iter().filter(|flag| *flag != "-g")).arg("-Cdebuginfo=line-tables-only");
        }
        let unmirror = |file_overlay: &FileOverlay| format!("--remap-path-prefix={}=/", file_overlay.root().display());
        command.args(self.file_overlay.as_ref().map(unmirror));
        if lines == LineTables::ForFollowing && kind == "asm" {
            // rustc keeps the names of values and blocks only if it has IR to write.
            command.arg(format!("--emit=llvm-bc={}", scratch.path().join("named").display()));
        }
        let has_llvms_log = more.iter().any(|flag| flag.starts_with("-Cllvm-args=-print"));
        if has_llvms_log {
            command.arg(MESSAGES_AS_JSON);
        }
        command.args(more).arg(format!("--emit={kind}")).arg(&self.invocation.file).arg("-o").arg(&written);
        let mut log = run(command, &self.invocation, "", cancel)?.stderr;
        if has_llvms_log {
            log = with_messages_last(&log).map_err(|error| {
                failure(&self.invocation.file, "tell rustc's messages from LLVM's log", &error.into())
            })?;
        }
        // LLVM would go on with its default processor.
        if let Some(warning) = log.lines().find(|line| line.contains("is not a recognized processor")) {
            return Err(Diagnostic::new(
                &self.invocation.file.to_string_lossy(),
                warning.replace(" (ignoring processor)", ""),
            ));
        }
        let bytes = std::fs::read(&written)
            .map_err(|error| failure(&self.invocation.file, "read what rustc made of it", &error))?;
        Ok((bytes, log))
    }

    fn emit_text(&self, kind: &str, lines: LineTables, more: &[String], cancel: &Cancel) -> Result<Output, Diagnostic> {
        let (bytes, log) = self.emit(kind, lines, more, cancel)?;
        Ok(Output { code: lossy(bytes), log })
    }

    /// Has the assembly name its blocks, as clang's does. The option is unstable, and changes no instruction.
    fn ask_for_block_names(&self, command: &mut Command) {
        let minor = self.version.release.split('.').nth(1).and_then(|minor| minor.parse().ok()).unwrap_or(0);
        // With either of these, it is not known which mangling the user's own compile has.
        let has_coverage = self.invocation.flags.iter().any(|flag| flag.contains("instrument-coverage"));
        let sets_the_lock =
            self.invocation.environment.iter().any(|(name, _)| name == UNLOCK) || std::env::var_os(UNLOCK).is_some();
        if minor < FIRST_WITH_VERBOSE_ASSEMBLY || has_coverage || sets_the_lock {
            return;
        }
        let is_unlocked = ["nightly", "dev"].iter().any(|channel| self.version.release.ends_with(channel));
        command.env(UNLOCK, "1").arg("-Zverbose-asm");
        // An unlocked rustc has the nightly's mangling. The user's own choice comes later, and so still counts.
        if !is_unlocked && minor < FIRST_STABLE_WITH_V0_MANGLING {
            command.args(["-Zunstable-options", "-Csymbol-mangling-version=legacy"]);
        }
    }

    fn flags_for_all(&self, options: &[String]) -> Vec<String> {
        options.iter().flat_map(|option| self.flags_for(option)).collect()
    }

    fn tool(&self, tool: &str) -> Result<Command, Diagnostic> {
        self.choice.require(tool, Some(self.version.llvm))?.command(tool)
    }

    fn optimise(&self, ir: &str, options: &[String], cancel: &Cancel) -> Result<Output, Diagnostic> {
        let mut command = self.tool("opt")?;
        command.arg(format!("-O{}", self.level())).args(self.llvm_options()).args(options).arg("-S");
        Ok(run(command, &self.invocation, ir, cancel)?.into())
    }

    fn generate(&self, ir: &str, options: &[String], cancel: &Cancel) -> Result<Output, Diagnostic> {
        let mut command = self.tool("llc")?;
        command.args(self.llc_flags()).args(options).args(["-o", "-"]);
        Ok(run(command, &self.invocation, ir, cancel)?.into())
    }
}

impl CompilerAdapter for Rustc {
    fn product(&self, product: Product, options: &[String], cancel: &Cancel) -> Result<Vec<u8>, Diagnostic> {
        let kind = if product == Product::Object { "obj" } else { "asm" };
        Ok(self.emit(kind, LineTables::AsGiven, &self.flags_for_all(options), cancel)?.0)
    }

    fn front_ir(&self, lines: LineTables, cancel: &Cancel) -> Result<String, Diagnostic> {
        Ok(self.emit_text("llvm-ir", lines, &["-Cno-prepopulate-passes".into()], cancel)?.code)
    }

    fn varied(
        &self,
        mut invocation: Invocation,
        file_overlay: Option<FileOverlay>,
        _: &Cancel,
    ) -> Result<Box<dyn CompilerAdapter>, Diagnostic> {
        if let Some(file_overlay) = &file_overlay {
            file_overlay.link_surroundings()?;
            let root = invocation.resolve(".").join(&invocation.file);
            invocation.file =
                file_overlay.mirrored(&root.canonicalize().map_err(|error| failure(&root, "find it", &error))?);
        }
        Ok(Box::new(Self { invocation, version: self.version.clone(), choice: self.choice.clone(), file_overlay }))
    }

    fn run(&self, step: &CompileStep<'_>, cancel: &Cancel) -> Result<Output, Diagnostic> {
        match (step.start, step.goal) {
            (Start::Source, Goal::Assembly) => {
                self.emit_text("asm", step.lines, &self.flags_for_all(&step.options), cancel)
            }
            (Start::Source, Goal::OptimisedIr) => {
                self.emit_text("llvm-ir", step.lines, &self.flags_for_all(&step.options), cancel)
            }
            (Start::FrontIr(ir), Goal::OptimisedIr) => self.optimise(ir, &step.options, cancel),
            (Start::FrontIr(ir), Goal::Assembly) => {
                self.generate(&self.optimise(ir, &step.options, cancel)?.code, &step.options, cancel)
            }
            (Start::OptimisedIr(ir), Goal::OptimisedIr) => Ok(Output { code: ir.into(), log: String::new() }),
            (Start::OptimisedIr(ir), Goal::Assembly) => self.generate(ir, &step.options, cancel),
        }
    }

    fn assemble(&self, assembly: &str, triple: &str, cancel: &Cancel) -> Result<Vec<u8>, Diagnostic> {
        let mut command = self.tool("llvm-mc")?;
        command.args(["-filetype=obj", "-o", "-"]).arg(format!("-triple={triple}"));
        command.args(self.values("target-cpu").last().map(|name| format!("-mcpu={name}")));
        command.args(self.values("target-feature").map(|features| format!("-mattr={features}")));
        Ok(run(command, &self.invocation, assembly, cancel)?.stdout)
    }

    fn compile_inputs(&self, cancel: &Cancel) -> Result<CompileInputs, Diagnostic> {
        let flags = &self.invocation.flags;
        // rustc does not list the libraries that it finds in such a folder. Cargo names each that it uses.
        let is_cargos = self.invocation.folder.is_some();
        let hides_inputs = |flag: &String| ["-L", "--sysroot", "@"].iter().any(|start| flag.starts_with(start));
        let rule = self.emit_text("dep-info", LineTables::AsGiven, &[], cancel)?.code;
        let variables = rule.lines().filter(|line| line.starts_with("# env-dep:")).map(String::from);
        Ok(CompileInputs {
            words: flags.iter().cloned().chain(variables).chain([self.version.commit.clone()]).collect(),
            sources: prerequisites(&rule, &self.invocation),
            other_files: files_among(flags, &self.invocation),
            // A wrapper may add flags of its own.
            is_complete: self.invocation.rustc.len() == 1 && (is_cargos || !flags.iter().any(hides_inputs)),
            preprocessed: String::new(),
        })
    }

    fn rust_mir(&self, cancel: &Cancel) -> Result<String, Diagnostic> {
        Ok(self.emit_text("mir", LineTables::AsGiven, &[], cancel)?.code)
    }

    fn flags_for(&self, option: &str) -> Vec<String> {
        match option.strip_prefix("-pass-remarks").and_then(|rest| rest.split_once('=')) {
            Some((_, passes)) => vec![format!("-Cremark={}", passes.replace('|', " "))],
            None => vec![format!("-Cllvm-args={option}")],
        }
    }

    fn llvm_options(&self) -> Vec<String> {
        self.values("llvm-args").flat_map(str::split_whitespace).map(String::from).collect()
    }

    fn llc_flags(&self) -> Vec<String> {
        let level = if ["s", "z"].contains(&self.level()) { "2" } else { self.level() };
        let model = self.values("relocation-model").last().filter(|&model| model != "pie").unwrap_or("pic");
        let mut flags = vec![format!("-O{level}"), format!("-relocation-model={model}")];
        flags.extend(["-function-sections", "-data-sections", "-trap-unreachable"].map(String::from));
        // rustc puts no trap after a call that never returns. An older llc cannot be told so.
        if self.version.llvm >= 18 {
            flags.push("-no-trap-after-noreturn".into());
        }
        flags.extend(self.llvm_options());
        flags
    }

    fn has_debug_info(&self) -> bool {
        let level = self.values("debuginfo").last();
        self.invocation.flags.iter().any(|flag| flag == "-g")
            || level.is_some_and(|level| level != "0" && level != "none")
    }
}

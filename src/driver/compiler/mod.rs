//! The user's compiler, with their flags, on their file.

mod adapter;
mod choose;
mod clang;
mod file_overlay;
mod llc;
mod module;
mod prebuilt;
mod route;
mod rustc;

use std::path::Path;
use std::process::Command;

use crate::compile::remedy::{flags_through_a_link, is_of_the_back_end};
use crate::compile::{LineTables, knobs_among};
use crate::engine::set_knobs;
use crate::model::{NEWEST_RELEASE, OLDEST_RELEASE, Release, Settings};
use crate::project::{Asked, BuildChoice, Crate, Invocation, Link, Object, Recipe, Substitution, failure};
use crate::render::text::flags_within;
use crate::syntax::Language;
use crate::syntax::debug_info::leading_number;
use crate::syntax::dumps::{Dump, dumps};
use crate::syntax::triple::{newer_architecture, with_known_triple};
use crate::text::Diagnostic;
use crate::toolchain::{Cancel, Expected, Scratch, Toolchain, ToolchainChoice, lossy};
pub use adapter::{
    CompileInputs, CompileStep, CompilerAdapter, DeviceCode, Goal, LIST_BACK_END_PASSES, Output, Product, Start,
    UNKNOWN_LOCATIONS,
};
pub use choose::compiler_for;
pub use file_overlay::FileOverlay;
pub use module::ModuleCommand;
pub use prebuilt::NoCompiler;
pub use route::{Change, Route};

const FIRST_CLANG_THAT_PRINTS_ITS_PIPELINE: Release = 18;
pub const FIRST_THAT_DUMPS_TO_FILES: Release = 19;

pub struct Compiler {
    pub invocation: Invocation,
    /// "clang 22.1.8"
    pub name: String,
    pub release: Release,
    /// False for a fork, or a release that we do not model.
    pub is_known: bool,
    pub adapter: Box<dyn CompilerAdapter>,
    pub route: Route,
    pub change: Change,
    /// None for rustc, which has its LLVM inside it.
    tools: Option<Toolchain>,
    choice: ToolchainChoice,
}

impl Compiler {
    pub fn rustc(invocation: Invocation, choice: &ToolchainChoice) -> Result<Self, Diagnostic> {
        let version = choice.rustc(invocation.rustc.last().expect("an invocation names its rustc"))?;
        let name = format!("rustc {}", version.release);
        let release = version.llvm.clamp(OLDEST_RELEASE, NEWEST_RELEASE);
        let is_known = release == version.llvm;
        let adapter = Box::new(rustc::Rustc {
            invocation: invocation.clone(),
            version,
            choice: choice.clone(),
            file_overlay: None,
        });
        let (route, change) = Default::default();
        Ok(Self { invocation, name, release, is_known, adapter, route, change, tools: None, choice: choice.clone() })
    }

    /// `processor` takes the place of the one that the flags choose.
    pub fn clang(
        mut invocation: Invocation,
        tools: Toolchain,
        processor: Option<&str>,
        cancel: &Cancel,
    ) -> Result<Self, Diagnostic> {
        if matches!(invocation.substitution, Some(Substitution::OtherCompiler { .. })) {
            invocation = clang::without_foreign_flags(invocation, &tools, cancel)?;
        }
        let mut adapter = clang::Clang::new(invocation.clone(), tools.clone(), cancel)?;
        if let Some(flag) = processor.and_then(|processor| adapter.flag_for_processor(processor)) {
            invocation.flags.push(flag);
            adapter = clang::Clang::new(invocation.clone(), tools.clone(), cancel)?;
        }
        Ok(Self::among(tools, "clang", invocation, Box::new(adapter)))
    }

    /// `ir` is the text of the invocation's file.
    pub fn llc(invocation: Invocation, tools: Toolchain, ir: &str) -> Self {
        let differs_from_file = newer_architecture(ir).is_some();
        let adapter = llc::Llc {
            invocation: invocation.clone(),
            tools: tools.clone(),
            ir: with_known_triple(ir).into(),
            differs_from_file,
        };
        Self::among(tools, "llc", invocation, Box::new(adapter))
    }

    /// `name` is that of the compilers which have made it.
    pub fn of_program(program: &Path, name: String, choice: &ToolchainChoice) -> Self {
        Self {
            invocation: Invocation::of_program(program),
            name,
            release: NEWEST_RELEASE,
            is_known: true,
            adapter: Box::new(NoCompiler { program: program.into() }),
            route: Route::Prebuilt,
            change: Change::default(),
            tools: None,
            choice: choice.clone(),
        }
    }

    /// The build's own, for one object of a link. None for one that is in another language.
    pub fn of_object(object: &Object, cancel: &Cancel) -> Result<Option<Self>, Diagnostic> {
        let Some(language) = Language::of(&object.entry.file) else { return Ok(None) };
        let (toolchain, build) = (&ToolchainChoice::Search, &BuildChoice::default());
        let asked = Asked { flags: &[], processor: None, toolchain, release: None, build };
        let invocation = Invocation::of_entry(language, &object.entry, &asked, cancel)?;
        let tools = invocation.clang.clone().map_or_else(|| toolchain.require("clang", None), Ok)?;
        Self::clang(invocation, tools, None, cancel).map(Some)
    }

    /// The build's own, for another crate of the same program.
    pub fn of_crate(&self, krate: &Crate) -> Result<Self, Diagnostic> {
        Self::rustc(Invocation::of_crate(krate.clone(), &self.change.flags), &self.choice)
    }

    /// `opt` and `llc`, for one of the modules that its code goes through.
    pub fn of_module(&self, command: &ModuleCommand, ir: &str) -> Result<Self, Diagnostic> {
        let tools = self.llvm_tools()?;
        let adapter = module::ModuleTools { tools: tools.clone(), command: command.clone(), ir: ir.into() };
        Ok(Self { name: self.name.clone(), ..Self::among(tools, "opt", self.invocation.clone(), Box::new(adapter)) })
    }

    /// Those of the compiler's own release.
    pub fn llvm_tools(&self) -> Result<Toolchain, Diagnostic> {
        match &self.tools {
            Some(tools) => Ok(tools.clone()),
            None if matches!(self.route, Route::Prebuilt) => self.choice.require("llvm-objdump", None),
            None => self.choice.require("llc", Some(self.release)),
        }
    }

    /// The link that makes its final code, where clang runs one.
    pub fn optimising_link(&self) -> Option<&Link> {
        let Route::Link(program) = &self.route else { return None };
        if let Recipe::Link(link) = &program.recipe { Some(link) } else { None }
    }

    /// The flags that bring `option` to LLVM in the user's build.
    pub fn flags_for(&self, option: &str) -> Vec<String> {
        match self.optimising_link() {
            Some(link) => flags_through_a_link(option, link.uses_lld()),
            None => self.adapter.flags_for(option),
        }
    }

    /// The options that the user's build gives LLVM.
    pub fn llvm_options(&self) -> Vec<String> {
        let mut options = self.adapter.llvm_options();
        if let Some(link) = self.optimising_link() {
            options.retain(|option| !is_of_the_back_end(option));
            options.extend(link.llvm_options(&self.change.flags));
        }
        options
    }

    fn among(tools: Toolchain, tool: &str, invocation: Invocation, adapter: Box<dyn CompilerAdapter>) -> Self {
        let name = format!("{tool} {}", tools.version);
        let choice = ToolchainChoice::None;
        Self {
            invocation,
            name,
            release: tools.release(),
            is_known: tools.is_known(),
            adapter,
            route: Route::OneCompile,
            change: Change::default(),
            tools: Some(tools),
            choice,
        }
    }

    /// With more flags after the user's own, and with one file read from elsewhere.
    pub fn varied(
        &self,
        flags: &[String],
        file_overlay: Option<FileOverlay>,
        cancel: &Cancel,
    ) -> Result<Self, Diagnostic> {
        let invocation = Invocation { flags: [&self.invocation.flags, flags].concat(), ..self.invocation.clone() };
        let change = Change { flags: [&self.change.flags, flags].concat(), file_overlay, ..Change::default() };
        Ok(Self {
            adapter: self.adapter.varied(invocation.clone(), change.file_overlay.clone(), cancel)?,
            route: self.route.clone(),
            change,
            invocation,
            name: self.name.clone(),
            tools: self.tools.clone(),
            choice: self.choice.clone(),
            ..*self
        })
    }

    /// "clang 22.1.8 -O2"
    pub fn describe(&self) -> String {
        const FLAG_COLUMNS: usize = 120;
        format!("{} {}", self.name, flags_within(&self.invocation.users_flags(), FLAG_COLUMNS)).trim_end().into()
    }

    /// As a shell would take it.
    pub fn command_line(&self) -> String {
        let file = self
            .invocation
            .copy
            .as_ref()
            .map_or(self.invocation.file.clone(), |it| it.original_of(&self.invocation.file));
        let file = file.to_string_lossy();
        let program = self.name.split(' ').next().unwrap_or(&self.name);
        let flags = self.invocation.users_flags();
        let words = [program].into_iter().chain(flags.iter().map(String::as_str)).chain([&*file]);
        words.map(|word| shlex::try_quote(word).unwrap_or(word.into())).collect::<Vec<_>>().join(" ")
    }

    /// The knobs that the user's flags set, as `KNOB=VALUE`.
    pub fn knobs(&self) -> Vec<String> {
        knobs_among(&self.llvm_options())
    }

    pub fn settings(&self) -> Result<Settings, Diagnostic> {
        let mut settings = Settings { release: self.release, ..Settings::default() };
        set_knobs(&mut settings, &self.knobs())?;
        Ok(settings)
    }

    /// Whether it compiles the IR that it wrote. Only then can branches be tagged.
    pub fn takes_ir(&self) -> bool {
        self.tools.is_some()
    }

    pub fn prints_its_pipeline(&self) -> bool {
        let has_an_optimiser = self.takes_ir() && self.invocation.language != Language::Ir;
        has_an_optimiser && self.release >= FIRST_CLANG_THAT_PRINTS_ITS_PIPELINE
    }

    /// The tools of the compiler's own release, if `tool` is installed among them.
    pub fn tools_with(&self, tool: &str) -> Result<Option<Toolchain>, Diagnostic> {
        match &self.tools {
            Some(tools) => Ok(tools.command(tool).is_ok().then(|| tools.clone())),
            None => Ok(self.choice.find(tool, Some(self.release))?.filter(|tools| tools.release() == self.release)),
        }
    }

    pub fn command(&self, tool: &str) -> Result<Command, Diagnostic> {
        match &self.tools {
            Some(tools) => tools.command(tool),
            None => self.choice.require(tool, Some(self.release))?.command(tool),
        }
    }

    pub fn product(&self, product: Product, options: &[String], cancel: &Cancel) -> Result<Vec<u8>, Diagnostic> {
        let bytes = self.adapter.product(product, options, cancel)?;
        let is_ir = self.adapter.leaves_code_to_the_link() && product == Product::Assembly;
        self.require(if is_ir { Expected::Ir } else { product.into() }, &bytes)?;
        Ok(bytes)
    }

    /// The object that the user's own command writes, which for HIP has the host's code too.
    pub fn whole_object(&self, options: &[String], cancel: &Cancel) -> Result<Vec<u8>, Diagnostic> {
        match self.adapter.with_host_code(DeviceCode::Options(options), cancel)? {
            Some(object) => Ok(object),
            None => self.product(Product::Object, options, cancel),
        }
    }

    pub fn assemble(&self, assembly: &str, triple: &str, cancel: &Cancel) -> Result<Vec<u8>, Diagnostic> {
        let object = self.adapter.assemble(assembly, triple, cancel)?;
        self.require(Expected::Object, &object)?;
        Ok(self.adapter.with_host_code(DeviceCode::Object(&object), cancel)?.unwrap_or(object))
    }

    pub fn run(&self, step: &CompileStep<'_>, cancel: &Cancel) -> Result<Output, Diagnostic> {
        let output = self.adapter.run(step, cancel)?;
        let expected = match step.goal {
            // The filter applies to the output too, and may leave nothing of it.
            Goal::OptimisedIr if step.printed_functions().is_some() => return Ok(output),
            Goal::OptimisedIr => Expected::Ir,
            Goal::Assembly if step.options.iter().any(|option| option.starts_with("-stop-")) => Expected::MachineCode,
            Goal::Assembly => Expected::Assembly,
        };
        self.require(expected, output.code.as_bytes())?;
        Ok(output)
    }

    fn require(&self, expected: Expected, output: &[u8]) -> Result<(), Diagnostic> {
        let name = self.invocation.file.to_string_lossy();
        expected.require(&self.name, output).map_err(|error| error.inside(&name, "in compiling it"))
    }

    /// The compile that branches are followed through. `ir` is the front end's, or a part of it.
    pub fn following<'a>(&self, ir: &'a str, goal: Goal, options: Vec<String>) -> CompileStep<'a> {
        let start = if self.takes_ir() { Start::FrontIr(ir) } else { Start::Source };
        CompileStep { start, goal, lines: LineTables::ForFollowing, options }
    }

    /// Runs a job whose options make the optimiser dump its code, and gives `take` each dump in order.
    pub fn run_with_dumps(
        &self,
        mut step: CompileStep<'_>,
        cancel: &Cancel,
        mut take: impl FnMut(&Dump<'_>),
    ) -> Result<String, Diagnostic> {
        let scratch = Scratch::new()?;
        let folder = scratch.path().to_string_lossy();
        // Files are written many times faster than standard error, which LLVM does not buffer.
        // LLVM 19 can write them too, but crashes at the first function that it is told to leave out.
        let writes_files =
            self.release >= if step.printed_functions().is_some() { 20 } else { FIRST_THAT_DUMPS_TO_FILES };
        if writes_files && !folder.contains(char::is_whitespace) {
            step.options.push(format!("-ir-dump-directory={folder}"));
        }
        let output = self.run(&step, cancel)?;
        dumps(&output.log).for_each(|dump| take(&dump));
        let unreadable = |error| failure(scratch.path(), "read the compiler's dumps", &error);
        let mut files: Vec<_> = std::fs::read_dir(scratch.path()).and_then(Iterator::collect).map_err(unreadable)?;
        files.sort_by_cached_key(|file: &std::fs::DirEntry| leading_number(&file.file_name().to_string_lossy()));
        for file in files {
            let bytes = std::fs::read(file.path()).map_err(unreadable)?;
            dumps(&lossy(bytes)).for_each(|dump| take(&dump));
        }
        Ok(output.code)
    }
}

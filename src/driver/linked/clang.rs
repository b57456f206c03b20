//! The modules of a link of clang's: each object's tagged IR, and what lld makes of them all.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_128;

use super::modules::{Modules, files_in, module, read_bitcode};
use crate::compile::modules::{Renaming, without_promotions};
use crate::compile::{LineTables, tag_all};
use crate::driver::compiler::UNKNOWN_LOCATIONS;
use crate::driver::compiler::{Compiler, ModuleCommand};
use crate::driver::followed::Module;
use crate::driver::paths::Paths;
use crate::driver::rebuild::{compiler_with, relink};
use crate::project::{FileStamp, Link, Object, Program, failure};
use crate::syntax::Language;
use crate::text::Diagnostic;
use crate::toolchain::{Cancel, Scratch};

/// How lld ends the names of a module's files: before the optimiser in a thin link and in a full one, and after it.
const THIN_INPUT: &str = ".3.import.bc";
const FULL_INPUT: &str = ".2.internalize.bc";
const OPTIMISED: &str = ".5.precodegen.bc";

/// One object of the link.
struct Compile<'a> {
    program: &'a Program,
    object: &'a Object,
    /// None where the change does not bear on it.
    changed: Option<Compiler>,
    /// The build's own, which takes a process to set up.
    unchanged: OnceLock<Result<Option<Compiler>, Diagnostic>>,
    cancel: &'a Cancel,
}

impl Compile<'_> {
    /// What is made by the build's own command is kept for as long as `version` stays.
    fn made(
        &self,
        what: &str,
        version: &str,
        make: impl Fn(&Compiler) -> Result<Vec<u8>, Diagnostic>,
    ) -> Result<Vec<u8>, Diagnostic> {
        if let Some(compiler) = &self.changed {
            return make(compiler);
        }
        let write = |folder: &Path| {
            let compiler = self.unchanged.get_or_init(|| Compiler::of_object(self.object, self.cancel));
            let compiler = compiler.as_ref().map_err(Diagnostic::clone)?.as_ref().expect("only C and C++ are followed");
            fs::write(folder.join(what), make(compiler)?)
                .map_err(|error| failure(folder, "keep the cache here", &error))
        };
        let name = format!("{what} {:?} {:?}", self.object.entry.file, self.object.entry.words);
        let file = self.program.home.kept(&name, version, write)?.join(what);
        fs::read(&file).map_err(|error| failure(&file, "read it", &error))
    }

    fn front_ir(&self) -> Result<String, Diagnostic> {
        let built = if self.object.file.exists() { &self.object.file } else { &self.program.file };
        let make = |compiler: &Compiler| Ok(compiler.adapter.front_ir(LineTables::ForFollowing, self.cancel)?.into());
        Ok(String::from_utf8_lossy(&self.made("front", &FileStamp::version_of(built), make)?).into_owned())
    }

    fn bitcode(&self, tagged_ir: &str) -> Result<Vec<u8>, Diagnostic> {
        let version = xxh3_128(tagged_ir.as_bytes()).to_string();
        self.made("bitcode", &version, |compiler| compiler.adapter.bitcode_for_a_link(tagged_ir, self.cancel))
    }

    /// For an object that has its code already. None where the build's own will do.
    fn machine_code(&self) -> Result<Option<Vec<u8>>, Diagnostic> {
        if self.changed.is_none() && self.object.file.exists() {
            return Ok(None);
        }
        self.made("object", &self.program.version(), |compiler| compiler.whole_object(&[], self.cancel)).map(Some)
    }

    fn is_followed(&self) -> bool {
        self.object.is_bitcode && Language::of(&self.object.entry.file).is_some()
    }
}

pub fn modules(
    compiler: &Compiler,
    program: &Program,
    link: &Link,
    paths: &Paths,
    cancel: &Cancel,
) -> Result<Modules, Diagnostic> {
    let mut linker = compiler.command("ld.lld")?;
    let compile = |object| {
        Ok(Compile {
            program,
            object,
            changed: compiler_with(object, &compiler.change, cancel)?,
            unchanged: OnceLock::new(),
            cancel,
        })
    };
    let compiles: Vec<_> = link.objects.par_iter().map(compile).collect::<Result<_, Diagnostic>>()?;
    let followed: Vec<_> = (0..compiles.len()).filter(|&at| compiles[at].is_followed()).collect();
    let fronts: Vec<_> = followed.par_iter().map(|&at| compiles[at].front_ir()).collect::<Result<_, _>>()?;
    let mut fronts: Vec<_> =
        Renaming::of_locals(&fronts).iter().zip(fronts).map(|(names, ir)| names.apply(&ir)).collect();
    let tagged = tag_all(&mut fronts, true, &|path| paths.printed(path));
    let object = |(at, compile): (usize, &Compile<'_>)| match followed.binary_search(&at) {
        Ok(front) => compile.bitcode(&fronts[front]).map(Some),
        Err(_) => compile.machine_code(),
    };
    let objects: Vec<_> = compiles.par_iter().enumerate().map(object).collect::<Result<_, _>>()?;

    let scratch = Scratch::new()?;
    linker.args(["--save-temps", "--lto-emit-asm", "-mllvm", UNKNOWN_LOCATIONS, "-o"]).arg(scratch.path().join("out"));
    relink(link, linker, &objects, &compiler.change.flags, scratch.path(), cancel)?;
    let of_a_compile = |(at, ir): (usize, String)| Module {
        unit: paths.printed(&link.objects[at].entry.file.to_string_lossy()),
        object: Some(at),
        ..module(ir, String::new(), ModuleCommand::default())
    };
    let mut modules: Vec<_> = followed.into_iter().zip(fronts).map(of_a_compile).collect();
    modules.append(&mut modules_of_the_link(compiler, link, scratch.path(), cancel)?);
    let read = |file: &Path| fs::read(file).map_err(|error| failure(file, "read it", &error));
    let assembly = |file: &PathBuf| Ok(without_promotions(&String::from_utf8_lossy(&read(file)?)));
    let assemblies = files_in(scratch.path(), ".s")?.iter().map(assembly).collect::<Result<_, Diagnostic>>()?;
    Ok(Modules { tagged, modules, assemblies })
}

fn modules_of_the_link(
    compiler: &Compiler,
    link: &Link,
    folder: &Path,
    cancel: &Cancel,
) -> Result<Vec<Module>, Diagnostic> {
    let tools = &compiler.llvm_tools()?;
    let read = |optimised: &PathBuf| {
        let stem = optimised.to_string_lossy();
        let [thin, full] = [THIN_INPUT, FULL_INPUT].map(|end| format!("{}{end}", stem.trim_end_matches(OPTIMISED)));
        let is_thin = Path::new(&thin).exists();
        let input = read_bitcode(Path::new(if is_thin { &thin } else { &full }), tools, cancel)?;
        Ok((input, read_bitcode(optimised, tools, cancel)?, is_thin))
    };
    let texts: Vec<_> = files_in(folder, OPTIMISED)?.par_iter().map(read).collect::<Result<_, Diagnostic>>()?;
    let mut taken = FxHashSet::default();
    let named = |(input, optimised, is_thin): (String, String, bool)| {
        let names = Renaming::of_linked(&input, &optimised, &mut taken);
        let command = command_of(link, &compiler.change.flags, is_thin);
        Module { is_of_the_link: true, ..module(names.apply(&input), names.apply(&optimised), command) }
    };
    Ok(texts.into_iter().map(named).collect())
}

fn command_of(link: &Link, flags: &[String], is_thin: bool) -> ModuleCommand {
    let last_value = |starts: &[&str]| {
        link.words()
            .filter_map(|word| starts.iter().find_map(|start| word.trim_start_matches('-').strip_prefix(start)))
            .last()
    };
    let level = last_value(&["plugin-opt=O", "lto-O"]).unwrap_or("2");
    let is_movable = link.words().any(|word| ["-shared", "-pie", "-static-pie"].contains(&word));
    let llvm_options = link.llvm_options(flags);
    let mut llc_flags = vec![
        format!("-O{}", last_value(&["lto-CGO"]).unwrap_or(if level == "3" { "3" } else { "2" })),
        format!("-relocation-model={}", if is_movable { "pic" } else { "static" }),
        "-function-sections".into(),
        "-data-sections".into(),
    ];
    llc_flags.extend(last_value(&["plugin-opt=mcpu="]).map(|name| format!("-mcpu={name}")));
    llc_flags.extend(llvm_options.iter().cloned());
    ModuleCommand { pipeline: format!("{}lto<O{level}>", if is_thin { "thin" } else { "" }), llvm_options, llc_flags }
}

//! The modules that rustc goes through: each codegen unit, and what link-time optimisation makes of them.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::modules::{Modules, files_in, module, read_bitcode, read_printed};
use crate::compile::modules::{Renaming, precompiled_part, without_orders, written_part};
use crate::compile::{LineTables, tag_all};
use crate::driver::compiler::UNKNOWN_LOCATIONS;
use crate::driver::compiler::{CompileStep, Compiler, Goal, ModuleCommand, Start};
use crate::driver::followed::Module;
use crate::driver::paths::Paths;
use crate::driver::rebuild::{PRINTED, Purpose, recompile};
use crate::project::{BuildHome, Crate, failure};
use crate::text::Diagnostic;
use crate::toolchain::{Cancel, Scratch};

/// How rustc ends the names of a module's files.
const FRONT: &str = ".rcgu.no-opt.bc";
const THIN_INPUT: &str = ".rcgu.thin-lto-after-import.bc";
const FAT_INPUT: &str = ".rcgu.lto.after-restriction.bc";
const OPTIMISED: &str = ".rcgu.bc";

/// What all the files of one codegen unit have in their names, which rustc may shorten at the start.
fn unit_of(file: &Path) -> String {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let stem = name.split(".rcgu").next().unwrap_or("");
    stem.rsplit('.').take(if stem.contains("-cgu.") { 2 } else { 1 }).collect()
}

/// By their units. There are none where rustc cannot print them, or does not optimise.
fn printed_modules(folder: &Path) -> Result<BTreeMap<String, PathBuf>, Diagnostic> {
    let mut printed = BTreeMap::new();
    if !folder.exists() {
        return Ok(printed);
    }
    for file in files_in(folder, ".ll")? {
        let head = File::open(&file).and_then(|it| BufReader::new(it).lines().nth(1).transpose());
        let head = head.map_err(|error| failure(&file, "read it", &error))?.unwrap_or_default();
        if let Some(name) = head.strip_prefix("; ModuleID = ") {
            printed.insert(unit_of(name.trim_matches('\'').as_ref()), file);
        }
    }
    Ok(printed)
}

/// `passes` is the name of one of LLVM's pipelines.
fn command_of(compiler: &Compiler, passes: &str, makes_code: bool) -> ModuleCommand {
    let is_a_level = |flag: &&String| flag.starts_with("-Copt-level=");
    let level =
        compiler.invocation.flags.iter().rfind(is_a_level).and_then(|flag| flag.rsplit('=').next()).unwrap_or("0");
    let llc_flags = if makes_code { compiler.adapter.llc_flags() } else { Vec::new() };
    ModuleCommand { pipeline: format!("{passes}<O{level}>"), llvm_options: compiler.adapter.llvm_options(), llc_flags }
}

/// The last of `crates` makes the final code.
pub fn modules(
    compiler: &Compiler,
    crates: &[Crate],
    home: Option<&BuildHome>,
    paths: &Paths,
    cancel: &Cancel,
) -> Result<Modules, Diagnostic> {
    let tools = &compiler.llvm_tools()?;
    let scratch = Scratch::new()?;
    let folders = recompile(crates, &compiler.change, Purpose::Following(home), scratch.path(), cancel)?;
    let folders: Vec<_> = folders.into_iter().flatten().collect();
    let (last_crate, last_folder) = (&crates[crates.len() - 1], &folders[crates.len() - 1]);
    let last = &compiler.of_crate(last_crate)?;
    let [thin, fat, optimised] = [THIN_INPUT, FAT_INPUT, OPTIMISED].map(|end| files_in(last_folder, end));
    let (thin, fat, optimised) = (thin?, fat?, optimised?);
    let printed = printed_modules(&last_folder.join(PRINTED))?;
    let optimised_of = |input: &Path| {
        if let Some(file) = printed.get(&unit_of(input)) {
            return read_printed(file);
        }
        let file = optimised.iter().find(|file| unit_of(file) == unit_of(input));
        file.map_or(Ok(String::new()), |file| read_bitcode(file, tools, cancel))
    };

    let mut units = Vec::new();
    // A function that several crates have is listed with the user's own.
    for (krate, folder) in crates.iter().zip(&folders).rev() {
        let passes = if thin.is_empty() && fat.is_empty() {
            "default"
        } else if !fat.is_empty() && krate.key() == last_crate.key() {
            "lto-pre-link"
        } else {
            "thinlto-pre-link"
        };
        let command = command_of(&compiler.of_crate(krate)?, passes, passes == "default");
        units.extend(files_in(folder, FRONT)?.into_iter().map(|file| (krate, command.clone(), file)));
    }
    let of_a_unit = |(krate, command, file): &(&Crate, ModuleCommand, PathBuf)| {
        let optimised_ir = if command.llc_flags.is_empty() { String::new() } else { optimised_of(file)? };
        let unit = paths.printed(&krate.root.to_string_lossy());
        let module = module(read_bitcode(file, tools, cancel)?, optimised_ir, command.clone());
        Ok(Module { unit, is_a_dependency: krate.is_a_dependency, ..module })
    };
    let mut modules: Vec<_> = units.par_iter().map(of_a_unit).collect::<Result<_, Diagnostic>>()?;

    // The rest are the standard library's.
    let names: BTreeSet<_> = units.iter().map(|(.., file)| unit_of(file)).collect();
    let written: FxHashSet<_> = modules.iter().flat_map(|module| module.functions.iter().cloned()).collect();
    let thin = thin.iter().filter(|file| names.contains(&unit_of(file))).map(|file| (file, "thinlto"));
    let inputs: Vec<_> = thin.chain(fat.iter().map(|file| (file, "lto"))).collect();
    let of_the_link = |&(file, passes): &(&PathBuf, &str)| {
        let Some(optimised_ir) = written_part(&optimised_of(file)?, &written) else { return Ok(None) };
        let module = module(read_bitcode(file, tools, cancel)?, optimised_ir, command_of(last, passes, true));
        Ok(Some(Module { is_of_the_link: true, ..module }))
    };
    let linked: Vec<_> = inputs.par_iter().map(of_the_link).collect::<Result<_, Diagnostic>>()?;
    let mut fronts: Vec<_> = modules.iter().map(|module| module.input.clone()).collect();
    if last_crate.optimises_at_link() {
        fronts.extend(linked.iter().flatten().map(|it| precompiled_part(&it.input, &it.optimised_ir, &written)));
    }
    let tagged = tag_all(&mut fronts, false, &|path| paths.printed(path));
    modules.extend(linked.into_iter().flatten());

    let mut taken = FxHashSet::default();
    for old in modules.iter_mut().filter(|module| !module.optimised_ir.is_empty()) {
        let names = Renaming::of_linked(&old.input, &old.optimised_ir, &mut taken);
        let new = module(names.apply(&old.input), names.apply(&old.optimised_ir), old.command.clone());
        *old = Module {
            unit: old.unit.clone(),
            is_a_dependency: old.is_a_dependency,
            is_of_the_link: old.is_of_the_link,
            ..new
        };
    }
    let assembly = |module: &Module| {
        let (start, options) = (Start::OptimisedIr(&module.optimised_ir), vec![UNKNOWN_LOCATIONS.into()]);
        let step = CompileStep { start, goal: Goal::Assembly, lines: LineTables::ForFollowing, options };
        Ok(compiler.of_module(&module.command, "")?.run(&step, cancel)?.code)
    };
    let finished = modules.par_iter().filter(|module| !module.finished.is_empty());
    let assemblies = finished.map(assembly).collect::<Result<_, Diagnostic>>()?;
    for module in &mut modules {
        module.optimised_ir = without_orders(&module.optimised_ir);
    }
    Ok(Modules { tagged, modules, assemblies })
}

//! Following every branch through the modules of a link, or of a crate that has several codegen units.
//!
//! The build is made again with line tables, and gives its modules. The file that it really writes has the last word.

mod clang;
mod modules;
mod rustc;

use std::sync::Arc;

use super::compiler::{Compiler, Route};
use super::followed::Followed;
use super::paths::Paths;
use super::rebuild::{as_built, disassemble, rebuild, rebuild_crate};
use crate::compile::modules::joined;
use crate::compile::remedy::AssemblyStats;
use crate::compile::{Compiled, Shipped, Survey};
use crate::project::Recipe;
use crate::syntax::disassembly::Disassembly;
use crate::text::Diagnostic;
use crate::toolchain::Cancel;
use modules::Modules;

pub(super) fn follow_modules(compiler: &Compiler, paths: &Paths, cancel: &Cancel) -> Result<Followed, Diagnostic> {
    let modules = || match &compiler.route {
        Route::Link(program) => match &program.recipe {
            Recipe::Link(link) => clang::modules(compiler, program, link, paths, cancel),
            Recipe::Crates(crates) => rustc::modules(compiler, crates, Some(&program.home), paths, cancel),
        },
        Route::CodegenUnits(krate) => rustc::modules(compiler, std::slice::from_ref(krate), None, paths, cancel),
        Route::OneCompile | Route::Prebuilt => unreachable!("these have no modules"),
    };
    let Modules { mut tagged, modules, assemblies } = modules()?;
    let (real, is_linked) = real_code(compiler, cancel)?;
    let front_ir = tagged.ir.take().unwrap_or_default();
    let optimised_ir = joined(modules.iter().map(|module| module.optimised_ir.as_str()).filter(|ir| !ir.is_empty()));
    tagged.add_numbered(modules.iter().flat_map(|module| module.finished.iter().cloned()));
    let mut pairs: Vec<_> = assemblies.iter().map(|assembly| [assembly.as_str(); 2]).collect();
    // A crate may have no code at all.
    pairs.resize(pairs.len().max(1), [""; 2]);
    let compiled = Compiled {
        path: &paths.main,
        front_ir: &front_ir,
        optimised_ir: &optimised_ir,
        structured_ir: "",
        assemblies: &pairs,
    };
    let mut survey = Survey::new(tagged, &compiled, &|path| paths.typed(path));
    let texts: Vec<_> = assemblies.iter().map(String::as_str).collect();
    let is_its_file = &|file: &str| matches!(compiler.route, Route::Link(_)) || is_compiled_by(compiler, file);
    let shipped = Shipped { code: &real, is_its_file, is_linked };
    let absent = survey.hold_against(&texts, shipped);
    if is_linked {
        survey.add_addresses(&texts, shipped, false);
    }
    let assembly_stats = AssemblyStats::of_modules(&texts, &survey, &absent).into();
    let mut followed =
        Followed { survey: survey.into(), front_ir, optimised_ir, assembly_stats, modules, ..Followed::default() };
    for assembly in assemblies {
        followed.own_code += &assembly;
        followed.code_ends.push(followed.own_code.len());
    }
    Ok(followed)
}

/// Whether a symbol table's name for a file is that of the compiler's source, or of a codegen unit of its crate.
pub(super) fn is_compiled_by(compiler: &Compiler, file: &str) -> bool {
    match &compiler.invocation.krate {
        Some(krate) => file.split('.').next() == Some(krate.name()),
        None => compiler.invocation.file.file_name() == std::path::Path::new(file).file_name(),
    }
}

/// The code that the build writes, and whether that is linked.
fn real_code(compiler: &Compiler, cancel: &Cancel) -> Result<(Arc<Disassembly>, bool), Diagnostic> {
    let (tools, change) = (&compiler.llvm_tools()?, &compiler.change);
    let output = match &compiler.route {
        Route::CodegenUnits(krate) => krate.output.as_deref(),
        _ => None,
    };
    let program = compiler.invocation.program.as_ref().filter(|it| output.is_none_or(|output| output == it.file));
    let code = match (program, &compiler.route, output) {
        (Some(program), ..) if change.is_empty() => as_built(program, tools, cancel)?,
        (_, _, Some(output)) if change.is_empty() => disassemble(output, tools, cancel)?.into(),
        (_, Route::CodegenUnits(krate), _) => {
            disassemble(&rebuild_crate(krate, change, cancel)?.file, tools, cancel)?.into()
        }
        (_, Route::Link(program), _) => disassemble(&rebuild(program, change, cancel)?.file, tools, cancel)?.into(),
        _ => unreachable!("the other routes have no modules"),
    };
    Ok((code, program.is_some_and(|program| program.has_addresses())))
}

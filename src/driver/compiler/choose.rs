//! Which compiler an input is given to.

use std::path::Path;
use std::sync::Arc;

use super::{Change, Compiler, Route};
use crate::driver::object::compilers_of_a_program;
use crate::driver::{CompileDepth, Request};
use crate::engine::Document;
use crate::project::{Asked, Invocation, Substitution};
use crate::stages::Point;
use crate::syntax::Language;
use crate::syntax::triple::{NEWER_LLVM, newer_architecture, processor_of};
use crate::text::{Diagnostic, Source};
use crate::toolchain::{Cancel, Toolchain, ToolchainChoice};

const INLINE_FUNCTIONS: &str = "rustc leaves a small or #[inline] function to the crates that call it. \
    Here each is compiled by itself, and a caller's copy may differ.";

const CRATE_ALONE: &str =
    "This is the crate by itself and as one codegen unit, which the program's code may differ from.";

const NO_PROGRAM: &str = "The profile leaves this library's code to the link of a program, and the build has none. \
    This is the crate by itself; --bin, --example or --bench names a program.";

/// None for an input that is judged as it stands.
pub fn compiler_for(
    path: &Path,
    source: &Arc<Source>,
    request: &Request,
    cancel: &Cancel,
) -> Result<Option<Compiler>, Diagnostic> {
    let choice = &request.toolchain;
    if let Some(name) = compilers_of_a_program(path)? {
        return Ok(Some(Compiler::of_program(path, name, choice)));
    }
    let wants_machine_pass = request.scope.pass.is_some_and(|pass| Point::of(pass).is_some());
    let is_asked = request.depth == CompileDepth::FinalCode || !request.flags.is_empty() || wants_machine_pass;
    let is_ir = path.extension().is_some_and(|extension| extension == "ll" || extension == "llir");
    let may_go_on = request.depth == CompileDepth::FinalCode
        || request.depth == CompileDepth::Usual && *choice != ToolchainChoice::None;
    let language = match Language::of(path) {
        Some(language) => language,
        None if is_ir && may_go_on && (is_asked || is_for_a_gpu(source.text(), request)) => Language::Ir,
        None => return Ok(None),
    };
    let newer = if language == Language::Ir { newer_architecture(source.text()) } else { None };
    let processor = request.processor.clone().or_else(|| processor_of(newer?));
    let asked = Asked { processor: processor.as_deref(), ..request.asked() };
    let mut invocation = request.unit(path)?.invocation(language, &asked, cancel)?;
    invocation.notes.extend(newer.map(|_| NEWER_LLVM.into()));
    if let Some(processor) = &request.processor {
        let flag = match language {
            Language::Rust => Some(format!("-Ctarget-cpu={processor}")),
            Language::Ir => Some(format!("-mcpu={processor}")),
            Language::C | Language::OpenCl | Language::Hip => None,
        };
        invocation.flags.extend(flag.filter(|flag| !invocation.flags.contains(flag)));
    }
    if language == Language::Rust {
        if request.compiles_inline_functions {
            invocation.flags.push("-Clink-dead-code".into());
            invocation.notes.push(INLINE_FUNCTIONS.into());
        }
        return on_its_route_in_cargo(Compiler::rustc(invocation, choice)?, request).map(Some);
    }
    if language == Language::Ir {
        let (release, _) = request.release_for(&Document::open(source.clone(), None)?)?;
        let tools =
            if is_asked { Some(choice.require("llc", Some(release))?) } else { choice.find("llc", Some(release))? };
        return Ok(tools.map(|tools| Compiler::llc(invocation, tools, source.text())));
    }
    let tools = clang_for(&invocation, request)?;
    invocation.notes.extend(invocation.substitution.as_ref().map(|it| substitution_note(it, &tools.version)));
    if let Some(asked) = request.release.filter(|&asked| asked != tools.release()) {
        let found = tools.release();
        invocation.notes.push(format!("No clang {asked} was found, so forms and stories are those of clang {found}."));
    }
    let is_the_builds = invocation.clang.as_ref().is_some_and(|clang| clang.version == tools.version);
    let mut compiler = Compiler::clang(invocation, tools, request.processor.as_deref(), cancel)?;
    compiler.change = Change { flags: request.flags.clone(), ..Change::default() };
    if !is_the_builds || request.processor.is_some() {
        compiler.invocation.program = None;
    }
    if let Some(program) = &compiler.invocation.program
        && compiler.adapter.leaves_code_to_the_link()
        && program.optimises()
    {
        compiler.route = Route::Link(program.clone());
    }
    Ok(Some(compiler))
}

/// A crate that cannot be followed as Cargo builds it is compiled by itself, and a note says why.
fn on_its_route_in_cargo(mut compiler: Compiler, request: &Request) -> Result<Compiler, Diagnostic> {
    let Some(krate) = compiler.invocation.krate.clone() else { return Ok(compiler) };
    compiler.change.flags.clone_from(&request.flags);
    compiler.change.flags.extend(request.processor.iter().map(|processor| format!("-Ctarget-cpu={processor}")));
    let link = compiler.invocation.program.clone().filter(|program| program.optimises());
    if link.is_none() && krate.is_one_codegen_unit() && !krate.is_bitcode() && !request.compiles_inline_functions {
        return Ok(compiler);
    }
    let release = compiler.release;
    let note = if request.compiles_inline_functions || krate.output.is_none() {
        None
    } else if request.compiles_crate_alone {
        Some(CRATE_ALONE.into())
    } else if link.is_none() && (krate.is_bitcode() || krate.optimises_at_link()) {
        Some(NO_PROGRAM.into())
    } else if !compiler.is_known
        || request.toolchain.find_if_there("llvm-dis", Some(release))?.is_none_or(|it| it.release() != release)
    {
        Some(format!("{CRATE_ALONE} To follow the real build, install the package llvm-{release}."))
    } else {
        compiler.route = link.map_or(Route::CodegenUnits(krate.into()), Route::Link);
        return Ok(compiler);
    };
    compiler.invocation.notes.extend(note);
    compiler.invocation.omits_lto = link.is_some() || krate.is_bitcode();
    compiler.invocation.program = None;
    Ok(compiler)
}

/// The build's own, unless the options name another.
fn clang_for(invocation: &Invocation, request: &Request) -> Result<Toolchain, Diagnostic> {
    let is_as_asked = |clang: &&Toolchain| match &request.toolchain {
        ToolchainChoice::Folder(folder) => clang.has_clang_in(folder),
        _ => true,
    } && request.release.is_none_or(|release| release == clang.release());
    if let Some(clang) = invocation.clang.as_ref().filter(is_as_asked) {
        return Ok(clang.clone());
    }
    // With no compiler of the release that is asked for, its model judges another's code, and the screen names both.
    match request.toolchain.find("clang", request.release)? {
        Some(tools) => Ok(tools),
        None => request.toolchain.require("clang", None),
    }
}

fn substitution_note(substitution: &Substitution, version: &str) -> String {
    match substitution {
        Substitution::OtherCompiler { name, .. } => {
            format!("The build uses {name}, and this is what clang makes of the same command. {name} may differ.")
        }
        Substitution::NotInstalled { name } => format!("The build's {name} was not run, so this is clang {version}."),
        Substitution::Wrapped { name } => format!("The build runs clang through {name}, which was passed over."),
    }
}

fn is_for_a_gpu(ir: &str, request: &Request) -> bool {
    let is_in_the_triple = newer_architecture(ir).and_then(processor_of).is_some();
    let has_processor = request.processor.is_some() || is_in_the_triple || ir.contains("\"target-cpu\"=\"gfx");
    request.scope.pass.is_none() && ir.contains("triple = \"amdg") && has_processor
}

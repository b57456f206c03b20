//! Which compiler an input is given to.

use std::path::Path;
use std::sync::Arc;

use super::Compiler;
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

/// None for an input that is judged as it stands.
pub fn compiler_for(
    path: &Path,
    source: &Arc<Source>,
    request: &Request,
    cancel: &Cancel,
) -> Result<Option<Compiler>, Diagnostic> {
    let choice = &request.toolchain;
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
        return Compiler::rustc(invocation, choice).map(Some);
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
    Compiler::clang(invocation, tools, request.processor.as_deref(), cancel).map(Some)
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

//! Which compiler an input is given to.

use std::path::Path;
use std::sync::Arc;

use super::Compiler;
use crate::driver::{Reach, Request};
use crate::engine::Document;
use crate::stages::Point;
use crate::syntax::Language;
use crate::syntax::triple::{NEWER_LLVM, newer_architecture, processor_of};
use crate::text::{Diagnostic, Source};
use crate::toolchain::{Cancel, ToolchainChoice};

/// None for an input that is judged as it stands.
pub fn compiler_for(
    path: &Path,
    source: &Arc<Source>,
    request: &Request,
    cancel: &Cancel,
) -> Result<Option<Compiler>, Diagnostic> {
    let choice = &request.toolchain;
    let wants_machine_pass = request.scope.pass.is_some_and(|pass| Point::of(pass).is_some());
    let is_asked = request.reach == Reach::FinalCode || !request.flags.is_empty() || wants_machine_pass;
    let is_ir = path.extension().is_some_and(|extension| extension == "ll" || extension == "llir");
    let may_go_on =
        request.reach == Reach::FinalCode || request.reach == Reach::Usual && *choice != ToolchainChoice::None;
    let language = match Language::of(path) {
        Some(language) => language,
        None if is_ir && may_go_on && (is_asked || is_for_a_gpu(source.text(), request)) => Language::Ir,
        None => return Ok(None),
    };
    let newer = newer_architecture(source.text()).filter(|_| language == Language::Ir);
    let processor = request.processor.clone().or_else(|| processor_of(newer?));
    let mut recipe = request.unit(path)?.recipe(language, &request.flags, processor.as_deref(), cancel)?;
    recipe.notes.extend(newer.map(|_| NEWER_LLVM.into()));
    if language == Language::Rust {
        return Compiler::rustc(recipe, choice).map(Some);
    }
    if language == Language::Ir {
        let (release, _) = request.release_for(&Document::open(source.clone(), None)?)?;
        let tools =
            if is_asked { Some(choice.require("llc", Some(release))?) } else { choice.find("llc", Some(release))? };
        return Ok(tools.map(|tools| Compiler::llc(recipe, tools, source.text())));
    }
    let is_free_to_choose = *choice == ToolchainChoice::Search && request.release.is_none();
    let builds_own = recipe.program.as_deref().and_then(Path::parent).filter(|_| is_free_to_choose);
    let choice = &builds_own.map_or(choice.clone(), |folder| ToolchainChoice::Folder(folder.into()));
    // With no compiler of the release that is asked for, its model judges another's code, and the screen names both.
    let tools = match choice.find("clang", request.release)? {
        Some(tools) => tools,
        None => choice.require("clang", None)?,
    };
    if let Some(asked) = request.release.filter(|&asked| asked != tools.release()) {
        let found = tools.release();
        recipe.notes.push(format!("No clang {asked} was found, so forms and stories are those of clang {found}."));
    }
    Compiler::clang(recipe, tools, cancel).map(Some)
}

fn is_for_a_gpu(ir: &str, request: &Request) -> bool {
    let is_in_the_triple = newer_architecture(ir).and_then(processor_of).is_some();
    let has_processor = request.processor.is_some() || is_in_the_triple || ir.contains("\"target-cpu\"=\"gfx");
    request.scope.pass.is_none() && ir.contains("triple = \"amdg") && has_processor
}

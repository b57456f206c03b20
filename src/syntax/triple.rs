//! The triples by which LLVM after 22 names an AMD GPU, such as `amdgpu9.42-amd-amdhsa`.

use std::borrow::Cow;

const START: &str = "target triple = \"amdgpu";

pub const NEWER_LLVM: &str = "A newer LLVM wrote this input, as its triple shows. It is judged as amdgcn, \
    and that LLVM's own rules may differ.";

/// The `amdgpu9.42` of a module's triple.
pub fn newer_architecture(ir: &str) -> Option<&str> {
    let start = memchr::memmem::find(ir.as_bytes(), START.as_bytes())? + START.len() - "amdgpu".len();
    ir[start..].split(['-', '"']).next()
}

/// `gfx942` for `amdgpu9.42`. The last part may be a letter, as in `amdgpu9.0a`.
pub fn processor_of(architecture: &str) -> Option<String> {
    let (major, rest) = architecture.strip_prefix("amdgpu")?.split_once('.')?;
    if rest.len() == 2 { Some(format!("gfx{major}{rest}")) } else { None }
}

/// A module as the releases that we model can read it.
pub fn with_known_triple(ir: &str) -> Cow<'_, str> {
    match newer_architecture(ir) {
        Some(newer) => ir.replacen(&format!("triple = \"{newer}"), "triple = \"amdgcn", 1).into(),
        None => ir.into(),
    }
}

/// A tool's argument as those releases can take it.
pub fn with_known_architecture(argument: &str) -> String {
    match argument.strip_prefix("-mtriple=amdgpu").and_then(|rest| rest.split_once('-')) {
        Some((_, system)) => format!("-mtriple=amdgcn-{system}"),
        None => argument.into(),
    }
}

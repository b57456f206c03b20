//! From the paths that the user names to the compiles that they stand for.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::compiler::compiler_for;
use super::{Compilation, Reach, Request, read_code};
use crate::compile::Query;
use crate::project::{Folder, Unit, is_same, name_of};
use crate::syntax::Language;
use crate::text::Diagnostic;
use crate::toolchain::{Cancel, ToolchainChoice};

/// A header's inline function has code only where it is used, so several of the files that include it are tried.
const MOST_HOLDERS_TRIED: usize = 12;

/// One compile: a file, for one processor.
#[derive(Clone)]
pub struct Errand {
    pub path: PathBuf,
    pub request: Request,
}

impl Errand {
    fn of(unit: &Unit, request: &Request) -> Self {
        Self { path: unit.path.clone(), request: Request { unit: Some(unit.clone()), ..request.clone() } }
    }

    /// One for each GPU that its command builds for, unless --mcpu has picked one.
    pub fn for_each_device(self, cancel: &Cancel) -> Vec<Self> {
        if self.request.processor.is_some() {
            return vec![self];
        }
        // A command that cannot be read is reported when the file is compiled.
        let devices = self.request.unit(&self.path).and_then(|unit| unit.devices(&self.request.flags, cancel));
        let on = |device| Self { request: Request { processor: Some(device), ..self.request.clone() }, ..self.clone() };
        let errands: Vec<_> = devices.unwrap_or_default().into_iter().map(on).collect();
        if errands.is_empty() { vec![self] } else { errands }
    }
}

/// The files of a folder, or else the one file. With them, sentences on what was left out.
pub fn errands(path: &Path, request: &Request, cancel: &Cancel) -> Result<(Vec<Errand>, Vec<String>), Diagnostic> {
    if !path.is_dir() {
        return Ok((vec![Errand { path: path.into(), request: request.clone() }], Vec::new()));
    }
    if request.toolchain == ToolchainChoice::None && path.join("Cargo.toml").is_file() {
        return Err(Diagnostic::new(&name_of(path), "this needs cargo, and --toolchain none forbids starting it"));
    }
    // Triton's assembly is what really runs, but only its IR can be followed through a compile.
    let kernel_kind = if request.reach == Reach::FinalCode { "llir" } else { "amdgcn" };
    let Folder { units, notes } = Folder::open(path, kernel_kind, cancel)?;
    Ok((units.iter().map(|unit| Errand::of(unit, request)).collect(), notes))
}

/// For a header or a Rust module: the compile in its project that has code for a line of it, and that line as the
/// compile knows it. None where the file is to be opened by itself.
pub fn holder_of(
    file: &Path,
    query: &Query,
    request: &Request,
    cancel: &Cancel,
) -> Result<Option<(Errand, Query)>, Diagnostic> {
    let is_header = file.extension().is_some_and(|extension| {
        ["h", "hh", "hpp", "hxx", "h++", "cuh", "inc", "inl", "ipp", "tcc", "def"]
            .iter()
            .any(|own| extension.eq_ignore_ascii_case(own))
    });
    let is_held = is_header || Language::of(file) == Some(Language::Rust);
    if !is_held || query.path.is_some() || !request.flags.is_empty() || request.toolchain == ToolchainChoice::None {
        return Ok(None);
    }
    let Some(Folder { mut units, .. }) = Folder::around(file, cancel)? else { return Ok(None) };
    if !is_header && !units.iter().any(|unit| unit.has_module(file)) {
        return Ok(None);
    }
    units.sort_by_cached_key(|unit| (!unit.has_module(file), unit.path.file_stem() != file.file_stem()));
    let mut first = None;
    let holders = units.iter().filter(|unit| unit.is_a_crate() || includes(&Errand::of(unit, request), file, cancel));
    for unit in holders.take(MOST_HOLDERS_TRIED) {
        // A generic function has code only in the crates that use it.
        let (errand, query) = match unit.has_module(file) {
            true => (Errand::of(&unit.about(file), request), query.clone()),
            false => (Errand::of(unit, request), Query { path: Some(name_of(file)), ..query.clone() }),
        };
        // Where no other has the line either, the first is opened again, and its error is reported then.
        if has_code_at(&errand, &query, cancel).unwrap_or(false) {
            return Ok(Some((errand, query)));
        }
        first.get_or_insert((errand, query));
    }
    Ok(first)
}

/// False for a file that does not compile.
fn includes(errand: &Errand, header: &Path, cancel: &Cancel) -> bool {
    let files = || {
        let source = Arc::new(read_code(&errand.path, &errand.request)?);
        let compiler = compiler_for(&errand.path, &source, &errand.request, cancel)?;
        compiler.map(|compiler| compiler.route.ingredients(cancel)).transpose()
    };
    files().into_iter().flatten().flatten().any(|found| found.files.iter().any(|file| is_same(file, header)))
}

fn has_code_at(errand: &Errand, query: &Query, cancel: &Cancel) -> Result<bool, Diagnostic> {
    let source = Arc::new(read_code(&errand.path, &errand.request)?);
    let Some(compilation) = Compilation::open(&errand.path, &source, &errand.request, cancel)? else {
        return Ok(false);
    };
    Ok(!compilation.branches_at(query, &errand.request.scope)?.is_empty())
}

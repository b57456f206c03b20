//! Opening the user's code, with progress and notes on standard error.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use super::output;
use crate::driver::{Compilation, Extent, Input, Request, read_code};
use crate::engine::Ruling;
use crate::model::DecisionId;
use crate::project::name_of;
use crate::session::is_session;
use crate::text::{Diagnostic, Source, nearest_word};
use crate::toolchain::Cancel;

pub fn read(path: &Path, request: &Request) -> Result<Arc<Source>, Diagnostic> {
    read_code(path, &request.toolchain).map(Arc::new)
}

pub fn open(path: &Path, request: &Request, extent: Extent) -> Result<Input, Diagnostic> {
    let source = read(path, request)?;
    load(source.clone(), compile(path, &source, request)?, request, &[extent])
}

/// None for an input that is judged as it stands.
pub fn compile(path: &Path, source: &Arc<Source>, request: &Request) -> Result<Option<Arc<Compilation>>, Diagnostic> {
    if is_session(source) {
        let hint = "Open it with `branchwise FILE` or `branchwise replay FILE`, or give it to `apply` as --session.";
        return Err(Diagnostic::new(source.name(), "this is a session, and this command takes code").hint(hint));
    }
    let work = || Compilation::open(path, source, request, &Cancel::default());
    Ok(output::with_progress(&format!("compiling {}", name_of(path)), work)?.map(Arc::new))
}

pub fn load(
    source: Arc<Source>,
    compilation: Option<Arc<Compilation>>,
    request: &Request,
    extents: &[Extent],
) -> Result<Input, Diagnostic> {
    let cancel = &Cancel::default();
    let mut input = match compilation {
        Some(compilation) => output::with_progress("stopping the compile at each pass", || {
            Input::of_compilation(compilation, request, extents, cancel)
        })?,
        None => Input::of_source(source, request, cancel)?,
    };
    output::notes(input.take_notes());
    Ok(input)
}

/// Refuses an id that none of `rulings` has.
pub fn require_ids<'i>(
    input: &Input,
    wanted: impl IntoIterator<Item = &'i DecisionId>,
    rulings: &[Ruling],
) -> Result<(), Diagnostic> {
    let ids: BTreeSet<_> = rulings.iter().map(|ruling| input.document.id(ruling)).collect();
    let Some(id) = wanted.into_iter().find(|id| !ids.contains(*id)) else { return Ok(()) };
    let nearest = nearest_word(id, ids.iter().map(|id| &**id)).map(|id| format!("; the nearest is `{id}`"));
    let cause = format!("there is no decision `{id}`{}", nearest.unwrap_or_default());
    Err(Diagnostic::new(input.document.source().name(), cause).hint("`branchwise report` lists them."))
}

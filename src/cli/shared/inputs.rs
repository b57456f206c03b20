//! Opening the user's code, with progress and notes on standard error.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use super::output;
use crate::compile::Query;
use crate::driver::{self, Compilation, Errand, Extent, Input, Request, read_code};
use crate::engine::Ruling;
use crate::model::DecisionId;
use crate::project::{is_same, name_of};
use crate::session::is_session;
use crate::syntax::asm_lines::line_at_address;
use crate::text::{Diagnostic, Source, nearest_word};
use crate::toolchain::Cancel;

pub fn read(path: &Path, request: &Request) -> Result<Arc<Source>, Diagnostic> {
    read_code(path, request).map(Arc::new)
}

pub fn open(path: &Path, request: &Request, extent: Extent) -> Result<Input, Diagnostic> {
    let source = read(path, request)?;
    load(source.clone(), compile(path, &source, request)?, request, &[extent])
}

/// The compiles that a file or a folder stands for.
pub fn errands(path: &Path, request: &Request) -> Result<Vec<Errand>, Diagnostic> {
    let find = || driver::errands(path, request, &Cancel::default());
    let (errands, notes) = output::with_progress(&format!("reading the build of {}", name_of(path)), find)?;
    output::notes(notes);
    Ok(errands)
}

/// `errands`, with one for each GPU that a file is built for.
pub fn errands_by_device(path: &Path, request: &Request) -> Result<Vec<Errand>, Diagnostic> {
    Ok(errands(path, request)?.into_iter().flat_map(|errand| errand.for_each_device(&Cancel::default())).collect())
}

/// The compile that answers a question about a place in a file or a folder, and that place as the compile knows it.
pub fn errand_for(path: &Path, query: Option<Query>, request: &Request) -> Result<(Errand, Option<Query>), Diagnostic> {
    let alone = |path: &Path, query| Ok((Errand { path: path.into(), request: request.clone() }, query));
    let Some(mut query) = query else { return alone(path, None) };
    let mut file = path.to_path_buf();
    if let Some(named) = query.path.take_if(|_| path.is_dir()) {
        file = if Path::new(&named).exists() { named.into() } else { path.join(named) };
        if let Some(errand) = errands(path, request)?.into_iter().find(|errand| is_same(&errand.path, &file)) {
            return Ok((errand, Some(query)));
        }
    }
    let find = || driver::holder_of(&file, &query, request, &Cancel::default());
    match output::with_progress(&format!("looking for a compile that has {}", name_of(&file)), find)? {
        Some((errand, query)) => Ok((errand, Some(query))),
        None => alone(&file, Some(query)),
    }
}

/// The line of a disassembly that an address is on.
pub fn line_at(source: &Source, address: u64) -> Result<u32, Diagnostic> {
    line_at_address(source.text(), address).ok_or_else(|| {
        Diagnostic::new(source.name(), format!("no instruction has the address {address:#x}"))
            .hint("Give an address in the code object, as `llvm-objdump -d` prints it: the program counter less the load address.")
    })
}

pub fn parse_address(text: &str) -> Result<u64, String> {
    let digits = text.trim().trim_start_matches("0x").trim_start_matches("0X");
    u64::from_str_radix(digits, 16).map_err(|_| "write an address in hexadecimal, such as 0x1a40".into())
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

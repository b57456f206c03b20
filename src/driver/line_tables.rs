//! Reading a program that comes without its build, by its disassembly and its line tables.

use std::cell::RefCell;
use std::path::Path;

use addr2line::Loader;
use object::{Object, ObjectKind, ObjectSymbol, ReadCache};
use rustc_hash::FxHashMap;

use super::compiler::Compiler;
use super::followed::Followed;
use super::paths::Paths;
use super::rebuild::disassemble;
use crate::compile::remedy::AssemblyStats;
use crate::compile::{Frame, Prebuilt};
use crate::model::Location;
use crate::project::failure;
use crate::syntax::disassembly::Disassembly;
use crate::text::Diagnostic;
use crate::toolchain::{Cancel, Scratch, Toolchain, execute};

const BUILD_WITH_LINES: &str = "Build it with -g or -gline-tables-only, or in Cargo with `debug = 1` in the profile, \
    and do not strip it. Or name the project's folder, with --build CMD.";

pub(super) fn read_program(compiler: &Compiler, paths: &Paths, cancel: &Cancel) -> Result<Followed, Diagnostic> {
    let (file, tools) = (&compiler.invocation.file, &compiler.llvm_tools()?);
    let refusal = |cause: String| Diagnostic::new(&paths.main, cause);
    let damaged =
        |cause: String| refusal(format!("its line tables are damaged: {cause}")).hint("Build it or copy it again.");
    let disassembly = disassemble(file, tools, cancel)?;
    if disassembly.triple.is_empty() {
        return Err(refusal("this is an object for a target that branchwise does not read".into())
            .hint("Open its source, with the flags that it was compiled with: branchwise FILE -- FLAGS"));
    }
    let scratch = Scratch::new()?;
    let linked = scratch.path().join("linked");
    let shifts = link_if_needed(file, &linked, &disassembly, tools, cancel)?;
    let lines =
        Loader::new(if shifts.is_some() { &linked } else { file }).map_err(|error| damaged(error.to_string()))?;
    let reader = Reader { lines, paths, shown: RefCell::default(), trouble: RefCell::default() };
    let shift = |function: usize| shifts.as_ref().map_or(0, |shifts| shifts[function]);
    let Prebuilt { survey, assembly } =
        Prebuilt::new(&disassembly, &|function, address| reader.frames_at(address.wrapping_add(shift(function))));
    if let Some(cause) = reader.trouble.into_inner() {
        return Err(damaged(cause));
    }
    if survey.functions.iter().all(|function| function.location.is_none()) {
        let lack = if survey.functions.is_empty() { "no symbols of functions" } else { "no line tables" };
        return Err(
            refusal(format!("it has {lack}, so its jumps cannot be placed in the source")).hint(BUILD_WITH_LINES)
        );
    }
    let assembly_stats = AssemblyStats::new(&assembly, &survey).into();
    let code_ends = vec![assembly.len()];
    Ok(Followed { survey: survey.into(), own_code: assembly, code_ends, assembly_stats, ..Followed::default() })
}

/// An object's line tables are not complete before it is linked. Gives how far that has moved each function.
fn link_if_needed(
    file: &Path,
    linked: &Path,
    disassembly: &Disassembly,
    tools: &Toolchain,
    cancel: &Cancel,
) -> Result<Option<Vec<u64>>, Diagnostic> {
    let open =
        |path: &Path| std::fs::File::open(path).map(ReadCache::new).map_err(|error| failure(path, "read it", &error));
    let unreadable = |error| failure(file, "read it", &std::io::Error::other(error));
    if object::File::parse(&open(file)?).map_err(unreadable)?.kind() != ObjectKind::Relocatable {
        return Ok(None);
    }
    let mut linker = tools.command("ld.lld")?;
    linker.args(["--no-relax", "--noinhibit-exec", "--unresolved-symbols=ignore-all", "--entry=0", "-o"]).arg(linked);
    execute(linker.arg(Path::new(".").join(file)), &[], cancel)?.succeeded()?;
    let bytes = open(linked)?;
    let program = object::File::parse(&bytes).map_err(unreadable)?;
    let starts: FxHashMap<_, _> = program.symbols().filter_map(|it| Some((it.name().ok()?, it.address()))).collect();
    let start_of = |symbol: &String| starts.get(symbol.as_str()).copied().unwrap_or(0);
    Ok(Some(disassembly.functions.iter().map(|it| start_of(&it.symbols[0]).wrapping_sub(it.start())).collect()))
}

struct Reader<'p> {
    lines: Loader,
    paths: &'p Paths,
    shown: RefCell<FxHashMap<String, String>>,
    /// The first fault that the tables have shown.
    trouble: RefCell<Option<String>>,
}

impl Reader<'_> {
    fn frames_at(&self, address: u64) -> Vec<Frame> {
        self.read_frames(address).unwrap_or_else(|error| {
            self.trouble.borrow_mut().get_or_insert(error.to_string());
            Vec::new()
        })
    }

    fn read_frames(&self, address: u64) -> Result<Vec<Frame>, Box<dyn std::error::Error>> {
        let mut frames = Vec::new();
        let mut found = self.lines.find_frames(address)?;
        while let Some(frame) = found.next()? {
            let location = frame.location.and_then(|place| {
                let mut shown = self.shown.borrow_mut();
                let path = shown.entry(place.file?.into()).or_insert_with_key(|path| self.paths.typed(path)).clone();
                Some(Location { path, line: place.line.filter(|&line| line > 0)?, column: place.column.unwrap_or(0) })
            });
            let function = frame.function.map(|name| name.raw_name().map(String::from)).transpose()?;
            match location {
                Some(location) => frames.push(Frame { function, location }),
                None if frames.is_empty() => break,
                None => {}
            }
        }
        Ok(frames)
    }
}

//! The pass over code that is not MIR: assembly, and the machine dumps of a `-print-before` log.

use std::sync::{Arc, OnceLock};

use super::PASS;
use super::code::Indexed;
use super::site::run_on;
use crate::model::{Function, Location, Observer, Pass, Program, RunOutput, Settings, Target};
use crate::passes::machine::Parses;
use crate::syntax::asm;
use crate::syntax::asm_lines::SourceLines;
use crate::syntax::mir::Body;
use crate::syntax::producer::{self, Releases};
use crate::text::{Diagnostic, Lines, Source, Span};

struct AssemblyOrLog {
    source: Arc<Source>,
    functions: Vec<Function>,
    is_assembly: bool,
    processor: Option<String>,
    parses: Parses<Indexed>,
    source_lines: OnceLock<SourceLines>,
}

fn open(source: Arc<Source>, functions: Vec<Function>, is_assembly: bool) -> Box<dyn Program> {
    let target = Lines::new(source.text())
        .find(|line| line.text.starts_with(".amdgcn_target") || line.text.starts_with("amdhsa.target"));
    let name = target.and_then(|line| line.text[line.text.find("gfx")?..].split(['"', ':', '+', '\'']).next());
    let (processor, parses) = (name.map(Into::into), Parses::new(functions.len()));
    Box::new(AssemblyOrLog { source, functions, is_assembly, processor, parses, source_lines: OnceLock::new() })
}

pub fn open_assembly(source: Arc<Source>) -> Box<dyn Program> {
    open(source.clone(), asm::functions(source.text()), true)
}

/// The function that a dump's title names, whatever a terminal or a web page has put round its words.
pub fn dumped_function(line: &str) -> Option<&str> {
    let words = ["#", "Machine", "code", "for", "function"];
    let name = words.iter().try_fold(&line[line.find('#')?..], |rest, word| rest.trim_start().strip_prefix(word))?;
    name.trim_start().split(": ").next()?.split(":\u{a0}").next()
}

/// Takes the dumps from just before the pass. `first` is the line of the first dump of any pass.
pub fn open_log(source: Arc<Source>, first: u32) -> Result<Box<dyn Program>, Diagnostic> {
    let (mut functions, mut is_wanted, mut name, mut is_open) = (Vec::<Function>::new(), false, None, false);
    for line in Lines::new(source.text()) {
        let words = if line.text.contains("***") { line.text.replace('\u{a0}', " ") } else { String::new() };
        if words.contains("*** IR Dump ") {
            is_open = false;
            is_wanted = words.contains("Before")
                && ["si-pre-emit-peephole", "short-exec", "SI peephole", "short exec"]
                    .iter()
                    .any(|pass| words.contains(pass));
        } else if is_wanted && let Some(title) = dumped_function(line.text) {
            (name, is_open) = (Some(title), false);
        } else if is_open && let Some(last) = functions.last_mut() {
            last.span.end = line.whole.end;
            is_open = !line.text.starts_with("# End machine code");
            is_wanted = is_open;
        } else if is_wanted && line.text.starts_with("bb.") {
            let missing = || source.error(line.number, "this dump lacks its `# Machine code for function` line");
            let name = name.take().ok_or_else(missing)?;
            functions.push(Function { name: name.into(), span: line.whole, line: line.number });
            is_open = true;
        }
    }
    if functions.is_empty() {
        let error = source.error(first, "this log has no dump from just before the pass");
        return Err(error.hint("Make one with: -print-before=si-pre-emit-peephole"));
    }
    Ok(open(source, functions, false))
}

impl Program for AssemblyOrLog {
    fn source(&self) -> &Source {
        &self.source
    }

    fn passes(&self) -> Vec<&'static Pass> {
        vec![&PASS]
    }

    fn functions(&self) -> &[Function] {
        &self.functions
    }

    fn target(&self, _: usize, settings: &Settings) -> Target {
        Target::choose(self.processor.as_deref().map(|name| (name, "from .amdgcn_target".into())), settings)
    }

    fn run(&self, function: usize, settings: &Settings, observer: &mut dyn Observer) -> Result<RunOutput, Diagnostic> {
        let (source, code) = (&*self.source, &self.functions[function]);
        let indexed = self.parses.get(function, observer.purpose(), || {
            let body = if self.is_assembly {
                asm::body(source.text(), code)
            } else {
                Body::parse(source, code.span, code.line)?
            };
            Ok(Indexed::new(source, body))
        })?;
        let processor = settings.mcpu.as_deref().or(self.processor.as_deref());
        Ok(run_on(source, &indexed, code.span, processor, settings, observer))
    }

    fn source_line(&self, line: u32) -> Option<Location> {
        self.source_lines.get_or_init(|| SourceLines::new(self.source.text())).at(line)
    }

    fn written_by(&self) -> Releases {
        producer::of_ir(self.source.text(), Span::default(), "")
    }
}

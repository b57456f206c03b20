//! The pass over code that is not MIR: assembly, and the machine dumps of a `-print-before` log.

use std::sync::{Arc, OnceLock};

use super::PASS;
use super::code::Indexed;
use super::site::{census_of, run_on};
use crate::model::{Census, Function, Observer, Pass, Program, Settings, Target};
use crate::syntax::asm;
use crate::syntax::mir::Body;
use crate::syntax::producer::{self, Releases};
use crate::text::{Diagnostic, Edit, Lines, Source};

struct Bare {
    source: Arc<Source>,
    functions: Vec<Function>,
    is_assembly: bool,
    processor: Option<String>,
    indexed: Vec<OnceLock<Result<Indexed, Diagnostic>>>,
}

fn open(source: Arc<Source>, functions: Vec<Function>, is_assembly: bool) -> Box<dyn Program> {
    let target = Lines::new(source.text())
        .find(|line| line.text.starts_with(".amdgcn_target") || line.text.starts_with("amdhsa.target"));
    let name = target.and_then(|line| line.text[line.text.find("gfx")?..].split(['"', ':', '+', '\'']).next());
    let (processor, indexed) = (name.map(Into::into), functions.iter().map(|_| OnceLock::new()).collect());
    Box::new(Bare { source, functions, is_assembly, processor, indexed })
}

pub fn open_assembly(source: Arc<Source>) -> Box<dyn Program> {
    open(source.clone(), asm::functions(source.text()), true)
}

/// Takes the dumps from just before the pass.
pub fn open_log(source: Arc<Source>) -> Option<Box<dyn Program>> {
    let (mut functions, mut is_wanted, mut name) = (Vec::<Function>::new(), false, None);
    for line in Lines::new(source.text()) {
        if line.text.contains("*** IR Dump ") {
            is_wanted = line.text.contains("Before")
                && ["si-pre-emit-peephole", "short-exec", "SI peephole", "short exec"]
                    .iter()
                    .any(|pass| line.text.contains(pass));
        } else if let Some(rest) = line.text.strip_prefix("# Machine code for function ").filter(|_| is_wanted) {
            name = rest.split(": ").next();
        } else if let Some(name) = name.take_if(|_| line.text.starts_with("bb.")) {
            functions.push(Function { name: name.into(), span: line.whole, line: line.number });
        } else if let Some(last) = functions.last_mut().filter(|_| is_wanted && name.is_none()) {
            last.span.end = line.whole.end;
            is_wanted = !line.text.starts_with("# End machine code");
        }
    }
    (!functions.is_empty()).then(|| open(source, functions, false))
}

impl Program for Bare {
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

    fn run(&self, function: usize, settings: &Settings, observer: &mut dyn Observer) -> Result<Vec<Edit>, Diagnostic> {
        let (source, own) = (&*self.source, &self.functions[function]);
        let body = || {
            if self.is_assembly { Ok(asm::body(source.text(), own)) } else { Body::parse(source, own.span, own.line) }
        };
        let indexed =
            self.indexed[function].get_or_init(|| Ok(Indexed::new(source, body()?))).as_ref().map_err(Clone::clone)?;
        let processor = settings.mcpu.as_deref().or(self.processor.as_deref());
        Ok(run_on(source, indexed, own.span, processor, settings, observer))
    }

    fn census(&self, function: usize, settings: &Settings, observer: &mut dyn Observer) -> Result<Census, Diagnostic> {
        census_of(self, &self.indexed[function], function, settings, observer)
    }

    fn written_by(&self) -> Releases {
        producer::of_ir(self.source.text(), "")
    }
}

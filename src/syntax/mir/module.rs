//! A MIR file and its functions. Their bodies are parsed on demand.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Body;
use super::embedded_ir::EmbeddedIr;
use super::scan::{Contents, FunctionSpans};
use crate::model::{Function, Location, Settings, Target};
use crate::syntax::attributes;
use crate::syntax::debug_info::DebugInfo;
use crate::syntax::producer::{ANY_RELEASE, Releases, by_data_layout};
use crate::syntax::run_line::RunLine;
use crate::target::Table;
use crate::text::{Diagnostic, Source, Span};

pub struct Module {
    pub source: Arc<Source>,
    pub functions: Vec<Function>,
    pub run_line: RunLine,
    /// The first line that defines a virtual register.
    pub first_virtual_register: Option<u32>,
    documents: Vec<FunctionSpans>,
    ir: EmbeddedIr,
    debug_info: DebugInfo,
}

impl Module {
    pub fn parse(source: Arc<Source>) -> Result<Self, Diagnostic> {
        let text = source.text();
        let Contents { functions, documents, ir, first_virtual_register, lines, is_unclosed } = Contents::of(text);
        let (run_line, debug_info) = (RunLine::read(text), DebugInfo::new(ir.span));
        let module = Self { source, functions, run_line, first_virtual_register, documents, ir, debug_info };
        if module.functions.is_empty() || (is_unclosed && module.ends_early()) {
            let cause = match module.functions.last() {
                Some(function) => format!("the file is cut short inside the function `{}`", function.name),
                None => "the file ends before its first machine function".into(),
            };
            let hint = "Write it again with: llc -stop-before=si-pre-emit-peephole kernel.ll -o kernel.mir";
            return Err(module.source.error(lines.max(1), cause).hint(hint));
        }
        Ok(module)
    }

    /// For a last function with no closing `...`, which people leave out and `llc` never does.
    fn ends_early(&self) -> bool {
        let last = self.functions.len() - 1;
        let Ok(body) = self.body(last) else { return self.is_printed_by_llc(last) };
        let Some(closing) = body.blocks.last().and_then(|block| body.code(block).last()) else { return true };
        let opcode = self.source.slice(closing.opcode);
        let ends_a_function = ["ENDPGM", "SETPC", "RET", "BRANCH", "JMP"].iter().any(|part| opcode.contains(part));
        self.is_printed_by_llc(last) && !ends_a_function && !matches!(opcode, "B" | "BR")
    }

    /// Where each function stands, by its name. A run of `llc` may change their order.
    pub fn places(&self) -> FxHashMap<&str, usize> {
        self.functions.iter().enumerate().map(|(at, function)| (function.name.as_str(), at)).collect()
    }

    pub fn is_printed_by_llc(&self, function: usize) -> bool {
        self.fields(function).contains("exposesReturnsTwice:")
    }

    /// The function's YAML fields, up to its body.
    pub fn fields(&self, function: usize) -> &str {
        self.source.slice(self.documents[function].fields)
    }

    /// The body's text, and its first line.
    pub fn body_span(&self, function: usize) -> (Span, u32) {
        (self.documents[function].body, self.documents[function].body_line)
    }

    pub fn body(&self, function: usize) -> Result<Body, Diagnostic> {
        let (span, line) = self.body_span(function);
        Body::parse(&self.source, span, line)
    }

    /// From the embedded IR or else the RUN line, which may give only an architecture.
    pub fn triple(&self) -> Option<&str> {
        let from_ir = self.ir.triple.map(|span| self.source.slice(span));
        from_ir.or_else(|| self.run_line.option("mtriple")).or_else(|| self.run_line.option("march"))
    }

    /// Whether the functions were compiled from IR, rather than written by hand.
    pub fn is_compiled(&self) -> bool {
        self.ir.has_code && self.is_printed_by_llc(0)
    }

    /// The texts that hold the IR function's attributes: the end of its `define` line, and its groups.
    pub fn attributes(&self, function: usize) -> impl Iterator<Item = &str> {
        let position = if self.ir.definition_count() == self.functions.len() { Some(function) } else { None };
        self.ir.attributes(self.source.text(), &self.functions[function].name, position)
    }

    pub fn has_attribute(&self, function: usize, word: &str) -> bool {
        self.attributes(function).any(|text| text.split([' ', '{', '}']).any(|attribute| attribute == word))
    }

    pub fn is_past_ssa(&self, function: usize) -> bool {
        self.fields(function).lines().any(|line| line.split_whitespace().eq(["isSSA:", "false"]))
    }

    /// The value of a `"key"="value"` attribute.
    pub fn attribute(&self, function: usize, key: &str) -> Option<&str> {
        attributes::value_of(self.attributes(function), key)
    }

    pub fn processor(&self, function: usize, settings: &Settings) -> Target {
        let stated = match (self.attribute(function, "target-cpu"), self.run_line.option("mcpu")) {
            (Some(name), _) => Some((name, "from the function's attributes".into())),
            (None, Some(name)) => Some((name, self.run_line.origin())),
            (None, None) => None,
        };
        Target::choose(stated, settings)
    }

    /// The releases that print this file's set of fields, or else those that write its data layout.
    pub fn written_by(&self, table: &Table) -> Releases {
        let fields: FxHashSet<&str> =
            self.fields(0).lines().filter_map(|line| Some(line.split_once(':')?.0.trim())).collect();
        match table.releases_printing(|field| fields.contains(field)) {
            Some(releases) => releases,
            // A hand-written test keeps the layout of the year it was written in.
            None if self.run_line.option("run-pass").is_some() => ANY_RELEASE,
            None => by_data_layout(self.source.slice(self.ir.layout)),
        }
    }

    pub fn source_line(&self, line: u32) -> Option<Location> {
        if self.ir.has_debug_info { self.debug_info.locate(&self.source, self.source.line(line)) } else { None }
    }
}

/// Works round what `llc` prints and then refuses to read.
pub fn mend_for_llc(mir: &str) -> String {
    let mut mended = String::with_capacity(mir.len());
    let mut is_in_call_sites = false;
    for line in mir.split_inclusive('\n') {
        // They serve debug info alone, and are printed by a block's number but read by its position.
        is_in_call_sites = line.starts_with("callSites:") || is_in_call_sites && line.starts_with(' ');
        // The slot that this names is gone by the time the file is read back.
        if is_in_call_sites || line.trim_start().starts_with("scavengeFI:") {
            continue;
        }
        // Temporary labels are printed with no name, and then all clash.
        if line.contains("<mcsymbol >") {
            mended += &line.replace("<mcsymbol >", &format!("<mcsymbol .Lunnamed{}>", mended.len()));
            continue;
        }
        if !line.contains("$vcc_lo") {
            mended.push_str(line);
            continue;
        }
        // In wave32 code it prints $vcc_lo for an implicit operand that must be spelt $vcc.
        for operand in line.split_inclusive(',') {
            let Some((before, after)) = operand.split_once("$vcc_lo") else {
                mended.push_str(operand);
                continue;
            };
            match (before.rfind("implicit-def "), before.rfind("implicit ")) {
                (Some(at), _) => mended.extend([&before[..at], "implicit-def $vcc", after]),
                (_, Some(at)) => mended.extend([&before[..at], "implicit undef $vcc", after]),
                _ => mended.push_str(operand),
            }
        }
    }
    mended
}

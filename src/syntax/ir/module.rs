//! Indexing a module: its functions, declarations, globals, types, attributes and metadata.

use std::sync::{Arc, OnceLock};

use compact_str::CompactString;
use memchr::memmem;
use rustc_hash::FxHashMap;

use super::data_layout::DataLayout;
use super::lex::{atoms, fields, group_end, has_word, inside, name_end, offset, split_type};
use super::outline::{Item, Kind, Outline};
use crate::model::{Function, Location};
use crate::syntax::attributes;
use crate::syntax::debug_info::{DebugInfo, leading_number};
use crate::syntax::producer::{self, Releases};
use crate::syntax::run_line::RunLine;
use crate::text::{Diagnostic, Line, Lines, Source, Span};

/// Those that bear on what may be done with a call.
const KEPT_ATTRIBUTES: [&str; 9] = [
    "speculatable",
    "convergent",
    "noduplicate",
    "nomerge",
    "nounwind",
    "willreturn",
    "nocallback",
    "readnone",
    "readonly",
];

pub struct Module {
    pub source: Arc<Source>,
    pub functions: Vec<Function>,
    pub run_line: RunLine,
    /// It is made of the dumps of `-print-before`.
    pub is_log: bool,
    pub(super) definitions: Vec<Definition>,
    /// For a function, the text after its name; for a global, that after its `=`.
    symbols: FxHashMap<CompactString, Symbol>,
    types: FxHashMap<CompactString, Span>,
    groups: FxHashMap<u32, Span>,
    triple: Span,
    layout: Span,
    pub(super) sizes: DataLayout,
    has_debug_info: bool,
    metadata: DebugInfo,
    /// Each `blockaddress`: its function, and where the block's name stands.
    addresses: OnceLock<FxHashMap<CompactString, Vec<Span>>>,
}

#[derive(Clone, Copy)]
pub(super) struct Definition {
    /// With its brackets.
    pub parameters: Span,
    pub attributes: Span,
    /// Between the braces.
    pub body: Span,
    pub body_line: u32,
    pub lines: u32,
}

#[derive(Clone, Copy)]
enum Symbol {
    Function { attributes: Span },
    Global(Span),
}

fn quoted(line: Line<'_>, text: &str) -> Span {
    line.text.split('"').nth(1).map_or_else(Span::default, |value| Span::of(text, value))
}

/// The name of the function that `text` declares or defines, and its parameters.
fn signature(text: &str) -> Option<(&str, &str)> {
    let name = atoms(text.lines().next()?).find(|atom| atom.starts_with('@'))?;
    let rest = text[offset(text, name) + name.len()..].trim_ascii_start();
    if rest.starts_with('(') { Some((&name[1..], &rest[..group_end(rest.as_bytes(), 0)])) } else { None }
}

impl Module {
    /// One that has nothing but the data layout and the types of another.
    pub fn of_types(outline: &Outline<'_>) -> Self {
        let is_wanted = |item: &&Item<'_>| item.kind == Kind::Type || item.text.starts_with("target ");
        let types: String = outline.items.iter().filter(is_wanted).map(|item| item.text).collect();
        Self::parse(Source::new("", types).into()).expect("only a function can be unreadable")
    }

    pub fn parse(source: Arc<Source>) -> Result<Self, Diagnostic> {
        let text = source.text();
        let mut module = Self {
            source: source.clone(),
            functions: Vec::new(),
            run_line: RunLine::read(text),
            is_log: false,
            definitions: Vec::new(),
            symbols: FxHashMap::default(),
            types: FxHashMap::default(),
            groups: FxHashMap::default(),
            triple: Span::default(),
            layout: Span::default(),
            sizes: DataLayout::default(),
            has_debug_info: false,
            metadata: DebugInfo::new(Span::new(0, text.len())),
            addresses: OnceLock::new(),
        };
        let mut lines = Lines::new(text);
        while let Some(line) = lines.next() {
            let starts = |prefix: &str| line.text.starts_with(prefix);
            let named = || {
                let end = name_end(line.text.as_bytes(), 1);
                (
                    CompactString::from(&line.text[1..end]),
                    Span::of(text, line.text[end..].trim_start_matches([' ', '\t', '='])),
                )
            };
            match line.text.as_bytes().first() {
                Some(b'!') => module.has_debug_info |= starts("!llvm.dbg.cu"),
                Some(b'@') => module.symbols.extend([named()].map(|(name, rest)| (name, Symbol::Global(rest)))),
                Some(b'%') => module.types.extend([named()]),
                _ if starts("define ") || starts("define\t") => module.define(text, line, &mut lines)?,
                _ if starts("declare") => module.symbols.extend(signature(line.text).map(|(name, parameters)| {
                    let attributes = Span { start: Span::of(text, parameters).end, end: line.span().end };
                    (name.into(), Symbol::Function { attributes })
                })),
                _ if starts("attributes #") => {
                    let group = line.text.split_once('{').map_or("", |(_, group)| group);
                    if !group.is_empty()
                        && let Some(number) = leading_number(&line.text[12..])
                    {
                        module.groups.insert(number, Span::of(text, group));
                    }
                }
                _ if starts("; *** IR Dump") || starts("*** IR Dump") => module.is_log = true,
                _ if starts("target triple") => module.triple = quoted(line, text),
                _ if starts("target datalayout") => module.layout = quoted(line, text),
                _ => {}
            }
        }
        module.sizes = DataLayout::read(module.data_layout());
        Ok(module)
    }

    fn define(&mut self, text: &str, first: Line<'_>, lines: &mut Lines<'_>) -> Result<(), Diagnostic> {
        let unreadable = || self.source.error(first.number, "this `define` lacks its name, its parameters or its `{`");
        let (name, parameters) = signature(&text[first.span().start as usize..]).ok_or_else(unreadable)?;
        let parameters = Span::of(text, parameters);
        let (mut line, mut open) = (first, None);
        while open.is_none() {
            let rest = text.get(line.span().start.max(parameters.end) as usize..line.span().end as usize).unwrap_or("");
            // A prefix or a prologue may have braces of its own.
            open = atoms(rest).filter(|atom| atom.starts_with('{')).last().map(|brace| Span::of(text, brace));
            if open.is_none() {
                line = lines.next().filter(|next| !next.text.starts_with("define")).ok_or_else(unreadable)?;
            }
        }
        let (open, body_line) = (open.unwrap_or_default(), line.number);
        let close = if open.end > open.start + 1
            && self.source.slice(open).ends_with('}')
            && !self.source.slice(open).contains(';')
        {
            open.end - 1
        } else {
            line = lines.find(|line| line.text.starts_with('}') || line.text.starts_with("define ")).unwrap_or(first);
            if !line.text.starts_with('}') {
                let cause = format!("the function `{name}` is cut short: it has no closing brace");
                return Err(self.source.error(first.number, cause));
            }
            line.span().start
        };
        let attributes = Span { start: parameters.end, end: open.start };
        self.definitions.push(Definition {
            parameters,
            attributes,
            body: Span { start: open.start + 1, end: close },
            body_line,
            lines: line.number - body_line,
        });
        self.symbols.insert(name.into(), Symbol::Function { attributes });
        let span = Span { start: first.whole.start, end: line.whole.end };
        self.functions.push(Function { name: name.trim_matches('"').into(), span, line: first.number });
        Ok(())
    }

    pub fn body(&self, function: usize) -> &str {
        self.source.slice(self.definitions[function].body)
    }

    /// What stands before the function's parameters, its result's attributes among that.
    pub fn result_of(&self, function: usize) -> &str {
        let start = self.functions[function].span.start;
        self.source.slice(Span { start, end: self.definitions[function].parameters.start })
    }

    /// A line that declares the function, with its attribute groups.
    pub fn declaration(&self, function: usize) -> String {
        let Definition { parameters, attributes, .. } = self.definitions[function];
        let (_, result, name) = split_type(self.result_of(function));
        let kinds: Vec<_> = fields(inside(self.source.slice(parameters)))
            .map(|at| if at == "..." { at } else { split_type(at).1 })
            .collect();
        let is_kept = |atom: &&str| atom.starts_with('#') || KEPT_ATTRIBUTES.contains(atom);
        let kept: String = atoms(self.source.slice(attributes)).filter(is_kept).flat_map(|atom| [" ", atom]).collect();
        format!("declare {result} {name}({}){kept}{}", kinds.join(", "), self.source.newline())
    }

    pub fn triple(&self) -> Option<&str> {
        Some(self.source.slice(self.triple))
            .filter(|triple| !triple.is_empty())
            .or_else(|| self.run_line.option("mtriple"))
    }

    pub fn data_layout(&self) -> &str {
        self.source.slice(self.layout)
    }

    /// `text` itself, and each attribute group that it names.
    pub fn with_groups<'a>(&'a self, text: &'a str) -> impl Iterator<Item = &'a str> {
        attributes::with_groups(text, &self.groups, self.source.text())
    }

    pub fn attributes(&self, function: usize) -> impl Iterator<Item = &str> {
        self.with_groups(self.source.slice(self.definitions[function].attributes))
    }

    pub fn has_attribute(&self, function: usize, word: &str) -> bool {
        self.attributes(function).any(|text| has_word(text, word))
    }

    /// The value of a `"key"="value"` attribute.
    pub fn attribute(&self, function: usize, key: &str) -> Option<&str> {
        attributes::value_of(self.attributes(function), key)
    }

    /// The attributes of the function that `@name` declares or defines.
    pub fn callee_attributes(&self, name: &str) -> impl Iterator<Item = &str> {
        let attributes = match name.strip_prefix('@').and_then(|name| self.symbols.get(name)) {
            Some(Symbol::Function { attributes }) => self.source.slice(*attributes),
            _ => "",
        };
        self.with_groups(attributes)
    }

    /// What follows `@name =`.
    pub fn global(&self, name: &str) -> Option<&str> {
        match self.symbols.get(name.strip_prefix('@')?)? {
            Symbol::Global(span) => Some(self.source.slice(*span)),
            Symbol::Function { .. } => None,
        }
    }

    pub(super) fn is_type(&self, name: &str) -> bool {
        self.types.contains_key(name)
    }

    /// What follows `%name = type`.
    pub fn named_type(&self, name: &str) -> Option<&str> {
        let definition = self.source.slice(*self.types.get(name)?);
        Some(definition.strip_prefix("type")?.trim_ascii())
    }

    /// The text of `!N`, or of a node that is written in place.
    pub fn node<'a>(&'a self, reference: &'a str) -> Option<&'a str> {
        if reference.starts_with("!{") { Some(reference) } else { self.metadata.node(&self.source, reference) }
    }

    /// Where the names of this function's blocks stand in `blockaddress` constants.
    pub fn block_addresses(&self, function: usize) -> &[Span] {
        let addresses = self.addresses.get_or_init(|| {
            let (text, mut found) = (self.source.text(), FxHashMap::<_, Vec<_>>::default());
            for at in memmem::find_iter(text.as_bytes(), b"blockaddress(") {
                if let [function, ",", block] = atoms(&text[at + 13..]).take(3).collect::<Vec<_>>()[..]
                    && let (Some(function), Some(block)) = (function.strip_prefix('@'), block.strip_prefix('%'))
                {
                    found.entry(function.trim_matches('"').into()).or_default().push(Span::of(text, block));
                }
            }
            found
        });
        addresses.get(&self.functions[function].name).map_or(&[], Vec::as_slice)
    }

    pub fn source_line(&self, line: u32) -> Option<Location> {
        if self.has_debug_info { self.metadata.locate(&self.source, self.source.line(line)) } else { None }
    }

    pub fn written_by(&self) -> Releases {
        // A log may have a signature between its dumps.
        let code = match (self.functions.first(), self.functions.last()) {
            (Some(first), Some(last)) if !self.is_log => Span { start: first.span.start, end: last.span.end },
            _ => Span::default(),
        };
        producer::of_ir(self.source.text(), code, self.data_layout())
    }
}

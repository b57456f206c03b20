//! From a function's text to its graph.

use bumpalo::Bump;

use super::lex::{atoms, fields, inside, name_end, offset, split_type, string_end};
use super::link::UNLINKED;
use super::names::is_numbered;
use super::node::{ELSEWHERE, Node, Slot};
use super::slots::is_structured;
use super::{Graph, Id, Module, Op};
use crate::text::{Diagnostic, Lines, Span};

/// The first words of the lines that go on with an `invoke`, a `callbr` or a `landingpad`.
const CONTINUATIONS: [&str; 5] = ["to", "unwind", "cleanup", "catch", "filter"];

const NO_TERMINATOR: &str = "this block does not end in a terminator, such as `br` or `ret`";

struct Parser<'a> {
    graph: Graph<'a>,
    /// The block that has no terminator yet.
    open: Option<Id>,
    /// The last name that was a number. The next value with no name would get the one after.
    last_number: &'a str,
    /// The last instruction, if it may still grow: where its text starts, and how many brackets are open.
    growing: Option<(Id, usize, i32)>,
}

impl Module {
    pub fn graph<'a>(&'a self, function: usize, arena: &'a Bump) -> Result<Graph<'a>, Diagnostic> {
        let definition = self.definitions[function];
        let graph = Graph::new(self, function, arena, definition.lines as usize + 16);
        let mut parser = Parser { graph, open: None, last_number: "", growing: None };
        for parameter in fields(inside(self.source.slice(definition.parameters))).filter(|field| *field != "...") {
            let name = atoms(split_type(parameter).2).last().and_then(|last| last.strip_prefix('%'));
            let name = name.unwrap_or_else(|| parser.fresh_number());
            let span = Span::of(self.source.text(), parameter);
            parser.add(Node { span, ..Node::new(Op::Parameter, 0, self.functions[function].line) }, name, false)?;
        }
        for line in Lines::within(self.source.text(), definition.body, definition.body_line) {
            let mut rest = line.text;
            while let Some(label) = inner_label(rest) {
                parser.line(rest[..label].trim_ascii_end(), line.number)?;
                rest = &rest[label..];
            }
            parser.line(rest, line.number)?;
        }
        if parser.open.is_some() || parser.graph.layout.is_empty() {
            let line = parser.graph.nodes.last().map_or(definition.body_line, |node| node.line);
            return Err(self.source.error(line, NO_TERMINATOR));
        }
        if let Some((id, _, 1..)) = parser.growing {
            return Err(parser.graph.error(id, "a bracket here is never closed"));
        }
        parser.graph.linked()
    }
}

impl<'a> Parser<'a> {
    fn fresh_number(&self) -> &'a str {
        let next = self.last_number.parse::<u64>().map_or(0, |last| last.saturating_add(1));
        self.graph.arena.alloc_str(&next.to_string())
    }

    /// `leads` says that the name starts the node's span.
    #[inline]
    fn add(&mut self, node: Node, name: &'a str, leads: bool) -> Result<Id, Diagnostic> {
        let id = self.graph.nodes.len() as Id;
        let name_length = if leads || name.is_empty() { name.len().try_into().unwrap_or(ELSEWHERE) } else { ELSEWHERE };
        self.graph.nodes.push(Node { name_length, ..node });
        if name_length == ELSEWHERE {
            self.graph.set_name(id, name);
        }
        if is_numbered(name) {
            self.last_number = name;
        }
        match name.is_empty() || self.graph.register(id, name) {
            true => Ok(id),
            false => Err(self.graph.error(id, format!("%{name} is defined twice"))),
        }
    }

    /// `span` is that of its label, and is empty if it has none.
    fn start_block(&mut self, name: &'a str, span: Span, line: u32) -> Result<Id, Diagnostic> {
        let next = self.graph.nodes.len() as Id;
        if self.open.is_some() {
            if self.graph[next - 1].op != Op::Other || self.graph.text(next - 1).starts_with("landingpad") {
                return Err(self.graph.error(next - 1, NO_TERMINATOR));
            }
            // An instruction from a later release, which stands where a terminator must.
            self.graph.nodes[next as usize - 1].op = Op::Leave;
        }
        let id = self.add(Node { span, ..Node::new(Op::Block, next, line) }, name, span != Span::default())?;
        self.graph.layout.push(id);
        (self.open, self.growing) = (Some(id), None);
        Ok(id)
    }

    #[inline]
    fn line(&mut self, mut line: &'a str, number: u32) -> Result<(), Diagnostic> {
        let (word, rest) = line.split_at(name_end(line.as_bytes(), 0));
        let after_label = if word.is_empty() { None } else { rest.strip_prefix(':') };
        if let Some((id, text_start, depth)) = self.growing
            && (depth > 0
                || CONTINUATIONS.contains(&word) && after_label.is_none()
                || self.graph.input.as_bytes()[..self.graph[id].span.end as usize].ends_with(b","))
        {
            self.scan(id, text_start, depth, line);
            return Ok(());
        }
        if let Some(rest) = after_label {
            self.start_block(word, Span::of(self.graph.input, &line[..=word.len()]), number)?;
            line = rest.trim_ascii_start();
        }
        if line.is_empty() || line.starts_with(';') || line.starts_with("uselistorder") {
            return Ok(());
        }
        let block = match self.open {
            Some(block) => block,
            None => self.start_block(self.fresh_number(), Span::default(), number)?,
        };
        let (mut name, mut text, is_named) = ("", line, line.starts_with('%'));
        if is_named {
            let end = name_end(line.as_bytes(), 1);
            let rest = line[end..].trim_ascii_start().strip_prefix('=');
            let rest = rest.ok_or_else(|| self.graph.module.source.error(number, "a name must be followed by `=`"))?;
            (name, text) = (&line[1..end], rest.trim_ascii_start());
        }
        let op = Op::of(&text[..text.bytes().take_while(u8::is_ascii_lowercase).count()], text);
        let needs_a_number = name.is_empty()
            && (op.only_computes() || matches!(op, Op::Load | Op::Call | Op::Alloca))
            && !returns_nothing(op, text);
        let node = Node {
            span: Span::of(self.graph.input, line),
            text_start: offset(line, text).try_into().unwrap_or(ELSEWHERE),
            items: self.graph.lists.add([]),
            ..Node::new(op, block, number)
        };
        let id = self.add(node, if needs_a_number { self.fresh_number() } else { name }, !needs_a_number)?;
        self.open = if op.is_terminator() { None } else { Some(block) };
        self.scan(id, offset(self.graph.input, text), 0, text);
        Ok(())
    }

    /// Adds `part`, a line or the end of one, to an instruction. Names that are known already become values.
    #[inline]
    fn scan(&mut self, id: Id, text_start: usize, mut depth: i32, part: &'a str) {
        let (input, graph) = (self.graph.input, &mut self.graph);
        let (within, Node { mut items, op, .. }) = (Span::of(input, part).range(), graph[id]);
        let (bytes, mut resume, mut end) = (&input.as_bytes()[..within.end], 0, within.end);
        for at in within.clone() {
            match bytes[at] {
                _ if at < resume => {}
                b'%' if is_structured(op) => {}
                b'%' => {
                    resume = name_end(bytes, at + 1);
                    let name = &input[at + 1..resume];
                    let known = if graph.module.is_type(name) { None } else { graph.called(name) };
                    let slot = known
                        .filter(|&found| graph[found].op != Op::Block)
                        .unwrap_or(UNLINKED + (at - text_start) as Slot);
                    graph.lists.push(&mut items, slot);
                }
                b'"' => resume = string_end(bytes, at),
                b';' => {
                    end = within.start + input[within.start..at].trim_ascii_end().len();
                    break;
                }
                b'(' | b'[' => depth += 1,
                b')' | b']' => depth -= 1,
                _ => {}
            }
        }
        let node = &mut graph.nodes[id as usize];
        (node.span.end, node.items) = (end as u32, items);
        if node.text_start == ELSEWHERE {
            graph.set_text(id, &input[text_start..end]);
        }
        self.growing = Some((id, text_start, depth));
    }
}

/// Where a label starts that has something before it on its line.
fn inner_label(line: &str) -> Option<usize> {
    let bytes = line.as_bytes();
    memchr::memchr(b':', bytes)?;
    let mut depth = 0;
    let mut at = 0;
    while at < bytes.len() && bytes[at] != b';' {
        let end = name_end(bytes, at);
        let is_word = at > 0 && bytes[at - 1].is_ascii_whitespace() && end > at;
        if is_word && depth <= 0 && bytes.get(end) == Some(&b':') {
            return Some(at);
        }
        match bytes[at] {
            b'(' | b'{' => depth += 1,
            b')' | b'}' => depth -= 1,
            _ => {}
        }
        at = end.max(at + 1);
    }
    None
}

fn returns_nothing(op: Op, text: &str) -> bool {
    let result = split_type(text).1;
    op == Op::Call && result.starts_with("void") && !result.ends_with('*')
}

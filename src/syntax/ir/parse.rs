//! From a function's text to its graph.

use bumpalo::Bump;
use rustc_hash::FxHashMap;

use super::graph::{Graph, Node, Slot};
use super::lex::{
    atoms, fields, inside, is_name_byte, name_end, offset, split_atom, split_metadata, split_type, string_end,
};
use super::{Id, Module, Op, Val};
use crate::text::{Diagnostic, Lines, Span};

/// The first words of the lines that go on with an `invoke`, a `callbr` or a `landingpad`.
const CONTINUATIONS: [&str; 5] = ["to", "unwind", "cleanup", "catch", "filter"];

struct Parser<'a> {
    graph: Graph<'a>,
    text: &'a str,
    /// Where the last node's text ended.
    taken: usize,
    /// The block that has no terminator yet.
    open: Option<Id>,
    /// The number that the next value with no name would get.
    next_number: u64,
    /// The last instruction, if it may still grow: where it starts, and how many brackets are open.
    growing: Option<(Id, usize, i32)>,
}

pub(super) fn is_numbered(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_digit()) && name.bytes().all(|byte| byte.is_ascii_digit())
}

/// `%"x"` and `%x` are one name.
fn plain(name: &str) -> &str {
    let inner = name.strip_prefix('"').and_then(|name| name.strip_suffix('"'));
    inner.filter(|inner| inner.bytes().all(is_name_byte) && !is_numbered(inner)).unwrap_or(name)
}

impl Module {
    pub fn graph<'a>(&'a self, function: usize, arena: &'a Bump) -> Result<Graph<'a>, Diagnostic> {
        let (text, definition) = (self.source.text(), self.definitions[function]);
        let expected = definition.body.range().len() / 40 + 8;
        let names = FxHashMap::with_capacity_and_hasher(expected, Default::default());
        let (nodes, layout, addressed) = (Vec::with_capacity(expected), Vec::new(), Vec::new());
        let graph = Graph { module: self, function, arena, nodes, layout, names, addressed, version: 0 };
        let mut parser =
            Parser { graph, text, taken: definition.body.start as usize, open: None, next_number: 0, growing: None };
        for parameter in fields(inside(self.source.slice(definition.parameters))).filter(|field| *field != "...") {
            let name = atoms(split_type(parameter).2).last().and_then(|last| last.strip_prefix('%'));
            let name = name.unwrap_or_else(|| parser.fresh_number());
            parser.add(Node::new(Op::Parameter, name, parameter, 0, self.functions[function].line))?;
        }
        for line in Lines::within(text, definition.body, definition.body_line) {
            parser.line(line.text, line.number, line.whole)?;
        }
        if parser.open.is_some() || parser.graph.layout.is_empty() {
            let line = parser.graph.nodes.last().map_or(definition.body_line, |node| node.line);
            return Err(self.source.error(line, "this block does not end in a terminator, such as `br` or `ret`"));
        }
        parser.link()
    }
}

impl<'a> Parser<'a> {
    fn error(&self, line: u32, cause: impl Into<String>) -> Diagnostic {
        self.graph.module.source.error(line, cause)
    }

    fn fresh_number(&self) -> &'a str {
        self.graph.arena.alloc_str(&self.next_number.to_string())
    }

    fn add(&mut self, node: Node<'a>) -> Result<Id, Diagnostic> {
        let id = self.graph.nodes.len() as Id;
        if is_numbered(node.name) {
            self.next_number = node.name.parse::<u64>().unwrap_or(0).saturating_add(1);
        }
        if !node.name.is_empty() && self.graph.names.insert(plain(node.name), id).is_some() {
            return Err(self.error(node.line, format!("%{} is defined twice", node.name)));
        }
        self.graph.nodes.push(node);
        Ok(id)
    }

    /// Gives node `id` the input up to `end`, of which `own` is its name and text.
    fn claim(&mut self, id: Id, own: (usize, usize), end: usize) {
        let node = &mut self.graph.nodes[id as usize];
        let start = if node.whole.is_empty() { self.taken } else { offset(self.text, node.whole) };
        (node.whole, node.own) = (&self.text[start..end], ((own.0 - start) as u32, (own.1 - start) as u32));
        self.taken = end;
    }

    fn start_block(&mut self, name: &'a str, line: u32) -> Result<Id, Diagnostic> {
        if let Some(open) = self.open {
            let last = self.graph.terminator(open);
            let node = &mut self.graph.nodes[last as usize];
            if node.op != Op::Other || node.text.starts_with("landingpad") {
                return Err(
                    self.error(self.graph[last].line, "this block does not end in a terminator, such as `br` or `ret`")
                );
            }
            // An instruction from a later release, which stands where a terminator must.
            node.op = Op::Leave;
        }
        let id = self.add(Node::new(Op::Block, name, "", self.graph.nodes.len() as Id, line))?;
        self.graph.layout.push(id);
        (self.open, self.growing) = (Some(id), None);
        Ok(id)
    }

    fn line(&mut self, mut line: &'a str, number: u32, whole: Span) -> Result<(), Diagnostic> {
        let word = &line[..name_end(line.as_bytes(), 0)];
        if let Some((id, start, depth)) = self.growing
            && (depth > 0
                || CONTINUATIONS.contains(&word) && !line[word.len()..].starts_with(':')
                || self.graph[id].text.ends_with(','))
        {
            self.scan(id, start, depth, line, whole);
            return Ok(());
        }
        if let Some(rest) = line[word.len()..].strip_prefix(':').filter(|_| !word.is_empty()) {
            let (id, start) = (self.start_block(word, number)?, offset(self.text, line));
            line = rest.trim_ascii_start();
            let end =
                if line.is_empty() || line.starts_with(';') { whole.end as usize } else { start + word.len() + 1 };
            self.claim(id, (start, start + word.len() + 1), end);
        }
        if line.is_empty() || line.starts_with(';') || line.starts_with("uselistorder") {
            return Ok(());
        }
        let block = match self.open {
            Some(block) => block,
            None => self.start_block(self.fresh_number(), number)?,
        };
        let (mut name, mut text) = ("", line);
        if line.starts_with('%') {
            let end = name_end(line.as_bytes(), 1);
            let rest = line[end..].trim_ascii_start().strip_prefix('=');
            (name, text) = (
                &line[1..end],
                rest.ok_or_else(|| self.error(number, "a name must be followed by `=`"))?.trim_ascii_start(),
            );
        }
        let op = Op::of(&text[..text.bytes().take_while(u8::is_ascii_lowercase).count()], text);
        if name.is_empty()
            && (op.only_computes() || matches!(op, Op::Load | Op::Call | Op::Alloca))
            && !returns_nothing(op, text)
        {
            name = self.fresh_number();
        }
        let id = self.add(Node::new(op, name, &text[..0], block, number))?;
        self.graph.nodes[block as usize].code.push(id);
        self.open = Some(block).filter(|_| !op.is_terminator());
        self.scan(id, offset(self.text, line), 0, text, whole);
        Ok(())
    }

    /// Adds `part`, a line or the end of one, to the instruction that starts at `start`.
    fn scan(&mut self, id: Id, start: usize, mut depth: i32, part: &'a str, whole: Span) {
        let node = &mut self.graph.nodes[id as usize];
        let (bytes, base, mut at) = (part.as_bytes(), offset(node.text, part), 0);
        while let Some(byte) = bytes.get(at) {
            at = match byte {
                b'%' => {
                    let end = name_end(bytes, at + 1);
                    node.slots.push(Slot {
                        start: (base + at) as u32,
                        end: (base + end) as u32,
                        value: Val::Const(""),
                    });
                    end
                }
                b'"' => string_end(bytes, at),
                b';' => break,
                _ => {
                    depth += i32::from(matches!(byte, b'(' | b'[')) - i32::from(matches!(byte, b')' | b']'));
                    at + 1
                }
            };
        }
        let end = offset(self.text, part) + part[..at].trim_ascii_end().len();
        node.text = &self.text[offset(self.text, node.text)..end];
        self.claim(id, (start, end), whole.end as usize);
        self.growing = Some((id, start, depth));
    }

    /// Turns names into uses, now that every name is known.
    fn link(mut self) -> Result<Graph<'a>, Diagnostic> {
        if let Some((id, _, 1..)) = self.growing {
            return Err(self.error(self.graph[id].line, "a bracket here is never closed"));
        }
        for id in 0..self.graph.len() as Id {
            let mut slots = std::mem::take(&mut self.graph.nodes[id as usize].slots);
            match self.graph[id].op {
                Op::Phi | Op::Branch | Op::Jump => slots = self.structured(id)?.into_iter().collect(),
                _ => {
                    for slot in &mut slots {
                        slot.value = self.resolve(id, slot)?;
                    }
                    slots.retain(|slot| slot.value.local().is_some());
                }
            }
            self.graph.nodes[id as usize].slots = slots;
            self.graph.link(id);
        }
        self.check_phis()?;
        let (module, mut graph) = (self.graph.module, self.graph);
        let addresses = module.block_addresses(graph.function).iter();
        graph.addressed =
            addresses.filter_map(|span| graph.names.get(plain(module.source.slice(*span))).copied()).collect();
        Ok(graph)
    }

    /// A constant for a name that is no use of a value: a type, or a block whose address is taken.
    fn resolve(&self, id: Id, slot: &Slot<'a>) -> Result<Val<'a>, Diagnostic> {
        let node = &self.graph[id];
        let (before, after) = (node.text[..slot.start as usize].trim_ascii_end(), &node.text[slot.end as usize..]);
        let name = &node.text[slot.start as usize + 1..slot.end as usize];
        let stands_as_type = || {
            let next = split_atom(after).0;
            let leads = ["(", "{", " x", " to", "alloca", "load", "getelementptr", "inbounds", "nuw", "volatile"];
            leads.iter().any(|lead| before.ends_with(lead))
                || !["", ",", ")", "]", "to", "unwind"].contains(&next) && !next.starts_with(['(', '['])
        };
        match self.graph.names.get(plain(name)) {
            Some(&found) if self.graph[found].op == Op::Block && !before.ends_with("label") => Ok(Val::Const("")),
            Some(_) if self.graph.module.named_type(name).is_some() && stands_as_type() => Ok(Val::Const("")),
            Some(&found) => Ok(Val::Local(found)),
            None if self.graph.module.named_type(name).is_some() || stands_as_type() => Ok(Val::Const("")),
            None if before.rsplit_once("blockaddress(").is_some_and(|(_, rest)| !rest.contains(')')) => {
                Ok(Val::Const(""))
            }
            // A type that a paste has left without its definition.
            None if before.ends_with(',') && node.op == Op::Call && name.contains('.') => Ok(Val::Const("")),
            None => Err(self.error(node.line, format!("%{name} is not defined in this function"))),
        }
    }

    /// The operands of a PHI or a `br`, constants included.
    fn structured(&self, id: Id) -> Result<Vec<Slot<'a>>, Diagnostic> {
        let node = &self.graph[id];
        let own = split_metadata(node.text).0;
        let parts: Vec<&str> = match node.op {
            Op::Phi => fields(split_type(own).2).flat_map(|entry| fields(inside(entry))).collect(),
            _ => fields(own).map(|field| split_type(field).2).collect(),
        };
        let is_block = |at: usize| if node.op == Op::Phi { at % 2 == 1 } else { node.op == Op::Jump || at > 0 };
        let slot = |(at, part): (usize, &&'a str)| {
            let found = part.strip_prefix('%').map(|name| self.graph.names.get(plain(name)).copied());
            let value = match found {
                Some(None) => return Err(self.error(node.line, format!("{part} is not defined in this function"))),
                Some(Some(found)) if is_block(at) == (self.graph[found].op == Op::Block) => Val::Local(found),
                None if !is_block(at) && !part.is_empty() => Val::Const(part),
                _ => {
                    return Err(self.error(
                        node.line,
                        format!("expected a {} here", if is_block(at) { "label" } else { "value" }),
                    ));
                }
            };
            let span = Span::of(node.text, part);
            Ok(Slot { start: span.start, end: span.end, value })
        };
        match (node.op, parts.len()) {
            (Op::Jump, 1) | (Op::Branch, 3) => {}
            (Op::Phi, count) if count % 2 == 0 => {}
            _ => return Err(self.error(node.line, format!("this `{}` has the wrong operands", node.word()))),
        }
        parts.iter().enumerate().map(slot).collect()
    }

    fn check_phis(&self) -> Result<(), Diagnostic> {
        let graph = &self.graph;
        let sorted = |blocks: &mut dyn Iterator<Item = Id>| {
            let mut blocks: smallvec::SmallVec<[Id; 8]> = blocks.collect();
            blocks.sort_unstable();
            blocks
        };
        for block in graph.blocks() {
            let mut phis = graph.body(block).filter(|&id| graph[id].op == Op::Phi).enumerate().peekable();
            let expected = phis.peek().map(|_| (graph.phis(block).count(), sorted(&mut graph.predecessors(block))));
            for ((at, phi), (leading, predecessors)) in phis.zip(expected.iter().cycle()) {
                if at >= *leading || sorted(&mut graph.entries(phi).map(|entry| entry.1)) != *predecessors {
                    let cause = "a PHI must stand at the top of its block, with one entry for each edge into it";
                    return Err(self.error(graph[phi].line, cause));
                }
            }
        }
        match graph.users(graph.entry()).first() {
            Some(&jump) => Err(self.error(graph[jump].line, "nothing may branch to the entry block")),
            None => Ok(()),
        }
    }
}

fn returns_nothing(op: Op, text: &str) -> bool {
    let result = split_type(text).1;
    op == Op::Call && result.starts_with("void") && !result.ends_with('*')
}

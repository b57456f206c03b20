//! The user's own C, C++, OpenCL, HIP or Rust, parsed as it is written: macros are not expanded.

mod condition;
mod outline;
mod preprocessed;
mod tokens;

use std::sync::{Arc, OnceLock};

use tree_sitter::{Node, Parser, Tree};

use crate::model::Location;
use crate::text::bytes::offset_in_text;
use crate::text::{Source, Span, shorten};
pub use condition::{Condition, Owner, is_truth, without_brackets};
pub use preprocessed::{Macros, functions_in};
pub use tokens::Token;

const QUOTE_COLUMNS: usize = 72;

/// These name a place in memory, or call one, and start with their operand.
const ACCESSES: [&str; 7] = [
    "scoped_identifier",
    "subscript_expression",
    "index_expression",
    "field_expression",
    "call_expression",
    "pointer_expression",
    "update_expression",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dialect {
    C,
    Cpp,
    Rust,
}

pub struct SourceFile {
    pub source: Arc<Source>,
    pub dialect: Dialect,
    tree: OnceLock<Tree>,
}

/// Opens a file by the path that a location has. None for one that is not on this machine.
pub type OpenFile<'a> = &'a (dyn Fn(&str) -> Option<Arc<SourceFile>> + Sync);

pub fn span_of(node: Node<'_>) -> Span {
    Span::new(node.start_byte(), node.end_byte())
}

/// The node, and then each that holds it.
pub fn upwards(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    std::iter::successors(Some(node), Node::parent)
}

/// The node and all that it holds, in the order of the text.
pub fn downwards(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let mut waiting = vec![node];
    std::iter::from_fn(move || {
        let node = waiting.pop()?;
        let children: Vec<_> = node.children(&mut node.walk()).collect();
        waiting.extend(children.into_iter().rev());
        Some(node)
    })
}

impl SourceFile {
    pub fn new(source: Arc<Source>, dialect: Dialect) -> Self {
        Self { source, dialect, tree: OnceLock::new() }
    }

    /// For a file that no compiler has read yet. C and C++ have one grammar, so only Rust needs telling.
    pub fn by_its_name(source: Arc<Source>) -> Self {
        let dialect = if source.name().ends_with(".rs") { Dialect::Rust } else { Dialect::Cpp };
        Self::new(source, dialect)
    }

    fn root(&self) -> Node<'_> {
        let parse = || {
            let grammar =
                if self.dialect == Dialect::Rust { tree_sitter_rust::LANGUAGE } else { tree_sitter_cpp::LANGUAGE };
            let mut parser = Parser::new();
            parser.set_language(&grammar.into()).expect("the grammars fit the parser's version");
            parser.parse(self.source.text(), None).expect("the parser has a grammar and no time limit")
        };
        self.tree.get_or_init(parse).root_node()
    }

    pub fn text(&self, node: Node<'_>) -> &str {
        &self.source.text()[node.byte_range()]
    }

    /// clang counts a column in bytes, and rustc in characters.
    pub fn offset(&self, place: &Location) -> Option<usize> {
        let line = self.source.line(place.line);
        let before = place.column.checked_sub(1)? as usize;
        let within = match self.dialect {
            Dialect::Rust => line.char_indices().nth(before)?.0,
            Dialect::C | Dialect::Cpp => offset_in_text(line, before)?,
        };
        Some(Span::of(self.source.text(), line).start as usize + within)
    }

    pub fn token_at(&self, place: &Location) -> Option<Node<'_>> {
        let offset = self.offset(place)?;
        self.root().descendant_for_byte_range(offset, offset + 1).filter(|node| node.child_count() == 0)
    }

    /// The expression that an instruction with this location computes, or one that holds it.
    pub fn expression_at(&self, place: &Location) -> Option<Node<'_>> {
        let token = self.token_at(place)?;
        let mut expression = if token.is_named() { token } else { token.parent()? };
        while let Some(access) = expression.parent().filter(|parent| ACCESSES.contains(&parent.kind())) {
            let is_index = access.kind() == "index_expression" && access.start_byte() != expression.start_byte();
            if is_index {
                break;
            }
            expression = access;
        }
        let is_expression = expression.kind().ends_with("expression") || expression.kind().ends_with("identifier");
        if is_expression && !expression.has_error() { Some(expression) } else { None }
    }

    /// Its text on one line, cut short if it is long.
    pub fn quote(&self, node: Node<'_>) -> String {
        let words: Vec<_> = self.text(node).split_whitespace().collect();
        shorten(&words.join(" "), QUOTE_COLUMNS).into_owned()
    }
}

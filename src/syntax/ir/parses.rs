//! Functions as they were parsed, kept so that a turn of a knob does not read their text again.

use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use bumpalo::Bump;
use compact_str::CompactString;
use rustc_hash::FxHashSet;

use super::lists::Lists;
use super::names::Names;
use super::node::Node;
use super::{Graph, Id, Module};
use crate::text::{Diagnostic, Span};

/// With its lists and its name.
const BYTES_PER_NODE: usize = 64;

/// Parses may take this much, plus half the input's size. The functions beyond that are parsed each time.
const LEAST_ROOM: usize = 10 << 20;

pub struct Parses {
    kept: Vec<OnceLock<Box<Parse>>>,
    room: AtomicUsize,
}

/// What parsing fills of a graph, with nothing borrowed.
struct Parse {
    nodes: Vec<Node>,
    lists: Lists,
    constants: Vec<Span>,
    layout: Vec<Id>,
    names: Names,
    addressed: FxHashSet<Id>,
    other_names: Vec<(Id, CompactString)>,
    other_texts: Vec<(Id, Span)>,
}

impl Parses {
    pub fn new(module: &Module) -> Self {
        let kept = module.functions.iter().map(|_| OnceLock::new()).collect();
        Self { kept, room: (LEAST_ROOM + module.source.text().len() / 2).into() }
    }

    /// `Module::graph`. `keeps` says that the function is likely to be wanted again.
    pub fn graph<'a>(
        &'a self,
        module: &'a Module,
        function: usize,
        arena: &'a Bump,
        keeps: bool,
    ) -> Result<Graph<'a>, Diagnostic> {
        if let Some(parse) = self.kept[function].get() {
            return Ok(parse.onto(Graph::new(module, function, arena, 0)));
        }
        let graph = module.graph(function, arena)?;
        let take_room = |room: usize| room.checked_sub(graph.len() * BYTES_PER_NODE);
        if keeps && self.room.fetch_update(Relaxed, Relaxed, take_room).is_ok() {
            self.kept[function].get_or_init(|| Parse::of(&graph).into());
        }
        Ok(graph)
    }
}

impl Parse {
    fn of(graph: &Graph<'_>) -> Self {
        Self {
            nodes: graph.nodes.clone(),
            lists: graph.lists.clone(),
            constants: graph.constants.iter().map(|text| Span::of(graph.input, text)).collect(),
            layout: graph.layout.clone(),
            names: graph.names.clone(),
            addressed: graph.addressed.clone(),
            other_names: graph.other_names.iter().map(|(&id, &name)| (id, name.into())).collect(),
            other_texts: graph.other_texts.iter().map(|(&id, text)| (id, Span::of(graph.input, text))).collect(),
        }
    }

    fn onto<'a>(&'a self, empty: Graph<'a>) -> Graph<'a> {
        Graph {
            nodes: self.nodes.clone(),
            lists: self.lists.clone(),
            constants: self.constants.iter().map(|span| &empty.input[span.range()]).collect(),
            layout: self.layout.clone(),
            names: self.names.clone(),
            addressed: self.addressed.clone(),
            other_names: self.other_names.iter().map(|(id, name)| (*id, name.as_str())).collect(),
            other_texts: self.other_texts.iter().map(|(id, span)| (*id, &empty.input[span.range()])).collect(),
            ..empty
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::Source;

    fn module() -> Module {
        let long = "v".repeat(300);
        let text = format!(
            "@p = global ptr blockaddress(@f, %join)\ndefine i32 @f(i32, i1 %c) {{\n  add i32 %0, 1\n  \
             br i1 %c, label %arm, label %join\narm:\n  %{long} = add i32 %2, 2\n  br label %join\n\
             join:\n  %r = phi i32 [ 7, %1 ], [ %{long}, %arm ]\n  ret i32 %r\n}}\n"
        );
        Module::parse(Source::new("a.ll", text).into()).unwrap()
    }

    fn described(graph: &Graph<'_>) -> Vec<String> {
        let describe = |id: Id| {
            let (name, values) = (graph.name(id), graph.values(id).collect::<Vec<_>>());
            let links = (graph.called(name), graph.users(id), graph.is_addressed(id), graph.blocks().count());
            format!("{:?} {name} {} {values:?} {links:?}", graph[id], graph.text(id))
        };
        (0..graph.len() as Id).map(describe).collect()
    }

    #[test]
    fn a_kept_function_equals_a_fresh_one_and_is_kept_only_while_there_is_room() {
        let (module, arena) = (module(), Bump::new());
        let fresh = described(&module.graph(0, &arena).unwrap());
        for (room, keeps, is_kept) in [(LEAST_ROOM, true, true), (LEAST_ROOM, false, false), (100, true, false)] {
            let parses = Parses { room: room.into(), ..Parses::new(&module) };
            for _ in 0..2 {
                assert_eq!(described(&parses.graph(&module, 0, &arena, keeps).unwrap()), fresh);
                assert_eq!(parses.kept[0].get().is_some(), is_kept);
            }
        }
    }
}

//! What a function does with what it is given, so that each call can be judged by its own arguments.

use std::collections::BTreeMap;

use super::graph::{Flow, Graph, Node};
use super::memory::{Cell, Root, merged};

/// Each node that a caller can hand something to, with its cell if it is memory.
pub fn inputs<'g, 'a>(
    graph: &'g Graph<'a>,
    parameter_count: usize,
) -> impl Iterator<Item = (Node, Option<Cell<'a>>)> + 'g {
    let given = graph.reads.iter().filter(|(object, _)| matches!(object.root, Root::Parameter(_)));
    let cells = given.flat_map(|(_, reads)| reads).map(|(&cell, &node)| (node, Some(cell)));
    (0..parameter_count).map(|parameter| (parameter, None)).chain(cells)
}

/// `public` is the memory that the user has declared so.
pub fn flows<'a>(graph: &Graph<'a>, parameter_count: usize, public: &[Cell<'a>]) -> Vec<Flow<'a>> {
    let is_a_sink = |node: &Node| {
        let is_shared = graph.written.get(node).is_some_and(|cell| cell.object.is_shared());
        is_shared || graph.sinks.contains_key(node) || graph.entries.contains_key(node)
    };
    let output = |node: &Node| graph.written.get(node).filter(|cell| cell.object.outlives_the_call());
    let matters: Vec<_> =
        (0..graph.owners.len()).map(|it| it == graph.returned || is_a_sink(&it) || output(&it).is_some()).collect();
    let is_public = |cell: &Cell<'a>| public.iter().any(|it| it.object == cell.object && it.bytes.holds(cell.bytes));
    let mut by_effects = BTreeMap::<_, Vec<_>>::new();
    let mut last_visitor = vec![None; graph.owners.len()];
    for (input, cell) in inputs(graph, parameter_count).filter(|(_, cell)| !cell.as_ref().is_some_and(is_public)) {
        let mut effects = Vec::new();
        let mut waiting = vec![input];
        while let Some(node) = waiting.pop() {
            if last_visitor[node].replace(input) != Some(input) {
                effects.extend(matters[node].then_some(node));
                waiting.extend(&graph.successors[node]);
            }
        }
        effects.sort_unstable();
        by_effects.entry(effects).or_default().push((input, cell));
    }
    by_effects.remove(&Vec::new());
    let flow = |(effects, inputs): (Vec<Node>, Vec<(Node, Option<Cell<'a>>)>)| Flow {
        parameters: inputs.iter().filter(|(_, cell)| cell.is_none()).map(|(node, _)| *node).collect(),
        read: merged(inputs.iter().filter_map(|(_, cell)| *cell).collect()),
        written: merged(effects.iter().filter_map(output).copied().collect()),
        is_returned: effects.contains(&graph.returned),
        reaches_a_sink: effects.iter().any(is_a_sink),
        entry: inputs[0].0,
    };
    by_effects.into_iter().map(flow).collect()
}

//! The neighbourhood of some blocks, as boxes and lines.
//!
//! Blocks stand in layers, and every line runs down. A back edge is written in its block's box, and a
//! crowd of neighbours becomes one box that counts them.

use std::cmp::Ordering;

use compact_str::CompactString;
use rustc_hash::{FxHashMap, FxHashSet};
use textwrap::WordSplitter;

use crate::model::{Block, Listing, Probability, RowKind, Step};
use crate::syntax::loops::Flow;
use crate::text::{printable, shorten};

/// How many predecessors, and how many successors, of a marked block get boxes of their own.
const MOST_NEIGHBOURS: usize = 3;

/// A function with no more blocks than this is drawn whole.
const SMALL_FUNCTION: usize = 7;

/// The columns that an edge takes under its box, for its line and its probability.
const PORT: usize = 6;

/// A box has two borders and a name, and then its content in at most so many rows.
const FRAME_ROWS: usize = 3;
const MOST_CONTENT_ROWS: usize = 5;

/// The widest of these that fits is taken.
const CONTENT_COLUMNS: [usize; 4] = [59, 43, 27, 19];
const LEAST_CONTENT_COLUMNS: usize = 11;
const LEAST_LABEL_COLUMNS: usize = 24;

const UP: u8 = 1;
const DOWN: u8 = 2;
const LEFT: u8 = 4;
const RIGHT: u8 = 8;

/// By the label of the block.
pub type LoopLabels = FxHashMap<CompactString, String>;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Ink {
    #[default]
    Line,
    Block,
    Marked,
    Odds,
}

#[derive(Default)]
struct Node {
    /// Empty for the stretch of a line that passes through a layer.
    text: String,
    /// Its source or its first instruction, under its name.
    content: Vec<String>,
    is_marked: bool,
    edges: Vec<(usize, Option<Probability>)>,
    layer: usize,
    x: usize,
    /// Its one line leaves from under its entrance, as no other line arrives in that column.
    is_straight: bool,
}

impl Node {
    /// Always odd, with `x` even: lines leave on even columns and arrive on odd ones, so none overlap.
    fn width(&self) -> usize {
        let longest = self.content.iter().chain([&self.text]).map(|row| row.chars().count()).max().unwrap_or(0);
        let wanted = (longest + 4).max(PORT * self.edges.len().saturating_sub(1) + 5);
        if self.text.is_empty() {
            1
        } else {
            wanted.next_multiple_of(4) - 1 + 4 * usize::from(wanted.is_multiple_of(4))
        }
    }

    fn entrance(&self) -> usize {
        if self.text.is_empty() { self.x + 1 } else { self.x + self.width() / 2 }
    }

    fn exit(&self, edge: usize) -> usize {
        let spread = PORT * self.edges.len().saturating_sub(1);
        if self.is_straight {
            self.entrance()
        } else if self.text.is_empty() {
            self.x
        } else {
            self.x + ((self.width() - spread) / 2 / 2 * 2).max(2) + PORT * edge
        }
    }
}

/// The labels of the blocks to draw for `marked`.
pub fn neighbourhood(listing: &Listing, marked: &[String]) -> FxHashSet<String> {
    let mut shown: FxHashSet<_> = marked.iter().cloned().collect();
    if listing.blocks.len() <= SMALL_FUNCTION {
        shown.extend(listing.blocks.iter().map(|block| block.label.to_string()));
    }
    let few = |all: Vec<&CompactString>| {
        let room = if all.len() > MOST_NEIGHBOURS { MOST_NEIGHBOURS - 1 } else { MOST_NEIGHBOURS };
        all.into_iter().take(room).map(CompactString::to_string).collect::<Vec<_>>()
    };
    let first = marked.first();
    shown.extend(few(listing
        .blocks
        .iter()
        .filter(|block| block.edges.iter().any(|edge| first.is_some_and(|first| edge.to == first)))
        .map(|block| &block.label)
        .collect()));
    // The last of several is where they meet, and what follows it is another story.
    for block in marked[..marked.len().max(2) - 1].iter().filter_map(|label| listing.block(label)) {
        shown.extend(few(block.edges.iter().map(|edge| &edge.to).collect()));
    }
    shown
}

/// `shown`, and the first few of the blocks that a rewrite has added.
pub fn with_new_blocks(shown: &FxHashSet<String>, before: &Listing, after: &Listing) -> FxHashSet<String> {
    let old: FxHashSet<_> = before.blocks.iter().map(|block| &block.label).collect();
    let new = after.blocks.iter().filter(|block| !old.contains(&block.label)).take(SMALL_FUNCTION);
    new.map(|block| block.label.to_string()).chain(shown.iter().cloned()).collect()
}

/// For each block in a loop: " ↻2" for one that lies two deep, and " loop ↻2" if that loop starts with it.
pub fn loop_labels(listing: &Listing) -> LoopLabels {
    let places: FxHashMap<_, _> = listing.blocks.iter().map(|block| block.label.as_str()).zip(0..).collect();
    let targets = |block: &Block| block.edges.iter().filter_map(|edge| places.get(edge.to.as_str()).copied()).collect();
    let successors: Vec<Vec<usize>> = listing.blocks.iter().map(targets).collect();
    if successors.is_empty() {
        return FxHashMap::default();
    }
    let flow = Flow::new(&successors);
    let headers: FxHashSet<_> = flow.loops().iter().map(|found| found.blocks[0]).collect();
    let in_loops = flow.depths().into_iter().enumerate().filter(|&(_, depth)| depth > 0);
    let label = |(block, depth): (usize, usize)| {
        let start = if headers.contains(&block) { " loop" } else { "" };
        (listing.blocks[block].label.clone(), format!("{start} ↻{depth}"))
    };
    in_loops.map(label).collect()
}

/// Each cell of the sheet is one column wide.
fn in_cells(text: &str, columns: usize) -> String {
    shorten(&printable(text), columns).chars().map(|c| if c.is_ascii() || c == '…' { c } else { '?' }).collect()
}

fn in_rows(text: &str, columns: usize) -> Vec<String> {
    let text = in_cells(text, columns * MOST_CONTENT_ROWS);
    let rows = textwrap::wrap(&text, textwrap::Options::new(columns).word_splitter(WordSplitter::NoHyphenation));
    rows.into_iter().map(String::from).collect()
}

/// A block's first line of source, or else its first instruction; and what the walk charges for the block.
fn content_of(listing: &Listing, block: &Block, steps: &[Step]) -> (String, Option<i64>) {
    let end = listing.blocks.iter().map(|other| other.row).find(|&row| row > block.row).unwrap_or(listing.rows.len());
    let first = |kind: RowKind| (block.row..end).find(|&row| listing.rows[row].kind == kind);
    let instruction = || Some((listing.brief)(listing.text(first(RowKind::Instruction)?)));
    let content = first(RowKind::Source).map(|row| listing.text(row).into()).or_else(instruction);
    let keys: FxHashSet<_> = listing.rows[block.row..end].iter().map(|row| row.key).collect();
    let costs = steps.iter().filter(|step| keys.contains(&step.key)).filter_map(|step| step.cost);
    (content.unwrap_or_default(), costs.reduce(i64::saturating_add))
}

fn nodes(
    listing: &Listing,
    loops: &LoopLabels,
    shown: &FxHashSet<String>,
    marked: &[String],
    steps: &[Step],
    content_columns: usize,
) -> Vec<Node> {
    let blocks: Vec<_> = listing.blocks.iter().filter(|block| shown.contains(block.label.as_str())).collect();
    let place: FxHashMap<_, _> = blocks.iter().enumerate().map(|(at, block)| (block.label.as_str(), at)).collect();
    let mut nodes = Vec::new();
    for block in &blocks {
        let mut edges: Vec<_> =
            block.edges.iter().filter_map(|edge| Some((*place.get(edge.to.as_str())?, edge.probability))).collect();
        let hidden = block.edges.len() - edges.len();
        edges.sort_by_key(|edge| edge.0);
        edges.dedup_by_key(|edge| edge.0);
        let name = in_cells(&block.label, content_columns.max(LEAST_LABEL_COLUMNS));
        let mut text = if hidden > 0 { format!("{name} +{hidden}↓") } else { name };
        text.extend(loops.get(block.label.as_str()).cloned());
        let (content, cost) = content_of(listing, block, steps);
        text.extend(cost.map(|cost| format!(" · cost {cost}")));
        nodes.push(Node {
            text,
            content: in_rows(&content, content_columns),
            is_marked: marked.iter().any(|label| block.label == label),
            edges,
            ..Node::default()
        });
    }
    let mut hidden_sources = vec![0; blocks.len()];
    for block in listing.blocks.iter().filter(|block| !shown.contains(block.label.as_str())) {
        let mut targets: Vec<_> = block.edges.iter().filter_map(|edge| place.get(edge.to.as_str())).collect();
        targets.sort_unstable();
        targets.dedup();
        targets.into_iter().for_each(|&at| hidden_sources[at] += 1);
    }
    for &at in marked.iter().filter_map(|label| place.get(label.as_str())) {
        if let count @ 1.. = hidden_sources[at] {
            nodes.push(Node { text: format!("{count} more"), edges: vec![(at, None)], ..Node::default() });
        }
    }
    nodes
}

/// Turns back edges into words, and puts every node below all that lead to it.
fn assign_layers(nodes: &mut [Node]) {
    fn visit(nodes: &mut [Node], at: usize, path: &mut Vec<usize>, order: &mut Vec<usize>, names: &[String]) {
        path.push(at);
        let (back, forward): (Vec<_>, Vec<_>) = nodes[at].edges.iter().partition(|edge| path.contains(&edge.0));
        match back[..] {
            [] => {}
            [(to, odds)] => {
                let odds = odds.filter(|&odds| odds != Probability::CERTAIN).map(|odds| format!(" {}", percent(odds)));
                nodes[at].text += &format!(" ↑{}{}", names[to], odds.unwrap_or_default());
            }
            _ => nodes[at].text += &format!(" +{}↑", back.len()),
        }
        nodes[at].edges.clone_from(&forward);
        for (to, _) in forward {
            if !order.contains(&to) {
                visit(nodes, to, path, order, names);
            }
        }
        order.extend(path.pop());
    }
    let (names, mut order): (Vec<_>, _) =
        (nodes.iter().map(|node| node.text.split(' ').next().unwrap_or("").to_string()).collect(), Vec::new());
    for at in 0..nodes.len() {
        if !order.contains(&at) {
            visit(nodes, at, &mut Vec::new(), &mut order, &names);
        }
    }
    for &at in order.iter().rev() {
        nodes[at]
            .edges
            .clone()
            .into_iter()
            .for_each(|(to, _)| nodes[to].layer = nodes[to].layer.max(nodes[at].layer + 1));
    }
    for &at in &order {
        nodes[at].layer = nodes[at].edges.iter().map(|edge| nodes[edge.0].layer - 1).min().unwrap_or(nodes[at].layer);
    }
}

/// Breaks long edges into stretches, and returns each layer's nodes from left to right.
fn arrange(nodes: &mut Vec<Node>, columns: usize) -> Vec<Vec<usize>> {
    let mut at = 0;
    while at < nodes.len() {
        for edge in 0..nodes[at].edges.len() {
            let (to, layer) = (nodes[at].edges[edge].0, nodes[at].layer + 1);
            if nodes[to].layer > layer {
                let is_on_the_way = |node: &Node| node.text.is_empty() && node.layer == layer && node.edges[0].0 == to;
                let stretch = nodes.iter().position(is_on_the_way).unwrap_or(nodes.len());
                nodes.extend((stretch == nodes.len()).then(|| Node {
                    edges: vec![(to, None)],
                    layer,
                    ..Node::default()
                }));
                nodes[at].edges[edge].0 = stretch;
            }
        }
        at += 1;
    }
    let mut layers = vec![Vec::new(); nodes.iter().map(|node| node.layer + 1).max().unwrap_or(0)];
    (0..nodes.len()).for_each(|at| layers[nodes[at].layer].push(at));
    for layer in &mut layers {
        let pull = |at: &usize| {
            let sources: Vec<_> =
                nodes.iter().filter(|node| node.edges.iter().any(|edge| edge.0 == *at)).map(Node::entrance).collect();
            sources.iter().sum::<usize>().checked_div(sources.len()).unwrap_or(columns)
        };
        layer.sort_by_key(pull);
        let half = (layer.iter().map(|&at| nodes[at].width() + 3).sum::<usize>() - 3) / 2;
        let mut x = ((columns / 2) | 1).saturating_sub(half) / 2 * 2;
        for &at in layer.iter() {
            nodes[at].x = x;
            x += nodes[at].width() + 3;
        }
    }
    for at in 0..nodes.len() {
        let mut edges = std::mem::take(&mut nodes[at].edges);
        edges.sort_by_key(|edge| nodes[edge.0].x);
        let is_in_the_way = |other: usize, to: usize| other != to && nodes[other].entrance() == nodes[at].entrance();
        nodes[at].is_straight =
            matches!(edges[..], [(to, _)] if !layers[nodes[to].layer].iter().any(|&other| is_in_the_way(other, to)));
        nodes[at].edges = edges;
    }
    layers
}

fn percent(odds: Probability) -> String {
    match odds.fraction() * 100.0 {
        share if share > 99.0 && odds != Probability::CERTAIN => ">99%".into(),
        share if share < 1.0 && odds.0 > 0 => "<1%".into(),
        share => format!("{share:.0}%"),
    }
}

#[derive(Default)]
struct Sheet {
    rows: Vec<Vec<(char, Ink)>>,
    /// For each cell with a line: its directions, and the node that it leads to.
    lines: FxHashMap<(usize, usize), (u8, usize)>,
}

impl Sheet {
    fn write(&mut self, x: usize, y: usize, text: &str, ink: Ink) {
        self.rows.resize(self.rows.len().max(y + 1), Vec::new());
        for (x, c) in (x..).zip(text.chars()) {
            let row = &mut self.rows[y];
            row.resize(row.len().max(x + 1), (' ', Ink::Line));
            row[x] = (c, ink);
        }
    }

    /// Lines to one node join. Where others cross, the upright one passes in front.
    fn line(&mut self, x: usize, y: usize, directions: u8, to: usize) {
        let cell = self.lines.entry((x, y)).or_insert((0, to));
        *cell = if cell.1 == to {
            (cell.0 | directions, to)
        } else if directions == UP | DOWN {
            (directions, to)
        } else {
            *cell
        };
        let sign = " │││─╯╮┤─╰╭├─┴┬┼".chars().nth(cell.0.into()).unwrap_or(' ');
        self.write(x, y, sign.encode_utf8(&mut [0; 4]), Ink::Line);
    }

    fn edge(&mut self, (from, top): (usize, usize), bus: usize, (x, bottom): (usize, usize), to: usize) {
        let (out, back) = match from.cmp(&x) {
            Ordering::Less => (RIGHT, LEFT),
            Ordering::Equal => (DOWN, UP),
            Ordering::Greater => (LEFT, RIGHT),
        };
        (top..bus).for_each(|y| self.line(from, y, UP | DOWN, to));
        self.line(from, bus, UP | out, to);
        (from.min(x) + 1..from.max(x)).for_each(|x| self.line(x, bus, LEFT | RIGHT, to));
        self.line(x, bus, DOWN | back, to);
        (bus + 1..bottom).for_each(|y| self.line(x, y, UP | DOWN, to));
    }

    fn node(&mut self, node: &Node, y: usize, height: usize, is_entered: bool) {
        if node.text.is_empty() {
            let (first, rest) = if node.is_straight { (" │", " │") } else { ("╭╯", "│") };
            self.write(node.x, y, first, Ink::Line);
            return (1..height).for_each(|row| self.write(node.x, y + row, rest, Ink::Line));
        }
        let (ink, signs) =
            if node.is_marked { (Ink::Marked, "┏━┓┃┗┛┯") } else { (Ink::Block, "┌─┐│└┘┬") };
        let (sign, inner): (Vec<_>, _) = (signs.chars().map(String::from).collect(), node.width() - 2);
        self.write(node.x, y, &format!("{}{}{}", sign[0], sign[1].repeat(inner), sign[2]), ink);
        for row in 1..height - 1 {
            let text = if row == 1 { &node.text } else { node.content.get(row - 2).map_or("", String::as_str) };
            self.write(node.x, y + row, &format!("{0}{text:^inner$}{0}", sign[3]), ink);
        }
        let bottom = y + height - 1;
        self.write(node.x, bottom, &format!("{}{}{}", sign[4], sign[1].repeat(inner), sign[5]), ink);
        (0..node.edges.len()).for_each(|edge| self.write(node.exit(edge), bottom, &sign[6], ink));
        if is_entered {
            self.write(node.entrance(), y, "▼", ink);
        }
    }
}

/// Rows of cells, centred in `columns` if they fit.
pub fn draw(
    listing: &Listing,
    loops: &LoopLabels,
    shown: &FxHashSet<String>,
    marked: &[String],
    steps: &[Step],
    columns: usize,
) -> Vec<Vec<(char, Ink)>> {
    let laid_out = |content_columns: usize| {
        let mut nodes = nodes(listing, loops, shown, marked, steps, content_columns);
        assign_layers(&mut nodes);
        (arrange(&mut nodes, columns), nodes)
    };
    let fits = |(_, nodes): &(_, Vec<Node>)| nodes.iter().all(|node| node.x + node.width() < columns);
    let (layers, nodes) =
        CONTENT_COLUMNS.into_iter().map(laid_out).find(fits).unwrap_or_else(|| laid_out(LEAST_CONTENT_COLUMNS));
    let (mut sheet, mut y) = (Sheet::default(), 0);
    let is_entered = |at: usize| nodes.iter().any(|node| node.edges.iter().any(|edge| edge.0 == at));
    for (number, layer) in layers.iter().enumerate() {
        let height = FRAME_ROWS + layer.iter().map(|&at| nodes[at].content.len()).max().unwrap_or(0);
        layer.iter().for_each(|&at| sheet.node(&nodes[at], y, height, is_entered(at)));
        let edges = || {
            layer
                .iter()
                .flat_map(|&at| nodes[at].edges.iter().enumerate().map(move |(edge, &(to, odds))| (at, edge, to, odds)))
        };
        let labelled = || {
            edges().filter_map(|(at, edge, _, odds)| {
                Some((nodes[at].exit(edge), odds.filter(|&odds| odds != Probability::CERTAIN)?))
            })
        };
        labelled().for_each(|(x, odds)| sheet.write(x + 1, y + height, &percent(odds), Ink::Odds));
        // Each target has a bus, on the first row where it overlaps no other.
        let (first_bus, mut buses) =
            (y + height + usize::from(labelled().next().is_some()), Vec::<(usize, usize, usize, usize)>::new());
        for &to in layers.get(number + 1).into_iter().flatten().filter(|&&to| is_entered(to)) {
            let columns = || {
                edges()
                    .filter(|edge| edge.2 == to)
                    .map(|(at, edge, ..)| nodes[at].exit(edge))
                    .chain([nodes[to].entrance()])
            };
            let (left, right) = (columns().min().unwrap_or(0), columns().max().unwrap_or(0));
            let row = (first_bus..).find(|&row| buses.iter().all(|bus| bus.1 != row || bus.3 < left || right < bus.2));
            buses.push((to, row.unwrap_or(first_bus), left, right));
        }
        let next = buses.iter().map(|bus| bus.1 + 1).max().unwrap_or(y + height);
        for (at, edge, to, _) in edges() {
            let bus = buses.iter().find(|bus| bus.0 == to).map_or(first_bus, |bus| bus.1);
            sheet.edge((nodes[at].exit(edge), y + height), bus, (nodes[to].entrance(), next), to);
        }
        y = next;
    }
    sheet.rows
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Edge, RowKind};

    #[test]
    fn a_hub_among_hundreds_of_blocks_stays_small() {
        let mut listing = Listing::new(str::to_string);
        let edge = |to: String| Edge { to: to.into(), probability: Some(Probability::of(1, 400)) };
        listing.open_block("hub", (0..400).map(|at| edge(format!("out{at}"))).collect());
        for at in 0..400 {
            listing.open_block(format!("in{at}"), vec![edge("hub".into())]);
            listing.open_block(format!("out{at}"), vec![edge(format!("in{at}"))]);
            listing.push(RowKind::Label, at, None, "");
        }
        let marked = ["hub".to_string()];
        let rows = draw(&listing, &loop_labels(&listing), &neighbourhood(&listing, &marked), &marked, &[], 60);
        let text: String = rows.iter().flatten().map(|cell| cell.0).collect();
        assert!(rows.len() < 36 && rows.iter().all(|row| row.len() <= 60), "{}", rows.len());
        assert!(text.contains("398 more") && text.contains("hub +398↓") && text.contains("<1%"), "{text}");
    }
}

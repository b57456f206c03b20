//! What depends on what in one function: its values, its memory, and what its calls hand on.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::code::{Argument, Callee, Code, Operation, Value};
use super::memory::{Cell, Depth, Object, Root};
use super::pointers::{Pointers, bytes_of, pieces};
use crate::compile::unchecked::Unseen;

/// The values of the code come first.
pub type Node = usize;

/// A function, by its module and its place among the items there.
pub type FunctionId = (usize, usize);

/// Why it matters that a secret gets to a node.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sink {
    /// By its place in the final code.
    Jump(usize),
    CallTarget,
    Unseen(Unseen),
}

/// Some inputs that all have the same effects.
pub struct Flow<'a> {
    pub parameters: Vec<usize>,
    pub read: Vec<Cell<'a>>,
    pub written: Vec<Cell<'a>>,
    pub is_returned: bool,
    /// Here, in a callee, or by way of memory that other functions can read.
    pub reaches_a_sink: bool,
    /// The node of one of the inputs.
    pub entry: Node,
}

/// One function that a call may reach.
pub enum Target<'c, 'a> {
    Followed(FunctionId, &'c [Flow<'a>]),
    /// It leads back to the caller, so it has no flows yet.
    Recursive(FunctionId),
    /// None for code that is trusted, or that is judged by its own jumps.
    Unseen(Option<Unseen>),
}

/// What the final code and the user's declarations say of a function's instructions.
#[derive(Default)]
pub struct Facts {
    /// Each with the instruction whose operands decide it.
    pub sinks: Vec<(Value, Sink)>,
    pub public: BTreeSet<Value>,
    /// These may be computed from a secret, and hand none on.
    pub public_results: BTreeSet<Value>,
    /// Those of a function that is declared safe.
    pub safe: BTreeSet<Value>,
}

#[derive(Default)]
pub struct Graph<'a> {
    pub successors: Vec<Vec<Node>>,
    /// The parameter or instruction that each node is part of. None for memory.
    pub owners: Vec<Option<Value>>,
    pub reads: BTreeMap<Object<'a>, BTreeMap<Cell<'a>, Node>>,
    pub written: FxHashMap<Node, Cell<'a>>,
    pub sinks: FxHashMap<Node, Vec<Sink>>,
    /// Where a node goes on in a callee: at one of its nodes, or at all of its inputs.
    pub entries: FxHashMap<Node, (FunctionId, Option<Node>)>,
    pub returned: Node,
    /// Those of the calls whose target is not known.
    pub calls_through_pointers: Vec<Node>,
    /// For each function that is called, the calls and their nodes. Only a recursive call has a node here.
    pub calls: FxHashMap<FunctionId, Vec<(Value, Option<Node>)>>,
}

pub struct GraphBuilder<'b, 'a> {
    pub code: &'b Code<'a>,
    pub pointers: &'b Pointers<'a>,
    pub facts: &'b Facts,
    pub is_constant: &'b dyn Fn(&str) -> bool,
    pub graph: Graph<'a>,
    pub writes: BTreeMap<Cell<'a>, Node>,
}

impl<'a> Graph<'a> {
    pub fn reads_of(&self, cell: Cell<'a>) -> impl Iterator<Item = Node> {
        let reads = self.reads.get(&cell.object).into_iter().flatten();
        reads.filter(move |(read, _)| read.overlaps(&cell)).map(|(_, &node)| node)
    }
}

impl<'a> GraphBuilder<'_, 'a> {
    pub fn build<'c>(mut self, targets_of: &dyn Fn(Value) -> Vec<Target<'c, 'a>>) -> Graph<'a>
    where
        'a: 'c,
    {
        let code = self.code;
        for value in 0..code.operations.len() {
            self.node(if value < code.texts.len() { Some(value) } else { None });
        }
        self.graph.returned = self.node(None);
        for value in code.instructions() {
            self.add_instruction(value, targets_of);
        }
        for (instruction, sink) in &self.facts.sinks {
            let tested = self.test_of(*instruction);
            self.add_sink(tested, sink.clone());
        }
        self.add_jumps_that_became_selects();
        for (holder, target) in self.pointers.escapes() {
            let behind = [holder.behind(), holder.behind().behind()];
            for [from, to] in behind.into_iter().flat_map(|shared| [[target, shared], [shared, target]]) {
                let copy = self.node(None);
                self.read([from.whole()], copy);
                self.write(copy, [to.whole()]);
            }
        }
        for (&cell, &node) in &self.writes {
            self.graph.successors[node] = self.graph.reads_of(cell).collect();
        }
        let Graph { successors, owners, .. } = &mut self.graph;
        let is_public = |node: Node| owners[node].is_some_and(|owner| self.facts.public.contains(&owner));
        for (node, next) in successors.iter_mut().enumerate() {
            next.retain(|&next| !is_public(node) && !is_public(next) && !self.facts.public_results.contains(&node));
        }
        self.graph
    }

    fn node(&mut self, owner: Option<Value>) -> Node {
        self.graph.successors.push(Vec::new());
        self.graph.owners.push(owner);
        self.graph.owners.len() - 1
    }

    fn link(&mut self, from: impl IntoIterator<Item = Node>, to: Node) {
        for from in from {
            self.graph.successors[from].push(to);
        }
    }

    fn can_change(&self, cell: &Cell<'a>) -> bool {
        !matches!(cell.object, Object { root: Root::Global(name), depth: Depth::None } if (self.is_constant)(name))
    }

    fn read(&mut self, cells: impl IntoIterator<Item = Cell<'a>>, reader: Node) {
        for cell in cells {
            let new = self.graph.owners.len();
            let node = *self.graph.reads.entry(cell.object).or_default().entry(cell).or_insert(new);
            if node == new {
                self.node(None);
            }
            self.link([node], reader);
        }
    }

    fn write(&mut self, writer: Node, cells: impl IntoIterator<Item = Cell<'a>>) {
        for cell in cells {
            if !self.can_change(&cell) {
                continue;
            }
            let new = self.graph.owners.len();
            let node = *self.writes.entry(cell).or_insert(new);
            if node == new {
                self.node(None);
                self.graph.written.insert(node, cell);
            }
            self.link([writer], node);
        }
    }

    fn is_safe(&self, node: Node) -> bool {
        self.graph.owners[node].is_some_and(|owner| self.facts.safe.contains(&owner))
    }

    fn add_sink(&mut self, node: Node, sink: Sink) {
        if !self.is_safe(node) {
            self.graph.sinks.entry(node).or_default().push(sink);
        }
    }

    /// The values that a select picks between decide nothing.
    fn test_of(&mut self, instruction: Value) -> Node {
        if instruction < self.code.parameter_count || self.code.opcode(instruction) != "select" {
            return instruction;
        }
        let test = self.node(Some(instruction));
        self.link(self.code.first_operand(instruction), test);
        test
    }

    fn add_instruction<'c>(&mut self, value: Value, targets_of: &dyn Fn(Value) -> Vec<Target<'c, 'a>>)
    where
        'a: 'c,
    {
        let Self { code, pointers, .. } = *self;
        match &code.operations[value] {
            Operation::Call(callee, arguments) => {
                if let Callee::Pointer(address) = callee {
                    let target = self.node(Some(value));
                    self.link([*address], target);
                    self.link([target], value);
                    self.add_sink(target, Sink::CallTarget);
                }
                for target in targets_of(value) {
                    self.add_call(value, arguments, target);
                }
                return;
            }
            Operation::Load(access) => self.read(pointers.cells(access, bytes_of(access.size)), value),
            Operation::Store(access, _) => self.write(value, pointers.cells(access, bytes_of(access.size))),
            Operation::Compare(accesses) => {
                self.read(accesses.iter().flat_map(|access| pointers.cells(access, bytes_of(access.size))), value);
            }
            Operation::Copy { to, from, is_exact } => {
                for bytes in pieces(to.size, *is_exact) {
                    let piece = self.node(Some(value));
                    self.link([value], piece);
                    self.read(pointers.cells(from, bytes), piece);
                    self.write(piece, pointers.cells(to, bytes));
                }
            }
            Operation::Return => self.link([value], self.graph.returned),
            _ => {}
        }
        self.link(code.operands[value].iter().copied(), value);
    }

    fn add_call(&mut self, call: Value, arguments: &[Argument], target: Target<'_, 'a>) {
        match target {
            Target::Followed(callee, flows) => {
                self.graph.calls.entry(callee).or_default().push((call, None));
                self.add_flows(call, arguments, callee, flows);
            }
            Target::Recursive(callee) => {
                let node = self.add_unseen(call, arguments);
                self.graph.calls.entry(callee).or_default().push((call, Some(node)));
                if !self.is_safe(node) {
                    self.graph.entries.insert(node, (callee, None));
                }
            }
            Target::Unseen(unseen) => {
                let node = self.add_unseen(call, arguments);
                if unseen == Some(Unseen::CallThroughAPointer) {
                    self.graph.calls_through_pointers.push(node);
                }
                if let Some(unseen) = unseen {
                    self.add_sink(node, Sink::Unseen(unseen));
                }
            }
        }
    }

    fn add_flows(&mut self, call: Value, arguments: &[Argument], callee: FunctionId, flows: &[Flow<'a>]) {
        let pointers = self.pointers;
        let in_caller = |cells: &[Cell<'a>]| -> Vec<_> {
            cells.iter().flat_map(|cell| pointers.cells_in_caller(cell, call, arguments)).collect()
        };
        for flow in flows {
            let node = self.node(Some(call));
            self.link(flow.parameters.iter().filter_map(|&at| Some(arguments.get(at)?.value)), node);
            self.read(in_caller(&flow.read), node);
            self.write(node, in_caller(&flow.written));
            let is_safe = self.is_safe(node);
            // A jump that is allowed may still decide the result.
            if flow.is_returned || flow.reaches_a_sink && is_safe {
                self.link([node], call);
            }
            if flow.reaches_a_sink && !is_safe {
                self.graph.entries.insert(node, (callee, Some(flow.entry)));
            }
        }
    }

    /// All that such a call gives may depend on all that it is given.
    fn add_unseen(&mut self, call: Value, arguments: &[Argument]) -> Node {
        let pointers = self.pointers;
        let node = self.node(Some(call));
        self.link(arguments.iter().map(|argument| argument.value), node);
        self.read(pointers.reached_by(arguments.iter()).into_iter().map(Object::whole), node);
        let written = pointers.reached_by(arguments.iter().filter(|argument| !argument.is_read_only));
        self.write(node, written.into_iter().chain([Object::new(Root::Heap(call))]).map(Object::whole));
        self.link([node], call);
        node
    }

    /// A jump of the IR that is no leak, because it is gone or allowed, still decides what its arms leave behind.
    fn add_jumps_that_became_selects(&mut self) {
        let code = self.code;
        let is_a_jump = |(instruction, sink): &(Value, Sink)| {
            matches!(sink, Sink::Jump(_)) && !self.facts.safe.contains(instruction)
        };
        let reported: BTreeSet<_> = self.facts.sinks.iter().filter(|it| is_a_jump(it)).map(|it| it.0).collect();
        let mut by_block = vec![Vec::new(); code.blocks.labels.len()];
        for instruction in code.instructions() {
            by_block[code.block_of(instruction)].push(instruction);
        }
        for (block, ways) in code.blocks.successors.iter().enumerate().filter(|(_, ways)| ways.len() > 1) {
            let Some(&fork) = by_block[block].last().filter(|&&fork| !is_tested(code, fork, &reported)) else {
                continue;
            };
            let reached: Vec<_> = ways.iter().map(|&way| reached_without(code, way, block)).collect();
            let is_an_arm = |other: &usize| !reached.iter().all(|blocks| blocks.contains(other));
            let arms: BTreeSet<_> = reached.iter().flatten().copied().filter(is_an_arm).collect();
            let next = arms.iter().chain([&block]).flat_map(|&arm| &code.blocks.successors[arm]);
            let joins: BTreeSet<_> = next.filter(|next| !arms.contains(next)).collect();
            let has_an_effect = |it: &&Value| {
                use Operation::{Call, Copy, Return, Store};
                matches!(code.operations[**it], Store(..) | Copy { .. } | Call(..) | Return)
            };
            let effects = arms.iter().flat_map(|&arm| &by_block[arm]).filter(has_an_effect);
            let phis = joins.into_iter().flat_map(|&join| &by_block[join]).filter(|&&it| code.opcode(it) == "phi");
            self.graph.successors[fork].extend(effects.chain(phis));
        }
    }
}

/// The blocks that can run from `start` on, before `fork` runs again.
fn reached_without(code: &Code<'_>, start: usize, fork: usize) -> BTreeSet<usize> {
    let mut reached = BTreeSet::new();
    let mut waiting = vec![start];
    while let Some(block) = waiting.pop() {
        if block != fork && reached.insert(block) {
            waiting.extend(&code.blocks.successors[block]);
        }
    }
    reached
}

/// Whether a jump is among `tested`, or else each of the tests that its condition joins.
fn is_tested(code: &Code<'_>, value: Value, tested: &BTreeSet<Value>) -> bool {
    let joins_tests =
        code.instructions().contains(&value) && ["br", "and", "or", "select", "freeze"].contains(&code.opcode(value));
    let is_earlier = |operand: &Value| *operand < value && is_tested(code, *operand, tested);
    tested.contains(&value) || joins_tests && code.operands[value].iter().all(is_earlier)
}

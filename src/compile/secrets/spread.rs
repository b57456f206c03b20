//! Walking from one secret to all that depends on it.

use std::collections::{BTreeMap, VecDeque};

use rustc_hash::{FxHashMap, FxHashSet};

use super::code::Operation;
use super::declared::Entry;
use super::graph::{FunctionId, Node, Sink};
use super::interval::Interval;
use super::memory::{Cell, Root};
use super::program::{Program, Start};
use super::summary::inputs;

pub type Point = (FunctionId, Node);

/// Whether the function's callers get the secret too. One that has handed it in already knows what comes back.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    ThisCall,
    AllCallers,
}

/// Each point, with the one that it was first reached from.
pub type Reached = FxHashMap<Point, (Reach, Option<Point>)>;

pub struct Spread<'p, 'a> {
    program: &'p mut Program<'a>,
    pub reached: Reached,
    /// The nearest first.
    pub order: Vec<Point>,
    waiting: VecDeque<(Point, Reach)>,
    written_for_callers: FxHashSet<(FunctionId, Cell<'a>)>,
    shared: FxHashSet<Cell<'a>>,
    /// The functions that give the secret to their callers.
    returning: FxHashSet<FunctionId>,
    /// Each with its node, by the function and the instruction that it belongs to.
    pub sinks: BTreeMap<(FunctionId, Sink, Option<usize>), Node>,
}

impl<'p, 'a> Spread<'p, 'a> {
    pub fn new(program: &'p mut Program<'a>) -> Self {
        let (reached, order, waiting, written_for_callers, shared, returning, sinks) = Default::default();
        Self { program, reached, order, waiting, written_for_callers, shared, returning, sinks }
    }

    pub fn reach(&mut self, point: Point, reach: Reach, from: Option<Point>) {
        let (known, _) = match self.reached.get_mut(&point) {
            Some((known, _)) if *known >= reach => return,
            Some(visit) => visit,
            None => self.reached.entry(point).or_insert((reach, from)),
        };
        *known = reach;
        self.waiting.push_back((point, reach));
    }

    pub fn reach_reads(&mut self, id: FunctionId, cell: Cell<'a>, reach: Reach, from: Option<Point>) {
        for node in self.program.function(id).graph.reads_of(cell) {
            self.reach((id, node), reach, from);
        }
    }

    pub fn start(&mut self, starts: &[Start], reach: Reach) {
        for (id, entries) in starts {
            for entry in entries.iter().flatten() {
                match entry {
                    Entry::Value(value) => self.reach((*id, *value), reach, None),
                    Entry::Memory(cell) => {
                        self.reach_reads(*id, *cell, reach, None);
                        let bytes = Interval { low: cell.bytes.low.max(0), ..cell.bytes };
                        self.hand_on(*id, Cell { bytes, ..*cell }, reach, None);
                    }
                }
            }
        }
    }

    pub fn run(&mut self) {
        while let Some((point, reach)) = self.waiting.pop_front() {
            self.order.push(point);
            self.visit(point, reach);
        }
    }

    fn visit(&mut self, point: Point, reach: Reach) {
        let (id, node) = point;
        let function = self.program.function(id);
        let graph = &function.graph;
        for &next in &graph.successors[node] {
            self.reach((id, next), reach, Some(point));
        }
        for sink in graph.sinks.get(&node).into_iter().flatten() {
            self.sinks.entry((id, sink.clone(), graph.owners[node])).or_insert(node);
        }
        if let Some(&(callee, entry)) = graph.entries.get(&node) {
            let called = self.program.function(callee);
            let all = || inputs(&called.graph, called.code.parameter_count).map(|(node, _)| node).collect();
            for entry in entry.map_or_else(all, |entry| vec![entry]) {
                self.reach((callee, entry), Reach::ThisCall, Some(point));
            }
        }
        if let Some(&cell) = graph.written.get(&node) {
            self.hand_on(id, cell, reach, Some(point));
            let gives_a_result = !self.program.item(id).result().ends_with("void ");
            let is_handed_back =
                matches!(cell.object.root, Root::Parameter(_)) || cell.object.outlives_the_call() && gives_a_result;
            if reach == Reach::AllCallers && is_handed_back {
                self.return_through_pointers(id, point);
            }
        }
        if node == graph.returned && reach == Reach::AllCallers {
            self.return_through_pointers(id, point);
            for caller in self.program.callers_of(id) {
                for &(call, _) in self.program.function(caller).graph.calls.get(&id).into_iter().flatten() {
                    self.reach((caller, call), reach, Some(point));
                }
            }
        }
    }

    /// Any call through a pointer may be one of this function, and so get the secret back.
    fn return_through_pointers(&mut self, id: FunctionId, from: Point) {
        if !self.returning.insert(id) || !self.program.has_its_address_taken(id) {
            return;
        }
        for caller in self.program.all_functions() {
            for &call in &self.program.function(caller).graph.calls_through_pointers {
                self.reach((caller, call), Reach::AllCallers, Some(from));
            }
        }
    }

    /// For memory that a function has written, and that others can read.
    fn hand_on(&mut self, id: FunctionId, cell: Cell<'a>, reach: Reach, from: Option<Point>) {
        if cell.object.is_shared() && self.shared.insert(cell) {
            for reader in self.program.all_functions() {
                self.reach_reads(reader, cell, Reach::AllCallers, from);
            }
        }
        if reach == Reach::ThisCall || !cell.object.outlives_the_call() || !self.written_for_callers.insert((id, cell))
        {
            return;
        }
        for caller in self.program.callers_of(id) {
            let function = self.program.function(caller);
            for &(call, recursive) in function.graph.calls.get(&id).into_iter().flatten() {
                let Operation::Call(_, arguments) = &function.code.operations[call] else { continue };
                if let Some(node) = recursive {
                    self.reach((caller, node), reach, from);
                    continue;
                }
                for cell in function.pointers.cells_in_caller(&cell, call, arguments) {
                    self.reach_reads(caller, cell, reach, from);
                    self.hand_on(caller, cell, reach, from);
                }
            }
        }
    }
}

/// From the secret on.
pub fn way_to(reached: &Reached, point: Point) -> Vec<Point> {
    let mut way: Vec<_> = std::iter::successors(Some(point), |point| reached.get(point)?.1).collect();
    way.reverse();
    way
}

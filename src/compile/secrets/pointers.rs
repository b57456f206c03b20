//! Where each value of a function may point, whatever the order in which its instructions run.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::code::{Access, Argument, Callee, Code, Operation, Value};
use super::interval::Interval;
use super::memory::{Cell, Depth, Object, Root, Targets};

/// After this many rounds, an offset that still grows is one of a loop.
const ROUNDS_BEFORE_WIDENING: usize = 3;

/// A copy of a structure is followed in pieces, so that its fields stay apart.
const MOST_PIECES: i64 = 128;

/// The smallest pointer of any target that is checked.
const POINTER_BYTES: i64 = 2;

#[derive(Default)]
pub struct Pointers<'a> {
    of_values: Vec<Targets<'a>>,
    /// What the function and its callees have stored, by object and bytes.
    stored: BTreeMap<Object<'a>, BTreeMap<Interval, Targets<'a>>>,
    returned: Targets<'a>,
    initialisers: Rc<Initialisers<'a>>,
    widens: bool,
    has_changed: bool,
}

/// For each global variable, the others that it points to from the start.
pub type Initialisers<'a> = BTreeMap<&'a str, Vec<&'a str>>;

/// What is known of each function that a call may reach. None for one whose code is not followed from here.
pub type Callees<'c, 'a> = &'c dyn Fn(Value) -> Vec<Option<&'c Pointers<'a>>>;

/// The parts of a copy, each as the bytes after both addresses.
pub fn pieces(size: i64, is_exact: bool) -> Vec<Interval> {
    let Some(step) = [4, 8].into_iter().find(|step| is_exact && size <= step * MOST_PIECES) else {
        return vec![bytes_of(size)];
    };
    (0..size).step_by(step as usize).map(|low| Interval { low, high: size.min(low + step) - 1 }).collect()
}

pub fn bytes_of(size: i64) -> Interval {
    Interval::up_to(if size == i64::MAX { size } else { size.max(1) - 1 })
}

impl<'a> Pointers<'a> {
    pub fn new<'c>(code: &Code<'a>, initialisers: Rc<Initialisers<'a>>, callees: Callees<'c, 'a>) -> Self {
        let mut pointers =
            Self { of_values: vec![Targets::default(); code.operations.len()], initialisers, ..Self::default() };
        let constants = code.instructions().end..code.operations.len();
        for round in 0.. {
            (pointers.widens, pointers.has_changed) = (round >= ROUNDS_BEFORE_WIDENING, false);
            for value in constants.clone().chain(0..constants.start) {
                let targets = pointers.run(code, value, callees);
                pointers.has_changed |= pointers.of_values[value].add(&targets, pointers.widens);
            }
            if !pointers.has_changed {
                break;
            }
        }
        pointers
    }

    fn run<'c>(&mut self, code: &Code<'a>, value: Value, callees: Callees<'c, 'a>) -> Targets<'a> {
        let start = Interval::point(0);
        match &code.operations[value] {
            Operation::Parameter => Targets::of(Root::Parameter(value), start),
            Operation::Global(name, offsets) => Targets::of(Root::Global(name), *offsets),
            Operation::Alloca => Targets::of(Root::Stack(value), start),
            Operation::Allocate => Targets::of(Root::Heap(value), start),
            Operation::Offset(base, by) if !self.of_values[*base].0.is_empty() => self.of_values[*base].moved(*by),
            // An address may be added to a null pointer.
            Operation::Offset(..) if !code.texts[value].contains(" null, ") => Targets::default(),
            Operation::Arithmetic if !code.may_become_an_address(value) => {
                self.of_all(&code.operands[value]).without_guesses().moved(Interval::ANY)
            }
            Operation::Offset(..) | Operation::Arithmetic => self.of_all(&code.operands[value]).moved(Interval::ANY),
            Operation::Pick => self.of_all(&code.operands[value]),
            Operation::Number | Operation::Compare(_) => Targets::default(),
            Operation::Load(access) if access.size < POINTER_BYTES => Targets::default(),
            Operation::Load(access) if access.kind.is_some() && !code.may_become_an_address(value) => {
                self.held_in(&self.known_cells(access, bytes_of(access.size))).without_guesses()
            }
            Operation::Load(access) => self.held_in(&self.known_cells(access, bytes_of(access.size))),
            Operation::Store(access, stored) => {
                self.store(&self.known_cells(access, bytes_of(access.size)), &self.of_values[*stored].clone());
                self.of_values[access.address].clone()
            }
            Operation::Copy { to, from, is_exact } => {
                for piece in pieces(to.size, *is_exact) {
                    self.store(&self.known_cells(to, piece), &self.held_in(&self.known_cells(from, piece)));
                }
                self.of_values[to.address].clone()
            }
            Operation::Call(called, arguments) => {
                let mut result = Targets::default();
                // Code that is not seen may give the same address to anyone.
                let is_abroad = !matches!(called, Callee::InPlace) && callees(value).iter().any(Option::is_none);
                if is_abroad && code.is_an_address(value) && !code.texts[value].contains("call noalias ") {
                    result = Targets::of(Root::Unknown, Interval::ANY);
                }
                for callee in callees(value) {
                    let returned = match callee {
                        Some(callee) => self.call(callee, value, arguments),
                        None => self.call_unseen(value, arguments),
                    };
                    result.add(&returned, false);
                }
                result
            }
            Operation::Return => {
                self.returned.add(&self.of_all(&code.operands[value]), false);
                Targets::default()
            }
        }
    }

    fn of_all(&self, values: &[Value]) -> Targets<'a> {
        let mut all = Targets::default();
        for &value in values {
            all.add(&self.of_values[value], false);
        }
        all
    }

    /// Empty where the address is not known.
    pub fn known_cells(&self, access: &Access<'a>, bytes: Interval) -> Vec<Cell<'a>> {
        let cell = |&(object, offsets): &(Object<'a>, Interval)| object.at(offsets.plus(bytes), access.kind);
        self.of_values[access.address].0.iter().map(cell).collect()
    }

    /// These bytes after an access's address.
    pub fn cells(&self, access: &Access<'a>, bytes: Interval) -> Vec<Cell<'a>> {
        let cells = self.known_cells(access, bytes);
        if cells.is_empty() { vec![Object::new(Root::Unknown).whole()] } else { cells }
    }

    fn held_in(&self, cells: &[Cell<'a>]) -> Targets<'a> {
        let mut held = Targets::default();
        for Cell { object, bytes, .. } in cells {
            let stored = self.stored.get(object).into_iter().flatten();
            for (_, targets) in stored.filter(|(written, _)| written.overlaps(*bytes)) {
                held.add(targets, false);
            }
            if let Object { root: Root::Global(name), depth: Depth::None } = object {
                let globals = self.initialisers.get(name).into_iter().flatten();
                held.add(&Targets::anywhere_in(globals.map(|other| Object::new(Root::Global(other)))), false);
            }
            if !matches!(object.root, Root::Stack(_)) {
                held.add(&Targets(vec![(object.behind(), Interval::point(0))]), false);
            }
        }
        held
    }

    fn store(&mut self, cells: &[Cell<'a>], targets: &Targets<'a>) {
        if targets.0.is_empty() {
            return;
        }
        for Cell { object, bytes, .. } in cells {
            let held = self.stored.entry(*object).or_default().entry(*bytes).or_default();
            self.has_changed |= held.add(targets, self.widens);
        }
    }

    /// All that the pointers in these objects lead to, however far.
    fn beyond(&self, objects: impl Iterator<Item = Object<'a>>) -> Vec<Object<'a>> {
        let mut found = Vec::new();
        let mut waiting: Vec<_> = objects.collect();
        while let Some(object) = waiting.pop() {
            for next in self.held_in(&[object.whole()]).objects() {
                if !found.contains(&next) {
                    found.push(next);
                    waiting.push(next);
                }
            }
        }
        found
    }

    /// All that a callee can get at through these arguments.
    pub fn reached_by<'g>(&self, arguments: impl Iterator<Item = &'g Argument>) -> Vec<Object<'a>> {
        let addresses: Vec<_> = arguments.filter(|it| it.is_an_address).map(|it| it.value).collect();
        let near = self.of_all(&addresses);
        let mut objects: Vec<_> = near.objects().chain(self.beyond(near.objects())).collect();
        objects.sort_unstable();
        objects.dedup();
        objects
    }

    /// What a callee's object, at these offsets, is to the caller.
    fn in_caller(&self, object: Object<'a>, offsets: Interval, call: Value, arguments: &[Argument]) -> Targets<'a> {
        match object.root {
            Root::Stack(_) => Targets::default(),
            Root::Global(_) | Root::Unknown => Targets(vec![(object, offsets)]),
            Root::Heap(_) => Targets(vec![(Object { root: Root::Heap(call), ..object }, offsets)]),
            Root::Parameter(at) => {
                let Some(given) = arguments.get(at).map(|argument| &self.of_values[argument.value]) else {
                    return Targets::default();
                };
                let held = || self.held_in(&given.objects().map(Object::whole).collect::<Vec<_>>());
                match object.depth {
                    Depth::None => given.moved(offsets),
                    Depth::One => held().moved(offsets),
                    Depth::More => Targets::anywhere_in(self.beyond(held().objects())),
                }
            }
        }
    }

    pub fn cells_in_caller(&self, cell: &Cell<'a>, call: Value, arguments: &[Argument]) -> Vec<Cell<'a>> {
        let targets = self.in_caller(cell.object, cell.bytes, call, arguments).0;
        targets.into_iter().map(|(object, bytes)| object.at(bytes, cell.kind)).collect()
    }

    fn targets_in_caller(&self, targets: &Targets<'a>, call: Value, arguments: &[Argument]) -> Targets<'a> {
        let mut mapped = Targets::default();
        for &(object, offsets) in &targets.0 {
            mapped.add(&self.in_caller(object, offsets, call, arguments), false);
        }
        mapped
    }

    fn call(&mut self, callee: &Self, call: Value, arguments: &[Argument]) -> Targets<'a> {
        for (object, stores) in callee.stored.iter().filter(|(object, _)| object.outlives_the_call()) {
            let mut runs = Vec::<(Interval, &Targets<'a>)>::new();
            for (bytes, targets) in stores {
                match runs.last_mut() {
                    Some((last, same)) if *same == targets && bytes.low <= last.high.saturating_add(1) => {
                        *last = last.hull(*bytes);
                    }
                    _ => runs.push((*bytes, targets)),
                }
            }
            for (bytes, targets) in runs {
                let targets = self.targets_in_caller(targets, call, arguments);
                if !targets.0.is_empty() {
                    self.store(&self.cells_in_caller(&object.at(bytes, None), call, arguments), &targets);
                }
            }
        }
        self.targets_in_caller(&callee.returned, call, arguments)
    }

    /// It may give back, or leave in what it can write, new memory or a pointer to anything that it was given.
    fn call_unseen(&mut self, call: Value, arguments: &[Argument]) -> Targets<'a> {
        let mut targets = Targets::anywhere_in(self.reached_by(arguments.iter()));
        targets.add(&Targets::of(Root::Heap(call), Interval::ANY), false);
        let written = self.reached_by(arguments.iter().filter(|argument| !argument.is_read_only));
        self.store(&written.into_iter().map(Object::whole).collect::<Vec<_>>(), &targets);
        targets.add(&self.of_all(&arguments.iter().map(|it| it.value).collect::<Vec<_>>()).moved(Interval::ANY), false);
        targets
    }

    /// Each shared object in which a pointer is stored, with what that points to.
    pub fn escapes(&self) -> impl Iterator<Item = (Object<'a>, Object<'a>)> {
        let shared = self.stored.keys().filter(|object| object.is_shared());
        shared.flat_map(|&holder| self.beyond([holder].into_iter()).into_iter().map(move |target| (holder, target)))
    }
}

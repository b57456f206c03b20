//! Finding a secret in an inlined copy of its function, which has no parameters left.
//!
//! The secret is first followed in the front end's IR, where they are still there. That tells which places of the
//! source compute from it, and the copy's instructions still have those places.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::code::{Access, Operation, Value};
use super::graph::FunctionId;
use super::interval::Interval;
use super::memory::Cell;
use super::names::Written;
use super::pointers::bytes_of;
use super::program::{Function, Program};
use super::spread::{Reach, Spread};
use crate::model::Location;
use crate::syntax::ir::outline::instructions;

/// What the front end's IR says of one secret.
#[derive(Default)]
pub struct SecretPlaces {
    /// False where the function has no IR of its own.
    is_known: bool,
    computed: FxHashSet<Location>,
    /// For a call: whether the memory behind each argument is secret.
    arguments: FxHashMap<Location, Vec<bool>>,
}

#[derive(Default)]
pub struct InlinedCopy<'a> {
    pub secret: Vec<Value>,
    pub secret_memory: Vec<Cell<'a>>,
    /// It uses these, and nothing shows that they are public.
    pub doubtful: BTreeSet<Value>,
    pub doubtful_memory: Vec<Cell<'a>>,
}

/// For each function of the source, those that it is inlined into.
pub fn hosts(program: &Program<'_>, functions: &[FunctionId]) -> FxHashMap<Written, BTreeSet<FunctionId>> {
    let mut hosts = FxHashMap::<_, BTreeSet<_>>::default();
    for &id in functions {
        let module = &program.modules[id.0];
        let inlined = instructions(program.item(id).body()).flat_map(|it| module.inlined_subprograms(it));
        let inlined: BTreeMap<_, _> = inlined.map(|subprogram| (subprogram.as_ptr(), subprogram)).collect();
        for written in inlined.into_values().filter_map(|subprogram| Written::of(subprogram, &module.outline)) {
            hosts.entry(written).or_default().insert(id);
        }
    }
    hosts
}

fn memory_behind<'a>(function: &Function<'a>, address: Value) -> Vec<Cell<'a>> {
    function.pointers.known_cells(&Access { address, size: i64::MAX, kind: None }, Interval::NOT_NEGATIVE)
}

impl SecretPlaces {
    pub fn new(front: &mut Program<'_>, secret: usize) -> Self {
        let starts = front.starts_of(secret, &front.all_functions());
        let mut spread = Spread::new(front);
        spread.start(&starts, Reach::ThisCall);
        spread.run();
        let reached = spread.reached;
        let mut places = Self { is_known: !starts.is_empty(), ..Self::default() };
        for &(id, node) in reached.keys() {
            let function = front.function(id);
            let Some(owner) = function.graph.owners[node] else { continue };
            let Some(place) = front.modules[id.0].places(function.code.texts[owner]).next() else { continue };
            match &function.code.operations[owner] {
                Operation::Call(_, arguments) if node != owner => {
                    let is_secret = |address: Value| {
                        let mut reads =
                            memory_behind(&function, address).into_iter().flat_map(|it| function.graph.reads_of(it));
                        reads.any(|read| reached.contains_key(&(id, read)))
                    };
                    places
                        .arguments
                        .insert(place, arguments.iter().map(|it| it.is_an_address && is_secret(it.value)).collect());
                }
                _ => drop(places.computed.insert(place)),
            }
        }
        places
    }

    pub fn in_copy<'a>(&self, program: &mut Program<'a>, host: FunctionId, secret: usize) -> InlinedCopy<'a> {
        let function = program.function(host);
        let (code, module, declared) = (&function.code, &program.modules[host.0], &program.declared.secrets[secret]);
        let is_inside = |value: &Value| module.is_inlined_from(code.texts[*value], &declared.functions);
        let inside: BTreeSet<_> = code.instructions().filter(is_inside).collect();
        let place_of = |value: Value| module.own_place(code.texts[value]);
        let mut copy = InlinedCopy::default();
        let mut public = BTreeSet::new();
        for &value in &inside {
            let place = place_of(value);
            let is_secret = place.as_ref().is_some_and(|place| self.computed.contains(place));
            let is_known = self.is_known && place.is_some();
            let mut used = code.operands[value].clone();
            match &code.operations[value] {
                Operation::Load(_) | Operation::Compare(_) if is_secret => copy.secret.push(value),
                Operation::Load(_) | Operation::Compare(_) if !is_known => drop(copy.doubtful.insert(value)),
                Operation::Copy { from, .. } if is_secret || !is_known => {
                    let memory = if is_secret { &mut copy.secret_memory } else { &mut copy.doubtful_memory };
                    memory.extend(function.pointers.known_cells(from, bytes_of(from.size)));
                }
                Operation::Call(_, arguments) => {
                    let given = place.as_ref().and_then(|place| self.arguments.get(place));
                    for (at, argument) in arguments.iter().enumerate().filter(|(_, it)| it.is_an_address) {
                        let memory = match given {
                            Some(given) if given.len() == arguments.len() && given[at] => &mut copy.secret_memory,
                            Some(given) if given.len() == arguments.len() => continue,
                            None if is_known => continue,
                            _ => &mut copy.doubtful_memory,
                        };
                        memory.extend(memory_behind(&function, argument.value));
                    }
                    copy.secret.extend(is_secret.then_some(value));
                    copy.doubtful.extend(used.iter().filter(|it| !inside.contains(it) && !code.is_an_address(**it)));
                    continue;
                }
                // The optimiser gives the location of one jump to others that it makes.
                _ if is_secret
                    && !["br", "phi"].contains(&code.opcode(value))
                    && !(declared.named.is_memory && code.is_an_address(value)) =>
                {
                    copy.secret.push(value)
                }
                _ => {}
            }
            used.retain(|&operand| !code.is_an_address(operand));
            let shows_it_public = is_known
                && !is_secret
                && !["br", "phi", "select", "freeze"].contains(&code.opcode(value))
                && !code.joins_tests(value);
            let mut seen = BTreeSet::new();
            while let Some(operand) = used.pop() {
                if inside.contains(&operand) || !seen.insert(operand) {
                    continue;
                }
                let has_lost_its_place = code.instructions().contains(&operand) && place_of(operand).is_none();
                if has_lost_its_place && !matches!(code.operations[operand], Operation::Load(_) | Operation::Call(..)) {
                    used.extend(code.operands[operand].iter().filter(|&&it| !code.is_an_address(it)));
                } else if shows_it_public {
                    public.insert(operand);
                } else {
                    copy.doubtful.insert(operand);
                }
            }
        }
        copy.doubtful.retain(|value| !public.contains(value));
        copy
    }
}

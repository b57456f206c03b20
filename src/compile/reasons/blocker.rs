//! What keeps a jump from becoming a select.

use std::cmp::Reverse;

use crate::compile::Branch;
use crate::model::Location;
use crate::syntax::ir::outline::{Outline, opcode, references, split_result, symbol_of};
use crate::syntax::ir::{Blocks, ForwardPaths, call_arguments, fields, has_word, last_number, split_metadata};
use crate::syntax::loops::Loop;

/// Past these, an obstacle is too far from the test to be what its author has in mind.
const MOST_WEIGHED_BLOCKS: usize = 4;

/// From an address to the object that it lies in.
const MOST_STEPS: usize = 4;

/// These give no code, or none that has an effect.
const IDLE_INTRINSICS: [&str; 4] = ["@llvm.lifetime.", "@llvm.assume", "@llvm.dbg.", "@llvm.experimental.noalias."];

/// The functions of `<math.h>` that report by `errno`, without their `f` or `l`. LLVM marks them itself from 21 on.
const ERRNO_SETTERS: &str = "sqrt pow exp exp2 expm1 log log2 log10 log1p sin cos tan asin acos sinh cosh fmod";

/// The weakest first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Obstacle {
    SetsErrno(String),
    /// Of a function that writes nothing, and always returns.
    PureCall(String),
    Load,
    Division,
    Store,
    /// A volatile or atomic access.
    Ordered,
    Assembly,
    /// None for a call through a pointer.
    Call(Option<String>),
    GuardsLoop,
    EndsLoop,
    NeverReturns(String),
    BoundsCheck,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Blocker {
    pub obstacle: Obstacle,
    pub place: Option<Location>,
}

/// A function of the optimised module.
pub struct FunctionGraph<'s, 'a> {
    pub module: &'s Outline<'a>,
    /// In their brackets.
    pub parameters: &'a str,
    pub blocks: &'s Blocks<'a>,
    pub paths: &'s ForwardPaths,
    pub loops: &'s [Loop],
    pub locate: &'s dyn Fn(&str) -> Option<Location>,
}

fn callee(code: &str) -> Option<&str> {
    references(code).find(|name| code.contains(&format!("{name}("))).filter(|name| name.starts_with('@'))
}

/// For a call of `memcmp`, `llvm.memcpy` or the like. The length is the third operand, and a fourth says whether it is volatile.
fn has_a_fixed_length(call: &str) -> bool {
    let operands: Vec<_> = call_arguments(call).into_iter().flatten().skip(2).collect();
    matches!(operands[..], [length] | [length, "i1 false"] if last_number(length).is_some())
}

fn has_no_effects(attributes: &str) -> bool {
    let has = |attribute: &str| attributes.split(' ').any(|word| word == attribute);
    let memory = attributes.split_once("memory(").and_then(|(_, rest)| rest.split(')').next());
    let writes_nothing = match memory {
        Some(accesses) => !accesses.contains("write"),
        None => has("readonly") || has("readnone"),
    };
    writes_nothing && has("nounwind") && has("willreturn")
}

impl FunctionGraph<'_, '_> {
    pub fn innermost_loop(&self, block: usize) -> Option<&Loop> {
        self.loops.iter().rfind(|found| found.blocks.contains(&block))
    }

    /// LLVM may make two nested loops of one that has a `continue`. It names the outer one after the inner.
    fn written_loop(&self, block: usize) -> Option<&Loop> {
        let label = |found: &Loop| self.blocks.labels[found.blocks[0]];
        let inner = self.innermost_loop(block)?;
        let outer_name = format!("{}.outer", label(inner));
        let mut round_it = self.loops.iter().filter(|found| found.blocks.contains(&block));
        round_it.find(|found| label(found).starts_with(&outer_name)).or(Some(inner))
    }

    /// Of the jump that ends `head`.
    pub fn blocker(&self, head: usize) -> Option<Blocker> {
        let targets = &self.blocks.successors[head];
        if let Some(blocker) = targets.iter().find_map(|&target| self.dead_end(target)) {
            return Some(blocker);
        }
        let is_a_way_out = |target: &&usize| !self.paths.is_dead_end[**target] || self.paths.is_dead_end[head];
        let leaves = |inner: &Loop| targets.iter().filter(is_a_way_out).any(|target| !inner.blocks.contains(target));
        if self.written_loop(head).is_some_and(leaves) {
            return Some(Blocker { obstacle: Obstacle::EndsLoop, place: None });
        }
        // What both ways lead to is run whatever the test says, or is another test's to guard.
        let mut guarded: Vec<_> = targets.iter().flat_map(|&target| self.paths.arm(head, target)).collect();
        guarded.sort_unstable();
        // The way that goes round the loop may come to what lies after it too.
        if let Some(inner) = self.written_loop(head) {
            guarded.retain(|block| inner.blocks.contains(block) || self.paths.is_dead_end[*block]);
        }
        // What comes only before a panic is for a later check to guard.
        let has_a_live_one = |&block: &usize| !self.paths.is_dead_end[block] && self.worst_in(block, head).is_some();
        if guarded.iter().any(has_a_live_one) {
            guarded.retain(|&block| !self.paths.is_dead_end[block]);
        }
        let found = guarded.into_iter().filter_map(|block| self.worst_in(block, head));
        let nearest: Vec<_> = found.take(MOST_WEIGHED_BLOCKS).collect();
        let line_of = |place: Option<Location>| place.map(|place| (place.path, place.line));
        let jump_line = line_of(self.blocks.code(head).last().and_then(self.locate));
        // As in `p && *p`: the test is there to guard it.
        let is_what_it_guards = |blocker: &&Blocker| {
            matches!(blocker.obstacle, Obstacle::Load | Obstacle::Division)
                && jump_line.is_some()
                && line_of(blocker.place.clone()) == jump_line
        };
        if let Some(guarded) = nearest.first().filter(is_what_it_guards) {
            return Some(guarded.clone());
        }
        let blocker = nearest.into_iter().min_by_key(|blocker| Reverse(blocker.obstacle.weight()))?;
        // Where each arm has inlined the same code, the test only picks which copy of that runs.
        let has_it = |&target: &usize| {
            let mut arm = self.paths.arm(head, target).into_iter().take(MOST_WEIGHED_BLOCKS);
            arm.any(|block| self.worst_in(block, head).as_ref() == Some(&blocker))
        };
        if blocker.place.is_some() && targets.iter().all(has_it) { None } else { Some(blocker) }
    }

    fn dead_end(&self, mut block: usize) -> Option<Blocker> {
        if !self.paths.is_dead_end[block] {
            return None;
        }
        // Several checks may share one call.
        while let [next] = self.paths.successors[block][..]
            && self.blocks.code(next).any(|it| !it.starts_with("unreachable"))
        {
            block = next;
        }
        let code: Vec<_> = self.blocks.code(block).collect();
        let call = *code.iter().rfind(|it| ["call", "invoke"].contains(&opcode(it)))?;
        if self.paths.successors[block].len() > 1 {
            return None;
        }
        let name = callee(call)?;
        Some(Blocker {
            obstacle: Obstacle::NeverReturns(without_intrinsic_name(symbol_of(name))),
            place: (self.locate)(call),
        })
    }

    fn worst_in(&self, block: usize, head: usize) -> Option<Blocker> {
        let code = self
            .blocks
            .code(block)
            .filter(|code| !self.is_a_safe_load(code, head) && !self.is_stored_anyway(code, head));
        let found = code.filter_map(|code| Some((self.obstacle(code)?, code)));
        // Of equals, the first.
        let worst = found.reduce(|worst, other| if other.0.weight() > worst.0.weight() { other } else { worst });
        if self.loops.iter().any(|inner| inner.blocks[0] == block) {
            return Some(Blocker { obstacle: Obstacle::GuardsLoop, place: None });
        }
        worst.map(|(obstacle, code)| Blocker { obstacle, place: (self.locate)(code) })
    }

    /// Whether it is a store to a place that each way out of `head` stores to in its first block.
    fn is_stored_anyway(&self, instruction: &str, head: usize) -> bool {
        let has_a_store = |&way: &usize| self.blocks.code(way).any(|it| opcode(it) == "store");
        if opcode(instruction) != "store" || !self.blocks.successors[head].iter().all(has_a_store) {
            return false;
        }
        let Some(place) = self.place_stored_by(instruction) else { return false };
        let stores_there = |&way: &usize| self.blocks.code(way).any(|it| self.place_stored_by(it) == Some(place));
        self.blocks.successors[head].iter().all(stores_there)
    }

    /// How the address is computed, since each arm may do that for itself.
    fn place_stored_by<'t>(&'t self, instruction: &'t str) -> Option<&'t str> {
        if opcode(instruction) != "store" || self.obstacle(instruction) != Some(Obstacle::Store) {
            return None;
        }
        let address = references(fields(instruction).nth(1)?).last()?;
        let computed = self.definition(address).filter(|code| opcode(code) == "getelementptr");
        Some(computed.map_or(address, |code| split_metadata(code).0))
    }

    fn definition(&self, name: &str) -> Option<&str> {
        let mut code = (0..self.blocks.labels.len()).flat_map(|block| self.blocks.code(block)).map(split_result);
        code.find(|(result, _)| *result == name).map(|(_, definition)| definition)
    }

    /// One from a variable, from within an object that a reference leads to, or from where `head` has just been.
    fn is_a_safe_load(&self, instruction: &str, head: usize) -> bool {
        if opcode(instruction) != "load" || self.obstacle(instruction) != Some(Obstacle::Load) {
            return false;
        }
        let operands = |instruction| fields(split_result(instruction).1).take(2).collect::<Vec<_>>();
        let [loaded, address] = operands(instruction)[..] else { return false };
        let is_the_same_access = |other| {
            let width = |operand: &'_ str| operand.split(' ').nth(1).map(String::from);
            let is_an_access = ["load", "store"].contains(&opcode(other));
            matches!(operands(other)[..], [value, place] if is_an_access && place == address && width(value) == width(loaded))
        };
        self.blocks.code(head).any(is_the_same_access) || self.is_within_an_object(address, MOST_STEPS)
    }

    fn is_within_an_object(&self, operand: &str, steps: usize) -> bool {
        let Some(name) = references(operand).last() else { return false };
        let Some(definition) = self.definition(name) else {
            let mut parameters = fields(self.parameters.trim_matches(['(', ')']));
            return parameters.any(|it| it.ends_with(name) && it.contains("dereferenceable("));
        };
        let mut operands = fields(definition).skip(1).take_while(|operand| !operand.starts_with('!'));
        match opcode(definition) {
            "alloca" => true,
            "getelementptr" if steps > 0 => {
                operands.next().is_some_and(|base| self.is_within_an_object(base, steps - 1))
                    && operands.all(|it| !it.contains('%'))
            }
            _ => false,
        }
    }

    fn obstacle(&self, instruction: &str) -> Option<Obstacle> {
        let code = split_result(instruction).1;
        match opcode(instruction) {
            "load" | "store" if has_word(code, "volatile") || has_word(code, "atomic") => Some(Obstacle::Ordered),
            "atomicrmw" | "cmpxchg" | "fence" => Some(Obstacle::Ordered),
            "store" => Some(Obstacle::Store),
            "load" if fields(code).nth(1)?.contains('%') => Some(Obstacle::Load),
            "udiv" | "sdiv" | "urem" | "srem" if fields(code).nth(1)?.starts_with('%') => Some(Obstacle::Division),
            "call" | "invoke" | "callbr" => self.obstacle_of_call(code),
            _ => None,
        }
    }

    fn obstacle_of_call(&self, code: &str) -> Option<Obstacle> {
        if has_word(code, "asm") {
            return Some(Obstacle::Assembly);
        }
        let Some(name) = callee(code) else { return Some(Obstacle::Call(None)) };
        let head = self.module.get(name).map_or("", |item| item.head());
        let groups = references(head).filter(|group| group.starts_with('#'));
        let attributes: String = groups.filter_map(|group| Some(self.module.get(group)?.text)).collect();
        if attributes.contains("speculatable") || IDLE_INTRINSICS.iter().any(|start| name.starts_with(start)) {
            return None;
        }
        let symbol = symbol_of(name);
        let is_of_math = |known: &str| symbol.strip_prefix(known).is_some_and(|rest| ["", "f", "l"].contains(&rest));
        let only_writes = attributes.contains("memory(write)") || attributes.contains("writeonly");
        if attributes.contains("memory(errnomem: write)") || only_writes && ERRNO_SETTERS.split(' ').any(is_of_math) {
            return Some(Obstacle::SetsErrno(symbol));
        }
        let name = without_intrinsic_name(symbol);
        // The compiler writes these for a comparison or an assignment, and the back end may leave no call of them.
        Some(match name.as_str() {
            "bcmp" | "memcmp" if has_a_fixed_length(code) => Obstacle::Load,
            "memcpy" | "memmove" | "memset" if has_a_fixed_length(code) => Obstacle::Store,
            _ if has_no_effects(&attributes) => Obstacle::PureCall(name),
            _ => Obstacle::Call(Some(name)),
        })
    }
}

impl Obstacle {
    /// Orders the kinds, whatever they name.
    fn weight(&self) -> Self {
        match self {
            Self::SetsErrno(_) => Self::SetsErrno(String::new()),
            Self::PureCall(_) => Self::PureCall(String::new()),
            Self::Call(_) => Self::Call(None),
            other => other.clone(),
        }
    }
}

impl Blocker {
    /// Any test may lead to the failure of a bounds check that comes after it. The check has the place of its own.
    pub fn for_the_test(self, test: &Branch) -> Self {
        let Obstacle::NeverReturns(symbol) = &self.obstacle else { return self };
        // That of a `str` may be about where a character starts.
        let is_of_a_range =
            symbol.contains("slice") && symbol.contains("_fail") && !symbol.contains("slice_error_fail");
        let is_its_own = match &self.place {
            Some(place) if is_of_a_range => place.path == test.location.path,
            Some(place) => symbol.contains("panic_bounds_check") && *place == test.location,
            // Several checks may share one call, which then has no line.
            None => symbol.contains("panic_bounds_check") && test.is_an_assertion,
        };
        if is_its_own { Self { obstacle: Obstacle::BoundsCheck, ..self } } else { self }
    }
}

/// The source knows `llvm.memcpy.p0.p0.i64` as `memcpy`.
fn without_intrinsic_name(symbol: String) -> String {
    match symbol.strip_prefix("llvm.").and_then(|name| name.split('.').next()) {
        Some(name) if name.starts_with("mem") => name.into(),
        _ => symbol,
    }
}

//! How far an index can go, so that a store to an array is not taken for one to the field beside it.

use rustc_hash::FxHashMap;

use super::interval::Interval;
use crate::syntax::ir::{Blocks, atoms, fields, has_word, inside, label_named, split_metadata, split_type};

/// An index is followed through this many instructions.
const DEEPEST: usize = 6;

pub struct Bounds<'f, 'a> {
    /// From the opcode on, by the name of the result.
    pub definitions: &'f FxHashMap<&'a str, &'a str>,
    pub blocks: &'f Blocks<'a>,
}

fn last_atom(text: &str) -> &str {
    atoms(text).last().unwrap_or("")
}

/// Of a type of that many bits, read as unsigned.
fn all_of(bits: u32) -> Interval {
    if bits < 63 { Interval::up_to((1 << bits) - 1) } else { Interval::NOT_NEGATIVE }
}

impl<'a> Bounds<'_, 'a> {
    /// `operand` ends in a name or a constant, which is read as signed.
    pub fn of(&self, operand: &str) -> Interval {
        self.within(operand, DEEPEST)
    }

    fn code_of(&self, value: &str) -> Option<&'a str> {
        Some(split_metadata(self.definitions.get(value)?).0)
    }

    fn within(&self, operand: &str, depth: usize) -> Interval {
        let value = last_atom(operand);
        if let Ok(number) = value.parse() {
            return Interval::point(number);
        }
        if depth == 0 {
            return Interval::ANY;
        }
        let Some(code) = self.code_of(value) else { return Interval::ANY };
        let (_, kind, operands) = split_type(code);
        let Some(bits) = kind.strip_prefix('i').and_then(|bits| bits.parse().ok()) else { return Interval::ANY };
        let nth = |at: usize| self.within(fields(operands).nth(at).unwrap_or(""), depth - 1);
        let widened = || self.within(atoms(operands).next().unwrap_or(""), depth - 1);
        let signed = all_of(u32::saturating_sub(bits, 1));
        let without_wrap = |result: Interval| {
            let cannot_wrap = has_word(code, "nsw") || bits >= 32 && has_word(code, "nuw");
            let fits = result.low >= 0 && (result.high < signed.high || cannot_wrap);
            if fits { result } else { Interval::ANY }
        };
        let constant = || nth(1).only_value().filter(|&number| number > 0);
        match atoms(code).next().unwrap_or("") {
            "zext" => Some(widened()).filter(|it| signed.holds(*it)).unwrap_or(all_of(bits)),
            "sext" => widened(),
            "and" => {
                let masks = [nth(0), nth(1)].into_iter().filter(|it| it.low >= 0);
                masks.map(|it| it.high).min().map_or(Interval::ANY, Interval::up_to)
            }
            "urem" => constant().map_or(Interval::ANY, |divisor| Interval::up_to(divisor - 1)),
            "lshr" if constant().is_some() => {
                match Some(nth(0)).filter(|it| it.low >= 0).unwrap_or(all_of(bits)).high {
                    i64::MAX => Interval::NOT_NEGATIVE,
                    high => Interval::up_to(high >> constant().unwrap_or(0).min(63)),
                }
            }
            "add" => without_wrap(nth(0).plus(nth(1))),
            "or" if has_word(code, "disjoint") => without_wrap(nth(0).plus(nth(1))),
            "mul" => constant().map_or(Interval::ANY, |factor| without_wrap(nth(0).times(factor))),
            "shl" => constant().filter(|&by| by < 32).map_or(Interval::ANY, |by| without_wrap(nth(0).times(1 << by))),
            "phi" if bits >= 32 => self.of_phi(value, code, depth),
            _ => Interval::ANY,
        }
    }

    /// A counter that only rises is taken not to wrap round.
    fn of_phi(&self, name: &str, code: &'a str, depth: usize) -> Interval {
        let (mut starts, mut steps) = (Vec::new(), Vec::new());
        for incoming in fields(split_type(code).2) {
            let [value, block] = [0, 1].map(|at| fields(inside(incoming)).nth(at).unwrap_or(""));
            match self.step_of(value, name) {
                Some(step) => steps.push(self.last_count(code, name, value, step, block)),
                None => starts.push(self.within(value, depth / 2)),
            }
        }
        let start = starts.into_iter().reduce(Interval::hull).unwrap_or(Interval::ANY);
        let last = |count: Option<i64>| count.filter(|&count| count >= start.high).unwrap_or(i64::MAX);
        Interval { high: steps.into_iter().map(last).max().unwrap_or(start.high), ..start }
    }

    /// What `next` adds to `counter`, if that is a constant above 0.
    fn step_of(&self, next: &str, counter: &str) -> Option<i64> {
        let mut operands = fields(split_type(self.code_of(next)?.strip_prefix("add ")?).2);
        if operands.next()? != counter {
            return None;
        }
        operands.next()?.parse().ok().filter(|&step| step > 0)
    }

    /// The counter's greatest value, by the test at the end of the block that leads back to its `phi`.
    fn last_count(&self, phi: &str, counter: &str, next: &str, step: i64, block: &str) -> Option<i64> {
        let latch = self.blocks.labels.iter().position(|label| *label == label_named(block))?;
        let condition = fields(self.blocks.code(latch).last()?.strip_prefix("br i1 ")?).next()?;
        let (predicate, _, operands) = split_type(self.code_of(condition)?.strip_prefix("icmp ")?);
        let (tested, limit) = operands.split_once(", ")?;
        let limit: i64 = limit.trim().parse().ok().filter(|&limit| limit > 0)?;
        let goes_on_if_true = self.blocks.successors[latch].first() == Some(&self.blocks.holding(phi));
        let last_to_go_on = match (last_atom(predicate), goes_on_if_true) {
            ("eq", false) | ("ne", true) => limit - step,
            ("ult" | "slt", true) => limit - 1,
            ("ugt" | "sgt", false) => limit,
            _ => return None,
        };
        match tested {
            _ if tested == next => Some(last_to_go_on),
            _ if tested == counter => last_to_go_on.checked_add(step),
            _ => None,
        }
    }
}

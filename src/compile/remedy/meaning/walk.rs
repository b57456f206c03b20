//! Running one function from a point to its next effect, with its values as formulas and each test's outcome given.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::function::{Function, Instruction, without_numbers};
use crate::syntax::ir::outline::references;
use crate::syntax::ir::{atoms, fields, inside, label_named, split_type};
use crate::text::Span;

/// A formula any deeper than this is given up on, so that the stack holds.
const DEEPEST_FORMULA: usize = 200;

/// The outcome of each test, by its formula.
pub type Answers = BTreeMap<String, bool>;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Point<'a> {
    at: usize,
    /// The block from which this one was entered.
    came_from: &'a str,
}

pub struct Effect<'a> {
    pub at: usize,
    /// The instruction, with a formula for each operand.
    pub text: String,
    /// Where the function may go on.
    pub next: Vec<Point<'a>>,
}

pub enum Stuck {
    /// It depends on this formula, whose outcome is not given.
    OnTest(String),
    /// It uses the value of this phi, which an earlier walk has passed.
    OnPhi(usize),
    /// It goes round a loop that has no effect.
    ForEver,
    Unreadable,
}

pub struct Walk<'w, 'a> {
    function: &'w Function<'a>,
    /// What the result of each effect is called in a formula.
    names: &'w [Option<usize>],
    answers: &'w Answers,
    /// The instructions of this walk, each with the block from which its own was entered.
    passed: FxHashMap<usize, &'a str>,
}

impl<'w, 'a> Walk<'w, 'a> {
    pub fn new(function: &'w Function<'a>, names: &'w [Option<usize>], answers: &'w Answers) -> Self {
        Self { function, names, answers, passed: FxHashMap::default() }
    }

    pub fn run_to_next_effect(mut self, mut point: Point<'a>) -> Result<Effect<'a>, Stuck> {
        let start = point.at;
        let mut rewritten = Vec::new();
        loop {
            let instruction = self.function.code.get(point.at).ok_or(Stuck::Unreadable)?;
            if self.passed.insert(point.at, point.came_from).is_some() {
                return Err(Stuck::ForEver);
            }
            if instruction.opcode() == "br" {
                let is_conditional = instruction.text.starts_with("br i1 ");
                let fails = is_conditional && !self.truth(instruction.operand(0), 0)?;
                point = *self.targets(instruction)?.get(usize::from(fails)).ok_or(Stuck::Unreadable)?;
            } else if !self.function.is_an_effect(point.at) {
                point.at += 1;
            } else if self.stores_what_is_there(instruction)? {
                rewritten.push(instruction);
                point.at += 1;
            } else {
                for store in rewritten {
                    self.require_writable(store, [start.checked_sub(1), Some(point.at)])?;
                }
                return self.effect(point);
            }
        }
    }

    fn stores_what_is_there(&self, store: &Instruction<'a>) -> Result<bool, Stuck> {
        if !store.is_plain("store") {
            return Ok(false);
        }
        let (_, value_type, _) = split_type(store.text);
        let load = format!("(load {value_type}, {}", self.formula(fields(store.text).nth(1).unwrap_or(""), 0)?);
        Ok(self.value(store.operand(0), 0)?.strip_prefix(&load).is_some_and(|rest| rest.matches(')').count() == 1))
    }

    /// A store that changes nothing still needs its memory. That is surely there in a variable, and in an object
    /// whose same or later member one of the effects at `neighbours` stores to. An object may be allocated without its end.
    fn require_writable(&self, store: &Instruction<'a>, neighbours: [Option<usize>; 2]) -> Result<(), Stuck> {
        let (object, structure, member) = self.function.object_of(store.operand(1));
        if self.function.is_a_variable(object) {
            return Ok(());
        }
        for (at, is_earlier) in neighbours.into_iter().zip([true, false]) {
            let Some(at) = at.filter(|&at| self.function.code[at].is_plain("store")) else { continue };
            let (other_object, other_structure, other_member) =
                self.function.object_of(self.function.code[at].operand(1));
            let (ours, mut others) = (self.value(object, 0)?, self.value(other_object, 0)?);
            // The earlier store may have changed a pointer that leads to the object, unless a variable holds that.
            if is_earlier && self.function.is_fresh_from_a_variable(other_object, at) {
                others = others.replacen("earlier", "", 1);
            }
            if other_structure == structure && other_member >= member && others == ours && !ours.contains("earlier") {
                return Ok(());
            }
        }
        Err(Stuck::Unreadable)
    }

    fn effect(&self, point: Point<'a>) -> Result<Effect<'a>, Stuck> {
        let instruction = &self.function.code[point.at];
        let text = match instruction.opcode() {
            "phi" => format!("phi {}", self.value(incoming(instruction, point.came_from)?, 0)?),
            _ => self.formula(instruction.text, 0)?,
        };
        let following = Point { at: point.at + 1, ..point };
        let next = if instruction.ends_block { self.targets(instruction)? } else { vec![following] };
        Ok(Effect { at: point.at, text, next })
    }

    fn targets(&self, instruction: &Instruction<'a>) -> Result<Vec<Point<'a>>, Stuck> {
        let start = |rest: &str| {
            let at = *self.function.block_starts.get(label_named(references(rest).next()?))?;
            Some(Point { at, came_from: instruction.block })
        };
        instruction.text.split("label ").skip(1).map(start).collect::<Option<_>>().ok_or(Stuck::Unreadable)
    }

    /// `text` with a formula in place of each local value, and without the names of blocks.
    fn formula(&self, text: &'a str, depth: usize) -> Result<String, Stuck> {
        let mut formula = String::new();
        let mut copied = 0;
        for name in references(text).filter(|name| name.starts_with('%')) {
            let span = Span::of(text, name).range();
            formula += &without_numbers(self.function.module, &text[copied..span.start]);
            if !formula.ends_with("label ") {
                formula += &self.value(name, depth)?;
            }
            copied = span.end;
        }
        Ok(formula + &without_numbers(self.function.module, &text[copied..]))
    }

    fn truth(&self, operand: &'a str, depth: usize) -> Result<bool, Stuck> {
        self.answer(self.value(operand, depth)?)
    }

    fn answer(&self, formula: String) -> Result<bool, Stuck> {
        match formula.as_str() {
            "true" => Ok(true),
            "false" => Ok(false),
            _ => self.answers.get(&formula).copied().ok_or(Stuck::OnTest(formula)),
        }
    }

    /// A truth value is always worked out, and so is any number that is made of truth values alone.
    fn value(&self, operand: &'a str, depth: usize) -> Result<String, Stuck> {
        // Any other name is that of a parameter or a type.
        let Some(&at) = self.function.definitions.get(operand) else { return Ok(operand.into()) };
        let instruction = &self.function.code[at];
        let depth = depth + 1;
        if self.function.is_an_effect(at) {
            let name = format!("result{}", self.names[at].ok_or(Stuck::Unreadable)?);
            return if split_type(instruction.text).1 == "i1" { Ok(self.answer(name)?.to_string()) } else { Ok(name) };
        }
        if instruction.opcode() == "phi" && (!self.passed.contains_key(&at) || depth > DEEPEST_FORMULA / 2) {
            return Err(Stuck::OnPhi(at));
        }
        if depth > DEEPEST_FORMULA {
            return Err(Stuck::Unreadable);
        }
        if let Some(value) = instruction.passed_value() {
            return self.value(value, depth);
        }
        let plain = || Ok(format!("({})", self.formula(instruction.text, depth)?));
        match instruction.opcode() {
            "phi" => self.value(incoming(instruction, self.passed[&at])?, depth),
            "alloca" => Ok(format!("variable{:?}{}", self.function.variables.get(&at), plain()?)),
            "load" => match self.function.stored_value(instruction) {
                Some(value) => self.value(value, depth),
                // An effect may have changed that memory since.
                None if !self.passed.contains_key(&at) => Ok(format!("earlier{}", plain()?)),
                None => plain(),
            },
            "select" if split_type(instruction.text).1 == "i1" => {
                let chosen = if self.truth(instruction.operand(0), depth)? { 1 } else { 2 };
                let (_, _, value) = split_type(fields(instruction.text).nth(chosen).unwrap_or(""));
                self.formula(value.trim(), depth)
            }
            "zext" | "sext" | "trunc" => self.cast(instruction, depth)?.map_or_else(plain, Ok),
            "and" | "or" | "xor" | "add" | "sub" if self.changes_nothing(instruction, depth)? => {
                self.value(instruction.operand(0), depth)
            }
            "and" | "or" | "xor" => self.logic(instruction, depth)?.map_or_else(plain, Ok),
            "icmp" | "fcmp" if !split_type(instruction.text).1.starts_with('<') => {
                Ok(self.comparison(instruction, depth)?.to_string())
            }
            _ => plain(),
        }
    }

    /// As in `x | 0`.
    fn changes_nothing(&self, operation: &Instruction<'a>, depth: usize) -> Result<bool, Stuck> {
        Ok(self.value(operation.operand(1), depth)? == if operation.opcode() == "and" { "-1" } else { "0" })
    }

    /// None unless the operand is 0 or 1, the result is a truth value, or it only undoes a widening.
    fn cast(&self, cast: &Instruction<'a>, depth: usize) -> Result<Option<String>, Stuck> {
        let (source_type, operand, result_type) = cast_parts(cast);
        let bit =
            if source_type == "i1" { Some(self.truth(operand, depth)?) } else { as_bit(&self.value(operand, depth)?) };
        Ok(match bit {
            Some(true) if source_type == "i1" && cast.opcode() == "sext" => Some("-1".into()),
            Some(bit) => Some(spelt_as(result_type, bit)),
            None if result_type == "i1" => Some(self.answer(self.formula(cast.text, depth)?)?.to_string()),
            None if cast.opcode() == "trunc" => narrowed(&self.value(operand, depth)?, source_type, result_type),
            None if cast.opcode() == "sext" && self.value(operand, depth)? == "-1" => Some("-1".into()),
            None => None,
        })
    }

    /// None unless both operands are 0 or 1.
    fn logic(&self, logic: &Instruction<'a>, depth: usize) -> Result<Option<String>, Stuck> {
        let [Some(one), Some(other)] = self.bits(logic, depth)? else { return Ok(None) };
        let bit = match logic.opcode() {
            "and" => one & other,
            "or" => one | other,
            _ => one ^ other,
        };
        Ok(Some(spelt_as(split_type(logic.text).1, bit)))
    }

    fn bits(&self, instruction: &Instruction<'a>, depth: usize) -> Result<[Option<bool>; 2], Stuck> {
        let bit = |position| Ok(as_bit(&self.value(instruction.operand(position), depth)?));
        Ok([bit(0)?, bit(1)?])
    }

    fn comparison(&self, compare: &Instruction<'a>, depth: usize) -> Result<bool, Stuck> {
        let wants_equal = compare.text.starts_with("icmp eq ");
        if !wants_equal && !compare.text.starts_with("icmp ne ") {
            return self.answer(self.formula(compare.text, depth)?);
        }
        if let [Some(one), Some(other)] = self.bits(compare, depth)? {
            return Ok((one == other) == wants_equal);
        }
        if compare.operand(1) != "0" {
            return self.answer(self.formula(compare.text, depth)?);
        }
        // `&&` widens a `char` before it tests it, and `!` does not.
        let mut operand = compare.operand(0);
        while let Some(&at) = self.function.definitions.get(operand)
            && ["zext", "sext"].contains(&self.function.code[at].opcode())
        {
            operand = cast_parts(&self.function.code[at]).1;
        }
        Ok(self.answer(format!("zero({})", self.value(operand, depth)?))? == wants_equal)
    }
}

/// The operand's type, the operand, and the result's type.
fn cast_parts<'a>(cast: &Instruction<'a>) -> (&'a str, &'a str, &'a str) {
    let (_, source_type, rest) = split_type(cast.text);
    let (operand, result_type) = rest.rsplit_once(" to ").unwrap_or_default();
    (source_type, operand.trim(), result_type)
}

/// What `formula` widens from `narrow` to `wide`, if it does.
fn narrowed(formula: &str, wide: &str, narrow: &str) -> Option<String> {
    let widened = formula.strip_prefix("(zext ").or(formula.strip_prefix("(sext "))?;
    Some(widened.strip_prefix(&format!("{narrow} "))?.strip_suffix(&format!(" to {wide})"))?.into())
}

fn incoming<'a>(phi: &Instruction<'a>, came_from: &str) -> Result<&'a str, Stuck> {
    let from_there = |pair: &'a str| {
        let (value, block) = inside(pair).rsplit_once(", %")?;
        if label_named(block.trim()) == came_from { Some(value.trim()) } else { None }
    };
    atoms(phi.text).filter(|atom| atom.starts_with('[')).find_map(from_there).ok_or(Stuck::Unreadable)
}

fn as_bit(formula: &str) -> Option<bool> {
    match formula {
        "0" | "false" => Some(false),
        "1" | "true" => Some(true),
        _ => None,
    }
}

fn spelt_as(result_type: &str, bit: bool) -> String {
    if result_type == "i1" { bit.to_string() } else { u8::from(bit).to_string() }
}

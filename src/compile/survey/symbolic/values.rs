//! Values that are known in part, as terms over those that are not known.

use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::numbers::{mask, sign_bit};
use crate::compile::survey::frames::FrameId;
use crate::syntax::ir::steps::Bytes;

/// A value is followed back through this many others.
pub const DEEPEST_TERM: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TermId(usize);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value<'a> {
    Number(u128),
    Term(TermId),
    /// With an offset in bytes.
    Address(Object<'a>, i64),
    /// A structure, or an integer that holds one.
    Members(Rc<[Member<'a>]>),
}

pub type Member<'a> = (Bytes, Value<'a>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Object<'a> {
    Local(FrameId, &'a str),
    Global(&'a str),
    /// What a pointer points to.
    Behind(TermId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Relation {
    Equal,
    Below,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Term<'a> {
    /// It is the same as no other, since it has its own position.
    Input(usize),
    /// What an instruction before the path's start last gave, or a parameter.
    Earlier(FrameId, &'a str),
    Float(&'a str),
    /// What a variable holds where a block starts.
    Variable(Object<'a>, usize),
    Plus(Value<'a>, u128),
    Arithmetic(&'a str, [Value<'a>; 2]),
    /// With the width of its operands.
    Compare(Relation, [Value<'a>; 2], u32),
    /// From this width.
    SignExtend(Value<'a>, u32),
    Select(Value<'a>, [Value<'a>; 2]),
}

/// Each with its width. Two that are computed alike are one.
#[derive(Default)]
pub struct Terms<'a>(IndexSet<(Term<'a>, u32), FxBuildHasher>);

impl<'a> Terms<'a> {
    pub fn add(&mut self, term: Term<'a>, bits: u32) -> Value<'a> {
        Value::Term(TermId(self.0.insert_full((term, bits)).0))
    }

    /// With its width.
    pub fn get(&self, id: TermId) -> &(Term<'a>, u32) {
        &self.0[id.0]
    }

    pub fn input(&mut self, bits: u32) -> Value<'a> {
        self.add(Term::Input(self.0.len()), bits)
    }

    fn plus(&mut self, value: Value<'a>, number: u128, bits: u32) -> Value<'a> {
        match value {
            _ if number & mask(bits) == 0 => value,
            Value::Number(other) => Value::Number(other.wrapping_add(number) & mask(bits)),
            _ => self.add(Term::Plus(value, number & mask(bits)), bits),
        }
    }

    pub fn arithmetic(&mut self, opcode: &'a str, operands: [Value<'a>; 2], bits: u32) -> Value<'a> {
        match (opcode, operands) {
            ("add", [value, Value::Number(number)] | [Value::Number(number), value]) => self.plus(value, number, bits),
            ("sub", [value, Value::Number(number)]) => self.plus(value, number.wrapping_neg(), bits),
            ("xor", [value, Value::Number(number)]) if bits == 1 => self.plus(value, number, bits),
            ("and" | "mul", [Value::Number(0), _] | [_, Value::Number(0)]) => Value::Number(0),
            ("or", [Value::Number(0), value] | [value, Value::Number(0)]) => value,
            (_, [Value::Number(left), Value::Number(right)]) => match computed(opcode, left, right) {
                Some(result) => Value::Number(result & mask(bits)),
                None => self.input(bits),
            },
            (_, operands) => self.add(Term::Arithmetic(opcode, operands), bits),
        }
    }

    /// Each predicate is put in terms of two relations, so that a test and its opposite have one term.
    pub fn compare(&mut self, predicate: &str, mut operands: [Value<'a>; 2], bits: u32) -> Value<'a> {
        if predicate.starts_with('s') {
            operands = operands.map(|operand| self.plus(operand, sign_bit(bits), bits));
        }
        if predicate.ends_with("gt") || predicate.ends_with("le") {
            operands.reverse();
        }
        let relation = if ["eq", "ne"].contains(&predicate) { Relation::Equal } else { Relation::Below };
        let holds = self.add(Term::Compare(relation, operands, bits), 1);
        self.plus(holds, predicate.ends_with('e').into(), 1)
    }

    /// It is the same for a test and its opposite. None for one whose outcome is known.
    pub fn identity_of(&self, test: &Value<'a>) -> Option<TermId> {
        let Value::Term(id) = test else { return None };
        match &self.0[id.0] {
            (Term::Plus(opposite, _), 1) => self.identity_of(opposite),
            _ => Some(*id),
        }
    }

    /// The values that it is computed from, and that are not computed themselves.
    pub fn inputs_of(&self, value: &Value<'a>) -> Vec<TermId> {
        let mut inputs = Vec::new();
        let mut waiting = vec![(value, DEEPEST_TERM)];
        while let Some((value, depth)) = waiting.pop() {
            let (Value::Term(id) | Value::Address(Object::Behind(id), _), 1..) = (value, depth) else { continue };
            let operands = match &self.0[id.0].0 {
                Term::Float(_) => continue,
                Term::Input(_) | Term::Earlier(..) | Term::Variable(..) => {
                    inputs.push(*id);
                    continue;
                }
                Term::Plus(operand, _) | Term::SignExtend(operand, _) | Term::Select(operand, _) => {
                    std::slice::from_ref(operand)
                }
                Term::Arithmetic(_, operands) | Term::Compare(_, operands, _) => operands,
            };
            waiting.extend(operands.iter().map(|operand| (operand, depth - 1)));
        }
        inputs
    }
}

pub fn computed(opcode: &str, left: u128, right: u128) -> Option<u128> {
    match opcode {
        "sub" => Some(left.wrapping_sub(right)),
        "mul" => Some(left.wrapping_mul(right)),
        "and" => Some(left & right),
        "or" => Some(left | right),
        "xor" => Some(left ^ right),
        "shl" => left.checked_shl(right.try_into().ok()?),
        "lshr" => left.checked_shr(right.try_into().ok()?),
        _ => None,
    }
}

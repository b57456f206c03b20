//! An instruction's operands with their types, read from its text when they are wanted.

use smallvec::SmallVec;

use super::lex::{atoms, fields, inside, offset, split_atom, split_metadata, split_type};
use super::slots::places;
use super::{Graph, Id, Op, Val};

#[derive(Clone, Copy, Debug)]
pub struct Operand<'a> {
    pub kind: &'a str,
    pub value: Val<'a>,
}

impl Operand<'_> {
    /// Its value, if it is an integer, or a vector of one integer.
    pub fn integer(&self) -> Option<i128> {
        let Val::Const(text) = self.value else { return None };
        match text {
            "true" => Some(-1),
            "false" | "zeroinitializer" => Some(0),
            _ => {
                let vector = match text.strip_prefix("splat") {
                    Some(rest) => rest.trim_ascii(),
                    None if text.starts_with('<') => text,
                    None => return text.parse().ok(),
                };
                let mut lanes = fields(inside(vector)).map(|lane| split_type(lane).2);
                let first = lanes.next()?;
                if first.starts_with(['<', 's']) || lanes.any(|lane| lane != first) {
                    return None;
                }
                Self { value: Val::Const(first), ..*self }.integer()
            }
        }
    }
}

pub type Switch<'a> = (Operand<'a>, Id, Vec<(&'a str, Id)>);

/// The words that start a constant, where an attribute could stand too.
fn starts_a_value(atom: &str) -> bool {
    let words = ["true", "false", "null", "undef", "poison", "zeroinitializer", "none", "splat", "blockaddress"];
    !atom.starts_with(|c: char| c.is_ascii_lowercase() || c == '(' || c == '"')
        || words.contains(&atom)
        || Op::of(atom, "br label").only_computes()
}

impl<'a> Graph<'a> {
    /// `places` are those of the instruction of whose text `text` is a part.
    fn value_at(&self, id: Id, places: &[&str], text: &'a str) -> Val<'a> {
        let at = places.binary_search_by_key(&text.as_ptr(), |place| place.as_ptr()).ok();
        at.and_then(|at| self.value_in(*self.slots(id).get(at)?)).unwrap_or(Val::Const(text))
    }

    /// A call's callee and its bracket of arguments, with the text before and after them.
    pub fn call_parts(&self, id: Id) -> [&'a str; 4] {
        let (before, _, rest) = split_type(split_metadata(self.text(id)).0);
        let (callee, after) = split_atom(rest);
        // A cast or inline assembly stands for the callee, up to the last bracket.
        let arguments = if callee.starts_with(['@', '%']) {
            atoms(after).next()
        } else {
            atoms(after).filter(|atom| atom.starts_with('(')).last()
        };
        let arguments = arguments.unwrap_or(&after[..0]);
        [before, callee, arguments, &after[offset(after, arguments) + arguments.len()..]]
    }

    pub fn callee(&self, id: Id) -> &'a str {
        split_atom(split_type(self.text(id)).2).0
    }

    /// The first type in its text: for most instructions, that of the result.
    pub fn first_type(&self, id: Id) -> &'a str {
        split_type(self.text(id)).1
    }

    /// What a cast gives.
    pub fn cast_type(&self, id: Id) -> &'a str {
        let text = self.text(id);
        atoms(text).find(|atom| *atom == "to").map_or("", |to| split_type(&text[offset(text, to)..]).1)
    }

    /// In LLVM's order. A call's callee is left out.
    pub fn operands(&self, id: Id) -> SmallVec<[Operand<'a>; 3]> {
        let (node, mut found) = (&self[id], SmallVec::<[Operand<'a>; 3]>::new());
        let places = places(node.op, self.text(id));
        let list = if node.op == Op::Call { inside(self.call_parts(id)[2]) } else { split_metadata(self.text(id)).0 };
        for field in fields(list) {
            let shares_type = matches!(node.op, Op::Binary | Op::Divide | Op::Compare) && found.len() == 1;
            let (_, kind, mut value) = if shares_type { ("", found[0].kind, field) } else { split_type(field) };
            if node.op == Op::Call {
                let mut after_align = false;
                let start = atoms(value)
                    .find(|atom| !std::mem::replace(&mut after_align, *atom == "align") && starts_a_value(atom));
                value = start.map_or("", |start| &value[offset(value, start)..]);
            }
            if value.starts_with('%') {
                value = split_atom(value).0;
            } else if let Some(to) = atoms(value).find(|atom| *atom == "to") {
                value = value[..offset(value, to)].trim_ascii_end();
            }
            if !value.is_empty() {
                found.push(Operand { kind, value: self.value_at(id, &places, value) });
            }
        }
        found
    }

    /// A switch's value, its default, and its cases.
    pub fn switch(&self, id: Id) -> Option<Switch<'a>> {
        let text = Some(self.text(id)).filter(|text| self[id].op == Op::Switch && text.starts_with("switch"))?;
        let mut targets = self.successors(self[id].block);
        let (default, list) = (targets.next()?, atoms(text).find(|atom| atom.starts_with('['))?);
        let words: Vec<_> = atoms(inside(list)).collect();
        let cases = words.windows(2).filter(|pair| pair[1] == ",").map(|pair| pair[0]).zip(targets).collect();
        Some((*self.operands(id).first()?, default, cases))
    }

    /// A comparison's predicate.
    pub fn predicate(&self, id: Id) -> &'a str {
        atoms(split_type(self.text(id)).0).last().unwrap_or("")
    }
}

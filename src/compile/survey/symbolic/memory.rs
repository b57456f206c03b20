//! What a path has stored or loaded.
//!
//! Two pointers that are not known to be the same are taken to differ. That is safe for a test which LLVM has removed,
//! since LLVM then knew at least as much.

use rustc_hash::FxHashMap;

use super::values::{Member, Object, Value};
use crate::syntax::ir::steps::Bytes;

#[derive(Clone, Default)]
pub struct Memory<'a>(FxHashMap<Object<'a>, Vec<Member<'a>>>);

fn end(bytes: Bytes) -> i64 {
    bytes.offset.saturating_add(bytes.size)
}

fn overlap(one: Bytes, other: Bytes) -> bool {
    one.offset < end(other) && other.offset < end(one)
}

/// The value that some bytes of a structure have. None if nothing is known of any of them.
pub fn read<'a>(members: &[Member<'a>], wanted: Bytes, is_little_endian: bool) -> Option<Value<'a>> {
    if let Some((_, value)) = members.iter().find(|(bytes, _)| *bytes == wanted) {
        return Some(value.clone());
    }
    let shift = |bytes: Bytes, at: i64| 8 * if is_little_endian { at - bytes.offset } else { end(bytes) - 1 - at };
    let byte_at = |at: i64| match members.iter().find(|(bytes, _)| (bytes.offset..end(*bytes)).contains(&at))? {
        (bytes, Value::Number(number)) => {
            let byte = number.checked_shr(shift(*bytes, at).try_into().ok()?)? & 0xff;
            byte.checked_shl(shift(wanted, at).try_into().ok()?)
        }
        _ => None,
    };
    if let Some(number) = (wanted.offset..end(wanted)).map(byte_at).sum() {
        return Some(Value::Number(number));
    }
    let within = members.iter().filter(|(bytes, _)| wanted.offset <= bytes.offset && end(*bytes) <= end(wanted));
    let moved = |(bytes, value): &Member<'a>| (Bytes { offset: bytes.offset - wanted.offset, ..*bytes }, value.clone());
    let members: Vec<_> = within.map(moved).collect();
    if members.is_empty() { None } else { Some(Value::Members(members.into())) }
}

/// With no value, what was known of those bytes is forgotten.
pub fn write<'a>(members: &mut Vec<Member<'a>>, bytes: Bytes, value: Option<Value<'a>>) {
    members.retain(|(other, _)| !overlap(*other, bytes));
    match value {
        Some(Value::Members(inner)) => {
            let moved = |(at, value): &Member<'a>| {
                (Bytes { offset: at.offset.saturating_add(bytes.offset), ..*at }, value.clone())
            };
            members.extend(inner.iter().map(moved));
        }
        Some(value) => members.push((bytes, value)),
        None => {}
    }
}

/// A value as the members that it has, or as one.
pub fn members_of<'a>(value: Value<'a>, size: i64) -> Vec<Member<'a>> {
    let mut members = Vec::new();
    write(&mut members, Bytes { offset: 0, size }, Some(value));
    members
}

impl<'a> Memory<'a> {
    /// `initial` gives what an object holds before the path first touches it.
    pub fn members(&mut self, object: Object<'a>, initial: impl FnOnce() -> Vec<Member<'a>>) -> &mut Vec<Member<'a>> {
        self.0.entry(object).or_insert_with(initial)
    }

    pub fn forget(&mut self, object: Object<'a>) {
        self.0.remove(&object);
    }

    /// A call that is not followed may change all but the locals.
    pub fn forget_all_but_locals(&mut self) {
        self.0.retain(|object, _| matches!(object, Object::Local(..)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_read_across_stores_in_the_order_of_its_target() {
        let mut members = members_of(Value::Number(0x1122), 2);
        write(&mut members, Bytes { offset: 2, size: 2 }, Some(Value::Number(0x3344)));
        let middle = Bytes { offset: 1, size: 2 };
        assert_eq!(read(&members, middle, true), Some(Value::Number(0x4411)));
        assert_eq!(read(&members, middle, false), Some(Value::Number(0x2233)));
        write(&mut members, Bytes { offset: 3, size: 1 }, None);
        assert_eq!(read(&members, middle, true), None);
    }
}

//! Finding a function's values and blocks by name.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxBuildHasher;

use super::lex::is_name_byte;
use super::node::{Id, NOWHERE};

#[derive(Clone, Default)]
pub struct Names {
    /// By number. A number too large for it counts as a word.
    numbered: Vec<Id>,
    /// The names themselves stay in the nodes.
    worded: HashTable<Id>,
    expected: usize,
}

pub fn is_numbered(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_digit()) && name.bytes().all(|byte| byte.is_ascii_digit())
}

/// `%"x"` and `%x` are one name.
fn plain(name: &str) -> &str {
    let inner = name.strip_prefix('"').and_then(|name| name.strip_suffix('"'));
    inner.filter(|inner| inner.bytes().all(is_name_byte) && !is_numbered(inner)).unwrap_or(name)
}

/// Compilers number names in order. Those that differ in the last two digits alone land close together, so that a
/// huge function does not miss the processor's cache for each.
#[inline]
fn hash(name: &str) -> u64 {
    // The table takes the place from the low bits, and a tag from the top seven.
    const STEP: u64 = (1 << 57) + 2;
    let (stem, number) = match name.as_bytes() {
        [stem @ .., tens @ b'0'..=b'9', ones @ b'0'..=b'9'] => (stem, 10 * (tens - b'0') + (ones - b'0')),
        [stem @ .., ones @ b'0'..=b'9'] => (stem, ones - b'0'),
        whole => (whole, 100),
    };
    FxBuildHasher.hash_one(stem).wrapping_add(u64::from(number) * STEP)
}

impl Names {
    pub fn new(expected: usize) -> Self {
        Self { numbered: Vec::new(), worded: HashTable::with_capacity(expected), expected }
    }

    /// A copy without the room that is not in use.
    pub fn trimmed(&self) -> Self {
        let used = self.numbered.iter().rposition(|&id| id != NOWHERE).map_or(0, |last| last + 1);
        let worded = if self.worded.is_empty() { HashTable::new() } else { self.worded.clone() };
        Self { numbered: self.numbered[..used].into(), worded, expected: self.expected }
    }

    #[inline]
    fn number(&self, name: &str) -> Option<usize> {
        if !(1..10).contains(&name.len()) || !is_numbered(name) {
            return None;
        }
        name.parse().ok().filter(|&number| number < 2 * self.expected)
    }

    #[inline]
    pub fn find<'n>(&self, name: &str, name_of: impl Fn(Id) -> &'n str) -> Option<Id> {
        if let Some(number) = self.number(name) {
            return self.numbered.get(number).copied().filter(|&id| id != NOWHERE);
        }
        let name = plain(name);
        self.worded.find(hash(name), |&id| plain(name_of(id)) == name).copied()
    }

    /// False if the name is taken.
    #[inline]
    pub fn insert<'n>(&mut self, id: Id, name: &str, name_of: impl Fn(Id) -> &'n str) -> bool {
        if let Some(number) = self.number(name) {
            if number >= self.numbered.len() {
                self.numbered.resize(2 * number + 64, NOWHERE);
            }
            return std::mem::replace(&mut self.numbered[number], id) == NOWHERE;
        }
        let name = plain(name);
        let entry = self.worded.entry(hash(name), |&id| plain(name_of(id)) == name, |&id| hash(plain(name_of(id))));
        let is_new = matches!(entry, Entry::Vacant(_));
        entry.or_insert(id);
        is_new
    }
}

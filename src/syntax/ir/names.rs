//! Finding a function's values and blocks by name.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxBuildHasher;

use super::lex::is_name_byte;
use super::node::Id;

/// The names themselves stay in the nodes.
#[derive(Clone, Default)]
pub struct Names(HashTable<Id>);

pub fn is_numbered(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_digit()) && name.bytes().all(|byte| byte.is_ascii_digit())
}

/// `%"x"` and `%x` are one name, and so are `%07` and `%7`.
fn plain(name: &str) -> &str {
    if let Some(rest) = name.strip_prefix('0').filter(|rest| is_numbered(rest)) {
        let digits = rest.trim_start_matches('0');
        return if digits.is_empty() { "0" } else { digits };
    }
    let inner = name.strip_prefix('"').and_then(|name| name.strip_suffix('"'));
    inner.filter(|inner| inner.bytes().all(is_name_byte) && !is_numbered(inner)).unwrap_or(name)
}

fn hash(name: &str) -> u64 {
    FxBuildHasher.hash_one(name)
}

impl Names {
    pub fn new(expected: usize) -> Self {
        Self(HashTable::with_capacity(expected))
    }

    #[inline]
    pub fn find<'n>(&self, name: &str, name_of: impl Fn(Id) -> &'n str) -> Option<Id> {
        let name = plain(name);
        self.0.find(hash(name), |&id| plain(name_of(id)) == name).copied()
    }

    /// False if the name is taken.
    #[inline]
    pub fn insert<'n>(&mut self, id: Id, name: &str, name_of: impl Fn(Id) -> &'n str) -> bool {
        let name = plain(name);
        let entry = self.0.entry(hash(name), |&id| plain(name_of(id)) == name, |&id| hash(plain(name_of(id))));
        let is_new = matches!(entry, Entry::Vacant(_));
        entry.or_insert(id);
        is_new
    }
}

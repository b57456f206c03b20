//! Searching the long lists of a block that thousands of edges lead to.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::node::{Id, Slot};

/// A list up to this long is searched plainly.
const NARROW: usize = 64;

/// Building an index takes about as long as this many plain searches.
const SEARCHES_PER_INDEX: u32 = 32;

/// For each wide PHI: how often it has been searched since it changed, and then its values by block.
#[derive(Clone, Default)]
pub struct WidePhis(RefCell<FxHashMap<Id, Searched>>);

type Searched = (u32, FxHashMap<Id, Slot>);

impl WidePhis {
    pub fn value(&self, phi: Id, entries: &[[Slot; 2]], from: Id) -> Option<Slot> {
        if entries.len() > NARROW {
            let mut known = self.0.borrow_mut();
            let (searches, index) = known.entry(phi).or_default();
            *searches = searches.saturating_add(1);
            if *searches == SEARCHES_PER_INDEX {
                index.extend(entries.iter().map(|&[value, from]| (from, value)));
            }
            if *searches >= SEARCHES_PER_INDEX {
                return index.get(&from).copied();
            }
        }
        position(entries, |entry| entry[1] == from).map(|at| entries[at][0])
    }

    pub fn forget(&mut self, changed: Id) {
        if !self.0.get_mut().is_empty() {
            self.0.get_mut().remove(&changed);
        }
    }
}

/// The first that is wanted; or in a long list, the nearest to either end. Blocks are visited in order, and
/// lists are mostly in that order or its reverse.
pub fn position<T>(list: &[T], is_wanted: impl Fn(&T) -> bool) -> Option<usize> {
    if list.len() <= NARROW {
        return list.iter().position(is_wanted);
    }
    let from_ends = |step: usize| [step, list.len() - 1 - step].into_iter().find(|&at| is_wanted(&list[at]));
    (0..list.len().div_ceil(2)).find_map(from_ends)
}

/// The same, from the last.
pub fn last_position(list: &[Id], wanted: Id) -> Option<usize> {
    match list.len() {
        ..=NARROW => list.iter().rposition(|&id| id == wanted),
        _ => position(list, |&id| id == wanted),
    }
}

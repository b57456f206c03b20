//! Memory, as one function sees it.

use super::code::Value;
use super::interval::Interval;

/// An access that may reach further than this has an index whose bounds are not known.
const WIDEST_KNOWN: u64 = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Root<'a> {
    Stack(Value),
    /// What a parameter points to.
    Parameter(usize),
    /// What a call has made.
    Heap(Value),
    Global(&'a str),
    /// What an address leads to whose origin is not known.
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Object<'a> {
    pub root: Root<'a>,
    pub depth: Depth,
}

/// How many pointers lead from an object's root to it. Only those count that were there before the function ran.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Depth {
    None,
    One,
    More,
}

/// Some bytes of an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell<'a> {
    pub object: Object<'a>,
    /// As an access has it.
    pub kind: Option<&'a str>,
    pub bytes: Interval,
}

/// Where a value may point: each object, with the offsets in it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Targets<'a>(pub Vec<(Object<'a>, Interval)>);

impl<'a> Object<'a> {
    pub fn new(root: Root<'a>) -> Self {
        Self { root, depth: Depth::None }
    }

    /// What the pointers in it lead to.
    pub fn behind(self) -> Self {
        Self { depth: if self.depth == Depth::None { Depth::One } else { Depth::More }, ..self }
    }

    /// Whether any function may use it.
    pub fn is_shared(self) -> bool {
        matches!(self.root, Root::Global(_) | Root::Unknown)
    }

    /// Whether the function's caller may use it, and no other.
    pub fn outlives_the_call(self) -> bool {
        matches!(self.root, Root::Parameter(_) | Root::Heap(_))
    }

    pub fn at(self, bytes: Interval, kind: Option<&'a str>) -> Cell<'a> {
        Cell {
            object: self,
            kind,
            bytes: if self.depth == Depth::More || self.depth == Depth::One && self.is_shared() {
                Interval::ANY
            } else {
                bytes
            },
        }
    }

    pub fn whole(self) -> Cell<'a> {
        self.at(Interval::ANY, None)
    }
}

impl Cell<'_> {
    pub fn overlaps(&self, other: &Self) -> bool {
        let has_another_type = self.kind.zip(other.kind).is_some_and(|(one, other)| one != other);
        let is_a_guess = self.bytes.width().max(other.bytes.width()) > WIDEST_KNOWN;
        self.object == other.object && self.bytes.overlaps(other.bytes) && !(has_another_type && is_a_guess)
    }
}

/// The same bytes, in as few cells as can hold them.
pub fn merged(mut cells: Vec<Cell<'_>>) -> Vec<Cell<'_>> {
    cells.sort_unstable();
    cells.dedup_by(|next, last| {
        let goes_on = (next.object, next.kind) == (last.object, last.kind);
        let is_joined = goes_on && next.bytes.low <= last.bytes.high.saturating_add(1);
        if is_joined {
            last.bytes = last.bytes.hull(next.bytes);
        }
        is_joined
    });
    cells
}

impl<'a> Targets<'a> {
    pub fn of(root: Root<'a>, offsets: Interval) -> Self {
        Self(vec![(Object::new(root), offsets)])
    }

    pub fn anywhere_in(objects: impl IntoIterator<Item = Object<'a>>) -> Self {
        Self(objects.into_iter().map(|object| (object, Interval::ANY)).collect())
    }

    pub fn objects(&self) -> impl Iterator<Item = Object<'a>> {
        self.0.iter().map(|(object, _)| *object)
    }

    /// Any number that is loaded may be a pointer that was there before. One that is used as a number is taken for none.
    pub fn without_guesses(mut self) -> Self {
        self.0.retain(|(object, _)| object.depth == Depth::None);
        self
    }

    pub fn moved(&self, by: Interval) -> Self {
        Self(self.0.iter().map(|&(object, offsets)| (object, offsets.plus(by))).collect())
    }

    /// Gives whether that changed anything. With `widens`, offsets that grow lose their end, so that loops settle.
    pub fn add(&mut self, other: &Self, widens: bool) -> bool {
        let mut has_changed = false;
        for &(object, offsets) in &other.0 {
            match self.0.iter_mut().find(|(known, _)| *known == object) {
                Some((_, known)) if known.holds(offsets) => continue,
                Some((_, known)) => *known = if widens { known.widened_to(offsets) } else { known.hull(offsets) },
                None => self.0.push((object, offsets)),
            }
            has_changed = true;
        }
        has_changed
    }
}

//! Many short lists of numbers in one vector.

/// A place that no list holds. The list before it may grow into it.
const FREE: u32 = u32::MAX;

/// Up to this many more items move, so that the freed place is at the end, where the list can use it again.
const LONG_SHIFT: usize = 8;

#[derive(Clone, Copy, Debug, Default)]
pub struct List {
    at: u32,
    len: u32,
}

#[derive(Clone, Default)]
pub struct Lists(Vec<u32>);

impl List {
    pub fn len(self) -> usize {
        self.len as usize
    }

    fn range(self) -> std::ops::Range<usize> {
        self.at as usize..(self.at + self.len) as usize
    }

    /// Counts an item of a list that `Lists::make_room` is yet to place.
    pub fn expect_one_more(&mut self) {
        self.len += 1;
    }
}

impl std::ops::Index<List> for Lists {
    type Output = [u32];

    #[inline]
    fn index(&self, list: List) -> &[u32] {
        &self.0[list.range()]
    }
}

impl std::ops::IndexMut<List> for Lists {
    #[inline]
    fn index_mut(&mut self, list: List) -> &mut [u32] {
        &mut self.0[list.range()]
    }
}

impl Lists {
    pub fn with_capacity(items: usize) -> Self {
        Self(Vec::with_capacity(items))
    }

    #[inline]
    pub fn add(&mut self, items: impl IntoIterator<Item = u32>) -> List {
        let at = self.0.len();
        self.0.extend(items);
        List { at: at as u32, len: (self.0.len() - at) as u32 }
    }

    /// Empties `lists`, and gives each room for as many items as it had.
    pub fn make_room<'l>(&mut self, lists: impl Iterator<Item = &'l mut List>) {
        let mut at = self.0.len() as u32;
        for list in lists {
            at += std::mem::replace(list, List { at, len: 0 }).len;
        }
        self.0.resize(at as usize, FREE);
    }

    #[inline]
    pub fn push(&mut self, list: &mut List, item: u32) {
        match self.0.get_mut(list.range().end) {
            Some(next @ &mut FREE) => *next = item,
            Some(_) => self.move_to_end(list, item),
            None => self.0.push(item),
        }
        list.len += 1;
    }

    /// It gets as much room again, so that growing takes linear time.
    #[cold]
    fn move_to_end(&mut self, list: &mut List, item: u32) {
        let (old, at) = (list.range(), self.0.len());
        self.0.extend_from_within(old.clone());
        self.0.extend(std::iter::once(item).chain(std::iter::repeat_n(FREE, old.len())));
        self.0[old].fill(FREE);
        list.at = at as u32;
    }

    pub fn insert(&mut self, list: &mut List, at: usize, item: u32) {
        self.push(list, item);
        self[*list][at..].rotate_right(1);
    }

    /// The shorter side moves.
    pub fn remove(&mut self, list: &mut List, at: usize) {
        if at + LONG_SHIFT < list.len() - at {
            self[*list][..=at].rotate_right(1);
            self[*list][0] = FREE;
            *list = List { at: list.at + 1, len: list.len - 1 };
        } else {
            self[*list][at..].rotate_left(1);
            self.truncate(list, list.len() - 1);
        }
    }

    pub fn truncate(&mut self, list: &mut List, len: usize) {
        self[*list][len..].fill(FREE);
        list.len = len as u32;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_change_as_vectors_do_and_leave_each_other_alone() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let (mut all, mut lists, mut expected) = (Lists::default(), [List::default(); 6], vec![Vec::new(); 6]);
            (lists[1], expected[1]) = (all.add([7, 8]), vec![7, 8]);
            for item in 0..200 {
                let which = random.usize(..6);
                let (list, vector) = (&mut lists[which], &mut expected[which]);
                let at = random.usize(..=vector.len());
                match random.u8(..40) {
                    0 => (all.truncate(list, at), vector.truncate(at)),
                    1..12 if at < vector.len() => (all.remove(list, at), _ = vector.remove(at)),
                    _ => (all.insert(list, at, item), vector.insert(at, item)),
                };
                assert_eq!(lists.map(|list| all[list].to_vec()), expected[..]);
            }
        }
    }
}

//! The numbers that a value may be, read as unsigned.

use smallvec::{SmallVec, smallvec};

/// Ranges with both their ends, in order and apart.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Numbers(SmallVec<[(u128, u128); 2]>);

/// The greatest number of a width.
pub fn mask(bits: u32) -> u128 {
    u128::MAX >> (u128::BITS - bits)
}

/// What is added to a signed number, so that it is ordered as an unsigned one.
pub fn sign_bit(bits: u32) -> u128 {
    1 << (bits - 1)
}

impl Numbers {
    pub fn only(number: u128) -> Self {
        Self(smallvec![(number, number)])
    }

    pub fn up_to(last: u128) -> Self {
        Self(smallvec![(0, last)])
    }

    /// It wraps where `first` is the greater.
    pub fn between(first: u128, last: u128, bits: u32) -> Self {
        let (first, last) = (first & mask(bits), last & mask(bits));
        if first <= last { Self(smallvec![(first, last)]) } else { Self::of([(0, last), (first, mask(bits))]) }
    }

    /// From ranges in any order.
    pub fn of(ranges: impl IntoIterator<Item = (u128, u128)>) -> Self {
        let mut ranges: SmallVec<[_; 2]> = ranges.into_iter().collect();
        ranges.sort_unstable();
        ranges.dedup_by(|next, last| {
            let touches = next.0 <= last.1.saturating_add(1);
            if touches {
                last.1 = last.1.max(next.1);
            }
            touches
        });
        Self(ranges)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The least and the greatest.
    pub fn ends(&self) -> Option<(u128, u128)> {
        Some((self.0.first()?.0, self.0.last()?.1))
    }

    pub fn only_number(&self) -> Option<u128> {
        let (least, greatest) = self.ends()?;
        (least == greatest).then_some(least)
    }

    pub fn has(&self, number: u128) -> bool {
        self.0.iter().any(|&(first, last)| (first..=last).contains(&number))
    }

    pub fn and(&self, other: &Self) -> Self {
        let pairs = self.0.iter().flat_map(|one| other.0.iter().map(|other| (one.0.max(other.0), one.1.min(other.1))));
        Self(pairs.filter(|(first, last)| first <= last).collect())
    }

    pub fn or(&self, other: &Self) -> Self {
        Self::of(self.0.iter().chain(&other.0).copied())
    }

    /// The other numbers of a width.
    pub fn not(&self, bits: u32) -> Self {
        let firsts = std::iter::once(Some(0)).chain(self.0.iter().map(|range| range.1.checked_add(1)));
        let lasts = self.0.iter().map(|range| range.0.checked_sub(1)).chain([Some(u128::MAX)]);
        Self(firsts.zip(lasts).filter_map(|(first, last)| first.zip(last)).collect()).and(&Self::up_to(mask(bits)))
    }

    pub fn plus(&self, number: u128, bits: u32) -> Self {
        let moved = |&(first, last): &(u128, u128)| {
            Self::between(first.wrapping_add(number), last.wrapping_add(number), bits).0
        };
        Self::of(self.and(&Self::up_to(mask(bits))).0.iter().flat_map(moved))
    }

    pub fn sign_extended(&self, from: u32, to: u32) -> Self {
        self.plus(sign_bit(from), from).plus(sign_bit(from).wrapping_neg(), to)
    }

    /// The narrower numbers whose `sign_extended` are among these.
    pub fn sign_truncated(&self, from: u32, to: u32) -> Self {
        self.plus(sign_bit(to), from).plus(sign_bit(to), to)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BITS: u32 = 4;

    fn members(numbers: &Numbers) -> Vec<u128> {
        (0..256).filter(|&number| numbers.has(number)).collect()
    }

    fn sorted(numbers: impl Iterator<Item = u128>) -> Vec<u128> {
        std::collections::BTreeSet::from_iter(numbers).into_iter().collect()
    }

    #[test]
    fn each_operation_agrees_with_its_members_for_all_ranges_of_four_bits() {
        let all = || (0..16).flat_map(|first| (0..16).map(move |last| Numbers::between(first, last, BITS)));
        for one in all() {
            let its = || members(&one).into_iter();
            assert_eq!(members(&one.not(BITS)), sorted((0..16).filter(|&it| !one.has(it))));
            assert_eq!(members(&one.plus(11, BITS)), sorted(its().map(|it| (it + 11) % 16)));
            let wider = one.sign_extended(BITS, 8);
            assert_eq!(members(&wider), sorted(its().map(|it| if it < 8 { it } else { it + 240 })));
            assert_eq!(wider.or(&Numbers::only(100)).sign_truncated(8, BITS), one);
            for other in all().step_by(37) {
                assert_eq!(members(&one.and(&other)), sorted(its().filter(|&it| other.has(it))));
                assert_eq!(members(&one.or(&other)), sorted(its().chain(members(&other))));
            }
        }
    }
}

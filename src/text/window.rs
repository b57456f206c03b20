//! Testing 64 bytes of a text at once. Most lines fit, so that a search takes no loop.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};

pub const WINDOW: usize = 64;

/// Each test gives a bit for each byte, the lowest for the first.
pub(super) struct Window<S: Simd>(u8x64<S>);

impl<S: Simd> Window<S> {
    /// Past the end of `bytes` it holds zeros.
    #[inline(always)]
    pub fn at(simd: S, bytes: &[u8], at: usize) -> Self {
        Self(match bytes[at..].first_chunk::<WINDOW>() {
            Some(whole) => u8x64::from_slice(simd, whole),
            None => u8x64::from_slice(simd, &padded(&bytes[at..])),
        })
    }

    #[inline(always)]
    pub fn any_of<const N: usize>(&self, wanted: [u8; N]) -> u64 {
        let Some((&first, rest)) = wanted.split_first() else { return 0 };
        let mut found = self.0.simd_eq(first);
        for &byte in rest {
            found |= self.0.simd_eq(byte);
        }
        found.to_bitmask()
    }
}

/// A bit for each of the 64 bytes from `at` that is any of `wanted`.
#[inline(always)]
pub fn mask_of<const N: usize>(bytes: &[u8], at: usize, wanted: [u8; N]) -> u64 {
    // For one window, asking what the processor can do would cost more than it saves.
    dispatch!(Level::baseline(), simd => Window::at(simd, bytes, at).any_of(wanted))
}

/// The same for the bytes from `first` to `last`.
#[inline(always)]
pub fn mask_between(bytes: &[u8], at: usize, first: u8, last: u8) -> u64 {
    dispatch!(Level::baseline(), simd => (Window::at(simd, bytes, at).0 - first).simd_le(last - first).to_bitmask())
}

/// How many letters, digits and underscores follow from `at`.
#[inline(always)]
pub fn word_length(bytes: &[u8], at: usize) -> usize {
    let mut length = 0;
    loop {
        let more = dispatch!(Level::baseline(), simd => {
            let own = Window::at(simd, bytes, at + length).0;
            (((own | 0x20) - b'a').simd_le(25) | (own - b'0').simd_le(9) | own.simd_eq(b'_')).to_bitmask()
        });
        length += more.trailing_ones() as usize;
        if more != u64::MAX {
            return length;
        }
    }
}

#[cold]
fn padded(rest: &[u8]) -> [u8; WINDOW] {
    let mut whole = [0; WINDOW];
    whole[..rest.len()].copy_from_slice(rest);
    whole
}

/// Where any of `wanted` stands in `bytes[within]`. The bytes after it make the search faster, and no different.
#[inline(always)]
pub fn positions<const N: usize>(
    bytes: &[u8],
    within: std::ops::Range<usize>,
    wanted: [u8; N],
) -> impl Iterator<Item = usize> {
    let (mut at, mut found) = (within.start, mask_of(bytes, within.start, wanted));
    std::iter::from_fn(
        #[inline(always)]
        move || {
            while found == 0 && at + WINDOW < within.end {
                at += WINDOW;
                found = mask_of(bytes, at, wanted);
            }
            let position = at + found.trailing_zeros() as usize;
            found &= found.wrapping_sub(1);
            (position < within.end).then_some(position)
        },
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_ends_at_the_first_byte_that_is_no_letter_digit_or_underscore() {
        for (length, end) in (0..200).flat_map(|length| (0..=u8::MAX).map(move |end| (length, end))) {
            let bytes: Vec<_> = b"aZ_09zA".iter().copied().cycle().take(1 + length).chain([end]).collect();
            assert_eq!(word_length(&bytes, 1), length + usize::from(end.is_ascii_alphanumeric() || end == b'_'));
        }
    }

    #[test]
    fn positions_are_those_of_a_plain_search() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let rarity = random.u8(3..200);
            let bytes: Vec<_> = (0..random.usize(..300)).map(|_| random.u8(..rarity)).collect();
            let start = random.usize(..=bytes.len());
            let within = start..random.usize(start..=bytes.len());
            let expected: Vec<_> = within.clone().filter(|&at| bytes[at] < 2).collect();
            assert_eq!(positions(&bytes, within, [0, 1]).collect::<Vec<_>>(), expected);
        }
    }
}

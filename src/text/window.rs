//! Testing 64 bytes of a text at once. Most lines fit, so that a search takes no loop.

use wide::u8x16;

/// Each test gives a bit for each byte, the lowest for the first.
pub struct Window([u8x16; 4]);

impl Window {
    pub const BYTES: usize = 64;

    /// Past the end of `bytes` it holds zeros.
    #[inline(always)]
    pub fn at(bytes: &[u8], at: usize) -> Self {
        let whole = bytes[at..].first_chunk().copied().unwrap_or_else(|| padded(&bytes[at..]));
        Self(std::array::from_fn(|part| u8x16::new(whole.as_chunks().0[part])))
    }

    #[inline(always)]
    fn mask(&self, test: impl Fn(u8x16) -> u8x16) -> u64 {
        (0..4).fold(0, |mask, part| mask | u64::from(test(self.0[part]).to_bitmask()) << (16 * part))
    }

    #[inline(always)]
    pub fn within(&self, first: u8, last: u8) -> u64 {
        self.mask(|part| (part - u8x16::splat(first)).simd_le(u8x16::splat(last - first)))
    }

    #[inline(always)]
    pub fn any_of<const N: usize>(&self, wanted: [u8; N]) -> u64 {
        self.mask(|part| wanted.iter().fold(u8x16::splat(0), |found, &byte| found | part.simd_eq(u8x16::splat(byte))))
    }
}

#[cold]
fn padded(rest: &[u8]) -> [u8; Window::BYTES] {
    let mut whole = [0; Window::BYTES];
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
    let (mut at, mut found) = (within.start, Window::at(bytes, within.start).any_of(wanted));
    std::iter::from_fn(
        #[inline(always)]
        move || {
            while found == 0 && at + Window::BYTES < within.end {
                at += Window::BYTES;
                found = Window::at(bytes, at).any_of(wanted);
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

//! Branch probabilities in LLVM's fixed point. Exact fractions would give other verdicts.

use std::fmt;

/// A numerator over 2^31.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Probability(pub u32);

impl Probability {
    pub const DENOMINATOR: u64 = 1 << 31;
    pub const EVEN: Self = Self(1 << 30);
    pub const CERTAIN: Self = Self(1 << 31);

    /// `part / whole`, rounded as LLVM rounds it. `whole` must be positive and at least `part`.
    pub fn of(mut part: u64, mut whole: u64) -> Self {
        while whole > u64::from(u32::MAX) {
            (part, whole) = (part >> 1, whole >> 1);
        }
        Self(((part * Self::DENOMINATOR + whole / 2) / whole) as u32)
    }

    pub fn complement(self) -> Self {
        Self(Self::CERTAIN.0 - self.0)
    }

    /// For display only.
    pub fn fraction(self) -> f64 {
        f64::from(self.0) / Self::DENOMINATOR as f64
    }
}

impl fmt::Display for Probability {
    /// A percentage that never rounds to 0% or 100% unless it is that.
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let percent = self.fraction() * 100.0;
        let margin = percent.min(100.0 - percent);
        let digits = if margin > 0.0 && margin < 0.1 { (1.0 - margin.log10()).ceil() as usize } else { 2 };
        write!(out, "{}%", format!("{percent:.digits$}").trim_end_matches('0').trim_end_matches('.'))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounds_as_llvm_does() {
        assert_eq!(Probability::of(99, 100), Probability(2_126_008_812));
        assert_eq!(Probability::of(1 << 32, 1 << 33), Probability::EVEN);
    }

    #[test]
    fn only_certainty_prints_as_100_percent() {
        let printed = [Probability(0), Probability::EVEN, Probability::of(99_999, 100_000), Probability::CERTAIN];
        assert_eq!(printed.map(|p| p.to_string()), ["0%", "50%", "99.999%", "100%"]);
    }
}

//! The values that a number or an offset may have.

/// With both its ends. The least and the greatest `i64` stand for no end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Interval {
    pub low: i64,
    pub high: i64,
}

impl Interval {
    pub const ANY: Self = Self { low: i64::MIN, high: i64::MAX };
    pub const NOT_NEGATIVE: Self = Self { low: 0, high: i64::MAX };

    pub fn point(value: i64) -> Self {
        Self { low: value, high: value }
    }

    pub fn up_to(high: i64) -> Self {
        Self { low: 0, high }
    }

    pub fn only_value(self) -> Option<i64> {
        if self.low == self.high { Some(self.low) } else { None }
    }

    pub fn plus(self, other: Self) -> Self {
        let sum = |one: i64, other: i64, no_end: i64| {
            if one == no_end || other == no_end { no_end } else { one.saturating_add(other) }
        };
        Self { low: sum(self.low, other.low, i64::MIN), high: sum(self.high, other.high, i64::MAX) }
    }

    pub fn times(self, factor: i64) -> Self {
        let [one, other] = [self.low, self.high].map(|end| end.saturating_mul(factor));
        Self { low: one.min(other), high: one.max(other) }
    }

    pub fn hull(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// It has no end on each side on which `other` goes past it.
    pub fn widened_to(self, other: Self) -> Self {
        Self {
            low: if other.low < self.low { i64::MIN } else { self.low },
            high: if other.high > self.high { i64::MAX } else { self.high },
        }
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.low <= other.high && other.low <= self.high
    }

    pub fn holds(self, other: Self) -> bool {
        self.hull(other) == self
    }

    pub fn width(self) -> u64 {
        self.high.abs_diff(self.low)
    }
}

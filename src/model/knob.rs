//! Knobs: the numbers and switches that a model reads, described as data so that the knob pane,
//! `--set`, sessions and sweeps are written once.

use std::fmt;
use std::ops::RangeInclusive;

use super::{NEWEST_RELEASE, Probability, Release};

#[derive(Debug)]
pub struct Knob {
    /// LLVM's own flag, where there is one. A family's name is the part before the dot.
    pub name: &'static str,
    pub help: &'static str,
    pub kind: KnobKind,
    /// The releases whose tools take `-NAME=VALUE`.
    pub flag_in: Option<RangeInclusive<Release>>,
    /// The releases in which a hint in the source sets it. With neither flag nor hint it is a what-if.
    pub hint_in: Option<RangeInclusive<Release>>,
    /// Makes this a family of knobs called `NAME.MEMBER`, and says which members exist.
    pub members: Option<fn(&str) -> bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KnobKind {
    Count {
        max: u32,
    },
    Switch,
    /// Written 0.9, 90% or 9:1.
    Probability,
    /// Two exact integers, written 9:1; also accepted as a probability.
    Weights,
}

/// Two branch weights.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ratio(pub u32, pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    Count(u32),
    Switch(bool),
    Probability(Ratio),
    Weights(Ratio),
}

/// A knob as one decision sees it.
#[derive(Clone, Debug)]
pub struct KnobState {
    /// With its member, for a family.
    pub name: String,
    pub knob: &'static Knob,
    /// The user's setting, or else the default or the input's own value.
    pub value: Value,
}

impl Knob {
    /// A base for struct update syntax: a what-if that is not a family.
    pub const fn new(name: &'static str, kind: KnobKind, help: &'static str) -> Self {
        Self { name, help, kind, flag_in: None, hint_in: None, members: None }
    }

    /// A knob that LLVM's tools take as a flag from release `since` on.
    pub const fn flag(name: &'static str, kind: KnobKind, since: Release, help: &'static str) -> Self {
        Self { flag_in: Some(since..=NEWEST_RELEASE), ..Self::new(name, kind, help) }
    }

    pub fn is_flag_in(&self, release: Release) -> bool {
        self.flag_in.as_ref().is_some_and(|releases| releases.contains(&release))
    }

    /// Whether `release` offers no way to set it.
    pub fn is_what_if_in(&self, release: Release) -> bool {
        !self.is_flag_in(release) && !self.hint_in.as_ref().is_some_and(|releases| releases.contains(&release))
    }

    pub fn at(&'static self, value: Value) -> KnobState {
        KnobState { name: self.name.into(), knob: self, value }
    }

    pub fn parse(&self, text: &str) -> Result<Value, String> {
        let text = text.trim();
        let (value, expected) = match self.kind {
            KnobKind::Count { max } => {
                (text.parse().ok().filter(|&n| n <= max).map(Value::Count), format!("a whole number from 0 to {max}"))
            }
            KnobKind::Switch => (parse_switch(text).map(Value::Switch), "true or false".into()),
            KnobKind::Probability => (
                Ratio::parse(text).filter(|ratio| ratio.sum() > 0).map(Value::Probability),
                "a probability such as 0.9, 90% or 9:1".into(),
            ),
            KnobKind::Weights => (Ratio::parse(text).map(Value::Weights), "two weights such as 99:1".into()),
        };
        value.ok_or_else(|| format!("{} takes {expected}, not `{text}`", self.name))
    }

    /// The next value up or down from `value`, for a key press.
    pub fn turn(&self, value: Value, up: bool) -> Value {
        match (value, self.kind) {
            (Value::Count(count), KnobKind::Count { max }) => {
                // Large numbers move by their second digit, or they would take thousands of presses.
                let below = if up { count } else { count.saturating_sub(1) };
                let stride = 10u32.pow(below.checked_ilog10().unwrap_or(0).saturating_sub(1));
                Value::Count(if up { count.saturating_add(stride).min(max) } else { count.saturating_sub(stride) })
            }
            (Value::Switch(on), _) => Value::Switch(!on),
            (Value::Probability(ratio), _) => {
                let tails = [1, 10, 20, 50, 100, 200, 300, 400];
                let stops = (0..=20).map(|n| n * 500).chain(tails).chain(tails.map(|n| 10_000 - n));
                Value::Probability(ratio.next(stops.map(|n| Ratio(n, 10_000 - n)), up))
            }
            (Value::Weights(ratio), _) => {
                let odds = [1, 2, 4, 10, 50, 98, 99, 100, 1000, 2000, 10_000, 10_001, 100_000];
                Value::Weights(ratio.next(odds.into_iter().flat_map(|n| [Ratio(n, 1), Ratio(1, n)]), up))
            }
            (Value::Count(_), _) => value,
        }
    }
}

impl KnobState {
    /// The values that turning it passes through, round the one that it has.
    pub fn stops(&self) -> Vec<Value> {
        const MOST_STOPS: usize = 32;
        let onward = |from: Value, up: bool| {
            std::iter::successors(Some(from), move |&value| {
                Some(self.knob.turn(value, up)).filter(|&next| next != value && next != from)
            })
        };
        let lowest = onward(self.value, false).take(MOST_STOPS / 2 + 4).last().unwrap_or(self.value);
        onward(lowest, true).take(MOST_STOPS).collect()
    }
}

impl Value {
    /// A count itself, and anything else as a share from 0 to 1.
    pub fn magnitude(self) -> f64 {
        match self {
            Self::Count(count) => count.into(),
            Self::Switch(is_on) => u8::from(is_on).into(),
            Self::Probability(ratio) | Self::Weights(ratio) => ratio.probability().fraction(),
        }
    }
}

fn parse_switch(text: &str) -> Option<bool> {
    match text.to_ascii_lowercase().as_str() {
        "true" | "on" | "yes" | "1" => Some(true),
        "false" | "off" | "no" | "0" => Some(false),
        _ => None,
    }
}

impl Ratio {
    /// The most decimals whose denominator fits in a weight.
    pub const MOST_DECIMALS: u32 = 9;

    pub fn sum(self) -> u64 {
        u64::from(self.0) + u64::from(self.1)
    }

    /// The first weight's share; even odds when both are zero.
    pub fn probability(self) -> Probability {
        if self.sum() == 0 { Probability::EVEN } else { Probability::of(self.0.into(), self.sum()) }
    }

    /// The shortest decimal that gives exactly `probability`, or else its own numerator.
    pub fn near(probability: Probability) -> Self {
        let decimal = |decimals: u32| {
            let whole = 10u32.pow(decimals);
            let part = (probability.fraction() * f64::from(whole)).round() as u32;
            Self(part, whole - part)
        };
        let found = (0..=Self::MOST_DECIMALS).map(decimal).find(|ratio| ratio.probability() == probability);
        found.unwrap_or(Self(probability.0, probability.complement().0))
    }

    fn parse(text: &str) -> Option<Self> {
        if let Some((first, second)) = text.split_once(':') {
            return Some(Self(first.trim().parse().ok()?, second.trim().parse().ok()?));
        }
        let (number, scale) = text.strip_suffix('%').map_or((text, 1.0), |number| (number.trim(), 100.0));
        let fraction = number.parse::<f64>().ok().map(|n| n / scale).filter(|n| (0.0..=1.0).contains(n))?;
        let mut whole = 10u32.pow(Self::MOST_DECIMALS);
        let mut part = (fraction * f64::from(whole)).round() as u32;
        while whole > 1 && part.is_multiple_of(10) {
            (part, whole) = (part / 10, whole / 10);
        }
        Some(Self(part, whole - part))
    }

    fn next(self, stops: impl Iterator<Item = Self>, up: bool) -> Self {
        let now = self.probability();
        let found = if up {
            stops.filter(|stop| stop.probability() > now).min_by_key(|stop| stop.probability())
        } else {
            stops.filter(|stop| stop.probability() < now).max_by_key(|stop| stop.probability())
        };
        found.unwrap_or(self)
    }

    /// The share as a decimal, where that reads back as the same probability.
    pub fn decimal(self) -> Option<f64> {
        let share = f64::from(self.0) / self.sum() as f64;
        let is_exact = self.sum() > 0 && 10u64.pow(Self::MOST_DECIMALS).is_multiple_of(self.sum());
        if is_exact { Some(share) } else { None }
    }
}

impl fmt::Display for Value {
    /// A spelling that `Knob::parse` reads back to the same effect.
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Count(count) => write!(out, "{count}"),
            Self::Switch(on) => write!(out, "{on}"),
            Self::Probability(ratio) => match ratio.decimal() {
                Some(share) => write!(out, "{share}"),
                None => write!(out, "{}:{}", ratio.0, ratio.1),
            },
            Self::Weights(Ratio(first, second)) => write!(out, "{first}:{second}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ODDS: Knob = Knob::new("p", KnobKind::Probability, "");

    #[test]
    fn three_spellings_of_a_probability_agree() {
        for text in ["0.9", "90%", "9:1", " .90 "] {
            assert_eq!(ODDS.parse(text), Ok(Value::Probability(Ratio(9, 1))));
        }
        for text in ["1.1", "-0.1", "0:0", "nan", "", "90"] {
            assert!(ODDS.parse(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_printed_probability_reads_back_with_the_same_effect() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let whole = [10u32.pow(random.u32(1..10)), random.u32(1..)][random.usize(..2)];
            let part = random.u32(..=whole);
            let Ok(Value::Probability(read)) = ODDS.parse(&Value::Probability(Ratio(part, whole - part)).to_string())
            else {
                panic!("{part}/{whole}");
            };
            assert_eq!(read.probability(), Ratio(part, whole - part).probability());
        }
    }

    #[test]
    fn turning_up_then_down_comes_back() {
        let knob = Knob::new("n", KnobKind::Count { max: 100_000 }, "");
        for count in [0, 12, 99, 100, 990, 10_000] {
            assert_eq!(knob.turn(knob.turn(Value::Count(count), true), false), Value::Count(count));
        }
    }
}

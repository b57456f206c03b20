//! The rule: which groups become jumps.

use super::code::InstructionId;
use super::depth::{Depths, expected};
use super::groups::{Flaw, Group, Readers};
use super::latency::Latencies;
use super::{ALL, ENABLED, LOADS, PENALTY, SELECT_OPTIMIZE_IS_OFF, THRESHOLD};
use crate::model::{Cause, Knob, Settings, Value, Verdict};

#[derive(Clone, Copy)]
pub struct Rule<'s> {
    pub latencies: Latencies<'s>,
    pub threshold: u32,
    pub converts_loads: bool,
    pub converts_all: bool,
    /// The knob that keeps the pass from running.
    pub turned_off_by: Option<&'static Knob>,
    pub penalty: u32,
}

#[derive(Clone, Copy)]
pub enum Ground {
    Off(&'static Knob),
    Unpredictable,
    Flawed(Flaw),
    Forced,
    Loads,
    /// It loads, and the rule for loads is off or passed it over.
    LoadIsNotWeighed,
    NoLoop,
    OuterLoop,
    NoLatency(InstructionId),
    SmallGain(Shortfall),
    Pointer,
    EarlyCondition(Wait),
    LateCondition(Wait),
}

/// How a loop's gain is too small.
#[derive(Clone, Copy, PartialEq)]
pub enum Shortfall {
    Cycles,
    Share,
    Growth,
}

/// When one conditional move has its inputs.
#[derive(Clone, Copy)]
pub struct Wait {
    pub cmov: InstructionId,
    pub condition: u32,
    pub values: u32,
}

impl Wait {
    pub fn cycles(self) -> i64 {
        i64::from(self.condition) - i64::from(self.values)
    }
}

/// The member whose condition is least late, since all must gain.
pub fn shortest_wait(group: &Group, depths: &Depths) -> Option<Wait> {
    let wait = |cmov: InstructionId| {
        let inputs = depths.inputs.get(&cmov)?;
        let values = expected(inputs.values.map(|value| depths.depth(value)));
        Some(Wait { cmov, condition: depths.depth(inputs.condition), values })
    };
    group.members.iter().filter_map(|member| wait(member.id)).min_by_key(|wait| wait.cycles())
}

/// A search through a tree looks so, and its jumps would be guessed badly.
pub fn only_an_address(group: &Group, readers: &Readers<'_>) -> Option<InstructionId> {
    group.members.iter().map(|member| member.id).find(|&id| matches!(readers.of(id), ["MOV64rm" | "MOV32rm"]))
}

impl<'s> Rule<'s> {
    pub fn new(settings: &Settings, latencies: Latencies<'s>) -> Self {
        let is = |knob: &Knob, value: bool| settings.knobs.get(knob.name) == Some(&Value::Switch(value));
        Self {
            latencies,
            threshold: settings.count(&THRESHOLD).unwrap_or(4),
            converts_loads: !is(&LOADS, false),
            converts_all: is(&ALL, true),
            turned_off_by: [&ENABLED, &SELECT_OPTIMIZE_IS_OFF].into_iter().find(|knob| is(knob, false)),
            penalty: settings.count(&PENALTY).or(latencies.penalty()).unwrap_or(0),
        }
    }

    /// The wait from which a jump pays.
    pub fn least_wait(&self) -> i64 {
        self.penalty.div_ceil(4).into()
    }

    /// Each test of a loop that applies, with its numbers and whether it holds.
    pub fn loop_tests(&self, depths: &Depths) -> Vec<(Shortfall, String, bool)> {
        let [first, second] = depths.gain();
        let mut tests = vec![(Shortfall::Cycles, format!("{second} ≥ {}", self.threshold), second >= self.threshold)];
        let path = depths.path[usize::from(second != first)];
        tests.push((Shortfall::Share, format!("{second} × 8 ≥ {path}"), second * 8 >= path));
        if second != first {
            let growth = i64::from(second) - i64::from(first);
            let length = i64::from(depths.path[1]) - i64::from(depths.path[0]);
            let numbers = format!("({second} − {first}) × 2 ≥ {length}");
            tests.push((Shortfall::Growth, numbers, growth > 0 && growth * 2 >= length));
        }
        tests
    }

    pub fn in_loop(&self, group: &Group, depths: &Depths, readers: &Readers<'_>) -> Ground {
        if let Some((shortfall, ..)) = self.loop_tests(depths).into_iter().find(|(_, _, holds)| !holds) {
            return Ground::SmallGain(shortfall);
        }
        if only_an_address(group, readers).is_some() {
            return Ground::Pointer;
        }
        match shortest_wait(group, depths) {
            Some(wait) if wait.cycles() >= self.least_wait() => Ground::LateCondition(wait),
            Some(wait) => Ground::EarlyCondition(wait),
            None => Ground::NoLatency(group.first()),
        }
    }
}

impl Ground {
    pub fn verdict(self) -> Verdict {
        match self {
            Self::Forced | Self::Loads | Self::LateCondition(_) => Verdict::Rewrite,
            Self::NoLatency(_) => Verdict::Unknown,
            _ => Verdict::Keep,
        }
    }

    pub fn cause(self) -> &'static Cause {
        match self {
            Self::Off(_) => &super::OFF,
            Self::Unpredictable => &super::UNPREDICTABLE,
            Self::Flawed(Flaw::ZeroExtends(_)) => &super::ZERO_EXTENDS,
            Self::Flawed(_) => &super::SCATTERED,
            Self::Forced => &super::FORCED,
            Self::Loads | Self::LoadIsNotWeighed => &super::LOAD,
            Self::NoLoop | Self::OuterLoop => &super::NO_LOOP,
            Self::NoLatency(_) => &super::UNKNOWN_LATENCY,
            Self::SmallGain(_) => &super::SMALL_GAIN,
            Self::Pointer => &super::POINTER,
            Self::EarlyCondition(_) => &super::EARLY_CONDITION,
            Self::LateCondition(_) => &super::LATE_CONDITION,
        }
    }
}

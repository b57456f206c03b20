//! One generation of the rule with its knobs set: what each instruction costs, and what the region may.

use std::ops::Range;

use super::causes::{INNER_BRANCH, JUMP, MEMORY, SIDE_EFFECT, WAIT};
use super::code::Code;
use super::resolved::NameDigest;
use super::{BRANCH_COST, LATENCY, PASS, PROBABILITY, SKIP_THRESHOLD};
use crate::model::{Cause, Model, Probability, Ratio, Release, Settings};
use crate::target::{AMDGPU, Facts, Flags, Processor};

const DEFAULT_SKIP_THRESHOLD: u32 = 12;
const FIRST_TO_IGNORE_META: Release = 18;
const LAST_TO_COUNT: Release = 19;
/// LLVM takes one from the number of members, and that wraps.
const EMPTY_BUNDLE_CYCLES: u64 = u32::MAX as u64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Measure {
    Count {
        threshold: u32,
    },
    /// `taken` is the latency of the branch.
    Latency {
        taken: u32,
    },
    /// `jump` is the latency of an unconditional branch.
    Draft {
        taken: u32,
        jump: u32,
    },
    /// From 20, a processor with no latencies never loses a branch.
    NoSchedulingModel,
    /// Latencies are needed, and nothing names the processor.
    NoProcessor,
    /// The release has no such processor.
    UnknownProcessor,
}

#[derive(Clone)]
pub struct Rule<'a> {
    pub model: &'static Model,
    /// The release whose tables apply.
    pub release: Release,
    pub measure: Measure,
    pub processor_name: Option<&'a str>,
    pub probability: Option<Ratio>,
    /// Those that the user has set. The last for a name holds.
    latencies: Vec<(NameDigest, &'a str, u32)>,
    processor: Option<Processor>,
}

/// What the rule makes of one instruction or bundle.
#[derive(Clone, Copy, Default)]
pub struct Assessment {
    /// None for one that is ignored or cannot be priced.
    pub cost: Option<u64>,
    /// Why it keeps the branch whatever the cost, with the instruction that does.
    pub blocker: Option<(&'static Cause, usize)>,
    /// An instruction that must not run with EXEC empty. LLVM misses those inside bundles.
    pub hazard: Option<usize>,
    /// An instruction that the tables lack.
    pub unknown: Option<usize>,
}

impl<'a> Rule<'a> {
    /// None where the chosen release lacks the pass.
    pub fn new(settings: &'a Settings, processor_name: Option<&'a str>) -> Option<Self> {
        let (model, release) = settings.model(&PASS)?;
        let count = Measure::Count { threshold: settings.count(&SKIP_THRESHOLD).unwrap_or(DEFAULT_SKIP_THRESHOLD) };
        let mut rule = Self {
            model,
            release,
            measure: count,
            processor_name,
            probability: settings.ratio(&PROBABILITY),
            latencies: settings
                .member_counts(&LATENCY)
                .map(|(name, cycles)| (NameDigest::of(name), name, cycles))
                .collect(),
            processor: processor_name.and_then(|name| AMDGPU.processor(name, release)),
        };
        let latency = |name| rule.latency(NameDigest::of(name), || name, AMDGPU.facts_of(name, release)?);
        let branches = rule.processor.and_then(|processor| {
            AMDGPU.facts_of("S_BRANCH", release)?.latency(processor)?;
            Some((settings.count(&BRANCH_COST).or_else(|| latency("S_CBRANCH_EXECZ"))?, latency("S_BRANCH")?))
        });
        rule.measure = match branches {
            _ if processor_name.is_some() && rule.processor.is_none() => Measure::UnknownProcessor,
            _ if release <= LAST_TO_COUNT => count,
            Some((taken, jump)) if model.draft => Measure::Draft { taken, jump },
            Some((taken, _)) => Measure::Latency { taken },
            None if processor_name.is_none() => Measure::NoProcessor,
            None if model.draft => {
                rule.release = LAST_TO_COUNT;
                count
            }
            None => Measure::NoSchedulingModel,
        };
        Some(rule)
    }

    pub fn with_latency(&self, name: &'a str, cycles: u32) -> Self {
        Self { latencies: [&self.latencies[..], &[(NameDigest::of(name), name, cycles)]].concat(), ..self.clone() }
    }

    pub fn counts(&self) -> bool {
        self.release <= LAST_TO_COUNT
    }

    pub fn facts(&self, code: Code<'_>, at: usize) -> Option<&'static Facts> {
        AMDGPU.facts(code.opcode(at)?, self.release)
    }

    fn latency<'n>(&self, digest: NameDigest, name: impl Fn() -> &'n str, facts: &Facts) -> Option<u32> {
        let set = self
            .latencies
            .iter()
            .rfind(|(set_digest, opcode, _)| *set_digest == digest && opcode.eq_ignore_ascii_case(name()));
        set.map(|(.., cycles)| *cycles).or_else(|| facts.latency(self.processor?))
    }

    pub fn latency_at(&self, code: Code<'_>, at: usize) -> Option<u32> {
        self.latency(code.resolved(at)?.digest, || code.name(at), self.facts(code, at)?)
    }

    /// `head` is a top-level instruction.
    pub fn item(&self, code: Code<'_>, head: usize) -> Assessment {
        match self.plain_cost(code, head) {
            Some(cost) => Assessment { cost: Some(cost.into()), ..Assessment::default() },
            None => self.examine(code, head),
        }
    }

    /// Most are lone instructions that only cost.
    pub fn plain_cost(&self, code: Code<'_>, head: usize) -> Option<u32> {
        if code.body.is_member(head + 1) {
            return None;
        }
        let resolved = code.resolved(head)?;
        let facts = AMDGPU.facts(resolved.opcode, self.release).filter(|facts| facts.flags == Flags::default())?;
        if self.counts() { Some(1) } else { self.latency(resolved.digest, || code.name(head), facts) }
    }

    /// `item`, the long way.
    pub fn examine(&self, code: Code<'_>, head: usize) -> Assessment {
        let (bundle, mut item) = (code.body.bundle(head), Assessment::default());
        // A bundle has every descriptor flag of its members, but only its head's opcode.
        let (mut flags, mut head_flags) = (Flags::default(), Flags::default());
        for at in bundle.clone() {
            let Some(facts) = self.facts(code, at) else { return Assessment { unknown: Some(at), ..item } };
            flags = flags | facts.flags;
            if at == head {
                head_flags = facts.flags;
            }
            if facts.flags.has(Flags::ACTS_WITHOUT_EXEC) {
                item.hazard.get_or_insert(at);
            }
        }
        let flags_at = |at: usize| self.facts(code, at).map(|facts| facts.flags).unwrap_or_default();
        let having = |wanted: Flags| bundle.clone().find(|&at| flags_at(at).has(wanted));
        let leaves_the_region = |at: &usize| !code.jumps_to_next(*at);

        item.blocker = if flags.is_conditional_branch() {
            having(Flags::BRANCH).map(|at| (&INNER_BRANCH, at))
        } else if flags.is_jump() && !self.counts() {
            having(Flags::BRANCH).filter(leaves_the_region).map(|at| (&JUMP, at))
        } else {
            None
        };
        item.hazard = item.hazard.or(item.blocker.map(|(_, at)| at));
        if flags.is_jump() {
            item.hazard = item.hazard.or(having(Flags::BRANCH).filter(leaves_the_region));
        }
        if item.blocker.is_none() {
            if head_flags.has(Flags::META) && self.release >= FIRST_TO_IGNORE_META {
                return item;
            }
            item.blocker = match flags.has(Flags::CALL | Flags::RETURN) {
                true => having(Flags::CALL | Flags::RETURN).map(|at| (&SIDE_EFFECT, at)),
                false => self.opcode_blocker(code, head, head_flags, flags).map(|cause| (cause, head)),
            };
        }
        item.cost = self.cost(code, bundle);
        item
    }

    fn opcode_blocker(&self, code: Code<'_>, head: usize, head_flags: Flags, bundled: Flags) -> Option<&'static Cause> {
        let is_scalar_load = || head_flags.has(Flags::LOAD) && code.name(head).starts_with("S_");
        if head_flags.has(Flags::ACTS_WITHOUT_EXEC)
            || (bundled.has(Flags::STORE) && !head_flags.has(Flags::STORE) && is_scalar_load())
        {
            return Some(&SIDE_EFFECT);
        }
        if !head_flags.has(Flags::KEEPS_EXECZ) {
            return None;
        }
        if code.is_wait(head) {
            return if self.model.draft && !self.counts() { None } else { Some(&WAIT) };
        }
        Some(if head_flags.has(Flags::TERMINATOR) { &SIDE_EFFECT } else { &MEMORY })
    }

    fn cost(&self, code: Code<'_>, bundle: Range<usize>) -> Option<u64> {
        if self.counts() {
            return Some(1);
        }
        let latency = self.latency_at(code, bundle.start);
        if latency.is_some() || self.processor.is_none() || code.name(bundle.start) != "BUNDLE" {
            return latency.map(u64::from);
        }
        let members = bundle.start + 1..bundle.end;
        match members.clone().map(|at| self.latency_at(code, at)).max() {
            Some(longest) => Some(u64::from(longest?) + members.len() as u64 - 1),
            None => Some(EMPTY_BUNDLE_CYCLES),
        }
    }
}

impl Measure {
    /// The largest total that passes when the region runs with probability `runs`; None for no limit.
    pub fn budget(self, runs: Probability) -> Option<u64> {
        let (enters, skips) = (u64::from(runs.0), u64::from(runs.complement().0));
        match self {
            Self::Count { threshold } => Some(threshold.saturating_sub(1).into()),
            Self::Latency { taken } => Some(u64::from(taken) + enters.checked_div(skips)?),
            Self::Draft { taken, jump } => {
                Some(u64::from(jump) + (Probability::DENOMINATOR * u64::from(taken)).checked_div(skips)?)
            }
            Self::NoSchedulingModel | Self::NoProcessor | Self::UnknownProcessor => None,
        }
    }

    pub fn allows(self, total: u64, runs: Probability) -> bool {
        self.budget(runs).is_none_or(|budget| total <= budget)
    }
}

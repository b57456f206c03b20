//! What a profiler has counted: the files of callgrind and cachegrind, and the samples that `perf script` prints.

use rustc_hash::FxHashMap;

use crate::text::{Diagnostic, Lines, Source};

/// What `perf script` must print of each sample.
pub const PERF_FIELDS: &str = "period,event,ip,sym,symoff,dso";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Basis {
    /// The processor has counted the mispredictions.
    Counters,
    Simulated,
    /// Only where the time went is known.
    Time,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Spot {
    /// Of a jump, as its file has it.
    Address(u64),
    /// A sample falls on a jump or soon after. Only the low bits of its address are the file's.
    Sample {
        symbol: String,
        offset: u64,
        address: u64,
    },
    Line {
        path: String,
        line: u32,
    },
}

#[derive(Clone, Copy, Default)]
pub struct Count {
    pub misses: u64,
    /// 0 where the profile does not say.
    pub runs: u64,
}

pub struct Profile {
    pub basis: Basis,
    /// With each spot, the name of its program or library. That is empty where the profile does not say.
    pub counts: FxHashMap<(String, Spot), Count>,
}

impl Basis {
    pub fn word(self) -> &'static str {
        match self {
            Self::Counters => "counters",
            Self::Simulated => "simulated",
            Self::Time => "time",
        }
    }
}

fn name_of(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn number(word: &str) -> Option<u64> {
    word.strip_prefix("0x").map_or_else(|| word.parse().ok(), |digits| u64::from_str_radix(digits, 16).ok())
}

impl Profile {
    fn add(&mut self, object: &str, spot: Spot, more: Count) {
        let count = self.counts.entry((name_of(object).into(), spot)).or_default();
        count.misses = count.misses.saturating_add(more.misses);
        count.runs = count.runs.saturating_add(more.runs);
    }

    pub fn misses(&self) -> u64 {
        self.counts.values().fold(0, |sum, count| sum.saturating_add(count.misses))
    }

    /// Adds the profile of another process of the same run.
    pub fn merge(&mut self, other: Self) {
        for ((object, spot), count) in other.counts {
            self.add(&object, spot, count);
        }
    }

    /// Each line is `PERIOD EVENT: ADDRESS SYMBOL+OFFSET (FILE)`. Where mispredictions were counted, the rest is left out.
    pub fn of_perf(printed: &str) -> Self {
        let counts_misses = |event: &str| event.contains("branch-misses") || event.to_lowercase().contains("br_mis");
        let has_counters = printed.lines().filter_map(|line| line.split_whitespace().nth(1)).any(counts_misses);
        let mut profile =
            Self { basis: if has_counters { Basis::Counters } else { Basis::Time }, counts: Default::default() };
        let sample = |line| {
            let (start, object) = str::rsplit_once(line, " (")?;
            let [period, event, address, place] = start.split_whitespace().take(4).collect::<Vec<_>>()[..] else {
                return None;
            };
            let (symbol, offset) = place.rsplit_once('+').unwrap_or((place, "0"));
            let address = u64::from_str_radix(address, 16).ok()?;
            let spot = Spot::Sample { symbol: symbol.into(), offset: number(offset)?, address };
            let count = Count { misses: number(period)?, runs: 0 };
            if counts_misses(event) == has_counters { Some((object.trim_end_matches(')'), spot, count)) } else { None }
        };
        for (object, spot, count) in printed.lines().filter_map(sample) {
            profile.add(object, spot, count);
        }
        profile
    }

    pub fn of_valgrind(source: &Source) -> Result<Self, Diagnostic> {
        let mut reader = Valgrind { positions: vec!["line"], ..Valgrind::default() };
        let mut profile = Self { basis: Basis::Simulated, counts: Default::default() };
        for line in Lines::new(source.text()) {
            reader.read(line.text.trim(), &mut profile).map_err(|cause| source.error(line.number, cause))?;
        }
        if reader.events.is_empty() {
            return Err(Diagnostic::new(source.name(), "this is no file of perf's, callgrind's or cachegrind's"));
        }
        Ok(profile)
    }
}

#[derive(Default)]
struct Valgrind<'a> {
    positions: Vec<&'a str>,
    events: Vec<&'a str>,
    /// A name is given once, with a number that stands for it from then on. Objects and files each have their own.
    names: FxHashMap<(bool, &'a str), &'a str>,
    object: &'a str,
    file: &'a str,
    last_position: Vec<u64>,
    /// The next line has the cost of a call, which is counted in the callee too.
    follows_a_call: bool,
}

impl<'a> Valgrind<'a> {
    fn name(&mut self, is_object: bool, given: &'a str) -> &'a str {
        let Some((number, name)) = given.strip_prefix('(').and_then(|rest| rest.split_once(')')) else { return given };
        self.names.entry((is_object, number)).or_insert(name.trim())
    }

    fn read(&mut self, line: &'a str, profile: &mut Profile) -> Result<(), String> {
        if line.starts_with(|c: char| c.is_ascii_digit() || "+-*".contains(c)) && !self.events.is_empty() {
            return self.read_costs(line, profile).ok_or("this line of costs is damaged".into());
        }
        if let Some(events) = line.strip_prefix("events:") {
            self.events = events.split_whitespace().collect();
            if !self.events.contains(&"Bcm") {
                return Err("it has no counts of branches; run valgrind with --branch-sim=yes".into());
            }
        } else if let Some(positions) = line.strip_prefix("positions:") {
            self.positions = positions.split_whitespace().collect();
        }
        match line.split_once('=') {
            Some(("ob", name)) => self.object = self.name(true, name),
            Some(("cob", name)) => drop(self.name(true, name)),
            Some(("fl" | "fi" | "fe", name)) => self.file = self.name(false, name),
            Some(("cfi" | "cfl" | "jfi", name)) => drop(self.name(false, name)),
            Some(("calls", _)) => self.follows_a_call = true,
            _ => {}
        }
        Ok(())
    }

    fn read_costs(&mut self, line: &str, profile: &mut Profile) -> Option<()> {
        let mut words = line.split_whitespace();
        self.last_position.resize(self.positions.len(), 0);
        for last in &mut self.last_position {
            let word = words.next()?;
            *last = match word.split_at_checked(1)? {
                ("*", _) => *last,
                ("+", step) => last.checked_add(number(step)?)?,
                ("-", step) => last.checked_sub(number(step)?)?,
                _ => number(word)?,
            };
        }
        let costs: Vec<_> =
            words.map(|word| if word == "." { Some(0) } else { number(word) }).collect::<Option<_>>()?;
        let cost =
            |event: &str| self.events.iter().zip(&costs).find(|(it, _)| **it == event).map_or(0, |(_, &cost)| cost);
        let count = Count { misses: cost("Bcm").checked_add(cost("Bim"))?, runs: cost("Bc").checked_add(cost("Bi"))? };
        let position = |kind: &str| Some(self.last_position[self.positions.iter().position(|it| *it == kind)?]);
        let by_line = || Some(Spot::Line { path: self.file.into(), line: position("line")?.try_into().ok()? });
        if !std::mem::take(&mut self.follows_a_call) && count.runs > 0 {
            profile.add(self.object, position("instr").map(Spot::Address).or_else(by_line)?, count);
        }
        Some(())
    }
}

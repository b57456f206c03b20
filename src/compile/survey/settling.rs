//! Which later tests a jump settles, by running the front end's code along each of its ways.
//!
//! A jump settles a test if every path from one of its ways finds the outcome known and the same, and a path from another way
//! can have another outcome. Without the second half, the test may simply always go that way.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::frames::{Frames, Instance};
use super::symbolic::{Fork, Path, Runner, Stop, TermId};

/// So many tests with an open outcome may lie on a path.
const MOST_FORKS: usize = 3;

/// A path ends at an open switch that has more ways than this.
const MOST_WAYS: usize = 4;

#[derive(Default)]
pub struct Bearings {
    /// For each test that a run has started from, the later ones that it has come to.
    by_start: FxHashMap<Instance, BTreeMap<Instance, Bearing>>,
    /// The tests that some way of another settles.
    settled: FxHashSet<Instance>,
}

/// What a run from one test shows of a later one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bearing {
    /// None if no way settles it.
    pub settling: Option<Settling>,
    /// On some path its outcome is not known.
    pub is_open: bool,
    /// The two are computed from one value.
    pub shares_a_value: bool,
}

/// One way settles the later test. This is what the other ways do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Settling {
    /// One of them gives it another outcome.
    Shown,
    /// One of them may give it another outcome.
    Possible,
    /// None is seen to come to it.
    Alone,
    /// Wherever they come to it, it has the same outcome.
    Constant,
}

/// A bit for each way of a test. The last stands for all further ones too.
type Ways = u64;

/// What the paths from one point on find of a test, where each first comes to it.
#[derive(Clone, Copy)]
struct Finding {
    taken: Ways,
    /// For each of these ways, some path that the optimised code still has cannot take it.
    avoided: Ways,
    is_on_every_path: bool,
    is_open: bool,
    shares_a_value: bool,
}

#[derive(Default)]
struct Findings {
    by_test: BTreeMap<Instance, Finding>,
    /// Every path ends in a failure.
    fails: bool,
}

struct Search<'r, 's, 'a> {
    runner: Runner<'r, 's, 'a>,
    present: &'r FxHashSet<Instance>,
}

impl Bearings {
    /// `callees` are the functions that the optimised one still calls, and `present` the tests that it still makes.
    pub fn add<'a>(
        &mut self,
        frames: &mut Frames<'_, 'a>,
        callees: &FxHashSet<&'a str>,
        present: &FxHashSet<Instance>,
    ) {
        for &start in BTreeSet::from_iter(present) {
            self.by_start.entry(start).or_insert_with(|| {
                // No term outlives its search, so each has a small table of its own.
                let later = Search { runner: Runner::new(frames, callees), present }.bearings_of(start);
                self.settled
                    .extend(later.iter().filter(|(_, bearing)| bearing.settling.is_some()).map(|(test, _)| *test));
                later
            });
        }
    }

    pub fn of(&self, start: Instance, later: Instance) -> Option<Bearing> {
        self.by_start.get(&start)?.get(&later).copied()
    }

    /// Whether any way of any jump settles a test.
    pub fn is_ever_settled(&self, test: Instance) -> bool {
        self.settled.contains(&test)
    }

    pub fn settled_by(&self, start: Instance) -> impl Iterator<Item = Instance> {
        let later = self.by_start.get(&start).into_iter().flatten();
        later.filter(|(_, bearing)| bearing.settling == Some(Settling::Shown)).map(|(test, _)| *test)
    }
}

fn bit(position: usize) -> Ways {
    1 << position.min(Ways::BITS as usize - 1)
}

impl Finding {
    /// The way that every path takes.
    fn outcome(&self) -> Option<Ways> {
        (self.is_on_every_path && self.taken.count_ones() == 1).then_some(self.taken)
    }
}

/// From what each way that comes to a test finds of it.
fn settling_of(ways: &[&Finding]) -> Option<Settling> {
    let mut outcomes = ways.iter().filter_map(|way| way.outcome());
    let first = outcomes.clone().next()?;
    Some(if outcomes.any(|outcome| ways.iter().any(|way| way.avoided & outcome != 0)) {
        Settling::Shown
    } else if ways.iter().any(|way| way.taken != first) {
        Settling::Possible
    } else if ways.len() == 1 {
        Settling::Alone
    } else {
        Settling::Constant
    })
}

impl Findings {
    /// Those of the ways out of one test. Where LLVM has removed that, it may have found that some of them are never taken.
    fn of_ways(ways: Vec<Self>, is_present: bool) -> Self {
        let mut by_test = BTreeMap::new();
        for test in ways.iter().flat_map(|way| way.by_test.keys()) {
            let found = || ways.iter().filter_map(|way| way.by_test.get(test));
            let is_on_every_way = ways.iter().all(|way| way.fails || way.by_test.contains_key(test));
            let avoided = match (is_present, is_on_every_way) {
                (true, _) => found().fold(0, |all, it| all | it.avoided),
                (false, true) => found().fold(Ways::MAX, |all, it| all & it.avoided),
                (false, false) => 0,
            };
            by_test.entry(*test).or_insert_with(|| Finding {
                taken: found().fold(0, |all, it| all | it.taken),
                avoided,
                is_on_every_path: is_on_every_way && found().all(|it| it.is_on_every_path),
                is_open: found().any(|it| it.is_open),
                shares_a_value: found().any(|it| it.shares_a_value),
            });
        }
        Self { by_test, fails: ways.iter().all(|way| way.fails) }
    }
}

impl<'s, 'a> Search<'_, 's, 'a> {
    /// For each test that the paths from this one come to.
    fn bearings_of(&mut self, test: Instance) -> BTreeMap<Instance, Bearing> {
        let mut instructions = self.runner.frames().function_of(test).instructions_of(test.branch);
        let mut bearings = instructions.next().map(|first| self.bearings_from(test, first)).unwrap_or_default();
        // Nothing tells which of them a jump of the optimised code comes from.
        for instruction in instructions.take(MOST_WAYS) {
            let others = self.bearings_from(test, instruction);
            for (later, bearing) in bearings.iter_mut().filter(|(_, it)| it.settling == Some(Settling::Shown)) {
                if others.get(later).is_some_and(|other| matches!(other.settling, None | Some(Settling::Constant))) {
                    bearing.settling = Some(Settling::Possible);
                }
            }
        }
        bearings
    }

    fn bearings_from(&mut self, test: Instance, instruction: &str) -> BTreeMap<Instance, Bearing> {
        let Some((path, fork)) = self.runner.start_at(test, instruction) else { return BTreeMap::new() };
        let inputs = self.runner.inputs_of(&fork);
        let ways = self.follow_each_way(path, &fork, &inputs, MOST_FORKS);
        let bearing = |later: &Instance| {
            let found: Vec<_> = ways.iter().filter_map(|way| way.by_test.get(later)).collect();
            let (is_open, shares_a_value) =
                (found.iter().any(|it| it.is_open), found.iter().any(|it| it.shares_a_value));
            (*later, Bearing { settling: settling_of(&found), is_open, shares_a_value })
        };
        ways.iter().flat_map(|way| way.by_test.keys()).filter(|&&later| later != test).map(bearing).collect()
    }

    /// `inputs` are those of the test that the search started from.
    fn follow_each_way(
        &mut self,
        path: Path<'s, 'a>,
        fork: &Fork<'a>,
        inputs: &[TermId],
        forks_left: usize,
    ) -> Vec<Findings> {
        let paths = std::iter::repeat_n(path, fork.ways.len());
        let follow = |(way, mut path)| {
            self.runner.take(&mut path, fork, way);
            self.follow(path, inputs, forks_left)
        };
        fork.ways.iter().zip(paths).map(follow).collect()
    }

    fn follow(&mut self, mut path: Path<'s, 'a>, inputs: &[TermId], forks_left: usize) -> Findings {
        let mut by_test = BTreeMap::new();
        let mut later = loop {
            let mut fork = match self.runner.run(&mut path) {
                Stop::Fork(fork) => fork,
                Stop::Failure => break Findings { fails: true, ..Findings::default() },
                Stop::End => break Findings::default(),
            };
            if let Some(test) = fork.test {
                let taken = fork.ways.iter().fold(0, |all, way| all | bit(way.position));
                let shares_a_value = self.runner.inputs_of(&fork).iter().any(|input| inputs.contains(input));
                by_test.entry(test).or_insert(Finding {
                    taken,
                    avoided: !taken,
                    is_open: fork.ways.len() > 1,
                    is_on_every_path: true,
                    shares_a_value,
                });
            }
            if fork.is_a_select {
                continue;
            }
            if fork.ways.iter().any(|way| !way.fails) {
                fork.ways.retain(|way| !way.fails);
            }
            match &fork.ways[..] {
                [] => return Findings { fails: true, ..Findings::default() },
                [way] => self.runner.take(&mut path, &fork, way),
                ways if forks_left == 0 || ways.len() > MOST_WAYS => break Findings::default(),
                _ => {
                    let is_present = fork.test.is_some_and(|test| self.present.contains(&test));
                    break Findings::of_ways(self.follow_each_way(path, &fork, inputs, forks_left - 1), is_present);
                }
            }
        };
        later.by_test.append(&mut by_test);
        later
    }
}

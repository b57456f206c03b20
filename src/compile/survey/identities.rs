//! What each test of a function comes to by itself: a constant, or a term that is the same for two tests which ask the same.

use rustc_hash::{FxHashMap, FxHashSet};

use super::frames::{Frames, Instance};
use super::symbolic::{Runner, TermId};

#[derive(Default)]
pub struct Identities {
    /// Those that go one way wherever they are made, as one on a constant that its call passes does.
    pub constant: FxHashSet<Instance>,
    terms: FxHashMap<Instance, TermId>,
    by_term: FxHashMap<TermId, Vec<Instance>>,
}

impl Identities {
    /// `callees` are the functions that the optimised one still calls.
    pub fn new<'a>(frames: &mut Frames<'_, 'a>, callees: &FxHashSet<&'a str>) -> Self {
        let mut identities = Self::default();
        let tests = Vec::from_iter(frames.instances());
        let mut runner = Runner::new(frames, callees);
        for test in tests {
            let instructions = runner.frames().function_of(test).instructions_of(test.branch);
            let forks: Option<Vec<_>> = instructions.map(|it| Some(runner.start_at(test, it)?.1)).collect();
            let Some(forks) = forks else { continue };
            if forks.iter().all(|fork| fork.ways.len() < 2) {
                identities.constant.insert(test);
            } else if let [fork] = &forks[..]
                && let Some(term) = runner.identity_of(fork)
            {
                identities.terms.insert(test, term);
                identities.by_term.entry(term).or_default().push(test);
            }
        }
        identities
    }

    /// The tests that ask what this one does, or its opposite. Two loads from memory are never taken to give the same.
    pub fn same_as(&self, test: Instance) -> impl Iterator<Item = Instance> {
        let all = self.terms.get(&test).map_or(&[][..], |term| &self.by_term[term]);
        all.iter().copied().filter(move |&other| other != test)
    }
}

//! Seeded fuzzing: each target gets small changes of inputs that the project made, and must not panic.
//!
//! A reader that refuses everything never panics. So each target counts the rounds in which its input opened, which
//! means that it was taken and real work came of it. `cargo test fuzz -- --nocapture` prints the counts, and
//! `FUZZ_SECONDS=600` runs each target for that long.

mod compiles;
mod documents;
mod mutate;
mod recordings;
mod sessions;

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use fastrand::Rng;

/// Runs `case` on seed after seed, and names each seed on which it panics. Gives the number of rounds.
pub fn run(case: impl Fn(&mut Rng), quick_rounds: u64) -> u64 {
    let seconds: Option<u64> = std::env::var("FUZZ_SECONDS").ok().map(|text| text.parse().unwrap());
    let start = Instant::now();
    let mut failed = Vec::new();
    let mut seed = 0;
    while seed < quick_rounds || seconds.is_some_and(|seconds| start.elapsed().as_secs() < seconds) {
        if catch_unwind(AssertUnwindSafe(|| case(&mut Rng::with_seed(seed)))).is_err() {
            failed.push(seed);
        }
        seed += 1;
    }
    assert!(failed.is_empty(), "seeds {failed:?} of {seed}");
    seed
}

/// `case` gives whether its input opened. `least_percent` is about half of what is measured, so that it holds when
/// the seeds are recorded again.
fn fuzz(target: &str, quick_rounds: u64, least_percent: u64, case: impl Fn(&mut Rng) -> bool) {
    let opened = Cell::new(0);
    let rounds = run(|random| opened.set(opened.get() + u64::from(case(random))), quick_rounds);
    let opened = opened.get();
    println!("{target}: {opened} of {rounds} opened");
    assert!(opened * 100 >= rounds * least_percent, "{target}: {opened} of {rounds} opened, under {least_percent}%");
}

#[test]
#[should_panic(expected = "under 50%")]
fn a_target_that_seldom_opens_fails() {
    fuzz("a target that is meant to fail", 100, 50, |random| random.u8(..10) == 0);
}

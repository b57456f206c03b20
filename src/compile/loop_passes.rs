//! Which loop pass made a change outside the loop that it ran on. Its own dump does not show that, so a later one shows
//! the work of several passes at once.

use super::known_passes::{Motive, known_pass};
use super::occurrence::{Descent, Occurrence, Tally, survivors};

/// A pass, if it is known, and the occurrences that it left.
pub type Step<'p> = (Option<&'p str>, Vec<Occurrence>);

/// The steps from `before` to `after`. `passes` have run in between, the likeliest to have changed other code first.
pub fn steps_between<'p>(before: &[Occurrence], after: &[Occurrence], passes: &'p [String]) -> Vec<Step<'p>> {
    let mut steps = Vec::new();
    let mut state = before.to_vec();
    let clones = if passes.is_empty() || after.len() <= before.len() { Vec::new() } else { clones(before, after) };
    for motive in [Motive::Rotated, Motive::LoopPerOutcome, Motive::Unrolled] {
        let copies_so = |pass: &&String| known_pass(Some(pass)).copies_for(motive);
        let mut made = clones.iter().filter(|(_, made_for)| *made_for == motive).peekable();
        if let (Some(pass), Some(_)) = (passes.iter().find(copies_so), made.peek()) {
            state.extend(made.map(|&(clone, _)| clone.clone()));
            steps.push((Some(pass.as_str()), state.clone()));
        }
    }
    let [earlier, later] = [&state[..], after].map(Tally::sum);
    let is_more = later.jumps > earlier.jumps || later.selects > earlier.selects;
    let pass = passes.iter().find(|pass| !is_more || known_pass(Some(pass)).copies_code());
    steps.push((pass.map(String::as_str), after.to_vec()));
    steps
}

/// Each with what its names say it was made for.
fn clones<'o>(before: &[Occurrence], after: &'o [Occurrence]) -> Vec<(&'o Occurrence, Motive)> {
    let parents = Descent::between(before.into(), after.into(), false).parents;
    let mut clones = Vec::new();
    for ((clone, same), parents) in after.iter().zip(survivors(before, after)).zip(parents) {
        let (None, Some(&parent)) = (same, parents.first()) else { continue };
        let suffixes = clone.suffixes_to(&before[parent]);
        let is_numbered = |suffix: &str| suffix.strip_prefix('.').is_some_and(|it| it.starts_with(char::is_numeric));
        let motive = if suffixes.iter().any(|suffix| suffix.contains(".us")) {
            Motive::LoopPerOutcome
        } else if suffixes.iter().any(|suffix| suffix.starts_with(".peel") || is_numbered(suffix)) {
            Motive::Unrolled
        } else {
            Motive::Rotated
        };
        clones.push((clone, motive));
    }
    clones
}

//! `branchwise bisect`

use std::path::{Path, PathBuf};
use std::process::Command;

use clap::Args;

use super::shared::{Emit, Options, Status, inputs, output, sessions};
use crate::driver::{Extent, Finish, Input, Request};
use crate::engine::{Choice, Choices};
use crate::model::DecisionId;
use crate::project::{failure, name_of};
use crate::session::{Action, Recording, Scenario, Session};
use crate::text::{Diagnostic, plural, printable};
use crate::toolchain::{Cancel, Scratch, execute};

/// As for `git bisect run`.
const SKIP: i32 = 125;

#[derive(Args)]
pub struct Bisect {
    pub file: PathBuf,
    /// What the command gets [default: the input's kind, or assembly for a source file]
    #[arg(long, value_enum)]
    pub emit: Option<Emit>,
    /// Where to save a session that opens on what is found [default: bisect.yaml, or bisect-N.yaml if that is taken]
    #[arg(long, value_name = "SESSION.yaml")]
    pub record: Option<PathBuf>,
}

/// Whether the command fails with just these rewrites; None if it cannot tell.
type Trial<'t> = dyn FnMut(&[DecisionId]) -> Result<Option<bool>, Diagnostic> + 't;

/// A set of `suspects` from which none can be left out. Each member is found as the end of the
/// shortest run from the start that fails together with those found so far.
fn culprits(mut suspects: &[DecisionId], fails: &mut Trial<'_>) -> Result<Vec<DecisionId>, Diagnostic> {
    let mut found = Vec::new();
    loop {
        let mut passing = 0;
        let mut failing = suspects.len();
        let mut skipped = Vec::new();
        while let Some(middle) = (passing + 1..failing)
            .filter(|at| !skipped.contains(at))
            .min_by_key(|at| at.abs_diff((passing + failing) / 2))
        {
            match fails(&[&suspects[..middle], &found].concat())? {
                Some(true) => failing = middle,
                Some(false) => passing = middle,
                None => skipped.push(middle),
            }
        }
        // Skips may leave several, of which any could be the one.
        found.splice(0..0, suspects[passing..failing].iter().cloned());
        suspects = &suspects[..passing];
        if suspects.is_empty() || fails(&found)? == Some(true) {
            return Ok(found);
        }
    }
}

fn only(ids: &[DecisionId]) -> Choices {
    Choices { by_id: ids.iter().map(|id| (id.clone(), Choice::Accept)).collect(), veto_the_rest: true }
}

pub fn run(bisect: &Bisect, options: &Options) -> Result<Status, Diagnostic> {
    let Some((program, arguments)) = options.rest.split_first() else {
        return Err(Diagnostic::plain("bisect needs a command after --, in which {} is the emitted file"));
    };
    bisect.record.iter().try_for_each(|path| sessions::require_place(path))?;
    let request = Request { flags: Vec::new(), ..options.request(bisect.emit.unwrap_or_default().reach()) };
    let input = inputs::open(&bisect.file, &request, Extent::Whole)?;
    let emit = bisect.emit.unwrap_or(if input.compilation.is_some() { Emit::Asm } else { Emit::Same });
    let results = input.document.results(&input.functions, &input.settings, &Choices::default())?;
    let (suspects, others): (Vec<_>, Vec<_>) =
        results.iter().filter(|result| result.performed).partition(|result| input.scope.shows(result));
    let [suspects, others] =
        [suspects, others].map(|results| results.iter().map(|result| input.document.id(result)).collect::<Vec<_>>());
    let scratch = Scratch::new()?;
    let extension = match emit {
        Emit::Same => bisect.file.extension().unwrap_or_default(),
        Emit::Asm => "s".as_ref(),
        Emit::Obj => "o".as_ref(),
    };
    let emitted = scratch.path().join("emitted").with_extension(extension);
    let mut runs = 0;
    let mut fails = |ids: &[DecisionId]| {
        let scenario = Scenario { choices: only(&[ids, &others].concat()), ..input.scenario() };
        let bytes = match emit.product() {
            Some(product) => Finish::new(&input, &scenario, &Cancel::default())?.product(product)?,
            None => input.document.source().encode(&scenario.output()?),
        };
        std::fs::write(&emitted, &bytes).map_err(|error| failure(&emitted, "write it", &error))?;
        let mut command = Command::new(program);
        command.args(arguments.iter().map(|word| word.replace("{}", &emitted.to_string_lossy())));
        let code = execute(&mut command, &bytes, &Cancel::default())?.status.code();
        let answer = (code != Some(SKIP)).then_some(code != Some(0));
        runs += 1;
        output::note(&format!(
            "run {runs}, with {}: {}",
            plural(ids.len(), "rewrite"),
            answer.map_or("skipped", |fails| if fails { "fails" } else { "passes" })
        ));
        Ok(answer)
    };
    if suspects.is_empty() || fails(&suspects)? != Some(true) {
        return Err(Diagnostic::plain(
            "the command does not fail with every rewrite performed, so there is nothing to find",
        ));
    } else if fails(&[])? != Some(false) {
        return Err(Diagnostic::plain(
            "the command does not pass with every rewrite vetoed, so no decision is the cause",
        ));
    }
    let found = culprits(&suspects, &mut fails)?;
    output::emit_lines(found.iter().map(|id| printable(id)))?;
    let free = |number: u32| {
        Some(PathBuf::from(if number == 1 { "bisect.yaml".into() } else { format!("bisect-{number}.yaml") }))
            .filter(|path| !path.exists())
    };
    save_session(&input, &found, &bisect.record.clone().or_else(|| (1..).find_map(free)).unwrap_or_default())?;
    Ok(Status::Done)
}

fn save_session(input: &Input, found: &[DecisionId], path: &Path) -> Result<(), Diagnostic> {
    let mut recording = Recording::new(Session::new(input.scenario())?);
    for id in found {
        recording.perform(Action::Goto(id.clone()))?;
        recording.perform(Action::Say(format!(
            "bisect found this rewrite, one of {} that the command needs to fail.",
            found.len()
        )))?;
    }
    let mut script = recording.script();
    // It opens on what was found, not on the input's first decision.
    script.steps.drain(..2);
    sessions::save(path, &script, Path::new(input.document.source().name()))?;
    output::note(&format!("saved a session as {}", name_of(path)));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_set_is_found_whatever_is_skipped() {
        let all: Vec<_> = (0..300).map(|number: u32| DecisionId::from(number.to_string().as_str())).collect();
        let mut fails = |ids: &[DecisionId]| {
            Ok((![150, 151, 76].contains(&ids.len()))
                .then(|| ["7", "212"].iter().all(|id| ids.contains(&(*id).into()))))
        };
        assert_eq!(culprits(&all, &mut fails), Ok(vec!["7".into(), "212".into()]));
    }
}

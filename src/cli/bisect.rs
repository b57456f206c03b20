//! `branchwise bisect`

use std::path::{Path, PathBuf};
use std::process::Command;

use clap::Args;

use super::shared::fetching::Fetcher;
use super::shared::ranking::Workload;
use super::shared::{Emit, Options, Status, inputs, output, sessions};
use crate::analysis::{AnalysisHost, Outcome, culprits};
use crate::driver::{Extent, Finish, Input, Request};
use crate::engine::{Choice, Choices, Scenario};
use crate::model::DecisionId;
use crate::project::{failure, name_of};
use crate::session::{Action, Script};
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
    /// The compiler's flags, as a shell would take them
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    pub flags: Option<String>,
    /// Where to save a session that opens on what is found [default: bisect.yaml, or bisect-N.yaml if that is taken]
    #[arg(long, value_name = "SESSION.yaml")]
    pub record: Option<PathBuf>,
}

fn only(ids: &[DecisionId]) -> Choices {
    Choices { by_id: ids.iter().map(|id| (id.clone(), Choice::Accept)).collect(), veto_the_rest: true }
}

pub fn run(bisect: &Bisect, options: &Options) -> Result<Status, Diagnostic> {
    let Some((program, arguments)) = options.rest.split_first() else {
        return Err(Diagnostic::plain("bisect needs a command after --, in which {} is the emitted file"));
    };
    bisect.record.iter().try_for_each(|path| sessions::require_place(path))?;
    let flags =
        shlex::split(bisect.flags.as_deref().unwrap_or("")).ok_or(Diagnostic::plain("--flags has an open quote"))?;
    let request =
        Request { flags, compiles_crate_alone: true, ..options.request(bisect.emit.unwrap_or_default().depth()) };
    // With a build and no file to pass, the command runs the program itself.
    let runs_the_program = request.build.command.is_some() && !options.rest.iter().any(|word| word.contains("{}"));
    let workload =
        if runs_the_program { Some(Workload::build(Path::new("."), &request, &options.rest)?) } else { None };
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
    let run = |ids: &[DecisionId]| {
        let scenario = Scenario { choices: only(&[ids, &others].concat()), ..input.scenario() };
        let cancel = &Cancel::default();
        let code = if let Some(Workload { runner, .. }) = &workload {
            let version = Finish::new(&input, &scenario, cancel)?.version()?;
            let mut stand_ins = runner.enter()?;
            stand_ins.put(&version.files())?;
            execute(&mut runner.command(&[])?, &[], cancel)?.status.code()
        } else {
            let bytes = match emit.product() {
                Some(product) => Finish::new(&input, &scenario, cancel)?.product(product)?,
                None => input.document.source().encode(&scenario.output()?),
            };
            std::fs::write(&emitted, &bytes).map_err(|error| failure(&emitted, "write it", &error))?;
            let mut command = Command::new(program);
            command.args(arguments.iter().map(|word| word.replace("{}", &emitted.to_string_lossy())));
            execute(&mut command, &bytes, cancel)?.status.code()
        };
        let (outcome, word) = match code {
            Some(0) => (Outcome::Passes, "passes"),
            Some(SKIP) => (Outcome::Skipped, "skipped"),
            _ => (Outcome::Fails, "fails"),
        };
        runs += 1;
        output::note(&format!("run {runs}, with {}: {word}", plural(ids.len(), "rewrite")));
        Ok(outcome)
    };
    let found = culprits(&suspects, run)?;
    output::emit_lines(found.iter().map(|id| printable(id.as_str())))?;
    let path = bisect.record.clone().unwrap_or_else(first_free_name);
    sessions::save(&path, &session_on(&found, &bisect.file, &input, &request)?, &bisect.file)?;
    output::note(&format!("saved a session as {}", name_of(&path)));
    Ok(Status::Done)
}

fn first_free_name() -> PathBuf {
    let numbered = (2..).map(|number: u32| PathBuf::from(format!("bisect-{number}.yaml")));
    let mut names = [PathBuf::from("bisect.yaml")].into_iter().chain(numbered);
    names.find(|path| !path.exists()).expect("the names never end")
}

/// It opens on what was found.
fn session_on(found: &[DecisionId], path: &Path, input: &Input, request: &Request) -> Result<Script, Diagnostic> {
    let note = format!("bisect found this rewrite, one of {} that the command needs to fail.", found.len());
    let steps = found.iter().flat_map(|id| [Action::Goto(id.clone()), Action::Say(note.clone())]).collect();
    let source = input.compilation.as_ref().map_or_else(|| input.document.shared_source(), |it| it.source.clone());
    let script = Script::new(source.clone(), steps);
    let script = match AnalysisHost::open(path, &source, request, &Cancel::default())? {
        Some(host) => Fetcher::for_a_command(&host).fill(script, source)?,
        None => Script { settings: input.settings.clone(), scope: input.scope.clone(), ..script },
    };
    script.with_expectations()
}

//! `branchwise apply`

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use clap::Args;

use super::shared::{Emit, Options, Status, files, inputs, output, sessions};
use crate::driver::{Extent, Finish, Input, Request};
use crate::engine::{Choice, Choices, Scenario, Scope};
use crate::model::DecisionId;
use crate::session::{Action, Script};
use crate::text::{Diagnostic, plural};
use crate::toolchain::Cancel;

#[derive(Args)]
pub struct Apply {
    /// The input; `-` is standard input
    pub file: PathBuf,
    /// Leave this decision's code alone; `all` leaves the file as it is
    #[arg(long, value_name = "ID")]
    pub veto: Vec<String>,
    /// Perform this legal rewrite although the model declined it
    #[arg(long, value_name = "ID")]
    pub force: Vec<String>,
    /// Take the settings, choices and edits from the end of this session
    #[arg(long, value_name = "SESSION")]
    pub session: Option<PathBuf>,
    /// What to write
    #[arg(long, value_enum, default_value_t)]
    pub emit: Emit,
    /// Where to write; `-` is standard output
    #[arg(short, long, value_name = "OUT")]
    pub output: PathBuf,
}

pub fn run(apply: &Apply, options: &Options) -> Result<Status, Diagnostic> {
    let forced: HashSet<_> = apply.force.iter().collect();
    if let Some(both) = apply.veto.iter().find(|id| forced.contains(id)) {
        return Err(Diagnostic::plain(format!("`{both}` is both vetoed and forced")));
    }
    let request = options.request(apply.emit.depth());
    let vetoes_all = apply.veto.iter().any(|id| id == "all");
    let vetoed = apply.veto.iter().filter(|id| *id != "all").map(|id| (DecisionId::from(id.as_str()), Choice::Veto));
    let named: Vec<_> = vetoed.chain(apply.force.iter().map(|id| (id.as_str().into(), Choice::Force))).collect();
    let (mut input, mut choices) = match &apply.session {
        Some(session) => after_session(&apply.file, session, &request)?,
        None if vetoes_all || request.may_turn_any_verdict() => {
            (inputs::open(&apply.file, &request, Extent::Whole)?, Choices::default())
        }
        None => {
            let ids = named.iter().map(|(id, _)| id.clone()).collect();
            (inputs::open(&apply.file, &request, Extent::Decisions(ids))?, Choices::default())
        }
    };
    if vetoes_all {
        choices = Choices { veto_the_rest: true, ..Choices::default() };
    }
    choices.extend(named);
    files::refuse_inputs(&apply.output, &apply.session)?;
    files::refuse_inputs(&apply.output, input.files_to_keep(&apply.file, apply.emit.product()))?;
    let performed = check_choices(&input, &choices)?;
    let scenario = Scenario { choices, ..input.scenario() };
    write(apply, &mut input, &scenario)?;
    output::notes(input.take_notes());
    let done = if input.compilation.is_some() {
        format!("compiled with {}", scenario.choices.in_words())
    } else {
        format!("{} performed", plural(performed, "rewrite"))
    };
    output::note(&format!("{}: {done}; {}", input.document.source().name(), input.describe()));
    Ok(Status::Done)
}

fn write(apply: &Apply, input: &mut Input, scenario: &Scenario) -> Result<(), Diagnostic> {
    let cancel = Cancel::default();
    let Some(product) = apply.emit.product() else {
        return files::write(&apply.output, &input.verified_output(scenario, &cancel)?);
    };
    let finish = output::with_progress("compiling with the choices", || Finish::new(input, scenario, &cancel))?;
    files::write(&apply.output, &finish.product(product)?)?;
    if !scenario.choices.by_id.is_empty() {
        for figures in finish.consequence()?.iter().take_while(|line| !line.is_empty()) {
            output::note(figures);
        }
    }
    Ok(())
}

/// The session's steps, taken on `file`, which may be the whole of what the session holds an excerpt of.
fn after_session(file: &Path, session: &Path, request: &Request) -> Result<(Input, Choices), Diagnostic> {
    let mut script = sessions::read_script(session)?;
    let on_file = &Request { release: Some(script.settings.release), ..request.clone() };
    let (given, mut scenario) = if script.known.is_some() {
        after_steps_on_source(file, &script, on_file)?
    } else {
        let given = inputs::open(file, on_file, Extent::Whole)?;
        script.input = given.document.shared_source();
        for step in script.steps.iter_mut().filter(|step| matches!(step, Action::Reload(_))) {
            // The file is the latest version already. The step stays, as an undo may count on it.
            *step = Action::Reload(script.input.text().into());
        }
        (given, Scenario::clone(&sessions::final_state(&script)?.scenario))
    };
    request.configure(&mut scenario.settings)?;
    // Choices that an edit or a later choice has left without a decision are dropped, as on the screen.
    let ids = open_to_choice(&scenario)?;
    let kept = scenario.choices.by_id.iter().filter(|(id, _)| ids.contains(*id));
    scenario.choices.by_id = kept.map(|(id, &choice)| (id.clone(), choice)).collect();
    let mut input = Input::of_scenario(&scenario, &given.toolchain)?;
    input.compilation = given.compilation;
    Ok((input, scenario.choices))
}

/// The decisions on which a choice can take effect.
fn open_to_choice(scenario: &Scenario) -> Result<HashSet<DecisionId>, Diagnostic> {
    let functions = scenario.scope.functions(&scenario.document)?;
    let results = scenario.document.results(&functions, &scenario.settings, &scenario.choices)?;
    let effective = results.iter().filter(|result| result.performed || result.choice != Some(Choice::Force));
    Ok(effective.map(|result| scenario.document.id(result)).collect())
}

/// The session holds only some stages, so its settings and choices are put to a whole compile of the text that it ends on.
fn after_steps_on_source(file: &Path, script: &Script, request: &Request) -> Result<(Input, Scenario), Diagnostic> {
    let end = sessions::final_state(script)?.scenario;
    let source = inputs::read(file, request)?;
    if end.revision.as_ref().is_some_and(|revision| !revision.main.source.text().lines().eq(source.text().lines())) {
        return Err(Diagnostic::new(source.name(), format!("this is not the text that {} ends on", script.path)));
    }
    let given = inputs::open(file, request, Extent::Whole)?;
    let scenario = Scenario { settings: end.settings.clone(), choices: end.choices.clone(), ..given.scenario() };
    let in_session = open_to_choice(&Scenario { scope: Scope::default(), ..Scenario::clone(&end) })?;
    let here = open_to_choice(&Scenario { scope: Scope::default(), ..scenario.clone() })?;
    if let Some(id) = end.choices.by_id.keys().find(|&id| in_session.contains(id) && !here.contains(id)) {
        let cause = format!("this compile has no decision `{id}`, which {} chooses on", script.path);
        return Err(Diagnostic::new(source.name(), cause).hint("Give the flags that it was recorded with after `--`."));
    }
    Ok((given, scenario))
}

/// Refuses an id that names nothing and a force that is not legal. Returns how many rewrites are performed.
fn check_choices(input: &Input, choices: &Choices) -> Result<usize, Diagnostic> {
    let Input { document, settings, functions, .. } = input;
    let judged = document.judge_once(functions, settings, choices, |result, candidate| {
        let is_refused = result.choice == Some(Choice::Force) && !result.performed;
        (result.clone(), is_refused.then(|| candidate.forbidden_by().unwrap_or_default()))
    })?;
    if let Some((result, Some(cause))) = judged.iter().find(|(_, refusal)| refusal.is_some()) {
        return Err(document
            .source()
            .error(result.decision.line, format!("cannot force {}: {cause}", document.id(result))));
    }
    let mut results: Vec<_> = judged.into_iter().map(|(result, _)| result).collect();
    let performed = results.iter().filter(|result| result.performed).count();
    let met: HashSet<_> =
        results.iter().filter(|result| result.choice.is_some()).map(|result| document.id(result)).collect();
    if choices.by_id.keys().any(|id| !met.contains(id)) {
        // One veto may take away the candidate that another names.
        results.extend(document.results(functions, settings, &Choices::default())?);
        inputs::require_ids(input, choices.by_id.keys(), &results)?;
    }
    Ok(performed)
}

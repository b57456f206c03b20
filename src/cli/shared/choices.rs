//! Taking a session's choices to a new compile of its file.

use std::collections::HashSet;
use std::path::Path;

use super::{inputs, sessions};
use crate::driver::{Extent, Input, Request};
use crate::engine::{Choice, Choices, Scenario, Scope};
use crate::model::DecisionId;
use crate::session::{Action, Script};
use crate::text::Diagnostic;

/// The session's steps, taken on `file`, which may be the whole of what the session holds an excerpt of.
pub fn after_session(file: &Path, mut script: Script, request: &Request) -> Result<(Input, Choices), Diagnostic> {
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
pub fn check_choices(input: &Input, choices: &Choices) -> Result<usize, Diagnostic> {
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

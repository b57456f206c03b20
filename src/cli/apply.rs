//! `branchwise apply`

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use super::arguments::Options;
use super::explain::require_id;
use super::input::Input;
use super::{Status, files, finish, output, replay};
use crate::engine::{Choice, Choices};
use crate::session::{Action, World};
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

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum Emit {
    /// The input's own kind of file
    #[default]
    Same,
    /// The finished assembly
    Asm,
    /// An object file
    Obj,
}

impl Emit {
    pub fn write(self, input: &Input, choices: &Choices, options: &Options) -> Result<Vec<u8>, Diagnostic> {
        let world = World { choices: choices.clone(), ..input.world() };
        match self {
            Self::Same => Ok(input.document.source().encode(&world.output()?)),
            _ => finish::emit(input, &world, self == Self::Obj, &options.toolchain(), &Cancel::default()),
        }
    }
}

pub fn run(apply: &Apply, options: &Options) -> Result<Status, Diagnostic> {
    let options = &Options { stays_in_stage: apply.emit == Emit::Same, ..options.clone() };
    let (input, mut choices) = match &apply.session {
        Some(session) => after_session(&apply.file, session, options)?,
        None => (Input::open(&apply.file, options)?, Choices::default()),
    };
    if apply.veto.iter().any(|id| id == "all") {
        choices = Choices { veto_the_rest: true, ..Choices::default() };
    }
    if let Some(both) = apply.veto.iter().find(|id| apply.force.contains(id)) {
        return Err(Diagnostic::plain(format!("`{both}` is both vetoed and forced")));
    }
    choices.extend(apply.veto.iter().filter(|id| *id != "all").map(|id| (id.clone(), Choice::Veto)));
    choices.extend(apply.force.iter().map(|id| (id.clone(), Choice::Force)));
    let performed = check_choices(&input, &choices)?;
    files::write(&apply.output, &apply.emit.write(&input, &choices, options)?)?;
    if apply.emit != Emit::Same && !choices.by_id.is_empty() {
        let world = World { choices, ..input.world() };
        let lines = finish::consequence(&input, &world, &options.toolchain(), &Cancel::default())?;
        lines.iter().take_while(|line| !line.is_empty()).for_each(|line| output::note(line));
    }
    output::note(&format!(
        "{}: {} performed; {}",
        input.document.source().name(),
        plural(performed, "rewrite"),
        input.describe()
    ));
    Ok(Status::Done)
}

/// The session's steps, taken on `file`, which may be the whole of what the session holds an excerpt of.
fn after_session(file: &Path, session: &Path, options: &Options) -> Result<(Input, Choices), Diagnostic> {
    let mut script = replay::read_script(session)?;
    let given = Input::open(file, &Options { llvm: vec![script.settings.release], ..options.clone() })?;
    script.input = given.document.shared_source();
    for step in script.steps.iter_mut().filter(|step| matches!(step, Action::Reload(_))) {
        // The file is the latest version already. The step stays, as an undo may count on it.
        *step = Action::Reload(script.input.text().into());
    }
    let mut world = World::clone(&replay::final_state(&script)?.world);
    super::input::configure(&mut world.settings, options)?;
    // Choices that an edit or a later choice has left without a decision are dropped, as on the screen.
    let functions = world.scope.functions(&world.document)?;
    let rulings = world.document.rulings(&functions, &world.settings, &world.choices)?;
    let effective = rulings.iter().filter(|ruling| ruling.performed || ruling.choice != Some(Choice::Force));
    let ids: HashSet<_> = effective.map(|ruling| world.document.id(ruling)).collect();
    let kept = world.choices.by_id.iter().filter(|(id, _)| ids.contains(*id));
    world.choices.by_id = kept.map(|(id, &choice)| (id.clone(), choice)).collect();
    Ok((Input { compiler: given.compiler, ..Input::from_world(&world)? }, world.choices))
}

/// Refuses an id that names nothing and a force that is not legal. Returns how many rewrites are performed.
fn check_choices(input: &Input, choices: &Choices) -> Result<usize, Diagnostic> {
    let Input { document, settings, functions, .. } = input;
    let judged = document.judge_once(functions, settings, choices, |ruling, candidate| {
        let is_refused = ruling.choice == Some(Choice::Force) && !ruling.performed;
        (ruling.clone(), is_refused.then(|| candidate.forbidden_by().unwrap_or_default()))
    })?;
    if let Some((ruling, Some(cause))) = judged.iter().find(|(_, refusal)| refusal.is_some()) {
        return Err(document
            .source()
            .error(ruling.decision.line, format!("cannot force {}: {cause}", document.id(ruling))));
    }
    let mut rulings: Vec<_> = judged.into_iter().map(|(ruling, _)| ruling).collect();
    let performed = rulings.iter().filter(|ruling| ruling.performed).count();
    if !choices.by_id.is_empty() {
        // One veto may take away the candidate that another names.
        rulings.extend(document.rulings(functions, settings, &Choices::default())?);
        choices.by_id.keys().try_for_each(|id| require_id(input, id, &rulings).map(drop))?;
    }
    Ok(performed)
}

//! `branchwise apply`

use std::collections::HashSet;
use std::path::PathBuf;

use clap::Args;

use super::shared::choices::{after_session, check_choices};
use super::shared::{Emit, Options, Status, files, inputs, output, sessions};
use crate::driver::{Extent, Finish, Input, Request};
use crate::engine::{Choice, Choices, Scenario};
use crate::model::DecisionId;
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
    let request = Request { compiles_crate_alone: true, ..options.request(apply.emit.depth()) };
    let vetoes_all = apply.veto.iter().any(|id| id == "all");
    let vetoed = apply.veto.iter().filter(|id| *id != "all").map(|id| (DecisionId::from(id.as_str()), Choice::Veto));
    let named: Vec<_> = vetoed.chain(apply.force.iter().map(|id| (id.as_str().into(), Choice::Force))).collect();
    let (mut input, mut choices) = match &apply.session {
        Some(session) => after_session(&apply.file, sessions::read_script(session)?, &request)?,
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

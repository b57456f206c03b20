//! `branchwise pack`

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;

use super::shared::fetching::{Fetcher, named_in};
use super::shared::{Options, Status, files, inputs, output, sessions};
use crate::driver::{Extent, Reach, Request, Workshop};
use crate::project::{self, failure};
use crate::session::{Action, Draft, Script, Stepper};
use crate::text::{Diagnostic, Source};
use crate::toolchain::{Cancel, ToolchainChoice};

#[derive(Args)]
pub struct Pack {
    /// A session whose input is `{file: NAME, flags: [FLAG, ...]}`
    pub session: PathBuf,
    /// Where to write the session that stands alone; `-` is standard output
    #[arg(short, long, value_name = "OUT")]
    pub output: PathBuf,
}

pub fn run(pack: &Pack, options: &Options) -> Result<Status, Diagnostic> {
    let draft = Draft::read(&project::read(&pack.session)?)?;
    let folder = pack.session.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let file = folder.join(&draft.file);
    files::refuse_inputs(&pack.output, [&pack.session, &file])?;
    sessions::require_place(&pack.output)?;
    let request = request_for(&draft, options)?;
    let script = within(folder, || compile(draft, &request))?;
    let status = sessions::check(&script, true)?;
    if status == Status::Done {
        sessions::save(&pack.output, &script, &file)?;
    }
    Ok(status)
}

/// What the session says goes before the command line's options.
fn request_for(draft: &Draft, options: &Options) -> Result<Request, Diagnostic> {
    let mut request = options.request(Reach::Usual);
    let Script { settings, scope, .. } = &draft.script;
    request.release = draft.names_release.then_some(settings.release).or(request.release);
    request.processor = settings.mcpu.clone().or(request.processor);
    request.scope.pass = scope.pass.or(request.scope.pass);
    request.scope.function = scope.function.clone().or(request.scope.function);
    request.models.extend(settings.models.values().map(|model| model.name.to_string()));
    request.knobs.extend(settings.knobs.iter().map(|(name, value)| format!("{name}={value}")));
    request.flags.splice(0..0, draft.flags.iter().cloned());
    if let ToolchainChoice::Folder(folder) = &mut request.toolchain {
        *folder = std::path::absolute(&folder).map_err(|error| failure(folder, "find it", &error))?;
    }
    Ok(request)
}

/// The session's file, and any path among its flags, are spelt from the session's own folder.
fn within<T>(folder: &Path, work: impl FnOnce() -> Result<T, Diagnostic>) -> Result<T, Diagnostic> {
    let enter = |folder: &Path| std::env::set_current_dir(folder).map_err(|error| failure(folder, "enter it", &error));
    let start = std::env::current_dir().map_err(|error| failure(Path::new("."), "find it", &error))?;
    enter(folder)?;
    let done = work();
    enter(&start)?;
    done
}

fn compile(draft: Draft, request: &Request) -> Result<Script, Diagnostic> {
    let path = Path::new(&draft.file);
    let source = inputs::read(path, request)?;
    let cancel = &Cancel::default();
    let Some(workshop) = Workshop::open(path, &source, request, cancel)? else {
        let input = inputs::open(path, request, Extent::Whole)?;
        let text = input.document.shared_source();
        return Ok(Script { input: text, settings: input.settings, scope: input.scope, ..draft.script });
    };
    output::note(&format!("running: {}", workshop.command_line()));
    with_its_compile(draft.script, source, &Fetcher { workshop: &workshop, cancel, is_loud: true })
}

/// Takes the steps, and asks the compiler for whatever each brings into sight.
pub fn with_its_compile(script: Script, source: Arc<Source>, fetcher: &Fetcher<'_>) -> Result<Script, Diagnostic> {
    let world = fetcher.workshop.world(source.clone())?;
    let mut script = Script { input: source, settings: world.settings.clone(), scope: world.scope.clone(), ..script };
    let mut stepper = Stepper::new(world)?;
    fetcher.atlas(&mut stepper)?;
    if !script.names_its_first_branch() {
        fetcher.branch(&mut stepper)?;
    }
    for (index, step) in script.steps.iter().enumerate() {
        fetcher.decisions(&mut stepper, named_in([step].into_iter()))?;
        // An `expect` that does not hold is reported with the others, once the session is whole.
        if let Some(fault) = script.take(index, &mut stepper).err().filter(|fault| !fault.is_difference) {
            return Err(fault.error);
        }
        if !matches!(step, Action::Chapter(_)) {
            fetcher.branch(&mut stepper)?;
        }
        let moves = stepper.question.as_ref().map(|question| stepper.moves(question)).unwrap_or_default();
        for (_, mut after) in moves.into_iter().filter(|(_, after)| after.atlas().is_none()).collect::<Vec<_>>() {
            after.trail.known = stepper.trail.known.clone();
            fetcher.branch(&mut after)?;
            stepper.trail.known = after.trail.known;
        }
    }
    script.known = Some(stepper.trail.known);
    Ok(script.trimmed(&Default::default()))
}

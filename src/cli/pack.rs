//! `branchwise pack`

use std::path::{Path, PathBuf};

use clap::Args;

use super::shared::fetching::Fetcher;
use super::shared::{Options, Status, files, inputs, output, sessions};
use crate::analysis::AnalysisHost;
use crate::driver::{CompileDepth, Extent, Request};
use crate::project::{self, failure};
use crate::session::{Draft, Script};
use crate::text::Diagnostic;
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
    let mut request = options.request(CompileDepth::Usual);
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
    let Some(host) = AnalysisHost::open(path, &source, request, cancel)? else {
        let input = inputs::open(path, request, Extent::Whole)?;
        let text = input.document.shared_source();
        return Ok(Script { input: text, settings: input.settings, scope: input.scope, ..draft.script });
    };
    output::note(&format!("running: {}", host.command_line()));
    Fetcher::for_a_command(&host).fill(draft.script, source)
}

//! `branchwise [FILE[:LINE]]`: choosing what the screen opens on.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;

use super::screen::{self, Journal, Live, Origin, Screen, Watch};
use super::shared::fetching::Fetcher;
use super::shared::listing::print_text;
use super::shared::ranking::Workload;
use super::shared::{Options, Status, inputs, output, preferences, sessions};
use crate::analysis::{AnalysisHost, Ranking};
use crate::compile::{BranchSelector, LineQuery};
use crate::driver::{CompileDepth, CompileJob, Extent, Input, ProfiledRun, Project, Request};
use crate::model::{DecisionId, Location, Verdict};
use crate::project::{Folder, name_of, shown};
use crate::render::heat::basis_text;
use crate::session::{Action, Recording, Script, Session, is_session};
use crate::text::{Diagnostic, Source, printable};
use crate::toolchain::{Cancel, ToolchainChoice};
use crate::ui::{App, EXAMPLE, built_in};

#[derive(Args)]
pub struct Open {
    /// The code, the project's folder or the session to open; `-` is standard input [default: a menu of lessons and examples]
    #[arg(value_name = "FILE[:LINE]")]
    pub file: Option<PathBuf>,
    /// Open on the jump at this address of a program, or on the nearest decision in a GPU's code object
    #[arg(long, value_name = "ADDRESS", value_parser = inputs::parse_address, requires = "file")]
    pub pc: Option<u64>,
    /// For a folder: run its program so, rank the branches by their mispredictions, and let a key time a change
    #[arg(long, value_name = "CMD", requires = "file", conflicts_with = "pc")]
    pub run: Option<String>,
    /// Save the session here on quitting
    #[arg(long, value_name = "SESSION.yaml")]
    pub record: Option<String>,
}

pub fn run(open: &Open, options: &Options) -> Result<Status, Diagnostic> {
    let record = open.record.as_deref();
    let Some(typed) = &open.file else { return menu(record, options) };
    let (path, query) = split_line(typed);
    if let Some(record) = record {
        sessions::require_place(Path::new(record))?;
    }
    if let Some(notice) = cargo_notice(&path, options) {
        output::note(&notice);
    }
    if let Some(command) = &open.run {
        return with_a_run(&path, command, record, options);
    }
    let script = match path.to_str().and_then(built_in) {
        Some(session) if !path.exists() => session.script()?,
        _ if open.pc.is_some() && inputs::has_programs(&path)? => {
            let (job, query) =
                inputs::job_at_address(&path, open.pc.unwrap_or(0), &options.request(CompileDepth::Usual))?;
            return Code::read(job, Some(query))?.open(Vec::new(), record, options);
        }
        _ if path.is_dir() => return folder(&path, record, options),
        _ => {
            let (job, query) = inputs::job_for(&path, query, &options.request(CompileDepth::Usual))?;
            let mut code = Code::read(job, query)?;
            if let Some(address) = open.pc {
                code.query =
                    Some(LineQuery { path: None, line: inputs::line_at(&code.source, address)?, column: None });
            }
            if !is_session(&code.source) {
                return code.open(Vec::new(), record, options);
            }
            let source = code.source;
            Script::read(&source)?
        }
    };
    options.refuse_with_session()?;
    if std::io::stdout().is_terminal() {
        return screen::play(script, &path, record, options);
    }
    record.iter().try_for_each(|path| sessions::save(Path::new(path), &script, typed))?;
    print_text(&Input::of_scenario(&script.start()?.scenario, &ToolchainChoice::None)?)?;
    sessions::check(&script, false)
}

/// Cargo is the one way in which opening a file runs code of its project's.
fn cargo_notice(path: &Path, options: &Options) -> Option<String> {
    let folder = Folder::built_by_cargo(path, !options.rest.is_empty())?;
    let manifest = name_of(&shown(&folder.join("Cargo.toml")));
    Some(format!("Cargo builds {manifest}, which runs its build scripts and procedural macros"))
}

/// A file whose own name ends like a line number is taken as it is.
fn split_line(typed: &Path) -> (PathBuf, Option<LineQuery>) {
    match typed.to_str().map(LineQuery::parse) {
        Some(Ok(LineQuery { path: Some(path), line, column })) if !typed.exists() => {
            (path.into(), Some(LineQuery { path: None, line, column }))
        }
        _ => (typed.into(), None),
    }
}

fn menu(record: Option<&str>, options: &Options) -> Result<Status, Diagnostic> {
    let example = sessions::read_built_in(EXAMPLE)?.input;
    let input = inputs::load(example.clone(), None, &options.request(CompileDepth::Stage), &[])?;
    if !std::io::stdout().is_terminal() {
        print_text(&input)?;
        return Ok(Status::Done);
    }
    let mut app = App::new(Session::new(input.scenario())?, preferences::for_terminal(options)?);
    app.open_menu();
    Screen::show(app, Journal::new(example.text().as_bytes()), None, Path::new(""), record, options)
}

/// The screen opens on the folder's first file, behind a list of all its files and functions.
fn folder(path: &Path, record: Option<&str>, options: &Options) -> Result<Status, Diagnostic> {
    let Project { jobs, failure, .. } = inputs::project(path, &options.request(CompileDepth::Usual))?;
    let status = failure.map_or(Status::Done, |error| output::report_error(&error));
    if std::io::stdout().is_terminal() {
        let first = jobs.iter().find(|job| job.path.is_file()).unwrap_or(&jobs[0]);
        return Code::read(first.clone(), None)?.open(jobs, record, options);
    }
    output::emit_lines(jobs.iter().map(|job| printable(&job.path.to_string_lossy()).into_owned()))?;
    output::note("There is no terminal, so these are only its files. `branchwise branches` takes the folder too.");
    Ok(status)
}

/// The screen opens on the costliest branch.
fn with_a_run(folder: &Path, command: &str, record: Option<&str>, options: &Options) -> Result<Status, Diagnostic> {
    if !folder.is_dir() {
        return Err(Diagnostic::new(&name_of(folder), "--run goes with the folder of a project"));
    }
    let needs_a_shell = command.contains(['&', '|', ';', '$', '`', '<', '>', '*', '=']);
    let words = if needs_a_shell { None } else { shlex::split(command) };
    let command = words.unwrap_or(vec!["sh".into(), "-c".into(), command.into()]);
    let workload = Workload::build(folder, &options.request(CompileDepth::Usual), &command)?;
    let Ranking { basis, branches, programs } = workload.rank(&workload.profile()?)?;
    output::note(basis_text(basis));
    let counts = programs.iter().map(|(program, counts)| (program.version(), counts.clone())).collect();
    let run = Some(Arc::new(ProfiledRun { folder: folder.into(), command, counts }));
    let with_the_run = |job: &CompileJob| {
        let job = programs.iter().find_map(|(program, _)| job.in_program(program)).unwrap_or(job.clone());
        CompileJob { request: Request { run: run.clone(), ..job.request }, ..job }
    };
    let jobs: Vec<_> = workload.jobs.iter().map(with_the_run).collect();
    let Some(costliest) = branches.first() else {
        return Code::read(jobs[0].clone(), None)?.open(jobs, record, options);
    };
    let Location { path, line, column } = costliest.branch().location.clone();
    let query = LineQuery { path: Some(path), line, column: Some(column) };
    Code::read(with_the_run(&costliest.job), Some(query))?.open(jobs, record, options)
}

/// The user's own code.
struct Code {
    path: PathBuf,
    source: Arc<Source>,
    watch: Option<Watch>,
    query: Option<LineQuery>,
    request: Request,
}

impl Code {
    fn read(CompileJob { path, request }: CompileJob, query: Option<LineQuery>) -> Result<Self, Diagnostic> {
        let watch = if inputs::has_programs(&path)? { None } else { Watch::new(&path) };
        Ok(Self { source: inputs::read(&path, &request)?, path, watch, query, request })
    }

    fn open(self, project: Vec<CompileJob>, record: Option<&str>, options: &Options) -> Result<Status, Diagnostic> {
        let request = self.request.clone();
        let preferences = preferences::for_terminal(options)?;
        let find = || AnalysisHost::open(&self.path, &self.source, &request, &Cancel::default());
        let host = output::with_progress("finding how it is compiled", find)?;
        if !std::io::stdout().is_terminal() {
            return self.print(host, record, &request);
        }
        let journal = Journal::new(&self.watch.as_ref().map_or_else(|| self.source.text().into(), Watch::identity));
        let (mut app, origin) = match host {
            Some(host) => {
                let mut app =
                    App::new(Session::new(host.scenario(self.source.clone(), &Cancel::default())?)?, preferences);
                self.selector().into_iter().for_each(|selector| app.open_at(selector));
                (app, Origin::Source(host.into()))
            }
            None => {
                let input = self.load(&request)?;
                let mut app = App::new(Session::new(input.scenario())?, preferences);
                if let Some(id) = self.first_decision(app.session()) {
                    app.act(Action::Goto(id));
                }
                (app, Origin::Stage(input.toolchain))
            }
        };
        app.elsewhere = output::with_progress("listing its functions", || screen::places_in(&project));
        if let Some(notice) = cargo_notice(&self.path, options) {
            app.mention(notice);
        }
        if project.len() > 1 && self.query.is_none() {
            app.open_picker();
        }
        Screen::show(
            app,
            journal,
            Some(Live { origin, request, watch: self.watch, project }),
            &self.path,
            record,
            options,
        )
    }

    fn selector(&self) -> Option<BranchSelector> {
        self.query.clone().map(BranchSelector::from)
    }

    fn load(&self, request: &Request) -> Result<Input, Diagnostic> {
        let analysis = inputs::analyse(&self.path, &self.source, request)?;
        if let (Some(analysis), Some(query)) = (&analysis, &self.query)
            && analysis.branches_at(query)?.is_empty()
        {
            return Err(analysis.no_branch_at(query));
        }
        inputs::load(
            self.source.clone(),
            analysis.as_ref(),
            request,
            &[self.query.clone().map_or(Extent::Whole, Extent::At)],
        )
    }

    /// With no screen, the decisions are listed, and a recording holds what the screen would have opened on.
    fn print(&self, host: Option<AnalysisHost>, record: Option<&str>, request: &Request) -> Result<Status, Diagnostic> {
        let input = self.load(request)?;
        if let Some(path) = record {
            let mut recording = Recording::new(Session::new(input.scenario())?);
            let script = match &host {
                Some(host) => {
                    let script =
                        Script::new(self.source.clone(), self.selector().map(Action::Pick).into_iter().collect());
                    Fetcher::for_a_command(host).fill(script, self.source.clone())?.with_expectations()?
                }
                None => {
                    if let Some(id) = self.first_decision(recording.session()) {
                        recording.perform(Action::Goto(id))?;
                    }
                    recording.script()
                }
            };
            sessions::save(Path::new(path), &script, &self.path)?;
        }
        print_text(&input)?;
        Ok(Status::Done)
    }

    /// The nearest to the line that was named. Of those, one that has a cost to walk.
    fn first_decision(&self, session: &Session) -> Option<DecisionId> {
        let line = self.query.as_ref()?.line;
        let rank = |&entry: &usize| {
            let decision = &session.entries()[entry].result.decision;
            let has_cost_to_walk = decision.excess.is_some() || decision.verdict == Verdict::Rewrite;
            (decision.pass.leaves.is_none(), decision.line.abs_diff(line), !has_cost_to_walk)
        };
        (0..session.entries().len()).min_by_key(rank).map(|entry| session.id(entry))
    }
}

//! The compiler's work behind the live screen.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::worker::{Reply, Worker};
use crate::analysis::{AnalysisHost, PendingQuery};
use crate::cli::shared::fetching::Fetcher;
use crate::cli::shared::files::refuse_inputs;
use crate::compile::RevisionKey;
use crate::driver::{Finish, Input, Product, Request, Trial, read_code};
use crate::engine::Scenario;
use crate::model::{DecisionId, Timing};
use crate::session::{Query, Response, Session, TimedChange};
use crate::text::{Diagnostic, Source};
use crate::toolchain::{Cancel, ToolchainChoice};
use crate::ui::{ProjectItem, RealVerdicts};

const AT_ONCE: Duration = Duration::ZERO;
const AFTER_A_KEY: Duration = Duration::from_millis(150);
const AFTER_TYPING: Duration = Duration::from_millis(400);

/// How often the sign of progress turns.
pub const TURN: Duration = Duration::from_millis(200);

/// Where the code on the screen comes from.
#[derive(Clone)]
pub enum Origin {
    /// IR, MIR or assembly that is judged as it stands, with the tools that may confirm that.
    Stage(ToolchainChoice),
    Source(Arc<AnalysisHost>),
}

pub enum Done {
    /// One of the app's, which leaves its result where the app finds it.
    Task,
    Checked(RealVerdicts),
    /// What the choices do to the final assembly.
    Finished(Vec<String>),
    Timed(RevisionKey, String, Result<Timing, Diagnostic>),
    /// With sentences on what limits it.
    Answered(PendingQuery, Result<(Response, Vec<String>), Diagnostic>),
    /// A stage has been read again.
    Reloaded(Source),
    /// The input, opened for an unfinished session.
    Reopened(Origin, Box<Session>),
    /// Another file of the project.
    Opened(ProjectItem, Origin, Box<Session>),
    /// What is to be written at the path that was typed.
    Compiled(String, Arc<Scenario>, Result<(Vec<u8>, Vec<String>), Diagnostic>),
}

pub struct Workers {
    pub origin: Origin,
    request: Request,
    tell: Reply<Done>,
    /// The last one that was started. One that failed or was cancelled is not started again unasked.
    pending: Option<PendingQuery>,
    /// While that is being worked on.
    started: Option<Instant>,
    /// While a program is built and timed. Nothing else is then started, since it would take the processor.
    is_timing: bool,
    checked: Option<Arc<Scenario>>,
    answering: Worker,
    trial: Worker,
    assembly: Worker,
    loading: Worker,
    writing: Worker,
}

impl Origin {
    /// Source is not compiled yet.
    pub fn open(
        path: &Path,
        source: Arc<Source>,
        request: &Request,
        cancel: &Cancel,
    ) -> Result<(Self, Session), Diagnostic> {
        if let Some(host) = AnalysisHost::open(path, &source, request, cancel)? {
            let session = Session::new(host.scenario(source, cancel)?)?;
            return Ok((Self::Source(host.into()), session));
        }
        let input = Input::of_source(source, request, cancel)?;
        Ok((Self::Stage(request.toolchain.clone()), Session::new(input.scenario())?))
    }

    fn for_output(&self, scenario: &Scenario, cancel: &Cancel) -> Result<Scenario, Diagnostic> {
        match self {
            Self::Stage(_) => Ok(scenario.clone()),
            Self::Source(host) => host.for_output(scenario, cancel),
        }
    }

    /// The file and its tools, with the code and settings of `scenario`.
    fn input(&self, scenario: &Scenario, cancel: &Cancel) -> Result<Input, Diagnostic> {
        match self {
            Self::Stage(toolchain) => Input::of_scenario(scenario, toolchain),
            Self::Source(host) => host.input(scenario, cancel),
        }
    }
}

impl Workers {
    pub fn new(origin: Origin, request: Request, tell: Reply<Done>) -> Self {
        let [answering, trial, assembly, loading, writing] = Default::default();
        Self {
            origin,
            request,
            tell,
            pending: None,
            started: None,
            is_timing: false,
            checked: None,
            answering,
            trial,
            assembly,
            loading,
            writing,
        }
    }

    pub fn host(&self) -> Option<&Arc<AnalysisHost>> {
        if let Origin::Source(host) = &self.origin { Some(host) } else { None }
    }

    /// Takes what a load has given, once the screen shows it.
    pub fn adopt(&mut self, origin: Origin) {
        self.origin = origin;
        self.retry();
    }

    /// Starts what the state on the screen calls for. A draft is an edit that is still being typed.
    pub fn follow(&mut self, session: &Session, query: Option<Query>, is_draft: bool) {
        if self.request.toolchain == ToolchainChoice::None || self.is_timing {
            return;
        }
        if let Some(host) = self.host().cloned() {
            let query = query.filter(|query| !is_draft || !matches!(query, Query::Advice(_)));
            let pending = query.and_then(|query| PendingQuery::new(session, query));
            if pending != self.pending {
                self.answer(host, pending, is_draft);
            }
        }
        let scenario = &session.scenario;
        let is_checked = self.checked.as_ref().is_some_and(|checked| checked.decides_like(scenario));
        if session.focus.is_some() && self.pending.is_none() && !is_draft && !is_checked {
            self.checked = Some(scenario.clone());
            self.check(scenario.clone());
        }
    }

    fn answer(&mut self, host: Arc<AnalysisHost>, pending: Option<PendingQuery>, is_draft: bool) {
        self.cancel();
        self.pending.clone_from(&pending);
        let Some(pending) = pending else { return };
        let pause = match pending.query {
            Query::BranchTable if is_draft => AFTER_TYPING,
            Query::Story(_) => AFTER_A_KEY,
            _ => AT_ONCE,
        };
        self.started = Some(Instant::now());
        self.answering.start(pause, &self.tell, move |cancel| {
            let answer = host.answer(&pending, cancel);
            Ok(Done::Answered(pending, answer))
        });
    }

    pub fn has_answered(&mut self, pending: &PendingQuery) {
        if self.pending.as_ref() == Some(pending) {
            self.started = None;
        }
    }

    pub fn cancel(&mut self) {
        self.answering.stop();
        self.is_timing = false;
        self.started = None;
    }

    pub fn retry(&mut self) {
        self.cancel();
        self.pending = None;
    }

    /// "◐ compiling 3 s"
    pub fn progress(&self) -> Option<String> {
        let time = self.started?.elapsed();
        let sign = ['◐', '◓', '◑', '◒'][(time.as_millis() / TURN.as_millis() % 4) as usize];
        let seconds = if time.as_secs() > 0 { format!(" {} s", time.as_secs()) } else { String::new() };
        let activity = if self.is_timing { "building and timing" } else { self.pending.as_ref()?.query.activity() };
        Some(format!("{sign} {activity}{seconds}"))
    }

    fn check(&mut self, scenario: Arc<Scenario>) {
        let origin = self.origin.clone();
        self.trial.start(AFTER_A_KEY, &self.tell, move |cancel| {
            let trial = Trial::if_possible(&origin.input(&scenario, cancel)?, cancel)?;
            let compiler = trial.as_ref().map(|trial| trial.compiler.clone()).unwrap_or_default();
            let outcomes = trial.iter().flat_map(|trial| &trial.outcomes);
            let verdicts =
                outcomes.filter_map(|(result, real)| Some((scenario.document.id(result), (*real)?))).collect();
            Ok(Done::Checked(RealVerdicts { scenario, compiler, verdicts }))
        });
    }

    pub fn time(
        &mut self,
        scenario: Arc<Scenario>,
        TimedChange { key, remedy }: TimedChange,
    ) -> Result<(), Diagnostic> {
        let (Some(host), Some(revision)) = (self.host().cloned(), scenario.revision.clone()) else {
            return Err(Diagnostic::plain("only source can be timed; open the project's folder with --run CMD"));
        };
        self.retry();
        self.trial.stop();
        (self.is_timing, self.started, self.checked) = (true, Some(Instant::now()), None);
        self.answering.start(AT_ONCE, &self.tell, move |cancel| {
            Ok(Done::Timed(revision.key, key, host.time(&scenario, remedy.as_ref(), cancel)))
        });
        Ok(())
    }

    pub fn finish(&mut self, scenario: Arc<Scenario>) {
        let origin = self.origin.clone();
        self.assembly.start(AT_ONCE, &self.tell, move |cancel| {
            let scenario = origin.for_output(&scenario, cancel)?;
            let mut input = origin.input(&scenario, cancel)?;
            let lines = Finish::new(&input, &scenario, cancel)?.consequence()?;
            Ok(Done::Finished([input.take_notes(), lines].concat()))
        });
    }

    /// `path` is the file that was typed, and `input_path` the input.
    pub fn write(&mut self, typed: &str, path: PathBuf, input_path: PathBuf, scenario: Arc<Scenario>) {
        let origin = self.origin.clone();
        let typed = typed.to_string();
        let product = if typed.ends_with(".o") { Product::Object } else { Product::Assembly };
        let product = if self.host().is_some() { Some(product) } else { None };
        self.writing.start(AT_ONCE, &self.tell, move |cancel| {
            let compile = || {
                let scenario = origin.for_output(&scenario, cancel)?;
                let mut input = origin.input(&scenario, cancel)?;
                refuse_inputs(&path, input.files_to_keep(&input_path, product))?;
                let bytes = match product {
                    Some(product) => Finish::new(&input, &scenario, cancel)?.product(product)?,
                    None => input.verified_output(&scenario, cancel)?,
                };
                Ok((bytes, input.take_notes()))
            };
            let compiled = compile();
            Ok(Done::Compiled(typed, scenario, compiled))
        });
    }

    /// Opens the same text with another request, and with these decisions loaded.
    pub fn reopen(&mut self, path: PathBuf, source: Arc<Source>, request: Request, visited: BTreeSet<DecisionId>) {
        let request = Request { unit: self.request.unit.take(), run: self.request.run.take(), ..request };
        self.request = request.clone();
        self.loading.start(AT_ONCE, &self.tell, move |cancel| {
            let (origin, mut session) = Origin::open(&path, source, &request, cancel)?;
            if let Origin::Source(host) = &origin {
                let fetcher = Fetcher { host, cancel: cancel.clone(), is_loud: false };
                // The user's work is taken up even on a file that does not compile.
                fetcher.fetch(&mut session, Query::BranchTable)?;
                fetcher.decisions(&mut session, visited)?;
            }
            Ok(Done::Reopened(origin, session.into()))
        });
    }

    pub fn open(&mut self, place: ProjectItem, source: Arc<Source>, request: Request) {
        self.request = request.clone();
        self.loading.start(AT_ONCE, &self.tell, move |cancel| {
            let (origin, session) = Origin::open(Path::new(&place.path), source, &request, cancel)?;
            Ok(Done::Opened(place, origin, session.into()))
        });
    }

    pub fn reload(&mut self, path: PathBuf) {
        let request = self.request.clone();
        self.loading.start(AT_ONCE, &self.tell, move |_| read_code(&path, &request).map(Done::Reloaded));
    }
}

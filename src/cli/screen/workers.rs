//! The compiler's work behind the live screen.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::worker::{Reply, Worker};
use crate::cli::shared::fetching::Fetcher;
use crate::cli::shared::files::refuse_inputs;
use crate::driver::{Analysis, Extent, Finish, Input, PendingQuery, Product, Request, Trial, read_code};
use crate::model::DecisionId;
use crate::session::{Focus, Query, Response, Scenario, Session};
use crate::text::{Diagnostic, Source};
use crate::toolchain::{Cancel, ToolchainChoice};
use crate::ui::{Finding, ProjectItem};

const AT_ONCE: Duration = Duration::ZERO;
const AFTER_A_KEY: Duration = Duration::from_millis(150);
const AFTER_TYPING: Duration = Duration::from_millis(400);

/// How often the sign of progress turns.
pub const TURN: Duration = Duration::from_millis(200);

/// Where the code on the screen comes from.
#[derive(Clone)]
pub enum Origin {
    /// IR, MIR or assembly.
    Code(Arc<Input>),
    Source(Arc<Analysis>),
}

pub enum Done {
    Found(Finding),
    /// With sentences on what limits it.
    Answered(PendingQuery, Result<(Response, Vec<String>), Diagnostic>),
    /// A code object, or IR that goes on through the back end, has been read again.
    Reloaded(Input),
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
    order: Option<PendingQuery>,
    /// While that is being worked on.
    started: Option<Instant>,
    checked: Option<Arc<Scenario>>,
    advised: Option<DecisionId>,
    answering: Worker,
    trial: Worker,
    assembly: Worker,
    loading: Worker,
    writing: Worker,
}

impl Origin {
    /// Source is not compiled yet.
    fn open(
        path: &Path,
        source: Arc<Source>,
        request: &Request,
        cancel: &Cancel,
    ) -> Result<(Self, Session), Diagnostic> {
        if let Some(analysis) = Analysis::open(path, &source, request, cancel)? {
            let session = Session::new(analysis.scenario(source)?)?;
            return Ok((Self::Source(analysis.into()), session));
        }
        let input = Input::open(path, source, request, &[Extent::Whole], cancel)?;
        let session = Session::new(input.scenario())?;
        Ok((Self::Code(input.into()), session))
    }

    /// The file and its tools, with the code and settings of `scenario`.
    fn input(&self, scenario: &Scenario, cancel: &Cancel) -> Result<Input, Diagnostic> {
        match self {
            Self::Code(input) => input.in_scenario(scenario),
            Self::Source(analysis) => analysis.input(scenario, cancel),
        }
    }

    pub fn is_compiled(&self) -> bool {
        !matches!(self, Self::Code(input) if input.compilation.is_none())
    }
}

impl Workers {
    pub fn new(origin: Origin, request: Request, tell: Reply<Done>) -> Self {
        let [answering, trial, assembly, loading, writing] = Default::default();
        Self {
            origin,
            request,
            tell,
            order: None,
            started: None,
            checked: None,
            advised: None,
            answering,
            trial,
            assembly,
            loading,
            writing,
        }
    }

    pub fn analysis(&self) -> Option<&Arc<Analysis>> {
        if let Origin::Source(analysis) = &self.origin { Some(analysis) } else { None }
    }

    /// Takes what a load has given, once the screen shows it.
    pub fn adopt(&mut self, origin: Origin) {
        self.origin = origin;
        self.advised = None;
        self.retry();
    }

    /// Starts what the state on the screen calls for. A draft is an edit that is still being typed.
    pub fn follow(&mut self, session: &Session, is_draft: bool) {
        if self.request.toolchain == ToolchainChoice::None {
            return;
        }
        if let Some(analysis) = self.analysis().cloned() {
            let order =
                PendingQuery::next(session).filter(|order| !is_draft || !matches!(order.want, Query::Advice(_)));
            if order != self.order {
                self.answer(analysis, order, is_draft);
            }
        }
        let scenario = &session.scenario;
        let Some(focus) = session.focus.as_ref().filter(|_| self.order.is_none() && !is_draft) else { return };
        if self.checked.as_ref().is_none_or(|checked| !checked.decides_like(scenario)) {
            self.checked = Some(scenario.clone());
            self.check(scenario.clone());
        }
        if let Origin::Code(input) = &self.origin
            && self.advised.as_ref() != Some(&focus.id)
            && scenario.decides_like(&input.scenario())
        {
            self.advised = Some(focus.id.clone());
            self.advise(input.clone(), scenario.clone(), focus.clone());
        }
    }

    fn answer(&mut self, analysis: Arc<Analysis>, order: Option<PendingQuery>, is_draft: bool) {
        self.cancel();
        self.order.clone_from(&order);
        let Some(order) = order else { return };
        let pause = match order.want {
            Query::BranchTable if is_draft => AFTER_TYPING,
            Query::Story(_) => AFTER_A_KEY,
            _ => AT_ONCE,
        };
        self.started = Some(Instant::now());
        self.answering.start(pause, &self.tell, move |cancel| {
            let answer = analysis.answer(&order, cancel);
            Ok(Done::Answered(order, answer))
        });
    }

    pub fn has_answered(&mut self, order: &PendingQuery) {
        self.started.take_if(|_| self.order.as_ref() == Some(order));
    }

    pub fn cancel(&mut self) {
        self.answering.stop();
        self.started = None;
    }

    pub fn retry(&mut self) {
        self.cancel();
        self.order = None;
    }

    /// "◐ compiling 3 s"
    pub fn progress(&self) -> Option<String> {
        let time = self.started?.elapsed();
        let sign = ['◐', '◓', '◑', '◒'][(time.as_millis() / TURN.as_millis() % 4) as usize];
        let seconds = if time.as_secs() > 0 { format!(" {} s", time.as_secs()) } else { String::new() };
        Some(format!("{sign} {}{seconds}", self.order.as_ref()?.want.activity()))
    }

    fn check(&mut self, scenario: Arc<Scenario>) {
        let origin = self.origin.clone();
        self.trial.start(AFTER_A_KEY, &self.tell, move |cancel| {
            let trial = Trial::if_possible(&origin.input(&scenario, cancel)?, cancel)?;
            let compiler = trial.as_ref().map(|trial| trial.compiler.clone()).unwrap_or_default();
            let outcomes = trial.iter().flat_map(|trial| &trial.outcomes);
            let verdicts =
                outcomes.filter_map(|(result, real)| Some((scenario.document.id(result), (*real)?))).collect();
            Ok(Done::Found(Finding::Trial { scenario, compiler, verdicts }))
        });
    }

    fn advise(&mut self, input: Arc<Input>, scenario: Arc<Scenario>, focus: Arc<Focus>) {
        let Some(compilation) = input.compilation.clone() else { return };
        self.answering.start(AFTER_A_KEY, &self.tell, move |cancel| {
            let mut lines = compilation.advice(&focus.result.decision, cancel)?;
            lines.extend(compilation.take_notes());
            Ok(Done::Found(Finding::Advice { scenario, id: focus.id.clone(), lines }))
        });
    }

    pub fn finish(&mut self, scenario: Arc<Scenario>) {
        let origin = self.origin.clone();
        self.assembly.start(AT_ONCE, &self.tell, move |cancel| {
            let mut input = origin.input(&scenario, cancel)?;
            let lines = Finish::new(&input, &scenario, cancel)?.consequence()?;
            Ok(Done::Found(Finding::Assembly([input.take_notes(), lines].concat())))
        });
    }

    /// `path` is the file that was typed, and `own` the input.
    pub fn write(&mut self, typed: &str, path: PathBuf, own: PathBuf, scenario: Arc<Scenario>) {
        let origin = self.origin.clone();
        let typed = typed.to_string();
        let product = if typed.ends_with(".o") { Product::Object } else { Product::Assembly };
        let product = origin.is_compiled().then_some(product);
        self.writing.start(AT_ONCE, &self.tell, move |cancel| {
            let compile = || {
                let mut input = origin.input(&scenario, cancel)?;
                refuse_inputs(&path, input.files_to_keep(&own, product))?;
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
        let request = Request { unit: self.request.unit.take(), ..request };
        self.request = request.clone();
        self.loading.start(AT_ONCE, &self.tell, move |cancel| {
            let (origin, mut session) = Origin::open(&path, source, &request, cancel)?;
            if let Origin::Source(analysis) = &origin {
                let fetcher = Fetcher { analysis, cancel, is_loud: false };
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
        self.loading.start(AT_ONCE, &self.tell, move |cancel| {
            let source = read_code(&path, &request)?;
            Input::open(&path, source.into(), &request, &[Extent::Whole], cancel).map(Done::Reloaded)
        });
    }
}

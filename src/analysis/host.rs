//! Answering a session's queries, for whichever revision of its file is on the screen.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use super::{Analysis, Race};
use crate::compile::{CompileError, Revision, RevisionKey};
use crate::driver::{Compilation, CompiledFile, Extent, Finish, Input, Request, Runner, read_code};
use crate::engine::{Choices, Document, Scenario, Scope};
use crate::model::{Settings, Timing};
use crate::render::advice_view::{AdviceView, RemedyView};
use crate::render::story_view::StoryView;
use crate::session::{Coverage, Query, Response, Session};
use crate::syntax::Language;
use crate::text::{Diagnostic, Source};
use crate::toolchain::Cancel;

const ROUNDS: usize = 11;
const TIME_FOR_RUNS: Duration = Duration::from_secs(120);

pub struct AnalysisHost {
    file: CompiledFile,
    request: Request,
    latest: Mutex<Option<Latest>>,
}

/// The last revision that was compiled.
#[derive(Clone)]
struct Latest {
    key: RevisionKey,
    is_saved: bool,
    analysis: Arc<Analysis>,
}

/// A query, with what is needed to answer it on another thread.
#[derive(Clone)]
pub struct PendingQuery {
    pub revision: Arc<Revision>,
    pub query: Query,
    /// Of the branch table that the query refers to.
    fingerprint: Option<u64>,
}

impl PartialEq for PendingQuery {
    fn eq(&self, other: &Self) -> bool {
        (self.revision.key, &self.query, self.fingerprint) == (other.revision.key, &other.query, other.fingerprint)
    }
}

impl PendingQuery {
    pub fn new(session: &Session, query: Query) -> Option<Self> {
        let fingerprint = session.branch_table().map(|branch_table| branch_table.fingerprint);
        Some(Self { revision: session.revision()?.clone(), query, fingerprint })
    }
}

impl AnalysisHost {
    /// Finds the compiler, and compiles nothing yet. None for an input that no compiler takes.
    pub fn open(
        path: &Path,
        source: &Arc<Source>,
        request: &Request,
        cancel: &Cancel,
    ) -> Result<Option<Self>, Diagnostic> {
        let file = CompiledFile::find(path, source, request, cancel)?;
        Ok(file.map(|file| Self { file, request: request.clone(), latest: Mutex::default() }))
    }

    pub fn scenario(&self, source: Arc<Source>, cancel: &Cancel) -> Result<Scenario, Diagnostic> {
        let mut settings = self.file.compiler.settings()?;
        self.request.configure(&mut settings)?;
        if self.file.compiler.invocation.language == Language::Ir {
            // The text is itself the first stage, and its costs are measured as for any file of IR.
            let request = Request { scope: Scope::default(), ..self.request.clone() };
            settings.measured = Input::of_source(source.clone(), &request, cancel)?.settings.measured;
        }
        Scenario::of_source(source, settings, self.request.scope.clone())
    }

    /// The command that compiles the file, as a shell would take it.
    pub fn command_line(&self) -> String {
        self.file.compiler.command_line()
    }

    /// Where the file that is shown by this path is.
    pub fn real_path(&self, shown: &str) -> PathBuf {
        self.file.paths.real(shown)
    }

    /// The text of a file as it is on disk now.
    pub fn read(&self, shown: &str) -> Result<Source, Diagnostic> {
        read_code(&self.real_path(shown), &self.request)
    }

    fn latest(&self) -> Option<Latest> {
        self.latest.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// The user's own files that the last compile read, as they are shown.
    pub fn own_files(&self) -> Vec<String> {
        self.latest().map(|latest| latest.analysis.compilation.own_files()).unwrap_or_default()
    }

    /// All that the last compile read.
    pub fn files(&self) -> Vec<PathBuf> {
        self.latest().map(|latest| latest.analysis.compilation.files()).unwrap_or_default()
    }

    pub fn require_editable(&self, shown: &str) -> Result<(), Diagnostic> {
        if self.file.is_prebuilt() {
            return Err(Diagnostic::new(
                shown,
                "a program was opened without its build, so its source is read-only here",
            ));
        }
        if Language::of(Path::new(shown)) == Some(Language::Ir) {
            return Err(Diagnostic::new(shown, "this file is bitcode, so it is read-only here"));
        }
        if self.file.compiler.invocation.language == Language::Ir && shown != self.file.paths.main {
            return Err(Diagnostic::new(shown, "the compile starts from the IR, so this file is read-only here"));
        }
        if !self.file.paths.is_own(shown) {
            let cause = "this file belongs to the system or to a dependency, so it is read-only here";
            return Err(Diagnostic::new(shown, cause));
        }
        Ok(())
    }

    pub fn input(&self, scenario: &Scenario, cancel: &Cancel) -> Result<Input, Diagnostic> {
        let mut input = Input::of_scenario(scenario, &self.request.toolchain)?;
        if let Some(revision) = &scenario.revision {
            input.compilation = Some(self.analysis(revision, cancel)?.compilation.clone());
        }
        Ok(input)
    }

    /// The screen loads only the functions that were looked at. An output needs all that the choices bear on.
    pub fn for_output(&self, scenario: &Scenario, cancel: &Cancel) -> Result<Scenario, Diagnostic> {
        let Some(revision) = &scenario.revision else { return Ok(scenario.clone()) };
        let compilation = &self.analysis(revision, cancel)?.compilation;
        let as_compiled = Settings { mcpu: None, measured: Default::default(), ..scenario.settings.clone() };
        let is_whole = scenario.choices.veto_the_rest || as_compiled != compilation.settings()?;
        if !is_whole && !scenario.choices.by_id.is_empty() {
            return Ok(scenario.clone());
        }
        let coverage = Coverage { decisions: scenario.choices.by_id.keys().cloned().collect(), is_whole };
        Ok(scenario.with_stages(self.stages(compilation, &coverage, cancel)?))
    }

    /// Builds the program with a remedy, or else with the scenario's own changes, and times it against the one as built.
    pub fn time(
        &self,
        scenario: &Scenario,
        remedy: Option<&RemedyView>,
        cancel: &Cancel,
    ) -> Result<Timing, Diagnostic> {
        let Some(run) = &self.request.run else {
            return Err(Diagnostic::plain("there is no program to time; open the project's folder with --run CMD"));
        };
        let scenario = &self.for_output(scenario, cancel)?;
        let input = self.input(scenario, cancel)?;
        let compilation = input.compilation.as_ref().ok_or(Diagnostic::plain("only source can be timed"))?;
        let runner = Runner::of_compile(&run.folder, compilation.invocation(), &run.command)?;
        let version = if let Some(remedy) = remedy {
            compilation.version_with(&remedy.flags, remedy.rewrite.as_ref(), cancel)?
        } else {
            let finish = Finish::new(&input, scenario, cancel)?;
            if !finish.departs() && compilation.is_as_built() {
                return Err(Diagnostic::plain(
                    "this is the program as built; show a remedy, turn a knob, or veto a rewrite",
                ));
            }
            finish.version()?
        };
        let mut race = Race::new(&runner, None, TIME_FOR_RUNS, cancel)?;
        race.time(&[&version], ROUNDS, &|_| {})?[0]
            .ok_or(Diagnostic::plain("with this change, the program's result is not the same"))
    }

    /// Remedies are tried only on such a revision, since each needs a file of its own read from elsewhere.
    pub fn is_saved(&self, revision: &Revision) -> bool {
        self.unsaved(revision).is_empty()
    }

    /// The files of a revision that are not as they are on disk.
    fn unsaved<'r>(&self, revision: &'r Revision) -> Vec<&'r Source> {
        let is_saved = |source: &Source| self.read(source.name()).is_ok_and(|on_disk| on_disk.has_text(source.text()));
        revision.files().map(|file| &*file.source).filter(|source| !is_saved(source)).collect()
    }

    fn analysis(&self, revision: &Revision, cancel: &Cancel) -> Result<Arc<Analysis>, Diagnostic> {
        let unsaved = self.unsaved(revision);
        let is_saved = unsaved.is_empty();
        if let Some(latest) = self.latest().filter(|latest| latest.key == revision.key && latest.is_saved == is_saved) {
            return Ok(latest.analysis);
        }
        if unsaved.len() > 1 {
            return Err(Diagnostic::plain("several files on disk have changed since this text; redo to see them"));
        }
        let rebuilt = if self.latest().is_some() {
            self.file.rebuilt(&revision.main.source, &self.request, cancel)?
        } else {
            None
        };
        let compilation = Compilation::of_revision(
            rebuilt.as_ref().unwrap_or(&self.file),
            revision,
            unsaved.first().copied(),
            cancel,
        )?;
        let analysis = Arc::new(Analysis::new(compilation, &self.request));
        let latest = Latest { key: revision.key, is_saved, analysis: analysis.clone() };
        *self.latest.lock().unwrap_or_else(PoisonError::into_inner) = Some(latest);
        Ok(analysis)
    }

    /// With sentences on what limits the answer.
    pub fn answer(&self, pending: &PendingQuery, cancel: &Cancel) -> Result<(Response, Vec<String>), Diagnostic> {
        let was_saved = self.is_saved(&pending.revision);
        let analysis = match self.analysis(&pending.revision, cancel) {
            Ok(analysis) => analysis,
            Err(error) if error.is_cancelled() => return Err(error),
            Err(error) => {
                let errors = CompileError::all_in(&error, |path| self.file.paths.printed(path));
                return Ok((Response::CompileErrors(errors), Vec::new()));
            }
        };
        let compilation = &analysis.compilation;
        let response = match &pending.query {
            // A file that no revision holds has changed, so the query's branch ids mean nothing now.
            _ if pending.fingerprint != Some(compilation.identity()) => table_with_headers(&analysis)?,
            Query::BranchTable => table_with_headers(&analysis)?,
            Query::Story(id) => {
                let stories = analysis.stories(&[*id], cancel)?;
                Response::Story(*id, StoryView::new(&stories[0]).into())
            }
            Query::Stages(coverage) => Response::Stages(coverage.clone(), self.stages(compilation, coverage, cancel)?),
            Query::Advice(_) if !was_saved => return Err(Diagnostic::plain("remedies are tried only on a saved file")),
            Query::Advice(id) => {
                let advice = analysis.remedies(*id, cancel)?.unwrap_or_default();
                Response::Advice(*id, AdviceView::new(&advice).into())
            }
        };
        if was_saved && !self.is_saved(&pending.revision) {
            return Err(Diagnostic::plain("the file changed while it was being compiled"));
        }
        let mut notes = compilation.take_notes();
        notes.retain(|note| !compilation.survey().notes.contains(note));
        Ok((response, notes))
    }

    fn stages(
        &self,
        compilation: &Compilation,
        coverage: &Coverage,
        cancel: &Cancel,
    ) -> Result<Arc<Document>, Diagnostic> {
        let mut extents = vec![Extent::Decisions(coverage.decisions.iter().cloned().collect())];
        if coverage.is_whole {
            extents.push(Extent::Whole);
        }
        // A story may lead into a function that the branch is written in, outside `--function`.
        let request = Request { scope: Scope { function: None, ..self.request.scope.clone() }, ..self.request.clone() };
        let document = compilation.load(&extents, &request, cancel)?;
        // Functions are parsed when they are first judged, which should not be while a key waits.
        document.results(&document.all_functions(), &compilation.settings()?, &Choices::default())?;
        Ok(document)
    }
}

fn table_with_headers(analysis: &Analysis) -> Result<Response, Diagnostic> {
    let table = analysis.branch_table()?;
    let compilation = &analysis.compilation;
    let paths: BTreeSet<_> = table.branches.iter().map(|branch| &branch.location.path).chain(&table.paths).collect();
    let headers = paths.into_iter().filter(|path| *path != compilation.source.name());
    let files: BTreeMap<_, _> = headers.filter_map(|path| Some((path.clone(), compilation.file(path)?))).collect();
    Ok(Response::BranchTable(table.into(), files))
}

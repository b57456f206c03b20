//! Answering a session's questions about a source file, for whichever revision of it is on the screen.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use xxhash_rust::xxh3::xxh3_64;

use super::compile_errors::compile_errors_in;
use super::compiler::{Compiler, FileOverlay, compiler_for};
use super::paths::Paths;
use super::{Compilation, Extent, Input, Request};
use crate::compile::{BranchTable, FinalListing, TableInputs};
use crate::engine::{Choices, Scope};
use crate::model::BranchId;
use crate::project;
use crate::render::advice_view::AdviceView;
use crate::render::story_view::StoryView;
use crate::session::{Coverage, Query, Response, Revision, RevisionKey, Scenario, Session};
use crate::syntax::Language;
use crate::syntax::source::SourceFile;
use crate::text::{Diagnostic, Source};
use crate::toolchain::Cancel;

pub struct Analysis {
    compiler: Compiler,
    paths: Paths,
    request: Request,
    /// The last revision that was compiled, and whether that was from the files on disk.
    latest: Mutex<Option<(RevisionKey, bool, Arc<Compilation>)>>,
}

/// A want, with what is needed to answer it on another thread.
#[derive(Clone)]
pub struct PendingQuery {
    pub revision: Arc<Revision>,
    pub want: Query,
    /// Of the branch table that the want refers to.
    fingerprint: Option<u64>,
}

impl PartialEq for PendingQuery {
    fn eq(&self, other: &Self) -> bool {
        (self.revision.key, &self.want, self.fingerprint) == (other.revision.key, &other.want, other.fingerprint)
    }
}

impl PendingQuery {
    pub fn new(session: &Session, want: Query) -> Option<Self> {
        let fingerprint = session.branch_table().map(|branch_table| branch_table.fingerprint);
        Some(Self { revision: session.revision()?.clone(), want, fingerprint })
    }

    pub fn next(session: &Session) -> Option<Self> {
        Self::new(session, session.want()?)
    }
}

impl Analysis {
    /// Finds the compiler, and compiles nothing yet. None for an input that is not source.
    pub fn open(
        path: &Path,
        source: &Arc<Source>,
        request: &Request,
        cancel: &Cancel,
    ) -> Result<Option<Self>, Diagnostic> {
        if Language::of(path).is_none_or(|language| language == Language::Ir) {
            return Ok(None);
        }
        let Some(compiler) = compiler_for(path, source, request, cancel)? else { return Ok(None) };
        let paths = Paths::new(path, &compiler)?;
        Ok(Some(Self { compiler, paths, request: request.clone(), latest: Mutex::default() }))
    }

    pub fn scenario(&self, source: Arc<Source>) -> Result<Scenario, Diagnostic> {
        let mut settings = self.compiler.settings()?;
        self.request.configure(&mut settings)?;
        Scenario::of_source(source, settings, self.request.scope.clone())
    }

    /// The command that compiles the file, as a shell would take it.
    pub fn command_line(&self) -> String {
        self.compiler.command_line()
    }

    /// Where the file that is shown by this path is.
    pub fn real_path(&self, shown: &str) -> PathBuf {
        self.paths.real(shown)
    }

    /// The user's own files that the last compile read, as they are shown.
    pub fn own_files(&self) -> Vec<String> {
        let latest = self.latest.lock().unwrap_or_else(PoisonError::into_inner).clone();
        let files = latest.iter().flat_map(|(.., compilation)| &compilation.compile_inputs.sources);
        let shown = files.map(|path| self.paths.typed(&path.to_string_lossy()));
        shown.filter(|path| !self.paths.is_system(path)).collect()
    }

    /// All that the last compile read.
    pub fn files(&self) -> Vec<PathBuf> {
        let latest = self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        latest.as_ref().map(|(.., compilation)| compilation.files()).unwrap_or_default()
    }

    pub fn require_own(&self, shown: &str) -> Result<(), Diagnostic> {
        if self.paths.is_own(shown) {
            return Ok(());
        }
        Err(Diagnostic::new(shown, "this file belongs to the system or to a dependency, so it is read-only here"))
    }

    pub fn input(&self, scenario: &Scenario, cancel: &Cancel) -> Result<Input, Diagnostic> {
        let compilation = scenario.revision.as_ref().map(|revision| self.compilation(revision, cancel)).transpose()?;
        let mut input = Input::of_scenario(scenario)?;
        input.compilation = compilation;
        input.toolchain = self.request.toolchain.clone();
        Ok(input)
    }

    /// Remedies are tried only on such a revision, since each needs a file of its own read from elsewhere.
    pub fn is_saved(&self, revision: &Revision) -> bool {
        self.unsaved(revision).is_empty()
    }

    /// The files of a revision that are not as they are on disk.
    fn unsaved<'r>(&self, revision: &'r Revision) -> Vec<&'r Arc<SourceFile>> {
        let is_saved = |file: &SourceFile| {
            let on_disk = project::read(&self.paths.real(file.source.name()));
            on_disk.is_ok_and(|on_disk| on_disk.has_text(file.source.text()))
        };
        revision.files().filter(|file| !is_saved(file)).collect()
    }

    fn compilation(&self, revision: &Revision, cancel: &Cancel) -> Result<Arc<Compilation>, Diagnostic> {
        let unsaved = self.unsaved(revision);
        let is_saved = unsaved.is_empty();
        let latest = self.latest.lock().unwrap_or_else(PoisonError::into_inner).clone();
        if let Some((.., compilation)) = latest.filter(|latest| (latest.0, latest.1) == (revision.key, is_saved)) {
            return Ok(compilation);
        }
        let file_overlay = match unsaved[..] {
            [] => None,
            [file] => Some(FileOverlay::new(&self.paths.real(file.source.name()), &file.source.bytes())?),
            _ => return Err(Diagnostic::plain("several files on disk have changed since this text; redo to see them")),
        };
        let compiler = self.compiler.varied(&revision.flags, file_overlay, cancel)?;
        let compilation = Arc::new(Compilation::of_revision(compiler, self.paths.clone(), revision, is_saved, cancel)?);
        *self.latest.lock().unwrap_or_else(PoisonError::into_inner) =
            Some((revision.key, is_saved, compilation.clone()));
        Ok(compilation)
    }

    /// With sentences on what limits the answer.
    pub fn answer(&self, order: &PendingQuery, cancel: &Cancel) -> Result<(Response, Vec<String>), Diagnostic> {
        let was_saved = self.is_saved(&order.revision);
        let compilation = match self.compilation(&order.revision, cancel) {
            Ok(compilation) => compilation,
            Err(error) if cancel.is_cancelled() => return Err(error),
            Err(error) => return Ok((Response::CompileErrors(compile_errors_in(&error, &self.paths)), Vec::new())),
        };
        let scope = &self.request.scope;
        let fact = match &order.want {
            // A file that no revision holds has changed, so the order's branch ids mean nothing now.
            _ if order.fingerprint != Some(compilation.identity()) => compilation.table_with_headers(scope)?,
            Query::BranchTable => compilation.table_with_headers(scope)?,
            Query::Story(id) => {
                let stories = compilation.stories(&[*id], scope, cancel)?;
                Response::Story(*id, StoryView::new(compilation.survey().branch(*id), &stories[0]).into())
            }
            Query::Stages(coverage) => compilation.stages_for(coverage, &self.request, cancel)?,
            Query::Advice(_) if !was_saved => return Err(Diagnostic::plain("remedies are tried only on a saved file")),
            Query::Advice(id) => compilation.advice_for(*id, scope, cancel)?,
        };
        if was_saved && !self.is_saved(&order.revision) {
            return Err(Diagnostic::plain("the file changed while it was being compiled"));
        }
        let mut notes = compilation.take_notes();
        notes.retain(|note| !compilation.survey().notes.contains(note));
        Ok((fact, notes))
    }
}

impl Compilation {
    fn identity(&self) -> u64 {
        let places: Vec<_> = self.survey().branches.iter().map(|branch| branch.name()).collect();
        xxh3_64([places.concat().as_str(), &self.followed.own_code].concat().as_bytes())
    }

    pub fn branch_table(&self, scope: &Scope) -> Result<BranchTable, Diagnostic> {
        let survey = &*self.survey_within(scope)?;
        let assembly = [self.followed.followed_code.as_str(), &self.followed.own_code];
        let (code, paths) = FinalListing::all(survey, assembly, &|path| self.paths.typed(path));
        let inputs = TableInputs {
            survey,
            optimised: &self.optimised(&self.followed.optimised_ir, survey),
            code: &code,
            open: &|path| self.file(path),
            is_system: &|path| self.paths.is_system(path),
        };
        Ok(BranchTable {
            compiler: self.name().into(),
            flags: self.compiler.invocation.flags.clone(),
            target: self.target(),
            fingerprint: self.identity(),
            notes: survey.notes.clone(),
            branches: inputs.summaries(&self.paths.main),
            code,
            paths,
        })
    }

    fn table_with_headers(&self, scope: &Scope) -> Result<Response, Diagnostic> {
        let branch_table = self.branch_table(scope)?;
        let paths: BTreeSet<_> =
            branch_table.branches.iter().map(|branch| &branch.location.path).chain(&branch_table.paths).collect();
        let headers = paths.into_iter().filter(|path| **path != self.paths.main);
        let files: BTreeMap<_, _> = headers.filter_map(|path| Some((path.clone(), self.file(path)?))).collect();
        Ok(Response::BranchTable(branch_table.into(), files))
    }

    fn stages_for(&self, coverage: &Coverage, request: &Request, cancel: &Cancel) -> Result<Response, Diagnostic> {
        let mut extents = vec![Extent::Decisions(coverage.decisions.iter().cloned().collect())];
        extents.extend(coverage.is_whole.then_some(Extent::Whole));
        // A story may lead into a function that the branch is written in, outside `--function`.
        let request = Request { scope: Scope { function: None, ..request.scope.clone() }, ..request.clone() };
        let document = self.load(&extents, &request, cancel)?;
        // Functions are parsed when they are first judged, which should not be while a key waits.
        document.results(&document.all_functions(), &self.settings()?, &Choices::default())?;
        Ok(Response::Stages(coverage.clone(), document))
    }

    /// The tests of one condition share their remedies.
    fn advice_for(&self, id: BranchId, scope: &Scope, cancel: &Cancel) -> Result<Response, Diagnostic> {
        let survey = self.survey_within(scope)?;
        let place = &survey.branch(id).location;
        let mut neighbours = survey.at(&place.path, place.line, None);
        neighbours.retain(|&other| !survey.branch(other).copies.is_empty());
        let same_condition = self
            .by_condition(&neighbours)
            .into_iter()
            .find(|same_condition| same_condition.contains(&id))
            .unwrap_or(vec![id]);
        let stories = self.stories(&same_condition, scope, cancel)?;
        let advice = self.advise(&stories.iter().collect::<Vec<_>>(), cancel)?;
        Ok(Response::Advice(id, AdviceView::new(&advice.unwrap_or_default()).into()))
    }
}

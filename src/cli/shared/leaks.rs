//! Checking files for secrets, for `branches --secret` and for `check`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::side_by_side::side_by_side;
use super::{Status, inputs, output};
use crate::analysis::{Coverage, FileBranches, SecretCheck};
use crate::compile::secrets::PatchSearch;
use crate::compile::{Gap, Story, Unchecked};
use crate::driver::{CompileJob, Project, Request};
use crate::engine::Scope;
use crate::render::branches::unchecked_line;
use crate::render::leaks;
use crate::text::{Diagnostic, plural};
use crate::toolchain::Cancel;

/// A story takes a compile of its own, so later leaks get none.
const MOST_STORIES: usize = 3;

/// Of more leaks than these, the text gives only the heading.
const MOST_QUOTED: usize = 10;

pub struct Checked<'r> {
    pub files: Vec<FileBranches>,
    pub check: SecretCheck<'r>,
}

/// What takes further compiles.
#[derive(Default)]
pub struct Explanation {
    /// Of the first leaks.
    pub stories: Vec<Option<Story>>,
    /// None where none was looked for.
    pub patch: Option<PatchSearch>,
}

impl<'r> Checked<'r> {
    /// A secret may go into any of the files, so one that fails to compile fails the check.
    pub fn new(paths: &[PathBuf], request: &'r Request) -> Result<Self, Diagnostic> {
        let whole = Request { scope: Scope::default(), ..request.clone() };
        let mut jobs = Vec::new();
        for path in paths {
            let Project { jobs: found, failure, .. } = inputs::project_by_device(path, &whole)?;
            failure.map_or(Ok(()), Err)?;
            jobs.extend(found);
        }
        let coverage = Coverage { is_in_folder: true, finds_unchecked: false, keeps_the_code: true };
        let listed = side_by_side(&jobs, |job: &CompileJob| FileBranches::all(job, coverage, &Cancel::default()));
        let mut files = listed.into_iter().collect::<Result<Vec<_>, _>>()?.concat();
        let check = SecretCheck::run(&mut files, &request.secrets, &request.scope)?;
        Ok(Self { files, check })
    }

    pub fn unchecked(&self) -> impl Iterator<Item = &Unchecked> {
        self.files.iter().flat_map(|file| &file.unchecked)
    }

    pub fn exit_status(&self) -> Status {
        if self.unchecked().any(|it| matches!(it.gap, Gap::OtherCompiler(_))) {
            Status::BadInput
        } else if self.unchecked().next().is_some() || !self.check.verdict.leaks.is_empty() {
            Status::Differs
        } else {
            Status::Done
        }
    }

    pub fn summary(&self) -> String {
        let mut jumps = BTreeSet::new();
        for (at, file) in self.files.iter().enumerate() {
            let copies = file.branches.iter().flat_map(|it| &it.branch.copies);
            jumps.extend(copies.flat_map(|copy| {
                copy.jumps.iter().map(move |jump| (file.program.is_none().then_some(at), &copy.symbol, jump.at))
            }));
        }
        leaks::summary(&self.check.verdict.leaks, jumps.len(), self.unchecked().count())
    }

    pub fn explain(&self) -> Result<Explanation, Diagnostic> {
        let (cancel, leaks) = (&Cancel::default(), &self.check.verdict.leaks);
        if leaks.is_empty() {
            return Ok(Explanation::default());
        }
        output::with_progress(&format!("explaining {}", plural(leaks.len(), "leak")), || {
            let stories = leaks.iter().take(MOST_STORIES).map(|leak| self.check.story(leak, cancel));
            Ok(Explanation { stories: stories.collect::<Result<_, _>>()?, patch: Some(self.check.patch(cancel)?) })
        })
    }

    pub fn text(&self, explanation: &Explanation) -> Vec<String> {
        let columns = output::columns();
        let mut lines = Vec::new();
        for (at, leak) in self.check.verdict.leaks.iter().enumerate() {
            let open = |path: &str| self.check.compilation_of(leak).file(path);
            let story = explanation.stories.get(at).and_then(Option::as_ref);
            lines.extend(if at < MOST_QUOTED {
                leaks::leak(leak, story, &open, columns)
            } else {
                vec![leaks::heading(leak)]
            });
        }
        if let Some(search) = &explanation.patch {
            lines.extend(leaks::patch_search(search, columns));
        }
        lines.extend(self.unchecked().map(unchecked_line));
        lines
    }
}

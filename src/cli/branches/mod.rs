//! `branchwise branches`

mod baseline;
mod forbid;
mod listed;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use super::shared::side_by_side::side_by_side;
use super::shared::{Format, Options, Status, inputs, output};
use crate::driver::{Reach, Request};
use crate::project::name_of;
use crate::render::branches::{list_heading, tally};
use crate::render::branches_json::{self, JsonBranch};
use crate::text::{Diagnostic, plural, printable};
use baseline::Baseline;
use listed::{Listed, gather_headers};

#[derive(Args)]
pub struct Branches {
    /// C, C++, OpenCL, HIP, Rust or LLVM IR, or the folder of a project
    #[arg(required = true, value_name = "PATH")]
    pub files: Vec<PathBuf>,
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
    /// With a profile among the flags, list the branches that ran most often first
    #[arg(long)]
    pub hottest_first: bool,
    /// Exit 1 if the code, or that of --function, has a jump or may have one, and list those
    #[arg(long, value_enum, value_name = "FORM")]
    pub forbid: Option<Forbidden>,
    /// Exit 1 if a branch has another form than in this earlier JSON list, and list those that have
    #[arg(long, value_name = "OLD.json")]
    pub baseline: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Forbidden {
    Branch,
}

pub fn run(branches: &Branches, options: &Options) -> Result<Status, Diagnostic> {
    let request = options.request(Reach::FinalCode);
    let baseline = branches.baseline.as_deref().map(Baseline::read).transpose()?;
    let mut printer =
        Printer { asked: branches, baseline, entries: Vec::new(), said: BTreeSet::new(), status: Status::Done };
    for path in &branches.files {
        if let Err(error) = printer.one_path(path, &request) {
            printer.status = output::complain(&error);
        }
    }
    if !printer.entries.is_empty() {
        output::emit_lines([branches_json::report(&printer.entries)])?;
    }
    Ok(printer.status)
}

struct Printer<'a> {
    asked: &'a Branches,
    baseline: Option<Baseline>,
    /// Each file's JSON.
    entries: Vec<String>,
    /// The notes that have been printed. A project's files mostly have the same.
    said: BTreeSet<String>,
    status: Status,
}

impl Printer<'_> {
    /// A file that fails is reported, and the rest go on.
    fn one_path(&mut self, path: &Path, request: &Request) -> Result<(), Diagnostic> {
        let errands = inputs::errands_by_device(path, request)?;
        let list = |errand: &_| Listed::new(errand, self.asked.forbid.is_some(), path.is_dir());
        let results = if path.is_dir() { side_by_side(&errands, list) } else { errands.iter().map(list).collect() };
        let mut files = Vec::new();
        let mut failures = Vec::new();
        for (errand, result) in errands.iter().zip(results) {
            match result {
                Ok(listed) => files.extend(listed),
                Err(error) if path.is_dir() => failures.push(error.inside(&name_of(&errand.path), "left out")),
                Err(error) => failures.push(error),
            }
        }
        if let (Some(function), [], []) = (&request.scope.function, &files[..], &failures[..]) {
            return Err(Diagnostic::new(&name_of(path), format!("none of its files has a function `{function}`")));
        }
        gather_headers(&mut files);
        let is_only_file = self.asked.files.len() == 1 && errands.len() == 1;
        for file in &mut files {
            failures.extend(self.one_file(file, is_only_file, errands.len() > 1).err());
        }
        if path.is_dir() {
            let branches: Vec<_> = files.iter().flat_map(|file| &file.branches).map(|entry| &entry.branch).collect();
            let failed = if failures.is_empty() { String::new() } else { format!("; {} failed", failures.len()) };
            output::note(&format!("{}: {}, {}{failed}", name_of(path), plural(files.len(), "file"), tally(&branches)));
        }
        if files.iter().any(|file| file.is_for_a_gpu) && self.asked.format == Format::Text {
            output::note("`branchwise glance` shows which jumps are divergent, and what keeps each.");
        }
        for failure in failures {
            self.status = output::complain(&failure);
        }
        Ok(())
    }

    /// Prints the text, or keeps the file's JSON.
    fn one_file(&mut self, file: &mut Listed, is_only_file: bool, names_target: bool) -> Result<(), Diagnostic> {
        let mut findings = std::mem::take(&mut file.offences);
        let mut summary = vec![tally(&file.branches.iter().map(|entry| &entry.branch).collect::<Vec<_>>())];
        if self.asked.forbid.is_some() {
            summary.push(format!("{} forbidden", findings.len()));
        }
        if let Some(baseline) = &self.baseline {
            let changes = baseline.changes(&file.name, &file.target, &file.snapshots(), is_only_file)?;
            summary.push(format!("{} of form", plural(changes.len(), "change")));
            findings.extend(changes);
        }
        if !findings.is_empty() {
            self.status = self.status.max(Status::Differs);
        }
        if self.asked.hottest_first {
            file.branches.sort_by_key(|entry| std::cmp::Reverse(entry.branch.counts.map(|[one, other]| one + other)));
        }
        output::notes(file.notes.iter().filter(|note| self.said.insert(note.to_string())).cloned().collect());
        if self.asked.format == Format::Json {
            findings.iter().for_each(|finding| output::note(finding));
            let listed: Vec<_> =
                file.branches.iter().map(|it| JsonBranch::new(&it.branch, it.source.clone())).collect();
            self.entries.push(branches_json::file(&file.name, &file.target, &file.notes, &listed));
            return Ok(());
        }
        if self.asked.forbid.is_some() || self.baseline.is_some() {
            output::emit_lines(findings)?;
        } else {
            if names_target && file.is_for_a_gpu {
                output::emit_lines([printable(&format!("{}, for {}:", file.name, file.target))])?;
            }
            let lines =
                file.branches.iter().flat_map(|it| [list_heading(&it.branch)].into_iter().chain(it.quotation.clone()));
            output::emit_painted(lines)?;
        }
        output::note(&format!("{}: {}; {}", file.name, summary.join("; "), file.compiler));
        Ok(())
    }
}

//! `branchwise branches`

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use super::shared::leaks::{Checked, Explanation};
use super::shared::side_by_side::side_by_side;
use super::shared::{Format, Options, Status, inputs, output};
use crate::analysis::{
    Baseline, BaselineChange, ChangeKind, Check, Coverage, FileBranches, Findings, ListedBranch, merge_headers,
};
use crate::compile::secrets::PatchSearch;
use crate::driver::{CompileDepth, CompileJob, Project, Request};
use crate::project::{is_same, name_of};
use crate::render::branches::{address_lines, list_heading, tally, unchecked_line};
use crate::render::branches_json::{self, JsonBranch};
use crate::render::leaks::{self, JsonLeak, JsonSecretPatch};
use crate::text::{Diagnostic, plural, printable};
use crate::toolchain::Cancel;

#[derive(Args)]
pub struct Branches {
    /// C, C++, OpenCL, HIP, Rust or LLVM IR, the folder of a project, or a program with line tables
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
    /// Exit 1 if there is a new jump, or a branch has another form than in this earlier JSON list, and list those
    #[arg(long, value_name = "OLD.json")]
    pub baseline: Option<PathBuf>,
    /// With --secret, do not compile again to find the pass and a patch
    #[arg(long, requires = "secret")]
    pub no_remedies: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Forbidden {
    Branch,
}

pub fn run(branches: &Branches, options: &Options) -> Result<Status, Diagnostic> {
    refuse_options_of_the_models(options)?;
    let request = options.request(CompileDepth::FinalCode);
    if options.declares_secrets() {
        return check_secrets(branches, &request);
    }
    let baseline = branches.baseline.as_deref().map(Baseline::read).transpose()?;
    let check = Check { forbids_jumps: branches.forbid.is_some(), baseline };
    let mut printer =
        Printer { asked: branches, check, entries: Vec::new(), said: BTreeSet::new(), status: Status::Done };
    for path in &branches.files {
        if let Err(error) = printer.one_path(path, &request) {
            printer.status = output::report_error(&error);
        }
    }
    if !printer.entries.is_empty() {
        output::emit_lines([branches_json::report(&printer.entries)])?;
    }
    Ok(printer.status)
}

fn check_secrets(branches: &Branches, request: &Request) -> Result<Status, Diagnostic> {
    if branches.forbid.is_some() || branches.baseline.is_some() || branches.hottest_first {
        return Err(Diagnostic::plain(
            "--secret is a check of its own, so give --forbid, --baseline and --hottest-first apart",
        ));
    }
    let mut checked = Checked::new(&branches.files, request)?;
    output::notes(
        checked.files.iter().flat_map(|file| file.notes.clone()).collect::<BTreeSet<_>>().into_iter().collect(),
    );
    let explanation = if branches.no_remedies { Explanation::default() } else { checked.explain()? };
    let names: Vec<_> = branches.files.iter().map(|path| name_of(path)).collect();
    let summary = format!("{}: {}", names.join(" "), checked.summary());
    if branches.format == Format::Json {
        merge_headers(&mut checked.files);
        let files: Vec<_> = checked.files.iter().map(json_entry).collect();
        let story = |at: usize| explanation.stories.get(at).and_then(Option::as_ref);
        let leaks: Vec<_> =
            checked.check.verdict.leaks.iter().enumerate().map(|(at, leak)| JsonLeak::new(leak, story(at))).collect();
        let remedy = match &explanation.patch {
            Some(PatchSearch::Found(patch)) => Some(JsonSecretPatch::new(patch)),
            Some(PatchSearch::Failed { .. }) | None => None,
        };
        output::emit_lines([leaks::report(&files, &leaks, remedy.as_ref())])?;
    } else {
        output::emit_painted(checked.text(&explanation))?;
    }
    output::note(&summary);
    Ok(checked.exit_status())
}

fn json_entry(file: &FileBranches) -> String {
    let listed: Vec<_> = file.branches.iter().map(|it| JsonBranch::new(&it.branch, it.source.clone())).collect();
    branches_json::file(&file.name, &file.target, file.program.as_deref(), &file.notes, &file.unchecked, &listed)
}

/// Forms come from the real compiler, and no model has a part in them.
fn refuse_options_of_the_models(options: &Options) -> Result<(), Diagnostic> {
    let given = [
        ("--set", !options.set.is_empty()),
        ("--model", !options.model.is_empty()),
        ("--pass", options.pass.is_some()),
        ("a second --llvm", options.llvm.len() > 1),
    ];
    let Some((option, _)) = given.into_iter().find(|(_, is_given)| *is_given) else { return Ok(()) };
    Err(Diagnostic::plain(format!("{option} cannot take effect: `branches` lists what one real compile does"))
        .hint("Give the compiler its own flag after `--`, such as `-mllvm -KNOB=VALUE`, or use `compare`."))
}

fn change_line(BaselineChange { location, function, is_added, source, kind }: &BaselineChange) -> String {
    let change = match kind {
        ChangeKind::New(is) => format!("new, is now {}", is.plain_word()),
        ChangeKind::Form { was, is } => format!("was {}, is now {}", was.plain_word(), is.plain_word()),
        ChangeKind::MoreJumps { was, is } => format!("was {}, is now {is}", plural(*was, "jump")),
    };
    let origin = if *is_added { ", at no known branch" } else { "" };
    let line = format!("{location}: {change} in {function}{origin}  | {source}");
    printable(line.trim_end_matches([' ', '|'])).into_owned()
}

fn finding_lines(findings: &Findings<'_>) -> Vec<String> {
    let forbidden = findings.forbidden.iter().flatten().map(|jump| jump.one_line.clone());
    let changes = findings.changes.iter().flatten().map(change_line);
    forbidden.chain(changes).chain(findings.unchecked.iter().map(|it| unchecked_line(it))).collect()
}

fn finding_counts(findings: &Findings<'_>) -> Vec<String> {
    let mut counts = Vec::new();
    counts.extend(findings.forbidden.as_ref().map(|jumps| format!("{} forbidden", jumps.len())));
    counts.extend(findings.changes.as_ref().map(|changes| format!("{} of form", plural(changes.len(), "change"))));
    if !findings.unchecked.is_empty() {
        counts.push(format!("{} unchecked", findings.unchecked.len()));
    }
    counts
}

struct Printer<'a> {
    asked: &'a Branches,
    check: Check,
    /// Each file's JSON.
    entries: Vec<String>,
    /// The notes that have been printed. A project's files mostly have the same.
    said: BTreeSet<String>,
    status: Status,
}

impl Printer<'_> {
    /// A file that fails is reported, and the rest go on.
    fn one_path(&mut self, path: &Path, request: &Request) -> Result<(), Diagnostic> {
        let Project { mut jobs, left_out, failure, .. } = inputs::project_by_device(path, request)?;
        // A check is about the user's own code, unless it names a function.
        let covers_dependencies = path.is_dir() && !self.check.is_asked_for() || request.scope.function.is_some();
        jobs.retain(|job| covers_dependencies || !path.is_dir() || !job.is_a_dependency());
        let finds_unchecked = self.check.is_asked_for() || self.asked.format == Format::Json;
        let coverage = Coverage { is_in_folder: path.is_dir(), finds_unchecked, keeps_the_code: false };
        let list = |job: &CompileJob| FileBranches::all(job, coverage, &Cancel::default());
        let results = if path.is_dir() {
            side_by_side(&jobs, list)
        } else {
            output::with_progress(&format!("compiling {}", name_of(path)), || jobs.iter().map(list).collect())
        };
        let mut files = Vec::new();
        let mut failures = Vec::from_iter(failure);
        for (job, result) in jobs.iter().zip(results) {
            match result {
                Ok(listed) => files.extend(listed),
                Err(error) if path.is_dir() => failures.push(error.inside(&name_of(&job.path), "left out")),
                Err(error) => failures.push(error),
            }
        }
        files.retain(|file| covers_dependencies || !file.is_a_dependency || is_same(path, file.name.as_ref()));
        if let (Some(function), [], []) = (&request.scope.function, &files[..], &failures[..]) {
            return Err(Diagnostic::new(&name_of(path), format!("none of its files has a function `{function}`")));
        }
        let has_counts = files.iter().flat_map(|file| &file.branches).any(|it| it.branch.counts.is_some());
        if self.asked.hottest_first && !has_counts && failures.is_empty() {
            return Err(Diagnostic::new(&name_of(path), "--hottest-first cannot take effect: no profile gives counts")
                .hint("Compile with -fprofile-use=FILE."));
        }
        merge_headers(&mut files);
        files.extend(left_out.iter().map(|path| FileBranches::left_out(path)));
        if self.asked.hottest_first {
            for file in &mut files {
                file.branches.sort_by_key(|it| Reverse(it.branch.counts.map(|[one, other]| one + other)));
            }
        }
        let is_only_file = self.asked.files.len() == 1 && files.len() == 1;
        for at in 0..files.len() {
            match self.check.run(&files, at, is_only_file) {
                Ok(findings) => self.print(&files[at], &findings, jobs.len() > 1)?,
                Err(error) => failures.push(error),
            }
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
            self.status = output::report_error(&failure);
        }
        Ok(())
    }

    /// Prints the text, or keeps the file's JSON, and sets the status by the findings.
    fn print(&mut self, file: &FileBranches, findings: &Findings<'_>, names_target: bool) -> Result<(), Diagnostic> {
        if findings.lacks_its_compiler() {
            self.status = Status::BadInput;
        } else if !findings.is_clean() {
            self.status = self.status.max(Status::Differs);
        }
        output::notes(file.notes.iter().filter(|note| self.said.insert(note.to_string())).cloned().collect());
        if self.asked.format == Format::Json {
            finding_lines(findings).iter().for_each(|finding| output::note(finding));
            self.entries.push(json_entry(file));
            return Ok(());
        }
        if self.check.is_asked_for() {
            output::emit_lines(finding_lines(findings))?;
        } else {
            if names_target && file.is_for_a_gpu {
                output::emit_lines([printable(&format!("{}, for {}:", file.name, file.target))])?;
            }
            let lines = |it: &ListedBranch| {
                [vec![list_heading(&it.branch)], it.quotation.clone(), address_lines(&it.branch)].concat()
            };
            output::emit_painted(file.branches.iter().flat_map(lines))?;
        }
        if file.compiler.is_empty() {
            output::note(&format!("{}: left out, since branchwise does not follow its language", file.name));
            return Ok(());
        }
        let count = tally(&file.branches.iter().map(|entry| &entry.branch).collect::<Vec<_>>());
        let summary = [vec![count], finding_counts(findings), vec![file.compiler.clone()]].concat();
        let program = file.program.as_ref().map(|program| format!(", in {program}")).unwrap_or_default();
        output::note(&format!("{}{program}: {}", file.name, summary.join("; ")));
        Ok(())
    }
}

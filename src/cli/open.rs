//! `branchwise [FILE[:LINE]]`: choosing what the screen opens on.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;

use super::screen::{self, Journal, Live, Screen, Watch};
use super::shared::listing::print_text;
use super::shared::{Options, Status, inputs, output, preferences, sessions};
use crate::compile::Query;
use crate::driver::{Extent, Input, Reach, Request};
use crate::model::{BranchId, DecisionId, Verdict};
use crate::render::branches;
use crate::session::{Action, Recording, Script, Stepper, is_session};
use crate::text::{Diagnostic, Source};
use crate::toolchain::Cancel;
use crate::ui::{App, Finding, LIBRARY, built_in};

#[derive(Args)]
pub struct Open {
    /// The code or the session to open; `-` is standard input [default: a menu of lessons and examples]
    #[arg(value_name = "FILE[:LINE]")]
    pub file: Option<PathBuf>,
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
    let script = match path.to_str().and_then(built_in).filter(|_| !path.exists()) {
        Some(session) => session.script()?,
        None => {
            let watch = Watch::new(&path);
            let source = inputs::read(&path, &options.request(Reach::Usual))?;
            if !is_session(&source) {
                return Code { path, source, watch, query }.open(record, options);
            }
            Script::read(&source)?
        }
    };
    options.refuse_with_session()?;
    if std::io::stdout().is_terminal() {
        return screen::play(script, &path, record, options);
    }
    record.iter().try_for_each(|path| sessions::save(Path::new(path), &script))?;
    print_text(&Input::of_world(&script.start()?.world)?)?;
    sessions::check(&script)
}

/// A file whose own name ends like a line number is taken as it is.
fn split_line(typed: &Path) -> (PathBuf, Option<Query>) {
    match typed.to_str().map(Query::parse) {
        Some(Ok(Query { path: Some(path), line, column })) if !typed.exists() => {
            (path.into(), Some(Query { path: None, line, column }))
        }
        _ => (typed.into(), None),
    }
}

fn menu(record: Option<&str>, options: &Options) -> Result<Status, Diagnostic> {
    let example = LIBRARY[0].script()?.input;
    let input = inputs::load(example.clone(), None, &options.request(Reach::Stage), &[])?;
    if !std::io::stdout().is_terminal() {
        print_text(&input)?;
        return Ok(Status::Done);
    }
    let mut app = App::new(Stepper::new(input.world())?, preferences::for_terminal(options)?);
    app.open_menu();
    Screen::show(app, Journal::new(example.text().as_bytes()), None, Path::new(""), record, options)
}

/// The user's own code.
struct Code {
    path: PathBuf,
    source: Arc<Source>,
    watch: Option<Watch>,
    query: Option<Query>,
}

impl Code {
    fn open(self, record: Option<&str>, options: &Options) -> Result<Status, Diagnostic> {
        let request = options.request(Reach::Usual);
        let preferences = preferences::for_terminal(options)?;
        let has_screen = std::io::stdout().is_terminal();
        let mut journal = Journal::new(&self.watch.as_ref().map_or_else(|| self.source.text().into(), Watch::identity));
        let compilation = inputs::compile(&self.path, &self.source, &request)?;
        let mut branches = Vec::new();
        if let (Some(compilation), Some(query)) = (&compilation, &self.query) {
            branches = compilation.branches_at(query, &request.scope)?;
            if branches.is_empty() {
                return Err(compilation.no_branch_at(query));
            }
        }
        let mut extents =
            vec![self.query.clone().map_or(if has_screen { Extent::Opening } else { Extent::Whole }, Extent::At)];
        if has_screen {
            extents.extend(
                journal.unfinished().map(|kept| Extent::visited_by(kept.steps.iter().map(|step| &step.action))),
            );
        }
        let input = inputs::load(self.source, compilation, &request, &extents)?;
        let stepper = Stepper::new(input.world())?;
        let line = self.query.as_ref().map(|query| query.line);
        let start = if line.is_some() || input.compilation.is_some() {
            first_decision(&stepper, &branches, line)
        } else {
            None
        };
        if !has_screen {
            let mut recording = Recording::new(stepper);
            if let Some((id, _)) = start {
                recording.perform(Action::Goto(id))?;
            }
            if let Some(path) = record {
                sessions::save(Path::new(path), &recording.script())?;
            }
            print_text(&input)?;
            return Ok(Status::Done);
        }
        let mut app = App::new(stepper, preferences);
        if !branches.is_empty() && !start.as_ref().is_some_and(|(_, is_on_it)| *is_on_it) {
            app.learn(Finding::Story(story_of(&input, &branches, &request)?));
        }
        if let Some((id, _)) = start {
            app.act(Action::Goto(id));
        }
        Screen::show(app, journal, Some(Live { input, request, watch: self.watch }), &self.path, record, options)
    }
}

/// The decision to open on, and whether it is about one of `branches`. Failing that it is the nearest to `line`.
fn first_decision(stepper: &Stepper, branches: &[BranchId], line: Option<u32>) -> Option<(DecisionId, bool)> {
    let rank = |entry: usize| {
        let decision = &stepper.entries[entry].ruling.decision;
        let is_on_it =
            decision.pass.leaves.is_some() && decision.branch().is_some_and(|branch| branches.contains(&branch));
        let has_cost_to_walk = decision.excess.is_some() || decision.verdict == Verdict::Rewrite;
        let distance = line.filter(|_| !is_on_it).map_or(0, |line| decision.line.abs_diff(line));
        (!is_on_it, decision.pass.leaves.is_none(), distance, !has_cost_to_walk, entry)
    };
    let (is_elsewhere, .., entry) = (0..stepper.entries.len()).map(rank).min()?;
    Some((stepper.id(entry), !is_elsewhere))
}

fn story_of(input: &Input, branches: &[BranchId], request: &Request) -> Result<Vec<String>, Diagnostic> {
    let Some(compilation) = &input.compilation else { return Ok(Vec::new()) };
    let stories =
        output::with_progress("tracing", || compilation.stories(branches, &request.scope, &Cancel::default()))?;
    let mut lines = Vec::new();
    for story in &stories {
        let branch = compilation.survey().branch(story.branch);
        lines.extend(branches::story(branch, story, compilation.file(&branch.location.path).as_deref()));
        lines.push(String::new());
    }
    lines.push("No pass that branchwise models weighs this branch, so it has no walk. Behind this page is the nearest that has one.".into());
    Ok(lines)
}

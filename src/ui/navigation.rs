//! Moving through the user's source: lines, branches, headers, stops and remedies.

use super::Effect;
use super::app::App;
use super::keys::Command;
use super::state::{FirstBranch, Overlay, Pane};
use crate::compile::{BranchSelector, FinalListing, LineEdit, RevisionKey};
use crate::model::{Form, Location};
use crate::render::advice_view::AdviceView;
use crate::session::{Action, Opening, Query, Response, Sort, SourceState, has_tag, opening_candidates};
use crate::text::Source;

fn line_in(path: &str, line: u32) -> Location {
    Location { path: path.into(), line, column: 0 }
}

impl App {
    pub fn open_at(&mut self, selector: BranchSelector) {
        self.workspace.source_cursor.opening = Some(selector);
    }

    /// Shows a line, with the branch that is nearest to it open.
    pub fn browse_to(&mut self, path: &str, line: u32) {
        self.workspace.source_cursor.line = Some(line_in(path, line));
    }

    /// The line that the source pane is on.
    pub(super) fn cursor(&self) -> Location {
        if let Overlay::Editor(editor) = &self.overlay {
            return line_in(&editor.subject.key, editor.text.cursor().0 as u32 + 1);
        }
        let session = self.session();
        let of_branch = session.open_branch().map(|branch| &branch.location);
        let of_error =
            session.compiled().compile_errors.iter().find_map(|compile_error| compile_error.location.as_ref());
        let of_error = of_error.filter(|place| session.file(&place.path).is_some());
        if let Some(place) = self.workspace.source_cursor.line.as_ref().or(of_branch).or(of_error) {
            return line_in(&place.path, place.line);
        }
        let selector =
            session.source().and_then(SourceState::selector).or(self.workspace.source_cursor.opening.as_ref());
        let path = selector.and_then(|selector| selector.path.as_deref()).unwrap_or(session.main_path());
        line_in(path, selector.map_or(1, |selector| selector.line))
    }

    /// The line whose code is marked in every pane: the one that the user is on, or else that of the walk's step.
    pub(super) fn linked_line(&self) -> Location {
        let cursor = self.cursor();
        let session = self.session();
        let step = session.focus.as_ref().and_then(|focus| focus.walk.steps[..session.taken].last());
        let follows_the_walk = !self.workspace.source_cursor.has_moved() && !self.is_editing();
        match step.filter(|step| step.line > 0 && follows_the_walk) {
            Some(step) => Location { line: step.line, ..cursor },
            None => cursor,
        }
    }

    /// The function that the assembly pane shows, and the row that it is on.
    pub(super) fn assembly_place(&self) -> Option<(&FinalListing, usize)> {
        let session = self.session();
        let branch_table = session.branch_table()?;
        if let Some((listing, row)) =
            self.workspace.source_cursor.row.as_ref().and_then(|(name, row)| Some((branch_table.listing(name)?, *row)))
        {
            return Some((listing, row));
        }
        let line = self.linked_line();
        let has_moved = self.workspace.source_cursor.has_moved();
        let nearest_on_line = |listing, near: usize| {
            Some((listing, branch_table.rows_of(listing, &line).min_by_key(|row| row.abs_diff(near))?))
        };
        let anywhere = |near| branch_table.code.iter().find_map(|listing| nearest_on_line(listing, near));
        let Some(branch) = session.open_branch() else {
            let found = if has_moved { anywhere(0) } else { None };
            return found.or(branch_table.code.first().map(|listing| (listing, 0)));
        };
        let Some(listing) = branch_table.listing(&branch.symbol) else {
            return if has_moved { anywhere(0) } else { None };
        };
        let branchs_row = branch_table.row_of(branch, listing);
        let row = branchs_row.unwrap_or(0);
        if branchs_row.is_some() && branch.is_on(&line.path, line.line) {
            return Some((listing, row));
        }
        let found = nearest_on_line(listing, row).or_else(|| if has_moved { anywhere(row) } else { None });
        found.or(Some((listing, row)))
    }

    pub(super) fn pick(&mut self, branch: usize) {
        let session = self.session();
        if let Some(branch_table) = session.branch_table() {
            self.act(Action::Pick(branch_table.selector_of(branch, session.main_path())));
        }
    }

    /// A line that has a branch opens it.
    pub(super) fn move_to_line(&mut self, line: u32) {
        let path = self.cursor().path;
        let session = self.session();
        let line = line.clamp(1, session.file(&path).map_or(1, |file| file.source.line_count()));
        let branches = session.branch_table().map_or(&[][..], |branch_table| &branch_table.branches);
        let on_line = (0..branches.len()).filter(|&at| branches[at].is_on(&path, line));
        let is_open = session.open_branch().is_some_and(|branch| branch.is_on(&path, line));
        match on_line.min_by_key(|&at| branches[at].rank()) {
            Some(branch) if !is_open => self.pick(branch),
            _ => self.workspace.source_cursor.line = Some(line_in(&path, line)),
        }
        self.workspace.source_cursor.row = None;
    }

    pub(super) fn move_to_row(&mut self, row: usize) {
        let (Some(branch_table), Some((listing, _))) = (self.session().branch_table(), self.assembly_place()) else {
            return;
        };
        let row = row.min(listing.rows.len().saturating_sub(1));
        let place = listing.rows.get(row).and_then(|row| branch_table.place_of(row)).unwrap_or_else(|| self.cursor());
        self.workspace.source_cursor.row = Some((listing.symbol.clone(), row));
        self.workspace.source_cursor.line = Some(place);
    }

    pub(super) fn next_branch(&mut self, by: isize) {
        let session = self.session();
        let order = session.source().map(|source| source.branch_list(self.flipped_branches())).unwrap_or_default();
        let place = order.iter().position(|&branch| Some(branch) == session.branch_position());
        let next = place.map_or(0, |place| place.saturating_add_signed(by).min(order.len() - 1));
        match order.get(next) {
            Some(&branch) if Some(next) != place => self.pick(branch),
            Some(_) => {
                self.mention(format!("This is the {} branch of the list", if by > 0 { "last" } else { "first" }))
            }
            None => self.mention("There is no branch to go to"),
        }
    }

    /// The open branch is listed whatever the filter, so this moves to one that it lets through.
    pub(super) fn settle_on_a_listed_branch(&mut self) {
        let session = self.session();
        let Some(source) = session.source() else { return };
        let (Some(branch_table), Some(tag)) = (source.branch_table(), source.filter) else { return };
        let flipped = self.flipped_branches();
        let passes = |&at: &usize| has_tag(&branch_table.branches[at], tag, flipped);
        match session.branch_position().filter(passes).or(source.branch_list(flipped).into_iter().find(passes)) {
            Some(branch) if Some(branch) == session.branch_position() => {}
            Some(branch) => self.pick(branch),
            None => self.mention(format!("No branch is `{tag}` now")),
        }
    }

    pub(super) fn next_stop(&mut self, by: isize) {
        let session = self.session();
        let Some(last) = session.story().and_then(|story| story.stops.len().checked_sub(1)) else {
            return self.mention("There is no story with stops here");
        };
        let now = session.stop().map(|(at, _)| at);
        let next = now.map_or(0, |at| at.saturating_add_signed(by).min(last));
        if Some(next) == now {
            return self.mention(format!("This is the story's {} stop", if by > 0 { "last" } else { "first" }));
        }
        self.act(Action::Stop(next + 1));
    }

    pub(super) fn next_sort(&mut self) {
        let Some(source) = self.session().source() else { return };
        let has_counts = source.branch_table().is_some_and(|table| table.branches.iter().any(|it| it.counts.is_some()));
        let mut sorts = Sort::ALL.to_vec();
        sorts.retain(|&sort| sort != Sort::Heat || has_counts);
        self.act(Action::Sort(super::commands::cycled(&sorts, &source.sort, 1)));
        self.focus(Pane::List);
    }

    /// The key of the remedy that is being shown applies it.
    pub(super) fn try_remedy(&mut self, at: usize) {
        if self.mask().hides_remedies() {
            return self.mention("The remedies are hidden for now");
        }
        let is_shown = self.session().remedy_position() == Some(at);
        self.act(if is_shown { Action::Apply(at + 1) } else { Action::Remedy(at + 1) });
    }

    pub(super) fn open(&mut self) {
        if let Some(at) = self.session().remedy_position() {
            return self.try_remedy(at);
        }
        if self.workspace.is_live && self.workspace.work.is_none() && self.session().next_query().is_some() {
            return self.effects.push(Effect::Retry);
        }
        match self.workspace.pane {
            Pane::List if self.session().is_on_source() => self.focus(Pane::Source),
            Pane::Source | Pane::Assembly => self.open_line(),
            _ => {}
        }
    }

    /// Opens the line's next branch, one that a call there brings in, or the file that it includes.
    fn open_line(&mut self) {
        let here = self.cursor();
        let session = self.session();
        let Some(branch_table) = session.branch_table() else { return };
        let found = branch_table.on_line(&here.path, here.line);
        let after_the_open = found.iter().skip_while(|&&at| Some(at) != session.branch_position()).nth(1);
        if let Some(&branch) = after_the_open.or(found.first()) {
            if !branch_table.branches[branch].is_on(&here.path, here.line) {
                self.workspace.source_cursor.way_back.push(here);
            }
            return self.pick(branch);
        }
        let line = session.file(&here.path).map_or("", |file| file.source.line(here.line));
        let Some(name) = included_by(line) else { return self.mention("This line has no branch") };
        let Some(path) = session.compiled().files.keys().find(|path| std::path::Path::new(path).ends_with(name)) else {
            return self.mention(format!("None of the compiled code comes from {name}"));
        };
        let first = branch_table.branches.iter().position(|branch| branch.location.path == *path);
        self.workspace.source_cursor.line = Some(line_in(path, 1));
        self.workspace.source_cursor.way_back.push(here);
        if let Some(branch) = first {
            self.pick(branch);
        }
    }

    /// From a header that was not entered by a line, the way out is the call that brings its branch in.
    fn way_out(&self) -> Option<Location> {
        let main = self.session().main_path();
        let mut calls = self.session().open_branch().into_iter().flat_map(|branch| &branch.calls);
        let line = calls.find(|call| call.path == main).map_or(1, |call| call.line);
        (self.session().is_on_source() && self.cursor().path != main).then(|| line_in(main, line))
    }

    /// Says whether there was a line to go back to.
    pub(super) fn go_back(&mut self) -> bool {
        let Some(place) = self.workspace.source_cursor.way_back.pop().or_else(|| self.way_out()) else { return false };
        self.workspace.source_cursor.line = Some(place);
        self.workspace.source_cursor.row = None;
        true
    }

    /// Takes in what the compiler has said.
    pub fn hear(&mut self, key: RevisionKey, response: Response) {
        let mut heard = self.workspace.recording.learn(key, response.clone());
        if let Overlay::Editor(editor) = &mut self.overlay {
            heard = heard.and(editor.preview.learn(key, response));
        }
        if let Err(error) = heard {
            self.report_error(&error);
        }
        self.open_first_branch();
        self.settle_on_a_walk();
    }

    /// What to ask the compiler next.
    pub fn next_query(&self) -> Option<Query> {
        match self.opening() {
            Some(Opening::Awaiting(branch)) => Some(Query::Story(branch)),
            _ => self.session().next_query(),
        }
    }

    fn opening(&self) -> Option<Opening> {
        if self.workspace.source_cursor.first_branch != FirstBranch::Tentative {
            return None;
        }
        Opening::of(self.session().compiled())
    }

    fn settle_on_a_walk(&mut self) {
        let Some(Opening::Found(branch)) = self.opening() else { return };
        self.workspace.source_cursor.first_branch = FirstBranch::Settled;
        if self.session().branch_position() != Some(branch) {
            self.pick(branch);
        }
    }

    /// Once the file is compiled, opens the branch that was asked for, or else the one that matters most.
    fn open_first_branch(&mut self) {
        let session = self.workspace.recording.session();
        if session.source().and_then(SourceState::selector).is_some() {
            return;
        }
        let Some(branch_table) = session.branch_table() else { return };
        let main = session.main_path();
        let moved_to = self.workspace.source_cursor.line.clone();
        let asked = self.workspace.source_cursor.opening.take();
        let selector = |place: &Location| BranchSelector {
            path: Some(place.path.clone()),
            line: place.line,
            ..BranchSelector::default()
        };
        let looked_at = moved_to.as_ref().map(selector);
        let near = looked_at.as_ref().or(asked.as_ref());
        let exact = near.and_then(|selector| branch_table.find(selector, main));
        let named = exact.or_else(|| branch_table.nearest(near?, main));
        let Some(branch) = named.or_else(|| opening_candidates(branch_table).first().copied()) else { return };
        let pick = Action::Pick(branch_table.selector_of(branch, main));
        self.perform(pick);
        if named.is_none() && self.workspace.source_cursor.first_branch == FirstBranch::NotChosen {
            self.workspace.source_cursor.first_branch = FirstBranch::Tentative;
        }
        self.workspace.source_cursor.line = moved_to;
        if let (Some(selector), None, None) = (asked, exact, looked_at) {
            self.mention(format!("Line {} has no branch, so the nearest is open", selector.line));
        }
    }

    /// A source file has changed on disk. The choices that still apply are kept.
    pub fn file_changed(&mut self, path: &str, now: &Source) {
        let session = self.workspace.recording.session();
        let named = (path != session.main_path()).then(|| path.to_string());
        let edit = match session.file(path) {
            Some(old) if old.source.has_text(now.text()) => None,
            Some(old) => LineEdit::between(named, old.source.text(), now.text()),
            None => Some(LineEdit { path: named, line: 0, count: 0, text: now.text().into() }),
        };
        let Some(edit) = edit else { return };
        // The user stays where they were reading.
        let mut line = self.workspace.source_cursor.line.clone();
        if let Some(place) = line.as_mut().filter(|place| place.path == path) {
            place.line = edit.moved(place.line).min(now.line_count());
        }
        if self.perform(Action::Rewrite(edit)) {
            self.workspace.source_cursor.line = line;
            self.tell(format!("{path} changed and was reloaded; {} goes back", self.key_for(Command::Undo)));
        }
    }

    /// Takes an action that leads to another revision. `is_written` is None where no file differs there.
    pub fn files_changed(&mut self, action: Action, is_written: Option<bool>) {
        let applied = |advice: &AdviceView| match action {
            Action::Apply(number) => advice.remedies.get(number.checked_sub(1)?).cloned(),
            _ => None,
        };
        let remedy = self.workspace.own_session().advice().and_then(applied);
        let edited = if let Action::Rewrite(edit) = &action { Some(edit.clone()) } else { None };
        if !self.perform(action) {
            return;
        }
        if self.is_editing() {
            self.overlay = Overlay::None;
            self.effects.push(Effect::Draft(None));
        }
        let undo = format!("{} takes it back", self.key_for(Command::Undo));
        let flags = remedy.as_ref().map(|remedy| remedy.flags.join(" ")).unwrap_or_default();
        let patched = remedy.as_ref().and_then(|remedy| Some(&remedy.rewrite.as_ref()?.path));
        match (patched, flags.is_empty(), edited) {
            (Some(path), true, _) => self.tell(format!("Applied it to {path}; {undo}")),
            (Some(path), false, _) => self.tell(format!("Applied it to {path}. Add {flags} to your build; {undo}")),
            (None, false, _) => self.tell(format!("Compiling with {flags}. Add that to your build; {undo}")),
            (None, true, Some(edit)) => {
                let path = edit.path.unwrap_or_else(|| self.session().main_path().into());
                self.tell(format!("Saved {path}; {undo}"));
            }
            (None, true, None) if is_written == Some(true) => self.tell("The file on disk has followed"),
            (None, true, None) if is_written.is_some() => {
                self.mention("The file on disk stays as your editor saved it")
            }
            (None, true, None) => {}
        }
    }

    /// Whether the open branch is a jump in the final code.
    pub(super) fn is_on_a_jump(&self) -> bool {
        self.session().open_branch().is_some_and(|branch| branch.form == Form::Branch)
    }
}

/// The name in `#include "name"` or `#include <name>`.
fn included_by(line: &str) -> Option<&str> {
    let rest = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?;
    rest.split(['"', '<', '>']).nth(1).map(|name| name.trim_start_matches("../").trim_start_matches("./"))
}

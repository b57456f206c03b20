//! Moving through the user's source: lines, branches, headers, stops and remedies.

use super::Effect;
use super::app::{App, Overlay, Pane};
use super::keys::Command;
use crate::compile::remedy::Advice;
use crate::compile::{FinalListing, Spot};
use crate::model::{Form, Location};
use crate::session::{Action, Fact, LineEdit, RevisionKey, Sort, has_tag};
use crate::text::Source;

/// Where the user is looking. It is no part of the session.
#[derive(Default)]
pub struct Bearings {
    /// The line that they have moved to, away from the open branch.
    line: Option<Location>,
    /// The function and the row that they have moved to in the assembly.
    row: Option<(String, usize)>,
    /// The lines from which they have gone into other files.
    way_back: Vec<Location>,
    /// What to open once the file is compiled.
    opening: Option<Spot>,
}

impl Bearings {
    pub fn after(&mut self, action: &Action) {
        use Action::*;
        if !matches!(action, View(_) | Set(_) | Sort(_) | Filter(_) | Say(_) | Choose(..) | Compare(_)) {
            self.line = None;
            self.row = None;
        }
    }

    pub fn has_moved(&self) -> bool {
        self.line.is_some()
    }
}

fn line_in(path: &str, line: u32) -> Location {
    Location { path: path.into(), line, column: 0 }
}

impl App {
    pub fn open_at(&mut self, spot: Spot) {
        self.bearings.opening = Some(spot);
    }

    /// Shows a line, with the branch that is nearest to it open.
    pub fn browse_to(&mut self, path: &str, line: u32) {
        self.bearings.line = Some(line_in(path, line));
    }

    /// The line that the source pane is on.
    pub(super) fn cursor(&self) -> Location {
        if let Overlay::Editor(editor) = &self.overlay {
            return line_in(&editor.subject.key, editor.text.cursor().0 as u32 + 1);
        }
        let stepper = self.stepper();
        let of_branch = stepper.landmark().map(|branch| &branch.location);
        let of_error = stepper.compiled().complaints.iter().find_map(|complaint| complaint.location.as_ref());
        let of_error = of_error.filter(|place| stepper.file(&place.path).is_some());
        if let Some(place) = self.bearings.line.as_ref().or(of_branch).or(of_error) {
            return line_in(&place.path, place.line);
        }
        let spot = stepper.spot().or(self.bearings.opening.as_ref());
        let path = spot.and_then(|spot| spot.path.as_deref()).unwrap_or(stepper.main_path());
        line_in(path, spot.map_or(1, |spot| spot.line))
    }

    /// The line whose code is marked in every pane: the one that the user is on, or else that of the walk's step.
    pub(super) fn linked_line(&self) -> Location {
        let cursor = self.cursor();
        let stepper = self.stepper();
        let step = stepper.focus.as_ref().and_then(|focus| focus.walk.steps[..stepper.taken].last());
        let follows_the_walk = !self.bearings.has_moved() && !self.is_editing();
        match step.filter(|step| step.line > 0 && follows_the_walk) {
            Some(step) => Location { line: step.line, ..cursor },
            None => cursor,
        }
    }

    /// The function that the assembly pane shows, and the row that it is on.
    pub(super) fn assembly_place(&self) -> Option<(&FinalListing, usize)> {
        let stepper = self.stepper();
        let atlas = stepper.atlas()?;
        if let Some((listing, row)) =
            self.bearings.row.as_ref().and_then(|(name, row)| Some((atlas.listing(name)?, *row)))
        {
            return Some((listing, row));
        }
        let branch = stepper.landmark();
        let own = branch.and_then(|branch| atlas.listing(&branch.symbol));
        let of_branch = own.zip(branch).and_then(|(own, it)| own.rows.iter().position(|row| row.branch == Some(it.id)));
        let line = self.linked_line();
        if let Some(found) = own.zip(of_branch).filter(|_| branch.is_some_and(|it| it.is_on(&line.path, line.line))) {
            return Some(found);
        }
        let distance = |row: usize| row.abs_diff(of_branch.unwrap_or(0));
        let others = atlas.code.iter().filter(|_| self.bearings.has_moved());
        let on_line = |listing| Some((listing, atlas.rows_of(listing, &line).min_by_key(|&row| distance(row))?));
        let found = own.into_iter().chain(others).find_map(on_line);
        found.or_else(|| Some((own.or(atlas.code.first().filter(|_| branch.is_none()))?, of_branch.unwrap_or(0))))
    }

    pub(super) fn pick(&mut self, branch: usize) {
        let stepper = self.stepper();
        if let Some(atlas) = stepper.atlas() {
            self.act(Action::Pick(atlas.spot_of(branch, stepper.main_path())));
        }
    }

    /// A line that has a branch opens it.
    pub(super) fn move_to_line(&mut self, line: u32) {
        let path = self.cursor().path;
        let stepper = self.stepper();
        let line = line.clamp(1, stepper.file(&path).map_or(1, |file| file.source.line_count()));
        let branches = stepper.atlas().map_or(&[][..], |atlas| &atlas.branches);
        let own = (0..branches.len()).filter(|&at| branches[at].is_on(&path, line));
        let is_open = stepper.landmark().is_some_and(|branch| branch.is_on(&path, line));
        match own.min_by_key(|&at| branches[at].rank()) {
            Some(branch) if !is_open => self.pick(branch),
            _ => self.bearings.line = Some(line_in(&path, line)),
        }
        self.bearings.row = None;
    }

    pub(super) fn move_to_row(&mut self, row: usize) {
        let (Some(atlas), Some((listing, _))) = (self.stepper().atlas(), self.assembly_place()) else { return };
        let row = row.min(listing.rows.len().saturating_sub(1));
        let place = listing.rows.get(row).and_then(|row| atlas.place_of(row)).unwrap_or_else(|| self.cursor());
        self.bearings.row = Some((listing.symbol.clone(), row));
        self.bearings.line = Some(place);
    }

    pub(super) fn next_branch(&mut self, by: isize) {
        let stepper = self.stepper();
        let order = stepper.roster(self.flipped_branches());
        let place = order.iter().position(|&branch| Some(branch) == stepper.trail.branch);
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
        let stepper = self.stepper();
        let (Some(atlas), Some(tag)) = (stepper.atlas(), stepper.trail.filter) else { return };
        let flipped = self.flipped_branches();
        let passes = |&at: &usize| has_tag(&atlas.branches[at], tag, flipped);
        match stepper.trail.branch.filter(passes).or(stepper.roster(flipped).into_iter().find(passes)) {
            Some(branch) if Some(branch) == stepper.trail.branch => {}
            Some(branch) => self.pick(branch),
            None => self.mention(format!("No branch is `{tag}` now")),
        }
    }

    pub(super) fn next_stop(&mut self, by: isize) {
        let stepper = self.stepper();
        let Some(last) = stepper.story().and_then(|story| story.stops.len().checked_sub(1)) else {
            return self.mention("There is no story with stops here");
        };
        let now = stepper.stop().map(|(at, _)| at);
        let next = now.map_or(0, |at| at.saturating_add_signed(by).min(last));
        if Some(next) == now {
            return self.mention(format!("This is the story's {} stop", if by > 0 { "last" } else { "first" }));
        }
        self.act(Action::Stop(next + 1));
    }

    pub(super) fn next_sort(&mut self) {
        let has_counts =
            self.stepper().atlas().is_some_and(|atlas| atlas.branches.iter().any(|it| it.counts.is_some()));
        let mut sorts = Sort::ALL.to_vec();
        sorts.retain(|&sort| sort != Sort::Heat || has_counts);
        self.act(Action::Sort(super::commands::cycled(&sorts, &self.stepper().trail.sort, 1)));
        self.focus(Pane::List);
    }

    /// The key of the remedy that is being shown applies it.
    pub(super) fn try_remedy(&mut self, at: usize) {
        if self.hides_remedies() {
            return self.mention("The remedies are hidden for now");
        }
        let is_shown = self.stepper().trail.remedy == Some(at);
        self.act(if is_shown { Action::Apply(at + 1) } else { Action::Remedy(at + 1) });
    }

    pub(super) fn open(&mut self) {
        if let Some(at) = self.stepper().trail.remedy {
            return self.try_remedy(at);
        }
        if self.is_live && self.work.is_none() && self.stepper().want().is_some() {
            return self.effects.push(Effect::Retry);
        }
        match self.pane {
            Pane::List if self.stepper().revision().is_some() => self.focus(Pane::Source),
            Pane::Source | Pane::Assembly => self.open_line(),
            _ => {}
        }
    }

    /// Opens the line's next branch, one that a call there brings in, or the file that it includes.
    fn open_line(&mut self) {
        let here = self.cursor();
        let stepper = self.stepper();
        let Some(atlas) = stepper.atlas() else { return };
        let found = atlas.on_line(&here.path, here.line);
        let after_the_open = found.iter().skip_while(|&&at| Some(at) != stepper.trail.branch).nth(1);
        if let Some(&branch) = after_the_open.or(found.first()) {
            let leaves = !atlas.branches[branch].is_on(&here.path, here.line);
            self.bearings.way_back.extend(leaves.then_some(here));
            return self.pick(branch);
        }
        let line = stepper.file(&here.path).map_or("", |file| file.source.line(here.line));
        let Some(name) = included_by(line) else { return self.mention("This line has no branch") };
        let Some(path) = stepper.compiled().files.keys().find(|path| std::path::Path::new(path).ends_with(name)) else {
            return self.mention(format!("None of the compiled code comes from {name}"));
        };
        let first = atlas.branches.iter().position(|branch| branch.location.path == *path);
        self.bearings.line = Some(line_in(path, 1));
        self.bearings.way_back.push(here);
        if let Some(branch) = first {
            self.pick(branch);
        }
    }

    /// From a header that was not entered by a line, the way out is the call that brings its branch in.
    fn way_out(&self) -> Option<Location> {
        let main = self.stepper().main_path();
        let mut calls = self.stepper().landmark().into_iter().flat_map(|branch| &branch.calls);
        let line = calls.find(|call| call.path == main).map_or(1, |call| call.line);
        (self.stepper().revision().is_some() && self.cursor().path != main).then(|| line_in(main, line))
    }

    /// Says whether there was a line to go back to.
    pub(super) fn go_back(&mut self) -> bool {
        let Some(place) = self.bearings.way_back.pop().or_else(|| self.way_out()) else { return false };
        self.bearings.line = Some(place);
        self.bearings.row = None;
        true
    }

    /// Takes in what the compiler has said.
    pub fn hear(&mut self, key: RevisionKey, fact: Fact) {
        let mut heard = self.recording.learn(key, fact.clone());
        if let Overlay::Editor(editor) = &mut self.overlay {
            heard = heard.and(editor.preview.learn(key, fact));
        }
        if let Err(error) = heard {
            self.complain(&error);
        }
        self.open_first_branch();
    }

    /// Once the file is compiled, opens the branch that was asked for, or else the one that matters most.
    fn open_first_branch(&mut self) {
        let stepper = self.recording.stepper();
        let Some(atlas) = stepper.atlas().filter(|_| stepper.spot().is_none()) else { return };
        let main = stepper.main_path();
        let moved_to = self.bearings.line.clone();
        let asked = self.bearings.opening.take();
        let spot = |place: &Location| Spot { path: Some(place.path.clone()), line: place.line, ..Spot::default() };
        let looked_at = moved_to.as_ref().map(spot);
        let near = looked_at.as_ref().or(asked.as_ref());
        let exact = near.and_then(|spot| atlas.find(spot, main));
        let Some(branch) = exact.or_else(|| atlas.nearest(near?, main)).or(stepper.trail.branch) else { return };
        let pick = Action::Pick(atlas.spot_of(branch, main));
        self.perform(pick);
        self.bearings.line = moved_to;
        if let Some(spot) = asked.filter(|_| exact.is_none() && looked_at.is_none()) {
            self.mention(format!("Line {} has no branch, so the nearest is open", spot.line));
        }
    }

    /// A source file has changed on disk. The choices that still apply are kept.
    pub fn file_changed(&mut self, path: &str, now: &Source) {
        let stepper = self.recording.stepper();
        let named = (path != stepper.main_path()).then(|| path.to_string());
        let edit = match stepper.file(path) {
            Some(old) if old.source.has_text(now.text()) => None,
            Some(old) => LineEdit::between(named, old.source.text(), now.text()),
            None => Some(LineEdit { path: named, line: 0, count: 0, text: now.text().into() }),
        };
        let Some(edit) = edit else { return };
        // The user stays where they were reading.
        let mut line = self.bearings.line.clone();
        if let Some(place) = line.as_mut().filter(|place| place.path == path) {
            place.line = edit.moved(place.line).min(now.line_count());
        }
        if self.perform(Action::Rewrite(edit)) {
            self.bearings.line = line;
            self.tell(format!("{path} changed and was reloaded; {} goes back", self.key_for(Command::Undo)));
        }
    }

    /// Takes an action that leads to another revision. `is_written` is None where no file differs there.
    pub fn files_changed(&mut self, action: Action, is_written: Option<bool>) {
        let applied = |advice: &Advice| match action {
            Action::Apply(number) => advice.remedies.get(number.checked_sub(1)?).cloned(),
            _ => None,
        };
        let remedy = self.own_stepper().advice().and_then(applied);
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
                let path = edit.path.unwrap_or_else(|| self.stepper().main_path().into());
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
        self.stepper().landmark().is_some_and(|branch| branch.form == Form::Branch)
    }
}

/// The name in `#include "name"` or `#include <name>`.
fn included_by(line: &str) -> Option<&str> {
    let rest = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?;
    rest.split(['"', '<', '>']).nth(1).map(|name| name.trim_start_matches("../").trim_start_matches("./"))
}

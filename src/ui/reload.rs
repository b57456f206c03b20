//! Carrying the user's work over to another version of the input: after a change on disk, or after a crash.
//!
//! An edit replaces a whole function. It is made again only where the file still has the function that it was made
//! on. Otherwise the file's newer text stands, and the edit is set aside.

use std::collections::BTreeMap;
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use super::Effect;
use super::app::App;
use super::keys::Command;
use super::state::{InputFile, Mode};
use crate::compile::LineEdit;
use crate::engine::{Document, Scenario};
use crate::session::Action;
use crate::text::plural;

/// A step of a session that ended without quitting.
#[derive(Clone, Debug, PartialEq)]
pub struct KeptStep {
    pub action: Action,
    /// For an edit: its `fingerprint`. None where that is not known, or the edit is saved in its source file.
    pub made_on: Option<u64>,
}

fn text_of<'d>(document: &'d Document, function: &str) -> Option<&'d str> {
    Some(document.source().slice(document.program().functions()[document.function_called(function)?].span))
}

impl App {
    /// Stands for the text that an edit is made on: that of its function, or else of its source file.
    pub fn fingerprint(&self, edit: &Action) -> Option<u64> {
        let text = match edit {
            Action::Edit { function, .. } => text_of(&self.workspace.file.last_read, function)?,
            Action::Rewrite(edit) => self.text_before(edit)?,
            _ => return None,
        };
        Some(xxh3_64(text.as_bytes()))
    }

    fn text_before(&self, edit: &LineEdit) -> Option<&str> {
        let session = self.workspace.recording.session();
        Some(session.file(edit.path.as_deref().unwrap_or(session.main_path()))?.source.text())
    }

    /// The input file now holds what `scenario` comes to, so its edits need no carrying.
    pub fn wrote_over_input(&mut self, scenario: &Scenario) {
        self.workspace.file.with_written_edits = scenario.document.clone();
    }

    /// Replaces the input, and makes again the edits that still fit. Gives how many those are, unless it is refused.
    fn swap_input(&mut self, text: String) -> Option<usize> {
        let scenario = self.workspace.recording.session().scenario.clone();
        let edited = scenario.document.clone();
        let old = if self.workspace.is_based_on_the_file(&scenario) {
            &self.workspace.file.with_written_edits
        } else {
            &scenario.unedited
        }
        .clone();
        if !self.act(Action::Reload(text)) {
            return None;
        }
        self.workspace.file = InputFile::holding(&self.workspace.recording.session().scenario);
        let new = self.workspace.file.last_read.clone();
        if Arc::ptr_eq(&old, &edited) {
            return Some(0);
        }
        let mut carried = 0;
        for function in old.all_functions().into_iter().map(|function| old.function_key(function)) {
            let [was, ours, theirs] = [&old, &edited, &new].map(|document| text_of(document, function));
            if ours == was || ours == theirs {
                continue;
            }
            let text = ours.unwrap_or_default().to_string();
            if theirs == was && self.act(Action::Edit { function: function.into(), text: text.clone() }) {
                carried += 1;
            } else {
                self.effects.push(Effect::SetAside { function: function.into(), text });
            }
        }
        // An edit can also rename a function, or add one.
        for function in edited.all_functions().into_iter().map(|function| edited.function_key(function)) {
            let text = text_of(&edited, function);
            if text_of(&old, function).is_none() && text_of(&new, function) != text {
                self.effects
                    .push(Effect::SetAside { function: function.into(), text: text.unwrap_or_default().into() });
            }
        }
        Some(carried)
    }

    /// The input has changed on disk. The choices and edits that still apply are kept.
    /// Says whether the screen now has the file's text.
    pub fn reload(&mut self, text: String) -> bool {
        let was_saved = !self.workspace.has_unsaved_code();
        let scenario = &self.workspace.recording.session().scenario;
        if text == scenario.unedited.source().text() {
            self.workspace.file = InputFile::holding(scenario);
            return true;
        }
        let Some(edits) = self.swap_input(text) else { return false };
        let choices =
            self.workspace.recording.session().entries().iter().filter(|entry| entry.result.choice.is_some()).count();
        let mut kept = plural(choices, "choice");
        if edits > 0 {
            kept += &format!(" and {}", plural(edits, "edit"));
        }
        let undo = self.key_for(Command::Undo);
        self.tell(format!("The file changed and was reloaded, with {kept} kept; {undo} goes back"));
        if was_saved {
            self.workspace.mark_saved();
        }
        true
    }

    /// Takes the steps of an unfinished session. Where `is_live`, the input is a file, which may have changed since.
    /// `is_unchanged` says that it has not, for the edits that do not say what they were made on.
    pub fn resume(&mut self, steps: Vec<KeptStep>, is_live: bool, is_unchanged: bool) {
        self.workspace.mode = Mode::Live;
        let mut misfits = BTreeMap::new();
        let mut standing = BTreeMap::new();
        let mut lost = 0;
        let mut unsaved = None;
        let is_source = self.session().is_on_source();
        let count = steps.len();
        for (KeptStep { action, made_on }, number) in steps.into_iter().zip(1..) {
            let is_last = number == count;
            let fits = made_on.map_or(is_unchanged, |_| made_on == self.fingerprint(&action));
            match action {
                Action::Expect(_) => {}
                Action::Rewrite(edit) if is_live => {
                    let is_in_file = self.text_before(&edit).is_some_and(|text| text.contains(&edit.text));
                    if is_last && (made_on.is_some() || !is_in_file) {
                        unsaved = Some((edit, fits));
                    }
                    self.act(Action::Set(Vec::new()));
                }
                // The files are the latest version already. This changes nothing, and takes its place for an undo.
                Action::Apply(_) | Action::Reload(_) if is_live && is_source => drop(self.act(Action::Set(Vec::new()))),
                // These only look at things, which need not have been compiled again yet.
                Action::Pick(_) | Action::Stop(_) | Action::Remedy(_) | Action::Step(_) | Action::Continue
                    if is_source =>
                {
                    self.act(action);
                }
                // The file is the latest version already. The step stays, as an undo may count on it.
                Action::Reload(_) if is_live => {
                    self.act(Action::Reload(self.workspace.file.last_read.source().text().into()));
                    misfits.append(&mut standing);
                }
                Action::Edit { function, text } => {
                    if (fits || !is_live) && self.act(Action::Edit { function: function.clone(), text: text.clone() }) {
                        misfits.remove(&function);
                        standing.insert(function, text);
                    } else if fits && is_last && self.resume_edit_of_function(&function, &text) {
                        standing.remove(&function);
                    } else {
                        // This changes nothing, and takes the edit's place for an undo.
                        self.act(Action::Set(Vec::new()));
                        misfits.insert(function, text);
                    }
                }
                other => lost += usize::from(!self.act(other)),
            }
        }
        match lost {
            0 => self.tell("Resumed"),
            _ => self.tell(format!("Resumed, without {} that the file no longer fits", plural(lost, "step"))),
        }
        if let Some((edit, fits)) = unsaved
            && !(fits && self.resume_edit(&edit))
        {
            misfits.insert(edit.path.unwrap_or_else(|| self.session().main_path().into()), edit.text);
        }
        let document = self.workspace.recording.session().scenario.document.clone();
        misfits.retain(|function, text| text_of(&document, function) != Some(text));
        self.effects.extend(misfits.into_iter().map(|(function, text)| Effect::SetAside { function, text }));
        self.effects.push(Effect::Resumed);
    }
}

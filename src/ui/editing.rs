//! Opening and leaving the editor. It closes only once its text is saved, or the user has given that up.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::Effect;
use super::app::App;
use super::state::{Confirm, Editor, Overlay, Subject};
use crate::compile::LineEdit;
use crate::model::Location;
use crate::session::Action;
use crate::text::{Diagnostic, Source};

impl App {
    /// What `e` edits: on source the file that the user is in, and else the current function.
    pub(super) fn subject(&self) -> Result<Subject, Diagnostic> {
        if self.session().is_on_source() {
            return Subject::of_file(self.session(), &self.cursor());
        }
        Subject::of_function(self.session())
    }

    pub(super) fn ask_to_edit(&mut self) {
        match self.subject() {
            Ok(subject) if self.workspace.is_live && subject.is_a_file() => self.effects.push(Effect::Edit(subject)),
            Ok(subject) => self.open_editor(subject),
            Err(error) => self.report_error(&error),
        }
    }

    pub fn open_editor(&mut self, subject: Subject) {
        match Editor::open(subject, self.session()) {
            Ok(editor) => self.overlay = Overlay::Editor(editor.into()),
            Err(error) => self.report_error(&error),
        }
    }

    /// Opens the editor on `text`, which is not saved. If it cannot open, the text is set aside.
    fn open_editor_with(&mut self, subject: Subject, text: &str) {
        let (key, line) = (subject.key.clone(), subject.line);
        let Ok(mut editor) = Editor::open(subject, self.workspace.own_session()) else {
            return self.effects.push(Effect::SetAside { function: key, text: text.into() });
        };
        editor.replace_text(text, line);
        editor.follow(self.workspace.own_session());
        if let Some(line) = editor.conflict().or(editor.error.as_ref().and_then(Diagnostic::line)) {
            editor.replace_text(text, line);
        }
        self.follow(editor.into());
    }

    /// Takes up an edit of a file that an earlier run left unsaved. Says whether it fits that file.
    pub(super) fn resume_edit(&mut self, edit: &LineEdit) -> bool {
        let session = self.workspace.own_session();
        let path = edit.path.as_deref().unwrap_or(session.main_path());
        let place = Location { path: path.into(), line: edit.line, column: 0 };
        let (Ok(subject), Some(file)) = (Subject::of_file(session, &place), session.file(path)) else { return false };
        let Ok(edited) = edit.made_on(&file.source) else { return false };
        self.open_editor_with(subject, edited.text());
        true
    }

    /// The same for a function, whose text need not parse. Says whether the input has that function.
    pub(super) fn resume_edit_of_function(&mut self, key: &str, text: &str) -> bool {
        let document = self.workspace.own_session().document();
        let Some(function) = document.function_called(key) else { return false };
        self.open_editor_with(Subject::of_function_at(document, function), text);
        true
    }

    /// Takes what the user's own editor left. Text that does not parse opens in ours, so that it is not lost.
    pub fn edited_outside(&mut self, subject: &Subject, text: &str) {
        let edit = subject.edit(&text.lines().collect::<Vec<_>>());
        if edit.is_some_and(|edit| !self.act(edit)) {
            self.open_editor_with(subject.clone(), text);
        }
    }

    /// The file that is being edited now holds `theirs`. The editor goes on with those changes beside the user's.
    pub fn merge_into_editor(&mut self, theirs: &Source) {
        let Overlay::Editor(editor) = &self.overlay else { return };
        let base = editor.subject.clone();
        let ours = base.with_lines(&editor.lines());
        let place = self.cursor();
        self.file_changed(&base.key, theirs);
        let subject = match Subject::of_file(self.workspace.own_session(), &place) {
            Ok(subject) => subject,
            Err(error) => return self.report_error(&error),
        };
        let (merged, advice) = match diffy::merge(&base.text, &ours, theirs.text()) {
            Ok(merged) => (merged, "The editor now has both changes; Esc saves them"),
            Err(marked) => (marked, "Both versions of some lines are marked here; keep what you want"),
        };
        self.open_editor_with(subject, &merged);
        self.warn(format!("{} changed on disk, so nothing was saved. {advice}", base.key));
    }

    pub(super) fn editor_key(&mut self, mut editor: Box<Editor>, key: KeyEvent) {
        let interrupts = (key.code, key.modifiers) == (KeyCode::Char('c'), KeyModifiers::CONTROL);
        if interrupts && editor.typed.is_some() {
            self.overlay = Overlay::Confirm(Confirm::Discard(editor));
        } else if interrupts || key.code == KeyCode::Esc {
            self.finish_edit(editor);
        } else if editor.text.press(key) {
            self.follow(editor);
        } else {
            self.overlay = Overlay::Editor(editor);
        }
    }

    pub(super) fn finish_edit(&mut self, mut editor: Box<Editor>) {
        if let Some(line) = editor.conflict() {
            self.warn(format!("Line {line} still has the mark of a conflict. Ctrl-C offers to discard your edit"));
        } else if editor.error.is_some() && !editor.is_warned {
            editor.is_warned = true;
            self.warn("This text does not parse. Esc again keeps the last text that did".into());
        } else if let Some(edit) = editor.good.as_ref().filter(|edit| self.changes_files(edit)) {
            // `files_changed` closes the editor, once the file is written.
            self.effects.push(Effect::Change(edit.clone()));
        } else {
            let is_a_function = !editor.subject.is_a_file();
            if editor.good.is_some_and(|edit| self.act(edit)) && is_a_function && !self.workspace.is_replaying() {
                self.act(Action::Continue);
            }
            return self.effects.push(Effect::Draft(None));
        }
        self.overlay = Overlay::Editor(editor);
    }

    /// Shows the editor, with the verdict and the journal following its text.
    pub(super) fn follow(&mut self, mut editor: Box<Editor>) {
        editor.follow(self.workspace.own_session());
        if !self.workspace.is_in_exercise() {
            self.effects.push(Effect::Draft(editor.typed.clone()));
        }
        self.overlay = Overlay::Editor(editor);
    }
}

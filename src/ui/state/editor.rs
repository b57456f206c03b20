//! Editing a source file or one function, with the forms and the walk following the text.

use similar::{Algorithm, DiffOp, capture_diff_slices};

use super::TextBox;
use super::text_box::MOST_LINES;
use crate::compile::LineEdit;
use crate::engine::Document;
use crate::model::Location;
use crate::session::{Action, Session};
use crate::text::Diagnostic;

/// What an edit is about.
#[derive(Clone, Debug, PartialEq)]
pub struct Subject {
    pub kind: Kind,
    /// The function's key, or the file's path.
    pub key: String,
    pub text: String,
    newline: &'static str,
    pub first_line: u32,
    /// The input line to start on.
    pub line: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Function,
    MainFile,
    Header,
}

impl Subject {
    /// The current decision's function, or else the first.
    pub fn of_function(session: &Session) -> Result<Self, Diagnostic> {
        let document = session.document();
        let result = session.focus.as_ref().map(|focus| &focus.result);
        let first = || session.scenario.scope.functions(document).ok()?.first().copied();
        let at = result.map(|result| result.function).or_else(first);
        let at = at.ok_or_else(|| Diagnostic::plain("there is no function to edit"))?;
        let subject = Self::of_function_at(document, at);
        Ok(Self { line: result.map_or(subject.line, |result| result.decision.line), ..subject })
    }

    pub fn of_function_at(document: &Document, at: usize) -> Self {
        let function = &document.program().functions()[at];
        Self {
            kind: Kind::Function,
            key: document.function_key(at).into(),
            text: document.source().slice(function.span).into(),
            newline: document.source().newline(),
            first_line: function.line,
            line: function.line,
        }
    }

    pub fn of_file(session: &Session, place: &Location) -> Result<Self, Diagnostic> {
        let file = session.file(&place.path).ok_or_else(|| Diagnostic::new(&place.path, "its text is not at hand"))?;
        Ok(Self {
            kind: if place.path == session.main_path() { Kind::MainFile } else { Kind::Header },
            key: place.path.clone(),
            text: file.source.text().into(),
            newline: file.source.newline(),
            first_line: 1,
            line: place.line,
        })
    }

    pub fn is_a_file(&self) -> bool {
        self.kind != Kind::Function
    }

    /// Its text with these lines. Each line that stays, or that takes another's place, has that one's line end.
    pub fn with_lines(&self, lines: &[&str]) -> String {
        let old: Vec<_> = self.text.lines().collect();
        let old_ends: Vec<_> =
            self.text.split_inclusive('\n').zip(&old).map(|(whole, it)| &whole[it.len()..]).collect();
        let mut ends = vec![self.newline; lines.len()];
        for step in capture_diff_slices(Algorithm::Myers, &old, lines) {
            if matches!(step, DiffOp::Equal { .. } | DiffOp::Replace { .. }) {
                for (old_row, row) in step.old_range().zip(step.new_range()) {
                    if !old_ends[old_row].is_empty() {
                        ends[row] = old_ends[old_row];
                    }
                }
            }
        }
        if let (Some(last), Some(&"") | None) = (ends.last_mut(), old_ends.last()) {
            *last = "";
        }
        lines.iter().zip(ends).flat_map(|(line, end)| [*line, end]).collect()
    }

    /// The edit that gives it these lines; None if it has them already.
    pub fn edit(&self, lines: &[&str]) -> Option<Action> {
        if self.text.lines().eq(lines.iter().copied()) {
            return None;
        }
        let text = self.with_lines(lines);
        match self.kind {
            Kind::Function => Some(Action::Edit { function: self.key.clone(), text }),
            Kind::MainFile => LineEdit::between(None, &self.text, &text).map(Action::Rewrite),
            Kind::Header => LineEdit::between(Some(self.key.clone()), &self.text, &text).map(Action::Rewrite),
        }
    }
}

pub struct Editor {
    pub subject: Subject,
    pub text: TextBox,
    /// The state with the last text that parsed.
    pub preview: Session,
    /// The edit that leads to `preview`, if the text differs.
    pub good: Option<Action>,
    /// The edit as it stands, whether it parses or not.
    pub typed: Option<Action>,
    pub error: Option<Diagnostic>,
    /// The user has been told that leaving now gives up the text that does not parse.
    pub is_warned: bool,
}

impl Editor {
    pub fn open(subject: Subject, session: &Session) -> Result<Self, Diagnostic> {
        let mut text = TextBox::new(&subject.text);
        if text.lines().len() > MOST_LINES {
            return Err(Diagnostic::plain(format!("this has over {MOST_LINES} lines: use your own editor")));
        }
        let row = subject.line.saturating_sub(subject.first_line) as usize;
        text.scroll_to(row.saturating_sub(3));
        text.go_to_row(row);
        if subject.is_a_file() {
            text.go_past_indentation();
        }
        let mut editor =
            Self { subject, text, preview: session.clone(), good: None, typed: None, error: None, is_warned: false };
        editor.follow(session);
        Ok(editor)
    }

    pub fn lines(&self) -> Vec<&str> {
        self.text.lines().iter().map(String::as_str).collect()
    }

    /// Puts `text` in place of all that it holds, with the cursor on this line of the input.
    pub fn replace_text(&mut self, text: &str, line: u32) {
        let row = line.saturating_sub(self.subject.first_line) as usize;
        self.text = TextBox::new(text);
        self.text.scroll_to(row.saturating_sub(3));
        self.text.go_to_row(row);
    }

    /// The line on which a merge has left a conflict that is not settled yet.
    pub fn conflict(&self) -> Option<u32> {
        let starts_conflict = |line: &str| line.starts_with("<<<<<<< ");
        if self.subject.text.lines().any(starts_conflict) {
            return None;
        }
        let row = self.lines().into_iter().position(starts_conflict)?;
        Some(self.subject.first_line + row as u32)
    }

    /// Judges the text as it now stands. `before` is the state without the edit.
    pub fn follow(&mut self, before: &Session) {
        let edit = self.subject.edit(&self.lines());
        self.is_warned = false;
        self.typed.clone_from(&edit);
        let mut preview = before.clone();
        self.error = edit.as_ref().and_then(|edit| preview.apply(edit).err());
        if self.error.is_none() {
            preview.taken = preview.focus.as_ref().map_or(0, |focus| focus.walk.steps_to_verdict());
            self.preview = preview;
            self.good = edit;
        }
    }
}

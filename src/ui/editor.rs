//! Editing a source file or one function, with the forms and the walk following the text.

use super::text_box::{MOST_LINES, TextBox};
use crate::model::Location;
use crate::session::{Action, LineEdit, Stepper};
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
    pub fn of_function(stepper: &Stepper) -> Result<Self, Diagnostic> {
        let document = stepper.document();
        let ruling = stepper.focus.as_ref().map(|focus| &focus.ruling);
        let first = || stepper.world.scope.functions(document).ok()?.first().copied();
        let at = ruling.map(|ruling| ruling.function).or_else(first);
        let at = at.ok_or_else(|| Diagnostic::plain("there is no function to edit"))?;
        let function = &document.program().functions()[at];
        Ok(Self {
            kind: Kind::Function,
            key: document.function_key(at).into(),
            text: document.source().slice(function.span).into(),
            newline: document.source().newline(),
            first_line: function.line,
            line: ruling.map_or(function.line, |ruling| ruling.decision.line),
        })
    }

    pub fn of_file(stepper: &Stepper, place: &Location) -> Result<Self, Diagnostic> {
        let file = stepper.file(&place.path).ok_or_else(|| Diagnostic::new(&place.path, "its text is not at hand"))?;
        let branches = stepper.atlas().into_iter().flat_map(|atlas| &atlas.branches);
        if branches.filter(|branch| branch.is_system).any(|branch| branch.location.path == place.path) {
            return Err(Diagnostic::new(&place.path, "this is one of the system's headers, so it is not edited here"));
        }
        Ok(Self {
            kind: if place.path == stepper.main_path() { Kind::MainFile } else { Kind::Header },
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

    /// The edit that gives it these lines, with the input's own line ends; None if it has them already.
    pub fn edit<'a>(&self, lines: impl Iterator<Item = &'a str> + Clone) -> Option<Action> {
        if !self.is_a_file() {
            let text = lines.clone().flat_map(|line| [line, self.newline]).collect();
            return (!lines.eq(self.text.lines())).then(|| Action::Edit { function: self.key.clone(), text });
        }
        // Lines that are not touched keep their own ends, even in a file that mixes them.
        let old: String = self.text.lines().flat_map(|line| [line, "\n"]).collect();
        let new: String = lines.flat_map(|line| [line, "\n"]).collect();
        let mut edit = LineEdit::between((self.kind == Kind::Header).then(|| self.key.clone()), &old, &new)?;
        let follows_an_open_line =
            !self.text.ends_with('\n') && edit.line > 1 && edit.line as usize > old.lines().count();
        if follows_an_open_line {
            edit.text.insert(0, '\n');
        }
        edit.text = edit.text.replace('\n', self.newline);
        Some(Action::Rewrite(edit))
    }
}

pub struct Editor {
    pub subject: Subject,
    pub text: TextBox,
    /// The state with the last text that parsed.
    pub preview: Stepper,
    /// The edit that leads to `preview`, if the text differs.
    pub good: Option<Action>,
    /// The edit as it stands, whether it parses or not.
    pub typed: Option<Action>,
    pub error: Option<Diagnostic>,
}

impl Editor {
    pub fn open(subject: Subject, stepper: &Stepper) -> Result<Self, Diagnostic> {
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
        let mut editor = Self { subject, text, preview: stepper.clone(), good: None, typed: None, error: None };
        editor.follow(stepper);
        Ok(editor)
    }

    /// Judges the text as it now stands. `before` is the state without the edit.
    pub fn follow(&mut self, before: &Stepper) {
        let lines = self.text.lines().iter().map(String::as_str);
        let edit = self.subject.edit(lines);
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

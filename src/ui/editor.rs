//! Editing one function, with the walk following the text.

use super::text_box::{MOST_LINES, TextBox};
use crate::session::{Action, Stepper};
use crate::text::Diagnostic;

/// The function that an edit is about.
#[derive(Clone, Debug, PartialEq)]
pub struct Subject {
    pub key: String,
    pub text: String,
    pub first_line: u32,
    /// The input line to start on.
    pub line: u32,
}

impl Subject {
    /// The current decision's function, or else the first.
    pub fn of(stepper: &Stepper) -> Result<Self, Diagnostic> {
        let (document, ruling) = (stepper.document(), stepper.focus.as_ref().map(|focus| &focus.ruling));
        let first = || stepper.world.scope.functions(document).ok()?.first().copied();
        let at = ruling.map(|ruling| ruling.function).or_else(first);
        let at = at.ok_or_else(|| Diagnostic::plain("there is no function to edit"))?;
        let function = &document.program().functions()[at];
        Ok(Self {
            key: document.function_key(at).into(),
            text: document.source().slice(function.span).into(),
            first_line: function.line,
            line: ruling.map_or(function.line, |ruling| ruling.decision.line),
        })
    }

    /// The edit that gives it these lines, with the input's own line ends; None if it has them already.
    pub fn edit<'a>(&self, lines: impl Iterator<Item = &'a str> + Clone, newline: &str) -> Option<Action> {
        let text = lines.clone().flat_map(|line| [line, newline]).collect();
        (!lines.eq(self.text.lines())).then(|| Action::Edit { function: self.key.clone(), text })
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
    pub fn open(stepper: &Stepper) -> Result<Self, Diagnostic> {
        let subject = Subject::of(stepper)?;
        let mut text = TextBox::new(&subject.text);
        if text.lines().len() > MOST_LINES {
            return Err(Diagnostic::plain(format!("this function has over {MOST_LINES} lines: use your own editor")));
        }
        let row = subject.line.saturating_sub(subject.first_line) as usize;
        text.scroll_to(row.saturating_sub(3));
        text.go_to_row(row);
        let mut editor = Self { subject, text, preview: stepper.clone(), good: None, typed: None, error: None };
        editor.follow(stepper);
        Ok(editor)
    }

    /// Judges the text as it now stands. `before` is the state without the edit.
    pub fn follow(&mut self, before: &Stepper) {
        let lines = self.text.lines().iter().map(String::as_str);
        let edit = self.subject.edit(lines, before.document().source().newline());
        self.typed.clone_from(&edit);
        let mut preview = before.clone();
        self.error = edit.as_ref().and_then(|edit| preview.apply(edit).err());
        if self.error.is_none() {
            preview.taken = preview.focus.as_ref().map_or(0, |focus| focus.walk.steps_to_verdict());
            (self.preview, self.good) = (preview, edit);
        }
    }
}

//! The editor, with the walk's totals and any error in its margin.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};

use super::canvas::{Canvas, row};
use super::walk::mark_role;
use crate::text::demangle;
use crate::ui::state::Editor;
use crate::ui::theme::Role;

impl Canvas<'_> {
    pub fn editor(&mut self, area: Rect, editor: &Editor) {
        let (look, first_line) = (self.look, editor.subject.first_line);
        let caption = if editor.error.is_some() {
            "the verdict is for the last good text"
        } else {
            "the verdict follows the text"
        };
        let inner = self.frame(area, &format!("Edit {}", demangle(&editor.subject.key)), self.dim(caption), true);
        let compile_error = editor.error.as_ref().map(|error| {
            let place = error.line().map(|line| format!("line {line}: ")).unwrap_or_default();
            self.wrapped(Role::Danger, &format!("✗ {place}{}", error.message()), inner.width)
        });
        let compile_error = compile_error.unwrap_or_default();
        let [body, bottom] = Layout::vertical([Fill(1), Length(compile_error.len().min(2) as u16)]).areas(inner);
        let digits = (first_line as usize + editor.text.lines().len()).to_string().len();
        let [margin, text] = Layout::horizontal([Length(digits as u16 + 6), Fill(1)]).areas(body);
        let top = editor.text.draw(text, self.buffer);
        self.put_all(bottom, compile_error);
        let steps = match (&editor.preview.focus, &editor.error) {
            (Some(focus), None) => &focus.walk.steps[..],
            _ => &[],
        };
        for index in 0..usize::from(margin.height).min(editor.text.lines().len().saturating_sub(top)) {
            let line = first_line + (top + index) as u32;
            let beside = match steps.iter().rfind(|step| step.line == line) {
                Some(step) => {
                    look.bold(if step.beyond { Role::Dim } else { mark_role(step.mark) }, format!("{:>5}", step.total))
                }
                None if editor.error.as_ref().is_some_and(|error| error.line() == Some(line)) => {
                    self.buffer.set_style(row(text, index), look.style(Role::Danger));
                    look.bold(Role::Danger, "    ✗")
                }
                None => look.span(Role::Dim, ""),
            };
            self.put(row(margin, index), vec![look.span(Role::Dim, format!("{line:>digits$}")), beside]);
        }
    }
}

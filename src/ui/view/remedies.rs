//! The remedies that the compiler has proved, and one of them in full.

use ratatui::layout::Rect;

use super::canvas::{Canvas, Spans, padded, row};
use crate::compile::remedy::is_for_the_link;
use crate::model::Form;
use crate::render::advice_view::RemedyView;
use crate::render::timing::measurement;
use crate::session::{TimedChange, View};
use crate::target::{form_of_opcode, split_mnemonic};
use crate::text::plural;
use crate::ui::keys::Command;
use crate::ui::state::Target;
use crate::ui::theme::Role;

const LINES_OF_CONTEXT: usize = 3;

impl Canvas<'_> {
    pub fn remedy_rows(&self, width: u16) -> u16 {
        self.remedy_lines(width.saturating_sub(4)).len().min(100) as u16
    }

    pub fn remedies(&mut self, area: Rect) {
        let is_shown = !self.mask.hides_remedies();
        // The remedies of a test that was merged give it a jump of its own.
        let mut remedies = self.app.session().advice().into_iter().flat_map(|advice| &advice.remedies);
        let leaves_a_jump = remedies.any(|remedy| remedy.form == Form::Branch);
        let title =
            if self.app.is_on_a_jump() && is_shown && !leaves_a_jump { "To remove the jump" } else { "To change it" };
        let inner = self.frame(area, title, Vec::new(), false);
        let columns = padded(inner).width;
        let advice = self.app.session().advice().filter(|advice| is_shown && !advice.remedies.is_empty());
        let Some(advice) = advice else {
            return self.put_all(padded(inner), self.short_remedy_lines(columns, inner.height));
        };
        let has_room = self.remedy_lines(columns).len() <= inner.height.into();
        let mut shown = 0;
        for (at, remedy) in advice.remedies.iter().enumerate() {
            for line in self.remedy_item(at, remedy, has_room, columns) {
                self.put(row(padded(inner), shown), line);
                self.targets.push((row(inner, shown), Target::Command(Command::Remedy(at))));
                shown += 1;
            }
        }
    }

    /// What was tried in vain can be long. Then it is only counted, and the Why pane has it all.
    fn short_remedy_lines(&self, columns: u16, rows: u16) -> Vec<Spans> {
        let lines = self.remedy_lines(columns);
        if lines.len() <= rows.into() {
            return lines;
        }
        let Some(advice) = self.app.session().advice() else { return lines };
        let text = match advice.tried.len() {
            0 => "No remedy. The Why pane says why.".into(),
            count => format!("No remedy, after {}. The Why pane lists them.", plural(count, "experiment")),
        };
        self.wrapped(Role::Dim, &text, columns)
    }

    pub fn remedy_lines(&self, columns: u16) -> Vec<Spans> {
        let session = self.app.session();
        match session.advice() {
            _ if session.open_branch().is_none() => Vec::new(),
            _ if self.mask.hides_remedies() => self.wrapped(Role::Dim, &self.app.hidden_text(), columns),
            None => self.wrapped(Role::Dim, &self.awaited("its remedies"), columns),
            Some(advice) if advice.remedies.is_empty() => {
                self.wrapped(Role::Dim, &format!("No remedy. {}", advice.no_remedy_text()), columns)
            }
            Some(advice) => advice
                .remedies
                .iter()
                .enumerate()
                .flat_map(|(at, it)| self.remedy_item(at, it, true, columns))
                .collect(),
        }
    }

    fn remedy_item(&self, at: usize, remedy: &RemedyView, with_outcome: bool, columns: u16) -> Vec<Spans> {
        let look = self.look;
        let key = look.bold(Role::Accent, format!("{:1} ", self.app.key_for(Command::Remedy(at))));
        let mut lines = self.hanging(vec![key], Role::Text, &remedy.name, columns);
        if with_outcome {
            let outcome = format!("compiled so, {}", remedy.outcome);
            lines.extend(self.hanging(vec![look.span(Role::Rewrite, "  ✓ ")], Role::Dim, &outcome, columns));
        }
        lines
    }

    /// The patch or the flags, what else they do, and the assembly's diff.
    pub fn remedy(&mut self, area: Rect) {
        let session = self.app.session();
        let (Some(at), Some(remedy)) = (session.remedy_position(), session.remedy()) else { return };
        let inner = self.main_frame(area, View::Code, &format!("Remedy {}", at + 1), "proved by compiling");
        let lines = self.remedy_body(remedy, padded(inner).width);
        let top = self.scrolled(true, 0, lines.len(), inner);
        self.put_all(padded(inner), lines.into_iter().skip(top));
    }

    pub fn remedy_body(&self, remedy: &RemedyView, columns: u16) -> Vec<Spans> {
        let (session, look) = (self.app.session(), self.look);
        let mut lines = self.wrapped(Role::Accent, &remedy.name, columns);
        if let Some(rewrite) = &remedy.rewrite {
            let file = session.file(&rewrite.path);
            for (number, new) in &rewrite.lines {
                let old = file.map_or("", |file| file.source.line(*number));
                for (sign, role, text) in [('-', Role::Danger, old), ('+', Role::Rewrite, new)] {
                    let lead = vec![look.span(Role::Dim, format!("{number} ")), look.bold(role, format!("{sign} "))];
                    lines.extend(self.hanging(lead, role, text.trim(), columns));
                }
            }
        }
        if !remedy.flags.is_empty() {
            lines.extend(self.hanging(
                self.dim(if remedy.flags.iter().any(|it| is_for_the_link(it)) {
                    "build with "
                } else {
                    "compile with "
                }),
                Role::Rewrite,
                &remedy.flags.join(" "),
                columns,
            ));
        }
        lines.extend(self.measured_lines(columns));
        lines.push(Vec::new());
        lines.extend(self.wrapped(Role::Text, &remedy.consequences(), columns));
        lines.extend([Vec::new(), vec![look.bold(Role::Dim, "The assembly")]]);
        let (earlier, from_the_branch) = remedy.diff.split_at(self.start_of_own_change(&remedy.diff));
        lines.extend(from_the_branch.iter().map(|line| self.diff_line(line)));
        if !earlier.is_empty() {
            lines.extend([Vec::new(), vec![look.bold(Role::Dim, "Earlier in the function")]]);
            lines.extend(earlier.iter().map(|line| self.diff_line(line)));
        }
        lines
    }

    /// A few lines before the one that takes away an instruction of the open branch, or before the select that replaces it.
    fn start_of_own_change(&self, diff: &[String]) -> usize {
        let session = self.app.session();
        let Some((table, branch)) = session.branch_table().zip(session.open_branch()) else { return 0 };
        let rows = table.code.iter().flat_map(|listing| &listing.rows);
        let of_the_branch: Vec<_> =
            rows.filter(|row| row.branch == Some(branch.id)).map(|row| row.text.as_str()).collect();
        let is_own = |line: &String| {
            line.strip_prefix('-')
                .is_some_and(|code| of_the_branch.iter().any(|row| row.split_whitespace().eq(code.split_whitespace())))
        };
        let Some(removal) = diff.iter().position(is_own) else { return 0 };
        let adds_a_select = |line: &String| {
            line.strip_prefix('+').is_some_and(|code| form_of_opcode(split_mnemonic(code.trim()).0) == Form::Select)
        };
        let selects = (0..diff.len()).filter(|&at| adds_a_select(&diff[at]));
        let start = selects.min_by_key(|at| at.abs_diff(removal)).map_or(removal, |select| select.min(removal));
        if start > 2 * LINES_OF_CONTEXT { start - LINES_OF_CONTEXT } else { 0 }
    }

    /// Empty unless the change on the screen has been timed.
    pub fn measured_lines(&self, columns: u16) -> Vec<Spans> {
        let session = self.app.session();
        let Some(timing) = TimedChange::of(session).timing(session) else { return Vec::new() };
        let role = if timing.is_faster() { Role::Rewrite } else { Role::Accent };
        self.wrapped(role, &format!("Measured against the program as built, {}.", measurement(&timing)), columns)
    }

    fn diff_line(&self, line: &str) -> Spans {
        let (sign, code) = line.split_at_checked(1).unwrap_or((" ", "…"));
        let role = match sign {
            "-" => Role::Danger,
            "+" => Role::Rewrite,
            _ => Role::Dim,
        };
        vec![self.look.span(role, format!("{sign} {code}"))]
    }
}

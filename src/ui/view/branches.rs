//! The list of a source file's branches, by their own text, under the names of their functions.

use ratatui::layout::Rect;

use super::canvas::{Canvas, Spans, blanks, folded, form_role, spread_whole};
use crate::compile::{BranchSummary, Divergence};
use crate::render::heat::percent;
use crate::render::names::short_name;
use crate::ui::state::{Pane, Target};
use crate::ui::theme::Role;

/// "950", "12k", "3M"
fn rounded(count: u64) -> String {
    let units = [(1_000_000_000, "G"), (1_000_000, "M"), (1_000, "k")];
    let (unit, letter) = units.into_iter().find(|&(unit, _)| count >= unit).unwrap_or((1, ""));
    format!("{}{letter}", count / unit)
}

impl Canvas<'_> {
    pub fn branches(&mut self, area: Rect) {
        let session = self.app.session();
        let Some(source) = session.source() else { return };
        let order = source.branch_list(self.app.flipped_branches());
        let place = order.iter().position(|&branch| Some(branch) == session.branch_position());
        let filter = source.filter.map(|tag| format!("{tag} · ")).unwrap_or_default();
        let caption = format!("{filter}by {} · {}/{}", source.sort.word(), place.map_or(0, |at| at + 1), order.len());
        let Some(branch_table) = session.branch_table() else {
            self.pane(area, Pane::List, "Branches", "");
            return;
        };
        let inner = self.pane(area, Pane::List, "Branches", &caption);
        // Each row is a branch, or the heading that stands before it.
        let mut rows = Vec::new();
        let is_under_one_heading = |&one: &usize, &other: &usize| {
            let [one, other] = [one, other].map(|at| &branch_table.branches[at]);
            one.function == other.function && one.location.path == other.location.path
        };
        for function in order.chunk_by(is_under_one_heading) {
            rows.push((function[0], true));
            rows.extend(function.iter().map(|&branch| (branch, false)));
        }
        let open = rows.iter().rposition(|&(branch, _)| Some(branch) == session.branch_position());
        let digits =
            branch_table.branches.iter().map(|branch| branch.location.line).max().unwrap_or(0).to_string().len();
        let columns = usize::from(inner.width);
        let entry = |canvas: &Self, index: usize| {
            let (at, is_heading) = rows[index];
            let branch = &branch_table.branches[at];
            let whole = if is_heading {
                folded(canvas.heading(branch), columns, &blanks(3))
            } else {
                canvas.branch_rows(branch, Some(index) == open, digits, columns)
            };
            (whole, Target::Branch(at))
        };
        let place = self.list(inner, rows.len(), open.unwrap_or(0), entry);
        if open.is_some() {
            self.highlight(place);
        }
    }

    fn heading(&self, branch: &BranchSummary) -> Spans {
        let path = &branch.location.path;
        let file = format!(" {} ›", path.rsplit('/').next().unwrap_or(path));
        vec![self.look.span(Role::Dim, file), self.look.bold(Role::Dim, format!(" {}", short_name(&branch.function)))]
    }

    fn branch_rows(&self, branch: &BranchSummary, is_open: bool, digits: usize, columns: usize) -> Vec<Spans> {
        let look = self.look;
        let is_hidden = self.mask.hides_branch(branch.id);
        let (role, form) =
            if is_hidden { (Role::Dim, "·") } else { (form_role(branch.form), branch.form.plain_word()) };
        let left = vec![
            look.bold(Role::Accent, if is_open { "▸" } else { " " }),
            look.span(Role::Dim, format!("{:>digits$} ", branch.location.line)),
            look.span(role, format!("{form:6} ")),
            if branch.text.is_empty() {
                look.span(Role::Dim, "(its source is not at hand)")
            } else {
                look.span(Role::Text, &branch.text)
            },
        ];
        let mut right = Vec::new();
        if branch.is_added() {
            right.push(look.span(Role::Dim, " added"));
        }
        if !branch.secrets.is_empty() && !is_hidden {
            right.push(look.bold(Role::Danger, " secret"));
        }
        right.extend(branch.share.map(|share| look.bold(Role::Number, format!(" {}", percent(share)))));
        right.extend(branch.runs().map(|runs| look.span(Role::Number, format!(" {}", rounded(runs)))));
        if branch.divergence == Some(Divergence::Divergent) && !is_hidden {
            right.push(look.span(Role::Unknown, " div"));
        }
        if branch.depth > 0 {
            right.push(look.span(Role::Dim, format!(" ↻{}", branch.depth)));
        }
        let is_flipped = self.app.flipped_branches().contains(&branch.id) && !is_hidden;
        right.push(look.bold(Role::Accent, if is_flipped { "⇄" } else { " " }));
        spread_whole(left, right, columns, &blanks(digits + 2))
    }
}

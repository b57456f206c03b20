//! The final assembly of the open branch's function, with the rows of the linked line marked.

use ratatui::layout::Rect;

use super::canvas::{Canvas, Spans, blanks, folded, spread_whole};
use crate::compile::{BranchTable, FinalListing, FinalRow};
use crate::model::Location;
use crate::render::names::name_within;
use crate::session::View;
use crate::ui::state::{Pane, Target};
use crate::ui::theme::Role;

/// From this width on, a row says which line it comes from.
const NARROWEST_WITH_LINES: u16 = 44;

const FOLD_INDENT: usize = 5;

impl Canvas<'_> {
    pub fn assembly_pane(&mut self, area: Rect) {
        let inner = self.pane(area, Pane::Assembly, "Assembly", &self.assembly_caption(area.width.saturating_sub(15)));
        self.assembly(inner);
    }

    pub fn assembly_tab(&mut self, area: Rect) {
        let inner = self.main_frame(area, View::Assembly, "Assembly", &self.assembly_caption(area.width / 2));
        self.assembly(inner);
    }

    /// A GPU kernel's registers and occupancy, and else the function's name.
    fn assembly_caption(&self, columns: u16) -> String {
        let Some((listing, _)) = self.app.assembly_place() else { return String::new() };
        let figures = listing.figures.iter().filter(|(name, _)| name != "code bytes");
        let mut parts: Vec<_> = figures.map(|(name, value)| format!("{name} {value}")).collect();
        parts.insert(0, name_within(&listing.symbol, columns.into()));
        while parts.len() > 1 && parts.join(" · ").chars().count() > columns.into() {
            parts.remove(0);
        }
        parts.join(" · ")
    }

    fn assembly(&mut self, inner: Rect) {
        let session = self.app.session();
        if session.revision().is_none() {
            return self.remark(inner, "The final assembly is shown for a source file.");
        }
        if self.mask.hides_anything() {
            return self.remark(inner, &self.app.hidden_text());
        }
        let Some(branch_table) = session.branch_table() else { return };
        let Some((listing, chosen)) = self.app.assembly_place() else {
            let is_in_session = !self.app.workspace.is_live && session.story().is_none();
            let remark = if is_in_session { self.awaited("this function") } else { "Its function has no code.".into() };
            return self.remark(inner, &remark);
        };
        let linked = self.app.linked_line();
        let entry = |canvas: &Self, at: usize| {
            (canvas.assembly_rows(branch_table, listing, at, &linked, inner.width), Target::AssemblyRow(at))
        };
        let place = self.list(inner, listing.rows.len(), chosen, entry);
        let is_own = |row: &FinalRow| row.branch.is_some() || branch_table.is_from(row, &linked);
        if listing.rows.get(chosen).is_some_and(is_own) || self.app.workspace.pane == Pane::Assembly {
            self.highlight(place);
        }
    }

    fn assembly_rows(
        &self,
        branch_table: &BranchTable,
        listing: &FinalListing,
        at: usize,
        linked: &Location,
        columns: u16,
    ) -> Vec<Spans> {
        let (look, row) = (self.look, &listing.rows[at]);
        if row.is_label() {
            return folded(vec![look.bold(Role::Text, format!(" {}", row.text))], columns.into(), &blanks(FOLD_INDENT));
        }
        let is_own = row.branch.is_some() && row.branch == self.app.session().open_branch().map(|branch| branch.id);
        let mut left = vec![
            look.span(Role::Accent, if branch_table.is_from(row, linked) { "▎" } else { " " }),
            look.bold(Role::Accent, if is_own { "▸ " } else { "  " }),
        ];
        left.extend(self.coloured(&row.text));
        let mut right = String::new();
        if columns >= NARROWEST_WITH_LINES {
            right.extend(listing.divergence_at(at).map(|divergence| format!(" {}", divergence.word())));
            right.extend(branch_table.place_of(row).map(|place| match place.path.rsplit('/').next() {
                Some(name) if place.path != linked.path => format!(" {name}:{} ", place.line),
                _ => format!(" {} ", place.line),
            }));
        }
        spread_whole(left, self.dim(&right), columns.into(), &blanks(FOLD_INDENT))
    }
}

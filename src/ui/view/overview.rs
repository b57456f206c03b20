//! A file's decisions by cause, near misses first.

use ratatui::layout::Rect;

use super::canvas::{Canvas, Spans, centred, row, spread, verdict_mark};
use super::decisions::outcome;
use crate::model::Decision;
use crate::session::{ByCause, Group, View};
use crate::text::{demangle, shorten};
use crate::ui::app::Target;
use crate::ui::theme::Role;

const BAR: usize = 10;

impl Canvas<'_> {
    /// The groups stay in sight, and the current one is listed below them.
    pub fn overview(&mut self, area: Rect) {
        let (stepper, look) = (self.app.stepper(), self.look);
        let inner = self.main_frame(area, View::Overview, "Overview", "by cause, near misses first");
        let ByCause { groups, order } = stepper.listed_by_cause();
        if self.app.hides_anything() {
            return self.remark(inner, &self.app.excuse());
        }
        if groups.is_empty() {
            return self.remark(inner, &self.why_no_walk());
        }
        let own = stepper.place().unwrap_or(0);
        let current = groups.partition_point(|group| group.places.end <= own);
        let largest = groups.iter().map(|group| group.places.len()).max().unwrap_or(1);
        let heads = Rect { height: (groups.len() as u16).min(inner.height / 2), ..inner };
        let top = centred(current, groups.len(), heads.height);
        for (index, group) in groups.iter().enumerate().skip(top).take(heads.height.into()) {
            self.put(row(heads, index - top), self.group_row(group, largest, index == current));
            self.targets.push((row(heads, index - top), Target::Entry(order[group.places.start])));
        }
        self.put(row(inner, heads.height.into()), vec![look.span(Role::Border, "─".repeat(inner.width.into()))]);
        let list = Rect { y: heads.bottom() + 1, height: inner.height.saturating_sub(heads.height + 1), ..inner };
        let members = &order[groups[current].places.clone()];
        let top = centred(own - groups[current].places.start, members.len(), list.height);
        self.scrollbar(list, top, members.len());
        for (index, &at) in members[top..].iter().take(list.height.into()).enumerate() {
            let (place, ruling) = (row(list, index), &stepper.entries[at].ruling);
            let (mark, role, words) = outcome(&stepper.entries[at]);
            let left = vec![
                look.bold(Role::Accent, if at == stepper.cursor { "▸" } else { " " }),
                look.bold(role, format!("{mark} ")),
                look.span(Role::Text, format!("{:7} ", self.name_of(&ruling.decision))),
                look.span(Role::Dim, demangle(stepper.document().function_name(ruling.function))),
            ];
            let miss =
                ruling.decision.excess.filter(|_| ruling.choice.is_none()).map(|excess| format!("over by {excess}"));
            self.put(
                place,
                spread(
                    left,
                    vec![look.span(role, format!(" {} ", miss.as_deref().unwrap_or(words)))],
                    list.width.into(),
                ),
            );
            self.targets.push((place, Target::Entry(at)));
            if at == stepper.cursor {
                self.highlight(place);
            }
        }
    }

    /// On source, its branch's line and text.
    fn name_of(&self, decision: &Decision) -> String {
        let Some(atlas) = self.app.stepper().atlas() else { return decision.site.to_string() };
        let branch = decision.branch().and_then(|id| atlas.position(id));
        format!("{:>4} {:32}", decision.line, shorten(branch.map_or("", |at| &atlas.branches[at].text), 32))
    }

    fn group_row(&self, group: &Group, largest: usize, is_current: bool) -> Spans {
        let (look, (mark, role), count) = (self.look, verdict_mark(group.verdict), group.places.len());
        let several = self.app.stepper().document().program().passes().len() > 1;
        let pass = if several { format!("{}: ", group.pass.name) } else { String::new() };
        vec![
            look.bold(Role::Accent, if is_current { "▸" } else { " " }),
            look.bold(role, format!("{mark} {:7} ", group.verdict.word())),
            look.bold(Role::Text, format!("{:13}{count:>5} ", group.cause.word)),
            look.span(role, format!("{:BAR$} ", "▄".repeat((count * BAR).div_ceil(largest)))),
            look.span(Role::Dim, pass + group.cause.meaning),
        ]
    }
}

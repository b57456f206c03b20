//! A file's decisions by cause, near misses first.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};

use super::canvas::{Canvas, Spans, centred, row, spread, verdict_mark, width_of};
use super::decisions::outcome;
use crate::model::Decision;
use crate::session::{ByCause, Group, View};
use crate::text::{demangle, shorten};
use crate::ui::state::Target;
use crate::ui::theme::Role;

const BAR: usize = 10;
const LEAST_CAUSE_COLUMNS: usize = 13;

impl Canvas<'_> {
    /// The groups stay in sight, and the current one is listed below them.
    pub fn overview(&mut self, area: Rect) {
        let (session, look) = (self.app.session(), self.look);
        let inner = self.main_frame(area, View::Overview, "Overview", "by cause, near misses first");
        if self.mask.hides_anything() {
            return self.remark(inner, &self.app.hidden_text());
        }
        if self.app.is_deciding() {
            return self.remark(inner, "Deciding the whole file…");
        }
        let ByCause { groups, order } = session.listed_by_cause();
        if groups.is_empty() {
            return self.remark(inner, &self.why_no_walk());
        }
        let place = session.place().unwrap_or(0);
        let cursor = session.cursor();
        let current = groups.partition_point(|group| group.places.end <= place);
        let largest = groups.iter().map(|group| group.places.len()).max().unwrap_or(1);
        let cause_columns = groups.iter().map(|group| group.cause.word.len()).fold(LEAST_CAUSE_COLUMNS, usize::max);
        let heads = Rect { height: (groups.len() as u16).min(inner.height / 2), ..inner };
        let top = centred(current, groups.len(), heads.height);
        let fits =
            |group: &Group| width_of(&self.group_row(group, largest, cause_columns, false)) <= inner.width.into();
        let has_room_for_meanings = groups.iter().all(fits);
        for (index, group) in groups.iter().enumerate().skip(top).take(heads.height.into()) {
            let mut spans = self.group_row(group, largest, cause_columns, index == current);
            if !has_room_for_meanings {
                spans.pop();
            }
            self.put(row(heads, index - top), spans);
            self.targets.push((row(heads, index - top), Target::Entry(order[group.places.start])));
        }
        let mut between = vec![vec![look.span(Role::Border, "─".repeat(inner.width.into()))]];
        if !has_room_for_meanings {
            between.extend(self.hanging(self.dim(" "), Role::Dim, &self.meaning(&groups[current]), inner.width));
        }
        let [_, rule, list] =
            Layout::vertical([Length(heads.height), Length(between.len() as u16), Fill(1)]).areas(inner);
        self.put_all(rule, between);
        let members = &order[groups[current].places.clone()];
        let top = centred(place - groups[current].places.start, members.len(), list.height);
        self.scrollbar(list, top, members.len());
        for (index, &at) in members[top..].iter().take(list.height.into()).enumerate() {
            let (place, result) = (row(list, index), &session.entries()[at].result);
            let (mark, role, words) = outcome(result);
            let left = vec![
                look.bold(Role::Accent, if at == cursor { "▸" } else { " " }),
                look.bold(role, format!("{mark} ")),
                look.span(Role::Text, format!("{:7} ", self.name_of(&result.decision, usize::from(list.width) / 2))),
                look.span(Role::Dim, demangle(session.document().function_name(result.function))),
            ];
            let miss = match (result.decision.excess, result.choice) {
                (Some(excess), None) => Some(format!("over by {excess}")),
                _ => None,
            };
            self.put(
                place,
                spread(
                    left,
                    vec![look.span(role, format!(" {} ", miss.as_deref().unwrap_or(words)))],
                    list.width.into(),
                ),
            );
            self.targets.push((place, Target::Entry(at)));
            if at == cursor {
                self.highlight(place);
            }
        }
    }

    /// On source, its line and the text of its branch, or else of that line.
    fn name_of(&self, decision: &Decision, columns: usize) -> String {
        let session = self.app.session();
        let Some(branch_table) = session.branch_table() else { return decision.site.to_string() };
        let text = match decision.branch().and_then(|id| branch_table.position(id)) {
            Some(at) => &branch_table.branches[at].text,
            None => {
                let file = session.file(session.document().path_of(decision));
                file.map_or("", |file| file.source.line(decision.line).trim())
            }
        };
        format!("{:>4} {:columns$}", decision.line, shorten(text, columns))
    }

    fn meaning(&self, group: &Group) -> String {
        let has_several = self.app.session().document().program().passes().len() > 1;
        let pass = if has_several { format!("{}: ", group.pass.name) } else { String::new() };
        pass + group.cause.meaning
    }

    /// Its last span is the cause's meaning.
    fn group_row(&self, group: &Group, largest: usize, cause_columns: usize, is_current: bool) -> Spans {
        let (look, (mark, role), count) = (self.look, verdict_mark(group.verdict), group.places.len());
        vec![
            look.bold(Role::Accent, if is_current { "▸" } else { " " }),
            look.bold(role, format!("{mark} {:7} ", group.verdict.word())),
            look.bold(Role::Text, format!("{:cause_columns$}{count:>5} ", group.cause.word)),
            look.span(role, format!("{:BAR$} ", "▄".repeat((count * BAR).div_ceil(largest)))),
            look.span(Role::Dim, self.meaning(group)),
        ]
    }
}

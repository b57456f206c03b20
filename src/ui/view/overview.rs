//! A file's decisions by cause, near misses first.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};

use super::canvas::{Canvas, Spans, blanks, centred, row, spread_whole, verdict_mark, width_of};
use super::decisions::outcome;
use crate::model::Decision;
use crate::render::names::{file_name, short_name};
use crate::session::{ByCause, Group, View};
use crate::text::shorten;
use crate::ui::state::Target;
use crate::ui::theme::Role;

const BAR: usize = 10;
const LEAST_CAUSE_COLUMNS: usize = 13;
const TEXT_INDENT: usize = 8;
const LONGEST_TEXT: usize = 200;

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
        let current = groups.partition_point(|group| group.places.end <= place);
        let largest = groups.iter().map(|group| group.places.len()).max().unwrap_or(1);
        let cause_columns = groups.iter().map(|group| group.cause.word.len()).fold(LEAST_CAUSE_COLUMNS, usize::max);
        let heads = Rect { height: (groups.len() as u16).min(inner.height / 2), ..inner };
        let top = centred(current, groups.len(), heads.height);
        let group_row = |(index, group)| self.group_row(group, largest, cause_columns, index == current);
        let rows: Vec<_> = groups.iter().enumerate().map(group_row).collect();
        let has_room_for_meanings = rows.iter().all(|spans| width_of(spans) <= inner.width.into());
        for (index, (group, mut spans)) in groups.iter().zip(rows).enumerate().skip(top).take(heads.height.into()) {
            if !has_room_for_meanings {
                spans.pop();
                spans.push(look.span(Role::Dim, group.pass.name));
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
        let entry = |canvas: &Self, index: usize| {
            (canvas.member_rows(members[index], list.width.into()), Target::Entry(members[index]))
        };
        let place = self.list(list, members.len(), place - groups[current].places.start, entry);
        self.highlight(place);
    }

    fn member_rows(&self, at: usize, columns: usize) -> Vec<Spans> {
        let (session, look) = (self.app.session(), self.look);
        let result = &session.entries()[at].result;
        let (mark, role, words) = outcome(result);
        let words = match (result.decision.excess, result.choice) {
            (Some(excess), None) => format!("over by {excess}"),
            _ => words.into(),
        };
        let function = short_name(session.document().function_name(result.function));
        let left = vec![
            look.bold(Role::Accent, if at == session.cursor() { "▸" } else { " " }),
            look.bold(role, format!("{mark} ")),
            look.span(Role::Text, format!("{:7} ", self.name_of(&result.decision, columns * 2 / 5))),
            look.span(Role::Dim, function),
        ];
        spread_whole(left, vec![look.span(role, format!(" {words} "))], columns, &blanks(TEXT_INDENT))
    }

    /// On source, its line and the text of its branch, or else of that line. The text is padded to `columns`.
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
        let text = match text {
            "" => format!("(in {})", file_name(session.document().path_of(decision))).into(),
            _ => shorten(text, LONGEST_TEXT),
        };
        format!("{:>4} {text:columns$}", decision.line)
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

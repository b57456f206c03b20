//! Two models walking the same code, under the verdict of every release.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Margin, Rect};

use super::canvas::{Canvas, blanks, centred, row, spread_whole, verdict_mark};
use super::walk::mark_role;
use crate::model::Step;
use crate::session::{Comparison, Focus};
use crate::ui::state::Findings;
use crate::ui::theme::Role;

impl Canvas<'_> {
    pub fn compare(&mut self, area: Rect) {
        let (session, look) = (self.app.session(), self.look);
        let Some((inner, focus)) = self.main_pane(area, "Compare", ":compare RELEASE or MODEL") else { return };
        let Some((_, Findings::Comparison(comparison))) = self.app.tab_data() else {
            return self.lacking_findings(inner, "Deciding it under every release…");
        };
        let Comparison { by_release: releases, rival, other } = &**comparison;
        let inner = inner.inner(Margin::new(1, 0));
        let cell = |&(release, verdict): &(u8, _)| {
            let (mark, role) = Option::map_or(verdict, ("·", Role::Dim), verdict_mark);
            [
                look.span(
                    if release == session.scenario.settings.release { Role::Accent } else { Role::Dim },
                    format!(" {release}"),
                ),
                look.bold(role, mark),
            ]
        };
        self.put(
            row(inner, 0),
            std::iter::once(look.span(Role::Text, "LLVM")).chain(releases.iter().flat_map(cell)).collect(),
        );
        let below = Rect { y: inner.y + 1 + u16::from(inner.height > 14), ..inner }.intersection(inner);
        let [left, _, right] = Layout::horizontal([Fill(1), Length(2), Fill(1)]).areas(below);
        self.one_walk(left, "now", &focus, session.taken);
        match other {
            Some(other) => {
                let taken = if session.taken >= focus.walk.steps_to_verdict() {
                    session.taken.max(other.walk.steps_to_verdict())
                } else {
                    session.taken
                };
                self.one_walk(
                    right,
                    &if rival.parse::<u8>().is_ok() { format!("LLVM {rival}") } else { "other".into() },
                    other,
                    taken,
                );
            }
            None => self.remark(right, &format!("Under {rival} this is no candidate.")),
        }
    }

    fn one_walk(&mut self, area: Rect, name: &str, focus: &Focus, taken: usize) {
        let (look, decision, walk) = (self.look, &focus.result.decision, &focus.walk);
        let ((mark, role), limit) =
            (verdict_mark(decision.verdict), walk.limit.map(|limit| format!(" of {limit}")).unwrap_or_default());
        let heading = vec![
            look.bold(role, format!("{mark} {}", decision.verdict.word())),
            look.bold(Role::Text, format!(" {name}: {}", decision.model.name)),
        ];
        let total = vec![look.bold(Role::Text, format!(" {}{limit}", walk.total_after(taken)))];
        let mut lines = spread_whole(heading, total, area.width.into(), &blanks(2));
        lines.extend(
            self.wrapped(Role::Dim, &format!("{}.", focus.reason), area.width)
                .into_iter()
                .chain(std::iter::repeat(Vec::new()))
                .take(usize::from(area.height / 2).saturating_sub(1).clamp(2, 5)),
        );
        let room = area.height.saturating_sub(lines.len() as u16);
        let step = |(at, step): (usize, &Step)| {
            let total = if at < taken {
                look.bold(if step.beyond { Role::Dim } else { mark_role(step.mark) }, format!(" {:>4}", step.total))
            } else {
                look.span(Role::Dim, "    ·")
            };
            let left = [
                vec![look.bold(Role::Accent, if at + 1 == taken { "▶" } else { " " })],
                self.coloured(&(focus.scene.before.brief)(&step.text)),
            ];
            spread_whole(left.concat(), vec![total], area.width.into(), &blanks(3))
        };
        let first = centred(taken, walk.steps.len(), room);
        let steps: Vec<_> = walk.steps.iter().enumerate().skip(first).take(room.into()).map(step).collect();
        let up_to_the_current: usize = steps.iter().take(taken.saturating_sub(first)).map(Vec::len).sum();
        lines.extend(steps.into_iter().flatten().skip(up_to_the_current.saturating_sub(room.into())));
        self.put_all(area, lines);
    }
}

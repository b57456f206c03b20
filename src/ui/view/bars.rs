//! The rows round the panes: the header, where the code came from, and the footer.

use ratatui::layout::{Margin, Rect};

use super::canvas::{Canvas, Spans, fit, spread, width_of};
use crate::model::Verdict;
use crate::render::names::{file_name, name_within};
use crate::render::text::flags_within;
use crate::ui::keymap::Hint;
use crate::ui::keys::Command;
use crate::ui::state::{Overlay, Target};
use crate::ui::theme::Role;

/// The header's other parts give way before a function's name has less room than this.
const SHORTEST_NAME: usize = 20;

impl Canvas<'_> {
    pub fn too_small(&mut self, area: Rect, (columns, rows): (u16, u16)) {
        self.put_all(
            area,
            self.wrapped(Role::Text, &format!("Make the window {columns}x{rows} or larger"), area.width),
        );
    }

    pub fn header(&mut self, mut area: Rect) {
        let (app, look) = (self.app, self.look);
        if self.has_tabs_in_header {
            let width = self.tabs_width();
            area.width -= width + 1;
            self.tabs(Rect { x: area.right(), width, ..area }, app.session().view);
        }
        let mut right = vec![look.span(Role::Text, " ")];
        if app.is_catching_up() {
            right.push(look.span(Role::Accent, " ⇄ deciding the rest"));
        } else if let Some(work) = &app.workspace.work {
            right.push(look.span(Role::Accent, format!(" {work}")));
        }
        if app.record_path.is_some() && app.workspace.lesson().is_none() {
            right.push(look.bold(Role::Danger, " ● rec"));
        } else if app.workspace.is_unsaved() {
            right.push(look.span(Role::Keep, " unsaved"));
        }
        right.push(look.span(Role::Text, " "));
        let room = usize::from(area.width).saturating_sub(width_of(&right));
        self.put(area, spread(self.whereabouts(room), right, area.width.into()));
    }

    fn whereabouts(&self, columns: usize) -> Spans {
        let (session, look) = (self.app.session(), self.look);
        let name = self.app.workspace.lesson().map_or(file_name(session.main_path()), |it| &it.timeline.script.title);
        let mut spans = vec![look.bold(Role::Accent, format!(" {name}"))];
        let arrow = look.span(Role::Dim, " › ");
        let mut after = Vec::new();
        let function = match (session.open_branch(), &session.focus) {
            (Some(branch), _) => branch.function.as_str(),
            (None, Some(focus)) => {
                let decision = &focus.result.decision;
                let mut place = format!("  {}", decision.pass.name);
                if !self.app.is_deciding() {
                    place += &format!(" · {} of {}", session.place().unwrap_or(0) + 1, session.order().len());
                }
                after =
                    vec![arrow.clone(), look.bold(Role::Text, decision.block.as_str()), look.span(Role::Dim, place)];
                session.document().function_name(focus.result.function)
            }
            (None, None) => return spans,
        };
        spans.push(arrow);
        let room = columns.saturating_sub(width_of(&spans) + width_of(&after));
        spans.push(look.bold(Role::Text, name_within(function, room.max(SHORTEST_NAME))));
        [spans, after].concat()
    }

    /// On the bottom border: the compiler and the processor, and the remedies if they have no pane.
    pub fn provenance(&mut self, body: Rect, names_remedies: bool) {
        let look = self.look;
        let border = Rect { y: body.bottom().saturating_sub(1), height: 1, ..body.inner(Margin::new(1, 0)) };
        let mut right = Vec::new();
        let remedies = self.app.session().advice().map_or(0, |advice| advice.remedies.len());
        if names_remedies && self.app.offers(Command::Remedy(0)) && self.app.workspace.lesson().is_none() {
            let words = format!("✓ {remedies} {} proved", if remedies == 1 { "remedy" } else { "remedies" });
            right.push(look.bold(Role::Rewrite, words));
        }
        let room = usize::from(border.width).saturating_sub(width_of(&right) + 3).min(usize::from(border.width));
        let mut left = self.compiler_and_target(room);
        if !left.is_empty() {
            left = fit(left, room);
            left.push(look.span(Role::Dim, " "));
        }
        self.caption(border, right, 0);
        self.put(border, left);
    }

    fn compiler_and_target(&self, columns: usize) -> Spans {
        let (session, look) = (self.app.session(), self.look);
        let settings = &session.scenario.settings;
        let decision = session.focus.as_ref().map(|focus| &focus.result.decision);
        let rules = match decision.filter(|decision| settings.models.contains_key(decision.pass.name)) {
            Some(decision) => format!("model {}", decision.model.name),
            None => format!("LLVM {}", settings.release),
        };
        let (words, origin) = match (session.branch_table(), &session.focus) {
            (Some(branch_table), _) => {
                let what_if =
                    if session.scenario.is_what_if() { format!(" · what-if under {rules}") } else { String::new() };
                (format!("{} · {}{what_if}", branch_table.compiler, branch_table.target), String::new())
            }
            (None, Some(focus)) => {
                let target = session.document().program().target(focus.result.function, settings);
                (format!("{rules} · {}", target.name.as_deref().unwrap_or("target")), target.origin)
            }
            (None, None) => return Vec::new(),
        };
        let mut spans = vec![look.span(Role::Text, format!(" {words}"))];
        let verdict = decision.map(|decision| decision.verdict).filter(|&verdict| verdict != Verdict::Unknown);
        if let (Some(verdict), Some((compiler, real))) = (verdict, self.app.real_verdict()) {
            let tool = compiler.split(' ').next().unwrap_or(compiler);
            spans.push(match real.bears_out(verdict) {
                true => look.span(Role::Rewrite, format!(" ✓ {tool} agrees")),
                false => look.bold(Role::Danger, format!(" ✗ {tool} differs")),
            });
        }
        let room = columns.saturating_sub(width_of(&spans) + 1);
        let detail = session.branch_table().map_or(origin, |table| flags_within(&table.flags, room));
        if !detail.is_empty() && detail.chars().count() <= room {
            spans.push(look.span(Role::Dim, format!(" {detail}")));
        }
        spans
    }

    pub fn hints(&self, hints: &[(&str, &str)]) -> Spans {
        let hint = |(keys, words): &(&str, &str)| {
            [self.look.bold(Role::Accent, format!(" {keys}")), self.look.span(Role::Dim, format!(" {words} "))]
        };
        hints.iter().flat_map(hint).collect()
    }

    pub fn footer(&mut self, area: Rect) {
        let [open, back] = [Command::Open, Command::Back].map(|command| self.app.key_for(command));
        let hints: &[(&str, &str)] = match &self.app.overlay {
            Overlay::None if self.app.session().remedy().is_some() && !self.app.workspace.is_replaying() => {
                &[(&open, "apply it"), ("↓/↑", "scroll"), (&back, "back")]
            }
            Overlay::None if !self.app.presenting => return self.key_hints(area),
            Overlay::Editor(editor) => {
                let done = if editor.subject.is_a_file() && self.app.workspace.is_live { "save" } else { "done" };
                &[
                    ("Esc", done),
                    ("^C", "discard"),
                    ("^U/^R", "undo/redo"),
                    ("^K", "cut to the line's end"),
                    ("^Y", "paste"),
                ]
            }
            Overlay::Help | Overlay::Glossary | Overlay::Page(..) => &[("↓/↑", "scroll"), ("any other key", "closes")],
            Overlay::Steps(_) => &[
                ("↓/↑", "choose"),
                ("Enter", "reword"),
                ("J/K", "move"),
                ("d", "delete"),
                ("c", "chapter"),
                ("Esc", "close"),
            ],
            Overlay::Menu(_) => &[("↓/↑", "choose"), ("Enter", "open"), ("Esc", "close"), ("q", "quit")],
            Overlay::None | Overlay::Prompt(_) | Overlay::Confirm(_) => &[],
        };
        self.put(area, self.hints(hints));
    }

    fn key_hints(&mut self, area: Rect) {
        let mut hints = self.app.keys.footer(self.app.workspace.is_replaying(), self.look.ascii);
        hints.retain(|hint| self.app.offers(hint.command));
        if self.app.workspace.work.is_some() {
            hints.push(Hint {
                keys: self.app.key_for(Command::Back),
                words: "cancel",
                rank: 2,
                command: Command::Back,
            });
        }
        let width = |canvas: &Self, hint: &Hint| width_of(&canvas.hints(&[(&hint.keys, hint.words)]));
        while hints.iter().map(|hint| width(self, hint)).sum::<usize>() > area.width.into() {
            let Some((least, _)) = hints.iter().enumerate().max_by_key(|(_, hint)| hint.rank) else { break };
            hints.remove(least);
        }
        let mut x = area.x;
        for hint in &hints {
            let place = Rect { x, width: width(self, hint) as u16, ..area };
            self.targets.push((place, Target::Command(hint.command)));
            self.put(place, self.hints(&[(&hint.keys, hint.words)]));
            x = place.right();
        }
    }
}

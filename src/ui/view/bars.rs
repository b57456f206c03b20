//! The rows round the panes: header, narration, timeline and footer.

use ratatui::layout::{Margin, Rect};
use ratatui::style::Modifier;

use super::canvas::{Canvas, Spans, spread, width_of};
use crate::model::Verdict;
use crate::session::Action;
use crate::text::demangle;
use crate::ui::app::{Overlay, Target};
use crate::ui::keys::BINDINGS;
use crate::ui::theme::Role;

impl Canvas<'_> {
    pub fn too_small(&mut self, area: Rect, (columns, rows): (u16, u16)) {
        self.put_all(
            area,
            self.wrapped(Role::Text, &format!("Make the window {columns}x{rows} or larger"), area.width),
        );
    }

    pub fn header(&mut self, area: Rect) {
        let (app, look, stepper) = (self.app, self.look, self.app.stepper());
        let name = stepper.document().source().name();
        let name =
            app.player.as_ref().map_or(name.rsplit('/').next().unwrap_or(name), |player| &player.timeline.script.title);
        let (mut left, mut right) =
            (vec![look.bold(Role::Accent, format!(" {name}"))], vec![look.span(Role::Text, "  ")]);
        if let Some(focus) = &stepper.focus {
            let (decision, order, place) = (&focus.ruling.decision, stepper.order(), stepper.place().unwrap_or(0));
            for part in [&*demangle(stepper.document().function_name(focus.ruling.function)), &decision.block] {
                left.extend([
                    look.span(Role::Dim, " › "),
                    look.bold(Role::Text, crate::text::shorten(part, usize::from(area.width) / 3)),
                ]);
            }
            right.extend(app.real_verdict().filter(|_| decision.verdict != Verdict::Unknown).map(
                |(compiler, real)| {
                    let tool = compiler.split(' ').next().unwrap_or(compiler);
                    if real.bears_out(decision.verdict) {
                        look.span(Role::Rewrite, format!("✓ {tool} agrees  "))
                    } else {
                        look.bold(Role::Danger, format!("✗ {tool} differs  "))
                    }
                },
            ));
            right.push(look.span(Role::Text, decision.pass.name));
            right.push(look.span(Role::Dim, format!(" · {} of {}", place + 1, order.len())));
        }
        if app.record_path.is_some() && app.player.is_none() {
            right.push(look.bold(Role::Danger, " ● rec"));
        } else if app.is_unsaved() {
            right.push(look.span(Role::Keep, " · unsaved"));
        }
        right.push(look.span(Role::Text, " "));
        self.put(area, spread(left, right, area.width.into()));
    }

    /// The processor and the release, on the bottom border of the main pane.
    pub fn provenance(&mut self, pane: Rect) {
        let stepper = self.app.stepper();
        let Some(focus) = &stepper.focus else { return };
        let (settings, decision) = (&stepper.world.settings, &focus.ruling.decision);
        let target = stepper.document().program().target(focus.ruling.function, settings);
        let release = match settings.models.contains_key(decision.pass.name) {
            true => format!("model {}", decision.model.name),
            false => format!("LLVM {}", settings.release),
        };
        let border =
            Rect { y: pane.bottom().saturating_sub(1), height: 1, ..pane.inner(Margin::new(1, 0)) }.intersection(pane);
        let name = self.look.span(Role::Text, format!(" {release} · {} ", target.name.as_deref().unwrap_or("target")));
        self.put(border, vec![name, self.look.span(Role::Dim, format!("{} ", target.origin))]);
    }

    fn narration_lines(&self, columns: u16) -> Vec<Spans> {
        let stepper = self.app.stepper();
        let text = stepper.question.as_ref().map_or(&stepper.narration, |question| &question.text);
        self.wrapped(Role::Text, text, columns.saturating_sub(4).min(if self.app.presenting { 72 } else { 120 }))
    }

    pub fn narration_height(&self, screen: Rect) -> u16 {
        let lines = self.narration_lines(screen.width).len() as u16;
        let spaced = if self.app.presenting { 2 * lines + 3 } else { lines + 2 };
        match lines {
            0 => 0,
            _ if spaced <= screen.height / 3 => spaced,
            _ => (lines + 2).min(screen.height / 3),
        }
    }

    pub fn narration(&mut self, area: Rect) {
        if area.is_empty() {
            return;
        }
        let title = if self.app.stepper().question.is_some() { "Your turn" } else { "Note" };
        let inner = self.frame(area, title, "", self.app.player.is_some()).inner(Margin::new(1, 0));
        let lines = self.narration_lines(area.width);
        if !self.app.presenting {
            return self.put_all(inner, lines);
        }
        let gap = usize::from(usize::from(inner.height) > 2 * lines.len());
        let margin =
            usize::from(inner.width).saturating_sub(lines.iter().map(|line| width_of(line)).max().unwrap_or(0)) / 2;
        let inner = inner.inner(Margin::new(margin as u16, 0));
        self.put_all(inner, lines.into_iter().flat_map(|line| std::iter::repeat_n(Vec::new(), gap).chain([line])));
        self.buffer.set_style(inner, Modifier::BOLD);
    }

    pub fn timeline(&mut self, area: Rect) {
        let (Some(player), look) = (&self.app.player, self.look) else { return };
        let (at, count) = (player.index(), player.timeline.len());
        let state = match (player.playing, player.is_at_end()) {
            (_, true) => "■ the end",
            (true, _) => "▶ playing",
            _ => "‖ paused ",
        };
        let left = look.bold(Role::Accent, format!(" {state} "));
        let right = look.span(
            Role::Dim,
            format!(" {:>digits$}/{count} {:>4}x ", at + 1, player.speed(), digits = count.to_string().len()),
        );
        let length = usize::from(area.width).saturating_sub(left.width() + right.width()).max(1);
        let column = |frame: usize| frame * (length - 1) / (count - 1).max(1);
        let mut track: Vec<_> = (0..length).map(|x| if x < column(at) { "━" } else { "─" }).collect();
        for frame in
            (0..count).filter(|&frame| player.timeline.actions(frame).any(|action| matches!(action, Action::Ask(_))))
        {
            track[column(frame)] = "?";
        }
        track[column(at)] = "●";
        let (done, rest) = track.split_at(column(at) + 1);
        self.targets.push((Rect { x: area.x + left.width() as u16, width: length as u16, ..area }, Target::Timeline));
        self.put(area, vec![left, look.span(Role::Accent, done.concat()), look.span(Role::Dim, rest.concat()), right]);
    }

    pub fn hints(&self, hints: &[(&str, &str)]) -> Spans {
        let hint = |(keys, words): &(&str, &str)| {
            [self.look.bold(Role::Accent, format!(" {keys}")), self.look.span(Role::Dim, format!(" {words} "))]
        };
        hints.iter().flat_map(hint).collect()
    }

    pub fn footer(&mut self, area: Rect) {
        let own: &[(&str, &str)] = match &self.app.overlay {
            Overlay::None if !self.app.presenting => return self.key_hints(area),
            Overlay::None => &[],
            Overlay::Editor(_) => {
                &[("Esc", "done"), ("^U/^R", "undo/redo"), ("^K", "cut to the line's end"), ("^Y", "paste")]
            }
            Overlay::Help | Overlay::Page(..) => &[("↓/↑", "scroll"), ("any other key", "closes")],
            Overlay::Menu(_) => &[("↓/↑", "choose"), ("Enter", "open"), ("Esc", "close"), ("q", "quit")],
            Overlay::Prompt(_) | Overlay::Confirm(_) => &[],
        };
        self.put(area, self.hints(own));
    }

    fn key_hints(&mut self, area: Rect) {
        let mut hints = self.app.keys.footer(self.app.player.is_some(), self.look.ascii);
        let width = |canvas: &Self, (keys, words, _): &(String, &str, u8)| width_of(&canvas.hints(&[(keys, words)]));
        while hints.iter().map(|hint| width(self, hint)).sum::<usize>() > area.width.into() {
            let Some((least, _)) = hints.iter().enumerate().max_by_key(|(_, hint)| hint.2) else { break };
            hints.remove(least);
        }
        let mut x = area.x;
        for hint in &hints {
            let place = Rect { x, width: width(self, hint) as u16, ..area };
            let works = |binding: &&crate::ui::keys::Binding| binding.works(self.app.player.is_some());
            let binding =
                BINDINGS.iter().filter(works).find(|binding| binding.footer.is_some_and(|(words, _)| words == hint.1));
            self.targets.extend(binding.map(|binding| (place, Target::Command(binding.command))));
            self.put(place, self.hints(&[(&hint.0, hint.1)]));
            x = place.right();
        }
    }
}

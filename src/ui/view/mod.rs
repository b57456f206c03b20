//! Drawing. It changes nothing but the mouse's targets and how far a pane can scroll.

mod bars;
mod canvas;
mod code;
mod compare;
mod cost;
mod decisions;
mod diff;
mod editor;
mod graph;
mod knobs;
mod lanes;
mod overlays;
mod overview;
mod sweep;
mod why;

use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};

use super::app::{App, Overlay, Pane};
use crate::session::View;
use canvas::Canvas;

/// From this width on, the panes stand in three columns.
const WIDE: u16 = 120;

/// Below this the panes would hold nothing.
const SMALLEST: (u16, u16) = (40, 12);

impl App {
    pub fn draw(&mut self, buffer: &mut Buffer) {
        let area = buffer.area;
        self.update_chart();
        buffer.set_style(area, self.look.base());
        let mut canvas = Canvas { app: self, look: &self.look, buffer, targets: Vec::new(), scroll: self.scroll };
        canvas.screen(area);
        let Canvas { targets, scroll, .. } = canvas;
        (self.targets, self.scroll) = (targets, scroll);
        self.look.finish(buffer);
    }
}

impl Canvas<'_> {
    fn screen(&mut self, area: Rect) {
        if area.width < SMALLEST.0 || area.height < SMALLEST.1 {
            return self.too_small(area, SMALLEST);
        }
        let timeline = u16::from(self.app.player.is_some());
        let [header, body, narration, timeline, footer] =
            Layout::vertical([Length(1), Fill(1), Length(self.narration_height(area)), Length(timeline), Length(1)])
                .areas(area);
        self.header(header);
        self.body(body);
        self.narration(narration);
        self.timeline(timeline);
        self.footer(footer);
        self.overlay(area, body);
    }

    fn body(&mut self, area: Rect) {
        let (app, is_wide) = (self.app, area.width >= WIDE);
        let takes_the_room = matches!(app.overlay, Overlay::Editor(_)) || app.stepper().view != View::Code;
        let (top, cost, why) = if is_wide {
            let [top, right] = Layout::horizontal([Fill(1), Length((area.width * 3 / 10).min(60))]).areas(area);
            let why = self.why_height(right.width).min(right.height.saturating_sub(cost::SHORTEST + 3));
            let cost = (right.height - why).min(cost::TALLEST);
            let [cost, why] = Layout::vertical([Length(cost), Fill(1)]).areas(right);
            (top, cost, why)
        } else {
            let height = if app.pane == Pane::Why { area.height * 2 / 3 } else { (area.height * 2 / 5).clamp(7, 12) };
            let height = height.max(cost::SHORTEST.min(area.height / 2));
            let [top, bottom] = Layout::vertical([Fill(1), Length(height)]).areas(area);
            let [cost, why] = Layout::horizontal([Fill(10), Fill(11)]).areas(bottom);
            (top, cost, why)
        };
        let side = match (is_wide, app.pane) {
            (_, Pane::Knobs) => 46.min(top.width / 2 + 6),
            _ if app.presenting || matches!(app.overlay, Overlay::Editor(_)) => 0,
            _ if area.width < 64
                || (takes_the_room && !is_wide)
                || matches!(app.stepper().view, View::Overview | View::Graph | View::Lanes | View::Compare) =>
            {
                0
            }
            (true, _) => (area.width * 3 / 14).min(40),
            (false, _) => 23,
        };
        let [side, main] = Layout::horizontal([Length(side), Fill(1)]).areas(top);
        self.side(side);
        match (&app.overlay, app.stepper().view) {
            (Overlay::Editor(editor), _) => self.editor(main, editor),
            (_, View::Code) => self.code(main),
            (_, View::Diff) => self.diff(main),
            (_, View::Graph) => self.graph(main),
            (_, View::Lanes) => self.lanes(main),
            (_, View::Compare) => self.compare(main),
            (_, View::Sweep) => self.sweep(main),
            (_, View::Overview) => self.overview(main),
        }
        self.cost(cost);
        self.why(why);
    }

    fn side(&mut self, area: Rect) {
        let wanted = super::commands::dials(self.app.stepper()).len() as u16 + 2;
        let knobs = match self.app.pane {
            Pane::Knobs => wanted.min(area.height.saturating_sub(4).max(5)),
            _ => wanted.min(area.height * 2 / 5).max(3),
        };
        let [decisions, knobs] = Layout::vertical([Fill(1), Length(knobs)]).areas(area);
        if !area.is_empty() {
            self.decisions(decisions);
            self.knobs(knobs);
        }
    }
}

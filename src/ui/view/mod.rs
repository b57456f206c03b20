//! Drawing. It reads the app, and changes nothing.

mod assembly;
mod bars;
mod borders;
mod branches;
mod canvas;
mod compare;
mod contest;
mod decisions;
mod diff;
mod editor;
mod graph;
mod knobs;
mod lanes;
mod layout;
mod narration;
mod overlays;
mod overview;
mod pages;
mod plan;
mod remedies;
mod source;
mod story;
mod sweep;
mod tabs;
mod walk;
mod why;

use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};

use super::app::App;
use super::state::{Overlay, Pane, Target};
use crate::session::View;
use canvas::Canvas;
use plan::Plan;

/// Draws one pane in its area.
type Draw<P> = fn(&mut P, Rect);

/// Below this the panes would hold nothing.
const SMALLEST: (u16, u16) = (40, 12);

/// What a drawing leaves for the keys and the mouse.
pub struct Drawn {
    pub targets: Vec<(Rect, Target)>,
    /// The app's scroll, cut back to what the pane has to show.
    pub scroll: isize,
}

pub fn draw(app: &App, buffer: &mut Buffer) -> Drawn {
    let area = buffer.area;
    buffer.set_style(area, app.look.base());
    let mut canvas = Canvas::new(app, buffer);
    canvas.screen(area);
    let drawn = Drawn { targets: canvas.targets, scroll: canvas.scroll };
    app.look.finish(buffer);
    drawn
}

impl Canvas<'_> {
    fn screen(&mut self, area: Rect) {
        if area.width < SMALLEST.0 || area.height < SMALLEST.1 {
            return self.too_small(area, SMALLEST);
        }
        let has_controls = u16::from(!self.app.is_bare);
        let heights =
            [self.narration_height(area), u16::from(self.app.workspace.is_replaying()), 1].map(|it| it * has_controls);
        let [narration, timeline, footer] = heights.map(Length);
        let [header, body, narration, timeline, footer] =
            Layout::vertical([Length(1), Fill(1), narration, timeline, footer]).areas(area);
        let plan = self.plan(body);
        self.has_tabs_in_header = plan.is_wide;
        self.header(header);
        self.panes(&plan);
        self.provenance(body, plan.remedies.is_empty());
        self.outline_active_pane();
        if !self.app.is_bare {
            self.narration(narration);
            self.timeline(timeline);
            self.footer(footer);
            self.overlay(area, body);
        }
    }

    /// A pane is drawn after those above it, since it writes its title on the border that they share.
    fn panes(&mut self, plan: &Plan) {
        let is_source = self.app.session().is_on_source();
        let list: Draw<Self> = if is_source { Self::branches } else { Self::decisions };
        let mut panes: [(Rect, Draw<Self>); 8] = [
            (plan.source, Self::source),
            (plan.list, list),
            (plan.main, Self::main),
            (plan.assembly, Self::assembly_pane),
            (plan.contest, Self::contest),
            (plan.knobs, Self::knobs),
            (plan.why, Self::why),
            (plan.remedies, Self::remedies),
        ];
        self.plan = *plan;
        panes.sort_by_key(|(area, _)| area.y);
        for (area, draw) in panes.into_iter().filter(|(area, _)| area.width > 2 && area.height > 2) {
            draw(self, area);
        }
        self.strip(plan.strip);
    }

    fn main(&mut self, area: Rect) {
        let session = self.app.session();
        let is_assembly_focused = self.app.workspace.pane == Pane::Assembly && self.plan.assembly.is_empty();
        match (&self.app.overlay, session.view) {
            (Overlay::Editor(editor), _) if !editor.subject.is_a_file() => self.editor(area, editor),
            _ if session.remedy().is_some() => self.remedy(area),
            (_, View::Assembly) => self.assembly_tab(area),
            _ if is_assembly_focused => self.assembly_tab(area),
            (_, View::Code | View::Diff) if session.focus.is_none() && session.is_on_source() => self.passage(area),
            (_, View::Code) => self.walk(area),
            (_, View::Diff) => self.diff(area),
            (_, View::Graph) => self.graph(area),
            (_, View::Lanes) => self.lanes(area),
            (_, View::Compare) => self.compare(area),
            (_, View::Sweep) => self.sweep(area),
            (_, View::Overview) => self.overview(area),
        }
    }
}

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
mod reading;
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
use super::state::Target;
use canvas::Canvas;
pub use canvas::{CodeRow, Spans};
pub use contest::Contest;
use plan::Plan;
pub use reading::{Main, Reading, read};

/// Draws one pane in its area.
type Draw<P> = fn(&mut P, Rect);

/// Below this the panes would hold nothing.
const SMALLEST: (u16, u16) = (40, 12);

const NARROWEST_WITH_TABS_IN_HEADER: u16 = 120;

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
        let heights = [self.narration_height(area), u16::from(self.app.workspace.is_replaying()), 1];
        let [narration, timeline, footer] = heights.map(Length);
        let [header, body, narration, timeline, footer] =
            Layout::vertical([Length(1), Fill(1), narration, timeline, footer]).areas(area);
        let plan = self.plan(body);
        self.has_tabs_in_header = area.width >= NARROWEST_WITH_TABS_IN_HEADER && plan.is_wide;
        self.header(header);
        self.panes(&plan);
        self.provenance(body, plan.remedies.is_empty());
        self.outline_active_pane();
        self.narration(narration);
        self.timeline(timeline);
        self.footer(footer);
        self.overlay(area, body);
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
}

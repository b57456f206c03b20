//! Where each pane goes. Neighbours share a border, which saves a row or a column for each.

use ratatui::layout::{Margin, Rect};

use super::canvas::Canvas;
use super::contest::CONTEST_ROWS;
use super::plan::Plan;
use crate::session::View;
use crate::ui::state::Pane;

/// From this size on, the panes stand in columns.
const WIDE: (u16, u16) = (120, 22);

/// From this width on, stacked panes have a neighbour beside them.
const MIDDLING: u16 = 100;

const NARROWEST_WITH_A_LIST: u16 = 64;

/// Cuts a box with `rows` inside it off the top. Nothing is cut for none.
fn take_top(area: &mut Rect, rows: u16) -> Rect {
    if rows == 0 || area.height < rows + 2 {
        return Rect::ZERO;
    }
    let taken = Rect { height: rows + 2, ..*area };
    *area = Rect { y: taken.bottom() - 1, height: area.height - rows - 1, ..*area };
    taken
}

fn take_bottom(area: &mut Rect, rows: u16) -> Rect {
    if rows == 0 || area.height < rows + 4 {
        return Rect::ZERO;
    }
    area.height -= rows + 1;
    Rect { y: area.bottom() - 1, height: rows + 2, ..*area }
}

fn take_left(area: &mut Rect, width: u16) -> Rect {
    if width == 0 || area.width <= width {
        return Rect::ZERO;
    }
    let taken = Rect { width, ..*area };
    *area = Rect { x: taken.right() - 1, width: area.width - width + 1, ..*area };
    taken
}

fn take_right(area: &mut Rect, width: u16) -> Rect {
    if width == 0 || area.width <= width {
        return Rect::ZERO;
    }
    area.width -= width - 1;
    Rect { x: area.right() - 1, width, ..*area }
}

fn percent(whole: u16, share: u32) -> u16 {
    (u32::from(whole) * share / 100) as u16
}

impl Canvas<'_> {
    pub fn plan(&self, body: Rect) -> Plan {
        let is_wide = body.width >= WIDE.0 && body.height >= WIDE.1;
        match (is_wide, self.app.session().is_on_source()) {
            (true, true) => self.round_the_source(body),
            (true, false) => self.round_the_code(body),
            (false, _) => self.stacked(body),
        }
    }

    /// Whether the main pane shows something that needs more room than the walk.
    fn wants_room(&self) -> bool {
        self.app.session().view != View::Code || self.app.session().remedy().is_some()
    }

    /// A presenter shows a pane only while working in it.
    fn shows(&self, pane: Pane) -> bool {
        !self.app.presenting || self.app.workspace.pane == pane
    }

    fn round_the_source(&self, body: Rect) -> Plan {
        let mut plan = Plan { is_wide: true, ..Plan::default() };
        let lower_rows = percent(body.height, 45).clamp(11, 22);
        let mut upper = Rect { height: body.height - lower_rows - 1, ..body };
        let mut lower = Rect { y: body.bottom() - lower_rows, height: lower_rows, ..body };
        plan.strip = Rect { y: upper.bottom(), height: 1, ..body };
        let has_assembly = !self.wants_room() && !self.app.is_editing() && self.shows(Pane::Assembly);
        let source = if self.app.is_editing() {
            58
        } else if self.app.presenting {
            45
        } else {
            37
        };
        plan.source = take_left(&mut upper, percent(body.width, source));
        plan.assembly = take_right(&mut upper, if has_assembly { percent(body.width, 26) } else { 0 });
        plan.main = upper;
        plan.list = take_left(&mut lower, if self.shows(Pane::List) { percent(body.width, 27) } else { 0 });
        let width = percent(lower.width, 48);
        let mut middle = take_left(&mut lower, width);
        let contest = if lower_rows >= 17 { CONTEST_ROWS + 3 } else { CONTEST_ROWS + 1 };
        plan.contest = take_top(&mut middle, contest);
        plan.knobs = middle;
        let room = lower_rows - 3;
        let for_why =
            self.why_rows(lower.width, false).min(if self.app.workspace.pane == Pane::Why { room } else { room - 3 });
        let remedies = self.remedy_rows(lower.width).min((room - for_why).max(percent(room, 35)));
        plan.remedies =
            take_bottom(&mut lower, if self.app.workspace.pane == Pane::Why { remedies.min(2) } else { remedies });
        plan.why = lower;
        plan
    }

    fn round_the_code(&self, mut body: Rect) -> Plan {
        let mut plan = Plan { is_wide: true, ..Plan::default() };
        let width = body.width;
        let mut side = take_right(&mut body, percent(width, 37).min(64));
        let has_list = !self.app.is_editing()
            && self.shows(Pane::List)
            && matches!(self.app.session().view, View::Code | View::Diff | View::Sweep);
        plan.list = take_left(&mut body, if has_list { percent(width, 19).min(40) } else { 0 });
        plan.main = body;
        let contest = if side.height >= 30 { CONTEST_ROWS + 4 } else { CONTEST_ROWS + 1 };
        plan.contest = take_top(&mut side, contest);
        let room = side.height - 3;
        let least = if self.app.workspace.pane == Pane::Knobs { percent(room, 60) } else { 3 };
        let knobs = room.saturating_sub(self.why_rows(side.width, true)).max(least);
        let knobs = knobs.min(self.knob_rows(side.width));
        plan.knobs = take_top(&mut side, knobs);
        plan.why = side;
        plan
    }

    fn stacked(&self, mut body: Rect) -> Plan {
        let mut plan = Plan::default();
        let session = self.app.session();
        let pane = self.app.workspace.pane;
        let is_source = session.is_on_source();
        let is_remedy = session.remedy().is_some();
        let is_cramped = self.wants_room() && body.height < 30;
        let Rect { width, height, .. } = body;
        let source = match pane {
            _ if !is_source || height < 13 => 0,
            _ if self.app.is_editing() => percent(height, 60),
            Pane::List => percent(height, 40),
            _ if is_cramped => 0,
            _ => percent(height, 26).max(3),
        };
        let mut upper = take_top(&mut body, source);
        if body.width >= MIDDLING && !self.app.is_editing() && self.shows(Pane::List) {
            plan.list = take_right(&mut upper, percent(body.width, 38));
        }
        if pane == Pane::List && plan.list.is_empty() && !self.app.is_editing() {
            plan.list = upper;
        } else {
            plan.source = upper;
            let inside = upper.inner(Margin::new(1, 1));
            plan.strip = Rect { y: inside.bottom().saturating_sub(1), height: inside.height.min(1), ..inside };
        }
        if is_source && self.app.is_editing() {
            plan.why = body;
            return plan;
        }
        let contest = match body.height {
            _ if session.focus.is_none() || is_remedy => 0,
            ..=14 => CONTEST_ROWS,
            _ if pane == Pane::Knobs => CONTEST_ROWS,
            15..=19 => CONTEST_ROWS + 1,
            _ => CONTEST_ROWS + 2,
        };
        let room = body.height.saturating_sub(3 + contest + u16::from(contest > 0));
        if pane == Pane::Knobs {
            plan.knobs = take_bottom(&mut body, self.knob_rows(width).min(percent(room, 65)));
        } else if !is_remedy {
            let share = if pane == Pane::Why {
                75
            } else if is_cramped {
                20
            } else if contest == 0 {
                60
            } else {
                48
            };
            plan.why = take_bottom(&mut body, self.why_rows(width, true).min(percent(room, share)));
        }
        plan.contest = take_bottom(&mut body, contest);
        if is_source && body.width >= MIDDLING && !self.wants_room() && self.shows(Pane::Assembly) {
            plan.assembly = take_right(&mut body, percent(width, 38));
        }
        if !is_source && body.width >= NARROWEST_WITH_A_LIST && !self.wants_room() && !self.app.is_editing() {
            plan.list = take_left(&mut body, if self.app.presenting { 0 } else { 23 });
        }
        plan.main = body;
        plan
    }
}

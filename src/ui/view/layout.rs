//! Where each pane goes. Neighbours share a border, which saves a row or a column for each.

use ratatui::layout::{Margin, Rect};

use super::canvas::Canvas;
use super::contest::CONTEST_ROWS;
use super::plan::Plan;
use crate::session::View;
use crate::ui::state::Pane;

/// From this size on, the panes stand in columns.
const WIDE: (u16, u16) = (120, 22);

/// On source they do from this width on.
const MIDDLING: u16 = 100;

const NARROWEST_WITH_A_LIST: u16 = 64;

/// It holds the margin and a line of 72 characters.
const SOURCE_COLUMNS: u16 = 90;
const NARROWEST_LIST: u16 = 30;
const ROOMY_LIST: u16 = 44;
const NARROWEST_ASSEMBLY: u16 = 44;

/// From this width on, a wide view leaves room for the reasons beside it.
const NARROWEST_WITH_A_VIEW_AND_WHY: u16 = 160;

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
        let is_on_source = self.app.session().is_on_source();
        let least = if is_on_source { MIDDLING } else { WIDE.0 };
        match (body.width >= least && body.height >= WIDE.1, is_on_source) {
            _ if self.app.workspace.is_zoomed && !self.app.is_editing() => self.zoomed(body),
            (true, true) => self.round_the_source(body),
            (true, false) => self.round_the_code(body),
            (false, _) => self.stacked(body),
        }
    }

    fn zoomed(&self, mut body: Rect) -> Plan {
        let mut plan = Plan::default();
        let is_a_walk = self.app.session().focus.is_some() && !self.wants_room();
        match self.app.workspace.pane {
            _ if self.app.session().remedy().is_some() => plan.main = body,
            Pane::Source => plan.source = body,
            Pane::List => plan.list = body,
            Pane::Knobs => plan.knobs = body,
            Pane::Why => plan.why = body,
            Pane::Assembly => plan.assembly = body,
            Pane::Code => {
                plan.contest = take_bottom(&mut body, if is_a_walk { CONTEST_ROWS + 1 } else { 0 });
                plan.main = body;
            }
        }
        plan
    }

    /// Whether the main pane shows something that needs more room than the walk.
    fn wants_room(&self) -> bool {
        self.app.session().view != View::Code || self.app.session().remedy().is_some()
    }

    /// A presenter shows a pane only while working in it.
    fn shows(&self, pane: Pane) -> bool {
        !self.app.presenting || self.app.workspace.pane == pane
    }

    /// The source has the upper part, and the walk the lower. Other panes get only what those two do not need.
    fn round_the_source(&self, body: Rect) -> Plan {
        let mut plan = Plan { is_wide: true, ..Plan::default() };
        let (pane, has_a_walk) = (self.app.workspace.pane, self.app.session().focus.is_some());
        let share = match pane {
            _ if self.app.is_editing() => 62,
            _ if self.wants_room() => 26,
            _ => 38,
        };
        let mut upper = Rect { height: percent(body.height, share).max(7), ..body };
        plan.strip = Rect { y: upper.bottom(), height: 1, ..body };
        let mut lower = Rect { y: upper.bottom() + 1, height: body.height - upper.height - 1, ..body };
        let spare = if self.app.is_editing() { 0 } else { body.width - SOURCE_COLUMNS + 1 };
        if spare >= NARROWEST_LIST + NARROWEST_ASSEMBLY + 10 && self.shows(Pane::Assembly) {
            plan.assembly = take_right(&mut upper, (spare / 3).clamp(NARROWEST_ASSEMBLY, 60));
        }
        let list = match spare - plan.assembly.width {
            room if room >= NARROWEST_LIST && self.shows(Pane::List) => (room * 4 / 5).clamp(NARROWEST_LIST, 64),
            _ => 0,
        };
        plan.list = take_right(&mut upper, list);
        plan.source = upper;

        // While it is in use, a list that would be cramped beside the source takes the place of the walk.
        if pane == Pane::List && plan.list.width < ROOMY_LIST && !self.app.is_editing() {
            plan.source = plan.source.union(if plan.list.is_empty() { plan.source } else { plan.list });
            let side = take_right(&mut lower, percent(body.width, 40));
            self.place_reasons(&mut plan, side);
            plan.list = lower;
            return plan;
        }
        let has_main = has_a_walk || self.wants_room() || self.has_passage() || pane == Pane::Code;
        let is_reading = matches!(pane, Pane::Why | Pane::Knobs);
        if self.wants_room() && body.width < NARROWEST_WITH_A_VIEW_AND_WHY && !is_reading {
            plan.main = lower;
            return plan;
        }
        if !has_main && !plan.assembly.is_empty() {
            self.place_reasons(&mut plan, lower);
            return plan;
        }
        let side = take_right(&mut lower, percent(body.width, if has_main && !is_reading { 40 } else { 52 }));
        self.place_reasons(&mut plan, side);
        if has_a_walk && !self.wants_room() {
            let rows = CONTEST_ROWS + if lower.height >= 24 { 3 } else { u16::from(plan.knobs.is_empty()) };
            plan.contest = take_bottom(&mut lower, rows);
        }
        *(if has_main { &mut plan.main } else { &mut plan.assembly }) = lower;
        plan
    }

    /// The reasons come first, then the remedies, and the knobs where there is room left.
    fn place_reasons(&self, plan: &mut Plan, mut side: Rect) {
        let room = side.height.saturating_sub(3);
        if self.app.workspace.pane == Pane::Knobs {
            let rows = self.knob_rows(side.width).min(percent(room, 70));
            plan.knobs = take_top(&mut side, rows);
            plan.why = side;
            return;
        }
        let (why, remedies) = (self.why_rows(side.width, false), self.remedy_rows(side.width));
        let most =
            if self.app.workspace.pane == Pane::Why { 2 } else { room.saturating_sub(why).max(percent(room, 30)) };
        plan.remedies = take_bottom(&mut side, remedies.min(most));
        let left = room.saturating_sub(why + remedies + 4);
        if self.app.session().focus.is_some() && left >= 3 {
            let rows = self.knob_rows(side.width).min(left);
            plan.knobs = take_bottom(&mut side, rows);
        }
        plan.why = side;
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
        if width >= SOURCE_COLUMNS + NARROWEST_LIST && !self.app.is_editing() && self.shows(Pane::List) {
            plan.list = take_right(&mut upper, (width - SOURCE_COLUMNS + 1).min(64));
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
        if is_source && body.width >= WIDE.0 && !self.wants_room() && self.shows(Pane::Assembly) {
            plan.assembly = take_right(&mut body, percent(width, 38));
        }
        if !is_source && body.width >= NARROWEST_WITH_A_LIST && !self.wants_room() && !self.app.is_editing() {
            plan.list = take_left(&mut body, if self.app.presenting { 0 } else { 23 });
        }
        plan.main = body;
        plan
    }
}

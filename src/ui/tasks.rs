//! What the screen shows, but would take too long to work out between a key and its frame.
//!
//! On a long input such a task is handed out, and the screen is drawn without its result until that is there.

use std::collections::BTreeSet;
use std::sync::Arc;

use ratatui::buffer::Buffer;

use super::app::App;
use super::state::{Findings, TabData};
use super::view::{self, Drawn};
use crate::model::BranchId;
use crate::session::{Focus, Session};
use crate::text::plural;

/// On a longer input a task would hold up a key.
const MOST_BYTES_AT_ONCE: usize = 128 << 10;

/// It leaves its result where the app finds it.
pub type Task = Box<dyn FnOnce() + Send>;

impl App {
    /// The caller undertakes to do each `next_task` on another thread, and then to draw again.
    pub fn hand_out_tasks(&mut self) {
        self.hands_out_tasks_above = Some(MOST_BYTES_AT_ONCE);
    }

    pub(super) fn hands_out_tasks(&self, session: &Session) -> bool {
        self.hands_out_tasks_above.is_some_and(|bytes| session.document().source().text().len() > bytes)
    }

    fn awaits_entries_of(&self, session: &Session) -> bool {
        self.hands_out_tasks(session) && !session.is_decided()
    }

    /// Whether only the open decision is known so far. Drawing must not ask for the others then.
    pub(super) fn is_deciding(&self) -> bool {
        self.awaits_entries_of(self.session())
    }

    /// The most pressing of those that the last drawing lacked.
    pub fn next_task(&self) -> Option<Task> {
        if let Some(tab_data) = self.unmade_tab_data().cloned() {
            return Some(Box::new(move || tab_data.make()));
        }
        if self.is_deciding() {
            let session = self.session().clone();
            return Some(Box::new(move || _ = session.entries()));
        }
        let chart = self.workspace.derived.chart.clone().filter(|chart| !chart.is_whole())?;
        Some(Box::new(move || chart.count(1)))
    }

    /// Brings what the screen shows up to date, and then draws it.
    pub fn draw(&mut self, buffer: &mut Buffer) {
        self.catch_up();
        let Drawn { targets, scroll } = view::draw(self, buffer);
        self.targets = targets;
        self.scroll = scroll;
    }

    /// Takes note of the tasks that a drawing calls for, and does those that are not handed out.
    pub(super) fn catch_up(&mut self) {
        self.update_chart();
        let (wanted, is_handed_out) = (TabData::for_view_of(self.session()), self.hands_out_tasks(self.session()));
        self.workspace.derived.update_tab_data(wanted, is_handed_out);
        if !self.is_deciding() {
            let session = self.session();
            // The list is worked out here, so that no pane has to.
            session.entries();
            self.workspace.derived.last_flips =
                session.revision().map(|it| (it.key, session.flipped_branches().clone()));
        }
        self.tell_flip_count();
    }

    pub(super) fn flipped_branches(&self) -> &BTreeSet<BranchId> {
        static NONE: BTreeSet<BranchId> = BTreeSet::new();
        let session = self.session();
        if !self.is_deciding() {
            return session.flipped_branches();
        }
        match (&self.workspace.derived.last_flips, session.revision()) {
            (Some((key, flips)), Some(revision)) if *key == revision.key && session.scenario.is_what_if() => flips,
            _ => &NONE,
        }
    }

    /// After an action. `redecides` says that it has changed the settings or the code.
    pub(super) fn count_flips(&mut self, redecides: bool) {
        self.workspace.derived.owes_flip_count = redecides && !self.hides_verdicts;
        if self.workspace.derived.owes_flip_count {
            self.message = None;
        }
        self.tell_flip_count();
    }

    fn tell_flip_count(&mut self) {
        let session = self.workspace.own_session();
        // A count of only the functions that are loaded would pass for the file's.
        let is_partly_loaded =
            self.workspace.is_live && session.is_on_source() && !session.compiled().coverage.is_whole;
        if !self.workspace.derived.owes_flip_count || is_partly_loaded || self.awaits_entries_of(session) {
            return;
        }
        self.workspace.derived.owes_flip_count = false;
        let flipped = self.workspace.own_session().entries().flipped();
        if flipped > 0 && self.message.is_none() && !self.hides_verdicts {
            self.mention(format!("⇄ {} flipped", plural(flipped, "decision")));
        }
    }

    fn unmade_tab_data(&self) -> Option<&Arc<TabData>> {
        self.workspace.derived.tab_data.as_ref().filter(|tab_data| tab_data.findings().is_none())
    }

    /// Whether something on the screen is still to be brought up to date. The chart says so itself.
    pub(super) fn is_catching_up(&self) -> bool {
        self.is_deciding() || self.unmade_tab_data().is_some()
    }

    /// For the open tab, with the walk that they belong to. None until the open decision has some.
    pub(super) fn tab_data(&self) -> Option<(&Focus, &Findings)> {
        let tab_data = self.workspace.derived.shown_tab_data.as_ref()?;
        Some((&tab_data.focus, tab_data.findings()?))
    }
}

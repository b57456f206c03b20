//! What the screen shows, but would take too long to work out between a key and its frame.
//!
//! On a long input such a chore is handed out, and the screen is drawn without its result until that is there.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::app::App;
use super::study::{Findings, Study};
use crate::model::BranchId;
use crate::session::{Focus, RevisionKey, Stepper};
use crate::text::plural;

/// On a longer input a chore would hold up a key.
const MOST_BYTES_AT_ONCE: usize = 128 << 10;

/// It leaves its result where the app finds it.
pub type Chore = Box<dyn FnOnce() + Send>;

#[derive(Default)]
pub struct Chores {
    /// The size of input from which they are handed out. None where nobody would take them.
    pub(super) handed_out_above: Option<usize>,
    /// The flipped branches as they were last drawn. They stand until the next are known, so the list keeps still.
    last_flips: Option<(RevisionKey, BTreeSet<BranchId>)>,
    /// The message is still to say how many decisions the last action has flipped.
    owes_flip_count: bool,
    study: Option<Arc<Study>>,
    /// The last one that was whole. It stands in for the same decision's next, so the tab keeps still.
    shown_study: Option<Arc<Study>>,
}

impl App {
    /// The caller undertakes to do each `next_chore` on another thread, and then to draw again.
    pub fn hand_out_chores(&mut self) {
        self.chores.handed_out_above = Some(MOST_BYTES_AT_ONCE);
    }

    pub(super) fn hands_out_chores(&self, stepper: &Stepper) -> bool {
        self.chores.handed_out_above.is_some_and(|bytes| stepper.document().source().text().len() > bytes)
    }

    fn awaits_entries_of(&self, stepper: &Stepper) -> bool {
        self.hands_out_chores(stepper) && !stepper.is_decided()
    }

    /// Whether only the open decision is known so far. Drawing must not ask for the others then.
    pub(super) fn is_deciding(&self) -> bool {
        self.awaits_entries_of(self.stepper())
    }

    /// The most pressing of those that the last drawing lacked.
    pub fn next_chore(&self) -> Option<Chore> {
        if let Some(study) = self.unmade_study().cloned() {
            return Some(Box::new(move || study.make()));
        }
        if self.is_deciding() {
            let stepper = self.stepper().clone();
            return Some(Box::new(move || _ = stepper.entries()));
        }
        let chart = self.chart.clone().filter(|chart| !chart.is_whole())?;
        Some(Box::new(move || chart.count(1)))
    }

    /// Before a drawing: takes note of the chores that it calls for, and does those that are not handed out.
    pub(super) fn catch_up(&mut self) {
        self.update_chart();
        self.update_study();
        if !self.is_deciding() {
            let stepper = self.stepper();
            self.chores.last_flips = stepper.revision().map(|it| (it.key, stepper.flipped_branches().clone()));
        }
        self.tell_flip_count();
    }

    pub(super) fn flipped_branches(&self) -> &BTreeSet<BranchId> {
        static NONE: BTreeSet<BranchId> = BTreeSet::new();
        let stepper = self.stepper();
        if !self.is_deciding() {
            return stepper.flipped_branches();
        }
        let revision = stepper.revision().filter(|_| stepper.world.is_what_if()).map(|revision| revision.key);
        self.chores.last_flips.as_ref().filter(|(key, _)| Some(*key) == revision).map_or(&NONE, |(_, flips)| flips)
    }

    /// After an action. `redecides` says that it has changed the settings or the code.
    pub(super) fn count_flips(&mut self, redecides: bool) {
        self.chores.owes_flip_count = redecides && !self.is_veiled;
        if self.chores.owes_flip_count {
            self.message = None;
        }
        self.tell_flip_count();
    }

    fn tell_flip_count(&mut self) {
        let stepper = self.own_stepper();
        // A count of only the functions that are loaded would pass for the file's.
        let is_partly_loaded = self.is_live && stepper.revision().is_some() && !stepper.compiled().coverage.is_whole;
        if !self.chores.owes_flip_count || is_partly_loaded || self.awaits_entries_of(stepper) {
            return;
        }
        self.chores.owes_flip_count = false;
        let flipped = self.own_stepper().entries().flipped();
        if flipped > 0 && self.message.is_none() && !self.is_veiled {
            self.mention(format!("⇄ {} flipped", plural(flipped, "decision")));
        }
    }

    fn unmade_study(&self) -> Option<&Arc<Study>> {
        self.chores.study.as_ref().filter(|study| study.findings().is_none())
    }

    /// Whether something on the screen is still to be brought up to date. The chart says so itself.
    pub(super) fn is_catching_up(&self) -> bool {
        self.is_deciding() || self.unmade_study().is_some()
    }

    /// For the open tab, with the walk that they belong to. None until the open decision has some.
    pub(super) fn study(&self) -> Option<(&Focus, &Findings)> {
        let study = self.chores.shown_study.as_ref()?;
        Some((&study.focus, study.findings()?))
    }

    fn update_study(&mut self) {
        let Some(wanted) = Study::for_view_of(self.stepper()) else {
            (self.chores.study, self.chores.shown_study) = (None, None);
            return;
        };
        let study = self.chores.study.take().filter(|study| study.is_same_as(&wanted)).unwrap_or_else(|| wanted.into());
        if !self.hands_out_chores(self.stepper()) {
            study.make();
        }
        if study.findings().is_some() {
            self.chores.shown_study = Some(study.clone());
        }
        self.chores.shown_study.take_if(|shown| !shown.is_about_the_same_as(&study));
        self.chores.study = Some(study);
    }
}

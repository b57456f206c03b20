//! All that belongs to one input. Opening another replaces it whole.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::{Chart, Pane, Player, SourceCursor, TabData};
use crate::compile::RevisionKey;
use crate::engine::{Document, Scenario};
use crate::model::{BranchId, DecisionId, RealOutcome};
use crate::session::{Recording, Session};

pub struct Workspace {
    pub recording: Recording,
    pub mode: Mode,
    /// The input is the user's own, so there is a compiler to ask, and edits of source go to its files.
    pub is_live: bool,
    /// What the compiler is doing.
    pub work: Option<String>,
    pub source_cursor: SourceCursor,
    pub pane: Pane,
    /// That pane has the whole screen.
    pub is_zoomed: bool,
    /// The columns by which the source is scrolled sideways.
    pub shift: usize,
    /// The chosen row of the knob pane.
    pub knob: usize,
    /// The last scenario that was written or saved.
    pub saved: Arc<Scenario>,
    pub has_unsaved_notes: bool,
    pub file: InputFile,
    pub output_path: Option<String>,
    pub real_verdicts: Option<RealVerdicts>,
    pub derived: Derived,
}

#[derive(Default)]
pub enum Mode {
    /// Keys act on the recording.
    #[default]
    Live,
    /// The player's frame is shown in place of the recording.
    Replay(Box<Player>),
    /// A question that is answered by doing. Keys act on this session, and the lesson waits.
    Exercise(Box<Player>, Box<Session>),
}

/// What the screen knows of the input's file.
pub struct InputFile {
    pub last_read: Arc<Document>,
    /// The same, with the edits that have since been written to it.
    pub with_written_edits: Arc<Document>,
}

/// The real pass's verdicts under a scenario.
pub struct RealVerdicts {
    pub scenario: Arc<Scenario>,
    pub compiler: String,
    pub verdicts: HashMap<DecisionId, RealOutcome>,
}

/// What is worked out from the session before a drawing, or by a task.
#[derive(Default)]
pub struct Derived {
    pub chart: Option<Arc<Chart>>,
    /// The flipped branches as they were last drawn. They stand until the next are known, so the list keeps still.
    pub last_flips: Option<(RevisionKey, BTreeSet<BranchId>)>,
    /// The message is still to say how many decisions the last action has flipped.
    pub owes_flip_count: bool,
    pub tab_data: Option<Arc<TabData>>,
    /// The last one that was whole. It stands in for the same decision's next, so the tab keeps still.
    pub shown_tab_data: Option<Arc<TabData>>,
}

impl Derived {
    /// `wanted` is what the open tab needs. It is made at once, unless a task is to make it.
    pub fn update_tab_data(&mut self, wanted: Option<TabData>, is_handed_out: bool) {
        let Some(wanted) = wanted else {
            (self.tab_data, self.shown_tab_data) = (None, None);
            return;
        };
        self.tab_data.take_if(|tab_data| !tab_data.is_same_as(&wanted));
        let tab_data = self.tab_data.get_or_insert_with(|| wanted.into());
        if !is_handed_out {
            tab_data.make();
        }
        if tab_data.findings().is_some() {
            self.shown_tab_data = Some(tab_data.clone());
        }
        self.shown_tab_data.take_if(|shown| !shown.is_about_the_same_as(tab_data));
    }
}

impl InputFile {
    pub fn holding(scenario: &Scenario) -> Self {
        Self { last_read: scenario.unedited.clone(), with_written_edits: scenario.unedited.clone() }
    }
}

impl Workspace {
    pub fn new(recording: Recording) -> Self {
        let session = recording.session();
        Self {
            mode: Mode::Live,
            is_live: false,
            work: None,
            source_cursor: SourceCursor::default(),
            pane: Pane::home(session),
            is_zoomed: false,
            shift: 0,
            knob: 0,
            saved: session.scenario.clone(),
            has_unsaved_notes: false,
            file: InputFile::holding(&session.scenario),
            output_path: None,
            real_verdicts: None,
            derived: Derived::default(),
            recording,
        }
    }

    pub fn player(&self) -> Option<&Player> {
        if let Mode::Replay(player) = &self.mode { Some(player) } else { None }
    }

    pub fn player_mut(&mut self) -> Option<&mut Player> {
        if let Mode::Replay(player) = &mut self.mode { Some(player) } else { None }
    }

    /// The replay, also while it waits for an exercise.
    pub fn lesson(&self) -> Option<&Player> {
        match &self.mode {
            Mode::Live => None,
            Mode::Replay(player) | Mode::Exercise(player, _) => Some(player),
        }
    }

    pub fn is_replaying(&self) -> bool {
        matches!(self.mode, Mode::Replay(_))
    }

    pub fn is_in_exercise(&self) -> bool {
        matches!(self.mode, Mode::Exercise(..))
    }

    pub fn start_exercise(&mut self) {
        self.mode = match std::mem::take(&mut self.mode) {
            Mode::Replay(player) => {
                let session = player.session().clone();
                Mode::Exercise(player, session.into())
            }
            other => other,
        };
    }

    /// Goes back to the lesson. Gives the state that the learner had reached, if there was an exercise.
    pub fn leave_exercise(&mut self) -> Option<Session> {
        let (player, session) = match std::mem::take(&mut self.mode) {
            Mode::Exercise(player, session) => (player, session),
            other => {
                self.mode = other;
                return None;
            }
        };
        self.mode = Mode::Replay(player);
        self.pane = Pane::home(&session);
        Some(*session)
    }

    /// The state that the user's actions change.
    pub fn own_session(&self) -> &Session {
        if let Mode::Exercise(_, session) = &self.mode { session } else { self.recording.session() }
    }

    pub fn mark_saved(&mut self) {
        self.saved = self.recording.session().scenario.clone();
    }

    /// The whole session is in a file.
    pub fn mark_recorded(&mut self) {
        self.mark_saved();
        self.has_unsaved_notes = false;
    }

    /// Whether there are choices, edits or notes that are in no file.
    pub fn is_unsaved(&self) -> bool {
        self.has_unsaved_notes || self.has_unsaved_code()
    }

    pub fn has_unsaved_code(&self) -> bool {
        let scenario = &self.recording.session().scenario;
        // An edit of source is in its file already.
        let saved = if scenario.revision.is_some() { &scenario.unedited } else { &self.saved.document };
        scenario.choices != self.saved.choices || !Arc::ptr_eq(&scenario.document, saved)
    }

    /// False where an undo has gone back past a reload, so that `scenario` lacks changes that the file has.
    pub fn is_based_on_the_file(&self, scenario: &Scenario) -> bool {
        scenario.unedited.source().text() == self.file.last_read.source().text()
    }
}

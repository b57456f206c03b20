//! What is on the screen besides the session itself.

use std::sync::Arc;
use std::time::Duration;

use ratatui::layout::Rect;

use super::chart::Chart;
use super::editor::Editor;
use super::keymap::Keymap;
use super::keys::Command;
use super::lesson::Exercise;
use super::navigation::SourceCursor;
use super::player::Player;
use super::prompt::{Prompt, Purpose};
use super::reload::InputFile;
use super::tasks::Tasks;
use super::{Effect, Finding, Look, ProjectItem, Theme};
use crate::session::{Action, Recording, Scenario, Script, Session, Timeline, View};
use crate::text::Diagnostic;

#[derive(Clone)]
pub struct Preferences {
    pub look: Look,
    pub keys: Keymap,
    pub hides_verdicts: bool,
}

pub struct App {
    pub recording: Recording,
    /// While there is one, its frame is shown in place of the recording.
    pub(super) player: Option<Player>,
    /// While there is one, keys act on it, and the lesson waits.
    pub(super) exercise: Option<Exercise>,
    pub(super) overlay: Overlay,
    pub(super) source_cursor: SourceCursor,
    /// The input is the user's own, so there is a compiler to ask, and edits of source go to its files.
    pub is_live: bool,
    /// What the compiler is doing.
    pub work: Option<String>,
    /// The rest of the project, where a folder was opened.
    pub elsewhere: Vec<ProjectItem>,
    /// A presenter has hidden the verdicts.
    pub(super) hides_verdicts: bool,
    /// Only the panes are drawn, for a page that has its own notes and controls.
    pub(super) is_bare: bool,
    pub(super) pane: Pane,
    /// The chosen row of the knob pane.
    pub(super) knob: usize,
    /// How far the user has scrolled the pane from where it puts itself.
    pub(super) scroll: isize,
    pub(super) message: Option<(Tone, String)>,
    pub(super) presenting: bool,
    pub(super) look: Look,
    /// What the theme key cycles through.
    pub(super) themes: Vec<Theme>,
    pub(super) keys: Keymap,
    /// The last scenario that was written or saved.
    pub(super) saved: Arc<Scenario>,
    pub(super) has_unsaved_notes: bool,
    pub(super) file: InputFile,
    /// Where the session is saved on quitting.
    pub record_path: Option<String>,
    pub(super) output_path: Option<String>,
    /// What the last drawing put where, for the mouse.
    pub(super) targets: Vec<(Rect, Target)>,
    pub(super) effects: Vec<Effect>,
    pub(super) chart: Option<Arc<Chart>>,
    pub(super) tasks: Tasks,
    pub(super) findings: Vec<Finding>,
}

pub(super) enum Overlay {
    None,
    Help,
    Glossary,
    /// The session's steps, with the position of the chosen one among those that are listed.
    Steps(usize),
    /// A title, and lines to scroll through.
    Page(&'static str, Vec<String>),
    Menu(usize),
    Prompt(Box<Prompt>),
    Confirm(Confirm),
    Editor(Box<Editor>),
}

pub(super) enum Confirm {
    Quit,
    Overwrite(Effect),
    /// An edit that is not saved.
    Discard(Box<Editor>),
    /// An unfinished session of so many actions.
    Resume(usize),
    /// Leave the input by this effect.
    Leave(Effect),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pane {
    Source,
    /// Of branches on source, and else of decisions.
    List,
    Knobs,
    /// The one with the tabs.
    Code,
    Assembly,
    Why,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tone {
    Plain,
    Good,
    Bad,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Target {
    Pane(Pane),
    Entry(usize),
    /// By its position in the branch table.
    Branch(usize),
    /// Of the file that the source pane shows.
    Line(u32),
    AssemblyRow(usize),
    Stop(usize),
    Tab(View),
    /// The state with this many steps taken.
    Step(usize),
    Knob(usize),
    TurnKnob(usize, bool),
    /// The chart's bar at this index.
    Bar(usize),
    Timeline,
    MenuItem(usize),
    Command(Command),
}

impl Pane {
    /// The one that has the keys at first.
    pub fn home(session: &Session) -> Self {
        if session.revision().is_some() { Self::Source } else { Self::List }
    }
}

impl App {
    pub fn new(session: Session, preferences: Preferences) -> Self {
        let Preferences { look, keys, hides_verdicts } = preferences;
        let mut themes = Theme::embedded();
        if !themes.contains(&look.theme) {
            themes.push(look.theme.clone());
        }
        Self {
            saved: session.scenario.clone(),
            has_unsaved_notes: false,
            file: InputFile::holding(&session.scenario),
            pane: Pane::home(&session),
            recording: Recording::new(session),
            player: None,
            exercise: None,
            overlay: Overlay::None,
            source_cursor: SourceCursor::default(),
            is_live: false,
            work: None,
            elsewhere: Vec::new(),
            hides_verdicts: hides_verdicts,
            is_bare: false,
            knob: 0,
            scroll: 0,
            message: None,
            presenting: false,
            look,
            themes,
            keys,
            record_path: None,
            output_path: None,
            targets: Vec::new(),
            effects: Vec::new(),
            chart: None,
            tasks: Tasks::default(),
            findings: Vec::new(),
        }
    }

    pub fn replaying(script: Script, preferences: Preferences) -> Result<Self, Diagnostic> {
        let mut app = Self::new(script.start()?, preferences);
        app.load(script)?;
        Ok(app)
    }

    /// A session with no steps is an example to explore, and is not played.
    pub fn load(&mut self, script: Script) -> Result<(), Diagnostic> {
        self.recording = Recording::of_session(&script)?;
        self.file = InputFile::holding(&self.recording.session().scenario);
        self.has_unsaved_notes = false;
        self.output_path = None;
        self.is_live = false;
        self.work = None;
        self.elsewhere.clear();
        self.exercise = None;
        self.source_cursor = SourceCursor::default();
        self.pane = Pane::home(self.recording.session());
        self.player = if script.steps.is_empty() { None } else { Some(Player::new(Timeline::new(script)?)) };
        self.mark_saved();
        self.show_frame();
        Ok(())
    }

    /// The state on the screen.
    pub fn session(&self) -> &Session {
        match (&self.overlay, &self.player) {
            (Overlay::Editor(editor), _) => &editor.preview,
            (_, Some(player)) => player.session(),
            _ => self.own_session(),
        }
    }

    /// The state that the user's actions change.
    pub fn own_session(&self) -> &Session {
        self.exercise.as_ref().map_or(self.recording.session(), |exercise| &exercise.session)
    }

    /// The session as it would be saved now, an unfinished edit included.
    pub fn script(&self) -> Script {
        match (self.lesson(), &self.overlay) {
            (Some(player), _) => player.timeline.script.clone(),
            (_, Overlay::Editor(editor)) => {
                let mut recording = self.recording.clone();
                // It was accepted once, as the preview.
                let _ = editor.good.clone().map(|edit| recording.perform(edit));
                recording.script()
            }
            _ => self.recording.script(),
        }
    }

    pub fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.effects)
    }

    /// Takes an action in the live session, and says whether it was allowed. One that changes a file waits for that.
    pub fn act(&mut self, action: Action) -> bool {
        if self.changes_files(&action) {
            self.effects.push(Effect::Change(action));
            return true;
        }
        self.perform(action)
    }

    pub(super) fn changes_files(&self, action: &Action) -> bool {
        self.is_live && self.own_session().file_changes(action).is_some()
    }

    /// `act`, with no regard for the user's files.
    pub fn perform(&mut self, action: Action) -> bool {
        let redecides = matches!(action, Action::Set(_) | Action::Edit { .. } | Action::Reload(_));
        let done = match &mut self.exercise {
            Some(exercise) => exercise.session.apply(&action).map(|()| None),
            None => self.recording.perform(action.clone()),
        };
        match done {
            Ok(done) => {
                self.has_unsaved_notes |= done.as_ref().is_some_and(Action::is_authors_text);
                self.effects.extend(done.map(Effect::Journal));
            }
            Err(error) => {
                self.report_error(&error);
                return false;
            }
        }
        self.scroll = 0;
        self.source_cursor.after(&action);
        self.count_flips(redecides);
        self.mark_exercise();
        true
    }

    /// The first key of a command, for a hint.
    pub(super) fn key_for(&self, command: Command) -> String {
        self.keys.label(command, self.look.ascii)
    }

    pub fn tell(&mut self, news: impl Into<String>) {
        self.message = Some((Tone::Good, news.into()));
    }

    /// Says something that is neither good nor bad news.
    pub fn mention(&mut self, news: impl Into<String>) {
        self.message = Some((Tone::Plain, news.into()));
    }

    pub fn warn(&mut self, news: String) {
        self.message = Some((Tone::Bad, news));
    }

    pub fn quit(&mut self) {
        self.effects.push(Effect::Quit);
    }

    pub fn report_error(&mut self, error: &Diagnostic) {
        let place = error.line().map(|line| format!("line {line}: ")).unwrap_or_default();
        let text = if error.line().is_some() { format!("{place}{}", error.message()) } else { error.to_string() };
        self.message = Some((Tone::Bad, text.replace('\n', " ")));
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

    pub(super) fn has_unsaved_code(&self) -> bool {
        let scenario = &self.recording.session().scenario;
        // An edit of source is in its file already.
        let saved = if scenario.revision.is_some() { &scenario.unedited } else { &self.saved.document };
        scenario.choices != self.saved.choices || !Arc::ptr_eq(&scenario.document, saved)
    }

    /// Whether the input may be swapped under the user just now.
    pub fn can_reload(&self) -> bool {
        self.player.is_none() && !matches!(self.overlay, Overlay::Editor(_) | Overlay::Confirm(_))
    }

    pub fn open_picker(&mut self) {
        self.prompt(Purpose::Find);
    }

    pub fn is_editing(&self) -> bool {
        matches!(self.overlay, Overlay::Editor(_))
    }

    pub fn open_menu(&mut self) {
        self.overlay = Overlay::Menu(0);
    }

    pub fn offer_to_resume(&mut self, actions: usize) {
        self.overlay = Overlay::Confirm(Confirm::Resume(actions));
    }

    pub fn ask_to_overwrite(&mut self, effect: Effect) {
        self.effects.clear();
        self.overlay = Overlay::Confirm(Confirm::Overwrite(effect));
    }

    /// How long until `tick` is due, counted from the last frame.
    pub fn next_tick(&self) -> Option<Duration> {
        let player = self.player.as_ref().filter(|player| player.playing && matches!(self.overlay, Overlay::None))?;
        Some(player.dwell())
    }

    pub fn tick(&mut self) {
        let Some(player) = &mut self.player else { return };
        player.seek(player.index() + 1);
        self.show_frame();
    }
}

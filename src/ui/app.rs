//! What is on the screen besides the session itself.

use std::time::Duration;

use ratatui::layout::Rect;

use super::keymap::Keymap;
use super::keys::Command;
use super::state::{Confirm, Mask, Mode, Overlay, Player, Purpose, Target, Tone, Workspace};
use super::{Effect, Look, ProjectItem, Theme};
use crate::session::{Action, Recording, Script, Session, Timeline};
use crate::text::Diagnostic;

#[derive(Clone)]
pub struct Preferences {
    pub look: Look,
    pub keys: Keymap,
    pub hides_verdicts: bool,
}

pub struct App {
    pub workspace: Workspace,
    pub(super) overlay: Overlay,
    /// The rest of the project, where a folder was opened.
    pub elsewhere: Vec<ProjectItem>,
    /// A presenter has hidden the verdicts.
    pub(super) hides_verdicts: bool,
    /// How far the user has scrolled the pane from where it puts itself.
    pub(super) scroll: isize,
    pub(super) message: Option<(Tone, String)>,
    pub(super) presenting: bool,
    pub(super) look: Look,
    /// What the theme key cycles through.
    pub(super) themes: Vec<Theme>,
    pub(super) keys: Keymap,
    /// Where the session is saved on quitting.
    pub record_path: Option<String>,
    /// What the last drawing put where, for the mouse.
    pub(super) targets: Vec<(Rect, Target)>,
    pub(super) effects: Vec<Effect>,
    /// The size of input from which tasks are handed out. None where nobody would take them.
    pub(super) hands_out_tasks_above: Option<usize>,
}

impl App {
    pub fn new(session: Session, preferences: Preferences) -> Self {
        let Preferences { look, keys, hides_verdicts } = preferences;
        let mut themes = Theme::embedded();
        if !themes.contains(&look.theme) {
            themes.push(look.theme.clone());
        }
        Self {
            workspace: Workspace::new(Recording::new(session)),
            overlay: Overlay::None,
            elsewhere: Vec::new(),
            hides_verdicts,
            scroll: 0,
            message: None,
            presenting: false,
            look,
            themes,
            keys,
            record_path: None,
            targets: Vec::new(),
            effects: Vec::new(),
            hands_out_tasks_above: None,
        }
    }

    pub fn replaying(script: Script, preferences: Preferences) -> Result<Self, Diagnostic> {
        let mut app = Self::new(script.start()?, preferences);
        app.load(script)?;
        Ok(app)
    }

    /// A session with no steps is an example to explore, and is not played.
    pub fn load(&mut self, script: Script) -> Result<(), Diagnostic> {
        let mut workspace = Workspace::new(Recording::of_session(&script)?);
        if !script.steps.is_empty() {
            workspace.mode = Mode::Replay(Player::new(Timeline::new(script)?).into());
        }
        self.workspace = workspace;
        self.elsewhere.clear();
        self.show_frame();
        Ok(())
    }

    /// Starts again on another of the user's files, or on the same one opened with other options.
    pub fn start_over(&mut self, session: Session) {
        self.workspace = Workspace { is_live: true, ..Workspace::new(Recording::new(session)) };
        self.message = None;
    }

    /// The state on the screen.
    pub fn session(&self) -> &Session {
        match (&self.overlay, self.workspace.player()) {
            (Overlay::Editor(editor), _) => &editor.preview,
            (_, Some(player)) => player.session(),
            _ => self.workspace.own_session(),
        }
    }

    pub(super) fn mask(&self) -> Mask<'_> {
        Mask { session: self.session(), lesson: self.workspace.lesson(), hides_verdicts: self.hides_verdicts }
    }

    /// The session as it would be saved now, an unfinished edit included.
    pub fn script(&self) -> Script {
        match (self.workspace.lesson(), &self.overlay) {
            (Some(player), _) => player.timeline.script.clone(),
            (_, Overlay::Editor(editor)) => {
                let mut recording = self.workspace.recording.clone();
                // It was accepted once, as the preview.
                let _ = editor.good.clone().map(|edit| recording.perform(edit));
                recording.script()
            }
            _ => self.workspace.recording.script(),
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
        self.workspace.is_live && self.workspace.own_session().file_changes(action).is_some()
    }

    /// `act`, with no regard for the user's files.
    pub fn perform(&mut self, action: Action) -> bool {
        let redecides = matches!(action, Action::Set(_) | Action::Edit { .. } | Action::Reload(_));
        let done = match &mut self.workspace.mode {
            Mode::Exercise(_, session) => session.apply(&action).map(|()| None),
            _ => self.workspace.recording.perform(action.clone()),
        };
        match done {
            Ok(done) => {
                self.workspace.has_unsaved_notes |= done.as_ref().is_some_and(Action::is_authors_text);
                self.effects.extend(done.map(Effect::Journal));
            }
            Err(error) => {
                self.report_error(&error);
                return false;
            }
        }
        self.scroll = 0;
        self.workspace.source_cursor.after(&action);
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

    /// Whether the input may be swapped under the user just now.
    pub fn can_reload(&self) -> bool {
        !self.workspace.is_replaying() && !matches!(self.overlay, Overlay::Editor(_) | Overlay::Confirm(_))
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
        let player =
            self.workspace.player().filter(|player| player.playing && matches!(self.overlay, Overlay::None))?;
        Some(player.dwell())
    }

    pub fn tick(&mut self) {
        let Some(player) = self.workspace.player_mut() else { return };
        player.seek(player.index() + 1);
        self.show_frame();
    }
}

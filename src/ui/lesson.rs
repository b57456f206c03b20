//! A replay as a lesson: steering it, and answering its questions.

use super::Effect;
use super::app::App;
use super::keys::Command;
use super::state::{Ending, Mode, Overlay, Purpose, SourceCursor};
use crate::session::{Asks, Question};

impl App {
    pub(super) fn open_question(&self) -> Option<&Question> {
        self.workspace.lesson()?.open_question()
    }

    pub(super) fn steer_replay(&mut self, command: Command) {
        let Some(player) = self.workspace.player_mut() else { return };
        let now = player.index();
        let starts = || player.timeline.chapters().map(|(frame, _)| frame);
        let frame = match command {
            Command::Speed(by) => return player.change_speed(by),
            Command::Play if !player.is_at_end() => return player.playing ^= true,
            Command::Seek(by) => now.saturating_add_signed(by),
            Command::Scrub(tenths) => now.saturating_add_signed(tenths * player.timeline.len().div_ceil(10) as isize),
            Command::Chapter(1) => starts().find(|&frame| frame > now).unwrap_or(now),
            Command::Chapter(_) => starts().filter(|&frame| frame < now).last().unwrap_or(0),
            _ => 0,
        };
        // A question that ends the lesson is not asked again by a key that moves nothing.
        if frame > now && player.is_at_end() {
            return;
        }
        player.playing = command == Command::Play;
        player.seek(frame);
        self.show_frame();
    }

    /// Brings up what the replay's current frame has to say or ask.
    pub(super) fn show_frame(&mut self) {
        let Mode::Replay(player) = &self.workspace.mode else { return };
        self.message = None;
        self.scroll = 0;
        self.overlay = Overlay::None;
        self.workspace.source_cursor = SourceCursor::default();
        if let Some(fault) = &player.timeline.frame().fault {
            self.warn(format!("The session differs here, at {}", fault.message()));
            return;
        }
        match player.open_question().map(|question| &question.asks) {
            Some(Asks::Goal(_)) => self.workspace.start_exercise(),
            Some(_) => self.prompt(Purpose::Answer),
            None => {}
        }
    }

    /// Brings back the line for an answer, after something has stood in front of it.
    pub(super) fn ask_again(&mut self) {
        if self.workspace.is_replaying() && self.open_question().is_some() {
            self.prompt(Purpose::Answer);
        }
    }

    pub(super) fn take_over(&mut self) {
        match self.workspace.player().map(|player| player.timeline.take_over()) {
            Some(Ok(recording)) => {
                self.workspace.recording = recording;
                self.workspace.mode = Mode::Live;
                self.effects.extend(self.workspace.recording.steps().iter().cloned().map(Effect::Journal));
                self.workspace.mark_saved();
                self.tell("The session is yours from here");
            }
            Some(Err(error)) => self.report_error(&error),
            None => {}
        }
    }

    pub(super) fn answer(&mut self, typed: &str) {
        let Some(player) = self.workspace.player_mut() else { return };
        let Some(question) = player.open_question() else { return };
        match player.session().mark(question, typed) {
            Ok(marking) if marking.is_right => player.close_question(Ending::Right, &marking.reason),
            Ok(marking) => {
                player.refuse_answer(&marking.reason);
                self.prompt(Purpose::Answer);
            }
            Err(error) => {
                self.prompt(Purpose::Answer);
                self.report_error(&error);
            }
        }
    }

    /// Closes the open question by showing its answer.
    pub(super) fn give_up(&mut self) {
        self.workspace.leave_exercise();
        let Some(player) = self.workspace.player_mut() else { return };
        if let Some(truth) = player.open_question().map(|question| player.session().truth(question)) {
            player.close_question(Ending::Shown, &truth);
        }
    }

    /// Goes back to the lesson if the exercise's goal now holds.
    pub(super) fn mark_exercise(&mut self) {
        let (Mode::Exercise(_, session), Some(Question { asks: Asks::Goal(goal), why, .. })) =
            (&self.workspace.mode, self.open_question())
        else {
            return;
        };
        if session.check(goal).is_err() {
            return;
        }
        let reason = why.clone().unwrap_or_else(|| "The goal holds.".into());
        let solution = self.workspace.leave_exercise();
        if let Some(player) = self.workspace.player_mut() {
            player.close_question(Ending::Right, &reason);
            player.solution = solution;
            player.playing = false;
        }
        self.message = None;
    }

    /// What a pane says in place of what it hides.
    pub(super) fn hidden_text(&self) -> String {
        if self.hides_verdicts {
            return format!("Hidden. {} shows it.", self.key_for(Command::HideVerdicts));
        }
        "Hidden until you have answered.".into()
    }
}

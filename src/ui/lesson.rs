//! A replay as a lesson: steering it, its questions, and what they keep out of sight.

use super::Effect;
use super::app::{App, Overlay, Pane, Tone};
use super::keys::Command;
use super::navigation::SourceCursor;
use super::player::{Ending, Player};
use super::prompt::Purpose;
use crate::model::{BranchId, DecisionId};
use crate::session::{Asks, HiddenAnswer, Question, Session};

/// A question that is answered by doing.
pub struct Exercise {
    player: Player,
    pub session: Session,
}

impl App {
    /// The replay, also while it waits for an exercise.
    pub(super) fn lesson(&self) -> Option<&Player> {
        self.player.as_ref().or(self.exercise.as_ref().map(|exercise| &exercise.player))
    }

    pub(super) fn open_question(&self) -> Option<&Question> {
        self.lesson()?.open_question()
    }

    pub(super) fn steer_replay(&mut self, command: Command) {
        let Some(player) = &mut self.player else { return };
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
        let Some(player) = &self.player else { return };
        self.message = None;
        self.scroll = 0;
        self.overlay = Overlay::None;
        self.source_cursor = SourceCursor::default();
        if let Some(fault) = &player.timeline.frame().fault {
            self.message = Some((Tone::Bad, format!("The session differs here, at {}", fault.message())));
            return;
        }
        match player.open_question().map(|question| &question.asks) {
            Some(Asks::Goal(_)) => {
                self.exercise = self.player.take().map(|player| Exercise { session: player.session().clone(), player });
            }
            Some(_) => self.prompt(Purpose::Answer),
            None => {}
        }
    }

    /// Brings back the line for an answer, after something has stood in front of it.
    pub(super) fn ask_again(&mut self) {
        if self.player.is_some() && self.open_question().is_some() {
            self.prompt(Purpose::Answer);
        }
    }

    pub(super) fn take_over(&mut self) {
        match self.player.as_ref().map(|player| player.timeline.take_over()) {
            Some(Ok(recording)) => {
                self.recording = recording;
                self.player = None;
                self.effects.extend(self.recording.steps().iter().cloned().map(Effect::Journal));
                self.mark_saved();
                self.tell("The session is yours from here");
            }
            Some(Err(error)) => self.report_error(&error),
            None => {}
        }
    }

    pub(super) fn answer(&mut self, typed: &str) {
        let Some(player) = &mut self.player else { return };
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
        self.leave_exercise();
        let Some(player) = &mut self.player else { return };
        if let Some(truth) = player.open_question().map(|question| player.session().truth(question)) {
            player.close_question(Ending::Shown, &truth);
        }
    }

    fn leave_exercise(&mut self) -> Option<Session> {
        let Exercise { player, session } = self.exercise.take()?;
        self.player = Some(player);
        self.focus(Pane::home(&session));
        Some(session)
    }

    /// Goes back to the lesson if the exercise's goal now holds.
    pub(super) fn mark_exercise(&mut self) {
        let (Some(exercise), Some(Question { asks: Asks::Goal(goal), why, .. })) =
            (&self.exercise, self.open_question())
        else {
            return;
        };
        if exercise.session.check(goal).is_err() {
            return;
        }
        let reason = why.clone().unwrap_or_else(|| "The goal holds.".into());
        let solution = self.leave_exercise();
        if let Some(player) = &mut self.player {
            player.close_question(Ending::Right, &reason);
            player.solution = solution;
            player.playing = false;
        }
        self.message = None;
    }

    fn secrets(&self) -> impl Iterator<Item = &HiddenAnswer> {
        self.lesson().into_iter().flat_map(|player| player.timeline.secrets())
    }

    fn hides_everything(&self) -> bool {
        let is_about_the_outcome = |question: &Question| !matches!(question.asks, Asks::Value(_) | Asks::Goal(_));
        self.hides_verdicts || self.open_question().is_some_and(is_about_the_outcome)
    }

    /// Whether some verdict or form is hidden.
    pub(super) fn hides_anything(&self) -> bool {
        self.hides_everything() || self.secrets().any(|secret| !secret.is_only_the_flip)
    }

    pub(super) fn hides_decision(&self, id: &DecisionId) -> bool {
        self.hides_everything() || self.secrets().any(|it| !it.is_only_the_flip && it.decision.as_ref() == Some(id))
    }

    pub(super) fn hides_branch(&self, id: BranchId) -> bool {
        self.hides_everything() || self.secrets().any(|it| !it.is_only_the_flip && it.branch == Some(id))
    }

    /// Whether the verdict and the form of what is open are hidden.
    pub(super) fn is_concealed(&self) -> bool {
        let session = self.session();
        self.hides_everything()
            || session.focus.as_ref().is_some_and(|focus| self.hides_decision(&focus.id))
            || session.open_branch().is_some_and(|branch| self.hides_branch(branch.id))
    }

    /// Whether the value that would change the verdict is hidden.
    pub(super) fn hides_flip(&self) -> bool {
        let open = self.session().focus.as_ref().map(|focus| &focus.id);
        self.is_concealed() || self.open_question().is_some() || self.secrets().any(|it| it.decision.as_ref() == open)
    }

    /// A remedy names the flip. Where the goal is a form, though, it is the learner's tool.
    pub(super) fn hides_remedies(&self) -> bool {
        let wants_a_form = |question: &Question| matches!(&question.asks, Asks::Goal(goal) if goal.form.is_some());
        self.hides_flip() && !self.open_question().is_some_and(wants_a_form)
    }

    /// What a pane says in place of what it hides.
    pub(super) fn hidden_text(&self) -> String {
        if self.hides_verdicts {
            return format!("Hidden. {} shows it.", self.key_for(Command::HideVerdicts));
        }
        "Hidden until you have answered.".into()
    }
}

//! Playing a session back.

use std::time::Duration;

use crate::session::{Action, Question, Timeline};

const SPEEDS: [f32; 6] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0];

/// About 220 words a minute, with time to look at the code.
const SECONDS_PER_LETTER: f32 = 0.05;

pub struct Player {
    pub timeline: Timeline,
    pub playing: bool,
    speed: usize,
    /// The viewer has answered this frame's question, or passed.
    pub answered: bool,
}

impl Player {
    pub fn new(timeline: Timeline) -> Self {
        let mut player = Self { timeline, playing: true, speed: 2, answered: false };
        player.seek(0);
        player
    }

    pub fn index(&self) -> usize {
        self.timeline.frame().index
    }

    pub fn is_at_end(&self) -> bool {
        self.index() + 1 == self.timeline.len()
    }

    pub fn speed(&self) -> f32 {
        SPEEDS[self.speed]
    }

    pub fn change_speed(&mut self, by: isize) {
        self.speed = self.speed.saturating_add_signed(by).min(SPEEDS.len() - 1);
    }

    /// Pauses at the end, and where the session and the model disagree.
    pub fn seek(&mut self, frame: usize) {
        self.timeline.seek(frame);
        self.answered = false;
        self.playing &= !self.is_at_end() && self.timeline.frame().fault.is_none();
    }

    pub fn open_question(&self) -> Option<&Question> {
        self.timeline.frame().stepper.question.as_ref().filter(|_| !self.answered)
    }

    /// How long the current frame stays.
    pub fn dwell(&self) -> Duration {
        let seconds = |action: &Action| match action {
            Action::Say(text) | Action::Ask(Question { text, .. }) => {
                1.5 + SECONDS_PER_LETTER * text.len().min(1000) as f32
            }
            Action::Step(_) => 0.6,
            Action::Expect(_) => 0.0,
            _ => 1.5,
        };
        Duration::from_secs_f32(self.timeline.actions(self.index()).map(seconds).fold(0.6, f32::max) / self.speed())
    }
}

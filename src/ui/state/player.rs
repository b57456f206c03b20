//! Playing a session back.

use std::collections::BTreeMap;
use std::time::Duration;

use super::Tone;
use crate::session::{Action, Question, Session, Timeline};
use crate::text::{plural, printable};

const SPEEDS: [f32; 6] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0];

/// About 220 words a minute, with time to look at the code.
const SECONDS_PER_LETTER: f32 = 0.05;

pub struct Player {
    pub timeline: Timeline,
    pub playing: bool,
    speed: usize,
    /// The viewer has answered this frame's question rightly, or passed.
    is_closed: bool,
    /// What was said to the last answer in this frame.
    pub feedback: Option<(Tone, String)>,
    /// The state in which the learner reached this frame's goal.
    pub solution: Option<Session>,
    /// By frame. Coming back to a question that is closed changes nothing.
    marks: BTreeMap<usize, Mark>,
}

#[derive(Clone, Copy, Default)]
struct Mark {
    wrong_answers: usize,
    ending: Option<Ending>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    Right,
    Shown,
}

impl Player {
    pub fn new(timeline: Timeline) -> Self {
        let marks = BTreeMap::new();
        let mut player =
            Self { timeline, playing: true, speed: 2, is_closed: false, feedback: None, solution: None, marks };
        player.seek(0);
        player
    }

    pub fn session(&self) -> &Session {
        self.solution.as_ref().unwrap_or(&self.timeline.frame().session)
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
        self.is_closed = false;
        self.feedback = None;
        self.solution = None;
        self.playing &= !self.is_at_end() && self.timeline.frame().fault.is_none();
    }

    /// The title of the chapter that the frame is in.
    pub fn chapter(&self) -> Option<&str> {
        Some(self.timeline.chapters().take_while(|&(frame, _)| frame <= self.index()).last()?.1)
    }

    pub fn question(&self) -> Option<&Question> {
        self.timeline.frame().session.question.as_ref()
    }

    pub fn open_question(&self) -> Option<&Question> {
        if self.is_closed { None } else { self.question() }
    }

    pub fn refuse_answer(&mut self, reason: &str) {
        let mark = self.marks.entry(self.index()).or_default();
        mark.wrong_answers += usize::from(mark.ending.is_none());
        self.feedback = Some((Tone::Bad, format!("Not so. {reason} Try again.")));
    }

    pub fn close_question(&mut self, ending: Ending, reason: &str) {
        self.marks.entry(self.index()).or_default().ending.get_or_insert(ending);
        self.is_closed = true;
        self.feedback = Some(match ending {
            Ending::Right => (Tone::Good, format!("Right. {reason}")),
            Ending::Shown => (Tone::Plain, reason.into()),
        });
    }

    /// "2 of 3 right, 1 at the first try". None for a session with no question.
    pub fn score(&self) -> Option<String> {
        let questions = self.timeline.questions().count();
        let right = || self.marks.values().filter(|mark| mark.ending == Some(Ending::Right));
        let at_once = right().filter(|mark| mark.wrong_answers == 0).count();
        (questions > 0).then(|| format!("{} of {questions} right, {at_once} at the first try", right().count()))
    }

    /// The score as a text to hand in.
    pub fn report(&self) -> Option<String> {
        let mut lines = vec![self.timeline.script.title.clone(), format!("Score: {}", self.score()?), String::new()];
        for ((frame, text), number) in self.timeline.questions().zip(1..) {
            let Mark { wrong_answers, ending } = self.marks.get(&frame).copied().unwrap_or_default();
            let after = format!(", after {}", plural(wrong_answers, "wrong answer"));
            let ending = match ending {
                Some(Ending::Right) => "right",
                Some(Ending::Shown) => "asked for the answer",
                None => "not answered",
            };
            lines.push(format!("{number}. {}", text.replace('\n', " ")));
            lines.push(format!("   {ending}{}", if wrong_answers > 0 { &after } else { "" }));
        }
        Some(lines.iter().map(|line| format!("{}\n", printable(line))).collect())
    }

    /// How long the current frame stays.
    pub fn dwell(&self) -> Duration {
        let reading = |text: &str| 1.5 + SECONDS_PER_LETTER * text.len().min(1000) as f32;
        let seconds = |action: &Action| match action {
            Action::Say(text) => reading(text),
            Action::Ask(question) => reading(self.feedback.as_ref().map_or(&question.text, |(_, said)| said)),
            Action::Step(_) => 0.6,
            Action::Expect(_) => 0.0,
            _ => 1.5,
        };
        Duration::from_secs_f32(self.timeline.actions(self.index()).map(seconds).fold(0.6, f32::max) / self.speed())
    }
}

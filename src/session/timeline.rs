//! A session as a row of frames that can be visited in any order.

use super::{Action, HiddenAnswer, Recording, Script, Session, SpoilerCheck};
use crate::text::Diagnostic;

/// Going back replays from a state saved this many frames apart.
const FRAMES_PER_CHECKPOINT: usize = 32;

/// A long run of steps is played in at most this many frames.
const MOST_FRAMES_PER_STEP: i64 = 24;

pub struct Timeline {
    pub script: Script,
    /// The moves that lead to each frame from the one before. Each names its step in the script.
    frames: Vec<Vec<(usize, Option<i64>)>>,
    rehearsal: SpoilerCheck,
    checkpoints: Vec<Frame>,
    current: Frame,
}

#[derive(Clone)]
pub struct Frame {
    pub index: usize,
    pub session: Session,
    /// A step into this frame did not go as the session says.
    pub fault: Option<Diagnostic>,
}

impl Timeline {
    pub fn new(script: Script) -> Result<Self, Diagnostic> {
        let current = Frame { index: 0, session: script.start()?, fault: None };
        let rehearsal = SpoilerCheck::of(&script)?;
        let mut timeline = Self { frames: frames(&script.steps), script, rehearsal, checkpoints: Vec::new(), current };
        timeline.enter(0);
        Ok(timeline)
    }

    pub fn len(&self) -> usize {
        self.frames.len()
    }

    pub fn frame(&self) -> &Frame {
        &self.current
    }

    /// The steps that lead into a frame.
    pub fn actions(&self, frame: usize) -> impl Iterator<Item = &Action> {
        self.frames[frame].iter().map(|(step, _)| &self.script.steps[*step])
    }

    /// What the current frame must not show, since it is asked for later.
    pub fn secrets(&self) -> impl Iterator<Item = &HiddenAnswer> {
        let mut moves = self.frames[..=self.current.index].iter().flatten().map(|(step, _)| *step);
        // An `expect` shares the frame of the question before it.
        let last = moves.rfind(|&step| !matches!(self.script.steps[step], Action::Expect(_)));
        self.rehearsal.secrets_after(last.unwrap_or(0))
    }

    /// Each chapter's first frame and its title.
    pub fn chapters(&self) -> impl Iterator<Item = (usize, &str)> {
        (0..self.len())
            .filter_map(move |frame| Some((frame, self.actions(frame).filter_map(Action::chapter_title).last()?)))
    }

    /// Each question's frame and its text.
    pub fn questions(&self) -> impl Iterator<Item = (usize, &str)> {
        (0..self.len()).filter_map(move |frame| Some((frame, self.actions(frame).find_map(Action::question_text)?)))
    }

    pub fn seek(&mut self, frame: usize) {
        let frame = frame.min(self.len() - 1);
        let nearest = &self.checkpoints[(frame / FRAMES_PER_CHECKPOINT).min(self.checkpoints.len() - 1)];
        if frame < self.current.index || nearest.index > self.current.index {
            self.current = nearest.clone();
        }
        while self.current.index < frame {
            self.enter(self.current.index + 1);
        }
    }

    fn enter(&mut self, index: usize) {
        let Frame { session, fault, .. } = &mut self.current;
        *fault = None;
        for &(step, part) in &self.frames[index] {
            let failure = match part {
                Some(count) => session.apply(&Action::Step(count)).err(),
                None => self.script.take(step, session).err().map(|fault| fault.error),
            };
            *fault = fault.take().or(failure);
        }
        self.current.index = index;
        if index == self.checkpoints.len() * FRAMES_PER_CHECKPOINT {
            self.checkpoints.push(self.current.clone());
        }
    }

    /// A live session that has come as far as the current frame.
    pub fn take_over(&self) -> Result<Recording, Diagnostic> {
        let moves: Vec<_> = self.frames[..=self.current.index].iter().flatten().collect();
        // A run of steps may have been played in parts, and not all of them yet.
        let taken = |parts: &[&(usize, Option<i64>)]| match parts.iter().map(|(_, count)| *count).sum() {
            Some(count) => Action::Step(count),
            None => self.script.steps[parts[0].0].clone(),
        };
        let steps = moves.chunk_by(|one, other| one.0 == other.0).map(taken).collect();
        Ok(Recording::of_session(&self.script)?.after(steps, self.current.session.clone()))
    }
}

/// A frame for each thing to see. What sets a question up shares its frame, or it would give the answer away.
fn frames(steps: &[Action]) -> Vec<Vec<(usize, Option<i64>)>> {
    let mut frames: Vec<Vec<_>> = vec![Vec::new()];
    let mut since_narration = 0;
    for (index, step) in steps.iter().enumerate() {
        match step {
            Action::Expect(_) => frames.last_mut().into_iter().for_each(|frame| frame.push((index, None))),
            Action::Step(count) if count.unsigned_abs() > 1 => {
                let parts = count.saturating_abs().min(MOST_FRAMES_PER_STEP);
                let part = |at: i64| count / parts + if at < (count % parts).abs() { count.signum() } else { 0 };
                frames.extend((0..parts).map(|at| vec![(index, Some(part(at)))]));
            }
            Action::Ask(_) => {
                let set_up = frames.drain(since_narration..).flatten().chain([(index, None)]).collect();
                frames.push(set_up);
            }
            _ if is_opening(&steps[..index], step) => {
                frames.last_mut().into_iter().for_each(|it| it.push((index, None)))
            }
            _ => frames.push(vec![(index, None)]),
        }
        if matches!(step, Action::Say(_) | Action::Ask(_)) {
            since_narration = frames.len();
        }
    }
    frames
}

/// Whether `step` shares the frame of those before it. A title, or the first `goto`, is nothing to stop for.
fn is_opening(before: &[Action], step: &Action) -> bool {
    let is_a_title = |step: &Action| matches!(step, Action::Chapter(_));
    let only_sets_up = |step: &Action| is_a_title(step) || matches!(step, Action::Pick(_) | Action::Expect(_));
    before.last().is_none_or(is_a_title) || matches!(step, Action::Say(_)) && before.iter().all(only_sets_up)
}

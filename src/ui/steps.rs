//! Rearranging the steps of the live session, to make a lesson of it.

use crossterm::event::{KeyCode, KeyEvent};

use super::Effect;
use super::app::App;
use super::keys::Command;
use super::state::{Overlay, Purpose};
use crate::session::{Action, read_steps, write_step};
use crate::text::{Diagnostic, plural};

/// A step as its author writes it. Only an edit takes more than a line.
pub fn wording(step: &Action) -> String {
    write_step(step).trim_start_matches([' ', '-']).trim_end().into()
}

impl App {
    /// Each step with the `expect` steps that follow it, which move and go with it.
    pub(super) fn step_groups(&self) -> Vec<Vec<Action>> {
        self.workspace
            .recording
            .steps()
            .chunk_by(|_, next| matches!(next, Action::Expect(_)))
            .map(<[_]>::to_vec)
            .collect()
    }

    pub(super) fn steps_key(&mut self, at: usize, key: KeyEvent) {
        let mut groups = self.step_groups();
        let Some(last) = groups.len().checked_sub(1) else { return };
        let at = at.min(last);
        self.overlay = Overlay::Steps(at);
        match (key.code, self.keys.command(key, false)) {
            (KeyCode::Char(letter @ ('J' | 'K')), _) => {
                let other = if letter == 'J' { (at + 1).min(last) } else { at.saturating_sub(1) };
                groups.swap(at, other);
                self.rearrange(groups, other);
            }
            (KeyCode::Char('d') | KeyCode::Delete, _) => {
                groups.remove(at);
                self.rearrange(groups, at.min(last.saturating_sub(1)));
            }
            (KeyCode::Char('c'), _) if key.modifiers.is_empty() => self.prompt(Purpose::Chapter(at)),
            (KeyCode::Enter, _) => self.prompt(Purpose::Reword(at)),
            (_, Some(Command::Move(by))) => self.overlay = Overlay::Steps(at.saturating_add_signed(by).min(last)),
            (_, Some(Command::Back | Command::Steps | Command::Quit)) => self.overlay = Overlay::None,
            _ => {}
        }
    }

    /// What the prompt starts with: a note's or a title's own words, and any other step as it is written.
    pub(super) fn words_of_step(&self, at: usize) -> String {
        match &self.step_groups()[at][0] {
            Action::Say(text) | Action::Chapter(text) => text.clone(),
            step => format!("{}\n", wording(step)).replace("\n    ", "\n"),
        }
    }

    pub(super) fn reword_step(&mut self, at: usize, text: String) {
        self.overlay = Overlay::Steps(at);
        let mut groups = self.step_groups();
        groups[at][0] = match &groups[at][0] {
            Action::Say(_) => Action::Say(text),
            Action::Chapter(_) => Action::Chapter(text),
            _ => match read_one_step(&text) {
                Ok(step) => step,
                Err(error) => {
                    self.prompt_with(Purpose::Reword(at), &text);
                    return self.warn(error.message().into());
                }
            },
        };
        self.rearrange(groups, at);
    }

    pub(super) fn start_chapter(&mut self, at: usize, title: String) {
        let mut groups = self.step_groups();
        groups.insert(at, vec![Action::Chapter(title)]);
        self.rearrange(groups, at);
    }

    fn rearrange(&mut self, groups: Vec<Vec<Action>>, chosen: usize) {
        match self.workspace.recording.rearrange(groups.concat()) {
            Ok(dropped) => {
                self.overlay = Overlay::Steps(chosen);
                self.workspace.has_unsaved_notes = true;
                self.effects.push(Effect::ForgetJournal);
                self.effects.extend(self.workspace.recording.steps().iter().cloned().map(Effect::Journal));
                if dropped > 0 {
                    self.mention(format!("{} no longer held, and went", plural(dropped, "expectation")));
                }
            }
            Err(error) => self.report_error(&error),
        }
    }
}

fn read_one_step(text: &str) -> Result<Action, Diagnostic> {
    let steps = read_steps(&format!("- {}\n", text.replace('\n', "\n  ")))?;
    steps.into_iter().next().ok_or_else(|| Diagnostic::plain("this step is empty"))
}

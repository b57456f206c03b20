//! Carrying out what the app asks for: saving, opening, compiling and leaving.

use std::io;
use std::path::Path;

use super::{Journal, OpenFile, Screen, Workers, Writing, no_journal};
use crate::cli::shared::sessions;
use crate::session::{Action, TimedChange};
use crate::text::Diagnostic;
use crate::toolchain;
use crate::ui::{Effect, LIBRARY};

impl Screen {
    /// Whether to quit. An effect that fails cancels those after it, such as the quitting after a write.
    pub(super) fn perform_effects(&mut self) -> io::Result<bool> {
        let mut all_went_well = true;
        while let effects @ [_, ..] = self.app.take_effects().as_slice() {
            for effect in effects {
                let done = match effect {
                    Effect::Quit if all_went_well && self.file.writing == Writing::Yes => {
                        self.file.writing = Writing::ThenQuit;
                        self.app.mention("Quitting once the file is written; quit again to leave without it");
                        Ok(())
                    }
                    Effect::Quit if all_went_well => return Ok(true),
                    Effect::Quit => Ok(()),
                    Effect::Finish => self.with_workers(Workers::finish),
                    Effect::Time => self.time(),
                    Effect::Cancel => self.with_workers(|workers, _| workers.cancel()),
                    Effect::Retry => self.with_workers(|workers, _| workers.retry()),
                    Effect::Change(action) => self.change(action),
                    Effect::Copy(text) => {
                        self.terminal.copy(&sessions::privacy_for(&self.file.path).scrub(text))?;
                        self.app
                            .tell("Sent it to the clipboard as Markdown. If your terminal has none, use :copy FILE");
                        Ok(())
                    }
                    Effect::Suspend => Ok(self.terminal.lend(toolchain::suspend)?),
                    Effect::Edit(subject) => self.edit(subject),
                    Effect::EditOutside(subject) => self.edit_outside(subject)?,
                    Effect::Save { what, path, replace } => match self.needs_consent(what, path) {
                        Err(error) => Err(error),
                        Ok(true) if !replace => {
                            self.app.ask_to_overwrite(effect.clone());
                            all_went_well = false;
                            Ok(())
                        }
                        Ok(_) => self.save(what, path),
                    },
                    Effect::ForgetJournal => {
                        self.file.journal.start_again();
                        Ok(())
                    }
                    Effect::Journal(action) => self.keep_step(action).map_err(no_journal),
                    Effect::Draft(action) => self.keep_draft(action.as_ref()).map_err(no_journal),
                    Effect::SetAside { function, text } => self.set_aside(function, text),
                    Effect::Resume => self.resume(),
                    Effect::Resumed if !all_went_well => Ok(()),
                    Effect::Resumed => self.file.journal.forget_unfinished().map_err(no_journal),
                    Effect::Open(place) => self.open_elsewhere(place),
                    Effect::LeftInput(at) => self.switch_to(*at),
                };
                if let Err(error) = done {
                    self.app.report_error(&error);
                    all_went_well = false;
                }
            }
        }
        Ok(false)
    }

    fn time(&mut self) -> Result<(), Diagnostic> {
        let workers =
            self.workers.as_mut().ok_or(Diagnostic::plain("a session runs no program: open the folder itself"))?;
        workers.time(self.app.session().scenario.clone(), TimedChange::of(self.app.session()))
    }

    pub(super) fn leave_input(&mut self) -> Result<(), Diagnostic> {
        // Opening a file takes steps of its own, which go to its first branch.
        let is_a_move = |step: &Action| matches!(step, Action::Pick(_) | Action::Expect(_));
        let has_steps = !self.app.workspace.recording.steps().iter().all(is_a_move);
        let is_the_users = self.file.watch.is_some() && has_steps || self.app.session().can_undo();
        if is_the_users && let Some(path) = self.app.record_path.clone() {
            // The recording of the input that is being left ends here.
            self.save_session(Path::new(&path))?;
            self.app.record_path = None;
        }
        self.file.journal.discard();
        Ok(())
    }

    pub(super) fn switch_to(&mut self, at: usize) -> Result<(), Diagnostic> {
        let script = LIBRARY[at].script()?;
        self.leave_input()?;
        self.file = OpenFile::new(self.file.path.clone(), Journal::new(script.input.text().as_bytes()), None);
        self.workers = None;
        self.app.load(script)
    }
}

//! The screen's effects that write files, and taking up what an earlier run has kept.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Screen, Writing};
use crate::cli::shared::fetching::named_in;
use crate::cli::shared::{files, sessions};
use crate::driver::CompileDepth;
use crate::engine::Scenario;
use crate::project::{self, FileStamp, name_of};
use crate::session::Action;
use crate::text::{Diagnostic, demangle};
use crate::ui::{KeptStep, Saved};

/// A path typed on the screen, where no shell has expanded `~`, and `-` is just a name.
pub fn expand(typed: &str) -> PathBuf {
    match typed.strip_prefix("~/").zip(dirs::home_dir()) {
        Some((rest, home)) => home.join(rest),
        None if typed == "-" => Path::new(".").join(typed),
        None => typed.into(),
    }
}

fn stamp(path: &Path) -> Option<FileStamp> {
    path.metadata().ok().map(|about| FileStamp::of(&about))
}

impl Screen {
    /// Whether saving there would replace something that the user may want. A file of the compile is refused.
    pub(super) fn needs_consent(&self, what: &Saved, typed: &str) -> Result<bool, Diagnostic> {
        let path = expand(typed);
        files::refuse_inputs(&path, self.source_files())?;
        let is_the_recording = *what == Saved::Session && self.app.record_path.as_deref() == Some(typed);
        Ok(path.is_file() && !self.is_own_output(&path) && !is_the_recording)
    }

    fn is_own_output(&self, path: &Path) -> bool {
        self.file.outputs.get(path).is_some_and(|&written| stamp(path) == Some(written))
    }

    fn note_output(&mut self, path: &Path) {
        self.file.outputs.extend(stamp(path).map(|stamp| (path.into(), stamp)));
    }

    pub(super) fn save(&mut self, what: &Saved, typed: &str) -> Result<(), Diagnostic> {
        match what {
            Saved::Result => self.write(typed),
            Saved::Session => self.record(typed),
            Saved::Text(text) => self.save_text(typed, text),
        }
    }

    fn write(&mut self, typed: &str) -> Result<(), Diagnostic> {
        let path = expand(typed);
        let scenario = self.app.session().scenario.clone();
        files::refuse_inputs(&path, &self.app.record_path)?;
        let Some(workers) = &mut self.workers else {
            files::refuse_inputs(&path, [&self.file.path])?;
            return self.store(typed, &scenario.document.source().encode(&scenario.output()?), scenario.clone());
        };
        workers.write(typed, path, self.file.path.clone(), scenario);
        self.file.writing = Writing::Yes;
        self.app.mention(format!("Writing {typed}…"));
        Ok(())
    }

    pub(super) fn store(&mut self, typed: &str, bytes: &[u8], scenario: Arc<Scenario>) -> Result<(), Diagnostic> {
        let path = expand(typed);
        let Some(watch) = self.file.watch.as_mut().filter(|watch| project::is_same(watch.path(), &path)) else {
            files::write(&path, bytes)?;
            self.note_output(&path);
            self.app.wrote(typed, scenario);
            return Ok(());
        };
        if watch.is_ahead() || self.file.is_behind || !self.app.workspace.is_based_on_the_file(&scenario) {
            let cause = "it has changes that are not on the screen, so it was not replaced; write to another name";
            return Err(Diagnostic::new(typed, cause));
        }
        files::write(&path, bytes)?;
        watch.accept();
        self.note_output(&path);
        self.app.wrote_over_input(&scenario);
        self.app.wrote(typed, scenario);
        Ok(())
    }

    fn save_text(&mut self, typed: &str, text: &str) -> Result<(), Diagnostic> {
        let path = expand(typed);
        files::refuse_inputs(&path, [&self.file.path])?;
        files::write(&path, sessions::privacy_for(&self.file.path).scrub(text).as_bytes())?;
        self.app.tell(format!("Wrote {typed}"));
        Ok(())
    }

    fn record(&mut self, typed: &str) -> Result<(), Diagnostic> {
        let path = expand(typed);
        self.save_session(&path)?;
        self.app.record_path = Some(name_of(&path));
        self.app.workspace.mark_recorded();
        self.app.tell(format!("Saved the session as {typed}; it is saved again on quitting"));
        Ok(())
    }

    pub(super) fn save_session(&mut self, path: &Path) -> Result<(), Diagnostic> {
        let script = self.app.script();
        if self.is_own_output(path) {
            files::write(path, sessions::text_of(&script, &self.file.path).as_bytes())?;
        } else {
            sessions::save(path, &script, &self.file.path)?;
        }
        self.note_output(path);
        Ok(())
    }

    pub(super) fn keep_step(&mut self, action: &Action) -> io::Result<()> {
        let is_saved = matches!(action, Action::Rewrite(_));
        let made_on = if is_saved { None } else { self.app.fingerprint(action) };
        self.file.journal.append(&KeptStep { action: action.clone(), made_on })
    }

    pub(super) fn keep_draft(&mut self, edit: Option<&Action>) -> io::Result<()> {
        let draft = edit.map(|edit| KeptStep { action: edit.clone(), made_on: self.app.fingerprint(edit) });
        self.file.journal.draft(draft.as_ref())
    }

    pub(super) fn set_aside(&mut self, function: &str, text: &str) -> Result<(), Diagnostic> {
        let name = demangle(function);
        let path = files::set_aside(text).map_err(|error| {
            Diagnostic::plain(format!("your edit of {name} no longer fits the file, and cannot be set aside: {error}"))
        })?;
        self.app.warn(format!("Your edit of {name} no longer fits the file. It is kept in {}", name_of(&path)));
        Ok(())
    }

    /// The input is first opened again if it is source, or if the unfinished session had options that this one lacks.
    pub(super) fn resume(&mut self) -> Result<(), Diagnostic> {
        let Some(unfinished) = self.file.journal.unfinished() else { return Ok(()) };
        let options = self.options.over(unfinished.options.clone())?;
        let session = self.app.session();
        let must_reopen = options.saved() != self.options.saved() || session.is_on_source();
        let (true, Some(workers)) = (must_reopen, &mut self.workers) else {
            self.take_unfinished_steps();
            return Ok(());
        };
        let source = session.revision().map_or_else(|| session.document().shared_source(), |it| it.main.source.clone());
        let visited = named_in(unfinished.steps.iter().map(|step| &step.action));
        workers.reopen(self.file.path.clone(), source, options.request(CompileDepth::Usual), visited);
        self.file.journal.options = options.saved();
        self.app.mention("Opening the file as that session had it…");
        Ok(())
    }

    pub(super) fn take_unfinished_steps(&mut self) {
        let Some(unfinished) = self.file.journal.unfinished() else { return };
        self.app.resume(unfinished.steps.clone(), self.file.watch.is_some(), unfinished.is_later_than(&self.file.path));
    }
}

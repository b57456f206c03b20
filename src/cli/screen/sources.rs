//! Keeping the user's source files and the screen in step, whichever of them changes.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use super::saves::Save;
use super::{Screen, Watch};
use crate::analysis::AnalysisHost;
use crate::cli::shared::files;
use crate::compile::RevisionKey;
use crate::session::{Action, FileChanges};
use crate::text::bytes::to_bytes;
use crate::text::{Diagnostic, Source};
use crate::ui::Subject;
use crate::{project, toolchain};

impl Screen {
    fn host(&self) -> Option<Arc<AnalysisHost>> {
        self.workers.as_ref()?.host().cloned()
    }

    /// Every file that the compile is known to read, where the input is source.
    pub(super) fn source_files(&self) -> Vec<PathBuf> {
        let Some(host) = self.host() else { return Vec::new() };
        let watched = self.file.watch.iter().chain(self.file.header_watches.values()).map(|watch| watch.path().into());
        watched.chain(host.files()).collect()
    }

    pub(super) fn watch_headers(&mut self) {
        let Some(host) = self.host() else { return };
        let session = self.app.session();
        let at_fault = session.compiled().compile_errors.iter().filter_map(|error| Some(error.location.clone()?.path));
        for path in host.own_files().into_iter().chain(at_fault) {
            if path != session.main_path()
                && !self.file.header_watches.contains_key(&path)
                && let Some(watch) = Watch::new(&host.real_path(&path))
            {
                self.file.header_watches.insert(path, watch);
            }
        }
    }

    /// Whether anything has changed.
    pub(super) fn reload_sources(&mut self) -> bool {
        let Some(host) = self.host() else { return false };
        let main = self.file.watch.as_mut().map(|watch| (self.app.session().main_path().to_string(), watch));
        let headers = self.file.header_watches.iter_mut().map(|(path, watch)| (path.clone(), watch));
        let mut changed = Vec::new();
        for (path, watch) in main.into_iter().chain(headers) {
            if watch.has_changed(Instant::now()) {
                changed.push(path);
            }
        }
        for path in &changed {
            match host.read(path) {
                Ok(source) => self.take_from_disk(path, &source),
                Err(error) => self.app.report_error(&error),
            }
        }
        !changed.is_empty()
    }

    fn take_from_disk(&mut self, path: &str, on_disk: &Source) {
        let on_screen = self.app.workspace.own_session().file(path).map(|file| &*file.source);
        self.file.saves.note_contents(path, on_disk, on_screen);
        self.app.file_changed(path, on_disk);
    }

    /// Writes what an action does to the source files, and then has the app take it.
    pub(super) fn change(&mut self, action: &Action) -> Result<(), Diagnostic> {
        let (Some(host), Some(changes)) = (self.host(), self.app.workspace.own_session().file_changes(action)) else {
            return Ok(());
        };
        let FileChanges { keys, files } = changes;
        let mut is_written = None;
        for [old, new] in &files {
            let path = host.real_path(old.name());
            if matches!(action, Action::Undo | Action::Redo) {
                is_written = Some(self.restore(old.name(), &path, keys)?);
                continue;
            }
            host.require_editable(old.name())?;
            // A file that has been deleted meanwhile is written anew.
            let before = if path.exists() { project::read_bytes(&path)? } else { old.bytes() };
            let on_disk = Source::decode(old.name(), &before)?;
            if !on_disk.has_text(old.text()) && !on_disk.has_text(new.text()) {
                return self.refuse_change(&on_disk);
            }
            let after = on_disk.encode(new.text());
            files::write(&path, &after)?;
            if on_disk.has_text(old.text()) {
                self.file.saves.add(old.name(), Save { keys, bytes: [before, after] });
            }
            is_written = Some(true);
        }
        self.app.files_changed(action.clone(), is_written);
        Ok(())
    }

    /// Takes back or repeats a save of our own. Says whether the file was written.
    fn restore(&self, shown: &str, path: &Path, keys: [RevisionKey; 2]) -> Result<bool, Diagnostic> {
        let Some([expected, wanted]) = self.file.saves.bytes_between(shown, keys) else { return Ok(false) };
        if project::read_bytes(path)? != expected {
            return Ok(false);
        }
        files::write(path, wanted)?;
        Ok(true)
    }

    /// The file has changes that are not on the screen.
    fn refuse_change(&mut self, on_disk: &Source) -> Result<(), Diagnostic> {
        self.file.saves.forget(on_disk.name());
        if self.app.is_editing() {
            self.app.merge_into_editor(on_disk);
            return Ok(());
        }
        self.app.file_changed(on_disk.name(), on_disk);
        Err(Diagnostic::new(on_disk.name(), "it had changes that were not on the screen, so it was not patched"))
    }

    pub(super) fn edit(&mut self, subject: &Subject) -> Result<(), Diagnostic> {
        if let Some(host) = self.host() {
            host.require_editable(&subject.key)?;
        }
        self.app.open_editor(subject.clone());
        Ok(())
    }

    pub(super) fn edit_outside(&mut self, subject: &Subject) -> io::Result<Result<(), Diagnostic>> {
        if let Some(host) = self.host() {
            if let Err(error) = host.require_editable(&subject.key) {
                return Ok(Err(error));
            }
            let path = host.real_path(&subject.key);
            let edited = self.terminal.lend(|| toolchain::edit_file(&path, Some(subject.line)))?;
            let source = edited.and_then(|()| project::read(&path));
            return Ok(source.map(|source| self.take_from_disk(&subject.key, &source)));
        }
        let name = Path::new(self.app.session().main_path());
        let extension = name.extension().and_then(|extension| extension.to_str());
        let extension = extension.filter(|extension| extension.chars().all(char::is_alphanumeric));
        let suffix = format!(".{}", extension.unwrap_or("txt"));
        let edited = self.terminal.lend(|| toolchain::edit(&to_bytes(&subject.text), &suffix))?;
        let source = edited.and_then(|bytes| Source::decode("the edited text", &bytes));
        Ok(source.map(|source| self.app.edited_outside(subject, source.text())))
    }
}

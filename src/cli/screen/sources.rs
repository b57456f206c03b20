//! Keeping the user's source files and the screen in step, whichever of them changes.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use super::{Screen, Watch};
use crate::cli::shared::files;
use crate::driver::Analysis;
use crate::project;
use crate::session::{Action, FileChanges, RevisionKey};
use crate::text::bytes::to_bytes;
use crate::text::{Diagnostic, Source};
use crate::toolchain;
use crate::ui::Subject;

#[derive(Default)]
pub struct Sources {
    /// The user's own headers, by the paths that are shown.
    watches: BTreeMap<String, Watch>,
    /// For each file, what the screen has written there since another program last did. Only that is undone on disk.
    saves: BTreeMap<String, Vec<Save>>,
}

/// A file's bytes before and after the screen went from one revision to another.
struct Save {
    keys: [RevisionKey; 2],
    bytes: [Vec<u8>; 2],
}

impl Sources {
    /// The bytes that a file must hold, and those that it gets, for an undo or a redo from one revision to another.
    fn bytes_between(&self, path: &str, [from, to]: [RevisionKey; 2]) -> Option<[&[u8]; 2]> {
        self.saves.get(path)?.iter().rev().find_map(|Save { keys, bytes: [before, after] }| match *keys {
            keys if keys == [from, to] => Some([before.as_slice(), after]),
            keys if keys == [to, from] => Some([after.as_slice(), before]),
            _ => None,
        })
    }

    /// Forgets the saves of a file that holds something other than the screen left there.
    fn note_contents(&mut self, path: &str, on_disk: &Source, on_screen: Option<&Source>) {
        if on_screen.is_none_or(|on_screen| !on_disk.has_text(on_screen.text())) {
            self.saves.remove(path);
        }
    }
}

impl Screen {
    fn analysis(&self) -> Option<Arc<Analysis>> {
        self.workers.as_ref()?.analysis().cloned()
    }

    /// Every file that the compile is known to read, where the input is source.
    pub(super) fn source_files(&self) -> Vec<PathBuf> {
        let Some(analysis) = self.analysis() else { return Vec::new() };
        let watched = self.watch.iter().chain(self.sources.watches.values()).map(|watch| watch.path().into());
        watched.chain(analysis.files()).collect()
    }

    pub(super) fn watch_headers(&mut self) {
        let Some(analysis) = self.analysis() else { return };
        let session = self.app.session();
        let at_fault = session.compiled().compile_errors.iter().filter_map(|error| Some(error.location.clone()?.path));
        for path in analysis.own_files().into_iter().chain(at_fault) {
            if path != session.main_path()
                && !self.sources.watches.contains_key(&path)
                && let Some(watch) = Watch::new(&analysis.real_path(&path))
            {
                self.sources.watches.insert(path, watch);
            }
        }
    }

    /// Whether anything has changed.
    pub(super) fn reload_sources(&mut self) -> bool {
        let main = self.watch.as_mut().map(|watch| (self.app.session().main_path().to_string(), watch));
        let headers = self.sources.watches.iter_mut().map(|(path, watch)| (path.clone(), watch));
        let changed = |(path, watch): (String, &mut Watch)| Some((path, watch.changed(Instant::now())?));
        let changes: Vec<_> = main.into_iter().chain(headers).filter_map(changed).collect();
        for (path, source) in &changes {
            match source {
                Ok(source) => self.take_from_disk(path, source),
                Err(error) => self.app.report_error(error),
            }
        }
        !changes.is_empty()
    }

    fn take_from_disk(&mut self, path: &str, on_disk: &Source) {
        let on_screen = self.app.own_session().file(path).map(|file| &*file.source);
        self.sources.note_contents(path, on_disk, on_screen);
        self.app.file_changed(path, on_disk);
    }

    /// Writes what an action does to the source files, and then has the app take it.
    pub(super) fn change(&mut self, action: &Action) -> Result<(), Diagnostic> {
        let (Some(analysis), Some(changes)) = (self.analysis(), self.app.own_session().file_changes(action)) else {
            return Ok(());
        };
        let FileChanges { keys, files } = changes;
        let mut is_written = None;
        for [old, new] in &files {
            let path = analysis.real_path(old.name());
            if matches!(action, Action::Undo | Action::Redo) {
                is_written = Some(self.restore(old.name(), &path, keys)?);
                continue;
            }
            analysis.require_own(old.name())?;
            // A file that has been deleted meanwhile is written anew.
            let before = if path.exists() { project::read_bytes(&path)? } else { old.bytes() };
            let on_disk = Source::decode(old.name(), &before)?;
            if !on_disk.has_text(old.text()) && !on_disk.has_text(new.text()) {
                return self.refuse_change(&on_disk);
            }
            let after = on_disk.encode(new.text());
            files::write(&path, &after)?;
            if on_disk.has_text(old.text()) {
                self.sources.saves.entry(old.name().into()).or_default().push(Save { keys, bytes: [before, after] });
            }
            is_written = Some(true);
        }
        self.app.files_changed(action.clone(), is_written);
        Ok(())
    }

    /// Takes back or repeats a save of our own. Says whether the file was written.
    fn restore(&self, shown: &str, path: &Path, keys: [RevisionKey; 2]) -> Result<bool, Diagnostic> {
        let Some([expected, wanted]) = self.sources.bytes_between(shown, keys) else { return Ok(false) };
        if project::read_bytes(path)? != expected {
            return Ok(false);
        }
        files::write(path, wanted)?;
        Ok(true)
    }

    /// The file has changes that are not on the screen.
    fn refuse_change(&mut self, on_disk: &Source) -> Result<(), Diagnostic> {
        self.sources.saves.remove(on_disk.name());
        if self.app.is_editing() {
            self.app.merge_into_editor(on_disk);
            return Ok(());
        }
        self.app.file_changed(on_disk.name(), on_disk);
        Err(Diagnostic::new(on_disk.name(), "it had changes that were not on the screen, so it was not patched"))
    }

    pub(super) fn edit(&mut self, subject: &Subject) -> Result<(), Diagnostic> {
        if let Some(analysis) = self.analysis() {
            analysis.require_own(&subject.key)?;
        }
        self.app.open_editor(subject.clone());
        Ok(())
    }

    pub(super) fn edit_outside(&mut self, subject: &Subject) -> io::Result<Result<(), Diagnostic>> {
        if let Some(analysis) = self.analysis() {
            if let Err(error) = analysis.require_own(&subject.key) {
                return Ok(Err(error));
            }
            let path = analysis.real_path(&subject.key);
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

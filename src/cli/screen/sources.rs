//! Keeping the user's source files and the screen in step, whichever of them changes.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use super::{Screen, Watch};
use crate::cli::shared::files;
use crate::driver::Workshop;
use crate::project;
use crate::session::{Action, RevisionKey};
use crate::text::{Diagnostic, Source};
use crate::toolchain;
use crate::ui::Subject;

#[derive(Default)]
pub struct Sources {
    /// The user's own headers, by the paths that are shown.
    watches: BTreeMap<String, Watch>,
    /// The pairs of revisions between which the screen has written the files itself. Only those are undone on disk.
    written: BTreeSet<[RevisionKey; 2]>,
}

impl Screen {
    fn workshop(&self) -> Option<Arc<Workshop>> {
        self.helper.as_ref()?.workshop().cloned()
    }

    pub(super) fn watch_headers(&mut self) {
        let Some(workshop) = self.workshop() else { return };
        for path in workshop.own_files().into_iter().filter(|path| path != self.app.stepper().main_path()) {
            if let (false, Some(watch)) =
                (self.sources.watches.contains_key(&path), Watch::new(&workshop.real_path(&path)))
            {
                self.sources.watches.insert(path, watch);
            }
        }
    }

    /// Whether anything has changed.
    pub(super) fn reload_sources(&mut self) -> bool {
        let main = self.watch.as_mut().map(|watch| (self.app.stepper().main_path().to_string(), watch));
        let headers = self.sources.watches.iter_mut().map(|(path, watch)| (path.clone(), watch));
        let mut has_changed = false;
        for (path, watch) in main.into_iter().chain(headers) {
            match watch.changed(Instant::now()) {
                Some(Ok(source)) => self.app.file_changed(&path, &source),
                Some(Err(error)) => self.app.complain(&error),
                None => continue,
            }
            has_changed = true;
        }
        has_changed
    }

    /// Writes what an action does to the source files, and then has the app take it.
    pub(super) fn change(&mut self, action: &Action) -> Result<(), Diagnostic> {
        let (Some(workshop), Some(changes)) = (self.workshop(), self.app.own_stepper().file_changes(action)) else {
            return Ok(());
        };
        let writes = !matches!(action, Action::Undo | Action::Redo) || self.sources.written.contains(&changes.keys);
        for [old, new] in changes.files.iter().filter(|_| writes) {
            let Err(error) = replace(&workshop.real_path(old.name()), old, new) else { continue };
            if !matches!(action, Action::Rewrite(_)) {
                return Err(error);
            }
            let kept = self.journal.set_aside(new.text()).map_err(super::no_journal)?;
            return Err(error.hint(format!("Your text is kept in {}", project::name_of(&kept))));
        }
        self.sources.written.extend(writes.then_some(changes.keys));
        self.app.files_changed(action.clone(), (!changes.files.is_empty()).then_some(writes));
        Ok(())
    }

    pub(super) fn edit_outside(&mut self, subject: &Subject) -> io::Result<Result<(), Diagnostic>> {
        if let Some(workshop) = self.workshop() {
            let path = workshop.real_path(&subject.key);
            let edited = self.terminal.lend(|| toolchain::edit_file(&path, Some(subject.line)))?;
            let source = edited.and_then(|()| project::read(&path));
            return Ok(source.map(|source| self.app.file_changed(&subject.key, &source)));
        }
        let name = Path::new(self.app.stepper().main_path());
        let extension = name.extension().and_then(|extension| extension.to_str());
        let extension = extension.filter(|extension| extension.chars().all(char::is_alphanumeric));
        let suffix = format!(".{}", extension.unwrap_or("txt"));
        let edited = self.terminal.lend(|| toolchain::edit(&subject.text, &suffix))?;
        let source = edited.and_then(|bytes| Source::decode("the edited text", &bytes));
        Ok(source.map(|source| self.app.edited_outside(subject, source.text())))
    }
}

/// Only a file that still holds `old` is replaced.
fn replace(path: &Path, old: &Source, new: &Source) -> Result<(), Diagnostic> {
    let on_disk = project::read(path)?;
    if on_disk.text() == new.text() {
        return Ok(());
    }
    if on_disk.text() != old.text() {
        return Err(Diagnostic::new(old.name(), "it has changes that are not on the screen, so it was not replaced."));
    }
    files::write(path, &on_disk.encode(new.text()))
}

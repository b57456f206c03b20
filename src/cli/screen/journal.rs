//! The steps of a live session, kept on disk as they are taken, so that a crash loses none.

use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use crate::cli::shared::files::state_folder;
use crate::cli::shared::options::SavedOptions;
use crate::project::make_private_folder;
use crate::session::{Action, read_steps, write_step};
use crate::ui::KeptStep;

/// Ends each step, so that one torn by a full disk or a power cut can be told.
const STEP_END: &str = "#\n";

/// To a reader of steps these are comments. The first starts the file, and the second an edit.
const OPTIONS: &str = "# options ";
const MADE_ON: &str = "# made on ";

/// A journal whose program has gone.
pub struct Unfinished {
    path: PathBuf,
    /// Held locked until the user has answered the offer to resume it.
    file: File,
    pub steps: Vec<KeptStep>,
    pub options: SavedOptions,
}

impl Unfinished {
    /// Whether `input` has stood still since the last step.
    pub fn is_later_than(&self, input: &Path) -> bool {
        let [ours, theirs] = [self.file.metadata(), fs::metadata(input)].map(|about| about?.modified());
        ours.is_ok_and(|ours| theirs.is_ok_and(|theirs| ours >= theirs))
    }
}

pub struct Journal {
    folder: PathBuf,
    /// Stands for the input in file names.
    key: String,
    /// Made on the first step that is worth keeping, and locked for as long as the program runs.
    file: Option<(PathBuf, File)>,
    /// The bytes of whole steps in the file.
    length: u64,
    waiting: String,
    /// Those that the input was opened with.
    pub options: SavedOptions,
    orphan: Option<Unfinished>,
}

impl Journal {
    /// `identity` tells this input from all others: its path, or else its text.
    pub fn new(identity: &[u8]) -> Self {
        // FNV-1a, since the name must stay the same from one build to the next.
        let hash = identity
            .iter()
            .fold(0xcbf2_9ce4_8422_2325_u64, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
        Self {
            folder: state_folder().join("unfinished"),
            key: format!("{hash:016x}-"),
            file: None,
            length: 0,
            waiting: String::new(),
            options: SavedOptions::default(),
            orphan: None,
        }
    }

    /// The latest session on this input that ended without quitting.
    pub fn unfinished(&mut self) -> Option<&Unfinished> {
        // Until a first journal is kept there is no folder.
        if let (None, Ok(entries)) = (&self.orphan, fs::read_dir(&self.folder)) {
            let mut found: Vec<_> = entries.flatten().collect();
            found.retain(|entry| entry.file_name().to_string_lossy().starts_with(&self.key));
            found.retain(|entry| entry.path() != draft_of(&entry.path()));
            found.sort_by_key(|entry| std::cmp::Reverse(entry.metadata().and_then(|about| about.modified()).ok()));
            self.orphan = found.iter().find_map(|entry| adopt(&entry.path()));
        }
        self.orphan.as_ref()
    }

    pub fn forget_unfinished(&mut self) -> io::Result<()> {
        self.orphan.take().map_or(Ok(()), |orphan| remove(&orphan.path))
    }

    pub fn append(&mut self, step: &KeptStep) -> io::Result<()> {
        self.waiting += &entry(step);
        let is_work =
            matches!(step.action, Action::Choose(..) | Action::ChooseAll { .. } | Action::Edit { .. } | Action::Set(_))
                || step.action.is_authors_text();
        if is_work || self.file.is_some() { self.flush().map(drop) } else { Ok(()) }
    }

    /// The steps that follow replace those that are kept.
    pub fn start_again(&mut self) {
        self.discard();
        self.length = 0;
        self.waiting.clear();
    }

    /// Keeps an edit that is still being typed, in place of the last. It has a file of its own, which is replaced in
    /// one step, so that there is no moment without it.
    pub fn draft(&mut self, step: Option<&KeptStep>) -> io::Result<()> {
        let Some(step) = step else {
            return self.file.as_ref().map_or(Ok(()), |(path, _)| remove_draft(path));
        };
        let path = draft_of(self.flush()?);
        let mut draft = tempfile::NamedTempFile::new_in(&self.folder)?;
        draft.write_all(entry(step).as_bytes())?;
        draft.persist(path)?;
        Ok(())
    }

    /// Gives the path of the file.
    fn flush(&mut self) -> io::Result<&Path> {
        let (path, file) = match self.file {
            Some(ref mut open) => open,
            None => {
                make_private_folder(&self.folder)?;
                let (file, path) =
                    tempfile::Builder::new().prefix(&self.key).suffix(".yaml").tempfile_in(&self.folder)?.keep()?;
                file.lock()?;
                self.waiting.insert_str(0, &format!("{OPTIONS}{}\n", serde_json::to_string(&self.options)?));
                self.file.insert((path, file))
            }
        };
        file.set_len(self.length)?;
        file.seek(SeekFrom::End(0))?;
        file.write_all(self.waiting.as_bytes())?;
        self.length += std::mem::take(&mut self.waiting).len() as u64;
        Ok(path)
    }

    /// The session has ended as the user wanted.
    pub fn discard(&mut self) {
        // At worst it is offered again.
        let _ = self.file.take().map(|(path, _)| remove(&path));
    }
}

fn draft_of(journal: &Path) -> PathBuf {
    journal.with_extension("draft")
}

fn remove_draft(journal: &Path) -> io::Result<()> {
    match fs::remove_file(draft_of(journal)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        removed => removed,
    }
}

fn remove(journal: &Path) -> io::Result<()> {
    remove_draft(journal)?;
    fs::remove_file(journal)
}

fn entry(step: &KeptStep) -> String {
    let made_on = step.made_on.map(|fingerprint| format!("{MADE_ON}{fingerprint}\n"));
    made_on.unwrap_or_default() + &write_step(&step.action) + STEP_END
}

/// None for a journal whose program still runs, or that has no whole step.
fn adopt(path: &Path) -> Option<Unfinished> {
    let file = File::open(path).ok().filter(|file| file.try_lock().is_ok())?;
    let bytes = fs::read(path).ok()?;
    let text = String::from_utf8_lossy(&bytes);
    let end = text.rfind(&format!("\n{STEP_END}")).map_or(0, |at| at + 1 + STEP_END.len());
    let whole = text[..end].to_string() + &fs::read_to_string(draft_of(path)).unwrap_or_default();
    let whole = whole.strip_suffix(STEP_END)?;
    let made_on = |entry: &str| entry.lines().find_map(|line| line.strip_prefix(MADE_ON)?.parse().ok());
    let fingerprints: Vec<_> = whole.split(&format!("\n{STEP_END}")).map(made_on).collect();
    let actions = read_steps(whole).ok()?.into_iter();
    let steps = actions.zip(fingerprints).map(|(action, made_on)| KeptStep { action, made_on }).collect();
    // The first release kept none.
    let options = text.strip_prefix(OPTIONS).and_then(|rest| serde_json::from_str(rest.lines().next()?).ok());
    Some(Unfinished { path: path.into(), file, steps, options: options.unwrap_or_default() })
}

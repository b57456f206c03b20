//! The steps of a live session, kept on disk as they are taken, so that a crash loses none.

use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use crate::cli::shared::options::Decisive;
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
    pub options: Decisive,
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
    /// The bytes of whole steps in the file. A draft may follow them.
    length: u64,
    waiting: String,
    /// Those that the input was opened with.
    pub options: Decisive,
    orphan: Option<Unfinished>,
}

impl Journal {
    /// `identity` tells this input from all others: its path, or else its text.
    pub fn new(identity: &[u8]) -> Self {
        // FNV-1a, since the name must stay the same from one build to the next.
        let hash = identity
            .iter()
            .fold(0xcbf2_9ce4_8422_2325_u64, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
        let home = dirs::state_dir().or_else(dirs::data_local_dir).unwrap_or_else(std::env::temp_dir);
        let folder = home.join("branchwise").join("unfinished");
        Self {
            folder,
            key: format!("{hash:016x}-"),
            file: None,
            length: 0,
            waiting: String::new(),
            options: Decisive::default(),
            orphan: None,
        }
    }

    /// The latest session on this input that ended without quitting.
    pub fn unfinished(&mut self) -> Option<&Unfinished> {
        // Until a first journal is kept there is no folder.
        if let (None, Ok(entries)) = (&self.orphan, fs::read_dir(&self.folder)) {
            let mut found: Vec<_> = entries.flatten().collect();
            found.retain(|entry| entry.file_name().to_string_lossy().starts_with(&self.key));
            found.sort_by_key(|entry| std::cmp::Reverse(entry.metadata().and_then(|about| about.modified()).ok()));
            self.orphan = found.iter().find_map(|entry| adopt(&entry.path()));
        }
        self.orphan.as_ref()
    }

    pub fn forget_unfinished(&mut self) -> io::Result<()> {
        self.orphan.take().map_or(Ok(()), |orphan| fs::remove_file(orphan.path))
    }

    pub fn append(&mut self, step: &KeptStep) -> io::Result<()> {
        self.waiting += &entry(step);
        let is_work = matches!(step.action, Action::Choose(..) | Action::Edit { .. } | Action::Set(_))
            || step.action.is_authors_text();
        if is_work || self.file.is_some() { self.flush("") } else { Ok(()) }
    }

    /// The steps that follow replace those that are kept.
    pub fn start_again(&mut self) {
        self.discard();
        self.length = 0;
        self.waiting.clear();
    }

    pub fn draft(&mut self, step: Option<&KeptStep>) -> io::Result<()> {
        match step {
            Some(step) => self.flush(&entry(step)),
            None if self.file.is_some() => self.flush(""),
            None => Ok(()),
        }
    }

    fn flush(&mut self, draft: &str) -> io::Result<()> {
        let (_, file) = match &mut self.file {
            Some(open) => open,
            None => {
                fs::create_dir_all(&self.folder)?;
                let (file, path) =
                    tempfile::Builder::new().prefix(&self.key).suffix(".yaml").tempfile_in(&self.folder)?.keep()?;
                file.lock()?;
                self.waiting.insert_str(0, &format!("{OPTIONS}{}\n", serde_json::to_string(&self.options)?));
                self.file.insert((path, file))
            }
        };
        file.set_len(self.length)?;
        file.seek(SeekFrom::End(0))?;
        file.write_all([&self.waiting, draft].concat().as_bytes())?;
        self.length += std::mem::take(&mut self.waiting).len() as u64;
        Ok(())
    }

    /// Keeps the text of an edit in a file of its own, which nothing removes.
    pub fn set_aside(&self, text: &str) -> io::Result<PathBuf> {
        let folder = self.folder.with_file_name("set-aside");
        fs::create_dir_all(&folder)?;
        let (mut file, path) = tempfile::Builder::new().prefix("edit-").suffix(".txt").tempfile_in(folder)?.keep()?;
        file.write_all(text.as_bytes())?;
        Ok(path)
    }

    /// The session has ended as the user wanted.
    pub fn discard(&mut self) {
        // At worst it is offered again.
        let _ = self.file.take().map(|(path, _)| fs::remove_file(path));
    }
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
    let whole = &text[..=text.rfind(&format!("\n{STEP_END}"))?];
    let made_on = |entry: &str| entry.lines().find_map(|line| line.strip_prefix(MADE_ON)?.parse().ok());
    let fingerprints: Vec<_> = whole.split(&format!("\n{STEP_END}")).map(made_on).collect();
    let actions = read_steps(whole).ok()?.into_iter();
    let steps = actions.zip(fingerprints).map(|(action, made_on)| KeptStep { action, made_on }).collect();
    // The first release kept none.
    let options = text.strip_prefix(OPTIONS).and_then(|rest| serde_json::from_str(rest.lines().next()?).ok());
    Some(Unfinished { path: path.into(), file, steps, options: options.unwrap_or_default() })
}

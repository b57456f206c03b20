//! The steps of a live session, kept on disk as they are taken, so that a crash loses none.

use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use crate::session::{Action, read_steps, write_step};

/// Ends each step, so that one torn by a full disk or a power cut can be told.
const STEP_END: &str = "#\n";

pub struct Journal {
    folder: PathBuf,
    /// Stands for the input in file names.
    key: String,
    /// Made on the first step that is worth keeping, and locked for as long as the program runs.
    file: Option<(PathBuf, File)>,
    /// The bytes of whole steps in the file. A draft may follow them.
    length: u64,
    waiting: String,
    /// A journal whose program has gone, held until the user has answered the offer to resume it.
    orphan: Option<(PathBuf, File, Vec<Action>)>,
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
        Self { folder, key: format!("{hash:016x}-"), file: None, length: 0, waiting: String::new(), orphan: None }
    }

    /// The steps of the latest session on this input that ended without quitting.
    pub fn unfinished(&mut self) -> Option<&[Action]> {
        // Until a first journal is kept there is no folder.
        if let (None, Ok(entries)) = (&self.orphan, fs::read_dir(&self.folder)) {
            let mut found: Vec<_> = entries.flatten().collect();
            found.retain(|entry| entry.file_name().to_string_lossy().starts_with(&self.key));
            found.sort_by_key(|entry| std::cmp::Reverse(entry.metadata().and_then(|about| about.modified()).ok()));
            self.orphan = found.iter().find_map(|entry| adopt(&entry.path()));
        }
        self.orphan.as_ref().map(|(_, _, steps)| steps.as_slice())
    }

    pub fn forget_unfinished(&mut self) -> io::Result<()> {
        self.orphan.take().map_or(Ok(()), |(path, ..)| fs::remove_file(path))
    }

    pub fn append(&mut self, action: &Action) -> io::Result<()> {
        self.waiting += &(write_step(action) + STEP_END);
        let is_work = matches!(action, Action::Choose(..) | Action::Edit { .. } | Action::Set(_) | Action::Say(_));
        if is_work || self.file.is_some() { self.flush("") } else { Ok(()) }
    }

    pub fn draft(&mut self, action: Option<&Action>) -> io::Result<()> {
        match action {
            Some(action) => self.flush(&(write_step(action) + STEP_END)),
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
                self.file.insert((path, file))
            }
        };
        file.set_len(self.length)?;
        file.seek(SeekFrom::End(0))?;
        file.write_all([&self.waiting, draft].concat().as_bytes())?;
        self.length += std::mem::take(&mut self.waiting).len() as u64;
        Ok(())
    }

    /// The session has ended as the user wanted.
    pub fn discard(&mut self) {
        // At worst it is offered again.
        let _ = self.file.take().map(|(path, _)| fs::remove_file(path));
    }
}

/// None for a journal whose program still runs, or that has no whole step.
fn adopt(path: &Path) -> Option<(PathBuf, File, Vec<Action>)> {
    let file = File::open(path).ok().filter(|file| file.try_lock().is_ok())?;
    let bytes = fs::read(path).ok()?;
    let text = String::from_utf8_lossy(&bytes);
    let steps = read_steps(&text[..=text.rfind(&format!("\n{STEP_END}"))?]).ok()?;
    Some((path.into(), file, steps))
}

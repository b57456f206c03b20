//! What compiles have given, kept between runs under a key that stands for all that they depend on.

use std::fs::{self, File};
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use super::compiler::CompileInputs;
use crate::project::{FileStamp, Program, failure, make_private_folder};
use crate::text::Diagnostic;

const MOST_BYTES: u64 = 256 << 20;

/// A file larger than this, such as the compiler, is known by when it last changed.
const LARGEST_HASHED_FILE: u64 = 8 << 20;

/// For one program, in the folder of its build.
const MOST_BYTES_IN_A_BUILD: u64 = 2 << 30;

#[derive(Clone, Default)]
pub struct Cache {
    /// None where nothing is kept.
    dir: Option<Arc<CacheDir>>,
    /// It goes before each entry's name.
    prefix: String,
    is_closed: Arc<AtomicBool>,
    /// A failure to keep something. It costs only time, so the work goes on.
    trouble: Arc<Mutex<Option<Diagnostic>>>,
}

struct CacheDir {
    folder: PathBuf,
    compile_inputs: CompileInputs,
    key: u128,
    most_bytes: u64,
}

fn key_of(compile_inputs: &CompileInputs) -> Result<u128, Diagnostic> {
    let mut hash = Xxh3::new();
    for word in &compile_inputs.words {
        hash.update(&xxh3_128(word.as_bytes()).to_le_bytes());
    }
    for path in compile_inputs.files() {
        hash.update(path.as_os_str().as_encoded_bytes());
        hash.update(&identity(path).map_err(|error| failure(path, "read it", &error))?.to_le_bytes());
    }
    Ok(hash.digest128())
}

fn identity(path: &Path) -> io::Result<u128> {
    let about = fs::metadata(path)?;
    if about.len() > LARGEST_HASHED_FILE {
        return Ok(xxh3_128(format!("{:?}", FileStamp::of(&about)).as_bytes()));
    }
    Ok(xxh3_128(&fs::read(path)?))
}

impl Cache {
    pub fn open(compile_inputs: CompileInputs) -> Self {
        let Some(home) = dirs::cache_dir() else { return Self::default() };
        Self::open_in(home.join("branchwise"), compile_inputs, MOST_BYTES)
    }

    /// What is known of a linked program is large, and goes when that is linked again.
    pub fn of_program(program: &Program, words: Vec<String>) -> Result<Self, Diagnostic> {
        let folder =
            program.home.kept(&format!("answers on {}", program.file.display()), &program.version(), |_| Ok(()))?;
        let compile_inputs = CompileInputs { words, is_complete: true, ..CompileInputs::default() };
        Ok(Self::open_in(folder, compile_inputs, MOST_BYTES_IN_A_BUILD))
    }

    /// The same, with names of its own.
    pub fn within(&self, prefix: String) -> Self {
        Self { prefix, ..self.clone() }
    }

    fn open_in(folder: PathBuf, mut compile_inputs: CompileInputs, most_bytes: u64) -> Self {
        if !compile_inputs.is_complete {
            return Self::default();
        }
        // Another build of branchwise may read the same compile in another way.
        let program = std::env::current_exe()
            .map_err(|error| Diagnostic::plain(format!("cannot find branchwise itself: {error}")));
        let key = program.and_then(|program| {
            compile_inputs.other_files.push(program);
            key_of(&compile_inputs)
        });
        match key {
            Ok(key) => {
                Self { dir: Some(CacheDir { folder, compile_inputs, key, most_bytes }.into()), ..Self::default() }
            }
            Err(error) => Self { trouble: Arc::new(Some(error).into()), ..Self::default() },
        }
    }

    /// Nothing more is kept: what follows rests on a failure that may pass, or on an input that the key lacks.
    pub fn close(&self) {
        self.is_closed.store(true, Relaxed);
    }

    pub fn take_trouble(&self) -> Option<Diagnostic> {
        self.trouble.lock().unwrap_or_else(PoisonError::into_inner).take()
    }

    /// An entry that is damaged counts as missing, and so is made again.
    pub fn get<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        let path = self.dir.as_ref()?.path(&format!("{}{name}", self.prefix));
        let Ok(bytes) = fs::read(&path) else { return None };
        // The date is what keeps it from being the next to go.
        self.note_failure(File::open(&path).and_then(|file| file.set_modified(SystemTime::now())), &path);
        serde_json::from_slice(&bytes).ok()
    }

    pub fn put<'v, T: Serialize + 'v>(&self, entries: impl IntoIterator<Item = (String, &'v T)>) {
        let Some(dir) = &self.dir else { return };
        // A file that was saved during the compile makes its result one that no key stands for.
        if self.is_closed.load(Relaxed) || key_of(&dir.compile_inputs) != Ok(dir.key) {
            return;
        }
        let stored =
            entries.into_iter().try_for_each(|(name, value)| dir.store(&format!("{}{name}", self.prefix), value));
        self.note_failure(stored.and_then(|()| trim(&dir.folder, dir.most_bytes)), &dir.folder);
    }

    pub fn get_or_make<T: Serialize + DeserializeOwned>(
        &self,
        name: &str,
        make: impl FnOnce() -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        if let Some(kept) = self.get(name) {
            return Ok(kept);
        }
        let made = make()?;
        self.put([(name.to_string(), &made)]);
        Ok(made)
    }

    fn note_failure(&self, result: io::Result<()>, path: &Path) {
        if let Err(error) = result {
            *self.trouble.lock().unwrap_or_else(PoisonError::into_inner) =
                Some(failure(path, "keep the cache here", &error));
        }
    }
}

impl CacheDir {
    fn path(&self, name: &str) -> PathBuf {
        self.folder.join(format!("{:032x}-{:032x}", self.key, xxh3_128(name.as_bytes())))
    }

    fn store(&self, name: &str, value: &impl Serialize) -> io::Result<()> {
        make_private_folder(&self.folder)?;
        let mut draft = tempfile::NamedTempFile::new_in(&self.folder)?;
        let mut buffered = BufWriter::new(draft.as_file_mut());
        serde_json::to_writer(&mut buffered, value)?;
        buffered.into_inner()?;
        draft.persist(self.path(name))?;
        Ok(())
    }
}

/// Removes the entries that were used longest ago, until the rest fit.
fn trim(folder: &Path, most_bytes: u64) -> io::Result<()> {
    // Another run may remove an entry at any moment.
    let is_gone = |error: &io::Error| error.kind() == io::ErrorKind::NotFound;
    let mut entries = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        match entry.metadata() {
            Ok(about) => entries.push((about.modified()?, about.len(), entry.path())),
            Err(error) if is_gone(&error) => {}
            Err(error) => return Err(error),
        }
    }
    entries.sort();
    let mut total: u64 = entries.iter().map(|(_, bytes, _)| bytes).sum();
    for (_, bytes, path) in entries {
        if total <= most_bytes {
            break;
        }
        total -= bytes;
        match fs::remove_file(path) {
            Err(error) if !is_gone(&error) => return Err(error),
            _ => {}
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::io::Write;
    use std::time::Duration;

    use super::*;

    #[test]
    fn the_entries_used_longest_ago_go_first() {
        let folder = tempfile::tempdir().unwrap();
        for (name, age) in [("new", 1), ("oldest", 30), ("old", 20), ("newer", 10)] {
            let mut file = File::create(folder.path().join(name)).unwrap();
            file.write_all(&[0; 100]).unwrap();
            file.set_modified(SystemTime::now() - Duration::from_secs(age)).unwrap();
        }
        trim(folder.path(), 250).unwrap();
        let mut left: Vec<_> = fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().file_name()).collect();
        left.sort();
        assert_eq!(left, ["new", "newer"]);
    }
}

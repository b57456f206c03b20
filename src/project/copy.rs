//! A copy of the user's folder, in which their build and their program can write.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use walkdir::{DirEntry, WalkDir};
use xxhash_rust::xxh3::xxh3_64;

use super::builds::{BuildHome, remove_folder};
use super::ownership::builds_folder;
use super::{FileStamp, failure, name_of, shown};
use crate::syntax::{Language, is_header};
use crate::text::Diagnostic;

const MOST_BYTES: u64 = 4 << 30;

/// A larger file is taken for data, which names no folder.
const LARGEST_REWRITTEN_FILE: u64 = 32 << 20;

/// What a compiler, an archiver and a linker write starts so.
const PRODUCTS: [&[u8]; 4] = [b"\x7fELF", b"!<arch>\n", b"!<thin>\n", b"BC\xc0\xde"];

/// While this file is in the home, the copy has programs that its build did not make.
const SPOILT: &str = "spoilt";

#[derive(Clone, Debug)]
pub struct FolderCopy {
    /// Absolute, with no link in it.
    pub original: PathBuf,
    pub root: PathBuf,
    home: BuildHome,
}

/// For each file that has been copied, how the original stood then.
type Manifest = BTreeMap<String, u64>;

impl FolderCopy {
    pub fn new(original: &Path, home: &BuildHome) -> Self {
        let root = home.folder.join("copy").join(original.file_name().unwrap_or("root".as_ref()));
        Self { original: original.into(), root, home: home.clone() }
    }

    /// Any other path stays as it is.
    pub fn copy_of(&self, original: &Path) -> PathBuf {
        original.strip_prefix(&self.original).map_or(original.into(), |inside| self.root.join(inside))
    }

    /// A file that only the build has written stays as it is.
    pub fn original_of(&self, copy: &Path) -> PathBuf {
        let original = copy.strip_prefix(&self.root).map(|inside| self.original.join(inside));
        original.ok().filter(|original| original.is_file()).unwrap_or(copy.into())
    }

    /// The flag that gives `__FILE__` its usual length, without which the program's addresses would move.
    pub fn prefix_map(&self) -> String {
        format!("-fmacro-prefix-map={}={}", self.root.display(), self.original.display())
    }

    /// With the copy's path wherever the original's stands.
    pub fn redirected(&self, text: &[u8]) -> Vec<u8> {
        let [original, root] = [&self.original, &self.root].map(|path| path.as_os_str().as_encoded_bytes());
        let is_in_a_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"-_.".contains(byte);
        let mut redirected = Vec::new();
        let mut copied = 0;
        for start in memchr::memmem::find_iter(text, original) {
            let end = start + original.len();
            // A flag such as -I may stand right before it.
            let word = text[..start].rsplit(|byte| !is_in_a_name(byte) && *byte != b'/').next().unwrap_or_default();
            if !text.get(end).is_some_and(is_in_a_name) && !word.contains(&b'/') {
                redirected.extend([&text[copied..start], root].concat());
                copied = end;
            }
        }
        redirected.extend(&text[copied..]);
        redirected
    }

    /// Until `unspoil`, the next build starts from nothing.
    pub fn spoil(&self) -> Result<(), Diagnostic> {
        fs::write(self.home.folder.join(SPOILT), "").map_err(|error| failure(&self.home.folder, "write here", &error))
    }

    pub fn unspoil(&self) -> Result<(), Diagnostic> {
        fs::remove_file(self.home.folder.join(SPOILT)).map_err(|error| failure(&self.home.folder, "write here", &error))
    }

    /// Copies what has changed, and gives a number that stands for the folder as it is now.
    pub fn update(&self) -> Result<u64, Diagnostic> {
        let manifest_file = self.home.folder.join("manifest.json");
        let unwritable = |error| failure(&self.root, "make a copy here", &error);
        // A list that is damaged is as good as none.
        let kept = fs::read(&manifest_file).ok().and_then(|bytes| serde_json::from_slice::<Manifest>(&bytes).ok());
        let is_spoilt = self.home.folder.join(SPOILT).exists();
        let mut old = kept.unwrap_or_default();
        if old.is_empty() || is_spoilt || !self.root.is_dir() {
            old.clear();
            remove_folder(&self.root).and_then(|()| fs::create_dir_all(&self.root)).map_err(unwritable)?;
        }
        if is_spoilt {
            self.unspoil()?;
        }
        let is_first = old.is_empty();
        let mut new = Manifest::new();
        for (entry, stamp) in self.originals()? {
            let name = entry.path().strip_prefix(&self.original).unwrap_or(entry.path()).to_string_lossy().into_owned();
            if old.remove(&name) != Some(stamp) {
                self.copy(&entry, is_first).map_err(|error| failure(&shown(entry.path()), "copy it", &error))?;
            }
            new.insert(name, stamp);
        }
        for gone in old.keys().map(|name| self.root.join(name)).filter(|path| path.is_symlink() || path.is_file()) {
            fs::remove_file(gone).map_err(unwritable)?;
        }
        let bytes = serde_json::to_vec(&new).expect("the keys are text");
        fs::write(&manifest_file, &bytes).map_err(unwritable)?;
        Ok(xxh3_64(&bytes))
    }

    /// Without Git's own folder, and those that are marked as caches, such as Cargo's `target`.
    fn originals(&self) -> Result<Vec<(DirEntry, u64)>, Diagnostic> {
        let is_left_out = |entry: &DirEntry| {
            let is_a_cache = entry.path().join("CACHEDIR.TAG").exists() || entry.path() == builds_folder();
            entry.depth() > 0 && entry.file_type().is_dir() && (entry.file_name() == ".git" || is_a_cache)
        };
        let mut entries = Vec::new();
        let mut bytes = 0;
        for entry in WalkDir::new(&self.original).into_iter().filter_entry(|entry| !is_left_out(entry)) {
            let unreadable = |error: walkdir::Error| {
                let path = shown(error.path().unwrap_or(&self.original));
                failure(&path, "copy it", &error.into())
            };
            let entry = entry.map_err(unreadable)?;
            let about =
                fs::symlink_metadata(entry.path()).map_err(|error| failure(&shown(entry.path()), "copy it", &error))?;
            bytes += about.len();
            if bytes > MOST_BYTES {
                let cause = format!("this folder is copied to be built, and has over {} GiB", MOST_BYTES >> 30);
                return Err(Diagnostic::new(&name_of(&self.original), cause)
                    .hint("A folder of data that has a file named CACHEDIR.TAG is left out."));
            }
            let stamp = if about.is_dir() { 0 } else { xxh3_64(format!("{:?}", FileStamp::of(&about)).as_bytes()) };
            entries.push((entry, stamp));
        }
        Ok(entries)
    }

    fn copy(&self, entry: &DirEntry, is_first: bool) -> io::Result<()> {
        let (original, copy) = (entry.path(), self.copy_of(entry.path()));
        if entry.file_type().is_dir() {
            if copy.is_symlink() || copy.is_file() {
                fs::remove_file(&copy)?;
            }
            return fs::create_dir_all(copy);
        }
        if copy.is_symlink() || copy.is_file() {
            fs::remove_file(&copy)?;
        }
        remove_folder(&copy)?;
        if entry.file_type().is_symlink() {
            // A link that leads nowhere yet may lead to what the build writes.
            let written = fs::read_link(original)?;
            return symlink(self.copy_of(&original.canonicalize().unwrap_or(written)), copy);
        }
        if !entry.file_type().is_file() {
            return Ok(());
        }
        let about = fs::metadata(original)?;
        let is_product = self.copy_bytes(original, &copy, about.len())?;
        // What the user has built must be built again, for its commands to be seen.
        let date = match (is_product, is_first) {
            (true, _) => SystemTime::UNIX_EPOCH + Duration::from_secs(86400),
            (false, true) => about.modified()?,
            (false, false) => SystemTime::now(),
        };
        File::open(&copy)?.set_modified(date)?;
        fs::set_permissions(copy, fs::Permissions::from_mode(about.permissions().mode() | 0o600))
    }

    /// Gives whether the file is one that a build writes.
    fn copy_bytes(&self, original: &Path, copy: &Path, length: u64) -> io::Result<bool> {
        if length > LARGEST_REWRITTEN_FILE {
            let mut start = [0; 8];
            io::Read::read_exact(&mut File::open(original)?, &mut start)?;
            fs::copy(original, copy)?;
            return Ok(PRODUCTS.iter().any(|magic| start.starts_with(magic)));
        }
        let bytes = fs::read(original)?;
        let is_code = Language::of(original).is_some() || is_header(original);
        // A build folder that CMake or Meson has set up names the user's tree in full.
        fs::write(copy, if is_code || bytes.contains(&0) { bytes.clone() } else { self.redirected(&bytes) })?;
        Ok(PRODUCTS.iter().any(|magic| bytes.starts_with(magic)))
    }
}

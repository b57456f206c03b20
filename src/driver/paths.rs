//! The one spelling that each of a compile's files is shown by.

use std::path::{Path, PathBuf};

use crate::project::{Recipe, failure, name_of};
use crate::text::Diagnostic;

/// Code from these folders is the system's or the language's own.
const SYSTEM_FOLDERS: [&str; 4] = ["/usr/", "/opt/", "/rustc/", "/Library/Developer/"];

#[derive(Clone)]
pub struct Paths {
    /// The source file, as the user typed it.
    pub main: String,
    real_main: PathBuf,
    /// Absolute, with its links left as they are.
    typed_main: PathBuf,
    working_folder: PathBuf,
    compilers_folder: PathBuf,
}

impl Paths {
    pub fn new(typed: &Path, recipe: &Recipe) -> Result<Self, Diagnostic> {
        let real = |path: &Path| path.canonicalize().map_err(|error| failure(path, "find it", &error));
        Ok(Self {
            main: name_of(typed),
            real_main: real(typed)?,
            typed_main: real(Path::new("."))?.join(typed).components().collect(),
            working_folder: real(Path::new("."))?,
            compilers_folder: real(&recipe.resolve("."))?,
        })
    }

    /// A path that the compiler has printed, in a form that opens from the working folder.
    pub fn printed(&self, printed: &str) -> String {
        self.show(&self.compilers_folder.join(printed))
    }

    /// A path that is spelt from the working folder, as the user's and our own are.
    pub fn typed(&self, typed: &str) -> String {
        self.show(&self.working_folder.join(typed))
    }

    fn show(&self, path: &Path) -> String {
        // A compiler also names files that are not on this machine, such as those of Rust's library.
        let real = path.canonicalize().unwrap_or_else(|_| path.into());
        // A name that is not text has been printed with its odd bytes replaced.
        let is_garbled = || {
            !path.exists()
                && self.typed_main.to_string_lossy() == path.components().collect::<PathBuf>().to_string_lossy()
        };
        if real == self.real_main || is_garbled() {
            return self.main.clone();
        }
        let is_root = self.working_folder.parent().is_none();
        let inside = real.strip_prefix(&self.working_folder).ok().filter(|_| !is_root);
        inside.unwrap_or(&real).to_string_lossy().into_owned()
    }

    pub fn is_system(&self, shown: &str) -> bool {
        let is_in_clang = shown.contains("/lib/clang/");
        shown != self.main && (is_in_clang || SYSTEM_FOLDERS.iter().any(|folder| shown.starts_with(folder)))
    }

    /// Whether a file is the user's own, and has a path that a patch can name.
    pub fn is_patchable(&self, shown: &str) -> bool {
        shown == self.main || Path::new(shown).is_relative()
    }

    /// Absolute, with no link in it.
    pub fn real(&self, shown: &str) -> PathBuf {
        if shown == self.main { self.real_main.clone() } else { self.working_folder.join(shown) }
    }

    /// What the shown paths depend on.
    pub fn identity(&self) -> [String; 3] {
        [
            self.main.clone(),
            self.working_folder.to_string_lossy().into(),
            self.compilers_folder.to_string_lossy().into(),
        ]
    }
}

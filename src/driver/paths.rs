//! The one spelling that each of a compile's files is shown by.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::compiler::Compiler;
use crate::compile::remedy::PatchPath;
use crate::project::{FolderCopy, failure, is_installed, name_of, package_of_a_dependency};
use crate::syntax::is_header;
use crate::text::Diagnostic;

#[derive(Clone)]
pub struct Paths {
    /// The source file, as the user typed it.
    pub main: String,
    real_main: PathBuf,
    /// Absolute, with its links left as they are.
    typed_main: PathBuf,
    working_folder: PathBuf,
    compilers_folder: PathBuf,
    /// Those that the compile takes for the system's.
    system_folders: Vec<PathBuf>,
    /// The compiler reads the user's files there.
    copy: Option<Arc<FolderCopy>>,
}

impl Paths {
    pub fn new(typed: &Path, compiler: &Compiler) -> Result<Self, Diagnostic> {
        let real = |path: &Path| path.canonicalize().map_err(|error| failure(path, "find it", &error));
        let real_main = real(typed)?;
        // A folder that is missing holds no header. One that holds the source itself is the user's project.
        let mut system_folders: Vec<_> = compiler.adapter.system_folders().iter().flat_map(|it| real(it)).collect();
        system_folders.retain(|folder| is_header(&real_main) || !real_main.starts_with(folder));
        Ok(Self {
            main: name_of(typed),
            real_main,
            system_folders,
            copy: compiler.invocation.copy.clone(),
            typed_main: real(Path::new("."))?.join(typed).components().collect(),
            working_folder: real(Path::new("."))?,
            compilers_folder: real(&compiler.invocation.resolve("."))?,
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
        let mut real = path.canonicalize().unwrap_or_else(|_| path.into());
        if let Some(copy) = &self.copy {
            real = copy.original_of(&real);
        }
        // A name that is not text has been printed with its odd bytes replaced.
        let is_garbled = || {
            !path.exists()
                && self.typed_main.to_string_lossy() == path.components().collect::<PathBuf>().to_string_lossy()
        };
        if real == self.real_main || is_garbled() {
            return self.main.clone();
        }
        let is_root = self.working_folder.parent().is_none();
        let inside = if is_root { None } else { real.strip_prefix(&self.working_folder).ok() };
        inside.unwrap_or(&real).to_string_lossy().into_owned()
    }

    /// Whether a file is the user's to change.
    pub fn is_own(&self, shown: &str) -> bool {
        let real = self.real(shown);
        let is_in_system_folder = self.system_folders.iter().any(|folder| self.compiled(shown).starts_with(folder));
        !is_in_system_folder && !is_installed(&real) && package_of_a_dependency(&real).is_none()
    }

    /// Whether a file is no part of what was opened, and is only used by it.
    pub fn is_system(&self, shown: &str) -> bool {
        let package = package_of_a_dependency(&self.real_main);
        shown != self.main
            && !self.is_own(shown)
            && package.is_none_or(|package| !self.real(shown).starts_with(package))
    }

    /// `patch` and `git apply` follow no link, and never leave the folder that they run in.
    pub fn in_a_patch(&self, shown: &str) -> PatchPath {
        let real = self.real(shown);
        let inside = |(steps, folder): (usize, &Path)| Some((steps, real.strip_prefix(folder).ok()?));
        let (steps, name) = self.working_folder.ancestors().enumerate().find_map(inside).unwrap_or((0, &real));
        let folder = if steps == 0 { None } else { Some(vec![".."; steps].join("/")) };
        PatchPath { folder, name: name.as_os_str().as_encoded_bytes().into() }
    }

    /// Absolute, with no link in it.
    pub fn real(&self, shown: &str) -> PathBuf {
        if shown == self.main { self.real_main.clone() } else { self.working_folder.join(shown) }
    }

    /// The file that the compiler reads for it.
    pub fn compiled(&self, shown: &str) -> PathBuf {
        self.copy.as_ref().map_or_else(|| self.real(shown), |copy| copy.copy_of(&self.real(shown)))
    }

    /// What the shown paths of a link depend on, whichever of its files is opened.
    pub fn identity_in_a_link(&self) -> Vec<String> {
        let is_spelt_as_usual = self.real_main.strip_prefix(&self.working_folder).unwrap_or(&self.real_main)
            == Path::new(&self.main)
            && !self.main.starts_with("./");
        let main = if is_spelt_as_usual { "" } else { &self.main };
        vec![main.into(), self.working_folder.to_string_lossy().into()]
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

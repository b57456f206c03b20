//! A program or a shared library that a build has linked, and how to make it again.

use std::fmt;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use super::FileStamp;
use super::builds::BuildHome;
use super::cargo::Crate;
use super::database::Entry;
use super::link::Link;
use crate::syntax::disassembly::Disassembly;

pub struct Program {
    /// Where the user's own build leaves it, from the folder that is built.
    pub name: PathBuf,
    /// Where ours has.
    pub file: PathBuf,
    pub recipe: Recipe,
    pub home: BuildHome,
    /// All the files that go into it share one.
    pub disassembly: OnceLock<Arc<Disassembly>>,
}

pub enum Recipe {
    Link(Link),
    /// Each comes after those that it depends on, and the last is the program.
    Crates(Vec<Crate>),
}

impl Program {
    pub(super) fn new(name: PathBuf, file: PathBuf, recipe: Recipe, home: &BuildHome) -> Arc<Self> {
        Arc::new(Self { name, file, recipe, home: home.clone(), disassembly: OnceLock::new() })
    }

    /// Whether its link makes the final code.
    pub fn optimises(&self) -> bool {
        match &self.recipe {
            Recipe::Link(link) => link.optimises(),
            Recipe::Crates(crates) => crates.last().is_some_and(Crate::optimises_at_link),
        }
    }

    pub(super) fn has_crate(&self, krate: &Crate) -> bool {
        let Recipe::Crates(crates) = &self.recipe else { return false };
        crates.iter().any(|other| other.key() == krate.key())
    }

    pub(super) fn has_object_of(&self, entry: &Entry) -> bool {
        let Recipe::Link(link) = &self.recipe else { return false };
        link.objects.iter().any(|object| object.entry.file == entry.file && object.entry.identity() == entry.identity())
    }

    /// False for a static library.
    pub fn has_addresses(&self) -> bool {
        self.file.extension().is_none_or(|extension| extension != "a")
    }

    /// It changes whenever the program is linked again.
    pub fn version(&self) -> String {
        FileStamp::version_of(&self.file)
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.name.fmt(out)
    }
}

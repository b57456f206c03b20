//! How a file's code comes to be final, and how a compile departs from the user's own.

use std::path::PathBuf;
use std::sync::Arc;

use super::FileOverlay;
use crate::project::{Crate, Program};

#[derive(Clone, Default)]
pub enum Route {
    #[default]
    OneCompile,
    /// rustc splits it into codegen units, and then inlines between those.
    CodegenUnits(Box<Crate>),
    /// The link of this program optimises it with the rest.
    Link(Arc<Program>),
    /// It has been compiled already.
    Prebuilt,
}

/// The default is the user's own build.
#[derive(Clone, Default)]
pub struct Change {
    /// After the user's own. Those that start with `-Wl,` are for the link.
    pub flags: Vec<String>,
    /// The one source file whose compile gets those flags, where they are not for all.
    pub only_for: Option<PathBuf>,
    pub file_overlay: Option<FileOverlay>,
    /// For some source files, the object that stands for what the compiler makes of it.
    pub objects: Vec<(PathBuf, Arc<[u8]>)>,
}

impl Route {
    /// Whether its code is followed through several modules.
    pub fn has_modules(&self) -> bool {
        matches!(self, Self::CodegenUnits(_) | Self::Link(_))
    }
}

impl Change {
    pub fn is_empty(&self) -> bool {
        self.flags.is_empty() && self.file_overlay.is_none() && self.objects.is_empty()
    }
}

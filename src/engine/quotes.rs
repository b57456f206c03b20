//! The source lines that an input of one stage refers to, such as the Python behind a kernel's assembly.

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use crate::model::Location;
use crate::text::Source;

/// Gives the file at a path, if it is at hand. Whoever opens the input supplies it, since the engine reads no file.
pub type Opener = Arc<dyn Fn(&str) -> Option<Source> + Send + Sync>;

#[derive(Default)]
pub struct Quotes {
    /// None in a session, which holds only the input.
    pub(super) opener: Option<Opener>,
    opened: Mutex<FxHashMap<String, Option<Source>>>,
}

impl Quotes {
    /// The line's text, or else the file's name.
    pub fn at(&self, place: &Location) -> String {
        let mut opened = self.opened.lock().unwrap_or_else(PoisonError::into_inner);
        let file = opened.entry(place.path.clone()).or_insert_with(|| self.opener.as_ref()?(&place.path));
        let line = file.as_ref().map(|file| file.line(place.line).trim()).filter(|line| !line.is_empty());
        line.map_or_else(|| format!("in {}", place.path.rsplit('/').next().unwrap_or(&place.path)), String::from)
    }
}

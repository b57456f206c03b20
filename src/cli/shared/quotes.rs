//! The lines of source that answers quote.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use super::output;
use crate::model::Location;
use crate::project;
use crate::text::Source;

pub struct Quotes(HashMap<String, Option<Arc<Source>>>);

impl Quotes {
    pub fn new(main: &Arc<Source>) -> Self {
        Self([(main.name().into(), Some(main.clone()))].into())
    }

    /// Empty for a file that is not on this machine, as those of Rust's library may not be.
    pub fn line(&mut self, place: &Location) -> &str {
        let file = self.0.entry(place.path.clone()).or_insert_with(|| {
            let path = Some(Path::new(&place.path)).filter(|path| path.is_file())?;
            project::read(path).inspect_err(|error| output::note(&format!("note: {error}"))).ok().map(Arc::new)
        });
        file.as_ref().map_or("", |file| file.line(place.line))
    }
}

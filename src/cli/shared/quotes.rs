//! The lines of source that answers quote.

use std::collections::HashMap;
use std::path::Path;

use super::output;
use crate::model::Location;
use crate::project;
use crate::text::Source;

#[derive(Default)]
pub struct Quotes(HashMap<String, Option<Source>>);

impl Quotes {
    /// Empty for a file that is not on this machine, as those of Rust's library may not be.
    pub fn line(&mut self, place: &Location) -> &str {
        let file = self.0.entry(place.path.clone()).or_insert_with(|| {
            let path = Some(Path::new(&place.path)).filter(|path| path.is_file())?;
            project::read(path).inspect_err(|error| output::note(&format!("note: {error}"))).ok()
        });
        file.as_ref().map_or("", |file| file.line(place.line))
    }
}

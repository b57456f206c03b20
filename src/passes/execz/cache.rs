//! The functions of an input, each parsed when it is first wanted.

use std::sync::{Arc, OnceLock};

use super::code::Indexed;
use crate::syntax::mir::Body;
use crate::text::{Diagnostic, Source};

pub struct Cache(Vec<OnceLock<Arc<Indexed>>>);

impl Cache {
    pub fn new(functions: usize) -> Self {
        Self(vec![OnceLock::new(); functions])
    }

    pub fn get(
        &self,
        source: &Source,
        function: usize,
        keeps: bool,
        parse: impl FnOnce() -> Result<Body, Diagnostic>,
    ) -> Result<Arc<Indexed>, Diagnostic> {
        if let Some(kept) = self.0[function].get() {
            return Ok(kept.clone());
        }
        let indexed = Arc::new(Indexed::new(source, parse()?));
        Ok(if keeps { self.0[function].get_or_init(|| indexed).clone() } else { indexed })
    }
}

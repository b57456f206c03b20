//! The functions of an input, each parsed when it is first wanted.

use std::borrow::Cow;
use std::sync::OnceLock;

use super::code::Indexed;
use crate::syntax::mir::Body;
use crate::text::{Diagnostic, Source};

pub struct Cache(Vec<OnceLock<Box<Indexed>>>);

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
    ) -> Result<Cow<'_, Indexed>, Diagnostic> {
        if let Some(kept) = self.0[function].get() {
            return Ok(Cow::Borrowed(kept));
        }
        let indexed = Indexed::new(source, parse()?);
        Ok(if keeps { Cow::Borrowed(self.0[function].get_or_init(|| indexed.into())) } else { Cow::Owned(indexed) })
    }
}

//! The functions of an input, each parsed when it is first wanted.

use std::sync::OnceLock;

use super::code::Indexed;
use crate::syntax::mir::Body;
use crate::text::{Diagnostic, Source};

pub struct Cache(Vec<OnceLock<Box<Result<Indexed, Diagnostic>>>>);

impl Cache {
    pub fn new(functions: usize) -> Self {
        Self(std::iter::repeat_with(OnceLock::new).take(functions).collect())
    }

    pub fn get(
        &self,
        source: &Source,
        function: usize,
        parse: impl FnOnce() -> Result<Body, Diagnostic>,
    ) -> Result<&Indexed, Diagnostic> {
        let indexed = self.0[function].get_or_init(|| Box::new(parse().map(|body| Indexed::new(source, body))));
        indexed.as_ref().as_ref().map_err(Clone::clone)
    }
}

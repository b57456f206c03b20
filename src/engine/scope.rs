//! The part of a document that the user asked about.

use super::{DecisionResult, Document};
use crate::model::{Pass, Settings};
use crate::text::{Diagnostic, demangle, nearest_word};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scope {
    /// Other passes of the same stage still run, as they decide what this one gets to see.
    pub pass: Option<&'static Pass>,
    /// A symbol, or a demangled name with or without its parameters.
    pub function: Option<String>,
    /// That of a jump in a program. Of a branch that has it, only the copies that come by the same calls are meant.
    pub address: Option<u64>,
}

impl Scope {
    pub fn shows(&self, result: &DecisionResult) -> bool {
        self.pass.is_none_or(|pass| pass == result.decision.pass)
    }

    pub fn functions(&self, document: &Document) -> Result<Vec<usize>, Diagnostic> {
        let symbols = document.program().functions().iter().map(|function| function.name.as_str());
        self.positions_among(symbols, document.source().name())
    }

    /// Which of the symbols of the file at `path` are meant.
    pub fn positions_among<'s>(
        &self,
        symbols: impl Iterator<Item = &'s str> + Clone,
        path: &str,
    ) -> Result<Vec<usize>, Diagnostic> {
        let Some(wanted) = self.function.as_deref().map(|name| name.trim_start_matches('@')) else {
            return Ok((0..symbols.count()).collect());
        };
        // The compiler moves parts of a function, and its closures, into functions that are named after it.
        let is_a_part = |rest: &str| rest.is_empty() || ["(", ".", "::{"].iter().any(|start| rest.starts_with(start));
        let is_meant = |symbol: &str| {
            [symbol, &demangle(symbol)].iter().any(|name| name.strip_prefix(wanted).is_some_and(is_a_part))
        };
        let found: Vec<_> =
            symbols.clone().enumerate().filter(|(_, symbol)| is_meant(symbol)).map(|(at, _)| at).collect();
        if found.is_empty() {
            let names: Vec<_> = symbols.map(demangle).collect();
            let names = names.iter().map(|name| &**name);
            let with_its_path = names
                .clone()
                .find(|name| name.split_once(&format!("::{wanted}")).is_some_and(|(_, rest)| is_a_part(rest)));
            let nearest =
                with_its_path.or(nearest_word(wanted, names)).map(|name| format!("; the nearest is `{name}`"));
            return Err(Diagnostic::new(
                path,
                format!("there is no function `{wanted}`{}", nearest.unwrap_or_default()),
            ));
        }
        Ok(found)
    }

    /// Refuses a pass that does not run on this input, and a release that has none of its passes.
    pub fn check(&self, document: &Document, settings: &Settings) -> Result<(), Diagnostic> {
        let mut passes = document.program().passes();
        if let Some(wanted) = self.pass {
            if !passes.contains(&wanted) {
                let suited = passes.iter().map(|pass| pass.name).collect::<Vec<_>>().join(", ");
                let cause = format!("{} does not run on this kind of input, which suits {suited}", wanted.name);
                return Err(document.source().error(1, cause));
            }
            passes = vec![wanted];
        }
        match passes.last() {
            Some(pass) if passes.iter().all(|pass| settings.model(pass).is_none()) => {
                Err(Diagnostic::new(document.source().name(), format!("LLVM {} {}", settings.release, pass.absent)))
            }
            _ => Ok(()),
        }
    }
}

//! The functions that a compile's source defines, set against those that it has made code for.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::Compilation;
use crate::compile::rust_functions::{MirFunction, functions_without_code, subprograms};
use crate::compile::{Gap, SurveyedFunction, Unchecked};
use crate::syntax::ir::Uses;
use crate::syntax::ir::outline::Outline;
use crate::syntax::source::functions_in;
use crate::text::{Diagnostic, demangle};
use crate::toolchain::Cancel;

impl Compilation {
    /// For the C family: those of the main file, and perhaps of its own headers, each with whether it has code here.
    pub fn written_functions(&self, covers_headers: bool) -> Vec<(Unchecked, bool)> {
        let mut shown = FxHashMap::<String, Option<String>>::default();
        let is_wanted = |printed: &str| {
            let show = || {
                let path = self.paths.printed(printed);
                let is_covered = path == self.paths.main || covers_headers && !self.paths.is_system(&path);
                if is_covered && !printed.starts_with('<') { Some(path) } else { None }
            };
            shown.entry(printed.into()).or_insert_with(show).is_some()
        };
        let written = functions_in(&self.compile_inputs.preprocessed, is_wanted);
        let mut by_place = FxHashMap::<_, Vec<_>>::default();
        for function in &self.survey().functions {
            let place = function.location.as_ref().map(|place| (place.path.as_str(), place.line));
            by_place.entry(place).or_default().push(demangle(&function.symbol));
        }
        let mut functions = Vec::new();
        for function in &written {
            let Some(path) = &shown[&function.path] else { continue };
            let name = function.name.split('<').next().and_then(|it| it.rsplit("::").next()).unwrap_or("");
            let here = by_place.get(&Some((path.as_str(), function.line))).map_or(&[][..], Vec::as_slice);
            // A function that is marked `nodebug` has no place.
            let nowhere = by_place.get(&None).map_or(&[][..], Vec::as_slice);
            // A macro can define several functions on one line, and then only their names tell them apart.
            let is_alone =
                written.iter().filter(|it| it.line == function.line && it.path == function.path).count() == 1;
            let is_placed = !here.is_empty() && (is_alone || name.contains("operator"));
            let has_code = is_placed || here.iter().chain(nowhere).any(|symbol| has_name(symbol, name));
            let line = Some(function.line);
            functions.push((
                Unchecked { path: path.clone(), line, function: Some(function.name.clone()), gap: Gap::NoCode },
                has_code,
            ));
        }
        functions
    }

    /// For Rust: those that have no code here, and none in `with_inline`, its compile with every function.
    pub fn generic_functions_without_code(
        &self,
        with_inline: &Self,
        cancel: &Cancel,
    ) -> Result<Vec<Unchecked>, Diagnostic> {
        let mir: String = self.cache.get_or_make("mir", || self.compiler.adapter.rust_mir(cancel))?;
        let compiled = [self, with_inline].map(|compilation| subprograms(&compilation.followed.front_ir));
        let unchecked = |function: &MirFunction| {
            let place = function.place_of_impl();
            Unchecked {
                path: place.as_ref().map_or(self.paths.main.clone(), |place| self.paths.printed(&place.path)),
                line: place.map(|place| place.line),
                function: Some(function.name().into()),
                gap: Gap::NoCode,
            }
        };
        Ok(functions_without_code(&mir, compiled.iter().flatten()).iter().map(unchecked).collect())
    }

    /// The functions that this compile with every function has, and that `as_built` leaves to other crates: those that
    /// it exports and makes no code for, the closures that it never calls, and what these still call.
    pub fn functions_beyond(&self, as_built: &Self) -> BTreeSet<String> {
        let used: BTreeSet<_> = subprograms(&as_built.followed.front_ir).into_iter().map(|it| it.symbol).collect();
        let built: BTreeSet<_> = as_built.jumps_by_function().map(|(symbol, _)| symbol).collect();
        let own = subprograms(&self.followed.front_ir).into_iter().filter(|it| !it.is_generic);
        let own: BTreeSet<_> = own.map(|it| it.symbol).collect();
        let is_left_to_others = |function: &&SurveyedFunction| {
            let is_closure = demangle(&function.symbol).contains("{{closure}}");
            let is_wanted = if is_closure { !used.contains(&function.symbol) } else { self.may_be_exported(function) };
            own.contains(&function.symbol) && is_wanted
        };
        let roots: BTreeSet<_> =
            self.survey().functions.iter().filter(is_left_to_others).map(|it| &it.symbol).collect();
        let module = Outline::new(&self.followed.optimised_ir);
        let uses = Uses::new(&module);
        let is_a_root =
            |at: &usize| module.items[*at].name.starts_with('@') && roots.contains(&module.items[*at].symbol());
        let mut waiting: Vec<_> = (0..module.items.len()).filter(is_a_root).collect();
        let mut functions = BTreeSet::new();
        while let Some(at) = waiting.pop() {
            let symbol = module.items[at].symbol();
            if !built.contains(symbol.as_str()) && functions.insert(symbol) {
                waiting.extend(uses.used_by(at));
            }
        }
        functions
    }

    /// False only for a function whose own line shows it to be private.
    fn may_be_exported(&self, function: &SurveyedFunction) -> bool {
        let name = demangle(&function.symbol);
        let file = function.location.as_ref().and_then(|place| Some((self.file(&place.path)?, place.line)));
        let before_fn = file.as_ref().and_then(|(file, line)| file.source.line(*line).split_once("fn "));
        let is_private = before_fn.is_some_and(|(before, _)| !before.contains("pub ") && !before.contains('$'));
        // A trait's method is as public as the trait.
        !is_private || name.contains(" as ") || name.contains(" for ")
    }
}

/// Whether `name` is one of the words of a demangled symbol.
fn has_name(symbol: &str, name: &str) -> bool {
    symbol.split(|c: char| !c.is_alphanumeric() && !"_$~".contains(c)).any(|word| word == name)
}

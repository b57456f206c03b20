//! The functions that a compile's source defines, set against those that it has made code for.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::Compilation;
use crate::compile::rust_functions::{MirFunction, functions_without_code, subprograms};
use crate::compile::{Gap, SurveyedFunction, Unchecked};
use crate::model::Symbol;
use crate::syntax::ir::Uses;
use crate::syntax::ir::outline::{Kind, Outline};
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
        // The body of a C99 `inline` function or an `extern template` is only there to be inlined.
        let optimised = Outline::new(&self.followed.optimised_ir);
        let elsewhere = optimised.items.iter().filter(|item| item.kind == Kind::Declaration);
        let elsewhere: BTreeSet<_> = elsewhere.map(|item| item.symbol()).collect();
        let mut compiled = FxHashMap::<_, Vec<_>>::default();
        for function in self.survey().functions.iter().filter(|function| !elsewhere.contains(function.symbol.as_str()))
        {
            let (path, line) = function.location.as_ref().map_or(("", 0), |place| (&place.path, place.line));
            compiled.entry(path).or_default().push((line, demangle(&function.symbol)));
        }
        let mut functions = Vec::new();
        for function in &written {
            let Some(path) = &shown[&function.path] else { continue };
            // A function that is marked `nodebug` has no place.
            let mut candidates = [path, ""].into_iter().filter_map(|path| compiled.get(path)).flatten();
            let neighbours = || written.iter().filter(|other| other.path == function.path);
            let is_alone_on_line = neighbours().filter(|other| other.line == function.line).count() == 1;
            let is_alone_by_name =
                neighbours().filter(|other| last_name(&other.name) == last_name(&function.name)).count() == 1;
            let is_told_by_line = is_alone_on_line || function.name.contains("operator");
            let has_code = candidates.any(|(line, symbol)| {
                let has_its_name = last_name(symbol) == last_name(&function.name);
                if *line == function.line { is_told_by_line || has_its_name } else { is_alone_by_name && has_its_name }
            });
            let (line, name) = (Some(function.line), Some(function.name.clone()));
            functions.push((Unchecked { path: path.clone(), line, function: name, gap: Gap::NoCode }, has_code));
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
    pub fn functions_beyond(&self, as_built: &Self) -> BTreeSet<Symbol> {
        let used: BTreeSet<_> = subprograms(&as_built.followed.front_ir).into_iter().map(|it| it.symbol).collect();
        let built = as_built.jumps_by_function();
        let defined = subprograms(&self.followed.front_ir).into_iter().filter(|it| !it.is_generic);
        let defined: BTreeSet<_> = defined.map(|it| it.symbol).collect();
        let is_left_to_others = |function: &&SurveyedFunction| {
            let is_closure = demangle(&function.symbol).contains("{{closure}}");
            let is_wanted =
                if is_closure { !used.contains(function.symbol.as_str()) } else { self.may_be_exported(function) };
            defined.contains(function.symbol.as_str()) && is_wanted
        };
        let roots: BTreeSet<_> =
            self.survey().functions.iter().filter(is_left_to_others).map(|it| &it.symbol).collect();
        let module = Outline::new(&self.followed.optimised_ir);
        let uses = Uses::new(&module);
        let is_a_root = |at: &usize| {
            module.items[*at].name.starts_with('@') && roots.contains(&Symbol::from(module.items[*at].symbol()))
        };
        let mut waiting: Vec<_> = (0..module.items.len()).filter(is_a_root).collect();
        let mut functions = BTreeSet::new();
        while let Some(at) = waiting.pop() {
            let symbol = module.items[at].symbol();
            if !built.contains_key(symbol.as_str()) && functions.insert(symbol.into()) {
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

/// `area` for `shapes::Box<int>::area<2>(int)`.
pub fn last_name(name: &str) -> &str {
    let mut depth = 0;
    let mut range = 0..name.len();
    for (at, c) in name.char_indices() {
        match c {
            '(' if depth == 0 => return &name[range.start..range.end.min(at)],
            '<' => {
                range.end = range.end.min(at);
                depth += 1;
            }
            '>' => depth -= 1,
            ':' | ' ' if depth == 0 => range = at + 1..name.len(),
            _ => {}
        }
    }
    &name[range]
}

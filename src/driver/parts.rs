//! The modules of a link, each as a compile of its own that can be traced and stopped.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::Compilation;
use super::compiler::{Compiler, Goal, Route};
use super::followed::{Followed, Module};
use super::rebuild::compiler_with;
use crate::compile::narrowing::{have_same_code, narrowed};
use crate::model::Symbol;
use crate::project::{Recipe, is_same};
use crate::stages::RUNS_BEFORE_THE_LINK;
use crate::syntax::ir::outline::Outline;
use crate::text::Diagnostic;
use crate::toolchain::Cancel;

pub(super) struct Part {
    pub compilation: Compilation,
    /// Its position among the modules.
    pub number: usize,
    pub is_of_the_link: bool,
    /// Those of the functions in question that it has a body for.
    pub functions: BTreeSet<Symbol>,
    /// Those of them that it gives their final code.
    pub finished: BTreeSet<Symbol>,
}

impl Part {
    /// Its input and its optimised module, cut down. None where that would save little, or give other code.
    fn narrowed(&self, cancel: &Cancel) -> Result<Option<[String; 2]>, Diagnostic> {
        let Compilation { followed, compiler, .. } = &self.compilation;
        let optimised = Outline::new(&followed.optimised_ir);
        let input = narrowed(&followed.front_ir, &optimised, &self.functions);
        if input.len() > followed.front_ir.len() / 2 {
            return Ok(None);
        }
        let output = match compiler.run(&compiler.following(&input, Goal::OptimisedIr, Vec::new()), cancel) {
            // The whole module will do, at a higher cost.
            Err(error) if error.is_of_a_tool() => return Ok(None),
            output => output?,
        };
        if !have_same_code([&Outline::new(&output.code), &optimised], &self.finished) {
            return Ok(None);
        }
        Ok(Some([input, optimised.with_only(self.finished.iter().map(Symbol::as_str))]))
    }
}

fn among(functions: &BTreeSet<Symbol>, symbols: &[String]) -> BTreeSet<Symbol> {
    symbols.iter().filter_map(|symbol| functions.get(symbol.as_str())).cloned().collect()
}

impl Compilation {
    /// The modules in which these functions are first compiled, and then those that finish any of them.
    /// Each has only as much of its module as their stories need.
    pub(super) fn parts_with(&self, functions: &BTreeSet<Symbol>, cancel: &Cancel) -> Result<Vec<Part>, Diagnostic> {
        let mut parts = self.whole_parts_with(functions, cancel)?;
        for part in parts.iter_mut().filter(|part| part.is_of_the_link) {
            let name = format!("narrowed to {:?}", part.functions);
            if let Some([input, optimised]) = part.compilation.cache.get_or_make(&name, || part.narrowed(cancel))? {
                let followed = &mut part.compilation.followed;
                (followed.front_ir, followed.optimised_ir) = (input, optimised);
            }
        }
        Ok(parts)
    }

    pub(super) fn whole_parts_with(
        &self,
        functions: &BTreeSet<Symbol>,
        cancel: &Cancel,
    ) -> Result<Vec<Part>, Diagnostic> {
        let mut parts = Vec::new();
        let mut unseen = functions.clone();
        let mut modules: Vec<_> = self.followed.modules.iter().enumerate().collect();
        // Several may have an inline function, each with its own fate. The one that has its callers too is the one to ask.
        modules.sort_by_cached_key(|(_, module)| Reverse(among(functions, &module.functions).len()));
        for (number, module) in modules {
            let finished = among(functions, &module.finished);
            let is_before_the_link = module.optimised_ir.is_empty();
            let with_bodies = among(if is_before_the_link { &unseen } else { functions }, &module.functions);
            if with_bodies.is_empty() || !is_before_the_link && finished.is_empty() {
                continue;
            }
            if is_before_the_link {
                unseen.retain(|function| !with_bodies.contains(function));
            }
            let compilation = self.of_module(number, module, cancel)?;
            parts.push(Part {
                compilation,
                number,
                is_of_the_link: module.is_of_the_link,
                functions: with_bodies,
                finished,
            });
        }
        parts.sort_by_key(|part| part.number);
        Ok(parts)
    }

    fn of_module(&self, number: usize, module: &Module, cancel: &Cancel) -> Result<Self, Diagnostic> {
        let compiler = match self.compiler_of_object(module, cancel)? {
            Some(compiler) => compiler,
            None => self.compiler.of_module(&module.command, &module.input)?,
        };
        let followed = Followed {
            survey: self.followed.survey.clone(),
            front_ir: module.input.clone(),
            optimised_ir: module.optimised_ir.clone(),
            assembly_stats: self.followed.assembly_stats.clone(),
            ..Followed::default()
        };
        let earlier_runs = if module.is_of_the_link { RUNS_BEFORE_THE_LINK } else { 0 };
        Ok(self.part(compiler, followed, number, earlier_runs))
    }

    /// None for a module that clang does not compile.
    fn compiler_of_object(&self, module: &Module, cancel: &Cancel) -> Result<Option<Compiler>, Diagnostic> {
        let Some((link, at)) = self.compiler.optimising_link().zip(module.object) else { return Ok(None) };
        match compiler_with(&link.objects[at], &self.compiler.change, cancel)? {
            None => Compiler::of_object(&link.objects[at], cancel),
            changed => Ok(changed),
        }
    }

    fn module_defining(&self, symbol: &str) -> Option<&Module> {
        self.followed.modules.iter().find(|module| module.functions.iter().any(|function| function == symbol))
    }

    /// In a link, the compiler of the file or the crate in which `symbol` is written at `path`. None for one compile.
    pub(super) fn compiler_of(
        &self,
        symbol: &str,
        path: &str,
        cancel: &Cancel,
    ) -> Result<Option<Compiler>, Diagnostic> {
        let Route::Link(program) = &self.compiler.route else { return Ok(None) };
        match (&program.recipe, self.module_defining(symbol)) {
            (Recipe::Crates(crates), _) => {
                let file = self.paths.real(path);
                let holder = crates.iter().find(|krate| is_same(&krate.root, &file) || krate.holds(&file));
                holder.map(|krate| self.compiler.of_crate(krate)).transpose()
            }
            (Recipe::Link(_), Some(module)) => self.compiler_of_object(module, cancel),
            (Recipe::Link(_), None) => Ok(None),
        }
    }

    /// The files and crates that a link is made from, as they are shown. Empty for any other compile.
    pub fn linked_units(&self) -> Vec<LinkedUnit<'_>> {
        let mut units = Vec::<LinkedUnit<'_>>::new();
        if !matches!(self.compiler.route, Route::Link(_)) {
            return units;
        }
        for Module { unit, is_a_dependency, functions, .. } in
            self.followed.modules.iter().filter(|it| !it.is_of_the_link)
        {
            if units.last().is_none_or(|last| last.path != unit) {
                units.push(LinkedUnit { path: unit, is_a_dependency: *is_a_dependency, functions: Vec::new() });
            }
            let last = units.len() - 1;
            units[last].functions.extend(functions.iter().map(String::as_str));
        }
        units
    }
}

pub struct LinkedUnit<'c> {
    pub path: &'c str,
    pub is_a_dependency: bool,
    /// Those that its front end writes.
    pub functions: Vec<&'c str>,
}

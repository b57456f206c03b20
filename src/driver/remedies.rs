//! Trying changes on the compiler, and keeping those that give a branch another form.

use std::collections::BTreeSet;

use super::Compilation;
use super::compilation::{compile_tagged, tagged_front};
use crate::compile::remedy::{Experiments, Remedy};
use crate::compile::{Branch, Compiled, Survey, functions_to_trace};
use crate::model::{BranchId, Decision, Flip, Form};
use crate::project::{Language, failure};
use crate::stages::part_for;
use crate::text::Diagnostic;
use crate::toolchain::{Cancel, Scratch};

/// One branch, and the functions that are compiled to see what becomes of it.
struct Subject<'c> {
    compilation: &'c Compilation,
    branch: &'c Branch,
    functions: BTreeSet<String>,
    cancel: &'c Cancel,
}

impl Compilation {
    /// The first hint that works, and the first option.
    pub fn remedies(
        &self,
        id: BranchId,
        experiments: &Experiments,
        cancel: &Cancel,
    ) -> Result<Vec<Remedy>, Diagnostic> {
        let branch = self.survey().branch(id);
        if branch.form() == Form::Unknown {
            return Ok(Vec::new());
        }
        let subject =
            Subject { compilation: self, branch, functions: functions_to_trace(self.survey(), &[id]), cancel };
        let make = || {
            let (hint, option) = rayon::join(|| subject.first_hint(experiments), || subject.first_option(experiments));
            Ok(hint?.into_iter().chain(option?).collect())
        };
        self.cache.get_or_make(&format!("remedies {id:?} {experiments:?}"), make)
    }

    /// Sentences on what turns a decision's branch into something else.
    pub fn advice(&self, decision: &Decision, flip: Option<&Flip>, cancel: &Cancel) -> Result<Vec<String>, Diagnostic> {
        let Some(branch) = decision.branch().filter(|_| decision.pass.leaves.is_some()) else { return Ok(Vec::new()) };
        let mut experiments = Experiments::against(decision, flip, self.release());
        experiments.begin_with_turning_off(decision.outcome().and_then(|outcome| outcome.changed_by.as_deref()));
        Ok(experiments.sentences(&self.remedies(branch, &experiments, cancel)?))
    }
}

impl Subject<'_> {
    fn first_hint(&self, experiments: &Experiments) -> Result<Option<Remedy>, Diagnostic> {
        let Compilation { compiler, source, paths, .. } = self.compilation;
        let place = &self.branch.location;
        if matches!(compiler.recipe.language, Language::Rust | Language::Ir) || place.path != paths.main {
            return Ok(None);
        }
        for hint in &experiments.hints {
            let Some((text, rewrite)) = hint.write(&place.path, source.text(), place.line, place.column) else {
                continue;
            };
            let scratch = Scratch::new()?;
            let edited = scratch.path().join("edited");
            std::fs::write(&edited, source.encode(&text)).map_err(|error| failure(&edited, "write it", &error))?;
            match self.changed_form(Some(&edited), Vec::new()) {
                Ok(Some(form)) => return Ok(Some(Remedy { form, flags: Vec::new(), rewrite: Some(rewrite) })),
                Ok(None) => {}
                Err(error) if self.cancel.is_cancelled() => return Err(error),
                // A condition can be of a kind that a builtin does not take.
                Err(error) => {
                    let said = error.message().lines().find(|line| line.contains("error")).unwrap_or(error.message());
                    self.compilation.note(format!("A hint at {place} could not be tried: {said}"));
                    break;
                }
            }
        }
        Ok(None)
    }

    fn first_option(&self, experiments: &Experiments) -> Result<Option<Remedy>, Diagnostic> {
        for option in &experiments.options {
            if let Some(form) = self.changed_form(None, vec![option.clone()])? {
                return Ok(Some(Remedy {
                    form,
                    flags: self.compilation.compiler.route.flags_for(option),
                    rewrite: None,
                }));
            }
        }
        Ok(None)
    }

    /// The branch's form with another source or more options, if it gains or loses its jump by them.
    fn changed_form(&self, edited: Option<&std::path::Path>, options: Vec<String>) -> Result<Option<Form>, Diagnostic> {
        let Compilation { compiler, paths, .. } = self.compilation;
        let (tagged, ir) = tagged_front(compiler, paths, edited, self.cancel)?;
        let Some(part) = part_for(&ir, self.functions.iter().map(String::as_str)) else { return Ok(None) };
        let traced = compile_tagged(compiler, &part, options, self.cancel)?;
        let compiled = Compiled { optimised_ir: &traced.optimised_ir, assembly: Some([&traced.code, &traced.code]) };
        let survey = Survey::new(tagged, &compiled, &|path| paths.typed(path));
        let before = self.neighbours(self.compilation.survey());
        let mut after = self.neighbours(&survey);
        // A hint moves the columns. It may also change how many branches the line has, and then they all count.
        if let Some(at) = before.iter().position(|other| std::ptr::eq(*other, self.branch))
            && before.len() == after.len()
        {
            after = vec![after[at]];
        }
        let old = self.form_of(&[self.branch]);
        let new = self.form_of(&after);
        Ok((new != Form::Unknown && (old == Form::Branch) != (new == Form::Branch)).then_some(new))
    }

    /// The branches on its line.
    fn neighbours<'s>(&self, survey: &'s Survey) -> Vec<&'s Branch> {
        let place = &self.branch.location;
        let is_beside = |other: &&Branch| other.location.path == place.path && other.location.line == place.line;
        survey.branches.iter().filter(is_beside).collect()
    }

    fn form_of(&self, branches: &[&Branch]) -> Form {
        let copies = branches.iter().flat_map(|branch| &branch.copies);
        copies.filter(|copy| self.functions.contains(&copy.symbol)).map(|copy| copy.form).min().unwrap_or(Form::Unknown)
    }
}

//! Finishing a compile after the user's choices, and saying what they changed.

use std::collections::BTreeSet;

use super::candidates::Version;
use super::hold::{Held, OverrideCompiler};
use super::resume::{by_real_passes, resume, undoer};
use super::{Compilation, Input, Product};
use crate::engine::{Choices, Scenario, VerdictOverride, overrides};
use crate::model::{DecisionId, Settings};
use crate::passes::PASSES;
use crate::render::assembly::differences;
use crate::stages::is_run_of_the_link;
use crate::text::Diagnostic;
use crate::toolchain::Cancel;

const SAME_EITHER_WAY: &str = "The final assembly is the same either way";

pub struct Finish<'a> {
    input: &'a Input,
    scenario: &'a Scenario,
    cancel: &'a Cancel,
    /// The turned knobs that the compiler has options for.
    options: Vec<String>,
    /// A source file's assembly, where a choice departs from what the compiler does with those.
    held: Option<Held>,
    /// In a link: the assembly of the modules that have those choices, without them.
    plain_modules: String,
}

fn text_of(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

fn flags_of(settings: &Settings) -> BTreeSet<String> {
    PASSES.iter().flat_map(|pass| settings.flags(pass)).collect()
}

impl<'a> Finish<'a> {
    pub fn new(input: &'a Input, scenario: &'a Scenario, cancel: &'a Cancel) -> Result<Self, Diagnostic> {
        let mut finish =
            Self { input, scenario, cancel, options: Vec::new(), held: None, plain_modules: String::new() };
        let Some(compilation) = &input.compilation else { return Ok(finish) };
        let as_compiled = input.as_compiled()?;
        let mut real = as_compiled.clone();
        for knob in PASSES.iter().flat_map(|pass| pass.knobs).filter(|knob| knob.is_flag_in(as_compiled.release)) {
            real.knobs.extend(scenario.settings.knobs.get(knob.name).map(|value| (knob.name.into(), *value)));
        }
        finish.options = flags_of(&real).difference(&flags_of(&as_compiled)).cloned().collect();
        require_unedited(compilation, scenario)?;
        let overrides = overrides(&scenario.document, &scenario.settings, &scenario.choices, &real)?;
        if !overrides.is_empty() && compilation.compiler.route.has_modules() {
            finish.hold_in_modules(compilation, overrides, &real)?;
        } else if !overrides.is_empty() {
            finish.held = Some(finish.hold(compilation, overrides, &real)?);
        }
        Ok(finish)
    }

    fn hold(
        &self,
        compilation: &Compilation,
        overrides: Vec<VerdictOverride>,
        real: &Settings,
    ) -> Result<Held, Diagnostic> {
        let compiler = &compilation.compiler;
        if compiler.adapter.leaves_code_to_the_link() {
            let cause = "with link-time optimisation the link makes the final code, so a choice cannot be made to hold";
            return Err(Diagnostic::new(&compilation.paths.main, cause).hint("Leave out -flto."));
        }
        let plain = text_of(&compiler.product(Product::Assembly, &self.options, self.cancel)?);
        OverrideCompiler::new(compilation, real, &self.options, self.cancel).hold(overrides, &plain)
    }

    /// Only the module that gives a function its final code can hold a choice. The link would judge an earlier one again.
    fn hold_in_modules(
        &mut self,
        compilation: &Compilation,
        mut overrides: Vec<VerdictOverride>,
        real: &Settings,
    ) -> Result<(), Diagnostic> {
        let symbols = overrides.iter().map(|wanted| wanted.symbol.as_str().into()).collect();
        let mut all = Held::default();
        for part in compilation.whole_parts_with(&symbols, self.cancel)?.iter().filter(|part| !part.finished.is_empty())
        {
            let is_here = |wanted: &mut VerdictOverride| {
                let is_in_time = !part.is_of_the_link || wanted.id.run().is_none_or(is_run_of_the_link);
                is_in_time && part.finished.contains(wanted.symbol.as_str())
            };
            let here = overrides.extract_if(.., is_here).collect();
            let held = self.hold(&part.compilation, here, real)?;
            self.plain_modules += &text_of(&part.compilation.compiler.product(Product::Assembly, &[], self.cancel)?);
            all.assembly += &held.assembly;
            all.lost.extend(held.lost);
        }
        if let Some(early) = overrides.first() {
            let cause = format!("{} cannot be made to hold: its code is optimised again with other modules", early.id);
            return Err(Diagnostic::new(&compilation.paths.main, cause)
                .hint("Make the choice at a later run of SimplifyCFG or in machine code, or try a remedy."));
        }
        self.held = Some(all);
        Ok(())
    }

    /// Whether a knob or a choice departs from what the compiler does.
    pub fn departs(&self) -> bool {
        self.held.is_some() || !self.options.is_empty()
    }

    /// The choices that had no effect.
    pub fn lost_choices(&self) -> &[DecisionId] {
        self.held.as_ref().map_or(&[], |held| &held.lost)
    }

    /// The flags that give the user's build the turned knobs.
    pub fn flags(&self) -> Vec<String> {
        let compilers = self.input.compilation.iter().map(|compilation| &compilation.compiler);
        compilers.flat_map(|compiler| self.options.iter().flat_map(|option| compiler.flags_for(option))).collect()
    }

    /// With no departure from the real compile, it is the compiler's own.
    pub fn product(&self, product: Product) -> Result<Vec<u8>, Diagnostic> {
        let Some(compilation) = &self.input.compilation else {
            return resume(self.scenario, product, &self.input.toolchain, self.cancel);
        };
        let compiler = &compilation.compiler;
        match (&self.held, product) {
            (None, Product::Assembly) => compiler.product(product, &self.options, self.cancel),
            (None, Product::Object) => compiler.whole_object(&self.options, self.cancel),
            (Some(_), _) if compiler.route.has_modules() => {
                let cause = "its code is made from several modules, so no one file can hold a choice";
                let is_rust = compiler.invocation.krate.is_some();
                let hint =
                    if is_rust { "`branchwise apply` compiles the crate by itself." } else { "Leave out -flto." };
                Err(Diagnostic::new(&compilation.paths.main, cause).hint(hint))
            }
            (Some(held), Product::Assembly) => Ok(held.assembly.clone().into()),
            (Some(held), Product::Object) => {
                compiler.assemble(&held.assembly, &compilation.survey().triple, self.cancel)
            }
        }
    }

    /// The program that the user's build gives with the knobs and the choices, and with the revision's own changes.
    pub fn version(&self) -> Result<Version, Diagnostic> {
        let compiler = self.input.compilation.as_ref().map(|compilation| &compilation.compiler);
        let Some((compiler, program)) = compiler.and_then(|it| Some((it, it.invocation.program.clone()?))) else {
            return Err(
                Diagnostic::plain("no program is built from this file").hint("Name the folder, with --build CMD.")
            );
        };
        let mut change = compiler.change.clone();
        if self.held.is_some() && compiler.invocation.krate.is_some() {
            return Err(Diagnostic::plain("rustc cannot take a veto or a force into a program")
                .hint("Turn a knob, or try a remedy."));
        } else if self.held.is_some() {
            change.objects.push((compiler.invocation.file.clone(), self.product(Product::Object)?.into()));
        }
        change.flags.extend(self.flags());
        Version::new(&[program], &change, self.cancel)
    }

    /// The final assembly. That of a link is only to be read.
    fn assembly(&self) -> Result<String, Diagnostic> {
        match (&self.input.compilation, &self.held) {
            (_, Some(held)) => Ok(held.assembly.clone()),
            (Some(whole), _) if whole.compiler.route.has_modules() && self.options.is_empty() => {
                Ok(whole.followed.own_code.clone())
            }
            (Some(whole), _) if whole.compiler.route.has_modules() => Ok(whole
                .varied(&self.flags(), whole.compiler.change.file_overlay.clone(), self.cancel)?
                .followed
                .own_code),
            _ => Ok(text_of(&self.product(Product::Assembly)?)),
        }
    }

    /// The final assembly's figures and diff.
    pub fn consequence(&self) -> Result<Vec<String>, Diagnostic> {
        let Some(compilation) = &self.input.compilation else { return self.consequence_in_one_stage() };
        if !self.departs() {
            return Ok(vec![
                "Nothing departs from the real compile yet: veto or force a rewrite, or turn a knob.".into(),
            ]);
        }
        let plain = match (compilation.compiler.route.has_modules(), &self.held) {
            (true, Some(_)) => self.plain_modules.clone(),
            (true, None) => compilation.followed.own_code.clone(),
            (false, _) => text_of(&compilation.compiler.product(Product::Assembly, &[], self.cancel)?),
        };
        let lines = differences(&plain, &self.assembly()?);
        if lines.is_empty() {
            return Ok(vec![format!("{SAME_EITHER_WAY}.")]);
        }
        Ok(lines)
    }

    /// Stopping and resuming can itself move registers, so both sides go the same way.
    fn consequence_in_one_stage(&self) -> Result<Vec<String>, Diagnostic> {
        let toolchain = &self.input.toolchain;
        let plain =
            Scenario { settings: self.input.as_compiled()?, choices: Choices::default(), ..self.scenario.clone() };
        let finish = |scenario: &Scenario| resume(scenario, Product::Assembly, toolchain, self.cancel);
        let (before, after) = rayon::join(|| finish(&plain), || finish(self.scenario));
        let lines = differences(&text_of(&before?), &text_of(&after?));
        if !lines.is_empty() {
            return Ok(lines);
        }
        let by = undoer([&plain, self.scenario], toolchain, self.cancel)?
            .map(|pass| format!(": {pass} undoes the difference"));
        Ok(vec![format!("{SAME_EITHER_WAY}{}.", by.unwrap_or_default())])
    }
}

fn require_unedited(compilation: &Compilation, scenario: &Scenario) -> Result<(), Diagnostic> {
    let fingerprint = compilation.fingerprint(&scenario.document.stages());
    if scenario.document.capture().is_some_and(|capture| capture.fingerprint == fingerprint) {
        return Ok(());
    }
    let cause = "the code on the screen is not what the compiler now makes of this file, so it cannot be compiled on";
    Err(Diagnostic::new(&compilation.paths.main, cause).hint("Undo the edit, or open the file again."))
}

/// The final assembly under other settings, by the real passes wherever they have flags for them.
pub fn assembly_under(input: &Input, settings: &Settings, cancel: &Cancel) -> Result<String, Diagnostic> {
    let scenario = Scenario { settings: settings.clone(), ..input.scenario() };
    let passes = input.document.program().passes();
    if input.compilation.is_none() && settings.what_if(&passes).is_none() {
        let flags: BTreeSet<_> = passes.iter().flat_map(|pass| settings.flags(pass)).collect();
        return Ok(text_of(&by_real_passes(&scenario, &Vec::from_iter(flags), &input.toolchain, cancel)?));
    }
    Finish::new(input, &scenario, cancel)?.assembly()
}

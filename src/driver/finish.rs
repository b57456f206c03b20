//! Finishing a compile after the user's choices, and saying what they changed.

use std::collections::BTreeSet;

use super::hold::OverrideCompiler;
use super::resume::{by_real_passes, resume, undoer};
use super::{Compilation, Input, Product};
use crate::engine::{Choices, Scenario, VerdictOverride, overrides};
use crate::model::Settings;
use crate::passes::PASSES;
use crate::render::assembly::differences;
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
    held: Option<String>,
}

fn text_of(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

fn flags_of(settings: &Settings) -> BTreeSet<String> {
    PASSES.iter().flat_map(|pass| settings.flags(pass)).collect()
}

impl<'a> Finish<'a> {
    pub fn new(input: &'a Input, scenario: &'a Scenario, cancel: &'a Cancel) -> Result<Self, Diagnostic> {
        let mut finish = Self { input, scenario, cancel, options: Vec::new(), held: None };
        let Some(compilation) = &input.compilation else { return Ok(finish) };
        let as_compiled = input.as_compiled()?;
        let mut real = as_compiled.clone();
        for knob in PASSES.iter().flat_map(|pass| pass.knobs).filter(|knob| knob.is_flag_in(as_compiled.release)) {
            real.knobs.extend(scenario.settings.knobs.get(knob.name).map(|value| (knob.name.into(), *value)));
        }
        finish.options = flags_of(&real).difference(&flags_of(&as_compiled)).cloned().collect();
        require_unedited(compilation, scenario)?;
        let overrides = overrides(&scenario.document, &scenario.settings, &scenario.choices, &real)?;
        if !overrides.is_empty() {
            finish.held = Some(finish.hold(compilation, overrides, &real)?);
        }
        Ok(finish)
    }

    fn hold(
        &self,
        compilation: &Compilation,
        overrides: Vec<VerdictOverride>,
        real: &Settings,
    ) -> Result<String, Diagnostic> {
        let compiler = &compilation.compiler;
        if compiler.adapter.leaves_code_to_the_link() {
            let cause = "with link-time optimisation the link makes the final code, so a choice cannot be made to hold";
            return Err(Diagnostic::new(&compilation.paths.main, cause).hint("Leave out -flto."));
        }
        let plain = text_of(&compiler.product(Product::Assembly, &self.options, self.cancel)?);
        OverrideCompiler::new(compilation, real, &self.options, self.cancel).hold(overrides, &plain)
    }

    /// With no departure from the real compile, it is the compiler's own.
    pub fn product(&self, product: Product) -> Result<Vec<u8>, Diagnostic> {
        let Some(compilation) = &self.input.compilation else {
            return resume(self.scenario, product, &self.input.toolchain, self.cancel);
        };
        let compiler = &compilation.compiler;
        match (&self.held, product) {
            (None, _) => compiler.product(product, &self.options, self.cancel),
            (Some(assembly), Product::Assembly) => Ok(assembly.clone().into()),
            (Some(assembly), Product::Object) => compiler.assemble(assembly, &compilation.survey().triple, self.cancel),
        }
    }

    /// The final assembly's figures and diff.
    pub fn consequence(&self) -> Result<Vec<String>, Diagnostic> {
        let Some(compilation) = &self.input.compilation else { return self.consequence_in_one_stage() };
        if self.held.is_none() && self.options.is_empty() {
            return Ok(vec![
                "Nothing departs from the real compile yet: veto or force a rewrite, or turn a knob.".into(),
            ]);
        }
        let plain = compilation.compiler.product(Product::Assembly, &[], self.cancel)?;
        let lines = differences(&text_of(&plain), &text_of(&self.product(Product::Assembly)?));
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
    Ok(text_of(&Finish::new(input, &scenario, cancel)?.product(Product::Assembly)?))
}

//! Going on to assembly from an input of one stage, with `opt` and `llc`.

use std::process::Command;

use super::Product;
use crate::engine::{Document, Scenario};
use crate::model::{Probe, Settings};
use crate::syntax::dumps::dumps;
use crate::text::Diagnostic;
use crate::toolchain::{Cancel, Expected, Finished, ToolchainChoice, execute};

/// The runs that lead from after a document's pass to assembly.
pub struct ResumeSteps<'a> {
    pub document: &'a Document,
    pub settings: &'a Settings,
    /// For each leg. They take the place of its own flags of the same names.
    pub flags: Vec<String>,
    pub last_flag: Option<String>,
}

fn name_of(flag: &str) -> &str {
    flag.split('=').next().unwrap_or(flag).trim_start_matches('-')
}

impl ResumeSteps<'_> {
    fn leg(&self, leg: usize, text: &str) -> Option<Probe> {
        self.document.program().real_pass()?.finishing_leg(leg, text, self.settings)
    }

    /// The last leg's run. None for an input that has no legs.
    pub fn run(
        &self,
        mut text: String,
        find: &dyn Fn(&str) -> Result<Command, Diagnostic>,
        cancel: &Cancel,
    ) -> Result<Option<Finished>, Diagnostic> {
        let mut leg = 0;
        while let Some(mut probe) = self.leg(leg, &text) {
            leg += 1;
            let is_last = self.leg(leg, "").is_none();
            probe
                .arguments
                .retain(|word| !word.contains('=') || self.flags.iter().all(|flag| name_of(flag) != name_of(word)));
            let mut command = find(probe.tool)?;
            command.args(&probe.arguments).args(&self.flags);
            if is_last {
                command.args(&self.last_flag);
            }
            let finished = execute(&mut command, probe.input.as_bytes(), cancel)?.succeeded()?;
            if is_last {
                let expected = match self.last_flag.as_deref() {
                    Some("-filetype=obj") => Expected::Object,
                    Some(flag) if flag.starts_with("-stop-") => Expected::MachineCode,
                    _ => Expected::Assembly,
                };
                return finished.having_written(expected).map(Some);
            }
            text = finished.having_written(Expected::of_step(probe.tool))?.text();
        }
        Ok(None)
    }
}

fn cannot_go_on(document: &Document) -> Diagnostic {
    Diagnostic::new(document.source().name(), "this kind of input cannot be compiled on; use --emit same")
}

fn run_legs(
    scenario: &Scenario,
    last_flag: Option<&str>,
    choice: &ToolchainChoice,
    cancel: &Cancel,
) -> Result<Option<Finished>, Diagnostic> {
    let scenario =
        Scenario { settings: Settings { pins_vetoes: true, ..scenario.settings.clone() }, ..scenario.clone() };
    let writers = scenario.document.program().written_by();
    let writer = scenario.settings.release.clamp(*writers.start(), *writers.end());
    let legs = ResumeSteps {
        document: &scenario.document,
        settings: &scenario.settings,
        flags: Vec::new(),
        last_flag: last_flag.map(Into::into),
    };
    legs.run(scenario.output()?, &|tool| choice.require(tool, Some(writer))?.command(tool), cancel)
}

pub fn resume(
    scenario: &Scenario,
    product: Product,
    choice: &ToolchainChoice,
    cancel: &Cancel,
) -> Result<Vec<u8>, Diagnostic> {
    let last_flag = (product == Product::Object).then_some("-filetype=obj");
    if let Some(last) = run_legs(scenario, last_flag, choice, cancel)? {
        return Ok(last.stdout);
    }
    let output = scenario.output()?;
    let is_assembly = output.lines().any(|line| line.trim_start().starts_with("s_"));
    if product == Product::Object || !is_assembly {
        return Err(cannot_go_on(&scenario.document));
    }
    Ok(output.into())
}

/// The pass after which the machine code of the two has the same instructions for good.
pub fn undoer(worlds: [&Scenario; 2], choice: &ToolchainChoice, cancel: &Cancel) -> Result<Option<String>, Diagnostic> {
    let mut logs = Vec::new();
    for scenario in worlds {
        logs.extend(run_legs(scenario, Some("-print-after-all"), choice, cancel)?.map(|last| last.stderr));
    }
    let [old, new] = &logs[..] else { return Ok(None) };
    let is_opcode = |word: &&str| {
        word.len() > 2 && word.starts_with(char::is_uppercase) && !word.as_bytes()[1].is_ascii_lowercase()
    };
    let opcodes = |code: &str| code.split_whitespace().filter(is_opcode).count();
    let pairs: Vec<_> = dumps(old).zip(dumps(new)).collect();
    let last_difference = pairs.iter().rposition(|(old, new)| opcodes(old.text) != opcodes(new.text));
    Ok(last_difference.and_then(|at| pairs.get(at + 1)).map(|(dump, _)| dump.pass.into()))
}

/// The assembly that the real passes alone make of the input, with the settings as their flags.
pub fn by_real_passes(
    scenario: &Scenario,
    flags: &[String],
    choice: &ToolchainChoice,
    cancel: &Cancel,
) -> Result<Vec<u8>, Diagnostic> {
    let document = &scenario.document;
    let real_pass = document.program().real_pass().ok_or_else(|| cannot_go_on(document))?;
    let settings = Settings { knobs: Default::default(), ..scenario.settings.clone() };
    let mut text = document.source().text().to_string();
    let mut leg = 0;
    while let Some(mut probe) = real_pass.finishing_leg(leg, &text, &settings) {
        if leg == 0 && probe.tool == "llc" {
            // Machine code starts again just before its pass.
            for word in &mut probe.arguments {
                *word = word.replace("-run-pass=", "-start-before=").replace("-start-after=", "-start-before=");
            }
            probe.input = real_pass
                .trial_probes(&document.all_functions(), &settings)
                .pop()
                .map_or(probe.input, |trial| trial.input);
        }
        let mut command = choice.require(probe.tool, Some(settings.release))?.command(probe.tool)?;
        let finished =
            execute(command.args(&probe.arguments).args(flags), probe.input.as_bytes(), cancel)?.succeeded()?;
        text = finished.having_written(if probe.tool == "llc" { Expected::Assembly } else { Expected::Ir })?.text();
        if probe.tool == "llc" {
            return Ok(text.into());
        }
        leg += 1;
    }
    Err(cannot_go_on(document))
}

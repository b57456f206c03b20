//! What the passes of the back end share: a file of MIR as their `Program`, and `llc` as their real pass.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use crate::model::{
    Decision, Function, Location, Observer, Pass, Probe, ProbeOutput, Program, Purpose, RealOutcome, RealPass,
    RunOutput, Settings, Target,
};
use crate::syntax::mir::{self, Body, Module};
use crate::syntax::producer::Releases;
use crate::target::Table;
use crate::text::{Diagnostic, Source};

/// One pass over a file of MIR.
pub trait MachinePass: Send + Sync {
    const PASS: &'static Pass;

    const REVISITS_SITES: bool = false;

    fn module(&self) -> &Module;

    fn opcodes(&self) -> &Table;

    /// What stands for the processor where the input names none.
    fn architecture(&self) -> Option<&str> {
        None
    }

    /// `Program::run`
    fn run_on(
        &self,
        function: usize,
        settings: &Settings,
        observer: &mut dyn Observer,
    ) -> Result<RunOutput, Diagnostic>;

    /// The triple for an input that states none, and the processor to give `llc` for a function.
    fn llc_target(&self, function: usize, settings: &Settings) -> (String, Option<String>);

    /// The runs of `llc` that show what the real pass does to `functions`.
    fn trial(&self, functions: &[usize], settings: &Settings) -> Vec<Probe>;

    /// What the real pass did at each decision of a function, which is `printed` once for each of those runs.
    fn outcomes(
        &self,
        function: usize,
        decisions: &[Decision],
        settings: &Settings,
        printed: &[Printed<'_>],
    ) -> Option<Vec<Option<RealOutcome>>>;

    /// `RealPass::finishing_leg`
    fn resume(&self, leg: usize, text: &str, settings: &Settings) -> Option<Probe> {
        if leg > 0 {
            return None;
        }
        Some(self.probe(&format!("-start-after={}", Self::PASS.runs_in), text, 0, settings))
    }

    /// A run of `llc` on `text`, for the processor of `function`. `action` says which passes run.
    fn probe(&self, action: &str, text: &str, function: usize, settings: &Settings) -> Probe {
        let (default_triple, processor) = self.llc_target(function, settings);
        let triple = format!("-mtriple={}", self.module().triple().unwrap_or(&default_triple));
        let mut arguments = ["-x", "mir", "-o", "-", action, &triple].map(String::from).to_vec();
        arguments.extend(processor.map(|name| format!("-mcpu={name}")));
        arguments.extend(settings.flags(Self::PASS));
        Probe { tool: "llc", arguments, input: mir::mend_for_llc(text) }
    }

    /// A trial that prints `text` as `llc` reads it, and as the pass leaves it.
    fn before_and_after(&self, text: &str, settings: &Settings) -> Vec<Probe> {
        ["none", Self::PASS.runs_in].map(|pass| self.probe(&format!("-run-pass={pass}"), text, 0, settings)).into()
    }
}

/// A function as `llc` has printed it.
pub type Printed<'s> = (&'s Source, Body);

impl<P: MachinePass> Program for P {
    fn source(&self) -> &Source {
        &self.module().source
    }

    fn passes(&self) -> Vec<&'static Pass> {
        vec![P::PASS]
    }

    fn functions(&self) -> &[Function] {
        &self.module().functions
    }

    fn target(&self, function: usize, settings: &Settings) -> Target {
        let target = self.module().processor(function, settings);
        match (&target.name, self.architecture()) {
            (None, Some(name)) => Target { name: Some(name.into()), origin: "from the code".into() },
            _ => target,
        }
    }

    fn run(&self, function: usize, settings: &Settings, observer: &mut dyn Observer) -> Result<RunOutput, Diagnostic> {
        self.run_on(function, settings, observer)
    }

    fn revisits_sites(&self) -> bool {
        P::REVISITS_SITES
    }

    fn written_by(&self) -> Releases {
        self.module().written_by(self.opcodes())
    }

    fn preset_knobs(&self) -> Vec<String> {
        self.module().run_line.assignments(&[P::PASS])
    }

    fn source_line(&self, line: u32) -> Option<Location> {
        self.module().source_line(line)
    }

    fn real_pass(&self) -> Option<&dyn RealPass> {
        Some(self)
    }
}

impl<P: MachinePass> RealPass for P {
    fn trial_probes(&self, functions: &[usize], settings: &Settings) -> Vec<Probe> {
        self.trial(functions, settings)
    }

    fn read_trial(
        &self,
        decided: &[(usize, Vec<Decision>)],
        settings: &Settings,
        outputs: &[ProbeOutput],
    ) -> Vec<Vec<Option<RealOutcome>>> {
        // What cannot be read shows no outcome.
        let read = |output: &ProbeOutput| Module::parse(Source::new("llc", &output.stdout).into()).ok();
        let modules: Vec<_> = outputs.iter().map_while(read).collect();
        let places: Vec<FxHashMap<_, _>> = modules.iter().map(Module::places).collect();
        let outcomes = |(function, decisions): &(usize, Vec<Decision>)| {
            let name = self.module().functions[*function].name.as_str();
            let mut printed = Vec::new();
            for (module, places) in modules.iter().zip(&places) {
                printed.push((&*module.source, module.body(*places.get(name)?).ok()?));
            }
            self.outcomes(*function, decisions, settings, &printed)
        };
        decided.iter().map(|entry| outcomes(entry).unwrap_or_else(|| vec![None; entry.1.len()])).collect()
    }

    fn verifier(&self, text: &str, settings: &Settings) -> Option<Probe> {
        Some(self.probe("-run-pass=none", text, 0, settings))
    }

    fn finishing_leg(&self, leg: usize, text: &str, settings: &Settings) -> Option<Probe> {
        self.resume(leg, text, settings)
    }
}

/// The parse of each function, made when it is first wanted.
pub struct Parses<T>(Vec<OnceLock<Arc<T>>>);

impl<T> Parses<T> {
    pub fn new(functions: usize) -> Self {
        Self(vec![OnceLock::new(); functions])
    }

    pub fn get(
        &self,
        function: usize,
        purpose: Purpose,
        parse: impl FnOnce() -> Result<T, Diagnostic>,
    ) -> Result<Arc<T>, Diagnostic> {
        if let Some(kept) = self.0[function].get() {
            return Ok(kept.clone());
        }
        let parsed = Arc::new(parse()?);
        Ok(if purpose == Purpose::LastLook { parsed } else { self.0[function].get_or_init(|| parsed).clone() })
    }
}

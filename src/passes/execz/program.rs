//! The pass over a file of MIR from just before `si-pre-emit-peephole`.

use std::sync::{Arc, LazyLock, OnceLock};

use compact_str::CompactString;
use memchr::memmem::{self, Finder};

use super::PASS;
use super::cache::Cache;
use super::code::Indexed;
use super::site::{code_counts_of, run_on};
use crate::model::{
    CodeCounts, Decision, Function, Location, Observer, Pass, Probe, ProbeOutput, Program, RealOutcome, RealPass,
    Settings, Target,
};
use crate::syntax::mir::{self, Module};
use crate::syntax::producer::Releases;
use crate::target::AMDGPU;
use crate::text::{Diagnostic, Edit, Source};

const RIGHT_STAGE: &str = "Make the right stage with: llc -stop-before=si-pre-emit-peephole kernel.ll -o kernel.mir";

struct PreEmit {
    module: Module,
    cache: Cache,
    summaries: Vec<OnceLock<Summary>>,
}

/// What is known of a function without parsing it.
#[derive(Clone)]
enum Summary {
    /// Code that `llc` printed is sound, and so is read only if it has a branch.
    NothingToJudge,
    Processor(Option<CompactString>),
}

impl PreEmit {
    fn indexed(&self, function: usize, keeps: bool) -> Result<Arc<Indexed>, Diagnostic> {
        self.cache.get(&self.module.source, function, keeps, || self.module.body(function))
    }

    /// `action` says which passes run. The processor is that of `function`.
    fn llc_arguments(&self, action: String, function: Option<usize>, settings: &Settings) -> Vec<String> {
        let triple = format!("-mtriple={}", self.module.triple().unwrap_or("amdgcn-amd-amdhsa"));
        let mut arguments = ["-x", "mir", &action, "-o", "-", &triple].map(String::from).to_vec();
        let processor = function.and_then(|function| self.target(function, settings).name);
        arguments.extend(processor.map(|name| format!("-mcpu={name}")));
        arguments.extend(settings.flags(&PASS));
        arguments
    }

    fn summary(&self, function: usize) -> &Summary {
        static BRANCH: LazyLock<Finder<'static>> = LazyLock::new(|| Finder::new("EXECZ"));
        self.summaries[function].get_or_init(|| {
            let body = self.module.source.slice(self.module.body_span(function).0);
            match BRANCH.find(body.as_bytes()).is_none() && self.module.is_printed_by_llc(function) {
                true => Summary::NothingToJudge,
                false => Summary::Processor(self.target(function, &Settings::default()).name.map(Into::into)),
            }
        })
    }
}

pub fn open(module: Module) -> Result<Box<dyn Program>, Diagnostic> {
    if let Some((line, cause)) = wrong_stage(&module) {
        return Err(module.source.error(line, cause).hint(RIGHT_STAGE));
    }
    let count = module.functions.len();
    Ok(Box::new(PreEmit { module, cache: Cache::new(count), summaries: vec![OnceLock::new(); count] }))
}

fn pass_name(settings: &Settings) -> &'static str {
    if settings.release >= 13 { "si-pre-emit-peephole" } else { "si-remove-short-exec-branches" }
}

fn wrong_stage(module: &Module) -> Option<(u32, String)> {
    let first = &module.functions[0];
    if let Some(triple) = module.triple().filter(|triple| !triple.is_empty() && !triple.starts_with("amdg")) {
        let other = "for tail duplication, stop before early-tailduplication";
        return Some((first.line, format!("this MIR is for {triple}, and only AMDGPU has s_cbranch_execz; {other}")));
    }
    if let Some(line) = module.first_virtual_register {
        return Some((line, "this MIR has virtual registers, so it comes from before register allocation".into()));
    }
    let code = &module.source.text().as_bytes()[first.span.start as usize..];
    if !module.is_compiled() || memmem::find(code, b" S_WAIT").is_some() {
        return None;
    }
    let needs_a_wait =
        ["S_LOAD_", "SI_RETURN ", "S_SETPC_B64_return"].iter().find_map(|part| memmem::find(code, part.as_bytes()));
    let line = module.source.line_of(first.span.start as usize + needs_a_wait?);
    Some((line, "this MIR has no waits yet, so it comes from too early in the back end".into()))
}

impl Program for PreEmit {
    fn source(&self) -> &Source {
        &self.module.source
    }

    fn passes(&self) -> Vec<&'static Pass> {
        vec![&PASS]
    }

    fn functions(&self) -> &[Function] {
        &self.module.functions
    }

    fn target(&self, function: usize, settings: &Settings) -> Target {
        self.module.processor(function, settings)
    }

    fn run(&self, function: usize, settings: &Settings, observer: &mut dyn Observer) -> Result<Vec<Edit>, Diagnostic> {
        let Summary::Processor(stated) = self.summary(function) else { return Ok(Vec::new()) };
        let processor = settings.mcpu.as_deref().or(stated.as_deref());
        let indexed = self.indexed(function, observer.will_return())?;
        Ok(run_on(self.source(), &indexed, self.module.body_span(function).0, processor, settings, observer))
    }

    fn code_counts(
        &self,
        function: usize,
        settings: &Settings,
        observer: &mut dyn Observer,
    ) -> Result<CodeCounts, Diagnostic> {
        code_counts_of(self, &*self.indexed(function, true)?, function, settings, observer)
    }

    fn revisits_sites(&self) -> bool {
        false
    }

    fn written_by(&self) -> Releases {
        self.module.written_by(&AMDGPU)
    }

    fn preset_knobs(&self) -> Vec<String> {
        self.module.run_line.assignments(&[&PASS])
    }

    fn source_line(&self, line: u32) -> Option<Location> {
        self.module.source_line(line)
    }

    fn real_pass(&self) -> Option<&dyn RealPass> {
        Some(self)
    }
}

impl RealPass for PreEmit {
    fn trial_probes(&self, functions: &[usize], settings: &Settings) -> Vec<Probe> {
        let action = format!("-run-pass={}", pass_name(settings));
        let arguments = self.llc_arguments(action, functions.first().copied(), settings);
        let mut input = mir::mend_for_llc(&self.excerpt(functions));
        if settings.mcpu.is_some() {
            // llc prefers the attribute to -mcpu.
            input = input.replace("\"target-cpu\"=", "\"former-target-cpu\"=");
        }
        vec![Probe { tool: "llc", arguments, input }]
    }

    fn verifier(&self, text: &str, settings: &Settings) -> Option<Probe> {
        let arguments = self.llc_arguments("-run-pass=none".into(), Some(0), settings);
        Some(Probe { tool: "llc", arguments, input: mir::mend_for_llc(text) })
    }

    /// The pass has other work to do, so it runs, with the branches that are to stay under another name.
    fn finishing_leg(&self, leg: usize, text: &str, settings: &Settings) -> Option<Probe> {
        const DISGUISE: &str = "S_CBRANCH_CDBGSYS ";
        let (action, old, new) = match leg {
            0 => ("-run-pass", "S_CBRANCH_EXECZ ", DISGUISE),
            1 => ("-start-after", DISGUISE, "S_CBRANCH_EXECZ "),
            _ => return None,
        };
        let action = format!("{action}={}", pass_name(settings));
        let input = mir::mend_for_llc(text).replace(old, new);
        Some(Probe { tool: "llc", arguments: self.llc_arguments(action, Some(0), settings), input })
    }

    fn read_trial(
        &self,
        decided: &[(usize, Vec<Decision>)],
        _: &Settings,
        outputs: &[ProbeOutput],
    ) -> Vec<Vec<Option<RealOutcome>>> {
        let after = outputs.first().and_then(|output| Module::parse(Source::new("llc", &output.stdout).into()).ok());
        let places = after.as_ref().map(Module::places).unwrap_or_default();
        let outcomes = |(function, decisions): &(usize, Vec<Decision>)| {
            let position = *places.get(self.module.functions[*function].name.as_str())?;
            let (before, after) = (self.indexed(*function, true).ok()?, after.as_ref()?);
            let after = Indexed::new(&after.source, after.body(position).ok()?);
            // The pass renumbers blocks, so they are paired by position.
            let removed = |(block, _): &(usize, usize)| {
                Some(RealOutcome::of(after.branches.binary_search_by_key(block, |found| found.0).is_err()))
            };
            if before.body.blocks.len() != after.body.blocks.len() || before.branches.len() != decisions.len() {
                return None;
            }
            Some(before.branches.iter().map(removed).collect())
        };
        decided.iter().map(|entry| outcomes(entry).unwrap_or_else(|| vec![None; entry.1.len()])).collect()
    }
}

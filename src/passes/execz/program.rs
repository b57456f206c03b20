//! The pass over a file of MIR from just before `si-pre-emit-peephole`.

use std::sync::{Arc, LazyLock, OnceLock};

use compact_str::CompactString;
use memchr::memmem::{self, Finder};

use super::PASS;
use super::code::Indexed;
use super::site::run_on;
use crate::model::{Decision, Observer, Pass, Probe, Program, Purpose, RealOutcome, RunOutput, Settings};
use crate::passes::machine::{MachinePass, Parses, Printed};
use crate::syntax::mir::Module;
use crate::target::{AMDGPU, Table};
use crate::text::Diagnostic;

const RIGHT_STAGE: &str = "Make the right stage with: llc -stop-before=si-pre-emit-peephole kernel.ll -o kernel.mir";

struct PreEmit {
    module: Module,
    parses: Parses<Indexed>,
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
    fn indexed(&self, function: usize, purpose: Purpose) -> Result<Arc<Indexed>, Diagnostic> {
        self.parses.get(function, purpose, || Ok(Indexed::new(self.source(), self.module.body(function)?)))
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
    Ok(Box::new(PreEmit { module, parses: Parses::new(count), summaries: vec![OnceLock::new(); count] }))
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
    let find = |part: &str| memmem::find(code, part.as_bytes());
    // A kernel may leave the wait for its loads to a function that it calls.
    let load = if find(" SI_CALL ").is_some() { None } else { find("S_LOAD_") };
    let needs_a_wait = load.or_else(|| find("SI_RETURN ")).or_else(|| find("S_SETPC_B64_return"));
    let line = module.source.line_of(first.span.start as usize + needs_a_wait?);
    Some((line, "this MIR has no waits yet, so it comes from too early in the back end".into()))
}

impl MachinePass for PreEmit {
    const PASS: &'static Pass = &PASS;

    fn module(&self) -> &Module {
        &self.module
    }

    fn opcodes(&self) -> &Table {
        &AMDGPU
    }

    fn run_on(
        &self,
        function: usize,
        settings: &Settings,
        observer: &mut dyn Observer,
    ) -> Result<RunOutput, Diagnostic> {
        let stated = match self.summary(function) {
            Summary::Processor(stated) => stated.as_deref(),
            Summary::NothingToJudge if observer.purpose() == Purpose::Counts => None,
            Summary::NothingToJudge => return Ok(RunOutput::default()),
        };
        let processor = settings.mcpu.as_deref().or(stated);
        let indexed = self.indexed(function, observer.purpose())?;
        Ok(run_on(self.source(), &indexed, self.module.body_span(function).0, processor, settings, observer))
    }

    fn llc_target(&self, function: usize, settings: &Settings) -> (String, Option<String>) {
        ("amdgcn-amd-amdhsa".into(), self.target(function, settings).name)
    }

    fn trial(&self, functions: &[usize], settings: &Settings) -> Vec<Probe> {
        let mut input = self.excerpt(functions);
        if settings.mcpu.is_some() {
            // llc prefers the attribute to -mcpu.
            input = input.replace("\"target-cpu\"=", "\"former-target-cpu\"=");
        }
        let action = format!("-run-pass={}", pass_name(settings));
        vec![self.probe(&action, &input, functions.first().copied().unwrap_or(0), settings)]
    }

    fn outcomes(
        &self,
        function: usize,
        decisions: &[Decision],
        _: &Settings,
        printed: &[Printed<'_>],
    ) -> Option<Vec<Option<RealOutcome>>> {
        let [(source, body)] = printed else { return None };
        let (before, after) = (self.indexed(function, Purpose::Look).ok()?, Indexed::new(source, body.clone()));
        if before.body.blocks.len() != after.body.blocks.len() || before.branches.len() != decisions.len() {
            return None;
        }
        // The pass renumbers blocks, so they are paired by position.
        let is_removed = |block: &usize| after.branches.binary_search_by_key(block, |found| found.0).is_err();
        Some(before.branches.iter().map(|(block, _)| Some(RealOutcome::of(is_removed(block)))).collect())
    }

    /// The pass has other work to do, so it runs, with the branches that are to stay under another name.
    fn resume(&self, leg: usize, text: &str, settings: &Settings) -> Option<Probe> {
        const DISGUISE: &str = "S_CBRANCH_CDBGSYS ";
        let (action, old, new) = match leg {
            0 => ("-run-pass", "S_CBRANCH_EXECZ ", DISGUISE),
            1 => ("-start-after", DISGUISE, "S_CBRANCH_EXECZ "),
            _ => return None,
        };
        Some(self.probe(&format!("{action}={}", pass_name(settings)), &text.replace(old, new), 0, settings))
    }
}

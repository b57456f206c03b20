//! The pass over a file of MIR from just before `x86-cmov-conversion`.

use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::PASS;
use super::candidate::Site;
use super::code::{Code, InstructionId};
use super::depth::Depths;
use super::groups::{Cmov, Group, Readers, groups_in};
use super::judge::{Ground, Rule};
use super::latency::Latencies;
use crate::model::{
    CodeCounts, Decision, Function, Location, Model, Observer, Pass, Probe, ProbeOutput, Program, RealOutcome,
    RealPass, Settings, Target,
};
use crate::syntax::mir::{self, Body, Module};
use crate::syntax::producer::Releases;
use crate::target::{Architecture, X86_64, form_of_opcode};
use crate::text::{Diagnostic, Edit, Source};

pub const RIGHT_STAGE: &str = "Make the right stage with: llc -stop-before=x86-cmov-conversion code.ll -o code.mir";

struct Converter {
    module: Module,
    /// Those that are likely to be wanted again.
    bodies: Vec<OnceLock<Body>>,
}

/// The pass at work on one function.
struct FunctionRun<'r, 'a> {
    code: Code<'a>,
    rule: Rule<'r>,
    model: &'static Model,
    observer: &'r mut dyn Observer,
    judged: FxHashSet<InstructionId>,
}

pub fn open(module: Module) -> Result<Box<dyn Program>, Diagnostic> {
    let refuse = |function: usize, cause: String| {
        Err(module.source.error(module.functions[function].line, cause).hint(RIGHT_STAGE))
    };
    if let Some(triple) = module.triple().filter(|triple| Architecture::of(triple) != Architecture::X86) {
        return refuse(0, format!("this MIR is for {triple}, and only x86 has this pass"));
    }
    if let Some(function) = (0..module.functions.len()).find(|&function| module.is_past_ssa(function)) {
        return refuse(function, "this MIR is no longer in SSA form".into());
    }
    Ok(Box::new(Converter { bodies: module.functions.iter().map(|_| OnceLock::new()).collect(), module }))
}

impl<'a> FunctionRun<'_, 'a> {
    fn groups(&self, readers: &Readers<'a>, member: impl Fn(&Cmov) -> bool) -> Vec<Group> {
        let is_member = |cmov: &Cmov| !self.judged.contains(&cmov.id) && member(cmov);
        self.code.layout.iter().flat_map(|&block| groups_in(&self.code, block, readers, is_member)).collect()
    }

    fn offer(&mut self, group: &Group, ground: Ground, readers: &Readers<'a>, depths: Option<&Depths>) {
        self.judged.extend(group.members.iter().map(|member| member.id));
        let site = Site { code: &self.code, readers, rule: self.rule, group, ground, depths };
        if self.observer.consider(site.decision(self.model), &site) {
            self.code.convert(group);
        }
    }

    fn judge_all(&mut self) {
        let mut readers = Readers::new(&self.code);
        if let Some(knob) = self.rule.turned_off_by {
            return self.offer_each(&readers, |_| true, Ground::Off(knob));
        }
        for group in self.groups(&readers, |cmov| !cmov.is_unpredictable) {
            match group.flaw {
                Some(flaw) if self.rule.converts_all => self.offer(&group, Ground::Flawed(flaw), &readers, None),
                None if self.rule.converts_all => self.offer(&group, Ground::Forced, &readers, None),
                None if self.rule.converts_loads && group.loads() => self.offer(&group, Ground::Loads, &readers, None),
                _ => {}
            }
        }
        if !self.judged.is_empty() {
            readers = Readers::new(&self.code);
        }
        self.judge_loops(&readers);
        self.offer_each(&readers, |cmov| cmov.is_unpredictable, Ground::Unpredictable);
        self.offer_each(&readers, |_| true, Ground::LoadIsNotWeighed);
    }

    fn offer_each(&mut self, readers: &Readers<'a>, member: impl Fn(&Cmov) -> bool, ground: Ground) {
        for group in self.groups(readers, member) {
            self.offer(&group, ground, readers, None);
        }
    }

    /// Every loop is weighed before the first of its groups becomes a jump.
    fn judge_loops(&mut self, readers: &Readers<'a>) {
        let groups = self.groups(readers, |cmov| !cmov.is_unpredictable && !cmov.loads);
        let blocks: Vec<_> = groups.iter().map(|group| self.code.block_of(group.first())).collect();
        let mut by_loop = FxHashMap::<_, FxHashSet<_>>::default();
        for (group, &block) in groups.iter().zip(&blocks).filter(|(group, _)| group.flaw.is_none()) {
            if let Some(innermost) = self.code.blocks[block].innermost_loop {
                by_loop.entry(innermost).or_default().extend(group.members.iter().map(|member| member.id));
            }
        }
        let weigh = |(innermost, cmovs): (usize, _)| {
            (innermost, Depths::new(&self.code, &self.code.loops[innermost], &cmovs, self.rule.latencies))
        };
        let weighed: FxHashMap<_, _> = by_loop.into_iter().map(weigh).collect();
        for (group, block) in groups.iter().zip(blocks) {
            let block = &self.code.blocks[block];
            let (ground, depths) = match (group.flaw, block.innermost_loop.and_then(|at| weighed.get(&at))) {
                (Some(flaw), _) => (Ground::Flawed(flaw), None),
                (None, Some(Ok(depths))) => (self.rule.in_loop(group, depths, readers), Some(depths)),
                (None, Some(Err(unpriced))) => (Ground::NoLatency(*unpriced), None),
                (None, None) if block.is_in_a_loop => (Ground::OuterLoop, None),
                (None, None) => (Ground::NoLoop, None),
            };
            self.offer(group, ground, readers, depths);
        }
    }
}

impl Converter {
    fn code(&self, function: usize, keeps: bool) -> Result<Option<Code<'_>>, Diagnostic> {
        let read = |body: &Body| {
            if body.blocks.is_empty() {
                None
            } else {
                Some(Code::new(self.source(), body, self.module.fields(function)))
            }
        };
        if let Some(body) = self.bodies[function].get() {
            return Ok(read(body));
        }
        let body = self.module.body(function)?;
        Ok(if keeps { read(self.bodies[function].get_or_init(|| body)) } else { read(&body) })
    }

    /// The processor whose latencies count, which need not be the one whose instructions may be used.
    fn tuning<'s>(&'s self, function: usize, settings: &'s Settings) -> &'s str {
        let stated = self.module.attribute(function, "target-cpu").or(self.module.run_line.option("mcpu"));
        let chosen = settings.mcpu.as_deref().filter(|&chosen| Some(chosen) != stated);
        match (chosen, self.module.attribute(function, "tune-cpu")) {
            (None, Some(tuning)) => tuning,
            _ => match chosen.or(stated) {
                Some("x86-64") => "generic",
                Some(processor) => processor,
                None => "i586",
            },
        }
    }

    /// The function after the pass.
    fn judged<'s>(
        &'s self,
        code: Code<'s>,
        function: usize,
        settings: &Settings,
        observer: &mut dyn Observer,
    ) -> Code<'s> {
        let Some((model, release)) = settings.model(&PASS) else { return code };
        if self.module.has_attribute(function, "optnone") {
            return code;
        }
        let rule = Rule::new(settings, Latencies::new(self.tuning(function, settings), release));
        let mut run = FunctionRun { code, rule, model, observer, judged: FxHashSet::default() };
        run.judge_all();
        run.code
    }
}

impl Program for Converter {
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
        self.module.processor(function, settings).or_architecture("x86-64")
    }

    fn run(&self, function: usize, settings: &Settings, observer: &mut dyn Observer) -> Result<Vec<Edit>, Diagnostic> {
        if !self.source().slice(self.module.body_span(function).0).contains("CMOV") {
            return Ok(Vec::new());
        }
        let Some(code) = self.code(function, observer.will_return())? else { return Ok(Vec::new()) };
        let before = if observer.wants_edits() { Some(code.clone()) } else { None };
        let after = self.judged(code, function, settings, observer);
        Ok(before.map_or(Vec::new(), |before| after.edits(&before, self.source())))
    }

    fn revisits_sites(&self) -> bool {
        false
    }

    fn code_counts(
        &self,
        function: usize,
        settings: &Settings,
        observer: &mut dyn Observer,
    ) -> Result<CodeCounts, Diagnostic> {
        let Some(code) = self.code(function, observer.will_return())? else { return Ok(CodeCounts::of_function(0)) };
        let code = self.judged(code, function, settings, observer);
        let mut code_counts = CodeCounts::of_function(code.blocks.len());
        for (_, instruction) in code.layout.iter().flat_map(|&block| code.code_of(block)) {
            code_counts.count(form_of_opcode(instruction.opcode), instruction.opcode == "JMP_1");
        }
        Ok(code_counts)
    }

    fn written_by(&self) -> Releases {
        self.module.written_by(&X86_64)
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

impl Converter {
    /// `action` says which passes run.
    fn probe(&self, action: String, text: &str, settings: &Settings) -> Probe {
        let mut arguments = ["-x", "mir", "-o", "-"].map(String::from).to_vec();
        arguments.extend([action, format!("-mtriple={}", self.module.triple().unwrap_or("x86_64--"))]);
        let processor = settings.mcpu.as_deref().or(self.module.run_line.option("mcpu"));
        arguments.extend(processor.map(|name| format!("-mcpu={name}")));
        arguments.extend(settings.flags(&PASS));
        Probe { tool: "llc", arguments, input: mir::mend_for_llc(text) }
    }
}

/// The results of a function's conditional moves, in order.
fn cmov_results(module: &Module, function: usize) -> Option<Vec<&str>> {
    let body = module.body(function).ok()?;
    let cmovs = body.instructions.iter().filter(|at| module.source.slice(at.opcode).starts_with("CMOV"));
    cmovs.map(|cmov| module.source.slice(cmov.span).split([':', ' ']).find(|word| word.starts_with('%'))).collect()
}

impl RealPass for Converter {
    fn finishing_leg(&self, leg: usize, text: &str, settings: &Settings) -> Option<Probe> {
        if leg == 0 { Some(self.probe(format!("-start-after={}", PASS.runs_in), text, settings)) } else { None }
    }

    fn verifier(&self, text: &str, settings: &Settings) -> Option<Probe> {
        Some(self.probe("-run-pass=none".into(), text, settings))
    }

    /// They take the whole file, since the pass crashes on a function that has IR and no machine code.
    fn trial_probes(&self, _: &[usize], settings: &Settings) -> Vec<Probe> {
        let input = self.source().text();
        ["none", PASS.runs_in].map(|pass| self.probe(format!("-run-pass={pass}"), input, settings)).into()
    }

    /// llc may number the registers anew as it reads them, and the pass keeps those numbers.
    fn read_trial(
        &self,
        decided: &[(usize, Vec<Decision>)],
        _: &Settings,
        outputs: &[ProbeOutput],
    ) -> Vec<Vec<Option<RealOutcome>>> {
        let modules: Vec<_> =
            outputs.iter().filter_map(|output| Module::parse(Source::new("llc", &output.stdout).into()).ok()).collect();
        let places: Vec<_> = modules.iter().map(Module::places).collect();
        let outcomes = |(function, decisions): &(usize, Vec<Decision>)| {
            let name = self.module.functions[*function].name.as_str();
            let read = |side: usize| cmov_results(modules.get(side)?, *places[side].get(name)?);
            let renamed: FxHashMap<_, _> = cmov_results(&self.module, *function)?.into_iter().zip(read(0)?).collect();
            let left: FxHashSet<_> = read(1)?.into_iter().collect();
            let outcome =
                |decision: &Decision| Some(RealOutcome::of(!left.contains(renamed.get(decision.site.name.as_str())?)));
            Some(decisions.iter().map(outcome).collect())
        };
        decided.iter().map(|entry| outcomes(entry).unwrap_or_else(|| vec![None; entry.1.len()])).collect()
    }
}

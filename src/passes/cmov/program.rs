//! The pass over a file of MIR from just before `x86-cmov-conversion`.

use rustc_hash::{FxHashMap, FxHashSet};

use super::PASS;
use super::candidate::Site;
use super::code::{Code, InstructionId};
use super::depth::Depths;
use super::groups::{Cmov, Group, Readers, groups_in};
use super::judge::{Ground, Rule};
use super::latency::Latencies;
use crate::model::{
    CodeCounts, Decision, Model, Observer, Pass, Probe, Program, Purpose, RealOutcome, RunOutput, Settings,
};
use crate::passes::machine::{MachinePass, Parses, Printed};
use crate::syntax::mir::{Body, Module};
use crate::target::{Architecture, Table, X86_64, form_of_opcode};
use crate::text::{Diagnostic, Source};

pub const RIGHT_STAGE: &str = "Make the right stage with: llc -stop-before=x86-cmov-conversion code.ll -o code.mir";

struct Converter {
    module: Module,
    bodies: Parses<Body>,
}

/// The pass at work on one function.
struct FunctionRun<'r, 'a> {
    code: &'r mut Code<'a>,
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
    Ok(Box::new(Converter { bodies: Parses::new(module.functions.len()), module }))
}

impl<'a> FunctionRun<'_, 'a> {
    fn groups(&self, readers: &Readers<'a>, member: impl Fn(&Cmov) -> bool) -> Vec<Group> {
        let is_member = |cmov: &Cmov| !self.judged.contains(&cmov.id) && member(cmov);
        self.code.layout.iter().flat_map(|&block| groups_in(self.code, block, readers, is_member)).collect()
    }

    fn offer(&mut self, group: &Group, ground: Ground, readers: &Readers<'a>, depths: Option<&Depths>) {
        self.judged.extend(group.members.iter().map(|member| member.id));
        let site = Site { code: self.code, readers, rule: self.rule, group, ground, depths };
        if self.observer.consider(site.decision(self.model), &site) {
            self.code.convert(group);
        }
    }

    fn judge_all(&mut self) {
        let mut readers = Readers::new(self.code);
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
            readers = Readers::new(self.code);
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
            (innermost, Depths::new(self.code, &self.code.loops[innermost], &cmovs, self.rule.latencies))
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
}

impl MachinePass for Converter {
    const PASS: &'static Pass = &PASS;

    fn module(&self) -> &Module {
        &self.module
    }

    fn opcodes(&self) -> &Table {
        &X86_64
    }

    fn architecture(&self) -> Option<&str> {
        Some("x86-64")
    }

    fn run_on(
        &self,
        function: usize,
        settings: &Settings,
        observer: &mut dyn Observer,
    ) -> Result<RunOutput, Diagnostic> {
        let purpose = observer.purpose();
        let mut output = RunOutput::default();
        if purpose != Purpose::Counts && !self.source().slice(self.module.body_span(function).0).contains("CMOV") {
            return Ok(output);
        }
        let body = self.bodies.get(function, purpose, || self.module.body(function))?;
        if body.blocks.is_empty() {
            return Ok(RunOutput { code_counts: CodeCounts::of_function(0), ..output });
        }
        let read = || Code::new(self.source(), &body, self.module.fields(function));
        let mut code = read();
        if let Some((model, release)) = settings.model(&PASS)
            && !self.module.has_attribute(function, "optnone")
        {
            let rule = Rule::new(settings, Latencies::new(self.tuning(function, settings), release));
            FunctionRun { code: &mut code, rule, model, observer, judged: FxHashSet::default() }.judge_all();
        }
        match purpose {
            Purpose::Edits => output.edits = code.edits(&read(), self.source()),
            Purpose::Counts => output.code_counts = code_counts(&code),
            Purpose::Look | Purpose::LastLook => {}
        }
        Ok(output)
    }

    fn llc_target(&self, _: usize, settings: &Settings) -> (String, Option<String>) {
        ("x86_64--".into(), settings.mcpu.as_deref().or(self.module.run_line.option("mcpu")).map(Into::into))
    }

    /// It takes the whole file, since the pass crashes on a function that has IR and no machine code.
    fn trial(&self, _: &[usize], settings: &Settings) -> Vec<Probe> {
        self.before_and_after(self.source().text(), settings)
    }

    /// llc may number the registers anew as it reads them, and the pass keeps those numbers.
    fn outcomes(
        &self,
        function: usize,
        decisions: &[Decision],
        _: &Settings,
        printed: &[Printed<'_>],
    ) -> Option<Vec<Option<RealOutcome>>> {
        let [before, after] = printed else { return None };
        let ours = cmov_results(self.source(), &self.module.body(function).ok()?)?;
        let renamed: FxHashMap<_, _> = ours.into_iter().zip(cmov_results(before.0, &before.1)?).collect();
        let left: FxHashSet<_> = cmov_results(after.0, &after.1)?.into_iter().collect();
        let outcome =
            |decision: &Decision| Some(RealOutcome::of(!left.contains(renamed.get(decision.site.name.as_str())?)));
        Some(decisions.iter().map(outcome).collect())
    }
}

fn code_counts(code: &Code<'_>) -> CodeCounts {
    let mut code_counts = CodeCounts::of_function(code.blocks.len());
    for (_, instruction) in code.layout.iter().flat_map(|&block| code.code_of(block)) {
        code_counts.count(form_of_opcode(instruction.opcode), instruction.opcode == "JMP_1");
    }
    code_counts
}

/// The results of a function's conditional moves, in order.
fn cmov_results<'s>(source: &'s Source, body: &Body) -> Option<Vec<&'s str>> {
    let cmovs = body.instructions.iter().filter(|at| source.slice(at.opcode).starts_with("CMOV"));
    cmovs.map(|cmov| source.slice(cmov.span).split([':', ' ']).find(|word| word.starts_with('%'))).collect()
}

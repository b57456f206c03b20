//! The pass over a file of MIR from just before `early-tailduplication`.

use std::sync::{Arc, LazyLock, OnceLock};

use rustc_hash::FxHashSet;

use super::candidate::Site;
use super::function::{BlockId, Function as Code};
use super::judge::Rule;
use super::print::declared_register;
use super::registers::{Index, Registers};
use super::{PASS, copy};
use crate::model::{
    CodeCounts, Decision, FollowVerdicts, NEWEST_RELEASE, Observer, Pass, Probe, Program, Purpose, RealOutcome,
    Release, RunOutput, Settings, Verdict,
};
use crate::passes::machine::{MachinePass, Printed};
use crate::syntax::mir::operands::mentions;
use crate::syntax::mir::{Body, Module};
use crate::syntax::producer::Releases;
use crate::target::{self, Flags, RegisterClasses, Table, form_of_opcode};
use crate::text::Diagnostic;

pub const RIGHT_STAGE: &str = "Make the right stage with: llc -stop-before=early-tailduplication code.ll -o code.mir\n\
    or, for s_cbranch_execz: llc -stop-before=si-pre-emit-peephole kernel.ll -o kernel.mir";

/// An endless loop of small blocks could be unrolled for ever. No real function comes near this.
const MOST_REWRITES_PER_BLOCK: usize = 50;

/// A function with fewer instructions is read again in no time.
const FEWEST_WORTH_KEEPING: usize = 1000;

pub struct Machine {
    architectures: &'static [&'static str],
    opcodes: &'static LazyLock<Table>,
    registers: &'static str,
    pub jump: &'static str,
    /// How the names of the conditional branches that LLVM can rebuild start.
    pub conditions: &'static [&'static str],
}

static MACHINES: [Machine; 3] = [
    Machine {
        architectures: &["amdgcn"],
        opcodes: &target::AMDGPU,
        registers: target::AMDGPU_REGISTERS,
        jump: "S_BRANCH",
        conditions: &["S_CBRANCH_SCC", "S_CBRANCH_VCC", "S_CBRANCH_EXEC"],
    },
    Machine {
        architectures: &["x86_64", "x86-64", "amd64"],
        opcodes: &target::X86_64,
        registers: target::X86_64_REGISTERS,
        jump: "JMP_1",
        conditions: &["JCC_1"],
    },
    Machine {
        architectures: &["aarch64", "arm64"],
        opcodes: &target::AARCH64,
        registers: target::AARCH64_REGISTERS,
        jump: "B",
        conditions: &["Bcc", "CB", "TBZ", "TBNZ"],
    },
];

impl Machine {
    /// MIR of one release is often judged by another's rule, so an opcode may come from any.
    pub fn flags(&self, name: &str, release: Release) -> Option<Flags> {
        let opcode = self.opcodes.opcode(name)?;
        std::iter::once(release)
            .chain((16..=NEWEST_RELEASE).rev())
            .find_map(|release| self.opcodes.facts(opcode, release))
            .map(|facts| facts.flags)
    }
}

struct EarlyTailDup {
    module: Module,
    machine: &'static Machine,
    classes: [OnceLock<RegisterClasses>; NEWEST_RELEASE as usize + 1],
    writers: Releases,
    /// For each function that is long, in SSA form, and likely to be wanted again.
    kept: Vec<OnceLock<Arc<Parse>>>,
}

struct Parse {
    body: Body,
    /// Made by the first rewrite, as most functions need none.
    registers: OnceLock<Arc<Index>>,
}

impl Parse {
    fn new(body: Body) -> Self {
        Self { body, registers: OnceLock::new() }
    }
}

pub fn open(module: Module) -> Result<Box<dyn Program>, Diagnostic> {
    let refuse = |line: u32, cause: String| Err(module.source.error(line, cause).hint(RIGHT_STAGE));
    let machine = match module.triple().and_then(|triple| triple.split('-').next()).filter(|name| !name.is_empty()) {
        Some(name) => MACHINES.iter().find(|machine| machine.architectures.iter().any(|known| known.starts_with(name))),
        None => {
            let body = module.body(0)?;
            let knows = |machine: &&Machine| {
                body.instructions
                    .iter()
                    .filter(|at| machine.opcodes.opcode(module.source.slice(at.opcode)).is_some())
                    .count()
            };
            MACHINES.iter().rev().max_by_key(knows)
        }
    };
    let Some(machine) = machine else {
        let cause = format!(
            "this MIR is for {}; there are tables for AMDGPU, x86-64 and AArch64",
            module.triple().unwrap_or("")
        );
        return Err(module.source.error(module.functions[0].line, cause));
    };
    // An argument's register can keep its type after selection, so it takes a generic opcode as well.
    let has_type =
        |&line: &u32| module.source.line(line).split(" = ").next().is_some_and(|result| result.contains('('));
    if let Some(line) = module.first_virtual_register.filter(has_type)
        && module.source.text().contains(" = G_")
    {
        return refuse(
            line,
            "this MIR has generic registers, so it comes from before instruction selection ends".into(),
        );
    }
    if let Some(function) = (0..module.functions.len()).find(|&function| module.is_past_ssa(function)) {
        return refuse(module.functions[function].line, "this MIR is no longer in SSA form".into());
    }
    let kept = vec![OnceLock::new(); module.functions.len()];
    let classes = std::array::from_fn(|_| OnceLock::new());
    Ok(Box::new(EarlyTailDup { writers: module.written_by(machine.opcodes), module, machine, classes, kept }))
}

impl EarlyTailDup {
    fn require_ssa(&self, code: &Code<'_>) -> Result<(), Diagnostic> {
        let mut defined = FxHashSet::default();
        for instruction in code.instructions.iter().filter(|instruction| instruction.opcode != "BUNDLE") {
            let results = instruction.text.split_once(" = ").map_or("", |(results, _)| results);
            if let Some(again) = mentions(results).find(|mention| !defined.insert(mention.register)) {
                let cause = format!("%{} is defined twice, so this MIR is no longer in SSA form", again.register);
                return Err(self.source().error(instruction.line, cause).hint(RIGHT_STAGE));
            }
        }
        Ok(())
    }

    fn code_counts(
        &self,
        function: usize,
        settings: &Settings,
        observer: &mut dyn Observer,
    ) -> Result<CodeCounts, Diagnostic> {
        let parse = Parse::new(self.module.body(function)?);
        let mut code = Code::new(self.source(), &parse.body, self.machine, settings.release)?;
        if !self.module.has_attribute(function, "optnone") {
            self.sweep(&mut code, function, &parse, settings, observer);
        }
        let mut code_counts = CodeCounts::of_function(code.blocks.iter().filter(|block| block.is_live).count());
        let live =
            code.instructions.iter().filter(|instruction| instruction.block.is_some() && !instruction.is_debug());
        live.for_each(|instruction| code_counts.count(form_of_opcode(instruction.opcode), instruction.flags.is_jump()));
        Ok(code_counts)
    }

    /// Sweeps to the fixed point. Returns whether anything changed.
    fn sweep<'a>(
        &'a self,
        code: &mut Code<'a>,
        function: usize,
        parse: &Parse,
        settings: &Settings,
        observer: &mut dyn Observer,
    ) -> bool {
        let Some((model, release)) = settings.model(&PASS) else { return false };
        let is_optsize =
            self.module.has_attribute(function, "optsize") || self.module.has_attribute(function, "minsize");
        let rule = Rule {
            settings,
            is_optsize,
            is_darwin: self.module.triple().is_some_and(|triple| triple.contains("-apple-")),
        };
        let perform = |code: &mut Code<'a>, block: BlockId, served: Vec<BlockId>| {
            if !code.registers.are_indexed() {
                let declared = self.module.fields(function).lines().filter_map(|line| declared_register(line.trim()));
                let index = parse.registers.get_or_init(|| Index::new(&code.instructions, declared).into());
                code.registers = Registers::new(index.clone());
            }
            // The classes are those of the release that wrote the code, whichever rule judges it.
            let writer = release.clamp(*self.writers.start(), *self.writers.end()).max(16);
            let classes =
                self.classes[usize::from(writer)].get_or_init(|| RegisterClasses::read(self.machine.registers, writer));
            copy::duplicate(code, classes, block, served);
        };
        let (mut rewrites, mut refusals) = (0, Vec::new());
        loop {
            let before = rewrites;
            refusals.clear();
            for block in 1..code.blocks.len() {
                if !code.blocks[block].is_live || rewrites > MOST_REWRITES_PER_BLOCK * code.blocks.len() {
                    continue;
                }
                let tail = &code.blocks[block];
                let is_heeded = observer.heeds_refusal_at(tail.label);
                if !is_heeded && rule.is_too_long(code, block) {
                    continue;
                }
                // A block that is just the next stretch of code is no candidate to speak of.
                if (!is_heeded || tail.predecessors.len() < 2) && code.falls_through(block) {
                    continue;
                }
                let site = Site { function: code, rule, block, found: rule.judge(code, block), perform: &perform };
                let decision = site.decision(model);
                if decision.verdict != Verdict::Rewrite && !observer.forces(&decision) {
                    let is_stuck = decision.cause == &super::PREDECESSOR || tail.successors.is_empty();
                    if (tail.predecessors.len() > 1 || !is_stuck) && is_heeded {
                        refusals.push((block, site.found, decision));
                    }
                } else if observer.consider(decision, &site) {
                    let served = site.found.served().collect();
                    perform(code, block, served);
                    rewrites += 1;
                }
            }
            if rewrites == before {
                break;
            }
        }
        for (block, found, decision) in refusals {
            observer.consider(decision, &Site { function: code, rule, block, found, perform: &perform });
        }
        rewrites > 0
    }
}

impl MachinePass for EarlyTailDup {
    const PASS: &'static Pass = &PASS;

    const REVISITS_SITES: bool = true;

    fn module(&self) -> &Module {
        &self.module
    }

    fn opcodes(&self) -> &Table {
        self.machine.opcodes
    }

    fn architecture(&self) -> Option<&str> {
        Some(self.machine.architectures[0])
    }

    fn run_on(
        &self,
        function: usize,
        settings: &Settings,
        observer: &mut dyn Observer,
    ) -> Result<RunOutput, Diagnostic> {
        let purpose = observer.purpose();
        if purpose == Purpose::Counts {
            return Ok(RunOutput { edits: Vec::new(), code_counts: self.code_counts(function, settings, observer)? });
        }
        let mut output = RunOutput::default();
        let Some((_, release)) = settings.model(&PASS) else { return Ok(output) };
        if self.module.has_attribute(function, "optnone") {
            return Ok(output);
        }
        let kept = self.kept[function].get();
        let parse = kept.cloned().map_or_else(|| self.module.body(function).map(|body| Parse::new(body).into()), Ok)?;
        let body = &parse.body;
        if body.blocks.len() < 2 {
            return Ok(output);
        }
        let read = || Code::new(self.source(), body, self.machine, release);
        let mut code = read()?;
        if kept.is_none() {
            self.require_ssa(&code)?;
        }
        if purpose != Purpose::LastLook && body.instructions.len() >= FEWEST_WORTH_KEEPING {
            self.kept[function].get_or_init(|| parse.clone());
        }
        if self.sweep(&mut code, function, &parse, settings, observer) && purpose == Purpose::Edits {
            output.edits = code.edits(&read()?, &self.module, function, body);
        }
        Ok(output)
    }

    fn llc_target(&self, _: usize, _: &Settings) -> (String, Option<String>) {
        (format!("{}--", self.machine.architectures[0]), self.module.run_line.option("mcpu").map(Into::into))
    }

    fn trial(&self, functions: &[usize], settings: &Settings) -> Vec<Probe> {
        self.before_and_after(&self.excerpt(functions), settings)
    }

    /// If the real pass leaves the blocks, edges and opcodes that we do, it made our decisions. If not, a
    /// block counts as copied when it is gone, or a predecessor that it had no longer leads to it.
    fn outcomes(
        &self,
        function: usize,
        decisions: &[Decision],
        settings: &Settings,
        printed: &[Printed<'_>],
    ) -> Option<Vec<Option<RealOutcome>>> {
        let [before, after] = printed else { return None };
        let [before, after] =
            [before, after].map(|(source, body)| Code::new(source, body, self.machine, NEWEST_RELEASE));
        // llc numbers blocks by their position as it reads them, and the pass keeps the numbers.
        let (input, before, after) = (Parse::new(self.module.body(function).ok()?), before.ok()?, after.ok()?);
        let mut ours = Code::new(self.source(), &input.body, self.machine, settings.release).ok()?;
        self.sweep(&mut ours, function, &input, settings, &mut FollowVerdicts(drop));
        if ours.shape() == after.shape() {
            let as_decided = |decision: &Decision| Some(RealOutcome::of(decision.verdict == Verdict::Rewrite));
            return Some(decisions.iter().map(as_decided).collect());
        }
        let find = |label: &str| after.blocks.iter().position(|block| block.label == label);
        let outcome = |decision: &Decision| {
            let position =
                input.body.blocks.iter().position(|block| self.source().slice(block.label) == decision.block)?;
            let tail = before.blocks.get(position)?;
            let Some(now) = find(tail.label) else { return Some(RealOutcome::Rewritten) };
            let has_left =
                |from: &BlockId| find(before.blocks[*from].label).is_some_and(|from| !after.blocks[from].leads_to(now));
            Some(RealOutcome::of(tail.predecessors.iter().any(has_left)))
        };
        Some(decisions.iter().map(outcome).collect())
    }
}

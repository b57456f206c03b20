//! The four passes over a module of LLVM IR.

use std::sync::{LazyLock, OnceLock};

use bumpalo::Bump;
use memchr::memmem::Finder;
use rayon::prelude::*;

use super::driver::Driver;
use super::probes;
use super::trial::{self, RealRun};
use crate::model::{
    CodeCounts, Decision, Form, Function, Location, Measurements, Observer, Pass, Probe, ProbeOutput, Program, Purpose,
    RealOutcome, RealPass, RunOutput, Settings, Target,
};
use crate::passes::{common_dest, merge_branches, speculate_block, two_entry_phi};
use crate::syntax::ir::{Graph, Module, Op, Parses};
use crate::syntax::producer::Releases;
use crate::text::{Diagnostic, Edit, Source, Span, apply_edits};

static PASSES: [&Pass; 4] = [&two_entry_phi::PASS, &speculate_block::PASS, &common_dest::PASS, &merge_branches::PASS];

struct SimplifyCfg {
    module: Module,
    parses: Parses,
    branching: Vec<OnceLock<bool>>,
}

pub fn open(module: Module) -> Box<dyn Program> {
    let branching = vec![OnceLock::new(); module.functions.len()];
    Box::new(SimplifyCfg { parses: Parses::new(&module), branching, module })
}

pub(super) fn has_branches(module: &Module, function: usize) -> bool {
    static WORDS: LazyLock<[Finder<'static>; 2]> = LazyLock::new(|| ["br", "switch"].map(Finder::new));
    let (body, [branch, switch]) = (module.body(function).as_bytes(), &*WORDS);
    branch.find_iter(body).any(|at| body[at + 2..].trim_ascii_start().starts_with(b"i1")) || switch.find(body).is_some()
}

fn code_counts(graph: &Graph<'_>) -> CodeCounts {
    let mut code_counts = CodeCounts::of_function(graph.blocks().count());
    for &id in graph.blocks().flat_map(|block| graph.code(block)) {
        match graph[id].op {
            Op::Debug => {}
            Op::Branch => code_counts.count(Form::Branch, false),
            Op::Select => code_counts.count(Form::Select, false),
            op => code_counts.count(Form::None, op == Op::Jump),
        }
    }
    code_counts
}

impl Program for SimplifyCfg {
    fn source(&self) -> &Source {
        &self.module.source
    }

    fn passes(&self) -> Vec<&'static Pass> {
        PASSES.into()
    }

    fn functions(&self) -> &[Function] {
        &self.module.functions
    }

    fn target(&self, function: usize, settings: &Settings) -> Target {
        let module = &self.module;
        let architecture = module.triple().and_then(|triple| triple.split('-').next());
        let processor = module.attribute(function, "target-cpu").filter(|name| *name != "generic");
        let stated = match (processor, module.run_line.option("mcpu"), architecture) {
            (Some(name), ..) => Some((name, "from the function's attributes".into())),
            (_, Some(name), _) => Some((name, module.run_line.origin())),
            (.., Some(name)) if settings.mcpu.is_none() => Some((name, "from the module's triple".into())),
            (.., Some(_)) => None,
            (.., None) => return Target { name: None, origin: "none: the module has no triple".into() },
        };
        Target::choose(stated, settings)
    }

    fn run(&self, function: usize, settings: &Settings, observer: &mut dyn Observer) -> Result<RunOutput, Diagnostic> {
        let purpose = observer.purpose();
        let mut output = RunOutput::default();
        let has_branches = *self.branching[function].get_or_init(|| has_branches(&self.module, function));
        if !has_branches && purpose != Purpose::Counts {
            return Ok(output);
        }
        let arena = Bump::new();
        let graph = self.parses.graph(&self.module, function, &arena, purpose != Purpose::LastLook)?;
        let mut driver = Driver::new(graph, settings, observer);
        driver.run()?;
        match purpose {
            Purpose::Edits if driver.has_performed => output.edits = driver.graph.edits(),
            Purpose::Counts => output.code_counts = code_counts(&driver.graph),
            _ => {}
        }
        Ok(output)
    }

    fn written_by(&self) -> Releases {
        self.module.written_by()
    }

    fn preset_knobs(&self) -> Vec<String> {
        self.module.run_line.assignments(&PASSES)
    }

    fn source_line(&self, line: u32) -> Option<Location> {
        self.module.source_line(line)
    }

    /// The other functions stay as declarations, since their attributes say what a call may do.
    fn excerpt(&self, functions: &[usize]) -> String {
        let text = self.source().text();
        let others = (0..self.module.functions.len()).filter(|other| functions.binary_search(other).is_err());
        let declare = |other: usize| Edit::replace(self.module.functions[other].span, self.module.declaration(other));
        apply_edits(text, Span::new(0, text.len()), others.map(declare).collect())
    }

    fn real_pass(&self) -> Option<&dyn RealPass> {
        Some(self)
    }
}

impl RealPass for SimplifyCfg {
    fn finishing_leg(&self, leg: usize, text: &str, settings: &Settings) -> Option<Probe> {
        let (mut arguments, input) = probes::for_opt(&self.module, settings, text);
        let (tool, tool_flag) = [("opt", "-S"), ("llc", "-relocation-model=pic")].get(leg)?;
        let has_processor = settings.mcpu.is_some() || self.module.run_line.option("mcpu").is_some();
        if !has_processor && !self.module.functions.is_empty() {
            arguments.extend(self.module.attribute(0, "target-cpu").map(|name| format!("-mcpu={name}")));
        }
        arguments.extend(["-O2", tool_flag, "-o", "-"].map(String::from));
        Some(Probe { tool, arguments, input })
    }

    fn cost_probes(&self, settings: &Settings) -> Vec<Probe> {
        probes::cost_probes(&self.module, settings)
    }

    fn read_costs(&self, settings: &Settings, outputs: &[ProbeOutput]) -> Measurements {
        probes::read_costs(&self.module, settings.release, outputs)
    }

    fn trial_probes(&self, functions: &[usize], settings: &Settings) -> Vec<Probe> {
        trial::probes(&self.module, &PASSES, functions, settings)
    }

    fn read_trial(
        &self,
        decided: &[(usize, Vec<Decision>)],
        settings: &Settings,
        outputs: &[ProbeOutput],
    ) -> Vec<Vec<Option<RealOutcome>>> {
        let trial = RealRun::read(&self.module, settings, outputs);
        decided.par_iter().map(|(function, decisions)| trial.outcomes(*function, decisions)).collect()
    }

    fn read_corrections(
        &self,
        decided: &[(usize, Vec<Decision>)],
        settings: &Settings,
        outputs: &[ProbeOutput],
    ) -> Vec<Vec<(String, i64)>> {
        let trial = RealRun::read(&self.module, settings, outputs);
        decided.par_iter().map(|(function, decisions)| trial.corrections(*function, decisions)).collect()
    }

    fn verifier(&self, text: &str, settings: &Settings) -> Option<Probe> {
        let (mut arguments, input) = probes::for_opt(&self.module, settings, text);
        arguments.push("-disable-output".into());
        Some(Probe { tool: "opt", arguments, input })
    }
}

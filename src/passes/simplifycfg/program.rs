//! The four passes over a module of LLVM IR.

use bumpalo::Bump;
use memchr::memmem;

use super::driver::Driver;
use super::{probes, trial};
use crate::model::{
    Census, Decision, Form, Function, Measurements, Observer, Pass, Probe, ProbeOutput, Program, Settings, SourceLine,
    Target,
};
use crate::passes::{common_dest, merge_branches, speculate_block, two_entry_phi};
use crate::syntax::ir::{Module, Op};
use crate::syntax::producer::Releases;
use crate::text::{Diagnostic, Edit, Source, Span, apply_edits};

static PASSES: [&Pass; 4] = [&two_entry_phi::PASS, &speculate_block::PASS, &common_dest::PASS, &merge_branches::PASS];

struct SimplifyCfg(Module);

pub fn open(module: Module) -> Box<dyn Program> {
    Box::new(SimplifyCfg(module))
}

pub(super) fn has_branches(module: &Module, function: usize) -> bool {
    let body = module.body(function).as_bytes();
    memmem::find_iter(body, b"br").any(|at| body[at + 2..].trim_ascii_start().starts_with(b"i1"))
        || memmem::find(body, b"switch").is_some()
}

impl Program for SimplifyCfg {
    fn source(&self) -> &Source {
        &self.0.source
    }

    fn passes(&self) -> Vec<&'static Pass> {
        PASSES.into()
    }

    fn functions(&self) -> &[Function] {
        &self.0.functions
    }

    fn target(&self, function: usize, settings: &Settings) -> Target {
        let module = &self.0;
        let architecture = module.triple().and_then(|triple| triple.split('-').next());
        let own = [
            (
                module.attribute(function, "target-cpu").filter(|name| *name != "generic"),
                "from the function's attributes".into(),
            ),
            (module.run_line.option("mcpu"), module.run_line.origin()),
            (architecture.filter(|_| settings.mcpu.is_none()), "from the module's triple".into()),
        ];
        match own.into_iter().find_map(|(name, origin)| Some((name?, origin))) {
            None if architecture.is_none() => Target { name: None, origin: "none: the module has no triple".into() },
            own => Target::choose(own, settings),
        }
    }

    fn run(&self, function: usize, settings: &Settings, observer: &mut dyn Observer) -> Result<Vec<Edit>, Diagnostic> {
        if !has_branches(&self.0, function) {
            return Ok(Vec::new());
        }
        let (arena, wants_edits) = (Bump::new(), observer.wants_edits());
        let mut driver = Driver::new(self.0.graph(function, &arena)?, settings, observer);
        driver.run();
        Ok(if wants_edits && driver.has_performed { driver.graph.edits() } else { Vec::new() })
    }

    fn census(&self, function: usize, settings: &Settings, observer: &mut dyn Observer) -> Result<Census, Diagnostic> {
        let arena = Bump::new();
        let mut driver = Driver::new(self.0.graph(function, &arena)?, settings, observer);
        driver.run();
        let graph = &driver.graph;
        let mut census = Census::of_function(graph.blocks().count());
        for op in
            graph.blocks().flat_map(|block| graph.code(block)).map(|&id| graph[id].op).filter(|&op| op != Op::Debug)
        {
            census.count(
                if op == Op::Branch {
                    Form::Branch
                } else if op == Op::Select {
                    Form::Select
                } else {
                    Form::None
                },
                op == Op::Jump,
            );
        }
        Ok(census)
    }

    fn written_by(&self) -> Releases {
        self.0.written_by()
    }

    fn own_knobs(&self) -> Vec<String> {
        self.0.run_line.assignments(
            PASSES.iter().flat_map(|pass| pass.knobs).filter(|knob| knob.flag_in.is_some()).map(|knob| knob.name),
        )
    }

    fn source_line(&self, line: u32) -> Option<SourceLine> {
        self.0.source_line(line)
    }

    /// The other functions stay as declarations, since their attributes say what a call may do.
    fn excerpt(&self, functions: &[usize]) -> String {
        let text = self.source().text();
        let others = (0..self.0.functions.len()).filter(|other| functions.binary_search(other).is_err());
        let declare = |other: usize| Edit::replace(self.0.functions[other].span, self.0.declaration(other));
        apply_edits(text, Span::new(0, text.len()), others.map(declare).collect())
    }

    fn finishing_leg(&self, leg: usize, text: &str, settings: &Settings) -> Option<Probe> {
        let (mut arguments, input) = probes::for_opt(&self.0, settings, text);
        let (tool, own) = [("opt", "-S"), ("llc", "-relocation-model=pic")].get(leg)?;
        let processor = self
            .0
            .functions
            .first()
            .and_then(|_| self.0.attribute(0, "target-cpu"))
            .filter(|_| settings.mcpu.is_none());
        arguments
            .extend(processor.filter(|_| self.0.run_line.option("mcpu").is_none()).map(|name| format!("-mcpu={name}")));
        arguments.extend(["-O2", own, "-o", "-"].map(String::from));
        Some(Probe { tool, arguments, input })
    }

    fn cost_probes(&self, settings: &Settings) -> Vec<Probe> {
        probes::cost_probes(&self.0, settings)
    }

    fn read_costs(&self, _: &Settings, outputs: &[ProbeOutput]) -> Measurements {
        probes::read_costs(&self.0, outputs)
    }

    fn trial_probes(&self, functions: &[usize], settings: &Settings) -> Vec<Probe> {
        vec![trial::probe(&self.0, &PASSES, functions, settings)]
    }

    fn read_trial(
        &self,
        decided: &[(usize, Vec<Decision>)],
        settings: &Settings,
        outputs: &[ProbeOutput],
    ) -> Vec<Vec<Option<bool>>> {
        outputs.iter().flat_map(|output| trial::read(&self.0, decided, settings, output)).collect()
    }
}

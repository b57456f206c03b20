//! The pass over a file of MIR from just before `si-pre-emit-peephole`.

use std::sync::OnceLock;

use memchr::memmem;

use super::code::{Code, Indexed};
use super::judge::Branch;
use super::rule::Rule;
use super::{PASS, SKIP_THRESHOLD};
use crate::model::{
    Candidate, Decision, Flip, Function, Listing, Observer, Pass, Probe, ProbeOutput, Program, Scene, Settings,
    SourceLine, Target, Verdict, Walk,
};
use crate::syntax::mir::{self, Body, Module};
use crate::syntax::producer::Releases;
use crate::target::AMDGPU;
use crate::text::{Diagnostic, Edit, Source, Span, apply_edits};

const RIGHT_STAGE: &str = "Make the right stage with: llc -stop-before=si-pre-emit-peephole kernel.ll -o kernel.mir";

struct PreEmit {
    module: Module,
    indexed: Vec<OnceLock<Result<Indexed, Diagnostic>>>,
    /// Each function's own processor.
    processors: Vec<OnceLock<Option<String>>>,
}

pub fn open(module: Module) -> Result<Box<dyn Program>, Diagnostic> {
    if let Some((line, cause)) = wrong_stage(&module) {
        return Err(module.source.error(line, cause).hint(RIGHT_STAGE));
    }
    let count = module.functions.len();
    let indexed = std::iter::repeat_with(OnceLock::new).take(count).collect();
    Ok(Box::new(PreEmit { module, indexed, processors: vec![OnceLock::new(); count] }))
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
        let source = self.source();
        let indexed = self.indexed[function].get_or_init(|| Ok(Indexed::new(source, self.module.body(function)?)));
        let indexed = indexed.as_ref().map_err(Clone::clone)?;
        let mut edits = Vec::new();
        if indexed.branches.is_empty() {
            return Ok(edits);
        }
        let own = self.processors[function].get_or_init(|| self.target(function, &Settings::default()).name);
        let Some(rule) = Rule::new(settings, settings.mcpu.as_deref().or(own.as_deref())) else { return Ok(edits) };
        for &(block, at) in &indexed.branches {
            let site = Site {
                branch: Branch::judge(indexed.code(source), &rule, block, at),
                body: self.module.body_span(function).0,
            };
            if observer.consider(site.decision(), &site) && observer.wants_edits() {
                edits.extend(site.edits());
            }
        }
        Ok(edits)
    }

    fn written_by(&self) -> Releases {
        self.module.written_by(&AMDGPU)
    }

    fn own_knobs(&self) -> Vec<String> {
        self.module.run_line.assignments([SKIP_THRESHOLD.name].into_iter())
    }

    fn source_line(&self, line: u32) -> Option<SourceLine> {
        self.module.source_line(line)
    }

    fn trial_probes(&self, functions: &[usize], settings: &Settings) -> Vec<Probe> {
        let pass = if settings.release >= 13 { "si-pre-emit-peephole" } else { "si-remove-short-exec-branches" };
        let mut arguments = vec!["-x".into(), "mir".into(), format!("-run-pass={pass}"), "-o".into(), "-".into()];
        arguments.push(format!("-mtriple={}", self.module.triple().unwrap_or("amdgcn-amd-amdhsa")));
        let processor = functions.first().and_then(|&function| self.target(function, settings).name);
        arguments.extend(processor.map(|name| format!("-mcpu={name}")));
        arguments.extend(settings.flags(&PASS));
        let mut input = mir::mend_for_llc(&self.excerpt(functions));
        if settings.mcpu.is_some() {
            // llc prefers the attribute to -mcpu.
            input = input.replace("\"target-cpu\"=", "\"former-target-cpu\"=");
        }
        vec![Probe { tool: "llc", arguments, input }]
    }

    fn read_trial(
        &self,
        decided: &[(usize, Vec<Decision>)],
        _: &Settings,
        outputs: &[ProbeOutput],
    ) -> Vec<Vec<Option<bool>>> {
        let after = outputs.first().and_then(|output| Module::parse(Source::new("llc", &output.stdout).into()).ok());
        let places = after.as_ref().map(Module::places).unwrap_or_default();
        let outcomes = |(function, decisions): &(usize, Vec<Decision>)| {
            let position = *places.get(self.module.functions[*function].name.as_str())?;
            let (before, after) = (self.indexed[*function].get()?.as_ref().ok()?, after.as_ref()?);
            let after = Indexed::new(&after.source, after.body(position).ok()?);
            // The pass renumbers blocks, so they are paired by position.
            let removed = |(block, _): &(usize, usize)| {
                Some(after.branches.binary_search_by_key(block, |found| found.0).is_err())
            };
            let comparable =
                before.body.blocks.len() == after.body.blocks.len() && before.branches.len() == decisions.len();
            comparable.then(|| before.branches.iter().map(removed).collect())
        };
        decided.iter().map(|entry| outcomes(entry).unwrap_or_else(|| vec![None; entry.1.len()])).collect()
    }
}

struct Site<'a> {
    branch: Branch<'a>,
    /// The function's body in the input.
    body: Span,
}

impl Site<'_> {
    fn decision(&self) -> Decision {
        let Branch { code, rule, block, at, found, .. } = self.branch;
        let (verdict, cause) = self.branch.verdict();
        let budget = rule.measure.budget(self.branch.probability());
        let liftable = verdict == Verdict::Keep && self.branch.is_decided_by_cost();
        Decision {
            pass: &PASS,
            model: rule.model,
            site: code.label(block).into(),
            block: code.label(block).into(),
            line: code.line(at),
            verdict,
            legal: self.branch.is_legal(),
            cause,
            excess: budget.filter(|_| liftable).map(|budget| found.total - budget),
        }
    }

    /// The branch's line goes, and so does its edge unless the block falls into the target anyway.
    fn edits(&self) -> Vec<Edit> {
        let Branch { code, block, at, region, .. } = self.branch;
        let (text, span) = (code.source.text(), code.body.instructions[at].span);
        let start = text[..span.start as usize].rfind('\n').map_or(0, |at| at + 1);
        let end = text[span.end as usize..].find('\n').map_or(text.len(), |at| span.end as usize + at + 1);
        let edge = region.ok().filter(|region| region.first != region.join);
        let edge = edge.and_then(|region| code.body.remove_successor(&code.body.blocks[block], region.join));
        edge.into_iter().chain([Edit::delete(Span::new(start, end))]).collect()
    }

    fn after(&self) -> Option<Listing> {
        let source = Source::new("", apply_edits(self.branch.code.source.text(), self.body, self.edits()));
        let body = Body::parse(&source, Span::new(0, source.text().len()), 1).ok()?;
        Some(listing(Indexed::new(&source, body).code(&source)))
    }
}

fn listing(code: Code<'_>) -> Listing {
    mir::listing(code.source, code.body, mir::brief, |block| code.edges(block))
}

impl Candidate for Site<'_> {
    fn reason(&self) -> String {
        self.branch.reason_text()
    }

    fn flip(&self) -> Option<Flip> {
        self.branch.nearest_flip()
    }

    fn forbidden_by(&self) -> Option<String> {
        let branch = &self.branch;
        match (branch.is_legal(), branch.region, branch.found.hazard, branch.found.unknown) {
            (Some(true), ..) => None,
            (_, Err(refusal), ..) => Some(branch.refusal(refusal)),
            (_, _, Some(at), _) => Some(format!("{} {}", branch.code.cite(at), branch.effect(at))),
            (.., Some(at)) => Some(branch.unknown_opcode(at)),
            _ => Some("The region lies after the branch's target, and does not lead back to it".into()),
        }
    }

    fn walk(&self, beyond: usize) -> Walk {
        self.branch.whole_walk(beyond)
    }

    fn scene(&self) -> Scene {
        let Branch { code, block, at, region, .. } = self.branch;
        let inside = region.map_or(0..0, |region| region.first..region.join);
        Scene {
            before: listing(code),
            after: (self.branch.is_legal() == Some(true)).then(|| self.after()).flatten(),
            arcs: code.target(at).map(|target| (code.line(at), code.label(target).into())).into_iter().collect(),
            marked: std::iter::once(block).chain(inside).map(|block| code.label(block).into()).collect(),
        }
    }
}

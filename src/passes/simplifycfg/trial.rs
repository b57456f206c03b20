//! Running the real pass, to see which branches it leaves.
//!
//! Each conditional branch gets metadata that holds its line. No rule reads it, and it goes with the branch.

use bumpalo::Bump;
use rustc_hash::{FxHashMap, FxHashSet};

use super::driver::Driver;
use super::{causes, probes};
use crate::model::{Decision, FollowVerdicts, Pass, Probe, ProbeOutput, Settings, Verdict};
use crate::syntax::ir::Module;
use crate::text::{Edit, Span, apply_edits};

const TAG: &str = "!branchwise ";

pub fn probe(module: &Module, passes: &[&Pass], functions: &[usize], settings: &Settings) -> Probe {
    let (text, mut tags) = (module.source.text(), Vec::new());
    for &function in functions {
        let arena = Bump::new();
        let Ok(graph) = module.graph(function, &arena) else { continue };
        for branch in graph.blocks().filter(|&block| graph.branch(block).is_some()).map(|block| graph.terminator(block))
        {
            let end = Span::of(text, graph.text(branch)).end;
            tags.push(Edit::replace(Span { start: end, end }, format!(", {TAG}!{{i32 {}}}", graph[branch].line)));
        }
    }
    let (mut arguments, input) = probes::for_opt(module, settings, &apply_edits(text, Span::new(0, text.len()), tags));
    arguments
        .extend(["-S", if settings.release >= 13 { "-passes=simplifycfg" } else { "-simplifycfg" }].map(String::from));
    arguments.extend(passes.iter().flat_map(|pass| settings.flags(pass)).collect::<FxHashSet<_>>());
    Probe { tool: "opt", arguments, input }
}

/// The lines of the branches that are still there.
fn survivors(output: &str) -> FxHashSet<u32> {
    let line_of = |line| {
        str::split_once(line, " = !{i32 ").and_then(|(node, rest)| Some((node, rest.strip_suffix('}')?.parse().ok()?)))
    };
    let nodes: FxHashMap<&str, u32> = output.lines().filter_map(line_of).collect();
    let tags =
        output.lines().filter(|line| line.trim_start().starts_with("br i1")).filter_map(|line| line.split_once(TAG));
    tags.filter_map(|(_, rest)| nodes.get(rest.split([',', ' ']).next()?).copied()).collect()
}

pub fn read(
    module: &Module,
    decided: &[(usize, Vec<Decision>)],
    settings: &Settings,
    output: &ProbeOutput,
) -> Vec<Vec<Option<bool>>> {
    let real = survivors(&output.stdout);
    let outcomes = |(function, decisions): &(usize, Vec<Decision>)| {
        let (arena, mut observer) = (Bump::new(), FollowVerdicts);
        let Ok(graph) = module.graph(*function, &arena) else { return vec![None; decisions.len()] };
        let mut driver = Driver::new(graph, settings, &mut observer);
        driver.run();
        let graph = &driver.graph;
        let branches = graph.blocks().filter(|&block| graph.branch(block).is_some());
        let ours: FxHashSet<_> = branches.map(|block| graph[graph.terminator(block)].line).collect();
        let outcome = |decision: &Decision| {
            let is_gone = !real.contains(&decision.line);
            // A branch that is merged into one of its predecessors stays for the others.
            let would_not_show = decision.verdict == Verdict::Rewrite && ours.contains(&decision.line) && !is_gone;
            let is_no_candidate = [&causes::CONSTANT, &causes::SWITCH].contains(&decision.cause);
            let was_a_switch = !module.source.line(decision.line).contains("br ");
            (!would_not_show && !is_no_candidate && !was_a_switch).then_some(is_gone)
        };
        decisions.iter().map(outcome).collect()
    };
    decided.iter().map(outcomes).collect()
}

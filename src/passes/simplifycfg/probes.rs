//! Asking an installed `opt` for exact costs.

use std::collections::{BTreeMap, BTreeSet};

use bumpalo::Bump;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::costs::{SIZE_ONLY, cost_key};
use super::shape;
use crate::model::{Measurements, Probe, ProbeOutput, Release, Settings};
use crate::syntax::ir::{Id, Module, Op};

const SAMPLER: &str = "branchwise.sample.";

/// What to ask about one function.
struct Wanted {
    function: usize,
    /// For each instruction with a result, in order: its key, if a rule could charge for it.
    keys: Vec<Option<String>>,
    phi_types: Vec<String>,
    /// The attributes that choose its processor.
    processor: String,
}

fn wanted(module: &Module) -> Vec<Wanted> {
    let one = |function: usize| {
        let arena = Bump::new();
        if !super::program::has_branches(module, function) {
            return None;
        }
        // Its fault is reported by the run that judges it.
        let graph = module.graph(function, &arena).ok()?;
        let results = || {
            graph.blocks().flat_map(|block| graph.code(block).iter().copied()).filter(|&id| !graph.name(id).is_empty())
        };
        let is_priced = |op: Op| op != Op::Phi && (op.only_computes() || matches!(op, Op::Load | Op::Call));
        let attribute = |key: &str| Some(format!(" \"{key}\"=\"{}\"", module.attribute(function, key)?));
        let key = |id: Id| if is_priced(graph[id].op) { Some(cost_key(graph.name(id), graph.text(id))) } else { None };
        let phis = results().filter(|&id| graph[id].op == Op::Phi);
        Some(Wanted {
            function,
            keys: results().map(key).collect(),
            phi_types: phis.map(|id| graph.first_type(id).to_string()).collect(),
            processor: ["target-cpu", "target-features", "tune-cpu"].into_iter().filter_map(attribute).collect(),
        })
    };
    (0..module.functions.len()).into_par_iter().filter_map(one).collect()
}

/// For each processor, the types whose selects are to be priced.
fn samples(wanted: &[Wanted]) -> BTreeMap<&str, BTreeSet<&str>> {
    let mut samples = BTreeMap::<_, BTreeSet<_>>::new();
    for function in wanted {
        samples.entry(function.processor.as_str()).or_default().extend(function.phi_types.iter().map(String::as_str));
    }
    samples
}

/// The input as a tool must get it, with the flags for its target.
pub fn for_opt(module: &Module, settings: &Settings, text: &str) -> (Vec<String>, String) {
    let mut arguments: Vec<_> = module.triple().map(|triple| format!("-mtriple={triple}")).into_iter().collect();
    arguments.extend(settings.mcpu.as_deref().or(module.run_line.option("mcpu")).map(|name| format!("-mcpu={name}")));
    // A log's header is no IR.
    let starts = ["define", "declare", "target", "source_filename", "module", "attributes", "@", "%", "$", "!"];
    let is_header = |line: &&str| !starts.iter().any(|start| line.trim_start().starts_with(start));
    let text = &text[text.split_inclusive('\n').take_while(is_header).map(str::len).sum()..];
    // The attribute would outrank -mcpu.
    (arguments, if settings.mcpu.is_some() { text.replace("\"target-cpu\"=", "\"former-cpu\"=") } else { text.into() })
}

pub fn cost_probes(module: &Module, settings: &Settings) -> Vec<Probe> {
    let wanted = wanted(module);
    // To print one of these, opt goes through all the module's metadata. They have no result to price.
    let is_annotation = |line: &&str| line.contains("call void @llvm.") && line.contains("(metadata ");
    let lines = module.source.text().split_inclusive('\n');
    let mut text: String = lines.filter(|line| !is_annotation(line) || line.contains("define ")).collect();
    for (number, (processor, kinds)) in samples(&wanted).into_iter().enumerate() {
        let mut parameters = String::new();
        let mut selects = String::new();
        for (at, kind) in kinds.iter().enumerate() {
            let operands =
                format!("{} %c{at}, {kind} %a{at}, {kind} %b{at}", shape::condition_type(kind, settings.release));
            parameters += &format!(", {operands}");
            selects += &format!("  %s{at} = select {operands}\n");
        }
        text += &format!(
            "\ndefine void @{SAMPLER}{number}(i1 %c, i1 %d{parameters}){processor} {{\n  %both = and i1 %c, %d\n{selects}  ret void\n}}\n"
        );
    }
    let (mut arguments, input) = for_opt(module, settings, &text);
    let how: &[&str] = match settings.release {
        14.. => &["-passes=print<cost-model>", "-disable-output"],
        13 => &["-analyze", "-cost-model", "-enable-new-pm=0"],
        _ => &["-analyze", "-cost-model"],
    };
    arguments.extend(how.iter().map(|word| word.to_string()));
    let has_minsize = wanted.iter().any(|wanted| module.has_attribute(wanted.function, "minsize"));
    let kinds = [if settings.release >= 12 { "size-latency" } else { "code-size" }, "code-size"];
    let probe = |kind: &str| Probe {
        tool: "opt",
        arguments: [&arguments[..], &[format!("-cost-kind={kind}")]].concat(),
        input: input.clone(),
    };
    kinds.into_iter().take(usize::from(!wanted.is_empty()) + usize::from(has_minsize)).map(probe).collect()
}

/// For each function, the cost of each instruction with a result.
fn rows(output: &ProbeOutput) -> FxHashMap<&str, Vec<Option<i64>>> {
    let (mut functions, mut current) = (FxHashMap::<_, Vec<_>>::default(), "");
    for line in output.stdout.lines().chain(output.stderr.lines()) {
        if let Some((_, name)) =
            line.strip_prefix("Printing analysis").and_then(|rest| rest.split_once("for function '"))
        {
            current = name.strip_suffix("':").unwrap_or(name);
        } else if let Some((cost, instruction)) =
            line.strip_prefix("Cost Model:").and_then(|rest| rest.split_once(" for instruction:"))
            && instruction.trim_start().starts_with('%')
        {
            // LLVM takes a cost that it calls invalid for higher than any budget.
            let number = cost.rsplit(' ').next().and_then(|number| number.parse().ok());
            let value = if number.is_none() && cost.contains("Invalid") { Some(1 << 30) } else { number };
            functions.entry(current).or_default().push(value);
        }
    }
    functions
}

pub fn read_costs(module: &Module, release: Release, outputs: &[ProbeOutput]) -> Measurements {
    let (wanted, mut measured) = (wanted(module), Measurements::default());
    let samples = samples(&wanted);
    for (output, prefix) in outputs.iter().zip(["", SIZE_ONLY]) {
        let rows = rows(output);
        for function in
            wanted.iter().filter(|wanted| prefix.is_empty() || module.has_attribute(wanted.function, "minsize"))
        {
            let name = module.functions[function.function].name.as_str();
            let measured_costs = rows.get(name).filter(|costs| costs.len() == function.keys.len());
            let mut costs: Vec<_> = function.keys.iter().cloned().zip(measured_costs.into_iter().flatten()).collect();
            if let Some((number, (_, kinds))) =
                samples.iter().enumerate().find(|(_, (processor, _))| **processor == function.processor)
                && let Some([logic, selects @ ..]) = rows.get(format!("{SAMPLER}{number}").as_str()).map(Vec::as_slice)
            {
                costs.extend(["and i1", "or i1", "xor i1"].map(|shape| (Some(shape.to_string()), logic)));
                for (kind, cost) in kinds.iter().zip(selects) {
                    if function.phi_types.iter().any(|phi_type| phi_type == kind) {
                        costs.push((Some(shape::of_select(kind, release).to_string()), cost));
                    }
                }
            }
            let known = costs.into_iter().filter_map(|(key, cost)| Some((format!("{prefix}{}", key?), (*cost)?)));
            measured.values.entry(name.into()).or_default().extend(known);
        }
    }
    measured
}

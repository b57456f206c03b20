//! The options that make LLVM log what its passes change.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::table::KNOWN_PASSES;
use super::{KnownPass, Trait};
use crate::model::{Release, Symbol};
use crate::stages::INLINER_IS_DONE;
use crate::syntax::ir::outline::{Outline, instructions, references, split_result};
use crate::syntax::ir::phi_entries;

/// A pass with one of these in its name neither makes nor removes a jump or a select. LLVM prints the function twice
/// for each pass that it watches, and most passes are analyses or deal in registers.
const IRRELEVANT_PASSES: &str = "attr annotation alignment assum coro-e dse float2int globaldce constmerge memcpyopt auto-init \
    tli-mappings warning loop-sink analysis domtree machine-loops machine-cycles block-freq trace-metrics remark \
    slotindexes live regmap regalloc greedy virtregrewriter coalescer sched twoaddress coloring machine-cp machinelicm \
    machine-sink edge-bundles spill-code undef dead-lanes impdefs subregs x86-fixup tile debug stackmap \
    -aa dead-mi opt-phis lrshrink phi-node prologepilog shrink-wrap stack localstack cfi fentry xray patchable funclet kcfi \
    statepoint sanmd latecleanup machine-cse machine-combiner machine-dom branch-prob false-deps fake-uses unpack-mi probe \
    x86-avoid x86-cf-opt x86-compress x86-domain x86-dyn x86-execution x86-fp- x86-lvi x86-optimize-leas x86-return \
    x86-seses x86-suppress x86argument asm-printer declare-to-assign ee-instrument alloc-token div-rem-pairs \
    lcssa si-shrink si-i1-copies si-fold-operands hazard bundler waitcnts memory-legalizer si-fix-vgpr amdgpu-pre-ra \
    sgpr-spills sdwa si-load-store clauses dpp-combine called-value cg-profile globalsaa rel-lookup elim-avail \
    speculative-execution mldst-motion deadargelim mem2reg postrapseudos unreachable-mbb";

/// Each does nothing to a module that has none of the words.
const PASSES_FOR_ONE_FEATURE: [(&str, &[&str]); 10] = [
    ("openmp-opt", &["openmp"]),
    ("openmp-opt-cgscc", &["openmp"]),
    ("coro-split", &["@llvm.coro."]),
    ("coro-cleanup", &["@llvm.coro."]),
    ("lower-expect", &["@llvm.expect."]),
    ("always-inline", &["alwaysinline"]),
    ("lower-constant-intrinsics", &["@llvm.is.constant.", "@llvm.objectsize."]),
    ("loop-distribute", &["llvm.loop.distribute"]),
    ("x86-slh", &["speculative_load_hardening"]),
    ("indirectbr-expand", &["+retpoline", "+lvi-cfi", "triple = \"wasm"]),
];

/// LLVM goes through the whole function for each block of a loop that it prints. Past this many jumps, it is quicker
/// to have it print the function.
const MANY_JUMPS: usize = 500;

/// These run on every loop, and so make half of all the printing. The first two are named anyway if they delete a loop. The others
/// seldom touch a branch, and a change of theirs still shows, as that of a pass with no name.
const UNWATCHED_IN_A_HUGE_FUNCTION: [&str; 5] =
    ["loop-deletion", "loop-simplifycfg", "licm", "loop-idiom", "loop-instsimplify"];

const FIRST_THAT_PRINTS_A_LOOPS_FUNCTION: Release = 20;

pub fn prints_locations(release: Release) -> bool {
    release >= 21
}

pub fn can_trace(release: Release, has_node_ids: bool) -> bool {
    prints_locations(release) || has_node_ids && release >= 13
}

fn names_of(is_wanted: impl Fn(&KnownPass) -> bool) -> Vec<&'static str> {
    KNOWN_PASSES.iter().filter(|pass| is_wanted(pass)).flat_map(|pass| pass.names).copied().collect()
}

/// For compiling `ir`, which is a part of what became `optimised_ir`. `pipeline` is what `-print-pipeline-passes` and
/// `-debug-pass=Arguments` print, where the compiler can.
pub fn trace_options(
    ir: &str,
    optimised_ir: &str,
    functions: &BTreeSet<Symbol>,
    release: Release,
    pipeline: Option<[&str; 2]>,
) -> Vec<String> {
    let names: Vec<_> = functions.iter().map(Symbol::as_str).collect();
    let optimised = Outline::new(optimised_ir);
    let bodies: Vec<_> = names.iter().filter_map(|name| optimised.function(name)).map(|it| it.body()).collect();
    let holds = |word: &&str| bodies.iter().any(|body| body.contains(word));
    let idle = PASSES_FOR_ONE_FEATURE.iter().filter(|(_, words)| !words.iter().any(|word| ir.contains(word)));
    let idle: Vec<_> = idle.map(|(pass, _)| *pass).collect();
    let has_a_chain = bodies.iter().any(|body| ends_a_chain_of_equalities(body));
    let has_work = |pass: &KnownPass| {
        let may_act = pass.acts_on.is_empty() || pass.acts_on.iter().any(holds);
        (may_act || pass.has(Trait::ComparesMemory) && has_a_chain) && !idle.contains(&pass.names[0])
    };
    let in_back_end = names_of(|pass| pass.has(Trait::InBackEndIr) && has_work(pass)).join(",");
    let deleting_loops = names_of(|pass| pass.has(Trait::DeletesLoops)).join(",");
    let with_refusals = names_of(|pass| pass.remarks.as_ref().is_some_and(|remarks| !remarks.refusals.is_empty()));
    let mut options = vec![
        "-print-before-changed".into(),
        "-print-isel-input".into(),
        format!("-filter-print-funcs={}", names.join(",")),
        format!("-print-before={in_back_end}"),
        format!("-pass-remarks={}", names_of(|pass| pass.remarks.is_some()).join("|")),
        format!("-pass-remarks-missed={}", with_refusals.join("|")),
    ];
    if prints_locations(release) {
        options.push("-print-inst-debug-locs".into());
    }
    let module = Outline::new(ir);
    let jumps = |body: &str| instructions(body).filter(|instruction| instruction.starts_with("br ")).count();
    let has_huge_function =
        names.iter().filter_map(|name| module.function(name)).any(|function| jumps(function.body()) > MANY_JUMPS);
    let prints_a_loops_function = has_huge_function && release >= FIRST_THAT_PRINTS_A_LOOPS_FUNCTION;
    if prints_a_loops_function {
        // It then names each pass that deletes a loop, and need not print the function after those that do not.
        options.extend(["-print-loop-func-scope", "-print-changed"].map(String::from));
        options.push(format!("-print-after={in_back_end},{INLINER_IS_DONE}"));
    } else {
        options.push("-print-changed=quiet".into());
        options.push(format!("-print-after={in_back_end},{deleting_loops},{INLINER_IS_DONE}"));
    }
    let mut unwatched = if prints_a_loops_function { UNWATCHED_IN_A_HUGE_FUNCTION.to_vec() } else { Vec::new() };
    unwatched.extend(idle);
    options.extend(pipeline.map(|pipeline| pass_filter(pipeline, &unwatched)));
    options
}

/// Whether a PHI takes the outcome of a test that two loaded values are equal, as that of `a.x == b.x && a.y == b.y` does.
fn ends_a_chain_of_equalities(body: &str) -> bool {
    let definitions: FxHashMap<_, _> = instructions(body).map(split_result).collect();
    let is_a = |name: &str, start: &str| definitions.get(name).is_some_and(|code| code.starts_with(start));
    let equates_loads = |name: &str| {
        is_a(name, "icmp eq ") && references(definitions[name]).filter(|operand| is_a(operand, "load ")).count() == 2
    };
    let phis = definitions.values().filter(|code| code.starts_with("phi i1 "));
    phis.flat_map(|phi| phi_entries(phi)).any(|(value, _)| equates_loads(value))
}

/// Limits the log to the passes that may matter.
fn pass_filter([optimiser, back_end]: [&str; 2], unwatched: &[&str]) -> String {
    let in_optimiser = optimiser.split([',', '(', ')']).filter_map(|pass| pass.split('<').next());
    let in_back_end = back_end.split_whitespace().filter_map(|word| word.strip_prefix('-'));
    // Loop passes bring it with them.
    let mut passes = BTreeSet::from(["loop-simplify"]);
    passes.extend(in_optimiser.chain(in_back_end).map(str::trim));
    passes.retain(|pass| !pass.is_empty() && !IRRELEVANT_PASSES.split_whitespace().any(|word| pass.contains(word)));
    passes.retain(|pass| !unwatched.contains(pass));
    format!("-filter-passes={}", Vec::from_iter(passes).join(","))
}

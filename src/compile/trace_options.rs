//! The options that make LLVM log what its passes change.

use std::collections::BTreeSet;

use super::reasons::remark_options;
use crate::model::Release;
use crate::stages::INLINER_IS_DONE;
use crate::syntax::ir::outline::{Outline, instructions};

/// `-print-changed` does not see the back end's passes over IR.
const BACK_END_IR_PASSES: &str = "codegenprepare,select-optimize,scalarize-masked-mem-intrin,mergeicmps,expand-memcmp,\
    atomic-expand,indirectbr-expand,lower-switch,lowerswitch,flattencfg,structurizecfg,amdgpu-codegenprepare,\
    partially-inline-libcalls,si-annotate-control-flow";

/// Nor does it see a pass that deletes the loop it runs on.
const LOOP_DELETING_PASSES: &str = "simple-loop-unswitch,loop-deletion,loop-unroll-full,loop-simplifycfg";

/// A pass with one of these in its name neither makes nor removes a jump or a select. LLVM prints the function twice
/// for each pass that it watches, and most passes are analyses or deal in registers.
const BYSTANDERS: &str = "attr annotation alignment assum coro-e dse float2int globaldce constmerge memcpyopt auto-init \
    tli-mappings warning loop-sink analysis domtree machine-loops machine-cycles block-freq trace-metrics remark \
    slotindexes live regmap regalloc greedy virtregrewriter coalescer sched twoaddress coloring machine-cp machinelicm \
    machine-sink edge-bundles spill-code undef dead-lanes impdefs subregs x86-fixup tile debug stackmap";

/// LLVM goes through the whole function for each block of a loop that it prints. Past this many jumps, it is quicker
/// to have it print the function.
const MANY_JUMPS: usize = 500;

const FIRST_THAT_PRINTS_A_LOOPS_FUNCTION: Release = 20;

pub fn can_trace(release: Release, is_pinned: bool) -> bool {
    release >= if is_pinned { 13 } else { 21 }
}

/// For compiling `ir`.
pub fn trace_options(ir: &str, functions: &BTreeSet<String>, release: Release, is_pinned: bool) -> Vec<String> {
    let names: Vec<_> = functions.iter().map(String::as_str).collect();
    let mut options = vec![
        "-print-changed=quiet".into(),
        "-print-before-changed".into(),
        "-print-isel-input".into(),
        format!("-filter-print-funcs={}", names.join(",")),
        format!("-print-before={BACK_END_IR_PASSES}"),
        format!("-print-after={BACK_END_IR_PASSES},{LOOP_DELETING_PASSES},{INLINER_IS_DONE}"),
    ];
    options.extend(remark_options());
    if !is_pinned {
        options.push("-print-inst-debug-locs".into());
    }
    let module = Outline::new(ir);
    let jumps = |body: &str| instructions(body).filter(|instruction| instruction.starts_with("br ")).count();
    let has_huge_function =
        names.iter().filter_map(|name| module.function(name)).any(|function| jumps(function.body()) > MANY_JUMPS);
    if has_huge_function && release >= FIRST_THAT_PRINTS_A_LOOPS_FUNCTION {
        options.push("-print-loop-func-scope".into());
    }
    options
}

/// Limits the log to the passes that may matter. The arguments are what `-print-pipeline-passes` and
/// `-debug-pass=Arguments` print.
pub fn pass_filter(optimiser: &str, back_end: &str) -> String {
    let in_optimiser = optimiser.split([',', '(', ')']).filter_map(|pass| pass.split('<').next());
    let in_back_end = back_end.split_whitespace().filter_map(|word| word.strip_prefix('-'));
    // Loop passes bring it with them.
    let mut passes = BTreeSet::from(["loop-simplify"]);
    passes.extend(in_optimiser.chain(in_back_end).map(str::trim));
    passes.retain(|pass| !pass.is_empty() && !BYSTANDERS.split_whitespace().any(|word| pass.contains(word)));
    format!("-filter-passes={}", Vec::from_iter(passes).join(","))
}

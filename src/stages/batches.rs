//! Cutting a module into parts that are quick to compile and to dump, and in which the code comes out the same.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use crate::syntax::ir::Uses;
use crate::syntax::ir::outline::Outline;

/// Costs are in the time that LLVM takes to print a byte. These are rough, and only steer the plan.
const COST_OF_A_PROCESS: usize = 1 << 20;
const COST_OF_OPTIMISING_A_BYTE: usize = 30;

/// The whole part is printed before each run of SimplifyCFG on each function.
const RUNS: usize = 8;

/// Of functions' text. Their metadata doubles it.
const MOST_DUMPED_BYTES: usize = 200 << 20;

/// Functions whose runs are dumped by one compile.
pub struct Batch<'f> {
    pub functions: Vec<&'f str>,
    /// All of the module that bears on them.
    pub items: FxHashSet<usize>,
    bytes: usize,
}

fn cost(bytes: usize, functions: usize) -> usize {
    bytes * (RUNS * functions + COST_OF_OPTIMISING_A_BYTE) + COST_OF_A_PROCESS
}

impl<'f> Batch<'f> {
    pub fn plan(module: &Outline<'_>, functions: &[&'f str]) -> Vec<Self> {
        let uses = Uses::new(module);
        let bytes_of = |item: &usize| module.items[*item].text.len();
        let alone = |&function: &&'f str| {
            let items = uses.bearing_on(module, module.position(module.function(function)?.name)?);
            Some(Self { functions: vec![function], bytes: items.iter().map(bytes_of).sum(), items })
        };
        let mut singles: Vec<_> = functions.iter().filter_map(alone).collect();
        // Those that need the same large part then come together.
        singles.sort_by_key(|single| Reverse(single.bytes));
        let mut batches = Vec::<Self>::new();
        for single in singles {
            if let Some(batch) = batches.last_mut() {
                let bytes = batch.bytes + single.items.difference(&batch.items).map(bytes_of).sum::<usize>();
                let count = batch.functions.len();
                let pays = cost(bytes, count + 1) < cost(batch.bytes, count) + cost(single.bytes, 1);
                if pays && bytes * RUNS * (count + 1) <= MOST_DUMPED_BYTES {
                    batch.functions.extend(single.functions);
                    batch.items.extend(single.items);
                    batch.bytes = bytes;
                    continue;
                }
            }
            batches.push(single);
        }
        batches
    }
}

/// The part of `module` that bears on these functions. None if it has none of them.
pub fn part_for<'f>(module: &str, functions: impl Iterator<Item = &'f str>) -> Option<String> {
    let module = Outline::new(module);
    let uses = Uses::new(&module);
    let mut items = FxHashSet::default();
    for function in module.positions_of(functions) {
        items.extend(uses.bearing_on(&module, function));
    }
    if items.is_empty() { None } else { Some(module.slice(&items, "")) }
}

//! The reader against LLVM's own graph of each function, which `tests/suite/jumps.rs` records for every target.

use std::collections::{BTreeMap, BTreeSet};

use super::{FinalCode, FinalFunction};
use crate::syntax::debug_info::leading_number;
use crate::target::Role;
use crate::text::Lines;

const RECORDING: &str = include_str!("../../../tests/recorded/control-flow.txt");

/// The position of each block's first instruction, by the block's number.
fn block_starts(assembly: &str, function: &FinalFunction<'_>) -> BTreeMap<u32, usize> {
    let last = function.instructions.last().unwrap().text.as_ptr();
    let mut starts = BTreeMap::new();
    for line in Lines::new(assembly).filter(|line| line.text.as_ptr() < last && line.indent == 0) {
        if line.text.ends_with(&format!("@{}", function.symbol))
            || line.text.ends_with(&format!(" {}(", function.symbol))
        {
            starts = BTreeMap::from([(0, 0)]);
        }
        let label = line.text.split(':').next().unwrap();
        let in_label = label.split_once("BB").and_then(|(_, numbers)| numbers.split_once('_'));
        let number = in_label.or(label.split_once("%bb.")).or(label.split_once(".__part."));
        if let Some(number) = number.and_then(|(_, number)| leading_number(number)) {
            starts.insert(number, function.instructions.partition_point(|it| it.text.as_ptr() < line.text.as_ptr()));
        }
    }
    starts
}

/// In WebAssembly, one block may start with the ends and starts of several constructs.
fn before_markers(function: &FinalFunction<'_>, mut at: usize) -> usize {
    let is_marker = |text: &str| text.starts_with("end_") || text == "loop" || text == "block";
    let code = &function.instructions;
    while (1..code.len()).contains(&at)
        && code[at].label.is_none()
        && code[at - 1..=at].iter().all(|it| is_marker(it.text))
    {
        at -= 1;
    }
    at
}

/// Describes each block whose successors are not LLVM's, or that forks with no jump.
fn faults(assembly: &str, function: &FinalFunction<'_>, blocks: &[Vec<u32>]) -> Vec<String> {
    let starts = block_starts(assembly, function);
    let successors = function.successors();
    let exit = function.instructions.len();
    let mut real = BTreeMap::<usize, BTreeSet<usize>>::new();
    let mut real_forks = BTreeSet::new();
    let mut start = 0;
    for numbers in blocks {
        let targets = numbers[1..].iter().filter_map(|block| starts.get(block)).filter(|&&it| it != exit).copied();
        if let Some(&own_start) = starts.get(&numbers[0]) {
            // An empty block starts where the next does, and that one's successors count.
            start = own_start;
            real.insert(start, targets.collect());
        } else {
            // PTX does not mark a block that is only fallen into, so it counts with the one before.
            real.entry(start).or_default().extend(targets);
        }
        if numbers.len() > 2 {
            real_forks.insert(start);
        }
    }
    real.remove(&exit);
    let mut faults = Vec::new();
    for (&start, real_targets) in &real {
        let end = real.range(start + 1..).next().map_or(exit, |(&next, _)| next);
        let (mut targets, mut reached, mut waiting) = (BTreeSet::new(), BTreeSet::from([start]), vec![start]);
        while let Some(at) = waiting.pop() {
            for &next in &successors[at] {
                let next = if next == at + 1 && next < end { next } else { before_markers(function, next) };
                if next <= start || next >= end {
                    targets.insert(next);
                } else if reached.insert(next) {
                    waiting.push(next);
                }
            }
        }
        let code = &function.instructions[start..end];
        let has_jump = code.iter().any(|it| matches!(it.role(), Role::Jump | Role::IndirectJump));
        // LLVM lists no successor for a conditional return.
        let forks = real_forks.contains(&start) || targets.len() > 1;
        targets.remove(&exit);
        if targets != *real_targets || has_jump != forks {
            let last = code[code.len() - 1].spelt();
            faults.push(format!("{}, up to `{last}`: {targets:?}, not {real_targets:?}", function.symbol));
        }
    }
    faults
}

#[test]
fn control_goes_where_llvm_says_on_every_target() {
    let mut found = Vec::new();
    let compiles: Vec<_> = RECORDING.split("==== ").skip(1).collect();
    for compile in &compiles {
        let (target, rest) = compile.split_once('\n').unwrap();
        let (edges, assembly) = rest.split_once("----\n").unwrap();
        let mut blocks = BTreeMap::<_, Vec<_>>::new();
        for (function, numbers) in edges.lines().map(|line| line.split_once(' ').unwrap()) {
            blocks.entry(function).or_default().push(numbers.split(' ').map(|it| it.parse().unwrap()).collect());
        }
        let code = FinalCode::read_for(assembly, target, []);
        let symbols: BTreeSet<_> = code.functions.iter().map(|function| function.symbol).collect();
        assert_eq!(symbols, blocks.keys().copied().collect(), "{target}");
        for function in &code.functions {
            assert!(function.instructions.iter().all(|it| it.role() != Role::Unreadable), "{target}");
            let faults = faults(assembly, function, &blocks[function.symbol]);
            found.extend(faults.iter().map(|fault| format!("{target}: {fault}")));
        }
    }
    assert!(compiles.len() > 30);
    assert!(found.is_empty(), "{}", found.join("\n"));
}

#[test]
fn a_numbered_label_is_the_nearest_of_its_number() {
    let assembly = "f:\n#APP\n1: decl %eax; jne 1b; je 1f\n\tnop\n1:\tjb 1b\n#NO_APP\n\tretq\n";
    let code = FinalCode::read_for(assembly, "x86_64", []);
    let expected = [vec![1], vec![2, 0], vec![3, 4], vec![4], vec![5, 4], vec![6], vec![]];
    assert_eq!(code.functions[0].successors(), expected);
}

#[test]
fn an_alias_is_known_in_each_spelling() {
    let assembly = "d = b\na:\nf:\n\tretq\nb = f\n.set c, b\nelsewhere = g\n";
    let code = FinalCode::read_for(assembly, "x86_64", []);
    let aliases: BTreeSet<_> = code.functions[0].aliases.iter().copied().collect();
    assert_eq!((code.functions[0].symbol, aliases), ("f", BTreeSet::from(["a", "b", "c", "d"])));
}

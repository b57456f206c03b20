//! What differs between two assemblies: each function's figures, and its diff.

use similar::TextDiff;

use crate::model::Form;
use crate::syntax::final_code::{FinalCode, FinalFunction, Instruction};
use crate::text::demangle;

/// The figures of every function that differs, and after an empty line their diffs. Empty where none does.
pub fn differences(before: &str, after: &str) -> Vec<String> {
    let [old_code, new_code] = [before, after].map(|assembly| FinalCode::read(assembly, []));
    let new_functions = new_code.by_symbol();
    let mut lines = Vec::new();
    let mut diffs = Vec::new();
    for old in &old_code.functions {
        let Some(new) = new_functions.get(old.symbol).filter(|new| !new.has_same_code(old)) else { continue };
        lines.push(format!("{:22}{:>8}{:>8}", demangle(old.symbol), "before", "after"));
        let mut row = |what: &str, old: usize, new: usize| lines.push(format!("  {what:20}{old:>8}{new:>8}"));
        row("instructions", old.instructions.len(), new.instructions.len());
        row("conditional jumps", jumps(old), jumps(new));
        for (&(what, old), &(_, new)) in old.figures.iter().zip(&new.figures) {
            row(what, old, new);
        }
        diffs.extend([String::new(), format!("{}:", demangle(old.symbol))]);
        diffs.extend(diff(old, new).into_iter().skip(1));
    }
    lines.append(&mut diffs);
    lines
}

/// The diff of one function. An empty line stands between two hunks.
pub fn difference_in(symbol: &str, before: &str, after: &str) -> Vec<String> {
    let [old_code, new_code] = [before, after].map(|assembly| FinalCode::read(assembly, [symbol]));
    let is_it = |function: &&FinalFunction<'_>| function.symbol == symbol;
    let (Some(old), Some(new)) = (old_code.functions.iter().find(is_it), new_code.functions.iter().find(is_it)) else {
        return Vec::new();
    };
    diff(old, new).into_iter().skip(1).collect()
}

fn jumps(function: &FinalFunction<'_>) -> usize {
    function.instructions.iter().filter(|instruction| instruction.form() == Form::Branch).count()
}

/// Each hunk starts with an empty line.
fn diff(old: &FinalFunction<'_>, new: &FinalFunction<'_>) -> Vec<String> {
    let essences =
        [old, new].map(|function| function.instructions.iter().map(Instruction::essence).collect::<Vec<_>>());
    let [old_words, new_words] = essences.each_ref().map(|code| code.iter().map(String::as_str).collect::<Vec<_>>());
    let diff = TextDiff::from_slices(&old_words, &new_words);
    let mut lines = Vec::new();
    for hunk in diff.grouped_ops(3) {
        lines.push(String::new());
        for change in hunk.iter().flat_map(|step| diff.iter_changes(step)) {
            let shown = change
                .new_index()
                .map(|at| &new.instructions[at])
                .or(change.old_index().map(|at| &old.instructions[at]));
            lines.extend(shown.map(|instruction| format!("{}{}", change.tag(), instruction.text.replace('\t', " "))));
        }
    }
    lines
}

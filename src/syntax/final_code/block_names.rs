//! Naming the blocks of an assembly that has no comments, as rustc's has none.
//!
//! On request, LLVM's assembly printer remarks on each block that it writes: its name, the line that it starts at, and how many
//! instructions it has. rustc drops a remark that it has shown before, and a pseudo-instruction may give several, so some
//! blocks get no name.

use std::iter::zip;

use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::{FinalCode, Instruction};
use crate::target::Transfer;
use crate::text::{Edit, Span, apply_edits};

pub const ASSEMBLY_PRINTER: &str = "asm-printer";

/// So many remarks in a row may fit no block.
const MOST_SKIPPED_REMARKS: usize = 3;

struct BlockRemark<'l> {
    name: &'l str,
    /// Of its first instruction, or 0.
    line: u32,
    length: usize,
}

#[derive(Default)]
struct FunctionRemarks<'l> {
    blocks: Vec<BlockRemark<'l>>,
    length: usize,
}

/// `assembly` with the comments that clang would give its blocks. `log` has rustc's notes.
pub fn with_block_names(assembly: &str, log: &str) -> String {
    let remarks = read_remarks(log);
    let functions = FinalCode::read(assembly, []).functions;
    let remarked: Vec<_> = remarks.iter().map(|function| function.length).collect();
    let written: Vec<_> = functions.iter().map(|function| function.instructions.len()).collect();
    let mut edits = Vec::new();
    for change in capture_diff_slices(Algorithm::Myers, &remarked, &written) {
        let (tag, old, new) = change.as_tag_tuple();
        if tag != DiffTag::Equal && old.len() != new.len() {
            continue;
        }
        for (remarks, function) in zip(&remarks[old], &functions[new]) {
            for (start, name) in block_starts(&function.instructions, &remarks.blocks) {
                let before = &assembly[..Span::of(assembly, function.instructions[start].text).range().start];
                let line_start = before.rfind('\n').map_or(0, |end| end + 1);
                let comment = if name.is_empty() { "# %bb.0:\n".into() } else { format!("# %bb.0: # %{name}\n") };
                edits.push(Edit::replace(Span::new(line_start, line_start), comment));
            }
        }
    }
    apply_edits(assembly, Span::new(0, assembly.len()), edits)
}

fn read_remarks(log: &str) -> Vec<FunctionRemarks<'_>> {
    let mut functions = Vec::new();
    let mut function = FunctionRemarks::default();
    let separator = format!(" {ASSEMBLY_PRINTER} (analysis): ");
    for note in log.split("note: ") {
        let Some((place, remark)) = note.split_once(&separator) else { continue };
        let mut lines = remark.lines().map(str::trim);
        let title = lines.next().unwrap_or("");
        if let Some(name) = title.strip_prefix("BasicBlock:") {
            let counts = lines.map_while(|line| line.rsplit_once(": ")?.1.parse::<usize>().ok());
            let line = place.rsplit(':').nth(1).and_then(|line| line.parse().ok()).unwrap_or(0);
            function.blocks.push(BlockRemark { name: name.trim(), line, length: counts.sum() });
        } else if let Some(Ok(length)) = title.strip_suffix(" instructions in function").map(str::parse) {
            functions.push(FunctionRemarks { length, ..std::mem::take(&mut function) });
        }
    }
    functions
}

/// Each position at which a block starts, with its name, which is empty if it is not known.
fn block_starts<'l>(code: &[Instruction<'_>], mut remarks: &[BlockRemark<'l>]) -> Vec<(usize, &'l str)> {
    let mut starts = Vec::new();
    let mut start = 0;
    while start < code.len() {
        let rest = &code[start..];
        let mut next = remarks.iter().take(MOST_SKIPPED_REMARKS + 1);
        if let Some(at) = next.position(|remark| remark.fits(rest)) {
            starts.push((start, remarks[at].name));
            start += remarks[at].length;
            remarks = &remarks[at + 1..];
        } else {
            starts.push((start, ""));
            start += (1..rest.len()).find(|&at| may_start_a_block(rest, at)).unwrap_or(rest.len());
        }
    }
    starts
}

fn jumps(instruction: &Instruction<'_>) -> bool {
    !matches!(instruction.control.transfer, Transfer::None | Transfer::Call)
}

fn may_start_a_block(code: &[Instruction<'_>], at: usize) -> bool {
    code[at].label.is_some() || jumps(&code[at - 1])
}

impl BlockRemark<'_> {
    /// Whether `code` starts with such a block. One ends at a label, after a jump, or after a call that may unwind.
    fn fits(&self, code: &[Instruction<'_>]) -> bool {
        let Some([first, others @ ..]) = code.get(..self.length) else { return false };
        let goes_on = |at: usize| code[at].label.is_none() && (jumps(&code[at]) || !jumps(&code[at - 1]));
        let may_end = self.length == code.len()
            || may_start_a_block(code, self.length)
            || code[..self.length].iter().any(|it| it.control.transfer == Transfer::Call);
        [0, first.position.line].contains(&self.line) && (1..=others.len()).all(goes_on) && may_end
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ASSEMBLY: &str = "f:\n\t.loc\t1 3 0\n\ttestl\t%edi, %edi\n\tje\t.LBB0_3\n\t.loc\t1 4 0\n\tcmpl\t$5, %edi\n\
                            \tjne\t.LBB0_3\n\t.loc\t1 5 0\n\tincl\t%edi\n.LBB0_3:\n\t.loc\t1 6 0\n\tretq\n";

    fn names(remarks: &[(u32, &str, usize)]) -> Vec<Option<String>> {
        let note = |(line, name, count): &(u32, &str, usize)| {
            format!("note: a.rs:{line}:1 asm-printer (analysis): BasicBlock: {name}\n      movl    : {count}\n\n")
        };
        let log = String::from_iter(remarks.iter().map(note))
            + "note: a.rs:2:0 asm-printer (analysis): 6 instructions in function\n";
        let named = with_block_names(ASSEMBLY, &log);
        let code = FinalCode::read(&named, []);
        code.functions[0].instructions.iter().map(|it| it.ir_block.map(String::from)).collect()
    }

    #[test]
    fn a_block_whose_remark_is_missing_gets_no_others_name() {
        let all = [(3, "start", 2), (4, "bb1", 2), (5, "bb2", 1), (6, "bb3", 1)];
        let expected = ["start", "start", "bb1", "bb1", "bb2", "bb3"];
        assert_eq!(names(&all), expected.map(|name| Some(name.into())));
        for missing in 0..all.len() {
            let others: Vec<_> = all.iter().copied().filter(|it| *it != all[missing]).collect();
            assert_eq!(names(&others), expected.map(|name| (name != all[missing].1).then(|| name.into())));
        }
    }
}

//! What no setting changes about a branch. Once it is known, judging the branch again reads no text.

use compact_str::CompactString;

use super::causes::{BACKWARD, MALFORMED, TERMINATORS};
use super::code::Code;
use crate::model::{Cause, Probability};
use crate::target::Opcode;

/// Why a branch is no candidate, with the instruction at fault.
pub type Refusal = (&'static Cause, usize);

#[derive(Clone)]
pub struct Fork {
    pub block: usize,
    /// The `s_cbranch_execz`.
    pub at: usize,
    /// The block's first instruction.
    pub block_start: u32,
    /// That of the block's instruction before the branch, if there is one and the tables have it.
    pub previous: Option<Opcode>,
    pub line: u32,
    pub label: CompactString,
    /// In assembly, the instruction that narrows EXEC stands for a branch that has been removed.
    pub is_gone: bool,
    pub targets: Result<Targets, Refusal>,
}

#[derive(Clone, Copy)]
pub struct Targets {
    pub not_taken: usize,
    pub taken: usize,
    /// That of `not_taken`; None if it is no successor.
    pub probability: Option<Probability>,
    /// Where the instructions that LLVM walks start and end.
    pub skipped: [u32; 2],
}

impl Fork {
    pub fn read(code: Code<'_>, block: usize, at: usize) -> Self {
        let is_gone = !code.name(at).eq_ignore_ascii_case("S_CBRANCH_EXECZ");
        let block_start = code.body.blocks[block].instructions.start;
        Self {
            block,
            at,
            block_start,
            previous: code.body.heads(block_start..at as u32).next_back().and_then(|before| code.opcode(before)),
            line: code.line(at),
            label: code.label(block).into(),
            is_gone,
            targets: targets(code, block, at),
        }
    }
}

fn targets(code: Code<'_>, block: usize, branch: usize) -> Result<Targets, Refusal> {
    let after = code.body.top_level(&code.body.blocks[block]).rev().take_while(|&at| at > branch).last();
    let not_taken = match after {
        None => block + 1,
        Some(jump) if code.name(jump).eq_ignore_ascii_case("S_BRANCH") => {
            code.target(jump).ok_or((&MALFORMED, jump))?
        }
        Some(other) => return Err((&TERMINATORS, other)),
    };
    let taken = code.target(branch).ok_or((&MALFORMED, branch))?;
    if taken <= block {
        return Err((&BACKWARD, branch));
    }
    let probability = code.edges(block).into_iter().find(|(to, _)| *to == not_taken).map(|(_, listed)| listed);
    let start = |block: usize| code.body.blocks[block].instructions.start;
    // LLVM walks on to the function's end when the target lies before the region.
    let end = if taken < not_taken { code.body.instructions.len() as u32 } else { start(taken) };
    Ok(Targets { not_taken, taken, probability, skipped: [start(not_taken), end] })
}

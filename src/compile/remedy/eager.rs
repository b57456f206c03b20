//! Proving from the front end's IR that a part of the source may run even where it would have been skipped.

use std::ops::Range;

use crate::compile::Survey;
use crate::compile::tag::{shown_location, shown_paths};
use crate::model::{Places, Symbol};
use crate::syntax::debug_info::{Nodes, attached_location};
use crate::syntax::ir::outline::{Outline, instructions, opcode, references, split_result};
use crate::syntax::ir::{Blocks, fields, has_word};
use crate::syntax::loops::Flow;
use crate::syntax::source::SourceFile;

/// These have no effect, and a meaning for every operand.
const TOTAL: &str = "icmp fcmp and or xor add sub mul fadd fsub fmul fdiv fneg zext sext trunc fpext fptrunc \
    sitofp uitofp ptrtoint select phi br";

/// The functions that the front end put a branch in.
pub struct DefiningFunctions<'a> {
    module: Outline<'a>,
    symbols: &'a [Symbol],
    survey: &'a Survey,
    places: Places,
}

impl<'a> DefiningFunctions<'a> {
    pub fn new(front_ir: &'a str, symbols: &'a [Symbol], survey: &'a Survey) -> Self {
        Self { module: Outline::new(front_ir), symbols, survey, places: survey.places() }
    }

    fn bodies(&self) -> impl Iterator<Item = &'a str> {
        self.symbols.iter().filter_map(|symbol| self.module.function(symbol)).map(|function| function.body())
    }

    /// For byte ranges of `file`: the `first` changes nothing, and what it would have skipped is harmless.
    pub fn may_run_eagerly(&self, file: &SourceFile, first: Range<usize>, skipped: &[Range<usize>]) -> bool {
        let paths = shown_paths(&self.module, &str::to_string);
        let offset_of = |instruction: &str| {
            let place = shown_location(&self.module, &paths, self.module.node(attached_location(instruction)?)?)?;
            file.offset(&self.survey.untagged(&self.places, place).filter(|place| place.path == file.source.name())?)
        };
        self.bodies().all(|body| {
            let within = |range: &Range<usize>| -> Vec<_> {
                instructions(body).filter(|code| offset_of(code).is_some_and(|at| range.contains(&at))).collect()
            };
            let rest: Vec<_> = skipped.iter().flat_map(within).collect();
            !rest.is_empty()
                && within(&first).into_iter().all(changes_nothing)
                && rest.into_iter().all(|instruction| is_total(instruction) || reads_a_set_variable(instruction, body))
        })
    }
}

fn is_arithmetic_call(instruction: &str) -> bool {
    instruction.contains(" @llvm.fmuladd.") || instruction.contains(" @llvm.fabs.")
}

fn is_plain(instruction: &str) -> bool {
    !has_word(instruction, "volatile") && !has_word(instruction, "atomic")
}

fn changes_nothing(instruction: &str) -> bool {
    let has_effects = ["store", "call", "invoke", "callbr", "atomicrmw", "cmpxchg", "va_arg"];
    is_arithmetic_call(instruction) || is_plain(instruction) && !has_effects.contains(&opcode(instruction))
}

/// Signed overflow is undefined, and the test before may be there to rule it out.
fn is_total(instruction: &str) -> bool {
    let may_be_poison = ["nsw", "nuw", "nnan", "ninf", "fast"].iter().any(|flag| has_word(instruction, flag));
    let is_listed = TOTAL.split_whitespace().any(|total| total == opcode(instruction));
    (is_listed || is_arithmetic_call(instruction)) && !may_be_poison
}

/// Whether it loads a local variable that is stored to on every way there.
fn reads_a_set_variable(instruction: &str, body: &str) -> bool {
    fn address(access: &str) -> Option<&str> {
        references(fields(split_result(access).1).nth(1)?).next()
    }
    if opcode(instruction) != "load" || !is_plain(instruction) {
        return false;
    }
    let Some(variable) = address(instruction) else { return false };
    let made_by = |name: &str| instructions(body).find(|other| split_result(other).0 == name);
    // On a GPU, a variable is reached through a cast of its address.
    let origin = made_by(variable).and_then(|made| match opcode(made) {
        "addrspacecast" => made_by(references(split_result(made).1).next()?),
        _ => Some(made),
    });
    let blocks = Blocks::new(body);
    let flow = Flow::new(&blocks.successors);
    let sets_it = |other: &str| {
        opcode(other) == "store"
            && address(other) == Some(variable)
            && other.as_ptr() < instruction.as_ptr()
            && flow.dominates(blocks.holding(other), blocks.holding(instruction))
    };
    origin.is_some_and(|origin| opcode(origin) == "alloca") && instructions(body).any(sets_it)
}

//! The assembly that a compiler writes, for any target: its functions, their instructions and their lines.

mod code;
mod flow;
mod reader;
mod spelling;
#[cfg(test)]
mod tests;

use rustc_hash::FxHashMap;

pub use code::{FinalCode, FinalFunction, Instruction, Position};
pub use spelling::{block_name, read_file, read_string};

use crate::model::CodeCounts;
use crate::target::{Architecture, Transfer, split_mnemonic};
use crate::text::{Lines, VERBATIM};

impl<'a> FinalCode<'a> {
    /// A name that the source fixes, as with `asm("name")`, has a mark in the IR that only `ir_symbols` can give back.
    pub fn read_for(assembly: &'a str, triple: &str, ir_symbols: impl IntoIterator<Item = &'a str>) -> Self {
        Self::read_as(assembly, Architecture::of(triple), ir_symbols)
    }

    /// For counting and comparing, where no triple is at hand.
    pub fn read(assembly: &'a str, ir_symbols: impl IntoIterator<Item = &'a str>) -> Self {
        Self::read_as(assembly, likeliest_architecture(assembly), ir_symbols)
    }

    fn read_as(assembly: &'a str, architecture: Architecture, ir_symbols: impl IntoIterator<Item = &'a str>) -> Self {
        let by_label = |symbol: &'a str| Some((symbol.strip_prefix(VERBATIM)?, symbol));
        let verbatim: FxHashMap<_, _> = ir_symbols.into_iter().filter_map(by_label).collect();
        let format = spelling::ObjectFormat::of(assembly);
        let mut code = reader::read(assembly, architecture, format);
        for function in &mut code.functions {
            for symbol in function.aliases.iter_mut().chain([&mut function.symbol]) {
                *symbol = verbatim.get(symbol).copied().unwrap_or(format.ir_name(symbol));
            }
        }
        code
    }
}

/// The one that has the most of the first mnemonics.
fn likeliest_architecture(assembly: &str) -> Architecture {
    const SAMPLE: usize = 200;
    let statements = Lines::new(assembly).filter(|line| line.indent > 0 && line.text.starts_with(char::is_alphabetic));
    let mnemonics: Vec<_> = statements.take(SAMPLE).map(|line| split_mnemonic(line.text).0).collect();
    let known_to = |architecture: &Architecture| mnemonics.iter().filter(|it| architecture.has_mnemonic(it)).count();
    // Of equals, the last is taken, and the commonest come first.
    Architecture::all().rev().max_by_key(known_to).unwrap_or(Architecture::Unknown)
}

pub fn code_counts_of(assembly: &str) -> CodeCounts {
    let code = FinalCode::read(assembly, []);
    let mut code_counts = CodeCounts::default();
    code_counts.0[CodeCounts::FUNCTIONS] = code.functions.len() as i64;
    for instruction in code.functions.iter().flat_map(|function| &function.instructions) {
        let name = instruction.mnemonic();
        let is_plain_jump = instruction.control.transfer == Transfer::Direct && !instruction.control.is_conditional;
        code_counts.count(instruction.form(), is_plain_jump);
        code_counts.0[CodeCounts::CMOVS] += i64::from(name.starts_with("cmov"));
        code_counts.0[CodeCounts::BLENDS] += i64::from(name.contains("blend"));
    }
    let blocks = Lines::new(assembly).filter(|line| spelling::starts_block(line.text));
    code_counts.0[CodeCounts::BLOCKS] = blocks.count() as i64;
    code_counts
}

//! Parsers. Each keeps the text and indexes it with spans.

pub mod asm;
pub mod asm_lines;
mod attributes;
pub mod debug_info;
pub mod disassembly;
pub mod dumps;
pub mod final_code;
pub mod inlined_calls;
pub mod ir;
mod language;
pub mod loops;
pub mod mir;
pub mod producer;
pub mod profile;
pub mod run_line;
pub mod rustc_log;
pub mod source;
pub mod triple;

pub use language::{Language, is_header};

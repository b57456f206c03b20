//! LLVM IR, from release 9 to 22.
//!
//! A module is only indexed. A function is parsed on demand into a graph whose nodes keep their own
//! text, so that what no rewrite touches prints as the bytes that it was read from.

mod blocks;
mod data_layout;
mod graph;
mod initialisers;
mod layout;
mod lex;
mod link;
mod lists;
mod module;
mod names;
mod node;
mod op;
mod operands;
pub mod outline;
mod parse;
mod parses;
mod paths;
mod print;
mod slice;
mod slots;
pub mod steps;
mod surgery;
mod wide;

pub use blocks::{Blocks, label_named, labels, labels_in, phi_entries};
pub use graph::Graph;
pub use initialisers::{constant_bytes, without_initialisers};
pub use lex::{
    atoms, call_arguments, fields, has_word, inside, is_division, last_number, number_after, split_metadata, split_type,
};
pub use module::Module;
pub use node::{Id, Val};
pub use op::Op;
pub use operands::Operand;
pub use parses::Parses;
pub use paths::ForwardPaths;
pub use slice::Uses;

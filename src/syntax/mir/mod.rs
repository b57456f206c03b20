//! Machine IR, as `llc` writes it or as people write it for tests.
//!
//! It is read line by line and not as YAML, so that MIR which `llc` cannot read back still opens.

mod body;
mod brief;
mod embedded_ir;
mod listing;
mod module;
pub mod operands;
mod scan;
mod successors;

pub use body::{Block, Body, Instruction};
pub use brief::brief;
pub use listing::{block_key, list_block, listing};
pub use module::{Module, mend_for_llc};
pub use successors::{Edges, successor_list};

//! What LLVM knows about each target, as data generated from real releases.

mod costs;
mod opcode_flags;
mod table;

pub use opcode_flags::Flags;
pub use table::{AMDGPU, Facts, Opcode, Processor, Table};
pub use costs::CostColumn;

//! Following a secret through the optimised IR, to the jumps of the final code that depend on it.
//!
//! `code`, `pointers` and `graph` describe one function, and sum it up for its callers. `spread` then walks those
//! graphs from each secret. Whatever is not known counts as depending on it, or as unchecked.

mod bounds;
mod code;
mod declaration;
mod declared;
mod graph;
mod inlined;
mod interval;
mod memory;
mod module;
mod names;
mod patch;
mod pointers;
mod program;
mod sinks;
mod spread;
mod summary;
mod verdict;

pub use declaration::{Declarations, Named, Public};
pub use module::Unit;
pub use patch::{PatchSearch, SecretPatch};
pub use verdict::{Leak, SecretVerdict, check};

//! The releases of LLVM that are modelled.

/// An LLVM major version.
pub type Release = u8;

pub const OLDEST_RELEASE: Release = 9;
pub const NEWEST_RELEASE: Release = 22;

//! How the search for a patch that stops leaks has ended.

use crate::compile::remedy::Rewrite;

pub enum PatchSearch {
    Found(SecretPatch),
    /// So many barriers were tried.
    Failed {
        tries: usize,
    },
}

/// A patch that the user's own command has compiled.
pub struct SecretPatch {
    pub rewrite: Rewrite,
    pub leaks_before: usize,
    pub leaks_after: usize,
    pub unchecked_after: usize,
}

//! A function's name, and the ways in which it is spelt.

use std::borrow::{Borrow, Cow};
use std::fmt;
use std::ops::Deref;

use serde::{Deserialize, Serialize};

use crate::text::{demangle, unmarked};

/// From 21 on, clang puts the body of an OpenCL kernel in a second function with this prefix, which can be called.
const KERNEL_BODY: &str = "__clang_ocl_kern_imp_";

/// As LLVM holds it, and its log prints it: mangled, and with no escapes.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Symbol(String);

/// Whether a symbol is that of the second function that clang makes for an OpenCL kernel.
pub fn is_kernel_body(symbol: &str) -> bool {
    symbol.starts_with(KERNEL_BODY)
}

/// The symbol of the function that its author wrote: for a kernel's body, that of the kernel.
pub fn as_written(symbol: &str) -> &str {
    symbol.strip_prefix(KERNEL_BODY).unwrap_or(symbol)
}

/// Without the numbers that tell apart the local functions of a link, as in `f.3` and `f.llvm.8812`.
pub fn base_name(symbol: &str) -> &str {
    match symbol.rsplit_once('.') {
        Some((base, number)) if !number.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit()) => {
            base_name(base.strip_suffix(".llvm").unwrap_or(base))
        }
        _ => symbol,
    }
}

impl Symbol {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn is_kernel_body(&self) -> bool {
        is_kernel_body(&self.0)
    }

    pub fn as_written(&self) -> &str {
        as_written(&self.0)
    }

    /// As the assembly, JSON and baselines spell it.
    pub fn linker_name(&self) -> &str {
        unmarked(&self.0)
    }

    /// As the source spells it.
    pub fn demangled(&self) -> Cow<'_, str> {
        demangle(self.as_written())
    }
}

impl From<String> for Symbol {
    fn from(symbol: String) -> Self {
        Self(symbol)
    }
}

impl From<&str> for Symbol {
    fn from(symbol: &str) -> Self {
        Self(symbol.into())
    }
}

impl Deref for Symbol {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl Borrow<str> for Symbol {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Symbol {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

//! The second function that clang makes for an OpenCL kernel.

/// From 21 on, clang puts the body of an OpenCL kernel in a twin of this name, which can be called.
const TWIN: &str = "__clang_ocl_kern_imp_";

pub fn is_twin(symbol: &str) -> bool {
    symbol.starts_with(TWIN)
}

/// The function's name as its author knows it.
pub fn without_twin(symbol: &str) -> &str {
    symbol.strip_prefix(TWIN).unwrap_or(symbol)
}

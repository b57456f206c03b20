//! The languages that a compiler is run on.

use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Language {
    C,
    OpenCl,
    Hip,
    Rust,
    /// Text or bitcode, for the back end alone.
    Ir,
}

impl Language {
    pub fn of(path: &Path) -> Option<Self> {
        Some(match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "c" | "cc" | "cp" | "cpp" | "cxx" | "c++" | "i" | "ii" | "h" | "hh" | "hpp" | "hxx" | "h++" => Self::C,
            "cppm" | "ccm" | "cxxm" | "c++m" | "ixx" => Self::C,
            "cl" | "clcpp" => Self::OpenCl,
            "hip" | "cu" | "cuh" => Self::Hip,
            "rs" => Self::Rust,
            "bc" => Self::Ir,
            _ => return None,
        })
    }
}

/// Whether a file of the C family is one that others include.
pub fn is_header(path: &Path) -> bool {
    const HEADERS: [&str; 11] = ["h", "hh", "hpp", "hxx", "h++", "cuh", "inc", "inl", "ipp", "tcc", "def"];
    path.extension().is_some_and(|extension| HEADERS.iter().any(|header| extension.eq_ignore_ascii_case(header)))
}

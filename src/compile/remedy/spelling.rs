//! Where in a build a remedy's flags go.

use serde::{Deserialize, Serialize};

/// How the options start that only LLVM's back end reads.
const BACK_END_OPTIONS: [&str; 12] = [
    "-x86-",
    "-aarch64-",
    "-amdgpu-",
    "-riscv-",
    "-disable-cgp",
    "-disable-early",
    "-disable-partial-libcall",
    "-disable-select-optimize",
    "-disable-tail",
    "-jump-is-expensive",
    "-max-loads",
    "-tail-dup",
];

/// One that has a line of its own for flags.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum BuildTool {
    CMake,
    Meson,
    Cargo,
}

pub fn is_for_the_link(flag: &str) -> bool {
    flag.starts_with("-Wl,")
}

/// With link-time optimisation, such an option does nothing to a compile.
pub fn is_of_the_back_end(option: &str) -> bool {
    BACK_END_OPTIONS.iter().any(|start| option.starts_with(start))
}

/// The flags that bring an option to LLVM in a build of clang's with link-time optimisation.
pub fn flags_through_a_link(option: &str, is_lld: bool) -> Vec<String> {
    let for_the_link = if is_lld { format!("-Wl,-mllvm,{option}") } else { format!("-Wl,-plugin-opt={option}") };
    if is_of_the_back_end(option) { vec![for_the_link] } else { vec!["-mllvm".into(), option.into(), for_the_link] }
}

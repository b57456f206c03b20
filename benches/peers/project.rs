//! Whole projects, built by CMake, beside their own compile.

use std::path::Path;
use std::time::Instant;

use crate::corpus;
use crate::measure::{Goal, memory_within, print_row, usage};
use crate::support::{BINARY, Sandbox, cmake, llvm_folder};

const LISTS: &str = "cmake_minimum_required(VERSION 3.16)
project(library C)
file(GLOB sources *.c)
add_library(library OBJECT ${sources})
target_compile_definitions(library PRIVATE HAVE_UNISTD_H)
";

/// A copy of the files that stand in `sources` itself, with a build folder.
fn configure(sources: &Path) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.copy_files(sources, "project");
    sandbox.write("project/CMakeLists.txt", LISTS);
    cmake(&sandbox, &[&format!("-DCMAKE_C_COMPILER={}/clang", llvm_folder(22))]);
    sandbox
}

fn measure(name: &str, sources: &Path, largest: &str) {
    let sandbox = configure(sources);
    let path = |name: &str| sandbox.path(name).display().to_string();
    let branches = |subject: &str, cache: &str| {
        usage(&["env", &format!("XDG_CACHE_HOME={}", path(cache)), BINARY, "branches", &path(subject)])
    };
    let build = usage(&["cmake", "--build", &path("project/build")]);
    let alone = branches(&format!("project/{largest}"), "other-cache");
    let start = Instant::now();
    let whole = branches("project", "cache");
    let wall = start.elapsed();
    let cores = std::thread::available_parallelism().unwrap().get() as f64;
    print_row(
        (&format!("its build, {name}"), build.processor_time),
        ("`branches .`", whole.processor_time),
        Goal::AtMost(3.0),
        Some(memory_within(whole.peak_kilobytes, 1.25 * alone.peak_kilobytes)),
    );
    let on_the_clock = format!("`branches .` on the clock, {name}");
    print_row((&on_the_clock, wall), ("its processor time", whole.processor_time), Goal::AtLeast(0.85 * cores), None);
}

pub fn run() {
    measure("zlib", &corpus::zlib(), "deflate.c");
    measure("Lua", &corpus::lua(), "lvm.c");
}

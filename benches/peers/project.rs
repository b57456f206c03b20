//! Whole projects, built by CMake, beside their own compile.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use crate::corpus;
use crate::measure::{Goal, memory_within, print_row, usage};
use crate::support::{self, BINARY, Sandbox, llvm_folder};

const LISTS: &str = "cmake_minimum_required(VERSION 3.16)
project(library C)
file(GLOB sources *.c)
add_library(library OBJECT ${sources})
target_compile_definitions(library PRIVATE HAVE_UNISTD_H)
";

/// A copy of the files that stand in `sources` itself, with a build folder.
fn configure(sources: &Path) -> Sandbox {
    let sandbox = Sandbox::with("project/CMakeLists.txt", LISTS);
    for path in fs::read_dir(sources).unwrap().map(|entry| entry.unwrap().path()) {
        if path.extension().is_some_and(|extension| extension == "c" || extension == "h") {
            sandbox.write(&format!("project/{}", path.file_name().unwrap().display()), fs::read(&path).unwrap());
        }
    }
    let compiler = format!("-DCMAKE_C_COMPILER={}/clang", llvm_folder(22));
    let options = ["-S.", "-Bbuild", "-DCMAKE_BUILD_TYPE=Release", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", &compiler];
    support::run(Command::new("cmake").args(options).current_dir(sandbox.path("project")), "").ok();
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

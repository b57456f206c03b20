//! Real code, compiled from installed packages and kept in the build folder.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::{Sandbox, llvm, run};

fn cached(name: &str, make: impl FnOnce() -> String) -> PathBuf {
    let path = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name);
    if !path.exists() {
        let draft = tempfile::NamedTempFile::new_in(path.parent().unwrap()).unwrap();
        std::fs::write(&draft, make()).unwrap();
        draft.persist(&path).unwrap();
    }
    path
}

/// The folder of a crate, which may carry a C project's source. Cargo fetches it, and builds nothing.
pub fn bundled_by(name: &str, version: &str) -> PathBuf {
    let manifest = format!("[package]\nname = \"user\"\nedition = \"2024\"\n[dependencies]\n{name} = \"={version}\"\n");
    let user = Sandbox::with("Cargo.toml", manifest);
    user.write("src/lib.rs", "");
    let metadata = run(Command::new("cargo").args(["metadata", "--format-version=1"]).current_dir(user.path("")), "");
    let metadata: serde_json::Value = serde_json::from_str(&metadata.ok()).unwrap();
    let package = metadata["packages"].as_array().unwrap().iter().find(|package| package["name"] == name).unwrap();
    PathBuf::from(package["manifest_path"].as_str().unwrap()).with_file_name("")
}

fn disassembled(package: &str, name: &str) -> String {
    let files = run(Command::new("dpkg-query").args(["-L", package]), "").ok();
    let bitcode = files.lines().find(|path| path.ends_with(&format!("/{name}.bc"))).unwrap();
    llvm("llvm-dis", 22, &[bitcode, "-o", "-"], "").ok()
}

/// Its scalar functions that branch. `llc` takes time quadratic in a module's size to print it as MIR.
fn libclc() -> String {
    let hide_unless_wanted = |function: &str| {
        let name = function.split_once('@').and_then(|(_, rest)| rest.split_once('(')).map_or("", |(name, _)| name);
        let is_wanted = !name.contains("Dv") && [" br i1 ", " switch "].iter().any(|word| function.contains(word));
        match function.strip_prefix("hidden ") {
            Some(rest) if !is_wanted => format!("internal {rest}"),
            _ => function.into(),
        }
    };
    let parts: Vec<_> =
        disassembled("libclc-22", "amdgcn-amd-amdhsa").split("\ndefine ").map(hide_unless_wanted).collect();
    llvm("opt", 22, &["-passes=globaldce", "-S"], &parts.join("\ndefine ")).ok()
}

/// `libclc`; or ROCm's `ocml` or `ockl`, optimised for gfx90a with every function kept.
pub fn device_library_ir(library: &str) -> PathBuf {
    cached(&format!("{library}.ll"), || {
        if library == "libclc" {
            return libclc();
        }
        let settings = [("ISA_version", 9010), ("wavefrontsize64", 1), ("ABI_version", 500)];
        let mend = |line: &str| match line.strip_prefix("@__oclc_").and_then(|rest| rest.split_once(" = external ")) {
            Some((name, kind)) => {
                let value = settings.iter().find(|setting| setting.0 == name).map_or(0, |setting| setting.1);
                format!("@__oclc_{name} = internal {} {value}\n", kind.split(',').next().unwrap())
            }
            // The back end has no native f64 functions, so those stay free to be dropped.
            None if line.starts_with("define") && line.contains("_native_") && line.contains("_f64(") => {
                format!("{line}\n")
            }
            None => format!("{}\n", line.replacen("define linkonce_odr ", "define ", 1)),
        };
        let ir: String = disassembled("rocm-device-libs", library).lines().map(mend).collect();
        llvm("opt", 22, &["-passes=default<O2>,name-anon-globals", "-mcpu=gfx90a", "-S"], &ir).ok()
    })
}

/// The same library, stopped before a pass of the back end.
pub fn device_library_mir(library: &str, pass: &str) -> PathBuf {
    cached(&format!("{library}-{pass}.mir"), || {
        let (ir, stop) = (device_library_ir(library), format!("-stop-before={pass}"));
        let mir = llvm("llc", 22, &["-mcpu=gfx90a", &stop, ir.to_str().unwrap(), "-o", "-"], "").ok();
        // llc cannot read back this field, nor a function with a trap after its return.
        let readable = mir
            .split_inclusive("\n...\n")
            .filter(|document| !document.trim_end_matches(['.', ' ', '\n']).ends_with("S_TRAP 2"));
        readable
            .flat_map(|document| document.split_inclusive('\n'))
            .filter(|line| !line.contains("scavengeFI:"))
            .collect()
    })
}

/// The module before each SimplifyCFG run of the -O2 pipeline, taken through the pipeline cut there.
fn before_each_run(name: &str, unoptimised: impl FnOnce() -> String) -> Vec<PathBuf> {
    let start = cached(&format!("{name}.ll"), unoptimised);
    let pipeline = llvm("opt", 22, &["-passes=default<O2>", "-print-pipeline-passes", "-disable-output"], "").ok();
    let cut = |(run, (at, _)): (usize, (usize, &str))| {
        let head = pipeline[..at].trim_end_matches(',');
        let passes = format!("-passes={head}{}", ")".repeat(head.matches('(').count() - head.matches(')').count()));
        cached(&format!("{name}-{}.ll", run + 1), || {
            llvm("opt", 22, &[&passes, "-S", start.to_str().unwrap()], "").ok()
        })
    };
    pipeline.match_indices("simplifycfg<").enumerate().map(cut).collect()
}

/// From Debian's libstb-dev, for x86-64.
pub fn stb_image_before_simplifycfg() -> Vec<PathBuf> {
    let user = Sandbox::with("stb_image.c", "#define STB_IMAGE_IMPLEMENTATION\n#include <stb/stb_image.h>\n");
    clang_before_simplifycfg(&user.path("stb_image.c"))
}

/// The front end's IR of a C or C++ file, before each run.
pub fn clang_before_simplifycfg(file: &Path) -> Vec<PathBuf> {
    let flags = ["-O2", "-w", "-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm", file.to_str().unwrap(), "-o", "-"];
    let standard = if file.extension().unwrap() == "c" { "-std=gnu11" } else { "-std=c++20" };
    let compile = || llvm("clang", 22, &[&flags[..], &[standard]].concat(), "").ok();
    before_each_run(file.file_stem().unwrap().to_str().unwrap(), compile)
}

/// Of a crate that needs no others. rustc's LLVM must be 22 or older.
pub fn rust_before_simplifycfg(name: &str, version: &str, edition: &str, features: &[&str]) -> Vec<PathBuf> {
    before_each_run(name, || {
        let mut rustc = Command::new("rustc");
        rustc.args(["--crate-type=lib", "-Copt-level=2", "-Cno-prepopulate-passes", "-Ccodegen-units=1"]);
        rustc.args(features.iter().map(|feature| format!("--cfg=feature=\"{feature}\"")));
        rustc.args(["--cap-lints=allow", "--emit=llvm-ir", "-o", "-", "--edition", edition]);
        run(rustc.arg(bundled_by(name, version).join("src/lib.rs")), "").ok()
    })
}

pub fn zlib() -> PathBuf {
    bundled_by("libz-sys", "1.1.33").join("src/zlib")
}

pub fn lua() -> PathBuf {
    bundled_by("lua-src", "551.1.1").join("lua-5.4.9")
}

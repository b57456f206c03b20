//! Real code, compiled from installed packages and kept in the build folder.

use std::path::PathBuf;

use crate::support::{llvm, project};

fn cached(name: &str, make: impl FnOnce() -> String) -> PathBuf {
    let path = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name);
    if !path.exists() {
        let draft = tempfile::NamedTempFile::new_in(path.parent().unwrap()).unwrap();
        std::fs::write(&draft, make()).unwrap();
        draft.persist(&path).unwrap();
    }
    path
}

/// One of ROCm's device libraries, `ocml` or `ockl`, optimised for gfx90a with every function kept.
pub fn device_library_ir(library: &str) -> PathBuf {
    cached(&format!("{library}.ll"), || {
        let mut list = std::process::Command::new("dpkg-query");
        let files = crate::support::run(list.args(["-L", "rocm-device-libs"]).current_dir(project("")), "").ok();
        let bitcode = files.lines().find(|path| path.ends_with(&format!("/{library}.bc"))).unwrap();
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
        let ir: String = llvm("llvm-dis", 22, &[bitcode, "-o", "-"], "").ok().lines().map(mend).collect();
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

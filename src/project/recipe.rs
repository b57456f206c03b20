//! How one file is compiled: in which language, with which flags, from which folder.

use std::path::{Path, PathBuf};

use super::{database, failure};
use crate::syntax::Language;
use crate::text::Diagnostic;

const DEFAULT_GPU: &str = "gfx90a";

/// These choose what is written, and where. Each takes a value.
const OUTPUTS_WITH_VALUE: [&str; 7] = ["-o", "-MF", "-MT", "-MQ", "-MJ", "--emit", "--out-dir"];

const OUTPUTS: [&str; 11] = ["-c", "-S", "-E", "-M", "-MM", "-MD", "-MMD", "-MP", "-emit-llvm", "-fsyntax-only", "--"];

const OUTPUTS_WITH_JOINED_VALUE: [&str; 9] =
    ["-MF", "-MT", "-MQ", "-MJ", "-Wp,-MD,", "-Wp,-MMD,", "--emit=", "--out-dir=", "-ftime-trace"];

#[derive(Clone, Debug)]
pub struct Recipe {
    pub language: Language,
    /// As the compiler is to be given it.
    pub file: PathBuf,
    pub flags: Vec<String>,
    /// Where the compiler runs, if not in our own working folder.
    pub folder: Option<PathBuf>,
}

fn default_flags(language: Language, processor: Option<&str>) -> Vec<String> {
    let gpu = processor.unwrap_or(DEFAULT_GPU);
    let flags = match (language, processor) {
        (Language::Hip, _) => format!("-O2 -x hip --offload-arch={gpu} -nogpulib -nogpuinc"),
        (Language::OpenCl | Language::C, _)
            if gpu.starts_with("gfx") && (language == Language::OpenCl || processor.is_some()) =>
        {
            format!("-O2 -target amdgcn-amd-amdhsa -mcpu={gpu} -nogpulib")
        }
        (Language::Rust, Some(name)) => format!("-O -Ctarget-cpu={name}"),
        (Language::Rust, None) => "-O".into(),
        (Language::Ir, Some(name)) => format!("-mcpu={name}"),
        (Language::Ir, None) => String::new(),
        (_, Some(name)) => format!("-O2 -march={name}"),
        (_, None) => "-O2".into(),
    };
    flags.split_whitespace().map(Into::into).collect()
}

impl Recipe {
    /// With no flags `given`, they are the build's, or else our defaults for the `processor`.
    pub fn new(language: Language, file: &Path, given: &[String], processor: Option<&str>) -> Result<Self, Diagnostic> {
        let may_be_listed = given.is_empty() && !matches!(language, Language::Rust | Language::Ir);
        let listed = if may_be_listed { database::look_up(file)? } else { None };
        let (mut flags, folder) = match listed {
            Some((flags, folder)) => (without_outputs(&flags), Some(folder)),
            None if given.is_empty() => (default_flags(language, processor), None),
            None => (without_outputs(given), None),
        };
        let has = |part: &str| flags.iter().any(|flag| flag.contains(part));
        let is_hip = language == Language::Hip || flags.iter().any(|flag| flag.trim_start_matches("-x") == "hip");
        if is_hip && !has("-device-only") {
            flags.push("--cuda-device-only".into());
        } else if language == Language::Rust && !has("crate-type") {
            flags.push("--crate-type=lib".into());
        }
        if !flags.iter().any(|flag| flag.starts_with("-x")) {
            flags.extend(language_flags(file, &flags));
        }
        let mut file = PathBuf::from(file);
        if folder.is_some() || file.to_string_lossy().starts_with(['-', '@']) {
            file = std::path::absolute(&file).map_err(|error| failure(&file, "find it", &error))?;
        }
        Ok(Self { language, file, flags, folder })
    }

    /// A path that the compiler has printed, as it opens from our own working folder.
    pub fn resolve(&self, printed: &str) -> PathBuf {
        self.folder.as_deref().unwrap_or(Path::new("")).join(printed)
    }
}

/// Left to itself, clang would precompile a header, and take a name that it does not know for an object's.
fn language_flags(file: &Path, flags: &[String]) -> Vec<String> {
    let asks_for_cpp = flags.iter().any(|flag| flag.starts_with("-std") && flag.contains("++"));
    let language = match file.extension().and_then(|extension| extension.to_str()) {
        Some("h") if !asks_for_cpp => "c",
        Some("h" | "H" | "hh" | "hpp" | "hxx" | "h++" | "HH" | "HPP" | "HXX" | "Cpp") => "c++",
        Some("CL") => "cl",
        Some("cuh" | "CU" | "HIP") => "hip",
        _ => return Vec::new(),
    };
    vec!["-x".into(), language.into()]
}

fn without_outputs(flags: &[String]) -> Vec<String> {
    let mut kept = Vec::new();
    let mut flags = flags.iter();
    while let Some(flag) = flags.next() {
        if OUTPUTS_WITH_VALUE.contains(&flag.as_str()) {
            flags.next();
            continue;
        }
        // What is passed on to another program is a value, whatever it looks like.
        if ["-Xclang", "-mllvm"].contains(&flag.as_str()) {
            let value = flags.next().filter(|value| !OUTPUTS.contains(&value.as_str()));
            kept.extend(value.into_iter().flat_map(|value| [flag.clone(), value.clone()]));
            continue;
        }
        let is_output = OUTPUTS.contains(&flag.as_str())
            || OUTPUTS_WITH_JOINED_VALUE.iter().any(|start| flag.starts_with(start))
            || flag.contains("save-temps");
        if !is_output {
            kept.push(flag.clone());
        }
    }
    kept
}

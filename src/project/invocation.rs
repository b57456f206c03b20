//! How one file is compiled: in which language, with which flags, from which folder.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::cargo::Crate;
use super::command::{Asked, BuildCommand, OtherCompiler, Substitution, other_compilers};
use super::copy::FolderCopy;
use super::database::Entry;
use super::failure;
use super::flag_files::with_flag_files;
use super::outputs::without_outputs;
use super::program::Program;
use crate::syntax::Language;
use crate::text::Diagnostic;
use crate::toolchain::{Cancel, Toolchain};

const DEFAULT_GPU: &str = "gfx90a";

const DEVICE_FLAGS: [&str; 3] = ["--offload-arch=", "--cuda-gpu-arch=", "--amdgpu-target="];

const OUTSIDE_BUILD: &str = "The project's build does not compile this file, so it is compiled by itself.";

/// The newest that takes `#[no_mangle]` as most code writes it.
const DEFAULT_EDITION: &str = "--edition=2021";

#[derive(Clone, Debug)]
pub struct Invocation {
    pub language: Language,
    /// As the compiler is to be given it.
    pub file: PathBuf,
    pub flags: Vec<String>,
    /// Where the compiler runs, if not in our own working folder.
    pub folder: Option<PathBuf>,
    /// The build's own, if it is installed.
    pub clang: Option<Toolchain>,
    /// The build's own, after the programs that it is run through.
    pub rustc: Vec<PathBuf>,
    pub environment: Vec<(String, String)>,
    pub substitution: Option<Substitution>,
    pub other_compilers: Vec<OtherCompiler>,
    /// The oldest Rust that the crate promises to work with, as 88 for 1.88.
    pub oldest_rust: Option<u32>,
    /// As Cargo compiles it, where this is that crate as one codegen unit.
    pub krate: Option<Crate>,
    /// The program that its code goes into.
    pub program: Option<Arc<Program>>,
    /// The compile reads this copy of the user's files.
    pub copy: Option<Arc<FolderCopy>>,
    /// The build has link-time optimisation, and this compile does not.
    pub omits_lto: bool,
    /// The file lies in a project whose build does not compile it.
    pub is_outside_build: bool,
    /// For HIP: the user's own flags, which compile the host's code too.
    pub flags_with_host: Option<Vec<String>>,
    /// The GPUs that the user's command builds for, if it names several.
    pub devices: Vec<String>,
    /// How the real build may differ, as sentences.
    pub notes: Vec<String>,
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

impl Invocation {
    fn new(language: Language, file: PathBuf, flags: &[String], folder: Option<PathBuf>) -> Self {
        let mut flags = without_outputs(flags);
        let has = |part: &str| flags.iter().any(|flag| flag.contains(part));
        let is_hip = language == Language::Hip || flags.iter().any(|flag| flag.trim_start_matches("-x") == "hip");
        let mut flags_with_host = None;
        if is_hip && !has("-device-only") && !has("-host-only") {
            // Without HIP's headers, the host has no way to launch a kernel.
            if !has("-nogpuinc") {
                flags_with_host = Some(flags.clone());
            }
            flags.push("--cuda-device-only".into());
        } else if language == Language::Rust && !has("crate-type") {
            flags.push("--crate-type=lib".into());
        }
        // clang would first precompile a module, and the code is the same without that.
        for flag in flags.iter_mut().filter(|flag| flag.ends_with("c++-module")) {
            *flag = flag.replace("c++-module", "c++");
        }
        if !flags.iter().any(|flag| flag.starts_with("-x")) {
            flags.extend(language_flags(&file, &flags));
        }
        Self {
            language,
            file,
            flags,
            folder,
            clang: None,
            rustc: vec!["rustc".into()],
            environment: Vec::new(),
            substitution: None,
            other_compilers: Vec::new(),
            oldest_rust: None,
            krate: None,
            program: None,
            copy: None,
            omits_lto: false,
            is_outside_build: false,
            flags_with_host,
            devices: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// For a file of no build. With no flags given, they are our defaults for the processor.
    pub(super) fn alone(language: Language, file: &Path, asked: &Asked<'_>) -> Result<Self, Diagnostic> {
        let mut flags = match language {
            _ if asked.flags.is_empty() => default_flags(language, asked.processor),
            Language::Rust => asked.flags.into(),
            _ => with_flag_files(asked.flags, Path::new(""))?,
        };
        if language == Language::Rust
            && !flags.iter().any(|flag| flag.starts_with("--edition") || flag.starts_with('@'))
        {
            flags.push(DEFAULT_EDITION.into());
        }
        let mut file = PathBuf::from(file);
        if file.to_string_lossy().starts_with(['-', '@']) {
            file = std::path::absolute(&file).map_err(|error| failure(&file, "find it", &error))?;
        }
        Ok(Self::new(language, file, &flags, None))
    }

    pub fn of_program(file: &Path) -> Self {
        Self::new(Language::C, file.into(), &[], None)
    }

    pub(super) fn outside_the_build(mut self) -> Self {
        self.notes.push(OUTSIDE_BUILD.into());
        Self { is_outside_build: true, ..self }
    }

    pub fn of_entry(language: Language, entry: &Entry, asked: &Asked<'_>, cancel: &Cancel) -> Result<Self, Diagnostic> {
        let BuildCommand { clang, flags, environment, substitution } = BuildCommand::new(entry, asked, cancel)?;
        // A build folder that has been cleaned away is no reason to give up on a command with absolute paths.
        let folder = entry.folder.ancestors().find(|folder| folder.is_dir()).map(PathBuf::from);
        let other_compilers = other_compilers(entry, asked, cancel)?;
        Ok(Self {
            clang,
            environment,
            substitution,
            other_compilers,
            ..Self::new(language, entry.file.clone(), &flags, folder)
        })
    }

    /// rustc writes one assembly only for one codegen unit, and the link's work is not this crate's.
    pub fn of_crate(krate: Crate, more: &[String]) -> Self {
        let mut flags = Vec::new();
        let mut words = krate.flags.iter().chain(more);
        while let Some(word) = words.next() {
            flags.push(if word == "-C" {
                format!("-C{}", words.next().map_or("", String::as_str))
            } else {
                word.clone()
            });
        }
        let is_lto = |flag: &String| flag == "-Clinker-plugin-lto" || flag.starts_with("-Clto") && flag != "-Clto=off";
        let is_the_builds = |flag: &String| {
            ["-Ccodegen-units", "-Cincremental", "-Cextra-filename", "--verbose"].iter().any(|it| flag.starts_with(it))
        };
        flags.retain(|flag| !is_lto(flag) && !is_the_builds(flag));
        flags.push("-Ccodegen-units=1".into());
        if krate.is_a_program() && !flags.iter().any(|flag| flag == "--crate-type") {
            flags.push("--crate-type=bin".into());
        }
        Self {
            rustc: krate.wrappers.iter().chain([&krate.rustc]).cloned().collect(),
            environment: krate.environment.clone(),
            oldest_rust: krate.oldest_rust,
            krate: Some(krate.clone()),
            ..Self::new(Language::Rust, krate.root, &flags, Some(krate.folder))
        }
    }

    /// Without the one that hides from the program that it is built in a copy.
    pub fn users_flags(&self) -> Vec<String> {
        let ours = self.copy.as_ref().map(|copy| copy.prefix_map());
        self.flags.iter().filter(|flag| Some(*flag) != ours.as_ref()).cloned().collect()
    }

    /// Whether other crates are compiled against it, and make their own copies of its small functions.
    pub fn is_a_rust_library(&self) -> bool {
        let is_library = |flag: &String| {
            flag.trim_start_matches("--crate-type=").split(',').any(|kind| ["lib", "rlib", "dylib"].contains(&kind))
        };
        self.language == Language::Rust && self.flags.iter().any(is_library)
    }

    /// One compile makes one GPU's code: that of `processor`, or else the first that the flags name.
    pub(super) fn for_one_device(mut self, processor: Option<&str>) -> Result<Self, Diagnostic> {
        let list = |flag: &str| DEVICE_FLAGS.iter().find_map(|start| flag.strip_prefix(start)).map(String::from);
        let lists: Vec<_> = self.flags.iter().filter_map(|flag| list(flag)).collect();
        let mut devices = Vec::<&str>::new();
        for device in lists.iter().flat_map(|list| list.split(',')) {
            if !devices.contains(&device) {
                devices.push(device);
            }
        }
        let Some(first) = devices.first() else { return Ok(self) };
        // A name may be followed by features, as in gfx90a:xnack-.
        let bare = |device: &str| device.split(':').next().unwrap_or(device).to_string();
        let names: Vec<_> = devices.iter().map(|device| bare(device)).collect();
        let listed = |wanted: &str| devices.iter().find(|device| bare(device) == bare(wanted));
        let chosen = match processor.map(|wanted| (wanted, listed(wanted))) {
            Some((_, Some(device))) => device,
            Some(_) if devices.len() > 1 => {
                let cause = format!("--mcpu must be one that its command builds for: {}", names.join(", "));
                return Err(Diagnostic::new(&self.file.to_string_lossy(), cause));
            }
            Some((wanted, None)) => wanted,
            None => first,
        };
        if devices.len() > 1 {
            let note =
                format!("Its command builds for {}. This is {chosen}; --mcpu picks another.", names.join(" and "));
            if processor.is_none() {
                self.notes.push(note);
            }
            self.devices = names;
            self.devices.dedup();
        }
        self.flags.retain(|flag| list(flag).is_none());
        self.flags.push(format!("--offload-arch={chosen}"));
        Ok(self)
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
        Some("cppm" | "ccm" | "cxxm" | "c++m" | "ixx") => "c++",
        Some("CL") => "cl",
        Some("cuh" | "CU" | "HIP") => "hip",
        _ => return Vec::new(),
    };
    vec!["-x".into(), language.into()]
}

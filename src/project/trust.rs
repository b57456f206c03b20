//! Keeping a compilation database from running its project's programs, when the user has only opened a file.

use std::fs::File;
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use crate::syntax::Language;

/// These change what the compiler reads or writes, and start nothing.
const HARMLESS_VARIABLES: [&str; 11] = [
    "CPATH",
    "C_INCLUDE_PATH",
    "CPLUS_INCLUDE_PATH",
    "SDKROOT",
    "SOURCE_DATE_EPOCH",
    "MACOSX_DEPLOYMENT_TARGET",
    "LANG",
    "LC_",
    "CCACHE_",
    "SCCACHE_",
    "DISTCC_",
];

/// Each names a folder in which the driver looks for programs or for more flags.
const PROGRAM_FOLDER_FLAGS: [&str; 10] = [
    "-B",
    "--prefix",
    "--config-user-dir",
    "--config-system-dir",
    "-ccc-install-dir",
    "--gcc-toolchain",
    "--gcc-install-dir",
    "--rocm-path",
    "--hip-path",
    "--cuda-path",
];

/// ELF, and Mach-O for one architecture or several.
const LIBRARY_MARKS: [&[u8]; 3] = [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"];

/// A project whose programs must not run.
pub struct Untrusted<'a> {
    /// With no link in it.
    pub project: &'a Path,
    /// Where its command runs.
    pub folder: &'a Path,
}

impl Untrusted<'_> {
    /// Whether the command would find this inside the project. A relative path is taken to lie there.
    fn holds(&self, named: &str) -> bool {
        let path = Path::new(named);
        let Ok(real) = self.folder.join(path).canonicalize() else { return false };
        path.is_relative() || path.starts_with(self.project) || real.starts_with(self.project)
    }

    /// `found` is the program that `word` stands for. One that the user has on PATH is theirs, wherever it lies.
    pub fn holds_program(&self, word: &str, found: &Path) -> bool {
        let is_named_by_its_path = word.contains('/') && self.folder.join(word) == found;
        is_named_by_its_path && self.holds(word)
    }

    pub fn first_unsafe_variable<'v>(&self, environment: &'v [(String, String)]) -> Option<&'v str> {
        let is_harmless = |name: &str| HARMLESS_VARIABLES.iter().any(|start| name.starts_with(start));
        environment.iter().map(|(name, _)| name.as_str()).find(|name| !is_harmless(name))
    }

    /// The first flag that would have the compiler load or start something from the project.
    pub fn first_unsafe_flag<'f>(&self, flags: &'f [String]) -> Option<&'f str> {
        let has_outside_assembler = flags.iter().any(|flag| flag.ends_with("no-integrated-as"));
        let names_program_folder = |at: usize| {
            let sysroot = if has_outside_assembler { &["--sysroot"][..] } else { &[] };
            let mut options = PROGRAM_FOLDER_FLAGS.iter().chain(sysroot);
            match options.find_map(|option| flags[at].strip_prefix(option)) {
                Some("") => flags.get(at + 1).is_some_and(|folder| self.holds(folder)),
                Some(value) => self.holds(value.trim_start_matches('=')),
                None => false,
            }
        };
        let is_unsafe = |&at: &usize| {
            let flag = &flags[at];
            let hides_flags = flag.split(['=', ',']).any(|part| part.starts_with('@')) && !flag.starts_with("-D");
            names_program_folder(at)
                || hides_flags
                || flag.contains("exec-on-ir-change")
                || paths_in(flag).any(|path| self.holds(path) && is_program(&self.folder.join(path)))
        };
        (0..flags.len()).find(is_unsafe).map(|at| flags[at].as_str())
    }
}

/// Whatever in a flag may be a path: all of it, or any run of the parts that its signs divide it into.
pub fn paths_in(flag: &str) -> impl Iterator<Item = &str> {
    const SIGNS: [char; 3] = ['=', ',', ' '];
    const MOST_PARTS: usize = 16;
    let starts = [0].into_iter().chain(flag.match_indices(SIGNS).map(|(at, _)| at + 1));
    starts.flat_map(move |start| {
        let rest = &flag[start..];
        rest.match_indices(SIGNS).take(MOST_PARTS).map(|(end, _)| &rest[..end]).chain([rest])
    })
}

/// An executable, a script or a plug-in.
fn is_program(path: &Path) -> bool {
    let Some(about) = path.metadata().ok().filter(|about| about.is_file()) else { return false };
    let mut start = [0; 4];
    if File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_err() {
        return false;
    }
    // Some checkouts mark every file as executable.
    let is_script =
        about.permissions().mode() & 0o111 != 0 && (Language::of(path).is_none() || start.starts_with(b"#!"));
    is_script || LIBRARY_MARKS.contains(&start.as_slice())
}

/// The project of a database that was found by looking in `folder`: its repository, or else that folder.
pub fn project_around(folder: &Path) -> PathBuf {
    let real = folder.canonicalize().unwrap_or_else(|_| folder.into());
    real.ancestors().find(|above| above.join(".git").exists()).unwrap_or(&real).into()
}

//! Running Cargo's commands again, with their outputs elsewhere.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use rayon::prelude::*;

use crate::compile::remedy::is_of_the_back_end;
use crate::driver::compiler::Change;
use crate::project::{BuildHome, Crate, FileStamp, failure};
use crate::text::Diagnostic;
use crate::toolchain::{Cancel, execute};

/// These keep each module's IR, its names, its lines, and each function that is the same as another.
const FOR_FOLLOWING: [&str; 4] =
    ["-Csave-temps", "-Zfewer-names=no", "-Cdebuginfo=line-tables-only", "-Zmerge-functions=disabled"];

/// rustc spells symbols in another way once it is allowed the options above.
const LEGACY_SYMBOLS: [&str; 2] = ["-Zunstable-options", "-Csymbol-mangling-version=legacy"];

/// The back end's choices depend on the order of each value's uses, which bitcode loses. So each module is printed with
/// that order after the optimiser's last pass, as LLVM can from release 22 on.
const PRINTING: &str = "-Cllvm-args=-preserve-ll-uselistorder=true -print-after=rel-lookup-table-converter";

/// The folder among a crate's outputs that has those modules.
pub const PRINTED: &str = "printed";

#[derive(Clone, Copy)]
pub enum Purpose<'h> {
    Shipping,
    /// The libraries that no change bears on are kept in this home.
    Following(Option<&'h BuildHome>),
}

/// Where a crate's outputs are.
#[derive(Clone)]
struct Outputs {
    /// None for those of the user's own build.
    folder: Option<PathBuf>,
    is_changed: bool,
}

/// What following depends on, of the build's rustc.
#[derive(Default)]
struct Abilities {
    has_legacy_symbols: bool,
    prints_the_order_of_uses: bool,
}

struct Replay<'a> {
    crates: &'a [Crate],
    change: &'a Change,
    purpose: Purpose<'a>,
    scratch: &'a Path,
    cancel: &'a Cancel,
    rustc: Abilities,
    /// By each crate's position.
    done: BTreeMap<usize, Outputs>,
}

pub(super) fn rebuild(
    crates: &[Crate],
    change: &Change,
    scratch: &Path,
    cancel: &Cancel,
) -> Result<PathBuf, Diagnostic> {
    let folders = recompile(crates, change, Purpose::Shipping, scratch, cancel)?;
    let (Some(last), Some(Some(folder))) = (crates.last(), folders.last()) else {
        unreachable!("the last is compiled")
    };
    let extension = if last.is_a_program() { None } else { last.output.as_deref().and_then(Path::extension) };
    Ok(match extension {
        Some(extension) => folder.join(format!("lib{}", last.stem())).with_extension(extension),
        None => folder.join(last.stem()),
    })
}

/// For each crate, the folder of its new outputs, if it has any. The last always has.
pub fn recompile(
    crates: &[Crate],
    change: &Change,
    purpose: Purpose<'_>,
    scratch: &Path,
    cancel: &Cancel,
) -> Result<Vec<Option<PathBuf>>, Diagnostic> {
    if let Some(overlay) = &change.file_overlay {
        overlay.link_surroundings()?;
    }
    let is_following = matches!(purpose, Purpose::Following(_));
    let rustc = if is_following { abilities(&crates[0], scratch, cancel)? } else { Abilities::default() };
    let mut replay = Replay { crates, change, purpose, scratch, cancel, rustc, done: BTreeMap::new() };
    while replay.done.len() < crates.len() {
        let is_ready = |at: &usize| {
            !replay.done.contains_key(at) && replay.dependencies(*at).all(|other| replay.done.contains_key(&other))
        };
        let ready: Vec<_> = (0..crates.len()).filter(is_ready).collect();
        let outputs = ready.par_iter().map(|&at| Ok((at, replay.outputs(at)?)));
        let mut outputs = outputs.collect::<Result<_, Diagnostic>>()?;
        replay.done.append(&mut outputs);
    }
    Ok(replay.done.into_values().map(|outputs| outputs.folder).collect())
}

fn abilities(krate: &Crate, scratch: &Path, cancel: &Cancel) -> Result<Abilities, Diagnostic> {
    Ok(Abilities {
        has_legacy_symbols: sample_ir(krate, &[], scratch, cancel)?.contains("@_ZN"),
        prints_the_order_of_uses: !sample_ir(krate, &[PRINTING], scratch, cancel)?.is_empty(),
    })
}

/// Empty if this rustc refuses the flags.
fn sample_ir(krate: &Crate, flags: &[&str], scratch: &Path, cancel: &Cancel) -> Result<String, Diagnostic> {
    let mut command = Command::new(&krate.rustc);
    command.args(["-", "--crate-type=lib", "--emit=llvm-ir", "-o", "-"]).envs(krate.environment.iter().cloned());
    command
        .args(krate.setting("symbol-mangling-version").map(|version| format!("-Csymbol-mangling-version={version}")));
    Ok(execute(command.args(flags).current_dir(scratch), b"pub fn f() {}", cancel)?.text())
}

impl Replay<'_> {
    fn maker_of(&self, file: &Path) -> Option<usize> {
        self.crates.iter().position(|krate| krate.is_named(file))
    }

    fn dependencies(&self, at: usize) -> impl Iterator<Item = usize> {
        self.crates[at].dependencies().filter_map(|file| self.maker_of(file))
    }

    fn flags(&self, at: usize) -> Vec<&String> {
        let is_left_to_the_link =
            at + 1 < self.crates.len() && self.crates.last().is_some_and(Crate::optimises_at_link);
        let is_for_the_back_end = |flag: &str| flag.strip_prefix("-Cllvm-args=").is_some_and(is_of_the_back_end);
        self.change.flags.iter().filter(|flag| !is_left_to_the_link || !is_for_the_back_end(flag)).collect()
    }

    fn is_patched(&self, at: usize) -> bool {
        self.change.file_overlay.iter().flat_map(|overlay| &overlay.originals).any(|file| self.crates[at].holds(file))
    }

    fn outputs(&self, at: usize) -> Result<Outputs, Diagnostic> {
        let krate = &self.crates[at];
        let is_changed = !self.flags(at).is_empty()
            || self.is_patched(at)
            || self.dependencies(at).any(|other| self.done[&other].is_changed);
        let is_needed_anew = is_changed || at + 1 == self.crates.len();
        let folder = match self.purpose {
            Purpose::Shipping if !is_needed_anew => None,
            Purpose::Following(Some(home)) if !is_needed_anew => {
                let version = krate.output.as_deref().map(FileStamp::version_of).unwrap_or_default();
                Some(home.kept(&krate.key(), &version, |folder| self.compile(at, folder))?)
            }
            _ => {
                let folder = self.scratch.join(at.to_string());
                fs::create_dir(&folder).map_err(|error| failure(&folder, "write here", &error))?;
                self.compile(at, &folder)?;
                Some(folder)
            }
        };
        Ok(Outputs { folder, is_changed })
    }

    /// The value of `--extern`, with the library where it is now.
    fn external(&self, given: &str) -> String {
        let moved = || {
            let (name, file) = given.split_once('=')?;
            let folder = self.done[&self.maker_of(file.as_ref())?].folder.as_ref()?;
            Some(format!("{name}={}", folder.join(Path::new(file).file_name()?).display()))
        };
        moved().unwrap_or(given.into())
    }

    fn keep_the_modules(&self, command: &mut Command, folder: &Path) {
        // Nothing need be linked.
        command.env("RUSTC_BOOTSTRAP", "1").args(FOR_FOLLOWING).args(["-Clinker=true", "-Cstrip=none"]);
        if self.rustc.has_legacy_symbols {
            command.args(LEGACY_SYMBOLS);
        }
        // rustc splits LLVM's options at blanks.
        let printed = folder.join(PRINTED).display().to_string();
        if self.rustc.prints_the_order_of_uses && !printed.contains(char::is_whitespace) {
            command.arg(PRINTING).arg(format!("-Cllvm-args=-ir-dump-directory={printed}"));
        }
    }

    fn compile(&self, at: usize, folder: &Path) -> Result<(), Diagnostic> {
        let krate = &self.crates[at];
        let programs: Vec<_> = krate.wrappers.iter().chain([&krate.rustc]).collect();
        let mut command = Command::new(programs[0]);
        command.args(&programs[1..]).envs(krate.environment.iter().cloned());
        let is_following = matches!(self.purpose, Purpose::Following(_));
        let mut previous = "";
        for flag in &krate.flags {
            let is_left_out =
                flag.starts_with("--error-format=") || flag.starts_with("--json=") || is_following && flag == "-g";
            if previous == "--out-dir" {
                command.arg(folder);
            } else if previous == "--extern" {
                command.arg(self.external(flag));
            } else if flag.starts_with("incremental=") {
                command.arg(format!("incremental={}", self.scratch.join("incremental").display()));
            } else if !is_left_out {
                command.arg(flag);
            }
            previous = flag;
        }
        for moved in self.done.values().filter_map(|outputs| outputs.folder.as_ref()) {
            command.arg(format!("-Ldependency={}", moved.display()));
        }
        command.args(self.flags(at));
        if ["symbols", "true"].contains(&krate.setting("strip").unwrap_or("")) {
            command.arg("-Cstrip=debuginfo");
        }
        if is_following {
            self.keep_the_modules(&mut command, folder);
        }
        if let (true, Some(overlay)) = (self.is_patched(at), &self.change.file_overlay) {
            let root =
                if krate.given_root.is_absolute() { overlay.mirrored(&krate.root) } else { krate.given_root.clone() };
            command.arg(format!("--remap-path-prefix={}=/", overlay.root().display()));
            command.arg(root).current_dir(overlay.mirrored(&krate.folder));
        } else {
            command.arg(&krate.given_root).current_dir(&krate.folder);
        }
        execute(&mut command, &[], self.cancel)?.succeeded().map(drop)
    }
}

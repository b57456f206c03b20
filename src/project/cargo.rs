//! The rustc commands of a Cargo workspace's release build, which is made in our cache and not in the user's tree.
//!
//! Cargo runs rustc through a script of ours, which writes each command down. The notes outlast the run, since Cargo
//! does not run rustc again for a crate that is fresh.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::{failure, is_same, link_surroundings, mirrored, read_bytes};
use crate::text::Diagnostic;
use crate::toolchain::{Cancel, execute};

const MANIFEST: &str = "Cargo.toml";
const LOCK_FILE: &str = "Cargo.lock";

const WRAPPER: &str = r#"#!/bin/sh
if [ -n "$CARGO_PRIMARY_PACKAGE" ]; then
  { printf '%s\0' "$#" "$PWD" "$@"; env -0; } >"$(mktemp "$0.XXXXXX")"
fi
exec "$@"
"#;

/// One run of rustc.
#[derive(Clone, Serialize, Deserialize)]
pub struct Crate {
    pub rustc: PathBuf,
    pub folder: PathBuf,
    /// It is absolute.
    pub root: PathBuf,
    /// Without the root.
    pub flags: Vec<String>,
    /// What Cargo and the build script add to ours.
    pub environment: Vec<(String, String)>,
}

/// A line of Cargo's output.
#[derive(Deserialize)]
struct Message {
    target: Option<Target>,
    #[serde(default)]
    filenames: Vec<PathBuf>,
}

#[derive(Deserialize)]
struct Target {
    src_path: PathBuf,
}

impl Crate {
    fn value(&self, flag: &str) -> Option<&str> {
        self.flags.windows(2).find(|pair| pair[0] == flag).map(|pair| pair[1].as_str())
    }

    /// What the names of its outputs hold, and those of another configuration do not.
    fn stem(&self) -> String {
        let suffix = self.flags.iter().find_map(|flag| flag.strip_prefix("extra-filename=")).unwrap_or("");
        format!("{}{suffix}", self.value("--crate-name").unwrap_or(""))
    }

    fn output(&self, name: &str) -> PathBuf {
        Path::new(self.value("--out-dir").unwrap_or("")).join(name)
    }

    fn made(&self, file: &Path) -> bool {
        let stem = self.stem();
        let names = [format!("lib{stem}.rlib"), format!("lib{stem}.rmeta"), format!("lib{stem}.so"), stem];
        names.iter().any(|name| is_same(&self.output(name), file))
    }

    /// Those that rustc read for it. A crate that does not compile may have no such list.
    pub fn files(&self) -> Option<Vec<PathBuf>> {
        let list = fs::read_to_string(self.output(&format!("{}.d", self.stem()))).ok()?;
        let names = list.lines().filter_map(|line| line.strip_suffix(':'));
        Some(names.map(|name| self.folder.join(name.replace("\\ ", " "))).collect())
    }

    pub fn holds(&self, file: &Path) -> bool {
        match (self.files(), self.root.parent().zip(file.canonicalize().ok())) {
            (Some(files), _) => files.iter().any(|own| is_same(own, file)),
            (None, places) => places.is_some_and(|(folder, file)| file.starts_with(folder)),
        }
    }

    /// From what the wrapper wrote. `mirror` stands for `/` in its paths.
    fn read(note: &[u8], mirror: &str) -> Option<Self> {
        let text = String::from_utf8_lossy(note).replace(mirror, "");
        let mut words = text.split_terminator('\0').map(String::from);
        let count = words.next()?.parse().ok()?;
        let folder = PathBuf::from(words.next()?);
        let mut flags: Vec<_> = words.by_ref().take(count).collect();
        let root = folder.join(flags.remove(flags.iter().position(|word| word.ends_with(".rs"))?));
        let rustc = PathBuf::from(flags.drain(..1).next()?);
        let variables = words.filter_map(|word| word.split_once('=').map(|(name, value)| (name.into(), value.into())));
        let is_added = |(name, value): &(String, String)| {
            let is_the_shells = ["PWD", "OLDPWD", "SHLVL", "_", "CARGO_MAKEFLAGS"].contains(&name.as_str());
            !is_the_shells && std::env::var(name).ok().as_ref() != Some(value)
        };
        Some(Self { rustc, folder, root, flags, environment: variables.filter(is_added).collect() })
    }
}

/// The manifest that is nearest above a file. `file` must be absolute.
pub fn find_above(file: &Path) -> Option<PathBuf> {
    file.ancestors().skip(1).find_map(find_in)
}

pub fn find_in(folder: &Path) -> Option<PathBuf> {
    Some(folder.join(MANIFEST)).filter(|path| path.is_file())
}

/// The libraries and programs of the workspace that `manifest` belongs to, the libraries first.
pub fn crates(manifest: &Path, cancel: &Cancel) -> Result<Vec<Crate>, Diagnostic> {
    let mut locate = Command::new("cargo");
    locate.args(["locate-project", "--workspace", "--message-format=plain", "--manifest-path"]).arg(manifest);
    let root = PathBuf::from(execute(&mut locate, &[], cancel)?.succeeded()?.text().trim_end()).with_file_name("");
    let cache = dirs::cache_dir().unwrap_or_else(std::env::temp_dir).join("branchwise-cargo");
    let home = cache.join(format!("{:016x}", xxh3_64(root.as_os_str().as_encoded_bytes())));
    let build = Build { mirror: home.join("mirror"), wrapper: home.join("commands/rustc"), root, home };
    let unwritable = |error| failure(&build.home, "build here", &error);
    build.prepare().map_err(unwritable)?;
    // Two runs would take each other's notes.
    let turn = fs::File::create(build.home.join("lock")).map_err(unwritable)?;
    turn.lock().map_err(unwritable)?;
    build.run(cancel)
}

struct Build {
    /// The workspace's folder.
    root: PathBuf,
    /// Ours, in the cache.
    home: PathBuf,
    /// Stands for `/` when Cargo has to write a lock file.
    mirror: PathBuf,
    wrapper: PathBuf,
}

impl Build {
    fn prepare(&self) -> std::io::Result<()> {
        fs::create_dir_all(self.wrapper.with_file_name(""))?;
        if fs::read_to_string(&self.wrapper).ok().as_deref() != Some(WRAPPER) {
            fs::write(&self.wrapper, WRAPPER)?;
        }
        fs::set_permissions(&self.wrapper, fs::Permissions::from_mode(0o755))
    }

    /// Links to all that surrounds the lock file, with a copy of that. Gives the folder that stands for the root.
    fn make_mirror(&self) -> std::io::Result<PathBuf> {
        let lock_file = self.root.join(LOCK_FILE);
        link_surroundings(&self.mirror, &lock_file)?;
        if lock_file.exists() {
            fs::copy(&lock_file, mirrored(&self.mirror, &lock_file))?;
        }
        Ok(mirrored(&self.mirror, &self.root))
    }

    fn cargo(&self, folder: &Path) -> Command {
        let mut command = Command::new("cargo");
        command.args(["build", "--release", "--workspace", "--keep-going", "--message-format=json-render-diagnostics"]);
        command.arg("--manifest-path").arg(folder.join(MANIFEST)).current_dir(&self.root);
        let target = self.home.join("target");
        command
            .env("CARGO_TARGET_DIR", &target)
            .env("CARGO_BUILD_BUILD_DIR", &target)
            .env("RUSTC_WRAPPER", &self.wrapper);
        command
    }

    fn run(&self, cancel: &Cancel) -> Result<Vec<Crate>, Diagnostic> {
        let mut built = execute(self.cargo(&self.root).arg("--locked"), &[], cancel)?;
        if !built.status.success() && built.stderr.contains("--locked") {
            let folder = self.make_mirror().map_err(|error| failure(&self.root, "mirror it", &error))?;
            built = execute(&mut self.cargo(&folder), &[], cancel)?;
        }
        let (mut crates, earlier) = self.notes()?;
        let text = String::from_utf8_lossy(&built.stdout);
        for message in text.lines().filter_map(|line| serde_json::from_str::<Message>(line).ok()) {
            let Some(Target { src_path }) = message.target else { continue };
            let made_it =
                |it: &&Crate| is_same(&it.root, &src_path) && message.filenames.iter().any(|file| it.made(file));
            if !crates.iter().any(|it| made_it(&it)) {
                crates.extend(earlier.iter().find(made_it).cloned());
            }
        }
        // These run in the build, and are no part of what is shipped.
        crates.retain(|it| !it.stem().starts_with("build_script_") && it.value("--crate-type") != Some("proc-macro"));
        crates.sort_by_key(|it| (it.value("--crate-type") == Some("bin"), it.root.clone()));
        if crates.is_empty() {
            built
                .succeeded()
                .map_err(|error| error.inside(&self.root.join(MANIFEST).to_string_lossy(), "in building it"))?;
        }
        Ok(crates)
    }

    /// The commands that have just run, and those of earlier builds.
    fn notes(&self) -> Result<(Vec<Crate>, Vec<Crate>), Diagnostic> {
        let kept = self.home.join("commands.json");
        let failed = |error| failure(&self.home, "keep the build's commands here", &error);
        // A list that is missing or damaged is as good as none: its crates are then not found, and that is said.
        let earlier = fs::read(&kept).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
        let mut all: BTreeMap<String, Crate> = earlier.unwrap_or_default();
        let mut fresh = Vec::new();
        for entry in fs::read_dir(self.wrapper.with_file_name("")).map_err(failed)? {
            let path = entry.map_err(failed)?.path();
            if path != self.wrapper {
                fresh.extend(Crate::read(&read_bytes(&path)?, &self.mirror.to_string_lossy()));
                // It holds the whole environment, which may have secrets in it.
                fs::remove_file(&path).map_err(failed)?;
            }
        }
        all.extend(fresh.iter().map(|it| (format!("{} {}", it.stem(), it.root.display()), it.clone())));
        fs::write(&kept, serde_json::to_vec(&all).map_err(|error| failed(error.into()))?).map_err(failed)?;
        Ok((fresh, all.into_values().collect()))
    }
}

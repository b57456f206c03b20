//! Which code is not the user's own, and so is never changed.

use std::path::{Path, PathBuf};

/// Where systems and package managers put headers and libraries.
const SYSTEM_FOLDERS: [&str; 14] = [
    "/usr/include/",
    "/usr/lib",
    "/usr/share/",
    "/usr/local/include/",
    "/usr/local/lib",
    "/usr/local/cuda",
    "/usr/local/Cellar/",
    "/opt/rocm",
    "/opt/homebrew/",
    "/opt/local/",
    "/nix/store/",
    "/rustc/",
    "/rust/deps/",
    "/Library/Developer/",
];

/// A compiler's own headers and sources, wherever it is installed.
const COMPILER_FOLDERS: [&str; 2] = ["/lib/clang/", "/lib/rustlib/"];

/// Where the user's projects are built.
pub fn builds_folder() -> PathBuf {
    dirs::cache_dir().unwrap_or_else(std::env::temp_dir).join("branchwise-builds")
}

/// `path` is absolute, with no link in it.
pub fn is_installed(path: &Path) -> bool {
    let text = path.to_string_lossy();
    SYSTEM_FOLDERS.iter().any(|folder| text.starts_with(folder))
        || COMPILER_FOLDERS.iter().any(|folder| text.contains(folder))
        || path.starts_with(builds_folder())
}

/// The folder of the package that holds this file, if Cargo has downloaded or vendored it.
pub fn package_of_a_dependency(path: &Path) -> Option<&Path> {
    let is_downloaded = |folder: &Path| {
        let above = folder.parent().and_then(Path::parent);
        let is_in_cargos_home = above.is_some_and(|it| it.ends_with("registry/src") || it.ends_with("git/checkouts"));
        is_in_cargos_home && folder.join(".cargo-ok").exists()
    };
    path.ancestors().skip(1).find(|folder| is_downloaded(folder) || folder.join(".cargo-checksum.json").exists())
}

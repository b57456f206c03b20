//! A tree of links in which one of the user's files can be swapped, for a tool that cannot be told to read another.

use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::{fs, io};

/// `mirror` is the folder that stands for `/`.
pub fn mirrored(mirror: &Path, absolute: &Path) -> PathBuf {
    mirror.join(absolute.strip_prefix("/").unwrap_or(absolute))
}

/// Links to all that surrounds the file `left_out`. An earlier call's links stay.
pub fn link_surroundings(mirror: &Path, left_out: &Path) -> io::Result<()> {
    for folder in left_out.ancestors().skip(1) {
        fs::create_dir_all(mirrored(mirror, folder))?;
        let entries = match fs::read_dir(folder) {
            // A folder far above may be one to pass through, and not to list.
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => continue,
            entries => entries?,
        };
        for entry in entries {
            let path = entry?.path();
            let link = mirrored(mirror, &path);
            if !left_out.starts_with(&path) && link.symlink_metadata().is_err() {
                symlink(&path, link)?;
            }
        }
    }
    Ok(())
}

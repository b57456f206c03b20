//! The user's configuration file.

use std::path::PathBuf;

use crate::project;
use crate::text::Diagnostic;
use crate::ui::Config;

pub fn folder() -> PathBuf {
    dirs::config_dir().unwrap_or_default().join("branchwise")
}

pub fn config() -> Result<Config, Diagnostic> {
    let path = folder().join("config.yaml");
    if path.is_absolute() && path.exists() { Config::read(&project::read(&path)?) } else { Ok(Config::default()) }
}

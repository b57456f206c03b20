//! The configuration file.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::keymap::Keymap;
use crate::engine::parse_release;
use crate::model::Release;
use crate::text::{Diagnostic, Source, yaml};

#[derive(Clone, Debug, Default)]
pub struct Config {
    /// A name, or a path from the configuration's folder.
    pub theme: Option<String>,
    /// For input that does not show which release wrote it.
    pub release: Option<Release>,
    pub ascii: Option<bool>,
    pub keys: Keymap,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, default, expecting = "settings such as `theme: light`")]
struct ConfigFile {
    #[serde(rename = "config")]
    _format: yaml::Format,
    theme: Option<String>,
    llvm: Option<String>,
    ascii: Option<bool>,
    keys: BTreeMap<String, yaml::Words>,
}

impl Config {
    pub fn read(source: &Source) -> Result<Self, Diagnostic> {
        if source.text().trim().is_empty() {
            return Ok(Self::default());
        }
        let file = yaml::read::<Option<ConfigFile>>(source, Some(("config", 1)))?.unwrap_or_default();
        let mut keys = Keymap::default();
        for (name, bound) in &file.keys {
            keys.bind(name, &bound.0).map_err(|cause| yaml::error_at_key(source, &["keys", name], cause))?;
        }
        let release = file.llvm.as_deref().map(parse_release).transpose();
        let release = release.map_err(|cause| yaml::error_at_key(source, &["llvm"], cause))?;
        Ok(Self { theme: file.theme, release, ascii: file.ascii, keys })
    }
}

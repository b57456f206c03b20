//! The configuration file, the theme, and what the terminal can show.

use std::path::{Path, PathBuf};

use super::Options;
use super::config::{config, folder};
use crate::project;
use crate::text::Diagnostic;
use crate::ui::{Depth, Look, Preferences, Theme};

/// A name, or else a file in `folder`.
fn theme(name: &str, folder: &Path) -> Result<Theme, Diagnostic> {
    let is_path = name.contains(['/', '\\', '.']) || folder.join(name).is_file();
    Theme::named(name).or_else(|unknown| match is_path {
        true => Theme::read(&project::read(&folder.join(name))?),
        false => Err(Diagnostic::plain(unknown)),
    })
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

fn depth() -> Depth {
    let term = variable("TERM").unwrap_or_default();
    match variable("COLORTERM").as_deref() {
        _ if variable("NO_COLOR").is_some() || term.starts_with("vt") || term == "dumb" => Depth::NoColor,
        Some("truecolor" | "24bit") => Depth::True,
        _ if term.ends_with("direct") => Depth::True,
        _ if term.contains("256") => Depth::Indexed,
        _ => Depth::Sixteen,
    }
}

/// A locale that is not set at all is taken for UTF-8, as in most containers.
fn lacks_unicode() -> bool {
    let locale = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(variable);
    locale.is_some_and(|locale| !locale.to_lowercase().replace('-', "").contains("utf8"))
}

/// For a file that others will watch, whatever this terminal is.
pub fn for_export(options: &Options) -> Result<Preferences, Diagnostic> {
    let config = config()?;
    let theme = match (&options.theme, &config.theme) {
        (Some(name), _) => theme(name, Path::new(""))?,
        (None, Some(name)) => theme(name, &folder())
            .map_err(|error| error.inside(&project::name_of(&folder().join("config.yaml")), "in its theme"))?,
        (None, None) => theme("dark", Path::new(""))?,
    };
    let look = Look { theme, depth: Depth::True, ascii: options.ascii };
    Ok(Preferences { look, keys: config.keys, hides_verdicts: options.hide_verdicts })
}

pub fn for_terminal(options: &Options) -> Result<Preferences, Diagnostic> {
    let mut preferences = for_export(options)?;
    preferences.look.depth = depth();
    preferences.look.ascii |= config()?.ascii.unwrap_or_else(lacks_unicode);
    Ok(preferences)
}

/// The files that the preferences may be read from.
pub fn files(options: &Options) -> Vec<PathBuf> {
    options.theme.iter().map(PathBuf::from).chain([folder().join("config.yaml")]).collect()
}

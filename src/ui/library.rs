//! The sessions that are built in.

use crate::session::Script;
use crate::text::{Diagnostic, Lines, Source};

pub struct BuiltIn {
    pub name: &'static str,
    pub text: &'static str,
}

macro_rules! embed {
    ($($name:literal),*) => {
        &[$(BuiltIn { name: $name, text: include_str!(concat!("../../sessions/", $name, ".yaml")) }),*]
    };
}

/// What stands behind the menu when no file is named.
pub const EXAMPLE: &str = "example-gpu";

/// In the order of the menu.
pub static LIBRARY: &[BuiltIn] = embed![
    "0-start-here",
    "1-tour",
    "2-exec",
    "3-counting-to-cycles",
    "4-legal-first",
    "5-one-budget",
    "6-merging-hurts",
    "7-copying-si-if",
    "8-a-hunt",
    "9-binary-search",
    "10-constant-time",
    "11-measured",
    "example-gpu",
    "example-ir"
];

pub fn built_in(name: &str) -> Option<&'static BuiltIn> {
    LIBRARY.iter().find(|session| session.name == name)
}

impl BuiltIn {
    pub fn title(&self) -> &'static str {
        let title = Lines::new(self.text).find_map(|line| line.text.strip_prefix("title: "));
        title.unwrap_or(self.name).trim_matches('"')
    }

    pub fn script(&self) -> Result<Script, Diagnostic> {
        Script::read(&Source::new(self.name, self.text))
    }
}

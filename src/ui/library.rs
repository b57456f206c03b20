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

/// The first is what opens when no file is named.
pub static LIBRARY: &[BuiltIn] = embed![
    "example-gpu",
    "example-ir",
    "1-tour",
    "2-exec",
    "3-counting-to-cycles",
    "4-legal-first",
    "5-one-budget",
    "6-merging-hurts",
    "7-copying-si-if",
    "8-a-hunt"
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

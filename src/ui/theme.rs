//! Theme files: a colour for each role.

use ratatui::style::Color;
use serde::Deserialize;

use crate::text::{Diagnostic, Source, choose_word, yaml};

const FORMAT: u32 = 1;

const EMBEDDED: [(&str, &str); 5] = [
    ("dark", include_str!("../../themes/dark.yaml")),
    ("light", include_str!("../../themes/light.yaml")),
    ("high-contrast", include_str!("../../themes/high-contrast.yaml")),
    ("colour-blind", include_str!("../../themes/colour-blind.yaml")),
    ("projector", include_str!("../../themes/projector.yaml")),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Background,
    Text,
    Dim,
    Border,
    Accent,
    Selection,
    Rewrite,
    Keep,
    Unknown,
    Danger,
    Opcode,
    Register,
    Number,
    Keyword,
    Type,
    Function,
    String,
    Comment,
}

impl Role {
    /// The role whose colour it has in a theme that gives it none.
    pub fn fallback(self) -> Self {
        match self {
            Self::Keyword => Self::Unknown,
            Self::Type => Self::Register,
            Self::Function => Self::Opcode,
            Self::String => Self::Rewrite,
            Self::Comment => Self::Dim,
            role => role,
        }
    }
}

const ROLES: [(&str, Role); 18] = [
    ("background", Role::Background),
    ("text", Role::Text),
    ("dim", Role::Dim),
    ("border", Role::Border),
    ("accent", Role::Accent),
    ("selection", Role::Selection),
    ("rewrite", Role::Rewrite),
    ("keep", Role::Keep),
    ("unknown", Role::Unknown),
    ("danger", Role::Danger),
    ("opcode", Role::Opcode),
    ("register", Role::Register),
    ("number", Role::Number),
    ("keyword", Role::Keyword),
    ("type", Role::Type),
    ("function", Role::Function),
    ("string", Role::String),
    ("comment", Role::Comment),
];

#[derive(Clone, Debug, PartialEq)]
pub struct Theme {
    pub name: String,
    colors: [Option<Color>; ROLES.len()],
    pub bold: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a theme, which starts with `theme: 1`")]
struct ThemeFile {
    #[serde(rename = "theme")]
    _format: yaml::Format,
    base: Option<String>,
    bold: Option<bool>,
    #[serde(default)]
    colors: yaml::Pairs,
}

impl Theme {
    pub fn embedded() -> Vec<Self> {
        EMBEDDED.iter().filter_map(|(name, _)| Self::named(name).ok()).collect()
    }

    pub fn named(name: &str) -> Result<Self, String> {
        let (name, text) = choose_word("theme", name, EMBEDDED, |(name, _)| name)?;
        let blank = Self { name: String::new(), colors: [None; ROLES.len()], bold: false };
        Self::read_over(&Source::new(name, text), Some(blank)).map_err(|error| error.to_string())
    }

    /// What the file leaves out comes from its `base`, or else from the dark theme.
    pub fn read(source: &Source) -> Result<Self, Diagnostic> {
        Self::read_over(source, None)
    }

    fn read_over(source: &Source, base: Option<Self>) -> Result<Self, Diagnostic> {
        let file: ThemeFile = yaml::read(source, Some(("theme", FORMAT)))?;
        let at = |key: &str, cause: String| yaml::error_at_key(source, &[key], cause);
        let named = || Self::named(file.base.as_deref().unwrap_or("dark")).map_err(|cause| at("base", cause));
        let mut theme = Self { name: source.name().into(), ..base.map_or_else(named, Ok)? };
        theme.bold = file.bold.unwrap_or(theme.bold);
        for (key, value) in &file.colors.0 {
            let (_, role) = choose_word("colour role", key, ROLES, |(name, _)| name).map_err(|cause| at(key, cause))?;
            theme.colors[role as usize] = Some(parse_color(value).map_err(|cause| at(key, cause))?);
        }
        Ok(theme)
    }

    pub fn color(&self, role: Role) -> Color {
        self.colors[role as usize].or(self.colors[role.fallback() as usize]).unwrap_or(Color::Reset)
    }
}

fn parse_color(text: &str) -> Result<Color, String> {
    match text.trim() {
        "" => Err("this colour is empty: `#` starts a comment, so write \"#rrggbb\" in quotes".into()),
        "default" => Ok(Color::Reset),
        text => if text.is_ascii() { text.parse().ok() } else { None }.ok_or_else(|| {
            format!("`{text}` is not a colour: write \"#rrggbb\", a name such as lightblue, 0 to 255, or default")
        }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn luminance(color: Color) -> f64 {
        let Color::Rgb(r, g, b) = color else { panic!("{color:?}") };
        let linear = |part: u8| match f64::from(part) / 255.0 {
            low if low <= 0.04045 => low / 12.92,
            high => ((high + 0.055) / 1.055).powf(2.4),
        };
        0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b)
    }

    #[test]
    fn all_text_in_the_embedded_themes_has_wcag_contrast() {
        assert_eq!(Theme::embedded().len(), EMBEDDED.len());
        for theme in Theme::embedded() {
            let inks =
                ROLES.iter().filter(|(_, role)| ![Role::Background, Role::Selection, Role::Border].contains(role));
            for (name, role) in inks {
                let (ink, paper) = (luminance(theme.color(*role)), luminance(theme.color(Role::Background)));
                assert!((ink.max(paper) + 0.05) / (ink.min(paper) + 0.05) >= 4.5, "{name} in {}", theme.name);
            }
        }
    }
}

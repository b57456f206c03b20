//! The one place that reads YAML: sessions, themes and the configuration.

use std::cell::Cell;
use std::collections::HashSet;
use std::fmt;

use serde::Deserialize;
use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::{Diagnostic, Lines, Source, nearest_word};

/// The YAML reader needs some thirty times a file's size in memory if the file is all short steps.
const MOST_ITEMS: usize = 500_000;

const MOST_BRACKETS: usize = 128;

/// `version` is the key that holds the file's format, with the newest that we know.
pub fn read<T: DeserializeOwned>(source: &Source, version: Option<(&str, u32)>) -> Result<T, Diagnostic> {
    refuse_early(source, version)?;
    let attempt = |text: &str| {
        Validator { room: &Cell::new(2 * text.len() + 1024) }.deserialize(serde_yaml::Deserializer::from_str(text))?;
        serde_yaml::from_str(text)
    };
    let retry = |tab: &str| attempt(&tidied(source.text(), version, tab)).ok();
    attempt(source.text())
        .or_else(|error| ["  ", "    "].into_iter().find_map(retry).ok_or_else(|| explain(source, &error)))
}

fn refuse_early(source: &Source, version: Option<(&str, u32)>) -> Result<(), Diagnostic> {
    let text = source.text();
    if let Some(at) = text.find(|c: char| c.is_control() && !matches!(c, '\t' | '\n' | '\r' | '\u{85}')) {
        let hint = "In double quotes it can be written as an escape, such as \"\\e\".";
        return Err(source.error(source.line_of(at), "YAML allows no control character in a file").hint(hint));
    }
    if let Some(line) = Lines::new(text).filter(|line| line.text.starts_with("- ")).nth(MOST_ITEMS) {
        return Err(source.error(line.number, format!("there are more than {MOST_ITEMS} items")));
    }
    // The YAML scanner takes quadratic time over open brackets, so their depth is bounded before it starts.
    let is_deep = |line: &super::Line<'_>| {
        line.text.len() > MOST_BRACKETS && {
            let depths = line.text.bytes().scan(0usize, |depth, byte| {
                *depth = (*depth + usize::from(matches!(byte, b'[' | b'{')))
                    .saturating_sub(usize::from(matches!(byte, b']' | b'}')));
                Some(*depth)
            });
            depths.max() > Some(MOST_BRACKETS)
        }
    };
    if let Some(line) = Lines::new(text).find(is_deep) {
        return Err(source.error(line.number, format!("brackets nest more than {MOST_BRACKETS} deep")));
    }
    let Some((key, newest)) = version else { return Ok(()) };
    if text.trim().is_empty() {
        return Err(source.error(1, format!("the file is empty; it should start with `{key}: {newest}`")));
    }
    let stated = Lines::new(text)
        .find_map(|line| Some((line.number, value_of(line.text, key)?.trim_matches(['"', '\'']).parse::<u64>().ok()?)));
    match stated {
        Some((line, 0)) => Err(source.error(line, format!("there is no format 0; write `{key}: {newest}`"))),
        Some((line, format)) if format > newest.into() => Err(source
            .error(line, format!("this file is in format {format}, and this branchwise reads up to format {newest}"))
            .hint("A newer branchwise wrote it: upgrade to open it.")),
        _ => Ok(()),
    }
}

/// The plain value of `line`, if it sets `key`.
fn value_of<'a>(line: &'a str, key: &str) -> Option<&'a str> {
    line.strip_prefix(key)?.strip_prefix(':')?.split('#').next().map(str::trim)
}

/// The text as it was before an editor or a paste got at it, line for line: without a log's header,
/// code fences, no-break spaces or tabs in its indentation.
fn tidied(text: &str, version: Option<(&str, u32)>, tab: &str) -> String {
    let first = version.and_then(|(key, _)| Lines::new(text).find(|line| value_of(line.text, key).is_some()));
    let is_key = |line: &str| line.split_once(':').is_some_and(|(key, _)| key.chars().all(char::is_lowercase));
    let mut in_header = first.is_some();
    let tidy = |line: super::Line<'_>| {
        let whole = &text[line.whole.range()];
        in_header &= first.is_some_and(|first| line.number < first.number) && !is_key(line.text);
        match whole.trim_start_matches('\t') {
            _ if in_header || whole.starts_with("```") => "\n".into(),
            rest => tab.repeat(whole.len() - rest.len()) + &rest.replace('\u{a0}', " "),
        }
    };
    Lines::new(text).map(tidy).collect()
}

fn explain(source: &Source, error: &serde_yaml::Error) -> Diagnostic {
    let said = error.to_string();
    let said = said.split(" at line ").next().unwrap_or(&said);
    // The reader puts the path to the value first, which the line makes needless.
    let cause = said.split_once(": ").filter(|(path, _)| !path.contains(' ')).map_or(said, |(_, cause)| cause);
    let cause = match cause.strip_prefix("unknown field ") {
        Some(rest) => {
            let mut words = rest.split('`').skip(1).step_by(2);
            let typed = words.next().unwrap_or_default();
            format!("there is no key `{typed}`; the nearest is `{}`", nearest_word(typed, words).unwrap_or_default())
        }
        None if cause.contains("cannot start any token") => {
            "a value that starts with %, @ or ` needs quotes, and a tab cannot indent".into()
        }
        None if cause.starts_with("repetition limit") => EXPANDS.into(),
        None => cause.replace("missing field", "this lacks the key"),
    };
    source.error(error.location().map_or(1, |place| place.line() as u32), cause)
}

/// An error about a value that was read well but means nothing. `path` is the keys that lead to it.
pub fn error_at_key(source: &Source, path: &[&str], cause: String) -> Diagnostic {
    let has = |line: &str, key: &str| line.split([' ', '{', ',']).any(|word| value_of(word, key).is_some());
    let line = path.iter().fold(1, |from, key| {
        let found = Lines::new(source.text()).find(|line| line.number >= from && has(line.text, key));
        found.map_or(from, |line| line.number)
    });
    source.error(line, cause)
}

/// The lines on which the items of the list under the outermost `key` start.
pub fn item_lines(source: &Source, key: &str) -> Vec<u32> {
    let lines = || Lines::new(source.text()).filter(|line| !line.text.is_empty() && !line.text.starts_with('#'));
    let Some(head) = lines().filter(|line| value_of(line.text, key) == Some("")).min_by_key(|line| line.indent) else {
        return Vec::new();
    };
    let mut rest = lines().skip_while(|line| line.number <= head.number).peekable();
    let indent = rest.peek().map_or(0, |line| line.indent);
    let items = rest.take_while(|line| line.indent > indent || (line.indent == indent && line.text.starts_with('-')));
    items.filter(|line| line.indent == indent).map(|line| line.number).collect()
}

const EXPANDS: &str = "the aliases in this file expand to more than twice its size";

/// Walks any YAML without keeping it, and refuses a key that is given twice or aliases that blow up.
#[derive(Clone, Copy)]
struct Validator<'a> {
    room: &'a Cell<usize>,
}

impl Validator<'_> {
    fn spend<E: de::Error>(self, bytes: usize) -> Result<Option<String>, E> {
        self.room.set(self.room.get().checked_sub(bytes + 1).ok_or_else(|| E::custom(EXPANDS))?);
        Ok(None)
    }
}

impl<'de> DeserializeSeed<'de> for Validator<'_> {
    /// A short string, which may be a key.
    type Value = Option<String>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! visit_small {
    ($($method:ident($($kind:ty)?)),*) => {
        $(fn $method<E: de::Error>(self $(, _: $kind)?) -> Result<Self::Value, E> {
            self.spend(0)
        })*
    };
}

impl<'de> Visitor<'de> for Validator<'_> {
    type Value = Option<String>;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a value without a `!` tag (put such text in quotes)")
    }

    visit_small!(visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_i128(i128), visit_u128(u128));
    visit_small!(visit_f64(f64), visit_unit(), visit_none());

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self::Value, E> {
        self.spend(text.len())?;
        Ok(if text.len() <= 1024 { Some(text.into()) } else { None })
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self::Value, A::Error> {
        while items.next_element_seed(self)?.is_some() {}
        self.spend(0)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut keys = HashSet::new();
        while let Some(key) = map.next_key_seed(self)? {
            if let Some(key) = key.and_then(|key| keys.replace(key)) {
                return Err(de::Error::custom(format!("the key `{key}` is given twice")));
            }
            map.next_value_seed(self)?;
        }
        self.spend(0)
    }
}

/// The number of a file's format, in quotes or not. `read` has seen to its value.
#[derive(Default)]
pub struct Format(pub u32);

impl<'de> Deserialize<'de> for Format {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        text.parse::<u32>()
            .map(Self)
            .map_err(|_| de::Error::custom(format!("the format is a whole number, not `{text}`")))
    }
}

/// A mapping in its own order, with its values as they were typed.
#[derive(Default)]
pub struct Pairs(pub Vec<(String, String)>);

impl<'de> Deserialize<'de> for Pairs {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Pairs {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a mapping such as {name: value}")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(pair) = map.next_entry()? {
            self.0.push(pair);
        }
        Ok(self)
    }
}

/// One word, or a list of them.
#[derive(Default)]
pub struct Words(pub Vec<String>);

impl<'de> Deserialize<'de> for Words {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

impl<'de> Visitor<'de> for Words {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a word or a list of words")
    }

    fn visit_str<E: de::Error>(self, word: &str) -> Result<Self, E> {
        Ok(Self(vec![word.into()]))
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Self, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Self, A::Error> {
        while let Some(word) = items.next_element()? {
            self.0.push(word);
        }
        Ok(self)
    }
}

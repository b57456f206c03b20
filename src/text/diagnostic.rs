//! The one error type for anything that a user can get wrong.

use std::fmt;

use super::{printable, shorten};

/// What is wrong, where, and what to do about it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic(Box<Parts>);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Parts {
    path: String,
    line: Option<u32>,
    message: String,
    quote: String,
    hint: String,
    kind: Kind,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
enum Kind {
    /// The user's input or their machine is at fault.
    #[default]
    Input,
    /// Another program has refused what it was given, in these words.
    Tool { log: String },
    /// Nobody is waiting for the answer any more.
    Cancelled,
}

impl Diagnostic {
    pub(crate) fn new(path: &str, message: impl Into<String>) -> Self {
        Self(Box::new(Parts { path: path.into(), message: message.into(), ..Parts::default() }))
    }

    /// An error that belongs to no file.
    pub(crate) fn plain(message: impl Into<String>) -> Self {
        Self::new("", message)
    }

    pub(crate) fn on_line(mut self, line: u32) -> Self {
        self.0.line = Some(line);
        self
    }

    pub(crate) fn quoting(mut self, line: &str) -> Self {
        self.0.quote = shorten(line.trim(), 160).into_owned();
        self
    }

    pub(crate) fn hint(mut self, hint: impl Into<String>) -> Self {
        self.0.hint = hint.into();
        self
    }

    pub(crate) fn cancelled() -> Self {
        Self(Box::new(Parts { message: "cancelled".into(), kind: Kind::Cancelled, ..Parts::default() }))
    }

    pub(crate) fn of_a_tool(mut self, log: String) -> Self {
        self.0.kind = Kind::Tool { log };
        self
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.kind == Kind::Cancelled
    }

    pub fn is_of_a_tool(&self) -> bool {
        self.tool_log().is_some()
    }

    /// The errors that another program printed, if this is its refusal.
    pub fn tool_log(&self) -> Option<&str> {
        if let Kind::Tool { log } = &self.0.kind { Some(log) } else { None }
    }

    /// The same error, in a text that the file at `path` holds.
    pub(crate) fn inside(self, path: &str, relation: &str) -> Self {
        let mut outer = Self::new(path, format!("{relation}, {self}"));
        outer.0.kind = self.0.kind;
        outer
    }

    /// The line at fault, counted from 1.
    pub fn line(&self) -> Option<u32> {
        self.0.line
    }

    /// The cause alone, without its place or advice.
    pub fn message(&self) -> &str {
        &self.0.message
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Parts { path, line, message, quote, hint, .. } = &*self.0;
        match line {
            _ if path.is_empty() => {}
            Some(line) => write!(out, "{}:{line}: ", printable(path))?,
            None => write!(out, "{}: ", printable(path))?,
        }
        let indented = |text: &str| text.lines().map(printable).collect::<Vec<_>>().join("\n  ");
        write!(out, "{}", indented(message))?;
        if let (Some(line), false) = (line, quote.is_empty()) {
            write!(out, "\n  {line} | {}", printable(quote))?;
        }
        if !hint.is_empty() {
            write!(out, "\n  {}", indented(hint))?;
        }
        Ok(())
    }
}

impl std::error::Error for Diagnostic {}

/// The word of `words` that `typed` most resembles.
pub fn nearest_word<'a>(typed: &str, words: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = shorten(typed, 200);
    let likeness = |word: &str| strsim::normalized_damerau_levenshtein(&typed, word);
    words.into_iter().map(|word| (likeness(word), word)).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, word)| word)
}

/// The one of `options` that is called `typed`, or else an error that names the nearest.
pub fn choose_word<T: Copy>(
    kind: &str,
    typed: &str,
    options: impl IntoIterator<Item = T, IntoIter: Clone>,
    name: impl Fn(T) -> &'static str,
) -> Result<T, String> {
    let options = options.into_iter();
    options.clone().find(|&option| name(option).eq_ignore_ascii_case(typed)).ok_or_else(|| {
        let nearest = nearest_word(typed, options.map(&name)).unwrap_or_default();
        format!("there is no {kind} `{}`; the nearest is `{nearest}`", shorten(typed, 80))
    })
}

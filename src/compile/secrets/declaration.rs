//! What the user says is secret, public or safe.

use std::fmt;
use std::ops::Range;

#[derive(Clone, Debug, Default)]
pub struct Declarations {
    pub secrets: Vec<Named>,
    pub public: Vec<Public>,
    /// Functions that may be given a secret.
    pub safe: Vec<String>,
}

/// `FUNCTION:NAME`, `FUNCTION:*NAME` or `FUNCTION:*NAME[FROM..TO]`
#[derive(Clone, Debug, PartialEq)]
pub struct Named {
    pub function: String,
    pub parameter: String,
    pub is_memory: bool,
    /// Of that memory. None for all of it.
    pub bytes: Option<Range<u32>>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Public {
    Parameter(Named),
    /// What this function returns.
    Result(String),
    /// All that is computed on a line.
    Line {
        path: String,
        line: u32,
    },
}

impl Named {
    pub fn parse(text: &str) -> Result<Self, String> {
        let usage = || "write FUNCTION:NAME, FUNCTION:*NAME or FUNCTION:*NAME[FROM..TO]".to_string();
        let (function, name) = text.trim().rsplit_once(':').ok_or_else(usage)?;
        let is_memory = name.starts_with('*');
        let name = name.strip_prefix('*').unwrap_or(name);
        let (parameter, bytes) = match name.split_once('[') {
            Some((parameter, range)) if is_memory => (parameter, Some(parse_bytes(range).ok_or_else(usage)?)),
            _ => (name, None),
        };
        let is_a_name = !parameter.is_empty() && parameter.chars().all(|c| c.is_alphanumeric() || c == '_');
        if function.is_empty() || function.ends_with(':') || !is_a_name {
            return Err(usage());
        }
        Ok(Self { function: function.into(), parameter: parameter.into(), is_memory, bytes })
    }
}

fn parse_bytes(text: &str) -> Option<Range<u32>> {
    let (from, to) = text.strip_suffix(']')?.split_once("..")?;
    Some(from.parse().ok()?..to.parse().ok()?).filter(|bytes| !bytes.is_empty())
}

impl fmt::Display for Named {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}{}", self.function, if self.is_memory { "*" } else { "" }, self.parameter)?;
        self.bytes.as_ref().map_or(Ok(()), |Range { start, end }| write!(out, "[{start}..{end}]"))
    }
}

impl Public {
    pub fn parse(text: &str) -> Result<Self, String> {
        let usage = "write FUNCTION:return, FUNCTION:NAME, FUNCTION:*NAME or FILE:LINE";
        let (start, end) = text.trim().rsplit_once(':').filter(|(start, _)| !start.is_empty()).ok_or(usage)?;
        match end.parse() {
            Ok(line) => Ok(Self::Line { path: start.into(), line }),
            Err(_) if end == "return" => Ok(Self::Result(start.into())),
            Err(_) => Named::parse(text).map(Self::Parameter).map_err(|_| usage.into()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_is_printed_as_it_was_written_and_half_of_one_is_refused() {
        for text in ["f:x", "a::B::open:*key", "f:*sk[0..32]"] {
            assert_eq!(Named::parse(text).unwrap().to_string(), text);
        }
        for text in ["f", "f:", ":x", "a::f", "f:x[0..4]", "f:*x[4..4]", "f:**x", "f:s.key"] {
            assert!(Named::parse(text).is_err(), "{text}");
        }
    }
}

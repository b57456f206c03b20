//! Making the user's text safe and pleasant to show.

use std::borrow::Cow;

use unicode_width::UnicodeWidthChar;

use super::bytes::raw_byte;

/// Whether a terminal would act on `c`, or reorder its neighbours, instead of showing it.
pub fn is_unprintable(c: char) -> bool {
    c.is_control()
        || raw_byte(c).is_some()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// One line of `text` with tabs as spaces and each control character as a visible mark.
pub fn printable(text: &str) -> Cow<'_, str> {
    // With no early exit, this is vectorised.
    let is_plain = text.bytes().fold(true, |is_plain, byte| is_plain & matches!(byte, b' '..=b'~'));
    if is_plain || !text.contains(is_unprintable) {
        return text.into();
    }
    let visible = |c| match c {
        '\t' => ' ',
        _ if is_unprintable(c) => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    text.chars().map(visible).collect()
}

/// An instruction may run over several lines, and a listing has one row for it.
pub fn on_one_line(text: Cow<'_, str>) -> Cow<'_, str> {
    if memchr::memchr(b'\n', text.as_bytes()).is_none() {
        return text;
    }
    text.split_whitespace().collect::<Vec<_>>().join(" ").into()
}

/// `text` cut to `columns`, with an ellipsis where something was cut.
pub fn shorten(text: &str, columns: usize) -> Cow<'_, str> {
    let (mut width, mut fits) = (0, 0);
    for (at, c) in text.char_indices() {
        width += c.width().unwrap_or(1);
        if width > columns {
            return if columns == 0 { "".into() } else { format!("{}…", &text[..fits]).into() };
        }
        if width < columns {
            fits = at + c.len_utf8();
        }
    }
    text.into()
}

/// "1 cycle", "2 cycles", "2 branches".
pub fn plural(count: impl TryInto<u8> + std::fmt::Display + Copy, noun: &str) -> String {
    let ending = match count.try_into() {
        Ok(1) => "",
        _ if noun.ends_with("ch") || noun.ends_with('s') => "es",
        _ => "s",
    };
    format!("{count} {noun}{ending}")
}

/// LLVM starts a symbol with this where the assembly is to spell the rest just so.
pub const VERBATIM: char = '\x01';

pub fn lower_first(sentence: &str) -> String {
    let mut letters = sentence.chars();
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
}

pub fn unmarked(symbol: &str) -> &str {
    symbol.strip_prefix(VERBATIM).unwrap_or(symbol)
}

/// A Rust or C++ symbol as its source spells it; any other name unchanged.
pub fn demangle(symbol: &str) -> Cow<'_, str> {
    // Substitutions can make a short symbol expand without bound.
    const LONGEST: usize = 1024;
    let symbol = unmarked(symbol);
    if symbol.len() > LONGEST || !(symbol.starts_with("_Z") || symbol.starts_with("_R")) {
        return symbol.into();
    }
    let mut name = Bounded { text: String::new(), room: 8 * LONGEST };
    let written = match rustc_demangle::try_demangle(symbol) {
        Ok(rust) => std::fmt::write(&mut name, format_args!("{rust:#}")).is_ok(),
        Err(_) => cpp_demangle::Symbol::new(symbol)
            .is_ok_and(|cpp| cpp.structured_demangle(&mut name, &cpp_demangle::DemangleOptions::new()).is_ok()),
    };
    if written { name.text.into() } else { symbol.into() }
}

struct Bounded {
    text: String,
    room: usize,
}

impl std::fmt::Write for Bounded {
    fn write_str(&mut self, part: &str) -> std::fmt::Result {
        self.room = self.room.checked_sub(part.len()).ok_or(std::fmt::Error)?;
        self.text.push_str(part);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_and_direction_characters_become_visible() {
        assert_eq!(printable("a\x1b]0;x\x07\tb\u{202e}\u{9b}"), "a\u{fffd}]0;x\u{fffd} b\u{fffd}\u{fffd}");
    }

    #[test]
    fn shortening_counts_columns() {
        assert_eq!([shorten("abcd", 4), shorten("abcde", 4), shorten("日本語", 4)], ["abcd", "abc…", "日…"]);
    }

    #[test]
    fn only_mangled_names_are_demangled() {
        assert_eq!(demangle("_Z4blurPfi"), "blur(float*, int)");
        assert_eq!(demangle("_ZN4core3fmt5write17h0123456789abcdefE"), "core::fmt::write");
        assert_eq!(demangle("f"), "f");
    }
}

//! Any bytes as text, and back, with none lost.
//!
//! A byte that is no part of UTF-8 becomes a private character of its own. An edit can then move or delete it like any
//! other, and the rest of its line keeps its bytes.

use std::borrow::Cow;

/// The character for the byte 0. Only those for the bytes from 0x80 are used.
const FIRST_RAW: u32 = 0x10_FE00;

/// The byte that `c` stands for, if it stands for one.
pub fn raw_byte(c: char) -> Option<u8> {
    let byte = u8::try_from(u32::from(c).checked_sub(FIRST_RAW)?).ok()?;
    if byte.is_ascii() { None } else { Some(byte) }
}

fn raw_character(byte: u8) -> char {
    char::from_u32(FIRST_RAW + u32::from(byte)).expect("these are characters of the last private plane")
}

/// Each character that stands for a byte starts with this one in UTF-8.
fn may_have_raw(text: &str) -> bool {
    memchr::memchr(0xF4, text.as_bytes()).is_some()
}

pub fn from_bytes(bytes: &[u8]) -> String {
    if let Ok(text) = str::from_utf8(bytes)
        && !may_have_raw(text)
    {
        return text.into();
    }
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            if raw_byte(c).is_some() {
                // The file has that private character itself, which must not be taken for a byte.
                text.extend(c.to_string().bytes().map(raw_character));
            } else {
                text.push(c);
            }
        }
        text.extend(chunk.invalid().iter().copied().map(raw_character));
    }
    text
}

pub fn to_bytes(text: &str) -> Cow<'_, [u8]> {
    if !may_have_raw(text) {
        return text.as_bytes().into();
    }
    let mut bytes = Vec::with_capacity(text.len());
    for c in text.chars() {
        match raw_byte(c) {
            Some(byte) => bytes.push(byte),
            None => bytes.extend(c.encode_utf8(&mut [0; 4]).bytes()),
        }
    }
    bytes.into()
}

/// Where in `text` the byte of this offset in `to_bytes(text)` is. None inside a character, or past the end.
pub fn offset_in_text(text: &str, stored_offset: usize) -> Option<usize> {
    let mut stored = 0;
    for (at, c) in text.char_indices() {
        if stored == stored_offset {
            return Some(at);
        }
        stored += if raw_byte(c).is_some() { 1 } else { c.len_utf8() };
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_bytes_come_back() {
        let pieces: [&[u8]; 8] =
            [b"a", b"\xe9", b"\xc3", b"\xa9", b"\xf4\x8f", "\u{10fee9}".as_bytes(), "\u{fffd}".as_bytes(), b"\n"];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let bytes: Vec<u8> = (0..random.usize(..8)).flat_map(|_| pieces[random.usize(..8)].to_vec()).collect();
            assert_eq!(to_bytes(&from_bytes(&bytes)), bytes);
        }
    }

    #[test]
    fn a_compilers_column_counts_a_latin_1_letter_as_one_byte() {
        let text = from_bytes(b"\xe9\xc3\xa9x");
        assert_eq!(&text[offset_in_text(&text, 3).unwrap()..], "x");
        assert_eq!(offset_in_text(&text, 2), None);
    }
}

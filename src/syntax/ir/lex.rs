//! Cutting IR text at its top level, outside quotes, brackets and comments.

static NAME_BYTES: [bool; 256] = {
    let (mut table, mut at) = ([true; 256], 0);
    while at < 128 {
        table[at] = (at as u8).is_ascii_alphanumeric() || matches!(at as u8, b'.' | b'_' | b'-' | b'$');
        at += 1;
    }
    table
};

pub fn is_name_byte(byte: u8) -> bool {
    NAME_BYTES[usize::from(byte)]
}

/// Where the string that opens at `at` ends.
pub fn string_end(text: &[u8], at: usize) -> usize {
    memchr::memchr(b'"', &text[at + 1..]).map_or(text.len(), |end| at + end + 2)
}

/// Where the name that starts at `at`, after its sigil, ends.
#[inline]
pub fn name_end(text: &[u8], at: usize) -> usize {
    match text.get(at) {
        Some(b'"') => string_end(text, at),
        _ => at + text[at..].iter().take_while(|&&byte| is_name_byte(byte)).count(),
    }
}

fn comment_end(text: &[u8], at: usize) -> usize {
    memchr::memchr(b'\n', &text[at..]).map_or(text.len(), |end| at + end)
}

/// Where the bracket that opens at `at` has closed.
pub fn group_end(text: &[u8], mut at: usize) -> usize {
    let mut depth = 0usize;
    while let Some(byte) = text.get(at) {
        match byte {
            b'"' => at = string_end(text, at) - 1,
            b';' => at = comment_end(text, at) - 1,
            b'(' | b'[' | b'{' | b'<' => depth += 1,
            b')' | b']' | b'}' | b'>' if depth <= 1 => return at + 1,
            b')' | b']' | b'}' | b'>' => depth -= 1,
            _ => {}
        }
        at += 1;
    }
    text.len()
}

/// The first atom and what follows it. An atom is a word, a name, a string, a whole bracket or a sign.
#[inline]
pub fn split_atom(text: &str) -> (&str, &str) {
    let mut text = text.trim_ascii_start();
    while text.starts_with(';') {
        text = text[comment_end(text.as_bytes(), 0)..].trim_ascii_start();
    }
    let bytes = text.as_bytes();
    let end = match bytes.first() {
        None => 0,
        Some(b'(' | b'[' | b'{' | b'<') => group_end(bytes, 0),
        Some(b'%' | b'@' | b'!' | b'#') => name_end(bytes, 1),
        Some(_) => name_end(bytes, 0).max(1),
    };
    text.split_at(end)
}

pub fn atoms(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let atom;
        (atom, text) = split_atom(text);
        Some(atom).filter(|atom| !atom.is_empty())
    })
}

fn next_comma(text: &[u8]) -> Option<usize> {
    let mut at = 0;
    loop {
        at = match text.get(at)? {
            b',' => return Some(at),
            b'"' => string_end(text, at),
            b';' => comment_end(text, at),
            b'(' | b'[' | b'{' | b'<' => group_end(text, at),
            _ => at + 1,
        };
    }
}

/// The parts between commas.
pub fn fields(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = Some(text).filter(|text| !text.trim_ascii().is_empty());
    std::iter::from_fn(move || {
        let text = rest?;
        let comma = next_comma(text.as_bytes());
        rest = comma.map(|at| &text[at + 1..]);
        Some(text[..comma.unwrap_or(text.len())].trim_ascii())
    })
}

/// Where `part`, a slice of `text`, starts in it.
pub fn offset(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

/// A bracket's contents.
pub fn inside(group: &str) -> &str {
    group.get(1..group.len().saturating_sub(1)).unwrap_or("")
}

pub fn has_word(text: &str, word: &str) -> bool {
    text.contains(word) && atoms(text).any(|atom| atom == word)
}

/// The number in `word N` or `word(N)`.
pub fn number_after(text: &str, word: &str) -> Option<u64> {
    atoms(text).skip_while(|atom| *atom != word).nth(1)?.trim_matches(['(', ')']).parse().ok()
}

fn starts_a_type(atom: &str) -> bool {
    match atom.as_bytes() {
        [b'%' | b'[' | b'{' | b'<', ..] | [b'i', b'0'..=b'9', ..] => true,
        b"ptr" | b"void" | b"float" | b"double" | b"half" | b"bfloat" | b"label" | b"token" | b"metadata" => true,
        b"fp128" | b"ppc_fp128" | b"target" => true,
        _ => atom.starts_with("x86_") && !atom.ends_with("cc"),
    }
}

/// What comes before the first type, the type, and what follows it.
pub fn split_type(text: &str) -> (&str, &str, &str) {
    let Some(first) = atoms(text).find(|atom| starts_a_type(atom)) else { return (text, "", "") };
    let start = offset(text, first);
    let mut rest = &text[start + first.len()..];
    while matches!(rest.trim_ascii_start().bytes().next(), Some(b'*' | b'a' | b'(' | b';'))
        && let (suffix, after) = split_atom(rest)
        && (suffix == "*" || suffix == "addrspace" || suffix.starts_with('('))
    {
        rest = after;
    }
    (&text[..start], &text[start..text.len() - rest.len()], rest.trim_ascii_start())
}

pub fn has_metadata(text: &str) -> bool {
    memchr::memchr(b'!', text.as_bytes()).is_some()
}

/// An instruction's own text, and its metadata from the comma on.
pub fn split_metadata(text: &str) -> (&str, &str) {
    let is_attachment = |field: &&str| matches!(field.as_bytes(), [b'!', letter, ..] if letter.is_ascii_alphabetic());
    let first = if has_metadata(text) { fields(text).skip(1).find(is_attachment) } else { None };
    text.split_at(first.and_then(|field| text[..offset(text, field)].rfind(',')).unwrap_or(text.len()))
}

pub fn is_division(code: &str) -> bool {
    ["udiv ", "sdiv ", "urem ", "srem "].iter().any(|start| code.starts_with(start))
}

/// The arguments of a call of a named function.
pub fn call_arguments(call: &str) -> Option<impl Iterator<Item = &str>> {
    Some(fields(inside(atoms(call).skip_while(|atom| !atom.starts_with('@')).nth(1)?)))
}

/// The constant that an instruction ends in.
pub fn last_number(code: &str) -> Option<i64> {
    split_metadata(code).0.rsplit([' ', '#']).next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn types_of_every_era_are_cut_out() {
        let types =
            ["i32", "ptr addrspace(5)", "{ i32, i1 }", "<4 x i8*>", "%\"a b\"*", "i32 (i8*, ...)*", "[2 x <{ i1 }>]"];
        for spelt in types {
            assert_eq!(split_type(&format!("call range(i8 0, 2) align 4 {spelt} %x")).1, spelt);
        }
    }

    #[test]
    fn commas_in_brackets_strings_and_comments_do_not_count() {
        assert_eq!(fields("a (b, c), \"d, e\" ; f, g\n, h").collect::<Vec<_>>(), ["a (b, c)", "\"d, e\" ; f, g", "h"]);
        assert_eq!(split_metadata("call void @f(metadata !1, metadata !a), !dbg !2").1, ", !dbg !2");
    }
}

//! The data of a module's variables.

use super::lex::{atoms, fields, inside, offset, split_type};
use crate::syntax::debug_info::unescape_bytes;

/// Each variable is set to zero, and keeps its type and its line. No cost model reads what a variable holds.
pub fn without_initialisers(code: &str) -> String {
    code.split_inclusive('\n').map(|line| zeroed(line).unwrap_or_else(|| line.into())).collect()
}

fn zeroed(line: &str) -> Option<String> {
    if !line.trim_start().starts_with('@') {
        return None;
    }
    let keyword = atoms(line).find(|atom| ["global", "constant"].contains(atom))?;
    let (_, _, after_type) = split_type(&line[offset(line, keyword) + keyword.len()..]);
    let value = fields(after_type).next().filter(|value| !value.is_empty())?;
    let start = offset(line, value);
    Some(format!("{}zeroinitializer{}", &line[..start], &line[start + value.len()..]))
}

/// The first bytes of a constant that is written as strings, as rustc writes all of its own. None is an undefined byte.
pub fn constant_bytes(global: &str, most: usize) -> Vec<Option<u8>> {
    let Some(keyword) = atoms(global).find(|atom| *atom == "constant") else { return Vec::new() };
    let whole = fields(&global[offset(global, keyword) + keyword.len()..]).next().unwrap_or("");
    let pieces = match split_type(whole).2 {
        packed if packed.starts_with("<{") => inside(inside(packed)),
        _ => whole,
    };
    let bytes_of = |piece: &str| {
        let (_, kind, value) = split_type(piece);
        let length = kind.strip_prefix('[')?.strip_suffix(" x i8]")?.parse().ok().filter(|&length| length <= most)?;
        Some(match value.strip_prefix("c\"") {
            Some(string) => unescape_bytes(string.trim_end_matches('"')).into_iter().map(Some).collect(),
            None => vec![(value == "zeroinitializer").then_some(0); length],
        })
    };
    fields(pieces).map_while(bytes_of).flatten().take(most).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_constant_is_read_up_to_its_first_address() {
        let packed =
            "@a = constant <{ [2 x i8], [1 x i8], ptr }> <{ [2 x i8] c\"\\80,\", [1 x i8] undef, ptr @b }>, align 8";
        assert_eq!(constant_bytes(packed, 8), [Some(128), Some(b','), None]);
        assert_eq!(constant_bytes("@z = private constant [2 x i8] zeroinitializer, align 2\n", 8), [Some(0); 2]);
        assert_eq!(constant_bytes("@v = global [2 x i8] zeroinitializer", 8), []);
    }

    #[test]
    fn data_goes_and_all_else_stays() {
        let code = "@s = private constant [3 x i8] c\"a,\\00\", align 1\n  @t = global { i32, i32 } { i32 1, i32 2 }\n\
                    @u = external global i32, align 4\n  %v = load i32, ptr @u\n";
        let cut = "@s = private constant [3 x i8] zeroinitializer, align 1\n  @t = global { i32, i32 } zeroinitializer\n\
                   @u = external global i32, align 4\n  %v = load i32, ptr @u\n";
        assert_eq!(without_initialisers(code), cut);
    }
}

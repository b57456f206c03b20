//! Taking the data out of a module.

use super::lex::{atoms, fields, offset, split_type};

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn data_goes_and_all_else_stays() {
        let code = "@s = private constant [3 x i8] c\"a,\\00\", align 1\n  @t = global { i32, i32 } { i32 1, i32 2 }\n\
                    @u = external global i32, align 4\n  %v = load i32, ptr @u\n";
        let cut = "@s = private constant [3 x i8] zeroinitializer, align 1\n  @t = global { i32, i32 } zeroinitializer\n\
                   @u = external global i32, align 4\n  %v = load i32, ptr @u\n";
        assert_eq!(without_initialisers(code), cut);
    }
}

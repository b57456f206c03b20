//! What `clang -E -dD` prints: the macros that a compile defines, and the code that is left once they are expanded.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Dialect, SourceFile};
use crate::syntax::debug_info::leading_number;
use crate::syntax::final_code::read_string;
use crate::text::Source;

/// One macro may stand for another. A longer chain is taken for a circle.
const LONGEST_CHAIN: usize = 8;

/// Every macro that is defined anywhere in a compile, with each text that it stands for.
#[derive(Default)]
pub struct Macros<'a>(FxHashMap<&'a str, Vec<&'a str>>);

impl<'a> Macros<'a> {
    pub fn new(preprocessed: &'a str) -> Self {
        let mut macros = Self::default();
        for definition in preprocessed.lines().filter_map(|line| line.strip_prefix("#define ")) {
            let (name, rest) = definition.split_at(definition.find([' ', '(']).unwrap_or(definition.len()));
            let body = if rest.starts_with('(') { rest.split_once(')').map_or("", |(_, body)| body) } else { rest };
            macros.0.entry(name).or_default().push(body.trim());
        }
        macros
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// Whether a name is a macro that may stand for more than one operand, so that brackets round it could regroup it.
    pub fn may_regroup(&self, name: &str) -> bool {
        self.has(name) && !self.is_one_operand(name, LONGEST_CHAIN)
    }

    fn is_one_operand(&self, text: &str, steps_left: usize) -> bool {
        match self.0.get(text) {
            Some(bodies) => steps_left > 0 && bodies.iter().all(|body| self.is_one_operand(body, steps_left - 1)),
            None => {
                !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || "._".contains(c)) || is_bracketed(text)
            }
        }
    }
}

/// Whether its first bracket closes at its end.
fn is_bracketed(text: &str) -> bool {
    let mut depth = 0;
    let closes = |(_, c): &(usize, char)| {
        depth += i32::from(*c == '(') - i32::from(*c == ')');
        depth == 0
    };
    text.starts_with('(') && text.char_indices().find(closes).is_some_and(|(at, _)| at + 1 == text.len())
}

/// A function that a compile's source defines, whether or not it has code.
pub struct WrittenFunction {
    pub name: String,
    /// As the compiler spells it.
    pub path: String,
    pub line: u32,
}

/// Those of the files that are wanted.
pub fn functions_in(preprocessed: &str, mut is_wanted: impl FnMut(&str) -> bool) -> Vec<WrittenFunction> {
    let mut code = String::new();
    let mut places = Vec::new();
    let mut file = None;
    let mut number = 0;
    for line in preprocessed.lines() {
        if let Some(start) = line.strip_prefix("# ").and_then(leading_number) {
            file = read_string(line).map(|(path, _)| Arc::<str>::from(path)).filter(|path| is_wanted(path));
            number = start;
            continue;
        }
        if let Some(path) = &file
            && !line.starts_with('#')
        {
            code.extend([line, "\n"]);
            places.push((path.clone(), number));
        }
        number += 1;
    }
    let file = SourceFile::new(Source::new("", code).into(), Dialect::Cpp);
    let placed = |(name, row): (String, u32)| {
        let (path, line) = places.get(row as usize - 1)?;
        Some(WrittenFunction { name, path: path.to_string(), line: *line })
    };
    file.functions().into_iter().filter_map(placed).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_macro_that_is_one_operand_may_be_bracketed() {
        let macros = Macros::new(
            "#define N 10\n#define M N\n#define P(x) ((x) + 1)\n#define OR x || y\n#define TWO (a) + (b)\n\
             #define A OR\n#define SELF SELF\n#define NONE\n",
        );
        let names = ["N", "M", "P", "OR", "TWO", "A", "SELF", "NONE", "plain"];
        let regrouped: Vec<_> = names.into_iter().filter(|name| macros.may_regroup(name)).collect();
        assert_eq!(regrouped, ["OR", "TWO", "A", "SELF", "NONE"]);
    }

    #[test]
    fn a_function_is_placed_by_the_line_markers() {
        let text = "# 1 \"a.c\"\n# 1 \"b.h\" 1\nint b() {}\n# 7 \"a.c\" 2\n#define X 1\n\nint a() {}\n";
        let found = functions_in(text, |path| path == "a.c");
        assert_eq!(found.iter().map(|it| (it.name.as_str(), it.line)).collect::<Vec<_>>(), [("a", 9)]);
    }
}

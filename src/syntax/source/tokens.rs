//! What kind of word each part of a source file is, for colouring it.

use std::ops::Range;

use tree_sitter::Node;

use super::SourceFile;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token {
    Keyword,
    Type,
    Function,
    Number,
    String,
    Comment,
}

impl SourceFile {
    /// The tokens that touch these bytes, in order. Names and signs are left out.
    pub fn tokens(&self, bytes: Range<usize>) -> Vec<(Range<usize>, Token)> {
        let mut tokens = Vec::new();
        let mut cursor = self.root().walk();
        loop {
            let node = cursor.node();
            if node.start_byte() >= bytes.end {
                return tokens;
            }
            let token = token_of(node, cursor.field_name());
            tokens.extend(token.map(|token| (node.byte_range(), token)));
            if token.is_none() && cursor.goto_first_child_for_byte(bytes.start).is_some() {
                continue;
            }
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return tokens;
                }
            }
        }
    }
}

/// `field` is the part that the node plays in its parent.
fn token_of(node: Node<'_>, field: Option<&str>) -> Option<Token> {
    let kind = node.kind();
    let is_word = kind.starts_with(|c: char| c.is_ascii_alphabetic() || c == '#' || c == '_');
    Some(match kind {
        "comment" | "line_comment" | "block_comment" => Token::Comment,
        "string_literal" | "raw_string_literal" | "char_literal" | "system_lib_string" => Token::String,
        "number_literal" | "integer_literal" | "float_literal" | "true" | "false" | "null" => Token::Number,
        "primitive_type" | "type_identifier" | "sized_type_specifier" => Token::Type,
        "identifier" if matches!(field, Some("function" | "macro")) => Token::Function,
        "mutable_specifier" | "this" | "self" | "auto" => Token::Keyword,
        _ if !node.is_named() && is_word => Token::Keyword,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::source::Dialect;
    use crate::text::Source;

    #[test]
    fn a_comment_that_starts_above_the_bytes_asked_for_is_still_one() {
        let text = "/* if\n if */ int f() { return g(\"s\", 1); }\nint later;";
        let file = SourceFile::new(Source::new("a.c", text).into(), Dialect::C);
        let tokens = file.tokens(6..text.find("\nint").unwrap());
        let words: Vec<_> = tokens.into_iter().map(|(bytes, token)| (&text[bytes], token)).collect();
        let expected = [
            ("/* if\n if */", Token::Comment),
            ("int", Token::Type),
            ("return", Token::Keyword),
            ("g", Token::Function),
            ("\"s\"", Token::String),
            ("1", Token::Number),
        ];
        assert_eq!(words, expected);
    }
}

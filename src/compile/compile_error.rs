//! A compiler's errors, each at its line.

use crate::model::Location;
use crate::text::Diagnostic;

#[derive(Clone, Debug, PartialEq)]
pub struct CompileError {
    pub location: Option<Location>,
    pub message: String,
}

impl CompileError {
    /// There is always one.
    pub fn all_in(failure: &Diagnostic, show_path: impl Fn(&str) -> String) -> Vec<Self> {
        let mut errors = read(failure.tool_log().unwrap_or(""));
        for location in errors.iter_mut().filter_map(|error| error.location.as_mut()) {
            location.path = show_path(&location.path);
        }
        if errors.is_empty() {
            errors.push(Self { location: None, message: failure.to_string() });
        }
        errors
    }
}

/// clang writes `PLACE: error: CAUSE`. rustc writes `error: CAUSE`, and `--> PLACE` on the next line.
fn read(log: &str) -> Vec<CompileError> {
    let mut compile_errors = Vec::new();
    let mut lines = log.lines().peekable();
    while let Some(line) = lines.next() {
        let as_clang = [": error: ", ": fatal error: "].iter().find_map(|sign| line.split_once(sign));
        let arrow = lines.peek().and_then(|next| next.trim_start().strip_prefix("--> "));
        let cause = line.split_once(": ").filter(|(word, _)| word.starts_with("error")).map(|(_, cause)| cause);
        if let Some((place, message)) = as_clang.or(arrow.zip(cause)) {
            compile_errors.push(CompileError { location: Location::parse(place), message: message.into() });
        }
    }
    compile_errors
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_compilers_errors_are_placed_and_warnings_are_not_among_them() {
        let log = "a.c:1:2: warning: w\na.c:3:7: error: no `x`\n  3 | x;\nwarning: v\n --> b.rs:1:1\n\
                   error[E0425]: no `y`\n --> b.rs:9:5\nerror: aborting";
        let found: Vec<_> =
            read(log).into_iter().map(|it| format!("{} {}", it.location.unwrap(), it.message)).collect();
        assert_eq!(found, ["a.c:3:7 no `x`", "b.rs:9:5 no `y`"]);
    }
}

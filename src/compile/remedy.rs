//! Changes that might give a branch another form. None is shown before the compiler has proved it.

use serde::{Deserialize, Serialize};
use similar::TextDiff;

use crate::model::{Decision, Flip, Form, Release, Value, Verdict};

const COMPARISONS: [&str; 6] = [" < ", " > ", " <= ", " >= ", " == ", " != "];

/// A change that was compiled, with the form that it gave.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Remedy {
    pub form: Form,
    pub flags: Vec<String>,
    pub rewrite: Option<Rewrite>,
}

/// One line of the source, written anew.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rewrite {
    pub line: u32,
    pub new_line: String,
    /// A unified diff for `patch -p1`.
    pub patch: String,
}

impl Remedy {
    fn sentence(&self) -> String {
        let change = match &self.rewrite {
            Some(rewrite) => format!("Write at line {}: {}", rewrite.line, rewrite.new_line.trim()),
            None => format!("Compile with {}", self.flags.join(" ")),
        };
        format!("{change}  (compiled so, it has {})", self.form.phrase())
    }
}

/// A builtin to put round a condition.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hint {
    Unpredictable,
    TrueWithProbability(f64),
}

/// What is worth trying on one branch.
#[derive(Clone, Debug, Default)]
pub struct Experiments {
    pub hints: Vec<Hint>,
    /// For LLVM.
    pub options: Vec<String>,
}

impl Experiments {
    /// Those that would turn a decision round.
    pub fn against(decision: &Decision, flip: Option<&Flip>, release: Release) -> Self {
        let flag = flip.filter(|flip| flip.knob.is_flag_in(release));
        Self {
            hints: hints_to_try(decision, flip),
            options: flag.map(|flip| format!("-{}={}", flip.name, flip.value)).into_iter().collect(),
        }
    }

    /// What came of them.
    pub fn sentences(&self, remedies: &[Remedy]) -> Vec<String> {
        let any_was_tried = !self.hints.is_empty() || !self.options.is_empty();
        if remedies.is_empty() && any_was_tried {
            return vec!["No hint or flag that was tried changes the final code.".into()];
        }
        remedies.iter().map(Remedy::sentence).collect()
    }

    /// Where `pass` had the last word, turning it off comes before all else.
    pub fn begin_with_turning_off(&mut self, pass: Option<&str>) {
        if pass == Some("x86-cmov-conversion") {
            *self = Self { hints: vec![Hint::Unpredictable], options: vec!["-x86-cmov-converter=false".into()] };
        }
    }
}

fn hints_to_try(decision: &Decision, flip: Option<&Flip>) -> Vec<Hint> {
    let is_kept = decision.verdict == Verdict::Keep;
    let makes_selects = decision.pass.leaves == Some(Form::Select);
    let shares = match flip.map(|flip| flip.value) {
        Some(Value::Probability(ratio)) => {
            // A round number on the far side of the turn. The region may be the `else`, so both ways are tried.
            let share = ratio.probability().fraction();
            let scale = if share > 0.99 { 1e4 } else { 1e2 };
            let rounded = if is_kept { (share * scale).ceil() } else { (share * scale).floor() };
            vec![rounded / scale, (scale - rounded) / scale]
        }
        Some(Value::Weights(_)) if is_kept => vec![0.5],
        _ if !is_kept && makes_selects => vec![0.001, 0.999],
        _ => Vec::new(),
    };
    let mut hints: Vec<_> = shares.into_iter().map(Hint::TrueWithProbability).collect();
    if is_kept && makes_selects && flip.is_some() {
        hints.insert(0, Hint::Unpredictable);
    }
    hints
}

impl Hint {
    /// The file with the hint round the condition of the `if` or `while` that holds `column` of `line`.
    pub fn write(self, path: &str, text: &str, line: u32, column: u32) -> Option<(String, Rewrite)> {
        let mut lines: Vec<_> = text.split_inclusive('\n').collect();
        let old_line = *lines.get((line as usize).checked_sub(1)?)?;
        let (start, end) = condition_at(old_line, column as usize)?;
        let condition = &old_line[start..end];
        let hinted = match self {
            // Both builtins take a `long`, to which a pointer or a fraction would be cut down.
            Self::Unpredictable if is_comparison(condition) => format!("__builtin_unpredictable({condition})"),
            Self::Unpredictable => format!("__builtin_unpredictable(!!({condition}))"),
            Self::TrueWithProbability(share) => {
                format!("__builtin_expect_with_probability(!!({condition}), 1, {share})")
            }
        };
        let new_line = [&old_line[..start], &hinted, &old_line[end..]].concat();
        lines[line as usize - 1] = &new_line;
        let new_text = lines.concat();
        let diff = TextDiff::from_lines(text, &new_text);
        let patch = diff.unified_diff().header(&format!("a/{path}"), &format!("b/{path}")).to_string();
        Some((new_text, Rewrite { line, new_line, patch }))
    }
}

/// Where the condition lies between its brackets: the last on the line that starts before `column`, or else the first.
fn condition_at(line: &str, column: usize) -> Option<(usize, usize)> {
    let is_keyword = |before: &str| {
        let word = before.trim_end().rsplit(|c: char| !c.is_alphanumeric() && c != '_').next();
        word == Some("if") || word == Some("while")
    };
    let starts: Vec<_> =
        line.match_indices('(').filter(|(at, _)| is_keyword(&line[..*at])).map(|(at, _)| at + 1).collect();
    let start = *starts.iter().rfind(|&&start| start < column).or(starts.first())?;
    let mut depth = 1;
    let length = line[start..].find(|c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth == 0
    })?;
    // A declaration or a second statement cannot stand inside a call.
    let is_expression = !line[start..start + length].contains(';');
    is_expression.then_some((start, start + length))
}

fn is_comparison(condition: &str) -> bool {
    let Some((left, right)) = COMPARISONS.iter().find_map(|operator| condition.split_once(operator)) else {
        return false;
    };
    let looser_operators = ['(', '[', '?', ',', '&', '|', '^', '='];
    !left.contains(looser_operators) && !right.contains(looser_operators)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hint_goes_round_the_branchs_own_condition_and_keeps_its_truth() {
        let hinted = |line: &str, column| Hint::Unpredictable.write("a.c", line, 1, column).unwrap().0;
        assert_eq!(hinted("if (a < b) x(); if (d) y();", 7), "if (__builtin_unpredictable(a < b)) x(); if (d) y();");
        assert_eq!(
            hinted("if (a < b) x(); if (d) y();", 21),
            "if (a < b) x(); if (__builtin_unpredictable(!!(d))) y();"
        );
        assert_eq!(hinted("if (d *= a < b) ;", 5), "if (__builtin_unpredictable(!!(d *= a < b))) ;");
    }
}

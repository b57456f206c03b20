//! The options on a lit test's `RUN:` lines. They are read, never executed.

use crate::model::{Knob, KnobKind, Pass};
use crate::text::Lines;

/// RUN lines stand at the top of a test.
const HEAD_BYTES: usize = 64 * 1024;

#[derive(Debug, Default)]
pub struct RunLine {
    /// Of the first command that runs `llc` or `opt`, up to its pipe.
    words: Vec<String>,
    /// How many such commands there are.
    pub count: usize,
}

impl RunLine {
    pub fn read(text: &str) -> Self {
        let head = &text[..(0..=HEAD_BYTES).rev().find(|&at| text.is_char_boundary(at)).unwrap_or(0)];
        let mut commands = String::new();
        for line in Lines::new(head).filter(|line| line.text.starts_with(['#', ';', '/'])) {
            if let Some(command) = line.text.trim_start_matches(['#', ';', '/', ' ', '\t']).strip_prefix("RUN:") {
                match command.strip_suffix('\\') {
                    Some(start) => commands.push_str(start),
                    None => commands.extend([command, "\n"]),
                }
            }
        }
        let mut runs =
            commands.split(['\n', '|']).filter(|run| matches!(run.split_whitespace().next(), Some("llc" | "opt")));
        let words: Vec<String> = runs.next().into_iter().flat_map(str::split_whitespace).map(Into::into).collect();
        Self { count: usize::from(!words.is_empty()) + runs.count(), words }
    }

    /// The value of `-name=value` or `-name value`.
    pub fn option(&self, name: &str) -> Option<&str> {
        self.words.iter().enumerate().find_map(|(at, word)| {
            match word.strip_prefix('-')?.trim_start_matches('-').strip_prefix(name)? {
                "" => self.words.get(at + 1).map(String::as_str),
                rest => rest.strip_prefix('='),
            }
        })
    }

    /// Completes "the processor comes ...".
    pub fn origin(&self) -> String {
        if self.count > 1 { format!("from the first of {} RUN lines", self.count) } else { "from the RUN line".into() }
    }

    /// `NAME=VALUE` for each flag of `passes` that the line sets. A switch needs no value.
    pub fn assignments(&self, passes: &[&Pass]) -> Vec<String> {
        let assignment = |knob: &Knob| {
            let is_bare = |word: &String| word.starts_with('-') && word.trim_start_matches('-') == knob.name;
            let is_switched_on = knob.kind == KnobKind::Switch && self.words.iter().any(is_bare);
            Some(format!("{}={}", knob.name, if is_switched_on { "true" } else { self.option(knob.name)? }))
        };
        let knobs = passes.iter().flat_map(|pass| pass.knobs).copied();
        knobs.filter(|knob| knob.flag_in.is_some()).filter_map(assignment).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn continuations_join_and_the_first_command_wins() {
        let run = RunLine::read(
            "# RUN: not llc -mcpu=gfx600 %s\n# RUN: llc -mtriple amdgcn \\\n# RUN:   --mcpu=gfx90a %s | FileCheck -x=1\n\
             # RUN: llc -mcpu=gfx1100 %s\n",
        );
        assert_eq!(
            [run.option("mcpu"), run.option("mtriple"), run.option("x")],
            [Some("gfx90a"), Some("amdgcn"), None]
        );
        assert_eq!(run.count, 2);
    }
}

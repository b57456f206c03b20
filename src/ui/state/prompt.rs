//! The line at the bottom that takes text: commands, names, notes and answers.

use std::cmp::Reverse;

use super::TextBox;
use super::suggestions::Suggestion;

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Command,
    Find,
    Filter,
    Note,
    Write {
        then_quit: bool,
    },
    Record {
        then_quit: bool,
    },
    Answer,
    Score,
    /// Of the step at this position in the list of steps.
    Reword(usize),
    /// The title of a chapter that starts there.
    Chapter(usize),
}

pub struct Prompt {
    pub purpose: Purpose,
    pub text: TextBox,
    pub options: Vec<Suggestion>,
    /// An index into `matches`.
    pub selected: usize,
}

impl Purpose {
    pub fn takes_lines(self) -> bool {
        matches!(self, Self::Note | Self::Reword(_))
    }
}

impl Prompt {
    /// The suggestions that fit what is typed. Those that have its words only apart come last.
    pub fn matches(&self) -> Vec<&Suggestion> {
        let typed = self.text.text().to_lowercase();
        let fits = |option: &&Suggestion| match self.purpose {
            Purpose::Command => option.haystack.starts_with(&typed) && typed.contains(' ') != option.detail.is_empty(),
            _ => typed.split_whitespace().all(|part| option.haystack.contains(part)),
        };
        let mut found: Vec<_> = self.options.iter().filter(fits).collect();
        found.sort_by_key(|Suggestion { label, haystack, .. }| {
            Reverse((label.eq_ignore_ascii_case(&typed), haystack.starts_with(&typed), haystack.contains(&typed)))
        });
        found
    }
}

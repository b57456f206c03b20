//! The user's answers to decisions.

use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    /// Go with the verdict, which is also what happens with no choice.
    Accept,
    Veto,
    /// Perform a legal rewrite whatever the verdict.
    Force,
}

impl Choice {
    pub const ALL: [Self; 3] = [Self::Accept, Self::Veto, Self::Force];

    pub fn word(self) -> &'static str {
        match self {
            Self::Accept => "accept",
            Self::Veto => "veto",
            Self::Force => "force",
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Choices {
    pub by_id: BTreeMap<String, Choice>,
    /// Vetoes every decision that has no choice of its own.
    pub veto_the_rest: bool,
}

impl Choices {
    /// `id` is called only if it is needed.
    pub fn get(&self, id: impl FnOnce() -> String) -> Option<Choice> {
        let own = if self.by_id.is_empty() { None } else { self.by_id.get(&id()).copied() };
        own.or(self.veto_the_rest.then_some(Choice::Veto))
    }
}

//! The user's answers to decisions.

use std::ops::Bound;

use rpds::RedBlackTreeMapSync;

use crate::model::DecisionId;
use crate::text::plural;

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
    /// Every state in the undo history has one, so copies share their nodes.
    pub by_id: RedBlackTreeMapSync<DecisionId, Choice>,
    /// Vetoes every decision that has no choice of its own.
    pub veto_the_rest: bool,
}

impl Choices {
    pub fn extend(&mut self, more: impl IntoIterator<Item = (DecisionId, Choice)>) {
        more.into_iter().for_each(|(id, choice)| self.by_id.insert_mut(id, choice));
    }

    /// Whether any id that starts so has a choice of its own.
    pub(super) fn has_any_under(&self, start: &str) -> bool {
        let mut from = self.by_id.range::<str, _>((Bound::Included(start), Bound::Unbounded));
        from.next().is_some_and(|(id, _)| id.starts_with(start))
    }

    /// "2 choices"
    pub fn in_words(&self) -> String {
        match (self.by_id.size(), self.veto_the_rest) {
            (0, true) => "every rewrite vetoed".into(),
            (count, true) => format!("{} and every other rewrite vetoed", plural(count, "choice")),
            (count, false) => plural(count, "choice"),
        }
    }

    pub(super) fn forces_any(&self) -> bool {
        self.by_id.values().any(|&choice| choice == Choice::Force)
    }

    /// None stands for an id that has no choice of its own.
    pub(super) fn get(&self, id: Option<DecisionId>) -> Option<Choice> {
        id.and_then(|id| self.by_id.get(&id).copied()).or(self.veto_the_rest.then_some(Choice::Veto))
    }
}

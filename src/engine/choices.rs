//! The user's answers to decisions.

use rpds::RedBlackTreeMapSync;

use crate::model::{DecisionId, Pass, Site};
use crate::passes::PASSES;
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

    pub(super) fn in_function<'c>(&'c self, function_key: &'c str) -> FunctionChoices<'c> {
        let has_choice_in = |pass: &&Pass| {
            let start = DecisionId::new(pass, function_key, &Site::default());
            self.by_id
                .range::<DecisionId, _>(&start..)
                .next()
                .is_some_and(|(id, _)| id.as_str().starts_with(start.as_str()))
        };
        FunctionChoices { all: self, function_key, has_any: !self.by_id.is_empty() && PASSES.iter().any(has_choice_in) }
    }

    /// "2 choices"
    pub fn in_words(&self) -> String {
        match (self.by_id.size(), self.veto_the_rest) {
            (0, true) => "every rewrite vetoed".into(),
            (count, true) => format!("{} and every other rewrite vetoed", plural(count, "choice")),
            (count, false) => plural(count, "choice"),
        }
    }
}

/// The choices as one function's decisions see them.
pub(super) struct FunctionChoices<'c> {
    all: &'c Choices,
    function_key: &'c str,
    /// Most functions have none, and then no id need be spelt out.
    has_any: bool,
}

impl FunctionChoices<'_> {
    pub fn may_force(&self) -> bool {
        self.has_any && self.all.by_id.values().any(|&choice| choice == Choice::Force)
    }

    pub fn at(&self, pass: &Pass, site: &Site) -> Option<Choice> {
        if self.has_any
            && let Some(&choice) = self.all.by_id.get(&DecisionId::new(pass, self.function_key, site))
        {
            return Some(choice);
        }
        if self.all.veto_the_rest { Some(Choice::Veto) } else { None }
    }
}

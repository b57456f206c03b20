//! The things that a user can do, which are also the steps of a session file.

use crate::engine::Choice;
use crate::model::{DecisionId, Verdict};

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// A note, shown until the next one.
    Say(String),
    Ask(Question),
    Goto(DecisionId),
    /// Forward, or back if negative.
    Step(i64),
    /// Step to where LLVM stops.
    Continue,
    Expect(Expectation),
    /// Knobs, `llvm`, `model` and `mcpu`, with their values as typed.
    Set(Vec<(String, String)>),
    /// For the decision with this id, `all`, or else the current one.
    Choose(Choice, Option<DecisionId>),
    Undo,
    Redo,
    /// Replaces the text of a function.
    Edit {
        function: String,
        text: String,
    },
    /// Replaces the whole input.
    Reload(String),
    View(View),
    /// Shows this model or release beside the current one.
    Compare(String),
    /// Lists only the decisions of one verdict, cause or pass; `all` lists them all.
    Filter(String),
}

/// What the current decision must be.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Expectation {
    pub verdict: Option<Verdict>,
    pub cause: Option<String>,
    /// The running total at the current step.
    pub total: Option<i64>,
}

/// A pause in a replay, with the verdict hidden. The engine marks the answer.
#[derive(Clone, Debug, PartialEq)]
pub struct Question {
    pub text: String,
    /// Asks for a value of this knob that flips the verdict, rather than for the verdict.
    pub knob: Option<String>,
}

/// What the main pane shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum View {
    #[default]
    Code,
    Diff,
    Graph,
    Lanes,
    Compare,
    Sweep,
    Overview,
}

impl View {
    pub const ALL: [Self; 7] =
        [Self::Compare, Self::Sweep, Self::Code, Self::Diff, Self::Graph, Self::Lanes, Self::Overview];

    pub fn word(self) -> &'static str {
        match self {
            Self::Code => "code",
            Self::Diff => "diff",
            Self::Graph => "graph",
            Self::Lanes => "lanes",
            Self::Compare => "compare",
            Self::Sweep => "sweep",
            Self::Overview => "overview",
        }
    }
}

impl Action {
    pub fn set(name: &str, value: impl ToString) -> Self {
        Self::Set(vec![(name.into(), value.to_string())])
    }
}

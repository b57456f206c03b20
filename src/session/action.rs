//! The things that a user can do, which are also the steps of a session file.

use super::{Expectation, Question, Sort};
use crate::compile::{BranchSelector, LineEdit};
use crate::engine::Choice;
use crate::model::DecisionId;

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// A note, shown until the next one, or until its subject has gone.
    Say(String),
    Ask(Question),
    /// Starts the chapter of this title.
    Chapter(String),
    Goto(DecisionId),
    /// Opens a branch of the source.
    Pick(BranchSelector),
    /// Opens this stop of the branch's story, counted from 1.
    Stop(usize),
    /// Shows what this remedy does, counted from 1.
    Remedy(usize),
    /// Makes this remedy's change, counted from 1.
    Apply(usize),
    /// Changes lines of a source file.
    Rewrite(LineEdit),
    Sort(Sort),
    /// Forward, or back if negative.
    Step(i64),
    /// Step to where LLVM stops.
    Continue,
    Expect(Expectation),
    /// Knobs, `llvm`, `model` and `mcpu`, with their values as typed.
    Set(Vec<(String, String)>),
    /// For the decision with this id, `all`, or else the current one.
    Choose(Choice, Option<DecisionId>),
    /// Forgets every choice, and vetoes every rewrite or else none.
    ChooseAll {
        vetoes: bool,
    },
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
    Assembly,
}

impl View {
    /// In the order of their tabs.
    pub const ALL: [Self; 8] =
        [Self::Code, Self::Diff, Self::Graph, Self::Lanes, Self::Assembly, Self::Compare, Self::Sweep, Self::Overview];

    pub fn word(self) -> &'static str {
        match self {
            Self::Code => "code",
            Self::Diff => "diff",
            Self::Graph => "graph",
            Self::Lanes => "lanes",
            Self::Compare => "compare",
            Self::Sweep => "sweep",
            Self::Overview => "overview",
            Self::Assembly => "assembly",
        }
    }
}

impl Action {
    /// Whether it holds words that someone has written for a lesson.
    pub fn is_authors_text(&self) -> bool {
        matches!(self, Self::Ask(_) | Self::Chapter(_)) || matches!(self, Self::Say(note) if !note.is_empty())
    }

    pub fn chapter_title(&self) -> Option<&str> {
        if let Self::Chapter(title) = self { Some(title) } else { None }
    }

    pub fn question_text(&self) -> Option<&str> {
        if let Self::Ask(question) = self { Some(&question.text) } else { None }
    }

    pub fn set(name: &str, value: impl ToString) -> Self {
        Self::Set(vec![(name.into(), value.to_string())])
    }
}

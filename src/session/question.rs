//! A lesson's questions, and how an answer is marked.

use crate::model::{Form, Verdict};
use crate::text::Diagnostic;

/// A pause in a replay, during which the answer is hidden.
#[derive(Clone, Debug, PartialEq)]
pub struct Question {
    pub text: String,
    pub asks: Asks,
    /// The author's own explanation, given once the question is closed.
    pub why: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Asks {
    Verdict,
    /// What the open branch is in the final code.
    Form,
    /// A value of this knob that flips the verdict.
    Value(String),
    Choice {
        answers: Vec<Answer>,
        right: usize,
    },
    /// The learner acts until this holds.
    Goal(Expectation),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Answer {
    pub text: String,
    /// Why it is right or wrong.
    pub reason: Option<String>,
}

/// What the current decision and branch must be.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Expectation {
    pub verdict: Option<Verdict>,
    pub cause: Option<String>,
    /// The running total at the current step.
    pub total: Option<i64>,
    /// Of the open branch, in the final code.
    pub form: Option<Form>,
}

impl Expectation {
    /// Each part that is stated, by its key.
    pub fn pairs(&self) -> Vec<(&'static str, String)> {
        let parts = [
            ("verdict", self.verdict.map(|verdict| verdict.word().into())),
            ("cause", self.cause.clone()),
            ("total", self.total.map(|total| total.to_string())),
            ("form", self.form.map(|form| form.word().into())),
        ];
        parts.into_iter().filter_map(|(key, value)| Some((key, value?))).collect()
    }
}

impl Question {
    /// The answers to pick from. Empty where the learner has to find one.
    pub fn answers(&self) -> Vec<&str> {
        match &self.asks {
            Asks::Verdict => vec![Verdict::Rewrite.word(), Verdict::Keep.word()],
            Asks::Form => [Form::Branch, Form::Select, Form::None].map(Form::plain_word).into(),
            Asks::Choice { answers, .. } => answers.iter().map(|answer| answer.text.as_str()).collect(),
            Asks::Value(_) | Asks::Goal(_) => Vec::new(),
        }
    }

    /// What to say to a wrong answer, without giving the right one away. `at` counts the answers from 0.
    pub fn hint(&self, at: usize) -> String {
        let general = match &self.asks {
            Asks::Verdict => {
                "First ask whether anything forbids the rewrite, such as code that must run only when the test says so. Then hold its cost against the limit."
            }
            Asks::Form => {
                "How the line is written does not settle it. Ask whether both sides are cheap and safe to work out, and whether a loop waits for the result."
            }
            Asks::Value(_) | Asks::Goal(_) => {
                "That is not enough, or goes the wrong way. Look at which side of the comparison it moves."
            }
            Asks::Choice { answers, .. } => {
                answers[at].reason.as_deref().unwrap_or("Read the code and the last note once more.")
            }
        };
        general.into()
    }

    /// The position of the answer that is named by its text, its number or its first letters.
    pub(super) fn meant(&self, typed: &str) -> Result<usize, Diagnostic> {
        let answers: Vec<_> = self.answers().into_iter().map(str::to_lowercase).collect();
        let typed = typed.to_lowercase();
        let by_number = typed.parse::<usize>().ok().filter(|number| (1..=answers.len()).contains(number));
        let starting: Vec<_> = (0..answers.len()).filter(|&at| answers[at].starts_with(&typed)).collect();
        let by_start = if let [only] = starting[..] { Some(only) } else { None };
        let found = by_number.map(|number| number - 1).or(answers.iter().position(|it| *it == typed)).or(by_start);
        found.ok_or_else(|| Diagnostic::plain(format!("answer with a number from 1 to {}", answers.len())))
    }
}

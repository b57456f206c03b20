//! A step as one line of words, as typed after `:`.

use super::{Action, Expectation, Question, View};
use crate::engine::{Choice, split_assignment};
use crate::model::Verdict;
use crate::text::choose_word;

pub const STEP_WORDS: [&str; 17] = [
    "compare", "say", "ask", "goto", "step", "continue", "expect", "set", "accept", "veto", "force", "undo", "redo",
    "edit", "reload", "view", "filter",
];

/// `word` with the rest of its line.
pub fn parse_step(word: &str, rest: &str) -> Result<Action, String> {
    let word = choose_word("step", word, STEP_WORDS, |word| word)?;
    let argument = rest.trim();
    let needs = |what: &str| if argument.is_empty() { Err(format!("`{word}` needs {what}")) } else { Ok(argument) };
    let alone = |action| if argument.is_empty() { Ok(action) } else { Err(format!("`{word}` takes nothing after it")) };
    let choose = |choice| Action::Choose(choice, Some(argument).filter(|id| !id.is_empty()).map(Into::into));
    Ok(match word {
        "say" => Action::Say(rest.into()),
        "ask" => Action::Ask(Question { text: needs("a question")?.into(), knob: None }),
        "goto" => Action::Goto(needs("a decision's id")?.into()),
        "step" if argument.is_empty() => Action::Step(1),
        "step" => Action::Step(whole_number(word, argument)?),
        "continue" => alone(Action::Continue)?,
        "expect" => Action::Expect(parse_expectation(&assignments(needs("verdict=, cause= or total=")?)?)?),
        "set" => Action::Set(assignments(needs("KNOB=VALUE")?)?),
        "accept" => choose(Choice::Accept),
        "veto" => choose(Choice::Veto),
        "force" => choose(Choice::Force),
        "undo" => alone(Action::Undo)?,
        "redo" => alone(Action::Redo)?,
        "reload" => needs("the new input").map(|_| Action::Reload(rest.into()))?,
        "view" => Action::View(choose_word("view", needs("a view's name")?, View::ALL, View::word)?),
        "compare" => Action::Compare(needs("a release or a model")?.into()),
        "filter" => Action::Filter(if argument.is_empty() { "all" } else { argument }.into()),
        _ => return Err("`edit` needs a `function` and its `text`".into()),
    })
}

fn whole_number(word: &str, text: &str) -> Result<i64, String> {
    text.parse().map_err(|_| format!("`{word}` takes a whole number, not `{text}`"))
}

/// `a=1 b = 2`, or `a 1`.
fn assignments(text: &str) -> Result<Vec<(String, String)>, String> {
    let closed_up = text.split('=').map(str::trim).collect::<Vec<_>>().join("=");
    let parts: Vec<_> = closed_up.split_whitespace().collect();
    if let ([name, value], false) = (parts.as_slice(), text.contains('=')) {
        return Ok(vec![((*name).into(), (*value).into())]);
    }
    parts.into_iter().map(|part| split_assignment(part).map(|(name, value)| (name.into(), value.into()))).collect()
}

pub fn parse_expectation(pairs: &[(String, String)]) -> Result<Expectation, String> {
    let mut expected = Expectation::default();
    for (key, value) in pairs {
        match choose_word("key", key, ["verdict", "cause", "total"], |word| word)? {
            "verdict" => expected.verdict = Some(choose_word("verdict", value, Verdict::ALL, Verdict::word)?),
            "cause" => expected.cause = Some(value.clone()),
            _ => expected.total = Some(whole_number("total", value)?),
        }
    }
    if pairs.is_empty() { Err("`expect` needs a verdict, a cause or a total".into()) } else { Ok(expected) }
}

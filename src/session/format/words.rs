//! A step as one line of words, as typed after `:`.

use crate::compile::LineQuery;
use crate::engine::{Choice, find_pass, split_assignment};
use crate::model::{Form, Verdict};
use crate::session::{Action, Asks, Expectation, Question, Sort, View};
use crate::text::choose_word;

pub const STEP_WORDS: [&str; 23] = [
    "compare", "say", "ask", "goto", "step", "continue", "expect", "set", "accept", "veto", "force", "undo", "redo",
    "edit", "reload", "view", "filter", "chapter", "stop", "remedy", "apply", "rewrite", "sort",
];

/// `word` with the rest of its line.
pub(super) fn parse_words(word: &str, rest: &str) -> Result<Action, String> {
    let word = choose_word("step", word, STEP_WORDS, |word| word)?;
    let argument = rest.trim();
    let needs = |what: &str| if argument.is_empty() { Err(format!("`{word}` needs {what}")) } else { Ok(argument) };
    let alone = |action| if argument.is_empty() { Ok(action) } else { Err(format!("`{word}` takes nothing after it")) };
    let choose = |choice| match argument {
        "" => Action::Choose(choice, None),
        "all" if choice != Choice::Force => Action::ChooseAll { vetoes: choice == Choice::Veto },
        id => Action::Choose(choice, Some(id.into())),
    };
    let number = || if argument.is_empty() { Ok(1) } else { whole_number(word, argument) };
    Ok(match word {
        "say" => Action::Say(rest.into()),
        "ask" => Action::Ask(Question { text: needs("a question")?.into(), asks: Asks::Verdict, why: None }),
        "chapter" => Action::Chapter(needs("a title")?.into()),
        "goto" => destination(needs("a line or a decision's id")?),
        "step" if argument.is_empty() => Action::Step(1),
        "step" => Action::Step(whole_number(word, argument)?),
        "continue" => alone(Action::Continue)?,
        "stop" => Action::Stop(number()?),
        "remedy" => Action::Remedy(number()?),
        "apply" => Action::Apply(number()?),
        "expect" => Action::Expect(parse_expectation(&assignments(needs("verdict=, cause=, total= or form=")?)?)?),
        "set" => Action::Set(assignments(needs("KNOB=VALUE")?)?),
        "accept" => choose(Choice::Accept),
        "veto" => choose(Choice::Veto),
        "force" => choose(Choice::Force),
        "undo" => alone(Action::Undo)?,
        "redo" => alone(Action::Redo)?,
        "reload" => needs("the new input").map(|_| Action::Reload(rest.into()))?,
        "view" if argument == "walk" => Action::View(View::Code),
        "view" => Action::View(choose_word("view", needs("a view's name")?, View::ALL, View::word)?),
        "sort" => Action::Sort(choose_word("order", needs("an order's name")?, Sort::ALL, Sort::word)?),
        "compare" => Action::Compare(needs("a release or a model")?.into()),
        "filter" => Action::Filter(if argument.is_empty() { "all" } else { argument }.into()),
        "rewrite" => return Err("`rewrite` needs a `line` and its new `text`".into()),
        _ => return Err("`edit` needs a `function` and its `text`".into()),
    })
}

/// An id may end in a number too, but starts with its pass.
pub(super) fn destination(typed: &str) -> Action {
    let is_an_id = typed.split(':').next().is_some_and(|first| find_pass(first).is_ok());
    match LineQuery::parse(typed) {
        Ok(query) if !is_an_id => Action::Pick(query.into()),
        _ => Action::Goto(typed.into()),
    }
}

fn whole_number<N: std::str::FromStr>(word: &str, text: &str) -> Result<N, String> {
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
        match choose_word("key", key, ["verdict", "cause", "total", "form"], |word| word)? {
            "verdict" => expected.verdict = Some(choose_word("verdict", value, Verdict::ALL, Verdict::word)?),
            "cause" => expected.cause = Some(value.clone()),
            "form" if value == Form::Branch.plain_word() => expected.form = Some(Form::Branch),
            "form" => expected.form = Some(choose_word("form", value, Form::ALL, Form::word)?),
            _ => expected.total = Some(whole_number("total", value)?),
        }
    }
    if pairs.is_empty() { Err("`expect` needs a verdict, a cause, a total or a form".into()) } else { Ok(expected) }
}

//! Reading one step of a session file. These types are the format: a field here is never renamed.

use std::fmt;
use std::marker::PhantomData;

use serde::Deserialize;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, Deserializer, MapAccess, SeqAccess, Visitor};

use super::words::{STEP_WORDS, destination, parse_expectation, parse_words};
use crate::compile::{BranchSelector, LineEdit};
use crate::session::{Action, Answer, Asks, Question};
use crate::text::{choose_word, yaml};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a `function` and its `text`")]
struct EditFile {
    function: String,
    text: String,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a `question`, and perhaps a `knob`, `predict`, `choices` or a `goal`")]
struct QuestionFile {
    question: String,
    knob: Option<String>,
    predict: Option<String>,
    choices: Option<Choices>,
    answer: Option<String>,
    goal: Option<yaml::Pairs>,
    why: Option<String>,
}

impl QuestionFile {
    fn into_question(self) -> Result<Question, String> {
        let asks = match (self.knob, self.predict, self.choices, self.answer, self.goal) {
            (None, None, None, None, None) => Asks::Verdict,
            (Some(knob), None, None, None, None) => Asks::Value(knob),
            (None, Some(what), None, None, None) => {
                let what = choose_word("thing to predict", &what, ["verdict", "form"], |word| word)?;
                if what == "form" { Asks::Form } else { Asks::Verdict }
            }
            (None, None, Some(Choices(answers)), Some(answer), None) => choice(answers, &answer)?,
            (None, None, Some(_), None, None) => return Err("`choices` need an `answer`".into()),
            (None, None, None, Some(_), None) => return Err("an `answer` needs its `choices`".into()),
            (None, None, None, None, Some(goal)) => Asks::Goal(parse_expectation(&goal.0)?),
            _ => return Err("a question has only one of `knob`, `predict`, `choices` and `goal`".into()),
        };
        Ok(Question { text: self.question, asks, why: self.why })
    }
}

/// `right` is an answer's text, or else its number.
fn choice(answers: Vec<Answer>, right: &str) -> Result<Asks, String> {
    if answers.len() < 2 {
        return Err("`choices` needs two answers or more".into());
    }
    let by_number = right.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
    match answers.iter().position(|answer| answer.text == right).or(by_number).filter(|&at| at < answers.len()) {
        Some(right) => Ok(Asks::Choice { answers, right }),
        None => Err(format!("the answer `{right}` is not among the choices")),
    }
}

/// A list of answers, or a mapping from each answer to its reason.
struct Choices(Vec<Answer>);

impl<'de> Deserialize<'de> for Choices {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Choices {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a list of answers, or a mapping from each answer to its reason")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Self, A::Error> {
        let texts = Vec::<String>::deserialize(SeqAccessDeserializer::new(items))?;
        Ok(Self(texts.into_iter().map(|text| Answer { text, reason: None }).collect()))
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self, A::Error> {
        let answer =
            |(text, reason): (String, String)| Answer { text, reason: Some(reason).filter(|it| !it.is_empty()) };
        Ok(Self(yaml::Pairs::default().visit_map(map)?.0.into_iter().map(answer).collect()))
    }
}

/// A value that has a short spelling, and a long one as a mapping.
enum Spelt<Long> {
    Short(String),
    Long(Long),
}

impl<'de, Long: Deserialize<'de>> Deserialize<'de> for Spelt<Long> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(SpeltVisitor(PhantomData))
    }
}

struct SpeltVisitor<Long>(PhantomData<Long>);

impl<'de, Long: Deserialize<'de>> Visitor<'de> for SpeltVisitor<Long> {
    type Value = Spelt<Long>;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a text or a mapping")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self::Value, E> {
        Ok(Spelt::Short(text.into()))
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Self::Value, E> {
        Ok(Spelt::Short(number.to_string()))
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
        Long::deserialize(MapAccessDeserializer::new(map)).map(Spelt::Long)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a `line`, and perhaps a `path`, a `column` and an `nth`")]
struct SelectorFile {
    path: Option<String>,
    line: u32,
    column: Option<u32>,
    nth: Option<usize>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a `line` and its new `text`")]
struct LineEditFile {
    path: Option<String>,
    line: u32,
    count: Option<u32>,
    text: String,
}

/// A word alone, or a word with its value.
pub struct Step(pub Action);

impl<'de> Deserialize<'de> for Step {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(StepVisitor).map(Self)
    }
}

struct StepVisitor;

impl<'de> Visitor<'de> for StepVisitor {
    type Value = Action;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a step such as `step: 3` or `undo`")
    }

    fn visit_str<E: de::Error>(self, line: &str) -> Result<Action, E> {
        let (word, rest) = line.split_once(' ').unwrap_or((line, ""));
        parse_words(word, rest).map_err(E::custom)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Action, A::Error> {
        let word: String = map.next_key()?.ok_or_else(|| de::Error::custom("this step is empty"))?;
        let action = match choose_word("step", &word, STEP_WORDS, |word| word).map_err(de::Error::custom)? {
            "set" => Action::Set(map.next_value::<yaml::Pairs>()?.0),
            "expect" => {
                Action::Expect(parse_expectation(&map.next_value::<yaml::Pairs>()?.0).map_err(de::Error::custom)?)
            }
            "edit" => map.next_value().map(|EditFile { function, text }| Action::Edit { function, text })?,
            "rewrite" => {
                let LineEditFile { path, line, count, text } = map.next_value()?;
                Action::Rewrite(LineEdit { path, line, count: count.unwrap_or(1), text })
            }
            "goto" => match map.next_value()? {
                Spelt::Short(typed) => destination(typed.trim()),
                Spelt::Long(SelectorFile { path, line, column, nth }) => {
                    Action::Pick(BranchSelector { path, line, column, nth })
                }
            },
            "ask" => {
                let file = match map.next_value()? {
                    Spelt::Short(question) => QuestionFile { question, ..QuestionFile::default() },
                    Spelt::Long(file) => file,
                };
                Action::Ask(file.into_question().map_err(de::Error::custom)?)
            }
            word => parse_words(word, &map.next_value::<String>()?).map_err(de::Error::custom)?,
        };
        match map.next_key::<String>()? {
            Some(second) => Err(de::Error::custom(format!("a step has one word: put a dash before `{second}`"))),
            None => Ok(action),
        }
    }
}

//! Writing a session file. It is done by hand, since a YAML writer puts any text with a tab or a
//! trailing space on one quoted line.

use super::{Privacy, archive};
use crate::compile::{BranchSelector, LineEdit};
use crate::passes::PASSES;
use crate::session::script::FORMAT;
use crate::session::{Action, Answer, Asks, Question, Script};
use crate::text::is_unprintable;

impl Script {
    pub fn to_yaml(&self, privacy: &Privacy) -> String {
        if let Some(text) = &self.as_read {
            return text.to_string();
        }
        let mut out = format!("branchwise: {FORMAT}\ntitle: {}\n", scalar(&privacy.scrub(&self.title)));
        out += &format!("settings:\n{}", self.settings_yaml());
        out += if self.steps.is_empty() { "steps: []\n" } else { "steps:\n" };
        out.extend(self.steps.iter().map(|step| write_step_with(step, privacy)));
        let name = scalar(&privacy.scrub(self.input.name()));
        // What the compiler said is found by the text of the source, so that must stay as it is.
        let text = if self.known.is_some() { self.input.text().into() } else { privacy.scrub_code(self.input.text()) };
        out += &format!("input:\n  name: {name}\n  text: {}", long_text(&text, 2));
        if let Some(known) = &self.known {
            out += &format!("compiled: {}", long_text(&archive::pack(known, privacy), 0));
        }
        out
    }

    fn settings_yaml(&self) -> String {
        let (settings, measured) = (&self.settings, &self.settings.measured);
        let mut lines = vec![format!("llvm: {}", settings.release)];
        let passes = self.start().map_or(PASSES.to_vec(), |start| start.document().program().passes());
        let models: Vec<_> = passes.iter().filter_map(|pass| Some(settings.model(pass)?.0.name)).collect();
        let chosen: Vec<_> = settings.models.values().map(|model| model.name).collect();
        // A source file's models are those of the compiler that it names.
        let models = if self.known.is_some() { chosen } else { models };
        if !models.is_empty() {
            lines.push(format!("model: [{}]", models.join(", ")));
        }
        let named = [
            ("mcpu", settings.mcpu.as_deref()),
            ("pass", self.scope.pass.map(|pass| pass.name)),
            ("function", self.scope.function.as_deref()),
        ];
        lines.extend(named.iter().filter_map(|(key, value)| Some(format!("{key}: {}", scalar((*value)?)))));
        if !settings.knobs.is_empty() {
            lines.push(format!("set: {}", mapping(settings.knobs.iter())));
        }
        if !measured.values.is_empty() {
            lines.extend(["costs:".into(), format!("  from: {}", scalar(&measured.origin))]);
            lines.push(format!("  llvm: {}", measured.release));
            lines.extend(measured.mcpu.iter().map(|mcpu| format!("  mcpu: {}", scalar(mcpu))));
            lines.push("  functions:".into());
            let entry =
                |(name, costs): (&String, _)| format!("    - {{name: {}, costs: {}}}", scalar(name), mapping(costs));
            lines.extend(measured.values.iter().map(entry));
        }
        lines.iter().map(|line| format!("  {line}\n")).collect()
    }
}

/// One item of `steps`, with its line end.
pub fn write_step(action: &Action) -> String {
    write_step_with(action, &Privacy::default())
}

fn write_step_with(action: &Action, privacy: &Privacy) -> String {
    let step = match action {
        Action::Say(text) => format!("say: {}", scalar(text)),
        Action::Ask(question) => format!("ask: {}", write_question(question)),
        Action::Goto(id) => format!("goto: {}", scalar(id.as_str())),
        Action::Chapter(title) => format!("chapter: {}", scalar(title)),
        Action::Pick(BranchSelector { path, line, column, nth }) => {
            let parts = [
                ("path", path.as_deref().map(|path| privacy.scrub(path))),
                ("line", Some(line.to_string())),
                ("column", column.map(|column| column.to_string())),
                ("nth", nth.map(|nth| nth.to_string())),
            ];
            format!("goto: {}", mapping(parts.into_iter().filter_map(|(key, value)| Some((key, value?)))))
        }
        Action::Stop(number) => format!("stop: {number}"),
        Action::Remedy(number) => format!("remedy: {number}"),
        Action::Apply(number) => format!("apply: {number}"),
        Action::Rewrite(LineEdit { path, line, count, text }) => {
            let path: String =
                path.iter().map(|path| format!("      path: {}\n", scalar(&privacy.scrub(path)))).collect();
            let text = long_text(text, 6);
            return format!("  - rewrite:\n{path}      line: {line}\n      count: {count}\n      text: {text}");
        }
        Action::Sort(sort) => format!("sort: {}", sort.word()),
        Action::Step(count) => format!("step: {count}"),
        Action::Continue => "continue".into(),
        Action::Expect(expected) => format!("expect: {}", mapping(expected.pairs())),
        Action::Set(pairs) => format!("set: {}", mapping(pairs.iter().map(|(name, value)| (name, value)))),
        Action::Choose(choice, Some(id)) => format!("{}: {}", choice.word(), scalar(id.as_str())),
        Action::Choose(choice, None) => choice.word().into(),
        Action::ChooseAll { vetoes: true } => "veto: all".into(),
        Action::ChooseAll { vetoes: false } => "accept: all".into(),
        Action::Undo => "undo".into(),
        Action::Redo => "redo".into(),
        Action::Edit { function, text } => {
            return format!("  - edit:\n      function: {}\n      text: {}", scalar(function), long_text(text, 6));
        }
        Action::Reload(text) => return format!("  - reload: {}", long_text(&privacy.scrub_code(text), 4)),
        Action::View(view) => format!("view: {}", view.word()),
        Action::Compare(other) => format!("compare: {}", scalar(other)),
        Action::Filter(word) => format!("filter: {}", scalar(word)),
    };
    format!("  - {step}\n")
}

/// As one line, which `:ask` takes too.
fn write_question(question: &Question) -> String {
    let mut parts = vec![format!("question: {}", flow_word(&question.text))];
    match &question.asks {
        Asks::Verdict => {}
        Asks::Form => parts.push("predict: form".into()),
        Asks::Value(knob) => parts.push(format!("knob: {}", flow_word(knob))),
        Asks::Choice { answers, right } => {
            let pair = |Answer { text, reason }: &Answer| (text.clone(), reason.clone().unwrap_or_default());
            parts.push(format!("choices: {}", mapping(answers.iter().map(pair))));
            parts.push(format!("answer: {}", flow_word(&answers[*right].text)));
        }
        Asks::Goal(goal) => parts.push(format!("goal: {}", mapping(goal.pairs()))),
    }
    parts.extend(question.why.iter().map(|why| format!("why: {}", flow_word(why))));
    format!("{{{}}}", parts.join(", "))
}

/// A colon is safe in a plain scalar, but YAML 1.1 readers take 9:1 for a number in base 60.
fn flow_word(text: &str) -> String {
    if text.contains([':', ',']) { quoted(text) } else { scalar(text) }
}

fn mapping(pairs: impl IntoIterator<Item = (impl AsRef<str>, impl ToString)>) -> String {
    let pair = |(key, value): (&str, String)| format!("{}: {}", flow_word(key), flow_word(&value));
    let pairs: Vec<_> = pairs.into_iter().map(|(key, value)| pair((key.as_ref(), value.to_string()))).collect();
    format!("{{{}}}", pairs.join(", "))
}

fn scalar(text: &str) -> String {
    let is_plain = text.starts_with(|c: char| c.is_ascii_alphanumeric())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || " _-.,:/+".contains(c))
        && !text.ends_with([' ', ':'])
        && !text.contains(": ")
        && !text.eq_ignore_ascii_case("null");
    if is_plain { text.into() } else { quoted(text) }
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", escaped(text))
}

fn needs_escape(c: char) -> bool {
    is_unprintable(c) || matches!(c, '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

fn escaped(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '"' | '\\' | '\n' | '\r' | '\t' => out.extend(c.escape_default()),
            _ if needs_escape(c) => out += &escape_by_number(c),
            _ => out.push(c),
        }
    }
    out
}

fn escape_by_number(c: char) -> String {
    match u16::try_from(c) {
        Ok(number) => format!("\\u{number:04x}"),
        Err(_) => format!("\\U{:08x}", u32::from(c)),
    }
}

/// The value of a key that is indented by `indent`, a line for each of its lines, with its line end.
fn long_text(text: &str, indent: usize) -> String {
    let margin = " ".repeat(indent + 2);
    if text.trim().is_empty() || text.contains(|c| needs_escape(c) && c != '\n' && c != '\t') {
        let line =
            |line: &str| format!("{margin}{}{}\\\n", if line.starts_with(' ') { "\\" } else { "" }, escaped(line));
        return format!("\"\\\n{}{margin}\"\n", text.split_inclusive('\n').map(line).collect::<String>());
    }
    let mut out = String::from(if text.ends_with('\n') { "|2+\n" } else { "|2-\n" });
    for line in text.split_terminator('\n') {
        out.extend([if line.is_empty() { "" } else { &margin }, line, "\n"]);
    }
    out
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::session::read_steps;

    #[test]
    fn any_text_reads_back_exactly() {
        let pieces = [
            "a",
            " ",
            "  ",
            "\t",
            "\n",
            "\r\n",
            "#",
            ": ",
            "- ",
            "\"",
            "\\",
            "\x1b",
            "\u{85}",
            "é",
            "---",
            "null",
            "\u{10fee9}",
        ];
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..3000 {
            let text: String = (0..random.usize(..9)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let edit = Action::Edit { function: text.clone(), text: text.clone() };
            let answer = |text: String| Answer { reason: Some(format!("{text}.")), text };
            let asks = Asks::Choice { answers: vec![answer(text.clone()), answer("other".into())], right: 0 };
            let steps = [
                Action::Say(text.clone()),
                edit,
                Action::Reload(format!("{text}x")),
                Action::set("k", &text),
                Action::Rewrite(LineEdit { path: Some(text.clone()), line: 3, count: 0, text: text.clone() }),
                Action::Ask(Question { text: text.clone(), asks, why: Some(text.clone()) }),
            ];
            let yaml: String = steps.iter().map(write_step).collect();
            assert_eq!(read_steps(&yaml).as_deref(), Ok(steps.as_slice()), "{yaml}");
        }
    }
}

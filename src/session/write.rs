//! Writing a session file. It is done by hand, since a YAML writer puts any text with a tab or a
//! trailing space on one quoted line.

use std::fmt::Write;

use super::read::FORMAT;
use super::{Action, Script};
use crate::passes::PASSES;
use crate::text::is_unprintable;

impl Script {
    pub fn to_yaml(&self) -> String {
        if let Some(text) = &self.as_read {
            return text.to_string();
        }
        let mut out = format!("branchwise: {FORMAT}\ntitle: {}\n", scalar(&self.title));
        out += &format!("settings:\n{}", self.settings_yaml());
        out += if self.steps.is_empty() { "steps: []\n" } else { "steps:\n" };
        out.extend(self.steps.iter().map(write_step));
        out + &format!("input:\n  name: {}\n  text: {}", scalar(self.input.name()), long_text(self.input.text(), 2))
    }

    fn settings_yaml(&self) -> String {
        let (settings, measured) = (&self.settings, &self.settings.measured);
        let mut lines = vec![format!("llvm: {}", settings.release)];
        let passes = self.start().map_or(PASSES.to_vec(), |start| start.document().program().passes());
        let models: Vec<_> = passes.iter().filter_map(|pass| Some(settings.model(pass)?.0.name)).collect();
        lines.push(format!("model: [{}]", models.join(", ")));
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
    let step = match action {
        Action::Say(text) => format!("say: {}", scalar(text)),
        Action::Ask(question) => {
            let knob = question.knob.iter().map(|knob| ("knob", knob));
            format!("ask: {}", mapping([("question", &question.text)].into_iter().chain(knob)))
        }
        Action::Goto(id) => format!("goto: {}", scalar(id)),
        Action::Step(count) => format!("step: {count}"),
        Action::Continue => "continue".into(),
        Action::Expect(expected) => {
            let parts = [
                ("verdict", expected.verdict.map(|verdict| verdict.word().into())),
                ("cause", expected.cause.clone()),
                ("total", expected.total.map(|total| total.to_string())),
            ];
            format!("expect: {}", mapping(parts.into_iter().filter_map(|(key, value)| Some((key, value?)))))
        }
        Action::Set(pairs) => format!("set: {}", mapping(pairs.iter().map(|(name, value)| (name, value)))),
        Action::Choose(choice, Some(id)) => format!("{}: {}", choice.word(), scalar(id)),
        Action::Choose(choice, None) => choice.word().into(),
        Action::Undo => "undo".into(),
        Action::Redo => "redo".into(),
        Action::Edit { function, text } => {
            return format!("  - edit:\n      function: {}\n      text: {}", scalar(function), long_text(text, 6));
        }
        Action::Reload(text) => return format!("  - reload: {}", long_text(text, 4)),
        Action::View(view) => format!("view: {}", view.word()),
        Action::Compare(other) => format!("compare: {}", scalar(other)),
        Action::Filter(word) => format!("filter: {}", scalar(word)),
    };
    format!("  - {step}\n")
}

fn mapping(pairs: impl IntoIterator<Item = (impl AsRef<str>, impl ToString)>) -> String {
    // A colon is safe in a plain scalar, but YAML 1.1 readers take 9:1 for a number in base 60.
    let word = |text: &str| if text.contains([':', ',']) { quoted(text) } else { scalar(text) };
    let pair = |(key, value): (&str, String)| format!("{}: {}", word(key), word(&value));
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
            _ if needs_escape(c) => drop(write!(out, "\\u{:04x}", u32::from(c))),
            _ => out.push(c),
        }
    }
    out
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
        let pieces =
            ["a", " ", "  ", "\t", "\n", "\r\n", "#", ": ", "- ", "\"", "\\", "\x1b", "\u{85}", "é", "---", "null"];
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..3000 {
            let text: String = (0..random.usize(..9)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let edit = Action::Edit { function: text.clone(), text: text.clone() };
            let steps = [Action::Say(text.clone()), edit, Action::Reload(format!("{text}x")), Action::set("k", &text)];
            let yaml: String = steps.iter().map(write_step).collect();
            assert_eq!(read_steps(&yaml).as_deref(), Ok(steps.as_slice()), "{yaml}");
        }
    }
}

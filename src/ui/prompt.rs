//! The line at the bottom that takes text: commands, names, notes and answers.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::Theme;
use super::app::{App, Effect, Overlay, Tone};
use super::commands::{Dial, dials};
use super::keys::Command;
use super::text_box::TextBox;
use crate::model::Verdict;
use crate::session::{Action, STEP_WORDS, Stepper, View, World, parse_step};
use crate::text::{Diagnostic, choose_word, demangle, plural};

const OWN_WORDS: [&str; 5] = ["write", "record", "theme", "help", "quit"];

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Command,
    Find,
    Filter,
    Note,
    Write { then_quit: bool },
    Record { then_quit: bool },
    Answer,
}

pub struct Prompt {
    pub purpose: Purpose,
    pub text: TextBox,
    options: Vec<Suggestion>,
    /// An index into `matches`.
    pub selected: usize,
}

pub struct Suggestion {
    pub label: String,
    pub detail: String,
    /// What it is found by, in lower case.
    haystack: String,
    action: Option<Action>,
    /// The function to load, where there is no decision to go to yet.
    unloaded: Option<String>,
}

impl Suggestion {
    fn new(label: String, detail: String, action: Option<Action>) -> Self {
        Self { haystack: label.to_lowercase(), label, detail, action, unloaded: None }
    }
}

impl Prompt {
    /// The suggestions that fit what is typed, those that start with it first.
    pub fn matches(&self) -> Vec<&Suggestion> {
        let typed = self.text.text().to_lowercase();
        let fits = |option: &&Suggestion| match self.purpose {
            Purpose::Command => option.haystack.starts_with(&typed) && typed.contains(' ') != option.detail.is_empty(),
            _ => typed.split_whitespace().all(|part| option.haystack.contains(part)),
        };
        let mut found: Vec<_> = self.options.iter().filter(fits).collect();
        found.sort_by_key(|option| (option.label.to_lowercase() != typed, !option.haystack.starts_with(&typed)));
        found
    }
}

fn functions(stepper: &Stepper) -> Vec<Suggestion> {
    let suggest = |symbol: &str, detail: String, action: Option<Action>| {
        let suggestion = Suggestion::new(demangle(symbol).into(), detail, action);
        Suggestion { haystack: format!("{} {}", suggestion.haystack, symbol.to_lowercase()), ..suggestion }
    };
    let mut found = Vec::new();
    for (function, entries) in stepper.entries.by_function() {
        let goto = Action::Goto(stepper.id(entries.start));
        found.push(suggest(stepper.document().function_name(function), plural(entries.len(), "decision"), Some(goto)));
    }
    let capture = stepper.document().capture().filter(|_| stepper.world.scope.function.is_none());
    for symbol in capture.iter().flat_map(|capture| &capture.unloaded) {
        found.push(Suggestion { unloaded: Some(symbol.clone()), ..suggest(symbol, "not loaded yet".into(), None) });
    }
    found
}

fn filters(stepper: &Stepper) -> Vec<Suggestion> {
    let mut counts = BTreeMap::<_, usize>::new();
    stepper.entries.iter().flat_map(|entry| entry.tags()).for_each(|tag| *counts.entry(tag).or_default() += 1);
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|&(tag, count)| (tag != "all", std::cmp::Reverse(count)));
    let suggest = |(tag, count): (&str, usize)| {
        Suggestion::new(tag.into(), plural(count, "decision"), Some(Action::Filter(tag.into())))
    };
    counts.into_iter().map(suggest).collect()
}

fn commands(stepper: &Stepper) -> Vec<Suggestion> {
    let words = STEP_WORDS.into_iter().chain(OWN_WORDS).filter(|word| !["ask", "reload"].contains(word));
    let mut lines: Vec<_> = words.map(|word| (format!("{word} "), "")).collect();
    for dial in dials(stepper) {
        match (dial, &stepper.focus) {
            (Dial::Knob(state), _) => lines.push((format!("set {}=", state.name), state.knob.help)),
            (Dial::Model, Some(focus)) => {
                let models = focus.ruling.decision.pass.models.iter();
                lines.extend(models.map(|model| (format!("set model={}", model.name), model.summary)));
            }
            _ => lines.extend([("set llvm=".into(), "the release"), ("set mcpu=".into(), "the processor")]),
        }
    }
    lines.extend(View::ALL.map(|view| (format!("view {}", view.word()), "a view")));
    lines.extend(Theme::embedded().iter().map(|theme| (format!("theme {}", theme.name), "a theme")));
    lines.into_iter().map(|(line, detail)| Suggestion::new(line, detail.into(), None)).collect()
}

impl App {
    pub(super) fn prompt(&mut self, purpose: Purpose) {
        let stepper = self.stepper();
        let (text, options) = match purpose {
            Purpose::Command => (String::new(), commands(stepper)),
            Purpose::Find => (String::new(), functions(stepper)),
            Purpose::Filter => (String::new(), filters(stepper)),
            Purpose::Write { .. } => (self.output_path.clone().unwrap_or_else(|| self.beside_input(None)), Vec::new()),
            Purpose::Record { .. } => {
                (self.record_path.clone().unwrap_or_else(|| self.beside_input(Some("yaml"))), Vec::new())
            }
            Purpose::Note | Purpose::Answer => (String::new(), Vec::new()),
        };
        self.overlay = Overlay::Prompt(Prompt { purpose, text: TextBox::new(&text), options, selected: 0 }.into());
    }

    /// A name in the working folder: a session's own input name must not choose where files go.
    fn beside_input(&self, extension: Option<&str>) -> String {
        let name = Path::new(self.stepper().document().source().name());
        let part = |part: Option<&std::ffi::OsStr>, or: &str| {
            let plain = |part: &&str| part.chars().all(|c| c.is_alphanumeric() || " ._-".contains(c));
            part.and_then(|part| part.to_str()).filter(plain).unwrap_or(or).to_string()
        };
        let stem = part(name.file_stem(), "branchwise");
        match extension {
            Some(extension) => format!("{stem}.{extension}"),
            None if self.stepper().document().is_whole_compile() => format!("{stem}.out.s"),
            None => format!("{stem}.out.{}", part(name.extension(), "txt")),
        }
    }

    pub(super) fn prompt_key(&mut self, mut prompt: Box<Prompt>, key: KeyEvent) {
        let count = prompt.matches().len().max(1);
        let is_bare = prompt.text.lines() == [""];
        match (key.code, key.modifiers) {
            (KeyCode::Left, _) if prompt.purpose == Purpose::Answer && is_bare => return self.run(Command::Seek(-1)),
            (KeyCode::Char('q'), _) if prompt.purpose == Purpose::Answer => return self.run(Command::Quit),
            (KeyCode::Right, _) if prompt.purpose == Purpose::Answer && is_bare => return self.answer(""),
            (KeyCode::Esc, _) | (KeyCode::Char('c'), KeyModifiers::CONTROL) => {
                return if prompt.purpose == Purpose::Answer {
                    self.answer("")
                };
            }
            (KeyCode::Enter, KeyModifiers::ALT) if prompt.purpose == Purpose::Note => prompt.text.paste("\n"),
            (KeyCode::Enter, _) | (KeyCode::Char('j' | 'm'), KeyModifiers::CONTROL) => return self.submit(&prompt),
            (KeyCode::Char('u'), KeyModifiers::CONTROL) => prompt.text = TextBox::new(""),
            (KeyCode::Down, _) if prompt.purpose != Purpose::Note => prompt.selected = (prompt.selected + 1) % count,
            (KeyCode::Up, _) if prompt.purpose != Purpose::Note => {
                prompt.selected = (prompt.selected + count - 1) % count
            }
            (KeyCode::Tab, _) => {
                if let Some(label) = prompt.matches().get(prompt.selected).map(|option| option.label.clone()) {
                    (prompt.text, prompt.selected) = (TextBox::new(&label), 0);
                }
            }
            _ if prompt.text.press(key) => prompt.selected = 0,
            _ => {}
        }
        self.overlay = Overlay::Prompt(prompt);
    }

    fn submit(&mut self, prompt: &Prompt) {
        let text = prompt.text.text();
        match (prompt.purpose, text.trim()) {
            (Purpose::Answer, answer) => self.answer(answer),
            (Purpose::Note, _) => drop(self.act(Action::Say(text))),
            (Purpose::Find | Purpose::Filter, typed) => match prompt.matches().get(prompt.selected) {
                Some(Suggestion { action: Some(action), .. }) => self.act_and_settle(action.clone()),
                Some(Suggestion { unloaded: Some(function), label, .. }) => {
                    self.mention(format!("Loading {label}…"));
                    self.effects.push(Effect::Load(function.clone()));
                }
                _ => self.complain(&Diagnostic::plain(format!("No decision matches `{typed}`"))),
            },
            (_, "") => {}
            (Purpose::Command, line) => {
                if let Err(cause) = self.command_line(line) {
                    self.complain(&Diagnostic::plain(cause));
                }
            }
            (Purpose::Write { then_quit }, path) => self.save(self.write_effect(path, false), then_quit),
            (Purpose::Record { then_quit }, path) => self.save(self.record_effect(path, false), then_quit),
        }
    }

    fn write_effect(&self, path: &str, replace: bool) -> Effect {
        Effect::Write { path: path.into(), replace: replace || self.output_path.as_deref() == Some(path) }
    }

    fn record_effect(&self, path: &str, replace: bool) -> Effect {
        Effect::Record { path: path.into(), replace: replace || self.record_path.as_deref() == Some(path) }
    }

    fn save(&mut self, effect: Effect, then_quit: bool) {
        self.effects.push(effect);
        self.effects.extend(then_quit.then_some(Effect::Quit));
    }

    /// The file at `path` now holds what `world` comes to.
    pub fn wrote(&mut self, path: &str, world: Arc<World>) {
        let done = if world.document.is_whole_compile() {
            plural(world.choices.by_id.size(), "choice")
        } else {
            plural(self.stepper().entries.iter().filter(|entry| entry.ruling.performed).count(), "rewrite")
        };
        self.output_path = Some(path.into());
        self.saved = world;
        self.tell(format!("Wrote {path}, with {done}"));
    }

    /// After a filter, moves to a decision that it lets through.
    pub(super) fn act_and_settle(&mut self, action: Action) {
        let filters = matches!(action, Action::Filter(_));
        if self.act(action) && filters {
            let stepper = self.stepper();
            let shown = |at: &usize| stepper.entries[*at].tags().any(|tag| tag == stepper.filter);
            match (stepper.cursor..stepper.entries.len()).chain(0..stepper.cursor).find(shown) {
                Some(entry) if entry == stepper.cursor => {}
                Some(entry) => self.go_to(entry),
                None => self.message = Some((Tone::Plain, format!("No decision is `{}` now", stepper.filter))),
            }
        }
    }

    fn command_line(&mut self, line: &str) -> Result<(), String> {
        let (word, rest) = line.split_once(' ').map_or((line, ""), |(word, rest)| (word, rest.trim()));
        let (word, forced) = word.strip_suffix('!').map_or((word, false), |word| (word, true));
        let word = [("w", "write"), ("q", "quit")].iter().find(|(short, _)| *short == word).map_or(word, |at| at.1);
        match (choose_word("command", word, STEP_WORDS.into_iter().chain(OWN_WORDS), |word| word)?, rest) {
            ("write", "") => self.run(Command::Write),
            ("write", path) => self.save(self.write_effect(path, forced), false),
            ("record", "") => self.run(Command::Record),
            ("record", path) => self.save(self.record_effect(path, forced), false),
            ("theme", "") => self.run(Command::Theme),
            ("theme", name) => self.look.theme = Theme::named(name)?,
            ("help", _) => self.run(Command::Help),
            ("edit", _) => self.run(Command::Edit),
            ("quit", _) if forced => self.effects.push(Effect::Quit),
            ("quit", _) => self.run(Command::Quit),
            ("expect", _) if self.act(parse_step(word, rest)?) => self.tell("It holds"),
            ("expect", _) => {}
            _ => self.act_and_settle(parse_step(word, rest)?),
        }
        Ok(())
    }

    /// An empty answer passes.
    fn answer(&mut self, answer: &str) {
        let stepper = self.stepper();
        let (Some(question), Some(focus)) = (&stepper.question, &stepper.focus) else { return };
        let verdict = focus.ruling.decision.verdict;
        let (marked, truth) = match &question.knob {
            Some(knob) => {
                let flip = focus.flip.as_ref().map(|flip| format!("It flips at {}={}.", flip.name, flip.value));
                (stepper.flips_at(knob, answer), flip.unwrap_or_else(|| "No knob flips it.".into()))
            }
            None => {
                let meant = Verdict::ALL.into_iter().find(|meant| meant.word().starts_with(&answer.to_lowercase()));
                let marked =
                    meant.map(|meant| meant == verdict).ok_or_else(|| Diagnostic::plain("Answer rewrite or keep"));
                (marked, format!("The verdict is {}.", verdict.word()))
            }
        };
        self.message = Some(match marked {
            _ if answer.is_empty() => (Tone::Plain, truth),
            Ok(true) => (Tone::Good, format!("Right. {truth}")),
            Ok(false) => (Tone::Bad, format!("Not so. {truth}")),
            Err(error) => {
                self.prompt(Purpose::Answer);
                return self.complain(&error);
            }
        });
        self.player.iter_mut().for_each(|player| player.answered = true);
    }
}

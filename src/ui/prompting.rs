//! Opening the prompt, and acting on what is typed there.

use std::path::Path;
use std::sync::Arc;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::app::App;
use super::keys::Command;
use super::state::suggestions::{self, OWN_WORDS, Suggestion};
use super::state::{Overlay, Prompt, Purpose, TextBox};
use super::{Effect, Saved, Theme};
use crate::engine::Scenario;
use crate::session::{Action, STEP_WORDS, View, parse_step};
use crate::text::{Diagnostic, choose_word, plural};

impl App {
    pub(super) fn prompt(&mut self, purpose: Purpose) {
        let text = match purpose {
            Purpose::Write { .. } => self.workspace.output_path.clone().unwrap_or_else(|| self.beside_input(None)),
            Purpose::Record { .. } => self.record_path.clone().unwrap_or_else(|| self.beside_input(Some("yaml"))),
            Purpose::Score => self.beside_input(Some("score.txt")),
            Purpose::Reword(at) => self.words_of_step(at),
            _ => String::new(),
        };
        self.prompt_with(purpose, &text);
    }

    pub(super) fn prompt_with(&mut self, purpose: Purpose, text: &str) {
        let options = match purpose {
            Purpose::Command => suggestions::commands(self.session()),
            Purpose::Find => {
                let here = suggestions::destinations(self.session(), self.mask().hides_anything());
                here.into_iter().chain(self.elsewhere.iter().map(suggestions::in_the_project)).collect()
            }
            Purpose::Filter if self.mask().hides_anything() => return self.mention(self.hidden_text()),
            Purpose::Filter => suggestions::filters(self.session()),
            _ => Vec::new(),
        };
        self.overlay = Overlay::Prompt(Prompt { purpose, text: TextBox::new(text), options, selected: 0 }.into());
    }

    /// A name in the working folder: a session's own input name must not choose where files go.
    fn beside_input(&self, extension: Option<&str>) -> String {
        let name = Path::new(self.session().document().source().name());
        let part = |part: Option<&std::ffi::OsStr>, or: &str| {
            let plain = |part: &&str| part.chars().all(|c| c.is_alphanumeric() || " ._-".contains(c));
            part.and_then(|part| part.to_str()).filter(plain).unwrap_or(or).to_string()
        };
        let stem = part(name.file_stem(), "branchwise");
        match extension {
            Some(extension) => format!("{stem}.{extension}"),
            None if self.session().document().is_whole_compile() => format!("{stem}.out.s"),
            None => format!("{stem}.out.{}", part(name.extension(), "txt")),
        }
    }

    pub(super) fn prompt_key(&mut self, mut prompt: Box<Prompt>, key: KeyEvent) {
        let count = prompt.matches().len().max(1);
        let is_bare = prompt.text.lines() == [""];
        let is_answer = prompt.purpose == Purpose::Answer;
        if is_answer
            && is_bare
            && let Some(command @ (Command::Quit | Command::Glossary | Command::Help)) = self.keys.command(key, true)
        {
            return self.run(command);
        }
        match (key.code, key.modifiers) {
            (KeyCode::Left, _) if is_answer && is_bare => return self.run(Command::Seek(-1)),
            (KeyCode::Right, _) if is_answer && is_bare => return self.give_up(),
            (KeyCode::Esc, _) | (KeyCode::Char('c'), KeyModifiers::CONTROL) => return self.dismiss(prompt.purpose),
            (KeyCode::Enter, KeyModifiers::ALT) if prompt.purpose.takes_lines() => prompt.text.paste("\n"),
            (KeyCode::Enter, _) | (KeyCode::Char('j' | 'm'), KeyModifiers::CONTROL) => return self.submit(&prompt),
            (KeyCode::Char('u'), KeyModifiers::CONTROL) => prompt.text = TextBox::new(""),
            (KeyCode::Down, _) if !prompt.purpose.takes_lines() => prompt.selected = (prompt.selected + 1) % count,
            (KeyCode::Up, _) if !prompt.purpose.takes_lines() => {
                prompt.selected = (prompt.selected + count - 1) % count
            }
            (KeyCode::Tab, _) => {
                if let Some(label) = prompt.matches().get(prompt.selected).map(|option| option.label.clone()) {
                    prompt.text = TextBox::new(&label);
                    prompt.selected = 0;
                }
            }
            _ if prompt.text.press(key) => prompt.selected = 0,
            _ => {}
        }
        self.overlay = Overlay::Prompt(prompt);
    }

    fn dismiss(&mut self, purpose: Purpose) {
        match purpose {
            Purpose::Answer => self.give_up(),
            Purpose::Reword(at) | Purpose::Chapter(at) => self.overlay = Overlay::Steps(at),
            _ => {}
        }
    }

    fn submit(&mut self, prompt: &Prompt) {
        let text = prompt.text.text();
        match (prompt.purpose, text.trim()) {
            (Purpose::Answer, "") => self.prompt(Purpose::Answer),
            (Purpose::Answer, answer) => self.answer(answer),
            (Purpose::Note, _) => drop(self.act(Action::Say(text))),
            (Purpose::Find | Purpose::Filter, typed) => match prompt.matches().get(prompt.selected) {
                Some(Suggestion { action: Some(action), .. }) => self.act_and_settle(action.clone()),
                Some(Suggestion { elsewhere: Some(place), .. }) => self.leave_by(Effect::Open(place.clone())),
                _ => self.report_error(&Diagnostic::plain(format!("Nothing matches `{typed}`"))),
            },
            (purpose, "") => self.dismiss(purpose),
            (Purpose::Reword(at), _) => self.reword_step(at, text),
            (Purpose::Chapter(at), title) => self.start_chapter(at, title.into()),
            (Purpose::Command, line) => {
                if let Err(cause) = self.command_line(line) {
                    self.report_error(&Diagnostic::plain(cause));
                }
            }
            (Purpose::Score, path) => {
                let report = self.workspace.lesson().and_then(|player| player.report()).unwrap_or_default();
                self.save(Saved::Text(report), path, false);
            }
            (Purpose::Write { then_quit } | Purpose::Record { then_quit }, path) => {
                let is_result = matches!(prompt.purpose, Purpose::Write { .. });
                self.save(if is_result { Saved::Result } else { Saved::Session }, path, false);
                if then_quit {
                    self.quit();
                }
            }
        }
    }

    fn save(&mut self, what: Saved, path: &str, is_forced: bool) {
        self.effects.push(Effect::Save { replace: is_forced, what, path: path.into() });
    }

    /// The file at `path` now holds what `scenario` comes to.
    pub fn wrote(&mut self, path: &str, scenario: Arc<Scenario>) {
        let done = if scenario.document.is_whole_compile() {
            scenario.choices.in_words()
        } else {
            plural(self.session().entries().iter().filter(|entry| entry.result.performed).count(), "rewrite")
        };
        self.workspace.output_path = Some(path.into());
        self.workspace.saved = scenario;
        self.tell(format!("Wrote {path}, with {done}"));
    }

    /// After a filter, moves to a decision that it lets through.
    pub(super) fn act_and_settle(&mut self, action: Action) {
        let filters = matches!(action, Action::Filter(_));
        if !self.act(action) || !filters {
            return;
        }
        if self.session().is_on_source() && self.session().view != View::Overview {
            self.settle_on_a_listed_branch();
        } else {
            let session = self.session();
            let shown = |at: &usize| session.entries()[*at].tags().any(|tag| tag == session.filter);
            let cursor = session.cursor();
            match (cursor..session.entries().len()).chain(0..cursor).find(shown) {
                Some(entry) if entry == cursor => {}
                Some(entry) => self.go_to(entry),
                None => self.mention(format!("No decision is `{}` now", session.filter)),
            }
        }
    }

    fn command_line(&mut self, line: &str) -> Result<(), String> {
        let (word, rest) = line.split_once(' ').map_or((line, ""), |(word, rest)| (word, rest.trim()));
        let (word, forced) = word.strip_suffix('!').map_or((word, false), |word| (word, true));
        let word = [("w", "write"), ("q", "quit")].iter().find(|(short, _)| *short == word).map_or(word, |at| at.1);
        match (choose_word("command", word, STEP_WORDS.into_iter().chain(OWN_WORDS), |word| word)?, rest) {
            ("write", "") => self.run(Command::Write),
            ("write", path) => self.save(Saved::Result, path, forced),
            ("record", "") => self.run(Command::Record),
            ("record", path) => self.save(Saved::Session, path, forced),
            ("copy", "") => self.run(Command::Copy),
            ("copy", path) => self.save(Saved::Text(self.markdown().map_err(|error| error.to_string())?), path, forced),
            ("hide", _) => self.run(Command::HideVerdicts),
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
}

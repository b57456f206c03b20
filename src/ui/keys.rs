//! The one table of keys. Dispatch, the footer, the help and the manual's page all come from it.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use crate::engine::Choice;
use crate::session::View;
use crate::text::choose_word;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    Step(i64),
    Continue,
    Decision(isize),
    Move(isize),
    Pane(isize),
    Knob(isize),
    Turn(bool),
    Flip,
    ResetKnob,
    Model,
    Release(bool),
    Choose(Choice),
    Undo,
    Redo,
    Show(View),
    Assembly,
    Find,
    Filter,
    Colon,
    Edit,
    EditOutside,
    Note,
    Write,
    Record,
    Theme,
    Presenter,
    Menu,
    Help,
    Back,
    Suspend,
    Quit,
    Play,
    Seek(isize),
    Scrub(isize),
    Speed(isize),
    TakeOver,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Section {
    Walk,
    Knobs,
    Choose,
    Look,
    Replay,
    Anywhere,
}

impl Section {
    pub const ALL: [(Self, &str); 6] = [
        (Self::Walk, "Walk"),
        (Self::Knobs, "Turn"),
        (Self::Choose, "Choose"),
        (Self::Look, "Look"),
        (Self::Anywhere, "Anywhere"),
        (Self::Replay, "In a replay"),
    ];

    fn works(self, replaying: bool) -> bool {
        self == Self::Anywhere || (self == Self::Replay) == replaying
    }
}

pub struct Binding {
    pub section: Section,
    /// As in the configuration file.
    pub name: &'static str,
    keys: &'static str,
    pub command: Command,
    pub help: &'static str,
    /// Its words in the footer and their rank: the lowest ranks stay when room is short.
    /// A binding with the same words as the one before it shares its place.
    pub footer: Option<(&'static str, u8)>,
}

const fn key(
    section: Section,
    name: &'static str,
    keys: &'static str,
    command: Command,
    help: &'static str,
) -> Binding {
    Binding { section, name, keys, command, help, footer: None }
}

impl Binding {
    pub fn works(&self, replaying: bool) -> bool {
        self.section.works(replaying)
    }

    const fn shown(self, words: &'static str, rank: u8) -> Self {
        Self { footer: Some((words, rank)), ..self }
    }
}

#[rustfmt::skip]
pub static BINDINGS: &[Binding] = {
    use Command as Do;
    use Section::*;
    &[
        key(Walk, "step", "right l", Do::Step(1), "step forward").shown("step", 1),
        key(Walk, "step-back", "left h", Do::Step(-1), "step back").shown("step", 1),
        key(Walk, "continue", "c", Do::Continue, "run to the verdict").shown("verdict", 2),
        key(Walk, "restart", "home 0", Do::Step(i64::MIN), "back to the start"),
        key(Walk, "finish", "end $", Do::Step(i64::MAX), "on past LLVM's stop"),
        key(Walk, "next", "n", Do::Decision(1), "next decision").shown("next", 1),
        key(Walk, "previous", "p", Do::Decision(-1), "previous decision").shown("next", 1),
        key(Walk, "find", "/", Do::Find, "find a function"),
        key(Walk, "filter", "s", Do::Filter, "show one verdict or cause"),
        key(Knobs, "turn-up", "+ =", Do::Turn(true), "turn the knob up").shown("knob", 3),
        key(Knobs, "turn-down", "- _", Do::Turn(false), "turn the knob down").shown("knob", 3),
        key(Knobs, "next-knob", "]", Do::Knob(1), "next knob"),
        key(Knobs, "previous-knob", "[", Do::Knob(-1), "previous knob"),
        key(Knobs, "flip", "x", Do::Flip, "set the value that flips it").shown("flip", 7),
        key(Knobs, "reset-knob", "backspace delete", Do::ResetKnob, "reset the knob"),
        key(Knobs, "model", "m", Do::Model, "next model"),
        key(Knobs, "newer", ">", Do::Release(true), "newer LLVM"),
        key(Knobs, "older", "<", Do::Release(false), "older LLVM"),
        key(Choose, "accept", "a", Do::Choose(Choice::Accept), "accept the verdict").shown("accept", 2),
        key(Choose, "veto", "v", Do::Choose(Choice::Veto), "veto the rewrite").shown("veto", 2),
        key(Choose, "force", "f", Do::Choose(Choice::Force), "force a legal rewrite").shown("force", 4),
        key(Choose, "undo", "u", Do::Undo, "undo").shown("undo", 4),
        key(Choose, "redo", "U ctrl-r", Do::Redo, "redo"),
        key(Look, "diff", "d", Do::Show(View::Diff), "before and after").shown("diff", 5),
        key(Look, "graph", "g", Do::Show(View::Graph), "control-flow graph").shown("graph", 7),
        key(Look, "lanes", "L", Do::Show(View::Lanes), "lanes and whole waves"),
        key(Look, "assembly", "A", Do::Assembly, "the final assembly's diff"),
        key(Look, "compare", "C", Do::Show(View::Compare), "two models side by side"),
        key(Look, "sweep", "S", Do::Show(View::Sweep), "chart of the chosen knob"),
        key(Look, "overview", "o", Do::Show(View::Overview), "decisions by cause").shown("overview", 8),
        key(Choose, "edit", "e", Do::Edit, "edit the function").shown("edit", 6),
        key(Choose, "edit-outside", "E", Do::EditOutside, "edit it in $EDITOR"),
        key(Choose, "write", "w", Do::Write, "write the result").shown("write", 5),
        key(Choose, "note", "N", Do::Note, "add a note"),
        key(Choose, "record", "r", Do::Record, "save the session"),
        key(Look, "next-pane", "tab", Do::Pane(1), "next pane").shown("pane", 6),
        key(Look, "previous-pane", "backtab", Do::Pane(-1), "previous pane"),
        key(Look, "down", "down j", Do::Move(1), "down in the pane"),
        key(Look, "up", "up k", Do::Move(-1), "up in the pane"),
        key(Look, "page-down", "pagedown ctrl-d", Do::Move(10), "ten down"),
        key(Look, "page-up", "pageup ctrl-u", Do::Move(-10), "ten up"),
        key(Look, "back", "esc", Do::Back, "back to the code"),
        key(Look, "command", ":", Do::Colon, "command line"),
        key(Replay, "play", "space", Do::Play, "play or pause").shown("play/pause", 1),
        key(Replay, "next-frame", "right l", Do::Seek(1), "one frame on").shown("step", 1),
        key(Replay, "previous-frame", "left h", Do::Seek(-1), "one frame back").shown("step", 1),
        key(Replay, "scrub", "] pagedown", Do::Scrub(1), "a tenth on").shown("scrub", 4),
        key(Replay, "scrub-back", "[ pageup", Do::Scrub(-1), "a tenth back").shown("scrub", 4),
        key(Replay, "first-frame", "home 0", Do::Scrub(-10), "to the start"),
        key(Replay, "last-frame", "end $", Do::Scrub(10), "to the end"),
        key(Replay, "faster", "+ =", Do::Speed(1), "faster").shown("speed", 3),
        key(Replay, "slower", "- _", Do::Speed(-1), "slower").shown("speed", 3),
        key(Replay, "take-over", "enter", Do::TakeOver, "take over from here").shown("take over", 2),
        key(Anywhere, "presenter", "P", Do::Presenter, "presenter mode"),
        key(Anywhere, "theme", "t", Do::Theme, "next theme"),
        key(Anywhere, "menu", "M", Do::Menu, "lessons and examples"),
        key(Anywhere, "suspend", "ctrl-z", Do::Suspend, "suspend"),
        key(Anywhere, "help", "? f1", Do::Help, "this help").shown("help", 0),
        key(Anywhere, "quit", "q ctrl-c", Do::Quit, "quit").shown("quit", 0),
    ]
};

const NAMED_KEYS: [(&str, KeyCode, &str); 15] = [
    ("right", KeyCode::Right, "→"),
    ("left", KeyCode::Left, "←"),
    ("up", KeyCode::Up, "↑"),
    ("down", KeyCode::Down, "↓"),
    ("home", KeyCode::Home, "Home"),
    ("end", KeyCode::End, "End"),
    ("pageup", KeyCode::PageUp, "PgUp"),
    ("pagedown", KeyCode::PageDown, "PgDn"),
    ("tab", KeyCode::Tab, "Tab"),
    ("backtab", KeyCode::BackTab, "S-Tab"),
    ("enter", KeyCode::Enter, "Enter"),
    ("esc", KeyCode::Esc, "Esc"),
    ("space", KeyCode::Char(' '), "Space"),
    ("backspace", KeyCode::Backspace, "Bksp"),
    ("delete", KeyCode::Delete, "Del"),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Key(KeyCode, KeyModifiers);

impl Key {
    pub fn parse(text: &str) -> Result<Self, String> {
        let prefixes = [("ctrl-", KeyModifiers::CONTROL), ("alt-", KeyModifiers::ALT)];
        let prefixed = prefixes.into_iter().find_map(|(prefix, held)| Some((text.strip_prefix(prefix)?, held)));
        let (name, held) = prefixed.unwrap_or((text, KeyModifiers::NONE));
        let code = match (name.parse::<char>(), name.strip_prefix('f').map(str::parse::<u8>)) {
            (Ok(c), _) => KeyCode::Char(c),
            (_, Some(Ok(number))) => KeyCode::F(number),
            _ => choose_word("key", name, NAMED_KEYS, |(name, ..)| name)?.1,
        };
        Ok(Self(code, held))
    }

    #[cfg(test)]
    pub fn event(self) -> KeyEvent {
        KeyEvent::new(self.0, self.1)
    }

    fn label(self, ascii: bool) -> String {
        let name = match (NAMED_KEYS.iter().find(|(_, code, _)| *code == self.0), self.0) {
            (Some((name, _, sign)), _) => if ascii && !sign.is_ascii() { *name } else { sign }.to_string(),
            (None, code) => code.to_string(),
        };
        match self.1 {
            KeyModifiers::CONTROL => format!("^{}", name.to_uppercase()),
            KeyModifiers::ALT => format!("Alt-{name}"),
            _ => name,
        }
    }
}

/// The keys of each of `BINDINGS`.
#[derive(Clone, Debug)]
pub struct Keymap(Vec<Vec<Key>>);

impl Default for Keymap {
    fn default() -> Self {
        let keys = |binding: &Binding| binding.keys.split(' ').filter_map(|key| Key::parse(key).ok()).collect();
        Self(BINDINGS.iter().map(keys).collect())
    }
}

impl Keymap {
    /// Gives the command called `name` these keys alone, and takes them from any rival.
    pub fn bind(&mut self, name: &str, keys: &[String]) -> Result<(), String> {
        let (at, binding) = choose_word("command", name, BINDINGS.iter().enumerate(), |(_, binding)| binding.name)?;
        let keys = keys.iter().map(|key| Key::parse(key)).collect::<Result<Vec<_>, _>>()?;
        for (other, held) in BINDINGS.iter().zip(&mut self.0) {
            if [false, true].iter().any(|&replaying| other.section.works(replaying) && binding.section.works(replaying))
            {
                held.retain(|key| !keys.contains(key));
            }
        }
        self.0[at] = keys;
        Ok(())
    }

    pub fn command(&self, event: KeyEvent, replaying: bool) -> Option<Command> {
        let key = Key(event.code, event.modifiers - KeyModifiers::SHIFT);
        let mut bound = BINDINGS.iter().zip(&self.0);
        bound.find(|(binding, keys)| binding.section.works(replaying) && keys.contains(&key)).map(|(at, _)| at.command)
    }

    /// Each binding, with the labels of its keys.
    pub fn labelled(&self, ascii: bool) -> impl Iterator<Item = (&'static Binding, Vec<String>)> {
        BINDINGS
            .iter()
            .zip(&self.0)
            .map(move |(binding, keys)| (binding, keys.iter().map(|key| key.label(ascii)).collect()))
    }

    /// The first key of `command`, for a hint.
    pub fn label(&self, command: Command, ascii: bool) -> String {
        let found = self.labelled(ascii).find(|(binding, _)| binding.command == command);
        found.and_then(|(_, labels)| labels.into_iter().next()).unwrap_or_default()
    }

    /// Keys, words and rank.
    pub fn footer(&self, replaying: bool, ascii: bool) -> Vec<(String, &'static str, u8)> {
        let mut hints: Vec<(String, &str, u8)> = Vec::new();
        for (binding, labels) in self.labelled(ascii).filter(|(binding, _)| binding.section.works(replaying)) {
            let (Some((words, rank)), Some(label)) = (binding.footer, labels.first()) else { continue };
            match hints.last_mut() {
                Some((keys, same, _)) if *same == words => *keys += &format!("/{label}"),
                _ => hints.push((label.clone(), words, rank)),
            }
        }
        hints
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_key_in_the_table_reaches_its_own_command() {
        for binding in BINDINGS {
            for key in binding.keys.split(' ') {
                let event = Key::parse(key).unwrap().event();
                let found = Keymap::default().command(event, binding.section == Section::Replay);
                assert_eq!(found, Some(binding.command), "{key}");
            }
        }
    }

    #[test]
    fn the_manual_lists_the_table() {
        let mut table = String::new();
        for (section, title) in Section::ALL {
            table += &format!("\n### {title}\n\n| keys | what it does | name |\n| --- | --- | --- |\n");
            for (binding, keys) in Keymap::default().labelled(false).filter(|(at, _)| at.section == section) {
                table += &format!("| `{}` | {} | `{}` |\n", keys.join("` `"), binding.help, binding.name);
            }
        }
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/keys.md");
        let page = std::fs::read_to_string(path).unwrap();
        let expected = format!("{}{table}", page.split("\n### ").next().unwrap());
        if std::env::var_os("RECORD").is_some() {
            return std::fs::write(path, &expected).unwrap();
        }
        assert_eq!(page, expected, "RECORD=1 rewrites docs/keys.md");
    }
}

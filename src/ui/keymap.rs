//! Keys by their names, and which command each is bound to.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::keys::{BINDINGS, Binding, Command};
use crate::text::choose_word;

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

/// A command's keys and words in the footer.
pub struct Hint {
    pub keys: String,
    pub words: &'static str,
    /// The lowest ranks stay when room is short.
    pub rank: u8,
    pub command: Command,
}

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
        let (binding, keys) = bound.find(|(binding, keys)| binding.section.works(replaying) && keys.contains(&key))?;
        match binding.command {
            Command::Remedy(_) => keys.iter().position(|bound| *bound == key).map(Command::Remedy),
            command => Some(command),
        }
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
        let (command, position) =
            if let Command::Remedy(at) = command { (Command::Remedy(0), at) } else { (command, 0) };
        let found = self.labelled(ascii).find(|(binding, _)| binding.command == command);
        found.and_then(|(_, labels)| labels.into_iter().nth(position)).unwrap_or_default()
    }

    pub fn footer(&self, replaying: bool, ascii: bool) -> Vec<Hint> {
        let mut hints = Vec::<Hint>::new();
        for (binding, labels) in self.labelled(ascii).filter(|(binding, _)| binding.section.works(replaying)) {
            let (Some((words, rank)), Some(label)) = (binding.footer, labels.first()) else { continue };
            match hints.last_mut() {
                Some(last) if last.words == words => last.keys += &format!("/{label}"),
                _ => hints.push(Hint { keys: label.clone(), words, rank, command: binding.command }),
            }
        }
        hints
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ui::keys::Section;

    #[test]
    fn every_key_in_the_table_reaches_its_own_command() {
        for binding in BINDINGS {
            for (position, key) in binding.keys.split(' ').enumerate() {
                let event = Key::parse(key).unwrap().event();
                let found = Keymap::default().command(event, binding.section == Section::Replay);
                let expected = if binding.name == "remedy" { Command::Remedy(position) } else { binding.command };
                assert_eq!(found, Some(expected), "{key}");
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

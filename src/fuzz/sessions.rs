//! Session files, with and without what the compiler said. One that opens is also played on the screen.

use base64::prelude::{BASE64_STANDARD, Engine};
use crossterm::event::{Event, KeyCode};
use fastrand::Rng;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use serde_json::Value;

use super::fuzz;
use super::mutate::{mutate_json, mutated, pick};
use crate::session::{Script, Session};
use crate::text::Source;
use crate::ui::{App, Depth, LIBRARY, Look, Preferences, Theme, built_in};

const COMPILED_KEY: &str = "\ncompiled: |2+\n";

/// They move among branches, stops, remedies and views, and open or copy what is there.
const KEYS: &str = "nplljk{}12\t\nAdgoy";

pub struct PackedLesson {
    /// All that stands before `compiled`.
    head: &'static str,
    packed: &'static str,
    compressed: Vec<u8>,
    pub archive: Value,
}

impl PackedLesson {
    fn read(text: &'static str) -> Option<Self> {
        let (head, packed) = text.split_once(COMPILED_KEY)?;
        let compressed = BASE64_STANDARD.decode(packed.split_whitespace().collect::<String>()).unwrap();
        let archive = serde_json::from_slice(&zstd::decode_all(compressed.as_slice()).unwrap()).unwrap();
        Some(Self { head, packed, compressed, archive })
    }

    fn with_compressed(&self, bytes: &[u8]) -> String {
        format!("{}{COMPILED_KEY}  {}\n", self.head, BASE64_STANDARD.encode(bytes))
    }
}

pub fn packed_lessons() -> Vec<PackedLesson> {
    LIBRARY.iter().filter_map(|lesson| PackedLesson::read(lesson.text)).collect()
}

fn read(text: String) -> Option<Script> {
    Script::read(&Source::new("s.yaml", text)).ok()
}

/// Takes the steps, and then looks round from one of them. Gives whether a step could be taken.
fn play(text: String, random: &mut Rng) -> bool {
    let Some(script) = read(text) else { return false };
    let Ok(mut session) = script.start() else { return false };
    let mut states = Vec::new();
    for index in 0..script.steps.len() {
        if script.take(index, &mut session).is_ok() {
            states.push(session.clone());
        }
    }
    let Some(state) = random.choice(states) else { return false };
    look_round(state, random);
    true
}

/// Many numbers in an archive are positions, which only the screen looks up.
fn look_round(session: Session, random: &mut Rng) {
    let look = Look { theme: Theme::named("dark").unwrap(), depth: Depth::True, ascii: false };
    let mut app = App::new(session, Preferences { look, keys: Default::default(), hides_verdicts: false });
    for _ in 0..3 {
        app.draw(&mut Buffer::empty(Rect::new(0, 0, 124, 34)));
        for _ in 0..2 {
            let key = match *pick(KEYS.as_bytes(), random) {
                b'\t' => KeyCode::Tab,
                b'\n' => KeyCode::Enter,
                letter => KeyCode::Char(letter.into()),
            };
            app.handle(Event::Key(key.into()));
        }
    }
}

#[test]
fn plain_sessions() {
    let text = built_in("6-merging-hurts").unwrap().text;
    fuzz("plain sessions", 40, 15, |random| play(mutated(text, random), random));
}

#[test]
fn the_steps_and_the_source_of_packed_sessions() {
    let lessons = packed_lessons();
    fuzz("packed sessions", 30, 10, |random| {
        let lesson = pick(&lessons, random);
        play([&mutated(lesson.head, random), COMPILED_KEY, lesson.packed].concat(), random)
    });
}

#[test]
fn the_contents_of_archives() {
    let lessons = packed_lessons();
    fuzz("archives", 25, 35, |random| {
        let lesson = pick(&lessons, random);
        let mut archive = lesson.archive.clone();
        while archive == lesson.archive {
            mutate_json(&mut archive, random);
        }
        let compressed = zstd::bulk::compress(archive.to_string().as_bytes(), 1).unwrap();
        play(lesson.with_compressed(&compressed), random)
    });
}

/// An archive has no checksum, so a wrong bit may still unpack, to other text.
#[test]
fn the_encoding_of_archives() {
    let lessons = packed_lessons();
    fuzz("encodings of archives", 30, 10, |random| {
        let lesson = pick(&lessons, random);
        if random.usize(..4) == 0 {
            return play([lesson.head, COMPILED_KEY, &mutated(lesson.packed, random)].concat(), random);
        }
        let mut compressed = lesson.compressed.clone();
        let at = random.usize(..compressed.len());
        compressed[at] ^= 1 << random.u8(..8);
        play(lesson.with_compressed(&compressed), random)
    });
}

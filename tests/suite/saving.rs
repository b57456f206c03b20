//! The screen and the user's files: no byte is lost, and what is shared holds only what was seen.

use std::os::unix::fs::{MetadataExt, PermissionsExt};

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::support::Sandbox;
use crate::terminal::Terminal;

/// A select, at line 2, that a hint turns into a jump.
const CODE: &str = "int pick(int a, int b) {\n  if (a > 3) b = b * 5 + a;\n  return b;\n}\n";

const DOWN: &str = "\x1b[B";
const UP: &str = "\x1b[A";
const END: &str = "\x05";
const ESCAPE: &str = "\x1b";
const INTERRUPT: &str = "\x03";

fn open(sandbox: &Sandbox, more: &[&str]) -> Terminal {
    Terminal::start(sandbox, &[&["a.c", "--llvm", "22"], more].concat())
}

fn bytes(sandbox: &Sandbox) -> Vec<u8> {
    std::fs::read(sandbox.path("a.c")).unwrap()
}

fn without(bytes: &[u8], part: &str) -> Vec<u8> {
    let at = bytes.windows(part.len()).position(|window| window == part.as_bytes()).expect(part);
    [&bytes[..at], &bytes[at + part.len()..]].concat()
}

/// `CODE`, with a comment of arbitrary bytes on each line, and with any line ends.
fn untidy_code(random: &mut fastrand::Rng) -> Vec<u8> {
    let mut file = if random.bool() { "\u{feff}".into() } else { Vec::new() };
    for line in CODE.lines() {
        let noise = (0..random.usize(..6)).map(|_| random.u8(1..)).filter(|byte| !b"\r\n*\\".contains(byte));
        file.extend([line.as_bytes(), b" /*", &noise.collect::<Vec<_>>(), b"*/"].concat());
        file.extend(if random.bool() { &b"\r\n"[..] } else { b"\n" });
    }
    if random.bool() {
        file.extend(b"/* no line end */");
    }
    file
}

/// A user at the screen, with what the file must hold after each thing that they can undo.
struct User<'s> {
    sandbox: &'s Sandbox,
    terminal: Terminal,
    /// The bytes before each save that `u` takes back on disk.
    undoable: Vec<Vec<u8>>,
    words: usize,
}

impl User<'_> {
    /// Opens the editor, and types a new word at the end of two lines.
    fn type_words(&mut self) -> [String; 2] {
        self.words += 2;
        let words = [self.words - 1, self.words].map(|number| format!("/*{number}*/"));
        self.terminal.types("e").sees("Edit a.c").types(&format!("{}\x01{}", UP.repeat(3), words[0]));
        self.terminal.types(&format!("{DOWN}{DOWN}\x01{}", words[1])).sees(&words[1]);
        words
    }

    fn save(&mut self, words: &[String; 2]) {
        let before = bytes(self.sandbox);
        self.terminal.types(ESCAPE).sees("Saved a.c");
        assert_eq!(without(&without(&bytes(self.sandbox), &words[0]), &words[1]), before);
        self.undoable.push(before);
    }

    fn apply_a_remedy(&mut self) {
        let before = bytes(self.sandbox);
        if String::from_utf8_lossy(&before).contains("__builtin") {
            return;
        }
        self.terminal
            .sees("2 select")
            .sees("✓ compiled so")
            .types("1")
            .sees("Enter apply it")
            .types("\r")
            .sees("Applied it");
        assert_eq!(without(&without(&bytes(self.sandbox), "__builtin_expect("), ", 1)"), before);
        self.undoable.push(before);
    }

    fn undo(&mut self) {
        let Some(before) = self.undoable.pop() else { return };
        let sandbox = self.sandbox;
        self.terminal.types("u").until("the earlier bytes", |_| bytes(sandbox) == before).sees("has followed");
    }

    /// Another program adds to the file, and nothing from before that is undone on disk.
    fn save_elsewhere(&mut self) {
        self.words += 1;
        let added = format!("\n/*outside {}*/\n", self.words);
        self.sandbox.write("a.c", [bytes(self.sandbox), added.into()].concat());
        self.undoable.clear();
    }

    fn act(&mut self, choice: usize) {
        match choice {
            0 => self.apply_a_remedy(),
            1 => self.undo(),
            2 => {
                let words = self.type_words();
                self.save(&words);
            }
            3 => {
                let before = bytes(self.sandbox);
                self.type_words();
                self.terminal.types(INTERRUPT).sees("Leave the editor?").types("d").sees("? help");
                assert_eq!(bytes(self.sandbox), before);
            }
            4 => {
                self.save_elsewhere();
                self.terminal.sees(&format!("/*outside {}*/", self.words)).sees("was reloaded");
            }
            5 => {
                let words = self.type_words();
                self.save_elsewhere();
                self.terminal.types(ESCAPE).sees("now has both changes");
                self.save(&words);
            }
            _ => {
                let words = self.type_words();
                assert!(!self.terminal.signal("KILL").ends());
                self.undoable.clear();
                self.terminal = open(self.sandbox, &[]);
                self.terminal.sees("Resume?").types("y").sees("Edit a.c").sees(&words[1]);
                self.save(&words);
            }
        }
    }
}

#[test]
#[ignore = "needs LLVM"]
fn edits_remedies_undos_outside_saves_and_kills_lose_no_byte() {
    let first_seed = std::env::var("SEED").map_or(0, |seed| seed.parse().unwrap());
    for seed in first_seed..first_seed + 4 {
        let mut random = fastrand::Rng::with_seed(seed);
        let first = untidy_code(&mut random);
        let sandbox = Sandbox::with("a.c", &first);
        let mut user = User { sandbox: &sandbox, terminal: open(&sandbox, &[]), undoable: Vec::new(), words: 0 };
        user.terminal.sees("2 select");
        // With no other program in between, undoing everything gives the first bytes.
        for choice in [0, 2, random.usize(..4), random.usize(..4)] {
            user.act(choice);
        }
        while !user.undoable.is_empty() {
            user.undo();
        }
        assert_eq!(bytes(&sandbox), first, "seed {seed}");
        let mut choices: Vec<_> = (0..7).collect();
        random.shuffle(&mut choices);
        choices.into_iter().for_each(|choice| user.act(choice));
    }
}

#[test]
#[ignore = "needs LLVM"]
fn a_save_keeps_the_files_links_mode_and_attributes() {
    let sandbox = Sandbox::with("a.c", CODE);
    let path = sandbox.path("a.c");
    std::fs::hard_link(&path, sandbox.path("twin.c")).unwrap();
    std::fs::set_permissions(&path, std::fs::Permissions::from_mode(0o640)).unwrap();
    let before = path.metadata().unwrap();
    open(&sandbox, &[]).sees("✓ compiled so").types("1\r").sees("Applied it");
    let after = path.metadata().unwrap();
    // The owner and the attributes belong to the inode.
    assert_eq!((after.ino(), after.mode()), (before.ino(), before.mode()));
    assert!(sandbox.read("twin.c").contains("__builtin_expect"));
}

#[test]
#[ignore = "needs LLVM"]
fn a_conflict_keeps_both_texts_and_is_not_saved() {
    let sandbox = Sandbox::with("a.c", CODE);
    let mut terminal = open(&sandbox, &[]);
    terminal.sees("2 select").types("e").sees("Edit a.c").types(&format!("{END}// mine")).sees("// mine");
    let theirs = CODE.replace("+ a;", "+ a; // theirs");
    sandbox.write("a.c", &theirs);
    terminal
        .types(ESCAPE)
        .sees("Both versions")
        .sees("// mine")
        .sees("// theirs")
        .types(ESCAPE)
        .sees("mark of a conflict");
    assert_eq!(sandbox.read("a.c"), theirs);
}

#[test]
#[ignore = "needs LLVM"]
fn undo_never_takes_back_another_editors_save_even_of_the_same_text() {
    let sandbox = Sandbox::with("a.c", CODE);
    let mut terminal = open(&sandbox, &[]);
    terminal.sees("✓ compiled so").types("1\r").sees("Applied it");
    let patched = sandbox.read("a.c");
    terminal.types("u").sees("has followed");
    sandbox.write("a.c", &patched);
    terminal.sees("was reloaded").types("u").sees("stays as your editor saved it");
    assert_eq!(sandbox.read("a.c"), patched);
}

#[test]
#[ignore = "needs LLVM"]
fn an_output_is_replaced_unasked_only_for_the_same_input_and_a_header_never() {
    let sandbox = Sandbox::with("a.c", format!("#include \"x.part\"\n{CODE}"));
    sandbox.write("x.part", "// first\n");
    let mut terminal = open(&sandbox, &[]);
    terminal.sees("✓ compiled so").types(":copy! x.part\r").sees("which the output would replace");
    sandbox.write("x.part", "// second\n");
    terminal.sees("x.part changed").sees("✓ compiled so").types("w\r").sees("Wrote a.out.s");
    sandbox.write("a.out.s", "the user's own");
    terminal.types("w\r").sees("Replace?").types("y").sees("Wrote a.out.s");
    terminal
        .types("M")
        .sees("For your own code")
        .types("\r")
        .sees("Space")
        .types("\r:write a.out.s\r")
        .sees("Replace?");
}

#[test]
#[ignore = "needs LLVM"]
fn a_dependencys_file_is_read_only() {
    let package = "cargo/registry/src/index/dep-1.0.0";
    let sandbox = Sandbox::with(&format!("{package}/a.c"), CODE);
    sandbox.write(&format!("{package}/.cargo-ok"), "");
    let mut terminal = Terminal::with_variables(&sandbox, &[&format!("{package}/a.c")], &[("EDITOR", "rm")]);
    terminal.sees("2 select").types("e").sees("read-only here").types("l").types("E").sees("read-only here");
    assert_eq!(sandbox.read(&format!("{package}/a.c")), CODE);
}

#[test]
#[ignore = "needs LLVM"]
fn a_recording_and_the_markdown_hold_only_what_was_seen() {
    let code = CODE.replace("return b;", "return helper(b) + KEY[b] + WORD[a];").replace("+ a;", "+ a; // \x1b[31m");
    let sandbox = Sandbox::with("a.c", format!("#include \"private.h\"\n{code}"));
    let header =
        "#define WORD \"hush-word\"\nstatic inline int helper(int n) { return n < 77 /* hush-line */ ? 1 : n; }\n";
    sandbox.write("private.h", header);
    let home = sandbox.path("").to_str().unwrap().trim_end_matches('/').to_string();
    let flags = ["-O2", "-g", "-grecord-command-line", "-DKEY=\"hush-key\"", &format!("-I{home}/include")];
    let mut terminal = Terminal::start(&sandbox, &[&["a.c:3", "--record", "s.yaml", "--"], &flags[..]].concat());
    terminal.sees("✓ compiled so");
    sandbox.write("private.h", format!("{header}// hush-change\n"));
    terminal
        .sees("private.h changed")
        .sees("✓ compiled so")
        .types(":copy story.md\r")
        .sees("Wrote story.md")
        .types("q");
    assert!(terminal.ends());
    sandbox.run(&["replay", "s.yaml", "--check", "--html", "page.html"]).ok();
    let session = sandbox.read("s.yaml");
    let packed: String = session.split_once("\ncompiled: |2+\n").unwrap().1.split_whitespace().collect();
    let compiled = zstd::decode_all(BASE64_STANDARD.decode(packed).unwrap().as_slice()).unwrap();
    let compiled = String::from_utf8(compiled).unwrap();
    assert!(compiled.contains("-DKEY=…") && compiled.contains("branchwise stage"));
    for shared in [session, compiled, sandbox.read("story.md"), sandbox.read("page.html")] {
        let leak = shared.find("hush").or(shared.find(&home)).or(shared.find('\x1b'));
        assert_eq!(leak.map(|at| shared[at..].chars().take(80).collect::<String>()), None);
    }
}

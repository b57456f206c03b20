//! Nothing that the user typed, chose or keeps on disk goes unless they discard it.

use std::collections::BTreeSet;
use std::os::unix::fs::symlink;

use crate::support::{Sandbox, example_mir, project};
use crate::terminal::Terminal;

const FUNCTIONS: usize = 3;

/// Each `fN` keeps its branch, and is there to be edited. Each `gN` loses its own unless that is vetoed.
fn code() -> String {
    let function = |name: String, arm: &str| {
        format!(
            "define i32 @{name}(i1 %c, i32 %x) {{\nentry:\n  br i1 %c, label %arm, label %end\narm:\n  %y = {arm}\n\
             \x20 br label %end\nend:\n  %r = phi i32 [ %y, %arm ], [ %x, %entry ]\n  ret i32 %r ; end of {name}\n}}\n"
        )
    };
    let pair =
        |at: usize| function(format!("f{at}"), "call i32 @note()") + &function(format!("g{at}"), "add i32 %x, 1");
    "declare i32 @note()\n".to_string() + &(0..FUNCTIONS).map(pair).collect::<String>()
}

/// Someone at the stepper, with another editor open on the same file.
struct User {
    sandbox: Sandbox,
    terminal: Terminal,
    random: fastrand::Rng,
    typed: Vec<String>,
    saved_outside: Vec<String>,
    notes: Vec<String>,
    vetoed: BTreeSet<usize>,
    has_written_the_input: bool,
}

impl User {
    fn new(seed: u64) -> Self {
        let sandbox = Sandbox::with("a.ll", code());
        let terminal = Terminal::start(&sandbox, &["a.ll", "--toolchain", "none", "--set", "bonus-inst-threshold=7"]);
        let [typed, saved_outside, notes] = Default::default();
        let random = fastrand::Rng::with_seed(seed);
        let mut user = Self {
            sandbox,
            terminal,
            random,
            typed,
            saved_outside,
            notes,
            vetoed: [].into(),
            has_written_the_input: false,
        };
        user.terminal.sees("Decisions");
        user.note();
        user
    }

    /// Once it shows, every key before it has been taken.
    fn note(&mut self) {
        let note = format!("note{}.", self.notes.len());
        self.terminal.types(&format!(":say {note}\r:expect total=0\r")).sees_either(["It holds", "expected total"]);
        self.terminal
            .types(":goto two-entry-phi:f0:entry\r")
            .sees("a.ll › f0")
            .sees(&note)
            .types(":theme nope\r")
            .sees("nope`");
        self.notes.push(note);
    }

    fn start_editing(&mut self, does_parse: bool) {
        let function = self.random.usize(..FUNCTIONS);
        let word = format!("typed{}.", self.typed.len());
        let text = if does_parse { format!(" ; {word}") } else { format!(", label ( ; {word}") };
        self.terminal.types(&format!(":goto two-entry-phi:f{function}:entry\re")).sees(&format!("Edit f{function}"));
        self.terminal.types(&format!("\x1b[B\x05\r{text}")).sees(&word);
        self.typed.push(word);
    }

    fn save_outside(&mut self) {
        let end = format!("end of f{}", self.random.usize(..FUNCTIONS));
        let word = format!("outside{}.", self.saved_outside.len());
        self.sandbox.write("a.ll", self.sandbox.read("a.ll").replace(&end, &format!("{end} {word}")));
        self.saved_outside.push(word);
    }

    fn kill_and_resume(&mut self) {
        self.terminal.signal("KILL").ends();
        if self.random.bool() {
            self.save_outside();
        }
        self.terminal = Terminal::start(&self.sandbox, &["a.ll", "--toolchain", "none"]);
        self.terminal.sees("Resume?").types("y").sees_either(["Resumed", "no longer fits"]);
    }

    fn act(&mut self) {
        match self.random.usize(..9) {
            0 | 1 => {
                self.start_editing(true);
                self.terminal.types("\x03").sees("Leave the editor?").types("s");
            }
            2 => {
                let does_parse = self.random.bool();
                self.start_editing(does_parse);
                self.kill_and_resume();
                if self.terminal.screen().contents().contains("Edit f") {
                    self.terminal.sees(&self.typed.pop().unwrap()).types("\x03").sees("Leave the editor?").types("d");
                }
            }
            3 | 4 => {
                self.save_outside();
                self.terminal.sees_either(["was reloaded", "no longer fits"]);
            }
            5 => self.kill_and_resume(),
            6 => {
                self.terminal.types(":write! a.ll\r").sees("Wrote a.ll");
                self.has_written_the_input = true;
            }
            7 if !self.has_written_the_input => {
                let function = self.random.usize(..FUNCTIONS);
                self.terminal.types(&format!(":veto speculate-block:g{function}:entry\r"));
                self.terminal.types(&format!(":veto two-entry-phi:g{function}:entry\r"));
                self.vetoed.insert(function);
            }
            _ => {
                let keys: String = (0..8).map(|_| char::from(self.random.choice(*b"lhcnpjkdgo").unwrap())).collect();
                self.terminal.types(&keys).types(":view code\r");
            }
        }
        self.note();
    }
}

#[test]
fn random_keys_edits_reloads_saves_and_kills_lose_nothing() {
    let mut set_aside_count = 0;
    for seed in 0..4 {
        let mut user = User::new(seed);
        for _ in 0..12 {
            user.act();
        }
        user.terminal.types(":write out.ll\r").sees("Wrote out.ll").types(":record s.yaml\r").sees("Saved").types("q");
        assert!(user.terminal.ends());
        let [input, output, session] = ["a.ll", "out.ll", "s.yaml"].map(|name| user.sandbox.read(name));
        let files = std::fs::read_dir(user.sandbox.path("state/branchwise/set-aside")).into_iter().flatten();
        let set_aside: String = files.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap()).collect();
        set_aside_count += set_aside.matches("define").count();
        for word in &user.typed {
            assert!(output.contains(word) || set_aside.contains(word), "seed {seed}: {word}");
        }
        for word in &user.saved_outside {
            assert!(input.contains(word) && output.contains(word), "seed {seed}: {word}");
        }
        assert!(user.notes.iter().all(|note| session.contains(note)), "seed {seed}");
        assert!(session.contains("bonus-inst-threshold: 7"), "seed {seed}");
        assert_eq!(output.matches("br i1").count(), FUNCTIONS + user.vetoed.len(), "seed {seed}");
    }
    assert!(set_aside_count > 0);
}

#[test]
fn the_input_is_not_written_over_after_an_undo_has_left_its_newer_text_behind() {
    let sandbox = Sandbox::with("a.ll", code());
    let mut terminal = Terminal::start(&sandbox, &["a.ll", "--toolchain", "none"]);
    terminal.sees("Decisions");
    sandbox.write("a.ll", code() + "; newer\n");
    terminal.sees("was reloaded").types("u:write! a.ll\r").sees("changes that are not on the screen");
    assert!(sandbox.read("a.ll") == code() + "; newer\n");
}

#[test]
fn a_lecture_that_is_replayed_and_saved_keeps_all_that_it_holds() {
    let lecture = std::fs::read_to_string(project("sessions/1-tour.yaml")).unwrap() + "# The teacher's own comment.\n";
    let sandbox = Sandbox::with("s.yaml", &lecture);
    let save = |keys: &str| {
        let mut terminal = Terminal::start(&sandbox, &["replay", "s.yaml", "--record", "s.yaml"]);
        terminal.sees("Decisions").types(keys).sees("yours from here");
        terminal
    };
    assert!(save("\r").types("q").ends() && sandbox.read("s.yaml") == lecture);
    assert!(save("\x1b[F\r").types(":say One more\rq").ends());
    let saved = sandbox.read("s.yaml");
    for word in ["ask:", "say:", "expect:"] {
        assert!(lecture.contains(word) && saved.matches(word).count() >= lecture.matches(word).count(), "{word}");
    }
    assert!(saved.contains("One more") && sandbox.read("s.yaml~") == lecture);
    sandbox.run(&["replay", "s.yaml", "--check"]).ok();
}

#[test]
fn a_recording_replaces_only_a_session_and_keeps_that() {
    let sandbox = Sandbox::with("a.mir", example_mir());
    sandbox.write("ci.yaml", "jobs: {}\n");
    for other in ["ci.yaml", "a.mir"] {
        assert!(sandbox.run(&["a.mir", "--record", other]).refused().contains("is not a session"));
    }
    assert!(sandbox.read("ci.yaml") == "jobs: {}\n" && sandbox.read("a.mir") == example_mir());
    sandbox.run(&["a.mir", "--record", "s.yaml", "--llvm", "19"]).ok();
    let older = sandbox.read("s.yaml");
    sandbox.run(&["a.mir", "--record", "s.yaml", "--llvm", "22"]).ok();
    assert!(sandbox.read("s.yaml~") == older && sandbox.read("s.yaml") != older);
    assert!(sandbox.run(&["report", "s.yaml"]).refused().contains("this is a session"));
}

#[test]
#[ignore = "needs LLVM"]
fn no_output_replaces_an_input_of_another_kind_by_any_name() {
    let sandbox = Sandbox::with("k.mir", example_mir());
    sandbox.write("k.c", "#include \"k.h\"\nint f(int a) { return a ? A : 2; }\n");
    sandbox.write("k.h", "#define A 1\n");
    sandbox.run(&["k.mir", "--record", "s.yaml"]).ok();
    for (command, input) in [
        ("replay s.yaml --html", "s.yaml"),
        ("apply k.mir --session s.yaml -o", "s.yaml"),
        ("apply k.c --emit asm -o", "k.c"),
        ("apply k.c --emit obj -o", "k.h"),
        ("apply k.mir --emit asm -o", "k.mir"),
    ] {
        let before = sandbox.read(input);
        symlink(input, sandbox.path("soft")).unwrap();
        std::fs::hard_link(sandbox.path(input), sandbox.path("hard")).unwrap();
        for name in [input, &format!("./{input}"), "soft", "hard"] {
            let words: Vec<_> = command.split(' ').chain([name]).collect();
            assert!(sandbox.run(&words).refused().contains("which the output would replace"), "{words:?}");
        }
        assert!(sandbox.read(input) == before);
        ["soft", "hard"].iter().for_each(|link| std::fs::remove_file(sandbox.path(link)).unwrap());
    }
    Terminal::start(&sandbox, &["k.c"]).sees("k.c").types(":write! k.c\r").sees("would replace");
    sandbox.run(&["apply", "k.mir", "-o", "k.mir"]).ok();
    assert!(sandbox.read("k.mir") != example_mir());
}

#[test]
fn a_link_to_a_file_that_is_not_there_yet_is_written_through() {
    let sandbox = Sandbox::with("in/a.mir", example_mir());
    symlink("new.mir", sandbox.path("in/link")).unwrap();
    sandbox.run(&["apply", "in/a.mir", "--veto", "all", "-o", "in/link"]).ok();
    assert!(sandbox.path("in/link").is_symlink() && sandbox.read("in/new.mir") == example_mir());
}

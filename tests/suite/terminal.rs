//! The real binary on a pseudo-terminal.

use std::io::{Read, Write};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use crate::support::{BINARY, Sandbox, example_mir};

const PATIENCE: Duration = Duration::from_secs(20);

pub struct Terminal {
    child: Box<dyn Child + Send + Sync>,
    keyboard: Box<dyn Write + Send>,
    heard: Arc<Mutex<Vec<u8>>>,
    master: Box<dyn MasterPty + Send>,
}

impl Terminal {
    pub fn start(sandbox: &Sandbox, arguments: &[&str]) -> Self {
        Self::with_variables(sandbox, arguments, &[])
    }

    pub fn with_variables(sandbox: &Sandbox, arguments: &[&str], variables: &[(&str, &str)]) -> Self {
        let pair = native_pty_system().openpty(PtySize { rows: 40, cols: 140, ..PtySize::default() }).unwrap();
        let mut command = CommandBuilder::new(BINARY);
        command.args(arguments);
        command.cwd(sandbox.path(""));
        ["NO_COLOR", "COLORTERM", "VISUAL"].into_iter().for_each(|name| command.env_remove(name));
        sandbox.environment().into_iter().for_each(|(name, value)| command.env(name, value));
        let usual = [("TERM", "xterm-256color"), ("LC_ALL", "C.UTF-8")];
        usual.iter().chain(variables).for_each(|(name, value)| command.env(name, value));
        let child = pair.slave.spawn_command(command).unwrap();
        let (heard, mut screen) = (Arc::<Mutex<Vec<u8>>>::default(), pair.master.try_clone_reader().unwrap());
        let log = heard.clone();
        std::thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(count @ 1..) = screen.read(&mut bytes) {
                log.lock().unwrap().extend(&bytes[..count]);
            }
        });
        Self { child, keyboard: pair.master.take_writer().unwrap(), heard, master: pair.master }
    }

    pub fn screen(&self) -> vt100::Screen {
        let mut parser = vt100::Parser::new(40, 140, 0);
        parser.process(&self.heard.lock().unwrap());
        parser.screen().clone()
    }

    /// In any frame so far, however briefly. Each ends by hiding the cursor.
    pub fn has_shown(&self, text: &str) -> bool {
        let mut parser = vt100::Parser::new(40, 140, 0);
        self.raw().split_inclusive("\x1b[?25l").any(|frame| {
            parser.process(frame.as_bytes());
            parser.screen().contents().contains(text)
        })
    }

    pub fn raw(&self) -> String {
        String::from_utf8_lossy(&self.heard.lock().unwrap()).into_owned()
    }

    #[track_caller]
    pub fn until(&mut self, what: &str, mut holds: impl FnMut(&mut Self) -> bool) -> &mut Self {
        let start = Instant::now();
        while !holds(self) {
            assert!(start.elapsed() < PATIENCE, "waited for {what}:\n{}", self.screen().contents());
            std::thread::sleep(Duration::from_millis(10));
        }
        self
    }

    #[track_caller]
    pub fn sees(&mut self, text: &str) -> &mut Self {
        self.until(text, |terminal| terminal.screen().contents().contains(text))
    }

    #[track_caller]
    pub fn sees_either(&mut self, texts: [&str; 2]) -> &mut Self {
        self.until(texts[0], |terminal| texts.iter().any(|text| terminal.screen().contents().contains(text)))
    }

    pub fn types(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    pub fn signal(&mut self, name: &str) -> &mut Self {
        let command = format!("kill -{name} {}", self.child.process_id().unwrap());
        assert!(std::process::Command::new("sh").args(["-c", &command]).status().unwrap().success());
        self
    }

    #[track_caller]
    fn is_restored(&mut self) -> &mut Self {
        self.until("the terminal to be restored", |terminal| {
            let (screen, modes) =
                (terminal.screen(), format!("{:?}", terminal.master.get_termios().unwrap().local_flags));
            let has_mouse = screen.mouse_protocol_mode() != vt100::MouseProtocolMode::None;
            !screen.alternate_screen() && !screen.hide_cursor() && !has_mouse && modes.contains("ICANON")
        })
    }

    /// Whether it succeeded.
    #[track_caller]
    pub fn ends(&mut self) -> bool {
        self.until("the end", |terminal| terminal.child.try_wait().unwrap().is_some());
        self.child.wait().unwrap().success()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
    }
}

fn example() -> Sandbox {
    Sandbox::with("a.mir", example_mir())
}

#[test]
fn step_turn_veto_write_and_quit() {
    let sandbox = example();
    let mut terminal = Terminal::start(&sandbox, &["a.mir"]);
    terminal.sees("ThenCycles 10 is over the budget of 9").types("\x1b[C\x1b[Cl").sees("3 of 9");
    terminal.types(":set probability=0.9\r").sees("1 decision flipped").types("nv").sees("vetoed");
    terminal.types("q").sees("Quit?").types("n:write out.mir\r").sees("Wrote out.mir").types("q");
    assert!(terminal.ends());
    terminal.is_restored();
    let same =
        sandbox.run(&["apply", "a.mir", "--set", "probability=0.9", "--veto", "execz:clear_edge:bb.0", "-o", "-"]);
    assert!(sandbox.read("out.mir") == same.ok() && sandbox.read("out.mir") != example_mir());
}

#[test]
fn writing_over_a_file_asks_first() {
    let sandbox = example();
    let mut terminal = Terminal::start(&sandbox, &["a.mir"]);
    terminal.sees("ThenCycles").types(":write a.mir\r").sees("Replace?").types("nc").sees("10 of 9");
    assert!(sandbox.read("a.mir") == example_mir());
    terminal.types(":write a.mir\r").sees("Replace?").types("y").sees("Wrote a.mir");
    assert!(sandbox.read("a.mir") != example_mir());
}

#[test]
fn with_no_file_the_example_opens_under_a_menu() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::start(&sandbox, &[]);
    terminal.sees("For your own code").types("\x1b").sees("step 0/").types("c").sees("10 of 9").types("q");
    assert!(terminal.ends());
}

#[test]
fn after_kill_9_the_choices_and_the_unfinished_edit_are_offered() {
    let sandbox = example();
    let mut first = Terminal::start(&sandbox, &["a.mir"]);
    first
        .sees("ThenCycles")
        .types("nvpe")
        .sees("Edit tone_map")
        .types("\x05\r\x1b[B\x1b[B\x1b[B\x1b[B\x1b[B\x1b[B\x0b");
    first.sees("ThenCycles 9 is within").signal("KILL").ends();
    let mut second = Terminal::start(&sandbox, &["a.mir"]);
    second.sees("Resume?").types("y").sees("vetoed").sees("ThenCycles 9 is within").types("qy");
    assert!(second.ends());
    let mut third = Terminal::start(&sandbox, &["a.mir"]);
    assert!(!third.sees("ThenCycles 10").screen().contents().contains("Resume?"));
}

#[test]
fn a_signal_restores_the_terminal_and_saves_the_recording() {
    for signal in ["TERM", "HUP", "INT"] {
        let sandbox = example();
        let mut terminal = Terminal::start(&sandbox, &["a.mir", "--record", "s.yaml"]);
        terminal.sees("● rec").types("nv").sees("vetoed").signal(signal);
        assert!(!terminal.ends());
        terminal.is_restored();
        assert!(sandbox.read("s.yaml").contains("veto: execz:clear_edge:bb.0"), "{signal}");
        sandbox.run(&["replay", "s.yaml", "--check"]).ok();
    }
}

#[test]
fn ctrl_z_suspends_and_resumes() {
    let sandbox = example();
    let mut terminal = Terminal::start(&sandbox, &["a.mir"]);
    terminal.sees("ThenCycles").types("\x1a").is_restored();
    let stat = format!("/proc/{}/stat", terminal.child.process_id().unwrap());
    terminal.until("it to stop", |_| std::fs::read_to_string(&stat).unwrap().contains(") T "));
    terminal.signal("CONT").sees("ThenCycles").types("c").sees("10 of 9").types("\x03");
    assert!(terminal.ends());
}

#[test]
fn a_file_that_changes_is_reloaded_with_the_choices_that_apply() {
    let sandbox = example();
    let mut terminal = Terminal::start(&sandbox, &["a.mir"]);
    terminal.sees("ThenCycles").types("nv").sees("vetoed");
    sandbox.write("a.mir", example_mir().replace("tone_map", "renamed"));
    terminal.sees("reloaded, with 1 choice kept").sees("renamed").sees("vetoed");
}

#[test]
fn the_users_editor_edits_the_function() {
    let sandbox = example();
    let mut terminal = Terminal::with_variables(&sandbox, &["a.mir"], &[("EDITOR", "sed -i /V_MIN_F32/d")]);
    terminal.sees("ThenCycles 10").types("E").sees("ThenCycles 9 is within").types("u").sees("ThenCycles 10");
}

#[test]
fn control_characters_in_the_input_never_reach_the_terminal() {
    let hostile = "\x1b]0;owned\x07";
    let sandbox = Sandbox::with(
        "a.mir",
        example_mir()
            .replace("tone_map", &format!("t{hostile}"))
            .replace("S_WAITCNT 49279", &format!("S_WAITCNT {hostile}")),
    );
    let mut terminal = Terminal::start(&sandbox, &["a.mir"]);
    terminal.sees("owned").types("d").sees("Before and after").types("e").sees("Edit t");
    assert!(!terminal.raw().contains("\x1b]") && !terminal.raw().contains('\x07'));
}

#[test]
fn no_color_and_an_ascii_locale_are_obeyed() {
    let sandbox = example();
    let mut terminal = Terminal::with_variables(&sandbox, &["a.mir"], &[("NO_COLOR", "1"), ("LC_ALL", "C")]);
    let raw = terminal.sees("ThenCycles").types("l").sees("0.5 <= 4.5").raw();
    assert!(raw.is_ascii() && !raw.contains("38;5;") && !raw.contains("48;5;"));
}

#[test]
fn the_configuration_sets_keys_theme_and_release() {
    let sandbox = Sandbox::with("a.mir", crate::execz::generate(1, 2));
    sandbox.write("config/branchwise/config.yaml", "theme: mine.yaml\nllvm: 17\nkeys: {veto: z}\n");
    sandbox.write("config/branchwise/mine.yaml", "theme: 1\nbase: light\ncolors: {background: 229}\n");
    let mut terminal = Terminal::start(&sandbox, &["a.mir"]);
    terminal.sees("LLVM 17").sees("z veto").types("z").sees("vetoed");
    assert_eq!(terminal.screen().cell(0, 0).unwrap().bgcolor(), vt100::Color::Idx(229));
}

#[test]
fn a_replay_can_be_taken_over_and_recorded_on() {
    let sandbox =
        Sandbox::with("s.yaml", crate::sessions::handwritten("  - say: Watch this.\n  - step: 2\n  - veto\n"));
    let mut terminal = Terminal::start(&sandbox, &["replay", "s.yaml", "--record", "mine.yaml"]);
    terminal.sees("Watch this.").types("$").sees("the end").types("h\r").sees("yours").types("NMine.\rq");
    assert!(terminal.ends());
    let saved = sandbox.read("mine.yaml");
    assert!(saved.contains("step: 2") && saved.contains("say: Mine.") && !saved.contains("- veto"), "{saved}");
}

//! The stepper in a terminal, timed from a key to the last byte of its frame.

use std::fs::{self, DirEntry};
use std::io::{Read, Write};
use std::path::PathBuf;
use std::sync::mpsc::Receiver;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crate::support::{BINARY, Sandbox};

pub const FRAME: (&str, Duration) = ("a 60 Hz frame", Duration::from_micros(16_667));

/// Each frame ends by hiding the cursor.
const END_OF_FRAME: [u8; 6] = *b"\x1b[?25l";

const ROWS: u16 = 40;
const COLUMNS: u16 = 140;

/// How long it may take until the screen shows what is waited for.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Session {
    pub child: Box<dyn portable_pty::Child + Send + Sync>,
    keyboard: Box<dyn Write + Send>,
    /// When each frame ended.
    frames: Receiver<Instant>,
    terminal: Arc<Mutex<vt100::Parser>>,
}

impl Session {
    /// It returns with the first frame.
    pub fn open(arguments: &[&str], sandbox: &Sandbox) -> Self {
        let size = portable_pty::PtySize { rows: ROWS, cols: COLUMNS, ..Default::default() };
        let pair = portable_pty::native_pty_system().openpty(size).unwrap();
        let mut command = portable_pty::CommandBuilder::new(BINARY);
        command.args(arguments);
        sandbox.environment().into_iter().for_each(|(name, value)| command.env(name, value));
        let (child, keyboard) = (pair.slave.spawn_command(command).unwrap(), pair.master.take_writer().unwrap());
        let (mut screen, (heard, frames)) = (pair.master.try_clone_reader().unwrap(), std::sync::mpsc::channel());
        let terminal = Arc::new(Mutex::new(vt100::Parser::new(ROWS, COLUMNS, 0)));
        let shown = terminal.clone();
        std::thread::spawn(move || {
            let (mut buffer, mut last) = ([0; 1 << 16], [0; END_OF_FRAME.len()]);
            while let Ok(count @ 1..) = screen.read(&mut buffer) {
                let time = Instant::now();
                shown.lock().unwrap().process(&buffer[..count]);
                for &byte in &buffer[..count] {
                    last.rotate_left(1);
                    last[END_OF_FRAME.len() - 1] = byte;
                    _ = (last == END_OF_FRAME).then(|| heard.send(time));
                }
            }
        });
        frames.recv().unwrap();
        Self { child, keyboard, frames, terminal }
    }

    pub fn settle(&self, quiet: Duration) {
        while self.frames.recv_timeout(quiet).is_ok() {}
    }

    /// How long the next frame took. It then waits for so long with none, so that no frame is taken for the next key's.
    pub fn press(&mut self, keys: &[u8], quiet: Duration) -> Duration {
        self.settle(Duration::ZERO);
        let start = Instant::now();
        self.keyboard.write_all(keys).unwrap();
        let end = self.frames.iter().find(|&end| end > start).unwrap();
        self.settle(quiet);
        end - start
    }

    pub fn enter(&mut self, command: &str) {
        self.press(format!(":{command}\r").as_bytes(), Duration::from_millis(300));
    }

    /// Its folder in `/proc`.
    pub fn process(&self) -> PathBuf {
        format!("/proc/{}", self.child.process_id().unwrap()).into()
    }

    pub fn runs_a_program(&self) -> bool {
        // A thread may end while they are listed.
        let has_children = |thread: DirEntry| fs::read(thread.path().join("children")).is_ok_and(|ids| !ids.is_empty());
        fs::read_dir(self.process().join("task")).unwrap().flatten().any(has_children)
    }

    pub fn screen(&self) -> String {
        self.terminal.lock().unwrap().screen().contents()
    }

    pub fn wait_until(&self, holds: impl Fn(&str) -> bool) {
        while !holds(&self.screen()) {
            assert!(self.frames.recv_timeout(PATIENCE).is_ok(), "the screen stays at:\n{}", self.screen());
        }
    }
}

/// The words for a row, and the 99th percentile.
pub fn slowest(name: &str, mut times: Vec<Duration>) -> (String, Duration) {
    times.sort();
    let what = format!("a key, {name}: 99th percentile of {} (median {:.1?})", times.len(), times[times.len() / 2]);
    (what, times[times.len() * 99 / 100])
}

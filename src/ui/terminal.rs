//! The real terminal: taking it over, hearing from it, and always giving it back.

use std::io::{self, Stdout};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::mpsc::Sender;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use crossterm::event::{self, DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, Event};
use crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute, style};
use ratatui::backend::CrosstermBackend;

use super::App;

/// Clicks, drags and the wheel, but not bare motion, which would wake the program for nothing.
const ENABLE_MOUSE: &str = "\x1b[?1000h\x1b[?1002h\x1b[?1006h";

/// How long the reader waits for a key before it looks up. A signal rouses it sooner.
const READER_PATIENCE: Duration = Duration::from_secs(3600);

static TAKEN: AtomicBool = AtomicBool::new(false);

pub struct Terminal {
    /// Its own drop would abort the process on a terminal that has closed.
    screen: std::mem::ManuallyDrop<ratatui::Terminal<CrosstermBackend<io::BufWriter<Stdout>>>>,
    reader: Arc<Reader>,
}

#[derive(Default)]
struct Reader {
    paused: AtomicBool,
    /// Held while the terminal is read.
    reading: Mutex<()>,
    resumed: Condvar,
}

fn take() -> io::Result<()> {
    terminal::enable_raw_mode()?;
    TAKEN.store(true, SeqCst);
    execute!(io::stdout(), EnterAlternateScreen, style::Print(ENABLE_MOUSE), EnableBracketedPaste, cursor::Hide)
}

/// Safe to call at any time, from any thread.
pub fn restore() {
    if TAKEN.swap(false, SeqCst) {
        // A terminal that has closed needs no restoring.
        let _ = execute!(io::stdout(), DisableBracketedPaste, DisableMouseCapture, LeaveAlternateScreen, cursor::Show);
        let _ = terminal::disable_raw_mode();
    }
}

impl Terminal {
    /// Each event goes to `sender` through `wrap`; None says that the terminal has closed.
    pub fn open<T: Send + 'static>(sender: Sender<T>, wrap: fn(Option<Event>) -> T) -> io::Result<Self> {
        let screen =
            ratatui::Terminal::new(CrosstermBackend::new(io::BufWriter::with_capacity(1 << 16, io::stdout())))?;
        let terminal = Self { screen: std::mem::ManuallyDrop::new(screen), reader: Arc::default() };
        take()?;
        // This sets up the handler that `lend` counts on.
        event::poll(Duration::ZERO)?;
        let reader = terminal.reader.clone();
        std::thread::spawn(move || {
            loop {
                let turn = reader.reading.lock().unwrap_or_else(PoisonError::into_inner);
                let _turn = reader.resumed.wait_while(turn, |()| reader.paused.load(SeqCst));
                let heard = event::poll(READER_PATIENCE).and_then(|ready| ready.then(event::read).transpose());
                let Some(heard) = heard.transpose().map(Result::ok) else { continue };
                let closed = heard.is_none();
                if sender.send(wrap(heard)).is_err() || closed {
                    return;
                }
            }
        });
        Ok(terminal)
    }

    pub fn draw(&mut self, app: &mut App) -> io::Result<()> {
        self.screen.draw(|frame| app.draw(frame.buffer_mut())).map(drop)
    }

    /// Asks the terminal to put `text` on the clipboard. One that cannot does nothing, and does not say so.
    pub fn copy(&mut self, text: &str) -> io::Result<()> {
        execute!(io::stdout(), style::Print(format!("\x1b]52;c;{}\x07", BASE64_STANDARD.encode(text))))
    }

    /// Gives the terminal back for as long as `work` takes.
    pub fn lend<T>(&mut self, work: impl FnOnce() -> T) -> io::Result<T> {
        self.reader.paused.store(true, SeqCst);
        // The reader takes this for a change of size, and so stops waiting.
        signal_hook::low_level::raise(signal_hook::consts::SIGWINCH)?;
        let turn = self.reader.reading.lock().unwrap_or_else(PoisonError::into_inner);
        restore();
        let result = work();
        let taken = take();
        self.reader.paused.store(false, SeqCst);
        drop(turn);
        self.reader.resumed.notify_all();
        taken.and_then(|()| self.screen.clear()).map(|()| result)
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        restore();
    }
}

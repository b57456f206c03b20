//! The loop behind the stepper: it feeds events to the app and carries out its effects.

mod effects;
mod helper;
mod job;
mod journal;
mod picking;
mod saving;
mod sources;
mod watch;

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use crossterm::event::Event;

use super::shared::{Options, Status, output, preferences, sessions};
use crate::driver::{Errand, Input, Order, Request, is_object};
use crate::project::FileStamp;
use crate::session::{Fact, Script, World};
use crate::text::Diagnostic;
use crate::toolchain::{self, Interruptible};
use crate::ui::App;
use crate::ui::terminal::{self, Terminal};
pub use helper::Origin;
use helper::{Done, Helper};
use job::{Job, Tell};
pub use journal::Journal;
pub use picking::places_in;
use sources::Sources;
pub use watch::Watch;

enum News {
    Input(Event),
    Done(Box<Result<Done, Diagnostic>>),
    ChoreDone(Result<(), Diagnostic>),
    /// The terminal has closed, or a signal asks us to end.
    End,
    /// Ctrl-Z has come as a signal.
    Suspend,
}

enum Ending {
    Quit,
    Forced,
}

pub struct Screen {
    app: App,
    terminal: Terminal,
    journal: Journal,
    watch: Option<Watch>,
    /// Only for the user's own code: a session never runs a program.
    helper: Option<Helper>,
    news: Receiver<News>,
    /// It does one chore at a time, so that a key that is held down does not pile them up.
    chores: Job,
    tell_chore_done: Tell<()>,
    is_at_a_chore: bool,
    /// A load that waits until the input may be swapped.
    loaded: Option<Input>,
    sources: Sources,
    project: Vec<Errand>,
    writing: Writing,
    /// The file that the input or the session came from.
    path: PathBuf,
    options: Options,
    /// The file has been read, but its new text is not on the screen.
    is_behind: bool,
    /// What has been written for this input, by path. A file that is still so is replaced without asking.
    outputs: BTreeMap<PathBuf, FileStamp>,
}

/// The user's own code, as against a session.
pub struct Live {
    pub origin: Origin,
    pub request: Request,
    pub watch: Option<Watch>,
    /// The compiles of the folder that was opened, if one was.
    pub project: Vec<Errand>,
}

/// Whether a compile is on its way to a file.
#[derive(Clone, Copy, PartialEq)]
enum Writing {
    No,
    Yes,
    ThenQuit,
}

pub fn play(script: Script, path: &Path, record: Option<&str>, options: &Options) -> Result<Status, Diagnostic> {
    let journal = Journal::new(script.input.text().as_bytes());
    Screen::show(App::replaying(script, preferences::for_terminal(options)?)?, journal, None, path, record, options)
}

impl Screen {
    pub fn show(
        mut app: App,
        mut journal: Journal,
        live: Option<Live>,
        path: &Path,
        record: Option<&str>,
        options: &Options,
    ) -> Result<Status, Diagnostic> {
        app.record_path = record.map(Into::into);
        app.hand_out_chores();
        if let Some(path) = record {
            sessions::require_place(Path::new(path))?;
        }
        journal.options = options.decisive();
        if let Some(unfinished) = journal.unfinished() {
            app.offer_to_resume(unfinished.steps.len());
        }
        // Dropped last, so that a signal takes its course only once all is saved and restored.
        let _held = Interruptible::hold();
        let _log = toolchain::log::hold();
        let (sender, news) = mpsc::channel();
        let mut watch = None;
        let mut helper = None;
        let mut project = Vec::new();
        if let Some(live) = live {
            let on_done = sender.clone();
            watch = live.watch;
            project = live.project;
            app.is_live = true;
            let tell = Arc::new(move |done| drop(on_done.send(News::Done(Box::new(done)))));
            helper = Some(Helper::new(live.origin, live.request, tell));
        }
        let on_chore_done = sender.clone();
        let on_signal = sender.clone();
        toolchain::on_signal(move |ends| drop(on_signal.send(if ends { News::End } else { News::Suspend })));
        let report_bug = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            terminal::restore();
            report_bug(panic);
        }));
        let terminal = Terminal::open(sender, |event| event.map_or(News::End, News::Input)).map_err(|error| {
            Diagnostic::plain(format!("cannot use the terminal: {error}")).hint("`branchwise report FILE` needs none.")
        })?;
        let mut screen = Self {
            app,
            terminal,
            journal,
            watch,
            helper,
            news,
            chores: Job::sparing_a_core(),
            tell_chore_done: Arc::new(move |done| drop(on_chore_done.send(News::ChoreDone(done)))),
            is_at_a_chore: false,
            loaded: None,
            sources: Sources::default(),
            project,
            writing: Writing::No,
            path: path.into(),
            options: options.clone(),
            is_behind: false,
            outputs: BTreeMap::new(),
        };
        let ending = screen.run().unwrap_or(Ending::Forced);
        let saved = screen.app.record_path.clone().map(|path| screen.save_session(Path::new(&path)).map(|()| path));
        let Self { terminal, mut journal, helper, .. } = screen;
        drop((terminal, helper));
        if let Some(path) = saved.transpose()? {
            output::note(&format!("saved the session as {path}"));
        }
        if matches!(ending, Ending::Quit) {
            journal.discard();
        }
        Ok(Status::Done)
    }

    /// An error is the terminal's: it has gone.
    fn run(&mut self) -> io::Result<Ending> {
        let mut frame_shown = Instant::now();
        let mut is_stale = true;
        loop {
            if std::mem::take(&mut is_stale) {
                if let Some(helper) = &mut self.helper {
                    helper.follow(self.app.stepper(), self.app.is_editing());
                    self.app.work = helper.progress();
                }
                self.terminal.draw(&mut self.app)?;
                self.start_a_chore();
            }
            let tick = self.app.next_tick().map(|dwell| dwell.saturating_sub(frame_shown.elapsed()));
            let timers = [self.watch.as_ref().map(|_| watch::INTERVAL), self.app.work.as_ref().map(|_| helper::TURN)];
            let wait = timers.into_iter().flatten().chain(tick).min();
            let first = self.news.recv_timeout(wait.unwrap_or(Duration::MAX)).ok();
            if first.is_none() && tick.is_some() && tick == wait {
                self.app.tick();
                frame_shown = Instant::now();
                is_stale = true;
            } else if first.is_none() {
                is_stale = self.reload() || self.app.work.is_some();
            }
            // Keys that have queued up are all taken before the next drawing.
            let mut next = first;
            loop {
                match next.take() {
                    Some(News::Input(event)) => self.app.handle(event),
                    Some(News::Done(done)) => match *done {
                        Ok(done) => self.take(done),
                        Err(error) => self.app.complain(&error),
                    },
                    Some(News::ChoreDone(done)) => {
                        self.is_at_a_chore = false;
                        done.unwrap_or_else(|error| self.app.complain(&error));
                    }
                    Some(News::Suspend) => self.terminal.lend(toolchain::suspend)?,
                    Some(News::End) => return Ok(Ending::Forced),
                    None if !is_stale => break,
                    None => {}
                }
                is_stale = true;
                self.show_loaded();
                if self.perform_effects()? {
                    return Ok(Ending::Quit);
                }
                next = self.news.try_recv().ok();
                if next.is_none() {
                    break;
                }
            }
            if tick.is_none() {
                frame_shown = Instant::now();
            }
        }
    }

    fn start_a_chore(&mut self) {
        if self.is_at_a_chore {
            return;
        }
        let Some(chore) = self.app.next_chore() else { return };
        self.is_at_a_chore = true;
        self.chores.start(Duration::ZERO, &self.tell_chore_done, |_| {
            chore();
            Ok(())
        });
    }

    /// Whether anything has changed.
    fn reload(&mut self) -> bool {
        if self.app.can_reload() && self.app.stepper().revision().is_some() {
            return self.reload_sources();
        }
        let Some(watch) = self.watch.as_mut().filter(|_| self.app.can_reload()) else { return false };
        let Some(changed) = watch.changed(Instant::now()) else { return false };
        match (&mut self.helper, changed) {
            (Some(helper), _) if helper.origin.is_compiled() || is_object(watch.path()) => {
                self.app.mention("The file changed; compiling it again…");
                helper.reload(watch.path().into());
            }
            (_, Ok(source)) => self.is_behind = !self.app.reload(source.text().into()),
            (_, Err(error)) => {
                self.is_behind = true;
                self.app.complain(&error);
            }
        }
        true
    }

    fn take(&mut self, done: Done) {
        match done {
            Done::Found(finding) => self.app.learn(finding),
            Done::Answered(order, answer) => self.take_answer(&order, answer),
            Done::Opened(..) | Done::Reopened(..) if !self.app.can_reload() => {
                self.app.mention("The other file was not opened, since you have gone on with this one");
            }
            Done::Opened(place, origin, stepper) => {
                if let Err(error) = self.arrive(&place, origin, *stepper) {
                    self.app.complain(&error);
                }
            }
            Done::Reloaded(input) => self.loaded = Some(input),
            Done::Reopened(origin, stepper) => {
                self.app.start_over(*stepper);
                self.helper.iter_mut().for_each(|helper| helper.adopt(origin.clone()));
                self.watch_headers();
                self.take_unfinished_steps();
            }
            Done::Compiled(typed, world, compiled) => {
                let then_quit = std::mem::replace(&mut self.writing, Writing::No) == Writing::ThenQuit;
                match compiled.and_then(|(bytes, notes)| self.store(&typed, &bytes, world).map(|()| notes)) {
                    Err(error) => self.app.complain(&error),
                    Ok(notes) if !notes.is_empty() => self.app.mention(format!("Wrote {typed}. {}", notes.join(" "))),
                    Ok(_) if then_quit => self.app.quit(),
                    Ok(_) => {}
                }
            }
        }
    }

    fn take_answer(&mut self, order: &Order, answer: Result<(Fact, Vec<String>), Diagnostic>) {
        self.helper.iter_mut().for_each(|helper| helper.has_answered(order));
        let (fact, notes) = match answer {
            Ok(answer) => answer,
            Err(error) => return self.app.complain(&error),
        };
        let may_name_headers = matches!(fact, Fact::Atlas(..) | Fact::Complaints(_));
        self.app.hear(order.revision.key, fact);
        if may_name_headers {
            self.watch_headers();
        }
        if !notes.is_empty() {
            self.app.mention(notes.join(" "));
        }
    }

    fn show_loaded(&mut self) {
        let Some(mut input) = self.loaded.take_if(|_| self.app.can_reload()) else { return };
        self.is_behind = !self.app.reload(input.document.source().text().into());
        input.document = self.app.stepper().world.document.clone();
        if let Some(helper) = &mut self.helper {
            helper.adopt(Origin::Code(input.into()));
        }
    }

    fn with_helper(&mut self, start: impl FnOnce(&mut Helper, Arc<World>)) -> Result<(), Diagnostic> {
        let helper = self
            .helper
            .as_mut()
            .ok_or_else(|| Diagnostic::plain("a session runs no compiler: open the file itself"))?;
        start(helper, self.app.stepper().world.clone());
        Ok(())
    }
}

fn no_journal(error: io::Error) -> Diagnostic {
    Diagnostic::plain(format!("this session could not be resumed after a crash: {error}"))
}

//! The loop behind the screen: it feeds events to the app and carries out its effects.

mod effects;
mod journal;
mod picking;
mod saving;
mod sources;
mod watch;
mod worker;
mod workers;

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use crossterm::event::Event;

use super::shared::{Options, Status, output, preferences, sessions};
use crate::driver::{CompileJob, Input, PendingQuery, Request, is_object};
use crate::project::FileStamp;
use crate::session::{Response, Scenario, Script};
use crate::text::Diagnostic;
use crate::toolchain::{self, Interruptible};
use crate::ui::App;
use crate::ui::terminal::{self, Terminal};
pub use journal::Journal;
pub use picking::places_in;
use sources::Sources;
pub use watch::Watch;
use worker::{Reply, Worker};
pub use workers::Origin;
use workers::{Done, Workers};

enum LoopEvent {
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
    workers: Option<Workers>,
    news: Receiver<LoopEvent>,
    /// It does one task at a time, so that a key that is held down does not pile them up.
    tasks: Worker,
    tell_task_done: Reply<()>,
    is_at_a_task: bool,
    /// A load that waits until the input may be swapped.
    loaded: Option<Input>,
    sources: Sources,
    project: Vec<CompileJob>,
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
    pub project: Vec<CompileJob>,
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
        app.hand_out_tasks();
        if let Some(path) = record {
            sessions::require_place(Path::new(path))?;
        }
        journal.options = options.saved();
        if let Some(unfinished) = journal.unfinished() {
            app.offer_to_resume(unfinished.steps.len());
        }
        // Dropped last, so that a signal takes its course only once all is saved and restored.
        let _held = Interruptible::hold();
        let _log = toolchain::log::hold();
        let (sender, news) = mpsc::channel();
        let mut watch = None;
        let mut workers = None;
        let mut project = Vec::new();
        if let Some(live) = live {
            let on_done = sender.clone();
            watch = live.watch;
            project = live.project;
            app.is_live = true;
            let tell = Arc::new(move |done| drop(on_done.send(LoopEvent::Done(Box::new(done)))));
            workers = Some(Workers::new(live.origin, live.request, tell));
        }
        let on_task_done = sender.clone();
        let on_signal = sender.clone();
        toolchain::on_signal(move |ends| drop(on_signal.send(if ends { LoopEvent::End } else { LoopEvent::Suspend })));
        let report_bug = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            terminal::restore();
            report_bug(panic);
        }));
        let terminal =
            Terminal::open(sender, |event| event.map_or(LoopEvent::End, LoopEvent::Input)).map_err(|error| {
                Diagnostic::plain(format!("cannot use the terminal: {error}"))
                    .hint("`branchwise report FILE` needs none.")
            })?;
        let mut screen = Self {
            app,
            terminal,
            journal,
            watch,
            workers,
            news,
            tasks: Worker::sparing_a_core(),
            tell_task_done: Arc::new(move |done| drop(on_task_done.send(LoopEvent::ChoreDone(done)))),
            is_at_a_task: false,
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
        let Self { terminal, mut journal, workers, .. } = screen;
        drop((terminal, workers));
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
                if let Some(workers) = &mut self.workers {
                    workers.follow(self.app.session(), self.app.is_editing());
                    self.app.work = workers.progress();
                }
                self.terminal.draw(&mut self.app)?;
                self.start_a_task();
            }
            let tick = self.app.next_tick().map(|dwell| dwell.saturating_sub(frame_shown.elapsed()));
            let timers = [self.watch.as_ref().map(|_| watch::INTERVAL), self.app.work.as_ref().map(|_| workers::TURN)];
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
                    Some(LoopEvent::Input(event)) => self.app.handle(event),
                    Some(LoopEvent::Done(done)) => match *done {
                        Ok(done) => self.take(done),
                        Err(error) => self.app.report_error(&error),
                    },
                    Some(LoopEvent::ChoreDone(done)) => {
                        self.is_at_a_task = false;
                        done.unwrap_or_else(|error| self.app.report_error(&error));
                    }
                    Some(LoopEvent::Suspend) => self.terminal.lend(toolchain::suspend)?,
                    Some(LoopEvent::End) => return Ok(Ending::Forced),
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

    fn start_a_task(&mut self) {
        if self.is_at_a_task {
            return;
        }
        let Some(task) = self.app.next_task() else { return };
        self.is_at_a_task = true;
        self.tasks.start(Duration::ZERO, &self.tell_task_done, |_| {
            task();
            Ok(())
        });
    }

    /// Whether anything has changed.
    fn reload(&mut self) -> bool {
        if self.app.can_reload() && self.app.session().revision().is_some() {
            return self.reload_sources();
        }
        let Some(watch) = self.watch.as_mut().filter(|_| self.app.can_reload()) else { return false };
        let Some(changed) = watch.changed(Instant::now()) else { return false };
        match (&mut self.workers, changed) {
            (Some(workers), _) if workers.origin.is_compiled() || is_object(watch.path()) => {
                self.app.mention("The file changed; compiling it again…");
                workers.reload(watch.path().into());
            }
            (_, Ok(source)) => self.is_behind = !self.app.reload(source.text().into()),
            (_, Err(error)) => {
                self.is_behind = true;
                self.app.report_error(&error);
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
            Done::Opened(place, origin, session) => {
                if let Err(error) = self.arrive(&place, origin, *session) {
                    self.app.report_error(&error);
                }
            }
            Done::Reloaded(input) => self.loaded = Some(input),
            Done::Reopened(origin, session) => {
                self.app.start_over(*session);
                self.workers.iter_mut().for_each(|workers| workers.adopt(origin.clone()));
                self.watch_headers();
                self.take_unfinished_steps();
            }
            Done::Compiled(typed, scenario, compiled) => {
                let then_quit = std::mem::replace(&mut self.writing, Writing::No) == Writing::ThenQuit;
                match compiled.and_then(|(bytes, notes)| self.store(&typed, &bytes, scenario).map(|()| notes)) {
                    Err(error) => self.app.report_error(&error),
                    Ok(notes) if !notes.is_empty() => self.app.mention(format!("Wrote {typed}. {}", notes.join(" "))),
                    Ok(_) if then_quit => self.app.quit(),
                    Ok(_) => {}
                }
            }
        }
    }

    fn take_answer(&mut self, order: &PendingQuery, answer: Result<(Response, Vec<String>), Diagnostic>) {
        self.workers.iter_mut().for_each(|workers| workers.has_answered(order));
        let (fact, notes) = match answer {
            Ok(answer) => answer,
            Err(error) => return self.app.report_error(&error),
        };
        let may_name_headers = matches!(fact, Response::BranchTable(..) | Response::CompileErrors(_));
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
        input.document = self.app.session().scenario.document.clone();
        if let Some(workers) = &mut self.workers {
            workers.adopt(Origin::Code(input.into()));
        }
    }

    fn with_workers(&mut self, start: impl FnOnce(&mut Workers, Arc<Scenario>)) -> Result<(), Diagnostic> {
        let workers = self
            .workers
            .as_mut()
            .ok_or_else(|| Diagnostic::plain("a session runs no compiler: open the file itself"))?;
        start(workers, self.app.session().scenario.clone());
        Ok(())
    }
}

fn no_journal(error: io::Error) -> Diagnostic {
    Diagnostic::plain(format!("this session could not be resumed after a crash: {error}"))
}

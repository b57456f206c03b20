//! The loop behind the screen: it feeds events to the app and carries out its effects.

mod effects;
mod journal;
mod open_file;
mod picking;
mod saves;
mod saving;
mod sources;
mod watch;
mod worker;
mod workers;

use std::io;
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use crossterm::event::Event;

use super::shared::{Options, Status, output, preferences, sessions};
use crate::analysis::PendingQuery;
use crate::driver::{CompileJob, Request};
use crate::engine::Scenario;
use crate::render::timing::measurement;
use crate::session::{Response, Script};
use crate::text::Diagnostic;
use crate::toolchain::{self, Interruptible};
use crate::ui::App;
use crate::ui::terminal::{self, Terminal};
pub use journal::Journal;
use open_file::{OpenFile, Writing};
pub use picking::places_in;
pub use watch::Watch;
use worker::{Reply, Worker};
pub use workers::Origin;
use workers::{Done, Workers};

enum LoopEvent {
    Input(Event),
    Done(Box<Result<Done, Diagnostic>>),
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
    file: OpenFile,
    /// Only for the user's own code: a session never runs a program.
    workers: Option<Workers>,
    events: Receiver<LoopEvent>,
    reply: Reply<Done>,
    /// It does one task at a time, so that a key that is held down does not pile them up.
    tasks: Worker,
    is_at_a_task: bool,
    project: Vec<CompileJob>,
    options: Options,
}

/// The user's own code, as against a session.
pub struct Live {
    pub origin: Origin,
    pub request: Request,
    pub watch: Option<Watch>,
    /// The compiles of the folder that was opened, if one was.
    pub project: Vec<CompileJob>,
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
        let (sender, events) = mpsc::channel();
        let on_done = sender.clone();
        // Sending fails only once the loop has ended.
        let reply: Reply<Done> = Arc::new(move |done| drop(on_done.send(LoopEvent::Done(Box::new(done)))));
        let mut watch = None;
        let mut workers = None;
        let mut project = Vec::new();
        if let Some(live) = live {
            watch = live.watch;
            project = live.project;
            app.workspace.is_live = true;
            workers = Some(Workers::new(live.origin, live.request, reply.clone()));
        }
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
            file: OpenFile::new(path.into(), journal, watch),
            workers,
            events,
            reply,
            tasks: Worker::sparing_a_core(),
            is_at_a_task: false,
            project,
            options: options.clone(),
        };
        let ending = screen.run().unwrap_or(Ending::Forced);
        let saved = screen.app.record_path.clone().map(|path| screen.save_session(Path::new(&path)).map(|()| path));
        let Self { terminal, mut file, workers, .. } = screen;
        drop((terminal, workers));
        if let Some(path) = saved.transpose()? {
            output::note(&format!("saved the session as {path}"));
        }
        if matches!(ending, Ending::Quit) {
            file.journal.discard();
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
                    workers.follow(self.app.session(), self.app.next_query(), self.app.is_editing());
                    self.app.workspace.work = workers.progress();
                }
                self.terminal.draw(&mut self.app)?;
                self.start_a_task();
            }
            let tick = self.app.next_tick().map(|dwell| dwell.saturating_sub(frame_shown.elapsed()));
            let timers = [
                self.file.watch.as_ref().map(|_| watch::INTERVAL),
                self.app.workspace.work.as_ref().map(|_| workers::TURN),
            ];
            let wait = timers.into_iter().flatten().chain(tick).min();
            let first = self.events.recv_timeout(wait.unwrap_or(Duration::MAX)).ok();
            if first.is_none() && tick.is_some() && tick == wait {
                self.app.tick();
                frame_shown = Instant::now();
                is_stale = true;
            } else if first.is_none() {
                is_stale = self.reload() || self.app.workspace.work.is_some();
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
                next = self.events.try_recv().ok();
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
        self.tasks.start(Duration::ZERO, &self.reply, |_| {
            task();
            Ok(Done::Task)
        });
    }

    /// Whether anything has changed.
    fn reload(&mut self) -> bool {
        if !self.app.can_reload() {
            return false;
        }
        if self.app.session().is_on_source() {
            return self.reload_sources();
        }
        let (Some(watch), Some(workers)) = (&mut self.file.watch, &mut self.workers) else { return false };
        if !watch.has_changed(Instant::now()) {
            return false;
        }
        // Until the new text is on the screen.
        self.file.is_behind = true;
        workers.reload(watch.path().into());
        true
    }

    fn take(&mut self, done: Done) {
        match done {
            Done::Task => self.is_at_a_task = false,
            Done::Checked(verdicts) => self.app.workspace.real_verdicts = Some(verdicts),
            Done::Finished(lines) => self.app.show_page("The final assembly", lines),
            Done::Timed(revision, key, timing) => {
                self.workers.iter_mut().for_each(Workers::retry);
                match timing {
                    Ok(timing) => {
                        self.app.hear(revision, Response::Timing(key, timing));
                        self.app.mention(measurement(&timing));
                    }
                    Err(error) => self.app.report_error(&error),
                }
            }
            Done::Answered(pending, answer) => self.take_answer(&pending, answer),
            Done::Opened(..) | Done::Reopened(..) if !self.app.can_reload() => {
                self.app.mention("The other file was not opened, since you have gone on with this one");
            }
            Done::Opened(place, origin, session) => {
                if let Err(error) = self.arrive(&place, origin, *session) {
                    self.app.report_error(&error);
                }
            }
            Done::Reloaded(source) => self.file.loaded = Some(source),
            Done::Reopened(origin, session) => {
                self.app.start_over(*session);
                self.workers.iter_mut().for_each(|workers| workers.adopt(origin.clone()));
                self.watch_headers();
                self.take_unfinished_steps();
            }
            Done::Compiled(typed, scenario, compiled) => {
                let then_quit = std::mem::replace(&mut self.file.writing, Writing::No) == Writing::ThenQuit;
                match compiled.and_then(|(bytes, notes)| self.store(&typed, &bytes, scenario).map(|()| notes)) {
                    Err(error) => self.app.report_error(&error),
                    Ok(notes) if !notes.is_empty() => self.app.mention(format!("Wrote {typed}. {}", notes.join(" "))),
                    Ok(_) if then_quit => self.app.quit(),
                    Ok(_) => {}
                }
            }
        }
    }

    fn take_answer(&mut self, pending: &PendingQuery, answer: Result<(Response, Vec<String>), Diagnostic>) {
        self.workers.iter_mut().for_each(|workers| workers.has_answered(pending));
        let (response, notes) = match answer {
            Ok(answer) => answer,
            Err(error) => return self.app.report_error(&error),
        };
        let may_name_headers = matches!(response, Response::BranchTable(..) | Response::CompileErrors(_));
        self.app.hear(pending.revision.key, response);
        if may_name_headers {
            self.watch_headers();
        }
        if !notes.is_empty() {
            self.app.mention(notes.join(" "));
        }
    }

    fn show_loaded(&mut self) {
        if self.app.can_reload()
            && let Some(source) = self.file.loaded.take()
        {
            self.file.is_behind = !self.app.reload(source.text().into());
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

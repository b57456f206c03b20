//! The loop behind the stepper: it feeds events to the app and carries out its effects.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use crossterm::event::Event;

use super::arguments::Options;
use super::helper::Helper;
use super::input::Input;
use super::journal::Journal;
use super::watch::{self, Watch};
use super::{Status, files, output};
use crate::text::{Diagnostic, Source};
use crate::toolchain::{self, Interruptible};
use crate::ui::terminal::{self, Terminal};
use crate::ui::{App, Effect, Finding, LIBRARY, Subject};

enum News {
    Input(Event),
    Found(Finding),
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
}

impl Screen {
    pub fn show(
        mut app: App,
        mut journal: Journal,
        live: Option<(Input, Options, Option<Watch>)>,
        record: Option<&str>,
    ) -> Result<Status, Diagnostic> {
        (app.record_path, app.counts_between_keys) = (record.map(Into::into), true);
        record.into_iter().try_for_each(|path| files::require_folder(Path::new(path)))?;
        if let Some(steps) = journal.unfinished() {
            app.offer_to_resume(steps);
        }
        // Dropped last, so that a signal takes its course only once all is saved and restored.
        let _held = Interruptible::hold();
        let (sender, news) = mpsc::channel();
        let (on_signal, on_finding, mut watch) = (sender.clone(), sender.clone(), None);
        let helper = live.map(|(input, options, own)| {
            watch = own;
            Helper::new(input, options, move |finding| drop(on_finding.send(News::Found(finding))))
        });
        toolchain::on_signal(move |ends| drop(on_signal.send(if ends { News::End } else { News::Suspend })));
        let report_bug = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            terminal::restore();
            report_bug(panic);
        }));
        let terminal = Terminal::open(sender, |event| event.map_or(News::End, News::Input)).map_err(|error| {
            Diagnostic::plain(format!("cannot use the terminal: {error}")).hint("`branchwise report FILE` needs none.")
        })?;
        let mut screen = Self { app, terminal, journal, watch, helper, news };
        let ending = screen.run().unwrap_or(Ending::Forced);
        let Self { app, terminal, mut journal, helper, .. } = screen;
        let saved = app.record_path.as_ref().map(|path| save_session(&app, Path::new(path)).map(|()| path));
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
        let (mut frame_shown, mut is_stale) = (Instant::now(), true);
        loop {
            if std::mem::take(&mut is_stale) {
                self.terminal.draw(&mut self.app)?;
                self.helper.iter_mut().for_each(|helper| helper.follow(self.app.recording.stepper()));
            }
            let tick = self.app.next_tick().map(|dwell| dwell.saturating_sub(frame_shown.elapsed()));
            let chores =
                [self.watch.as_ref().map(|_| watch::INTERVAL), self.app.is_counting().then_some(Duration::ZERO)];
            let wait = chores.into_iter().flatten().chain(tick).min();
            let first = self.news.recv_timeout(wait.unwrap_or(Duration::MAX)).ok();
            if first.is_none() && tick.is_some() && tick == wait {
                self.app.tick();
                (frame_shown, is_stale) = (Instant::now(), true);
            } else if first.is_none() {
                is_stale = self.app.count_on() | self.reload();
            }
            // Keys that have queued up are all taken before the next drawing.
            let mut next = first;
            loop {
                match next.take() {
                    Some(News::Input(event)) => self.app.handle(event),
                    Some(News::Found(finding)) => self.app.learn(finding),
                    Some(News::Suspend) => self.terminal.lend(toolchain::suspend)?,
                    Some(News::End) => return Ok(Ending::Forced),
                    None if !is_stale => break,
                    None => {}
                }
                is_stale = true;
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

    /// Whether anything has changed.
    fn reload(&mut self) -> bool {
        match self.watch.as_mut().filter(|_| self.app.can_reload()).and_then(|watch| watch.changed(Instant::now())) {
            Some(Ok(source)) => match self
                .helper
                .as_mut()
                .zip(self.watch.as_ref())
                .filter(|(helper, _)| helper.input.compiler.is_some())
            {
                Some((helper, watch)) => match Input::open(watch.path(), &helper.options) {
                    Ok(input) => {
                        self.app.reload(input.document.source().text().into());
                        helper.input = Input { document: self.app.stepper().world.document.clone(), ..input };
                    }
                    Err(error) => self.app.complain(&error),
                },
                None => self.app.reload(source.text().into()),
            },
            Some(Err(error)) => self.app.complain(&error),
            None => return false,
        }
        true
    }

    /// Whether to quit. An effect that fails cancels those after it, such as the quitting after a write.
    fn perform_effects(&mut self) -> io::Result<bool> {
        let mut may_quit = true;
        while let effects @ [_, ..] = self.app.take_effects().as_slice() {
            for effect in effects {
                let done = match effect {
                    Effect::Quit if may_quit => return Ok(true),
                    Effect::Quit => Ok(()),
                    Effect::Finish => {
                        let helper = self
                            .helper
                            .as_mut()
                            .ok_or_else(|| Diagnostic::plain("a session runs no compiler: open the file itself"));
                        helper.map(|helper| helper.finish(self.app.stepper().world.clone()))
                    }
                    Effect::Suspend => Ok(self.terminal.lend(toolchain::suspend)?),
                    Effect::EditOutside(subject) => self.edit_outside(subject)?,
                    Effect::Write { path, replace: false } | Effect::Record { path, replace: false }
                        if expand(path).is_file() =>
                    {
                        self.app.ask_to_overwrite(effect.clone());
                        may_quit = false;
                        Ok(())
                    }
                    Effect::Write { path, .. } => self.write(path),
                    Effect::Record { path, .. } => self.record(path),
                    Effect::Journal(action) => self.journal.append(action).map_err(no_journal),
                    Effect::Draft(action) => self.journal.draft(action.as_ref()).map_err(no_journal),
                    Effect::Resumed => self.journal.forget_unfinished().map_err(no_journal),
                    Effect::LeftInput(at) => self.switch_to(*at),
                };
                if let Err(error) = done {
                    self.app.complain(&error);
                    may_quit = false;
                }
            }
        }
        Ok(false)
    }

    fn write(&mut self, typed: &str) -> Result<(), Diagnostic> {
        let (world, path) = (&self.app.stepper().world, expand(typed));
        let compiled = self.helper.as_ref().and_then(|helper| helper.compiled(world, typed.ends_with(".o")));
        files::write(&path, &compiled.unwrap_or_else(|| Ok(world.document.source().encode(&world.output()?)))?)?;
        self.watch.iter_mut().filter(|watch| files::is_same(watch.path(), &path)).for_each(Watch::accept);
        self.app.wrote(typed);
        Ok(())
    }

    fn record(&mut self, typed: &str) -> Result<(), Diagnostic> {
        let path = expand(typed);
        self.watch.iter().try_for_each(|watch| files::refuse_same(&path, watch.path()))?;
        save_session(&self.app, &path)?;
        self.app.record_path = Some(files::name_of(&path));
        self.app.mark_saved();
        self.app.tell(format!("Saved the session as {typed}; it is saved again on quitting"));
        Ok(())
    }

    fn switch_to(&mut self, at: usize) -> Result<(), Diagnostic> {
        let script = LIBRARY[at].script()?;
        if let (Some(path), true) =
            (self.app.record_path.clone(), self.watch.is_some() || self.app.stepper().can_undo())
        {
            // The recording of the input that is being left ends here.
            save_session(&self.app, Path::new(&path))?;
            self.app.record_path = None;
        }
        self.journal.discard();
        (self.journal, self.watch, self.helper) = (Journal::new(script.input.text().as_bytes()), None, None);
        self.app.load(script)
    }

    fn edit_outside(&mut self, subject: &Subject) -> io::Result<Result<(), Diagnostic>> {
        let name = Path::new(self.app.stepper().document().source().name());
        let extension =
            name.extension().and_then(|own| own.to_str()).filter(|own| own.chars().all(char::is_alphanumeric));
        let suffix = format!(".{}", extension.unwrap_or("txt"));
        let edited = self.terminal.lend(|| toolchain::edit(&subject.text, &suffix))?;
        let source = edited.and_then(|bytes| Source::decode("the edited text", &bytes));
        Ok(source.map(|source| self.app.edited_outside(subject, source.text())))
    }
}

fn save_session(app: &App, path: &Path) -> Result<(), Diagnostic> {
    files::write(path, app.script().to_yaml().as_bytes())
}

fn no_journal(error: io::Error) -> Diagnostic {
    Diagnostic::plain(format!("this session could not be resumed after a crash: {error}"))
}

/// A path typed on the screen, where no shell has expanded `~`, and `-` is just a name.
fn expand(typed: &str) -> PathBuf {
    match typed.strip_prefix("~/").zip(dirs::home_dir()) {
        Some((rest, home)) => home.join(rest),
        None if typed == "-" => Path::new(".").join(typed),
        None => typed.into(),
    }
}

//! `branchwise [FILE]`: choosing what the screen opens on.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use clap::Args;

use super::arguments::Options;
use super::input::Input;
use super::journal::Journal;
use super::screen::Screen;
use super::watch::Watch;
use super::{Status, files, preferences, replay, report};
use crate::session::{Recording, Script, Stepper, is_session};
use crate::text::{Diagnostic, Source};
use crate::ui::{App, LIBRARY, built_in};

#[derive(Args)]
pub struct Open {
    /// The code or the session to open; `-` is standard input [default: a menu of lessons and examples]
    pub file: Option<PathBuf>,
    /// Save the session here on quitting
    #[arg(long, value_name = "SESSION.yaml")]
    pub record: Option<String>,
}

pub fn run(open: &Open, options: &Options) -> Result<Status, Diagnostic> {
    let has_screen = std::io::stdout().is_terminal();
    let record = open.record.as_deref();
    if let (Some(record), Some(file)) = (record, &open.file) {
        files::refuse_same(Path::new(record), file)?;
    }
    let Some(path) = &open.file else {
        let example = LIBRARY[0].script()?;
        let input = Input::from_source(example.input.with_text(example.input.text().into()), options)?;
        if !has_screen {
            return report::print_text(&input).map(|()| Status::Done);
        }
        let mut app = App::new(Stepper::new(input.world())?, preferences::for_terminal(options)?);
        app.open_menu();
        return Screen::show(app, Journal::new(example.input.text().as_bytes()), None, record);
    };
    let script = match path.to_str().and_then(built_in).filter(|_| !path.exists()) {
        Some(session) => session.script()?,
        None => {
            let (watch, is_bitcode) = (Watch::new(path), path.extension().is_some_and(|own| own == "bc"));
            let source = if is_bitcode { Source::new("", "") } else { files::read(path)? };
            if !is_session(&source) {
                let identity = watch.as_ref().map_or_else(|| source.text().into(), Watch::identity);
                let preferences = preferences::for_terminal(options)?;
                let input =
                    if is_bitcode { Input::open(path, options)? } else { Input::from_file(path, source, options)? };
                if !has_screen {
                    let opening = |path: &str| {
                        files::write(
                            Path::new(path),
                            Recording::new(Stepper::new(input.world())?).script().to_yaml().as_bytes(),
                        )
                    };
                    record.into_iter().try_for_each(opening)?;
                    return report::print_text(&input).map(|()| Status::Done);
                }
                return Screen::show(
                    App::new(Stepper::new(input.world())?, preferences),
                    Journal::new(&identity),
                    Some((input, options.clone(), watch)),
                    record,
                );
            }
            Script::read(&source)?
        }
    };
    options.refuse_with_session()?;
    if has_screen {
        return play(script, record, options);
    }
    report::print_text(&Input::from_world(&script.start()?.world)?)?;
    replay::check(&script)
}

pub fn play(script: Script, record: Option<&str>, options: &Options) -> Result<Status, Diagnostic> {
    let journal = Journal::new(script.input.text().as_bytes());
    Screen::show(App::replaying(script, preferences::for_terminal(options)?)?, journal, None, record)
}

//! `branchwise replay`

use std::io::IsTerminal;
use std::path::PathBuf;

use clap::Args;

use super::screen;
use super::shared::sessions::{check, read_script};
use super::shared::{Options, Status, files, preferences};
use crate::text::Diagnostic;
use crate::ui::export::{Animation, lesson_page};

#[derive(Args)]
pub struct Replay {
    /// A session file, or the name of a built-in one
    pub session: PathBuf,
    /// Take the steps with no screen, and exit 1 if an `expect` differs or a question gives its answer away
    #[arg(long)]
    pub check: bool,
    /// Write an asciicast, for asciinema
    #[arg(long, value_name = "OUT")]
    pub cast: Option<PathBuf>,
    /// Write the lesson as one page, with working questions, that needs no network
    #[arg(long, value_name = "OUT")]
    pub html: Option<PathBuf>,
    /// Write an animated picture
    #[arg(long, value_name = "OUT")]
    pub svg: Option<PathBuf>,
    /// The screen's size in a cast or a picture
    #[arg(long, value_name = "COLUMNSxROWS", default_value = "124x34", value_parser = parse_size)]
    pub size: (u16, u16),
    /// When you take over, save the session here on quitting
    #[arg(long, value_name = "SESSION.yaml", conflicts_with_all = ["check", "cast", "html", "svg"])]
    pub record: Option<String>,
}

fn parse_size(text: &str) -> Result<(u16, u16), String> {
    let size = text.split_once('x').and_then(|(columns, rows)| Some((columns.parse().ok()?, rows.parse().ok()?)));
    size.filter(|size| matches!(size, (40..=400, 12..=200))).ok_or_else(|| "write a size from 40x12 to 400x200".into())
}

pub fn run(replay: &Replay, options: &Options) -> Result<Status, Diagnostic> {
    let script = read_script(&replay.session)?;
    options.refuse_with_session()?;
    for export in [&replay.cast, &replay.html, &replay.svg].into_iter().flatten() {
        files::refuse_inputs(export, preferences::files(options).iter().chain([&replay.session]))?;
    }
    let exports = replay.cast.is_some() || replay.html.is_some() || replay.svg.is_some();
    if !replay.check && !exports && std::io::stdout().is_terminal() {
        return screen::play(script, &replay.session, replay.record.as_deref(), options);
    }
    let status = check(&script, replay.check)?;
    if exports && status == Status::Done {
        let preferences = preferences::for_export(options)?;
        if let Some(path) = &replay.html {
            files::write(path, lesson_page(script.clone(), preferences.clone())?.as_bytes())?;
        }
        let animation = Animation::shoot(script, preferences, replay.size)?;
        replay.cast.iter().try_for_each(|path| files::write(path, animation.to_cast().as_bytes()))?;
        replay.svg.iter().try_for_each(|path| files::write(path, animation.to_svg().as_bytes()))?;
    }
    Ok(status)
}

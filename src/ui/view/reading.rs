//! What the panes say, with nothing laid out, wrapped or cut. A page lays it out in its own way.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::canvas::{Canvas, CodeRow, Spans};
use super::contest::Contest;
use crate::session::View;
use crate::ui::app::App;

/// No sentence is wrapped at this width.
const UNLIMITED: u16 = 8000;

/// A view that is a drawing is made at these sizes, for a laptop and for a phone.
const WIDE: Rect = Rect::new(0, 0, 104, 40);
const NARROW: Rect = Rect::new(0, 0, 64, 60);

pub enum Main {
    Nothing,
    Code(String, Vec<CodeRow>),
    Prose(String, Vec<Spans>),
    Drawing { wide: Buffer, narrow: Buffer },
}

pub struct Reading {
    /// With the file's name.
    pub source: Option<(String, Vec<CodeRow>)>,
    pub story: Vec<Spans>,
    pub main: Main,
    pub contest: Option<Contest>,
    /// The step, the verdict, and the sum that LLVM tests.
    pub standing: Vec<Spans>,
    pub why: Vec<Spans>,
    pub remedies: Vec<Spans>,
}

fn drawing(app: &App, area: Rect) -> Buffer {
    let mut buffer = Buffer::empty(area);
    buffer.set_style(area, app.look.base());
    let mut canvas = Canvas::new(app, &mut buffer);
    canvas.has_tabs_in_header = true;
    canvas.main(area);
    buffer
}

pub fn read(app: &App) -> Reading {
    let mut unused = Buffer::empty(Rect::ZERO);
    let canvas = Canvas::new(app, &mut unused);
    let session = app.session();
    let main = match (session.remedy(), session.view, &session.focus) {
        (Some(remedy), ..) => Main::Prose("The remedy".into(), canvas.remedy_body(remedy, UNLIMITED)),
        (None, View::Code, Some(focus)) => {
            Main::Code(format!("The walk of {}", focus.result.decision.pass.name), canvas.walk_rows(focus, UNLIMITED))
        }
        (None, View::Code | View::Diff, None) if canvas.has_passage() => {
            Main::Prose("Before and after the pass".into(), canvas.passage_lines(UNLIMITED))
        }
        (None, View::Code, None) => Main::Nothing,
        _ => Main::Drawing { wide: drawing(app, WIDE), narrow: drawing(app, NARROW) },
    };
    let has_remedies = session.advice().is_some() && session.remedy().is_none() && !canvas.mask.hides_remedies();
    Reading {
        source: canvas.source_rows(),
        story: session
            .open_branch()
            .map(|branch| canvas.links(branch))
            .into_iter()
            .flatten()
            .map(|link| link.0)
            .collect(),
        main,
        contest: session.focus.as_ref().map(|focus| Contest::of(&focus.walk, session.taken)),
        standing: session.focus.as_ref().map(|focus| canvas.standing_lines(focus)).unwrap_or_default(),
        why: canvas.paragraphs(UNLIMITED, false).concat(),
        remedies: if has_remedies { canvas.remedy_lines(UNLIMITED) } else { Vec::new() },
    }
}

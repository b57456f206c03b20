//! A session as one page: its screens, with the notes, chapters and questions as the page's own text and controls.

use std::collections::BTreeMap;

use super::{CellStyle, Run, dwell_of, rgb, rows_of};
use crate::session::{Asks, Marking, Question, Script, Session};
use crate::text::{Diagnostic, printable};
use crate::ui::state::Overlay;
use crate::ui::theme::Role;
use crate::ui::{App, Preferences};

const PAGE: &str = include_str!("page.html");

/// The screen that a phone shows in place of the wide one.
const NARROW: (u16, u16) = (50, 34);

/// More answers than these are picked from a list, and not by buttons.
const MOST_BUTTONS: usize = 6;

/// The rows that a terminal's note and controls would take, and the page has outside the screen.
const ROWS_OF_CONTROLS: u16 = 4;

struct Page {
    app: App,
    wide: (u16, u16),
    /// Each with the number of its class.
    pens: BTreeMap<CellStyle, usize>,
}

pub fn lesson_page(script: Script, preferences: Preferences, size: (u16, u16)) -> Result<String, Diagnostic> {
    let title = text(&script.title);
    let mut app = App::replaying(script, preferences)?;
    app.is_bare = true;
    let mut page = Page { app, wide: (size.0, size.1.saturating_sub(ROWS_OF_CONTROLS).max(12)), pens: BTreeMap::new() };
    let chapters = page.chapters();
    let mut sections = page.section();
    while page.app.workspace.lesson().is_some_and(|player| !player.is_at_end()) {
        page.app.tick();
        sections += &page.section();
    }
    let fillings = [title.clone(), page.style(), title, chapters, sections];
    // Filled in by position, so that no text of the user's is ever searched for a slot.
    Ok(PAGE.split("{{}}").zip(fillings.iter().map(String::as_str).chain([""])).flat_map(<[&str; 2]>::from).collect())
}

impl Page {
    fn chapters(&self) -> String {
        let chapters = self.app.workspace.lesson().into_iter().flat_map(|player| player.timeline.chapters());
        chapters.map(|(frame, title)| format!("<button data-frame=\"{frame}\">{}</button>", text(title))).collect()
    }

    /// The current frame. A question in it is closed afterwards.
    fn section(&mut self) -> String {
        let dwell = dwell_of(&self.app).as_millis();
        let is_first = self.app.workspace.lesson().is_none_or(|player| player.index() == 0);
        let mut parts = self.screens("shown");
        match self.app.open_question().cloned() {
            Some(question) => {
                let form = form(&question, self.app.session());
                self.app.overlay = Overlay::None;
                self.app.give_up();
                parts += &(self.screens("answered") + &form);
            }
            None if self.app.session().narration.is_empty() => {}
            None => parts += &format!("<p class=\"note\">{}</p>\n", text(&self.app.session().narration)),
        }
        format!("<section data-dwell=\"{dwell}\"{}>\n{parts}</section>\n", if is_first { "" } else { " hidden" })
    }

    fn screens(&mut self, state: &str) -> String {
        let mut screens = String::new();
        for (class, size) in [("wide", self.wide), ("narrow", NARROW)] {
            let rows = rows_of(&mut self.app, size);
            let rows: Vec<String> = rows.iter().map(|row| row.iter().map(|run| self.span(run)).collect()).collect();
            screens += &format!("<pre class=\"{class}\">{}</pre>", rows.join("\n"));
        }
        format!("<div class=\"{state}\">{screens}</div>\n")
    }

    fn span(&mut self, run: &Run) -> String {
        let next = self.pens.len();
        let class = *self.pens.entry(run.pen).or_insert(next);
        // A fixed width keeps the columns straight where a sign comes from another font.
        format!("<span class=\"p{class}\" style=\"width:{}ch\">{}</span>", run.columns, escape(&run.text))
    }

    fn style(&self) -> String {
        let colour = |(name, role, default): (&str, Role, u8)| {
            format!("--{name}:{};", hex(rgb(self.app.look.theme.color(role), [default; 3])))
        };
        let roles = [
            ("paper", Role::Background, 0),
            ("ink", Role::Text, 220),
            ("line", Role::Border, 110),
            ("accent", Role::Accent, 220),
            ("good", Role::Rewrite, 220),
            ("bad", Role::Danger, 220),
        ];
        let sizes = format!("--columns:{};--rows:{};--narrow:{}", self.wide.0, self.wide.1, NARROW.0);
        let rule = |(pen, class): (&CellStyle, &usize)| {
            let weight = if pen.bold { ";font-weight:bold" } else { "" };
            format!(".p{class}{{color:{};background:{}{weight}}}\n", hex(pen.ink), hex(pen.paper))
        };
        format!(":root{{{}{sizes}}}\n{}", roles.map(colour).concat(), self.pens.iter().map(rule).collect::<String>())
    }
}

/// The page has no engine, so each answer that it offers is marked beforehand.
fn marked_answers(question: &Question, session: &Session) -> Vec<(String, Marking)> {
    let marked = |label: String, typed: &str| Some((label, session.mark(question, typed).ok()?));
    match &question.asks {
        Asks::Value(knob) => {
            let values = session.knob(knob).iter().flat_map(|state| session.values_of(state)).collect::<Vec<_>>();
            values.iter().filter_map(|it| marked(format!("{knob}={}", it.value), &it.value.to_string())).collect()
        }
        Asks::Goal(goal) => {
            let outcome = |(name, after): (String, Session)| {
                let missed = after.check(goal).err().map(|error| format!("The goal is missed: {}.", error.message()));
                let reached = question.why.clone().unwrap_or_else(|| "The goal holds.".into());
                (name, Marking { is_right: missed.is_none(), reason: missed.unwrap_or(reached) })
            };
            session.moves(question).into_iter().map(outcome).collect()
        }
        _ => {
            let answers = question.answers().into_iter().zip(1..);
            answers.filter_map(|(answer, number): (_, u32)| marked(answer.into(), &number.to_string())).collect()
        }
    }
}

fn form(question: &Question, session: &Session) -> String {
    let mut answers = marked_answers(question, session);
    let mut remark = "";
    if !answers.iter().any(|(_, marking)| marking.is_right) {
        answers.clear();
        remark = "<p>This one takes an edit, which a page cannot judge. Try it in branchwise itself.</p>";
    }
    let tag = if answers.len() > MOST_BUTTONS { "option" } else { "button" };
    let control = |(label, Marking { is_right, reason }): &(String, Marking)| {
        format!("<{tag} data-right=\"{is_right}\" data-reason=\"{}\">{}</{tag}>", text(reason), text(label))
    };
    let mut controls: String = answers.iter().map(control).collect();
    if tag == "option" {
        controls =
            format!("<select aria-label=\"Your answer\">{controls}</select><button class=\"check\">Check</button>");
    }
    let show = format!("<button class=\"show\" data-reason=\"{}\">Show me</button>", text(&session.truth(question)));
    format!(
        "<div class=\"question\"><p class=\"asked\">{}</p>{remark}<div class=\"answers\">{controls}{show}</div>\
         <p class=\"feedback\" role=\"status\"></p></div>\n",
        text(&question.text)
    )
}

/// The user's words, for an element or an attribute.
fn text(words: &str) -> String {
    words.lines().map(|line| escape(&printable(line)).replace('"', "&quot;")).collect::<Vec<_>>().join("\n")
}

pub fn hex([r, g, b]: [u8; 3]) -> String {
    format!("#{r:02x}{g:02x}{b:02x}")
}

pub fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

//! A session as one page: its source, walks, notes and questions as the page's own text and controls.

use super::cells::{dwell_of, rgb};
use super::markup::{Markup, bars, hex, text};
use crate::model::{KnobState, Value};
use crate::session::{Action, Asks, Marking, Question, Script, Session};
use crate::text::Diagnostic;
use crate::ui::state::Overlay;
use crate::ui::theme::Role;
use crate::ui::view::{self, Contest, Main, Reading};
use crate::ui::{App, Preferences};

const PAGE: &str = include_str!("page.html");
const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("page.js");

/// More answers than these are picked from a list, and not by buttons.
const MOST_BUTTONS: usize = 6;

struct Page {
    app: App,
    markup: Markup,
}

pub fn lesson_page(script: Script, preferences: Preferences) -> Result<String, Diagnostic> {
    let title = text(&script.title);
    let mut page = Page { app: App::replaying(script, preferences)?, markup: Markup::default() };
    let chapters = page.chapters();
    let mut sections = page.section();
    while page.app.workspace.lesson().is_some_and(|player| !player.is_at_end()) {
        page.app.tick();
        sections += &page.section();
    }
    let fillings = [title.clone(), page.style(), title, chapters, sections, SCRIPT.into()];
    // Filled in by position, so that no text of the user's is ever searched for a slot.
    Ok(PAGE.split("{{}}").zip(fillings.iter().map(String::as_str).chain([""])).flat_map(<[&str; 2]>::from).collect())
}

/// Empty where it has nothing to show.
fn card(class: &str, title: &str, body: &str) -> String {
    if body.is_empty() {
        return String::new();
    }
    format!("<article class=\"{class}\"><h2>{}</h2>{body}</article>\n", text(title))
}

impl Page {
    fn chapters(&self) -> String {
        let chapters = self.app.workspace.lesson().into_iter().flat_map(|player| player.timeline.chapters());
        let link = |((frame, title), number): ((usize, &str), u32)| {
            format!("<a href=\"#chapter-{number}\" data-frame=\"{frame}\">{}</a>", text(title))
        };
        chapters.zip(1..).map(link).collect()
    }

    /// The current frame. A question in it is closed afterwards.
    fn section(&mut self) -> String {
        let dwell = dwell_of(&self.app).as_millis();
        let is_first = self.app.workspace.lesson().is_none_or(|player| player.index() == 0);
        let shown = self.panes("shown");
        let parts = match self.app.open_question().cloned() {
            Some(question) => {
                let form = form(&question, self.app.session());
                self.app.overlay = Overlay::None;
                self.app.give_up();
                form + &shown + &self.panes("answered")
            }
            None if self.app.session().narration.is_empty() => shown,
            None => format!("<p class=\"note\">{}</p>\n{shown}", text(&self.app.session().narration)),
        };
        format!("<section data-dwell=\"{dwell}\"{}>\n{parts}</section>\n", if is_first { "" } else { " hidden" })
    }

    fn panes(&mut self, state: &str) -> String {
        self.app.catch_up();
        let Reading { source, story, main, contest, standing, why, remedies } = view::read(&self.app);
        let knob = if self.app.mask().hides_flip() { String::new() } else { knob(self.app.session()) };
        let markup = &mut self.markup;
        let mut code = source.map(|(name, rows)| card("source", &name, &markup.code(&rows))).unwrap_or_default();
        if !story.is_empty() {
            let stops: Vec<_> = story.iter().map(|stop| markup.spans(stop)).collect();
            code += &format!("<p class=\"story\">{}</p>", stops.join(" → "));
        }
        code += &match main {
            Main::Nothing => String::new(),
            Main::Code(title, rows) => card("walk", &title, &markup.code(&rows)),
            Main::Prose(title, lines) => card("listing", &title, &markup.paragraphs(&lines)),
            Main::Drawing { wide, narrow } => {
                let [wide, narrow] = [wide, narrow].map(|buffer| markup.drawing(&buffer));
                format!("<article class=\"wide\">{wide}</article><article class=\"narrow\">{narrow}</article>")
            }
        };
        let contest = contest.map(|it| card("contest", it.quantity, &(bars(&it) + &markup.paragraphs(&standing))));
        let words = [
            contest.unwrap_or_default(),
            card("why", "Why", &markup.paragraphs(&why)),
            card("remedies", "To change it", &markup.paragraphs(&remedies)),
            card("knob", "What if?", &knob),
        ];
        format!("<div class=\"panes {state}\"><div>{code}</div><div>{}</div></div>\n", words.concat())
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
            ("keep", Role::Keep, 220),
            ("bad", Role::Danger, 220),
        ];
        format!(":root{{{}}}\n{}{STYLE}", roles.map(colour).concat(), self.markup.rules())
    }
}

/// The knob that flips the verdict, with what comes of each of its values. Empty where none does.
fn knob(session: &Session) -> String {
    let Some(focus) = &session.focus else { return String::new() };
    let flips_it = |state: &&KnobState| focus.flip.as_ref().is_some_and(|flip| flip.name == state.name);
    let Some(state) = focus.walk.knobs.iter().find(flips_it) else { return String::new() };
    let mut values = session.values_of(state);
    if values.iter().all(|other| other.value.to_string() != state.value.to_string()) {
        values.insert(values.partition_point(|it| it.value.magnitude() < state.value.magnitude()), state.clone());
    }
    let now = values.iter().position(|other| other.value.to_string() == state.value.to_string()).unwrap_or(0);
    let mut outcomes = String::new();
    for (at, value) in values.iter().map(|it| it.value).enumerate() {
        let mut turned = session.clone();
        let is_turned = turned.apply(&Action::set(&state.name, value)).is_ok();
        let value = match value {
            Value::Probability(ratio) => ratio.probability().to_string(),
            other => other.to_string(),
        };
        let outcome = match turned.focus.filter(|after| is_turned && after.id == focus.id) {
            Some(after) => {
                let contest = bars(&Contest::of(&after.walk, after.walk.steps_to_verdict()));
                let verdict = after.result.decision.verdict.word();
                format!("<p>At {value}, the verdict is <b>{verdict}</b>. {}.</p>{contest}", text(&after.reason))
            }
            None => format!("<p>At {value}, the pass no longer meets this branch.</p>"),
        };
        outcomes += &format!("<div{}>{outcome}</div>", if at == now { "" } else { " hidden" });
    }
    let slider =
        format!("<input type=\"range\" min=\"0\" max=\"{}\" value=\"{now}\" autocomplete=\"off\">", values.len() - 1);
    format!("<label>{} {slider}</label><div class=\"outcomes\">{outcomes}</div>", text(&state.name))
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
    let control = |(at, (label, Marking { is_right, reason })): (usize, &(String, Marking))| {
        let reason = if *is_right { reason } else { &question.hint(at) };
        format!("<{tag} data-right=\"{is_right}\" data-reason=\"{}\">{}</{tag}>", text(reason), text(label))
    };
    let mut controls: String = answers.iter().enumerate().map(control).collect();
    if tag == "option" {
        controls = format!(
            "<select aria-label=\"Your answer\">{controls}</select><output></output><button class=\"check\">Check</button>"
        );
    }
    let show = format!("<button class=\"show\" data-reason=\"{}\">Show me</button>", text(&session.truth(question)));
    format!(
        "<div class=\"question\"><p class=\"asked\">{}</p>{remark}<div class=\"answers\">{controls}{show}</div>\
         <p class=\"feedback\" role=\"status\"></p></div>\n",
        text(&question.text)
    )
}

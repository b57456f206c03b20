//! What each command of the key table does.

use super::Effect;
use super::app::App;
use super::keys::Command;
use super::state::{Confirm, Control, Overlay, Pane, Purpose, controls, tabs};
use crate::engine::Scenario;
use crate::model::{Candidate, KnobState, NEWEST_RELEASE, OLDEST_RELEASE};
use crate::render::story_view::{code_span, fenced};
use crate::render::text::explanation;
use crate::session::{Action, Session, View};
use crate::text::Diagnostic;

fn panes(session: &Session) -> &'static [Pane] {
    use Pane::*;
    if session.is_on_source() { &[Source, Code, Assembly, List, Knobs, Why] } else { &[List, Knobs, Code, Why] }
}

pub(super) fn cycled<T: PartialEq + Clone>(items: &[T], current: &T, by: isize) -> T {
    let at = items.iter().position(|item| item == current).unwrap_or(0);
    items[(at as isize + by).rem_euclid(items.len() as isize) as usize].clone()
}

impl App {
    pub(super) fn run(&mut self, command: Command) {
        match command {
            Command::Step(by @ (1 | -1)) if self.workspace.pane == Pane::Knobs => self.turn(by > 0),
            Command::Step(by @ (1 | -1)) if self.session().view == View::Sweep => self.move_on_chart(by as isize),
            Command::Step(_) | Command::Continue if self.session().focus.is_none() && self.workspace.work.is_some() => {
                self.mention("The walk is not loaded yet");
            }
            Command::Step(by) => drop(self.act(Action::Step(by))),
            Command::Continue => drop(self.act(Action::Continue)),
            Command::Decision(by) => self.go_by(by),
            Command::Move(by) if self.session().remedy_position().is_some() => self.move_in(Pane::Code, by),
            Command::Move(by) if self.session().view == View::Overview => self.go_by(by),
            Command::Move(by) => self.move_in(self.workspace.pane, by),
            Command::Pane(by) => self.focus(cycled(panes(self.session()), &self.workspace.pane, by)),
            Command::Zoom => self.workspace.is_zoomed ^= true,
            Command::Shift(by) => self.workspace.shift = self.workspace.shift.saturating_add_signed(by),
            Command::Stop(by) => self.next_stop(by),
            Command::Remedy(at) => self.try_remedy(at),
            Command::Open => self.open(),
            Command::List => {
                self.focus(if self.workspace.pane == Pane::List { Pane::home(self.session()) } else { Pane::List })
            }
            Command::Sort if self.session().is_on_source() => self.next_sort(),
            Command::Sort => self.mention("Decisions are listed in the compiler's order"),
            Command::Tab(by) => drop(self.act(Action::View(cycled(&tabs(self.session()), &self.session().view, by)))),
            Command::Copy => match self.markdown() {
                Ok(text) => self.effects.push(Effect::Copy(text)),
                Err(error) => self.report_error(&error),
            },
            Command::Steps if self.workspace.is_in_exercise() || self.workspace.recording.steps().is_empty() => {
                self.mention("This session has no steps of yours yet");
            }
            Command::Steps => self.overlay = Overlay::Steps(usize::MAX),
            Command::HideVerdicts => self.hides_verdicts ^= true,
            Command::Score if self.workspace.lesson().is_some_and(|it| it.score().is_some()) => {
                self.prompt(Purpose::Score)
            }
            Command::Score => self.mention("This session has no questions, and so no score"),
            Command::Knob(by) => self.choose_control(by),
            Command::Turn(up) => self.turn(up),
            Command::Flip => self.flip(),
            Command::ResetKnob => match self.control() {
                Control::Knob(knob) => drop(self.act(Action::set(&knob.name, "default"))),
                _ => drop(self.act(Action::set("model", "default"))),
            },
            Command::Model => self.turn_control(Control::Model, true),
            Command::Release(up) => self.turn_control(Control::Release, up),
            Command::Choose(choice) => drop(self.act(Action::Choose(choice, None))),
            Command::Undo => drop(self.act(Action::Undo)),
            Command::Redo => drop(self.act(Action::Redo)),
            Command::Show(view) => {
                self.act(Action::View(if self.session().view == view { View::Code } else { view }));
            }
            Command::Assembly => {
                self.mention("Finishing the compile…");
                self.effects.push(Effect::Finish);
            }
            Command::Time => self.effects.push(Effect::Time),
            Command::Back if self.workspace.is_zoomed => self.workspace.is_zoomed = false,
            Command::Back if self.workspace.shift > 0 => self.workspace.shift = 0,
            Command::Back => self.back(),
            Command::Find => self.prompt(Purpose::Find),
            Command::Filter => self.prompt(Purpose::Filter),
            Command::Colon => self.prompt(Purpose::Command),
            Command::Note => self.prompt(Purpose::Note),
            Command::Write => self.prompt(Purpose::Write { then_quit: false }),
            Command::Record if self.workspace.is_in_exercise() => self.mention("Finish the exercise first"),
            Command::Record => self.prompt(Purpose::Record { then_quit: false }),
            Command::Edit => self.ask_to_edit(),
            Command::EditOutside => match self.subject() {
                Ok(subject) => self.effects.push(Effect::EditOutside(subject)),
                Err(error) => self.report_error(&error),
            },
            Command::Theme => {
                self.look.theme = cycled(&self.themes, &self.look.theme, 1);
                self.mention(format!("Theme: {}", self.look.theme.name));
            }
            Command::Presenter => self.presenting ^= true,
            Command::Menu => self.open_menu(),
            Command::Help | Command::Glossary => {
                self.overlay = if command == Command::Help { Overlay::Help } else { Overlay::Glossary };
                self.scroll = 0;
            }
            Command::Suspend => self.effects.push(Effect::Suspend),
            Command::Quit if self.workspace.is_unsaved() && self.record_path.is_none() => {
                self.overlay = Overlay::Confirm(Confirm::Quit)
            }
            Command::Quit => self.effects.push(Effect::Quit),
            Command::Play | Command::Seek(_) | Command::Scrub(_) | Command::Speed(_) | Command::Chapter(_) => {
                self.steer_replay(command)
            }
            Command::TakeOver => self.take_over(),
        }
    }

    pub(super) fn focus(&mut self, pane: Pane) {
        if pane != self.workspace.pane {
            self.workspace.pane = pane;
            self.scroll = 0;
        }
    }

    /// Undoes the latest way in which the user has strayed.
    fn back(&mut self) {
        let session = self.session();
        let home = Pane::home(session);
        if session.remedy_position().is_some() {
            self.act(Action::View(session.view));
        } else if session.view != View::Code {
            self.act(Action::View(View::Code));
        } else if self.workspace.pane != home || self.go_back() {
            self.scroll = 0;
        } else if self.workspace.is_in_exercise() {
            self.give_up();
        } else if self.workspace.work.is_some() {
            self.effects.push(Effect::Cancel);
        } else if !self.session().narration.is_empty() {
            self.act(Action::Say(String::new()));
        }
        self.focus(home);
    }

    pub(super) fn move_in(&mut self, pane: Pane, by: isize) {
        match pane {
            Pane::Source => self.move_to_line(self.cursor().line.saturating_add_signed(by as i32)),
            Pane::List => self.go_by(by),
            Pane::Code if self.session().remedy_position().is_some() => self.scroll += by,
            Pane::Code if self.session().view == View::Overview => self.go_by(by),
            Pane::Code if self.session().view == View::Assembly => self.move_in(Pane::Assembly, by),
            Pane::Assembly => {
                self.move_to_row(self.assembly_place().map_or(0, |(_, row)| row.saturating_add_signed(by)))
            }
            Pane::Knobs => self.choose_control(by),
            Pane::Code | Pane::Why => {
                self.focus(pane);
                self.scroll += by;
            }
        }
    }

    fn go_by(&mut self, by: isize) {
        if self.session().is_on_source() && self.session().view != View::Overview {
            return self.next_branch(by);
        }
        let order = self.session().order();
        let Some(at) = self.session().place() else {
            return order.first().copied().into_iter().for_each(|it| self.go_to(it));
        };
        match at.saturating_add_signed(by).min(order.len() - 1) {
            same if same == at => {
                self.mention(format!("This is the {} decision", if by > 0 { "last" } else { "first" }));
            }
            next => self.go_to(order[next]),
        }
    }

    pub(super) fn go_to(&mut self, entry: usize) {
        self.act(Action::Goto(self.session().id(entry)));
    }

    pub(super) fn control(&self) -> Control {
        let controls = controls(self.session());
        controls[self.workspace.knob.min(controls.len() - 1)].clone()
    }

    fn choose_control(&mut self, by: isize) {
        let last = controls(self.session()).len() - 1;
        self.workspace.knob = self.workspace.knob.min(last).saturating_add_signed(by).min(last);
    }

    /// The choice stays on the same control, though a new model may bring other knobs.
    pub(super) fn turn(&mut self, up: bool) {
        let control = self.control();
        self.turn_control(control.clone(), up);
        let same = |other: &Control| match (&control, other) {
            (Control::Knob(knob), Control::Knob(other)) => knob.name == other.name,
            _ => std::mem::discriminant(&control) == std::mem::discriminant(other),
        };
        self.workspace.knob = controls(self.session()).iter().position(same).unwrap_or(self.workspace.knob);
    }

    fn turn_control(&mut self, control: Control, up: bool) {
        let (session, by) = (self.session(), if up { 1 } else { -1 });
        let action = match control {
            Control::Knob(KnobState { name, knob, value }) => {
                Some(knob.turn(value, up)).filter(|turned| *turned != value).map(|turned| Action::set(&name, turned))
            }
            Control::Model => session.focus.as_ref().map(|focus| {
                let decision = &focus.result.decision;
                Action::set("model", cycled(&decision.pass.models.iter().collect::<Vec<_>>(), &decision.model, by).name)
            }),
            Control::Release => Some(session.scenario.settings.release.saturating_add_signed(by as i8))
                .filter(|release| (OLDEST_RELEASE..=NEWEST_RELEASE).contains(release))
                .map(|release| Action::set("llvm", release)),
        };
        match action {
            Some(action) => drop(self.act(action)),
            None => self.mention("It turns no further"),
        }
    }

    fn flip(&mut self) {
        if self.mask().hides_flip() {
            return self.mention("That would give the answer away");
        }
        match self.session().focus.as_ref().and_then(|focus| focus.flip.clone()) {
            Some(flip) => drop(self.act(Action::set(&flip.name, flip.value))),
            None => self.report_error(&Diagnostic::plain("No knob flips this verdict")),
        }
    }

    /// The story, or else the walk, as Markdown.
    pub(super) fn markdown(&self) -> Result<String, Diagnostic> {
        let session = self.session();
        if self.mask().hides_outcome() {
            return Err(Diagnostic::plain(self.hidden_text()));
        }
        if let (Some(branch_table), Some(branch), Some(story)) =
            (session.branch_table(), session.open_branch(), session.story())
        {
            let quote = session.file(&branch.location.path).map_or("", |file| file.source.line(branch.location.line));
            return Ok(story.markdown(branch_table, branch, quote, session.advice()));
        }
        let focus = session.focus.as_ref().ok_or_else(|| Diagnostic::plain("there is no story to copy yet"))?;
        let Scenario { document, settings, choices, .. } = &*session.scenario;
        let result = session.listed_result().unwrap_or(&focus.result);
        let walk = |candidate: &dyn Candidate| explanation(document, result, candidate, settings);
        let text = document.inspect(&focus.id, settings, choices, walk)?.map(|(_, text)| text).unwrap_or_default();
        Ok(format!("### {}\n\n{}\n", code_span(focus.id.as_str()), fenced("text", text.lines())))
    }

    /// Whether a command would do anything just now, and so is worth a place in the footer.
    pub(super) fn offers(&self, command: Command) -> bool {
        let session = self.session();
        match command {
            Command::Step(_) | Command::Continue | Command::Turn(_) | Command::Choose(_) => session.focus.is_some(),
            Command::Flip => {
                !self.mask().hides_flip() && session.focus.as_ref().is_some_and(|focus| focus.flip.is_some())
            }
            Command::Stop(_) => {
                !self.mask().hides_outcome() && session.story().is_some_and(|story| story.stops.len() > 1)
            }
            Command::Remedy(_) => {
                !self.mask().hides_remedies() && session.advice().is_some_and(|it| !it.remedies.is_empty())
            }
            Command::List | Command::Find => session.is_on_source(),
            Command::Undo => session.can_undo(),
            Command::Chapter(_) => self.workspace.lesson().is_some_and(|player| player.timeline.chapters().count() > 1),
            _ => true,
        }
    }
}

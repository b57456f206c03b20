//! What each command of the key table does.

use super::app::{App, Confirm, Effect, Overlay, Pane, Tone};
use super::editor::{Editor, Subject};
use super::keys::Command;
use super::prompt::Purpose;
use crate::model::{KnobState, NEWEST_RELEASE, OLDEST_RELEASE};
use crate::session::{Action, Stepper, View};
use crate::text::Diagnostic;

/// A row of the knob pane.
#[derive(Clone)]
pub(super) enum Dial {
    Knob(KnobState),
    Model,
    Release,
}

pub(super) fn dials(stepper: &Stepper) -> Vec<Dial> {
    let Some(focus) = &stepper.focus else { return vec![Dial::Release] };
    let (members, own): (Vec<_>, Vec<_>) = focus.walk.knobs.iter().cloned().partition(|at| at.knob.members.is_some());
    let (own, members) = (own.into_iter().map(Dial::Knob), members.into_iter().map(Dial::Knob));
    own.chain([Dial::Model, Dial::Release]).chain(members).collect()
}

fn cycled<T: PartialEq + Clone>(items: &[T], current: &T, by: isize) -> T {
    let at = items.iter().position(|item| item == current).unwrap_or(0);
    items[(at as isize + by).rem_euclid(items.len() as isize) as usize].clone()
}

impl App {
    pub(super) fn run(&mut self, command: Command) {
        match command {
            Command::Step(by @ (1 | -1)) if self.pane == Pane::Knobs => self.turn(by > 0),
            Command::Step(by @ (1 | -1)) if self.stepper().view == View::Sweep => self.move_on_chart(by as isize),
            Command::Step(by) => drop(self.act(Action::Step(by))),
            Command::Continue => drop(self.act(Action::Continue)),
            Command::Decision(by) => self.go_by(by),
            Command::Move(by) => self.move_in(self.pane, by),
            Command::Pane(by) => {
                self.focus(cycled(&[Pane::Decisions, Pane::Knobs, Pane::Code, Pane::Why], &self.pane, by))
            }
            Command::Knob(by) => self.choose_dial(by),
            Command::Turn(up) => self.turn(up),
            Command::Flip => self.flip(),
            Command::ResetKnob => match self.dial() {
                Dial::Knob(knob) => drop(self.act(Action::set(&knob.name, "default"))),
                _ => drop(self.act(Action::set("model", "default"))),
            },
            Command::Model => self.turn_dial(Dial::Model, true),
            Command::Release(up) => self.turn_dial(Dial::Release, up),
            Command::Choose(choice) => drop(self.act(Action::Choose(choice, None))),
            Command::Undo => drop(self.act(Action::Undo)),
            Command::Redo => drop(self.act(Action::Redo)),
            Command::Show(view) => {
                self.act(Action::View(if self.stepper().view == view { View::Code } else { view }));
            }
            Command::Assembly => {
                self.message = Some((Tone::Plain, "Finishing the compile…".into()));
                self.effects.push(Effect::Finish);
            }
            Command::Back => self.back(),
            Command::Find => self.prompt(Purpose::Find),
            Command::Filter => self.prompt(Purpose::Filter),
            Command::Colon => self.prompt(Purpose::Command),
            Command::Note => self.prompt(Purpose::Note),
            Command::Write => self.prompt(Purpose::Write { then_quit: false }),
            Command::Record => self.prompt(Purpose::Record { then_quit: false }),
            Command::Edit => self.open_editor(),
            Command::EditOutside => match Subject::of(self.stepper()) {
                Ok(subject) => self.effects.push(Effect::EditOutside(subject)),
                Err(error) => self.complain(&error),
            },
            Command::Theme => {
                self.look.theme = cycled(&self.themes, &self.look.theme, 1);
                self.message = Some((Tone::Plain, format!("Theme: {}", self.look.theme.name)));
            }
            Command::Presenter => self.presenting ^= true,
            Command::Menu => self.open_menu(),
            Command::Help => (self.overlay, self.scroll) = (Overlay::Help, 0),
            Command::Suspend => self.effects.push(Effect::Suspend),
            Command::Quit if self.is_unsaved() && self.record_path.is_none() => {
                self.overlay = Overlay::Confirm(Confirm::Quit)
            }
            Command::Quit => self.effects.push(Effect::Quit),
            Command::Play | Command::Seek(_) | Command::Scrub(_) | Command::Speed(_) => self.steer_replay(command),
            Command::TakeOver => self.take_over(),
        }
    }

    pub(super) fn focus(&mut self, pane: Pane) {
        if pane != self.pane {
            (self.pane, self.scroll) = (pane, 0);
        }
    }

    fn back(&mut self) {
        self.focus(Pane::Decisions);
        if self.stepper().view != View::Code {
            self.act(Action::View(View::Code));
        } else if !self.stepper().narration.is_empty() {
            self.act(Action::Say(String::new()));
        }
    }

    pub(super) fn move_in(&mut self, pane: Pane, by: isize) {
        match pane {
            Pane::Decisions => self.go_by(by),
            Pane::Code if self.stepper().view == View::Overview => self.go_by(by),
            Pane::Knobs => self.choose_dial(by),
            Pane::Code | Pane::Why => {
                self.focus(pane);
                self.scroll += by;
            }
        }
    }

    fn go_by(&mut self, by: isize) {
        let (order, Some(at)) = (self.stepper().order(), self.stepper().place()) else { return };
        match at.saturating_add_signed(by).min(order.len() - 1) {
            same if same == at => {
                self.message =
                    Some((Tone::Plain, format!("This is the {} decision", if by > 0 { "last" } else { "first" })));
            }
            next => self.go_to(order[next]),
        }
    }

    pub(super) fn go_to(&mut self, entry: usize) {
        self.act(Action::Goto(self.stepper().id(entry)));
    }

    pub(super) fn dial(&self) -> Dial {
        let dials = dials(self.stepper());
        dials[self.knob.min(dials.len() - 1)].clone()
    }

    fn choose_dial(&mut self, by: isize) {
        let last = dials(self.stepper()).len() - 1;
        self.knob = self.knob.min(last).saturating_add_signed(by).min(last);
    }

    /// The choice stays on the same dial, though a new model may bring other knobs.
    pub(super) fn turn(&mut self, up: bool) {
        let dial = self.dial();
        self.turn_dial(dial.clone(), up);
        let same = |other: &Dial| match (&dial, other) {
            (Dial::Knob(knob), Dial::Knob(other)) => knob.name == other.name,
            _ => std::mem::discriminant(&dial) == std::mem::discriminant(other),
        };
        self.knob = dials(self.stepper()).iter().position(same).unwrap_or(self.knob);
    }

    fn turn_dial(&mut self, dial: Dial, up: bool) {
        let (stepper, by) = (self.stepper(), if up { 1 } else { -1 });
        let action = match dial {
            Dial::Knob(KnobState { name, knob, value }) => {
                Some(knob.turn(value, up)).filter(|turned| *turned != value).map(|turned| Action::set(&name, turned))
            }
            Dial::Model => stepper.focus.as_ref().map(|focus| {
                let decision = &focus.ruling.decision;
                Action::set("model", cycled(&decision.pass.models.iter().collect::<Vec<_>>(), &decision.model, by).name)
            }),
            Dial::Release => Some(stepper.world.settings.release.saturating_add_signed(by as i8))
                .filter(|release| (OLDEST_RELEASE..=NEWEST_RELEASE).contains(release))
                .map(|release| Action::set("llvm", release)),
        };
        match action {
            Some(action) => drop(self.act(action)),
            None => self.message = Some((Tone::Plain, "It turns no further".into())),
        }
    }

    fn flip(&mut self) {
        match self.stepper().focus.as_ref().and_then(|focus| focus.flip.clone()) {
            Some(flip) => drop(self.act(Action::set(&flip.name, flip.value))),
            None => self.complain(&Diagnostic::plain("No knob flips this verdict")),
        }
    }

    pub(super) fn open_editor(&mut self) {
        match Editor::open(self.stepper()) {
            Ok(editor) => self.overlay = Overlay::Editor(editor.into()),
            Err(error) => self.complain(&error),
        }
    }

    /// Takes what the user's own editor left. Text that does not parse opens in ours, so that it is not lost.
    pub fn edited_outside(&mut self, subject: &Subject, text: &str) {
        let edit = subject.edit(text.lines(), self.stepper().document().source().newline());
        if edit.is_some_and(|edit| !self.act(edit)) {
            self.open_editor();
            if let Overlay::Editor(editor) = &mut self.overlay {
                editor.text = super::text_box::TextBox::new(text);
                editor.follow(self.recording.stepper());
                self.effects.push(Effect::Draft(editor.typed.clone()));
                let line = editor.error.as_ref().and_then(Diagnostic::line).unwrap_or(0);
                editor.text.go_to_row(line.saturating_sub(subject.first_line) as usize);
            }
        }
    }

    fn steer_replay(&mut self, command: Command) {
        let Some(player) = &mut self.player else { return };
        let frames = match command {
            Command::Speed(by) => return player.change_speed(by),
            Command::Play if !player.is_at_end() => return player.playing ^= true,
            Command::Seek(by) => by,
            Command::Scrub(tenths) => tenths * player.timeline.len().div_ceil(10) as isize,
            _ => isize::MIN,
        };
        player.playing = command == Command::Play;
        player.seek(player.index().saturating_add_signed(frames));
        self.show_frame();
    }

    /// Brings up what the replay's current frame has to say or ask.
    pub(super) fn show_frame(&mut self) {
        let Some(player) = &self.player else { return };
        (self.message, self.scroll, self.overlay) = (None, 0, Overlay::None);
        let (fault, asks) = (player.timeline.frame().fault.clone(), player.open_question().is_some());
        if let Some(fault) = fault {
            self.message = Some((Tone::Bad, format!("The session differs here, at {}", fault.message())));
        } else if asks {
            self.prompt(Purpose::Answer);
        }
    }

    fn take_over(&mut self) {
        match self.player.as_ref().map(|player| player.timeline.take_over()) {
            Some(Ok(recording)) => {
                (self.recording, self.player) = (recording, None);
                self.effects.extend(self.recording.steps().iter().cloned().map(Effect::Journal));
                self.mark_saved();
                self.tell("The session is yours from here");
            }
            Some(Err(error)) => self.complain(&error),
            None => {}
        }
    }
}

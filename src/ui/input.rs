//! Sending keys, pastes and the mouse to whatever is in front.

use crossterm::event::{Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::Position;

use super::app::App;
use super::keys::Command;
use super::state::{Confirm, FirstBranch, Overlay, Pane, Purpose, Target};
use super::{Effect, LIBRARY};
use crate::session::Action;

impl App {
    pub fn handle(&mut self, event: Event) {
        match event {
            Event::Key(key) if key.kind != KeyEventKind::Release => self.key(key),
            Event::Mouse(mouse) => self.mouse(mouse),
            Event::Paste(text) => match std::mem::replace(&mut self.overlay, Overlay::None) {
                Overlay::Editor(mut editor) => {
                    editor.text.paste(&text);
                    self.follow(editor);
                }
                Overlay::Prompt(mut prompt) => {
                    prompt.text.paste(&if prompt.purpose.takes_lines() {
                        text
                    } else {
                        text.replace(['\r', '\n'], " ")
                    });
                    self.overlay = Overlay::Prompt(prompt);
                }
                other => self.overlay = other,
            },
            _ => {}
        }
    }

    fn key(&mut self, key: KeyEvent) {
        self.workspace.source_cursor.first_branch = FirstBranch::Settled;
        self.message = None;
        if self.keys.command(key, false) == Some(Command::Suspend) && key.modifiers == KeyModifiers::CONTROL {
            return self.run(Command::Suspend);
        }
        let command = self.keys.command(key, self.workspace.is_replaying());
        match std::mem::replace(&mut self.overlay, Overlay::None) {
            Overlay::None => match (command, self.keys.command(key, false)) {
                (Some(command), _) => self.run(command),
                (None, Some(_)) => {
                    let key = self.key_for(Command::TakeOver);
                    self.mention(format!("This is a replay: {key} takes over from here"));
                }
                _ => {}
            },
            Overlay::Steps(at) => self.steps_key(at, key),
            page @ (Overlay::Help | Overlay::Glossary | Overlay::Page(..)) => match self.keys.command(key, false) {
                Some(Command::Move(by)) => (self.overlay, self.scroll) = (page, self.scroll + by),
                _ => {
                    self.scroll = 0;
                    self.ask_again();
                }
            },
            Overlay::Menu(at) => match (key.code, self.keys.command(key, false)) {
                (KeyCode::Enter, _) => self.leave_by(Effect::LeftInput(at)),
                (_, Some(Command::Move(by))) => {
                    self.overlay = Overlay::Menu(at.saturating_add_signed(by).min(LIBRARY.len() - 1))
                }
                (_, Some(Command::Back | Command::Menu)) => {}
                // Any other key means what it means on the screen behind.
                _ => command.into_iter().for_each(|command| self.run(command)),
            },
            Overlay::Prompt(prompt) => self.prompt_key(prompt, key),
            Overlay::Confirm(confirm) => self.confirm_key(confirm, key),
            Overlay::Editor(editor) => self.editor_key(editor, key),
        }
    }

    fn confirm_key(&mut self, confirm: Confirm, key: KeyEvent) {
        let interrupts = (key.code, key.modifiers) == (KeyCode::Char('c'), KeyModifiers::CONTROL);
        let code = if let KeyCode::Char(c) = key.code { KeyCode::Char(c.to_ascii_lowercase()) } else { key.code };
        match (confirm, code) {
            (Confirm::Resume(_), KeyCode::Char('y' | 'r') | KeyCode::Enter) => self.effects.push(Effect::Resume),
            (Confirm::Resume(_), KeyCode::Char('n')) => self.effects.push(Effect::Resumed),
            // The unfinished session stays on disk, to be offered again.
            (Confirm::Resume(_), _) if interrupts || code == KeyCode::Char('q') => self.effects.push(Effect::Quit),
            (Confirm::Discard(editor), KeyCode::Char('s')) => self.finish_edit(editor),
            (Confirm::Discard(_), KeyCode::Char('d')) if key.modifiers != KeyModifiers::CONTROL => {
                self.effects.push(Effect::Draft(None));
            }
            (Confirm::Discard(editor), _) if interrupts || matches!(code, KeyCode::Char('n') | KeyCode::Esc) => {
                self.follow(editor);
            }
            (Confirm::Quit, _) if interrupts => self.effects.push(Effect::Quit),
            (Confirm::Quit, KeyCode::Char('y')) => self.effects.push(Effect::Quit),
            (Confirm::Quit, KeyCode::Char('w')) => self.prompt(Purpose::Write { then_quit: true }),
            (Confirm::Quit, KeyCode::Char('r')) => self.prompt(Purpose::Record { then_quit: true }),
            (Confirm::Overwrite(mut effect), KeyCode::Char('y')) => {
                if let Effect::Save { replace, .. } = &mut effect {
                    *replace = true;
                }
                self.effects.push(effect);
            }
            (Confirm::Leave(effect), KeyCode::Char('y')) => self.effects.push(effect),
            (_, KeyCode::Char('n') | KeyCode::Esc) => {}
            _ if interrupts => {}
            (confirm, _) => self.overlay = Overlay::Confirm(confirm),
        }
    }

    pub(super) fn leave_by(&mut self, effect: Effect) {
        if self.workspace.is_unsaved() {
            self.overlay = Overlay::Confirm(Confirm::Leave(effect))
        } else {
            self.effects.push(effect)
        }
    }

    fn mouse(&mut self, mouse: MouseEvent) {
        if mouse.kind != MouseEventKind::Moved {
            self.workspace.source_cursor.first_branch = FirstBranch::Settled;
        }
        let place = Position::new(mouse.column, mouse.row);
        let mut under = self.targets.iter().rev().filter(|(area, _)| area.contains(place)).copied();
        let pane =
            under.clone().find_map(|(_, target)| if let Target::Pane(pane) = target { Some(pane) } else { None });
        let wheel = [(MouseEventKind::ScrollDown, 1), (MouseEventKind::ScrollUp, -1)];
        let wheel = wheel.into_iter().find(|(kind, _)| *kind == mouse.kind).map(|(_, by)| by);
        let is_click = mouse.kind == MouseEventKind::Down(MouseButton::Left);
        let is_drag = mouse.kind == MouseEventKind::Drag(MouseButton::Left);
        match (&self.overlay, under.next(), wheel) {
            (Overlay::None, _, Some(by)) if self.workspace.is_replaying() => self.run(Command::Seek(by)),
            (Overlay::None, _, Some(by)) => self.move_in(pane.unwrap_or(self.workspace.pane), by),
            (Overlay::Confirm(_), ..) => {}
            (_, _, Some(by)) => self.key(if by > 0 { KeyCode::Down } else { KeyCode::Up }.into()),
            (Overlay::Help | Overlay::Glossary | Overlay::Page(..), ..) if is_click => self.key(KeyCode::Esc.into()),
            (Overlay::Menu(_), Some((_, Target::MenuItem(at))), _) if is_click => {
                self.overlay = Overlay::None;
                self.leave_by(Effect::LeftInput(at));
            }
            (Overlay::None | Overlay::Prompt(_), Some((area, Target::Timeline)), _) if is_click || is_drag => {
                let Some(player) = self.workspace.player_mut() else { return };
                let (along, length) = (usize::from(place.x - area.x), usize::from(area.width.max(2) - 1));
                player.playing = false;
                player.seek((along * (player.timeline.len() - 1) + length / 2) / length);
                self.show_frame();
            }
            (Overlay::None, Some((_, Target::Command(command))), _) if is_click => self.run(command),
            (Overlay::None, Some((_, target)), _) if is_click && !self.workspace.is_replaying() => self.click(target),
            _ => {}
        }
    }

    fn click(&mut self, target: Target) {
        self.message = None;
        match target {
            Target::Pane(pane) => self.focus(pane),
            Target::Entry(entry) => {
                self.focus(Pane::home(self.session()));
                self.go_to(entry);
            }
            Target::Branch(branch) => {
                self.focus(Pane::List);
                self.pick(branch);
            }
            Target::Line(line) => {
                self.focus(Pane::Source);
                self.move_to_line(line);
            }
            Target::AssemblyRow(row) => {
                self.focus(Pane::Assembly);
                self.move_to_row(row);
            }
            Target::Stop(at) => drop(self.act(Action::Stop(at + 1))),
            Target::Tab(view) => drop(self.act(Action::View(view))),
            Target::Step(taken) => drop(self.act(Action::Step(taken as i64 - self.session().taken as i64))),
            Target::Knob(at) => {
                self.focus(Pane::Knobs);
                self.workspace.knob = at;
            }
            Target::TurnKnob(at, up) => {
                self.workspace.knob = at;
                self.turn(up);
            }
            Target::Bar(at) => self.open_bar(at),
            Target::Timeline | Target::MenuItem(_) | Target::Command(_) => {}
        }
    }
}

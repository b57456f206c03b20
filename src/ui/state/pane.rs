//! The parts of the screen, as keys and the mouse name them.

use crate::session::{Session, View};
use crate::ui::keys::Command;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pane {
    Source,
    /// Of branches on source, and else of decisions.
    List,
    Knobs,
    /// The one with the tabs.
    Code,
    Assembly,
    Why,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Tone {
    Plain,
    Good,
    Bad,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    Pane(Pane),
    Entry(usize),
    /// By its position in the branch table.
    Branch(usize),
    /// Of the file that the source pane shows.
    Line(u32),
    AssemblyRow(usize),
    Stop(usize),
    Tab(View),
    /// The state with this many steps taken.
    Step(usize),
    Knob(usize),
    TurnKnob(usize, bool),
    /// The chart's bar at this index.
    Bar(usize),
    Timeline,
    MenuItem(usize),
    Command(Command),
}

impl Pane {
    /// The one that has the keys at first.
    pub fn home(session: &Session) -> Self {
        if session.is_on_source() { Self::Source } else { Self::List }
    }
}

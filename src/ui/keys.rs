//! The one table of keys. Dispatch, the footer, the help and the manual's page all come from it.

use crate::engine::Choice;
use crate::session::View;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    Step(i64),
    Continue,
    Decision(isize),
    Move(isize),
    Pane(isize),
    Zoom,
    Shift(isize),
    Knob(isize),
    Turn(bool),
    Flip,
    ResetKnob,
    Model,
    Release(bool),
    Choose(Choice),
    Undo,
    Redo,
    Show(View),
    Tab(isize),
    Assembly,
    Time,
    Stop(isize),
    /// By its position among the keys that it has.
    Remedy(usize),
    Open,
    List,
    Sort,
    Copy,
    Glossary,
    Steps,
    HideVerdicts,
    Chapter(isize),
    Score,
    Find,
    Filter,
    Colon,
    Edit,
    EditOutside,
    Note,
    Write,
    Record,
    Theme,
    Presenter,
    Menu,
    Help,
    Back,
    Suspend,
    Quit,
    Play,
    Seek(isize),
    Scrub(isize),
    Speed(isize),
    TakeOver,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Section {
    Walk,
    Source,
    Knobs,
    Choose,
    Look,
    Replay,
    Anywhere,
}

impl Section {
    pub const ALL: [(Self, &str); 7] = [
        (Self::Walk, "Walk"),
        (Self::Source, "On source"),
        (Self::Knobs, "Turn"),
        (Self::Choose, "Choose"),
        (Self::Look, "Look"),
        (Self::Anywhere, "Anywhere"),
        (Self::Replay, "In a replay"),
    ];

    pub fn works(self, replaying: bool) -> bool {
        self == Self::Anywhere || (self == Self::Replay) == replaying
    }
}

pub struct Binding {
    pub section: Section,
    /// As in the configuration file.
    pub name: &'static str,
    pub keys: &'static str,
    pub command: Command,
    pub help: &'static str,
    /// Its words in the footer and their rank: the lowest ranks stay when room is short.
    /// A binding with the same words as the one before it shares its place.
    pub footer: Option<(&'static str, u8)>,
}

const fn key(
    section: Section,
    name: &'static str,
    keys: &'static str,
    command: Command,
    help: &'static str,
) -> Binding {
    Binding { section, name, keys, command, help, footer: None }
}

impl Binding {
    const fn shown(self, words: &'static str, rank: u8) -> Self {
        Self { footer: Some((words, rank)), ..self }
    }
}

#[rustfmt::skip]
pub static BINDINGS: &[Binding] = {
    use Command as Do;
    use Section::*;
    &[
        key(Walk, "step", "right l", Do::Step(1), "step forward").shown("step", 1),
        key(Walk, "step-back", "left h", Do::Step(-1), "step back").shown("step", 1),
        key(Walk, "continue", "c", Do::Continue, "run to the verdict").shown("verdict", 3),
        key(Walk, "restart", "home 0", Do::Step(i64::MIN), "back to the start"),
        key(Walk, "finish", "end $", Do::Step(i64::MAX), "on past LLVM's stop"),
        key(Walk, "next", "n", Do::Decision(1), "next branch or decision").shown("next", 1),
        key(Walk, "previous", "p", Do::Decision(-1), "the one before").shown("next", 1),
        key(Walk, "find", "/", Do::Find, "find a branch or function").shown("find", 2),
        key(Walk, "filter", "s", Do::Filter, "list only one kind"),
        key(Source, "previous-stop", ",", Do::Stop(-1), "previous stop of the story").shown("stop", 3),
        key(Source, "next-stop", ".", Do::Stop(1), "next stop").shown("stop", 3),
        key(Source, "remedy", "1 2 3 4 5", Do::Remedy(0), "try a remedy").shown("try remedy", 0),
        key(Source, "open", "enter", Do::Open, "open it, or apply a remedy"),
        key(Source, "list", "b", Do::List, "the list of branches").shown("list", 5),
        key(Source, "sort", "O", Do::Sort, "another order for it"),
        key(Knobs, "turn-up", "+ =", Do::Turn(true), "turn the knob up").shown("knob", 4),
        key(Knobs, "turn-down", "- _", Do::Turn(false), "turn the knob down").shown("knob", 4),
        key(Knobs, "next-knob", "]", Do::Knob(1), "next knob"),
        key(Knobs, "previous-knob", "[", Do::Knob(-1), "previous knob"),
        key(Knobs, "flip", "x", Do::Flip, "set the value that flips it").shown("flip", 7),
        key(Knobs, "reset-knob", "backspace delete", Do::ResetKnob, "reset the knob"),
        key(Knobs, "model", "m", Do::Model, "next model"),
        key(Knobs, "newer", ">", Do::Release(true), "newer LLVM"),
        key(Knobs, "older", "<", Do::Release(false), "older LLVM"),
        key(Choose, "accept", "a", Do::Choose(Choice::Accept), "accept the verdict").shown("accept", 5),
        key(Choose, "veto", "v", Do::Choose(Choice::Veto), "veto the rewrite").shown("veto", 4),
        key(Choose, "force", "f", Do::Choose(Choice::Force), "force a legal rewrite").shown("force", 6),
        key(Choose, "undo", "u", Do::Undo, "undo").shown("undo", 1),
        key(Choose, "redo", "U ctrl-r", Do::Redo, "redo"),
        key(Look, "previous-tab", "{", Do::Tab(-1), "previous tab").shown("tab", 5),
        key(Look, "next-tab", "}", Do::Tab(1), "next tab").shown("tab", 5),
        key(Look, "diff", "d", Do::Show(View::Diff), "before and after"),
        key(Look, "graph", "g", Do::Show(View::Graph), "control-flow graph"),
        key(Look, "lanes", "L", Do::Show(View::Lanes), "lanes and whole waves"),
        key(Look, "final-code", "z", Do::Show(View::Assembly), "the final assembly"),
        key(Look, "assembly", "A", Do::Assembly, "what your choices do to it"),
        key(Look, "compare", "C", Do::Show(View::Compare), "two models side by side"),
        key(Look, "time", "B", Do::Time, "time the remedy, or your choices"),
        key(Look, "sweep", "S", Do::Show(View::Sweep), "chart of the chosen knob"),
        key(Look, "overview", "o", Do::Show(View::Overview), "decisions by cause"),
        key(Choose, "edit", "e", Do::Edit, "edit the code").shown("edit", 3),
        key(Choose, "edit-outside", "E", Do::EditOutside, "edit it in $EDITOR"),
        key(Choose, "write", "w", Do::Write, "write the result").shown("write", 8),
        key(Choose, "note", "N", Do::Note, "add a note"),
        key(Choose, "record", "r", Do::Record, "save the session"),
        key(Choose, "steps", "T", Do::Steps, "rearrange its steps"),
        key(Choose, "copy", "y", Do::Copy, "copy the story as Markdown"),
        key(Look, "next-pane", "tab", Do::Pane(1), "next pane").shown("pane", 6),
        key(Look, "previous-pane", "backtab", Do::Pane(-1), "previous pane"),
        key(Look, "zoom", "Z", Do::Zoom, "the pane on the whole screen").shown("zoom", 3),
        key(Look, "scroll-right", ")", Do::Shift(20), "scroll long lines"),
        key(Look, "scroll-left", "(", Do::Shift(-20), "scroll them back"),
        key(Look, "down", "down j", Do::Move(1), "down in the pane"),
        key(Look, "up", "up k", Do::Move(-1), "up in the pane"),
        key(Look, "page-down", "pagedown ctrl-d", Do::Move(10), "ten down"),
        key(Look, "page-up", "pageup ctrl-u", Do::Move(-10), "ten up"),
        key(Look, "back", "esc", Do::Back, "go back, or cancel"),
        key(Look, "command", ":", Do::Colon, "command line"),
        key(Replay, "play", "space", Do::Play, "play or pause").shown("play/pause", 1),
        key(Replay, "next-frame", "right l", Do::Seek(1), "one frame on").shown("step", 1),
        key(Replay, "previous-frame", "left h", Do::Seek(-1), "one frame back").shown("step", 1),
        key(Replay, "scrub", "] pagedown", Do::Scrub(1), "a tenth on").shown("scrub", 4),
        key(Replay, "scrub-back", "[ pageup", Do::Scrub(-1), "a tenth back").shown("scrub", 4),
        key(Replay, "first-frame", "home 0", Do::Scrub(-10), "to the start"),
        key(Replay, "last-frame", "end $", Do::Scrub(10), "to the end"),
        key(Replay, "faster", "+ =", Do::Speed(1), "faster").shown("speed", 3),
        key(Replay, "slower", "- _", Do::Speed(-1), "slower").shown("speed", 3),
        key(Replay, "next-chapter", "n", Do::Chapter(1), "next chapter").shown("chapter", 3),
        key(Replay, "previous-chapter", "p", Do::Chapter(-1), "previous chapter").shown("chapter", 3),
        key(Replay, "score", "w", Do::Score, "save your score"),
        key(Replay, "take-over", "enter", Do::TakeOver, "take over from here").shown("take over", 2),
        key(Anywhere, "glossary", "K", Do::Glossary, "explain the words on screen").shown("words", 2),
        key(Anywhere, "hide", "H", Do::HideVerdicts, "hide or show the verdicts"),
        key(Anywhere, "presenter", "P", Do::Presenter, "presenter mode"),
        key(Anywhere, "theme", "t", Do::Theme, "next theme"),
        key(Anywhere, "menu", "M", Do::Menu, "lessons and examples"),
        key(Anywhere, "suspend", "ctrl-z", Do::Suspend, "suspend"),
        key(Anywhere, "help", "? f1", Do::Help, "this help").shown("help", 0),
        key(Anywhere, "quit", "q ctrl-c", Do::Quit, "quit").shown("quit", 0),
    ]
};

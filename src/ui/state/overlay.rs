//! What stands in front of the panes, and takes the keys.

use super::{Editor, Prompt};
use crate::ui::Effect;

pub enum Overlay {
    None,
    Help,
    Glossary,
    /// The session's steps, with the position of the chosen one among those that are listed.
    Steps(usize),
    /// A title, and lines to scroll through.
    Page(&'static str, Vec<String>),
    Menu(usize),
    Prompt(Box<Prompt>),
    Confirm(Confirm),
    Editor(Box<Editor>),
}

pub enum Confirm {
    Quit,
    Overwrite(Effect),
    /// An edit that is not saved.
    Discard(Box<Editor>),
    /// An unfinished session of so many actions.
    Resume(usize),
    /// Leave the input by this effect.
    Leave(Effect),
}

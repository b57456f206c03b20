//! What the app wants done in the scenario outside.

use super::state::Subject;
use crate::session::Action;

#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    Quit,
    Suspend,
    /// Finish the compile, and say what the choices have changed.
    Finish,
    /// Build the program with the change that is on the screen, and time it.
    Time,
    /// Stop the compiler's work.
    Cancel,
    /// Take up the work that was stopped.
    Retry,
    /// Change the user's files as this action does, and then have the app perform it.
    Change(Action),
    /// Write a file. Without `replace`, one that is there already is asked about.
    Save {
        what: Saved,
        path: String,
        replace: bool,
    },
    /// Put this on the clipboard.
    Copy(String),
    /// Keep this, so that it survives a crash.
    Journal(Action),
    /// Keep this too, in place of the last draft.
    Draft(Option<Action>),
    /// Forget what has been kept: the steps have been rearranged, and follow anew.
    ForgetJournal,
    /// Take up the unfinished session.
    Resume,
    /// The unfinished session has been taken up, or turned down.
    Resumed,
    /// Keep this edit, which the input no longer has room for, where the user can find it.
    SetAside {
        function: String,
        text: String,
    },
    /// The user leaves their input for the built-in session at this index.
    LeftInput(usize),
    /// Open the editor on this file, if it is the user's to change.
    Edit(Subject),
    EditOutside(Subject),
    /// The user leaves their file for another of its project.
    Open(ProjectItem),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Saved {
    /// The input with the rewrites performed, or what it compiles to.
    Result,
    Session,
    Text(String),
}

/// A file of the project, or a function in one.
#[derive(Clone, Debug, PartialEq)]
pub struct ProjectItem {
    /// The position of its compile among the project's.
    pub unit: usize,
    pub path: String,
    /// With the line that it starts on.
    pub function: Option<(String, u32)>,
}

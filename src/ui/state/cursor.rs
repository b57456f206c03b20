//! Where the user is looking in their source. It is no part of the session.

use crate::compile::BranchSelector;
use crate::model::{Location, Symbol};
use crate::session::Action;

#[derive(Default)]
pub struct SourceCursor {
    /// The line that they have moved to, away from the open branch.
    pub line: Option<Location>,
    /// The function and the row that they have moved to in the assembly.
    pub row: Option<(Symbol, usize)>,
    /// The lines from which they have gone into other files.
    pub way_back: Vec<Location>,
    /// What to open once the file is compiled.
    pub opening: Option<BranchSelector>,
    pub first_branch: FirstBranch,
}

/// How far the screen is in choosing a branch for the user.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum FirstBranch {
    #[default]
    NotChosen,
    /// It may yet move to one that has a walk.
    Tentative,
    /// It has chosen, or the user has touched a key.
    Settled,
}

impl SourceCursor {
    pub fn after(&mut self, action: &Action) {
        use Action::*;
        if !matches!(
            action,
            View(_) | Set(_) | Sort(_) | Filter(_) | Say(_) | Choose(..) | ChooseAll { .. } | Compare(_)
        ) {
            self.line = None;
            self.row = None;
        }
    }

    pub fn has_moved(&self) -> bool {
        self.line.is_some()
    }
}

//! What some tabs show of the open decision beyond its walk. In a long function each takes a while, so it is made once.

use std::sync::{Arc, OnceLock};

use similar::{Algorithm, ChangeTag, capture_diff_slices, group_diff_ops};

use crate::model::{Listing, RowKind};
use crate::render::graph::{LoopLabels, loop_labels};
use crate::session::{Comparison, Focus, Session, View};
use crate::text::Diagnostic;

const CONTEXT_ROWS: usize = 6;

pub struct TabData {
    pub focus: Arc<Focus>,
    view: View,
    rival: Option<String>,
    findings: OnceLock<Findings>,
}

pub enum Findings {
    /// None where there is no rewrite.
    Diff(Option<(Listing, Changes)>),
    Graph {
        before: LoopLabels,
        after: Option<(Listing, LoopLabels)>,
    },
    Comparison(Box<Comparison>),
    /// Why there are none.
    Fault(Diagnostic),
}

/// Rows of the listing before the rewrite, or for an insertion of that after it. None stands between two hunks.
pub type Changes = Vec<Option<(ChangeTag, usize)>>;

impl TabData {
    /// None where the view needs only the walk.
    pub fn for_view_of(session: &Session) -> Option<Self> {
        if !matches!(session.view, View::Diff | View::Graph | View::Compare) {
            return None;
        }
        let focus = session.focus.clone()?;
        Some(Self { focus, view: session.view, rival: session.rival.clone(), findings: OnceLock::new() })
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.focus, &other.focus) && self.is_about_the_same_as(other)
    }

    /// Whatever the settings and the choices.
    pub fn is_about_the_same_as(&self, other: &Self) -> bool {
        self.focus.is_about_the_same_as(&other.focus) && self.view == other.view && self.rival == other.rival
    }

    /// None until it has been made.
    pub fn findings(&self) -> Option<&Findings> {
        self.findings.get()
    }

    pub fn make(&self) {
        self.findings.get_or_init(|| self.find().unwrap_or_else(Findings::Fault));
    }

    fn find(&self) -> Result<Findings, Diagnostic> {
        let before = &self.focus.scene.before;
        Ok(match self.view {
            View::Diff => Findings::Diff(self.focus.rewritten()?.map(|after| {
                let changes = changes(before, &after);
                (after, changes)
            })),
            View::Graph => {
                let after = self.focus.rewritten()?.map(|after| {
                    let loops = loop_labels(&after);
                    (after, loops)
                });
                Findings::Graph { before: loop_labels(before), after }
            }
            _ => Findings::Comparison(self.focus.compare(self.rival.as_deref())?.into()),
        })
    }
}

/// The source that is quoted between them is no part of the change.
fn code_rows(listing: &Listing) -> Vec<usize> {
    (0..listing.rows.len()).filter(|&row| listing.rows[row].kind != RowKind::Source).collect()
}

fn changes(before: &Listing, after: &Listing) -> Changes {
    let [old_rows, new_rows] = [before, after].map(code_rows);
    let old: Vec<_> = old_rows.iter().map(|&row| before.text(row)).collect();
    let new: Vec<_> = new_rows.iter().map(|&row| after.text(row)).collect();
    let mut rows = Vec::new();
    for hunk in group_diff_ops(capture_diff_slices(Algorithm::Patience, &old, &new), CONTEXT_ROWS) {
        if !rows.is_empty() {
            rows.push(None);
        }
        for change in hunk.iter().flat_map(|op| op.iter_changes(&old, &new)) {
            let row = change.old_index().map(|at| old_rows[at]).or(change.new_index().map(|at| new_rows[at]));
            rows.push(row.map(|row| (change.tag(), row)));
        }
    }
    rows
}

//! Where each pane stands.

use ratatui::layout::Rect;

/// A pane that is not shown is empty.
#[derive(Clone, Copy, Default)]
pub struct Plan {
    pub is_wide: bool,
    pub source: Rect,
    pub strip: Rect,
    pub list: Rect,
    pub main: Rect,
    pub assembly: Rect,
    pub contest: Rect,
    pub knobs: Rect,
    pub why: Rect,
    pub remedies: Rect,
}

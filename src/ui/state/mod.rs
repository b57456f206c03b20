//! The screen's state as plain data. Nothing here knows the `App` that owns it.

mod chart;
mod controls;
mod cursor;
mod editor;
mod mask;
mod overlay;
mod pane;
mod player;
mod prompt;
pub mod suggestions;
mod tab_data;
mod text_box;
mod workspace;

pub use chart::Chart;
pub use controls::{Control, controls, tabs};
pub use cursor::{FirstBranch, SourceCursor};
pub use editor::{Editor, Subject};
pub use mask::Mask;
pub use overlay::{Confirm, Overlay};
pub use pane::{Pane, Target, Tone};
pub use player::{Ending, Player};
pub use prompt::{Prompt, Purpose};
pub use tab_data::{Findings, TabData};
pub use text_box::TextBox;
pub use workspace::{InputFile, Mode, RealVerdicts, Workspace};

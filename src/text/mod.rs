//! Text as the user gave it: decoding, spans, edits, errors that point at a line.

pub mod bytes;
mod diagnostic;
mod display;
mod edit;
mod lines;
mod source;
pub mod yaml;

pub use diagnostic::{Diagnostic, choose_word, nearest_word};
pub use display::{VERBATIM, demangle, is_unprintable, lower_first, on_one_line, plural, printable, shorten, unmarked};
pub use edit::{Edit, Span, apply_edits};
pub use lines::{Line, Lines, lines_of};
pub use source::{MAX_FILE_BYTES, Source};

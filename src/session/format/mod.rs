//! The session file. Its types are its own, so that no rename elsewhere can change what is stored.

mod archive;
mod privacy;
mod read;
mod read_step;
mod stored;
mod words;
mod write;

pub use privacy::Privacy;
pub use read::{Draft, declares_a_session, is_session, parse_step, read_steps};
pub use words::STEP_WORDS;
pub use write::write_step;

//! The only code that starts a process: finding LLVM, and running it so that it can be cancelled.

mod banner;
mod editor;
mod expected;
mod find;
pub mod log;
mod priority;
mod process;
mod scratch;
mod signals;
mod stopwatch;

pub use editor::{edit, edit_file};
pub use expected::Expected;
pub use find::{LAUNCHERS, RustcVersion, Toolchain, ToolchainChoice, find_program, target_of};
pub use priority::give_way;
pub use process::{Cancel, Finished, errors_in, execute, lossy, run_in_sight};
pub use scratch::Scratch;
pub use signals::{Interruptible, on_signal, suspend};
pub use stopwatch::{Run, time};

//! The only code that starts a process: finding LLVM, and running it so that it can be cancelled.

mod compiler;
mod editor;
mod find;
mod process;
mod signals;

pub use compiler::{Compiler, Language};
pub use editor::edit;
pub use find::{Toolchain, ToolchainChoice};
pub use process::{Cancel, Finished, execute};
pub use signals::{Interruptible, on_signal, suspend};

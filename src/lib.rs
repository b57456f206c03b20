//! A terminal debugger for LLVM's branch decisions.
//!
//! The library is the whole program behind one function, [`run`]. Programs that want decisions as
//! data call `report --format json`, whose fields are stable.

// Each module uses only those above it; a test holds this.
mod text;

mod model;

mod target;

mod syntax;

mod passes;

mod stages;

mod compile;

mod engine;

mod render;

mod session;

mod ui;

mod toolchain;

mod project;

mod driver;

mod analysis;

mod cli;

#[cfg(test)]
mod fuzz;

pub use cli::run;

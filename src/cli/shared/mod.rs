//! What several subcommands use. Nothing here knows any one of them.

pub mod choices;
mod config;
pub mod fetching;
pub mod files;
pub mod inputs;
pub mod leaks;
pub mod listing;
pub mod options;
pub mod output;
pub mod preferences;
pub mod ranking;
pub mod sessions;
pub mod side_by_side;

use clap::ValueEnum;

use crate::driver::{CompileDepth, Product};
pub use options::Options;

/// How a command that did its work ends.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Done = 0,
    /// A check found a difference.
    Differs = 1,
    /// Some input was refused, and has been reported.
    BadInput = 2,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum Emit {
    /// The input's own kind of file
    #[default]
    Same,
    /// The finished assembly
    Asm,
    /// An object file
    Obj,
}

impl Emit {
    /// None where no compiler has a part in it.
    pub fn product(self) -> Option<Product> {
        match self {
            Self::Same => None,
            Self::Asm => Some(Product::Assembly),
            Self::Obj => Some(Product::Object),
        }
    }

    pub fn depth(self) -> CompileDepth {
        if self == Self::Same { CompileDepth::Stage } else { CompileDepth::Usual }
    }
}

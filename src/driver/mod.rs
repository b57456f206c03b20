//! Carries out the plans of `compile` and `stages` with real tools, and keeps what they give.

mod cache;
mod capture;
mod compilation;
mod compiler;
mod corrections;
mod definitions;
mod finish;
mod follow;
mod hold;
mod input;
mod object;
mod paths;
mod pipeline;
mod project;
mod remedies;
mod request;
mod resume;
mod stages;
mod stories;
mod trial;
mod verifier;
mod vetting;

pub use capture::Extent;
pub use compilation::{Compilation, CompiledFile};
pub use compiler::Product;
pub use definitions::last_name;
pub use finish::{Finish, assembly_under};
pub use input::{Input, read_code};
pub use project::{CompileJob, Project, compile_holding, open_project};
pub use request::{CompileDepth, Request};
pub use trial::Trial;

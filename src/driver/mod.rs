//! Carries out the plans of `compile` and `stages` with real tools, and keeps what they give.

mod cache;
mod capture;
mod compilation;
mod compiler;
mod complaints;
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
mod workshop;

pub use capture::Extent;
pub use compilation::Compilation;
pub use compiler::Product;
pub use finish::{Finish, assembly_under};
pub use input::{Input, read_code};
pub use object::is_object;
pub use project::{Errand, Project, compile_holding, open_project};
pub use request::{Reach, Request};
pub use trial::Trial;
pub use workshop::{Order, Workshop};

//! What following a compile, a crate or a link has found.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::compiler::ModuleCommand;
use crate::compile::Survey;
use crate::compile::reduction::Fingerprints;
use crate::compile::remedy::AssemblyStats;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Followed {
    pub survey: Arc<Survey>,
    /// With the tags, where the compiler takes them. That of several modules is joined, and cannot be compiled.
    pub front_ir: String,
    pub optimised_ir: String,
    /// Empty where no reduced module can stand for this one.
    pub after_ipsccp: Fingerprints,
    /// The assembly that comes of the optimised IR. Empty where the link is yet to make the code, or where it is `own_code`.
    pub followed_code: String,
    /// The assembly of the user's own command. That of several modules follows each other.
    pub own_code: String,
    /// Where each of those ends.
    pub code_ends: Vec<usize>,
    pub assembly_stats: Arc<AssemblyStats>,
    /// Where the user's own command has listed them, which saves starting the compiler again.
    pub back_end_passes: Option<String>,
    /// Those of the compiles come first. Empty for one compile.
    pub modules: Vec<Module>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Module {
    /// The file or the crate that it is compiled from, as that is shown. Empty for one of the link's.
    pub unit: String,
    pub is_a_dependency: bool,
    /// The position of its object in the link, where clang compiles it.
    pub object: Option<usize>,
    pub command: ModuleCommand,
    pub is_of_the_link: bool,
    /// What the optimiser is given.
    pub input: String,
    /// Empty where a link goes on with it.
    pub optimised_ir: String,
    /// The functions that have a body in its input.
    pub functions: Vec<String>,
    /// Those that it gives their final code.
    pub finished: Vec<String>,
}

impl Followed {
    /// For each module: the assembly that was followed, and then the user's own.
    pub fn assemblies(&self) -> Vec<[&str; 2]> {
        if self.code_ends.is_empty() {
            return vec![[&self.followed_code, &self.own_code]];
        }
        let starts = std::iter::once(&0).chain(&self.code_ends);
        starts.zip(&self.code_ends).map(|(&start, &end)| [&self.own_code[start..end]; 2]).collect()
    }

    pub fn own_assemblies(&self) -> Vec<&str> {
        self.assemblies().into_iter().map(|[_, users]| users).collect()
    }
}

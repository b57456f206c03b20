//! What the compiler has said about each revision. It arrives in parts, and is no action of the user's.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::RevisionKey;
use crate::compile::Atlas;
use crate::compile::remedy::Advice;
use crate::engine::Document;
use crate::model::{BranchId, DecisionId, Location};
use crate::render::told::Told;
use crate::syntax::source::SourceFile;

/// Every state of a session has one, so copies share their nodes.
pub type Known = rpds::RedBlackTreeMapSync<RevisionKey, Compiled>;

#[derive(Clone, Default)]
pub struct Compiled {
    pub atlas: Option<Arc<Atlas>>,
    /// The headers that the atlas refers to, by path.
    pub files: BTreeMap<String, Arc<SourceFile>>,
    /// Why it does not compile.
    pub complaints: Vec<Complaint>,
    pub stories: BTreeMap<BranchId, Arc<Told>>,
    pub advice: BTreeMap<BranchId, Arc<Advice>>,
    /// Some functions as they stood before each modelled pass.
    pub stages: Option<Arc<Document>>,
    pub coverage: Coverage,
}

/// One of the compiler's errors. Sessions hold it, so a field here is never renamed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Complaint {
    pub location: Option<Location>,
    pub message: String,
}

/// Which functions the stages were asked for.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Coverage {
    /// Those that hold these.
    pub decisions: BTreeSet<DecisionId>,
    /// All but those of the system's headers.
    pub is_whole: bool,
}

/// The next thing to ask the compiler.
#[derive(Clone, Debug, PartialEq)]
pub enum Want {
    Atlas,
    Story(BranchId),
    Stages(Coverage),
    Advice(BranchId),
}

/// The answer to a `Want`.
#[derive(Clone)]
pub enum Fact {
    Atlas(Arc<Atlas>, BTreeMap<String, Arc<SourceFile>>),
    Complaints(Vec<Complaint>),
    Story(BranchId, Arc<Told>),
    Stages(Coverage, Arc<Document>),
    Advice(BranchId, Arc<Advice>),
}

impl Want {
    /// What is being done meanwhile.
    pub fn activity(&self) -> &'static str {
        match self {
            Self::Atlas => "compiling",
            Self::Story(_) => "tracing the branch",
            Self::Stages(coverage) if coverage.is_whole => "walking the whole file",
            Self::Stages(_) => "loading the walk",
            Self::Advice(_) => "trying remedies",
        }
    }
}

impl Compiled {
    pub(super) fn with(&self, fact: Fact) -> Self {
        let mut compiled = self.clone();
        match fact {
            // What was known of other code says nothing about this.
            Fact::Atlas(atlas, files) => compiled = Self { atlas: Some(atlas), files, ..Self::default() },
            Fact::Complaints(complaints) => compiled = Self { complaints, ..Self::default() },
            Fact::Story(branch, told) => drop(compiled.stories.insert(branch, told)),
            Fact::Stages(coverage, document) => {
                compiled.coverage = coverage;
                compiled.stages = Some(document);
            }
            Fact::Advice(branch, advice) => drop(compiled.advice.insert(branch, advice)),
        }
        compiled
    }
}

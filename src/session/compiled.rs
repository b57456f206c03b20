//! What the compiler has said about each revision. It arrives in parts, and is no action of the user's.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::compile::{BranchTable, CompileError, RevisionKey};
use crate::engine::Document;
use crate::model::{BranchId, DecisionId, Timing};
use crate::render::advice_view::AdviceView;
use crate::render::story_view::StoryView;
use crate::syntax::source::SourceFile;

/// Every state of a session has one, so copies share their nodes.
pub type CompileResults = rpds::RedBlackTreeMapSync<RevisionKey, Compiled>;

#[derive(Clone, Default)]
pub struct Compiled {
    pub branch_table: Option<Arc<BranchTable>>,
    /// The headers that the branch table refers to, by path.
    pub files: BTreeMap<String, Arc<SourceFile>>,
    /// Why it does not compile.
    pub compile_errors: Vec<CompileError>,
    pub stories: BTreeMap<BranchId, Arc<StoryView>>,
    pub advice: BTreeMap<BranchId, Arc<AdviceView>>,
    /// Some functions as they stood before each modelled pass.
    pub stages: Option<Arc<Document>>,
    pub coverage: Coverage,
    /// Against the program as built, by the key of what was timed.
    pub timings: BTreeMap<String, Timing>,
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
pub enum Query {
    BranchTable,
    Story(BranchId),
    Stages(Coverage),
    Advice(BranchId),
}

/// The answer to a `Query`.
#[derive(Clone)]
pub enum Response {
    BranchTable(Arc<BranchTable>, BTreeMap<String, Arc<SourceFile>>),
    CompileErrors(Vec<CompileError>),
    Story(BranchId, Arc<StoryView>),
    Stages(Coverage, Arc<Document>),
    Advice(BranchId, Arc<AdviceView>),
    /// No query asks for it, but a key.
    Timing(String, Timing),
}

impl Query {
    /// What is being done meanwhile.
    pub fn activity(&self) -> &'static str {
        match self {
            Self::BranchTable => "compiling",
            Self::Story(_) => "tracing the branch",
            Self::Stages(coverage) if coverage.is_whole => "walking the whole file",
            Self::Stages(_) => "loading the walk",
            Self::Advice(_) => "trying remedies",
        }
    }
}

impl Compiled {
    pub(super) fn with(&self, response: Response) -> Self {
        let mut compiled = self.clone();
        match response {
            // What was known of other code says nothing about this.
            Response::BranchTable(branch_table, files) => {
                compiled = Self { branch_table: Some(branch_table), files, ..Self::default() }
            }
            Response::CompileErrors(compile_errors) => compiled = Self { compile_errors, ..Self::default() },
            Response::Story(branch, story) => drop(compiled.stories.insert(branch, story)),
            Response::Stages(coverage, document) => {
                compiled.coverage = coverage;
                compiled.stages = Some(document);
            }
            Response::Timing(key, timing) => drop(compiled.timings.insert(key, timing)),
            Response::Advice(branch, advice) => drop(compiled.advice.insert(branch, advice)),
        }
        compiled
    }
}

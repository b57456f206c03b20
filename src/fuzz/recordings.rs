//! Seeds from `tests/stories/cases`, which holds what real compilers said about some small sources.
//!
//! A recording keeps no commands, so each text is known by its look.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::compile::{Compiled, StableNodeIds, Survey, Tagged, Trace, tag};
use crate::model::Symbol;
use crate::stages::part_for;
use crate::syntax::dumps::dumps;
use crate::syntax::ir::outline::Outline;
use crate::text::Source;

/// Between them: selects, loops, compound conditions, switches, computed gotos, inlining, a GPU, Arm and Rust.
const CASES: [&str; 8] = [
    "arm_speculated.c",
    "cmov_undone.c",
    "conditions.c",
    "dispatch.c",
    "gpu_skip_kept.c",
    "inlined.c",
    "rust_select.rs",
    "switches.c",
];

pub static RECORDINGS: LazyLock<[Recording; CASES.len()]> = LazyLock::new(|| CASES.map(Recording::read));

/// The compiles of one source for one target.
pub struct Recording {
    pub source: Source,
    pub front_ir: String,
    /// The front end's IR under other flags, or after a remedy's patch.
    pub other_front_irs: Vec<String>,
    pub tagged: Tagged,
    pub builds: Vec<Build>,
    /// Modules as they stood before some pass.
    pub stages: Vec<String>,
    /// Of the first build.
    pub survey: Survey,
    pub logs: Vec<Log>,
}

pub struct Build {
    pub optimised_ir: String,
    pub structured_ir: String,
    pub assembly: String,
}

pub struct Log {
    pub text: String,
    functions: BTreeSet<Symbol>,
    node_ids: Option<StableNodeIds>,
}

/// One run of a tool.
#[derive(Deserialize)]
struct Answer {
    stdout: String,
    stderr: String,
    files: BTreeMap<String, String>,
}

impl Answer {
    fn files_ending(&self, ending: &'static str) -> impl Iterator<Item = &String> {
        self.files.iter().filter(move |(path, _)| path.ends_with(ending)).map(|(_, text)| text)
    }

    /// rustc writes to a file what clang prints.
    fn output(&self) -> &String {
        self.files_ending("/out").next().unwrap_or(&self.stdout)
    }

    fn build(&self) -> Option<Build> {
        let optimised_ir = self.files_ending("ConstantMergePass-after.ll").last()?.clone();
        let structured_ir = dumps(&self.stderr).map(|dump| dump.text).collect();
        Some(Build { optimised_ir, structured_ir, assembly: self.output().clone() })
    }
}

pub fn file_name(path: &str) -> String {
    path.rsplit('/').next().unwrap_or(path).into()
}

fn answers_in(recording: &Path) -> Vec<Answer> {
    let json = zstd::decode_all(std::fs::File::open(recording).unwrap()).unwrap();
    let answers: BTreeMap<String, String> = serde_json::from_slice(&json).unwrap();
    answers.values().map(|answer| serde_json::from_str(answer).unwrap()).collect()
}

impl Recording {
    fn read(name: &str) -> Self {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stories/cases");
        let source = Source::new(name, std::fs::read_to_string(folder.join(name)).unwrap());
        let answers = answers_in(&folder.join(format!("{name}.zst")));

        let mut front_irs: Vec<_> = answers.iter().map(|answer| answer.output().clone()).collect();
        front_irs.retain(|text| text.starts_with("; ModuleID") && text.contains("!DILocation("));
        // A patch adds code, so the shortest has none.
        front_irs.sort_by_key(String::len);
        let front_ir = front_irs.remove(0);
        let tagged = tag(&front_ir, !name.ends_with(".rs"), &file_name);

        let triple = format!("target triple = \"{}\"", tagged.triple);
        front_irs.retain(|text| text.contains(&triple));
        let mut builds: Vec<_> = answers.iter().filter_map(Answer::build).collect();
        builds.retain(|build| build.optimised_ir.contains(&triple));
        let mut stages: Vec<_> = answers.iter().flat_map(|it| it.files_ending("-before.ll")).cloned().collect();
        stages.retain(|text| text.contains(&triple));

        let Build { optimised_ir, structured_ir, assembly } = &builds[0];
        let survey = Survey::new(
            tagged.clone(),
            &Compiled {
                path: "",
                front_ir: tagged.ir.as_ref().unwrap_or(&front_ir),
                optimised_ir,
                structured_ir,
                assemblies: &[[assembly; 2].map(String::as_str)],
            },
            &file_name,
        );
        let logs = answers.iter().filter(|answer| answer.stderr.contains("*** IR Dump "));
        let logs = logs.map(|answer| Log::new(&answer.stderr, &tagged, &survey)).collect();
        Self { source, front_ir, other_front_irs: front_irs, tagged, builds, stages, survey, logs }
    }

    pub fn is_rust(&self) -> bool {
        self.source.name().ends_with(".rs")
    }

    /// With the tags, where the compiler takes them.
    pub fn followed_ir(&self) -> &str {
        self.tagged.ir.as_ref().unwrap_or(&self.front_ir)
    }
}

impl Log {
    fn new(text: &str, tagged: &Tagged, survey: &Survey) -> Self {
        let traced = survey.symbols().filter(|symbol| text.contains(&format!(" on {symbol} ***")));
        let functions: BTreeSet<_> = traced.map(Symbol::from).collect();
        let node_ids = tagged.ir.as_ref().map(|ir| {
            let part = part_for(ir, functions.iter().map(Symbol::as_str)).unwrap();
            StableNodeIds::new(&part, &survey.places(), &functions, true)
        });
        Self { text: text.into(), functions, node_ids }
    }

    /// Reads `text` as if the compiler had written it in place of this log.
    pub fn trace(&self, text: &str, survey: &Survey) -> Trace {
        Trace::read(text, self.functions.clone(), &survey.places(), self.node_ids.as_ref())
    }
}

pub fn symbols_in(module: &str) -> Vec<String> {
    Outline::new(module).functions().map(|function| function.symbol()).collect()
}

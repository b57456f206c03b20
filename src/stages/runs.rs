//! The optimiser's runs of SimplifyCFG: what each is given, and with which options.

use rustc_hash::FxHashMap;

use super::{Section, StageText};
use crate::model::{Release, is_kernel_body};
use crate::passes::PASSES;
use crate::syntax::dumps::Dump;
use crate::syntax::ir::outline::{Outline, rename_references};

/// The first pass after the last inlining.
pub const INLINER_IS_DONE: &str = "rpo-function-attrs";

/// As a dump names the pass.
pub const SIMPLIFYCFG: &str = "SimplifyCFGPass";

/// The runs of a link are counted on from here, so that none has the number of one of the compile's.
pub const RUNS_BEFORE_THE_LINK: usize = 100;

pub fn is_run_of_the_link(run: u32) -> bool {
    run as usize > RUNS_BEFORE_THE_LINK
}

/// Makes LLVM print the module before each run on one of `functions`.
pub fn run_dump_options(functions: &[&str]) -> Vec<String> {
    vec![
        format!("-print-before=simplifycfg,{INLINER_IS_DONE}"),
        "-print-module-scope".into(),
        format!("-filter-print-funcs={}", functions.join(",")),
    ]
}

/// The options of one run.
#[derive(Clone, Default)]
struct Run {
    /// Those of our knobs in which it differs from the first run.
    knobs: Vec<String>,
    printed: Option<String>,
}

pub struct RunOptions {
    before_inlining: Vec<Run>,
    /// A function goes through these again whenever inlining turns up new calls.
    while_inlining: Vec<Run>,
    late: Vec<Run>,
}

impl RunOptions {
    /// From what `-print-pipeline-passes` prints.
    pub fn read(pipeline: &str) -> Option<Self> {
        // A compile for a thin link has no late part, and a full link has no other.
        let (early, late) = pipeline.split_once(INLINER_IS_DONE).unwrap_or((pipeline, ""));
        let (before_inlining, while_inlining) = early.split_once("devirt<").unwrap_or((early, ""));
        let mut first: Vec<_> = printed_runs(pipeline).next()?.split(';').collect();
        if printed_runs(early).next().is_none() {
            first.retain(|option| option.contains('='));
        }
        let run = |printed: &str| Run {
            knobs: printed.split(';').filter(|option| !first.contains(option)).filter_map(as_knob).collect(),
            printed: Some(printed.into()),
        };
        let [before_inlining, while_inlining, late] =
            [before_inlining, while_inlining, late].map(|part| printed_runs(part).map(run).collect());
        Some(Self { before_inlining, while_inlining, late })
    }

    /// LLVM's usual pipeline, where no tool can print it.
    pub fn usual(release: Release) -> Self {
        let with =
            |knobs: &[&str]| Run { knobs: knobs.iter().map(|knob| format!("{knob}=true")).collect(), printed: None };
        let sharing = with(&["hoist-common-insts", "sink-common-insts"]);
        let last = with(if release >= 19 { &["speculate-unpredictables"] } else { &[] });
        Self {
            before_inlining: vec![with(&[]); 2],
            while_inlining: vec![with(&[]), with(&[]), with(&[]), sharing.clone()],
            late: vec![sharing, last],
        }
    }

    /// The run that follows `earlier` runs on the same side of the inliner's end.
    fn run(&self, earlier: usize, is_late: bool) -> Run {
        let run = match earlier.checked_sub(self.before_inlining.len()) {
            _ if is_late => self.late.get(earlier),
            Some(inside) => self.while_inlining.get(inside % self.while_inlining.len().max(1)),
            None => self.before_inlining.get(earlier),
        };
        run.cloned().unwrap_or_default()
    }
}

fn printed_runs(pipeline: &str) -> impl Iterator<Item = &str> {
    pipeline.split("simplifycfg<").skip(1).filter_map(|rest| rest.split('>').next())
}

fn as_knob(option: &str) -> Option<String> {
    let (name, value) = match option.strip_prefix("no-") {
        Some(name) => (name, "false"),
        None => option.split_once('=').unwrap_or((option, "true")),
    };
    let is_known = PASSES.iter().flat_map(|pass| pass.knobs).any(|knob| knob.name == name);
    if is_known { Some(format!("{name}={value}")) } else { None }
}

/// Takes the dumps of one compile in order, and keeps a stage for each function and run.
/// Runs that meet no branch have none, and runs that meet the same code share one.
pub struct Runs<'a> {
    options: &'a RunOptions,
    /// What is added to the number of each.
    earlier: usize,
    is_late: bool,
    functions: FxHashMap<String, FunctionRuns>,
}

#[derive(Default)]
struct FunctionRuns {
    count: usize,
    late_count: usize,
    last_code: String,
    stages: Vec<StageText>,
}

impl<'a> Runs<'a> {
    pub fn new(options: &'a RunOptions, earlier: usize) -> Self {
        Self { options, earlier, is_late: false, functions: FxHashMap::default() }
    }

    pub fn add(&mut self, dump: &Dump<'_>) {
        if dump.pass != SIMPLIFYCFG {
            self.is_late = true;
            return;
        }
        // By now the twin's code is in its kernel.
        if self.is_late && is_kernel_body(dump.unit) {
            return;
        }
        let runs = self.functions.entry(dump.unit.into()).or_default();
        let run = self.options.run(if self.is_late { runs.late_count } else { runs.count }, self.is_late);
        runs.count += 1;
        runs.late_count += usize::from(self.is_late);
        let module = Outline::new(dump.text);
        let body = module.function(dump.unit).map_or("", |function| function.body());
        // Metadata and attributes are numbered anew in each dump.
        let code =
            rename_references(body, |name| if name.starts_with(['!', '#']) { Some(String::new()) } else { None });
        let is_unchanged = code == runs.last_code;
        runs.last_code = code.into_owned();
        if !body.contains("br i1") {
            return;
        }
        if !is_unchanged {
            let section = Section { function: Some(dump.unit.into()), ..Section::default() };
            runs.stages.push(StageText { section, text: module.slice_of(dump.unit, "").unwrap_or_default() });
        }
        if let Some(StageText { section, .. }) = runs.stages.last_mut() {
            section.runs.push(self.earlier + runs.count);
            section.knobs = run.knobs;
            section.options = run.printed;
            section.is_late = self.is_late;
            section.is_last = self.is_late && runs.late_count == self.options.late.len();
        }
    }

    pub fn into_stages(self) -> impl Iterator<Item = (String, Vec<StageText>)> + use<> {
        self.functions.into_iter().map(|(function, runs)| (function, runs.stages))
    }
}

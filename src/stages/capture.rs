//! The text of a captured compile. Sessions hold it, so a field here is never renamed.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::model::Release;
use crate::text::{Diagnostic, Lines, Source, Span};

/// Ends the source. The rest of its line is the format's version, and a `Capture` in JSON.
const MARKER: &str = "\n;;; branchwise capture ";

/// Version 1 knows a branch by its line, and version 2 by its tag.
pub(super) const VERSION: u32 = 2;

/// Starts a stage. The rest of its line is a `Section` in JSON.
const STAGE: &str = ";;; branchwise stage ";

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Capture {
    #[serde(skip)]
    pub version: u32,
    /// "clang 22.1.8"
    pub compiler: String,
    pub llvm: Release,
    /// The knobs that the compiler's flags set.
    pub knobs: Vec<String>,
    /// The source's path, as the stages spell it.
    pub main: String,
    /// The branches of the functions that have stages.
    pub branches: Vec<CapturedBranch>,
    /// For each function of a GPU's: the number of each block of its final code that has a jump, and that jump's branch.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub jumps: BTreeMap<String, BTreeMap<u32, u32>>,
    /// The lines of other files that the stages refer to, by path and line.
    pub quotes: BTreeMap<String, BTreeMap<u32, String>>,
    /// Stands for the compile and its stages, so that an edit or a later compile can be told.
    pub fingerprint: String,
    /// Version 1 only. For each function and source line of the final assembly: its form, and the last pass to change that.
    #[serde(skip_serializing)]
    pub finals: Vec<(String, u32, String, Option<String>)>,
    /// Version 1 only. The functions of the final assembly, if it has line numbers.
    #[serde(skip_serializing)]
    pub finished: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct CapturedBranch {
    pub id: u32,
    pub path: String,
    pub line: u32,
    pub column: u32,
    /// Each path, line and column by which the stages know it.
    pub places: Vec<(String, u32, u32)>,
    pub copies: Vec<CapturedCopy>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct CapturedCopy {
    pub symbol: String,
    pub form: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub changed_by: Option<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Section {
    /// The one function that this stage is about, if it is not about all.
    pub function: Option<String>,
    /// The modelled pass that machine code is given to. Without it, the code itself tells.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pass: Option<String>,
    /// Which runs of SimplifyCFG met this same code, counted from 1. Empty for machine code.
    pub runs: Vec<usize>,
    /// The options of the last of those.
    pub knobs: Vec<String>,
    /// All of them, as the compiler prints them, where it does.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub options: Option<String>,
    /// The stage's code is the source itself.
    pub is_source: bool,
    /// The last of the runs comes after all inlining.
    #[serde(default)]
    pub is_late: bool,
    /// The last of the runs ends the optimiser's work on the function.
    #[serde(default)]
    pub is_last: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub costs: Option<Costs>,
}

/// What the compiler says a stage's instructions cost.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Costs {
    /// "opt 22.1.8"
    pub from: String,
    pub llvm: Release,
    pub values: BTreeMap<String, i64>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct StageText {
    pub section: Section,
    pub text: String,
}

/// Where a stage's text lies in the capture.
pub struct Placed {
    pub section: Section,
    pub span: Span,
    pub first_line: u32,
}

fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("these types have only keys that JSON allows")
}

impl Capture {
    pub(super) fn is_in(source: &Source) -> bool {
        // A capture starts with a source file, which is never MIR.
        let text = source.text();
        !text.starts_with("--- |") && memchr::memmem::find(text.as_bytes(), MARKER.as_bytes()).is_some()
    }

    /// The text of a whole compile, and where each stage lies in it.
    pub(super) fn write(&self, source: &str, stages: &[StageText]) -> (String, Vec<Placed>) {
        let line_ends = |text: &str| memchr::memchr_iter(b'\n', text.as_bytes()).count() as u32;
        let mut text = format!("{source}{MARKER}{VERSION} {}\n", to_json(self));
        let mut first_line = line_ends(&text) + 1;
        let mut placed = Vec::new();
        for StageText { section, text: code } in stages {
            text += &format!("\n{STAGE}{}\n", to_json(section));
            first_line += 2;
            let section = section.clone();
            if section.is_source {
                placed.push(Placed { section, span: Span::new(0, source.len() + 1), first_line: 1 });
                continue;
            }
            placed.push(Placed { section, span: Span::new(text.len(), text.len() + code.len()), first_line });
            text += code;
            first_line += line_ends(code);
        }
        (text, placed)
    }

    /// The source that a capture starts with.
    pub fn users_text(source: &Source) -> &str {
        source.text().split(MARKER).next().unwrap_or("")
    }

    pub(super) fn read(source: &Source) -> Result<(Self, Vec<Placed>), Diagnostic> {
        let mut capture = Self::default();
        let mut stages = Vec::<Placed>::new();
        let mut users_text = Span::default();
        for line in Lines::new(source.text()) {
            let damaged =
                |error: serde_json::Error| source.error(line.number, format!("this capture is damaged: {error}"));
            if let Some(rest) = line.text.strip_prefix(MARKER.trim_start()) {
                let (version, json) = rest.split_once(' ').unwrap_or((rest, ""));
                let Ok(version @ 1..=VERSION) = version.parse() else {
                    return Err(source.error(line.number, "this capture is from a newer branchwise"));
                };
                capture = Self { version, ..serde_json::from_str(json).map_err(damaged)? };
                users_text.end = line.whole.start;
            } else if let Some(json) = line.text.strip_prefix(STAGE) {
                let section: Section = serde_json::from_str(json).map_err(damaged)?;
                stages.push(if section.is_source {
                    Placed { section, span: users_text, first_line: 1 }
                } else {
                    Placed { section, span: Span { start: line.whole.end, ..line.whole }, first_line: line.number + 1 }
                });
            } else if let Some(last) = stages.last_mut().filter(|last| !last.section.is_source) {
                last.span.end = line.whole.end;
            }
        }
        Ok((capture, stages))
    }
}

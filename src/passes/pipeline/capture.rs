//! The text of a captured compile. Sessions hold it, so a field here is never renamed.

use serde::{Deserialize, Serialize};

use crate::model::Release;
use crate::text::{Diagnostic, Lines, Source, Span};

/// Ends the source. The rest of its line is a `Capture` in JSON.
pub const MARKER: &str = ";;; branchwise capture 1 ";

/// Starts a stage. The rest of its line is a `Section` in JSON.
const STAGE: &str = ";;; branchwise stage ";

#[derive(Default, Serialize, Deserialize)]
pub struct Capture {
    /// "clang 22.1.8"
    pub compiler: String,
    pub llvm: Release,
    /// The knobs that the compiler's flags set.
    pub knobs: Vec<String>,
    /// For each function and source line of the final assembly: its form, and the last pass to change that.
    pub finals: Vec<(String, u32, String, Option<String>)>,
    /// The functions of the final assembly, if it has line numbers.
    pub finished: Vec<String>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Section {
    /// The one function that this stage is about, if it is not about all.
    pub function: Option<String>,
    /// Which runs of SimplifyCFG met this same code, counted from 1.
    pub runs: Vec<usize>,
    /// The options of the last of those.
    pub knobs: Vec<String>,
    /// The stage's code is the source itself.
    pub is_source: bool,
}

/// A stage, its text and its first line.
type Placed = (Section, Span, u32);

impl Capture {
    pub fn write(&self, source: &str, stages: &[(Section, String)]) -> String {
        let line = |marker: &str, json: serde_json::Result<String>| format!("\n{marker}{}\n", json.unwrap_or_default());
        let stage = |(section, text): &(Section, String)| line(STAGE, serde_json::to_string(section)) + text;
        [source.into(), line(MARKER, serde_json::to_string(self)), stages.iter().map(stage).collect()].concat()
    }

    pub fn read(source: &Source) -> Result<(Self, Vec<Placed>), Diagnostic> {
        let (mut capture, mut stages, mut own) = (Self::default(), Vec::<Placed>::new(), Span::default());
        for line in Lines::new(source.text()) {
            let broken =
                |error: serde_json::Error| source.error(line.number, format!("this capture is damaged: {error}"));
            if let Some(json) = line.text.strip_prefix(MARKER) {
                (capture, own.end) = (serde_json::from_str(json).map_err(broken)?, line.whole.start);
            } else if let Some(json) = line.text.strip_prefix(STAGE) {
                let section: Section = serde_json::from_str(json).map_err(broken)?;
                let (span, first) = if section.is_source {
                    (own, 1)
                } else {
                    (Span { start: line.whole.end, ..line.whole }, line.number + 1)
                };
                stages.push((section, span, first));
            } else if let Some((_, span, _)) = stages.last_mut().filter(|(section, ..)| !section.is_source) {
                span.end = line.whole.end;
            }
        }
        Ok((capture, stages))
    }
}

//! The one interface between the passes and the rest of branchwise.

use std::ops::RangeInclusive;

use compact_str::CompactString;

use super::{Candidate, CodeCounts, Decision, DecisionId, Location, Pass, RealPass, Release, Settings, Verdict};
use crate::text::{Diagnostic, Edit, Source, Span, apply_edits};

/// An input at some stage of the compiler, together with the passes that run at that stage.
pub trait Program: Send + Sync {
    fn source(&self) -> &Source;

    fn passes(&self) -> Vec<&'static Pass>;

    fn functions(&self) -> &[Function];

    fn target(&self, function: usize, settings: &Settings) -> Target;

    /// Runs the passes over one function in LLVM's order. Each candidate goes to `observer`, which
    /// says whether to perform its rewrite; a candidate may be judged again later in the run.
    fn run(&self, function: usize, settings: &Settings, observer: &mut dyn Observer) -> Result<RunOutput, Diagnostic>;

    /// Whether `run` may offer one site more than once.
    fn revisits_sites(&self) -> bool {
        true
    }

    /// The releases that could have written the input.
    fn written_by(&self) -> RangeInclusive<Release>;

    /// The knob settings that the input asks for, as `NAME=VALUE`, such as those of a RUN line.
    fn preset_knobs(&self) -> Vec<String> {
        Vec::new()
    }

    /// The line of the user's source that an input line came from.
    fn source_line(&self, _line: u32) -> Option<Location> {
        None
    }

    /// A smaller input in which `functions` (sorted) have the same decisions.
    fn excerpt(&self, functions: &[usize]) -> String {
        let text = self.source().text();
        let others = self.functions().iter().enumerate().filter(|(index, _)| functions.binary_search(index).is_err());
        apply_edits(text, Span::new(0, text.len()), others.map(|(_, other)| Edit::delete(other.span)).collect())
    }

    /// None for an input that no tool of LLVM's can read back.
    fn real_pass(&self) -> Option<&dyn RealPass> {
        None
    }
}

pub trait Observer {
    /// Takes note of a judgement, and says whether to perform the rewrite. It never says so for
    /// one that is not legal.
    fn consider(&mut self, decision: Decision, candidate: &dyn Candidate) -> bool;

    /// Whether `consider` would perform a rewrite that the model declines. A run that judges a site
    /// many times asks this, and tells only of its last refusal.
    fn forces(&self, _decision: &Decision) -> bool {
        false
    }

    fn purpose(&self) -> Purpose {
        Purpose::Look
    }

    /// The only decision that it wants to hear of. A program may then leave out what cannot bear on that one.
    fn sought(&self) -> Option<&DecisionId> {
        None
    }

    /// False where it would neither force a refusal at this site nor miss it. A program may then keep that to itself.
    fn heeds_refusal_at(&self, _site: &str) -> bool {
        true
    }

    /// Says that this many candidates are to come. On a large input, growing a list for them would hold up a key.
    fn expect(&mut self, _candidates: usize) {}
}

/// What an observer wants of a run, beside its candidates.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Look,
    /// No other run will follow, so it does not pay to keep the function's parse.
    LastLook,
    Edits,
    Counts,
}

/// The function after a run. Each part is empty unless it is the run's `Purpose`.
#[derive(Default)]
pub struct RunOutput {
    /// They turn the input into it. There are none unless a rewrite was performed.
    pub edits: Vec<Edit>,
    pub code_counts: CodeCounts,
}

#[derive(Clone, Debug)]
pub struct Function {
    /// The symbol as the input spells it, less `@` and quotes.
    pub name: CompactString,
    /// Its whole lines in the input: what the editor opens.
    pub span: Span,
    /// The first of those lines.
    pub line: u32,
}

/// What a function is compiled for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    /// A processor or an architecture; None where nothing says.
    pub name: Option<String>,
    /// Where the name came from, as a phrase: "from the function's attributes".
    pub origin: String,
}

impl Target {
    /// `--mcpu` if it is given, or else the processor that the input has `stated`, with its origin.
    pub fn choose(stated: Option<(&str, String)>, settings: &Settings) -> Self {
        let (name, origin) = match (settings.mcpu.as_deref(), stated) {
            (Some(chosen), Some((stated, _))) if chosen != stated => {
                (Some(chosen), format!("from --mcpu, as a what-if: the code is for {stated}"))
            }
            (Some(chosen), _) => (Some(chosen), "from --mcpu".into()),
            (None, Some((stated, origin))) => (Some(stated), origin),
            (None, None) => (None, "not given: pass --mcpu".into()),
        };
        Self { name: name.map(Into::into), origin }
    }
}

/// Performs what the model accepts, and hands each decision to a function.
pub struct FollowVerdicts<F>(pub F);

impl<F: FnMut(Decision)> Observer for FollowVerdicts<F> {
    fn consider(&mut self, decision: Decision, _: &dyn Candidate) -> bool {
        let performs = decision.verdict == Verdict::Rewrite;
        self.0(decision);
        performs
    }
}

//! Questions for the real LLVM tools. Passes write them and read the answers; the toolchain runs them.

use super::{Decision, Measurements, Settings, Verdict};

/// How to put a program's code to the pass that it models.
pub trait RealPass {
    /// How to run the real pass on `functions` (sorted), with the flags that `settings` amount to.
    fn trial_probes(&self, functions: &[usize], settings: &Settings) -> Vec<Probe>;

    /// Reads the answers to `trial_probes`. For each function, with its decisions when every
    /// verdict is accepted: what the real pass did at each site, or None where that does not show.
    fn read_trial(
        &self,
        decided: &[(usize, Vec<Decision>)],
        settings: &Settings,
        outputs: &[ProbeOutput],
    ) -> Vec<Vec<Option<RealOutcome>>>;

    /// Reads the same answers. For each function: what to add to its measurements, so that its decisions lead with
    /// the real outcome where the model does not give it. Only a model of a part of its pass has any.
    fn read_corrections(
        &self,
        _decided: &[(usize, Vec<Decision>)],
        _settings: &Settings,
        _outputs: &[ProbeOutput],
    ) -> Vec<Vec<(String, i64)>> {
        Vec::new()
    }

    /// A run that fails unless `text`, which is this stage's input or output, is valid. None for a whole compile.
    fn verifier(&self, _text: &str, _settings: &Settings) -> Option<Probe> {
        None
    }

    /// What to ask an installed compiler of release `settings.release`, so that costs are exact.
    fn cost_probes(&self, _settings: &Settings) -> Vec<Probe> {
        Vec::new()
    }

    /// Reads the answers to `cost_probes`, in their order. The caller fills in `origin`.
    fn read_costs(&self, _settings: &Settings, _outputs: &[ProbeOutput]) -> Measurements {
        Measurements::default()
    }

    /// Leg `leg` of the way from this stage's output to assembly. `text` is what the leg before gave.
    fn finishing_leg(&self, _leg: usize, _text: &str, _settings: &Settings) -> Option<Probe> {
        None
    }
}

/// What the real pass did at a site.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RealOutcome {
    Kept,
    Rewritten,
    /// The branch has gone, but what took its place is not what this pass makes.
    Otherwise,
}

impl RealOutcome {
    pub fn of(is_rewritten: bool) -> Self {
        if is_rewritten { Self::Rewritten } else { Self::Kept }
    }

    pub fn bears_out(self, verdict: Verdict) -> bool {
        matches!((self, verdict), (Self::Kept, Verdict::Keep) | (Self::Rewritten, Verdict::Rewrite))
    }

    /// To follow "it is".
    pub fn phrase(self) -> &'static str {
        match self {
            Self::Kept => "keep",
            Self::Rewritten => "rewrite",
            Self::Otherwise => "removed by another rewrite",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Probe {
    /// `opt` or `llc`.
    pub tool: &'static str,
    pub arguments: Vec<String>,
    /// Its standard input.
    pub input: String,
}

#[derive(Clone, Debug, Default)]
pub struct ProbeOutput {
    pub stdout: String,
    pub stderr: String,
}

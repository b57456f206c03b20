//! Questions for the real LLVM tools. Passes write them and read the answers; the toolchain runs them.

use super::{Decision, Measurements, Settings};

/// How to put a program's code to the pass that it models.
pub trait RealPass {
    /// How to run the real pass on `functions` (sorted), with the flags that `settings` amount to.
    fn trial_probes(&self, functions: &[usize], settings: &Settings) -> Vec<Probe>;

    /// Reads the answers to `trial_probes`. For each function, with its decisions when every
    /// verdict is accepted: whether the real pass rewrote each site, or None where that does not show.
    fn read_trial(
        &self,
        decided: &[(usize, Vec<Decision>)],
        settings: &Settings,
        outputs: &[ProbeOutput],
    ) -> Vec<Vec<Option<bool>>>;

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

//! What a model's decision suggests trying.

use crate::model::{Decision, Flip, Form, Release, Value, Verdict};

#[derive(Clone, Debug, Default)]
pub struct FlipSuggestion {
    /// Turning the decision round would take a jump away, and not bring one.
    pub removes_jump: bool,
    /// For a condition to hold this often would turn it.
    pub shares: Vec<f64>,
    /// For LLVM.
    pub option: Option<String>,
}

impl FlipSuggestion {
    pub fn against(decision: &Decision, flip: Option<&Flip>, release: Release) -> Self {
        let is_kept = decision.verdict == Verdict::Keep;
        let shares = match flip.map(|flip| flip.value) {
            Some(Value::Probability(ratio)) => {
                // A round number on the far side of the turn. The region may be the `else`, so both ways are tried.
                let share = ratio.probability().fraction();
                let scale = if share > 0.99 { 1e4 } else { 1e2 };
                let rounded = if is_kept { (share * scale).ceil() } else { (share * scale).floor() };
                vec![rounded / scale, (scale - rounded) / scale]
            }
            Some(Value::Weights(_)) if is_kept => vec![0.5],
            _ => Vec::new(),
        };
        let flag = flip.filter(|flip| flip.knob.is_flag_in(release));
        Self {
            removes_jump: is_kept == (decision.pass.finds == Form::Branch && decision.pass.leaves.is_some()),
            shares,
            option: flag.map(|flip| format!("-{}={}", flip.name, flip.value)),
        }
    }
}

//! Everything but the input that a verdict depends on.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Knob, Model, NEWEST_RELEASE, Pass, Ratio, Release, Value};

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    pub release: Release,
    /// Models chosen by name, by the name of their pass. Other passes follow `release`.
    pub models: BTreeMap<&'static str, &'static Model>,
    /// A processor that overrides the input's own.
    pub mcpu: Option<String>,
    /// The knobs that the user has set, by their full names.
    pub knobs: BTreeMap<String, Value>,
    pub measured: Arc<Measurements>,
    /// The output is to be compiled on, so a veto must be made to survive later passes.
    pub pins_vetoes: bool,
    /// The options of the real pass's run at this stage, as the compiler prints them.
    pub run_options: Option<String>,
}

/// Figures that an installed compiler gave for this input, such as instruction costs. They are
/// data, so that a session can store them and replay with no compiler.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Measurements {
    /// Who measured, for the screen: "opt 22.1.8".
    pub origin: String,
    pub release: Release,
    /// The `--mcpu` that they were measured with.
    pub mcpu: Option<String>,
    /// By function name, then by a key that the input's format chooses.
    pub values: BTreeMap<String, BTreeMap<String, i64>>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            release: NEWEST_RELEASE,
            models: BTreeMap::new(),
            mcpu: None,
            knobs: BTreeMap::new(),
            measured: Arc::default(),
            pins_vetoes: false,
            run_options: None,
        }
    }
}

impl Settings {
    /// The model that `pass` follows, and the release nearest to the chosen one that has that model.
    /// None where the chosen release lacks the pass.
    pub fn model(&self, pass: &Pass) -> Option<(&'static Model, Release)> {
        let model = self.models.get(pass.name).copied().or_else(|| pass.shipped_in(self.release))?;
        Some((model, self.release.clamp(*model.releases.start(), *model.releases.end())))
    }

    /// The flags that give a real compiler this release's settings for `pass`.
    pub fn flags(&self, pass: &Pass) -> Vec<String> {
        let flags = pass.knobs.iter().filter(|knob| knob.is_flag_in(self.release));
        flags.filter_map(|knob| Some(format!("-{}={}", knob.name, self.knobs.get(knob.name)?))).collect()
    }

    /// Why no real compiler can be given these settings for `passes`, if none can.
    pub fn what_if(&self, passes: &[&Pass]) -> Option<String> {
        let model = passes
            .iter()
            .find_map(|pass| self.models.get(pass.name).filter(|&&model| pass.shipped_in(self.release) != Some(model)));
        let is_set = |knob: &Knob| self.knobs.keys().any(|name| name.split('.').next() == Some(knob.name));
        let knob =
            passes.iter().flat_map(|pass| pass.knobs).find(|knob| is_set(knob) && !knob.is_flag_in(self.release));
        let lacks = model
            .map(|model| format!("the model {}", model.name))
            .or(knob.map(|knob| format!("a flag for {}", knob.name)));
        lacks.map(|what| format!("LLVM {} does not have {what}", self.release))
    }

    pub fn count(&self, knob: &Knob) -> Option<u32> {
        match self.knobs.get(knob.name)? {
            Value::Count(count) => Some(*count),
            _ => None,
        }
    }

    pub fn ratio(&self, knob: &Knob) -> Option<Ratio> {
        match self.knobs.get(knob.name)? {
            Value::Probability(ratio) | Value::Weights(ratio) => Some(*ratio),
            _ => None,
        }
    }

    /// The members of a family of counts that the user has set.
    pub fn member_counts<'a>(&'a self, family: &'a Knob) -> impl Iterator<Item = (&'a str, u32)> {
        self.knobs.iter().filter_map(|(name, value)| match (name.strip_prefix(family.name)?.strip_prefix('.'), value) {
            (Some(member), Value::Count(count)) => Some((member, *count)),
            _ => None,
        })
    }
}

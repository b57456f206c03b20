//! The sweep of the chosen knob over the whole input.

use std::sync::OnceLock;

use crate::engine::Scenario;
use crate::model::{KnobState, Value};
use crate::text::Diagnostic;

pub struct Chart {
    pub knob: String,
    pub values: Vec<Value>,
    /// The rewrites at each value. They are counted from the first on.
    counts: Vec<OnceLock<usize>>,
    /// Why the counting has stopped short.
    pub fault: OnceLock<Diagnostic>,
    /// What it was made for, less the knob itself.
    pub scenario: Scenario,
}

impl Chart {
    /// `states` are those of one knob, and there is at least one.
    pub fn new(states: &[KnobState], scenario: Scenario) -> Self {
        let (knob, values) = (states[0].name.clone(), states.iter().map(|state| state.value).collect());
        Self { counts: vec![OnceLock::new(); states.len()], values, knob, fault: OnceLock::new(), scenario }
    }

    /// As far as they have been counted.
    pub fn counts(&self) -> Vec<usize> {
        self.counts.iter().map_while(|count| count.get().copied()).collect()
    }

    pub fn is_whole(&self) -> bool {
        self.counts().len() == self.values.len() || self.fault.get().is_some()
    }

    /// Counts so many more bars.
    pub fn count(&self, bars: usize) {
        let start = self.counts().len();
        let end = self.values.len().min(start + bars);
        match self.scenario.rewrites_at(&self.knob, &self.values[start..end]) {
            Ok(counts) => self.counts[start..].iter().zip(counts).for_each(|(bar, count)| _ = bar.set(count)),
            Err(error) => _ = self.fault.set(error),
        }
    }
}

//! The sweep of the chosen knob over the whole input.

use std::sync::{Arc, OnceLock};

use super::app::App;
use super::commands::{Control, controls};
use crate::model::{KnobState, Value};
use crate::session::{Action, Scenario, View};
use crate::text::Diagnostic;

pub struct Chart {
    pub knob: String,
    pub values: Vec<Value>,
    /// The rewrites at each value. They are counted from the first on.
    counts: Vec<OnceLock<usize>>,
    /// Why the counting has stopped short.
    pub fault: OnceLock<Diagnostic>,
    /// What it was made for, less the knob itself.
    scenario: Scenario,
}

impl Chart {
    fn new(state: KnobState, scenario: Scenario) -> Self {
        let values = state.stops();
        Self { counts: vec![OnceLock::new(); values.len()], values, knob: state.name, fault: OnceLock::new(), scenario }
    }

    /// As far as they have been counted.
    pub fn counts(&self) -> Vec<usize> {
        self.counts.iter().map_while(|count| count.get().copied()).collect()
    }

    pub fn is_whole(&self) -> bool {
        self.counts().len() == self.values.len() || self.fault.get().is_some()
    }

    /// Counts so many more bars.
    pub(super) fn count(&self, bars: usize) {
        let start = self.counts().len();
        let end = self.values.len().min(start + bars);
        match self.scenario.rewrites_at(&self.knob, &self.values[start..end]) {
            Ok(counts) => self.counts[start..].iter().zip(counts).for_each(|(bar, count)| _ = bar.set(count)),
            Err(error) => _ = self.fault.set(error),
        }
    }
}

impl App {
    /// The chosen knob, or else the first.
    pub(super) fn charted(&self) -> Option<KnobState> {
        let knob = |control| if let Control::Knob(state) = control { Some(state) } else { None };
        knob(self.control()).or_else(|| controls(self.session()).into_iter().find_map(knob))
    }

    pub(super) fn update_chart(&mut self) {
        let Some(state) = self.charted().filter(|_| self.session().view == View::Sweep) else {
            return self.chart = None;
        };
        let mut scenario = Scenario::clone(&self.session().scenario);
        scenario.settings.knobs.remove(&state.name);
        if !self.chart.as_ref().is_some_and(|chart| chart.knob == state.name && chart.scenario.decides_like(&scenario))
        {
            let chart = Chart::new(state, scenario);
            if !self.hands_out_tasks(self.session()) {
                chart.count(chart.values.len());
            }
            self.chart = Some(Arc::new(chart));
        }
    }

    /// The bar of the knob's value as it stands.
    pub(super) fn current_bar(&self) -> Option<usize> {
        let now = self.charted()?.value.to_string();
        self.chart.as_ref()?.values.iter().position(|value| value.to_string() == now)
    }

    pub(super) fn move_on_chart(&mut self, by: isize) {
        self.update_chart();
        self.open_bar(self.current_bar().map_or(0, |at| at.saturating_add_signed(by)));
    }

    /// Sets the knob, and lists the decisions that flip on the way there.
    pub(super) fn open_bar(&mut self, at: usize) {
        let set = self.chart.as_ref().and_then(|chart| Some(Action::set(&chart.knob, chart.values.get(at)?)));
        if !set.is_some_and(|set| self.act(set)) {
            return;
        }
        if self.is_deciding() {
            self.act(Action::Filter("flipped".into()));
        } else if self.session().entries().flipped() > 0 {
            self.act_and_settle(Action::Filter("flipped".into()));
        }
    }
}

//! The sweep of the chosen knob over the whole input.

use std::sync::{Arc, OnceLock};

use super::app::App;
use super::commands::{Dial, dials};
use crate::model::{KnobState, Value};
use crate::session::{Action, View, World};
use crate::text::Diagnostic;

pub struct Chart {
    pub knob: String,
    pub values: Vec<Value>,
    /// The rewrites at each value. They are counted from the first on.
    counts: Vec<OnceLock<usize>>,
    /// Why the counting has stopped short.
    pub fault: OnceLock<Diagnostic>,
    /// What it was made for, less the knob itself.
    world: World,
}

impl Chart {
    fn new(state: KnobState, world: World) -> Self {
        let values = state.stops();
        Self { counts: vec![OnceLock::new(); values.len()], values, knob: state.name, fault: OnceLock::new(), world }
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
        match self.world.rewrites_at(&self.knob, &self.values[start..end]) {
            Ok(counts) => self.counts[start..].iter().zip(counts).for_each(|(bar, count)| _ = bar.set(count)),
            Err(error) => _ = self.fault.set(error),
        }
    }
}

impl App {
    /// The chosen knob, or else the first.
    pub(super) fn charted(&self) -> Option<KnobState> {
        let knob = |dial| if let Dial::Knob(state) = dial { Some(state) } else { None };
        knob(self.dial()).or_else(|| dials(self.stepper()).into_iter().find_map(knob))
    }

    pub(super) fn update_chart(&mut self) {
        let Some(state) = self.charted().filter(|_| self.stepper().view == View::Sweep) else {
            return self.chart = None;
        };
        let mut world = World::clone(&self.stepper().world);
        world.settings.knobs.remove(&state.name);
        if !self.chart.as_ref().is_some_and(|chart| chart.knob == state.name && chart.world.decides_like(&world)) {
            let chart = Chart::new(state, world);
            if !self.hands_out_chores(self.stepper()) {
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
        } else if self.stepper().entries().flipped() > 0 {
            self.act_and_settle(Action::Filter("flipped".into()));
        }
    }
}

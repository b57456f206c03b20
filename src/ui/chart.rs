//! The sweep of the chosen knob over the whole input.

use super::app::App;
use super::commands::{Dial, dials};
use crate::model::{KnobState, Value};
use crate::session::{Action, View, World};

const MOST_BARS: usize = 32;

/// On a longer input the whole sweep would hold up a key.
const MOST_BYTES_AT_ONCE: usize = 128 << 10;

pub struct Chart {
    pub knob: String,
    pub values: Vec<Value>,
    /// The rewrites at each value, as far as they have been counted.
    pub counts: Vec<usize>,
    /// What it was made for, less the knob itself.
    world: World,
}

impl Chart {
    pub fn is_whole(&self) -> bool {
        self.counts.len() == self.values.len()
    }

    fn count(&mut self, bars: usize) {
        let rest = &self.values[self.counts.len()..];
        match self.world.rewrites_at(&self.knob, &rest[..bars.min(rest.len())]) {
            Ok(counts) => self.counts.extend(counts),
            Err(_) => (self.values, self.counts) = Default::default(),
        }
    }
}

/// The stops of a knob round its value.
fn stops(state: &KnobState) -> Vec<Value> {
    let onward = |from: Value, up: bool| {
        std::iter::successors(Some(from), move |&value| {
            Some(state.knob.turn(value, up)).filter(|&next| next != value && next != from)
        })
    };
    let lowest = onward(state.value, false).take(MOST_BARS / 2 + 4).last().unwrap_or(state.value);
    onward(lowest, true).take(MOST_BARS).collect()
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
            let is_gradual = self.counts_between_keys && world.document.source().text().len() > MOST_BYTES_AT_ONCE;
            let chart = self.chart.insert(Chart { values: stops(&state), knob: state.name, counts: Vec::new(), world });
            if !is_gradual {
                chart.count(MOST_BARS);
            }
        }
    }

    pub fn is_counting(&self) -> bool {
        self.chart.as_ref().is_some_and(|chart| !chart.is_whole())
    }

    /// Adds a bar to the chart, if it lacks any.
    pub fn count_on(&mut self) -> bool {
        self.chart.as_mut().filter(|chart| !chart.is_whole()).map(|chart| chart.count(1)).is_some()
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
        if set.is_some_and(|set| self.act(set)) && self.stepper().entries.flipped() > 0 {
            self.act_and_settle(Action::Filter("flipped".into()));
        }
    }
}

//! The sweep of the chosen knob over the whole input.

use super::app::App;
use super::commands::{Dial, dials};
use crate::model::{KnobState, Value};
use crate::session::{Action, View, World};

/// On a longer input the whole sweep would hold up a key.
const MOST_BYTES_AT_ONCE: usize = 128 << 10;

/// A key waits for at most one such part of a bar.
const PARTS_OF_A_BAR: usize = 8;

pub struct Chart {
    pub knob: String,
    pub values: Vec<Value>,
    /// The rewrites at each value, as far as they have been counted.
    pub counts: Vec<usize>,
    /// What it was made for, less the knob itself.
    world: World,
    functions: Vec<usize>,
    /// For the next bar: how many functions have been counted, and their rewrites.
    begun: (usize, usize),
}

impl Chart {
    pub fn is_whole(&self) -> bool {
        self.counts.len() == self.values.len()
    }

    fn new(state: KnobState, world: World) -> Self {
        let functions = world.scope.functions(&world.document).unwrap_or_default();
        Self { values: state.stops(), knob: state.name, counts: Vec::new(), world, functions, begun: (0, 0) }
    }

    fn give_up(&mut self) {
        (self.values, self.counts) = Default::default();
    }

    fn count_all(&mut self) {
        match self.world.rewrites_at(&self.functions, &self.knob, &self.values) {
            Ok(counts) => self.counts = counts,
            Err(_) => self.give_up(),
        }
    }

    /// Whether there is more to show.
    fn count_a_part(&mut self) -> bool {
        let ((start, rewrites), all) = (self.begun, self.functions.len());
        let (end, value) = (all.min(start + all.div_ceil(PARTS_OF_A_BAR)), self.values[self.counts.len()]);
        self.begun = (0, 0);
        match self.world.rewrites_at(&self.functions[start..end], &self.knob, &[value]) {
            Ok(more) if end < all => self.begun = (end, rewrites + more[0]),
            Ok(more) => self.counts.push(rewrites + more[0]),
            Err(_) => self.give_up(),
        }
        self.begun.0 == 0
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
            let is_gradual = self.counts_between_keys && world.document.source().text().len() > MOST_BYTES_AT_ONCE;
            let chart = self.chart.insert(Chart::new(state, world));
            if !is_gradual {
                chart.count_all();
            }
        }
    }

    pub fn is_counting(&self) -> bool {
        self.chart.as_ref().is_some_and(|chart| !chart.is_whole())
    }

    /// Goes on with the chart, if it lacks any bars. True if it must be drawn again.
    pub fn count_on(&mut self) -> bool {
        self.chart.as_mut().filter(|chart| !chart.is_whole()).is_some_and(Chart::count_a_part)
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

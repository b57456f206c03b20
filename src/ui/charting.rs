//! Keeping the chart in step with the chosen knob, and moving on it.

use std::sync::Arc;

use super::app::App;
use super::state::{Chart, Control, controls};
use crate::engine::Scenario;
use crate::model::KnobState;
use crate::session::{Action, View};

impl App {
    /// The chosen knob, or else the first.
    pub(super) fn charted(&self) -> Option<KnobState> {
        let knob = |control| if let Control::Knob(state) = control { Some(state) } else { None };
        knob(self.control()).or_else(|| controls(self.session()).into_iter().find_map(knob))
    }

    pub(super) fn chart(&self) -> Option<&Chart> {
        self.workspace.derived.chart.as_deref()
    }

    pub(super) fn update_chart(&mut self) {
        let (View::Sweep, Some(state)) = (self.session().view, self.charted()) else {
            return self.workspace.derived.chart = None;
        };
        let mut scenario = Scenario::clone(&self.session().scenario);
        scenario.settings.knobs.remove(&state.name);
        if self.chart().is_none_or(|chart| chart.knob != state.name || !chart.scenario.decides_like(&scenario)) {
            let chart = Chart::new(&self.session().values_of(&state), scenario);
            if !self.hands_out_tasks(self.session()) {
                chart.count(chart.values.len());
            }
            self.workspace.derived.chart = Some(Arc::new(chart));
        }
    }

    /// The bar of the knob's value as it stands.
    pub(super) fn current_bar(&self) -> Option<usize> {
        let now = self.charted()?.value.to_string();
        self.chart()?.values.iter().position(|value| value.to_string() == now)
    }

    pub(super) fn move_on_chart(&mut self, by: isize) {
        self.update_chart();
        self.open_bar(self.current_bar().map_or(0, |at| at.saturating_add_signed(by)));
    }

    /// Sets the knob, and lists the decisions that flip on the way there.
    pub(super) fn open_bar(&mut self, at: usize) {
        let set = self.chart().and_then(|chart| Some(Action::set(&chart.knob, chart.values.get(at)?)));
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

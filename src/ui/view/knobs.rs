//! The knobs that bear on the current decision, as sliders.

use ratatui::layout::Rect;

use super::canvas::{Canvas, Spans, padded, row, spread, width_of};
use crate::model::{KnobState, NEWEST_RELEASE, OLDEST_RELEASE, Value};
use crate::ui::state::{Control, Pane, Target, controls};
use crate::ui::theme::Role;

const SHORTEST_TRACK: usize = 10;
const LONGEST_TRACK: usize = 32;
const SWITCH_TRACK: usize = 3;

/// Values share a column, so that the tracks line up.
const VALUE_COLUMNS: usize = 6;

/// A count's track runs at least this far.
const LEAST_RANGE: f64 = 8.0;

/// What there is to show of a control.
struct Reading {
    name: String,
    value: String,
    /// The user has set it.
    is_set: bool,
    /// How far along its track it stands, and where the verdict flips, from 0 to 1. None for a control with no track.
    shares: Option<(f64, Option<f64>)>,
    longest_track: usize,
    help: String,
}

/// A row of the pane.
struct KnobRow {
    control: usize,
    spans: Spans,
    /// The columns of its track's start, its thumb and its end.
    track: Option<[usize; 3]>,
}

fn spelt(value: Value) -> String {
    match value {
        Value::Probability(ratio) => ratio.probability().to_string(),
        value => value.to_string(),
    }
}

impl Canvas<'_> {
    pub fn knob_rows(&self, width: u16) -> u16 {
        self.all_knob_rows(width.saturating_sub(4)).len().min(100) as u16
    }

    pub fn knobs(&mut self, area: Rect) {
        let inner = self.pane(area, Pane::Knobs, "Knobs", "");
        let rows = self.all_knob_rows(padded(inner).width);
        let chosen = self.chosen_control();
        let first = rows.iter().position(|row| row.control == chosen).unwrap_or(0);
        let end = rows.iter().rposition(|row| row.control == chosen).unwrap_or(0) + 1;
        let top = (end + 1).min(rows.len()).saturating_sub(inner.height.into()).min(first);
        self.scrollbar(inner, top, rows.len());
        self.put_knob_rows(padded(inner), rows.into_iter().skip(top));
    }

    /// As many of its rows as fit whole.
    pub fn chosen_knob(&mut self, area: Rect) {
        let chosen = self.chosen_control();
        let reading = self.reading(&controls(self.app.session())[chosen]);
        let mut rows = self.slider(chosen, &reading, area.width.into(), 0);
        let help = self.help_rows(chosen, &reading, area.width);
        if rows.len() + help.len() <= area.height.into() {
            rows.extend(help);
        }
        self.put_knob_rows(area, rows.into_iter());
    }

    /// In a replay, that is the first which the session has turned.
    fn chosen_control(&self) -> usize {
        let controls = controls(self.app.session());
        let turned = || controls.iter().position(|control| self.reading(control).is_set).unwrap_or(0);
        if self.app.workspace.is_replaying() { turned() } else { self.app.workspace.knob.min(controls.len() - 1) }
    }

    fn put_knob_rows(&mut self, area: Rect, rows: impl Iterator<Item = KnobRow>) {
        for (index, KnobRow { control, spans, track }) in rows.take(area.height.into()).enumerate() {
            let place = row(area, index);
            self.put(place, spans);
            self.targets.push((place, Target::Knob(control)));
            if let Some([start, thumb, end]) = track {
                let part =
                    |from: usize, to: usize| Rect { x: place.x + from as u16, width: (to - from) as u16, ..place };
                self.targets.push((part(start, thumb), Target::TurnKnob(control, false)));
                self.targets.push((part(thumb + 1, end), Target::TurnKnob(control, true)));
            }
            if control == self.app.workspace.knob && self.is_active(Pane::Knobs) {
                self.highlight(place);
            }
        }
    }

    fn all_knob_rows(&self, columns: u16) -> Vec<KnobRow> {
        let readings: Vec<_> = controls(self.app.session()).iter().map(|control| self.reading(control)).collect();
        let room = usize::from(columns).saturating_sub(SHORTEST_TRACK + VALUE_COLUMNS + 4);
        let names =
            readings.iter().map(|reading| reading.name.len()).filter(|&length| length <= room).max().unwrap_or(0);
        let chosen = self.chosen_control();
        let mut rows = Vec::new();
        for (control, reading) in readings.iter().enumerate() {
            rows.extend(self.slider(control, reading, columns.into(), names));
            if control == chosen {
                rows.extend(self.help_rows(control, reading, columns));
            }
        }
        rows
    }

    fn help_rows(&self, control: usize, reading: &Reading, columns: u16) -> Vec<KnobRow> {
        let lines = self.hanging(self.dim("  "), Role::Dim, &reading.help, columns);
        lines.into_iter().map(|spans| KnobRow { control, spans, track: None }).collect()
    }

    /// A name is never cut: one that leaves no room for the track gets a row of its own.
    fn slider(&self, control: usize, reading: &Reading, columns: usize, name_columns: usize) -> Vec<KnobRow> {
        let look = self.look;
        let is_chosen = control == self.chosen_control();
        let mut name = vec![
            look.bold(Role::Accent, if is_chosen { "▸ " } else { "  " }),
            look.span(Role::Text, format!("{:name_columns$} ", reading.name)),
        ];
        let value =
            format!(" {:>VALUE_COLUMNS$}", format!("{}{}", if reading.is_set { "*" } else { "" }, reading.value));
        let value = if reading.is_set { look.bold(Role::Accent, value) } else { look.span(Role::Number, value) };
        let mut rows = Vec::new();
        let needed = value.width() + reading.longest_track.min(SHORTEST_TRACK);
        if width_of(&name) + needed > columns {
            let lines = self.hanging(name[..1].to_vec(), Role::Text, &reading.name, columns as u16);
            rows.extend(lines.into_iter().map(|spans| KnobRow { control, spans, track: None }));
            name = self.dim("  ");
        }
        let length = columns.saturating_sub(width_of(&name) + value.width()).min(reading.longest_track);
        let mut right = Vec::new();
        let mut track = None;
        if length > 1
            && let Some((share, flip)) = reading.shares
        {
            let cell = |share: f64| (share.clamp(0.0, 1.0) * (length - 1) as f64).round() as usize;
            let thumb = cell(share);
            // The flip is never under the thumb, however near it is.
            let flip = flip.map(|flip| {
                if flip > share { cell(flip).max(thumb + 1) } else { cell(flip).min(thumb.saturating_sub(1)) }
            });
            right.extend((0..length).map(|x| match x {
                _ if x == thumb => look.bold(Role::Accent, "●"),
                _ if Some(x) == flip => look.bold(Role::Keep, "┃"),
                _ if x < thumb => look.span(Role::Accent, "━"),
                _ => look.span(Role::Border, "─"),
            }));
            let start = columns - value.width() - length;
            track = Some([start, start + thumb, start + length]);
        }
        right.push(value);
        rows.push(KnobRow { control, spans: spread(name, right, columns), track });
        rows
    }

    fn reading(&self, control: &Control) -> Reading {
        let session = self.app.session();
        let settings = &session.scenario.settings;
        match (control, session.focus.as_ref().map(|focus| &focus.result.decision)) {
            (Control::Knob(state), _) => self.reading_of_knob(state),
            (Control::Model, Some(decision)) => Reading {
                name: "model".into(),
                value: decision.model.name.into(),
                is_set: settings.models.contains_key(decision.pass.name),
                shares: None,
                longest_track: 0,
                help: format!("{}.", decision.model.summary),
            },
            _ => Reading {
                name: "llvm".into(),
                value: settings.release.to_string(),
                is_set: false,
                shares: Some((
                    f64::from(settings.release - OLDEST_RELEASE) / f64::from(NEWEST_RELEASE - OLDEST_RELEASE),
                    None,
                )),
                longest_track: LONGEST_TRACK,
                help: "the release whose rules and tables decide.".into(),
            },
        }
    }

    fn reading_of_knob(&self, state: &KnobState) -> Reading {
        let session = self.app.session();
        let settings = &session.scenario.settings;
        let flip = session.focus.as_ref().and_then(|focus| focus.flip.as_ref());
        let flip = flip.filter(|flip| flip.name == state.name && !self.mask.hides_flip()).map(|flip| flip.value);
        let largest = flip.map_or(0.0, Value::magnitude).max(state.value.magnitude());
        // The range doubles when it is outgrown, so that the thumb moves as the knob turns.
        let range = match state.value {
            Value::Count(_) => (largest * 1.25).max(LEAST_RANGE).log2().ceil().exp2(),
            _ => 1.0,
        };
        let mut help = state.knob.help.to_string();
        help.extend(flip.map(|flip| format!("; flips at {}", spelt(flip))));
        if state.knob.is_what_if_in(settings.release) {
            help += &format!(". A what-if: LLVM {} has no flag or hint for it", settings.release);
        }
        Reading {
            name: state.name.clone(),
            value: spelt(state.value),
            is_set: settings.knobs.contains_key(&state.name),
            shares: Some((state.value.magnitude() / range, flip.map(|flip| flip.magnitude() / range))),
            longest_track: if matches!(state.value, Value::Switch(_)) { SWITCH_TRACK } else { LONGEST_TRACK },
            help: help + ".",
        }
    }
}

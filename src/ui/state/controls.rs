//! The knobs and tabs that apply to a session.

use crate::model::KnobState;
use crate::session::{Session, View};

/// A row of the knob pane.
#[derive(Clone)]
pub enum Control {
    Knob(KnobState),
    Model,
    Release,
}

pub fn controls(session: &Session) -> Vec<Control> {
    let Some(focus) = &session.focus else { return vec![Control::Release] };
    let (members, knobs): (Vec<_>, Vec<_>) = focus.walk.knobs.iter().cloned().partition(|at| at.knob.members.is_some());
    let (knobs, members) = (knobs.into_iter().map(Control::Knob), members.into_iter().map(Control::Knob));
    knobs.chain([Control::Model, Control::Release]).chain(members).collect()
}

/// The views that have a tab.
pub fn tabs(session: &Session) -> Vec<View> {
    let applies = |view: &View| match view {
        _ if *view == session.view => true,
        View::Assembly => session.is_on_source(),
        View::Lanes => session.focus.as_ref().is_some_and(|focus| focus.walk.lanes.is_some()),
        _ => true,
    };
    View::ALL.into_iter().filter(applies).collect()
}

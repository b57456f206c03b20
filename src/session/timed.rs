//! The change on the screen that can be timed, and what timing it gave.

use super::Session;
use crate::model::Timing;
use crate::render::advice_view::RemedyView;

#[derive(Clone)]
pub struct TimedChange {
    /// A recording keeps the timing under this, so its spelling never changes.
    pub key: String,
    /// None for the user's own knobs, vetoes, forces and flags.
    pub remedy: Option<RemedyView>,
}

impl TimedChange {
    /// The remedy that is shown, or else the user's own.
    pub fn of(session: &Session) -> Self {
        if let (Some(remedy), Some(branch)) = (session.remedy(), session.open_branch()) {
            return Self { key: format!("remedy {} {}", branch.id.index(), remedy.name), remedy: Some(remedy.clone()) };
        }
        let scenario = &session.scenario;
        let knobs = scenario.settings.knobs.iter().map(|(name, value)| format!(" {name}={value}"));
        let choices = scenario.choices.by_id.iter().map(|(id, choice)| format!(" {} {id}", choice.word()));
        let rest = if scenario.choices.veto_the_rest { " veto all" } else { "" };
        Self { key: format!("own{}{rest}", knobs.chain(choices).collect::<String>()), remedy: None }
    }

    pub fn timing(&self, session: &Session) -> Option<Timing> {
        session.compiled().timings.get(&self.key).copied()
    }
}

//! What the stages of a large function said under the last few settings, so that a key need not ask them all again.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use super::superseded::StageDecision;
use crate::model::Settings;

/// A function with fewer decisions is judged again in no time.
const FEWEST_WORTH_KEEPING: usize = 500;

const MOST_KEPT: usize = 6;

struct Kept {
    function: usize,
    settings: Settings,
    all: Arc<[StageDecision]>,
}

#[derive(Default)]
pub struct Recent(Mutex<VecDeque<Kept>>);

impl Recent {
    pub fn find(&self, function: usize, settings: &Settings) -> Option<Arc<[StageDecision]>> {
        let kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        kept.iter().find(|kept| kept.function == function && kept.settings == *settings).map(|kept| kept.all.clone())
    }

    pub fn keep(&self, function: usize, settings: &Settings, all: Vec<StageDecision>) -> Arc<[StageDecision]> {
        let all: Arc<[StageDecision]> = all.into();
        if all.len() >= FEWEST_WORTH_KEEPING {
            let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            kept.push_front(Kept { function, settings: settings.clone(), all: all.clone() });
            kept.truncate(MOST_KEPT);
        }
        all
    }
}

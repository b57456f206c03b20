//! The settings under which a function has no site at all. Most have none, and a turn need not run them again.

use std::cell::RefCell;
use std::sync::{Mutex, PoisonError};

use smallvec::SmallVec;

use crate::model::{Settings, Value};

/// Enough to go back and forth between a few models or releases.
const MOST_KEPT: usize = 4;

/// The knobs that a run has looked at. It is the only way to them in this stage.
#[derive(Default)]
pub struct Readings(RefCell<SmallVec<[Reading; 2]>>);

type Reading = (&'static str, Option<Value>);

impl Readings {
    pub fn read(&self, settings: &Settings, knob: &'static str) -> Option<Value> {
        let (value, mut known) = (settings.knobs.get(knob).copied(), self.0.borrow_mut());
        if known.iter().all(|(name, _)| !std::ptr::eq(*name, knob)) {
            known.push((knob, value));
        }
        value
    }
}

/// For each run that found no site: its settings less their knobs, and the knobs that it read.
#[derive(Default)]
pub struct Barren(Mutex<Vec<(Settings, Readings)>>);

impl Barren {
    pub fn holds_for(&self, settings: &Settings) -> bool {
        let Settings { release, models, mcpu, knobs, measured, pins_vetoes: _ } = settings;
        self.0.lock().unwrap_or_else(PoisonError::into_inner).iter().any(|(then, readings)| {
            (&then.release, &then.models, &then.mcpu, &then.measured) == (release, models, mcpu, measured)
                && readings.0.borrow().iter().all(|(name, value)| knobs.get(*name) == value.as_ref())
        })
    }

    pub fn note(&self, settings: &Settings, readings: Readings) {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        kept.truncate(MOST_KEPT - 1);
        kept.reserve_exact(1);
        kept.insert(0, (Settings { knobs: Default::default(), ..settings.clone() }, readings));
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::{Choices, Document, set_knob};
    use crate::model::Settings;
    use crate::passes::two_entry_phi::PASS;
    use crate::text::Source;

    /// Its arms are a site only where they may be hoisted whole.
    const TWINS: &str = "define void @f(i1 %c, ptr %p) {\n  br i1 %c, label %a, label %b\n\
        a:\n  store i32 1, ptr %p\n  unreachable\nb:\n  store i32 1, ptr %p\n  unreachable\n}\n\
        define void @g(i1 %c, ptr %p) {\n  br i1 %c, label %a, label %b\n\
        a:\n  store i32 1, ptr %p\n  br label %j\nb:\n  store i32 1, ptr %p\n  br label %j\nj:\n  ret void\n}\n";

    #[test]
    fn earlier_settings_leave_no_trace() {
        let open = || Document::open(Source::new("a.ll", TWINS).into(), None).unwrap();
        let (document, choices, mut random) = (open(), Choices::default(), fastrand::Rng::with_seed(1));
        let (all, mut settings, mut barren_runs) = (document.all_functions(), Settings::default(), 0);
        for _ in 0..400 {
            match random.u8(..5) {
                0 => settings.release = random.u8(10..=13),
                1 => drop(settings.models.insert(PASS.name, random.choice(PASS.models).unwrap())),
                2 => set_knob(&mut settings, "hoist-common-insts", &random.bool().to_string()).unwrap(),
                3 => set_knob(&mut settings, "phi-node-folding-threshold", &random.u8(..4).to_string()).unwrap(),
                _ => (settings.models, settings.knobs) = Default::default(),
            }
            let fresh = open().rulings(&all, &settings, &choices).unwrap();
            barren_runs += usize::from(fresh.is_empty());
            assert_eq!(document.rulings(&all, &settings, &choices).unwrap(), fresh, "{settings:?}");
        }
        assert!((50..350).contains(&barren_runs), "{barren_runs}");
    }
}

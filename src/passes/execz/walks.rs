//! What the walks of a function's regions found. Most knobs move only the budget, and so need no new walk;
//! a latency needs one only where nothing blocks the rewrite.

use std::sync::{Arc, Mutex, PoisonError};

use super::judge::Findings;
use super::rule::Pricing;

/// The present one, and the one that an undo or a comparison goes back to.
const MOST_KEPT: usize = 2;

/// For each pricing, the findings of every branch. The one that was last used comes first.
#[derive(Default)]
pub struct Walks(Mutex<Vec<Walked>>);

type Walked = (Pricing, Arc<[Findings]>);

impl Walks {
    pub fn get(&self, pricing: Pricing, walk: impl FnOnce() -> Arc<[Findings]>) -> Arc<[Findings]> {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let found = kept.iter().position(|(own, _)| *own == pricing).map_or_else(walk, |at| kept.remove(at).1);
        kept.truncate(MOST_KEPT - 1);
        kept.insert(0, (pricing, found.clone()));
        found
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::{Choices, Document, set_knob};
    use crate::model::Settings;
    use crate::passes::execz::PASS;
    use crate::text::Source;

    #[test]
    fn earlier_settings_leave_no_trace() {
        let regions = ["S_NOP 0", "S_WAITCNT 0", "$vgpr2 = IMPLICIT_DEF", "$vgpr0_vgpr1 = V_RCP_F64_e32 $vgpr0_vgpr1"];
        let function = |(at, code): (usize, &&str)| {
            let code = format!("    {code}\n").repeat(13);
            format!(
                "---\nname: f{at}\nbody: |\n  bb.0:\n    S_CBRANCH_EXECZ %bb.2, implicit $exec\n  bb.1:\n{code}  bb.2:\n    S_ENDPGM 0\n...\n"
            )
        };
        let text: String = regions.iter().enumerate().map(function).collect();
        let open = || Document::open(Source::new("a.mir", &text).into(), None).unwrap();
        let (document, choices, mut random) = (open(), Choices::default(), fastrand::Rng::with_seed(1));
        let (all, mut settings) = (document.all_functions(), Settings::default());
        for _ in 0..400 {
            match random.u8(..6) {
                0 => settings.release = random.u8(16..=22),
                1 => settings.mcpu = random.choice(["gfx900", "gfx90a", "gfx1100"]).map(Into::into),
                2 => drop(settings.models.insert(PASS.name, random.choice(PASS.models).unwrap())),
                3 => set_knob(&mut settings, "latency.S_NOP", &random.u8(..4).to_string()).unwrap(),
                4 => set_knob(&mut settings, "branch-cost", &random.u8(..20).to_string()).unwrap(),
                _ => (settings.models, settings.knobs) = Default::default(),
            }
            let fresh = open().judge_once(&all, &settings, &choices, |ruling, _| ruling.clone());
            assert_eq!(document.rulings(&all, &settings, &choices).unwrap(), fresh.unwrap(), "{settings:?}");
        }
    }
}

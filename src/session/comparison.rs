//! One decision under every release, and its walk under one other release or model.

use rayon::prelude::*;

use super::Focus;
use crate::model::{NEWEST_RELEASE, OLDEST_RELEASE, Release, Verdict};

pub struct Comparison {
    /// Its verdict in each release that has its pass; None where it is no candidate.
    pub by_release: Vec<(Release, Option<Verdict>)>,
    pub rival: String,
    /// None where it is no candidate under the rival.
    pub other: Option<Focus>,
}

impl Focus {
    /// Unless a rival is `named`, that is the newest release that disagrees, or else the newest with another model.
    pub fn compare(&self, named: Option<&str>) -> Comparison {
        let decision = &self.result.decision;
        let releases = (OLDEST_RELEASE..=NEWEST_RELEASE).into_par_iter();
        let shipped = releases.filter(|&release| decision.pass.shipped_in(release).is_some());
        let by_release: Vec<_> = shipped.map(|release| (release, self.verdict_in(release))).collect();
        let known = || {
            by_release.iter().rev().filter(|(_, verdict)| verdict.is_some_and(|verdict| verdict != Verdict::Unknown))
        };
        let differing = known()
            .find(|(_, verdict)| *verdict != Some(decision.verdict))
            .or_else(|| known().find(|(release, _)| decision.pass.shipped_in(*release) != Some(decision.model)))
            .or(by_release.first());
        let rival = named.map(String::from).or(differing.map(|(release, _)| release.to_string())).unwrap_or_default();
        let other = self.scenario.under(&rival).ok().and_then(|scenario| Focus::new(&scenario, &self.id).ok()?);
        Comparison { by_release, rival, other }
    }

    fn verdict_in(&self, release: Release) -> Option<Verdict> {
        let scenario = self.scenario.under(&release.to_string()).ok()?;
        let (result, ()) =
            scenario.document.inspect(&self.id, &scenario.settings, &scenario.choices, |_| ()).ok()??;
        Some(result.decision.verdict)
    }
}

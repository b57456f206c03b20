//! One decision under every release, and its walk under one other release or model.

use rayon::prelude::*;

use super::Focus;
use crate::model::{NEWEST_RELEASE, OLDEST_RELEASE, Release, Verdict};
use crate::text::Diagnostic;

pub struct Comparison {
    /// Its verdict in each release that has its pass; None where it is no candidate.
    pub by_release: Vec<(Release, Option<Verdict>)>,
    pub rival: String,
    /// None where it is no candidate under the rival.
    pub other: Option<Focus>,
}

impl Focus {
    /// Unless a rival is `named`, that is the newest release that disagrees, or else the newest with another model.
    pub fn compare(&self, named: Option<&str>) -> Result<Comparison, Diagnostic> {
        let decision = &self.result.decision;
        let releases = (OLDEST_RELEASE..=NEWEST_RELEASE).into_par_iter();
        let shipped = releases.filter(|&release| decision.pass.shipped_in(release).is_some());
        let verdicts = shipped.map(|release| Ok((release, self.verdict_in(release)?)));
        let by_release = verdicts.collect::<Result<Vec<_>, Diagnostic>>()?;
        let known = || {
            by_release.iter().rev().filter(|(_, verdict)| verdict.is_some_and(|verdict| verdict != Verdict::Unknown))
        };
        let differing = known()
            .find(|(_, verdict)| *verdict != Some(decision.verdict))
            .or_else(|| known().find(|(release, _)| decision.pass.shipped_in(*release) != Some(decision.model)))
            .or(by_release.first());
        let rival = named.map(String::from).or(differing.map(|(release, _)| release.to_string())).unwrap_or_default();
        let other = Focus::new(&self.scenario.under(&rival)?, &self.id)?;
        Ok(Comparison { by_release, rival, other })
    }

    fn verdict_in(&self, release: Release) -> Result<Option<Verdict>, Diagnostic> {
        let scenario = self.scenario.under(&release.to_string())?;
        let found = scenario.document.inspect(&self.id, &scenario.settings, &scenario.choices, |_| ())?;
        Ok(found.map(|(result, ())| result.decision.verdict))
    }
}

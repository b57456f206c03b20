//! The current decision, explained.

use std::sync::OnceLock;

use rayon::prelude::*;

use super::World;
use crate::engine::Ruling;
use crate::model::{
    Candidate, DecisionId, Flip, Listing, NEWEST_RELEASE, OLDEST_RELEASE, Release, Scene, Verdict, Walk,
};
use crate::text::Diagnostic;

pub struct Focus {
    pub id: DecisionId,
    pub ruling: Ruling,
    pub reason: String,
    pub flip: Option<Flip>,
    pub forbidden_by: Option<String>,
    pub walk: Walk,
    pub scene: Scene,
    world: World,
    // Only some views want these, and they take a while in a long function.
    rewritten: OnceLock<Option<Listing>>,
    by_release: OnceLock<Vec<(Release, Option<Verdict>)>>,
}

impl World {
    pub fn explain(&self, id: &DecisionId) -> Result<Option<Focus>, Diagnostic> {
        let found = self.document.inspect(id, &self.settings, &self.choices, |at| {
            (at.reason(), at.flip(), at.forbidden_by(), at.walk(usize::MAX), at.scene())
        })?;
        Ok(found.map(|(ruling, (reason, flip, forbidden_by, walk, scene))| Focus {
            id: id.clone(),
            ruling,
            reason,
            flip,
            forbidden_by,
            walk,
            scene: self.with_source(scene),
            world: self.clone(),
            rewritten: OnceLock::new(),
            by_release: OnceLock::new(),
        }))
    }

    /// Only where the branch itself has a source line, so that an input with none costs nothing.
    fn with_source(&self, scene: Scene) -> Scene {
        let branch = scene.arcs.first().and_then(|(key, _)| scene.before.rows[scene.before.row_of(*key)?].line);
        if branch.is_none_or(|line| self.document.quote(line).is_none()) {
            return scene;
        }
        Scene { before: self.quoted(&scene.before).into(), ..scene }
    }

    fn quoted(&self, listing: &Listing) -> Listing {
        listing.with_source(true, |line| self.document.quote(line))
    }
}

impl Focus {
    /// The function as the rewrite would leave it; None where that is not legal.
    pub fn rewritten(&self) -> Option<&Listing> {
        let World { document, settings, choices, .. } = &self.world;
        let ask = || document.inspect(&self.id, settings, choices, |at| at.rewritten()).ok()??.1;
        self.rewritten.get_or_init(ask).as_ref()
    }

    /// Its verdict in each release that has its pass; None where it is no candidate.
    pub fn by_release(&self) -> &[(Release, Option<Verdict>)] {
        let verdict = |release: Release| {
            let World { document, settings, choices, .. } = self.world.under(&release.to_string()).ok()?;
            let verdict = |ruling: &Ruling, _: &dyn Candidate| {
                document.is_called(ruling, &self.id).then_some(ruling.decision.verdict)
            };
            document
                .judge_once(&[self.ruling.function], &settings, &choices, verdict)
                .ok()?
                .into_iter()
                .flatten()
                .next()
        };
        self.by_release.get_or_init(|| {
            let releases = (OLDEST_RELEASE..=NEWEST_RELEASE).into_par_iter();
            let shipped = releases.filter(|&release| self.ruling.decision.pass.shipped_in(release).is_some());
            shipped.map(|release| (release, verdict(release))).collect()
        })
    }
}

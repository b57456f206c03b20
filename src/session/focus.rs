//! The current decision, explained.

use std::sync::Arc;

use super::World;
use crate::engine::Ruling;
use crate::model::{DecisionId, Flip, Listing, Scene, Walk};
use crate::text::Diagnostic;

pub struct Focus {
    pub id: DecisionId,
    pub ruling: Ruling,
    pub reason: String,
    pub flip: Option<Flip>,
    pub forbidden_by: Option<String>,
    pub walk: Walk,
    pub scene: Scene,
    pub(super) world: World,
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
        }))
    }

    /// Only where the branch itself has a source line, so that an input with none costs nothing.
    fn with_source(&self, scene: Scene) -> Scene {
        let branch = scene.arcs.first().and_then(|(key, _)| scene.before.rows[scene.before.row_of(*key)?].line);
        if branch.is_none_or(|line| self.document.quote(line).is_none()) {
            return scene;
        }
        let place = |line: u32| self.document.program().source_line(line);
        let before = Arc::unwrap_or_clone(scene.before);
        Scene { before: before.with_source(true, place, |place| Some(self.document.text_at(place))).into(), ..scene }
    }
}

impl Focus {
    pub(super) fn is_of(&self, world: &World) -> bool {
        self.world.decides_like(world) && self.world.choices == world.choices
    }

    /// Whatever the settings and the choices.
    pub fn is_about_the_same_as(&self, other: &Self) -> bool {
        self.id == other.id && self.world.has_same_input(&other.world)
    }

    /// The function as the rewrite would leave it; None where that is not legal.
    pub fn rewritten(&self) -> Option<Listing> {
        let World { document, settings, choices, .. } = &self.world;
        document.inspect(&self.id, settings, choices, |at| at.rewritten()).ok()??.1
    }
}

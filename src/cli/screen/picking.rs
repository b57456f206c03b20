//! Going from one file of a project to another.

use std::path::Path;

use rayon::prelude::*;

use super::{Journal, OpenFile, Origin, Screen, Watch};
use crate::driver::{CompileJob, read_code};
use crate::project::{self, name_of};
use crate::session::Session;
use crate::syntax::Language;
use crate::syntax::source::SourceFile;
use crate::text::Diagnostic;
use crate::ui::ProjectItem;

/// Every file of the project, and then every function. No compiler is run.
pub fn places_in(jobs: &[CompileJob]) -> Vec<ProjectItem> {
    let in_unit = |(unit, job): (usize, &CompileJob)| {
        let files = job.request.unit.as_ref().map_or_else(|| vec![job.path.clone()], |unit| unit.files());
        let places = |file: &Path| {
            let place = |function| ProjectItem { unit, path: name_of(file), function };
            [None].into_iter().chain(functions_in(file).into_iter().map(Some)).map(place).collect::<Vec<_>>()
        };
        files.iter().flat_map(|file| places(file)).collect::<Vec<_>>()
    };
    let mut places: Vec<_> = jobs.par_iter().enumerate().flat_map_iter(in_unit).collect();
    places.sort_by_key(|place| place.function.is_some());
    places
}

/// A file that cannot be read is still listed, and says what is wrong when it is picked.
fn functions_in(file: &Path) -> Vec<(String, u32)> {
    let source = Language::of(file).and_then(|_| project::read(file).ok());
    source.map(|source| SourceFile::by_its_name(source.into()).functions()).unwrap_or_default()
}

impl Screen {
    pub(super) fn open_elsewhere(&mut self, place: &ProjectItem) -> Result<(), Diagnostic> {
        let (Some(workers), Some(job)) = (&mut self.workers, self.project.get(place.unit)) else { return Ok(()) };
        let path = Path::new(&place.path);
        let mut request = job.request.clone();
        request.unit = request.unit.map(|unit| unit.about(path));
        workers.open(place.clone(), read_code(path, &request)?.into(), request);
        self.app.mention(format!("Opening {}…", place.path));
        Ok(())
    }

    pub(super) fn arrive(&mut self, place: &ProjectItem, origin: Origin, session: Session) -> Result<(), Diagnostic> {
        self.leave_input()?;
        let watch = Watch::new(Path::new(&place.path));
        let journal = Journal::new(&watch.as_ref().map(Watch::identity).unwrap_or_default());
        self.file = OpenFile::new(place.path.clone().into(), journal, watch);
        self.file.journal.options = self.options.saved();
        self.app.start_over(session);
        if let Some((_, line)) = place.function {
            self.app.browse_to(&place.path, line);
        }
        self.workers.iter_mut().for_each(|workers| workers.adopt(origin.clone()));
        if let Some(unfinished) = self.file.journal.unfinished() {
            self.app.offer_to_resume(unfinished.steps.len());
        }
        Ok(())
    }
}

//! The compiler's work behind the live stepper, done on other threads so that keys never wait.

use std::sync::Arc;
use std::thread::JoinHandle;

use super::arguments::Options;
use super::input::Input;
use super::{advice, finish, verify};
use crate::session::{Stepper, World};
use crate::text::Diagnostic;
use crate::toolchain::{Cancel, ToolchainChoice};
use crate::ui::Finding;

/// One kind of work. Starting it again cancels what it was doing.
#[derive(Default)]
struct Job(Cancel, Vec<JoinHandle<()>>);

impl Job {
    fn start(&mut self, work: impl FnOnce(&Cancel) + Send + 'static) {
        std::mem::take(&mut self.0).cancel();
        let cancel = self.0.clone();
        self.1.retain(|thread| !thread.is_finished());
        self.1.push(std::thread::spawn(move || work(&cancel)));
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.0.cancel();
        self.1.drain(..).for_each(|thread| drop(thread.join()));
    }
}

pub struct Helper {
    pub input: Input,
    pub options: Options,
    tell: Arc<dyn Fn(Finding) + Send + Sync>,
    checked: Option<Arc<World>>,
    advised: String,
    jobs: [Job; 3],
}

impl Helper {
    pub fn new(input: Input, options: Options, tell: impl Fn(Finding) + Send + Sync + 'static) -> Self {
        Self { input, options, tell: Arc::new(tell), checked: None, advised: String::new(), jobs: Default::default() }
    }

    /// Starts what the state on the screen calls for.
    pub fn follow(&mut self, stepper: &Stepper) {
        let (world, choice) = (stepper.world.clone(), self.options.toolchain());
        if choice == ToolchainChoice::None {
            return;
        }
        if self.checked.as_ref().is_none_or(|checked| !checked.decides_like(&world)) {
            self.checked = Some(world.clone());
            let (tell, world) = (self.tell.clone(), world.clone());
            self.jobs[0].start(move |cancel| {
                // A knob that is being turned should not start a compiler at each notch.
                (0..15)
                    .take_while(|_| !cancel.is_cancelled())
                    .for_each(|_| std::thread::sleep(std::time::Duration::from_millis(10)));
                let tried = Input::from_world(&world)
                    .ok()
                    .filter(|_| !cancel.is_cancelled())
                    .map(|input| verify::try_on_compiler(&input, &choice, cancel));
                if let Some(Ok(trial)) = tried {
                    let verdicts = trial
                        .outcomes
                        .iter()
                        .filter_map(|(ruling, real)| Some((world.document.id(ruling), (*real)?)))
                        .collect();
                    tell(Finding::Trial { world, compiler: trial.compiler, verdicts });
                }
            });
        }
        let is_as_compiled = self.input.compiler.is_some() && world.decides_like(&self.input.world());
        if let Some(focus) = stepper.focus.clone().filter(|focus| is_as_compiled && focus.id != self.advised) {
            self.advised.clone_from(&focus.id);
            let (tell, input) = (self.tell.clone(), self.input.clone());
            self.jobs[1].start(move |cancel| {
                if let (Ok(lines), false) = (advice::advise(&input, &focus, cancel), cancel.is_cancelled()) {
                    tell(Finding::Advice { world, id: focus.id.clone(), lines });
                }
            });
        }
    }

    pub fn finish(&mut self, world: Arc<World>) {
        let (tell, input, choice) = (self.tell.clone(), self.input.clone(), self.options.toolchain());
        self.jobs[2].start(move |cancel| tell(Finding::Assembly(finish::consequence(&input, &world, &choice, cancel))));
    }

    /// What `w` writes for a source file.
    pub fn compiled(&self, world: &World, is_object: bool) -> Option<Result<Vec<u8>, Diagnostic>> {
        self.input
            .compiler
            .as_ref()
            .map(|_| finish::emit(&self.input, world, is_object, &self.options.toolchain(), &Cancel::default()))
    }
}

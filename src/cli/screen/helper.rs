//! The compiler's work behind the live stepper, done on other threads so that keys never wait.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;

use crate::driver::{Extent, Finish, Input, Product, Request, Trial, read_code};
use crate::model::DecisionId;
use crate::session::{Focus, Stepper, World};
use crate::text::{Diagnostic, Source};
use crate::toolchain::{Cancel, ToolchainChoice};
use crate::ui::Finding;

/// A knob that is being turned, or a list that is being scrolled, should not start a compiler at each notch.
const PAUSE: Duration = Duration::from_millis(150);

pub enum Done {
    Found(Finding),
    /// The file has been compiled again, or this function has been added.
    Loaded(Box<Input>, Option<String>),
    /// The input, opened with the options of an unfinished session.
    Reopened(Box<Input>),
    /// What is to be written at the path that was typed.
    Compiled(String, Arc<World>, Result<(Vec<u8>, Vec<String>), Diagnostic>),
    Failed(Diagnostic),
}

type Tell = Arc<dyn Fn(Done) + Send + Sync>;

/// One kind of work. Starting it again cancels what it was doing.
#[derive(Default)]
struct Job {
    cancel: Cancel,
    threads: Vec<JoinHandle<()>>,
}

impl Job {
    fn start(&mut self, tell: &Tell, work: impl FnOnce(&Cancel) -> Result<Done, Diagnostic> + Send + 'static) {
        std::mem::take(&mut self.cancel).cancel();
        let cancel = self.cancel.clone();
        let tell = tell.clone();
        self.threads.retain(|thread| !thread.is_finished());
        self.threads.push(std::thread::spawn(move || {
            let done = work(&cancel);
            if !cancel.is_cancelled() {
                tell(done.unwrap_or_else(Done::Failed));
            }
        }));
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.cancel.cancel();
        // A panic there has been reported already.
        self.threads.drain(..).for_each(|thread| drop(thread.join()));
    }
}

fn pause(cancel: &Cancel) -> Result<(), Diagnostic> {
    const SLICES: u32 = 15;
    for _ in 0..SLICES {
        if cancel.is_cancelled() {
            return Err(Diagnostic::plain("cancelled"));
        }
        std::thread::sleep(PAUSE / SLICES);
    }
    Ok(())
}

pub struct Helper {
    pub input: Input,
    request: Request,
    tell: Tell,
    checked: Option<Arc<World>>,
    advised: Option<DecisionId>,
    trial: Job,
    advice: Job,
    assembly: Job,
    loading: Job,
    writing: Job,
}

impl Helper {
    pub fn new(input: Input, request: Request, tell: impl Fn(Done) + Send + Sync + 'static) -> Self {
        let [trial, advice, assembly, loading, writing] = Default::default();
        Self {
            input,
            request,
            tell: Arc::new(tell),
            checked: None,
            advised: None,
            trial,
            advice,
            assembly,
            loading,
            writing,
        }
    }

    /// Takes what a load has given, once the screen shows it.
    pub fn adopt(&mut self, input: Input) {
        self.input = input;
        self.advised = None;
    }

    /// Starts what the state on the screen calls for.
    pub fn follow(&mut self, stepper: &Stepper) {
        let world = &stepper.world;
        if self.input.toolchain == ToolchainChoice::None {
            return;
        }
        if self.checked.as_ref().is_none_or(|checked| !checked.decides_like(world)) {
            self.checked = Some(world.clone());
            self.check(world.clone());
        }
        if let Some(focus) = &stepper.focus
            && self.advised.as_ref() != Some(&focus.id)
            && world.decides_like(&self.input.world())
        {
            self.advised = Some(focus.id.clone());
            self.advise(world.clone(), focus.clone());
        }
    }

    fn check(&mut self, world: Arc<World>) {
        let input = self.input.clone();
        self.trial.start(&self.tell, move |cancel| {
            pause(cancel)?;
            let trial = Trial::if_possible(&input.in_world(&world)?, cancel)?;
            let compiler = trial.as_ref().map(|trial| trial.compiler.clone()).unwrap_or_default();
            let outcomes = trial.iter().flat_map(|trial| &trial.outcomes);
            let verdicts = outcomes.filter_map(|(ruling, real)| Some((world.document.id(ruling), (*real)?))).collect();
            Ok(Done::Found(Finding::Trial { world, compiler, verdicts }))
        });
    }

    fn advise(&mut self, world: Arc<World>, focus: Arc<Focus>) {
        let Some(compilation) = self.input.compilation.clone() else { return };
        self.advice.start(&self.tell, move |cancel| {
            pause(cancel)?;
            let mut lines = compilation.advice(&focus.ruling.decision, cancel)?;
            lines.extend(compilation.take_notes());
            Ok(Done::Found(Finding::Advice { world, id: focus.id.clone(), lines }))
        });
    }

    pub fn finish(&mut self, world: Arc<World>) {
        let mut input = self.input.clone();
        self.assembly.start(&self.tell, move |cancel| {
            let lines = Finish::new(&input, &world, cancel)?.consequence()?;
            Ok(Done::Found(Finding::Assembly([input.take_notes(), lines].concat())))
        });
    }

    /// What a file of this name is to hold. None for the input's own kind.
    pub fn product_for(&self, typed: &str) -> Option<Product> {
        self.input.compilation.as_ref()?;
        Some(if typed.ends_with(".o") { Product::Object } else { Product::Assembly })
    }

    pub fn write(&mut self, typed: &str, world: Arc<World>) {
        let mut input = self.input.clone();
        let typed = typed.to_string();
        let product = self.product_for(&typed);
        self.writing.start(&self.tell, move |cancel| {
            let bytes = match product {
                Some(product) => Finish::new(&input, &world, cancel).and_then(|finish| finish.product(product)),
                None => input.verified_output(&world, cancel),
            };
            Ok(Done::Compiled(typed, world, bytes.map(|bytes| (bytes, input.take_notes()))))
        });
    }

    /// Adds a function to those that `world` has.
    pub fn load(&mut self, function: &str, world: &World) {
        let Some(compilation) = self.input.compilation.clone() else { return };
        let request = self.request.clone();
        let function = function.to_string();
        let extents = [loaded_in(world), Extent::Named([function.clone()].into())];
        self.loading.start(&self.tell, move |cancel| {
            Ok(Done::Loaded(Input::of_compilation(compilation, &request, &extents, cancel)?.into(), Some(function)))
        });
    }

    /// Opens the same text with another request.
    pub fn reopen(&mut self, path: PathBuf, source: Arc<Source>, request: Request, visited: Extent) {
        self.request = request.clone();
        self.loading.start(&self.tell, move |cancel| {
            Ok(Done::Reopened(Input::open(&path, source, &request, &[Extent::Opening, visited], cancel)?.into()))
        });
    }

    /// Compiles the file again, for the functions that `world` has.
    pub fn reload(&mut self, path: PathBuf, world: &World) {
        let request = self.request.clone();
        let extents = [loaded_in(world)];
        self.loading.start(&self.tell, move |cancel| {
            let source = read_code(&path, &request.toolchain)?;
            Ok(Done::Loaded(Input::open(&path, source.into(), &request, &extents, cancel)?.into(), None))
        });
    }
}

impl Drop for Helper {
    /// Jobs share a pool of threads, so one may be waiting behind another. All are told before any is waited for.
    fn drop(&mut self) {
        for job in [&self.trial, &self.advice, &self.assembly, &self.loading, &self.writing] {
            job.cancel.cancel();
        }
    }
}

fn loaded_in(world: &World) -> Extent {
    let functions = world.document.program().functions().iter();
    let names: BTreeSet<_> = functions.map(|function| function.name.to_string()).collect();
    if names.is_empty() { Extent::Opening } else { Extent::Named(names) }
}

//! One opened input.

use std::cmp::Reverse;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use compact_str::{CompactString, format_compact};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::quotes::{Opener, Quotes};
use super::recorder::Recorder;
use super::{Choices, DecisionResult, set_knobs};
use crate::model::{Candidate, Decision, DecisionId, Location, Program, Purpose, Settings};
use crate::passes;
use crate::stages::{Capture, Pipeline, StageText};
use crate::syntax::debug_info::symbol_behind;
use crate::text::{Diagnostic, Edit, Source, Span, apply_edits, unmarked};

pub struct Document {
    source: Arc<Source>,
    program: Arc<dyn Program>,
    /// For a whole compile: the program again, and the settings of the real compile.
    compile: Option<(Arc<Pipeline>, Settings)>,
    /// Each function's part in ids: its name, numbered where several share one.
    keys: Vec<CompactString>,
    /// Made when it is first wanted.
    by_key: OnceLock<FxHashMap<CompactString, usize>>,
    quotes: Quotes,
}

impl Document {
    /// `pass` is the pass that the user asked for, if any: the input must suit it.
    pub fn open(source: Arc<Source>, pass: Option<&str>) -> Result<Self, Diagnostic> {
        match Pipeline::read(&source)? {
            Some(pipeline) => Self::of_pipeline(pipeline),
            None => Ok(Self::new(source.clone(), passes::open(source, pass)?.into())),
        }
    }

    /// The whole compile of `main` that has these stages.
    pub fn of_stages(main: &Source, capture: Capture, stages: &[StageText]) -> Result<Self, Diagnostic> {
        Self::of_pipeline(Pipeline::of_stages(main, capture, stages)?)
    }

    fn of_pipeline(pipeline: Pipeline) -> Result<Self, Diagnostic> {
        let mut settings = Settings { release: pipeline.capture.llvm, ..Settings::default() };
        set_knobs(&mut settings, &pipeline.capture.knobs)?;
        let pipeline = Arc::new(pipeline);
        Ok(Self { compile: Some((pipeline.clone(), settings)), ..Self::new(pipeline.source.clone(), pipeline) })
    }

    fn new(source: Arc<Source>, program: Arc<dyn Program>) -> Self {
        let mut seen = FxHashMap::<&str, u32>::default();
        let mut keys = Vec::with_capacity(program.functions().len());
        for function in program.functions() {
            // Ids are typed, which a control character cannot be.
            let name = unmarked(&function.name);
            keys.push(match *seen.entry(name).and_modify(|count| *count += 1).or_insert(1) {
                1 => name.into(),
                count => format_compact!("{name}~{count}"),
            });
        }
        Self { source, program, compile: None, keys, by_key: OnceLock::new(), quotes: Quotes::default() }
    }

    pub fn quoting(mut self, opener: Opener) -> Self {
        self.quotes.opener = Some(opener);
        self
    }

    /// The same file with other contents.
    pub fn with_text(&self, text: String, pass: Option<&str>) -> Result<Self, Diagnostic> {
        let mut document = Self::open(self.source.with_text(text).into(), pass)?;
        document.quotes.opener.clone_from(&self.quotes.opener);
        Ok(document)
    }

    /// The place that an input line came from, and what stands there. A whole compile's listings quote for themselves.
    pub fn quote(&self, line: u32) -> Option<(Location, String)> {
        if self.is_whole_compile() {
            return None;
        }
        let place = self.program.source_line(line)?;
        let text = self.text_at(&place);
        Some((place, text))
    }

    pub fn text_at(&self, place: &Location) -> String {
        self.quotes.at(place)
    }

    pub fn program(&self) -> &dyn Program {
        &*self.program
    }

    pub fn source(&self) -> &Source {
        &self.source
    }

    /// Whether it holds a source file's every stage, and so has no output of its own kind.
    pub fn is_whole_compile(&self) -> bool {
        self.compile.is_some()
    }

    /// What a whole compile holds beside its stages.
    pub fn capture(&self) -> Option<&Capture> {
        self.compile.as_ref().map(|(pipeline, _)| &pipeline.capture)
    }

    /// Those of a whole compile, in the order of their ids.
    pub fn stages(&self) -> Vec<StageText> {
        self.compile.iter().flat_map(|(pipeline, _)| pipeline.stage_texts()).collect()
    }

    /// The release and the knobs of the real compile. None until something has been compiled.
    pub fn compiled_with(&self) -> Option<&Settings> {
        let (pipeline, settings) = self.compile.as_ref()?;
        if pipeline.capture.compiler.is_empty() { None } else { Some(settings) }
    }

    /// Where a decision's branch is in the user's source.
    pub fn location(&self, decision: &Decision) -> Option<Location> {
        match &decision.origin {
            Some(origin) => origin.location.clone(),
            None => self.program.source_line(decision.line),
        }
    }

    /// The file that a decision's line counts in: the input, or for a whole compile one of its headers.
    pub fn path_of<'d>(&'d self, decision: &'d Decision) -> &'d str {
        let location = decision.origin.as_ref().and_then(|origin| origin.location.as_ref());
        location.map_or(self.source.name(), |location| &location.path)
    }

    pub fn shared_source(&self) -> Arc<Source> {
        self.source.clone()
    }

    /// The function's part in ids.
    pub fn function_key(&self, function: usize) -> &str {
        &self.keys[function]
    }

    pub fn function_called(&self, key: &str) -> Option<usize> {
        self.by_key.get_or_init(|| self.keys.iter().cloned().zip(0..).collect()).get(key).copied()
    }

    pub fn function_name(&self, function: usize) -> &str {
        &self.program.functions()[function].name
    }

    /// Its name as the compiler's log and the assembly have it, which is with no escapes.
    pub fn function_symbol(&self, function: usize) -> String {
        symbol_behind(self.function_name(function))
    }

    /// Only a name with escapes differs from its key, and has to be searched for.
    pub fn function_with_symbol(&self, symbol: &str) -> Option<usize> {
        let search = || (0..self.keys.len()).find(|&function| self.function_symbol(function) == symbol);
        self.function_called(symbol).or_else(search)
    }

    pub fn all_functions(&self) -> Vec<usize> {
        (0..self.keys.len()).collect()
    }

    pub fn id(&self, result: &DecisionResult) -> DecisionId {
        DecisionId::new(result.decision.pass, &self.keys[result.function], &result.decision.site)
    }

    /// Whether `id` is the result's. It seldom has to spell the result's id out.
    pub fn is_called(&self, result: &DecisionResult, id: &DecisionId) -> bool {
        id.may_be_at(&result.decision.site.name) && self.id(result) == *id
    }

    /// The function that an id lies in. Names may hold colons, so the longest match wins.
    pub fn function_of(&self, id: &DecisionId) -> Option<usize> {
        id.possible_functions().rev().find_map(|key| self.function_called(key))
    }

    /// What `detail` takes from each result in `functions` and its candidate. Nothing is kept to speed up another run.
    pub fn judge_once<T: Send>(
        &self,
        functions: &[usize],
        settings: &Settings,
        choices: &Choices,
        detail: impl Fn(&DecisionResult, &dyn Candidate) -> T + Sync,
    ) -> Result<Vec<T>, Diagnostic> {
        self.for_each_function(functions, |at| self.judge(at, settings, choices, Purpose::LastLook, &detail))
    }

    /// What `detail` takes from each result in one function.
    pub fn look<T>(
        &self,
        function: usize,
        settings: &Settings,
        choices: &Choices,
        detail: impl Fn(&DecisionResult) -> T,
    ) -> Result<Vec<T>, Diagnostic> {
        self.judge(function, settings, choices, Purpose::Look, |result, _| detail(result))
    }

    fn recorder<'a, T, F>(
        &'a self,
        function: usize,
        choices: &'a Choices,
        purpose: Purpose,
        detail: F,
    ) -> Recorder<'a, T, F> {
        Recorder::new(self.program(), function, choices.in_function(&self.keys[function]), purpose, detail)
    }

    fn judge<T>(
        &self,
        function: usize,
        settings: &Settings,
        choices: &Choices,
        purpose: Purpose,
        detail: impl FnMut(&DecisionResult, &dyn Candidate) -> T,
    ) -> Result<Vec<T>, Diagnostic> {
        let mut recorder = self.recorder(function, choices, purpose, detail);
        self.program.run(function, settings, &mut recorder)?;
        Ok(recorder.into_details())
    }

    /// All that `work` gives for each function, done in parallel. Of several errors, the earliest is reported.
    pub fn for_each_function<T: Send>(
        &self,
        functions: &[usize],
        work: impl Fn(usize) -> Result<Vec<T>, Diagnostic> + Sync,
    ) -> Result<Vec<T>, Diagnostic> {
        // The largest start first, so that no thread is left with one at the end.
        let mut order: Vec<_> = functions.iter().copied().enumerate().collect();
        order.sort_unstable_by_key(|&(_, function)| Reverse(self.program.functions()[function].span.range().len()));
        let taken = AtomicUsize::new(0);
        let share = |_| {
            let share = std::iter::from_fn(|| order.get(taken.fetch_add(1, Relaxed)));
            share.map(|&(at, function)| (at, work(function)))
        };
        let threads = rayon::current_num_threads().min(order.len());
        let mut done: Vec<_> = (0..threads).into_par_iter().flat_map_iter(share).collect();
        done.sort_unstable_by_key(|(at, _)| *at);
        let count: usize = done.iter().flat_map(|(_, result)| result).map(Vec::len).sum();
        let mut each = done.into_iter().map(|(_, result)| result);
        let mut all = each.next().transpose()?.unwrap_or_default();
        all.reserve_exact(count - all.len());
        for result in each {
            all.extend(result?);
        }
        Ok(all)
    }

    pub fn results(
        &self,
        functions: &[usize],
        settings: &Settings,
        choices: &Choices,
    ) -> Result<Vec<DecisionResult>, Diagnostic> {
        self.for_each_function(functions, |at| self.look(at, settings, choices, DecisionResult::clone))
    }

    /// The decision called `id`, with what `detail` takes from its candidate.
    pub fn inspect<T>(
        &self,
        id: &DecisionId,
        settings: &Settings,
        choices: &Choices,
        detail: impl Fn(&dyn Candidate) -> T,
    ) -> Result<Option<(DecisionResult, T)>, Diagnostic> {
        let Some(function) = self.function_of(id) else { return Ok(None) };
        let take = |result: &DecisionResult, found: &dyn Candidate| {
            if self.is_called(result, id) { Some(Box::new((result.clone(), detail(found)))) } else { None }
        };
        let mut recorder = self.recorder(function, choices, Purpose::Look, take).seeking(id);
        self.program.run(function, settings, &mut recorder)?;
        Ok(recorder.into_details().into_iter().find_map(|taken| Some(*taken?)))
    }

    /// The whole input, with the rewrites in `functions` performed.
    pub fn rewrite(&self, functions: &[usize], settings: &Settings, choices: &Choices) -> Result<String, Diagnostic> {
        let edits = self.for_each_function(functions, |function| self.edits(function, settings, choices))?;
        let text = self.source().text();
        Ok(apply_edits(text, Span::new(0, text.len()), edits))
    }

    fn edits(&self, function: usize, settings: &Settings, choices: &Choices) -> Result<Vec<Edit>, Diagnostic> {
        let no_detail = |_: &DecisionResult, _: &dyn Candidate| ();
        Ok(self
            .program
            .run(function, settings, &mut self.recorder(function, choices, Purpose::Edits, no_detail))?
            .edits)
    }
}

//! Every stage's decisions, in the compiler's order, with one entry for a branch that is judged many times.

use std::sync::Arc;

use compact_str::{CompactString, format_compact};
use rustc_hash::FxHashMap;

use super::Capture;
use super::stage::{Sourced, Stage};
use crate::model::{
    Candidate, Decision, Form, Function, Measurements, Observer, Outcome, Part, Pass, Probe, ProbeOutput, Program,
    Settings, SourceLine, Target, Verdict,
};
use crate::passes::PASSES;
use crate::syntax::producer::Releases;
use crate::text::{Diagnostic, Edit, Source, Span};

/// clang 22 gives each OpenCL kernel a twin of this name that can be called.
const TWIN: &str = "__clang_ocl_kern_imp_";

struct Pipeline {
    source: Arc<Source>,
    capture: Capture,
    stages: Vec<Stage>,
    functions: Vec<Function>,
    /// For each function: its stages in order, each with its index there.
    places: Vec<Vec<(usize, usize)>>,
}

pub fn open(source: Arc<Source>) -> Result<Box<dyn Program>, Diagnostic> {
    let (capture, sections) = Capture::read(&source)?;
    let mut pipeline =
        Pipeline { source: source.clone(), capture, stages: Vec::new(), functions: Vec::new(), places: Vec::new() };
    let mut known = FxHashMap::<CompactString, usize>::default();
    for (section, span, first) in sections {
        let program =
            crate::passes::open(Source::new(format!("{} (compiled)", source.name()), source.slice(span)).into(), None)?;
        for (index, own) in program.functions().iter().enumerate() {
            let name = own.name.strip_prefix(TWIN).unwrap_or(&own.name);
            if section.function.as_ref().map_or(name == own.name, |only| *only == own.name) {
                let at = *known.entry(name.into()).or_insert(pipeline.functions.len());
                let function = Function {
                    name: name.into(),
                    span: Span { start: span.start + own.span.start, end: span.start + own.span.end },
                    line: first + own.line - 1,
                };
                if at == pipeline.functions.len() {
                    pipeline.functions.push(function.clone());
                    pipeline.places.push(Vec::new());
                }
                // The editor opens the latest stage.
                pipeline.functions[at] = function;
                pipeline.places[at].push((pipeline.stages.len(), index));
            }
        }
        pipeline.stages.push(Stage { section, program });
    }
    Ok(Box::new(pipeline))
}

/// A stage's decision, in the pipeline's terms.
struct Met {
    stage: usize,
    decision: Decision,
    /// As its stage gave it.
    own: Decision,
    is_listed: bool,
    /// Each run of SimplifyCFG that has judged it, and what that said.
    history: Vec<(usize, String)>,
}

impl Met {
    fn story(&self) -> Vec<String> {
        let mut history = self.history.clone();
        history.sort();
        let sentence = |alike: &[(usize, String)]| match (alike[0].0, alike[alike.len() - 1].0) {
            (first, last) if first == last => format!("SimplifyCFG run {first}: {}.", alike[0].1),
            (first, last) => format!("SimplifyCFG runs {first} to {last}: {}.", alike[0].1),
        };
        history.chunk_by(|one, other| one.1 == other.1).map(sentence).collect()
    }
}

struct Relay<'r, F>(F, &'r dyn Fn(&Decision) -> bool);

impl<F: FnMut(Decision, &dyn Candidate) -> bool> Observer for Relay<'_, F> {
    fn consider(&mut self, decision: Decision, candidate: &dyn Candidate) -> bool {
        self.0(decision, candidate)
    }

    fn forces(&self, decision: &Decision) -> bool {
        self.1(decision)
    }

    fn wants_edits(&self) -> bool {
        false
    }
}

impl Pipeline {
    fn translate(&self, stage: usize, decision: &Decision) -> Decision {
        let own = &self.stages[stage];
        let site =
            own.section.runs.last().map_or(decision.site.clone(), |run| format_compact!("{}@{run}", decision.site));
        Decision {
            site,
            stage: stage as u32,
            line: own.origin_near(decision.line, self.source.name()).unwrap_or(0),
            ..decision.clone()
        }
    }

    /// What every stage says when each verdict is followed. A refusal that a later run repeats or overturns is history.
    fn survey(&self, function: usize, settings: &Settings) -> Result<Vec<Met>, Diagnostic> {
        let mut all = Vec::<Met>::new();
        for &(stage, index) in &self.places[function] {
            let note = |own: Decision, _: &dyn Candidate| {
                let performs = own.verdict == Verdict::Rewrite;
                all.push(Met {
                    stage,
                    decision: self.translate(stage, &own),
                    own,
                    is_listed: true,
                    history: Vec::new(),
                });
                performs
            };
            self.stages[stage].program.run(
                index,
                &self.stages[stage].settings(settings),
                &mut Relay(note, &|_| false),
            )?;
        }
        let runs = |met: &Met| &self.stages[met.stage].section.runs;
        for at in (0..all.len()).filter(|&at| !runs(&all[at]).is_empty()).collect::<Vec<_>>() {
            let (met, later) = (&all[at], &all[at + 1..]);
            let words =
                format!("{} [{}], by {}", met.decision.verdict.word(), met.decision.cause.word, met.decision.pass.name);
            let told: Vec<_> = runs(met).iter().map(|&run| (run, words.clone())).collect();
            // A branch that cannot become a select is next heard of where the back end weighs removing it.
            let takes_over = |other: &Met| {
                !runs(other).is_empty() || met.decision.legal == Some(false) && other.decision.pass.leaves.is_some()
            };
            let is_same =
                |other: &Met| other.stage != met.stage && takes_over(other) && other.decision.line == met.decision.line;
            let heirs = || {
                later.iter().enumerate().filter(|(_, other)| is_same(other) && met.decision.verdict != Verdict::Rewrite)
            };
            let heir = heirs()
                .find(|(_, other)| other.decision.pass == met.decision.pass)
                .or(heirs().next())
                .map(|(after, _)| at + 1 + after);
            // Code from a header has no line to tell its branches apart by, and is not the user's question.
            all[at].is_listed = heir.is_none() && all[at].decision.line > 0;
            all[at].history.extend(told);
            if let Some(heir) = heir {
                let history = std::mem::take(&mut all[at].history);
                all[heir].history.extend(history);
            }
        }
        Ok(all)
    }

    fn final_form(&self, function: usize, line: u32) -> Option<Outcome> {
        let (name, capture) = (self.functions[function].name.as_str(), &self.capture);
        // A function that was inlined everywhere lives on in its callers.
        let is_own = capture.finished.iter().any(|own| own == name);
        let rows = capture.finals.iter().filter(|(own, at, ..)| *at == line && (own == name || !is_own));
        let outcome = |(_, _, form, pass): &(_, _, String, Option<String>)| Outcome {
            form: Form::named(form),
            changed_by: pass.clone(),
        };
        let found = rows
            .map(outcome)
            .min_by_key(|outcome| outcome.form)
            .unwrap_or(Outcome { form: Form::None, changed_by: None });
        Some(found).filter(|_| line > 0 && !capture.finished.is_empty())
    }

    /// The stages in which a cost could decide something, since each takes a run of `opt`.
    fn priced_stages(&self, settings: &Settings) -> impl Iterator<Item = &Stage> {
        let all = (0..self.functions.len()).flat_map(|function| self.survey(function, settings).unwrap_or_default());
        let priced: std::collections::BTreeSet<_> =
            all.filter(|met| met.decision.legal != Some(false)).map(|met| met.stage).collect();
        priced.into_iter().map(|stage| &self.stages[stage])
    }

    /// Each stage that holds some of `functions`, with their places in that list and in the stage.
    fn by_stage(
        &self,
        functions: impl Iterator<Item = usize> + Clone,
    ) -> impl Iterator<Item = (&Stage, usize, Vec<(usize, usize)>)> {
        let within = move |stage: usize| {
            let own = |(at, function): (usize, usize)| {
                Some((at, self.places[function].iter().find(|place| place.0 == stage)?.1))
            };
            let mut found: Vec<_> = functions.clone().enumerate().filter_map(own).collect();
            found.sort_by_key(|place| place.1);
            found
        };
        self.stages
            .iter()
            .enumerate()
            .map(move |(at, stage)| (stage, at, within(at)))
            .filter(|(.., found)| !found.is_empty())
    }
}

impl Program for Pipeline {
    fn source(&self) -> &Source {
        &self.source
    }

    fn passes(&self) -> Vec<&'static Pass> {
        PASSES.into()
    }

    fn functions(&self) -> &[Function] {
        &self.functions
    }

    fn target(&self, function: usize, settings: &Settings) -> Target {
        let (stage, index) = self.places[function][self.places[function].len() - 1];
        let target = self.stages[stage].program.target(index, settings);
        Target { origin: format!("{}, by {}", target.origin, self.capture.compiler), ..target }
    }

    fn run(&self, function: usize, settings: &Settings, observer: &mut dyn Observer) -> Result<Vec<Edit>, Diagnostic> {
        let (survey, observer) = (self.survey(function, settings)?, std::cell::RefCell::new(observer));
        for &(at, index) in
            self.places[function].iter().filter(|place| survey.iter().any(|met| met.stage == place.0 && met.is_listed))
        {
            let stage = &self.stages[at];
            let relay = |own: Decision, inner: &dyn Candidate| {
                let decision = self.translate(at, &own);
                let met =
                    survey.iter().find(|met| (met.stage, met.own.pass, &met.own.site) == (at, own.pass, &own.site));
                if met.is_some_and(|met| !met.is_listed) {
                    return own.verdict == Verdict::Rewrite;
                }
                let is_as_compiled = settings.release == self.capture.llvm
                    && settings.models.is_empty()
                    && settings.knobs.len() == self.capture.knobs.len();
                let sequel = self
                    .final_form(function, decision.line)
                    .filter(|_| is_as_compiled)
                    .and_then(|outcome| outcome.sequel(&decision));
                let history = &met.map(Met::story).unwrap_or_default();
                observer
                    .borrow_mut()
                    .consider(decision, &Sourced { inner, stage, source: &self.source, history, sequel })
            };
            let forces = |own: &Decision| observer.borrow().forces(&self.translate(at, own));
            stage.program.run(index, &stage.settings(settings), &mut Relay(relay, &forces))?;
        }
        Ok(Vec::new())
    }

    fn written_by(&self) -> Releases {
        self.capture.llvm..=self.capture.llvm
    }

    fn own_knobs(&self) -> Vec<String> {
        self.capture.knobs.clone()
    }

    fn source_line(&self, line: u32) -> Option<SourceLine> {
        (line > 0).then(|| SourceLine { folder: String::new(), path: self.source.name().into(), line })
    }

    fn excerpt(&self, _: &[usize]) -> String {
        self.source.text().into()
    }

    fn outcome(&self, function: usize, decision: &Decision) -> Option<Outcome> {
        let outcome = self.final_form(function, decision.line)?;
        Some(Outcome {
            changed_by: outcome.changed_by.clone().filter(|_| outcome.sequel(decision).is_some()),
            ..outcome
        })
    }

    fn part(&self, function: usize, decision: &Decision, settings: &Settings) -> Option<Part<'_>> {
        let &(stage, index) = self.places[function].iter().find(|place| place.0 == decision.stage as usize)?;
        let (stage, site) = (&self.stages[stage], decision.site.as_str());
        let (own, again) = site
            .rsplit_once('@')
            .filter(|_| !stage.section.runs.is_empty())
            .map_or((site, ""), |(own, run)| (own, run.trim_start_matches(|c: char| c.is_ascii_digit())));
        Some(Part {
            program: &*stage.program,
            function: index,
            site: format!("{own}{again}"),
            settings: stage.settings(settings),
        })
    }

    fn cost_probes(&self, settings: &Settings) -> Vec<Probe> {
        self.priced_stages(settings).flat_map(|stage| stage.program.cost_probes(settings)).collect()
    }

    fn read_costs(&self, settings: &Settings, mut outputs: &[ProbeOutput]) -> Measurements {
        let mut all = Measurements::default();
        for stage in self.priced_stages(settings) {
            let own;
            (own, outputs) = outputs.split_at(stage.program.cost_probes(settings).len().min(outputs.len()));
            let values = stage.program.read_costs(settings, own).values.into_iter();
            for (function, costs) in
                values.filter(|(function, _)| stage.section.function.as_ref().is_none_or(|only| only == function))
            {
                all.values.entry(function).or_default().extend(costs);
            }
        }
        all
    }

    fn trial_probes(&self, functions: &[usize], settings: &Settings) -> Vec<Probe> {
        let probes = |(stage, _, found): (&Stage, _, Vec<(usize, usize)>)| {
            stage
                .program
                .trial_probes(&found.iter().map(|place| place.1).collect::<Vec<_>>(), &stage.settings(settings))
        };
        self.by_stage(functions.iter().copied()).flat_map(probes).collect()
    }

    fn read_trial(
        &self,
        decided: &[(usize, Vec<Decision>)],
        settings: &Settings,
        mut outputs: &[ProbeOutput],
    ) -> Vec<Vec<Option<bool>>> {
        let surveys: Vec<_> =
            decided.iter().map(|(function, _)| self.survey(*function, settings).unwrap_or_default()).collect();
        let mut results: Vec<_> = decided.iter().map(|(_, decisions)| vec![None; decisions.len()]).collect();
        for (stage, number, found) in self.by_stage(decided.iter().map(|entry| entry.0)) {
            let own;
            let met = |at: usize| surveys[at].iter().filter(move |met| met.stage == number);
            let asked: Vec<_> =
                found.iter().map(|&(at, index)| (index, met(at).map(|met| met.own.clone()).collect())).collect();
            let settings = stage.settings(settings);
            let count =
                stage.program.trial_probes(&found.iter().map(|place| place.1).collect::<Vec<_>>(), &settings).len();
            (own, outputs) = outputs.split_at(count.min(outputs.len()));
            for (&(at, _), outcomes) in found.iter().zip(stage.program.read_trial(&asked, &settings, own)) {
                for (met, outcome) in met(at).zip(outcomes) {
                    decided[at]
                        .1
                        .iter()
                        .position(|decision| *decision == met.decision)
                        .into_iter()
                        .for_each(|place| results[at][place] = outcome);
                }
            }
        }
        results
    }
}

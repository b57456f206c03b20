//! Getting from the compiler what each modelled pass was given, for just the functions that are asked about.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::Compilation;
use super::compiler::{CompileStep, Goal, Start};
use super::corrections::corrections;
use crate::compile::LineTables;
use crate::engine::Document;
use crate::model::{Decision, Pass, Settings, Symbol, is_kernel_body};
use crate::stages::{
    Batch, Point, Pricing, Runs, SIMPLIFYCFG, Section, StageText, cut_machine_code, part_for, run_dump_options,
};
use crate::syntax::Language;
use crate::syntax::ir::outline::Outline;
use crate::target::Architecture;
use crate::text::{Diagnostic, Source};
use crate::toolchain::Cancel;

/// By function.
pub type Stages = BTreeMap<String, Vec<StageText>>;

/// Before this, the optimiser's dumps do not say which function they are of.
const FIRST_WITH_NAMED_DUMPS: u8 = 13;

/// LLVM goes through the whole module for each function that it prints as MIR.
const MOST_IN_ONE_MIR: usize = 200;

impl Compilation {
    /// The stages of `passes` in `functions`, in the compiler's order for each.
    pub(super) fn stages(
        &self,
        functions: &BTreeSet<Symbol>,
        passes: &[&Pass],
        cancel: &Cancel,
    ) -> Result<Vec<StageText>, Diagnostic> {
        if self.compiler.route.has_modules() || self.is_prebuilt() {
            return self.stages_of_modules(functions, passes, cancel);
        }
        let is_ir = self.compiler.invocation.language == Language::Ir;
        let optimiser = || {
            if is_ir || passes.iter().all(|pass| Point::of(pass).is_some()) {
                return Ok(Stages::new());
            }
            self.kept("runs", functions, |missing| self.runs(&self.input_for(functions, cancel)?, missing, &[], cancel))
        };
        let back_end = || {
            let points = self.points().filter(|point| passes.iter().any(|pass| pass.runs_in == point.name));
            let stages_at =
                |point: &Point| self.kept(point.name, functions, |missing| self.machine_code(point, missing, cancel));
            points.map(stages_at).collect::<Result<Vec<_>, _>>()
        };
        let (runs, machine_code) = rayon::join(optimiser, back_end);
        let kinds = [runs?].into_iter().chain(machine_code?);
        let mut stages = Vec::new();
        if is_ir {
            stages.push(StageText {
                section: Section { is_source: true, ..Section::default() },
                text: self.source.text().into(),
            });
        }
        // A kernel's twin is its earlier self.
        let mut symbols: Vec<_> = self.survey().symbols().collect();
        symbols.sort_by_key(|symbol| !is_kernel_body(symbol));
        for mut kind in kinds {
            stages.extend(symbols.iter().filter_map(|symbol| kind.remove(*symbol)).flatten());
        }
        Ok(stages)
    }

    /// In a link, a function has its stages in the module that finishes it, or else in the first that inlines it.
    fn stages_of_modules(
        &self,
        functions: &BTreeSet<Symbol>,
        passes: &[&Pass],
        cancel: &Cancel,
    ) -> Result<Vec<StageText>, Diagnostic> {
        let mut parts = self.parts_with(functions, cancel)?;
        let mut placed: BTreeSet<_> = parts.iter().flat_map(|part| part.finished.clone()).collect();
        for part in parts.iter_mut().filter(|part| !part.finished.is_empty()) {
            part.functions.retain(|function| part.finished.contains(function) || placed.insert(function.clone()));
        }
        let stages = parts.par_iter().map(|part| part.compilation.stages(&part.functions, passes, cancel));
        Ok(stages.collect::<Result<Vec<_>, _>>()?.concat())
    }

    /// The points of the back end that this compile goes through.
    pub(super) fn points(&self) -> impl Iterator<Item = &'static Point> + use<> {
        let adapter = &self.compiler.adapter;
        let reaches_them = !adapter.leaves_code_to_the_link() && !adapter.llc_flags().contains(&"-O0".into());
        Point::all_in(&self.survey().triple, self.release()).filter(move |_| reaches_them)
    }

    /// Takes from the cache what it has of one kind of stage, and makes the rest.
    fn kept(
        &self,
        kind: &str,
        functions: &BTreeSet<Symbol>,
        make: impl FnOnce(&[&str]) -> Result<Stages, Diagnostic>,
    ) -> Result<Stages, Diagnostic> {
        let name = |function: &str| format!("{kind} {function}");
        let kept = |function: &Symbol| Some((function.to_string(), self.cache.get(&name(function))?));
        let mut stages: Stages = functions.iter().filter_map(kept).collect();
        let missing: Vec<_> =
            functions.iter().filter(|function| !stages.contains_key(function.as_str())).map(Symbol::as_str).collect();
        if missing.is_empty() {
            return Ok(stages);
        }
        let mut made = make(&missing)?;
        for function in missing {
            made.entry(function.into()).or_default();
        }
        self.cache.put(made.iter().map(|(function, stages)| (name(function), stages)));
        stages.append(&mut made);
        Ok(stages)
    }

    /// What each run of SimplifyCFG is given when the optimiser starts from `ir`, with these options for LLVM.
    pub(super) fn runs(
        &self,
        ir: &str,
        functions: &[&str],
        options: &[String],
        cancel: &Cancel,
    ) -> Result<Stages, Diagnostic> {
        if self.release() < FIRST_WITH_NAMED_DUMPS {
            self.note(format!("{} is too old to show what SimplifyCFG is given.", self.compiler.name));
            return Ok(Stages::new());
        }
        let outline = Outline::new(ir);
        let run_options = self.run_options(cancel)?;
        let dump = |start: Start<'_>, functions: &[&str]| {
            // rustc's pipeline is another when it writes IR.
            let goal = if matches!(start, Start::Source) { Goal::Assembly } else { Goal::OptimisedIr };
            let options = [options, &run_dump_options(functions)].concat();
            let mut runs = Runs::new(&run_options, self.earlier_runs);
            let step = CompileStep { start, goal, lines: LineTables::ForFollowing, options };
            self.compiler.run_with_dumps(step, cancel, |dump| runs.add(dump))?;
            let mut stages: Stages = runs.into_stages().collect();
            self.price(&mut stages, cancel)?;
            Ok(stages)
        };
        if !self.compiler.takes_ir() && ir == self.followed.front_ir {
            return dump(Start::Source, functions);
        }
        let batches = Batch::plan(&outline, functions);
        let dumped =
            batches.par_iter().map(|batch| dump(Start::FrontIr(&outline.slice(&batch.items, "")), &batch.functions));
        Ok(dumped.collect::<Result<Vec<_>, Diagnostic>>()?.into_iter().flatten().collect())
    }

    /// All that bears on `function`, as it stands before one of its runs.
    pub(super) fn module_before_run(
        &self,
        ir: &str,
        function: &str,
        run: usize,
        options: &[String],
        cancel: &Cancel,
    ) -> Result<String, Diagnostic> {
        let part = part_for(ir, std::iter::once(function)).unwrap_or_default();
        let options = [options, &run_dump_options(&[function])].concat();
        let step = self.compiler.following(&part, Goal::OptimisedIr, options);
        let mut modules = Vec::new();
        self.compiler.run_with_dumps(step, cancel, |dump| {
            if dump.pass == SIMPLIFYCFG && self.earlier_runs + modules.len() < run {
                modules.push(dump.text.to_string());
            }
        })?;
        Ok(modules.pop().unwrap_or_default())
    }

    /// Gives the stages the compiler's own costs, where its `opt` is installed.
    fn price(&self, stages: &mut Stages, cancel: &Cancel) -> Result<(), Diagnostic> {
        let mut stages: Vec<_> = stages.values_mut().flatten().collect();
        if stages.is_empty() {
            return Ok(());
        }
        let Some(tools) = self.compiler.tools_with("opt")? else { return Ok(()) };
        let pricing = Pricing::new(&stages, Settings { release: self.release(), ..Settings::default() })?;
        match tools.ask(&pricing.probes(), cancel) {
            Ok(outputs) => pricing.store(&outputs, &format!("opt {}", tools.version), &mut stages),
            Err(error) if error.is_cancelled() => return Err(error),
            Err(error) => {
                self.cache.close();
                self.note(format!("The embedded costs are used, since {}", error.message().replace('\n', " ")))
            }
        }
        Ok(())
    }

    /// Puts the optimiser's stages that hold these decisions to the real pass, and notes in them where it differs.
    pub(super) fn correct(
        &self,
        stages: &mut [StageText],
        decisions: &[Decision],
        cancel: &Cancel,
    ) -> Result<(), Diagnostic> {
        let Some(tools) = self.compiler.tools_with("opt")? else { return Ok(()) };
        let settings = self.settings()?;
        let wanted: BTreeSet<_> = decisions.iter().map(|decision| decision.stage.index()).collect();
        let correct = |StageText { section, text }: &mut StageText| {
            let settings = section.settings(&settings);
            let Some(costs) = &mut section.costs else { return Ok(()) };
            let found = self.cache.get_or_make(&format!("corrections {:?} {text}", section.options), || {
                let document = Document::open(Source::new("the compiler's code", text.as_str()).into(), None)?;
                corrections(&document, &settings, &tools, cancel)
            });
            match found {
                Ok(found) => costs.values.extend(found.into_values().flatten()),
                Err(error) if error.is_cancelled() => return Err(error),
                Err(error) => self.note(format!(
                    "Some verdicts were not put to the real pass, since {}",
                    error.message().replace('\n', " ")
                )),
            }
            Ok(())
        };
        stages
            .par_iter_mut()
            .enumerate()
            .filter(|(at, _)| wanted.contains(at))
            .try_for_each(|(_, stage)| correct(stage))
    }

    fn machine_code(&self, point: &Point, functions: &[&str], cancel: &Cancel) -> Result<Stages, Diagnostic> {
        let most = if self.compiler.takes_ir() { MOST_IN_ONE_MIR } else { usize::MAX };
        let parts = functions.par_chunks(most).map(|functions| self.machine_code_of_part(point, functions, cancel));
        Ok(parts.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
    }

    /// None if no code is made for any of `functions`.
    fn part_for_the_back_end(&self, functions: &FxHashSet<&str>) -> Option<String> {
        let options = self.compiler.llvm_options();
        let looks_at_callees = options.iter().any(|option| option.contains("enable-ipra"));
        if looks_at_callees || !Architecture::of(&self.survey().triple).generates_functions_alone() {
            return part_for(&self.followed.optimised_ir, functions.iter().copied());
        }
        let module = Outline::new(&self.followed.optimised_ir);
        let has_any = functions.iter().any(|function| module.function(function).is_some());
        if has_any { Some(module.with_only(functions.iter().copied())) } else { None }
    }

    fn machine_code_of_part(&self, point: &Point, functions: &[&str], cancel: &Cancel) -> Result<Stages, Diagnostic> {
        let wanted: FxHashSet<_> = functions.iter().copied().filter(|function| !is_kernel_body(function)).collect();
        let Some(part) = self.part_for_the_back_end(&wanted) else { return Ok(Stages::new()) };
        let start = if self.compiler.takes_ir() { Start::OptimisedIr(&part) } else { Start::Source };
        let options = vec![point.stop_option(self.release())];
        let step = CompileStep { start, goal: Goal::Assembly, lines: LineTables::ForFollowing, options };
        let stages =
            cut_machine_code(self.compiler.run(&step, cancel)?.code, point, |function| wanted.contains(function))?;
        Ok(stages.into_iter().map(|stage| (stage.section.function.clone().unwrap_or_default(), vec![stage])).collect())
    }
}

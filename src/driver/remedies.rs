//! Trying changes on the compiler, and keeping those that give a branch another form.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::Compilation;
use super::compiler::{Compiler, FileOverlay, Product};
use super::follow::{Traced, compile_tagged, tagged_front};
use crate::compile::remedy::{
    Advice, AssemblyStats, CompiledCode, Experiment, Failure, Outcome, Plan, PlanInputs, Remedy, Rewrite, edited,
};
use crate::compile::{BranchCopy, Compiled, Optimised, Story, Survey, Tagged};
use crate::model::{BranchId, Form, Symbol};
use crate::render::assembly::difference_in;
use crate::stages::part_for;
use crate::syntax::source::Macros;
use crate::syntax::{Language, is_header};
use crate::text::{Diagnostic, Source, plural};
use crate::toolchain::Cancel;

/// One changed jump can move registers all through a long function.
const LONGEST_DIFF: usize = 400;

/// One plan, on its way through the compiler.
struct RemedySearch<'c> {
    compilation: &'c Compilation,
    plan: &'c Plan,
    before: CompiledCode<'c>,
    cancel: &'c Cancel,
}

/// What came of an experiment that could be carried out.
type Attempt = Result<Remedy, Failure>;

impl Compilation {
    /// The branches of one place, with first the condition that matters most to someone who tunes the code.
    pub fn by_weight(&self, ids: &[BranchId]) -> Vec<BranchId> {
        let survey = self.survey();
        let mut conditions = self.by_condition(ids);
        if conditions.len() > 1 {
            let depths = self.optimised(&self.followed.optimised_ir, survey).loop_depths();
            conditions.sort_by_cached_key(|tests| {
                let branch = survey.branch(tests[0]);
                let depth = branch.copies.iter().map(|copy| depths.at(&copy.symbol, &branch.location)).max();
                // What the line itself tests comes before what it inlines, unless nothing is left of it.
                (
                    branch.form() == Form::None,
                    branch.through.is_some(),
                    branch.form(),
                    branch.is_added(),
                    Reverse(depth),
                )
            });
        }
        conditions.concat()
    }

    /// The branches in groups, one for each condition. In each, the one whose form matters most is first.
    pub fn by_condition(&self, ids: &[BranchId]) -> Vec<Vec<BranchId>> {
        let condition = |id: BranchId| {
            let branch = self.survey().branch(id);
            if branch.is_added() || branch.through.is_some() {
                return None;
            }
            let file = self.file(&branch.location.path)?;
            let condition = file.condition_at(&branch.location).filter(|condition| condition.tests().len() > 1)?;
            Some((&branch.location.path, condition.expression.byte_range()))
        };
        let mut groups = Vec::<(_, Vec<_>)>::new();
        for &id in ids {
            let key = condition(id);
            match groups.iter_mut().find(|(other, _)| key.is_some() && *other == key) {
                Some((_, group)) => group.push(id),
                None => groups.push((key, vec![id])),
            }
        }
        let in_order = |(_, mut group): (_, Vec<BranchId>)| {
            group.sort_by_key(|&id| self.survey().branch(id).copies.iter().map(BranchCopy::separate_form).min());
            group
        };
        groups.into_iter().map(in_order).collect()
    }

    /// For the stories of one condition. None where there is nothing to change, or the form is not known.
    pub fn advise(&self, stories: &[&Story], cancel: &Cancel) -> Result<Option<Advice>, Diagnostic> {
        let survey = self.survey();
        let path = &survey.branch(stories[0].branch).location.path;
        let language = self.compiler.invocation.language;
        let file = if language != Language::Ir && self.paths.is_own(path) { self.file(path) } else { None };
        let inputs = PlanInputs {
            survey,
            front_ir: &self.followed.front_ir,
            stories,
            file,
            is_header: *path != self.paths.main || is_header(path.as_ref()),
            macros: &Macros::new(&self.compile_inputs.preprocessed),
            language,
            release: self.release(),
        };
        let assembly_stats = &self.followed.assembly_stats;
        let Some(plan) = inputs.plan().filter(|plan| assembly_stats.jumps_in(&plan.goal.emitted_in).is_some()) else {
            return Ok(None);
        };
        let make = || {
            let optimised = self.optimised(&self.followed.optimised_ir, survey);
            let before = CompiledCode { survey, assembly_stats, optimised: &optimised };
            RemedySearch { compilation: self, plan: &plan, before, cancel }.run()
        };
        self.cache.get_or_make(&format!("remedies {:?} {:?}", plan.goal, plan.sequences), make).map(Some)
    }

    pub(super) fn optimised<'a>(&self, ir: &'a str, survey: &'a Survey) -> Optimised<'a> {
        Optimised::new(ir, survey, &|path| self.paths.typed(path))
    }
}

impl RemedySearch<'_> {
    fn run(&self) -> Result<Advice, Diagnostic> {
        let outcomes = self.plan.sequences.par_iter().map(|experiments| self.try_in_order(experiments));
        let mut advice = Advice { no_patch_reason: self.plan.no_patch_reason, ..Advice::default() };
        for part in outcomes.collect::<Result<Vec<_>, _>>()? {
            advice.remedies.extend(part.remedies);
            advice.tried.extend(part.tried);
        }
        advice.tried.dedup();
        // One that needs a flag as well as a patch is as wide as the flag.
        advice.remedies.sort_by_key(|remedy| !remedy.flags.is_empty());
        Ok(advice)
    }

    fn try_in_order(&self, experiments: &[Experiment]) -> Result<Advice, Diagnostic> {
        let mut advice = Advice::default();
        for experiment in experiments {
            self.attempt(experiment, &mut advice)?;
            if advice.remedies.is_empty() && matches!(advice.tried.last(), Some((_, Failure::Undone))) {
                for switch in self.plan.back_end_switches {
                    if advice.remedies.is_empty() {
                        self.attempt(&experiment.with_option(switch.options), &mut advice)?;
                    }
                }
            }
            if !advice.remedies.is_empty() {
                break;
            }
        }
        Ok(advice)
    }

    /// Adds what came of it to `advice`. A patch may not fit the types, and a flag may not be this compiler's.
    fn attempt(&self, experiment: &Experiment, advice: &mut Advice) -> Result<(), Diagnostic> {
        let attempt = match self.compile(experiment) {
            Err(error) if error.is_of_a_tool() => {
                // The compiler may have failed for want of room, and would not the next time.
                self.compilation.cache.close();
                let line = error.message().lines().find(|line| line.contains("error")).unwrap_or(error.message());
                Err(Failure::Refused(line.rsplit("error: ").next().unwrap_or(line).into()))
            }
            other => other?,
        };
        match attempt {
            Ok(remedy) => advice.remedies.push(remedy),
            Err(failure) => advice.tried.push((experiment.tweaks.clone(), failure)),
        }
        Ok(())
    }

    /// Only the functions in question are compiled at first. What works there is put to the user's whole command.
    fn compile(&self, experiment: &Experiment) -> Result<Attempt, Diagnostic> {
        let Compilation { compiler, paths, .. } = self.compilation;
        let Plan { goal, file, .. } = self.plan;
        let patched = if experiment.edits.is_empty() { None } else { file.as_ref().map(|file| &file.source) };
        let is_a_header = |source: &Source| source.name() != paths.main || is_header(source.name().as_ref());
        let patches_a_header = patched.is_some_and(|source| is_a_header(source));
        if let Some(objection) = self.compilation.objection_of_the_build(experiment, patches_a_header, self.cancel)? {
            return Ok(Err(objection));
        }

        let mut rewrite = None;
        let mut file_overlay = None;
        if let Some(old) = patched {
            let (path, new) = (old.name(), edited(old, &experiment.edits));
            file_overlay = Some(FileOverlay::new(&paths.real(path), &new.bytes())?);
            rewrite = Some(Rewrite::new(old, &new, paths.in_a_patch(path), path != paths.main));
        }
        let is_varied = file_overlay.is_some() || !experiment.flags.is_empty();
        let varied =
            if is_varied { Some(compiler.varied(&experiment.flags, file_overlay, self.cancel)?) } else { None };
        let compiler = varied.as_ref().unwrap_or(compiler);
        let Some((tagged, traced)) = self.follow(compiler, is_varied, experiment)? else {
            return Ok(Err(Failure::MissesAim));
        };
        if let Err(failure) = self.judge(experiment, tagged.clone(), &traced, &traced.code) {
            return Ok(Err(failure));
        }
        if let Some(old) = patched
            && let Some(objection) = self.compilation.objection_to_the_patch(experiment, old, compiler, self.cancel)?
        {
            return Ok(Err(objection));
        }
        let product = compiler.product(Product::Assembly, &experiment.options, self.cancel)?;
        let assembly = String::from_utf8_lossy(&product);
        let (form, outcome, assembly_stats) = match self.judge(experiment, tagged, &traced, &assembly) {
            Ok(proof) => proof,
            Err(failure) => return Ok(Err(failure)),
        };
        let options = experiment.options.iter().flat_map(|option| compiler.adapter.flags_for(option));
        let function = goal.emitted_in.first().map_or("", Symbol::as_str);
        let mut diff = difference_in(function, &self.compilation.followed.own_code, &assembly);
        if diff.len() > LONGEST_DIFF {
            let rest = diff.split_off(LONGEST_DIFF).len();
            diff.push(format!(" … and {} more", plural(rest, "line")));
        }
        Ok(Ok(Remedy {
            tweaks: experiment.tweaks.clone(),
            form,
            outcome,
            flags: experiment.flags.iter().cloned().chain(options).collect(),
            rewrite,
            caveats: experiment.caveats.clone(),
            effects: self.before.assembly_stats.effects(&assembly_stats, function),
            diff,
        }))
    }

    /// None if the change leaves none of the functions.
    fn follow(
        &self,
        compiler: &Compiler,
        is_varied: bool,
        experiment: &Experiment,
    ) -> Result<Option<(Tagged, Traced)>, Diagnostic> {
        let Compilation { paths, followed, .. } = self.compilation;
        let functions = self.plan.goal.functions.iter().map(Symbol::as_str);
        let (tagged, part) = if is_varied {
            let (tagged, ir) = tagged_front(compiler, paths, self.cancel)?;
            (tagged, part_for(&ir, functions))
        } else {
            (Tagged::of(&followed.survey), part_for(&followed.front_ir, functions))
        };
        let Some(part) = part else { return Ok(None) };
        let traced = compile_tagged(compiler, &part, experiment.options.clone(), self.cancel)?;
        Ok(Some((Tagged { ir: Some(part), ..tagged }, traced)))
    }

    /// `real` is the assembly that the traced one must agree with.
    fn judge(
        &self,
        experiment: &Experiment,
        mut tagged: Tagged,
        traced: &Traced,
        real: &str,
    ) -> Result<(Form, Outcome, AssemblyStats), Failure> {
        let front_ir = &tagged.ir.take().unwrap_or_default();
        let path = &self.compilation.paths.main;
        let compiled =
            Compiled { path, front_ir, optimised_ir: &traced.optimised_ir, assembly: Some([&traced.code, real]) };
        let survey = Survey::new(tagged, &compiled, &|path| self.compilation.paths.typed(path));
        let assembly_stats = AssemblyStats::new(real, &survey);
        let optimised = self.compilation.optimised(&traced.optimised_ir, &survey);
        let after = CompiledCode { survey: &survey, assembly_stats: &assembly_stats, optimised: &optimised };
        let goal = &self.plan.goal;
        match goal.outcome(experiment.aim, self.before, after) {
            Some((form, outcome)) => Ok((form, outcome, assembly_stats)),
            None if goal.is_undone(experiment.aim, self.before, after) => Err(Failure::Undone),
            None => Err(Failure::MissesAim),
        }
    }
}

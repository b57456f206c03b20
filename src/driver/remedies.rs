//! Trying changes on the compiler, and keeping those that give a branch another form.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::Compilation;
use super::compiler::{Compiler, Product, Route};
use super::follow::{Traced, compile_tagged, tagged_front};
use crate::compile::remedy::{
    Advice, AssemblyStats, BuildTool, CompiledCode, Experiment, Failure, Outcome, Plan, PlanInputs, Remedy, Rewrite,
    edited,
};
use crate::compile::{BranchCopy, Compiled, Optimised, Story, Survey, Tagged};
use crate::model::{BranchId, Form, Symbol};
use crate::project::is_same;
use crate::render::assembly::difference_in;
use crate::stages::part_for;
use crate::syntax::source::Macros;
use crate::syntax::{Language, is_header};
use crate::text::{Diagnostic, Edit, Source, plural};
use crate::toolchain::Cancel;

/// One changed jump can move registers all through a long function.
const LONGEST_DIFF: usize = 400;

/// One plan, on its way through the compiler.
struct RemedySearch<'c> {
    compilation: &'c Compilation,
    plan: &'c Plan,
    /// In a link, the compiler of the file that has the branch.
    home: Option<&'c Compiler>,
    before: CompiledCode<'c>,
    cancel: &'c Cancel,
}

/// The code that shows that an experiment has met its aim.
struct Proof {
    form: Form,
    outcome: Outcome,
    assembly_stats: AssemblyStats,
    assembly: String,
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
        let Some((plan, home)) = self.plan_for(stories, cancel)? else { return Ok(None) };
        let make = || {
            let (survey, assembly_stats) = (self.survey(), &self.followed.assembly_stats);
            let optimised = self.optimised(&self.followed.optimised_ir, survey);
            let before = CompiledCode { survey, assembly_stats, optimised: &optimised };
            RemedySearch { compilation: self, plan: &plan, home: home.as_ref(), before, cancel }.run()
        };
        self.cache.get_or_make(&format!("remedies {:?} {:?}", plan.goal, plan.sequences), make).map(Some)
    }

    /// With the compiler of the branch's own file, where that is one of a link's.
    pub(super) fn plan_for(
        &self,
        stories: &[&Story],
        cancel: &Cancel,
    ) -> Result<Option<(Plan, Option<Compiler>)>, Diagnostic> {
        if self.is_prebuilt() {
            return Ok(None);
        }
        let survey = self.survey();
        let branch = survey.branch(stories[0].branch);
        let path = &branch.location.path;
        let language = self.compiler.invocation.language;
        let home = self.compiler_of(branch.function(), path, cancel)?;
        let is_patchable = language != Language::Ir && self.paths.is_own(path);
        // A crate that is compiled by itself has the code of its dependencies from the build.
        let is_compiled_here = match (&self.compiler.route, &self.invocation().krate) {
            (Route::Link(_), _) => home.is_some(),
            (_, Some(krate)) => krate.holds(&self.paths.real(path)),
            _ => true,
        };
        let its_inputs = home.as_ref().filter(|home| is_patchable && home.takes_ir());
        let its_inputs = its_inputs.map(|home| home.adapter.compile_inputs(cancel)).transpose()?;
        let inputs = PlanInputs {
            survey,
            front_ir: &self.followed.front_ir,
            stories,
            file: if is_patchable && is_compiled_here { self.file(path) } else { None },
            is_header: self.is_a_header(path, home.as_ref()),
            macros: &Macros::new(&its_inputs.as_ref().unwrap_or(&self.compile_inputs).preprocessed),
            language,
            release: self.release(),
        };
        let plan = inputs.plan().filter(|plan| self.followed.assembly_stats.jumps_in(&plan.goal.emitted_in).is_some());
        Ok(plan.map(|plan| (plan, home)))
    }

    /// Whether it is another file than the one that is compiled, or one that others include.
    pub(super) fn is_a_header(&self, path: &str, home: Option<&Compiler>) -> bool {
        let is_compiled =
            home.map_or(path == self.paths.main, |home| is_same(&home.invocation.file, &self.paths.compiled(path)));
        !is_compiled || is_header(path.as_ref())
    }

    pub(super) fn rewrite_of(&self, old: &Source, edits: &[Edit]) -> Rewrite {
        Rewrite::new(old, &edited(old, edits), self.paths.in_a_patch(old.name()), old.name() != self.paths.main)
    }

    /// The tool that has a line of its own for flags.
    pub(super) fn build_tool(&self) -> Option<BuildTool> {
        if self.invocation().krate.is_some() {
            return Some(BuildTool::Cargo);
        }
        let folder = &self.invocation().copy.as_ref()?.original;
        let tools = [("CMakeLists.txt", BuildTool::CMake), ("meson.build", BuildTool::Meson)];
        let has_set_it_up =
            |marker: &str| self.invocation().resolve("").ancestors().any(|above| above.join(marker).exists());
        let (_, tool) = tools.into_iter().find(|(file, _)| folder.join(file).exists())?;
        if has_set_it_up(if tool == BuildTool::CMake { "CMakeCache.txt" } else { "meson-private" }) {
            Some(tool)
        } else {
            None
        }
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

    fn compile(&self, experiment: &Experiment) -> Result<Attempt, Diagnostic> {
        let compilation = self.compilation;
        let Plan { goal, file, .. } = self.plan;
        let patched = if experiment.edits.is_empty() { None } else { file.as_ref().map(|file| &*file.source) };
        let patches_a_header = patched.is_some_and(|source| compilation.is_a_header(source.name(), self.home));
        if let Some(objection) = compilation.objection_of_the_build(experiment, patches_a_header, self.cancel)? {
            return Ok(Err(objection));
        }
        let options = experiment.options.iter().flat_map(|option| compilation.compiler.flags_for(option));
        let flags: Vec<_> = experiment.flags.iter().cloned().chain(options).collect();
        let proof = if compilation.compiler.route.has_modules() {
            self.prove_in_the_build(experiment, patched, &flags)?
        } else {
            self.prove_in_the_compile(experiment, patched)?
        };
        let Proof { form, outcome, assembly_stats, assembly } = match proof {
            Ok(proof) => proof,
            Err(failure) => return Ok(Err(failure)),
        };
        let rewrite = patched.map(|old| compilation.rewrite_of(old, &experiment.edits));
        let function = goal.emitted_in.first().map_or("", Symbol::as_str);
        let mut diff = difference_in(function, &compilation.followed.own_code, &assembly);
        if diff.len() > LONGEST_DIFF {
            let rest = diff.split_off(LONGEST_DIFF).len();
            diff.push(format!(" … and {} more", plural(rest, "line")));
        }
        Ok(Ok(Remedy {
            tweaks: experiment.tweaks.clone(),
            form,
            outcome,
            flags,
            build_tool: compilation.build_tool(),
            rewrite,
            caveats: experiment.caveats.clone(),
            effects: self.before.assembly_stats.effects(&assembly_stats, function),
            diff,
        }))
    }

    fn objection_to(&self, experiment: &Experiment, patched: Option<&Source>) -> Result<Option<Failure>, Diagnostic> {
        patched.map_or(Ok(None), |old| self.compilation.objection_to_the_patch(experiment, old, self.home, self.cancel))
    }

    /// Only the functions in question are compiled at first. What works there is put to the user's whole command.
    fn prove_in_the_compile(
        &self,
        experiment: &Experiment,
        patched: Option<&Source>,
    ) -> Result<Result<Proof, Failure>, Diagnostic> {
        let compiler = &self.compilation.compiler;
        let file_overlay = patched.map(|old| self.compilation.overlay_of(old, &experiment.edits)).transpose()?;
        let is_varied = file_overlay.is_some() || !experiment.flags.is_empty();
        let varied =
            if is_varied { Some(compiler.varied(&experiment.flags, file_overlay, self.cancel)?) } else { None };
        let compiler = varied.as_ref().unwrap_or(compiler);
        let Some((tagged, traced)) = self.follow(compiler, is_varied, experiment)? else {
            return Ok(Err(Failure::MissesAim));
        };
        if let Err(failure) = self.judge_traced(experiment, tagged.clone(), &traced, &traced.code) {
            return Ok(Err(failure));
        }
        if let Some(objection) = self.objection_to(experiment, patched)? {
            return Ok(Err(objection));
        }
        let product = compiler.product(Product::Assembly, &experiment.options, self.cancel)?;
        Ok(self.judge_traced(experiment, tagged, &traced, &String::from_utf8_lossy(&product)))
    }

    /// The whole crate or program is built again with the change, and followed as the user's own was.
    fn prove_in_the_build(
        &self,
        experiment: &Experiment,
        patched: Option<&Source>,
        flags: &[String],
    ) -> Result<Result<Proof, Failure>, Diagnostic> {
        if let Some(objection) = self.objection_to(experiment, patched)? {
            return Ok(Err(objection));
        }
        let file_overlay = patched.map(|old| self.compilation.overlay_of(old, &experiment.edits)).transpose()?;
        let followed = self.compilation.varied(flags, file_overlay, self.cancel)?.followed;
        let assembly_stats = AssemblyStats::clone(&followed.assembly_stats);
        Ok(self.judge(experiment, &followed.survey, &followed.optimised_ir, assembly_stats, &followed.own_code))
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
        let traced = compile_tagged(
            compiler,
            &part,
            &self.compilation.survey().triple,
            experiment.options.clone(),
            self.cancel,
        )?;
        Ok(Some((Tagged { ir: Some(part), ..tagged }, traced)))
    }

    /// `real` is the assembly that the traced one must agree with.
    fn judge_traced(
        &self,
        experiment: &Experiment,
        mut tagged: Tagged,
        traced: &Traced,
        real: &str,
    ) -> Result<Proof, Failure> {
        let front_ir = &tagged.ir.take().unwrap_or_default();
        let path = &self.compilation.paths.main;
        let compiled = Compiled {
            path,
            front_ir,
            optimised_ir: &traced.optimised_ir,
            structured_ir: &traced.structured_ir,
            assemblies: &[[&traced.code, real]],
        };
        let survey = Survey::new(tagged, &compiled, &|path| self.compilation.paths.typed(path));
        self.judge(experiment, &survey, &traced.optimised_ir, AssemblyStats::new(real, &survey), real)
    }

    fn judge(
        &self,
        experiment: &Experiment,
        survey: &Survey,
        optimised_ir: &str,
        assembly_stats: AssemblyStats,
        assembly: &str,
    ) -> Result<Proof, Failure> {
        let optimised = self.compilation.optimised(optimised_ir, survey);
        let after = CompiledCode { survey, assembly_stats: &assembly_stats, optimised: &optimised };
        let goal = &self.plan.goal;
        match goal.outcome(experiment.aim, self.before, after) {
            Some((form, outcome)) => Ok(Proof { form, outcome, assembly_stats, assembly: assembly.into() }),
            None if goal.is_undone(experiment.aim, self.before, after) => Err(Failure::Undone),
            None => Err(Failure::MissesAim),
        }
    }
}

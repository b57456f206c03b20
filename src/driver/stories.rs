//! Tracing the few functions that a question is about.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::Compilation;
use super::compiler::{Goal, Route};
use super::follow::compile_tagged;
use crate::compile::reasons::{HintEffect, Reason, without_hint};
use crate::compile::remedy::{AssemblyStats, FlipSuggestion};
use crate::compile::{
    CallPath, Compiled, ModelVerdict, StableNodeIds, Story, StoryInputs, Survey, Tagged, Trace, can_trace,
    functions_to_trace, prints_locations, trace_options,
};
use crate::engine::{Choices, DecisionResult, Scope};
use crate::model::{BranchId, Candidate, Decision, Form, Pass, Symbol};
use crate::passes::{PASSES, is_no_candidate};
use crate::stages::part_for;
use crate::syntax::Language;
use crate::syntax::debug_info::DebugInfo;
use crate::syntax::ir::label_named;
use crate::syntax::ir::outline::Outline;
use crate::text::{Diagnostic, Source, Span};
use crate::toolchain::Cancel;

/// How many lines from a decision's own to look for its branch.
const NEARBY_LINES: u32 = 8;

/// LLVM takes minutes to log the passes over more code than this.
const MOST_TRACED_INSTRUCTIONS: usize = 30_000;

impl Compilation {
    /// Only the copies in `scope` get a story.
    pub fn stories(&self, branches: &[BranchId], scope: &Scope, cancel: &Cancel) -> Result<Vec<Story>, Diagnostic> {
        let survey = self.survey_within(scope)?;
        if self.is_prebuilt() {
            return Ok(branches.iter().map(|&id| Story::untold(&survey, id)).collect());
        }
        let functions = functions_to_trace(&survey, branches);
        // Both halves need these, and would each ask the compiler.
        self.optimisers_passes_for(&functions, cancel)?;
        self.input_for(&functions, cancel)?;
        let (trace, model_verdicts) =
            rayon::join(|| self.trace(functions.clone(), cancel), || self.model_verdicts(&functions, branches, cancel));
        let trace = trace?;
        let model_verdicts = model_verdicts?;
        let mut stories = self.build_stories(&survey, branches, trace.as_ref(), &model_verdicts, cancel)?;
        for story in &mut stories {
            self.weigh_the_hint(story, cancel)?;
        }
        Ok(stories)
    }

    pub(super) fn build_stories(
        &self,
        survey: &Survey,
        ids: &[BranchId],
        trace: Option<&Trace>,
        model_verdicts: &[ModelVerdict],
        cancel: &Cancel,
    ) -> Result<Vec<Story>, Diagnostic> {
        let optimisers_passes = &self.optimisers_passes_for(&functions_to_trace(survey, ids), cancel)?;
        let llvm_options = &self.compiler.llvm_options();
        let optimised = &self.optimised(&self.followed.optimised_ir, survey);
        let inputs = StoryInputs {
            survey,
            trace,
            model_verdicts,
            optimised,
            optimisers_passes,
            llvm_options,
            open: &|path| self.file(path),
            has_a_link: matches!(self.compiler.route, Route::Link(_)),
        };
        Ok(ids.iter().map(|&id| Story::new(&inputs, id)).collect())
    }

    /// Compiles the first copy's function again without the branch's hint, to see what that changes.
    fn weigh_the_hint(&self, story: &mut Story, cancel: &Cancel) -> Result<(), Diagnostic> {
        let survey = self.survey();
        let id = survey.followed(story.branch);
        let Some(first) = story.copies.first_mut().filter(|first| first.has_hinted_ways()) else { return Ok(()) };
        let copy = &first.copy;
        let make = || {
            let part = part_for(&self.followed.front_ir, std::iter::once(copy.symbol.as_str()));
            let Some(front_ir) = &part.and_then(|part| without_hint(&part, &survey.places(), id)) else {
                return Ok(None);
            };
            let traced = compile_tagged(&self.compiler, front_ir, &survey.triple, Vec::new(), cancel)?;
            let assemblies = &[[traced.code.as_str(); 2]];
            let compiled = Compiled {
                path: &self.paths.main,
                front_ir,
                optimised_ir: &traced.optimised_ir,
                structured_ir: &traced.structured_ir,
                assemblies,
            };
            let unhinted = Survey::new(Tagged::of(survey), &compiled, &|path| self.paths.typed(path));
            Ok(HintEffect::between(copy, &unhinted.branch(id).copies))
        };
        let is_one_compile = !self.compiler.route.has_modules();
        if is_one_compile && self.compiler.takes_ir() && self.compiler.invocation.language != Language::Ir {
            let key = format!("hint of {id:?} {} {:?}", copy.symbol, copy.position);
            let effect = self.cache.get_or_make(&key, make)?;
            first.reasons.extend(effect.map(Reason::Hint));
        }
        Ok(())
    }

    /// None where the compiler cannot write one.
    pub(super) fn trace(&self, functions: BTreeSet<Symbol>, cancel: &Cancel) -> Result<Option<Trace>, Diagnostic> {
        if self.compiler.route.has_modules() {
            return self.trace_through_modules(functions, cancel);
        }
        let has_node_ids = self.compiler.takes_ir();
        if !can_trace(self.release(), has_node_ids) {
            return Ok(None);
        }
        if self.followed.assembly_stats.instructions_in(&functions) > MOST_TRACED_INSTRUCTIONS {
            return Ok(Some(Trace { functions, is_refused: true, ..Trace::default() }));
        }
        let make = || {
            let places = self.survey().places();
            let Some(part) = part_for(&self.input_for(&functions, cancel)?, functions.iter().map(Symbol::as_str))
            else {
                return Ok(Trace { functions: functions.clone(), ..Trace::default() });
            };
            let pipeline = self.pipeline(cancel)?;
            let pipeline = pipeline.as_ref().map(|parts| parts.each_ref().map(String::as_str));
            let options = trace_options(&part, &self.followed.optimised_ir, &functions, self.release(), pipeline);
            let keeps_calls = prints_locations(self.release());
            let node_ids = has_node_ids.then(|| StableNodeIds::new(&part, &places, &functions, keeps_calls));
            let goal = if self.compiler.adapter.leaves_code_to_the_link() { Goal::OptimisedIr } else { Goal::Assembly };
            let step = self.compiler.following(node_ids.as_ref().map_or(&part, |node_ids| &node_ids.ir), goal, options);
            let output = self.compiler.run(&step, cancel)?;
            let mut trace = Trace::read(&output.log, functions.clone(), &places, node_ids.as_ref());
            if self.followed.own_code.is_empty() && goal == Goal::Assembly {
                trace.unfaithful = self.with_other_jumps(&functions, &output.code);
            }
            Ok(trace)
        };
        self.cache.get_or_make(&format!("trace {functions:?}"), make).map(Some)
    }

    /// Those that a module finishes, and that this assembly of it gives other jumps than the program has.
    fn with_other_jumps(&self, functions: &BTreeSet<Symbol>, assembly: &str) -> BTreeSet<Symbol> {
        let traced = AssemblyStats::new(assembly, self.survey());
        let finished = Outline::new(&self.followed.optimised_ir);
        let differs = |function: &&Symbol| {
            let alone = BTreeSet::from([(*function).clone()]);
            finished.function(function).is_some()
                && traced.jumps_in(&alone) != self.followed.assembly_stats.jumps_in(&alone)
        };
        functions.iter().filter(differs).cloned().collect()
    }

    fn trace_through_modules(&self, functions: BTreeSet<Symbol>, cancel: &Cancel) -> Result<Option<Trace>, Diagnostic> {
        let parts = self.parts_with(&functions, cancel)?;
        let traces = parts.par_iter().map(|part| part.compilation.trace(part.functions.clone(), cancel));
        let Some(traces) = traces.collect::<Result<Option<Vec<_>>, _>>()? else { return Ok(None) };
        let mut whole = Trace { functions, ..Trace::default() };
        for (part, mut trace) in parts.into_iter().zip(traces) {
            trace.unfaithful.retain(|function| part.finished.contains(function));
            if part.finished.is_empty() {
                whole.add_before_link(trace);
            } else {
                whole.add_module(trace, part.number, part.finished);
            }
        }
        Ok(Some(whole))
    }

    /// Those of each module that these functions go through.
    fn optimisers_passes_for(&self, functions: &BTreeSet<Symbol>, cancel: &Cancel) -> Result<String, Diagnostic> {
        if !self.compiler.route.has_modules() {
            return self.optimisers_passes(cancel);
        }
        self.parts_with(functions, cancel)?.par_iter().map(|part| part.compilation.optimisers_passes(cancel)).collect()
    }

    /// Each point of the back end costs a compile, so those that cannot bear on these branches are left out.
    fn passes_that_may_weigh(&self, branches: &[BranchId], functions: &BTreeSet<Symbol>) -> Vec<&'static Pass> {
        let survey = self.survey();
        let optimised = self.optimised(&self.followed.optimised_ir, survey);
        let is_select = |&id: &BranchId| {
            survey.branch(id).copies.iter().any(|copy| copy.form == Form::Select)
                || functions.iter().any(|function| optimised.has_select(id, function))
        };
        let may_weigh = |pass: &&Pass| match pass.leaves {
            None => branches.iter().any(|&id| survey.branch(id).is_computed_goto()),
            Some(_) => pass.finds != Form::Select || branches.iter().any(is_select),
        };
        PASSES.iter().copied().filter(may_weigh).collect()
    }

    /// What the modelled passes decide about these branches.
    fn model_verdicts(
        &self,
        functions: &BTreeSet<Symbol>,
        branches: &[BranchId],
        cancel: &Cancel,
    ) -> Result<Vec<ModelVerdict>, Diagnostic> {
        let survey = self.survey();
        let branches: Vec<_> = branches.iter().map(|&id| survey.followed(id)).collect();
        let passes = self.passes_that_may_weigh(&branches, functions);
        let (mut capture, mut stages) = self.capture(functions, &passes, cancel)?;
        let places = survey.places();
        // llc runs no optimiser on its input.
        stages.retain(|stage| !stage.section.is_source);
        // The story itself says what came of each verdict.
        capture.branches.iter_mut().for_each(|branch| branch.copies.clear());
        let document = self.open_capture(&capture, &stages)?;
        let texts: Vec<_> = stages.iter().map(|stage| Source::new("", stage.text.as_str())).collect();
        let nodes: Vec<_> = texts.iter().map(|text| DebugInfo::new(Span::new(0, text.text().len()))).collect();
        let calls_of = |decision: &Decision| {
            let (text, nodes) = (&texts[decision.stage.index()], &nodes[decision.stage.index()]);
            let line = decision.origin.as_ref()?.stage_line;
            let nearby = (0..NEARBY_LINES).flat_map(|away| [line.saturating_sub(away), line + away]);
            let mut chains = nearby.map(|line| nodes.chain(text, text.line(line)));
            let chain =
                chains.find(|chain| chain.first().is_some_and(|it| places.branch_at(it) == decision.branch()))?;
            Some(CallPath::of(&chain[1..]))
        };
        let weigh = |result: &DecisionResult, candidate: &dyn Candidate| {
            let decision = &result.decision;
            let branch = decision.branch().filter(|branch| branches.contains(branch))?;
            if decision.pass.leaves.is_none() && !survey.branch(branch).is_computed_goto() || is_no_candidate(decision)
            {
                return None;
            }
            Some(ModelVerdict {
                branch,
                calls: calls_of(decision).unwrap_or_default(),
                block: label_named(decision.block.as_str()).into(),
                final_block: decision.origin.as_ref().and_then(|origin| origin.final_block),
                id: document.id(result),
                function: document.function_symbol(result.function).into(),
                pass: decision.pass,
                verdict: decision.verdict,
                reason: candidate.reason(),
                is_only_a_limit: decision.legal == Some(true) || decision.cause.word == "size",
                suggestion: FlipSuggestion::against(decision, candidate.flip().as_ref(), self.release()),
            })
        };
        let weighed = document.judge_once(&document.all_functions(), &self.settings()?, &Choices::default(), weigh)?;
        Ok(weighed.into_iter().flatten().collect())
    }
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use super::*;
    use crate::model::{Location, Places};
    use crate::syntax::ir::outline::instructions;
    use crate::toolchain::execute;

    /// rustc inlines by itself, so the place of one branch can be the call that another came through.
    const BRANCH_AT_A_CALL: &str = r#"
define i32 @f(i1 %c) !dbg !3 {
  %a = select i1 %c, i32 1, i32 2, !dbg !5
  %b = select i1 %c, i32 %a, i32 3, !dbg !6
  %d = select i1 %c, i32 %b, i32 4, !dbg !7
  %e = select i1 %c, i32 %d, i32 5, !dbg !8
  ret i32 %e
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_Rust, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "a.rs", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, type: !10, spFlags: DISPFlagDefinition, unit: !0)
!4 = distinct !DISubprogram(name: "g", file: !1, type: !10, spFlags: DISPFlagDefinition, unit: !0)
!5 = !DILocation(line: 1, column: 1, scope: !4, inlinedAt: !6)
!6 = !DILocation(line: 2, column: 1, scope: !3)
!7 = !DILocation(line: 3, column: 1, scope: !4, inlinedAt: !9)
!8 = !DILocation(line: 4, column: 1, scope: !3)
!9 = !DILocation(line: 9, column: 1, scope: !3)
!10 = !DISubroutineType(types: !{})
"#;

    #[test]
    #[ignore = "needs LLVM"]
    fn a_dump_names_each_branch_where_one_is_the_call_of_another() {
        let branches = [0, 1, 2, 3].map(BranchId);
        let mut places = Places::default();
        for (line, branch) in (1..).zip(branches) {
            places.insert(&Location { path: "a.rs".into(), line, column: 1 }, branch);
        }
        let node_ids = StableNodeIds::new(BRANCH_AT_A_CALL, &places, &BTreeSet::from(["f".into()]), true);
        let mut opt = Command::new("opt-22");
        opt.args(["-passes=print", "-disable-output"]);
        let dump = execute(&mut opt, node_ids.ir.as_bytes(), &Cancel::default()).unwrap().stderr;
        let outline = Outline::new(&dump);
        let function = outline.function("f").expect(&dump);
        let anchor = StableNodeIds::anchor_in(function.head()).unwrap();
        let named: Vec<_> = instructions(function.body()).filter_map(|it| node_ids.branch_of(it, anchor)).collect();
        assert_eq!(named, branches);
    }
}

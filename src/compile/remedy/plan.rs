//! Choosing the experiments for one condition, from its story.

use std::sync::Arc;

use super::eager::DefiningFunctions;
use super::patch::Patcher;
use super::{Aim, Feature, Goal};
use crate::compile::branch::Kind;
use crate::compile::reasons::{Clue, Obstacle};
use crate::compile::{Branch, CopyStory, Story, Survey, functions_to_trace};
use crate::model::{Form, Release};
use crate::syntax::Language;
use crate::syntax::source::{Condition, Dialect, Macros, SourceFile, upwards};
use crate::target::Architecture;
use crate::text::Edit;

const IS_UNPREDICTABLE: &str = "The hint asserts that the test is hard to predict";
const IS_A_BARRIER: &str = "The barrier gives no code, and asserts nothing about the data";

/// The weights of `__builtin_expect` are 2000 to 1.
const EXPECTED_SHARE: &str = "99.95%";

/// A change to compile.
#[derive(Clone, Debug)]
pub struct Experiment {
    /// For the list of what was tried.
    pub name: String,
    pub aim: Aim,
    /// Of the plan's file.
    pub edits: Vec<Edit>,
    /// What those edits use.
    pub feature: Option<Feature>,
    /// Other edits in their place, which compile only if they keep the meaning.
    pub proof: Vec<Edit>,
    /// For the compiler.
    pub flags: Vec<String>,
    /// For LLVM.
    pub options: Vec<String>,
    pub caveat: Option<String>,
}

pub struct Plan {
    pub goal: Goal,
    pub file: Option<Arc<SourceFile>>,
    /// Of each, the first experiment that works is kept. The narrowest come first.
    pub series: Vec<Vec<Experiment>>,
    /// Options to add, one at a time, where the back end undoes an experiment.
    pub undoers: Vec<&'static str>,
    /// Why it has no patch, where the source is the cause.
    pub no_patch_reason: Option<&'static str>,
}

/// All that a plan is made from.
pub struct PlanInputs<'a> {
    pub survey: &'a Survey,
    pub front_ir: &'a str,
    /// Those of one condition, with the one that is asked about first.
    pub stories: &'a [&'a Story],
    /// The file that holds the condition, if it is the user's to change.
    pub file: Option<Arc<SourceFile>>,
    /// Whether that is another than the file which is compiled, or one that others include.
    pub is_header: bool,
    pub macros: &'a Macros<'a>,
    pub language: Language,
    pub release: Release,
}

impl Experiment {
    fn new(aim: Aim, name: &str) -> Self {
        Self {
            name: name.into(),
            aim,
            edits: Vec::new(),
            feature: None,
            proof: Vec::new(),
            flags: Vec::new(),
            options: Vec::new(),
            caveat: None,
        }
    }

    pub(super) fn flags(aim: Aim, flags: &str) -> Self {
        Self { flags: flags.split(' ').map(String::from).collect(), ..Self::new(aim, flags) }
    }

    pub(super) fn options(aim: Aim, options: &str) -> Self {
        Self { options: options.split(' ').map(String::from).collect(), ..Self::new(aim, options) }
    }

    fn patch(aim: Aim, name: &str, feature: Option<Feature>, edits: Option<Vec<Edit>>) -> Option<Self> {
        Some(Self { edits: edits?, feature, ..Self::new(aim, name) })
    }

    pub(super) fn warning(self, caveat: impl Into<String>) -> Self {
        Self { caveat: Some(caveat.into()), ..self }
    }

    /// Both at once. At most one may have edits.
    pub fn with(&self, other: &Self) -> Self {
        let caveats: Vec<_> = [&self.caveat, &other.caveat].into_iter().flatten().cloned().collect();
        Self {
            name: format!("{} with {}", self.name, other.name),
            aim: self.aim,
            edits: [&self.edits[..], &other.edits].concat(),
            feature: self.feature.or(other.feature),
            proof: [&self.proof[..], &other.proof].concat(),
            flags: [&self.flags[..], &other.flags].concat(),
            options: [&self.options[..], &other.options].concat(),
            caveat: Some(caveats.join(". ")).filter(|text| !text.is_empty()),
        }
    }

    pub fn with_option(&self, option: &str) -> Self {
        self.with(&Self::options(self.aim, option))
    }
}

impl<'a> PlanInputs<'a> {
    fn branch(&self) -> &'a Branch {
        self.survey.branch(self.stories[0].branch)
    }

    pub(super) fn architecture(&self) -> Architecture {
        Architecture::of(&self.survey.triple)
    }

    fn patcher(&self) -> Option<Patcher<'_>> {
        Some(Patcher { file: self.file.as_deref()?, macros: self.macros, is_header: self.is_header })
    }

    fn condition(&self) -> Option<(Patcher<'_>, Condition<'_>)> {
        let patcher = self.patcher()?;
        let condition = patcher.file.condition_at(&self.branch().location)?;
        if self.branch().is_added() || patcher.is_in_macro_arguments(condition.expression) {
            return None;
        }
        Some((patcher, condition))
    }

    /// None where the form is not known, or no code is left.
    pub fn plan(&self) -> Option<Plan> {
        let told = self.stories[0].copies.first().filter(|told| told.copy.form != Form::Unknown)?;
        let aim = self.aim(told);
        let mut series = match aim {
            Aim::NoJump => vec![self.patches_against_a_jump(told)],
            Aim::Jump => self.patches_for_a_jump(told),
            _ => Vec::new(),
        };
        let mut flags = self.driver_flags(told, aim);
        // With the blocker gone, the cost may still be too high.
        let hint = self.unpredictable().filter(|_| aim == Aim::NoJump && !self.branch().is_added());
        flags.extend(flags.first().zip(hint).map(|(flag, hint)| hint.with(flag)));
        let mut options: Vec<_> = self.leads_options(aim).collect();
        if self.branch().kind != Kind::Switch {
            options.extend(self.off_switches(told, aim));
        }
        series.extend([flags, options]);
        if told.copy.form == Form::Branch && told.standing.is_invariant {
            series.push(self.driver_flags(told, Aim::LeaveLoop));
        }
        series.retain(|experiments| !experiments.is_empty());
        let (goal, undoers) = (self.goal(told), self.undoers(aim));
        Some(Plan { goal, file: self.file.clone(), series, undoers, no_patch_reason: self.no_patch_reason() })
    }

    fn no_patch_reason(&self) -> Option<&'static str> {
        if self.language == Language::Ir || self.branch().is_added() || self.condition().is_some() {
            return None;
        }
        let Some(patcher) = self.patcher() else { return Some("The test is in a file that is not yours to change.") };
        let token = patcher.file.token_at(&self.branch().location)?;
        let is_of_a_macro = self.macros.has(patcher.file.text(token))
            || patcher.is_in_macro_arguments(token)
            || upwards(token).any(|above| above.kind() == "token_tree" || above.kind() == "macro_invocation");
        is_of_a_macro.then_some("The test is inside a macro, and branchwise does not rewrite macros.")
    }

    fn aim(&self, told: &CopyStory) -> Aim {
        let is_by_lane = told.history.iter().any(|stop| stop.clue == Some(Clue::LaneJumps));
        match (told.copy.form, self.branch().kind) {
            (Form::Branch, Kind::ComputedGoto) if told.was_copied() => Aim::FewerJumps,
            (Form::Branch, Kind::ComputedGoto) => Aim::MoreJumps,
            (Form::Branch, _) if is_by_lane => Aim::FewerJumps,
            (Form::Branch, _) => Aim::NoJump,
            _ => Aim::Jump,
        }
    }

    fn goal(&self, told: &CopyStory) -> Goal {
        let same_condition: Vec<_> = self.stories.iter().map(|story| story.branch).collect();
        let place = &self.branch().location;
        let mut lines: Vec<_> = same_condition.iter().map(|&id| self.survey.branch(id).location.line).collect();
        if let Some((_, Condition { expression, .. })) = self.condition() {
            lines.extend([expression.start_position(), expression.end_position()].map(|point| point.row as u32 + 1));
        }
        lines.sort_unstable();
        let functions = functions_to_trace(self.survey, &same_condition);
        let copies = self.branch().copies.iter().filter(|copy| copy.form == told.copy.form);
        let emitted_in = copies.map(|copy| copy.symbol.clone()).filter(|symbol| functions.contains(symbol)).collect();
        Goal {
            same_condition,
            path: place.path.clone(),
            lines: lines[0]..=lines[lines.len() - 1],
            functions,
            emitted_in,
        }
    }

    fn leads(&self, aim: Aim) -> impl Iterator<Item = &'a super::FlipSuggestion> {
        let removes_jump = matches!(aim, Aim::NoJump | Aim::FewerJumps);
        self.stories.iter().flat_map(|story| &story.leads).filter(move |lead| lead.removes_jump == removes_jump)
    }

    fn leads_options(&self, aim: Aim) -> impl Iterator<Item = Experiment> {
        let mut options = Vec::new();
        for option in self.leads(aim).filter_map(|lead| lead.option.as_deref()) {
            if !options.contains(&option) {
                options.push(option);
            }
        }
        options.into_iter().map(move |option| Experiment::options(aim, option))
    }

    fn odds(&self, aim: Aim) -> Vec<Experiment> {
        let Some((patcher, condition)) = self.condition() else { return Vec::new() };
        let mut shares: Vec<_> = self.leads(aim).flat_map(|lead| lead.shares.clone()).collect();
        // One test of several holds more often than they all do.
        if !shares.is_empty() && condition.tests().len() > 1 {
            shares.push(0.999);
        }
        let mut experiments = Vec::<Experiment>::new();
        for share in shares {
            let name = format!("a hint with odds of {share}");
            let edits = patcher.hint(&condition, "__builtin_expect_with_probability", &format!(", 1, {share}"));
            let asserts = format!("The hint asserts that the test holds {}% of the time", (share * 1e4).round() / 1e2);
            if experiments.iter().all(|known| known.name != name) {
                experiments.extend(
                    Experiment::patch(aim, &name, Some(Feature::ExpectWithProbability), edits)
                        .map(|hint| hint.warning(asserts)),
                );
            }
        }
        experiments
    }

    fn unpredictable(&self) -> Option<Experiment> {
        let (patcher, condition) = self.condition()?;
        let hint = if patcher.file.dialect == Dialect::Rust {
            let [edit, proof] = patcher.unpredictable_select(&condition)?;
            let feature = Some(Feature::SelectUnpredictable);
            let hint = Experiment::patch(Aim::NoJump, "select_unpredictable", feature, Some(vec![edit]))?;
            Some(Experiment { proof: vec![proof], ..hint })
        } else {
            let builtin = "__builtin_unpredictable";
            Experiment::patch(Aim::NoJump, builtin, Some(Feature::Unpredictable), patcher.hint(&condition, builtin, ""))
        };
        Some(hint?.warning(IS_UNPREDICTABLE))
    }

    fn defined_in(&self) -> DefiningFunctions<'a> {
        DefiningFunctions::new(self.front_ir, &self.branch().defined_in, self.survey)
    }

    fn eager(&self) -> Option<Experiment> {
        let (patcher, condition) = self.condition().filter(|(patcher, _)| patcher.file.dialect != Dialect::Rust)?;
        let [first, second, ..] = condition.tests()[..] else { return None };
        let rest = second.start_byte()..condition.expression.end_byte();
        if !self.defined_in().may_run_eagerly(patcher.file, first.byte_range(), rest) {
            return None;
        }
        let eager = Experiment::patch(Aim::NoJump, "`&` for `&&`", None, patcher.eager(&condition))?;
        Some(eager.warning("Every test then runs. None of them has an effect or can fail"))
    }

    fn patches_against_a_jump(&self, told: &CopyStory) -> Vec<Experiment> {
        let obstacle = told.standing.blocker.as_ref().map(|blocker| &blocker.obstacle);
        let is_of_a_loop = matches!(obstacle, Some(Obstacle::EndsLoop));
        let mut patches = self.odds(Aim::NoJump);
        patches.extend(self.unpredictable().filter(|_| !is_of_a_loop));
        patches.extend(self.eager());
        let sees_through = ["simple-loop-unswitch", "jump-threading", "finalize-isel"];
        let is_seen_through = told.decided_by.as_deref().is_some_and(|pass| sees_through.contains(&pass));
        if is_seen_through && let Some(patcher) = self.patcher() {
            let constraint = if self.architecture() == Architecture::Amdgpu { "v" } else { "r" };
            for (name, edits) in patcher.value_barriers(&self.branch().location, constraint) {
                let barrier =
                    Experiment::patch(Aim::NoJump, &format!("a barrier on `{name}`"), Some(Feature::Asm), Some(edits));
                patches.extend(barrier.map(|barrier| barrier.warning(IS_A_BARRIER)));
            }
        }
        patches
    }

    /// Only the user knows which way the test goes, so each way has a series.
    fn patches_for_a_jump(&self, told: &CopyStory) -> Vec<Vec<Experiment>> {
        let Some((patcher, condition)) = self.condition() else { return Vec::new() };
        let is_settled = told.history.iter().any(|stop| stop.form == Form::None && stop.clue.is_some());
        if told.copy.form == Form::None && is_settled {
            return Vec::new();
        }
        let expect = |holds: bool| {
            let (name, feature, edits) = if patcher.file.dialect == Dialect::Rust {
                (
                    "cold_path",
                    Feature::ColdPath,
                    patcher.start_arm(&condition, usize::from(holds), "core::hint::cold_path();"),
                )
            } else {
                let edits = patcher.hint(&condition, "__builtin_expect", if holds { ", 1" } else { ", 0" });
                ("__builtin_expect", Feature::Expect, edits)
            };
            let way = if holds { "holds" } else { "fails" };
            let asserts = format!("The hint asserts that the test {way} {EXPECTED_SHARE} of the time");
            let hint = Experiment::patch(Aim::Jump, &format!("{name} (the test {way})"), Some(feature), edits)?;
            Some(hint.warning(asserts))
        };
        let barriers = [
            patcher.barrier_in_arm(&condition).filter(|_| !told.was_merged()),
            patcher.barrier_before_test(&condition, &self.branch().location).filter(|_| told.was_merged()),
        ];
        let feature = Some(patcher.barrier_feature(&condition));
        let barriers =
            barriers.into_iter().filter_map(|edits| Experiment::patch(Aim::Jump, "a barrier", feature, edits));
        vec![
            self.odds(Aim::Jump).into_iter().chain(expect(true)).collect(),
            expect(false).into_iter().collect(),
            barriers.map(|barrier| barrier.warning(IS_A_BARRIER)).collect(),
        ]
    }
}

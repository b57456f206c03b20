//! Choosing the experiments for one condition, from its story.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::eager::DefiningFunctions;
use super::patch::Patcher;
use super::picks::StoringIf;
use super::{Aim, Caveat, Experiment, Feature, FlipSuggestion, Goal, Tweak};
use crate::compile::branch::Kind;
use crate::compile::known_passes::{Clue, Motive, OffSwitch, Trait, back_end_switches};
use crate::compile::reasons::Obstacle;
use crate::compile::{Branch, CopyStory, Story, Survey, functions_to_trace};
use crate::model::{Form, Release};
use crate::syntax::Language;
use crate::syntax::source::{Condition, Dialect, Macros, SourceFile, upwards};
use crate::target::Architecture;

pub struct Plan {
    pub goal: Goal,
    pub file: Option<Arc<SourceFile>>,
    /// Of each, the first experiment that works is kept. The narrowest come first.
    pub sequences: Vec<Vec<Experiment>>,
    /// To add, one at a time, where the back end undoes an experiment.
    pub back_end_switches: &'static [OffSwitch],
    pub no_patch_reason: Option<NoPatch>,
}

/// Why the source cannot be patched.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum NoPatch {
    NotUsersFile,
    InMacro,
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

impl<'a> PlanInputs<'a> {
    fn branch(&self) -> &'a Branch {
        self.survey.branch(self.stories[0].branch)
    }

    pub fn architecture(&self) -> Architecture {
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
        let story = self.stories[0].copies.first().filter(|story| story.copy.separate_form() != Form::Unknown)?;
        let aim = self.aim(story);
        let mut sequences = match aim {
            Aim::NoJump => vec![self.patches_against_a_jump(story)],
            Aim::Jump => self.patches_for_a_jump(story),
            _ => Vec::new(),
        };
        let mut flags = self.driver_flags(story, aim);
        // With the blocker gone, the cost may still be too high.
        if aim == Aim::NoJump
            && let Some(flag) = flags.first()
            && let Some(hint) = self.unpredictable()
        {
            flags.push(hint.with(flag));
        }
        let mut options: Vec<_> = self.suggested_options(aim).collect();
        if self.branch().kind != Kind::Switch {
            options.extend(self.off_switches(story, aim));
        }
        options.extend(self.further_options(story, aim));
        if story.copy.is_masked() {
            let for_a_select = self.suggestions(Aim::NoJump).filter_map(|suggestion| suggestion.option.as_deref());
            sequences.insert(0, self.picks(Aim::Select));
            sequences.insert(1, for_a_select.map(|option| Experiment::options(Aim::Select, option)).collect());
        }
        sequences.extend([flags, options]);
        if story.copy.separate_form() == Form::Branch && story.ir_facts.is_invariant {
            sequences.push(self.driver_flags(story, Aim::LeaveLoop));
        }
        sequences.retain(|experiments| !experiments.is_empty());
        Some(Plan {
            goal: self.goal(story),
            file: self.file.clone(),
            sequences,
            back_end_switches: back_end_switches(aim, self.architecture()),
            no_patch_reason: self.no_patch_reason(),
        })
    }

    fn no_patch_reason(&self) -> Option<NoPatch> {
        if self.language == Language::Ir || self.branch().is_added() || self.condition().is_some() {
            return None;
        }
        let Some(patcher) = self.patcher() else { return Some(NoPatch::NotUsersFile) };
        let token = patcher.file.token_at(&self.branch().location)?;
        let is_of_a_macro = self.macros.has(patcher.file.text(token))
            || patcher.is_in_macro_arguments(token)
            || upwards(token).any(|above| above.kind() == "token_tree" || above.kind() == "macro_invocation");
        if is_of_a_macro { Some(NoPatch::InMacro) } else { None }
    }

    fn aim(&self, story: &CopyStory) -> Aim {
        let is_by_lane = story.history.iter().any(|stop| stop.clue == Some(Clue::LaneJumps));
        match (story.copy.separate_form(), self.branch().kind) {
            (Form::Branch, Kind::ComputedGoto) if story.was_copied() => Aim::FewerJumps,
            (Form::Branch, Kind::ComputedGoto) => Aim::MoreJumps,
            (Form::Branch, _) if is_by_lane => Aim::FewerJumps,
            (Form::Branch, _) => Aim::NoJump,
            _ => Aim::Jump,
        }
    }

    fn goal(&self, story: &CopyStory) -> Goal {
        let same_condition: Vec<_> = self.stories.iter().map(|story| story.branch).collect();
        let place = &self.branch().location;
        let mut lines: Vec<_> = same_condition.iter().map(|&id| self.survey.branch(id).location.line).collect();
        if let Some((_, Condition { expression, .. })) = self.condition() {
            lines.extend([expression.start_position(), expression.end_position()].map(|point| point.row as u32 + 1));
        }
        lines.sort_unstable();
        let functions = functions_to_trace(self.survey, &same_condition);
        let copies = self.branch().copies.iter().filter(|copy| copy.separate_form() == story.copy.separate_form());
        let emitted_in = copies.map(|copy| copy.symbol.clone()).filter(|symbol| functions.contains(symbol)).collect();
        Goal {
            same_condition: same_condition.into_iter().map(|id| self.survey.whole(id)).collect(),
            path: place.path.clone(),
            lines: lines[0]..=lines[lines.len() - 1],
            functions,
            emitted_in,
        }
    }

    fn suggestions(&self, aim: Aim) -> impl Iterator<Item = &'a FlipSuggestion> {
        let removes_jump = matches!(aim, Aim::NoJump | Aim::FewerJumps);
        self.stories
            .iter()
            .flat_map(|story| &story.suggestions)
            .filter(move |suggestion| suggestion.removes_jump == removes_jump)
    }

    fn suggested_options(&self, aim: Aim) -> impl Iterator<Item = Experiment> {
        let mut options = Vec::new();
        for option in self.suggestions(aim).filter_map(|suggestion| suggestion.option.as_deref()) {
            if !options.contains(&option) {
                options.push(option);
            }
        }
        options.into_iter().map(move |option| Experiment::options(aim, option))
    }

    fn odds(&self, aim: Aim) -> Vec<Experiment> {
        let Some((patcher, condition)) = self.condition() else { return Vec::new() };
        let mut shares: Vec<_> = self.suggestions(aim).flat_map(|suggestion| suggestion.shares.clone()).collect();
        // One test of several holds more often than they all do.
        if !shares.is_empty() && condition.tests().len() > 1 {
            shares.push(0.999);
        }
        let mut experiments = Vec::<Experiment>::new();
        for share in shares {
            let tweak = Tweak::Odds(share);
            if experiments.iter().all(|known| !known.tweaks.contains(&tweak))
                && let Some(edits) =
                    patcher.hint(&condition, "__builtin_expect_with_probability", &format!(", 1, {share}"))
            {
                let hint = Experiment::patch(aim, tweak, Some(Feature::ExpectWithProbability), edits);
                experiments.push(hint.with_caveat(Caveat::Odds(share)));
            }
        }
        experiments
    }

    fn unpredictable(&self) -> Option<Experiment> {
        let (patcher, condition) = self.condition()?;
        let hint = if patcher.file.dialect == Dialect::Rust {
            let [edit, proof] = patcher.unpredictable_select(&condition)?;
            let feature = Some(Feature::SelectUnpredictable);
            let hint = Experiment::patch(Aim::NoJump, Tweak::SelectUnpredictable, feature, vec![edit]);
            Experiment { proof: vec![proof], ..hint }
        } else {
            let edits = patcher.hint(&condition, "__builtin_unpredictable", "")?;
            Experiment::patch(Aim::NoJump, Tweak::Unpredictable, Some(Feature::Unpredictable), edits)
        };
        Some(hint.with_caveat(Caveat::Unpredictable))
    }

    fn defined_in(&self) -> DefiningFunctions<'a> {
        DefiningFunctions::new(self.front_ir, &self.branch().defined_in, self.survey)
    }

    fn eager(&self) -> Option<Experiment> {
        let (patcher, condition) = self.condition()?;
        let [first, second, ..] = condition.tests()[..] else { return None };
        let rest = second.start_byte()..condition.expression.end_byte();
        let [edits, proof] = if patcher.file.dialect == Dialect::Rust {
            patcher.eager_in_rust(&condition)?
        } else if self.defined_in().may_run_eagerly(patcher.file, first.byte_range(), &[rest]) {
            [patcher.eager(&condition)?, Vec::new()]
        } else {
            return None;
        };
        let eager = Experiment { proof, ..Experiment::patch(Aim::NoJump, Tweak::EagerTests, None, edits) };
        Some(eager.with_caveat(Caveat::EveryTestRuns))
    }

    fn picks(&self, aim: Aim) -> Vec<Experiment> {
        let Some((patcher, condition)) = self.condition() else { return Vec::new() };
        let Some(statement) = StoringIf::of(patcher, &condition) else { return Vec::new() };
        let mut experiments = Vec::new();
        if let Some(pick) = statement.one_store() {
            let caveats = pick.always_stores_to.map(Caveat::AlwaysStores).into_iter().collect();
            experiments.push(Experiment { caveats, ..Experiment::patch(aim, Tweak::OneStore, None, pick.edits) });
        }
        if let Some((pick, values)) = statement.both_values()
            && self.defined_in().may_run_eagerly(patcher.file, condition.expression.byte_range(), &values)
        {
            experiments.push(Experiment::patch(aim, Tweak::BothValues, Some(Feature::TypeOf), pick.edits));
        }
        experiments
    }

    fn patches_against_a_jump(&self, story: &CopyStory) -> Vec<Experiment> {
        let mut patches = self.odds(Aim::NoJump);
        if story.ir_facts.obstacle() != Some(&Obstacle::EndsLoop) {
            patches.extend(self.unpredictable());
        }
        patches.extend(self.eager());
        patches.extend(self.picks(Aim::NoJump));
        if (story.deciding_pass().has(Trait::ReadsValues) || story.has_motive(Motive::ArithmeticPicks))
            && let Some(patcher) = self.patcher()
        {
            let constraint = if self.architecture() == Architecture::Amdgpu { "v" } else { "r" };
            for (name, edits) in patcher.value_barriers(&self.branch().location, constraint) {
                let tweak = Tweak::ValueBarrier { variable: name };
                let barrier = Experiment::patch(Aim::NoJump, tweak, Some(Feature::Asm), edits);
                patches.push(barrier.with_caveat(Caveat::OnlyABarrier));
            }
        }
        patches
    }

    /// Only the user knows which way the test goes, so each way has a sequence.
    fn patches_for_a_jump(&self, story: &CopyStory) -> Vec<Vec<Experiment>> {
        let Some((patcher, condition)) = self.condition() else { return Vec::new() };
        let is_settled = story.history.iter().any(|stop| stop.form == Form::None && stop.clue.is_some());
        if story.copy.separate_form() == Form::None && is_settled {
            return Vec::new();
        }
        let expect = |holds: bool| {
            let hint = if patcher.file.dialect == Dialect::Rust {
                let edits = patcher.start_arm(&condition, usize::from(holds), "core::hint::cold_path();")?;
                Experiment::patch(Aim::Jump, Tweak::ColdPath { holds }, Some(Feature::ColdPath), edits)
            } else {
                let edits = patcher.hint(&condition, "__builtin_expect", if holds { ", 1" } else { ", 0" })?;
                Experiment::patch(Aim::Jump, Tweak::Expect { holds }, Some(Feature::Expect), edits)
            };
            Some(hint.with_caveat(Caveat::Expected { holds }))
        };
        let edits = if story.was_merged() {
            patcher.barrier_before_test(&condition, &self.branch().location)
        } else {
            patcher.barrier_in_arm(&condition)
        };
        let feature = Some(patcher.barrier_feature(&condition));
        let barrier = edits.map(|edits| Experiment::patch(Aim::Jump, Tweak::Barrier, feature, edits));
        vec![
            self.odds(Aim::Jump).into_iter().chain(expect(true)).collect(),
            expect(false).into_iter().collect(),
            barrier.into_iter().map(|barrier| barrier.with_caveat(Caveat::OnlyABarrier)).collect(),
        ]
    }
}

//! What a pass did to a branch and why, as the code before and after shows it.

use super::{Action, IrFacts};
use crate::compile::Survey;
use crate::compile::known_passes::{Clue, Motive, Situation, Trait};
use crate::compile::trace::Event;
use crate::model::Form;

/// CodeGenPrepare takes a select for predictable above this share.
pub const PREDICTABLE_SHARE: f64 = 0.99;

pub struct Changes<'a> {
    pub survey: &'a Survey,
    pub ir_facts: &'a IrFacts,
    /// The final form of the copy in question.
    pub form: Form,
}

impl Changes<'_> {
    /// None for a change that is no news, such as one copy fewer.
    pub fn action(&self, event: &Event) -> Option<Action> {
        let Event { before, after, .. } = *event;
        let has_more_jumps = after.jumps > before.jumps;
        Some(match (before.form(), after.form()) {
            // Such a pass has only handed a compare on to a condition that was there.
            (Form::None | Form::Branch, Form::None) if after.joined_to.is_some() && event.is_by(Trait::AddsNoJump) => {
                return None;
            }
            (_, Form::None) if after.joined_to.is_some() && before.joined_to.is_none() => {
                Action::MergedInto(self.survey.branch(after.joined_to?).location.clone())
            }
            (Form::None, Form::None) if self.form == Form::None && after.joined_to.is_none() => Action::FoldedPart,
            (Form::None, Form::None) => return None,
            _ if event.clue == Some(Clue::LookupTable) && after.switches < before.switches => Action::MadeLookupTable,
            _ if after.tail_calls > before.tail_calls => Action::MadeTailCall,
            _ if has_more_jumps && event.is_by(Trait::AddsNoJump) => return None,
            _ if event.clue.is_some_and(Clue::is_of_an_added_jump) && !self.survey.branch(event.branch).is_added() => {
                Action::AddedJump
            }
            (Form::None, Form::Branch) if after.joined_to.is_some() => Action::CopiedPart,
            (Form::None, Form::Branch) if before.joined_to.is_some() => {
                // Such a pass has only moved a compare, and with it a location.
                return (!event.is_by(Trait::CopiesNoJump)).then_some(Action::SplitOff);
            }
            // An inlining that the log does not show may have brought it in.
            (Form::None, _) if event.pass.is_none() && !event.is_late => return None,
            (Form::None, Form::Branch) if self.may_only_come_into_sight(event) => return None,
            (Form::None, Form::Branch) if self.form != Form::Select || after.selects == 0 => Action::MadeJump,
            (Form::None, _) => Action::MadeSelect,
            (Form::Branch, Form::None) if self.may_hoist(event) => Action::MovedOut(Form::Branch),
            (Form::Branch, Form::None) => Action::RemovedJump,
            (_, Form::None) if self.may_hoist(event) => Action::MovedOut(Form::Select),
            (_, Form::None) if self.motive(event).is_some() || event.is_by(Trait::RemovesOnlyIdleTests) => {
                Action::RemovedSelect
            }
            (_, Form::None) => Action::ReplacedSelect,
            // The select was there already, and the jump may only have lost its location.
            (Form::Branch, Form::Select) if event.is_in_machine_code && after.selects <= before.selects => return None,
            (Form::Branch, Form::Select) if after.selects <= before.selects => Action::RemovedJump,
            (Form::Branch, Form::Select) => Action::JumpToSelect,
            (Form::Select, Form::Branch) => Action::SelectToJump,
            // Of several instructions, some change their form. This copy is one of them if it ends in the new form.
            _ if after.jumps < before.jumps && after.selects > before.selects => {
                return (self.form == Form::Select).then_some(Action::JumpToSelect);
            }
            _ if has_more_jumps && after.selects < before.selects => {
                return (self.form == Form::Branch).then_some(Action::SelectToJump);
            }
            _ if after.switches < before.switches && event.is_in_the_back_end() => match event.clue {
                Some(Clue::JumpTable) => Action::SwitchToJumpTable,
                _ => Action::SwitchToCompares,
            },
            _ if after.switches > before.switches && (!has_more_jumps || before.switches == 0) => Action::MadeSwitch,
            _ if has_more_jumps
                && before.switches == before.jumps
                && after.switches == before.switches
                && !event.is_in_the_back_end() =>
            {
                Action::JumpBesideSwitch
            }
            _ if has_more_jumps && event.is_by(Trait::SelectsInstructions) => Action::LoweredToJumps,
            // Where no pass is seen to copy it, another jump may only have come to test its value.
            _ if has_more_jumps && (event.is_by(Trait::CopiesNoJump) || event.pass.is_none()) => return None,
            _ if has_more_jumps => Action::CopiedJump,
            // The code at an added jump's place may have tests of its own.
            _ if before.selects == 0 && after.selects > 0 && self.survey.branch(event.branch).is_added() => {
                return (self.form == Form::Select).then_some(Action::MadeSelect);
            }
            _ if before.selects == 0 && after.selects > 0 => Action::AddedSelect,
            _ if after.selects > before.selects && !event.is_in_machine_code && event.known_pass().copies_code() => {
                Action::CopiedSelect
            }
            _ if event.loses_hint() && !self.ir_facts.has_hint && self.form != Form::None => Action::DroppedHint,
            _ => return None,
        })
    }

    /// A jump with no location is known by its compare, which any pass may hide or lay bare. The optimiser makes a jump of
    /// a written test that has none only for a known motive.
    fn may_only_come_into_sight(&self, event: &Event) -> bool {
        !event.is_in_the_back_end() && !self.survey.branch(event.branch).is_added() && self.motive(event).is_none()
    }

    /// Code that leaves a loop loses its location, and so seems to go.
    fn may_hoist(&self, event: &Event) -> bool {
        let hoists = event.is_by(Trait::HoistsFromLoops) || event.known_pass().copies_for(Motive::LoopPerOutcome);
        hoists && self.motive(event).is_none()
    }

    pub fn motive(&self, event: &Event) -> Option<Motive> {
        let situation = event.situation()?;
        let of_any_pass = [(Situation::Removed, Motive::ProvedConstant)];
        let mut motives = event.known_pass().motives.iter().chain(&of_any_pass);
        motives.find(|(when, motive)| *when == situation && self.bears_out(*motive, event)).map(|(_, motive)| *motive)
    }

    /// Most motives follow from the pass and the situation. These need more.
    fn bears_out(&self, motive: Motive, event: &Event) -> bool {
        match motive {
            Motive::PredictableHint => self.ir_facts.likelier_share.is_some_and(|share| share > PREDICTABLE_SHARE),
            Motive::WideDivision => self.ir_facts.is_added_for_division,
            Motive::ZeroCount => self.ir_facts.is_added_for_bit_count,
            Motive::JumpsAreCheap => event.before.joined_to.is_some(),
            Motive::ArithmeticPicks => event.before.form() == Form::None,
            Motive::MaskPicks => event.before.form() == Form::Branch,
            Motive::CostlyValue => event.clue == Some(Clue::SunkValue),
            Motive::LaneByLane => event.clue == Some(Clue::LaneJumps),
            Motive::PicksVectorLoop => event.clue == Some(Clue::PicksVectorLoop),
            Motive::EndsVectorLoop => event.clue == Some(Clue::EndsVectorLoop),
            Motive::PicksUnrolledLoop => event.clue == Some(Clue::PicksUnrolledLoop),
            Motive::EndsUnrolledLoop => event.clue == Some(Clue::EndsUnrolledLoop),
            Motive::EndsRemainderLoop => event.clue == Some(Clue::EndsRemainderLoop),
            Motive::UsesUninitialised => event.clue == Some(Clue::Uninitialised),
            Motive::UsesNull => event.clue == Some(Clue::Null),
            Motive::Unreachable => event.clue == Some(Clue::Unreachable),
            Motive::CounterRange | Motive::ProvedConstant => event.clue == Some(Clue::Constant),
            Motive::SettledOnEachPath => event.clue != Some(Clue::Constant),
            _ => true,
        }
    }
}

//! The words for a story's reasons, as sentences without the last full stop.
//!
//! A test looks for every string of this file in the story fixtures. So each variant has an arm to itself.

use super::names::short_name;
use super::notes::{NEEDS_BUILD, NOT_REPRODUCED};
use super::notes::{note_text, place_text};
use crate::compile::known_passes::Motive;
use crate::compile::reasons::{
    Action, Basis, Blocker, DivergentValue, Explanation, Ground, HintEffect, IrFacts, LEAST_PERCENT_FOR_A_TABLE,
    Obstacle, Operand, Reason, Unswitching,
};
use crate::compile::{CopyStory, Kind, Ways};
use crate::model::{Form, Location};

pub fn basis_label(basis: Basis) -> &'static str {
    match basis {
        Basis::Model => "from the model",
        Basis::Remark => "LLVM's remark",
        Basis::Change => "from the code before and after",
        Basis::Blocker => "a blocker in the code",
        Basis::Code => "from the compiled code",
    }
}

pub fn all_reasons(story: &CopyStory) -> String {
    let with_its_pass = |reason: &Reason| match reason.pass() {
        Some(pass) if reason.pass() != story.decided_by.as_deref() => {
            format!("In {pass}: {}", reason_text(reason, story))
        }
        _ => reason_text(reason, story),
    };
    story.reasons.iter().map(with_its_pass).collect::<Vec<_>>().join(". ")
}

pub fn reason_text(reason: &Reason, story: &CopyStory) -> String {
    let ir_facts = &story.ir_facts;
    match reason {
        Reason::Pass(_, explanation) => explanation_text(explanation, ir_facts),
        Reason::Blocker { blocker, quote, is_in_same_file } => {
            blocker_text(blocker, quote.as_deref(), *is_in_same_file)
        }
        Reason::CasesRunCode => "Its cases run code of their own, so no table of values can stand for it".into(),
        Reason::SparseCases { count, percent, least, most } => format!(
            "It is no table of values, since its {count} cases fill {percent}% of the range from {least} to {most}, \
             and LLVM asks for {LEAST_PERCENT_FOR_A_TABLE}%"
        ),
        Reason::NotUnswitched(unswitching) => {
            let why = match unswitching {
                Unswitching::Off => "LLVM copies a loop for each outcome only at -O3",
                Unswitching::Divergent => "LLVM copies no loop for each outcome on a GPU",
                Unswitching::Refused => "even at -O3, LLVM copies a loop for each outcome only within a budget",
            };
            format!("The loop round it does not change its test, but was not unswitched: {why}")
        }
        Reason::NotThreaded => {
            "Some turns of its loop hand it a constant, but jump-threading does not cross a loop's header. \
            dfa-jump-threading can, and is off in this compile"
                .into()
        }
        Reason::WeakHint => format!(
            "Its hint says that it goes one way {:.2}% of the time, and codegenprepare makes a jump for a hint only above 99%",
            ir_facts.likelier_share.unwrap_or_default() * 100.0
        ),
        Reason::Layout => story.copy.ways.as_ref().map(ways_text).unwrap_or_default(),
        Reason::Hint(HintEffect::SameWay) => "Without its hint, the same way falls through".into(),
        Reason::Hint(HintEffect::OtherWay) => "Without its hint, the other way falls through".into(),
        Reason::Hint(HintEffect::KeepsTheJump) => "Without its hint, it is no jump".into(),
        Reason::PicksDivisor(divisor) => {
            format!("The select picks a divisor, so even the division by {divisor} is now a real division")
        }
        Reason::Note => note_text(&story.copy).unwrap_or_default(),
        Reason::LostAfterMerge => {
            "Its test was merged into another's, and is not found in any condition that is left".into()
        }
        Reason::PassNotLogged => "Which pass gave it this form is not known".into(),
        Reason::SelectBecameAJump => "The optimiser left it as a select, and the back end made a jump of that".into(),
        Reason::WrittenAsSelect => "The front end wrote it as a select, and it stayed one".into(),
        Reason::WrittenAsJump(kind) => {
            let written = if *kind == Kind::ComputedGoto { "a computed goto" } else { "a jump" };
            format!("It was written as {written}, and it stayed one")
        }
        Reason::NotTraced { function } => {
            let option = function.as_ref().map(|symbol| format!(", or with --function {symbol}")).unwrap_or_default();
            format!("This copy is one of too many to trace. Ask at the line of a call that brings it in{option}")
        }
        Reason::TooLargeToTrace => {
            "Which passes changed it is not known, since its functions are too large to trace".into()
        }
        Reason::NotReproduced => NOT_REPRODUCED.into(),
        Reason::NeedsBuild => NEEDS_BUILD.into(),
        Reason::CompilerTooOld => "This compiler is too old to log what its passes change".into(),
    }
}

fn ways_text(Ways { falls_to, jumps_to }: &Ways) -> String {
    let jump = jumps_to.as_ref().map(|place| format!(", and jumps to line {}", place.line)).unwrap_or_default();
    format!("It falls through to line {}{jump}", falls_to.line)
}

pub fn explanation_text(explanation: &Explanation, ir_facts: &IrFacts) -> String {
    let mut sentences = vec![action_text(&explanation.action)];
    sentences.extend(explanation.grounds.iter().map(|ground| match ground {
        Ground::Model(reason) => reason.clone(),
        Ground::Motive(motive) => motive_text(*motive, ir_facts),
        Ground::Remark(remark) => format!("LLVM says: \"{remark}\""),
    }));
    sentences.join(". ")
}

pub fn action_text(action: &Action) -> String {
    let text = match action {
        Action::MergedInto(place) => &format!("Merged its test into the condition at {}", place_text(place)),
        Action::MadeLookupTable => "Replaced the switch by a table of its values, or by arithmetic",
        Action::SplitOff => "Split its test off again, as a jump of its own",
        Action::CopiedPart => "Copied the merged condition, and in the copy this test has the jump to itself",
        Action::SplitCondition(jumps) => &format!("Split its condition into {jumps} jumps"),
        Action::FoldedPart => "Rewrote the merged condition, and no part of that is known to be its test",
        Action::MadeTailCall => "Made a conditional tail call of it",
        Action::LeftToAnother(Form::Select) => "Removed its own select, and left the choice to another test",
        Action::LeftToAnother(_) => "Removed its own jump, and left the choice to another test",
        Action::MadeJump => "Made a jump of it",
        Action::MadeSelect => "Made a select of it",
        Action::RemovedJump => "Removed the jump",
        Action::RemovedSelect => "Removed the select",
        Action::ReplacedSelect => "Removed the select. Other code, such as arithmetic, may stand for it",
        Action::MovedOut(Form::Select) => {
            "Moved the select out of the loop or removed it. Which of the two is not known"
        }
        Action::MovedOut(_) => "Moved the jump out of the loop or removed it. Which of the two is not known",
        Action::JumpToSelect => "Turned the jump into a select",
        Action::SelectToJump => "Turned the select into a jump",
        Action::SwitchToJumpTable => "Lowered the switch to a jump table",
        Action::SwitchToCompares => "Lowered the switch to compares and jumps",
        Action::MadeSwitch => "Made one switch of it and the next tests of the same value",
        Action::AddedJump => "Added this jump, which has only the line of the written test",
        Action::LoweredToJumps => "Lowered it to more jumps",
        Action::JumpBesideSwitch => "Made a plain jump beside the switch",
        Action::CopiedJump => "Copied the jump",
        Action::AddedSelect => "Made a select of its test, beside the jump",
        Action::CopiedSelect => "Copied the select",
        Action::DroppedHint => "Dropped its hint, so the odds that it gave are lost on every later pass",
        Action::InlinedInto { symbol, is_direct: true } => &format!("Inlined it into {}", short_name(symbol)),
        Action::InlinedInto { symbol, is_direct: false } => {
            &format!("Inlined it into {}, in several steps", short_name(symbol))
        }
        Action::KeptJump => "Weighed it and kept the jump",
        Action::KeptSelect => "Weighed it and kept the select",
        Action::DidNotCopy => "Weighed copying it, and did not",
        Action::DidNotMerge => "Weighed merging it with the test before, and did not",
        Action::Weighed => "Weighed it",
    };
    String::from(text)
}

fn motive_text(motive: Motive, ir_facts: &IrFacts) -> String {
    let text: &str = match motive {
        Motive::Unswitched => {
            "The loop does not change its test, so the loop was unswitched: \
            there is a copy for each outcome, and a jump before them picks one"
        }
        Motive::SkipsLaterTest => "With a jump here, some way through the code knows a test's outcome and can skip it",
        Motive::PredictableHint => &format!(
            "Its hint says that it goes one way {:.2}% of the time, and above 99% LLVM takes a jump to be cheaper",
            ir_facts.likelier_share.unwrap_or_default() * 100.0
        ),
        Motive::CostlyValue => "One of its values is costly and has no other use, so a jump can skip computing it",
        Motive::PickedAddress => "It picked an address, and with a jump each way can keep its variable in a register",
        Motive::NoSelectInstruction => {
            let value = match ir_facts.picked_type.as_deref() {
                Some("ptr") => "a pointer".into(),
                Some(name) if name.starts_with('i') => format!("an integer of {} bits", &name[1..]),
                Some(name) => format!("a `{name}`"),
                None => "such a value".into(),
            };
            return format!("LLVM has no instruction on this processor that picks {value} by this test");
        }
        Motive::JumpsAreCheap => {
            "Instruction selection takes jumps to be cheap here, and so gives each part of a condition its own"
        }
        Motive::WideDivision => {
            "A wide division is slow on this processor, so it tests whether the operands fit a narrower one"
        }
        Motive::ZeroCount => {
            "This processor's instruction for counting zero bits is undefined for 0, so it tests for that first"
        }
        Motive::NoMaskedAccess => {
            "This target has no such masked access, so each lane gets a test and an access of its own"
        }
        Motive::SquareRoot => {
            "It uses the square root instruction, and calls the library to set errno if the operand is negative"
        }
        Motive::NoAtomicInstruction => "This target has no such atomic instruction, so a loop tries until it succeeds",
        Motive::OneLaneForAll => "That is a part of having one lane do the atomic operation for the whole wave",
        Motive::PiecewiseCompare => "It compares the memory piece by piece, and stops at the first difference",
        Motive::NoInstruction => {
            "This processor has no instruction for the operation, and what stands for it has a jump"
        }
        Motive::Waterfall => {
            let rule =
                "must be uniform, so a waterfall loop runs the instruction once for each value that the lanes have";
            let Some(DivergentValue { operand, place, lane_id }) = &ir_facts.divergent_value else {
                return format!("An operand that LLVM takes to differ between lanes {rule}");
            };
            let operand = match operand {
                Operand::Descriptor => "descriptor",
                Operand::Callee => "address of the callee",
            };
            let from = place.as_ref().map(|place| format!(" from line {}", place.line)).unwrap_or_default();
            return format!("The {operand}{from} depends on the lane's id at line {}. It {rule}", lane_id.line);
        }
        Motive::BeforePlacement => "It does so before blocks are placed, so no hint chooses which way falls through",
        Motive::PicksVectorLoop => "It helps to decide which turns the vector loop takes, and which a plain loop does",
        Motive::EndsVectorLoop => "It decides whether the vector loop goes on",
        Motive::PicksUnrolledLoop => {
            "It helps to share the turns out between the unrolled loop and the code for those left over"
        }
        Motive::EndsUnrolledLoop => "It decides whether the unrolled loop goes on, by a counter of its own",
        Motive::EndsRemainderLoop => "It counts the turns that the unrolled loop leaves over",
        Motive::LaneByLane => {
            "The loop was vectorised, but what the test guards is done lane by lane, with a jump for each"
        }
        Motive::ScalarRemainder => "The loop was vectorised, and a plain loop stays for the turns left over",
        Motive::Rotated => "That put the test once before the loop and once at its end",
        Motive::Unrolled => "A loop round it was unrolled or peeled",
        Motive::LoopPerOutcome => "The loop was copied for each outcome of a test that it does not change",
        Motive::Threaded => "Its block was copied into a way on which some test's outcome is known",
        Motive::EarlyTailCopy => "Its block was copied onto the end of those that lead to it",
        Motive::LateTailCopy => {
            "Late, after registers were allocated, its block was copied onto the end of those that lead to it"
        }
        Motive::ArithmeticPicks => "It saw that this arithmetic picks one of two values by a test",
        Motive::MaskPicks => "In the vector loop both ways run, and a mask picks for each lane",
        Motive::UsesUninitialised => {
            "One way goes on to use an uninitialised value. That is undefined behaviour, so LLVM assumes the other way"
        }
        Motive::UsesNull => {
            "One way goes on to use a null pointer. That is undefined behaviour, so LLVM assumes the other way"
        }
        Motive::Unreachable => {
            "One way is marked unreachable or has undefined behaviour, so LLVM assumes the other way"
        }
        Motive::FullyUnrolled => "The loop was unrolled, and each turn's outcome is known",
        Motive::LoopDeleted => "Its loop was deleted, since nothing needs it to go round",
        Motive::CounterRange => "The range of the loop's counter settles the test",
        Motive::ProvedConstant => "It proved that the test has one outcome on all the ways that still led to it",
        Motive::SettledOnEachPath => "Each way that leads to it settles the test, and now goes straight on",
    };
    text.into()
}

fn blocker_text(blocker: &Blocker, quote: Option<&str>, is_in_same_file: bool) -> String {
    let at = match &blocker.place {
        Some(place) if is_in_same_file => format!(" at line {}", place.line),
        Some(place) => format!(" at {}", place_text(&Location { column: 0, ..place.clone() })),
        None => String::new(),
    };
    let quote = quote.map(|quote| format!(" in `{quote}`")).unwrap_or_default();
    let named = |what: &str| format!("{what}{quote}{at}");
    let guards = |what: String, why: &str| format!("It decides whether {what} runs. {why}");
    let has_effects = "A select would run it always, and LLVM must take it to have effects";
    match &blocker.obstacle {
        Obstacle::SetsErrno(name) => {
            format!("The call of {}{at} may set errno, so it must not run when the test says no", function_name(name))
        }
        Obstacle::PureCall(name) => guards(
            format!("the call of {}{at}", function_name(name)),
            "That has no effects, but LLVM does not know it to be safe for every input",
        ),
        Obstacle::Load => {
            guards(named("a load"), "A select would load always, and LLVM has not proved that to be safe")
        }
        Obstacle::Division => {
            guards(named("a division"), "A select would divide always, and LLVM has not proved that it cannot trap")
        }
        Obstacle::Store => {
            guards(named("a store"), "A select would store always, and LLVM has not proved that to be harmless")
        }
        Obstacle::Ordered => guards(named("a volatile or atomic access"), "That must happen just as written"),
        Obstacle::Assembly => guards(format!("the `asm` statement{at}"), has_effects),
        Obstacle::Call(None) => guards(named("a call through a pointer"), has_effects),
        Obstacle::Call(Some(name)) => guards(format!("the call of {}{at}", function_name(name)), has_effects),
        Obstacle::GuardsLoop => "It decides whether a loop runs, and a select cannot skip a loop".into(),
        Obstacle::EndsLoop => "It decides whether the loop goes on, which only a jump can do".into(),
        Obstacle::BoundsCheck => {
            "It is a bounds check, which panics when it fails, and LLVM has not proved that it always passes".into()
        }
        Obstacle::NeverReturns(name) => format!(
            "One way calls {}{at}, which does not return, and LLVM has not ruled that way out",
            function_name(name)
        ),
    }
}

fn function_name(symbol: &str) -> String {
    format!("`{}`", short_name(symbol).trim_end_matches("()"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compile::known_passes::KNOWN_PASSES;

    /// The expected stories of a fixture, with their lines joined.
    fn stories(fixture: &str) -> String {
        let path = format!("{}/tests/stories/cases/{fixture}.story", env!("CARGO_MANIFEST_DIR"));
        std::fs::read_to_string(path).unwrap().split_whitespace().map(|word| format!(" {word}")).collect()
    }

    #[test]
    fn each_known_pass_is_reached_by_its_fixtures() {
        for pass in KNOWN_PASSES {
            let has_rules =
                pass.remarks.is_some() || pass.clues.len() + pass.motives.len() + pass.off_switches.len() > 0;
            if !has_rules && pass.fixtures.is_empty() {
                continue;
            }
            let text = pass.fixtures.iter().copied().map(stories).collect::<String>().replace(" -mllvm", "");
            let text = text.replace(['"', ':'], " ");
            // After a pass's name comes a sentence on what it did, and then one on why.
            let mut grounds = Vec::new();
            for name in pass.names {
                assert!(text.contains(&format!(" {name} ")), "no fixture names {name}");
                grounds.extend(text.split(&format!(" {name} ")).skip(1).filter_map(|rest| rest.split(". ").nth(1)));
            }
            for (_, motive) in pass.motives {
                // Numbers and types come later than this.
                let start = &motive_text(*motive, &IrFacts::default())[..30];
                assert!(grounds.iter().any(|ground| ground.starts_with(start)), "{:?} {motive:?}", pass.names);
            }
            let quotes_it = grounds.iter().any(|ground| ground.starts_with("LLVM says"));
            assert!(quotes_it || pass.remarks.as_ref().is_none_or(|it| it.subject.is_none()), "{:?}", pass.names);
            for switch in pass.off_switches {
                let is_tried = |before: &str| text.contains(&format!("{before}{}", switch.options));
                assert!(["with ", "help  ", "; ", "-Cllvm-args="].into_iter().any(is_tried), "{}", switch.options);
            }
        }
    }
}

//! Words for what a pass did to a branch.

use super::{Clue, IrFacts, Obstacle};
use crate::compile::Survey;
use crate::compile::trace::Event;
use crate::model::Form;
use crate::target::Architecture;

/// CodeGenPrepare takes a select for predictable above this share.
const PREDICTABLE_SHARE: f64 = 0.99;

pub struct Changes<'a> {
    pub survey: &'a Survey,
    pub standing: &'a IrFacts,
    /// The form of the copy whose story is told.
    pub form: Form,
}

impl Changes<'_> {
    /// What happened, in a few words. None for a change that is no news, such as one copy fewer.
    pub fn what(&self, event: &Event) -> Option<String> {
        let Event { before, after, .. } = *event;
        let pass = event.pass.as_deref().unwrap_or("");
        let has_more_jumps = after.jumps > before.jumps;
        Some(match (before.form(), after.form()) {
            (_, Form::None) if after.joined_to.is_some() && before.joined_to.is_none() => {
                format!("Merged its test into the condition at {}", self.survey.branch(after.joined_to?).location)
            }
            (Form::None, Form::None) => return None,
            _ if event.clue == Some(Clue::LookupTable) && after.switches < before.switches => {
                "Replaced the switch by a table of its values, or by arithmetic".into()
            }
            (Form::None, Form::Branch) if before.joined_to.is_some() => {
                "Split its test off again, as a jump of its own".into()
            }
            (Form::None, Form::Branch) => "Made a jump of it".into(),
            (Form::None, _) => "Made a select of it".into(),
            (Form::Branch, Form::None) => "Removed the jump".into(),
            (_, Form::None) => "Replaced the select by code that picks nothing, such as arithmetic".into(),
            (Form::Branch, Form::Select) => "Turned the jump into a select".into(),
            (Form::Select, Form::Branch) => "Turned the select into a jump".into(),
            _ if after.jumps < before.jumps && after.selects > before.selects => {
                "Turned a copy of the jump into a select".into()
            }
            _ if has_more_jumps && after.selects < before.selects => "Turned a copy of the select into a jump".into(),
            _ if after.switches < before.switches && event.is_in_machine_code => match event.clue {
                Some(Clue::JumpTable) => "Lowered the switch to a jump table".into(),
                _ if after.jumps == 1 => "Lowered the switch to one compare and jump".into(),
                _ => format!("Lowered the switch to compares and {} jumps", after.jumps),
            },
            _ if after.switches > before.switches && !has_more_jumps => {
                "Made one switch of it and the next tests of the same value".into()
            }
            _ if self.only_lends_its_line(event) => {
                "Vectorised the turns in which it cannot fail. The tests that count those turns carry its line".into()
            }
            _ if has_more_jumps && pass.ends_with("isel") => format!("Lowered it to {} jumps", after.jumps),
            _ if has_more_jumps => format!("Copied the jump, which makes {}", after.jumps),
            _ if before.selects == 0 && after.selects > 0 => "Made a select of its test, beside the jump".into(),
            _ if after.selects > before.selects && !event.is_in_machine_code => {
                format!("Copied the select, which makes {}", after.selects)
            }
            _ if event.loses_hint() && !self.standing.has_hint && self.form != Form::None => {
                "Dropped its hint, so the odds that it gave are lost on every later pass".into()
            }
            _ => return None,
        })
    }

    /// The vectoriser copies no check that aborts. It gives that check's location to tests of its own.
    pub fn only_lends_its_line(&self, event: &Event) -> bool {
        let obstacle = self.standing.blocker.as_ref().map(|blocker| &blocker.obstacle);
        event.pass.as_deref() == Some("loop-vectorize") && matches!(obstacle, Some(Obstacle::NeverReturns(_)))
    }

    /// Why the pass did it, where the code shows that.
    pub fn why(&self, event: &Event) -> Option<String> {
        let Event { before, after, .. } = *event;
        let pass = event.pass.as_deref()?;
        if after.jumps > before.jumps && after.selects < before.selects {
            self.why_a_jump_for_a_select(pass, event.clue)
        } else if after.jumps > 0 && before.form() == Form::None {
            self.why_a_new_jump(pass, before.joined_to.is_some())
        } else if after.jumps > before.jumps && before.switches == 0 {
            why_a_copy(pass, event.clue).map(String::from)
        } else if after.selects > before.selects {
            why_a_select(pass, before.form()).map(String::from)
        } else if after.form() == Form::None && after.joined_to.is_none() {
            why_it_went(pass, event.clue).map(String::from)
        } else {
            None
        }
    }

    fn why_a_jump_for_a_select(&self, pass: &str, clue: Option<Clue>) -> Option<String> {
        let share = self.standing.likelier_share.filter(|&share| share > PREDICTABLE_SHARE);
        Some(match (pass, clue) {
            ("simple-loop-unswitch", _) => UNSWITCHED.into(),
            ("jump-threading", Some(Clue::Unfolded)) => {
                "One of its two values settles a later test, so with a jump here that way can skip the test".into()
            }
            ("jump-threading" | "dfa-jump-threading", _) => {
                "With a jump here, some way through the code knows a test's outcome and can skip it".into()
            }
            ("codegenprepare", _) if share.is_some() => format!(
                "Its hint says that it goes one way {:.2}% of the time, and above 99% LLVM takes a jump to be cheaper",
                share? * 100.0
            ),
            ("codegenprepare", Some(Clue::SunkValue)) => {
                "One of its values is costly and has no other use, so a jump can skip computing it".into()
            }
            ("sroa", _) => "It picked an address, and with a jump each way can keep its variable in a register".into(),
            ("finalize-isel" | "riscv-expand-pseudo" | "avr-expand-pseudo", _) => {
                let kind = match self.standing.picks.as_deref() {
                    Some("ptr") => "a pointer".into(),
                    Some(kind) if kind.starts_with('i') => format!("an integer of {} bits", &kind[1..]),
                    Some(kind) => format!("a `{kind}`"),
                    None => "such a value".into(),
                };
                format!("LLVM has no instruction on this processor that picks {kind} by this test")
            }
            _ => return None,
        })
    }

    fn why_a_new_jump(&self, pass: &str, was_joined: bool) -> Option<String> {
        let made_for = self.standing.instruction.as_deref().unwrap_or("");
        let is_gpu = Architecture::of(&self.survey.triple) == Architecture::Amdgpu;
        let why = match pass {
            _ if was_joined && pass.ends_with("isel") && !is_gpu => {
                "Instruction selection takes jumps to be cheap here, and so gives each part of a condition its own"
            }
            "simple-loop-unswitch" => UNSWITCHED,
            "codegenprepare" if self.standing.is_for_a_division() => {
                "A wide division is slow on this processor, so it tests whether the operands fit a narrower one"
            }
            "codegenprepare" if made_for.contains("@llvm.ct") => {
                "This processor's instruction for counting zero bits is undefined for 0, so it tests for that first"
            }
            "scalarize-masked-mem-intrin" => {
                "This target has no such masked access, so each lane gets a test and an access of its own"
            }
            "partially-inline-libcalls" => {
                "It uses the square root instruction, and calls the library to set errno if the operand is negative"
            }
            "atomic-expand" => "This target has no such atomic instruction, so a loop tries until it succeeds",
            "expand-memcmp" => "It compares the memory piece by piece, and stops at the first difference",
            "finalize-isel" => "This processor has no instruction for the operation, and what stands for it has a jump",
            "loop-vectorize" => "It chooses between the vector loop and the plain loop that does the turns left over",
            "loop-unroll" => "It chooses between the unrolled loop and the one that does the turns left over",
            _ => return None,
        };
        Some(why.into())
    }
}

const UNSWITCHED: &str = "The loop does not change its test, so the loop was unswitched: \
    there is a copy for each outcome, and a jump before them picks one";

fn why_a_copy(pass: &str, clue: Option<Clue>) -> Option<&'static str> {
    Some(match pass {
        "loop-vectorize" if clue == Some(Clue::LaneJumps) => {
            "The loop was vectorised, but what the test guards is done lane by lane, with a jump for each"
        }
        "loop-vectorize" => "The loop was vectorised, and a plain loop stays for the turns left over",
        "loop-rotate" => "The test now stands once before the loop and once at its end",
        "loop-unroll" | "loop-unroll-full" => "The loop was unrolled or peeled",
        "simple-loop-unswitch" => "The loop was copied for each outcome of a test that it does not change",
        "jump-threading" => "Its block was copied into a way on which some test's outcome is known",
        "early-tailduplication" => "Its block was copied onto the end of those that lead to it",
        "tailduplication" | "block-placement" => {
            "Late, after registers were allocated, its block was copied onto the end of those that lead to it"
        }
        _ => return None,
    })
}

fn why_a_select(pass: &str, was: Form) -> Option<&'static str> {
    Some(match pass {
        "instcombine" if was == Form::None => "It saw that this arithmetic picks one of two values by a test",
        "loop-vectorize" if was == Form::Branch => "In the vector loop both ways run, and a mask picks for each lane",
        _ => return None,
    })
}

fn why_it_went(pass: &str, clue: Option<Clue>) -> Option<&'static str> {
    Some(match (pass, clue) {
        (_, Some(Clue::Uninitialised)) => {
            "One way goes on to use an uninitialised value. That is undefined behaviour, so LLVM assumes the other way"
        }
        (_, Some(Clue::Null)) => {
            "One way goes on to use a null pointer. That is undefined behaviour, so LLVM assumes the other way"
        }
        (_, Some(Clue::Unreachable)) => {
            "One way is marked unreachable or has undefined behaviour, so LLVM assumes the other way"
        }
        ("loop-unroll" | "loop-unroll-full", _) => "The loop was unrolled, and each turn's outcome is known",
        ("loop-deletion", _) => "Its loop was deleted, since nothing needs it to go round",
        ("indvars", Some(Clue::Constant)) => "The range of the loop's counter settles the test",
        (_, Some(Clue::Constant)) => "It proved that the test always goes the same way here",
        ("jump-threading", _) => "Each way that leads to it settles the test, and now goes straight on",
        _ => return None,
    })
}

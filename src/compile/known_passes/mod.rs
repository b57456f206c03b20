//! What we know of LLVM's passes without a model of them. Nothing outside this folder matches on a pass's name.

mod clue;
mod loop_tests;
mod record;
mod remark;
mod table;
mod trace_options;

pub use clue::{Clue, PassRun};
pub use loop_tests::{motive_of_compare, motive_of_condition};
pub use record::{KnownPass, Motive, OffSwitch, Situation, Trait};
pub use remark::Remark;
#[cfg(test)]
pub use table::KNOWN_PASSES;
pub use table::{NO_TAIL_DUPLICATION, back_end_switches, command_line_name, known_pass, pass_with, switches_together};
pub use trace_options::{can_trace, prints_locations, trace_options};

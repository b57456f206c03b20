//! Why a branch has its form, and what each reason rests on. `render::reasons` has the words.

mod blocker;
mod changes;
mod ir_facts;
mod reason;

pub use blocker::{Blocker, Obstacle};
pub use changes::Changes;
pub use ir_facts::{IrFacts, LEAST_PERCENT_FOR_A_TABLE, Optimised};
pub use reason::{Action, Basis, Explanation, Ground, Reason};

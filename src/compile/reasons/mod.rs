//! Why a branch has its form, and what each reason rests on. `render::reasons` has the words.

mod blocker;
mod changes;
mod hint;
mod ir_facts;
mod reason;
mod waterfall;

pub use blocker::{Blocker, Obstacle};
pub use changes::{Changes, PREDICTABLE_SHARE};
pub use hint::{HintEffect, without_hint};
pub use ir_facts::{IrFacts, LEAST_PERCENT_FOR_A_TABLE, Optimised};
pub use reason::{Action, Basis, Explanation, Ground, Reason, Unswitching};
pub use waterfall::{DivergentValue, Operand};

//! What can decide a verdict at this stage.

use crate::model::Cause;

const fn cause(word: &'static str, meaning: &'static str) -> Cause {
    Cause { word, meaning }
}

pub static COST: Cause = cause("cost", "the cost against the budget");
pub static UNSAFE: Cause = cause("unsafe", "something may not run unconditionally");
pub static PREDICTABLE: Cause = cause("predictable", "the weights make the branch predictable");
pub static PHI_COUNT: Cause = cause("phi-count", "there are more than three PHIs");
pub static ATTRIBUTE: Cause = cause("attribute", "the function's attributes or an option forbid it");
pub static DEPTH: Cause = cause("depth", "a chain of operands is too long");
pub static BOOLEAN: Cause = cause("boolean", "it would make a select of logic on i1");
pub static LEFT_OVER: Cause = cause("left-over", "an arm has an instruction that no PHI needs");
pub static ADDRESS: Cause = cause("block-address", "a block's address is taken");
pub static HOISTING: Cause = cause("hoisting", "the arms are alike, so no budget applies");
pub static FLOAT_TEST: Cause = cause("float-test", "the condition is an fcmp");
pub static SIZE: Cause = cause("size", "more than one instruction would move");
pub static NO_SELECT: Cause = cause("no-select", "nothing would become a select");
pub static NOT_EMPTY: Cause = cause("not-empty", "the second block holds more than its branch");
pub static EMPTY: Cause = cause("empty", "the second block holds only its branch");
pub static CONDITION: Cause = cause("condition", "the second condition is not of a kind that folds");
pub static PHI_CONFLICT: Cause = cause("phi-conflict", "a PHI tells the two branches apart");
pub static LIVE_OUT: Cause = cause("live-out", "a value of the second block is used elsewhere");
pub static CONSTANT: Cause = cause("constant", "no candidate: the condition is known, and the branch goes first");
pub static SWITCH: Cause = cause("switch", "no candidate: the tests become a switch first");
pub static UNDEFINED: Cause = cause("undefined", "that compiler would divide by zero");
pub static UNKNOWN_COST: Cause = cause("unknown-cost", "the tables lack a cost");
pub static UNKNOWN_WEIGHTS: Cause = cause("unknown-weights", "the input names weights that it does not hold");
pub static UNMODELLED: Cause = cause("unmodelled", "a rewrite that is not modelled may get there first");
pub static COMPILER: Cause = cause("compiler", "the real pass was run, and the model does not explain what it did");
pub static STORES: Cause = cause("stores", "both branches guard a store to one address");

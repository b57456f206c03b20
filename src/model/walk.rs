//! A model's run over one candidate, written down. Stepping is an index into it.

use super::KnobState;

#[derive(Clone, Debug, Default)]
pub struct Walk {
    /// What adds up: "ThenCycles".
    pub quantity: &'static str,
    /// Its unit, in the singular: "cycle".
    pub unit: &'static str,
    /// The largest total that passes, where there is one.
    pub limit: Option<i64>,
    /// What the total and its rival stand for, where the rule weighs one way of compiling against another.
    pub sides: Option<[&'static str; 2]>,
    /// The rule in symbols; each step's `test` fills in the numbers.
    pub formula: &'static str,
    pub steps: Vec<Step>,
    /// What the verdict rests on and where that came from, a sentence each: odds, costs, caveats.
    pub facts: Vec<String>,
    /// The knobs that bear on this decision, most useful first.
    pub knobs: Vec<KnobState>,
    /// For a branch that lanes of a wave take apart: the cycles to run the region, to jump over
    /// it, and to fall into it.
    pub lanes: Option<[i64; 3]>,
}

/// One instruction or check.
#[derive(Clone, Debug, Default)]
pub struct Step {
    /// The key of its row in the scene's `before` listing.
    pub key: u32,
    /// Its input line; for an instruction that an earlier rewrite made, that of its origin.
    pub line: u32,
    /// The instruction, or the name of the check.
    pub text: String,
    /// What happens here, in a few words.
    pub note: String,
    pub cost: Option<i64>,
    /// The running total after this step.
    pub total: i64,
    /// Replaces the walk's limit, for a rule with several budgets.
    pub limit: Option<i64>,
    /// What the other side costs after this step, where that is more than the limit itself.
    pub rival: Option<f64>,
    pub test: Option<Test>,
    /// Replaces the walk's formula, for a test of another rule.
    pub formula: Option<&'static str>,
    pub figures: Vec<Figure>,
    pub mark: Mark,
    /// LLVM has stopped before this step.
    pub beyond: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mark {
    #[default]
    Passes,
    /// The total is over the limit.
    Over,
    /// Refuses whatever the total.
    Blocks,
    /// The model cannot tell what this costs or does.
    Unknown,
}

/// An inequality with its numbers filled in.
#[derive(Clone, Debug)]
pub struct Test {
    pub numbers: String,
    pub holds: bool,
}

/// A labelled value to show beside the meter.
#[derive(Clone, Debug)]
pub struct Figure {
    pub label: &'static str,
    pub value: String,
}

impl Walk {
    pub const RUN_OR_BRANCH: [&str; 2] = ["always run it", "branch round it"];

    /// How many steps LLVM itself takes.
    pub fn steps_to_verdict(&self) -> usize {
        self.steps.iter().take_while(|step| !step.beyond).count()
    }

    /// The rule that is tested once `taken` steps are taken.
    pub fn formula_after(&self, taken: usize) -> &'static str {
        self.steps[..taken.min(self.steps.len())].last().and_then(|step| step.formula).unwrap_or(self.formula)
    }

    /// The running total once `taken` steps are taken.
    pub fn total_after(&self, taken: usize) -> i64 {
        self.steps[..taken.min(self.steps.len())].last().map_or(0, |step| step.total)
    }
}

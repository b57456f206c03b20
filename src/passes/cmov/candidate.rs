//! One group's judgement, in words.

use super::code::{Code, InstructionId};
use super::depth::Depths;
use super::groups::{Flaw, Group, Readers};
use super::judge::{Ground, Rule, Shortfall, Wait};
use super::{ALL, ENABLED, LOADS, PASS, PENALTY, THRESHOLD};
use crate::model::{
    AtLine, Candidate, Decision, Flip, KnobState, Listing, Model, Scene, StageId, Value, Verdict, Walk,
};
use crate::text::plural;

pub struct Site<'s, 'a> {
    pub code: &'s Code<'a>,
    pub readers: &'s Readers<'a>,
    pub rule: Rule<'s>,
    pub group: &'s Group,
    pub ground: Ground,
    /// Of its loop, if that was weighed.
    pub depths: Option<&'s Depths>,
}

impl Site<'_, '_> {
    pub fn decision(&self, model: &'static Model) -> Decision {
        let first = &self.code.instructions[self.group.first()];
        let block = &self.code.blocks[self.code.block_of(self.group.first())];
        Decision {
            pass: &PASS,
            model,
            site: first.result().into(),
            block: self.code.blocks[block.whole].label.as_ref().into(),
            line: first.line,
            stage: StageId::default(),
            origin: None,
            verdict: self.ground.verdict(),
            legal: Some(self.group.flaw.is_none()),
            cause: self.ground.cause(),
            excess: match self.ground {
                Ground::EarlyCondition(wait) => Some(self.rule.least_wait().abs_diff(wait.cycles())),
                _ => None,
            },
        }
    }

    pub fn cite(&self, id: InstructionId, at_line: AtLine<'_>) -> String {
        let instruction = &self.code.instructions[id];
        format!("{}{}", instruction.opcode, at_line(instruction.line))
    }

    fn flaw(&self, flaw: Flaw, at_line: AtLine<'_>) -> String {
        let (id, fault) = match flaw {
            Flaw::Interrupted(id) => (id, "stands between the cmovs that share its test"),
            Flaw::OtherCondition(id) => (id, "reads the same test under another condition"),
            Flaw::LoadsOnBothSides(id) => (id, "loads when an earlier cmov of its test does not"),
            Flaw::ZeroExtends(id) => (id, "also clears the upper half of its register"),
        };
        format!("{} {fault}", self.cite(id, at_line))
    }

    fn shortfall(&self, shortfall: Shortfall, depths: &Depths) -> String {
        let [first, second] = depths.gain();
        let saving =
            format!("Jumps would save {second} of the {} that two turns of its loop take", cycles(depths.path[1]));
        match shortfall {
            Shortfall::Cycles => format!("{saving}, under {}={}", THRESHOLD.name, self.rule.threshold),
            Shortfall::Share => format!("{saving}, which is under an eighth"),
            Shortfall::Growth => {
                format!("{saving}, but the first has {first} of that, and later turns gain too little")
            }
        }
    }

    fn wait(&self, wait: Wait) -> String {
        format!("In its loop the condition is ready at cycle {} and the values at {}", wait.condition, wait.values)
    }

    fn penalty(&self) -> String {
        let Rule { penalty, latencies, .. } = self.rule;
        format!("a quarter of the {} that a wrong guess costs on {}", cycles(penalty), latencies.phrase())
    }

    fn knobs(&self) -> Vec<KnobState> {
        let rule = self.rule;
        let loop_knobs = [THRESHOLD.at(Value::Count(rule.threshold)), PENALTY.at(Value::Count(rule.penalty))];
        let mut knobs = if self.depths.is_some() { loop_knobs.into() } else { Vec::new() };
        if self.group.loads() {
            knobs.push(LOADS.at(Value::Switch(rule.converts_loads)));
        }
        knobs.push(ALL.at(Value::Switch(rule.converts_all)));
        knobs.push(rule.turned_off_by.unwrap_or(&ENABLED).at(Value::Switch(rule.turned_off_by.is_none())));
        knobs
    }

    /// Whether the loop's rule would convert it with a lower threshold.
    fn only_lacks_cycles(&self, depths: &Depths) -> bool {
        Rule { threshold: 0, ..self.rule }.in_loop(self.group, depths, self.readers).verdict() == Verdict::Rewrite
    }
}

fn cycles(count: u32) -> String {
    plural(count, "cycle")
}

impl Candidate for Site<'_, '_> {
    fn reason_with(&self, at_line: AtLine<'_>) -> String {
        let Rule { latencies, .. } = self.rule;
        match (self.ground, self.depths) {
            (Ground::Off(knob), _) => format!("{}=false turns the pass off", knob.name),
            (Ground::Unpredictable, _) => "It is marked unpredictable, so it stays a cmov".into(),
            (Ground::Flawed(flaw), _) => format!("{}, so it stays a cmov", self.flaw(flaw, at_line)),
            (Ground::Forced, _) => format!("{} turns every cmov into a jump", ALL.name),
            (Ground::Loads, _) => {
                "The cmov would wait for a load even when that value is not wanted, so it always becomes a jump".into()
            }
            (Ground::LoadIsNotWeighed, _) if self.rule.converts_loads => {
                "It loads a value, but the other cmovs of its test cannot share a jump with it".into()
            }
            (Ground::LoadIsNotWeighed, _) => format!("It loads a value, and {}=false", LOADS.name),
            (Ground::NoLoop, _) => "It is in no loop and loads nothing, so it stays a cmov".into(),
            (Ground::OuterLoop, _) => "Its loop holds another, and only innermost loops are weighed".into(),
            (Ground::NoLatency(id), _) if latencies.penalty().is_some() => {
                format!("The tables of LLVM {} lack {}", latencies.release, self.cite(id, at_line))
            }
            (Ground::SmallGain(shortfall), Some(depths)) => self.shortfall(shortfall, depths),
            (Ground::NoLatency(_) | Ground::SmallGain(_), _) => {
                format!("LLVM {} has no latencies for {}", latencies.release, latencies.name)
            }
            (Ground::Pointer, _) => {
                "Its result is only an address to load from, as in a search through a tree, so it stays a cmov".into()
            }
            (Ground::EarlyCondition(wait), _) => {
                format!("{}, a wait of under {}, so it stays a cmov", self.wait(wait), self.penalty())
            }
            (Ground::LateCondition(wait), _) => {
                format!("{}, a wait of at least {}, so it becomes a jump", self.wait(wait), self.penalty())
            }
        }
    }

    fn flip(&self) -> Option<Flip> {
        match (self.ground, self.depths) {
            (Ground::LateCondition(_), Some(depths)) => Some(THRESHOLD.at(Value::Count(depths.gain()[1] + 1))),
            (Ground::SmallGain(_), Some(depths)) if self.only_lacks_cycles(depths) => {
                Some(THRESHOLD.at(Value::Count(depths.gain()[1])))
            }
            (Ground::Loads, _) if self.group.members[0].loads => Some(LOADS.at(Value::Switch(false))),
            (Ground::Loads | Ground::Forced, _) => Some(ENABLED.at(Value::Switch(false))),
            (Ground::NoLoop | Ground::OuterLoop | Ground::SmallGain(_), _)
            | (Ground::Pointer | Ground::EarlyCondition(_), _) => Some(ALL.at(Value::Switch(true))),
            _ => None,
        }
    }

    fn forbidden_by_with(&self, at_line: AtLine<'_>) -> Option<String> {
        self.group.flaw.map(|flaw| self.flaw(flaw, at_line))
    }

    fn walk_with(&self, _beyond: usize, at_line: AtLine<'_>) -> Walk {
        let mut walk = Walk { quantity: "Depth", unit: "cycle", knobs: self.knobs(), ..Walk::default() };
        self.fill(&mut walk, at_line);
        walk
    }

    fn scene(&self) -> Scene {
        let block = &self.code.blocks[self.code.block_of(self.group.first())];
        Scene { before: self.code.listing().into(), arcs: Vec::new(), marked: vec![block.label.to_string()] }
    }

    fn rewritten(&self) -> Option<Listing> {
        if self.group.flaw.is_some() {
            return None;
        }
        let mut code = self.code.clone();
        code.convert(self.group);
        Some(code.listing())
    }
}

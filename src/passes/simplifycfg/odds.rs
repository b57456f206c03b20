//! Branch weights, and the test that makes an edge likely.

use super::knobs::{PREDICTABLE, WEIGHTS};
use super::{Context, Trace, causes};
use crate::model::{KnobState, Probability, Ratio, Value};
use crate::syntax::ir::{Graph, Id, atoms, fields, split_type};

#[derive(Clone, Copy)]
pub struct Odds {
    /// For the true edge and the false one.
    pub weights: [u32; 2],
    origin: &'static str,
}

impl Odds {
    /// Those in the input, for the branch that ends `block`.
    pub fn stated(graph: &Graph<'_>, block: Id) -> Option<Self> {
        let node = graph.module.node(graph.attachment(graph.terminator(block), "prof")?)?;
        let list = atoms(node).find(|atom| atom.starts_with('{')).filter(|list| list.contains("branch_weights"))?;
        // They are unsigned, though printed as signed.
        let mut weights =
            fields(list.trim_matches(['{', '}'])).filter_map(|field| split_type(field).2.parse::<i64>().ok());
        let weights = [weights.next()? as u32, weights.next()? as u32];
        Some(Self {
            weights,
            origin: if list.contains("\"expected\"") { "from __builtin_expect" } else { "from the branch's !prof" },
        })
    }

    pub fn of_side(self, side: usize) -> Option<Probability> {
        let sum = Ratio(self.weights[0], self.weights[1]).sum();
        if sum == 0 { None } else { Some(Probability::of(self.weights[side].into(), sum)) }
    }
}

impl Context<'_, '_> {
    pub fn odds(self, block: Id) -> Option<Odds> {
        match self.settings.knobs.get(WEIGHTS.name).copied() {
            Some(Value::Weights(Ratio(yes, no))) => Some(Odds { weights: [yes, no], origin: "by the knob" }),
            _ => Odds::stated(self.graph, block),
        }
    }

    pub fn is_unpredictable(self, block: Id) -> bool {
        self.graph.attachment(self.graph.terminator(block), "unpredictable").is_some()
    }

    pub fn weights_knob(self, block: Id) -> KnobState {
        let [yes, no] = self.odds(block).map_or([0, 0], |odds| odds.weights);
        WEIGHTS.at(Value::Weights(Ratio(yes, no)))
    }

    pub fn state_odds(self, block: Id, trace: &mut Trace<'_, '_>) {
        trace.fact(|| match self.odds(block) {
            Some(Odds { weights: [yes, no], origin }) => format!("The weights are {yes}:{no} (true:false), {origin}."),
            None => "No hint arrived: the branch has no weights.".into(),
        });
    }

    /// The likeliest of `sides` of the branch that ends `block`, its probability, and the threshold.
    /// With `by_complement` the false edge gets what the true one leaves, which can round otherwise.
    fn likeliest(self, block: Id, sides: &[usize], by_complement: bool) -> Option<(usize, Probability, Probability)> {
        let odds = self.odds(block)?;
        if self.is_unpredictable(block) {
            return None;
        }
        let of = |side: usize| {
            if by_complement && side == 1 { odds.of_side(0).map(Probability::complement) } else { odds.of_side(side) }
        };
        let (side, probability) =
            sides.iter().filter_map(|&side| Some((side, of(side)?))).max_by_key(|(_, probability)| *probability)?;
        Some((side, probability, Probability::of(self.count(&PREDICTABLE).unsigned_abs(), 100)))
    }

    pub fn is_likely(self, block: Id, side: usize, by_complement: bool) -> bool {
        self.likeliest(block, &[side], by_complement).is_some_and(|(_, probability, least)| probability >= least)
    }

    /// Refuses if one of `sides` is likely.
    pub fn test_predictability(self, block: Id, sides: &[usize], by_complement: bool, trace: &mut Trace<'_, '_>) {
        let (graph, check) = (self.graph, "predictability");
        let branch = graph.terminator(block);
        if let Some(node) = graph
            .attachment(branch, "prof")
            .filter(|node| self.odds(block).is_none() && graph.module.node(node).is_none())
        {
            return trace.out_of_reach(branch, &causes::UNKNOWN_WEIGHTS, || {
                format!("The weights {node} are not in this input: set branch-weights")
            });
        }
        let Some((side, probability, least)) = self.likeliest(block, sides, by_complement) else {
            let cause = if self.is_unpredictable(block) { "is marked !unpredictable" } else { "has no weights" };
            return trace
                .allow(branch, check, || format!("The branch {cause}, so the test of predictability is skipped"));
        };
        let edge = || {
            let [yes, no] = self.odds(block).map_or([0, 0], |odds| odds.weights);
            format!(
                "At weights {yes}:{no} the edge to {}",
                graph.successors(block).nth(side).map_or("", |to| graph.label(to))
            )
        };
        if probability >= least {
            trace.decline(branch, check, &causes::PREDICTABLE, || {
                format!("{} is likely, so LLVM expects the branch to be predicted well", edge())
            });
        } else {
            trace.allow(branch, check, || format!("{} is not likely", edge()));
        }
        let sign = if probability < least { "<" } else { "≥" };
        trace.test(probability < least, || format!("{} {sign} {}, of 2^31", probability.0, least.0));
    }
}

/// `, !prof ...` for these weights, brought down to 32 bits; nothing if both are zero.
pub fn profile(weights: [u64; 2]) -> String {
    let excess = 32u32.saturating_sub(weights[0].max(weights[1]).leading_zeros());
    match weights.map(|weight| (weight >> excess) as u32 as i32) {
        [0, 0] => String::new(),
        [yes, no] => format!(", !prof !{{!\"branch_weights\", i32 {yes}, i32 {no}}}"),
    }
}

/// For two branches, each with its side that leads to their common target: the weights of reaching
/// that target by the first, of reaching it by the second, and of passing both.
pub fn merged_weights(graph: &Graph<'_>, branches: [(Id, usize); 2]) -> Option<[u64; 3]> {
    let odds = branches
        .map(|(block, side)| Odds::stated(graph, block).map(|odds| [odds.weights[side], odds.weights[1 - side]]));
    if odds == [None, None] {
        return None;
    }
    let [[first, onward], [second, past]] = odds.map(|pair| pair.unwrap_or([1, 1]).map(u64::from));
    Some([first.wrapping_mul(second + past), onward * second, onward * past])
}

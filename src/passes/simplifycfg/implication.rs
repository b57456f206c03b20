//! A branch whose condition follows from that of the branch before it.

use super::conditions::{constant, integer_comparison, logic};
use crate::model::Release;
use crate::syntax::ir::{Graph, Id, Operand, Val};

/// How far LLVM looks into `and` and `or`.
const DEEPEST_LOGIC: u32 = 6;

/// From this release a constant may stand on either side, and one of the two tests may have none.
const REASONS_WITH_RANGES: Release = 19;

/// An `icmp`, seen as a test of one of its operands.
#[derive(Clone, Copy)]
struct Comparison<'a> {
    predicate: &'a str,
    subject_is_left: bool,
    /// The other operand.
    bound: Operand<'a>,
}

impl<'a> Comparison<'a> {
    fn of(graph: &Graph<'a>, test: Val<'a>, subject: Val<'a>) -> Option<Self> {
        let (predicate, left, right) = integer_comparison(graph, test)?;
        let subject_is_left = left.value == subject;
        let bound = if subject_is_left { right } else { left };
        if subject_is_left || right.value == subject { Some(Self { predicate, subject_is_left, bound }) } else { None }
    }

    /// The numbers are sign-extended, which keeps their unsigned order too.
    fn holds(self, subject: i128, bound: i128) -> bool {
        let (left, right) = if self.subject_is_left { (subject, bound) } else { (bound, subject) };
        let is_unsigned = self.predicate.starts_with('u');
        let order = if is_unsigned { left.cast_unsigned().cmp(&right.cast_unsigned()) } else { left.cmp(&right) };
        match self.predicate.trim_start_matches(['u', 's']) {
            "eq" => order.is_eq(),
            "ne" => order.is_ne(),
            "lt" => order.is_lt(),
            "le" => order.is_le(),
            "gt" => order.is_gt(),
            _ => order.is_ge(),
        }
    }
}

/// Where the branch that ends `block` must go, given the branch that led to it.
pub fn implied_target(graph: &Graph<'_>, block: Id, release: Release) -> Option<Id> {
    let (asked, targets) = graph.branch(block)?;
    let (known, [yes, no]) = graph.branch(graph.single_predecessor(block).filter(|&from| from != block)?)?;
    if yes == no {
        return None;
    }
    let answer = implies(graph, known, yes == block, asked, release, 0)?;
    Some(targets[usize::from(!answer)])
}

/// What `asked` must be, given that `known` is `holds`.
fn implies<'a>(
    graph: &Graph<'a>,
    known: Val<'a>,
    holds: bool,
    asked: Val<'a>,
    release: Release,
    depth: u32,
) -> Option<bool> {
    if known == asked {
        return Some(holds);
    }
    if depth < DEEPEST_LOGIC
        && let Some(sides) = logic(graph, known, holds)
    {
        return sides.into_iter().find_map(|side| implies(graph, side, holds, asked, release, depth + 1));
    }
    let (one, other) = (graph.instruction(known)?, graph.instruction(asked)?);
    let subject = graph.values(one).find(|&operand| graph.values(other).any(|value| value == operand))?;
    let (known, asked) = (Comparison::of(graph, known, subject)?, Comparison::of(graph, asked, subject)?);
    let has_constants = [known, asked].iter().all(|test| test.subject_is_left && constant(test.bound).is_some());
    let has_a_range = release >= REASONS_WITH_RANGES && known.bound.integer().or(asked.bound.integer()).is_some();
    let answers = if has_constants || has_a_range {
        answers_by_range(known, holds, asked)?
    } else if known.bound.value == asked.bound.value {
        answers_by_order(known, holds, asked)
    } else {
        return None;
    };
    // With no answers the way in cannot be taken, and LLVM settles on either.
    let first = answers.first().copied().unwrap_or(false);
    if answers.contains(&!first) { None } else { Some(first) }
}

/// A bound that is no constant may be anything. Both tests are steady between the points, so trying those is a proof.
fn answers_by_range(known: Comparison<'_>, holds: bool, asked: Comparison<'_>) -> Option<Vec<bool>> {
    let bits = match known.bound.kind.strip_prefix('i') {
        Some(digits) => digits.parse::<u32>().ok().filter(|bits| (2..=64).contains(bits))?,
        None => 64,
    };
    let wrap = |value: i128| value << (128 - bits) >> (128 - bits);
    let edges = [constant(known.bound), constant(asked.bound), Some(0), Some(1 << (bits - 1))];
    let points: Vec<_> =
        edges.into_iter().flatten().map(wrap).flat_map(|edge| [edge - 1, edge, edge + 1]).map(wrap).collect();
    let bounds = |test: Comparison<'_>| constant(test.bound).map_or_else(|| points.clone(), |bound| vec![wrap(bound)]);
    let [known_bounds, asked_bounds] = [known, asked].map(bounds);
    let mut answers = Vec::new();
    for &subject in &points {
        if known_bounds.iter().any(|&bound| known.holds(subject, bound) == holds) {
            answers.extend(asked_bounds.iter().map(|&bound| asked.holds(subject, bound)));
        }
    }
    Some(answers)
}

/// Two values can stand in five ways to each other, by their signed and their unsigned order.
fn answers_by_order(known: Comparison<'_>, holds: bool, asked: Comparison<'_>) -> Vec<bool> {
    let ways = [(0, 0), (0, 1), (1, 0), (0, -1), (-1, 0)].into_iter();
    let possible = ways.filter(|&(subject, bound)| known.holds(subject, bound) == holds);
    possible.map(|(subject, bound)| asked.holds(subject, bound)).collect()
}

//! What the tests on a path have shown of its values.

use rustc_hash::FxHashMap;

use super::numbers::{Numbers, mask};
use super::values::{DEEPEST_TERM, Relation, Term, TermId, Terms, Value, computed};
use crate::syntax::ir::steps::ADDRESS_BITS;

#[derive(Clone, Default)]
pub struct Facts(FxHashMap<TermId, Numbers>);

impl Facts {
    /// Empty on a path that cannot be taken.
    pub fn numbers(&self, terms: &Terms<'_>, value: &Value<'_>) -> Numbers {
        self.numbers_within(terms, value, DEEPEST_TERM)
    }

    fn numbers_within(&self, terms: &Terms<'_>, value: &Value<'_>, depth: usize) -> Numbers {
        let id = match value {
            Value::Number(number) => return Numbers::only(*number),
            Value::Address(..) => return Numbers::only(0).not(ADDRESS_BITS),
            Value::Members(_) => return Numbers::up_to(u128::MAX),
            Value::Term(id) => id,
        };
        let (term, bits) = terms.get(*id);
        let computed = if depth > 0 { self.by_its_operands(terms, term, *bits, depth - 1) } else { None };
        let computed = computed.unwrap_or_else(|| Numbers::up_to(mask(*bits)));
        match self.0.get(id) {
            Some(known) => known.and(&computed),
            None => computed,
        }
    }

    /// None where its operands say nothing of a term.
    fn by_its_operands(&self, terms: &Terms<'_>, term: &Term<'_>, bits: u32, depth: usize) -> Option<Numbers> {
        let numbers = |value| self.numbers_within(terms, value, depth);
        match term {
            Term::Input(_) | Term::Earlier(..) | Term::Float(_) | Term::Variable(..) => None,
            Term::Plus(value, number) => Some(numbers(value).plus(*number, bits)),
            Term::SignExtend(value, from) => Some(numbers(value).sign_extended(*from, bits)),
            Term::Select(condition, [first, second]) => Some(match numbers(condition).only_number() {
                Some(0) => numbers(second),
                Some(_) => numbers(first),
                None => numbers(first).or(&numbers(second)),
            }),
            Term::Compare(relation, [left, right], _) if left == right => {
                Some(Numbers::only((*relation == Relation::Equal).into()))
            }
            Term::Compare(relation, [left, right], _) => {
                holds(*relation, &numbers(left), &numbers(right)).map(|truth| Numbers::only(truth.into()))
            }
            Term::Arithmetic(opcode, [left, right]) => match (*opcode, numbers(left).ends()?, numbers(right).ends()?) {
                (_, (left, left_end), (right, right_end)) if left == left_end && right == right_end => {
                    Some(Numbers::only(computed(opcode, left, right)? & mask(bits)))
                }
                ("and", (_, left), (_, right)) => Some(Numbers::up_to(left.min(right))),
                ("or", (left, _), (right, _)) => Some(Numbers::between(left.max(right), mask(bits), bits)),
                ("lshr", (_, left), (right, _)) => Some(Numbers::up_to(computed(opcode, left, right)?)),
                _ => None,
            },
        }
    }

    /// Takes a value to be one of `numbers`, with what follows for those that it is computed from.
    pub fn assume(&mut self, terms: &Terms<'_>, value: &Value<'_>, numbers: &Numbers) {
        self.assume_within(terms, value, numbers, DEEPEST_TERM);
    }

    fn assume_within(&mut self, terms: &Terms<'_>, value: &Value<'_>, numbers: &Numbers, depth: usize) {
        let (Value::Term(id), 1..) = (value, depth) else { return };
        let known = self.0.entry(*id).or_insert_with(|| numbers.clone());
        *known = known.and(numbers);
        let (term, bits) = terms.get(*id);
        let mut follows = Vec::new();
        match (term, known.only_number()) {
            (Term::Plus(value, number), _) => follows.push((value, numbers.plus(number.wrapping_neg(), *bits))),
            (Term::SignExtend(value, from), _) => follows.push((value, numbers.sign_truncated(*bits, *from))),
            (Term::Select(condition, values), _) => {
                let [first, second] = values.each_ref().map(|it| self.numbers(terms, it).and(numbers).is_empty());
                if first != second {
                    follows.push((condition, Numbers::only(second.into())));
                    follows.push((&values[usize::from(first)], numbers.clone()));
                }
            }
            (Term::Compare(relation, operands, width), Some(truth)) => {
                for (side, operand) in operands.iter().enumerate() {
                    let Some(other) = self.numbers(terms, &operands[1 - side]).only_number() else { continue };
                    let passing = match (relation, side) {
                        (Relation::Equal, _) => Numbers::only(other),
                        (Relation::Below, 0) => Numbers::between(other, mask(*width), *width).not(*width),
                        (Relation::Below, _) => Numbers::up_to(other).not(*width),
                    };
                    follows.push((operand, if truth == 0 { passing.not(*width) } else { passing }));
                }
            }
            (Term::Arithmetic("or", operands), Some(0)) => {
                follows.extend(operands.iter().map(|it| (it, Numbers::only(0))))
            }
            (Term::Arithmetic("and", operands), Some(1)) if *bits == 1 => {
                follows.extend(operands.iter().map(|it| (it, Numbers::only(1))));
            }
            _ => {}
        }
        for (value, numbers) in follows {
            self.assume_within(terms, value, &numbers, depth - 1);
        }
    }
}

/// None where it may hold or not.
fn holds(relation: Relation, left: &Numbers, right: &Numbers) -> Option<bool> {
    let ((left_least, left_most), (right_least, right_most)) = (left.ends()?, right.ends()?);
    match relation {
        Relation::Equal if left.and(right).is_empty() => Some(false),
        Relation::Equal if left_least == right_most && left_most == right_least => Some(true),
        Relation::Below if left_most < right_least => Some(true),
        Relation::Below if left_least >= right_most => Some(false),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PREDICATES: [&str; 10] = ["eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"];

    /// For numbers of four bits.
    fn is_true(predicate: &str, operands: [u128; 2]) -> bool {
        let is_negative = |number: u128| predicate.starts_with('s') && number >= 8;
        let [left, right] = operands.map(|number| number as i32 - if is_negative(number) { 16 } else { 0 });
        match &predicate[predicate.len() - 2..] {
            "eq" => left == right,
            "ne" => left != right,
            "lt" => left < right,
            "le" => left <= right,
            "gt" => left > right,
            _ => left >= right,
        }
    }

    #[test]
    fn an_outcome_leaves_just_the_inputs_that_give_it_and_settles_just_the_tests_that_those_agree_on() {
        let tests = || PREDICATES.into_iter().flat_map(|predicate| (0..16).map(move |number| (predicate, number)));
        for ((predicate, number), truth) in tests().flat_map(|test| [(test, false), (test, true)]) {
            let (mut terms, mut facts) = (Terms::default(), Facts::default());
            let input = terms.input(4);
            let sum = terms.arithmetic("add", [input.clone(), Value::Number(5)], 4);
            let test = terms.compare(predicate, [Value::Number(number), sum], 4);
            facts.assume(&terms, &test, &Numbers::only(truth.into()));
            let inputs: Vec<_> = (0..16).filter(|it| is_true(predicate, [number, (it + 5) % 16]) == truth).collect();
            assert_eq!(facts.numbers(&terms, &input), Numbers::of(inputs.iter().map(|&it| (it, it))));
            if inputs.is_empty() {
                continue;
            }
            for (later, bound) in tests().step_by(7) {
                let test = terms.compare(later, [input.clone(), Value::Number(bound)], 4);
                let outcomes = inputs.iter().map(|&it| u128::from(is_true(later, [it, bound])));
                assert_eq!(facts.numbers(&terms, &test), Numbers::of(outcomes.map(|it| (it, it))), "{later} {bound}");
            }
        }
    }
}

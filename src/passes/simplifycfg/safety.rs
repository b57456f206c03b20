//! Whether an instruction may run when its block would not have.

use super::Context;
use super::calls::{has_attribute, is_ordered, may_write_memory};
use crate::model::Release;
use crate::syntax::ir::{Graph, Id, Op, has_word};

/// Up to 14 a constant expression could divide.
pub fn can_trap(text: &str, release: Release) -> bool {
    release <= 14 && text.contains('(') && ["div (", "div exact (", "rem ("].iter().any(|part| text.contains(part))
}

impl Context<'_, '_> {
    /// None if it is safe; or else why not, as words to follow its name.
    pub fn hazard(self, id: Id) -> Option<&'static str> {
        let is_plain = self.release > 14 && !matches!(self.graph[id].op, Op::Load | Op::Call | Op::Divide);
        if is_plain {
            self.fresh_hazard(id)
        } else {
            self.traits.hazards.get(self, id, false, || self.fresh_hazard(id))
        }
    }

    fn fresh_hazard(self, id: Id) -> Option<&'static str> {
        let (graph, node) = (self.graph, &self.graph[id]);
        match node.op {
            _ if can_trap(graph.text(id), self.release) => Some("holds a constant expression that can trap"),
            Op::Phi => Some("belongs to its own block"),
            Op::Divide => self.division_hazard(id),
            Op::Load if has_word(graph.text(id), "volatile") => Some("is volatile"),
            Op::Load if is_ordered(graph, id) => Some("is ordered"),
            Op::Load if self.traits.is_sanitized => Some("is checked by a sanitizer"),
            Op::Load => self.load_hazard(id),
            Op::Store => Some("writes memory"),
            Op::Call => {
                let callee = graph.callee(id);
                let is_marked = graph.module.callee_attributes(callee).any(|text| has_word(text, "speculatable"));
                let is_safe = is_marked || callee.starts_with("@llvm.") && self.is_listed_intrinsic(id);
                if is_safe { None } else { Some("is not marked speculatable") }
            }
            op if op.only_computes() => None,
            _ => Some("is not known to be safe to speculate"),
        }
    }

    fn division_hazard(self, id: Id) -> Option<&'static str> {
        let [dividend, divisor] = self.graph.operands(id)[..] else { return Some("is not understood") };
        let bits = divisor
            .kind
            .trim_end_matches('>')
            .rsplit('i')
            .next()
            .and_then(|bits| bits.parse::<u32>().ok())
            .unwrap_or(128);
        let is_least = |value: i128| value.trailing_zeros() + 1 == bits;
        // A constant may be spelt with or without its sign.
        let spare = 128 - bits.clamp(1, 128);
        match divisor.integer().map(|value| value << spare >> spare) {
            None => Some("has a divisor that is no constant"),
            Some(0) => Some("divides by zero"),
            // Up to 11 the test for -1 was made in 64 bits, and so missed narrower types.
            Some(-1) if self.graph.word(id).starts_with('s') && (self.release >= 12 || bits >= 64) => {
                let may_overflow = dividend.integer().is_none_or(is_least);
                if may_overflow { Some("may overflow, dividing the least integer by -1") } else { None }
            }
            Some(_) => None,
        }
    }
}

/// Whether deleting it could change what the program does.
pub fn has_effects(graph: &Graph<'_>, id: Id) -> bool {
    if graph[id].op != Op::Call {
        return may_write_memory(graph, id);
    }
    let has = |word: &str| has_attribute(graph, id, word);
    let always_returns = has("nounwind") && has("willreturn");
    !(has("speculatable") || always_returns && !may_write_memory(graph, id))
}

/// Drops what an instruction may promise only on its own path.
pub fn forget_promises(graph: &mut Graph<'_>, id: Id, release: Release) {
    let is_call = graph[id].op == Op::Call;
    // A call in a function with debug information must have a location.
    let kept = [("dbg", is_call), ("range", release >= 17), ("nonnull", release >= 17), ("align", release >= 17)];
    graph.keep_attachments(id, &kept.iter().filter(|at| at.1).map(|at| at.0).collect::<Vec<_>>());
    if is_call {
        let is_promise = |word: &&str| *word == "noundef" || word.starts_with("dereferenceable");
        graph.edit_text(id, |text| text.split(' ').filter(|word| !is_promise(word)).collect::<Vec<_>>().join(" "));
    }
}

/// Moves all of `block` but its terminator to the end of `head`.
pub fn hoist(graph: &mut Graph<'_>, block: Id, head: Id, release: Release) {
    for id in graph.move_body(block, head) {
        forget_promises(graph, id, release);
    }
}

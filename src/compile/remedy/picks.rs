//! Rewrites of an `if` that only stores, as one store of a value that is picked. `meaning` checks each.

use std::ops::Range;

use tree_sitter::Node;

use super::patch::Patcher;
use crate::syntax::source::{Condition, Dialect, Owner, downwards, span_of, without_brackets};
use crate::text::Edit;

/// Each operator that updates a value, with the operand that leaves it as it is.
const UPDATES: [(&str, &str); 5] = [("|=", "0"), ("^=", "0"), ("+=", "0"), ("-=", "0"), ("&=", "~0")];

/// A value with any of these in it may have an effect, or bind more loosely than `?:`.
const IMPURE: [&str; 7] = [
    "call_expression",
    "assignment_expression",
    "update_expression",
    "comma_expression",
    "compound_statement",
    "initializer_list",
    "lambda_expression",
];

/// A statement such as `x |= m;` or `n++;`.
struct Store<'f> {
    target: &'f str,
    operator: &'f str,
    value: &'f str,
    value_range: Range<usize>,
}

pub struct Pick {
    pub edits: Vec<Edit>,
    /// What is now stored to every time, if it was not before.
    pub always_stores_to: Option<String>,
}

/// An `if` whose arms are each one store.
pub struct StoringIf<'f> {
    whole: Node<'f>,
    text: &'f str,
    test: String,
    if_true: Store<'f>,
    if_false: Option<Store<'f>>,
}

impl<'f> Store<'f> {
    fn of(mut arm: Node<'f>, patcher: Patcher<'f>) -> Option<Self> {
        if arm.kind() == "compound_statement" && arm.named_child_count() == 1 {
            arm = arm.named_child(0)?;
        }
        if arm.kind() != "expression_statement" {
            return None;
        }
        let code = arm.named_child(0)?;
        let text = |node: Node<'_>| patcher.file.text(node);
        let is_pure = |node: &Node<'_>| !downwards(*node).any(|part| IMPURE.contains(&part.kind()));
        let operator = text(code.child_by_field_name("operator")?);
        if code.kind() == "update_expression" {
            let target = text(code.child_by_field_name("argument").filter(is_pure)?);
            let operator = if operator == "++" { "+=" } else { "-=" };
            return Some(Self { target, operator, value: "1", value_range: 0..0 });
        }
        let [target, value] = ["left", "right"].map(|side| code.child_by_field_name(side).filter(is_pure));
        let (target, value) = (text(target?), value?);
        let store = Self { target, operator, value: text(value), value_range: value.byte_range() };
        if code.kind() == "assignment_expression" { Some(store) } else { None }
    }
}

impl<'f> StoringIf<'f> {
    pub fn of(patcher: Patcher<'f>, condition: &Condition<'f>) -> Option<Self> {
        let Condition { whole, expression, owner } = *condition;
        let is_plain =
            |node: Node<'_>| !node.is_extra() && !node.kind().starts_with("preproc") && node.kind() != "init_statement";
        // Another file may use a template with types for which the two differ.
        let is_portable = !patcher.is_header || !patcher.is_in_a_template(whole);
        if patcher.file.dialect == Dialect::Rust || owner != Owner::If || whole.has_error() || !is_portable {
            return None;
        }
        if !downwards(whole).all(is_plain) || !patcher.may_bracket(whole) {
            return None;
        }
        // The test would run unordered with the target's address, and may be what makes the store safe, as taking a lock does.
        if downwards(expression).any(|part| IMPURE.contains(&part.kind()) && part.kind() != "comma_expression") {
            return None;
        }
        let [if_true, if_false] = condition.arms();
        let if_false = match if_false {
            Some(arm) => Some(Store::of(arm, patcher)?),
            None => None,
        };
        let test = patcher.file.text(without_brackets(expression)).split_whitespace().collect::<Vec<_>>().join(" ");
        let binds_loosely =
            ["assignment_expression", "comma_expression", "conditional_expression"].contains(&expression.kind());
        let test = if binds_loosely { format!("({test})") } else { test };
        Some(Self { whole, text: patcher.file.text(whole), test, if_true: Store::of(if_true?, patcher)?, if_false })
    }

    /// The lines of the statement stay, so that every later line keeps its number.
    fn replaced_by(&self, code: String, always_stores_to: Option<String>) -> Option<Pick> {
        let line_ends: String = self.text.chars().filter(|c| ['\r', '\n'].contains(c)).collect();
        if code.contains('\n') {
            return None;
        }
        Some(Pick { edits: vec![Edit::replace(span_of(self.whole), code + &line_ends)], always_stores_to })
    }

    /// `x |= c ? m : 0;` for one arm, and `x = c ? a : b;` for two.
    pub fn one_store(&self) -> Option<Pick> {
        let Store { target, operator, value, .. } = self.if_true;
        let (other, always_stores_to) = match &self.if_false {
            Some(other) if (other.target, other.operator) == (target, operator) => (other.value, None),
            Some(_) => return None,
            None if operator == "=" => (target, Some(target.into())),
            None => (UPDATES.iter().find(|(update, _)| *update == operator)?.1, Some(target.into())),
        };
        self.replaced_by(format!("{target} {operator} {} ? {value} : {other};", self.test), always_stores_to)
    }

    /// Both values and then a pick, with the bytes of each value. The caller proves that both may be computed.
    pub fn both_values(&self) -> Option<(Pick, [Range<usize>; 2])> {
        let (Store { target, operator, value, value_range }, other) = (&self.if_true, self.if_false.as_ref()?);
        let clashes = self.text.contains("if_true") || self.text.contains("if_false");
        if (*operator, other.operator, other.target) != ("=", "=", target) || clashes {
            return None;
        }
        let values = format!("__typeof__({target}) if_true = {value}, if_false = {};", other.value);
        let pick = self.replaced_by(format!("{{ {values} {target} = {} ? if_true : if_false; }}", self.test), None)?;
        Some((pick, [value_range.clone(), other.value_range.clone()]))
    }
}

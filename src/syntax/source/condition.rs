//! The condition that a branch tests, and the statement or expression that acts on it.

use tree_sitter::Node;

use super::{SourceFile, upwards};
use crate::model::Location;

const COMPARISONS: [&str; 6] = ["<", ">", "<=", ">=", "==", "!="];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Owner {
    If,
    Loop,
    /// `?:`
    Choice,
    Switch,
    /// `&&` or `||`, whose result is used as a value.
    Value,
}

#[derive(Clone, Copy)]
pub struct Condition<'t> {
    /// Without the brackets round it.
    pub expression: Node<'t>,
    pub owner: Owner,
    /// The whole statement or expression.
    pub whole: Node<'t>,
}

fn operator(node: Node<'_>) -> &'static str {
    match node.kind() {
        "binary_expression" => node.child_by_field_name("operator").map_or("", |operator| operator.kind()),
        "unary_expression" => node.child(0).map_or("", |operator| operator.kind()),
        _ => "",
    }
}

fn is_logic(node: Node<'_>) -> bool {
    node.kind() == "binary_expression" && ["&&", "||"].contains(&operator(node))
}

/// Whether its value is 0 or 1, whatever its operands are.
pub fn is_truth(node: Node<'_>) -> bool {
    let node = without_brackets(node);
    is_logic(node) || operator(node) == "!" || COMPARISONS.contains(&operator(node))
}

pub fn without_brackets(mut node: Node<'_>) -> Node<'_> {
    while ["parenthesized_expression", "condition_clause"].contains(&node.kind()) {
        let parts: Vec<_> = node.named_children(&mut node.walk()).filter(|part| !part.is_extra()).collect();
        match parts.last() {
            Some(&inner) if inner.kind() != "compound_statement" => node = inner,
            _ => break,
        }
    }
    node
}

fn owner_of(node: Node<'_>) -> Option<Owner> {
    Some(match node.kind() {
        "if_statement" | "if_expression" => Owner::If,
        "while_statement" | "do_statement" | "for_statement" | "while_expression" => Owner::Loop,
        "conditional_expression" => Owner::Choice,
        "switch_statement" => Owner::Switch,
        _ => return None,
    })
}

impl SourceFile {
    /// None inside a macro's own statements, and for a test that binds a name.
    pub fn condition_at(&self, place: &Location) -> Option<Condition<'_>> {
        let token = self.token_at(place)?;
        let mut logic = None;
        for whole in upwards(token) {
            if let Some(owner) = owner_of(whole)
                && let Some(clause) = whole.child_by_field_name("condition")
                && (clause.byte_range().contains(&token.start_byte()) || token.parent() == Some(whole))
            {
                let expression = without_brackets(clause);
                let binds = expression.kind() == "declaration" || expression.kind().starts_with("let_");
                return if binds || clause.has_error() { None } else { Some(Condition { expression, owner, whole }) };
            }
            if is_logic(whole) {
                logic = Some(whole);
            }
            if whole.kind().ends_with("statement") || whole.kind() == "block" {
                break;
            }
        }
        let whole = logic.filter(|logic| !logic.has_error())?;
        Some(Condition { expression: whole, owner: Owner::Value, whole })
    }

    /// What to underline for a branch: its own test, or else the expression at its place.
    pub fn test_at(&self, place: &Location) -> Option<Node<'_>> {
        let offset = self.offset(place)?;
        let Some(condition) = self.condition_at(place) else { return self.expression_at(place) };
        let test = condition.tests().into_iter().find(|test| test.byte_range().contains(&offset));
        Some(test.unwrap_or(condition.expression))
    }
}

impl<'t> Condition<'t> {
    /// What `&&` and `||` join, in order.
    pub fn tests(&self) -> Vec<Node<'t>> {
        self.parts().0
    }

    /// Each `&&` and `||`.
    pub fn operators(&self) -> Vec<Node<'t>> {
        self.parts().1
    }

    fn parts(&self) -> (Vec<Node<'t>>, Vec<Node<'t>>) {
        let mut tests = Vec::new();
        let mut operators = Vec::new();
        let mut waiting = vec![self.expression];
        while let Some(node) = waiting.pop() {
            let inner = without_brackets(node);
            if is_logic(inner) {
                operators.extend(inner.child_by_field_name("operator"));
                waiting.extend(["right", "left"].into_iter().filter_map(|side| inner.child_by_field_name(side)));
            } else {
                tests.push(node);
            }
        }
        (tests, operators)
    }

    /// What runs when it holds, and what runs when it does not.
    pub fn arms(&self) -> [Option<Node<'t>>; 2] {
        let otherwise = self.whole.child_by_field_name("alternative");
        let after_else = |arm: Node<'t>| if arm.kind() == "else_clause" { arm.named_child(0) } else { Some(arm) };
        [self.whole.child_by_field_name("consequence"), otherwise.and_then(after_else)]
    }
}

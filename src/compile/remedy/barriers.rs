//! Edits that hide a secret's value from the optimiser, on its way to a jump.

use tree_sitter::Node;

use super::patch::Patcher;
use super::{Aim, Experiment, Feature, Tweak};
use crate::model::Location;
use crate::syntax::source::{Dialect, Macros, SourceFile, downwards, upwards};
use crate::text::Edit;

/// A variable with such a value holds a number, and not a place or a borrow.
const COMPUTED_VALUES: [&str; 5] =
    ["binary_expression", "unary_expression", "type_cast_expression", "call_expression", "parenthesized_expression"];

/// One for each variable that the statement at `place` sets or reads.
pub fn barriers_at(file: &SourceFile, macros: &Macros<'_>, is_header: bool, place: &Location) -> Vec<Experiment> {
    let patcher = Patcher { file, macros, is_header };
    let (feature, barriers) = if file.dialect == Dialect::Rust {
        (Feature::BlackBox { is_in_const_fn: true }, on_lets(file, place))
    } else {
        (Feature::Asm, [patcher.value_barriers(place, "r"), on_parameters(patcher, place)].concat())
    };
    let experiment =
        |(variable, edits)| Experiment::patch(Aim::NoJump, Tweak::ValueBarrier { variable }, Some(feature), edits);
    barriers.into_iter().map(experiment).collect()
}

fn statement_at<'t>(file: &'t SourceFile, place: &Location) -> Option<Node<'t>> {
    let is_in_a_block =
        |node: &Node<'_>| node.parent().is_some_and(|it| ["block", "compound_statement"].contains(&it.kind()));
    let is_a_statement = |node: &Node<'_>| node.kind() == "expression_statement" || is_in_a_block(node);
    upwards(file.token_at(place)?).find(is_a_statement)
}

fn names_in<'f>(file: &'f SourceFile, statement: Node<'_>) -> Vec<&'f str> {
    let code = statement.child_by_field_name("condition").unwrap_or(statement);
    downwards(code).filter(|node| node.kind() == "identifier").map(|node| file.text(node)).collect()
}

fn on_parameters(patcher: Patcher<'_>, place: &Location) -> Vec<(String, Vec<Edit>)> {
    let file = patcher.file;
    let Some(statement) = statement_at(file, place).filter(|it| !patcher.may_run_at_compile_time(*it)) else {
        return Vec::new();
    };
    let Some(function) = upwards(statement).find(|node| node.kind() == "function_definition") else {
        return Vec::new();
    };
    let (Some(head), Some(body)) = (function.child_by_field_name("declarator"), function.child_by_field_name("body"))
    else {
        return Vec::new();
    };
    let used = names_in(file, statement);
    let parameters = downwards(head).filter(|node| node.kind() == "parameter_declaration");
    let numbers =
        parameters.filter_map(|it| it.child_by_field_name("declarator")).filter(|it| it.kind() == "identifier");
    let barrier = |name: &str| {
        (name.into(), vec![Edit::insert(body.start_byte() as u32 + 1, format!(" __asm__(\"\" : \"+r\"({name}));"))])
    };
    numbers.map(|name| file.text(name)).filter(|name| used.contains(name)).map(barrier).collect()
}

/// `black_box` gives back its argument.
fn on_lets(file: &SourceFile, place: &Location) -> Vec<(String, Vec<Edit>)> {
    let Some(statement) = statement_at(file, place) else { return Vec::new() };
    let used = names_in(file, statement);
    let scopes = upwards(statement).take_while(|scope| scope.kind() != "function_item");
    let earlier = scopes.flat_map(|scope| std::iter::successors(Some(scope), Node::prev_named_sibling));
    let barrier = |declaration: Node<'_>| {
        let name = file.text(declaration.child_by_field_name("pattern")?);
        let value = declaration.child_by_field_name("value").filter(|it| COMPUTED_VALUES.contains(&it.kind()))?;
        let edits = vec![
            Edit::insert(value.start_byte() as u32, "core::hint::black_box("),
            Edit::insert(value.end_byte() as u32, ")"),
        ];
        if used.contains(&name) { Some((name.into(), edits)) } else { None }
    };
    earlier.filter(|node| node.kind() == "let_declaration").filter_map(barrier).collect()
}

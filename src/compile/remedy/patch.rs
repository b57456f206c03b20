//! Edits of the user's source that keep its meaning. None adds or removes a line.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use similar::TextDiff;
use tree_sitter::Node;

use crate::model::Location;
use crate::syntax::source::{
    Condition, Dialect, Owner, SourceFile, downwards, is_truth, span_of, upwards, without_brackets,
};
use crate::text::{Edit, Source, Span, apply_edits};

const BARRIER: &str = "__asm__ volatile(\"\");";
const HINTS: [&str; 3] = ["__builtin_expect", "__builtin_expect_with_probability", "__builtin_unpredictable"];
const MOST_HIDDEN_VARIABLES: usize = 3;

/// A file, written anew.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rewrite {
    pub path: String,
    pub is_in_header: bool,
    /// Those that change, by number.
    pub lines: Vec<(u32, String)>,
    /// A unified diff for `patch -p1`.
    pub patch: String,
}

impl Rewrite {
    /// With the file's new text.
    pub fn new(file: &SourceFile, edits: &[Edit], main: &str) -> (Self, String) {
        let (path, old) = (file.source.name(), file.source.text());
        let new = apply_edits(old, Span::new(0, old.len()), edits.into());
        let changed = old.lines().zip(new.lines()).zip(1..).filter(|((old, new), _)| old != new);
        let lines = changed.map(|((_, line), number)| (number, line.into())).collect();
        // `patch` matches bytes, and a mark at the start of the file is one of them.
        let [old_saved, new_saved] =
            [old, &new].map(|text| String::from_utf8(file.source.encode(text)).unwrap_or_else(|_| text.into()));
        let diff = TextDiff::from_lines(&old_saved, &new_saved);
        let patch = diff.unified_diff().header(&format!("a/{path}"), &format!("b/{path}")).to_string();
        (Self { path: path.into(), is_in_header: path != main, lines, patch }, new)
    }

    pub fn made_on(&self, source: &Source) -> Source {
        let edit = |(number, text): &(u32, String)| {
            let old = Some(source.line(*number)).filter(|line| !line.is_empty())?;
            Some(Edit::replace(Span::of(source.text(), old), text))
        };
        let edits: BTreeMap<_, _> = self.lines.iter().filter_map(|line| Some((line.0, edit(line)?))).collect();
        source.with_text(apply_edits(source.text(), Span::new(0, source.text().len()), edits.into_values().collect()))
    }
}

fn before(node: Node<'_>, text: impl Into<String>) -> Edit {
    Edit::replace(Span::new(node.start_byte(), node.start_byte()), text)
}

fn after(node: Node<'_>, text: impl Into<String>) -> Edit {
    Edit::replace(Span::new(node.end_byte(), node.end_byte()), text)
}

/// A macro can hide a second statement or an `else`, and a directive a second reading, so braces could change those.
fn may_be_braced(statement: Node<'_>) -> bool {
    let is_plain = |node: Node<'_>| !node.kind().starts_with("preproc") && !node.is_missing();
    let ends_in_call = |node: Node<'_>| {
        node.kind() == "expression_statement"
            && node.named_child(0).is_some_and(|code| ["call_expression", "identifier"].contains(&code.kind()))
            && node.parent().is_some_and(|parent| parent.kind() != "compound_statement")
    };
    !statement.has_error() && downwards(statement).all(|node| is_plain(node) && !ends_in_call(node))
}

/// Edits in one file.
#[derive(Clone, Copy)]
pub struct Patcher<'f>(pub &'f SourceFile);

impl Patcher<'_> {
    /// What to put round `test`, so that it is 0 or 1. The builtins take a `long`, which would cut a fraction down.
    fn truth_brackets(self, test: Node<'_>) -> [&'static str; 2] {
        match self.0.dialect {
            _ if is_truth(test) => ["", ""],
            Dialect::Cpp => ["static_cast<bool>(", ")"],
            _ => ["!!(", ")"],
        }
    }

    /// What a hint that is already round the condition holds.
    fn hinted<'t>(self, expression: Node<'t>) -> Option<Node<'t>> {
        let name = expression.child_by_field_name("function").filter(|name| HINTS.contains(&self.0.text(*name)));
        let is_on_one_line = expression.start_position().row == expression.end_position().row;
        name.and(expression.child_by_field_name("arguments")?.named_child(0))
            .filter(|&it| is_truth(it) && is_on_one_line)
    }

    /// Puts a call round the condition, in place of any hint. `rest` follows the first argument.
    pub fn hint(self, condition: &Condition<'_>, builtin: &str, rest: &str) -> Option<Vec<Edit>> {
        let gives_its_test = condition.owner == Owner::Choice && condition.arms()[0].is_none();
        if self.0.dialect == Dialect::Rust || gives_its_test || matches!(condition.owner, Owner::Switch | Owner::Value)
        {
            return None;
        }
        let expression = condition.expression;
        if let Some(test) = self.hinted(expression) {
            return Some(vec![Edit::replace(span_of(expression), format!("{builtin}({}{rest})", self.0.text(test)))]);
        }
        let [open, close] = self.truth_brackets(expression);
        Some(vec![before(expression, format!("{builtin}({open}")), after(expression, format!("{close}{rest})"))])
    }

    /// `&` for each `&&`, and `|` for each `||`. The caller proves that every test may run.
    pub fn eager(self, condition: &Condition<'_>) -> Vec<Edit> {
        let single = |operator: Node<'_>| Edit::replace(span_of(operator), &operator.kind()[..1]);
        let mut edits: Vec<_> = condition.operators().into_iter().map(single).collect();
        for test in condition.tests() {
            let [open, close] = match self.truth_brackets(test) {
                ["", ""] if without_brackets(test) != test => continue,
                ["", ""] => ["(", ")"],
                brackets => brackets,
            };
            edits.extend([before(test, open), after(test, close)]);
        }
        edits
    }

    /// Starts one of an `if`'s arms with `statement`.
    pub fn start_arm(self, condition: &Condition<'_>, arm: usize, statement: &str) -> Option<Vec<Edit>> {
        let arm = condition.arms()[arm].filter(|_| condition.owner == Owner::If)?;
        if ["compound_statement", "block"].contains(&arm.kind()) {
            return Some(vec![after(arm.child(0)?, format!(" {statement}"))]);
        }
        may_be_braced(arm).then(|| vec![before(arm, format!("{{ {statement} ")), after(arm, " }")])
    }

    pub fn barrier_in_arm(self, condition: &Condition<'_>) -> Option<Vec<Edit>> {
        let barrier = if self.0.dialect == Dialect::Rust { "core::hint::black_box(());" } else { BARRIER };
        self.start_arm(condition, 0, barrier)
    }

    /// Keeps the test at `place` from being merged into the one before it.
    pub fn barrier_before_test(self, condition: &Condition<'_>, place: &Location) -> Option<Vec<Edit>> {
        let test = self.0.test_at(place).filter(|_| self.0.dialect != Dialect::Rust)?;
        if condition.tests().iter().skip(1).any(|&later| later == test) {
            let [open, close] = self.truth_brackets(test);
            return Some(vec![before(test, format!("({{ {BARRIER} {open}")), after(test, format!("{close}; }})"))]);
        }
        let statement = Some(condition.whole).filter(|_| condition.owner == Owner::If)?;
        if statement.parent()?.kind() == "compound_statement" {
            return Some(vec![before(statement, format!("{BARRIER} "))]);
        }
        may_be_braced(statement).then(|| vec![before(statement, format!("{{ {BARRIER} ")), after(statement, " }")])
    }

    /// For Rust's `if c { a } else { b }`, where each arm is one name or literal.
    pub fn unpredictable_select(self, condition: &Condition<'_>) -> Option<Vec<Edit>> {
        let value = |arm: Option<Node<'_>>| {
            let only = arm.filter(|arm| arm.kind() == "block" && arm.named_child_count() == 1)?.named_child(0)?;
            (only.kind() == "identifier" || only.kind().ends_with("_literal")).then(|| self.0.text(only))
        };
        let [yes, no] = condition.arms().map(value);
        let whole = condition.whole;
        let lines = self.0.source.newline().repeat(whole.end_position().row - whole.start_position().row);
        let test = Some(self.0.text(condition.expression)).filter(|test| !test.contains('\n'))?;
        let call = format!("core::hint::select_unpredictable({test}, {}, {}){lines}", yes?, no?);
        let stands_alone = whole.parent()?.kind() != "else_clause";
        stands_alone.then(|| vec![Edit::replace(span_of(whole), call)])
    }

    /// For each local variable that the statement at `place` sets or reads: its name, and the edits that hide its value.
    pub fn value_barriers(self, place: &Location, constraint: &str) -> Vec<(String, Vec<Edit>)> {
        let token = self.0.token_at(place).filter(|_| self.0.dialect != Dialect::Rust);
        let is_statement = |node: &Node<'_>| node.kind().ends_with("_statement") || node.kind() == "declaration";
        let Some(statement) = token.and_then(|token| upwards(token).find(is_statement)) else { return Vec::new() };
        let scope = statement.child_by_field_name("condition").unwrap_or(statement);
        let mut names: Vec<_> = downwards(scope).filter(|node| node.kind() == "identifier").collect();
        let assigned = self.assigned_by(statement);
        let offset = self.0.offset(place).unwrap_or(0);
        names.sort_by_key(|name| (Some(*name) != assigned, name.start_byte().abs_diff(offset)));
        let mut barriers = Vec::<(String, _)>::new();
        for name in names {
            let word = self.0.text(name);
            let Some(declaration) = self.declaration_of(name) else { continue };
            let barrier = format!(" __asm__(\"\" : \"+{constraint}\"({word}));");
            let setter = if Some(name) == assigned { statement } else { declaration };
            let edits = match setter.parent().map(|parent| parent.kind()) {
                Some("compound_statement") => vec![after(setter, barrier)],
                _ if setter.kind() == "expression_statement" => {
                    vec![before(setter, "{ "), after(setter, barrier + " }")]
                }
                _ => continue,
            };
            if barriers.len() < MOST_HIDDEN_VARIABLES && barriers.iter().all(|(known, _)| known != word) {
                barriers.push((word.into(), edits));
            }
        }
        barriers
    }

    fn assigned_by<'t>(self, statement: Node<'t>) -> Option<Node<'t>> {
        let assignment = statement.named_child(0).filter(|code| code.kind() == "assignment_expression")?;
        assignment.child_by_field_name("left").filter(|_| statement.kind() == "expression_statement")
    }

    /// Only that of a plain local variable which is given a value there.
    fn declaration_of<'t>(self, name: Node<'t>) -> Option<Node<'t>> {
        let is_name = |node: Node<'_>| node.kind() == "identifier" && self.0.text(node) == self.0.text(name);
        let declarator_in = |declaration: Node<'t>| {
            let declarators: Vec<_> =
                declaration.children_by_field_name("declarator", &mut declaration.walk()).collect();
            let innermost =
                |outer| std::iter::successors(Some(outer), |it: &Node<'t>| it.child_by_field_name("declarator")).last();
            declarators.into_iter().find(|&declarator| innermost(declarator).is_some_and(is_name))
        };
        let scopes = upwards(name).take_while(|scope| scope.kind() != "function_definition");
        let mut earlier = scopes.flat_map(|scope| std::iter::successors(Some(scope), Node::prev_named_sibling));
        let declaration = earlier.find(|&node| node.kind() == "declaration" && declarator_in(node).is_some())?;
        let is_special = |word: &str| ["volatile", "static", "extern", "const", "_Atomic"].contains(&word);
        let head = &self.0.source.text()[declaration.start_byte()..declarator_in(declaration)?.start_byte()];
        let is_set = declarator_in(declaration)?.kind() == "init_declarator";
        (is_set && !head.split_whitespace().any(is_special) && !declaration.has_error()).then_some(declaration)
    }
}

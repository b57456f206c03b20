//! Edits of the user's source that are meant to keep its meaning, which `meaning` then checks. None adds a line.

use tree_sitter::Node;

use super::Feature;
use crate::model::Location;
use crate::syntax::source::{
    Condition, Dialect, Macros, Owner, SourceFile, downwards, is_truth, span_of, upwards, without_brackets,
};
use crate::text::{Edit, Span};

const BARRIER: &str = "__asm__ volatile(\"\");";
const HINTS: [&str; 3] = ["__builtin_expect", "__builtin_expect_with_probability", "__builtin_unpredictable"];
const MOST_HIDDEN_VARIABLES: usize = 3;

fn before(node: Node<'_>, text: impl Into<String>) -> Edit {
    Edit::replace(Span::new(node.start_byte(), node.start_byte()), text)
}

fn after(node: Node<'_>, text: impl Into<String>) -> Edit {
    Edit::replace(Span::new(node.end_byte(), node.end_byte()), text)
}

/// Edits in one file.
#[derive(Clone, Copy)]
pub struct Patcher<'f> {
    pub file: &'f SourceFile,
    pub macros: &'f Macros<'f>,
    /// Other files may include it, and use its code in ways that this compile does not show.
    pub is_header: bool,
}

impl Patcher<'_> {
    /// Brackets could regroup what a macro stands for, under these flags or under others.
    pub fn may_bracket(self, code: Node<'_>) -> bool {
        !downwards(code).any(|node| node.child_count() == 0 && self.macros.may_regroup(self.file.text(node)))
    }

    /// A macro can hide a second statement or an `else`, and a directive a second reading.
    fn may_brace(self, statement: Node<'_>) -> bool {
        let is_plain = |node: Node<'_>| {
            let is_a_call = node.kind() == "call_expression" && node.child(0).is_some_and(|it| self.is_macro(it));
            !node.kind().starts_with("preproc") && !node.is_missing() && !is_a_call
        };
        !statement.has_error() && downwards(statement).all(is_plain) && self.may_bracket(statement)
    }

    pub fn is_in_a_template(self, node: Node<'_>) -> bool {
        upwards(node).any(|above| above.kind() == "template_declaration")
    }

    fn is_macro(self, token: Node<'_>) -> bool {
        self.macros.has(self.file.text(token))
    }

    /// Whether a node stands in a macro's arguments, which the macro may print, paste or repeat.
    pub fn is_in_macro_arguments(self, node: Node<'_>) -> bool {
        let Some(outermost) = upwards(node).take_while(|above| above.parent().is_some()).last() else { return false };
        let tokens = downwards(outermost).filter(|token| token.child_count() == 0 && !token.is_extra());
        let mut open_brackets = Vec::new();
        let mut follows_a_macro = false;
        for token in tokens.take_while(|token| token.start_byte() < node.start_byte()) {
            match token.kind() {
                "(" => open_brackets.push(follows_a_macro),
                ")" => drop(open_brackets.pop()),
                _ => {}
            }
            follows_a_macro = self.is_macro(token);
        }
        open_brackets.contains(&true)
    }

    /// In C++, an `asm` or a hint that is no constant there would turn such code's constants into work at run time.
    pub fn may_run_at_compile_time(self, node: Node<'_>) -> bool {
        let is_constant = |function: Node<'_>| {
            let body = function.child_by_field_name("body").map_or(function.end_byte(), |body| body.start_byte());
            // Libraries spell the keyword by a macro, such as `LIB_CONSTEXPR14`.
            let head = self.file.source.text()[function.start_byte()..body].to_ascii_lowercase();
            head.contains("constexpr") || head.contains("consteval")
        };
        let is_such_code = |above: Node<'_>| match above.kind() {
            "function_definition" => is_constant(above),
            "lambda_expression" => self.is_header,
            _ => false,
        };
        self.file.dialect != Dialect::Rust && upwards(node).any(is_such_code)
    }

    /// A header may be included from C and from C++, so a patch there must mean the same in both.
    fn may_be_c_too(self, node: Node<'_>) -> bool {
        let only_in_cpp =
            ["template_declaration", "namespace_definition", "field_declaration_list", "lambda_expression"];
        self.is_header && !upwards(node).any(|above| only_in_cpp.contains(&above.kind()))
    }

    /// What to put round `test`, so that it is 0 or 1. The builtins take a `long`, which would cut a fraction down.
    fn truth_brackets(self, test: Node<'_>) -> [&'static str; 2] {
        match self.file.dialect {
            // Any operator may be overloaded there, and give another type.
            Dialect::Cpp if !self.may_be_c_too(test) => ["bool(", ")"],
            _ if is_truth(test) => ["", ""],
            _ => ["!!(", ")"],
        }
    }

    /// What a hint that is already round the condition holds.
    fn hinted<'t>(self, expression: Node<'t>) -> Option<Node<'t>> {
        let name = expression.child_by_field_name("function").filter(|name| HINTS.contains(&self.file.text(*name)));
        let is_on_one_line = expression.start_position().row == expression.end_position().row;
        let test = name.and(expression.child_by_field_name("arguments")?.named_child(0))?;
        let is_a_truth = is_truth(test) || self.file.text(test).starts_with("bool(");
        if is_a_truth && is_on_one_line { Some(test) } else { None }
    }

    /// Puts a call round the condition, in place of any hint. `rest` follows the first argument.
    pub fn hint(self, condition: &Condition<'_>, builtin: &str, rest: &str) -> Option<Vec<Edit>> {
        let gives_its_test = condition.owner == Owner::Choice && condition.arms()[0].is_none();
        if self.file.dialect == Dialect::Rust
            || gives_its_test
            || matches!(condition.owner, Owner::Switch | Owner::Value)
        {
            return None;
        }
        let expression = condition.expression;
        // The test of a statement has its brackets already.
        if condition.owner == Owner::Choice && !self.may_bracket(expression) {
            return None;
        }
        if builtin == "__builtin_unpredictable" && self.is_header && self.may_run_at_compile_time(expression) {
            return None;
        }
        if let Some(test) = self.hinted(expression) {
            return Some(vec![Edit::replace(
                span_of(expression),
                format!("{builtin}({}{rest})", self.file.text(test)),
            )]);
        }
        let [open, close] = self.truth_brackets(expression);
        Some(vec![before(expression, format!("{builtin}({open}")), after(expression, format!("{close}{rest})"))])
    }

    /// `&` for each `&&`, and `|` for each `||`. The caller proves that every test may run.
    pub fn eager(self, condition: &Condition<'_>) -> Option<Vec<Edit>> {
        // With other types, another file's use of a template may have tests that do have effects.
        if !self.may_bracket(condition.expression) || self.is_header && self.is_in_a_template(condition.whole) {
            return None;
        }
        let single = |operator: Node<'_>| Edit::replace(span_of(operator), &operator.kind()[..1]);
        let mut edits: Vec<_> = condition.operators().into_iter().map(single).collect();
        // In C++, `&` gives an int where `&&` gave a bool.
        if condition.owner == Owner::Value && (self.file.dialect == Dialect::Cpp || self.is_header) {
            let open = if self.may_be_c_too(condition.whole) { "!!(" } else { "bool(" };
            edits.extend([before(condition.expression, open), after(condition.expression, ")")]);
        }
        for test in condition.tests() {
            let [open, close] = match self.truth_brackets(test) {
                ["", ""] if without_brackets(test) != test => continue,
                ["", ""] => ["(", ")"],
                brackets => brackets,
            };
            edits.extend([before(test, open), after(test, close)]);
        }
        Some(edits)
    }

    /// The same for Rust, where each later test compares names and literals. The second edits compile only where those
    /// are numbers, whose comparison can neither fail nor have an effect.
    pub fn eager_in_rust(self, condition: &Condition<'_>) -> Option<[Vec<Edit>; 2]> {
        let single = |operator: Node<'_>| Edit::replace(span_of(operator), &operator.kind()[..1]);
        let mut edits: Vec<_> = condition.operators().into_iter().map(single).collect();
        let mut proof = Vec::new();
        for (at, test) in condition.tests().into_iter().enumerate() {
            if without_brackets(test) == test {
                edits.extend([before(test, "("), after(test, ")")]);
            }
            if at == 0 {
                continue;
            }
            let comparison =
                Some(without_brackets(test)).filter(|it| it.kind() == "binary_expression" && is_truth(*it))?;
            for operand in ["left", "right"].map(|side| comparison.child_by_field_name(side)) {
                let operand = operand.filter(|it| it.kind() == "identifier" || it.kind().ends_with("_literal"))?;
                if operand.kind() == "identifier" {
                    proof.push(Edit::replace(
                        span_of(operand),
                        format!("{{ let _ = {0} as f64; {0} }}", self.file.text(operand)),
                    ));
                }
            }
        }
        if condition.operators().is_empty() { None } else { Some([edits, proof]) }
    }

    /// Starts one of an `if`'s arms with `statement`.
    pub fn start_arm(self, condition: &Condition<'_>, arm: usize, statement: &str) -> Option<Vec<Edit>> {
        if condition.owner != Owner::If {
            return None;
        }
        let arm = condition.arms()[arm]?;
        if ["compound_statement", "block"].contains(&arm.kind()) {
            return Some(vec![after(arm.child(0)?, format!(" {statement}"))]);
        }
        self.may_brace(arm).then(|| vec![before(arm, format!("{{ {statement} ")), after(arm, " }")])
    }

    pub fn barrier_feature(self, condition: &Condition<'_>) -> Feature {
        if self.file.dialect != Dialect::Rust {
            return Feature::Asm;
        }
        let function = upwards(condition.whole).find(|above| above.kind() == "function_item");
        let head = function.and_then(|function| self.file.text(function).split("fn ").next()).unwrap_or("const");
        Feature::BlackBox { is_in_const_fn: head.contains("const") }
    }

    pub fn barrier_in_arm(self, condition: &Condition<'_>) -> Option<Vec<Edit>> {
        if self.may_run_at_compile_time(condition.whole) {
            return None;
        }
        let barrier = if self.file.dialect == Dialect::Rust { "core::hint::black_box(());" } else { BARRIER };
        self.start_arm(condition, 0, barrier)
    }

    /// Keeps the test at `place` from being merged into the one before it.
    pub fn barrier_before_test(self, condition: &Condition<'_>, place: &Location) -> Option<Vec<Edit>> {
        let test = self.file.test_at(place)?;
        if self.file.dialect == Dialect::Rust || self.may_run_at_compile_time(test) || !self.may_bracket(test) {
            return None;
        }
        if condition.tests().iter().skip(1).any(|&later| later == test) {
            let [open, close] = self.truth_brackets(test);
            return Some(vec![before(test, format!("({{ {BARRIER} {open}")), after(test, format!("{close}; }})"))]);
        }
        if condition.owner != Owner::If {
            return None;
        }
        let statement = condition.whole;
        if statement.parent()?.kind() == "compound_statement" {
            return Some(vec![before(statement, format!("{BARRIER} "))]);
        }
        self.may_brace(statement).then(|| vec![before(statement, format!("{{ {BARRIER} ")), after(statement, " }")])
    }

    /// For Rust's `if c { a } else { b }`, where each arm is one name or literal. Both are then read, which changes
    /// nothing only if they are `Copy`. The second edit compiles only where they are.
    pub fn unpredictable_select(self, condition: &Condition<'_>) -> Option<[Edit; 2]> {
        let value = |arm: Option<Node<'_>>| {
            let only = arm.filter(|arm| arm.kind() == "block" && arm.named_child_count() == 1)?.named_child(0)?;
            (only.kind() == "identifier" || only.kind().ends_with("_literal")).then(|| self.file.text(only))
        };
        let [Some(yes), Some(no)] = condition.arms().map(value) else { return None };
        let whole = condition.whole;
        let test = self.file.text(condition.expression);
        let has_comment = downwards(whole).any(|node| node.is_extra());
        if has_comment || [test, yes, no].concat().contains('\n') || whole.parent()?.kind() == "else_clause" {
            return None;
        }
        let line_ends: String = self.file.text(whole).chars().filter(|c| ['\r', '\n'].contains(c)).collect();
        // An `if` drops the temporaries of its test at once, and a call only at the end of the statement.
        let makes_a_value = |node: Node<'_>| {
            let is_constant = node.kind() == "identifier" && self.file.text(node).starts_with(char::is_uppercase);
            is_constant || ["call_expression", "macro_invocation", "struct_expression"].contains(&node.kind())
        };
        let name = ["holds", "is_true", "test"].into_iter().find(|name| ![yes, no].contains(name))?;
        let select = |yes: &str| {
            let call = |test: &str| format!("core::hint::select_unpredictable({test}, {yes}, {no})");
            let has_temporaries = downwards(condition.expression).any(makes_a_value);
            let code = if has_temporaries { format!("{{ let {name} = {test}; {} }}", call(name)) } else { call(test) };
            Edit::replace(span_of(whole), code + &line_ends)
        };
        Some([select(yes), select(&format!("{{ fn copied<T: Copy>(value: T) -> T {{ value }} copied({yes}) }}"))])
    }

    /// For each local variable that the statement at `place` sets or reads: its name, and the edits that hide its value.
    pub fn value_barriers(self, place: &Location, constraint: &str) -> Vec<(String, Vec<Edit>)> {
        let token = if self.file.dialect == Dialect::Rust { None } else { self.file.token_at(place) };
        let is_statement = |node: &Node<'_>| node.kind().ends_with("_statement") || node.kind() == "declaration";
        let Some(statement) = token.and_then(|token| upwards(token).find(is_statement)) else { return Vec::new() };
        if self.may_run_at_compile_time(statement) || self.is_in_macro_arguments(statement) {
            return Vec::new();
        }
        let scope = statement.child_by_field_name("condition").unwrap_or(statement);
        let mut names: Vec<_> = downwards(scope).filter(|node| node.kind() == "identifier").collect();
        names.retain(|&name| !self.is_macro(name));
        let assigned = self.assigned_by(statement);
        let offset = self.file.offset(place).unwrap_or(0);
        names.sort_by_key(|name| (Some(*name) != assigned, name.start_byte().abs_diff(offset)));
        let mut barriers = Vec::<(String, _)>::new();
        for name in names {
            let word = self.file.text(name);
            let Some(declaration) = self.declaration_of(name) else { continue };
            let barrier = format!(" __asm__(\"\" : \"+{constraint}\"({word}));");
            let setter = if Some(name) == assigned { statement } else { declaration };
            let edits = match setter.parent().map(|parent| parent.kind()) {
                Some("compound_statement") => vec![after(setter, barrier)],
                _ if setter.kind() == "expression_statement" && self.may_brace(setter) => {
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
        if statement.kind() == "expression_statement" { assignment.child_by_field_name("left") } else { None }
    }

    /// Only that of a plain local variable which is given a value there.
    fn declaration_of<'t>(self, name: Node<'t>) -> Option<Node<'t>> {
        let is_name = |node: Node<'_>| node.kind() == "identifier" && self.file.text(node) == self.file.text(name);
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
        let head = &self.file.source.text()[declaration.start_byte()..declarator_in(declaration)?.start_byte()];
        let is_set = declarator_in(declaration)?.kind() == "init_declarator";
        (is_set && !head.split_whitespace().any(is_special) && !declaration.has_error()).then_some(declaration)
    }
}

//! The name under which the embedded tables price an instruction.

use compact_str::{CompactString, format_compact};

use crate::model::Release;
use crate::syntax::ir::{Graph, Id, Op, Operand, Val, has_word, number_after};

/// Every pointer of one address space costs alike, and every aggregate.
fn type_name(kind: &str) -> CompactString {
    let is_whole = !kind.starts_with(['<', '{', '[']);
    let address_space = if is_whole && kind.ends_with([')', '*']) { number_after(kind, "addrspace") } else { None };
    match address_space {
        Some(space @ 1..) => format_compact!("ptr{space}"),
        _ if kind.ends_with('*') => "ptr".into(),
        _ if kind.starts_with(['{', '[', '%']) => "aggregate".into(),
        _ => kind.into(),
    }
}

/// Those that are not empty, with spaces between.
fn joined(words: &[&str]) -> CompactString {
    let mut shape = CompactString::new(words[0]);
    words[1..].iter().filter(|word| !word.is_empty()).for_each(|word| shape.extend([" ", word]));
    shape
}

/// From 22, the select for a PHI of vectors is priced with a condition for each lane.
pub fn of_select(kind: &str, release: Release) -> CompactString {
    joined(&["select", &type_name(kind), if lanes(kind, release).is_some() { "lanes" } else { "" }])
}

/// The type of the condition with which that select is priced.
pub fn condition_type(kind: &str, release: Release) -> String {
    lanes(kind, release).map_or("i1".into(), |lanes| format!("{lanes} x i1>"))
}

fn lanes(kind: &str, release: Release) -> Option<&str> {
    let is_vector = kind.starts_with('<') && !kind.starts_with("<{") && kind.ends_with('>');
    if is_vector && release >= 22 { Some(kind.rsplit_once(" x ")?.0) } else { None }
}

pub fn of(graph: &Graph<'_>, id: Id) -> Option<CompactString> {
    let (word, kind) = (graph.word(id), || type_name(graph.first_type(id)));
    Some(match word {
        "freeze" | "extractvalue" | "insertvalue" => word.into(),
        "fmul" if is_fused(graph, id) => joined(&[word, &kind(), "fused"]),
        "add" | "sub" | "and" | "or" | "xor" | "fneg" | "fadd" | "fsub" | "frem" | "fmul" | "load" => {
            joined(&[word, &kind()])
        }
        "icmp" | "fcmp" => joined(&[word, graph.predicate(id), &kind()]),
        _ => by_operands(graph, id, word)?,
    })
}

fn by_operands(graph: &Graph<'_>, id: Id, word: &str) -> Option<CompactString> {
    let operands = graph.operands(id);
    let (first, last) = (operands.first()?, operands.last()?);
    let kind = &type_name(first.kind);
    let is_constant = |operand: &Operand<'_>| matches!(operand.value, Val::Const(_));
    Some(match (graph[id].op, word) {
        (_, "fdiv") if matches!(first.value, Val::Const("1.0" | "1.000000e+00")) => joined(&[word, kind, "reciprocal"]),
        (_, "fdiv") => joined(&[word, kind]),
        (Op::Binary | Op::Divide, _) if kind == "i1" => joined(&[word, kind]),
        (Op::Binary | Op::Divide, _) => match last.integer() {
            Some(value) if value.count_ones() == 1 => joined(&[word, kind, "pow2"]),
            Some(_) => joined(&[word, kind, "const"]),
            None => joined(&[word, kind]),
        },
        (Op::Select, _) if last.kind == "i1" && operands[1..].iter().any(is_constant) => "and i1".into(),
        (Op::Select, _) => joined(&[word, &type_name(last.kind), if kind == "i1" { "" } else { "lanes" }]),
        (Op::Cast, _) => {
            let load = graph.instruction(first.value).filter(|&source| graph[source].op == Op::Load);
            let form = match word {
                _ if kind.starts_with('<') => "",
                "zext" | "sext" if load.is_some() => "loaded",
                "zext" | "sext" if graph.users(id).iter().all(|&user| shifts(graph, user)) => "shifted",
                _ => "",
            };
            joined(&[word, kind, &type_name(graph.cast_type(id)), form])
        }
        (_, "extractelement" | "insertelement") => {
            joined(&[word, kind, last.integer().map_or("any", |index| if index == 0 { "first" } else { "const" })])
        }
        (Op::Address, _) => {
            let (constant, strides) =
                graph.module.displacement(graph.first_type(id), operands[1..].iter().map(Operand::integer))?;
            let offset = match constant {
                0 => "offset=none",
                -256..4096 => "offset=small",
                _ => "offset=large",
            };
            let index = match strides[..] {
                // A global's address takes a register of its own.
                _ if is_constant(first) => "index=other",
                [] => "index=none",
                [1] => "index=1",
                [2 | 4 | 8] => "index=scaled",
                _ => "index=other",
            };
            joined(&["address", kind, offset, index])
        }
        (Op::Call, _) => {
            let name = graph.callee(id).strip_prefix('@')?.rsplit_once(['.'])?.0;
            match (name, last.value) {
                ("llvm.ctlz" | "llvm.cttz" | "llvm.abs", Val::Const(flag)) => joined(&[name, kind, flag]),
                ("llvm.fshl" | "llvm.fshr", _) => {
                    let rotates = operands.get(1).is_some_and(|second| second.value == first.value);
                    joined(&[
                        name,
                        kind,
                        if rotates { "rotate" } else { "" },
                        if is_constant(last) { "const" } else { "" },
                    ])
                }
                _ => joined(&[name, kind]),
            }
        }
        _ => return None,
    })
}

/// A product that the target may fold into its one user, a sum.
fn is_fused(graph: &Graph<'_>, product: Id) -> bool {
    let may_contract = |id: Id| has_word(graph.text(id), "contract") || has_word(graph.text(id), "fast");
    matches!(graph.users(product), &[user] if matches!(graph.word(user), "fadd" | "fsub") && may_contract(user) && may_contract(product))
}

/// Whether an instruction shifts its operand by a constant, as a scaled index does too.
fn shifts(graph: &Graph<'_>, id: Id) -> bool {
    match graph.word(id) {
        "shl" => graph.operands(id).last().is_some_and(|amount| amount.integer().is_some()),
        "getelementptr" => {
            graph.module.extent(graph.first_type(id)).is_some_and(|extent| matches!(extent.stride(), 2 | 4 | 8 | 16))
        }
        _ => false,
    }
}

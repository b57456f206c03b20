//! The name under which the embedded tables price an instruction.

use crate::syntax::ir::{Graph, Id, Op, Operand, Val, has_word, number_after};

/// Every pointer of one address space costs alike, and every aggregate.
pub fn type_name(kind: &str) -> String {
    match number_after(kind, "addrspace") {
        Some(space @ 1..) if !kind.starts_with(['<', '{', '[']) => format!("ptr{space}"),
        _ if kind.ends_with('*') => "ptr".into(),
        _ if kind.starts_with(['{', '[', '%']) => "aggregate".into(),
        _ => kind.into(),
    }
}

pub fn of(graph: &Graph<'_>, id: Id) -> Option<String> {
    let (node, operands) = (&graph[id], graph.operands(id));
    let (word, first) = (graph.word(id), operands.first()?);
    let (kind, last) = (type_name(first.kind), operands.last()?);
    let is_constant = |operand: &Operand<'_>| matches!(operand.value, Val::Const(_));
    Some(match (node.op, word) {
        (_, "freeze" | "extractvalue" | "insertvalue") => word.into(),
        (_, "add" | "sub" | "and" | "or" | "xor" | "fneg" | "fadd" | "fsub" | "frem") => format!("{word} {kind}"),
        (_, "fdiv") if matches!(first.value, Val::Const("1.0" | "1.000000e+00")) => format!("fdiv {kind} reciprocal"),
        (_, "fmul") if is_fused(graph, id) => format!("fmul {kind} fused"),
        (_, "fmul" | "fdiv") => format!("{word} {kind}"),
        (Op::Binary | Op::Divide, _) => match last.integer().filter(|_| kind != "i1") {
            Some(value) if value.count_ones() == 1 => format!("{word} {kind} pow2"),
            Some(_) => format!("{word} {kind} const"),
            None => format!("{word} {kind}"),
        },
        (Op::Compare, _) => format!("{word} {} {kind}", graph.predicate(id)),
        (Op::Select, _) if last.kind == "i1" && operands[1..].iter().any(is_constant) => "and i1".into(),
        (Op::Select, _) => format!("select {}{}", type_name(last.kind), if kind == "i1" { "" } else { " lanes" }),
        (Op::Cast, _) => {
            let load = graph.instruction(first.value).filter(|&source| graph[source].op == Op::Load);
            let form = match word {
                _ if kind.starts_with('<') => "",
                "zext" | "sext" if load.is_some() => " loaded",
                "zext" | "sext" if graph.users(id).iter().all(|&user| shifts(graph, user)) => " shifted",
                _ => "",
            };
            format!("{word} {kind} {}{form}", type_name(graph.cast_type(id)))
        }
        (Op::Load, _) => format!("load {}", type_name(graph.first_type(id))),
        (_, "extractelement" | "insertelement") => {
            format!(
                "{word} {kind} {}",
                last.integer().map_or("any", |index| if index == 0 { "first" } else { "const" })
            )
        }
        (Op::Address, _) => {
            let (constant, strides) =
                graph.module.displacement(graph.first_type(id), operands[1..].iter().map(Operand::integer))?;
            let offset = match constant {
                0 => "none",
                -256..4096 => "small",
                _ => "large",
            };
            let index = match strides[..] {
                // A global's address takes a register of its own.
                _ if is_constant(first) => "other",
                [] => "none",
                [1] => "1",
                [2 | 4 | 8] => "scaled",
                _ => "other",
            };
            format!("address {kind} offset={offset} index={index}")
        }
        (Op::Call, _) => {
            let name = graph.callee(id).strip_prefix('@')?.rsplit_once('.')?.0;
            let form = match (name, last.value) {
                ("llvm.ctlz" | "llvm.cttz" | "llvm.abs", Val::Const(flag)) => format!(" {flag}"),
                ("llvm.fshl" | "llvm.fshr", _) => {
                    let rotates = operands.get(1).is_some_and(|second| second.value == first.value);
                    [(rotates, " rotate"), (is_constant(last), " const")]
                        .iter()
                        .filter(|at| at.0)
                        .map(|at| at.1)
                        .collect()
                }
                _ => String::new(),
            };
            format!("{name} {kind}{form}")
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

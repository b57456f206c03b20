//! A store that may run unconditionally, because it can write back what is there already.

use crate::model::Release;
use crate::passes::simplifycfg::may_write_memory;
use crate::syntax::ir::{Graph, Id, Op, Val, has_word, number_after};

/// How far back from the branch LLVM looks.
const REACH: usize = 9;

/// How many uses of an address LLVM follows before it takes it to have escaped.
const MOST_USES: usize = 100;

struct Access<'a> {
    value: Val<'a>,
    kind: &'a str,
    address: Val<'a>,
    alignment: Option<u64>,
}

fn plain_access<'a>(graph: &Graph<'a>, id: Id) -> Option<Access<'a>> {
    let text = graph.text(id);
    let is_plain =
        matches!(graph[id].op, Op::Load | Op::Store) && !has_word(text, "volatile") && !has_word(text, "atomic");
    let operands = is_plain.then(|| graph.operands(id))?;
    let value = if graph[id].op == Op::Load { Val::Local(id) } else { operands.first()?.value };
    Some(Access {
        value,
        kind: graph.first_type(id),
        address: operands.last()?.value,
        alignment: number_after(text, "align"),
    })
}

/// What the address of `store` holds at the end of `head`, by a store there; or from 14, by a load
/// of memory that no other thread can see.
pub fn held_before<'a>(graph: &Graph<'a>, store: Id, head: Id, release: Release) -> Option<Val<'a>> {
    let own = plain_access(graph, store).filter(|_| graph[store].op == Op::Store)?;
    for id in graph.body(head).rev().take(REACH - 1) {
        let same = plain_access(graph, id)
            .filter(|at| (at.address, at.kind) == (own.address, own.kind) && at.alignment >= own.alignment);
        match same {
            _ if may_write_memory(graph, id) => return same.map(|same| same.value),
            Some(same) if release >= 14 && is_private(graph, own.address) => return Some(same.value),
            _ => {}
        }
    }
    None
}

fn is_offset(graph: &Graph<'_>, id: Id) -> bool {
    graph[id].op == Op::Address || graph.word(id) == "bitcast"
}

/// Whether it lies in an `alloca` whose address goes nowhere.
fn is_private<'a>(graph: &Graph<'a>, address: Val<'a>) -> bool {
    let base = |&id: &Id| graph.instruction(graph.values(id).next().filter(|_| is_offset(graph, id))?);
    let object = std::iter::successors(graph.instruction(address), base).take(7).last();
    let (mut work, mut uses) = (Vec::from_iter(object.filter(|&id| graph[id].op == Op::Alloca)), 0);
    while let Some(pointer) = work.pop() {
        for &user in graph.users(pointer) {
            uses += 1;
            let only_accesses = plain_access(graph, user).is_some_and(|access| access.value != Val::Local(pointer));
            let is_harmless_call =
                || ["@llvm.lifetime.", "@llvm.mem"].iter().any(|name| graph.text(user).contains(name));
            if uses > MOST_USES || !(only_accesses || is_offset(graph, user) || is_harmless_call()) {
                return false;
            }
            work.extend(is_offset(graph, user).then_some(user));
        }
    }
    uses > 0
}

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

fn is_plain(graph: &Graph<'_>, id: Id) -> bool {
    matches!(graph[id].op, Op::Load | Op::Store)
        && !["volatile", "atomic"].iter().any(|word| has_word(graph.text(id), word))
}

/// What a load gives, or a store writes.
fn value_of<'a>(graph: &Graph<'a>, access: Id) -> Option<Val<'a>> {
    if graph[access].op == Op::Load { Some(Val::Local(access)) } else { Some(graph.operands(access).first()?.value) }
}

fn plain_access<'a>(graph: &Graph<'a>, id: Id) -> Option<Access<'a>> {
    if !is_plain(graph, id) {
        return None;
    }
    let address = graph.operands(id).last()?.value;
    Some(Access {
        value: value_of(graph, id)?,
        kind: graph.first_type(id),
        address,
        alignment: number_after(graph.text(id), "align"),
    })
}

/// The last access before the branch that shows what the address of `store` holds.
fn earlier_access<'a>(graph: &Graph<'a>, store: Id, head: Id, release: Release) -> Option<(Op, Access<'a>)> {
    if graph[store].op != Op::Store {
        return None;
    }
    let stored = plain_access(graph, store)?;
    let mut load = None;
    for id in graph.body(head).rev().take(REACH - 1) {
        let same = plain_access(graph, id)
            .filter(|at| (at.address, at.kind) == (stored.address, stored.kind) && at.alignment >= stored.alignment);
        if may_write_memory(graph, id) {
            return same.map(|same| (Op::Store, same)).or(load);
        }
        if release >= 14 && load.is_none() {
            load = same.map(|same| (Op::Load, same));
        }
        if load.is_some() && is_private(graph, stored.address) {
            break;
        }
    }
    load
}

/// What the address of `store` holds at the end of `head`, by a store there; or from 14, by a load
/// of memory that no other thread can see.
pub fn held_before<'a>(graph: &Graph<'a>, store: Id, head: Id, release: Release) -> Option<Val<'a>> {
    let (op, access) = earlier_access(graph, store, head, release)?;
    if op == Op::Store || is_private(graph, access.address) { Some(access.value) } else { None }
}

/// Whether the address was just loaded, and LLVM may prove it private where we cannot.
pub fn may_be_held_before(graph: &Graph<'_>, store: Id, head: Id, release: Release) -> bool {
    let Some(object) = earlier_access(graph, store, head, release).and_then(|(_, load)| object_of(graph, load.address))
    else {
        return false;
    };
    let has = |word: &str| has_word(graph.text(object), word);
    match graph[object].op {
        Op::Alloca => !is_given_away(graph, object),
        Op::Parameter => release >= 20 && (has("writable") && has("noalias") || has("byval")),
        Op::Call => release >= 20 && has_word(graph.call_parts(object)[0], "noalias"),
        _ => false,
    }
}

/// Whether the pointer itself is stored somewhere. A call that gets it may have promised not to keep it.
fn is_given_away(graph: &Graph<'_>, pointer: Id) -> bool {
    let is_stored = |&user: &Id| is_plain(graph, user) && value_of(graph, user) == Some(Val::Local(pointer));
    graph.users(pointer).iter().any(is_stored)
}

fn is_offset(graph: &Graph<'_>, id: Id) -> bool {
    graph[id].op == Op::Address || graph.word(id) == "bitcast"
}

/// The instruction or parameter that `address` is an offset of.
fn object_of<'a>(graph: &Graph<'a>, address: Val<'a>) -> Option<Id> {
    let base = |&id: &Id| if is_offset(graph, id) { graph.values(id).next()?.local() } else { None };
    std::iter::successors(address.local(), base).take(7).last()
}

/// Whether it lies in an `alloca` whose address goes nowhere.
fn is_private<'a>(graph: &Graph<'a>, address: Val<'a>) -> bool {
    let mut work = Vec::from_iter(object_of(graph, address).filter(|&id| graph[id].op == Op::Alloca));
    let mut uses = 0;
    while let Some(pointer) = work.pop() {
        for &user in graph.users(pointer) {
            uses += 1;
            let only_accesses = is_plain(graph, user) && value_of(graph, user) != Some(Val::Local(pointer));
            let is_harmless_call =
                || ["@llvm.lifetime.", "@llvm.mem"].iter().any(|name| graph.text(user).contains(name));
            if uses > MOST_USES || !(only_accesses || is_offset(graph, user) || is_harmless_call()) {
                return false;
            }
            if is_offset(graph, user) {
                work.push(user);
            }
        }
    }
    uses > 0
}

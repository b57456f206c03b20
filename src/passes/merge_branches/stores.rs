//! Two branches in a row that each guard a store to one address: one store, under either condition, does the same.

use compact_str::{CompactString, format_compact};

use super::PASS;
use crate::model::{KnobState, Pass, Release};
use crate::passes::simplifycfg::knobs::PHI_THRESHOLD;
use crate::passes::simplifycfg::{Context, Site, Trace, causes, is_ordered, may_touch_memory, negate};
use crate::syntax::ir::{Graph, Id, Op, Val, has_word, number_after};

/// An `if`, with or without an `else`, that holds one store.
#[derive(Clone, Copy)]
struct GuardedStore {
    head: Id,
    /// Where the join is entered from when the condition is true, and false: an arm, or the head.
    sides: [Id; 2],
    join: Id,
    store: Id,
}

pub struct Stores {
    first: GuardedStore,
    /// Its head is the first one's join.
    second: GuardedStore,
}

impl GuardedStore {
    fn at(graph: &Graph<'_>, head: Id) -> Option<Self> {
        let (_, targets) = graph.branch(head)?;
        let is_arm = |block: Id| block != head && graph.single_predecessor(block).is_some();
        let after = |block: Id| if is_arm(block) { graph.jump_target(block) } else { None };
        let (sides, join) = match targets.map(after) {
            [Some(join), _] if join == targets[1] => ([targets[0], head], join),
            [_, Some(join)] if join == targets[0] => ([head, targets[1]], join),
            [Some(join), Some(other)] if join == other => (targets, join),
            _ => return None,
        };
        let arms = sides.into_iter().filter(|&side| side != head);
        let mut stores = arms.flat_map(|arm| graph.body(arm)).filter(|&id| graph[id].op == Op::Store);
        let (Some(store), None) = (stores.next(), stores.next()) else { return None };
        Some(Self { head, sides, join, store })
    }

    fn arms(self) -> impl Iterator<Item = Id> {
        self.sides.into_iter().filter(move |&side| side != self.head)
    }

    /// The stored value, and the address.
    fn operands<'a>(self, graph: &Graph<'a>) -> Option<[Val<'a>; 2]> {
        let [value, address] = graph.operands(self.store)[..] else { return None };
        Some([value.value, address.value])
    }

    /// The side that has the store, and the other.
    fn ways(self, graph: &Graph<'_>) -> [Id; 2] {
        let [yes, no] = self.sides;
        if graph[self.store].block == yes { [yes, no] } else { [no, yes] }
    }

    /// Whether the store ran, worked out at the end of `block`.
    fn has_stored<'a>(self, graph: &mut Graph<'a>, block: Id) -> Val<'a> {
        let condition = graph.branch(self.head).map_or(Val::Const("true"), |(condition, _)| condition);
        if graph[self.store].block == self.sides[0] { condition } else { negate(graph, block, condition) }
    }
}

/// A PHI of `join` that takes each of `values` by its way in. An undefined one stands for any.
fn joined<'a>(graph: &mut Graph<'a>, join: Id, kind: &str, ways: [Id; 2], values: [Val<'a>; 2]) -> Val<'a> {
    let [value, otherwise] = values;
    let serves = |&phi: &Id| {
        graph.first_type(phi) == kind
            && graph.incoming(phi, ways[0]) == value
            && (otherwise.is_undefined() || graph.incoming(phi, ways[1]) == otherwise)
    };
    let existing = graph.phis(join).find(serves);
    Val::Local(
        existing.unwrap_or_else(|| graph.add_phi(join, "stored", kind, &[(value, ways[0]), (otherwise, ways[1])])),
    )
}

impl Stores {
    pub fn find(graph: &Graph<'_>, middle: Id) -> Option<Self> {
        if graph.predecessors(middle).len() != 2 || graph.is_addressed(middle) {
            return None;
        }
        let second = GuardedStore::at(graph, middle)?;
        let from = graph.predecessors(middle).next()?;
        let head = if graph.branch(from).is_some() { from } else { graph.single_predecessor(from)? };
        let first = GuardedStore::at(graph, head).filter(|first| first.join == middle && head != middle)?;
        let is_same_place = first.operands(graph)?[1] == second.operands(graph)?[1]
            && graph.first_type(first.store) == graph.first_type(second.store);
        if is_same_place { Some(Self { first, second }) } else { None }
    }

    fn test_memory(&self, context: Context<'_, '_>, trace: &mut Trace<'_, '_>) {
        let graph = context.graph;
        let stores = [self.first.store, self.second.store];
        for store in stores {
            if has_word(graph.text(store), "volatile") || is_ordered(graph, store) {
                trace.forbid(store, "", &causes::UNSAFE, || format!("{} is volatile or ordered", context.cite(store)));
            } else if has_word(graph.text(store), "atomic") {
                trace.out_of_reach(store, &causes::UNMODELLED, || "Merging atomic stores is not modelled".into());
            }
        }
        let after_first = graph.body(graph[stores[0]].block).skip_while(|&id| id != stores[0]);
        let later_blocks = std::iter::once(self.second.head).chain(self.second.arms());
        let mut passed = after_first.chain(later_blocks.flat_map(|block| graph.body(block)));
        if let Some(id) = passed.find(|id| !stores.contains(id) && may_touch_memory(graph, *id)) {
            trace.forbid(id, "", &causes::UNSAFE, || {
                format!("{} may use memory, so {} cannot move past it", context.cite(id), context.cite(stores[0]))
            });
        }
    }

    /// LLVM merges only if each arm could then be folded away.
    fn weigh(arm: Id, context: Context<'_, '_>, budget: i64, trace: &mut Trace<'_, '_>) {
        let graph = context.graph;
        trace.switch_to(0, budget);
        for id in graph.body(arm) {
            match graph[id].op {
                Op::Store => trace.allow(id, "", || "The store leaves its arm, and is free".into()),
                Op::Binary | Op::Divide | Op::Address => {
                    let cost = if context.release == 9 { 1 } else { trace.price(id, context.cost(id, false)) };
                    trace.charge(id, cost, false, &causes::COST, || format!("%{} costs {cost}", graph.name(id)));
                }
                _ => trace.decline(id, "", &causes::LEFT_OVER, || {
                    format!("{} is not arithmetic, so LLVM does not merge the stores of the two ifs", context.cite(id))
                }),
            }
        }
        let total = trace.total();
        trace.explain_excess(&causes::COST, || {
            format!("Beside its store, {} costs {total}, over the budget of {budget}", graph.label(arm))
        });
    }

    /// Puts two new blocks in a row between the second `if` and its join. The first takes over the PHIs.
    fn make_room(&self, graph: &mut Graph<'_>) -> [Id; 2] {
        let GuardedStore { sides, join, .. } = self.second;
        let [test, end] = ["stores.test", "stores.end"].map(|stem| graph.add_block(stem, join, "unreachable", &[]));
        graph.set_jump(end, join);
        for phi in graph.phis(join).collect::<Vec<_>>() {
            let values = sides.map(|side| graph.incoming(phi, side));
            let value = if values[0] == values[1] {
                values[0]
            } else {
                let stem = graph.derived_name(Some(phi), ".early");
                let entries = [(values[0], sides[0]), (values[1], sides[1])];
                Val::Local(graph.add_phi(test, &stem, graph.first_type(phi), &entries))
            };
            for side in sides {
                graph.remove_entry(phi, side);
            }
            graph.add_entry(phi, value, end);
        }
        for side in sides {
            graph.replace_in(graph.terminator(side), join, Val::Local(test));
        }
        [test, end]
    }
}

impl Site for Stores {
    fn pass(&self) -> &'static Pass {
        &PASS
    }

    fn blocks(&self) -> Vec<Id> {
        let forks = [self.first, self.second].into_iter();
        forks.flat_map(|fork| std::iter::once(fork.head).chain(fork.arms())).chain([self.second.join]).collect()
    }

    fn owner(&self) -> Id {
        self.second.head
    }

    fn name(&self, graph: &Graph<'_>) -> CompactString {
        format_compact!("{}/{}", graph.branch_name(self.first.head), graph.branch_name(self.second.head))
    }

    fn judge(&self, context: Context<'_, '_>, trace: &mut Trace<'_, '_>) {
        let budget = context.count(&PHI_THRESHOLD);
        trace.measure("Cost", "unit", "each arm, less its store ≤ budget", Some(budget));
        self.test_memory(context, trace);
        for arm in self.first.arms().chain(self.second.arms()) {
            Self::weigh(arm, context, budget, trace);
        }
        trace.conclude(&causes::STORES, || {
            let [first, second] = [self.first, self.second].map(|fork| context.cite(fork.store));
            format!("{first} and {second} write one address, so one store under either condition takes their place")
        });
    }

    fn perform(&self, graph: &mut Graph<'_>, _: Release) {
        let Self { first, second } = *self;
        let (Some([mut early, address]), Some([late, _])) = (first.operands(graph), second.operands(graph)) else {
            return;
        };
        let kind = graph.first_type(first.store);
        let alignment = |store: Id| {
            number_after(graph.text(store), "align").or_else(|| Some(graph.module.extent(kind)?.alignment)).unwrap_or(1)
        };
        let pointer = graph.operands(first.store)[1].kind;
        let alignment = alignment(first.store).min(alignment(second.store));
        let store =
            format!("store {kind} %?, {pointer} %?, align {alignment}{}", graph.attachments(second.store, &["dbg"]));
        let ways = first.ways(graph);
        if graph.made_in(early, ways[0]).is_some() {
            early = joined(graph, first.join, kind, ways, [early, Val::Const("undef")]);
        }
        let [test, end] = self.make_room(graph);
        let value = joined(graph, test, kind, second.ways(graph), [late, early]);
        let conditions = [first, second].map(|fork| fork.has_stored(graph, test));
        let either = graph.append(test, "stores.either", "or i1 %?, %?", &conditions);
        let arm = graph.add_block("stores.do", end, "br label %?", &[Val::Local(end)]);
        graph.append(arm, "", &store, &[value, address]);
        graph.set_branch(test, either, [arm, end], &graph.attachments(graph.terminator(second.head), &["dbg"]));
        graph.delete(first.store);
        graph.delete(second.store);
    }

    fn knobs(&self, context: Context<'_, '_>) -> Vec<KnobState> {
        vec![context.state(&PHI_THRESHOLD)]
    }
}

//! Checking that a patch keeps the program's meaning, from the front end's IR before and after it.
//!
//! Every type, variable, initialiser and declaration must be the same. So must each function, once hints and barriers
//! are taken out: under every outcome of its tests, it must have the same effects, in the same order, on the same
//! values. A hint changes how the front end lays a condition out, so the two are compared by walking them in step.
//!
//! Loads and arithmetic are not effects. That a patch may run more of them is proved apart, in `eager`. Nor is a store
//! of the value that is there already, where that memory is surely writable.

mod function;
mod walk;

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use crate::syntax::ir::outline::{Item, Kind, Outline};
use crate::syntax::ir::split_metadata;
use function::{Function, without_numbers};
use walk::{Answers, Effect, Point, Stuck, Walk};

/// A function whose tests take more walks than this is not shown to be the same.
const MOST_WALKS: usize = 200_000;

/// The name of the first thing that is not shown to be the same in both modules. None if all is.
pub fn first_difference(before: &str, after: &str) -> Option<String> {
    let modules = [before, after].map(Outline::new);
    let [old, new] = modules.each_ref().map(definitions);
    let names: BTreeSet<_> = old.keys().chain(new.keys()).collect();
    let differs = |name: &&&str| match (old.get(**name), new.get(**name)) {
        (Some(old), Some(new)) => !is_same(&modules, [old, new]),
        _ => true,
    };
    names.into_iter().find(differs).map(|name| name.trim_start_matches(['@', '%']).trim_matches('"').into())
}

fn definitions<'m, 'a>(module: &'m Outline<'a>) -> BTreeMap<&'a str, &'m Item<'a>> {
    let named = |item: &'m Item<'a>| match item.kind {
        Kind::Declaration if item.name.starts_with("@llvm.") => None,
        Kind::Type | Kind::Global | Kind::Declaration | Kind::Function => Some((item.name, item)),
        Kind::Header => Some((item.text, item)),
        Kind::Comdat | Kind::Attributes | Kind::NamedMetadata | Kind::Metadata => None,
    };
    module.items.iter().filter_map(named).collect()
}

fn is_same(modules: &[Outline<'_>; 2], items: [&Item<'_>; 2]) -> bool {
    let [old_head, new_head] = [0, 1].map(|side| without_numbers(&modules[side], split_metadata(items[side].head()).0));
    if old_head != new_head {
        return false;
    }
    if items[0].kind != Kind::Function {
        return true;
    }
    let mut functions = [0, 1].map(|side| Function::new(&modules[side], items[side].body()));
    if functions[0].spelt().eq(functions[1].spelt()) {
        return true;
    }
    loop {
        match compare(&functions) {
            Err(Difference::NeedsPhi { side, at }) => functions[side].make_an_effect(at),
            outcome => return outcome.is_ok(),
        }
    }
}

enum Difference {
    Found,
    /// The value of this phi is used after a later effect, so the two sides must be seen to agree on it first.
    NeedsPhi {
        side: usize,
        at: usize,
    },
}

/// Walks both functions from each pair of matching effects to the next, once for each outcome of the tests between.
fn compare(functions: &[Function<'_>; 2]) -> Result<(), Difference> {
    // The result of an effect is named by its place in the first function.
    let mut names = [(0..functions[0].code.len()).map(Some).collect(), vec![None; functions[1].code.len()]];
    let mut waiting = vec![([Point::default(); 2], Answers::new())];
    let mut reached = FxHashSet::default();
    for _ in 0..MOST_WALKS {
        let Some((points, answers)) = waiting.pop() else { return Ok(()) };
        let walks =
            [0, 1].map(|side| Walk::new(&functions[side], &names[side], &answers).run_to_next_effect(points[side]));
        let [old, new]: [Effect<'_>; 2] = match walks {
            [Ok(old), Ok(new)] => [old, new],
            [Err(Stuck::OnTest(test)), _] | [_, Err(Stuck::OnTest(test))] => {
                for answer in [false, true] {
                    let mut answers = answers.clone();
                    answers.insert(test.clone(), answer);
                    waiting.push((points, answers));
                }
                continue;
            }
            [Err(Stuck::OnPhi(at)), _] => return Err(Difference::NeedsPhi { side: 0, at }),
            [_, Err(Stuck::OnPhi(at))] => return Err(Difference::NeedsPhi { side: 1, at }),
            [Err(Stuck::ForEver), Err(Stuck::ForEver)] => continue,
            _ => return Err(Difference::Found),
        };
        if old.text != new.text || *names[1][new.at].get_or_insert(old.at) != old.at {
            return Err(Difference::Found);
        }
        for (one, other) in old.next.into_iter().zip(new.next) {
            if reached.insert([one, other]) {
                waiting.push(([one, other], Answers::new()));
            }
        }
    }
    Err(Difference::Found)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn module(test: &str) -> String {
        format!(
            "@g = global i32 1\ndefine void @f(i32 %x, ptr %p) {{\nentry:\n{test}\n\
             yes:\n  store i32 1, ptr %p\n  br label %no\nno:\n  ret void\n}}\n"
        )
    }

    const PLAIN: &str = "  %t = icmp ne i32 %x, 0\n  br i1 %t, label %yes, label %no";

    const HINTED: &str = "  %t = icmp ne i32 %x, 0\n  %n = xor i1 %t, true\n  %m = xor i1 %n, true\n  \
        %w = zext i1 %m to i64\n  %e = call i64 @llvm.expect.i64(i64 %w, i64 1)\n  %u = icmp ne i64 %e, 0\n  \
        br i1 %u, label %yes, label %no, !dbg !3";

    #[test]
    fn a_hint_makes_no_difference() {
        assert_eq!(first_difference(&module(PLAIN), &module(HINTED)), None);
    }

    #[test]
    fn another_test_another_effect_and_another_initialiser_each_do() {
        for (from, to, name) in [
            ("%m = xor i1 %n, true", "%m = xor i1 %t, true", "f"),
            ("ne i32 %x, 0", "sgt i32 %x, 0", "f"),
            ("store i32 1", "store i32 2", "f"),
            ("global i32 1", "global i32 0", "g"),
        ] {
            let changed = module(HINTED).replace(from, to);
            assert_eq!(first_difference(&module(PLAIN), &changed).as_deref(), Some(name), "{to}");
        }
    }
}

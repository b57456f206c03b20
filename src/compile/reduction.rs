//! A module without those callers that make no difference to a few functions.
//!
//! One `static` helper ties all its callers together, so most of a file may bear on each function. A caller counts in three
//! ways: IPSCCP learns from its arguments, the inliner favours a function's last call, and arguments are promoted only where
//! all calls are known. Two compiles may end alike by different ways, so each of those is ruled out by itself.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::model::Symbol;
use crate::syntax::ir::Uses;
use crate::syntax::ir::outline::{Item, Kind, Outline, references, rename_references};

/// On the command line, and as a dump names it.
pub const IPSCCP: [&str; 2] = ["ipsccp", "IPSCCPPass"];

pub const INLINER: [&str; 2] = ["inline", "InlinerPass"];

const ARGUMENT_PROMOTION: &str = "argpromotion";

/// Leaving out less code than this does not pay for the compile that checks the rest.
const FEWEST_SAVED_BYTES: usize = 50_000;

/// The code of each function of a module, by its name there.
#[derive(Default, Serialize, Deserialize)]
pub struct Fingerprints(BTreeMap<String, Fingerprint>);

#[derive(PartialEq, Serialize, Deserialize)]
struct Fingerprint {
    parameters: u64,
    body: u64,
}

/// What a compile has made of a module.
pub struct Checkpoints<'a> {
    pub after_ipsccp: &'a Fingerprints,
    pub optimised: &'a Outline<'a>,
}

impl Fingerprints {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn of(module: &str) -> Self {
        Self(Outline::new(module).functions().map(|it| (it.name.into(), Fingerprint::of(it))).collect())
    }
}

impl Fingerprint {
    fn of(function: &Item<'_>) -> Self {
        Self { parameters: hash_of_parameters(function), body: hash_of_code(function.body()) }
    }
}

fn hash_of_parameters(function: &Item<'_>) -> u64 {
    let [_, parameters, _] = function.signature();
    hash_of_code(parameters)
}

/// Each module numbers its metadata and attributes anew, and only a local function gets the fast calling convention.
fn hash_of_code(code: &str) -> u64 {
    let unnumbered = rename_references(code, |name| name.starts_with(['!', '#']).then(String::new));
    xxh3_64(unnumbered.replace(" fastcc ", " ").as_bytes())
}

impl Checkpoints<'_> {
    /// Of the `input` that gave these checkpoints under `pipeline`. None if it would save little.
    pub fn reduced(&self, input: &Outline<'_>, pipeline: &str, functions: &BTreeSet<Symbol>) -> Option<String> {
        let uses = Uses::new(input);
        let asked: FxHashSet<_> = input.positions_of(functions.iter().map(Symbol::as_str)).collect();
        let bearing: FxHashSet<_> = asked.iter().flat_map(|&function| uses.bearing_on(input, function)).collect();
        let promotes_arguments = pipeline.contains(ARGUMENT_PROMOTION);
        let mut kept = FxHashSet::default();
        let mut waiting = Vec::from_iter(asked.iter().copied());
        while let Some(at) = waiting.pop() {
            if !kept.insert(at) {
                continue;
            }
            waiting.extend(uses.used_by(at));
            if self.needs_its_users(&input.items[at], asked.contains(&at), promotes_arguments) {
                waiting.extend(uses.users_of(at));
            }
        }
        let [kept_bytes, all_bytes] =
            [&kept, &bearing].map(|items| items.iter().map(|&at| input.items[at].text.len()).sum::<usize>());
        if 2 * kept_bytes > all_bytes || all_bytes - kept_bytes < FEWEST_SAVED_BYTES {
            return None;
        }
        let loses_a_user = |&&at: &&usize| uses.users_of(at).iter().any(|user| !kept.contains(user));
        let shared: FxHashSet<_> = kept.iter().filter(loses_a_user).map(|&at| input.items[at].name).collect();
        let part = input.slice(&kept, "");
        let spelt = |item: &Item<'_>| if shared.contains(item.name) { self.exported(item) } else { item.text.into() };
        Some(Outline::new(&part).items.iter().map(spelt).collect())
    }

    fn survivor(&self, name: &str) -> Option<&Item<'_>> {
        self.optimised.get(name).filter(|item| item.kind == Kind::Function)
    }

    fn needs_its_users(&self, item: &Item<'_>, is_asked: bool, promotes_arguments: bool) -> bool {
        if item.kind != Kind::Function {
            return item.is_local() && !item.is_a_constant();
        }
        let is_deleted = item.is_discardable() && self.survivor(item.name).is_none();
        let [_, parameters, _] = item.signature();
        let may_be_promoted_unseen = promotes_arguments && is_deleted && item.is_local() && parameters.contains("ptr ");
        let learns_from_its_callers =
            self.after_ipsccp.0.get(item.name).is_some_and(|it| it.parameters != hash_of_parameters(item));
        // If it were exported, it would go through passes that the real one does not live to see.
        is_asked && is_deleted || may_be_promoted_unseen || learns_from_its_callers
    }

    /// With a linkage under which the optimiser reckons with users that it cannot see.
    fn exported(&self, item: &Item<'_>) -> String {
        match item.text.strip_prefix("define ").and_then(|rest| rest.split_once(' ')) {
            Some(("internal", rest)) => format!("define dso_local {rest}"),
            Some(("linkonce_odr", rest)) if self.survivor(item.name).is_some() => {
                format!("define weak_odr {rest}")
            }
            _ => item.text.into(),
        }
    }

    /// Whether a module that was reduced for `functions` has gone the way of this one. `not_inlined` is of that module.
    pub fn agree_with(
        &self,
        reduced: &Checkpoints<'_>,
        not_inlined: &BTreeSet<String>,
        functions: &BTreeSet<Symbol>,
    ) -> bool {
        let starts_alike = |(name, its): (&String, &Fingerprint)| self.after_ipsccp.0.get(name) == Some(its);
        let ends_alike = |name: &String| match [self, reduced].map(|module| module.survivor(name)) {
            [Some(real), Some(its)] => Fingerprint::of(real) == Fingerprint::of(its),
            // The real one may have been inlined only for being called last.
            [None, Some(its)] => !not_inlined.contains(name) && !functions.contains(its.symbol().as_str()),
            [Some(_), None] => false,
            [None, None] => true,
        };
        reduced.after_ipsccp.0.iter().all(starts_alike) && reduced.after_ipsccp.0.keys().all(ends_alike)
    }
}

/// The names that the functions of a dump still refer to, as after the inliner.
pub fn names_used_in(dump: &str) -> Vec<String> {
    let dump = Outline::new(dump);
    let used = dump.functions().flat_map(|function| references(function.body()));
    used.filter(|name| name.starts_with('@')).map(String::from).collect()
}

//! A module without those callers that make no difference to a few functions.
//!
//! One `static` helper ties all its callers together, so most of a file may bear on each function. A caller counts in two
//! ways: IPSCCP learns from its arguments, and the inliner favours a function's last call. So a reduced module stands for
//! the whole only if a compile of it has the same code after IPSCCP, and again at the end.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::model::Symbol;
use crate::syntax::ir::Uses;
use crate::syntax::ir::outline::{Item, Kind, Outline, rename_references};

/// On the command line, and as a dump names it.
pub const IPSCCP: [&str; 2] = ["ipsccp", "IPSCCPPass"];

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
    /// Of the `input` that gave these checkpoints. None if it would save little.
    pub fn reduced(&self, input: &Outline<'_>, functions: &BTreeSet<Symbol>) -> Option<String> {
        let uses = Uses::new(input);
        let asked: FxHashSet<_> = input.positions_of(functions.iter().map(Symbol::as_str)).collect();
        let bearing: FxHashSet<_> = asked.iter().flat_map(|&function| uses.bearing_on(input, function)).collect();
        let mut kept = FxHashSet::default();
        let mut waiting = Vec::from_iter(asked.iter().copied());
        while let Some(at) = waiting.pop() {
            if !kept.insert(at) {
                continue;
            }
            waiting.extend(uses.used_by(at));
            if self.needs_its_users(&input.items[at], asked.contains(&at)) {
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

    fn needs_its_users(&self, item: &Item<'_>, is_asked: bool) -> bool {
        if item.kind != Kind::Function {
            return item.is_local() && !item.is_a_constant();
        }
        // If it were exported, it would go through passes that the real one does not live to see.
        let is_deleted = item.is_discardable() && self.optimised.get(item.name).is_none();
        let learns_from_its_callers =
            self.after_ipsccp.0.get(item.name).is_some_and(|it| it.parameters != hash_of_parameters(item));
        is_asked && is_deleted || learns_from_its_callers
    }

    /// With a linkage under which the optimiser reckons with users that it cannot see.
    fn exported(&self, item: &Item<'_>) -> String {
        match item.text.strip_prefix("define ").and_then(|rest| rest.split_once(' ')) {
            Some(("internal", rest)) => format!("define dso_local {rest}"),
            Some(("linkonce_odr", rest)) if self.optimised.get(item.name).is_some() => {
                format!("define weak_odr {rest}")
            }
            _ => item.text.into(),
        }
    }

    /// Whether a module that was reduced for `functions` has gone the way of this one.
    pub fn agree_with(&self, reduced: &Checkpoints<'_>, functions: &BTreeSet<Symbol>) -> bool {
        let starts_alike = reduced.after_ipsccp.0.iter().all(|(name, its)| self.after_ipsccp.0.get(name) == Some(its));
        let survives_alike =
            |symbol: &Symbol| self.optimised.function(symbol).is_some() == reduced.optimised.function(symbol).is_some();
        let ends_alike = |function: &Item<'_>| {
            self.optimised.get(function.name).is_none_or(|real| Fingerprint::of(real) == Fingerprint::of(function))
        };
        starts_alike && functions.iter().all(survives_alike) && reduced.optimised.functions().all(ends_alike)
    }
}

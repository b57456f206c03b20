//! What an instruction costs: exactly, if `opt` has said, or else by the embedded tables.

use std::cell::RefCell;
use std::collections::BTreeMap;

use compact_str::CompactString;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Context, shape};
use crate::model::{Release, Settings};
use crate::syntax::ir::{Id, Module, Op, has_word};
use crate::target::CostColumn;

/// What holds for a whole function.
pub struct Traits {
    pub column: Option<CostColumn>,
    pub forbidding: Option<&'static str>,
    pub is_minsize: bool,
    pub is_sanitized: bool,
    /// A site is judged many times over, for its flip above all.
    pub(super) costs: Memo<Cost>,
    pub(super) hazards: Memo<Option<&'static str>>,
}

/// Answers about instructions, good until the function changes.
pub struct Memo<T>(RefCell<(u64, FxHashMap<MemoKey, T>)>);

/// Enough for a site, and few enough to stay in the processor's cache.
const MOST_ANSWERS: usize = 3500;

type MemoKey = (Id, Release, bool);

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<T: Copy> Memo<T> {
    pub fn get(&self, context: Context<'_, '_>, id: Id, variant: bool, work_out: impl FnOnce() -> T) -> T {
        let (key, version) = ((id, context.release, variant), context.graph.version());
        if self.0.borrow().0 != version || self.0.borrow().1.len() >= MOST_ANSWERS {
            *self.0.borrow_mut() = (version, FxHashMap::default());
        }
        let known = self.0.borrow().1.get(&key).copied();
        known.unwrap_or_else(|| {
            let answer = work_out();
            self.0.borrow_mut().1.insert(key, answer);
            answer
        })
    }
}

impl Traits {
    pub fn of(module: &Module, function: usize, settings: &Settings) -> Self {
        let attributes: SmallVec<[&str; 2]> = module.attributes(function).collect();
        let has = |word: &&str| attributes.iter().any(|text| has_word(text, word));
        let processor = settings.mcpu.as_deref().or_else(|| module.attribute(function, "target-cpu"));
        let features = if settings.mcpu.is_none() { module.attribute(function, "target-features") } else { None };
        // A log's dump of one function does not say what it is for, which is not the same as having no target.
        let guessed = [("gfx", "amdgcn"), ("x86", "x86_64"), ("aarch64", "aarch64")]
            .into_iter()
            .find(|(start, _)| processor.is_some_and(|name| name.starts_with(start)));
        let triple = match module.triple().or(guessed.map(|guess| guess.1)) {
            None if module.is_log => Some("unknown"),
            triple => triple,
        };
        Self {
            column: CostColumn::of(
                triple,
                processor.or(module.run_line.option("mcpu")).unwrap_or(""),
                features.unwrap_or(""),
            ),
            forbidding: ["optnone", "optforfuzzing"].into_iter().find(has),
            costs: Memo::default(),
            hazards: Memo::default(),
            is_minsize: has(&"minsize"),
            is_sanitized: ["sanitize_address", "sanitize_hwaddress", "sanitize_thread"].iter().any(has),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CostSource {
    Measured,
    Table,
    Missing,
}

#[derive(Clone, Copy)]
pub struct Cost {
    pub value: i64,
    pub origin: CostSource,
}

impl Cost {
    pub fn is_missing(self) -> bool {
        self.origin == CostSource::Missing
    }
}

/// What a measured cost is stored under. An edit to the instruction changes it.
pub fn cost_key(name: &str, text: &str) -> String {
    let code = text.split(", !").next().unwrap_or(text).bytes().filter(|byte| !byte.is_ascii_whitespace());
    let hash = code.fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    format!("{name}/{:04x}", hash >> 16)
}

/// Comes before the key of a cost in code size alone, which `minsize` functions use in places.
pub const SIZE_ONLY: &str = "size ";

impl<'c> Context<'c, '_> {
    fn measured(self, key: impl FnOnce() -> String) -> Option<Cost> {
        let value = self.measurements()?.get(&key())?;
        Some(Cost { value: (*value).clamp(0, 1 << 40), origin: CostSource::Measured })
    }

    /// What the compiler has said of this function, if it was asked for this release and processor.
    pub(super) fn measurements(self) -> Option<&'c BTreeMap<String, i64>> {
        let measured = &self.settings.measured;
        if measured.release != self.release || measured.mcpu != self.settings.mcpu {
            return None;
        }
        measured.values.get(self.graph.module.functions[self.graph.function].name.as_str())
    }

    fn looked_up(self, shape: Option<CompactString>) -> Cost {
        let found = shape.and_then(|shape| self.traits.column?.cost(&shape, self.release));
        found.map_or(Cost { value: 0, origin: CostSource::Missing }, |value| Cost { value, origin: CostSource::Table })
    }

    fn prefix(self, follows_minsize: bool) -> &'static str {
        if follows_minsize && self.traits.is_minsize { SIZE_ONLY } else { "" }
    }

    pub fn cost(self, id: Id, follows_minsize: bool) -> Cost {
        self.traits.costs.get(self, id, follows_minsize, || self.fresh_cost(id, follows_minsize))
    }

    fn fresh_cost(self, id: Id, follows_minsize: bool) -> Cost {
        let (graph, node) = (self.graph, &self.graph[id]);
        if let Some(cost) =
            self.measured(|| format!("{}{}", self.prefix(follows_minsize), cost_key(graph.name(id), graph.text(id))))
        {
            return cost;
        }
        if node.op == Op::Call && !graph.callee(id).starts_with("@llvm.") && self.traits.column.is_some() {
            return Cost { value: graph.operands(id).len() as i64 + 1, origin: CostSource::Table };
        }
        // What an earlier rewrite has made was not there to be measured, but its like was.
        let shape = shape::of(graph, id);
        shape.as_ref().and_then(|shape| self.measured(|| shape.to_string())).unwrap_or_else(|| self.looked_up(shape))
    }

    pub fn select_cost(self, kind: &str) -> Cost {
        self.shape_cost(shape::of_select(kind, self.release))
    }

    /// Of an `and`, an `or` or a `xor` of two conditions.
    pub fn logic_cost(self) -> Cost {
        self.shape_cost("and i1".into())
    }

    fn shape_cost(self, shape: CompactString) -> Cost {
        self.measured(|| format!("{}{shape}", self.prefix(true))).unwrap_or_else(|| self.looked_up(Some(shape)))
    }

    /// Whether it is an intrinsic that the tables list, all of which are safe to speculate.
    pub fn is_listed_intrinsic(self, call: Id) -> bool {
        shape::of(self.graph, call).is_some_and(|shape| CostColumn("none").cost(&shape, self.release).is_some())
    }

    /// What `!unpredictable` adds to a budget. It is the processor's penalty, which `opt` does not print.
    pub fn misprediction_penalty(self) -> i64 {
        if self.traits.column.is_some_and(|column| column.0.starts_with("x86")) { 14 } else { 0 }
    }

    /// It is known for x86's generic tuning, and is none on a GPU.
    pub fn penalty_is_a_guess(self) -> bool {
        let tuning = self.graph.module.attribute(self.graph.function, "tune-cpu");
        let processor = self.graph.module.attribute(self.graph.function, "target-cpu");
        let is_generic = self.settings.mcpu.is_none() && matches!(tuning.or(processor), None | Some("generic"));
        match self.traits.column {
            Some(CostColumn(name)) if name.starts_with("x86") => !is_generic,
            Some(CostColumn(name)) => name == "aarch64" && self.release >= 22,
            None => true,
        }
    }

    /// `is_alone` says that every cost of the walk has this origin.
    pub(super) fn describe(self, origin: CostSource, is_alone: bool) -> String {
        let measurer = &self.settings.measured.origin;
        match (origin, self.traits.column) {
            (CostSource::Measured, _) if self.release == 11 => {
                format!("Costs are from {measurer}, and not exact: it prints only code sizes.")
            }
            (CostSource::Measured, _) if is_alone => format!("Costs are exact, from {measurer}."),
            (CostSource::Measured, _) => format!("Only some of the costs are from {measurer}."),
            (CostSource::Table, Some(CostColumn(column))) => {
                let target = if column == "none" { "no target" } else { column };
                format!("Costs from the embedded table ({target}, LLVM {}) are typical, not exact.", self.release)
            }
            (_, None) => {
                let Some(triple) = self.graph.module.triple() else {
                    return "This log does not name its target: pass --mcpu x86-64, aarch64 or a gfx name.".into();
                };
                format!("There are no embedded costs for {triple}: install opt {}.", self.release)
            }
            _ => "A cost that the tables lack is counted as 0.".into(),
        }
    }
}

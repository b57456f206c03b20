//! The types in a session's `compiled` text. Every release must read them, so a name on the left never changes.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::compile::remedy::Rewrite;
use crate::compile::{self, BranchSummary, BranchTable, CompileError, ExcerptLine, FinalListing, FinalRow};
use crate::model::{self, BranchId, DecisionId, Location, Symbol, Timing};
use crate::render::advice_view::{AdviceView, RemedyView};
use crate::render::story_view::{ReasonView, StopView, StoryView};

/// A stored type, and the type that the program uses in its place.
pub trait Stores<Live> {
    fn store(live: &Live) -> Self;
    fn load(self) -> Live;
}

/// Each field is `stored name: stored type = the program's field`. One after `without` is not stored.
macro_rules! stored_structs {
    ($($name:ident for $live:ident $(without $derived:ident)? { $($(#[$about:meta])? $stored:ident: $type:ty = $field:ident),* $(,)? })*) => {$(
        #[derive(Serialize, Deserialize)]
        pub struct $name { $($(#[$about])? $stored: $type),* }

        impl Stores<$live> for $name {
            fn store(live: &$live) -> Self {
                Self { $($stored: Stores::store(&live.$field)),* }
            }

            fn load(self) -> $live {
                $live { $($field: self.$stored.load(),)* $($derived: Default::default())? }
            }
        }
    )*};
}

/// Each variant is `stored name = the program's variant`.
macro_rules! stored_enums {
    ($($name:ident for $live:ty { $($stored:ident = $variant:ident),* })*) => {$(
        #[derive(Serialize, Deserialize)]
        pub enum $name { $($stored),* }

        impl Stores<$live> for $name {
            fn store(live: &$live) -> Self {
                match live { $(<$live>::$variant => Self::$stored),* }
            }

            fn load(self) -> $live {
                match self { $(Self::$stored => <$live>::$variant),* }
            }
        }
    )*};
}

macro_rules! stored_as_they_are {
    ($($type:ty),*) => {$(
        impl Stores<$type> for $type {
            fn store(live: &Self) -> Self {
                live.clone()
            }

            fn load(self) -> Self {
                self
            }
        }
    )*};
}

stored_structs! {
    Table for BranchTable {
        compiler: String = compiler,
        flags: Vec<String> = flags,
        target: String = target,
        fingerprint: u64 = fingerprint,
        notes: Vec<String> = notes,
        branches: Vec<Branch> = branches,
        code: Vec<Listing> = code,
        paths: Vec<String> = paths,
    }
    Branch for BranchSummary {
        id: u32 = id,
        location: Place = location,
        statement_line: u32 = statement_line,
        text: String = text,
        test: Option<Range<usize>> = test,
        function: String = function,
        symbol: String = symbol,
        written: Form = written,
        form: Form = form,
        depth: usize = depth,
        divergence: Option<Divergence> = divergence,
        is_loop_test: bool = is_loop_test,
        is_system: bool = is_system,
        calls: Vec<Place> = calls,
        counts: Option<[u64; 2]> = counts,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        share: Option<f64> = share,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        was_a_select: bool = was_a_select,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        secrets: Vec<String> = secrets,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        way_of_secrets: Vec<Place> = way_of_secrets,
    }
    Times for Timing {
        old: f64 = old,
        new: f64 = new,
        ratio: f64 = ratio,
        interval: [f64; 2] = interval,
        p_value: f64 = p_value,
        runs: usize = runs,
    }
    Place for Location { path: String = path, line: u32 = line, column: u32 = column }
    Row for FinalRow { text: String = text, place: Option<(usize, u32)> = place, branch: Option<u32> = branch }
    Error for CompileError { location: Option<Place> = location, message: String = message }
    Reason for ReasonView { pass: Option<String> = pass, text: String = text, basis: String = basis }
    Stop for StopView without reason_position {
        reason: Reason = reason,
        form: Form = form,
        is_change: bool = is_change,
        decision: Option<String> = decision,
        excerpts: [Vec<Line>; 2] = excerpts,
    }
    Line for ExcerptLine { text: String = text, is_own: bool = is_own }
    Advice for AdviceView {
        remedies: Vec<Remedy> = remedies,
        tried: Vec<String> = tried,
        hindrance: Option<String> = no_patch_reason,
    }
    Remedy for RemedyView {
        name: String = name,
        form: Form = form,
        outcome: String = outcome,
        flags: Vec<String> = flags,
        rewrite: Option<Patch> = rewrite,
        caveat: Option<String> = caveat,
        effects: Vec<String> = effects,
        diff: Vec<String> = diff,
    }
    Patch for Rewrite {
        path: String = path,
        is_in_header: bool = is_in_header,
        lines: Vec<(u32, String)> = lines,
        patch: String = patch,
        folder: Option<String> = folder,
    }
}

stored_enums! {
    Form for model::Form { Branch = Branch, Unknown = Unknown, Select = Select, None = None }
    Divergence for compile::Divergence { Divergent = Divergent, Uniform = Uniform }
}

stored_as_they_are!(String, bool, f64, u32, u64, usize, Range<usize>, (usize, u32), (u32, String), (String, usize));

#[derive(Serialize, Deserialize)]
pub struct Story {
    headlines: Vec<String>,
    reasons: Vec<Reason>,
    stops: Vec<Stop>,
    calls: Vec<Place>,
    deciding: usize,
}

impl Stores<StoryView> for Story {
    fn store(live: &StoryView) -> Self {
        Self {
            headlines: live.headlines.clone(),
            reasons: Stores::store(&live.reasons),
            stops: Stores::store(&live.stops),
            calls: Stores::store(&live.calls),
            deciding: live.deciding,
        }
    }

    fn load(self) -> StoryView {
        let mut stops: Vec<StopView> = self.stops.load();
        // The file ties a stop to its reason only by having the same text in both.
        for stop in &mut stops {
            stop.reason_position = self.reasons.iter().position(|reason| reason.text == stop.reason.text);
        }
        let Self { headlines, reasons, calls, deciding, .. } = self;
        StoryView { headlines, reasons: reasons.load(), stops, calls: calls.load(), deciding }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Listing {
    symbol: String,
    rows: Vec<Row>,
    figures: Vec<(String, usize)>,
}

impl Stores<FinalListing> for Listing {
    fn store(live: &FinalListing) -> Self {
        Self { symbol: live.symbol.to_string(), rows: Stores::store(&live.rows), figures: live.figures.clone() }
    }

    fn load(self) -> FinalListing {
        let mut listing = FinalListing::default();
        (listing.symbol, listing.rows, listing.figures) = (self.symbol.into(), self.rows.load(), self.figures);
        listing
    }
}

impl Stores<BranchId> for u32 {
    fn store(live: &BranchId) -> Self {
        live.0
    }

    fn load(self) -> BranchId {
        BranchId(self)
    }
}

impl Stores<Symbol> for String {
    fn store(live: &Symbol) -> Self {
        live.to_string()
    }

    fn load(self) -> Symbol {
        self.into()
    }
}

impl Stores<DecisionId> for String {
    fn store(live: &DecisionId) -> Self {
        live.to_string()
    }

    fn load(self) -> DecisionId {
        self.as_str().into()
    }
}

impl<Live, S: Stores<Live>> Stores<Option<Live>> for Option<S> {
    fn store(live: &Option<Live>) -> Self {
        live.as_ref().map(S::store)
    }

    fn load(self) -> Option<Live> {
        self.map(S::load)
    }
}

impl<Live, S: Stores<Live>> Stores<Vec<Live>> for Vec<S> {
    fn store(live: &Vec<Live>) -> Self {
        live.iter().map(S::store).collect()
    }

    fn load(self) -> Vec<Live> {
        self.into_iter().map(S::load).collect()
    }
}

impl<Live, S: Stores<Live>> Stores<[Live; 2]> for [S; 2] {
    fn store(live: &[Live; 2]) -> Self {
        live.each_ref().map(S::store)
    }

    fn load(self) -> [Live; 2] {
        self.map(S::load)
    }
}

impl<Live, S: Stores<Live>> Stores<BTreeMap<BranchId, Arc<Live>>> for BTreeMap<u32, S> {
    fn store(live: &BTreeMap<BranchId, Arc<Live>>) -> Self {
        live.iter().map(|(id, value)| (id.0, S::store(value))).collect()
    }

    fn load(self) -> BTreeMap<BranchId, Arc<Live>> {
        self.into_iter().map(|(id, value)| (BranchId(id), Arc::new(value.load()))).collect()
    }
}

impl Stores<BTreeMap<String, Timing>> for BTreeMap<String, Times> {
    fn store(live: &BTreeMap<String, Timing>) -> Self {
        live.iter().map(|(key, timing)| (key.clone(), Times::store(timing))).collect()
    }

    fn load(self) -> BTreeMap<String, Timing> {
        self.into_iter().map(|(key, times)| (key, times.load())).collect()
    }
}

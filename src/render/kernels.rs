//! A GPU's functions at a glance: each one's registers, and the jumps that are left in it.

use serde::Serialize;

use super::branches::inline_chain;
use super::names::short_name;
use super::paint::{FAINT, STRONG, paint, style_of};
use super::reasons::reason_text;
use crate::compile::{BranchTable, Divergence, FinalListing, Story};
use crate::model::{Form, Location};
use crate::text::{plural, printable};

/// Its fields are those of the JSON.
#[derive(Serialize)]
pub struct Kernel {
    symbol: String,
    function: String,
    figures: serde_json::Map<String, serde_json::Value>,
    jumps: Vec<Jump>,
}

#[derive(Serialize)]
struct Jump {
    instruction: String,
    /// Null where the code does not say.
    divergence: Option<&'static str>,
    loop_depth: usize,
    /// Null for a jump that cannot be tied to a branch.
    location: Option<Location>,
    test: String,
    inlined_at: Vec<Location>,
    reason: Option<String>,
}

impl Kernel {
    /// The divergent jumps come first, and then those in the deepest loops.
    pub fn new(branch_table: &BranchTable, listing: &FinalListing, stories: &[Story]) -> Self {
        let depths = listing.loop_depths();
        let jump = |at: usize| {
            let row = &listing.rows[at];
            let branch = row.branch.and_then(|id| branch_table.position(id)).map(|at| &branch_table.branches[at]);
            let story = stories.iter().find(|story| Some(story.branch) == row.branch);
            let mut copies = story.into_iter().flat_map(|story| &story.copies);
            let position = listing.position_of(at);
            let copy =
                copies.find(|it| it.copy.symbol == listing.symbol && it.copy.jumps.iter().any(|it| it.at == position));
            Jump {
                instruction: row.text.clone(),
                divergence: listing.divergence_at(at).map(Divergence::word),
                loop_depth: depths[at],
                location: branch.map(|branch| branch.location.clone()).or_else(|| branch_table.place_of(row)),
                test: branch.map(|branch| branch.text.clone()).unwrap_or_default(),
                inlined_at: copy.map(|copy| copy.copy.calls.clone()).unwrap_or_default(),
                reason: copy.and_then(|copy| Some(reason_text(copy.reasons.first()?, copy))),
            }
        };
        let rows = (0..listing.rows.len()).filter(|&at| listing.rows[at].is_a_gpus_jump());
        let mut jumps: Vec<_> = rows.map(jump).collect();
        jumps.sort_by_key(|it| (it.divergence != Some(Divergence::Divergent.word()), std::cmp::Reverse(it.loop_depth)));
        let figures = listing.figures.iter().map(|(name, value)| (name.clone(), (*value).into())).collect();
        Self { symbol: listing.symbol.to_string(), function: listing.symbol.demangled().into(), figures, jumps }
    }

    /// In colour.
    pub fn lines(&self, target: &str) -> Vec<String> {
        let figures: Vec<_> = self.figures.iter().map(|(name, value)| format!("{name} {value}")).collect();
        let heading = paint(STRONG, &format!("{} on {target}:", short_name(&self.symbol)));
        let mut lines = vec![format!("{heading} {}; {}", plural(self.jumps.len(), "jump"), figures.join(", "))];
        for jump in &self.jumps {
            let kind = paint(style_of(Form::Branch), &format!("{:9}", jump.divergence.unwrap_or("not known")));
            let place = jump.location.as_ref().map_or("no line".into(), Location::to_string);
            let whereabouts = format!("loop depth {}  {place}  {}", jump.loop_depth, jump.test);
            lines.push(format!("  {kind}  {}  {}", printable(whereabouts.trim_end()), paint(FAINT, &jump.instruction)));
            if !jump.inlined_at.is_empty() {
                lines.push(format!("{:13}Inlined at {}.", "", printable(&inline_chain(&jump.inlined_at))));
            }
            lines.extend(jump.reason.iter().map(|reason| format!("{:13}{}.", "", printable(reason))));
        }
        lines
    }
}

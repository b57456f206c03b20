//! One source file under two compilers: the branches whose form differs, and where their stories part.

use serde::Serialize;

use crate::compile::{CopyStory, FormChange, Snapshot, Stop, Story, form_changes};
use crate::driver::Compilation;
use crate::engine::Scope;
use crate::model::{BranchId, Form};
use crate::render::reasons::{all_reasons, explanation_text};
use crate::text::{Diagnostic, printable};
use crate::toolchain::Cancel;

/// Its fields are those of the JSON.
#[derive(Serialize)]
pub struct CompilerDifference {
    path: String,
    line: u32,
    column: u32,
    function: String,
    added: bool,
    source: String,
    /// The last pass that left it alike on both sides.
    alike_until: Option<String>,
    sides: [Side; 2],
}

#[derive(Serialize)]
struct Side {
    compiler: String,
    form: &'static str,
    /// The first pass that changed it on this side alone.
    parts_at: Option<String>,
    reason: String,
}

/// One side's branches.
struct Listing<'c> {
    compilation: &'c Compilation,
    ids: Vec<BranchId>,
    snapshots: Vec<Snapshot>,
}

impl<'c> Listing<'c> {
    fn new(compilation: &'c Compilation, scope: &Scope) -> Result<Self, Diagnostic> {
        let survey = compilation.survey_within(scope)?;
        let ids = survey.listed(compilation.source.name());
        let snapshots = ids.iter().map(|&id| compilation.snapshot(survey.branch(id))).collect();
        Ok(Self { compilation, ids, snapshots })
    }

    fn stories(
        &self,
        positions: impl Iterator<Item = usize>,
        scope: &Scope,
        cancel: &Cancel,
    ) -> Result<Vec<Story>, Diagnostic> {
        let ids: Vec<_> = positions.map(|at| self.ids[at]).collect();
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        self.compilation.stories(&ids, scope, cancel)
    }
}

pub fn compiler_differences(
    sides: [&Compilation; 2],
    scope: &Scope,
    cancel: &Cancel,
) -> Result<Vec<CompilerDifference>, Diagnostic> {
    let listings = [Listing::new(sides[0], scope)?, Listing::new(sides[1], scope)?];
    let form_changes = form_changes(&listings[0].snapshots, &listings[1].snapshots);
    let stories_of = |side: usize| {
        listings[side].stories(form_changes.iter().filter_map(|form_change| form_change.sides[side]), scope, cancel)
    };
    let stories = [stories_of(0)?, stories_of(1)?];
    let difference = |form_change: &FormChange| {
        let copies = [0, 1].map(|side| {
            let id = listings[side].ids[form_change.sides[side]?];
            let copies = &stories[side].iter().find(|story| story.branch == id)?.copies;
            copies.iter().find(|story| {
                form_change.symbol.as_ref().is_none_or(|symbol| symbol == story.copy.symbol.linker_name())
            })
        });
        let changes = copies.map(|story| story.map_or(Vec::new(), changes_of_form));
        let is_alike = |(one, other): &(&&Stop, &&Stop)| (&one.pass, one.form) == (&other.pass, other.form);
        let shared = changes[0].iter().zip(&changes[1]).take_while(is_alike).count();
        let side = |side: usize| {
            let next = changes[side].get(shared);
            let reason = match (copies[side], next) {
                (Some(story), Some(stop)) => explanation_text(&stop.explanation, &story.ir_facts),
                (Some(story), None) => all_reasons(story),
                (None, _) => "It adds no jump here".into(),
            };
            Side {
                compiler: sides[side].name().into(),
                form: form_change.forms[side].word(),
                parts_at: next.and_then(|stop| stop.pass.clone()),
                reason,
            }
        };
        let branch = [1, 0].into_iter().find_map(|side| Some(&listings[side].snapshots[form_change.sides[side]?]))?;
        Some(CompilerDifference {
            path: branch.location.path.clone(),
            line: branch.location.line,
            column: branch.location.column,
            function: branch.function.clone(),
            added: branch.is_added,
            source: branch.source.clone(),
            alike_until: changes[0][..shared].last().and_then(|stop| stop.pass.clone()),
            sides: [side(0), side(1)],
        })
    };
    Ok(form_changes.iter().filter_map(difference).collect())
}

fn changes_of_form(story: &CopyStory) -> Vec<&Stop> {
    story.history.iter().filter(|stop| stop.changes_form()).collect()
}

impl CompilerDifference {
    pub fn lines(&self) -> Vec<String> {
        let Self { path, line, column, function, source, sides: [one, other], .. } = self;
        let with = |side: &Side| format!("{} with {}", Form::named(side.form).phrase(), side.compiler);
        let mut lines = vec![format!("{path}:{line}:{column}: in {function}, {}, and {}", with(one), with(other))];
        if !source.is_empty() {
            lines.push(format!("  {line} | {source}"));
        }
        lines.push(match &self.alike_until {
            Some(pass) => format!("  The stories are alike up to {pass}, and then part:"),
            None => "  The stories part at the first change:".into(),
        });
        for side in [one, other] {
            let pass = side.parts_at.as_deref().unwrap_or("no pass changes its form");
            lines.push(format!("    {}, {pass}: {}.", side.compiler, side.reason));
        }
        lines.iter().map(|line| printable(line).into_owned()).collect()
    }
}

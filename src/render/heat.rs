//! The costliest branches of a program, as text and as JSON.

use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use super::json::{SCHEMA, to_line};
use super::names::short_name;
use super::notes::place_text;
use super::paint::{FAINT, STRONG, hang, paint};
use super::reasons::reason_text;
use crate::compile::reasons::Reason;
use crate::compile::{Branch, CopyStory, Heat};
use crate::model::Location;
use crate::syntax::profile::Basis;
use crate::text::{demangle, lower_first, printable, shorten};

const TEST_COLUMNS: usize = 60;

pub struct HotRow<'a> {
    pub branch: &'a Branch,
    /// Its test, or else its line.
    pub text: String,
    pub heat: Heat,
    /// That of its costliest copy.
    pub story: Option<CopyStory>,
}

#[derive(Serialize)]
struct JsonHotBranch<'a> {
    path: &'a str,
    line: u32,
    column: u32,
    function: String,
    share: f64,
    misses: u64,
    runs: Option<u64>,
    address: Option<String>,
    form: &'static str,
    decided_by: Option<&'a str>,
    reason: Option<String>,
}

pub fn percent(share: f64) -> String {
    if share > 0.0 && share < 0.005 { "<1%".into() } else { format!("{:.0}%", share * 100.0) }
}

pub fn basis_text(basis: Basis) -> &'static str {
    match basis {
        Basis::Counters => "The misses are the processor's own counts, by perf.",
        Basis::Simulated => {
            "The misses are valgrind's simulation, whose predictor is weaker than a real one. Only the clock decides."
        }
        Basis::Time => "The profile has no mispredictions, so these are shares of the time spent just after each jump.",
    }
}

impl HotRow<'_> {
    /// The reason that matters most. None for a program without its build.
    fn reason(&self) -> Option<String> {
        let story = self.story.as_ref()?;
        let reason = story.reasons.first().filter(|reason| **reason != Reason::NeedsBuild)?;
        let text = reason_text(reason, story);
        Some(reason.pass().map_or(text.clone(), |pass| format!("{pass} {}", lower_first(&text))) + ".")
    }
}

/// `elsewhere` is the share of the code that has no source here.
pub fn table(rows: &[HotRow<'_>], basis: Basis, elsewhere: f64, columns: usize) -> Vec<String> {
    let place =
        |row: &HotRow<'_>| printable(&place_text(&Location { column: 0, ..row.branch.location.clone() })).into_owned();
    let width = rows.iter().map(|row| place(row).width()).max().unwrap_or(0);
    let mut lines =
        vec![paint(FAINT, &format!("{:>8}  wrong  branch", if basis == Basis::Time { "time" } else { "misses" }))];
    for row in rows {
        let Heat { misses, runs, share, .. } = row.heat;
        let wrong = if runs > 0 { percent(misses as f64 / runs as f64) } else { String::new() };
        let test = format!("{}  in {}", shorten(&row.text, TEST_COLUMNS), short_name(row.branch.function()));
        let place = paint(STRONG, &format!("{:width$}", place(row)));
        lines.push(format!("{:>8}  {wrong:>5}  {place}  {}", percent(share), printable(test.trim_start())));
        lines.extend(row.reason().map(|reason| hang(&" ".repeat(17), &printable(&reason), columns)));
    }
    if elsewhere >= 0.005 {
        lines.push(format!(
            "{:>8}         in code that this build does not compile, such as the system's libraries",
            percent(elsewhere)
        ));
    }
    lines
}

pub fn json(rows: &[HotRow<'_>], basis: Basis, elsewhere: f64) -> String {
    let line = |row: &HotRow<'_>| {
        let Location { path, line, column } = &row.branch.location;
        let branch = JsonHotBranch {
            path,
            line: *line,
            column: *column,
            function: demangle(row.branch.function()).into(),
            share: row.heat.share,
            misses: row.heat.misses,
            runs: Some(row.heat.runs).filter(|&runs| runs > 0),
            address: row.heat.address.map(|address| format!("{address:#x}")),
            form: row.branch.form().word(),
            decided_by: row.story.as_ref().and_then(|story| story.decided_by.as_deref()),
            reason: row.reason(),
        };
        format!("\n{}", to_line(&branch))
    };
    let branches = rows.iter().map(line).collect::<Vec<_>>().join(",");
    format!(
        "{{\"schema\":{SCHEMA},\"basis\":\"{}\",\"elsewhere\":{},\"branches\":[{branches}]}}",
        basis.word(),
        to_line(&elsewhere)
    )
}

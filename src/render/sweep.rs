//! A sweep as a table. Its cells are numbers and our own words, so none can act as a formula in a spreadsheet.

use serde_json::json;

use super::json::{SCHEMA, json_value};
use crate::model::{CodeCounts, Value};
use crate::text::plural;

const HEADINGS: [&str; 6] = ["value", "statistic", "old", "new", "delta", "percent"];

/// Rewrites, and what is left after them.
type Counts = (usize, CodeCounts);

pub struct Table<'t> {
    pub knob: &'t str,
    pub files: usize,
    /// With the knob left alone.
    pub old: Counts,
    pub rows: Vec<(Value, Counts)>,
}

impl Table<'_> {
    /// Each statistic with its old and new count. Those of x86-64 alone are left out where there are none.
    fn statistics(&self, new: &Counts) -> impl Iterator<Item = (&'static str, i64, i64, Option<f64>)> {
        let is_x86 =
            self.rows.iter().map(|row| &row.1).chain([&self.old]).any(|row| row.1.0[CodeCounts::CMOVS..] != [0, 0]);
        let counted = (0..if is_x86 { CodeCounts::NAMES.len() } else { CodeCounts::CMOVS })
            .map(|at| (CodeCounts::NAMES[at], self.old.1.0[at], new.1.0[at]));
        let all = std::iter::once(("rewrites", self.old.0 as i64, new.0 as i64)).chain(counted);
        all.map(|(name, old, new)| {
            (name, old, new, (old != 0).then(|| (1e4 * (new - old) as f64 / old as f64).round() / 100.0))
        })
    }

    fn cells(&self) -> Vec<[String; 6]> {
        let row = |value: &Value, (name, old, new, percent): (&str, i64, i64, Option<f64>)| {
            let percent = percent.map(|share| format!("{share:.2}")).unwrap_or_default();
            [value.to_string(), name.into(), old.to_string(), new.to_string(), (new - old).to_string(), percent]
        };
        let rows =
            self.rows.iter().flat_map(|(value, new)| self.statistics(new).map(|statistic| row(value, statistic)));
        std::iter::once(HEADINGS.map(Into::into)).chain(rows).collect()
    }

    pub fn text(&self) -> String {
        let line = |[value, name, old, new, delta, percent]: &[String; 6]| {
            let (gap, value) =
                if name == "rewrites" || name == HEADINGS[1] { ("\n", value.as_str()) } else { ("", "") };
            format!("{gap}{value:>8}  {name:23}{old:>10}{new:>10}{delta:>9}{percent:>9}\n")
        };
        format!(
            "{} over {}; old is with the knob left alone\n{}",
            self.knob,
            plural(self.files, "file"),
            self.cells().iter().map(line).collect::<String>()
        )
    }

    pub fn markdown(&self) -> String {
        let mut lines: Vec<_> = self.cells().iter().map(|cells| format!("| {} |\n", cells.join(" | "))).collect();
        lines.insert(1, "| ---: | --- | ---: | ---: | ---: | ---: |\n".into());
        lines.concat()
    }

    pub fn csv(&self) -> String {
        self.cells().iter().map(|cells| cells.join(",") + "\n").collect()
    }

    pub fn json(&self) -> String {
        let row = |(value, new): &(Value, Counts)| {
            let mut row = json!({"value": json_value(*value), "rewrites": new.0});
            for (name, old, new, percent) in self.statistics(new).skip(1) {
                row[name] = json!({"old": old, "new": new, "delta": new - old, "percent": percent});
            }
            row
        };
        let rows: Vec<_> = self.rows.iter().map(row).collect();
        format!(
            "{}\n",
            json!({"schema": SCHEMA, "knob": self.knob, "files": self.files, "old_rewrites": self.old.0, "rows": rows})
        )
    }
}

//! The embedded costs of IR instructions, written by `generators/costs.py`.
//!
//! Each line is a shape of instruction, then a cell for each column, with tabs between. A cell is the
//! cost in release 9, then `RELEASE:COST` for each change; `=` repeats the cell before, and `-` is no cost.

use std::cell::RefCell;
use std::sync::LazyLock;

use compact_str::CompactString;
use rustc_hash::FxHashMap;

use super::sorted;
use crate::model::Release;

/// The names of the columns, and the sorted rows.
static TABLE: LazyLock<(Vec<&str>, &str)> = LazyLock::new(|| {
    let parts = include_str!("tables/costs.txt").split_once("\ncolumns\t").and_then(|(_, rest)| rest.split_once('\n'));
    let (columns, rows) = parts.expect("the generator writes this line");
    (columns.split('\t').collect(), rows)
});

type CostKey = (CompactString, CostColumn, Release);

thread_local! {
    /// The answers so far.
    static FOUND: RefCell<FxHashMap<CostKey, Option<i64>>> = RefCell::default();
}

/// A target and a class of its processors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CostColumn(pub &'static str);

impl CostColumn {
    /// None for a target that the tables lack.
    pub fn of(triple: Option<&str>, processor: &str, features: &str) -> Option<Self> {
        let has =
            |feature: &str, level: &str| features.split(',').any(|enabled| enabled == feature) || processor == level;
        let generation = processor.strip_prefix("gfx").map(|number| number.split('-').next().unwrap_or(number));
        Some(Self(match triple.map(|triple| triple.split('-').next().unwrap_or(triple)) {
            None => "none",
            Some("x86_64" | "amd64") if has("+avx512f", "x86-64-v4") => "x86-64-v4",
            Some("x86_64" | "amd64") if has("+avx2", "x86-64-v3") => "x86-64-v3",
            Some("x86_64" | "amd64") if has("+sse4.2", "x86-64-v2") => "x86-64-v2",
            Some("x86_64" | "amd64") => "x86-64",
            Some("aarch64" | "arm64") => "aarch64",
            Some(gpu) if gpu.starts_with("amdg") => match generation {
                Some(number) if number.starts_with("10") => "gfx1030",
                Some(number) if number.starts_with('1') => "gfx1100",
                Some(number) if number == "90a" || number.starts_with("94") || number.starts_with("95") => "gfx90a",
                Some(number) if number.starts_with(['8', '9']) => "gfx900",
                _ => "amdgcn",
            },
            Some(_) => return None,
        }))
    }

    /// The size-and-latency cost.
    pub fn cost(self, shape: &str, release: Release) -> Option<i64> {
        let key = (shape.into(), self, release);
        FOUND.with_borrow_mut(|found| *found.entry(key).or_insert_with(|| self.look_up(shape, release)))
    }

    fn look_up(self, shape: &str, release: Release) -> Option<i64> {
        let ((_, row), column) =
            (sorted::find(TABLE.1, b'\t', shape)?, TABLE.0.iter().position(|heading| *heading == self.0)?);
        let cells = row.split_ascii_whitespace().take(column + 1);
        let cell = cells.filter(|cell| *cell != "=").last()?;
        let changes = cell.split(',').map(|change| change.split_once(':').unwrap_or(("0", change)));
        let in_force = changes.take_while(|(since, _)| since.parse().is_ok_and(|since: Release| since <= release));
        in_force.last()?.1.parse().ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_is_found() {
        assert!(TABLE.1.lines().count() > 1000);
        for row in TABLE.1.lines().filter_map(|line| line.split_once('\t')) {
            assert_eq!(sorted::find(TABLE.1, b'\t', row.0), Some(row));
        }
    }
}

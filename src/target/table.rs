//! The embedded opcode tables, written by `generators/opcodes.py`.
//!
//! A table is text, with tabs between fields:
//!
//! - `release`: its number, its full version, each `processor=column`, and the MIR fields it prints.
//! - `facts`: flags, a latency for each column (`-` with no scheduling model), and for a `/narrow`
//!   variant the operands that select it.
//!   x86 has a variant for each shape of operands with its own latency: `/same` register twice, `/=N` as the last
//!   immediate, `/address-` with a LEA's base, scale, index and offset, and `/load`. `JCC_1/mispredicted` is the penalty.
//! - `history`: an opcode's `facts` line in each release, or `-` where the release lacks it.
//! - `opcodes`: how many bytes the common names take. After it come those and then the rare ones, each list sorted and
//!   each name with its `history` line. Lower-case names are assembly mnemonics.

use std::cell::RefCell;
use std::sync::{LazyLock, OnceLock};

use memchr::memmem;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Flags, sorted};
use crate::model::Release;
use crate::text::Lines;

pub static AMDGPU: LazyLock<Table> = LazyLock::new(|| Table::read(0, include_str!("tables/amdgpu.txt")));
pub static X86_64: LazyLock<Table> = LazyLock::new(|| Table::read(1, include_str!("tables/x86-64.txt")));
pub static AARCH64: LazyLock<Table> = LazyLock::new(|| Table::read(2, include_str!("tables/aarch64.txt")));

const A_NUMBER: &str = "the generator writes a number";

thread_local! {
    /// The names found so far, for each table.
    static FOUND: RefCell<[FxHashMap<&'static str, Opcode>; 3]> = RefCell::default();
}

pub struct Table {
    slot: usize,
    releases: Vec<ReleaseLine>,
    facts: Vec<Row<Box<Facts>>>,
    /// For each history, an index into `facts` for each release.
    histories: Vec<Row<Box<[Option<u16>]>>>,
    /// Most inputs need only the first list, and so never load the other's many pages.
    names: [&'static str; 2],
}

/// A line's fields, and what they say once that has been asked.
type Row<T> = (&'static str, OnceLock<T>);

struct ReleaseLine {
    release: Release,
    processors: &'static str,
    mir_fields: &'static str,
}

/// An opcode's place in its table, good for every release.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Opcode(pub u16);

/// A processor's place in one release's latencies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Processor(usize);

/// An opcode in one release.
#[derive(Debug)]
pub struct Facts {
    pub flags: Flags,
    latencies: Box<[Option<u16>]>,
    condition: &'static str,
}

fn fields<const N: usize>(row: &str) -> [&str; N] {
    let mut fields = row.split('\t');
    [(); N].map(|()| fields.next().unwrap_or(""))
}

fn numbers(text: &str) -> Box<[Option<u16>]> {
    text.split_ascii_whitespace().map(|number| number.parse().ok()).collect()
}

impl Facts {
    fn read(row: &'static str) -> Self {
        let [flags, latencies, condition] = fields(row);
        let flags = flags.split(' ').filter_map(Flags::named).fold(Flags::default(), |all, one| all | one);
        Self { flags, latencies: numbers(latencies), condition }
    }

    /// None on a processor with no scheduling model.
    pub fn latency(&self, processor: Processor) -> Option<u32> {
        self.latencies.get(processor.0).copied().flatten().map(u32::from)
    }

    /// For a `/narrow` variant: the operands that must each reach the value for it to apply.
    pub fn condition(&self) -> Option<(impl Iterator<Item = usize>, u32)> {
        let (operands, least) = self.condition.split_once(">=")?;
        Some((operands.split(',').filter_map(|operand| operand.parse().ok()), least.parse().ok()?))
    }
}

impl Table {
    fn read(slot: usize, text: &'static str) -> Self {
        let (mut releases, mut facts, mut histories) = (Vec::new(), Vec::new(), Vec::new());
        for line in Lines::new(text) {
            match text[line.whole.range()].trim_end_matches('\n').split_once(['\t']) {
                Some(("facts", row)) => facts.push((row, OnceLock::new())),
                Some(("history", row)) => histories.push((row, OnceLock::new())),
                Some(("release", row)) => {
                    let [release, _, processors, mir_fields] = fields(row);
                    releases.push(ReleaseLine { release: release.parse().expect(A_NUMBER), processors, mir_fields });
                }
                Some(("opcodes", common)) => {
                    let names = text[line.whole.end as usize..].split_at(common.parse().expect(A_NUMBER)).into();
                    return Self { slot, releases, facts, histories, names };
                }
                _ => {}
            }
        }
        unreachable!("the generator writes an `opcodes` line")
    }

    pub fn opcode(&self, name: &str) -> Option<Opcode> {
        FOUND.with_borrow_mut(|found| {
            found[self.slot].get(name).copied().or_else(|| {
                let (name, opcode) = self.search(name)?;
                found[self.slot].insert(name, opcode);
                Some(opcode)
            })
        })
    }

    fn search(&self, wanted: &str) -> Option<(&'static str, Opcode)> {
        let (name, history) = self.names.iter().find_map(|names| sorted::find(names, b' ', wanted))?;
        Some((name, Opcode(history.parse().ok()?)))
    }

    fn position(&self, release: Release) -> Option<usize> {
        Some(usize::from(release.checked_sub(self.releases[0].release)?)).filter(|&at| at < self.releases.len())
    }

    /// None where `release` lacks the opcode.
    pub fn facts(&self, opcode: Opcode, release: Release) -> Option<&Facts> {
        let (row, history) = &self.histories[usize::from(opcode.0)];
        let (row, facts) = &self.facts[usize::from(history.get_or_init(|| numbers(row))[self.position(release)?]?)];
        Some(facts.get_or_init(|| Facts::read(row).into()))
    }

    pub fn facts_of(&self, name: &str, release: Release) -> Option<&Facts> {
        self.facts(self.opcode(name)?, release)
    }

    fn processors(&self, release: Release) -> &'static str {
        self.position(release).map_or("", |at| self.releases[at].processors)
    }

    pub fn processor(&self, name: &str, release: Release) -> Option<Processor> {
        if name.contains([' ', '=']) {
            return None;
        }
        let listed = self.processors(release);
        let mut starts =
            memmem::find_iter(listed.as_bytes(), name).filter(|&at| at == 0 || listed[..at].ends_with(' '));
        let column = starts.find_map(|at| listed[at + name.len()..].strip_prefix('='))?;
        column.split_ascii_whitespace().next()?.parse().ok().map(Processor)
    }

    pub fn processor_names(&self, release: Release) -> impl Iterator<Item = &'static str> {
        self.processors(release).split(' ').filter_map(|entry| Some(entry.split_once('=')?.0))
    }

    /// The releases that print exactly these fields, of those that any release prints.
    pub fn releases_printing(&self, has_field: impl Fn(&str) -> bool) -> Option<std::ops::RangeInclusive<Release>> {
        // The releases whose fields are all there, each with their number.
        let (mut present, mut whole) = (FxHashSet::default(), Vec::new());
        for line in &self.releases {
            let printed: Vec<_> = line.mir_fields.split_ascii_whitespace().collect();
            let there: Vec<_> = printed.iter().copied().filter(|field| has_field(field)).collect();
            if there.len() == printed.len() {
                whole.push((line.release, printed.len()));
            }
            present.extend(there);
        }
        let mut matching = whole.into_iter().filter(|&(_, count)| count == present.len()).map(|(release, _)| release);
        matching.next().map(|first| first..=matching.next_back().unwrap_or(first))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_can_be_read_and_each_target_has_its_jump() {
        for (table, jump) in [(&*AMDGPU, "S_BRANCH"), (&*X86_64, "JMP_1"), (&*AARCH64, "B")] {
            for release in table.releases.iter().map(|line| line.release) {
                assert!(
                    (0..table.histories.len() as u16).filter_map(|at| table.facts(Opcode(at), release)).count() > 9
                );
                assert!(table.facts_of(jump, release).unwrap().flags.is_jump(), "{jump} in {release}");
            }
        }
    }

    #[test]
    fn every_name_in_every_table_is_found() {
        for table in [&*AMDGPU, &*X86_64, &*AARCH64] {
            for line in table.names.iter().flat_map(|names| names.lines()) {
                let (name, history) = line.split_once(' ').unwrap();
                assert_eq!(table.search(name), Some((name, Opcode(history.parse().unwrap()))));
            }
            assert_eq!([table.opcode(""), table.opcode("NO_SUCH_OPCODE"), table.opcode("~")], [None; 3]);
        }
    }
}

//! The embedded opcode tables, written by `generate/opcodes.py`.
//!
//! A table is text, with tabs between fields:
//!
//! - `release`: its number, its full version, each `processor=column`, and the MIR fields it prints.
//! - `facts`: flags, a latency for each column (`-` with no scheduling model), and for a `/narrow`
//!   variant the operands that select it.
//! - `history`: an opcode's `facts` line in each release, or `-` where the release lacks it.
//! - After `opcodes`: every name with its `history` line, sorted. Lower-case names are assembly mnemonics.
//!
//! The names are searched in place, so that starting up costs next to nothing.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::Flags;
use crate::model::Release;

pub static AMDGPU: LazyLock<Table> = LazyLock::new(|| Table::read(0, include_str!("tables/amdgpu.txt")));
pub static X86_64: LazyLock<Table> = LazyLock::new(|| Table::read(1, include_str!("tables/x86-64.txt")));
pub static AARCH64: LazyLock<Table> = LazyLock::new(|| Table::read(2, include_str!("tables/aarch64.txt")));

thread_local! {
    /// The names found so far, for each table.
    static FOUND: RefCell<[FxHashMap<&'static str, Opcode>; 3]> = RefCell::default();
}

pub struct Table {
    slot: usize,
    releases: Vec<ReleaseLine>,
    facts: Vec<Facts>,
    /// For each history, an index into `facts` for each release.
    histories: Vec<Option<u16>>,
    names: &'static str,
}

struct ReleaseLine {
    release: Release,
    processors: &'static str,
    mir_fields: &'static str,
}

/// An opcode's place in its table, good for every release.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Opcode(u16);

/// A processor's place in one release's latencies.
#[derive(Clone, Copy, Debug)]
pub struct Processor(usize);

/// An opcode in one release.
#[derive(Debug)]
pub struct Facts {
    pub flags: Flags,
    latencies: Vec<Option<u16>>,
    condition: &'static str,
}

impl Facts {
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
        let (header, names) = text.split_once("\nopcodes\n").expect("the generator writes this line");
        let mut table = Self { slot, releases: Vec::new(), facts: Vec::new(), histories: Vec::new(), names };
        let numbers = |text: &'static str| text.split_ascii_whitespace().map(|number| number.parse().ok());
        for line in header.lines() {
            match line.split('\t').collect::<Vec<_>>()[..] {
                ["release", release, _, processors, mir_fields] => {
                    let release = release.parse().expect("the generator writes a number");
                    table.releases.push(ReleaseLine { release, processors, mir_fields });
                }
                ["facts", flags, latencies, condition] => {
                    let flags = flags.split(' ').filter_map(Flags::named).fold(Flags::default(), |all, one| all | one);
                    table.facts.push(Facts { flags, latencies: numbers(latencies).collect(), condition });
                }
                ["history", facts] => table.histories.extend(numbers(facts)),
                _ => {}
            }
        }
        table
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
        let mut range = self.names;
        while !range.is_empty() {
            let start = range[..range.len() / 2].rfind('\n').map_or(0, |at| at + 1);
            let (line, after) = range[start..].split_once('\n')?;
            let (name, history) = line.split_once(' ')?;
            match name.cmp(wanted) {
                Ordering::Equal => return Some((name, Opcode(history.parse().ok()?))),
                Ordering::Less => range = after,
                Ordering::Greater => range = &range[..start],
            }
        }
        None
    }

    fn position(&self, release: Release) -> Option<usize> {
        Some(usize::from(release.checked_sub(self.releases[0].release)?)).filter(|&at| at < self.releases.len())
    }

    /// None where `release` lacks the opcode.
    pub fn facts(&self, opcode: Opcode, release: Release) -> Option<&Facts> {
        let at = self.histories[usize::from(opcode.0) * self.releases.len() + self.position(release)?]?;
        Some(&self.facts[usize::from(at)])
    }

    pub fn facts_of(&self, name: &str, release: Release) -> Option<&Facts> {
        self.facts(self.opcode(name)?, release)
    }

    fn processors(&self, release: Release) -> impl Iterator<Item = (&'static str, &'static str)> {
        let listed = self.position(release).map_or("", |at| self.releases[at].processors);
        listed.split(' ').filter_map(|entry| entry.split_once('='))
    }

    pub fn processor(&self, name: &str, release: Release) -> Option<Processor> {
        self.processors(release).find(|(known, _)| *known == name)?.1.parse().ok().map(Processor)
    }

    pub fn processor_names(&self, release: Release) -> impl Iterator<Item = &'static str> {
        self.processors(release).map(|(name, _)| name)
    }

    /// The releases that print exactly these fields, of those that any release prints.
    pub fn releases_printing(&self, has_field: impl Fn(&str) -> bool) -> Option<std::ops::RangeInclusive<Release>> {
        let every_field = || self.releases.iter().flat_map(|line| line.mir_fields.split(' '));
        let matches = |line: &&ReleaseLine| {
            let own: Vec<&str> = line.mir_fields.split(' ').collect();
            every_field().all(|field| own.binary_search(&field).is_ok() == has_field(field))
        };
        Some(self.releases.iter().find(matches)?.release..=self.releases.iter().rfind(matches)?.release)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_in_every_table_is_found() {
        for table in [&*AMDGPU, &*X86_64, &*AARCH64] {
            for line in table.names.lines() {
                let (name, history) = line.split_once(' ').unwrap();
                assert_eq!(table.search(name), Some((name, Opcode(history.parse().unwrap()))));
            }
            assert_eq!([table.opcode(""), table.opcode("NO_SUCH_OPCODE"), table.opcode("~")], [None; 3]);
        }
    }
}

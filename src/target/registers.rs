//! Register classes, written by `generators/registers.py`.
//!
//! A table has a section for each set of `releases` with the same classes. Its lines, with tabs between fields:
//!
//! - `indices`: each subregister index as `NAME:OFFSET:SIZE`, in bits.
//! - `group`: a set of indices, by their positions.
//! - `class`: its name, its subclasses, and `PART:GROUP` where that group's subregisters lie in class PART.
//!   Classes are known by their positions, and a larger one comes before its subclasses.
//!
//! In a list of numbers, `3-6` stands for 3, 4, 5 and 6.

use crate::model::Release;

pub const AMDGPU_REGISTERS: &str = include_str!("tables/amdgpu-registers.txt");
pub const X86_64_REGISTERS: &str = include_str!("tables/x86-64-registers.txt");
pub const AARCH64_REGISTERS: &str = include_str!("tables/aarch64-registers.txt");

#[derive(Default)]
pub struct RegisterClasses {
    indices: Vec<&'static str>,
    groups: Vec<&'static str>,
    /// Name, subclasses and parts.
    classes: Vec<[&'static str; 3]>,
}

fn numbers(list: &str) -> impl Iterator<Item = usize> {
    let range = |run: &str| {
        let (first, last) = run.split_once('-').unwrap_or((run, run));
        Some(first.parse().ok()?..=last.parse().ok()?)
    };
    list.split(' ').filter_map(range).flatten()
}

impl RegisterClasses {
    pub fn read(table: &'static str, release: Release) -> Self {
        let covers = |section: &&str| {
            section.lines().next().is_some_and(|heading| numbers(heading).any(|listed| listed == usize::from(release)))
        };
        let mut read = Self::default();
        for line in table.split("\nreleases\t").skip(1).find(covers).unwrap_or("").lines() {
            match line.split('\t').collect::<Vec<_>>()[..] {
                ["indices", list] => read.indices = list.split(' ').collect(),
                ["group", list] => read.groups.push(list),
                ["class", name, subclasses, parts] => read.classes.push([name, subclasses, parts]),
                _ => {}
            }
        }
        read
    }

    fn subclasses(&self, class: &str) -> Vec<usize> {
        self.classes.iter().find(|row| row[0] == class).map_or(Vec::new(), |row| numbers(row[1]).collect())
    }

    /// The largest class that lies in both.
    pub fn common(&self, one: &str, other: &str) -> Option<&'static str> {
        let theirs = self.subclasses(other);
        self.subclasses(one).into_iter().find(|class| theirs.contains(class)).map(|class| self.classes[class][0])
    }

    /// The largest subclass of `whole` whose subregister `index` always lies in `part`.
    pub fn with_part(&self, whole: &str, index: &str, part: &str) -> Option<&'static str> {
        let (index, fitting) = (self.index(index)?.0, self.subclasses(part));
        let fits = |entry: &str| {
            let (part, group) = entry.split_once(':')?;
            Some(
                fitting.contains(&part.parse().ok()?)
                    && numbers(self.groups.get(group.parse::<usize>().ok()?)?).any(|member| member == index),
            )
        };
        let mut candidates = self.subclasses(whole).into_iter().map(|class| self.classes[class]);
        candidates.find(|class| class[2].split(' ').any(|entry| fits(entry) == Some(true))).map(|class| class[0])
    }

    /// Its position, offset and size.
    fn index(&self, name: &str) -> Option<(usize, u32, u32)> {
        self.indices.iter().enumerate().find_map(|(at, entry)| {
            let (offset, size) = entry.strip_prefix(name)?.strip_prefix(':')?.split_once(':')?;
            Some((at, offset.parse().ok()?, size.parse().ok()?))
        })
    }

    /// The index of subregister `inner` of subregister `outer`.
    pub fn compose<'n>(&self, outer: &str, inner: &'n str) -> Option<&'n str> {
        let ((_, base, _), (_, offset, size)) = (self.index(outer)?, self.index(inner)?);
        let place = format!(":{}:{size}", base + offset);
        if base == 0 { Some(inner) } else { self.indices.iter().find_map(|entry| entry.strip_suffix(&place)) }
    }
}

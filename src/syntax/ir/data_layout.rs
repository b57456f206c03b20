//! What a module's `target datalayout` says.

/// The entries of a data layout: each one's letter and number, and the first two numbers after its colon.
#[derive(Default)]
pub(super) struct DataLayout(Vec<Entry>);

type Entry = ((u8, u64), [Option<u64>; 2]);

impl DataLayout {
    pub fn read(text: &str) -> Self {
        let entry = |part: &str| {
            let (name, numbers) = part.split_once(':')?;
            let number = if name == "p" { 0 } else { name.get(1..)?.parse().ok()? };
            let mut numbers = numbers.split(':').filter_map(|number| number.parse().ok());
            Some(((name.as_bytes()[0], number), [numbers.next(), numbers.next()]))
        };
        Self(text.split('-').filter_map(entry).collect())
    }

    pub fn of(&self, letter: u8, number: u64) -> [Option<u64>; 2] {
        self.0.iter().find(|entry| entry.0 == (letter, number)).map_or([None; 2], |entry| entry.1)
    }
}

//! Tables that are searched in place, so that starting up costs next to nothing.

use std::cmp::Ordering;

use memchr::{memchr, memrchr};

/// The key and the rest of the line of `table` whose key is `wanted`. Its lines are sorted by their keys.
pub fn find(mut table: &'static str, separator: u8, wanted: &str) -> Option<(&'static str, &'static str)> {
    while !table.is_empty() {
        let bytes = table.as_bytes();
        let start = memrchr(b'\n', &bytes[..bytes.len() / 2]).map_or(0, |at| at + 1);
        let (middle, end) = (start + memchr(separator, &bytes[start..])?, start + memchr(b'\n', &bytes[start..])?);
        match table[start..middle].cmp(wanted) {
            Ordering::Equal => return Some((&table[start..middle], &table[middle + 1..end])),
            Ordering::Less => table = &table[end + 1..],
            Ordering::Greater => table = &table[..start],
        }
    }
    None
}

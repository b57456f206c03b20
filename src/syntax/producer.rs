//! Which releases could have written a module.

use std::ops::RangeInclusive;

use memchr::memmem;

use super::debug_info::leading_number;
use crate::model::{NEWEST_RELEASE, OLDEST_RELEASE, Release};
use crate::text::Span;

pub type Releases = RangeInclusive<Release>;

pub const ANY_RELEASE: Releases = OLDEST_RELEASE..=NEWEST_RELEASE;

/// Parts of AMDGPU's data layout, with the releases that write them. The first that is there decides.
const AMDGPU_LAYOUTS: [(&str, Releases); 6] = [
    ("e-m:e-", 22..=NEWEST_RELEASE),
    ("p8:128:128:128:48", 21..=21),
    ("-ni:7:8:9", 18..=20),
    ("-ni:7:8", 17..=17),
    ("-A5-G1", 12..=16),
    ("-A5", 9..=11),
];

pub fn by_data_layout(layout: &str) -> Releases {
    let known = AMDGPU_LAYOUTS.into_iter().find(|(part, _)| layout.contains("-A5") && layout.contains(part));
    known.map_or(ANY_RELEASE, |(_, releases)| releases)
}

/// The first rustc 1.N of each LLVM release from 9 on, as its makers build it.
const FIRST_RUSTC: [u32; 14] = [38, 44, 47, 52, 56, 60, 65, 70, 73, 78, 82, 87, 91, 95];

/// The last rustc that is known to use the newest release.
const LAST_KNOWN_RUSTC: u32 = 95;

fn release_of_rustc(minor: u32) -> Option<u32> {
    if minor > LAST_KNOWN_RUSTC {
        return None;
    }
    Some(8 + FIRST_RUSTC.partition_point(|&first| first <= minor) as u32)
}

/// From the compiler's own signature, which is looked for outside `code`; or else from the syntax and the data layout.
pub fn of_ir(text: &str, code: Span, layout: &str) -> Releases {
    let after = |marker: &str| {
        let found = [&text[..code.start as usize], &text[code.end as usize..]]
            .into_iter()
            .find_map(|part| Some(&part[memmem::find(part.as_bytes(), marker.as_bytes())? + marker.len()..]));
        leading_number(found?)
    };
    let signed = match after("clang version ") {
        // Apple numbers its clang on its own.
        Some(release) if after("Apple clang version ").is_none() => Some(release),
        _ => after("rustc version 1.").and_then(release_of_rustc),
    };
    let signs = [("captures(", 21), ("#dbg_", 19), (" memory(", 16), ("ptr %", 15)];
    let head = text.as_bytes();
    let oldest = signs
        .iter()
        .find(|(sign, _)| memmem::find(head, sign.as_bytes()).is_some())
        .map_or(OLDEST_RELEASE, |sign| sign.1);
    // Hand-written files copy their layout from anywhere, and a signature outlives later runs of opt.
    let possible = oldest.max(*by_data_layout(layout).start())..=NEWEST_RELEASE;
    let signed = signed.and_then(|release| release.try_into().ok()).filter(|release| possible.contains(release));
    signed.map_or(possible, |release| release..=release)
}

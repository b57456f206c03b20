//! Which releases could have written a module.

use std::ops::RangeInclusive;

use crate::model::{NEWEST_RELEASE, OLDEST_RELEASE, Release};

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

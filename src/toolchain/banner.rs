//! Which LLVM is inside a program, by what it prints for `--version`.

use crate::model::Release;
use crate::syntax::debug_info::leading_number;

/// Apple and Intel number their compilers on their own. Each row is the first of their versions on an LLVM release.
const APPLE: [([u32; 3], Release); 12] = [
    ([0, 0, 0], 8),
    ([11, 0, 3], 9),
    ([12, 0, 0], 10),
    ([12, 0, 5], 11),
    ([13, 0, 0], 12),
    ([13, 1, 0], 13),
    ([14, 0, 0], 14),
    ([14, 0, 3], 15),
    ([15, 0, 0], 16),
    ([16, 0, 0], 17),
    ([17, 0, 0], 19),
    ([21, 0, 0], 21),
];

const INTEL: [([u32; 3], Release); 10] = [
    ([0, 0, 0], 12),
    ([2021, 3, 0], 13),
    ([2022, 0, 0], 14),
    ([2022, 2, 0], 15),
    ([2023, 0, 0], 16),
    ([2023, 2, 0], 17),
    ([2024, 1, 0], 18),
    ([2024, 2, 0], 19),
    ([2025, 1, 0], 20),
    ([2025, 2, 0], 21),
];

/// These ship a fork, or a snapshot from between two releases.
const VENDORS: [&str; 8] = ["AMD", "Android", "Apple", "Intel", "Arm", "IBM", "Fuchsia", "Espressif"];

#[derive(Debug, PartialEq)]
pub struct Banner {
    /// "22.1.8", "20.0.0git", "15.0.0 (Apple)"
    pub version: String,
    pub major: Release,
}

fn word_after<'b>(banner: &'b str, marks: &[&str]) -> Option<&'b str> {
    let word = |mark: &&str| banner.split_once(mark)?.1.split([' ', '\n', '\r', ')']).next();
    marks.iter().filter_map(word).find(|word| leading_number(word).is_some())
}

fn release_in(table: &[([u32; 3], Release)], version: &str) -> Option<Release> {
    let mut parts = version.split('.').map(leading_number);
    let numbers = [(); 3].map(|()| parts.next().flatten().unwrap_or(0));
    table.iter().rev().find(|(first, _)| *first <= numbers).map(|(_, release)| *release)
}

impl Banner {
    pub fn read(banner: &str) -> Option<Self> {
        let is_named = |vendor: &&str| banner.lines().take(2).any(|line| line.trim_start().starts_with(vendor));
        let vendor = VENDORS.into_iter().find(is_named);
        let of_llvm = word_after(banner, &["based on LLVM ", "clang version ", "LLVM version "]);
        let (version, major) = match (vendor, of_llvm) {
            (Some("Apple"), Some(version)) => (version, release_in(&APPLE, version)?),
            (_, Some(version)) => (version, leading_number(version)?.try_into().ok()?),
            (Some("Intel"), None) => {
                let version = word_after(banner, &["Compiler ", "Version "])?;
                (version, release_in(&INTEL, version)?)
            }
            _ => return None,
        };
        Some(Self { version: vendor.map_or(version.into(), |vendor| format!("{version} ({vendor})")), major })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_vendors_banner_gives_the_llvm_inside() {
        for (banner, version, major) in [
            ("Debian clang version 22.1.8 (1~deb12u1)\nTarget: x86_64", "22.1.8", 22),
            ("LLVM (http://llvm.org/):\n  LLVM version 9.0.1\n", "9.0.1", 9),
            ("Apple clang version 15.0.0 (clang-1500.3.9.4)", "15.0.0 (Apple)", 16),
            ("Apple clang version 14.0.3 (clang-1403.0.22.14.1)", "14.0.3 (Apple)", 15),
            ("Apple LLVM version 17.0.0\n  Optimized build.", "17.0.0 (Apple)", 19),
            ("Android (12027248, +pgo, based on r522817) clang version 18.0.1 (x)", "18.0.1 (Android)", 18),
            ("Intel(R) oneAPI DPC++/C++ Compiler 2024.2.1 (2024.2.1.20240711)", "2024.2.1 (Intel)", 19),
            ("Arm C/C++/Fortran Compiler version 23.10 (build number 32) (based on LLVM 17.0.0)", "17.0.0 (Arm)", 17),
            ("AMD clang version 19.0.0git (roc-6.4.0)", "19.0.0git (AMD)", 19),
        ] {
            assert_eq!(Banner::read(banner), Some(Banner { version: version.into(), major }));
        }
        assert_eq!(Banner::read("gcc version 12.2.0"), None);
    }
}

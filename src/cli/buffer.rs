//! Memory for a whole input.
//!
//! Faulting in small pages takes longer than judging the code in them, so a large file goes into huge ones.
//! The file itself is not mapped: a compiler that rewrote it would then crash this program.

use std::io::{self, Read};

use bytes::Bytes;
use memmap2::MmapMut;

use crate::text::MAX_FILE_BYTES;

const HUGE_PAGE: usize = 2 << 20;

/// Fewer bytes than this do not pay for clearing a huge page.
const WORTH_A_HUGE_PAGE: usize = HUGE_PAGE / 4;

/// All that `reader` holds, which is likely to be `expected` bytes.
pub fn fill(mut reader: impl Read, expected: u64) -> io::Result<Bytes> {
    let too_large = || io::Error::other(format!("it is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20));
    let room = Some(expected).filter(|&size| size <= MAX_FILE_BYTES).ok_or_else(too_large)? as usize + 1;
    let mut bytes = Vec::new();
    if room >= WORTH_A_HUGE_PAGE {
        let start = into_huge_pages(&mut reader, room)?;
        if start.len() < room {
            return Ok(start);
        }
        bytes = start.into();
    }
    bytes.try_reserve_exact(room)?;
    reader.take(MAX_FILE_BYTES + 1 - bytes.len() as u64).read_to_end(&mut bytes)?;
    Some(bytes).filter(|bytes| bytes.len() as u64 <= MAX_FILE_BYTES).map(Bytes::from).ok_or_else(too_large)
}

/// At most `room` bytes.
fn into_huge_pages(reader: &mut impl Read, room: usize) -> io::Result<Bytes> {
    let mut pages = MmapMut::map_anon(room + 2 * HUGE_PAGE)?;
    let start = pages.as_ptr().align_offset(HUGE_PAGE);
    // A kernel that has no huge pages refuses, and is only slower.
    #[cfg(target_os = "linux")]
    let _ = pages.advise_range(memmap2::Advice::HugePage, start, room + HUGE_PAGE - WORTH_A_HUGE_PAGE);
    let mut end = start;
    while end < start + room {
        match reader.read(&mut pages[end..start + room]) {
            Ok(0) => break,
            Ok(count) => end += count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(Bytes::from_owner(pages).slice(start..end))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_read_whole_though_its_size_has_changed() {
        let file: Vec<u8> = (0..HUGE_PAGE + 5).map(|at| (at % 251) as u8).collect();
        for expected in [0, WORTH_A_HUGE_PAGE, file.len() - 1, file.len(), 2 * file.len()] {
            assert!(fill(file[..9].chain(&file[9..]), expected as u64).unwrap() == file, "{expected}");
        }
    }
}

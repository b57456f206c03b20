//! Memory for a whole input.
//!
//! Faulting in small pages takes longer than judging the code in them, so a large file goes into huge ones.
//! The file itself is not mapped: a compiler that rewrote it would then crash this program.

use std::fs::File;
use std::io::{self, Read};

use bytes::Bytes;

use crate::text::MAX_FILE_BYTES;

const HUGE_PAGE: usize = 2 << 20;

/// Fewer bytes than this do not pay for clearing a huge page.
const WORTH_A_HUGE_PAGE: usize = HUGE_PAGE / 4;

fn too_large() -> io::Error {
    io::Error::other(format!("it is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20))
}

pub fn from_stream(reader: impl Read, expected: usize) -> io::Result<Bytes> {
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(expected + 1)?;
    reader.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    Some(bytes).filter(|bytes| bytes.len() as u64 <= MAX_FILE_BYTES).map(Bytes::from).ok_or_else(too_large)
}

/// All that `file` holds, which was `size` bytes a moment ago.
pub fn from_file(file: &File, size: u64) -> io::Result<Bytes> {
    let size = Some(size).filter(|&size| size <= MAX_FILE_BYTES).ok_or_else(too_large)? as usize;
    #[cfg(target_os = "linux")]
    if let Some(bytes) = into_huge_pages(file, size) {
        return Ok(bytes);
    }
    from_stream(file, size)
}

/// None if that does not pay, or fails, or the file no longer has this size.
#[cfg(target_os = "linux")]
fn into_huge_pages(file: &File, size: usize) -> Option<Bytes> {
    use std::os::unix::fs::FileExt;

    use memmap2::{Advice, MmapMut};
    use rayon::prelude::*;

    let mut pages = (size >= WORTH_A_HUGE_PAGE).then(|| MmapMut::map_anon(size + 2 * HUGE_PAGE))?.ok()?;
    let start = pages.as_ptr().align_offset(HUGE_PAGE);
    // A kernel that has no huge pages refuses, and is only slower.
    let _ = pages.advise_range(Advice::HugePage, start, size + HUGE_PAGE - WORTH_A_HUGE_PAGE);
    let parts = pages[start..start + size].par_chunks_mut(HUGE_PAGE).enumerate();
    parts.try_for_each(|(at, part)| file.read_exact_at(part, (at * HUGE_PAGE) as u64)).ok()?;
    (file.read_at(&mut [0], size as u64).ok()? == 0).then(|| Bytes::from_owner(pages).slice(start..start + size))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_read_whole_though_its_size_has_changed() {
        let (bytes, path) = (
            (0..HUGE_PAGE + 5).map(|at| (at % 251) as u8).collect::<Vec<_>>(),
            tempfile::NamedTempFile::new().unwrap(),
        );
        std::fs::write(&path, &bytes).unwrap();
        for size in [0, WORTH_A_HUGE_PAGE, bytes.len() - 1, bytes.len(), 2 * bytes.len()] {
            assert!(from_file(&File::open(&path).unwrap(), size as u64).unwrap() == bytes, "{size}");
        }
    }
}

//! Memory for a whole input.
//!
//! Faulting in small pages takes longer than judging the code in them, so a large file goes into huge ones.
//! The file itself is not mapped: a compiler that rewrote it would then crash this program.

use std::fs::File;
use std::io::{self, Read};

use crate::text::{Contents, MAX_FILE_BYTES};

const HUGE_PAGE: usize = 2 << 20;

/// Fewer bytes than this do not pay for clearing a huge page.
const WORTH_A_HUGE_PAGE: usize = HUGE_PAGE / 4;

/// So many bytes are still in the processor's cache when they have been read.
const PIECE: usize = 256 << 10;

fn too_large() -> io::Error {
    io::Error::other(format!("it is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20))
}

pub fn from_stream(reader: impl Read, expected: usize) -> io::Result<Contents> {
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(expected + 1)?;
    reader.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    Some(bytes).filter(|bytes| bytes.len() as u64 <= MAX_FILE_BYTES).map(Contents::from).ok_or_else(too_large)
}

/// All that `file` holds, which was `size` bytes a moment ago.
pub fn from_file(file: &File, size: u64) -> io::Result<Contents> {
    let size = Some(size).filter(|&size| size <= MAX_FILE_BYTES).ok_or_else(too_large)? as usize;
    #[cfg(target_os = "linux")]
    if let Some(bytes) = into_huge_pages(file, size) {
        return Ok(bytes);
    }
    from_stream(file, size)
}

/// None if that does not pay, or fails, or the file no longer has this size.
#[cfg(target_os = "linux")]
fn into_huge_pages(file: &File, size: usize) -> Option<Contents> {
    use std::os::unix::fs::FileExt;

    use bytes::Bytes;
    use memmap2::{Advice, MmapMut};
    use rayon::prelude::*;

    let mut pages = (size >= WORTH_A_HUGE_PAGE).then(|| MmapMut::map_anon(size + 2 * HUGE_PAGE))?.ok()?;
    let start = pages.as_ptr().align_offset(HUGE_PAGE);
    // A kernel that has no huge pages refuses, and is only slower.
    let _ = pages.advise_range(Advice::HugePage, start, size + HUGE_PAGE - WORTH_A_HUGE_PAGE);
    // Each thread has whole huge pages, so that none waits while another's is cleared.
    let fill = |(page, bytes): (usize, &mut [u8])| {
        // A page fault inside a read would hold up the other threads' calls to mmap.
        bytes[0] = 1;
        let mut pieces = bytes.chunks_mut(PIECE).zip((page * HUGE_PAGE..).step_by(PIECE));
        pieces.try_fold(true, |was_plain, (piece, at)| {
            file.read_exact_at(piece, at as u64).ok().map(|()| was_plain && is_plain(piece))
        })
    };
    let parts = pages[start..start + size].par_chunks_mut(HUGE_PAGE).enumerate();
    let are_plain = parts.map(fill).try_reduce(|| true, |one, other| Some(one && other))?;
    let bytes = Bytes::from_owner(pages).slice(start..start + size);
    (file.read_at(&mut [0], size as u64).ok()? == 0).then(|| match are_plain {
        // SAFETY: every byte has been seen to be ASCII, and the pages are this process's own.
        true => Contents::Plain(unsafe { bytestring::ByteString::from_bytes_unchecked(bytes) }),
        false => Contents::Unchecked(bytes),
    })
}

/// ASCII with no NUL.
#[cfg(target_os = "linux")]
fn is_plain(bytes: &[u8]) -> bool {
    // With no early exit, this is vectorised.
    bytes.iter().fold(0, |seen, &byte| seen | byte | byte.wrapping_sub(1)).is_ascii()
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
            assert!(from_file(&File::open(&path).unwrap(), size as u64).unwrap()[..] == bytes, "{size}");
        }
    }

    #[test]
    fn one_odd_byte_anywhere_in_a_large_file_is_noticed() {
        let (file, size) = (tempfile::NamedTempFile::new().unwrap(), HUGE_PAGE + PIECE + 5);
        for at in [0, PIECE - 1, PIECE, HUGE_PAGE - 1, HUGE_PAGE, size - 1] {
            for (byte, expected) in [(0, None), (0x7f, Some('\x7f')), (0x80, Some('\u{80}')), (0xe9, Some('é'))] {
                let mut bytes = vec![b'\n'; size];
                bytes[at] = byte;
                std::fs::write(&file, bytes).unwrap();
                let source = crate::text::Source::decode("a", from_file(&file.reopen().unwrap(), size as u64).unwrap());
                assert_eq!(source.ok().and_then(|source| source.text()[at..].chars().next()), expected, "{at}");
            }
        }
    }
}

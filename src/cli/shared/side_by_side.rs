//! Working on many files at once, one for each core, with a bar that shows how far that has come.

use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::output;

/// In the order of `files`. Rayon's own loops would start a further file whenever one waits, and so hold more of them
/// in memory than there are cores.
pub fn side_by_side<F: Sync, T: Send + Sync>(files: &[F], work: impl Fn(&F) -> T + Sync) -> Vec<T> {
    let bar = output::progress_bar("[{bar:24}] {pos} of {len} compiled; Ctrl-C cancels", files.len());
    let next = AtomicUsize::new(0);
    let results: Vec<_> = files.iter().map(|_| OnceLock::new()).collect();
    let take_files = || {
        loop {
            let at = next.fetch_add(1, Relaxed);
            let Some(file) = files.get(at) else { return };
            results[at].get_or_init(|| work(file));
            bar.inc(1);
        }
    };
    std::thread::scope(|scope| {
        for _ in 0..rayon::current_num_threads().min(files.len()) {
            scope.spawn(take_files);
        }
    });
    results.into_iter().filter_map(OnceLock::into_inner).collect()
}

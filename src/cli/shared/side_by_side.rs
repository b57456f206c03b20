//! Working on many files at once, one for each core, with a bar that shows how far that has come.

use std::io::IsTerminal;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc;

use super::output;
use crate::driver::CompileJob;

const BAR_COLUMNS: usize = 24;

/// In the order of `jobs`. Rayon's own loops would start a further file whenever one waits, and so hold more of them
/// in memory than there are cores.
pub fn side_by_side<T: Send>(jobs: &[CompileJob], work: impl Fn(&CompileJob) -> T + Sync) -> Vec<T> {
    let next = AtomicUsize::new(0);
    let (finished, results) = mpsc::channel();
    let shows_progress = std::io::stderr().is_terminal();
    let mut done = Vec::new();
    std::thread::scope(|scope| {
        for finished in vec![finished; rayon::current_num_threads().min(jobs.len())] {
            let (next, work) = (&next, &work);
            scope.spawn(move || {
                let mine = std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|&at| at < jobs.len());
                mine.map(|at| (at, work(&jobs[at]))).try_for_each(|result| finished.send(result).map_err(drop))
            });
        }
        loop {
            let filled = BAR_COLUMNS * done.len() / jobs.len().max(1);
            if shows_progress {
                let bar = "#".repeat(filled) + &"-".repeat(BAR_COLUMNS - filled);
                output::progress(&format!("[{bar}] {} of {} compiled; Ctrl-C cancels", done.len(), jobs.len()));
            }
            let Ok(result) = results.recv() else { break };
            done.push(result);
        }
    });
    if shows_progress {
        output::progress("");
    }
    done.sort_by_key(|(at, _)| *at);
    done.into_iter().map(|(_, result)| result).collect()
}

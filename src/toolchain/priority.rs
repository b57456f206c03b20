//! Letting a key's work go before that of the threads and compilers behind the screen.

/// Enough for the screen to get most of a core that it shares, while a compile still gets on beside a busy build.
#[cfg(target_os = "linux")]
const NICENESS: i32 = 7;

/// Lowers the priority of this thread, and of the threads and processes that it starts.
/// Only Linux keeps a priority for each thread; elsewhere it would lower the screen's too.
pub fn give_way() {
    // Where the system refuses, the work is done all the same.
    #[cfg(target_os = "linux")]
    let _ = rustix::process::nice(NICENESS);
}

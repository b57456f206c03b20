//! Lets a signal wait until children are killed and temporary files removed.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, LazyLock, Mutex};

use signal_hook::consts::{SIGHUP, SIGTSTP, TERM_SIGNALS};

struct Watch {
    /// While set, a signal ends the process at once.
    idle: Arc<AtomicBool>,
    received: Arc<AtomicUsize>,
    holders: Mutex<usize>,
}

static WATCH: LazyLock<Watch> = LazyLock::new(|| {
    let watch = Watch { idle: Arc::new(true.into()), received: Arc::default(), holders: Mutex::new(0) };
    for &signal in &Interruptible::signals() {
        // Without a handler the signal still ends the process, only less tidily.
        let _ = signal_hook::flag::register_conditional_default(signal, watch.idle.clone());
        let _ = signal_hook::flag::register_usize(signal, watch.received.clone(), signal as usize);
    }
    watch
});

/// While one lives, a signal that would end the process cancels its children instead. The last one
/// to be dropped lets the signal take its course.
pub struct Interruptible(());

impl Interruptible {
    pub fn hold() -> Self {
        let mut holders = WATCH.holders.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        *holders += 1;
        WATCH.idle.store(false, SeqCst);
        Self(())
    }

    /// The signals that ask a process to end.
    pub fn signals() -> Vec<i32> {
        [TERM_SIGNALS, &[SIGHUP]].concat()
    }

    pub(super) fn received() -> Option<i32> {
        Some(WATCH.received.load(SeqCst) as i32).filter(|&signal| signal != 0)
    }
}

impl Drop for Interruptible {
    fn drop(&mut self) {
        let mut holders = WATCH.holders.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        *holders -= 1;
        if *holders == 0 {
            WATCH.idle.store(true, SeqCst);
            if let Some(signal) = Self::received() {
                let _ = signal_hook::low_level::emulate_default_handler(signal);
            }
        }
    }
}

/// Calls `heard` from another thread for each signal: with true if it asks us to end, false to suspend.
pub fn on_signal(heard: impl Fn(bool) + Send + 'static) {
    if let Ok(mut signals) = signal_hook::iterator::Signals::new([Interruptible::signals(), vec![SIGTSTP]].concat()) {
        std::thread::spawn(move || signals.forever().for_each(|signal| heard(signal != SIGTSTP)));
    }
}

/// Stops the process until the shell continues it.
pub fn suspend() {
    // Where it cannot be stopped, it just carries on.
    let _ = signal_hook::low_level::emulate_default_handler(SIGTSTP);
}

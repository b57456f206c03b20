//! One kind of work behind the screen, done on other threads so that keys never wait.

use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;

use crate::text::Diagnostic;
use crate::toolchain::{Cancel, give_way};

pub type Reply<T> = Arc<dyn Fn(Result<T, Diagnostic>) + Send + Sync>;

/// Starting it again cancels what it was doing.
#[derive(Default)]
pub struct Worker {
    cancel: Cancel,
    threads: Vec<JoinHandle<()>>,
    /// How many threads share the work. 0 stands for one on each core.
    pool_size: usize,
}

impl Worker {
    /// For work that keeps its threads busy between keys. A key that found no core free would wait for the
    /// scheduler's next tick, which can be a quarter of a frame away.
    pub fn sparing_a_core() -> Self {
        let cores = rayon::current_num_threads();
        Self { cancel: Cancel::default(), threads: Vec::new(), pool_size: (cores - 1).max(1) }
    }

    /// `work` starts after `pause`, so that a key that is held down does not start a compiler at each repeat.
    pub fn start<T: Send + 'static>(
        &mut self,
        pause: Duration,
        tell: &Reply<T>,
        work: impl FnOnce(&Cancel) -> Result<T, Diagnostic> + Send + 'static,
    ) {
        self.stop();
        let cancel = self.cancel.clone();
        let tell = tell.clone();
        let pool_size = self.pool_size;
        self.threads.retain(|thread| !thread.is_finished());
        self.threads.push(std::thread::spawn(move || {
            if !wait(pause, &cancel) {
                return;
            }
            give_way();
            // In the shared pool, a thread that waits for a compiler would hold up the work of a key.
            let done = match rayon::ThreadPoolBuilder::new().num_threads(pool_size).build() {
                Ok(pool) => pool.install(|| work(&cancel)),
                Err(error) => Err(Diagnostic::plain(format!("cannot start a thread: {error}"))),
            };
            if !cancel.is_cancelled() {
                tell(done);
            }
        }));
    }

    pub fn stop(&mut self) {
        std::mem::take(&mut self.cancel).cancel();
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.stop();
        // A panic there has been reported already.
        self.threads.drain(..).for_each(|thread| drop(thread.join()));
    }
}

/// False if it was cancelled meanwhile.
fn wait(pause: Duration, cancel: &Cancel) -> bool {
    const SLICE: Duration = Duration::from_millis(10);
    for _ in 0..pause.as_millis() / SLICE.as_millis() {
        if cancel.is_cancelled() {
            return false;
        }
        std::thread::sleep(SLICE);
    }
    true
}

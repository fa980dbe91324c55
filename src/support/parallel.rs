//! Runs one job for each of many items on several threads.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// Deeply nested source needs a deep stack. Only the part that is used costs memory.
const STACK_BYTES: usize = 64 << 20;

/// Applies `job` to each item on up to `jobs` threads, and returns the results in the items' order.
///
/// Jobs are long and uneven, so a thread takes the next item only when it has finished its last.
/// If no thread can be started, the caller's thread does all the work.
pub fn map<'a, T: Sync, R: Send + Sync>(
    jobs: usize,
    items: &'a [T],
    job: impl Fn(&'a T) -> R + Sync,
) -> Vec<R> {
    let results: Vec<OnceLock<R>> = items.iter().map(|_| OnceLock::new()).collect();
    let next_index = AtomicUsize::new(0);
    let worker = || {
        loop {
            let index = next_index.fetch_add(1, Ordering::Relaxed);
            let Some(item) = items.get(index) else { break };
            results[index].get_or_init(|| job(item));
        }
    };
    thread::scope(|scope| {
        let mut any_started = false;
        for _ in 0..jobs.min(items.len()) {
            let builder = thread::Builder::new().stack_size(STACK_BYTES);
            any_started |= builder.spawn_scoped(scope, worker).is_ok();
        }
        if !any_started {
            worker();
        }
    });
    results
        .into_iter()
        .filter_map(OnceLock::into_inner)
        .collect()
}

/// Returns the number of cores that this process may use.
pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

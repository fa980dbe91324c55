//! Doing one job for many items on several cores.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Reading deeply nested source takes a deep stack. Only what is used is ever touched.
const STACK_BYTES: usize = 64 << 20;

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Applies `job` to each item on up to `jobs` threads, keeping the items' order.
pub fn map<'a, T: Sync, R: Send + Sync>(
    jobs: usize,
    items: &'a [T],
    job: impl Fn(&'a T) -> R + Sync,
) -> Vec<R> {
    let results: Vec<OnceLock<R>> = items.iter().map(|_| OnceLock::new()).collect();
    let next = AtomicUsize::new(0);
    let work = || {
        while let Some((item, slot)) = Some(next.fetch_add(1, Ordering::Relaxed))
            .and_then(|index| items.get(index).zip(results.get(index)))
        {
            slot.get_or_init(|| job(item));
        }
    };
    std::thread::scope(|scope| {
        let started = (0..jobs.min(items.len())).filter(|_| {
            std::thread::Builder::new()
                .stack_size(STACK_BYTES)
                .spawn_scoped(scope, work)
                .is_ok()
        });
        if started.count() == 0 {
            work();
        }
    });
    results
        .into_iter()
        .filter_map(OnceLock::into_inner)
        .collect()
}

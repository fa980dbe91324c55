//! Grades many submissions on all cores.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::Lab;
use super::bench::Bench;
use super::grade::{grade, ungraded};
use crate::error::Fault;
use crate::intake::Submission;
use crate::intake::class::Student;
use crate::results::Graded;
use crate::rubric::Rubric;

/// Reading deeply nested source takes a deep stack. Only what is used is ever touched.
const STACK_BYTES: usize = 64 << 20;

pub struct Work<'a> {
    pub rubric: &'a Rubric,
    /// What kept the rubric from being prepared, if anything did.
    pub fault: Option<&'a Fault>,
    pub student: &'a Student,
}

/// Returns the results in the order of `work`, and announces each as it is done.
pub fn grade_all(lab: &Lab, work: &[Work<'_>], done: &(dyn Fn(&Graded) + Sync)) -> Vec<Graded> {
    in_parallel(lab.settings.jobs, work, |work| {
        let mut graded = catch_unwind(AssertUnwindSafe(|| grade_one(lab, work))).unwrap_or_else(|panic| {
            let said =
                panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            ungraded(work.rubric, format!("the grader has a bug: {}", said.unwrap_or("it panicked")), false)
        });
        graded.sheet.student.clone_from(&work.student.key);
        done(&graded);
        graded
    })
}

fn grade_one(lab: &Lab, work: &Work<'_>) -> Graded {
    match (work.fault, Submission::read(&work.student.origin, work.rubric)) {
        (Some(fault), _) => ungraded(work.rubric, fault.0.clone(), false),
        (_, Err(refusal)) => ungraded(work.rubric, refusal.0, true),
        (None, Ok(submission)) => grade(&mut Bench::new(lab), work.rubric, &submission),
    }
}

/// Applies `job` to each item on up to `jobs` threads, keeping the items' order.
pub fn in_parallel<'a, T: Sync, R: Send + Sync>(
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
            std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work).is_ok()
        });
        if started.count() == 0 {
            work();
        }
    });
    results.into_iter().filter_map(OnceLock::into_inner).collect()
}

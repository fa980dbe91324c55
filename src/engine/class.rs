//! Grades many submissions on all cores.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::GradingContext;
use super::grade::{grade, ungraded};
use super::runner::SubmissionRunner;
use crate::model::results::Graded;
use crate::rubric::Rubric;
use crate::submission::intake::Submission;
use crate::submission::intake::class::Student;
use crate::support::error::Fault;
use crate::support::parallel;

pub struct Work<'a> {
    pub rubric: &'a Rubric,
    /// What kept the rubric from being prepared, if anything did.
    pub fault: Option<&'a Fault>,
    pub student: &'a Student,
}

/// Returns the results in the order of `work`, and announces each as it is done.
pub fn grade_all(
    context: &GradingContext,
    work: &[Work<'_>],
    done: &(dyn Fn(&Graded) + Sync),
) -> Vec<Graded> {
    let has_spare_core = work.len() < context.jobs() && !context.machine.process_per_case;
    parallel::map(context.jobs(), work, |work| {
        let mut graded = catch_unwind(AssertUnwindSafe(|| {
            grade_one(context, work, has_spare_core)
        }))
        .unwrap_or_else(|panic| {
            let said = panic
                .downcast_ref::<String>()
                .map(String::as_str)
                .or(panic.downcast_ref::<&str>().copied());
            ungraded(
                work.rubric,
                format!("the grader has a bug: {}", said.unwrap_or("it panicked")),
                false,
            )
        });
        let (sheet, student) = (&mut graded.sheet, work.student.clone());
        (sheet.student, sheet.name, sheet.lms_id, graded.hand_in) =
            (student.key, student.name, student.lms_id, student.hand_in);
        sheet.notes.splice(
            ..0,
            student
                .notes
                .iter()
                .map(|note| crate::support::text::one_line(note)),
        );
        done(&graded);
        graded
    })
}

fn grade_one(context: &GradingContext, work: &Work<'_>, has_spare_core: bool) -> Graded {
    let mut runner = SubmissionRunner::new(context);

    match (
        work.fault,
        Submission::read(&work.student.origin, work.rubric),
    ) {
        (Some(fault), _) => ungraded(work.rubric, fault.0.clone(), false),
        (_, Err(refusal)) => ungraded(work.rubric, refusal.0, true),
        (None, Ok(submission)) => grade(&mut runner, work.rubric, &submission, has_spare_core),
    }
}

//! Grades many submissions on all cores.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::GradingContext;
use super::grade::{self, GradeOptions, Grading, GradingOutcome, Variant};
use super::kept_results::ResultSlot;
use super::repair::{self, Trials};
use super::runner::SubmissionRunner;
use crate::model::results::{GradedSubmission, Ungraded};
use crate::rubric::{PreparedRubric, Rubric};
use crate::submission::intake::class::Student;
use crate::submission::intake::{Submission, documents};
use crate::support::error::Fault;
use crate::support::{parallel, text};

/// One student's submission, and the rubric to grade it by.
pub struct GradingJob<'a> {
    pub student: &'a Student,
    pub rubric: &'a Rubric,
    /// If a fault kept the rubric from being prepared, the submission is left ungraded for that
    /// fault.
    pub prepared: Result<&'a PreparedRubric, &'a Fault>,
}

/// Returns the results in the order of `jobs`, and calls `on_graded` as each is done.
pub fn grade_all(
    context: &GradingContext,
    jobs: &[GradingJob<'_>],
    options: &GradeOptions,
    on_graded: &(dyn Fn() + Sync),
) -> Vec<GradedSubmission> {
    let grading = Grading {
        options,
        has_spare_core: jobs.len() < context.jobs(),
    };
    parallel::map(context.jobs(), jobs, |job| {
        // A bug that one submission brings out must not stop the class.
        let outcome = catch_unwind(AssertUnwindSafe(|| read_and_grade(context, job, grading)));
        let mut graded = outcome
            .unwrap_or_else(|panic| ungraded_for_fault(job.rubric, &describe_panic(&*panic)));
        identify(&mut graded, job.student);
        on_graded();
        graded
    })
}

pub fn grade_one(
    context: &GradingContext,
    rubric: &PreparedRubric,
    student: &Student,
    options: &GradeOptions,
) -> GradedSubmission {
    let job = GradingJob {
        student,
        rubric: &rubric.written,
        prepared: Ok(rubric),
    };
    grade_all(context, &[job], options, &|| {}).remove(0)
}

fn read_and_grade(
    context: &GradingContext,
    job: &GradingJob<'_>,
    grading: Grading<'_>,
) -> GradedSubmission {
    let prepared = match job.prepared {
        Ok(prepared) => prepared,
        Err(fault) => return ungraded_for_fault(job.rubric, &fault.0),
    };
    match Submission::read(&job.student.origin, job.rubric) {
        Ok(submission) => {
            let mut graded = recall_or_grade(context, prepared, &submission, grading);
            graded.documents = grading
                .options
                .keeps_documents
                .then(|| documents::name_by_content(&job.student.origin, submission.documents));
            graded
        }
        Err(refusal) => grade::ungraded(
            job.rubric,
            Ungraded {
                cause: text::one_line(&refusal.0),
                refused: true,
            },
        ),
    }
}

fn recall_or_grade(
    context: &GradingContext,
    rubric: &PreparedRubric,
    submission: &Submission,
    grading: Grading<'_>,
) -> GradedSubmission {
    let slot = ResultSlot::find(context, rubric, submission, grading.options);
    if let Some(kept) = slot.as_ref().and_then(ResultSlot::get) {
        return kept;
    }
    let mut runner = SubmissionRunner::new(context);
    let GradingOutcome {
        mut graded,
        failed_plans,
    } = grading.grade(&mut runner, rubric, submission, Variant::AsHandedIn);
    if !failed_plans.is_empty() && graded.sheet.score.is_some() {
        let mut trials = Trials {
            runner: &mut runner,
            grading,
            rubric,
            submission,
        };
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            trials.add_to(&mut graded, &failed_plans)
        }));
        if let Err(fault) = outcome.unwrap_or_else(|panic| Err(Fault(describe_panic(&*panic)))) {
            repair::record_fault(&mut graded, &rubric.written, &fault);
            return graded;
        }
    }
    if let Some(slot) = slot
        && graded.sheet.ungraded.is_none()
        && runner.has_only_lasting_answers()
    {
        slot.put(&graded);
    }
    graded
}

fn ungraded_for_fault(rubric: &Rubric, cause: &str) -> GradedSubmission {
    grade::ungraded(
        rubric,
        Ungraded {
            cause: text::one_line(cause),
            refused: false,
        },
    )
}

fn describe_panic(panic: &(dyn Any + Send)) -> String {
    let message = match panic.downcast_ref::<String>() {
        Some(message) => message,
        None => *panic.downcast_ref::<&str>().unwrap_or(&"it panicked"),
    };
    format!("the grader has a bug: {message}")
}

/// Records whose submission `graded` is.
fn identify(graded: &mut GradedSubmission, student: &Student) {
    graded.hand_in = student.hand_in.clone();
    let sheet = &mut graded.sheet;
    sheet.student.clone_from(&student.key);
    sheet.name.clone_from(&student.name);
    sheet.lms_id.clone_from(&student.lms_id);
    let notes = student.notes.iter().map(|note| text::one_line(note));
    sheet.notes.splice(..0, notes);
}

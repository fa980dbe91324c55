//! What every workflow that grades has to do: prepare rubrics, grade, and record the tools used.

use super::{Event, Listener, Stage, in_stage};
use crate::engine::{self, GradeOptions, GradingContext, GradingJob, PreparationFailure};
use crate::model::results::{self, Assignment, GradedSubmission, Ledger, Results, Status};
use crate::report::{self, feedback};
use crate::rubric::{PreparedKind, PreparedRubric, Rubric};
use crate::submission::intake::class::ClassSubmissions;
use crate::support::error::{Error, Fault};
use crate::support::parallel;

/// One assignment's submissions, and the rubric to grade them by.
pub struct ClassToGrade {
    pub rubric: Rubric,
    pub class: ClassSubmissions,
}

pub fn submission_count(classes: &[ClassToGrade]) -> usize {
    classes.iter().map(|each| each.class.students.len()).sum()
}

/// A mistake in any rubric stops all grading. A fault leaves only that rubric's class ungraded.
pub fn grade_classes(
    context: &GradingContext,
    classes: &[ClassToGrade],
    listener: &dyn Listener,
) -> Result<Results, Error> {
    let count = submission_count(classes);
    // These are taken first, so that an edit during the run makes its results stale.
    let reference_hashes: Vec<String> = classes
        .iter()
        .map(|each| engine::reference_hash(&each.rubric))
        .collect();
    let prepared = in_stage(listener, Stage::CheckingReference, count, || {
        prepare_all(context, classes)
    })?;
    let mut jobs = Vec::new();
    for (ClassToGrade { rubric, class }, prepared) in classes.iter().zip(&prepared) {
        for student in &class.students {
            jobs.push(GradingJob {
                student,
                rubric,
                prepared: prepared.as_ref(),
            });
        }
    }
    let submissions = in_stage(listener, Stage::Grading, count, || {
        let on_graded = || listener.on_event(Event::ItemGraded);
        let options = GradeOptions {
            keeps_documents: true,
            ..GradeOptions::default()
        };
        engine::grade_all(context, &jobs, &options, &on_graded)
    });
    let assignments = classes.iter().zip(reference_hashes).map(
        |(ClassToGrade { rubric, class }, reference_hash)| Assignment {
            unassigned: class.unassigned.clone(),
            missing: class.missing.clone(),
            lms: class.lms,
            deductions: rubric.deductions(),
            ledger: Ledger {
                reference_hash,
                groups_of_missing: class.groups_of_missing.clone(),
                ..Ledger::default()
            },
            ..describe_assignment(context, rubric)
        },
    );
    Ok(results(context, assignments.collect(), submissions))
}

fn prepare_all(
    context: &GradingContext,
    classes: &[ClassToGrade],
) -> Result<Vec<Result<PreparedRubric, Fault>>, Error> {
    let mut prepared = Vec::new();
    for outcome in parallel::map(context.jobs(), classes, |each| {
        prepare(context, &each.rubric)
    }) {
        match outcome {
            Ok(rubric) => prepared.push(Ok(rubric)),
            Err(Error::Fault(fault)) => prepared.push(Err(fault)),
            Err(mistake) => return Err(mistake),
        }
    }
    Ok(prepared)
}

/// Returns results that hold one submission.
pub fn results_of_one(
    context: &GradingContext,
    rubric: &Rubric,
    graded: GradedSubmission,
) -> Results {
    results(
        context,
        vec![describe_assignment(context, rubric)],
        vec![graded],
    )
}

fn results(
    context: &GradingContext,
    assignments: Vec<Assignment>,
    submissions: Vec<GradedSubmission>,
) -> Results {
    Results {
        version: results::VERSION,
        grader: env!("CARGO_PKG_VERSION").to_owned(),
        sandbox: context.sandbox_level(),
        shard: None,
        assignments,
        submissions,
    }
}

fn describe_assignment(context: &GradingContext, rubric: &Rubric) -> Assignment {
    Assignment {
        name: rubric.name.clone(),
        title: rubric.title.clone(),
        rubric_hash: rubric.digest.short(),
        toolchain: match context.installation(&rubric.language) {
            Ok(tools) => tools.version,
            Err(_) => "no toolchain".to_owned(),
        },
        caps: rubric.caps.clone(),
        deadline: rubric.deadline.clone(),
        ..Assignment::default()
    }
}

/// Prepares a rubric. If that fails, the error shows its author what went wrong.
pub fn prepare(context: &GradingContext, rubric: &Rubric) -> Result<PreparedRubric, Error> {
    engine::prepare(context, rubric).map_err(|failure| match failure {
        PreparationFailure::Error(error) => error,
        PreparationFailure::Program { problem, findings } => {
            let details: String = findings
                .iter()
                .map(|finding| feedback::finding(finding, 2))
                .collect();
            Error::input(
                format!("{problem}\n\n{}", report::without_styles(&details)),
                "mend that program or the rubric; nobody was graded",
            )
        }
        PreparationFailure::ReferenceFallsShort(graded) => reference_falls_short(rubric, *graded),
    })
}

fn reference_falls_short(rubric: &Rubric, mut graded: GradedSubmission) -> Error {
    graded.reveal_hidden();
    let sheet = &mut graded.sheet;
    sheet.criteria.retain(|criterion| {
        criterion
            .checks
            .iter()
            .any(|check| check.status != Status::Passed)
    });
    sheet.notes.clear();
    let problem = format!(
        "the reference in {} does not earn full marks by {}\n\n{}",
        rubric.reference.display(),
        rubric.path.display(),
        report::without_styles(feedback::body(sheet, None).trim_start())
    );
    Error::input(
        problem,
        "mend the reference or the rubric; nobody was graded",
    )
}

/// Tells the author of a rubric that has no case, test or drawing, as a first draft may not.
pub(super) fn warn_if_nothing_is_run(rubric: &PreparedRubric, listener: &dyn Listener) {
    let runs_code = |kind: &PreparedKind| {
        matches!(
            kind,
            PreparedKind::Behaviour(_) | PreparedKind::Tests(_) | PreparedKind::Draw(_)
        )
    };
    if !rubric.checks().any(|check| runs_code(check.kind)) {
        listener.on_event(Event::Notice(&format!(
            "no check of {} runs the code, so a wrong answer loses nothing. Add a `run`, `call` or \
             `tests` check, unless a person will judge that",
            rubric.written.name
        )));
    }
}

//! Grades one submission.
//!
//! Every check is first begun, which judges it outright unless it has cases to run. Then the public
//! cases of all checks are run, and only then the hidden ones, so that one process can serve them
//! all.

mod cases;
pub(super) mod repeats;
mod steps;

use std::collections::BTreeSet;
use std::sync::Arc;

use super::builder::Builder;
use super::compile::BuildPlan;
use super::runner::{HiddenRequests, SubmissionRunner};
use crate::judge::{Outcome, Verdict, causes, file_spelling, places, score};
use crate::model::results::{Flag, GradedSubmission, Ungraded};
use crate::rubric::{self, Criterion, Expectations, PreparedKind, PreparedRubric, Rubric};
use crate::submission::SubmittedFiles;
use crate::submission::intake::Submission;
use crate::submission::project::Project;
use crate::support::error::Fault;
use crate::support::text;
pub(super) use cases::Phase;
pub(super) use steps::{Step, begin_check};

/// What the user asked of one run, as against what the rubric says.
#[derive(Default)]
pub struct GradeOptions {
    /// The ids of the only criteria to grade. Caps do not apply to such a part of a rubric.
    pub only: Option<BTreeSet<String>>,
    /// Whether to report each case in full, hidden or not. Such a report is for the staff alone.
    pub report_every_case: bool,
    /// Whether it matters only if a check fails, and not by how much.
    pub stops_at_first_failure: bool,
    /// Whether to read the written work, so that the results can keep it.
    pub keeps_documents: bool,
}

impl GradeOptions {
    fn includes(&self, criterion: &Criterion) -> bool {
        self.only
            .as_ref()
            .is_none_or(|ids| ids.contains(&criterion.id))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Grading<'a> {
    pub options: &'a GradeOptions,
    /// Whether a core is idle, so that hidden cases can run on it while the public ones run.
    pub has_spare_core: bool,
}

/// Grades all of a rubric on one core.
pub(super) fn grade_with_defaults(
    runner: &mut SubmissionRunner<'_>,
    rubric: &PreparedRubric,
    submission: &Submission,
) -> GradedSubmission {
    let grading = Grading {
        options: &GradeOptions::default(),
        has_spare_core: false,
    };
    grading
        .grade(runner, rubric, submission, Variant::AsHandedIn)
        .graded
}

/// Which code is graded.
#[derive(Clone, Copy)]
pub(super) enum Variant<'a> {
    AsHandedIn,
    Mended(&'a SubmittedFiles),
    /// The cases run on `gutted`, in which methods are set aside. The checks of the source and of
    /// compiling see the `whole` of it.
    Salvaged {
        whole: &'a SubmittedFiles,
        gutted: &'a SubmittedFiles,
    },
}

pub(super) struct GradingOutcome {
    pub graded: GradedSubmission,
    pub failed_plans: Vec<BuildPlan>,
}

impl Grading<'_> {
    pub fn grade(
        self,
        runner: &mut SubmissionRunner<'_>,
        rubric: &PreparedRubric,
        submission: &Submission,
        variant: Variant<'_>,
    ) -> GradingOutcome {
        let written = &rubric.written;
        let project_of = |files: &SubmittedFiles| {
            Project::new(
                files.clone(),
                &written.language,
                Expectations::of_prepared(rubric),
            )
        };
        let (project, whole) = match variant {
            Variant::AsHandedIn => (project_of(&submission.files), None),
            Variant::Mended(files) => (project_of(files), None),
            Variant::Salvaged { whole, gutted } => (project_of(gutted), Some(project_of(whole))),
        };
        let mut builder = Builder::new(&project, written.build_limits);
        let mut builder_of_whole = whole
            .as_ref()
            .map(|whole| Builder::new(whole, written.build_limits));
        runner.first_case_limits = rubric.behaviours().next().map(|check| check.rules.limits);

        let mut faults = Vec::new();
        let mut steps = Vec::new();
        for check in rubric.checks() {
            let step = if self.options.includes(check.criterion) {
                let builder = match (check.kind, &mut builder_of_whole) {
                    (PreparedKind::Source(_) | PreparedKind::Compiles { .. }, Some(of_whole)) => {
                        of_whole
                    }
                    _ => &mut builder,
                };
                begin_check(runner, builder, rubric, check, self.options)
            } else {
                Ok(Step::Judged(Verdict::with_outcome(Outcome::Pending)))
            };
            steps.push(step.unwrap_or_else(|fault| ungraded_step(fault, &mut faults)));
        }
        let hidden = self.requests_to_run_ahead(runner, &steps);
        runner.with_hidden_cases_ahead(&hidden, |runner| {
            run_cases(runner, &mut steps, Phase::PublicOnly, &mut faults)
        });
        run_cases(runner, &mut steps, Phase::All, &mut faults);
        for step in &mut steps {
            if let Step::Running(cases) = step
                && let Err(fault) = cases.look_for_luck(runner, &project)
            {
                *step = ungraded_step(fault, &mut faults);
            }
        }

        let mut graded = match &whole {
            Some(whole) => self.score(&written.without_need_to_compile(), steps, &project, whole),
            None => self.score(written, steps, &project, &project),
        };
        let failed_plans = std::mem::take(&mut builder.failed_plans);
        let has_lost_points = graded
            .sheet
            .score
            .is_some_and(|score| score < graded.sheet.max);
        if has_lost_points {
            builder
                .flags
                .extend(possible_excuses(rubric, submission, &builder));
        }
        builder.flags.extend(rubric.doubt_about_answers.clone());
        // On Linux, full marks show that each file was opened by its exact name.
        if has_lost_points || !cfg!(target_os = "linux") {
            builder
                .notes
                .extend(file_spelling::warnings(rubric, &project));
        }
        describe_work(&mut graded, submission, builder);
        if let Some(Fault(cause)) = faults.into_iter().next() {
            graded.sheet.ungraded = Some(Ungraded {
                cause,
                refused: false,
            });
        }
        GradingOutcome {
            graded,
            failed_plans,
        }
    }

    fn requests_to_run_ahead(
        self,
        runner: &SubmissionRunner<'_>,
        steps: &[Step<'_>],
    ) -> Vec<HiddenRequests> {
        let mut hidden = Vec::new();
        // A process for each case defines what is right, so that path takes no short cut.
        if self.has_spare_core && !runner.context.machine.process_per_case {
            for step in steps {
                if let Step::Running(cases) = step {
                    hidden.push(cases.hidden_requests());
                }
            }
        }
        hidden
    }

    /// `project` is the code that was run, and `quoted` is the one whose lines the findings show.
    fn score(
        self,
        rubric: &Rubric,
        steps: Vec<Step<'_>>,
        project: &Project<'_>,
        quoted: &Project<'_>,
    ) -> GradedSubmission {
        let mut verdicts = Vec::from_iter(steps.into_iter().map(|step| match step {
            Step::Judged(verdict) => verdict,
            Step::Running(cases) => cases.verdict(project, self.options.report_every_case),
        }));
        if !self.options.report_every_case {
            for ((criterion, check), verdict) in rubric.checks().zip(&mut verdicts) {
                places::fill_in(verdict, criterion, check, quoted);
            }
        }
        let causes = causes::find(&verdicts, project);
        let mut verdicts = verdicts.into_iter();
        let by_criterion = rubric
            .criteria
            .iter()
            .map(|criterion| verdicts.by_ref().take(criterion.checks.len()).collect())
            .collect();
        let mut graded = score::score(rubric, by_criterion);
        let sheet = &mut graded.sheet;
        sheet.assignment.clone_from(&rubric.name);
        causes.add_to(sheet);
        if let Some(ids) = &self.options.only {
            sheet
                .criteria
                .retain(|criterion| ids.contains(&criterion.id));
            sheet.max = rubric::max_of(
                rubric
                    .criteria
                    .iter()
                    .filter(|criterion| ids.contains(&criterion.id)),
            );
            score::update_total(sheet, &[]);
        }
        graded
    }
}

/// Returns the result for a submission that could not be graded at all.
pub(super) fn ungraded(rubric: &Rubric, why: Ungraded) -> GradedSubmission {
    let verdicts = rubric
        .criteria
        .iter()
        .map(|criterion| vec![Verdict::default(); criterion.checks.len()])
        .collect();
    let mut graded = score::score(rubric, verdicts);
    graded.sheet.assignment.clone_from(&rubric.name);
    graded.sheet.score = None;
    graded.sheet.ungraded = Some(why);
    graded
}

/// A fault leaves its own check ungraded. The other checks go on, so that their feedback is kept.
fn ungraded_step<'a>(fault: Fault, faults: &mut Vec<Fault>) -> Step<'a> {
    faults.push(fault);
    Step::Judged(Verdict::with_outcome(Outcome::Ungraded))
}

fn run_cases(
    runner: &mut SubmissionRunner<'_>,
    steps: &mut [Step<'_>],
    phase: Phase,
    faults: &mut Vec<Fault>,
) {
    for step in steps {
        if let Step::Running(cases) = step
            && let Err(fault) = cases.run(runner, phase)
        {
            *step = ungraded_step(fault, faults);
        }
    }
}

/// Returns the reasons why work that lost points may run on the student's machine all the same.
fn possible_excuses(
    rubric: &PreparedRubric,
    submission: &Submission,
    builder: &Builder<'_>,
) -> Vec<String> {
    let mut excuses = builder.excuses.clone();
    for name in builder.project.missing_data(&rubric.reference_data) {
        excuses.push(format!(
            "It names {name}, which only the reference has. If the course provides that file, list \
             it under `data`."
        ));
    }
    if !builder.compile_errors.is_empty() && !submission.libraries.is_empty() {
        let libraries = text::list(&submission.libraries, "and");
        excuses.push(format!(
            "It may need {libraries}, but only the course's libraries are used."
        ));
    }
    excuses
}

/// Adds the sources, and all that was noted while they were read and built.
fn describe_work(graded: &mut GradedSubmission, submission: &Submission, mut builder: Builder<'_>) {
    for file in builder.project.unplaced_programs() {
        builder.flags.push(format!(
            "{} may be a missing program under another name. Rename it to have it graded.",
            file.path
        ));
    }
    let flags = submission.flags.iter().chain(&builder.flags);
    let flags = flags.map(|flag| Flag::new(flag));
    graded.flags.splice(..0, flags);

    let sheet = &mut graded.sheet;
    sheet.work = submission.digest.short();
    let notes = submission.notes.iter().chain(&builder.notes);
    sheet.notes = notes.map(|note| text::one_line(note)).collect();
    let sources = submission
        .files
        .sources
        .iter()
        .map(|file| (text::one_line(&file.path), file.text.clone()));
    sheet.sources = Arc::new(sources.collect());
    sheet.compile_errors = builder.compile_errors;
}

//! Grades one submission.

mod trials;

use std::collections::BTreeMap;

use super::builder::Builder;
use super::runner::SubmissionRunner;
use super::target::Target;
use crate::judge::score;
use crate::judge::{self, Outcome, Verdict};
use crate::model::results::{Finding, Flag, Graded, Ungraded};
use crate::rubric::{Criterion, Kind, Rubric};
use crate::submission::intake::Submission;
use crate::submission::project::Project;
use crate::support::error::Fault;
use crate::support::text;
use crate::syntax::SourceFile;
use trials::Trials;

/// A check on its way to a verdict.
enum Step<'a> {
    Judged(Verdict),
    Running(Trials<'a>),
}

pub fn grade(
    runner: &mut SubmissionRunner<'_>,
    rubric: &Rubric,
    submission: &Submission,
    has_spare_core: bool,
) -> Graded {
    let project = Project::new(
        submission.files.clone(),
        &rubric.language,
        rubric.expectations(),
    );
    let mut builder = Builder::new(&project, rubric.build_limits);
    let mut fault = None;
    let mut or_ungraded = |step: Result<Verdict, Fault>| {
        step.unwrap_or_else(|cause| {
            fault.get_or_insert(cause);
            Verdict::default()
        })
    };
    runner.first_case_limits = rubric.checks().find_map(|(_, check)| {
        if let Kind::Behaviour(cases) = &check.kind {
            Some(cases.limits)
        } else {
            None
        }
    });

    let mut steps: Vec<Step<'_>> = Vec::new();
    let is_wanted = |id: &String| {
        rubric
            .focus
            .as_ref()
            .is_none_or(|focus| focus.ids.contains(id))
    };
    for (criterion, check) in rubric.checks() {
        if !is_wanted(&criterion.id) {
            steps.push(Step::Judged(Verdict {
                outcome: Outcome::Pending,
                ..Verdict::default()
            }));
            continue;
        }
        steps.push(
            begin(
                runner,
                &mut builder,
                rubric,
                criterion,
                &check.kind,
                check.partial,
            )
            .unwrap_or_else(|cause| Step::Judged(or_ungraded(Err(cause)))),
        );
    }
    let running = steps.iter().filter_map(|step| {
        if let Step::Running(trials) = step {
            Some(trials)
        } else {
            None
        }
    });
    let hidden: Vec<_> = running
        .filter(|_| has_spare_core)
        .map(Trials::hidden_requests)
        .collect();
    let mut run = |runner: &mut SubmissionRunner<'_>, with_hidden: bool| {
        for step in &mut steps {
            if let Step::Running(trials) = step
                && let Err(cause) = trials.run(runner, with_hidden)
            {
                *step = Step::Judged(or_ungraded(Err(cause)));
            }
        }
    };
    runner.with_hidden_cases_ahead(&hidden, |runner| run(runner, false));
    run(runner, true);
    let mut verdicts = steps.into_iter().map(|step| match step {
        Step::Judged(verdict) => verdict,
        Step::Running(trials) => trials.verdict(&project),
    });
    let by_criterion = rubric
        .criteria
        .iter()
        .map(|criterion| verdicts.by_ref().take(criterion.checks.len()).collect())
        .collect();

    builder
        .flags
        .extend(project.unplaced_programs().iter().map(|file| {
            format!(
                "{} may be a missing program under another name. Rename it to have it graded.",
                file.path
            )
        }));
    let mut graded = score::score(rubric, by_criterion);
    let flags = submission
        .flags
        .iter()
        .chain(&builder.flags)
        .map(|text| Flag {
            criterion: None,
            text: text::one_line(text),
            about_marks: false,
        });
    graded.flags.splice(..0, flags);
    let sheet = &mut graded.sheet;
    if rubric.focus.is_some() {
        sheet.criteria.retain(|criterion| is_wanted(&criterion.id));
        sheet.max = sheet
            .criteria
            .iter()
            .filter(|criterion| !criterion.extra)
            .map(|criterion| criterion.max)
            .sum();
        score::total(sheet, &[]);
    }
    sheet.assignment.clone_from(&rubric.name);
    sheet.work = submission.digest.short();
    sheet.notes = submission
        .notes
        .iter()
        .chain(&builder.notes)
        .map(|note| text::one_line(note))
        .collect();
    sheet.sources = submission
        .files
        .iter()
        .map(|file| (text::one_line(&file.path), file.text.clone()))
        .collect::<BTreeMap<_, _>>()
        .into();
    sheet.compile_errors = builder.compile_errors;
    sheet.ungraded = fault.map(|fault| Ungraded {
        cause: fault.0,
        refused: false,
    });
    graded
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    FullMarks,
    LosesPoints,
    Unbuilt,
}

/// Grades a changed reference only as far as its first failure, and only on what `changed` is part of.
pub fn fate(
    runner: &mut SubmissionRunner<'_>,
    rubric: &Rubric,
    files: Vec<SourceFile>,
    changed: &str,
) -> Result<Fate, Fault> {
    let project = Project::new(files, &rubric.language, rubric.expectations());
    let (mut builder, mut running) = (Builder::new(&project, rubric.build_limits), Vec::new());
    let is_affected = |criterion: &Criterion| {
        project
            .files_in_scope(criterion.program.as_deref())
            .iter()
            .any(|file| file.path == changed)
    };
    let fails = |verdict: &Verdict| !matches!(verdict.outcome, Outcome::Judged { right, of } if right == of);
    for (criterion, check) in rubric
        .checks()
        .filter(|(criterion, _)| is_affected(criterion))
    {
        match begin(runner, &mut builder, rubric, criterion, &check.kind, false)? {
            Step::Judged(verdict) if verdict.outcome == Outcome::Unbuilt => {
                return Ok(Fate::Unbuilt);
            }
            Step::Judged(verdict) if fails(&verdict) => return Ok(Fate::LosesPoints),
            Step::Judged(_) => {}
            Step::Running(trials) => running.push(trials),
        }
    }
    for with_hidden in [false, true] {
        for trials in &mut running {
            trials.run(runner, with_hidden)?;
            if trials.has_failed() {
                return Ok(Fate::LosesPoints);
            }
        }
    }
    Ok(Fate::FullMarks)
}

/// A submission that could not be graded at all.
pub fn ungraded(rubric: &Rubric, cause: String, refused: bool) -> Graded {
    let verdicts = rubric
        .criteria
        .iter()
        .map(|criterion| vec![Verdict::default(); criterion.checks.len()])
        .collect();
    let mut graded = score::score(rubric, verdicts);
    graded.sheet.assignment.clone_from(&rubric.name);
    (graded.sheet.score, graded.sheet.ungraded) = (
        None,
        Some(Ungraded {
            cause: text::one_line(&cause),
            refused,
        }),
    );
    graded
}

fn begin<'a>(
    runner: &mut SubmissionRunner<'_>,
    builder: &mut Builder<'a>,
    rubric: &'a Rubric,
    criterion: &Criterion,
    kind: &'a Kind,
    partial: bool,
) -> Result<Step<'a>, Fault> {
    let program = criterion.program.as_deref();
    if let Some(program) = program {
        builder.note_program(program);
    }
    let target = match kind {
        Kind::Behaviour(check) if check.cases.is_empty() => {
            let finding = Finding::new("All its cases are hidden, so only the staff can run it.");
            return Ok(Step::Judged(Verdict {
                outcome: Outcome::Pending,
                ..Verdict::failed(finding)
            }));
        }
        Kind::Behaviour(check) => builder
            .for_cases(runner, check, &check.classes(), program)?
            .map(|target| Ok(Step::Running(Trials::new(rubric, check, partial, target)))),
        Kind::Draw(check) => builder.for_drawing(runner, program)?.map(|target| {
            let sizes = rubric.sizes_for(program);
            let seen =
                runner.observe(&target.code.program, target.request(&sizes, check.limits))?;
            Ok(Step::Judged(judge::drawing::judge(
                check,
                &sizes,
                &seen,
                builder.project,
                &target.code.files,
            )))
        }),
        Kind::Compiles { class } => builder
            .for_compiling(runner, class.as_deref(), program)?
            .map(|()| Ok(Step::Judged(Verdict::passed()))),
        _ => {
            return Ok(Step::Judged(
                judge::from_source(kind, criterion, rubric, builder.project).unwrap_or_default(),
            ));
        }
    };
    match target {
        Target::Ready(step) => step,
        Target::Absent(finding) => Ok(Step::Judged(Verdict::absent(*finding))),
        Target::DoesNotCompile => Ok(Step::Judged(Verdict {
            outcome: Outcome::Unbuilt,
            ..Verdict::default()
        })),
    }
}

//! Grades one submission.

mod building;
mod trials;

use std::collections::BTreeMap;

use super::bench::Bench;
use crate::judge::score;
use crate::judge::{self, Outcome, Verdict};
use crate::model::results::{Finding, Flag, Graded, Ungraded};
use crate::rubric::{Criterion, Kind, Rubric};
use crate::submission::intake::Submission;
use crate::submission::project::Project;
use crate::support::error::Fault;
use crate::support::text;
use crate::syntax::SourceFile;
pub use building::{Builder, Target};
pub use trials::Subject;
use trials::Trials;

/// A check on its way to a verdict.
#[expect(
    clippy::large_enum_variant,
    reason = "there is one for each check, and none is copied"
)]
enum Step<'a> {
    Judged(Verdict),
    Running(Trials<'a>),
}

pub fn grade(bench: &mut Bench<'_>, rubric: &Rubric, submission: &Submission) -> Graded {
    let project = Project::new(submission.files.clone(), rubric);
    let mut builder = Builder::new(&project);
    let mut fault = None;
    let mut or_ungraded = |step: Result<Verdict, Fault>| {
        step.unwrap_or_else(|cause| {
            fault.get_or_insert(cause);
            Verdict::default()
        })
    };
    bench.expected_heap = rubric.checks().find_map(|(_, check)| {
        if let Kind::Behaviour(cases) = &check.kind {
            Some(cases.limits.memory_bytes)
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
            begin(bench, &mut builder, criterion, &check.kind, check.partial)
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
    let hidden = running
        .filter(|_| bench.has_spare_core)
        .flat_map(Trials::hidden_requests)
        .collect();
    let mut run = |bench: &mut Bench<'_>, with_hidden: bool| {
        for step in &mut steps {
            if let Step::Running(trials) = step
                && let Err(cause) = trials.run(bench, with_hidden)
            {
                *step = Step::Judged(or_ungraded(Err(cause)));
            }
        }
    };
    bench.with_hidden_ahead(hidden, |bench| run(bench, false));
    run(bench, true);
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
    sheet.compile_errors = builder.errors;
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
    bench: &mut Bench<'_>,
    rubric: &Rubric,
    files: Vec<SourceFile>,
    changed: &str,
) -> Result<Fate, Fault> {
    let project = Project::new(files, rubric);
    let (mut builder, mut running) = (Builder::new(&project), Vec::new());
    let is_affected = |criterion: &Criterion| {
        project
            .scope(criterion.program.as_deref())
            .iter()
            .any(|file| file.path == changed)
    };
    let fails = |verdict: &Verdict| !matches!(verdict.outcome, Outcome::Judged { right, of } if right == of);
    for (criterion, check) in rubric
        .checks()
        .filter(|(criterion, _)| is_affected(criterion))
    {
        match begin(bench, &mut builder, criterion, &check.kind, false)? {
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
            trials.run(bench, with_hidden)?;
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
    bench: &mut Bench<'_>,
    builder: &mut Builder<'a>,
    criterion: &Criterion,
    kind: &'a Kind,
    partial: bool,
) -> Result<Step<'a>, Fault> {
    let program = criterion.program.as_deref();
    builder.note_program(program);
    let target = match kind {
        Kind::Behaviour(check) if check.cases.is_empty() => {
            let finding = Finding::new("All its cases are hidden, so only the staff can run it.");
            return Ok(Step::Judged(Verdict {
                outcome: Outcome::Pending,
                ..Verdict::failed(finding)
            }));
        }
        Kind::Behaviour(check) => builder.for_behaviour(bench, check, program)?,
        Kind::Draw(_) => builder.for_drawing(bench, program)?,
        Kind::Compiles { class } => builder.for_compiling(bench, class.as_deref(), program)?,
        _ => {
            return Ok(Step::Judged(
                judge::from_source(kind, criterion, builder.project).unwrap_or_default(),
            ));
        }
    };
    Ok(match (target, kind) {
        (Target::Absent(finding), _) => Step::Judged(Verdict::absent(*finding)),
        (Target::Unbuilt, _) => Step::Judged(Verdict {
            outcome: Outcome::Unbuilt,
            ..Verdict::default()
        }),
        (Target::Ready(subject), Kind::Behaviour(check)) => {
            Step::Running(Trials::new(check, partial, subject))
        }
        (Target::Ready(subject), Kind::Draw(check)) => {
            let seen = subject.draw(bench, check, program)?;
            let sizes = subject.rubric.sizes_for(program);
            Step::Judged(judge::drawing::judge(
                check,
                &sizes,
                &seen,
                builder.project,
                &subject.unit,
            ))
        }
        (Target::Ready(_), _) => Step::Judged(Verdict::passed()),
    })
}

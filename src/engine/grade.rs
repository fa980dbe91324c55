//! Grades one submission.

mod building;
mod trials;

use super::bench::Bench;
use crate::error::Fault;
use crate::intake::Submission;
use crate::judge::{self, Outcome, Verdict};
use crate::project::Project;
use crate::results::{Flag, Graded, Ungraded};
use crate::rubric::{Criterion, Kind, Rubric};
use crate::{score, text};
pub use building::{Builder, Target};
pub use trials::Subject;
use trials::Trials;

/// A check on its way to a verdict.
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
        if let Kind::Behaviour(cases) = &check.kind { Some(cases.limits.memory_bytes) } else { None }
    });

    let mut steps: Vec<Step<'_>> = Vec::new();
    for (criterion, check) in rubric.checks() {
        steps.push(
            begin(bench, &mut builder, criterion, &check.kind, check.partial)
                .unwrap_or_else(|cause| Step::Judged(or_ungraded(Err(cause)))),
        );
    }
    for with_hidden in [false, true] {
        for step in &mut steps {
            if let Step::Running(trials) = step
                && let Err(cause) = trials.run(bench, with_hidden)
            {
                *step = Step::Judged(or_ungraded(Err(cause)));
            }
        }
    }
    let mut verdicts = steps.into_iter().map(|step| match step {
        Step::Judged(verdict) => verdict,
        Step::Running(trials) => trials.verdict(&project),
    });
    let by_criterion = rubric
        .criteria
        .iter()
        .map(|criterion| verdicts.by_ref().take(criterion.checks.len()).collect())
        .collect();

    builder.flags.extend(project.unplaced_programs().iter().map(|file| {
        format!("{} may be a missing program under another name. Rename it to have it graded.", file.path)
    }));
    let mut graded = score::score(rubric, by_criterion);
    let flags = submission
        .flags
        .iter()
        .chain(&builder.flags)
        .map(|text| Flag { criterion: None, text: text::one_line(text) });
    graded.flags.splice(..0, flags);
    let sheet = &mut graded.sheet;
    sheet.assignment.clone_from(&rubric.name);
    sheet.work = submission.digest.short();
    sheet.notes = submission.notes.iter().chain(&builder.notes).map(|note| text::one_line(note)).collect();
    sheet.compile_errors = builder.errors;
    sheet.ungraded = fault.map(|fault| Ungraded { cause: fault.0, refused: false });
    graded
}

/// A submission that could not be graded at all.
pub fn ungraded(rubric: &Rubric, cause: String, refused: bool) -> Graded {
    let verdicts =
        rubric.criteria.iter().map(|criterion| vec![Verdict::default(); criterion.checks.len()]).collect();
    let mut graded = score::score(rubric, verdicts);
    graded.sheet.assignment.clone_from(&rubric.name);
    (graded.sheet.score, graded.sheet.ungraded) =
        (None, Some(Ungraded { cause: text::one_line(&cause), refused }));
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
        (Target::Unbuilt, _) => Step::Judged(Verdict { outcome: Outcome::Unbuilt, ..Verdict::default() }),
        (Target::Ready(subject), Kind::Behaviour(check)) => {
            Step::Running(Trials::new(check, partial, subject))
        }
        (Target::Ready(subject), Kind::Draw(check)) => {
            let seen = subject.draw(bench, check, program)?;
            let sizes = subject.rubric.sizes_for(program);
            Step::Judged(judge::drawing::judge(check, &sizes, &seen, builder.project, &subject.unit))
        }
        (Target::Ready(_), _) => Step::Judged(Verdict::passed()),
    })
}

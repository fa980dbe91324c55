//! Begins one check: builds what it needs, and judges it unless it has cases to run.

use super::GradeOptions;
use super::cases::RunningCheck;
use crate::engine::builder::Builder;
use crate::engine::runner::SubmissionRunner;
use crate::engine::suite;
use crate::engine::target::Target;
use crate::judge::drawing::WindowRun;
use crate::judge::{self, Outcome, Verdict};
use crate::model::results::Finding;
use crate::model::suite::TestName;
use crate::rubric::{PreparedCheck, PreparedKind, PreparedRubric, PreparedSuite};
use crate::support::error::Fault;

/// A check on its way to a verdict.
pub enum Step<'a> {
    Judged(Verdict),
    Running(RunningCheck<'a>),
}

pub fn begin_check<'a>(
    runner: &mut SubmissionRunner<'_>,
    builder: &mut Builder<'a>,
    prepared: &'a PreparedRubric,
    check: PreparedCheck<'a>,
    options: &GradeOptions,
) -> Result<Step<'a>, Fault> {
    let rubric = &prepared.written;
    let project = builder.project;
    let program = check.criterion.program.as_deref();
    if let Some(program) = program {
        builder.note_program(program);
    }
    match check.kind {
        PreparedKind::Source(source) => Ok(Step::Judged(judge::source_check(
            source, program, rubric, project,
        ))),
        PreparedKind::Compiles { class } => {
            let target = builder.for_compiling(runner, class.as_deref(), program)?;
            if_ready(target, |()| Ok(Step::Judged(Verdict::passed())))
        }
        PreparedKind::Draw(drawing) => if_ready(builder.for_drawing(runner, program)?, |target| {
            let sizes = rubric.sizes_for(program);
            let request = target.request(&drawing.rules, &sizes);
            let observation = runner.observe(&target.code.program, request)?;
            let run = WindowRun {
                sizes: &sizes,
                observation: &observation,
            };
            let verdict = judge::drawing::judge(drawing, run, target.code.tested_in(project));
            Ok(Step::Judged(verdict))
        }),
        // Only a pack can have a check without cases.
        PreparedKind::Behaviour(behaviour) if behaviour.cases.is_empty() => Ok(left_to_staff()),
        PreparedKind::Tests(suite) if suite.list.tests.is_empty() => Ok(left_to_staff()),
        // Tests run in processes of their own, so they need not wait for the public cases.
        PreparedKind::Tests(suite) => if_ready(
            suite::build(runner, builder, &suite.rules, program)?,
            |built| {
                let wanted = tests_to_run_with(suite, prepared, options);
                let max_stops = if options.stops_at_first_failure {
                    1
                } else {
                    suite::MAX_STOPS
                };
                let results = built.run(runner, Some(&wanted), max_stops)?;
                Ok(Step::Judged(judge::suite::judge(
                    &suite.list,
                    built.evidence(&results),
                    options.report_every_case,
                )))
            },
        ),
        PreparedKind::Behaviour(behaviour) => {
            let target =
                builder.for_cases(runner, &behaviour.rules, &behaviour.classes(), program)?;
            if_ready(target, |target| {
                let is_partial = check.written.partial;
                Ok(Step::Running(RunningCheck::new(
                    behaviour,
                    is_partial,
                    target,
                    &rubric.spellings,
                )))
            })
        }
    }
}

fn left_to_staff<'a>() -> Step<'a> {
    let finding = Finding::new("All its cases are hidden, so only the staff can run it.");
    Step::Judged(Verdict::pending(finding))
}

/// Returns the tests of all the checks that share the suite's files, so that one run serves them all.
fn tests_to_run_with(
    suite: &PreparedSuite,
    rubric: &PreparedRubric,
    options: &GradeOptions,
) -> Vec<TestName> {
    let mut tests: Vec<&(usize, TestName)> = Vec::new();
    for check in rubric
        .checks()
        .filter(|check| options.includes(check.criterion))
    {
        if let PreparedKind::Tests(other) = check.kind
            && other.rules.runs_like(&suite.rules)
        {
            tests.extend(&other.list.tests);
        }
    }
    tests.sort_by_key(|(position, _)| *position);
    tests.dedup_by_key(|(position, _)| *position);
    tests.into_iter().map(|(_, test)| test.clone()).collect()
}

/// Goes on with a target that is ready. Any other target settles the check's verdict.
fn if_ready<'a, T>(
    target: Target<T>,
    go_on: impl FnOnce(T) -> Result<Step<'a>, Fault>,
) -> Result<Step<'a>, Fault> {
    match target {
        Target::Ready(ready) => go_on(ready),
        Target::Absent(finding) => Ok(Step::Judged(Verdict::absent(*finding))),
        Target::DoesNotCompile => Ok(Step::Judged(Verdict::with_outcome(Outcome::DoesNotCompile))),
    }
}

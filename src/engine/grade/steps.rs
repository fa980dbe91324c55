//! Begins one check: builds what it needs, and judges it unless it has cases to run.

use super::cases::RunningCheck;
use crate::engine::builder::Builder;
use crate::engine::runner::SubmissionRunner;
use crate::engine::target::Target;
use crate::judge::drawing::WindowRun;
use crate::judge::{self, Outcome, Verdict};
use crate::model::results::Finding;
use crate::rubric::{PreparedCheck, PreparedKind, Rubric};
use crate::support::error::Fault;

/// A check on its way to a verdict.
pub enum Step<'a> {
    Judged(Verdict),
    Running(RunningCheck<'a>),
}

pub fn begin_check<'a>(
    runner: &mut SubmissionRunner<'_>,
    builder: &mut Builder<'_>,
    rubric: &'a Rubric,
    check: PreparedCheck<'a>,
) -> Result<Step<'a>, Fault> {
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
        PreparedKind::Behaviour(behaviour) if behaviour.cases.is_empty() => {
            let finding = Finding::new("All its cases are hidden, so only the staff can run it.");
            Ok(Step::Judged(Verdict::pending(finding)))
        }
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

//! A rubric that is partly prepared.

use super::PreparationFailure;
use crate::engine::instructor_program::{self, ProgramFailure};
use crate::engine::runner::SubmissionRunner;
use crate::rubric::{
    Answer, BuiltProgram, CheckKind, Generator, Invocation, PreparedBehaviour, PreparedCase,
    PreparedDrawing, PreparedKind, PreparedRubric, PreparedSuite, Rubric, WrittenCase,
    parse_generated,
};
use crate::support::error::Error;

pub struct DraftRubric<'a> {
    written: &'a Rubric,
    /// One draft for each of the written checks, in their order.
    pub checks: Vec<DraftCheck<'a>>,
}

pub struct DraftCheck<'a> {
    /// The check's line in the rubric file.
    pub line: usize,
    /// The program of the check's criterion.
    pub program: Option<&'a str>,
    /// A copy of the written check, which gains cases, answers and pictures.
    pub kind: CheckKind,
    checker: Option<Box<BuiltProgram>>,
}

impl<'a> DraftRubric<'a> {
    pub fn new(written: &'a Rubric) -> Self {
        let checks = written.checks().map(|(criterion, check)| DraftCheck {
            line: check.line,
            program: criterion.program.as_deref(),
            kind: check.kind.clone(),
            checker: None,
        });
        Self {
            written,
            checks: checks.collect(),
        }
    }

    pub fn generate_cases(
        &mut self,
        runner: &mut SubmissionRunner<'_>,
    ) -> Result<(), PreparationFailure> {
        for check in &mut self.checks {
            let CheckKind::Behaviour(behaviour) = &mut check.kind else {
                continue;
            };
            for generator in &behaviour.generators {
                let invocation = &behaviour.rules.invocation;
                for mut new in
                    run_generator(runner, generator, invocation, self.written, check.line)?
                {
                    new.case.hidden |= generator.hidden;
                    // A hidden copy of a public case would hide nothing.
                    if !behaviour
                        .cases
                        .iter()
                        .any(|old| old.case.has_same_input_as(&new.case))
                    {
                        behaviour.cases.push(new);
                    }
                }
            }
        }
        Ok(())
    }

    /// Builds each checker once, for the whole class.
    pub fn build_checkers(
        &mut self,
        runner: &mut SubmissionRunner<'_>,
    ) -> Result<(), PreparationFailure> {
        let rubric = self.written;
        for check in &mut self.checks {
            if let CheckKind::Behaviour(behaviour) = &check.kind
                && let Some(checker) = behaviour.rules.checker()
            {
                let built = instructor_program::build(runner, checker, rubric.build_limits)
                    .map_err(|failure| {
                        let location = rubric.location_of(check.line);
                        let name = &checker.source.path;
                        program_failed(
                            failure,
                            format!("{location}: the checker {name} cannot be run"),
                        )
                    })?;
                check.checker = Some(built.into());
            }
        }
        Ok(())
    }

    /// Fails if an answer or a picture is still missing, which means that there is no reference.
    pub fn finish(self) -> Result<PreparedRubric, Error> {
        let written = self.written;
        let mut kinds = Vec::new();
        for check in self.checks {
            let line = check.line;
            if matches!(&check.kind, CheckKind::Tests(suite) if suite.list.is_none()) {
                let (location, folder) = (written.location_of(line), written.reference.display());
                let problem = format!(
                    "{location}: the list of tests comes from the reference, but there is no folder {folder}"
                );
                return Err(Error::input(
                    problem,
                    "put a solution that passes the tests there",
                ));
            }
            kinds.push(
                check
                    .finish()
                    .ok_or_else(|| needs_a_reference(written, line))?,
            );
        }
        Ok(PreparedRubric::new(written.clone(), kinds))
    }
}

impl DraftCheck<'_> {
    fn finish(self) -> Option<PreparedKind> {
        Some(match self.kind {
            CheckKind::Source(check) => PreparedKind::Source(check),
            CheckKind::Compiles { class } => PreparedKind::Compiles { class },
            CheckKind::Tests(suite) => PreparedKind::Tests(PreparedSuite {
                rules: suite.rules,
                list: suite.list?,
            }),
            CheckKind::Draw(drawing) => PreparedKind::Draw(PreparedDrawing {
                rules: drawing.rules,
                pictures: drawing.pictures?,
            }),
            CheckKind::Behaviour(behaviour) => {
                let mut cases = Vec::new();
                for WrittenCase { case, answer } in behaviour.cases {
                    let answer = match answer {
                        Some(answer) => answer,
                        None if self.checker.is_some() => Answer::LeftToChecker,
                        None => return None,
                    };
                    cases.push(PreparedCase { case, answer });
                }
                PreparedKind::Behaviour(PreparedBehaviour {
                    rules: behaviour.rules,
                    cases,
                    checker: self.checker,
                })
            }
        })
    }
}

fn run_generator(
    runner: &mut SubmissionRunner<'_>,
    generator: &Generator,
    invocation: &Invocation,
    rubric: &Rubric,
    line: usize,
) -> Result<Vec<WrittenCase>, PreparationFailure> {
    let subject = format!(
        "{}: the generator {}",
        rubric.location_of(line),
        generator.program.source.path
    );
    let printed = instructor_program::build(runner, &generator.program, rubric.build_limits)
        .and_then(|built| instructor_program::generate(runner, &built, generator.args.clone()))
        .map_err(|failure| program_failed(failure, format!("{subject} failed")))?;
    parse_generated(&printed, invocation, &rubric.path, &rubric.language).map_err(|cause| {
        let help = "it must print one case a line, as docs/rubrics.md shows";
        Error::input(format!("{subject} cannot be used: {cause}"), help).into()
    })
}

fn program_failed(failure: ProgramFailure, problem: String) -> PreparationFailure {
    match failure {
        ProgramFailure::Mistake(findings) => PreparationFailure::Program { problem, findings },
        ProgramFailure::Fault(fault) => fault.into(),
    }
}

fn needs_a_reference(rubric: &Rubric, line: usize) -> Error {
    let problem = format!(
        "{}: this check takes answers from the reference, but there is no folder {}",
        rubric.location_of(line),
        rubric.reference.display()
    );
    Error::input(
        problem,
        "put a full-marks solution there, or give every case an `expect`",
    )
}

//! Makes a rubric ready to grade with: runs its generators, takes the missing answers from the
//! reference, and makes sure that the reference earns full marks.

use super::GradingContext;
use super::builder::Builder;
use super::grade;
use super::instructor_program::{self, ProgramFailure};
use super::runner::SubmissionRunner;
use super::target::Target;
use crate::compare::picture::Model;
use crate::judge::{self, behaviour};
use crate::languages::toolchain::Secrecy;
use crate::model::results::{Finding, Graded, Status};
use crate::rubric::{Behaviour, Case, Expect, Generator, Kind, Rubric, parse_generated};
use crate::submission::intake::{Origin, Submission};
use crate::submission::project::Project;
use crate::support::error::{Error, Fault};

pub enum Unprepared {
    Error(Error),
    /// One of the instructor's own programs failed, as the findings show.
    Program {
        problem: String,
        findings: Vec<Finding>,
    },
    /// The reference lost points.
    Reference(Box<Graded>),
}

impl<E: Into<Error>> From<E> for Unprepared {
    fn from(error: E) -> Self {
        Self::Error(error.into())
    }
}

/// Returns the rubric with every case in place, each with its answer.
pub fn prepare(context: &GradingContext, written: &Rubric) -> Result<Rubric, Unprepared> {
    let mut rubric = written.clone();
    generate(&mut SubmissionRunner::new(context), &mut rubric, written)?;
    build_checkers(context, written)?;
    let unanswered = rubric.checks().find(|(_, check)| match &check.kind {
        Kind::Behaviour(behaviour) => {
            behaviour.checker().is_none()
                && behaviour.cases.iter().any(|case| case.expect.is_none())
        }
        Kind::Draw(drawing) => drawing.expected.is_empty(),
        _ => false,
    });
    let folder = written.reference.display();
    if !written.reference.is_dir() {
        let Some((_, check)) = unanswered else {
            return Ok(rubric);
        };
        let problem = format!(
            "{}:{}: this check takes answers from the reference, but there is no folder {folder}",
            written.path.display(),
            check.line
        );
        return Err(Error::input(
            problem,
            "put a full-marks solution there, or give every case an `expect`",
        )
        .into());
    }
    let reference =
        Submission::read(&Origin::Path(written.reference.clone()), written).map_err(|refusal| {
            Error::input(
                format!("the reference in {folder} cannot be used"),
                refusal.0,
            )
        })?;
    let mut runner = SubmissionRunner::new(context);
    let project = Project::new(
        reference.files.clone(),
        &written.language,
        written.expectations(),
    );
    answer(&mut runner, &mut rubric, written, &project)?;
    photograph(&mut runner, &mut rubric, written, &project)?;

    let graded = grade::grade(&mut runner, &rubric, &reference, false);
    if let Some(ungraded) = graded.sheet.ungraded {
        return Err(Fault(ungraded.cause).into());
    }
    let falls_short = graded
        .sheet
        .criteria
        .iter()
        .flat_map(|criterion| &criterion.checks)
        .any(|check| check.status != Status::Passed);
    if falls_short {
        Err(Unprepared::Reference(graded.into()))
    } else {
        Ok(rubric)
    }
}

/// Each check that runs code, with its line and its criterion's program.
fn behaviours(rubric: &mut Rubric) -> impl Iterator<Item = (usize, Option<&str>, &mut Behaviour)> {
    rubric.criteria.iter_mut().flat_map(|criterion| {
        let program = criterion.program.as_deref();
        criterion.checks.iter_mut().filter_map(move |check| {
            if let Kind::Behaviour(cases) = &mut check.kind {
                Some((check.line, program, cases))
            } else {
                None
            }
        })
    })
}

fn generate(
    runner: &mut SubmissionRunner<'_>,
    rubric: &mut Rubric,
    written: &Rubric,
) -> Result<(), Unprepared> {
    for (line, _, check) in behaviours(rubric) {
        for Generator {
            program,
            args,
            hidden,
        } in std::mem::take(&mut check.generators)
        {
            let subject = format!(
                "{}:{line}: the generator {}",
                written.path.display(),
                program.source.path
            );
            let failed = |failure| program_failed(failure, format!("{subject} failed"));
            let generator = instructor_program::build(runner, &program, written.build_limits)
                .map_err(failed)?;
            let printed = instructor_program::generate(runner, &generator, args).map_err(failed)?;
            let cases = parse_generated(&printed, &check.style, &written.path, &written.language)
                .map_err(|cause| {
                Error::input(
                    format!("{subject} cannot be used: {cause}"),
                    "it must print one case a line, as docs/rubrics.md shows",
                )
            })?;
            for case in cases {
                // A hidden copy of a public case would hide nothing.
                let is_repeat = check.cases.iter().any(|other| {
                    (&other.input, &other.args, &other.files, &other.script)
                        == (&case.input, &case.args, &case.files, &case.script)
                });
                check.cases.extend((!is_repeat).then_some(Case {
                    hidden: hidden || case.hidden,
                    ..case
                }));
            }
        }
    }
    Ok(())
}

/// Builds each checker once, for the whole class.
fn build_checkers(context: &GradingContext, rubric: &Rubric) -> Result<(), Unprepared> {
    for (_, check) in rubric.checks() {
        let Kind::Behaviour(behaviour) = &check.kind else {
            continue;
        };
        let Some(source) = behaviour.checker() else {
            continue;
        };
        let problem = format!(
            "{}:{}: the checker {} cannot be run",
            rubric.path.display(),
            check.line,
            source.source.path
        );
        let built = instructor_program::build(
            &mut SubmissionRunner::new(context),
            source,
            rubric.build_limits,
        );
        context.keep_checker(
            &source.source,
            built.map_err(|failure| program_failed(failure, problem))?,
        );
    }
    Ok(())
}

fn answer(
    runner: &mut SubmissionRunner<'_>,
    rubric: &mut Rubric,
    written: &Rubric,
    reference: &Project<'_>,
) -> Result<(), Unprepared> {
    let mut builder = Builder::new(reference, written.build_limits);
    for hidden in [false, true] {
        for (line, program, check) in behaviours(rubric) {
            let open: Vec<usize> = (0..check.cases.len())
                .filter(|index| {
                    check.cases[*index].hidden == hidden && check.cases[*index].expect.is_none()
                })
                .collect();
            if open.is_empty() {
                continue;
            }
            let failed = |what: &str, findings| reference_failed(written, line, what, findings);
            let subject = ready(
                builder.for_cases(runner, check, &check.classes(), program)?,
                &builder,
                written,
                line,
            )?;
            for index in open {
                let case = &check.cases[index];
                let seen = runner
                    .observe_until_stopped(
                        &subject.code.program,
                        &[subject.request(check, case, 0, &written.spellings)],
                        if hidden {
                            Secrecy::Hidden
                        } else {
                            Secrecy::Public
                        },
                    )?
                    .remove(0);
                let Some(expect) = behaviour::answer(check, case, &seen) else {
                    let finding = behaviour::explain_unanswered(
                        check,
                        case,
                        &seen,
                        reference,
                        &subject.code.files,
                    );
                    return Err(failed("gives no answer for a case", vec![finding]));
                };
                if matches!(&expect, Expect::Text(text) if check.comparison.selects() && check.comparison.contains && check.comparison.lines(text).is_empty())
                {
                    let finding = Finding {
                        given: behaviour::given(check, case),
                        ..Finding::new(
                            "No line of its output matches `select`, so any output would pass.",
                        )
                    };
                    return Err(failed("gives no answer for a case", vec![finding]));
                }
                check.cases[index].expect = Some(expect);
            }
        }
    }
    Ok(())
}

fn photograph(
    runner: &mut SubmissionRunner<'_>,
    rubric: &mut Rubric,
    written: &Rubric,
    reference: &Project<'_>,
) -> Result<(), Unprepared> {
    let mut builder = Builder::new(reference, written.build_limits);
    for criterion in &mut rubric.criteria {
        let program = criterion.program.as_deref();
        for check in &mut criterion.checks {
            let Kind::Draw(drawing) = &mut check.kind else {
                continue;
            };
            let subject = ready(
                builder.for_drawing(runner, program)?,
                &builder,
                written,
                check.line,
            )?;
            let sizes = written.sizes_for(program);
            let seen = runner.observe(
                &subject.code.program,
                subject.request(&sizes, drawing.limits),
            )?;
            let failed =
                |finding| reference_failed(written, check.line, "gives no picture", vec![finding]);
            for picture in judge::drawing::wanted_pictures(drawing, &sizes, &seen) {
                let picture = picture.ok_or_else(|| {
                    failed(judge::drawing::no_picture(
                        drawing,
                        &seen,
                        reference,
                        &subject.code.files,
                    ))
                })?;
                let model = Model::new(picture.clone());
                if model.is_blank() {
                    return Err(failed(Finding::new(
                        "Its window is blank, so an empty one would pass.",
                    )));
                }
                drawing.expected.push(model.into());
            }
        }
    }
    Ok(())
}

fn program_failed(failure: ProgramFailure, problem: String) -> Unprepared {
    match failure {
        ProgramFailure::Mistake(findings) => Unprepared::Program { problem, findings },
        ProgramFailure::Fault(fault) => fault.into(),
    }
}

fn ready<T>(
    target: Target<T>,
    builder: &Builder<'_>,
    written: &Rubric,
    line: usize,
) -> Result<T, Unprepared> {
    let failed = |what, findings| Err(reference_failed(written, line, what, findings));
    match target {
        Target::Ready(subject) => Ok(subject),
        Target::Absent(finding) => failed("lacks what this check runs", vec![*finding]),
        Target::DoesNotCompile => failed("does not compile", builder.compile_errors.clone()),
    }
}

fn reference_failed(
    rubric: &Rubric,
    line: usize,
    what: &str,
    findings: Vec<Finding>,
) -> Unprepared {
    let Rubric {
        path,
        reference: folder,
        ..
    } = rubric;
    let problem = format!(
        "{}:{line}: the reference in {} {what}",
        path.display(),
        folder.display()
    );
    Unprepared::Program { problem, findings }
}

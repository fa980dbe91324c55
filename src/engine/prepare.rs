//! Makes a rubric ready to grade with: runs its generators, takes the missing answers from the
//! reference, and makes sure that the reference earns full marks.

use super::Lab;
use super::bench::Bench;
use super::grade::{self, Builder, Subject, Target};
use super::helper::Helper;
use crate::compare::picture::Model;
use crate::judge::{self, behaviour};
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
pub fn prepare(lab: &Lab, written: &Rubric) -> Result<Rubric, Unprepared> {
    let mut rubric = written.clone();
    generate(&mut Bench::new(lab), &mut rubric, written)?;
    build_checkers(lab, written)?;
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
    let mut bench = Bench::new(lab);
    let project = Project::new(reference.files.clone(), written);
    answer(&mut bench, &mut rubric, &project)?;
    photograph(&mut bench, &mut rubric, &project)?;

    let graded = grade::grade(&mut bench, &rubric, &reference);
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
    bench: &mut Bench<'_>,
    rubric: &mut Rubric,
    written: &Rubric,
) -> Result<(), Unprepared> {
    for (line, _, check) in behaviours(rubric) {
        for Generator {
            source,
            args,
            hidden,
        } in std::mem::take(&mut check.generators)
        {
            let subject = format!(
                "{}:{line}: the generator {}",
                written.path.display(),
                source.path
            );
            let failed = |findings| Unprepared::Program {
                problem: format!("{subject} failed"),
                findings,
            };
            let generator = Helper::build(bench, written, &source)?.map_err(failed)?;
            let printed = generator.run(bench, args, &[], None)?.map_err(failed)?;
            let cases =
                parse_generated(&printed, &check.style, &written.path).map_err(|cause| {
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
fn build_checkers(lab: &Lab, rubric: &Rubric) -> Result<(), Unprepared> {
    for (_, check) in rubric.checks() {
        let Kind::Behaviour(behaviour) = &check.kind else {
            continue;
        };
        let Some(source) = behaviour.checker() else {
            continue;
        };
        let helper = Helper::build(&mut Bench::new(lab), rubric, source)?.map_err(|findings| {
            Unprepared::Program {
                problem: format!(
                    "{}:{}: the checker {} cannot be run",
                    rubric.path.display(),
                    check.line,
                    source.path
                ),
                findings,
            }
        })?;
        lab.keep_checker(source, helper);
    }
    Ok(())
}

fn answer(
    bench: &mut Bench<'_>,
    rubric: &mut Rubric,
    reference: &Project<'_>,
) -> Result<(), Unprepared> {
    let mut builder = Builder::new(reference);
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
            let failed = |what: &str, findings| reference_failed(reference, line, what, findings);
            let subject = ready(
                builder.for_behaviour(bench, check, program)?,
                &builder,
                line,
            )?;
            for index in open {
                let case = &check.cases[index];
                let seen =
                    bench.observe(&subject.built, &subject.request(check, case, 0), hidden)?;
                let Some(expect) = behaviour::answer(check, case, &seen) else {
                    let finding =
                        behaviour::explain_unanswered(check, case, &seen, reference, &subject.unit);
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
    bench: &mut Bench<'_>,
    rubric: &mut Rubric,
    reference: &Project<'_>,
) -> Result<(), Unprepared> {
    let mut builder = Builder::new(reference);
    for criterion in &mut rubric.criteria {
        let program = criterion.program.as_deref();
        for check in &mut criterion.checks {
            let Kind::Draw(drawing) = &mut check.kind else {
                continue;
            };
            let subject = ready(builder.for_drawing(bench, program)?, &builder, check.line)?;
            let seen = subject.draw(bench, drawing, program)?;
            let sizes = reference.rubric.sizes_for(program);
            let failed = |finding| {
                reference_failed(reference, check.line, "gives no picture", vec![finding])
            };
            for picture in judge::drawing::wanted_pictures(drawing, &sizes, &seen) {
                let picture = picture.ok_or_else(|| {
                    failed(judge::drawing::no_picture(
                        drawing,
                        &seen,
                        reference,
                        &subject.unit,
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

fn ready<'a>(
    target: Target<'a>,
    builder: &Builder<'_>,
    line: usize,
) -> Result<Subject<'a>, Unprepared> {
    let failed = |what, findings| Err(reference_failed(builder.project, line, what, findings));
    match target {
        Target::Ready(subject) => Ok(subject),
        Target::Absent(finding) => failed("lacks what this check runs", vec![*finding]),
        Target::Unbuilt => failed("does not compile", builder.errors.clone()),
    }
}

fn reference_failed(
    reference: &Project<'_>,
    line: usize,
    what: &str,
    findings: Vec<Finding>,
) -> Unprepared {
    let Rubric {
        path,
        reference: folder,
        ..
    } = reference.rubric;
    let problem = format!(
        "{}:{line}: the reference in {} {what}",
        path.display(),
        folder.display()
    );
    Unprepared::Program { problem, findings }
}

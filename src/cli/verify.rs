//! `grader verify`

use std::fmt::Write;

use clap::Args;

use super::print;
use super::session::{self, Author};
use crate::engine::GradingContext;
use crate::engine::mutants::{MutantOutcome, Reference, ReferenceMutant};
use crate::engine::verify;
use crate::model::points::Points;
use crate::model::results::{Finding, Status};
use crate::report::{BOLD, feedback};
use crate::rubric::{Check, PreparedRubric, Rubric};

use crate::course;
use crate::judge;
use crate::support::error::Error;
use crate::support::text;

/// Test a rubric against its reference
#[derive(Args)]
#[command(after_help = "Examples:
  grader verify                               every rubric in the nearest rubrics/
  grader verify lab1 --mutants                also find faults that its cases would miss")]
pub struct Verify {
    /// An assignment's name, or its rubric file [default: all]
    assignment: Option<String>,
    /// Plant one small fault at a time in the reference, and list those that keep full marks
    #[arg(long)]
    mutants: bool,
    #[command(flatten)]
    session: session::Options,
}

/// What is tested, and everything that speaks against it.
type Test = (String, Vec<Finding>);

impl Verify {
    pub fn execute(self) -> Result<u8, Error> {
        let paths = self
            .assignment
            .as_deref()
            .map_or_else(course::all_rubrics, |name| {
                Ok(vec![course::rubric_named(name)?])
            })?;
        let (context, afresh) = (
            self.session.open_lab(Author::User, Vec::new())?,
            self.session
                .without_cache()
                .open_lab(Author::User, Vec::new())?,
        );
        let mut status = 0;
        for path in paths {
            match Rubric::load(&path)
                .and_then(|rubric| Ok((self.test(&context, &afresh, &rubric)?, rubric.name)))
            {
                Ok((tests, name)) => {
                    let mut out = format!("{BOLD}{}{BOLD:#}\n", text::one_line(&name));
                    for (what, findings) in tests {
                        status = status.max(u8::from(!findings.is_empty()));
                        let _ = writeln!(
                            out,
                            "  {} {what}",
                            feedback::mark(if findings.is_empty() {
                                Status::Passed
                            } else {
                                Status::Failed
                            })
                        );
                        findings
                            .iter()
                            .for_each(|finding| out += &feedback::finding(finding, 6));
                    }
                    print(&out)?;
                }
                Err(error) => status = status.max(super::complain(&error)),
            }
        }
        Ok(status)
    }

    fn test(
        &self,
        context: &GradingContext,
        afresh: &GradingContext,
        written: &Rubric,
    ) -> Result<Vec<Test>, Error> {
        let mut tests = vec![(
            format!("The points add up, to {}", written.max()),
            Vec::new(),
        )];
        let earns = "The reference earns every automatic point".to_owned();
        let prepared = match written.reference.is_dir() {
            true => session::prepare(context, written),
            false => Err(Error::input(
                format!("There is no folder {}.", written.reference.display()),
                "put a full-marks solution there",
            )),
        };
        let rubric = match prepared {
            Ok(rubric) => rubric,
            Err(Error::Input { problem, .. }) => {
                return Ok([tests, vec![(earns, vec![Finding::new(problem)])]].concat());
            }
            Err(other) => return Err(other),
        };
        let about = |checks: Vec<&Check>, advice: &str| {
            let finding = |check: &Check| {
                Finding::new(format!(
                    "{}:{}: {}",
                    written.path.display(),
                    check.line,
                    check.title
                ))
                .advising(Some(advice.to_owned()))
            };
            checks.into_iter().map(finding).collect::<Vec<_>>()
        };
        let second = match session::prepare(afresh, written) {
            Ok(again) => about(
                verify::nondeterministic_checks(&rubric, &again),
                "Its cases or answers changed. Look for the clock, or random numbers without the seed.",
            ),
            Err(Error::Input { problem, .. }) => vec![Finding::new(problem)],
            Err(other) => return Err(other),
        };
        let nothing = verify::score_of_empty_submission(context, &rubric)
            .filter(|score| *score > Points::ZERO);
        tests.extend([
            (earns, Vec::new()),
            ("It does the same a second time".to_owned(), second),
            (
                "An empty submission earns nothing".to_owned(),
                Vec::from_iter(nothing.map(|score| Finding::new(format!("It earns {score}.")))),
            ),
            (
                "No check is passed by a constant answer".to_owned(),
                about(
                    verify::checks_passed_by_a_constant(context, &rubric)?,
                    "Add a case with another answer.",
                ),
            ),
        ]);
        tests.extend(
            self.mutants
                .then(|| mutants(context, &rubric))
                .transpose()?,
        );
        Ok(tests)
    }
}

fn mutants(context: &GradingContext, prepared: &PreparedRubric) -> Result<Test, Error> {
    let rubric = &prepared.written;
    let reference = Reference::read(rubric)?;
    let trials = reference.mutants();
    if trials.is_empty() {
        return Ok((
            "Mutants".to_owned(),
            vec![Finding::new(format!(
                "No fault could be planted: that needs {}.",
                crate::languages::built_in_titles()
            ))],
        ));
    }
    let bar = session::progress("Grading mutants", trials.len());
    let fates = reference.grade_mutants(context, prepared, &trials, &|| bar.inc(1))?;
    bar.finish_and_clear();
    let survivors: Vec<&ReferenceMutant<'_>> = trials
        .iter()
        .zip(&fates)
        .filter(|(_, fate)| **fate == MutantOutcome::KeepsFullMarks)
        .map(|(trial, _)| trial)
        .collect();
    let (dismissed, open): (Vec<&ReferenceMutant<'_>>, Vec<&ReferenceMutant<'_>>) = survivors
        .iter()
        .partition(|trial| trial.dismissal(rubric).is_some());
    let count = |wanted: MutantOutcome| fates.iter().filter(|fate| **fate == wanted).count();
    let what = format!(
        "{}: {} caught, {} not compiling, {} dismissed, {} keeping full marks",
        text::count(trials.len(), "mutant"),
        count(MutantOutcome::LosesPoints),
        count(MutantOutcome::DoesNotCompile),
        dismissed.len(),
        open.len()
    );
    let survivor = |trial: &&ReferenceMutant<'_>| {
        Finding::new(&trial.mutant.change).at(judge::place(
            trial.file,
            trial.mutant.line,
            trial.mutant.column,
        ))
    };
    let mut findings: Vec<Finding> = open.iter().map(survivor).collect();
    if let Some(last) = findings.last_mut() {
        last.advice = Some(
            "Add a case that catches each, or say in a [[dismiss]] why none should.".to_owned(),
        );
    }
    let unused = rubric.dismissals.iter().enumerate().filter(|(index, _)| {
        !dismissed
            .iter()
            .any(|trial| trial.dismissal(rubric) == Some(*index))
    });
    findings.extend(unused.map(|(_, dismissal)| {
        Finding::new(format!(
            "{}:{}: this dismissal fits no surviving mutant. Remove it.",
            rubric.path.display(),
            dismissal.line
        ))
    }));
    Ok((what, findings))
}

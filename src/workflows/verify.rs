//! Tests a rubric against its reference.

use std::path::Path;

use super::sandboxing::Trust;
use super::{Event, Listener, RunSettings, Stage, grading, in_stage};
use crate::engine::mutants::{MutantOutcome, Reference, ReferenceMutant};
use crate::engine::{GradingContext, verify};
use crate::judge;
use crate::languages;
use crate::model::points::Points;
use crate::model::results::Finding;
use crate::rubric::{Check, PreparedRubric, Rubric};
use crate::support::error::Error;
use crate::support::text;

pub struct Verifier {
    context: GradingContext,
    /// The reference's second run must not be answered from the cache, or it could not differ.
    uncached_context: GradingContext,
    with_mutants: bool,
}

pub struct VerifiedRubric {
    pub name: String,
    pub tests: Vec<RubricTest>,
}

pub struct RubricTest {
    /// What should be true of the rubric.
    pub claim: String,
    /// Everything that speaks against the claim. The test passes if there is nothing.
    pub objections: Vec<Finding>,
}

impl RubricTest {
    fn new(claim: impl Into<String>, objections: Vec<Finding>) -> Self {
        Self {
            claim: claim.into(),
            objections,
        }
    }
}

impl Verifier {
    pub fn open(
        settings: RunSettings,
        with_mutants: bool,
        listener: &dyn Listener,
    ) -> Result<Self, Error> {
        let open =
            |settings: RunSettings| settings.open_context(Trust::OwnCode, Vec::new(), listener);
        Ok(Self {
            context: open(settings)?,
            uncached_context: open(settings.without_cache())?,
            with_mutants,
        })
    }

    pub fn verify(&self, path: &Path, listener: &dyn Listener) -> Result<VerifiedRubric, Error> {
        let written = Rubric::load(path)?;
        // A rubric whose points do not add up fails to load.
        let adds_up = format!("The points add up, to {}", written.max());
        let mut tests = vec![RubricTest::new(adds_up, Vec::new())];
        let earns_everything = "The reference earns every automatic point";
        match self.prepare_with_reference(&written) {
            Ok(PreparedRubric {
                fault_in_reference: Some(fault),
                ..
            }) => return Err(fault.into()),
            Ok(rubric) => {
                grading::warn_if_nothing_is_run(&rubric, listener);
                let doubts = rubric.doubt_about_answers.iter().map(Finding::new);
                tests.push(RubricTest::new(earns_everything, doubts.collect()));
                tests.push(self.test_second_run(&rubric)?);
                tests.push(self.test_empty_submission(&rubric));
                tests.push(self.test_constant_answers(&rubric)?);
                if self.with_mutants {
                    tests.push(self.test_mutants(&rubric, listener)?);
                }
            }
            Err(error) => tests.push(RubricTest::new(earns_everything, as_objections(error)?)),
        }
        Ok(VerifiedRubric {
            name: written.name,
            tests,
        })
    }

    fn prepare_with_reference(&self, written: &Rubric) -> Result<PreparedRubric, Error> {
        if !written.reference.is_dir() {
            return Err(Error::input(
                format!("There is no folder {}.", written.reference.display()),
                "put a full-marks solution there",
            ));
        }
        grading::prepare(&self.context, written)
    }

    fn test_second_run(&self, rubric: &PreparedRubric) -> Result<RubricTest, Error> {
        let objections = match grading::prepare(&self.uncached_context, &rubric.written) {
            Ok(again) => object_to_checks(
                &verify::nondeterministic_checks(rubric, &again),
                &rubric.written,
                "Its cases or answers changed. Look for the clock, or random numbers without the \
                 seed.",
            ),
            Err(error) => as_objections(error)?,
        };
        Ok(RubricTest::new(
            "It does the same a second time",
            objections,
        ))
    }

    fn test_empty_submission(&self, rubric: &PreparedRubric) -> RubricTest {
        let objections = match verify::score_of_empty_submission(&self.context, rubric) {
            Some(score) if score > Points::ZERO => vec![Finding::new(format!("It earns {score}."))],
            _ => Vec::new(),
        };
        RubricTest::new("An empty submission earns nothing", objections)
    }

    fn test_constant_answers(&self, rubric: &PreparedRubric) -> Result<RubricTest, Error> {
        let checks = verify::checks_passed_by_a_constant(&self.context, rubric)?;
        let objections =
            object_to_checks(&checks, &rubric.written, "Add a case with another answer.");
        Ok(RubricTest::new(
            "No check is passed by a constant answer",
            objections,
        ))
    }

    fn test_mutants(
        &self,
        rubric: &PreparedRubric,
        listener: &dyn Listener,
    ) -> Result<RubricTest, Error> {
        let reference = Reference::read(&rubric.written)?;
        let mutants = reference.mutants();
        if mutants.is_empty() {
            let message = format!(
                "No fault could be planted: that needs {}.",
                languages::built_in_titles()
            );
            return Ok(RubricTest::new("Mutants", vec![Finding::new(message)]));
        }
        let outcomes = in_stage(listener, Stage::GradingMutants, mutants.len(), || {
            let on_graded = || listener.on_event(Event::ItemGraded);
            reference.grade_mutants(&self.context, rubric, &mutants, &on_graded)
        })?;
        Ok(summarise_mutants(&rubric.written, &mutants, &outcomes))
    }
}

/// A mistake in the rubric or its reference fails a test. Any other error stops the verification.
fn as_objections(error: Error) -> Result<Vec<Finding>, Error> {
    match error {
        Error::Input { problem, .. } => Ok(vec![Finding::new(problem)]),
        other => Err(other),
    }
}

fn object_to_checks(checks: &[&Check], rubric: &Rubric, advice: &str) -> Vec<Finding> {
    let object = |check: &&Check| {
        let location = rubric.location_of(check.line);
        Finding::new(format!("{location}: {}", check.title)).advising(Some(advice.to_owned()))
    };
    checks.iter().map(object).collect()
}

fn summarise_mutants(
    rubric: &Rubric,
    mutants: &[ReferenceMutant<'_>],
    outcomes: &[MutantOutcome],
) -> RubricTest {
    // This has one index into the rubric's dismissals for each mutant that is dismissed.
    let mut used_dismissals = Vec::new();
    let mut objections = Vec::new();
    for (survivor, outcome) in mutants.iter().zip(outcomes) {
        if *outcome != MutantOutcome::KeepsFullMarks {
            continue;
        }
        let mutant = &survivor.mutant;
        match survivor.dismissal(rubric) {
            Some(index) => used_dismissals.push(index),
            None => objections.push(Finding::new(&mutant.change).at(judge::quote_line(
                survivor.file,
                mutant.line,
                mutant.column,
            ))),
        }
    }
    let count = |wanted: MutantOutcome| {
        outcomes
            .iter()
            .filter(|outcome| **outcome == wanted)
            .count()
    };
    let claim = format!(
        "{}: {} caught, {} not compiling, {} dismissed, {} keeping full marks",
        text::count(mutants.len(), "mutant"),
        count(MutantOutcome::LosesPoints),
        count(MutantOutcome::DoesNotCompile),
        used_dismissals.len(),
        objections.len()
    );
    if let Some(last) = objections.last_mut() {
        let advice = "Add a case that catches each, or say in a [[dismiss]] why none should.";
        last.advice = Some(advice.to_owned());
    }
    for (index, dismissal) in rubric.dismissals.iter().enumerate() {
        if !used_dismissals.contains(&index) {
            let location = rubric.location_of(dismissal.line);
            objections.push(Finding::new(format!(
                "{location}: this dismissal fits no surviving mutant. Remove it."
            )));
        }
    }
    RubricTest::new(claim, objections)
}

//! Looks for weaknesses in a prepared rubric.

use super::runner::SubmissionRunner;
use super::{GradingContext, grade, instructor_program};
use crate::compare::answer::Comparison;
use crate::judge::behaviour::CheckerInput;
use crate::model::points::Points;
use crate::rubric::{
    Answer, BuiltProgram, Check, PreparedBehaviour, PreparedKind, PreparedRubric, PreparedSuite,
};
use crate::submission::intake::Submission;
use crate::support::blob::Blob;
use crate::support::digest::Digest;
use crate::support::error::Fault;

/// A program could print one case's answer whatever its input. This many answers are tried so.
const MAX_CONSTANTS_TRIED: usize = 50;

/// Returns the checks whose cases or answers differ between two preparations of one rubric.
pub fn nondeterministic_checks<'a>(
    first: &'a PreparedRubric,
    second: &PreparedRubric,
) -> Vec<&'a Check> {
    let pairs = first.checks().zip(second.checks());
    pairs
        .filter(|(first, second)| differ(first.kind, second.kind))
        .map(|(check, _)| check.written)
        .collect()
}

fn differ<'a>(first: &'a PreparedKind, second: &'a PreparedKind) -> bool {
    match (first, second) {
        // The cases are compared as text, since NaN is not equal to itself.
        (PreparedKind::Behaviour(first), PreparedKind::Behaviour(second)) => {
            format!("{:?}", first.cases) != format!("{:?}", second.cases)
        }
        (PreparedKind::Tests(first), PreparedKind::Tests(second)) => {
            let ids = |suite: &'a PreparedSuite| suite.list.tests.iter().map(|(_, test)| &test.id);
            !ids(first).eq(ids(second))
        }
        (PreparedKind::Draw(first), PreparedKind::Draw(second)) => {
            let mut pairs = first.pictures.iter().zip(&second.pictures);
            pairs.any(|(first, second)| first.png.name != second.png.name)
        }
        _ => false,
    }
}

pub fn score_of_empty_submission(
    context: &GradingContext,
    rubric: &PreparedRubric,
) -> Option<Points> {
    let empty = Submission::empty();
    let graded = grade::grade_with_defaults(&mut SubmissionRunner::new(context), rubric, &empty);
    graded.sheet.score
}

/// Returns the checks that a program could pass without reading its input.
pub fn checks_passed_by_a_constant<'a>(
    context: &GradingContext,
    rubric: &'a PreparedRubric,
) -> Result<Vec<&'a Check>, Fault> {
    let mut found = Vec::new();
    for check in rubric.checks() {
        let PreparedKind::Behaviour(behaviour) = check.kind else {
            continue;
        };
        let is_passed = match &behaviour.checker {
            Some(checker) => checker_accepts_a_constant(context, behaviour, checker)?,
            None => comparison_accepts_a_constant(behaviour),
        };
        if is_passed {
            found.push(check.written);
        }
    }
    Ok(found)
}

/// Asks the checker whether the first case's answer would do for every case.
fn checker_accepts_a_constant(
    context: &GradingContext,
    check: &PreparedBehaviour,
    checker: &BuiltProgram,
) -> Result<bool, Fault> {
    let answers: Vec<Blob> = check
        .cases
        .iter()
        .map(|prepared| prepared.answer.as_bytes().into())
        .collect();
    let cache_scope = Digest::of(&answers);
    let mut runner = SubmissionRunner::new(context);
    for (prepared, expected) in check.cases.iter().zip(&answers) {
        let input = CheckerInput {
            input: prepared.case.input.clone(),
            output: answers[0].clone(),
            expected: expected.clone(),
        };
        if instructor_program::ask_checker(&mut runner, checker, input, cache_scope)?.is_some() {
            return Ok(false);
        }
    }
    Ok(true)
}

fn comparison_accepts_a_constant(check: &PreparedBehaviour) -> bool {
    let cases = &check.cases;
    if cases
        .windows(2)
        .any(|pair| pair[0].case.exit != pair[1].case.exit)
    {
        return false;
    }
    let first_cases = cases.iter().take(MAX_CONSTANTS_TRIED);
    let mut constants: Vec<Answer> = first_cases
        .map(|prepared| prepared.answer.clone())
        .collect();
    // Where other output is allowed, a program could also print all the public answers at once.
    let public = cases.iter().filter(|prepared| !prepared.case.hidden);
    let public_texts: Vec<&str> = public
        .filter_map(|prepared| prepared.answer.as_text())
        .collect();
    if !public_texts.is_empty() {
        constants.push(Answer::Text(public_texts.join("\n")));
    }
    let comparison = &check.rules.comparison;
    constants.iter().any(|constant| {
        cases
            .iter()
            .all(|prepared| would_pass(constant, &prepared.answer, comparison))
    })
}

fn would_pass(given: &Answer, wanted: &Answer, comparison: &Comparison) -> bool {
    match (wanted, given) {
        (Answer::Text(wanted), Answer::Text(given)) => comparison.matches(wanted, given),
        (Answer::Value(wanted), Answer::Value(given)) => comparison.same_value(wanted, given),
        _ => wanted == given,
    }
}

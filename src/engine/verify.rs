//! Tests a prepared rubric.

use super::GradingContext;
use super::grade::{self, Fate};
use super::runner::SubmissionRunner;
use crate::model::points::Points;
use crate::rubric::{Behaviour, Check, Expect, Kind, Rubric};
use crate::submission::intake::{Gathered, Submission};
use crate::support::digest::Digest;
use crate::support::error::Fault;
use crate::support::parallel;
use crate::syntax::SourceFile;
use crate::syntax::mutants::{self, Mutant};

/// The checks whose cases or answers differ between two preparations of one rubric.
pub fn unsteady<'a>(first: &'a Rubric, second: &Rubric) -> Vec<&'a Check> {
    let differ = |a: &Kind, b: &Kind| match (a, b) {
        // By their text, since NaN is not equal to itself.
        (Kind::Behaviour(a), Kind::Behaviour(b)) => {
            format!("{:?}", a.cases) != format!("{:?}", b.cases)
        }
        (Kind::Draw(a), Kind::Draw(b)) => a
            .expected
            .iter()
            .zip(&b.expected)
            .any(|(a, b)| a.png.name != b.png.name),
        _ => false,
    };
    first
        .checks()
        .zip(second.checks())
        .filter(|((_, a), (_, b))| differ(&a.kind, &b.kind))
        .map(|((_, check), _)| check)
        .collect()
}

pub fn score_of_nothing(context: &GradingContext, rubric: &Rubric) -> Option<Points> {
    grade::grade(
        &mut SubmissionRunner::new(context),
        rubric,
        &Submission::from_gathered(Gathered::default(), rubric),
        false,
    )
    .sheet
    .score
}

/// The checks that a program could pass without reading its input.
pub fn passed_by_a_constant<'a>(
    context: &GradingContext,
    rubric: &'a Rubric,
) -> Result<Vec<&'a Check>, Fault> {
    let mut found = Vec::new();
    for (_, check) in rubric.checks() {
        if let Kind::Behaviour(behaviour) = &check.kind
            && accepts_a_constant(context, behaviour)?
        {
            found.push(check);
        }
    }
    Ok(found)
}

fn accepts_a_constant(context: &GradingContext, check: &Behaviour) -> Result<bool, Fault> {
    let texts: Vec<&str> = check
        .cases
        .iter()
        .filter_map(|case| {
            if let Some(Expect::Text(text)) = &case.expect {
                Some(text.as_str())
            } else {
                None
            }
        })
        .collect();
    if let Some(source) = check.checker() {
        let (checker, mut runner) = (
            context.checker(&source.source)?,
            SubmissionRunner::new(context),
        );
        for (case, expected) in check.cases.iter().zip(&texts) {
            let input = crate::judge::behaviour::CheckerInput {
                input: case.input.clone(),
                output: texts[0].to_owned(),
                expected: (*expected).to_owned(),
            };
            if super::instructor_program::ask_checker(
                &mut runner,
                &checker,
                input,
                Digest::of(&texts),
            )?
            .is_some()
            {
                return Ok(false);
            }
        }
        return Ok(true);
    }
    // Where other output is allowed, printing every public answer is a constant too.
    let mut candidates: Vec<Expect> = check
        .cases
        .iter()
        .filter_map(|case| case.expect.clone())
        .take(50)
        .collect();
    let public: Vec<&str> = check
        .cases
        .iter()
        .zip(&texts)
        .filter(|(case, _)| !case.hidden)
        .map(|(_, text)| *text)
        .collect();
    candidates.extend((!public.is_empty()).then(|| Expect::Text(public.join("\n"))));
    let passes = |constant: &Expect, wanted: &Expect| match (wanted, constant) {
        (Expect::Text(wanted), Expect::Text(constant)) => {
            check.comparison.matches(wanted, constant)
        }
        (Expect::Value(wanted), Expect::Value(constant)) => {
            check.comparison.same_value(wanted, constant)
        }
        _ => wanted == constant,
    };
    let is_one_ending = check
        .cases
        .windows(2)
        .all(|pair| pair[0].exit == pair[1].exit);
    Ok(is_one_ending
        && candidates.iter().any(|constant| {
            check
                .cases
                .iter()
                .flat_map(|case| &case.expect)
                .all(|wanted| passes(constant, wanted))
        }))
}

pub struct Trial<'a> {
    pub file: &'a SourceFile,
    pub mutant: Mutant,
}

impl Trial<'_> {
    pub fn all(reference: &[SourceFile]) -> Vec<Trial<'_>> {
        reference
            .iter()
            .flat_map(|file| {
                mutants::of(file)
                    .into_iter()
                    .map(move |mutant| Trial { file, mutant })
            })
            .collect()
    }

    /// The index of the rubric's dismissal for it, if there is one.
    pub fn dismissal(&self, rubric: &Rubric) -> Option<usize> {
        let line = self.file.line(self.mutant.line).unwrap_or_default();
        rubric.dismissals.iter().position(|dismissal| {
            dismissal
                .file
                .as_ref()
                .is_none_or(|name| [self.file.name(), &self.file.path].contains(&name.as_str()))
                && dismissal.code.iter().any(|code| line.contains(code))
                && (dismissal.changes.is_empty() || dismissal.changes.contains(&self.mutant.change))
        })
    }
}

/// What becomes of each mutant. `done` is called after each.
pub fn fates(
    context: &GradingContext,
    rubric: &Rubric,
    reference: &[SourceFile],
    trials: &[Trial<'_>],
    done: &(dyn Fn() + Sync),
) -> Result<Vec<Fate>, Fault> {
    let fate = |trial: &Trial<'_>| {
        let files = reference.iter().map(|file| {
            if file.path == trial.file.path {
                trial.mutant.planted_in(file)
            } else {
                file.clone()
            }
        });
        let fate = grade::fate(
            &mut SubmissionRunner::new(context),
            rubric,
            files.collect(),
            &trial.file.path,
        );
        done();
        fate
    };
    parallel::map(context.jobs(), trials, fate)
        .into_iter()
        .collect()
}

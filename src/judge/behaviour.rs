//! Judges what the student's code did on the cases of a `run` or a `call` check.

mod doubts;
mod explain;
mod flaw;
mod suspects;

use std::cmp::Reverse;
use std::sync::Arc;

use super::{CaseRun, Outcome, TestedCode, Verdict};
use crate::model::index_shift::IndexShift;
use crate::model::observation::{Ending, Observation};
use crate::model::results::{CaseCounts, Finding};
use crate::rubric::{Answer, Behaviour, Case, Invocation, PreparedBehaviour, PreparedCase};
use crate::support::blob::{self, Blob};
pub(super) use doubts::doubt_about_crash;
pub(super) use explain::explain_failure;
pub use explain::explain_unanswered;
pub(super) use explain::printed_block;
use flaw::{Flaw, find_flaw};

/// The results of a check's cases, under one way of counting indexes. A check that accepts indexes
/// from 0 or from 1 has two attempts, and the one that fits best is judged.
pub struct IndexBaseAttempt {
    /// What was added to the indexes in each call.
    pub index_shift: IndexShift,
    /// One result for each case, or `None` if the case has not been run.
    pub results: Vec<Option<CaseResult>>,
}

impl IndexBaseAttempt {
    pub fn new(index_shift: IndexShift, case_count: usize) -> Self {
        Self {
            index_shift,
            results: vec![None; case_count],
        }
    }

    /// Counts the cases that have been run and that pass `test`.
    pub fn count(&self, test: impl Fn(&CaseResult) -> bool) -> usize {
        self.results
            .iter()
            .flatten()
            .filter(|result| test(result))
            .count()
    }

    pub fn has_failure(&self) -> bool {
        self.count(|result| !result.passed) > 0
    }

    /// Returns a key that is greatest for the way of counting that the student most likely meant.
    pub fn fit(&self) -> impl Ord + use<> {
        let passed = self.count(|result| result.passed);
        let returned =
            self.count(|result| matches!(result.observation.ending, Ending::Returned(_)));
        // A guess at which arguments are indexes counts only if it explains every case.
        let is_plausible = !self.index_shift.is_guess || !self.has_failure();
        (
            is_plausible,
            passed,
            returned,
            Reverse(self.index_shift.by.abs()),
        )
    }
}

#[derive(Clone)]
pub struct CaseResult {
    pub observation: Arc<Observation>,
    pub passed: bool,
    /// Whether the case ended in another way when it was run again.
    pub varies: bool,
    /// Why the check's checker rejected the output, if it did.
    objection: Option<String>,
}

impl CaseResult {
    /// Judges one case. For a check with a checker, [`Self::checker_input`] says what is left to
    /// ask.
    pub fn new(rules: &Behaviour, prepared: &PreparedCase, observation: Arc<Observation>) -> Self {
        let run = CaseRun {
            rules,
            case: &prepared.case,
            observation: &observation,
        };
        let passed = find_flaw(run, &prepared.answer, &rules.comparison).is_none();
        Self {
            observation,
            passed,
            varies: false,
            objection: None,
        }
    }

    /// Returns what to give a checker, if the run went well enough for one to judge its output.
    pub fn checker_input(
        &self,
        rules: &Behaviour,
        prepared: &PreparedCase,
    ) -> Option<CheckerInput> {
        if !self.passed {
            return None;
        }
        let run = self.run(rules, &prepared.case);
        let output = match prepared.answer {
            Answer::Bytes(_) => run.output_bytes()?.into(),
            _ => run.output()?.into(),
        };
        Some(CheckerInput {
            input: prepared.case.input.clone(),
            output,
            expected: prepared.answer.as_bytes().into(),
        })
    }

    /// Returns whether `other`, which is another run of the same case, came to the same.
    pub fn agrees_with(&self, other: &Self, rules: &Behaviour, case: &Case) -> bool {
        if self.passed || other.passed {
            return self.passed == other.passed;
        }
        // Two wrong answers that differ may both be the right one in another order.
        match self.run(rules, case).as_answer() {
            Some(answer) => {
                let again = other.run(rules, case);
                rules.checker().is_some()
                    || find_flaw(again, &answer, &rules.comparison) != Some(Flaw::WrongAnswer)
            }
            None => true,
        }
    }

    /// Fails the case, for the reason that a checker gave.
    pub fn reject(&mut self, objection: String) {
        self.passed = false;
        self.objection = Some(objection);
    }

    pub(super) fn run<'a>(&'a self, rules: &'a Behaviour, case: &'a Case) -> CaseRun<'a> {
        CaseRun {
            rules,
            case,
            observation: &self.observation,
        }
    }
}

/// The three files that a checker is given.
pub struct CheckerInput {
    pub input: Blob,
    pub output: Blob,
    pub expected: Blob,
}

struct Failure<'a> {
    prepared: &'a PreparedCase,
    result: &'a CaseResult,
    run: CaseRun<'a>,
}

pub fn judge(
    check: &PreparedBehaviour,
    attempt: &IndexBaseAttempt,
    code: TestedCode<'_>,
) -> Verdict {
    let mut failures = Vec::new();
    for (prepared, result) in check.cases.iter().zip(&attempt.results) {
        if let Some(result) = result.as_ref().filter(|result| !result.passed) {
            let run = result.run(&check.rules, &prepared.case);
            failures.push(Failure {
                prepared,
                result,
                run,
            });
        }
    }
    let doubts: Option<Vec<String>> = failures
        .iter()
        .map(|failure| doubts::why_not_comparable(failure, code))
        .collect();
    if let Some(reason) = doubts.and_then(|doubts| doubts.into_iter().next()) {
        let finding = Finding::new(format!("{reason} A person will look at it."));
        return Verdict::pending(finding).flagged(reason);
    }
    let smallest = |hidden: bool| {
        let candidates = failures
            .iter()
            .filter(|failure| failure.run.case.hidden == hidden);
        candidates.min_by_key(|failure| size_of_input(failure.run.case))
    };
    let explain = |failure: &Failure<'_>| {
        explain_failure(
            &check.rules,
            failure.prepared,
            attempt.index_shift,
            failure.result,
            code,
        )
    };
    let hidden = smallest(true).and_then(explain);
    let shown = smallest(false);
    let mut public = shown.and_then(explain);
    let cause_is_known = failures.iter().all(is_unrelated_to_logic);
    let mut suspects = match (shown, &mut public) {
        (Some(failure), Some(finding)) => {
            suspects::of_failure(&check.rules, failure.run.case, finding, code)
        }
        // What a hidden case calls is hidden too, so it is taken to be like a public one.
        _ => {
            let mut cases = check.cases.iter().map(|prepared| &prepared.case);
            let example = cases.find(|case| !case.hidden).filter(|_| hidden.is_some());
            example
                .map(|case| suspects::of_script(&case.script, code))
                .unwrap_or_default()
        }
    };
    if shown.is_some_and(is_unrelated_to_logic) {
        suspects.called.clear();
    }
    let findings = match public {
        Some(public) => vec![public],
        None if hidden.is_some() && check.hidden_count() == check.cases.len() => {
            vec![Finding::hidden_check_fails()]
        }
        None if hidden.is_some() => vec![Finding::only_hidden_case_fails()],
        None => Vec::new(),
    };
    let counts = CaseCounts {
        total: check.cases.len(),
        passed: attempt.count(|result| result.passed),
        skipped: attempt
            .results
            .iter()
            .filter(|result| result.is_none())
            .count(),
        hidden: check.hidden_count(),
    };
    Verdict {
        outcome: Outcome::Judged {
            right: counts.passed,
            of: counts.total,
        },
        cases: Some(counts),
        cause_is_known,
        suspects,
        findings,
        hidden,
        flags: doubts::flags(&check.rules, attempt, &failures, code),
        ..Verdict::default()
    }
}

/// Returns whether a case failed before there was an answer to get wrong, or only in how that
/// answer is spaced or capitalised.
fn is_unrelated_to_logic(failure: &Failure<'_>) -> bool {
    let run = failure.run;
    if matches!(run.observation.ending, Ending::Missing(_)) {
        return true;
    }
    if matches!(run.rules.invocation, Invocation::Call(_)) {
        return !run.began_work();
    }
    let output = run.output().unwrap_or_default();
    let essence = |text: &str| text.split_whitespace().collect::<String>().to_lowercase();
    let expected = failure.prepared.answer.as_text();
    output.is_empty() || expected.is_some_and(|expected| essence(expected) == essence(&output))
}

/// The smallest failing case is the one shown, since it is the easiest to follow by hand.
fn size_of_input(case: &Case) -> usize {
    let statements = case
        .script
        .statements
        .iter()
        .map(|statement| &statement.text);
    let texts = case.args.iter().flatten().chain(statements);
    case.input.len()
        + blob::total_bytes(&case.files) as usize
        + texts.map(String::len).sum::<usize>()
}

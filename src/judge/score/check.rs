//! Decides the status of one check, and the share of its points that it earns.

use crate::judge::{Outcome, Verdict};
use crate::model::results::{CheckResult, CriterionResult, Finding, Status};
use crate::rubric::{Check, CheckKind, Worth};

/// The share of a check that earns all of its points. It is a multiple of every number up to 16, so
/// that the usual fractions of it are exact.
pub const FULL_SHARE: i128 = 720_720_000_000;

/// Returns the check's result, still without points, and how much of [`FULL_SHARE`] it earns.
pub fn score_check(
    check: &Check,
    verdict: &Verdict,
    unmet_need: Option<UnmetNeed>,
) -> (CheckResult, i128) {
    let mut share = 0;
    let mut result = match (verdict.outcome, unmet_need) {
        (Outcome::Ungraded, _) => result_of(Status::Ungraded, Vec::new()),
        // What waits on something undecided is undecided too, not lost.
        (_, Some(need)) if matches!(need.status, Status::Ungraded | Status::Pending) => {
            result_of(need.status, Vec::new())
        }
        // What is not there breaks no rule.
        (Outcome::Absent, _) if matches!(check.worth, Worth::Penalty(_)) => {
            result_of(Status::Passed, Vec::new())
        }
        (Outcome::Absent, _) => result_of(Status::Failed, verdict.findings.clone()),
        (Outcome::DoesNotCompile, _) => not_compiling(check),
        (_, Some(need)) => {
            let message = format!("This needs {} first.", need.description);
            result_of(Status::Blocked, vec![Finding::new(message)])
        }
        (Outcome::Pending, None) => result_of(Status::Pending, verdict.findings.clone()),
        (Outcome::Judged { right, of }, None) => {
            share = earned_share(check, right, of);
            judged(verdict, share)
        }
    };
    result.title.clone_from(&check.title);
    result.does_not_compile = verdict.outcome == Outcome::DoesNotCompile;
    if result.has_failed() {
        if deserves_hint(verdict) {
            result.hint.clone_from(&check.hint);
        }
        if let Worth::Penalty(points) = check.worth {
            result.penalty = Some(points);
        }
    }
    (result, share)
}

fn earned_share(check: &Check, right: usize, of: usize) -> i128 {
    if right == of {
        FULL_SHARE
    } else if check.partial {
        FULL_SHARE * right as i128 / of as i128
    } else {
        0
    }
}

fn result_of(status: Status, findings: Vec<Finding>) -> CheckResult {
    CheckResult {
        status,
        findings,
        ..CheckResult::default()
    }
}

fn judged(verdict: &Verdict, share: i128) -> CheckResult {
    let status = match share {
        FULL_SHARE => Status::Passed,
        0 => Status::Failed,
        _ => Status::Partial,
    };
    CheckResult {
        cases: verdict.cases,
        pictures: verdict.pictures.clone(),
        ..result_of(status, verdict.findings.clone())
    }
}

/// Code that does not compile fails a `compiles` check, and blocks any other.
fn not_compiling(check: &Check) -> CheckResult {
    if matches!(check.kind, CheckKind::Compiles { .. }) {
        let finding = Finding::new("It does not: see the compiler's errors.");
        CheckResult {
            hint: check.hint.clone(),
            ..result_of(Status::Failed, vec![finding])
        }
    } else {
        let finding = Finding::new("Not tested, because the code does not compile.");
        result_of(Status::Blocked, vec![finding])
    }
}

/// A hint is about getting the answer right, so it would mislead where the work is missing, or
/// where the real cause is known.
pub fn deserves_hint(verdict: &Verdict) -> bool {
    matches!(verdict.outcome, Outcome::Judged { right, of } if right < of)
        && !verdict.cause_is_known
}

/// A criterion or a check that had to pass first, and has not.
pub struct UnmetNeed {
    status: Status,
    /// The words for it that can follow "This needs".
    description: String,
}

impl UnmetNeed {
    /// Returns the first of `needs`, which are indexes into `results`, that has not passed.
    pub fn among_criteria(needs: &[usize], results: &[CriterionResult]) -> Option<Self> {
        let mut needed = needs.iter().map(|index| &results[*index]);
        let unmet = needed.find(|criterion| criterion.status != Status::Passed)?;
        Some(Self {
            status: unmet.status,
            description: format!("full marks for `{}`", unmet.id),
        })
    }

    /// Returns the first of `needs`, which are indexes into `results`, that has not passed.
    pub fn among_checks(needs: &[usize], results: &[CheckResult]) -> Option<Self> {
        let mut needed = needs.iter().map(|index| &results[*index]);
        let unmet = needed.find(|check| check.status != Status::Passed)?;
        Some(Self {
            status: unmet.status,
            description: format!("\"{}\"", unmet.title),
        })
    }
}

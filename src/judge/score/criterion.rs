//! Adds up the checks of one criterion.
//!
//! Each check has a *weight*, which is how much of the criterion it stands for, and earns a *share*
//! of that weight. Both are whole numbers, so nothing is rounded until their products have been
//! added up.

use super::check::{FULL_SHARE, UnmetNeed, deserves_hint, score_check};
use crate::judge::Verdict;
use crate::model::points::Points;
use crate::model::results::{CheckResult, CriterionResult, Status};
use crate::rubric::{Criterion, Worth};

/// `earlier` holds the results of the criteria before this one, which it may need.
pub fn score_criterion(
    criterion: &Criterion,
    verdicts: &[Verdict],
    earlier: &[CriterionResult],
) -> CriterionResult {
    let weights = Weights::of(criterion);
    let possible = weights.of_criterion * FULL_SHARE;
    let mut earned = 0;
    let mut checks: Vec<CheckResult> = Vec::new();
    for (check, verdict) in criterion.checks.iter().zip(verdicts) {
        let unmet_need = UnmetNeed::among_criteria(&criterion.needs, earlier)
            .or_else(|| UnmetNeed::among_checks(&check.needs, &checks));
        let (mut result, share) = score_check(check, verdict, unmet_need);
        let weight = weights.of_check(check.worth);
        earned += weight * share;
        // A check's own points are rounded to be shown, and play no part in the criterion's mark.
        result.max = criterion.points.share(weight * FULL_SHARE, possible);
        result.score = result.max.share(share, FULL_SHARE);
        checks.push(result);
    }
    let penalties: Points = checks.iter().filter_map(|check| check.penalty).sum();
    let score = criterion.points.share(earned, possible) - penalties;

    let status = status_of(criterion, &checks, score);
    let mut result = CriterionResult {
        id: criterion.id.clone(),
        title: criterion.title.clone(),
        max: criterion.points,
        status,
        extra: criterion.extra,
        checks,
        ..CriterionResult::default()
    };
    if !matches!(status, Status::Pending | Status::Ungraded) {
        result.score = Some(score);
    }
    if matches!(status, Status::Partial | Status::Failed) && verdicts.iter().any(deserves_hint) {
        result.hint.clone_from(&criterion.hint);
    }
    result
}

/// The weights within one criterion. A weight is a number of hundredths of a point, multiplied by
/// the number of checks that get equal parts, so that an equal part is a whole number too.
struct Weights {
    per_hundredth: i128,
    of_equal_part: i128,
    of_criterion: i128,
}

impl Weights {
    fn of(criterion: &Criterion) -> Self {
        let mut stated_points = Points::ZERO;
        let mut equal_part_count: i128 = 0;
        for check in &criterion.checks {
            match check.worth {
                Worth::Stated(points) => stated_points = stated_points + points,
                Worth::EqualPart => equal_part_count += 1,
                Worth::Penalty(_) => {}
            }
        }
        let per_hundredth = equal_part_count.max(1);
        Self {
            per_hundredth,
            // Dividing the rest among the checks cancels the multiplication by their number.
            of_equal_part: i128::from((criterion.points - stated_points).hundredths()),
            of_criterion: i128::from(criterion.points.hundredths()) * per_hundredth,
        }
    }

    fn of_check(&self, worth: Worth) -> i128 {
        match worth {
            Worth::Stated(points) => i128::from(points.hundredths()) * self.per_hundredth,
            Worth::EqualPart => self.of_equal_part,
            Worth::Penalty(_) => 0,
        }
    }
}

fn status_of(criterion: &Criterion, checks: &[CheckResult], score: Points) -> Status {
    let any_check_is = |status: Status| checks.iter().any(|check| check.status == status);
    // A criterion that is worth nothing always has full marks, so there its checks decide.
    let is_passed = score == criterion.points
        && (score > Points::ZERO || checks.iter().all(|check| check.status == Status::Passed));
    let are_earning_checks_blocked = criterion
        .checks
        .iter()
        .zip(checks)
        .filter(|(check, _)| !matches!(check.worth, Worth::Penalty(_)))
        .all(|(_, result)| result.status == Status::Blocked);
    if any_check_is(Status::Ungraded) {
        Status::Ungraded
    } else if criterion.manual || any_check_is(Status::Pending) {
        Status::Pending
    } else if is_passed {
        Status::Passed
    } else if score > Points::ZERO {
        Status::Partial
    } else if are_earning_checks_blocked {
        Status::Blocked
    } else {
        Status::Failed
    }
}

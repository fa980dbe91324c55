//! From verdicts to marks. Pure, and exact: shares are rounded once, for each criterion.

use crate::judge::{Outcome, Verdict};
use crate::model::points::Points;
use crate::model::results::{
    AppliedCap, Cap, CheckResult, CriterionResult, Finding, Flag, Graded, HiddenFinding, Sheet,
    Status,
};
use crate::rubric::{Check, CheckKind, Criterion, Rubric, Worth};
use crate::support::text;

/// A check's share is counted in this many parts: a multiple of every number up to 16.
const WHOLE: i128 = 720_720_000_000;

/// Scores `verdicts`, which are by criterion and then by check.
pub fn score(rubric: &Rubric, verdicts: Vec<Vec<Verdict>>) -> Graded {
    let mut graded = Graded::default();
    graded.sheet.does_not_compile = verdicts
        .iter()
        .flatten()
        .any(|verdict| verdict.outcome == Outcome::DoesNotCompile);
    for (criterion, mut verdicts) in rubric.criteria.iter().zip(verdicts) {
        let unmet = criterion
            .needs
            .iter()
            .map(|index| &graded.sheet.criteria[*index])
            .find(|needed| needed.status != Status::Passed);
        let result = score_criterion(criterion, &verdicts, unmet);
        for (index, (verdict, _)) in verdicts
            .iter_mut()
            .zip(&result.checks)
            .enumerate()
            .filter(|(_, (_, check))| check.status != Status::Blocked)
        {
            graded
                .sheet
                .pngs
                .extend(verdict.pngs.drain(..).map(|png| (png.name, png.bytes)));
            graded
                .hidden
                .extend(verdict.hidden.take().map(|finding| HiddenFinding {
                    criterion: criterion.id.clone(),
                    check: index,
                    finding,
                }));
            for text in &verdict.flags {
                let flag = Flag {
                    criterion: Some(criterion.id.clone()),
                    text: text::one_line(text),
                    about_marks: false,
                };
                if !graded.flags.contains(&flag) {
                    graded.flags.push(flag);
                }
            }
        }
        graded.sheet.criteria.push(result);
    }
    graded.sheet.max = rubric.max();
    total(&mut graded.sheet, &rubric.caps);
    graded
}

/// Sets a sheet's total from its criteria.
pub fn total(sheet: &mut Sheet, caps: &[Cap]) {
    let criteria = &sheet.criteria;
    let before: Points = criteria
        .iter()
        .filter_map(|criterion| criterion.score)
        .sum();
    let earns_nothing = |id: &String| {
        criteria
            .iter()
            .any(|criterion| criterion.id == *id && criterion.score == Some(Points::ZERO))
    };
    let applies = |cap: &&Cap| {
        if cap.if_nothing_from.is_empty() {
            sheet.does_not_compile
        } else {
            cap.if_nothing_from.iter().all(earns_nothing)
        }
    };
    let is_graded = criteria
        .iter()
        .all(|criterion| criterion.status != Status::Ungraded);
    let lowest = caps
        .iter()
        .filter(applies)
        .min_by_key(|cap| cap.max)
        .filter(|cap| is_graded && cap.max < before);
    sheet.pending = criteria
        .iter()
        .filter(|criterion| criterion.status == Status::Pending)
        .map(|criterion| criterion.max)
        .sum();
    sheet.score = is_graded.then(|| lowest.map_or(before, |cap| cap.max));
    sheet.cap = lowest.map(|cap| AppliedCap {
        max: cap.max,
        before,
        reason: cap.reason.clone(),
    });
}

fn score_criterion(
    criterion: &Criterion,
    verdicts: &[Verdict],
    unmet: Option<&CriterionResult>,
) -> CriterionResult {
    // Weights are in hundredths, times the number of checks that share, so that they are whole.
    let sharing = criterion
        .checks
        .iter()
        .filter(|check| check.worth == Worth::EqualPart)
        .count()
        .max(1) as i128;
    let stated: Points = criterion
        .checks
        .iter()
        .filter_map(|check| {
            if let Worth::Stated(points) = check.worth {
                Some(points)
            } else {
                None
            }
        })
        .sum();
    let all = i128::from(criterion.points.hundredths()) * sharing * WHOLE;

    let (mut checks, mut earned, mut penalties) = (Vec::<CheckResult>::new(), 0, Points::ZERO);
    for (check, verdict) in criterion.checks.iter().zip(verdicts) {
        let unmet_check = check
            .needs
            .iter()
            .map(|index| &checks[*index])
            .find(|needed| needed.status != Status::Passed);
        let unmet = unmet
            .map(|needed| (needed.status, format!("full marks for `{}`", needed.id)))
            .or(unmet_check.map(|needed| (needed.status, format!("\"{}\"", needed.title))));
        let (mut result, share) = score_check(check, verdict, unmet);
        let weight = match check.worth {
            Worth::Stated(points) => i128::from(points.hundredths()) * sharing,
            Worth::EqualPart => i128::from((criterion.points - stated).hundredths()),
            Worth::Penalty(_) => 0,
        };
        result.max = criterion.points.share(weight * WHOLE, all);
        result.score = result.max.share(share, WHOLE);
        earned += weight * share;
        penalties = penalties + result.penalty.unwrap_or_default();
        checks.push(result);
    }

    let score = criterion.points.share(earned, all) - penalties;
    let any = |status: Status| checks.iter().any(|check| check.status == status);
    let earning = || {
        criterion
            .checks
            .iter()
            .zip(&checks)
            .filter(|(check, _)| !matches!(check.worth, Worth::Penalty(_)))
            .map(|(_, result)| result)
    };
    let status = if any(Status::Ungraded) {
        Status::Ungraded
    } else if criterion.manual || any(Status::Pending) {
        Status::Pending
    } else if score == criterion.points
        && (score > Points::ZERO || checks.iter().all(|check| check.status == Status::Passed))
    {
        Status::Passed
    } else if score > Points::ZERO {
        Status::Partial
    } else if earning().all(|check| check.status == Status::Blocked) {
        Status::Blocked
    } else {
        Status::Failed
    };
    CriterionResult {
        id: criterion.id.clone(),
        title: criterion.title.clone(),
        score: (!matches!(status, Status::Pending | Status::Ungraded)).then_some(score),
        max: criterion.points,
        status,
        extra: criterion.extra,
        hint: criterion.hint.clone().filter(|_| {
            matches!(status, Status::Partial | Status::Failed) && verdicts.iter().any(is_hint_apt)
        }),
        checks,
        ..CriterionResult::default()
    }
}

/// The result without its points, and the share of them that is earned.
fn score_check(
    check: &Check,
    verdict: &Verdict,
    unmet: Option<(Status, String)>,
) -> (CheckResult, i128) {
    let mut result = CheckResult {
        title: check.title.clone(),
        does_not_compile: verdict.outcome == Outcome::DoesNotCompile,
        ..CheckResult::default()
    };
    let mut share = 0;
    result.status = match (verdict.outcome, unmet) {
        (Outcome::Ungraded, _) => Status::Ungraded,
        // What waits on something undecided is undecided too, not lost.
        (_, Some((undecided @ (Status::Ungraded | Status::Pending), _))) => undecided,
        // What is not there breaks no rule.
        (Outcome::Absent, _) if matches!(check.worth, Worth::Penalty(_)) => Status::Passed,
        (Outcome::Absent, _) => {
            result.findings.clone_from(&verdict.findings);
            Status::Failed
        }
        (Outcome::DoesNotCompile, _) if matches!(check.kind, CheckKind::Compiles { .. }) => {
            result
                .findings
                .push(Finding::new("It does not: see the compiler's errors."));
            result.hint.clone_from(&check.hint);
            Status::Failed
        }
        (Outcome::DoesNotCompile, _) => {
            result.findings.push(Finding::new(
                "Not tested, because the code does not compile.",
            ));
            Status::Blocked
        }
        (_, Some((_, needed))) => {
            result
                .findings
                .push(Finding::new(format!("This needs {needed} first.")));
            Status::Blocked
        }
        (Outcome::Pending, None) => {
            result.findings.clone_from(&verdict.findings);
            Status::Pending
        }
        (Outcome::Judged { right, of }, None) => {
            result.pictures.clone_from(&verdict.pictures);
            (result.cases, result.findings) = (verdict.cases, verdict.findings.clone());
            share = if right == of {
                WHOLE
            } else if check.partial {
                WHOLE * right as i128 / of as i128
            } else {
                0
            };
            match share {
                WHOLE => Status::Passed,
                0 => Status::Failed,
                _ => Status::Partial,
            }
        }
    };
    let is_lost = matches!(result.status, Status::Failed | Status::Partial);
    if is_lost && is_hint_apt(verdict) {
        result.hint.clone_from(&check.hint);
    }
    if let (Worth::Penalty(points), true) = (check.worth, is_lost) {
        result.penalty = Some(points);
    }
    (result, share)
}

/// A hint is about getting the answer right, so it would mislead where the work is missing, or where
/// the real cause is known.
fn is_hint_apt(verdict: &Verdict) -> bool {
    matches!(verdict.outcome, Outcome::Judged { right, of } if right < of)
        && !verdict.cause_is_known
}

#[cfg(test)]
mod tests;

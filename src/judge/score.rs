//! Turns verdicts into marks. The arithmetic is exact: a criterion's mark is rounded only once.

mod check;
mod criterion;
#[cfg(test)]
mod tests;

use super::{Outcome, Verdict};
use crate::model::points::Points;
use crate::model::results::{
    AppliedCap, Cap, CapCondition, CriterionResult, Flag, GradedSubmission, HiddenFinding,
    ScoreSheet, Status,
};
use crate::rubric::Rubric;
use crate::support::text;
use criterion::score_criterion;

/// Scores `verdicts`, which are by criterion and then by check.
pub fn score(rubric: &Rubric, verdicts: Vec<Vec<Verdict>>) -> GradedSubmission {
    let mut graded = GradedSubmission::default();
    graded.sheet.does_not_compile = verdicts
        .iter()
        .flatten()
        .any(|verdict| verdict.outcome == Outcome::DoesNotCompile);
    for (criterion, verdicts) in rubric.criteria.iter().zip(verdicts) {
        let result = score_criterion(criterion, &verdicts, &graded.sheet.criteria);
        add_evidence(&mut graded, &result, verdicts);
        graded.sheet.criteria.push(result);
    }
    graded.sheet.max = rubric.max();
    update_total(&mut graded.sheet, &rubric.caps);
    graded
}

/// Adds the pictures, hidden findings and flags of those of a criterion's checks that are not
/// blocked.
fn add_evidence(
    graded: &mut GradedSubmission,
    criterion: &CriterionResult,
    verdicts: Vec<Verdict>,
) {
    for (index, (verdict, check)) in verdicts.into_iter().zip(&criterion.checks).enumerate() {
        if check.status == Status::Blocked {
            continue;
        }
        let pngs = verdict.pngs.into_iter().map(|png| (png.name, png.bytes));
        graded.sheet.pngs.extend(pngs);
        if let Some(finding) = verdict.hidden {
            graded.hidden.push(HiddenFinding {
                criterion: criterion.id.clone(),
                check: index,
                finding,
            });
        }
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
}

/// Sets a sheet's total from its criteria. A sheet with an ungraded criterion has no total.
pub fn update_total(sheet: &mut ScoreSheet, caps: &[Cap]) {
    let criteria = sheet.criteria.iter();
    sheet.pending = criteria
        .clone()
        .filter(|criterion| criterion.status == Status::Pending)
        .map(|criterion| criterion.max)
        .sum();
    let mut statuses = criteria.clone().map(|criterion| criterion.status);
    if statuses.any(|status| status == Status::Ungraded) {
        sheet.score = None;
        sheet.cap = None;
        return;
    }
    let earned: Points = criteria.filter_map(|criterion| criterion.score).sum();
    let uncapped = earned
        - sheet
            .credit
            .as_ref()
            .map_or(Points::ZERO, |credit| credit.cost);
    let lowest_cap = caps
        .iter()
        .filter(|cap| cap.max < uncapped && cap_applies(cap, sheet))
        .min_by_key(|cap| cap.max);
    sheet.score = Some(lowest_cap.map_or(uncapped, |cap| cap.max));
    sheet.cap = lowest_cap.map(|cap| AppliedCap {
        max: cap.max,
        before: uncapped,
        reason: cap.reason.clone(),
    });
}

fn cap_applies(cap: &Cap, sheet: &ScoreSheet) -> bool {
    let CapCondition::NothingFrom(ids) = &cap.condition else {
        return sheet.does_not_compile;
    };
    ids.iter().all(|id| {
        let mut criteria = sheet.criteria.iter();
        criteria.any(|criterion| criterion.id == *id && criterion.score == Some(Points::ZERO))
    })
}

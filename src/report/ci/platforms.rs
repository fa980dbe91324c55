//! The result files of Gradescope and Classroom 50, each for one submission. For one that a fault left
//! ungraded neither has a score, so the platform shows an error and not a zero.

use serde_json::{Value, json};

use super::{details, is_undecided};
use crate::model::points::Points;
use crate::model::results::{CriterionResult, Sheet, Status};
use crate::report::{feedback, total};

pub fn gradescope(sheet: &Sheet) -> Value {
    let mut report = json!({ "output_format": "text", "test_output_format": "text", "test_name_format": "text", "stdout_visibility": "hidden" });
    let Some(score) = sheet.score else {
        report["output"] = crate::report::plain(&feedback::body(sheet, None)).into();
        return report;
    };
    let test = |criterion: &CriterionResult| {
        let mut test = json!({ "name": name(criterion), "output": details(sheet, criterion), "visibility": "visible" });
        if !is_undecided(criterion) {
            (test["score"], test["max_score"]) =
                (json!(criterion.score), json!(counted_max(criterion)));
            test["status"] = (if criterion.status == Status::Passed {
                "passed"
            } else {
                "failed"
            })
            .into();
        }
        test
    };
    let lines = [format!("Score: {}", total(sheet))]
        .into_iter()
        .chain(feedback::adjustments(sheet))
        .chain(sheet.notes.iter().cloned());
    // This score replaces the sum of the tests, which is how a cap is carried over.
    (report["score"], report["output"]) =
        (json!(score), lines.collect::<Vec<_>>().join("\n").into());
    report["tests"] = sheet.criteria.iter().map(test).collect();
    report
}

/// Classroom 50 takes whole numbers, and wants the tests to add up to the score. So points are rounded
/// up, and what a cap or rounding takes from the total comes off the last tests.
pub fn classroom50(sheet: &Sheet, variable: &dyn Fn(&str) -> String, committed: &str) -> Value {
    let whole = |points: Points| (points.hundredths() + 99) / 100;
    let mut report = json!({
        "schema": "classroom50/result/v1",
        "classroom": variable("CLASSROOM"),
        "assignment": Some(variable("ASSIGNMENT")).filter(|name| !name.is_empty()).unwrap_or(sheet.assignment.clone()),
        "submission": variable("SUBMISSION_TAG"),
        "commit": variable("COMMIT_URL"),
        "release": variable("RELEASE_URL"),
        "review": Some(variable("REVIEW_URL")).filter(|url| !url.is_empty()).unwrap_or(variable("COMMIT_URL")),
        "datetime": committed,
    });
    let Some(score) = sheet.score else {
        return report;
    };
    let decided: Vec<&CriterionResult> = sheet
        .criteria
        .iter()
        .filter(|criterion| !is_undecided(criterion))
        .collect();
    let (max, mut max_left) = (sheet.max - sheet.pending, whole(sheet.max - sheet.pending));
    // Rounding never turns a score that is short into full marks.
    let rounded = if score < max {
        whole(score).min(whole(max) - 1)
    } else {
        whole(score)
    };
    let mut left = rounded;
    let mut test = |criterion: &&CriterionResult| {
        let (given, most) = (
            whole(criterion.score.unwrap_or_default()).min(left),
            whole(counted_max(criterion)).min(max_left),
        );
        (left, max_left) = (left - given, max_left - most);
        json!({
            "test-name": name(criterion), "passed": criterion.status == Status::Passed, "score": given, "max-score": most,
            "exact-score": criterion.score, "output": details(sheet, criterion),
        })
    };
    report["tests"] = decided.iter().map(&mut test).collect();
    (report["score"], report["max-score"]) = (rounded.into(), whole(max).into());
    report
}

fn name(criterion: &CriterionResult) -> String {
    let remark = if is_undecided(criterion) {
        " (pending)"
    } else if criterion.extra {
        " (extra credit)"
    } else {
        ""
    };
    format!("{}{remark}", feedback::heading(criterion))
}

fn counted_max(criterion: &CriterionResult) -> Points {
    if criterion.extra {
        Points::ZERO
    } else {
        criterion.max
    }
}

//! Writes the result files of Gradescope and Classroom 50, each for one submission. If a fault left
//! the submission ungraded, the file has no score, so the platform shows an error and not a zero.

use serde_json::{Value, json};

use super::{criterion_feedback, score_summary};
use crate::model::points::Points;
use crate::model::results::{CriterionResult, ScoreSheet, Status};
use crate::report::{feedback, without_styles};

pub fn gradescope(sheet: &ScoreSheet) -> Value {
    let mut report = json!({
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "stdout_visibility": "hidden",
    });
    let Some(score) = sheet.score else {
        report["output"] = without_styles(&feedback::body(sheet, None)).into();
        return report;
    };
    let mut lines = score_summary(sheet);
    lines.extend_from_slice(&sheet.notes);
    // This score replaces the sum of the tests, which is how a cap is carried over.
    report["score"] = json!(score);
    report["output"] = lines.join("\n").into();
    report["tests"] = sheet
        .criteria
        .iter()
        .map(|criterion| gradescope_test(sheet, criterion))
        .collect();
    report
}

fn gradescope_test(sheet: &ScoreSheet, criterion: &CriterionResult) -> Value {
    let mut test = json!({
        "name": test_name(criterion),
        "output": criterion_feedback(sheet, criterion),
        "visibility": "visible",
    });
    if is_decided(criterion) {
        test["score"] = json!(criterion.score);
        test["max_score"] = json!(max_without_extra_credit(criterion));
        test["status"] = match criterion.status {
            Status::Passed => "passed".into(),
            _ => "failed".into(),
        };
    }
    test
}

/// Classroom 50 takes only whole numbers, so points are rounded up. It rejects a score above its
/// maximum, so extra credit only makes up for lost points. `variable` returns the value of an
/// environment variable, which is empty if the variable is not set.
pub fn classroom50(
    sheet: &ScoreSheet,
    variable: &dyn Fn(&str) -> String,
    commit_time: &str,
) -> Value {
    let variable_or = |name: &str, default: &str| match variable(name) {
        value if value.is_empty() => default.to_owned(),
        value => value,
    };
    let mut report = json!({
        "schema": "classroom50/result/v1",
        "classroom": variable("CLASSROOM"),
        "assignment": variable_or("ASSIGNMENT", &sheet.assignment),
        "submission": variable("SUBMISSION_TAG"),
        "commit": variable("COMMIT_URL"),
        "release": variable("RELEASE_URL"),
        "review": variable_or("REVIEW_URL", &variable("COMMIT_URL")),
        "datetime": commit_time,
    });
    let Some(score) = sheet.score else {
        return report;
    };
    let pending_in_max: Points = sheet
        .criteria
        .iter()
        .filter(|criterion| !is_decided(criterion))
        .map(max_without_extra_credit)
        .sum();
    // Nothing is pending once a person has set the total.
    let max = sheet.max - pending_in_max.min(sheet.pending);
    let rounded_max = round_up(max);
    let mut rounded_score = round_up(score).min(rounded_max);
    // Rounding must not turn less than full marks into full marks.
    if score < max {
        rounded_score = rounded_score.min(rounded_max - 1);
    }
    report["tests"] = classroom50_tests(sheet, rounded_score, rounded_max).into();
    report["score"] = rounded_score.into();
    report["max-score"] = rounded_max.into();
    report
}

/// Classroom 50 wants the tests to add up to the score and to the maximum, with none above its own
/// maximum. So whatever a cap or rounding took from those totals comes off the last tests, and
/// extra credit goes to the first tests that have room for it.
fn classroom50_tests(sheet: &ScoreSheet, mut score_left: i64, mut max_left: i64) -> Vec<Value> {
    let mut shares = Vec::new();
    for criterion in sheet.criteria.iter().filter(|each| is_decided(each)) {
        let max = round_up(max_without_extra_credit(criterion)).min(max_left);
        let earned = round_up(criterion.score.unwrap_or_default());
        let score = earned.min(max).min(score_left);
        score_left -= score;
        max_left -= max;
        shares.push((criterion, score, max));
    }
    let mut tests = Vec::new();
    for (criterion, score, max) in shares {
        let extra_credit = score_left.min(max - score);
        score_left -= extra_credit;
        tests.push(json!({
            "test-name": test_name(criterion),
            "passed": criterion.status == Status::Passed,
            "score": score + extra_credit,
            "max-score": max,
            "exact-score": criterion.score,
            "output": criterion_feedback(sheet, criterion),
        }));
    }
    tests
}

fn round_up(points: Points) -> i64 {
    (points.hundredths() + 99) / 100
}

fn test_name(criterion: &CriterionResult) -> String {
    let suffix = if !is_decided(criterion) {
        " (pending)"
    } else if criterion.extra {
        " (extra credit)"
    } else {
        ""
    };
    feedback::criterion_heading(criterion) + suffix
}

fn is_decided(criterion: &CriterionResult) -> bool {
    !matches!(criterion.status, Status::Pending | Status::Ungraded)
}

fn max_without_extra_credit(criterion: &CriterionResult) -> Points {
    if criterion.extra {
        Points::ZERO
    } else {
        criterion.max
    }
}

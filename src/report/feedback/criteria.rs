//! Writes the feedback on one criterion and its checks.

use std::path::Path;

use super::{finding, paragraph, status_symbol};
use crate::model::points::Points;
use crate::model::results::{CheckResult, CriterionResult, Deduction, Finding, Status};
use crate::report::{BOLD, DIM, NOTICE};
use crate::support::text;

/// A hint is written before any work is seen, so it must not read as a diagnosis.
pub const HINT_LABEL: &str = "Your instructor's general hint";

/// Returns the line that gives a criterion's status, heading and points.
pub fn criterion_line(criterion: &CriterionResult) -> String {
    // Neither a person's 14 out of 15 nor extra credit left unearned is a failure.
    let symbol = match criterion.status {
        Status::Partial if criterion.marked.is_some() => format!("{NOTICE}◐{NOTICE:#}"),
        Status::Failed if criterion.extra => format!("{DIM}○{DIM:#}"),
        status => status_symbol(status),
    };
    format!(
        "{} {BOLD}{}{BOLD:#}  {}\n",
        symbol,
        criterion_heading(criterion),
        criterion_points(criterion)
    )
}

/// Returns the id and the title, as in `reads: Reads the square`, or the id if there is no title.
pub fn criterion_heading(criterion: &CriterionResult) -> String {
    if criterion.title == criterion.id {
        text::one_line(&criterion.id)
    } else {
        text::one_line(&format!("{}: {}", criterion.id, criterion.title))
    }
}

/// Formats a criterion's points as in `4 / 5`, or says why it has none yet.
pub fn criterion_points(criterion: &CriterionResult) -> String {
    let max = criterion.max;
    let Some(score) = criterion.score else {
        return match criterion.status {
            Status::Pending if criterion.checks.is_empty() => {
                format!("pending / {max}, to be marked by a person")
            }
            Status::Pending => format!("pending / {max}"),
            _ => "not graded".to_owned(),
        };
    };
    let mut out = format!("{score} / {max}");
    if criterion.extra {
        out += " extra";
    }
    if let Some(marked) = &criterion.marked
        && let Some(automatic) = marked.automatic
        && criterion.is_overridden()
    {
        out += &format!(" (set by a person, in place of {automatic})");
    }
    out
}

/// Returns all that goes below a criterion's line. One cause often fails several checks, so the
/// findings are added to `already_shown`, and a case that is there is not written out again.
pub fn criterion_details<'a>(
    criterion: &'a CriterionResult,
    already_shown: &mut Vec<&'a Finding>,
    picture_folder: Option<&Path>,
) -> String {
    let mut out = String::new();
    for Deduction {
        points, comment, ..
    } in &criterion.deductions
    {
        out += &match *points {
            Points::ZERO => paragraph(&format!("Comment: {comment}"), 4),
            _ => paragraph(&format!("Deduction of {points}: {comment}"), 4),
        };
    }
    if let Some(comment) = &criterion.comment {
        out += &paragraph(&format!("Comment: {comment}"), 4);
    }
    if criterion.status == Status::Passed && criterion.marked.is_some() {
        return out;
    }
    if criterion.status == Status::Passed || criterion.checks.is_empty() {
        for found in criterion.checks.iter().flat_map(|check| &check.findings) {
            out += &remark(found, 4);
        }
        return out;
    }
    if criterion.is_overridden() {
        out += &paragraph(
            "The points below are the automatic ones, which no longer count.",
            4,
        );
    }
    let checks: Vec<&CheckResult> = criterion
        .checks
        .iter()
        .filter(|check| !is_avoided_penalty(check))
        .collect();
    if let Some(shared) = only_shared_finding(&checks) {
        out += &finding(shared, 4);
    } else {
        for check in checks {
            out += &check_line(check);
            out += &check_details(check, already_shown, picture_folder);
        }
    }
    if let Some(hint) = &criterion.hint {
        out += &paragraph(&format!("{HINT_LABEL}: {hint}"), 4);
    }
    out + "\n"
}

fn is_avoided_penalty(check: &CheckResult) -> bool {
    check.status == Status::Passed && check.max == Points::ZERO
}

/// Returns a finding that can stand for all the checks, because each of them fails with that same
/// message and has nothing else to show.
fn only_shared_finding<'a>(checks: &[&'a CheckResult]) -> Option<&'a Finding> {
    let first = checks.first()?.findings.first()?;
    let is_shared = checks.iter().all(|check| {
        check.status != Status::Passed
            && check.cases.is_none()
            && check.pictures.is_empty()
            && check.hint.is_none()
            && check.findings.len() == 1
            && check.findings[0].place == first.place
            && check.findings[0].message == first.message
    });
    (is_shared && (checks.len() > 1 || first.place.is_none())).then_some(first)
}

/// Returns the line that gives a check's status, title and points.
pub fn check_line(check: &CheckResult) -> String {
    format!(
        "  {} {}  {}\n",
        status_symbol(check.status),
        text::one_line(&check.title),
        check_points(check)
    )
}

/// Formats a check's points or penalty, and how many cases were right if it did not pass.
pub fn check_points(check: &CheckResult) -> String {
    let mut out = match check.penalty {
        Some(penalty) => format!("penalty of {penalty}"),
        None if check.status == Status::Pending => format!("pending / {}", check.max),
        None => format!("{} / {}", check.score, check.max),
    };
    if let Some(cases) = check.cases
        && check.status != Status::Passed
    {
        let all_cases = text::count(cases.total, "case");
        out += &format!(" ({} of {all_cases} right", cases.passed);
        if cases.skipped > 0 {
            out += &format!(", {} not tried", cases.skipped);
        }
        out.push(')');
    }
    out
}

fn check_details<'a>(
    check: &'a CheckResult,
    already_shown: &mut Vec<&'a Finding>,
    picture_folder: Option<&Path>,
) -> String {
    let mut out = String::new();
    if check.is_untested() {
        return out;
    }
    if let Some(function) = &check.uses {
        out += &paragraph(
            &format!("This uses `{function}`, which fails. Fix that first."),
            6,
        );
    }
    for found in &check.findings {
        if !found.given.is_empty() && already_shown.contains(&found) {
            out += &paragraph(&format!("As above: {}", found.message), 6);
        } else if check.status == Status::Passed {
            out += &remark(found, 6);
        } else {
            out += &finding(found, 6);
        }
        already_shown.push(found);
    }
    if let Some(folder) = picture_folder
        && let Some(wrong) = check.pictures.iter().find(|pair| !pair.right)
    {
        for (label, name) in [("Expected", &wrong.expected), ("Yours", &wrong.actual)] {
            let path = folder.join(name);
            out += &format!("      {DIM}{label}:{DIM:#} {}\n", path.display());
        }
    }
    if let Some(hint) = &check.hint {
        out += &paragraph(&format!("{HINT_LABEL}: {hint}"), 6);
    }
    out
}

/// Writes a finding that cost no points.
fn remark(found: &Finding, indent: usize) -> String {
    let reworded = Finding {
        message: format!("Remark, at no cost: {}", found.message),
        ..found.clone()
    };
    finding(&reworded, indent)
}

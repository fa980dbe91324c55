//! Turns results into text for people and for other programs. It sees results only, never a rubric
//! or a submission, and whatever is for a student is written from a [`ScoreSheet`] alone.

pub mod attention;
pub mod ci;
pub mod feedback;
pub mod grades;
pub mod html;
mod identical;
pub mod similar;
pub mod table;

use anstyle::{AnsiColor, Style};

use crate::model::points::Points;
use crate::model::results::{GradedSubmission, Results, ScoreSheet};
use crate::model::sandbox_level::SandboxLevel;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const NOTICE: Style = AnsiColor::Yellow.on_default();

/// Removes the terminal's colours and styles from `styled`, so that it can go into a file.
pub fn without_styles(styled: &str) -> String {
    anstream::adapter::strip_str(styled).to_string()
}

pub fn json(results: &Results) -> String {
    serde_json::to_string_pretty(results).expect("results always serialise") + "\n"
}

/// Formats the sheet's total, as in `85 / 100 (15 pending)`.
pub fn format_total(sheet: &ScoreSheet) -> String {
    let Some(score) = sheet.score else {
        return "not graded".to_owned();
    };
    if sheet.pending > Points::ZERO {
        format!("{score} / {} ({} pending)", sheet.max, sheet.pending)
    } else {
        format!("{score} / {}", sheet.max)
    }
}

/// Formats the total, with the score at the base commit if there is one: `85 / 100 (was 70)`.
fn total_with_base_score(graded: &GradedSubmission) -> String {
    let total = format_total(&graded.sheet);
    let Some(base) = &graded.base else {
        return total;
    };
    match base.score {
        Some(score) => format!("{total} (was {score})"),
        None => format!("{total} (new)"),
    }
}

/// Returns the submissions for one assignment.
pub fn class_of<'a>(results: &'a Results, assignment: &str) -> Vec<&'a GradedSubmission> {
    let submissions = results.submissions.iter();
    submissions
        .filter(|graded| graded.sheet.assignment == assignment)
        .collect()
}

/// Returns the mean score of the submissions that have one.
fn mean_score(class: &[&GradedSubmission]) -> Option<Points> {
    let scores = class.iter().filter_map(|graded| graded.sheet.score);
    match scores.clone().count() {
        0 => None,
        count => Some(scores.sum::<Points>().share(1, count as i128)),
    }
}

/// Returns a line that names the grader, toolchain, rubric and sandbox that produced the scores.
pub fn provenance(results: &Results, assignment: &str) -> String {
    let found = results.assignment(assignment);
    describe_tools(
        results,
        found.map(|found| (&*found.toolchain, &*found.rubric_hash)),
    )
}

/// Returns the [`provenance`] of one sheet, which is not its assignment's if the sheet is stale.
pub fn sheet_provenance(results: &Results, sheet: &ScoreSheet) -> String {
    match &sheet.stale {
        Some(earlier) => describe_tools(results, Some((&earlier.toolchain, &earlier.rubric_hash))),
        None => provenance(results, &sheet.assignment),
    }
}

fn describe_tools(results: &Results, toolchain_and_rubric: Option<(&str, &str)>) -> String {
    let toolchain_and_rubric = match toolchain_and_rubric {
        Some((toolchain, rubric_hash)) => format!("{toolchain}, rubric {rubric_hash}, "),
        None => String::new(),
    };
    let caveat = if results.sandbox == SandboxLevel::Limits {
        " (files and network not confined)"
    } else {
        ""
    };
    format!(
        "grader {}, {toolchain_and_rubric}sandbox {}{caveat}",
        results.grader, results.sandbox
    )
}

/// Returns the title of the assignment with this name, or the name if the results lack it.
pub fn title<'a>(results: &'a Results, assignment: &'a str) -> &'a str {
    let found = results.assignment(assignment);
    found.map_or(assignment, |found| &found.title)
}

//! Writes the scores as CSV, for a spreadsheet.

use super::feedback;
use crate::model::points::Points;
use crate::model::results::{CriterionResult, GradedSubmission, Results, ScoreSheet};
use crate::support::text;

/// The headings of the columns that come before those of the criteria.
const FIXED_HEADINGS: [&str; 7] = [
    "assignment",
    "student",
    "score",
    "max",
    "pending",
    "status",
    "remarks",
];

/// Returns a row for each submission, with a column for each criterion. A score that is pending or
/// ungraded is an empty cell, never 0.
pub fn render(results: &Results) -> String {
    let criterion_headings = criterion_headings(results);
    let mut headings = FIXED_HEADINGS.map(text_cell).to_vec();
    headings.extend(criterion_headings.iter().map(|heading| text_cell(heading)));
    let mut rows = vec![headings];
    for graded in &results.submissions {
        rows.push(submission_row(results, graded, &criterion_headings));
    }
    to_csv(&rows)
}

fn criterion_headings(results: &Results) -> Vec<String> {
    let mut headings = Vec::new();
    for GradedSubmission { sheet, .. } in &results.submissions {
        for criterion in &sheet.criteria {
            let heading = column_heading(results, sheet, criterion);
            if !headings.contains(&heading) {
                headings.push(heading);
            }
        }
    }
    headings
}

fn column_heading(results: &Results, sheet: &ScoreSheet, criterion: &CriterionResult) -> String {
    // Two assignments may have criteria with the same id.
    if results.assignments.len() > 1 {
        format!("{}: {}", sheet.assignment, criterion.id)
    } else {
        criterion.id.clone()
    }
}

fn submission_row(
    results: &Results,
    graded: &GradedSubmission,
    criterion_headings: &[String],
) -> Vec<String> {
    let sheet = &graded.sheet;
    let status = if sheet.score.is_none() {
        "ungraded"
    } else if sheet.stale.is_some() {
        "stale"
    } else if sheet.pending > Points::ZERO {
        "pending"
    } else {
        "graded"
    };
    let mut row = vec![
        text_cell(&sheet.assignment),
        text_cell(&sheet.student),
        score_cell(sheet.score),
        sheet.max.to_string(),
        sheet.pending.to_string(),
        status.to_owned(),
        text_cell(&remarks(graded)),
    ];
    for heading in criterion_headings {
        let criterion = sheet
            .criteria
            .iter()
            .find(|criterion| column_heading(results, sheet, criterion) == *heading);
        row.push(score_cell(criterion.and_then(|criterion| criterion.score)));
    }
    row
}

fn remarks(graded: &GradedSubmission) -> String {
    let sheet = &graded.sheet;
    let mut remarks = Vec::new();
    if let Some(ungraded) = &sheet.ungraded {
        remarks.push(ungraded.cause.clone());
    }
    if sheet.trials().next().is_some() {
        remarks.extend(feedback::compile_summary(sheet).map(|summary| format!("It {summary}.")));
    }
    if let Some(cap) = &sheet.cap {
        remarks.push(format!("Capped at {}.", cap.max));
    }
    if let Some(late) = &sheet.late {
        remarks.push(format!("Lateness costs {}.", late.cost));
    }
    remarks.extend(graded.flags.iter().map(|flag| flag.text.clone()));
    remarks.join(" ")
}

fn score_cell(score: Option<Points>) -> String {
    score.map(|score| score.to_string()).unwrap_or_default()
}

/// Returns `text` in a form that a spreadsheet will not run as a formula.
pub fn text_cell(text: &str) -> String {
    let text = text::printable(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with('\t') {
        format!("'{text}")
    } else {
        text
    }
}

fn to_csv(rows: &[Vec<String>]) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        writer
            .write_record(row)
            .expect("rows are equally long, and memory takes any write");
    }
    let bytes = writer.into_inner().unwrap_or_default();
    let csv = String::from_utf8_lossy(&bytes);
    // Excel reads UTF-8 as such only after a byte-order mark, which ASCII is better without.
    if csv.is_ascii() {
        csv.into_owned()
    } else {
        format!("\u{feff}{csv}")
    }
}

//! Marks as CSV, for a spreadsheet.

use crate::model::points::Points;
use crate::model::results::{Graded, Results};

/// A row for each submission, and a column for each criterion. A mark that is pending or ungraded
/// is an empty cell, never 0.
pub fn render(results: &Results) -> String {
    // With several assignments, an id alone could be any one's.
    let column = |graded: &Graded, id: &str| {
        if results.assignments.len() > 1 {
            format!("{}: {id}", graded.sheet.assignment)
        } else {
            id.to_owned()
        }
    };
    let mut columns: Vec<String> = Vec::new();
    for name in results.submissions.iter().flat_map(|graded| {
        graded
            .sheet
            .criteria
            .iter()
            .map(|criterion| column(graded, &criterion.id))
    }) {
        if !columns.contains(&name) {
            columns.push(name);
        }
    }
    let shown =
        |points: Option<Points>| points.map(|points| points.to_string()).unwrap_or_default();
    let leading = [
        "assignment",
        "student",
        "score",
        "max",
        "pending",
        "status",
        "remarks",
    ];
    let mut rows: Vec<Vec<String>> = vec![
        leading
            .into_iter()
            .chain(columns.iter().map(String::as_str))
            .map(cell)
            .collect(),
    ];
    for graded in &results.submissions {
        let sheet = &graded.sheet;
        let status = if sheet.score.is_none() {
            "ungraded"
        } else if sheet.pending > Points::ZERO {
            "pending"
        } else {
            "graded"
        };
        let cap = sheet
            .cap
            .iter()
            .map(|cap| format!("Capped at {}.", cap.max));
        let remarks: Vec<String> = sheet
            .ungraded
            .iter()
            .map(|ungraded| ungraded.cause.clone())
            .chain(cap)
            .chain(
                sheet
                    .late
                    .iter()
                    .map(|late| format!("Lateness costs {}.", late.cost)),
            )
            .chain(graded.flags.iter().map(|flag| flag.text.clone()))
            .collect();
        let mut row = vec![
            cell(&sheet.assignment),
            cell(&sheet.student),
            shown(sheet.score),
            sheet.max.to_string(),
            sheet.pending.to_string(),
            status.to_owned(),
            cell(&remarks.join(" ")),
        ];
        row.extend(columns.iter().map(|name| {
            shown(
                sheet
                    .criteria
                    .iter()
                    .find(|criterion| column(graded, &criterion.id) == *name)
                    .and_then(|criterion| criterion.score),
            )
        }));
        rows.push(row);
    }
    let mut writer = csv::Writer::from_writer(Vec::new());
    rows.iter()
        .try_for_each(|row| writer.write_record(row))
        .expect("rows are equally long, and memory takes any write");
    let text = String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned();
    // Excel reads UTF-8 as such only after a byte-order mark, which plain ASCII is better without.
    if text.is_ascii() {
        text
    } else {
        format!("\u{feff}{text}")
    }
}

/// Text that a spreadsheet will not run as a formula.
pub fn cell(text: &str) -> String {
    let text = crate::support::text::printable(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with('\t') {
        format!("'{text}")
    } else {
        text
    }
}

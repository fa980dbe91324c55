//! Reads the marks in one row of a CSV file. The file has either a `criterion` and a `points`
//! column, or a column for each criterion.

use crate::marking::marks::Mark;
use crate::model::points::Points;
use crate::model::results::ScoreSheet;
use crate::roster::spreadsheet::{self, Row, Table, letters_and_digits};
use crate::support::error::Error;

/// Returns the row's marks, which are not yet validated or addressed to a student. The row's
/// comment goes with its mark if it has just one, and otherwise with the whole submission.
pub fn read_marks(table: &Table, row: &Row, sheet: &ScoreSheet) -> Result<Vec<Mark>, Error> {
    let mut marks = if table.has_column("criterion") {
        vec![mark_for_named_criterion(table, row)?]
    } else {
        marks_in_criterion_columns(table, row, sheet)?
    };
    let owned_cell = |headings: &[&str]| table.cell(row, headings).map(str::to_owned);
    let mut submission_mark = Mark {
        due: owned_cell(&["due", "extension"]),
        ..Mark::default()
    };
    let comment = owned_cell(&["comment", "comments", "feedback"]);
    match &mut marks[..] {
        [only] => only.comment = comment,
        _ => submission_mark.comment = comment,
    }
    marks.push(submission_mark);
    marks.retain(|mark| mark.points.is_some() || mark.comment.is_some() || mark.due.is_some());
    Ok(marks)
}

fn mark_for_named_criterion(table: &Table, row: &Row) -> Result<Mark, Error> {
    let criterion = table.cell(row, &["criterion"]).map(str::to_owned);
    let points = read_points(table, row, &["points", "mark", "score"])?;
    if points.is_some() && criterion.is_none() {
        return Err(Error::input(
            "this row has points but no criterion",
            "write a criterion's id, or `total`",
        ));
    }
    Ok(Mark {
        criterion,
        points,
        ..Mark::default()
    })
}

fn marks_in_criterion_columns(
    table: &Table,
    row: &Row,
    sheet: &ScoreSheet,
) -> Result<Vec<Mark>, Error> {
    let is_copy_of_grades_csv = table.has_column("remarks") && table.has_column("pending");
    let mut marks = Vec::new();
    for criterion in &sheet.criteria {
        let id = &criterion.id;
        let id_with_assignment = format!("{}{id}", sheet.assignment);
        let Some(points) = read_points(
            table,
            row,
            &[
                &letters_and_digits(id),
                &letters_and_digits(&id_with_assignment),
            ],
        )?
        else {
            continue;
        };
        if is_copy_of_grades_csv {
            if criterion.score == Some(points) {
                continue;
            }
            // The difference may be an edit, or may only be left over from before a regrade.
            if criterion.score.is_some() && !criterion.checks.is_empty() {
                return Err(Error::input(
                    format!("`{id}` is not what the results now have"),
                    "if this copy is from before a regrade, remove that column; \
                     to override, use `grader mark` by itself",
                ));
            }
        }
        marks.push(Mark {
            criterion: Some(id.clone()),
            points: Some(points),
            ..Mark::default()
        });
    }
    Ok(marks)
}

fn read_points(table: &Table, row: &Row, headings: &[&str]) -> Result<Option<Points>, Error> {
    table
        .cell(row, headings)
        .map(spreadsheet::parse_points)
        .transpose()
        .map_err(|cause| Error::input(cause, "write a number such as 7 or 7.5"))
}

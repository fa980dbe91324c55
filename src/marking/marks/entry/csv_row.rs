//! Reads the marks in one row of a CSV file. The file has either a `criterion` and a `points`
//! column, or a column for each criterion.

use std::collections::{BTreeMap, BTreeSet};

use crate::marking::marks::Mark;
use crate::model::points::Points;
use crate::model::results::{Results, ScoreSheet};
use crate::roster::people::{GROUP_HEADINGS, ID_HEADINGS, NAME_HEADINGS};
use crate::roster::spreadsheet::{self, Row, Table, letters_and_digits};
use crate::support::error::Error;

const DUE_HEADINGS: &[&str] = &["due", "extension"];
const COMMENT_HEADINGS: &[&str] = &["comment", "comments", "feedback"];

/// The ids of each assignment's criteria. A stale result may have others than the rest.
pub type Criteria<'a> = BTreeMap<&'a str, BTreeSet<&'a str>>;

pub fn criteria_by_assignment(results: &Results) -> Criteria<'_> {
    let mut criteria = Criteria::new();
    for sheet in results.submissions.iter().map(|graded| &graded.sheet) {
        let ids = sheet.criteria.iter().map(|criterion| criterion.id.as_str());
        criteria.entry(&sheet.assignment).or_default().extend(ids);
    }
    criteria
}

/// Returns the headings of the columns that hold numbers, and that [`read_marks`] passes over.
pub fn unread_headings(table: &Table, criteria: &Criteria<'_>) -> Vec<String> {
    if table.has_column("criterion") || is_copy_of_grades_csv(table) {
        return Vec::new();
    }
    let others = [
        ID_HEADINGS,
        NAME_HEADINGS,
        GROUP_HEADINGS,
        DUE_HEADINGS,
        COMMENT_HEADINGS,
        &["assignment"],
    ];
    let mut known: BTreeSet<String> = others.concat().into_iter().map(str::to_owned).collect();
    for (assignment, ids) in criteria {
        known.extend(ids.iter().flat_map(|id| headings_for(assignment, id)));
    }
    let mut unread = Vec::new();
    for (column, heading) in table.headings.iter().enumerate() {
        let has_number = |row: &Row| spreadsheet::parse_points(row.cell(column)).is_ok();
        if !known.contains(&letters_and_digits(heading)) && table.rows.iter().any(has_number) {
            unread.push(heading.clone());
        }
    }
    unread
}

fn is_copy_of_grades_csv(table: &Table) -> bool {
    table.has_column("remarks") && table.has_column("pending")
}

fn headings_for(assignment: &str, criterion: &str) -> [String; 2] {
    [
        letters_and_digits(criterion),
        letters_and_digits(&format!("{assignment}{criterion}")),
    ]
}

/// Returns the row's marks, which are not yet validated or addressed to a student. The row's
/// comment goes with its mark if it has just one, and otherwise with the whole submission.
pub fn read_marks(
    table: &Table,
    row: &Row,
    sheet: &ScoreSheet,
    criteria: &Criteria<'_>,
) -> Result<Vec<Mark>, Error> {
    let mut marks = if table.has_column("criterion") {
        vec![mark_for_named_criterion(table, row)?]
    } else {
        marks_in_criterion_columns(table, row, sheet, &criteria[sheet.assignment.as_str()])?
    };
    let owned_cell = |headings: &[&str]| table.cell(row, headings).map(str::to_owned);
    let mut submission_mark = Mark {
        due: owned_cell(DUE_HEADINGS),
        ..Mark::default()
    };
    let comment = owned_cell(COMMENT_HEADINGS);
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
    ids: &BTreeSet<&str>,
) -> Result<Vec<Mark>, Error> {
    let is_copy = is_copy_of_grades_csv(table);
    let mut marks = Vec::new();
    for id in ids {
        let [plain, with_assignment] = headings_for(&sheet.assignment, id);
        let Some(points) = read_points(table, row, &[&plain, &with_assignment])? else {
            continue;
        };
        if is_copy && let Some(criterion) = sheet.criteria.iter().find(|each| each.id == *id) {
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
            criterion: Some((*id).to_owned()),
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

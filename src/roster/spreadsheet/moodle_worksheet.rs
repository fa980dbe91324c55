//! Recognises Moodle's grading worksheet in any language, by the order and content of its columns.
//!
//! The order is: the identifier, the name (unless marking is blind), details that vary by site, the
//! grade, its maximum, one or two columns of words, the time of handing in, any typed text, the
//! time of grading, and the comment.

use std::sync::LazyLock;

use regex::Regex;

use super::{Row, parse_points};
use crate::model::points::Points;

/// Returns the columns that matter, each with the `letters_and_digits` heading that an English
/// worksheet gives it. Returns `None` if the rows are not those of a whole worksheet.
pub fn english_headings(rows: &[Row], column_count: usize) -> Option<Vec<(usize, &'static str)>> {
    if !starts_with_identifiers(rows) {
        return None;
    }
    let maximum = (3..column_count).find(|column| is_maximum(rows, *column))?;
    let grade = maximum - 1;
    let mut headings = vec![
        (0, "identifier"),
        (grade, "grade"),
        (maximum, "maximumgrade"),
    ];
    // With blind marking, only the status stands between the identifier and the grade.
    if grade > 2 {
        headings.push((1, "fullname"));
    }
    let mut times = (maximum..column_count).filter(|column| holds_times(rows, *column));
    if let (Some(handed_in), Some(graded)) = (times.next(), times.next()) {
        headings.push((handed_in, "lastmodifiedsubmission"));
        let is_followed_by_one_column = graded + 2 == column_count;
        if is_followed_by_one_column {
            headings.push((graded + 1, "feedbackcomments"));
        }
    }
    Some(headings)
}

/// Returns whether every row starts with the same word and then a number, as in `Participant 12`.
pub fn starts_with_identifiers(rows: &[Row]) -> bool {
    let first_word = rows.first().and_then(word_before_number);
    first_word.is_some() && rows.iter().all(|row| word_before_number(row) == first_word)
}

fn word_before_number(row: &Row) -> Option<&str> {
    let identifier = row.cell(0);
    let word = identifier.trim_end_matches(|c: char| c.is_ascii_digit());
    let has_number = word.len() < identifier.len();
    (has_number && word.contains(char::is_alphabetic)).then_some(word)
}

/// Returns the number that every row has in this column, if they all have the same one.
pub fn shared_number(rows: &[Row], column: usize) -> Option<Points> {
    let number_in = |row: &Row| parse_points(row.cell(column)).ok();
    let first = number_in(rows.first()?)?;
    let is_shared = rows.iter().all(|row| number_in(row) == Some(first));
    is_shared.then_some(first)
}

fn is_maximum(rows: &[Row], column: usize) -> bool {
    let follows_grades = rows.iter().all(|row| {
        let grade = row.cell(column - 1);
        grade.is_empty() || parse_points(grade).is_ok()
    });
    let precedes_words = rows
        .iter()
        .all(|row| row.cell(column + 1).contains(char::is_alphabetic));
    shared_number(rows, column).is_some()
        && follows_grades
        && precedes_words
        && (holds_times(rows, column + 2) || holds_times(rows, column + 3))
}

/// Moodle writes a hyphen where there is no time.
fn holds_times(rows: &[Row], column: usize) -> bool {
    static YEAR_THEN_CLOCK: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\d{4}.*\d ?[:.h] ?\d\d").expect("the pattern is fixed"));
    rows.iter()
        .map(|row| row.cell(column))
        .all(|cell| cell == "-" || YEAR_THEN_CLOCK.is_match(cell))
}

//! Finds the column of a gradebook that holds one assignment's grades.

use std::sync::LazyLock;

use regex::Regex;
use unicode_normalization::UnicodeNormalization;

use crate::model::results::{Assignment, Lms};
use crate::roster::people::{ID_HEADINGS, NAME_HEADINGS};
use crate::roster::spreadsheet::{Table, letters_and_digits};
use crate::support::error::Error;
use crate::support::text;

/// The headings, other than those of ids and names, of columns that belong to no assignment.
const NON_GRADE_HEADINGS: &[&str] = &[
    "firstname",
    "section",
    "integrationid",
    "rootaccount",
    "lastaccess",
    "availability",
    "endoflineindicator",
    "",
];

/// A column that the LMS computes, such as `Current Score`, has one of these prefixes and one of
/// these suffixes.
const COMPUTED_PREFIXES: &[&str] = &[
    "current",
    "final",
    "unposted",
    "override",
    "weightedtotal",
    "total",
];
const COMPUTED_SUFFIXES: &[&str] = &["score", "points", "grade", "total"];

/// Returns the one column that has the `chosen` heading, or else is named like the assignment.
pub fn find(
    table: &Table,
    lms: Lms,
    assignment: &Assignment,
    chosen: Option<&str>,
) -> Result<usize, Error> {
    if chosen.is_none()
        && lms == Lms::Moodle
        && let Some(column) = table.column(&["grade"])
    {
        return Ok(column);
    }
    let wanted_titles = match chosen {
        Some(chosen) => vec![letters_and_digits(chosen)],
        None => vec![
            letters_and_digits(&assignment.title),
            letters_and_digits(&assignment.name),
        ],
    };
    let mut candidates = Vec::new();
    let mut matching = Vec::new();
    for (column, heading) in table.headings.iter().enumerate() {
        let title = title_in_heading(heading);
        if could_be_assignment(&title) {
            candidates.push(column);
            if wanted_titles.contains(&title)
                || wanted_titles.contains(&letters_and_digits(heading))
            {
                matching.push(column);
            }
        }
    }
    let (problem, choices) = match matching[..] {
        [only] => return Ok(only),
        [] => ("no column", candidates),
        _ => ("more than one column", matching),
    };
    let wanted = chosen.unwrap_or(&assignment.title);
    Err(Error::input(
        format!("{} has {problem} for `{wanted}`", table.path.display()),
        help_for_choosing(table, &choices),
    ))
}

/// Returns the [`letters_and_digits`] heading without the id, kind or maximum that an LMS adds.
fn title_in_heading(heading: &str) -> String {
    static LMS_SUFFIX: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)(\(\d+\)|\[Total Pts.*|\|\d+|Points Grade.*)\s*$")
            .expect("the pattern is fixed")
    });
    // Moodle's gradebook also has `(Percentage)` and `(Letter)` columns, which take no points.
    static MOODLE_ITEM: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)^\s*(?:Assignment:)?(?<title>.+)\(Real\)\s*$")
            .expect("the pattern is fixed")
    });
    let normalised: String = heading.nfkc().collect();
    if let Some(fields) = MOODLE_ITEM.captures(&normalised) {
        return letters_and_digits(&fields["title"]);
    }
    letters_and_digits(&LMS_SUFFIX.replace(&normalised, ""))
}

fn could_be_assignment(title: &str) -> bool {
    let is_about_student = [ID_HEADINGS, NAME_HEADINGS, NON_GRADE_HEADINGS]
        .iter()
        .any(|headings| headings.contains(&title));
    let is_computed = COMPUTED_PREFIXES.iter().any(|word| title.starts_with(word))
        && COMPUTED_SUFFIXES.iter().any(|word| title.ends_with(word));
    !is_about_student && !is_computed
}

fn help_for_choosing(table: &Table, columns: &[usize]) -> String {
    if columns.is_empty() {
        return "create the assignment in the LMS, and download the gradebook again".to_owned();
    }
    let headings = columns.iter().map(|column| table.headings[*column].trim());
    let choices = text::code_list(headings, "or");
    format!("choose one with --column: {choices}")
}

//! Works out which LMS a gradebook is from, where its columns are, and who is in it.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use super::grade_column;
use crate::model::points::Points;
use crate::model::results::{Assignment, GradedSubmission, Lms};
use crate::roster::people::{self, ID_HEADINGS, NAME_HEADINGS, Person};
use crate::roster::spreadsheet::{self, Row, Table, letters_and_digits, moodle_worksheet};
use crate::support::error::Error;
use crate::support::text;

const COMMENT_HEADINGS: &[&str] = &["feedbackcomments", "feedbacktolearner", "feedbacktouser"];

pub struct Gradebook {
    pub table: Table,
    pub lms: Lms,
    pub grade_column: usize,
    pub comment_column: Option<usize>,
    /// What the grade column is out of, if the file says.
    pub stated_max: Option<Points>,
    /// The students who are listed.
    pub people: Vec<Person>,
    /// The index of each of those students' rows in the table.
    person_rows: Vec<usize>,
    /// The LMS that the submissions came from, which may be another.
    submissions_lms: Option<Lms>,
}

impl Gradebook {
    /// `chosen_column` is the heading of the grade column, if the user gave one.
    pub fn read(
        path: &Path,
        assignment: &Assignment,
        chosen_column: Option<&str>,
    ) -> Result<Self, Error> {
        let chosen_heading = chosen_column.map(letters_and_digits);
        let mut known_headings = [ID_HEADINGS, NAME_HEADINGS].concat();
        known_headings.extend(chosen_heading.as_deref());
        let help = "give the CSV file as Canvas, Moodle, Blackboard or Brightspace exported it; \
            if its headings are translated, name the grade's with --column";
        let table = Table::read(path, &known_headings, help)?;

        let lms = detect_lms(&table, assignment.lms);
        let grade_column = grade_column::find(&table, lms, assignment, chosen_column)?;
        let mut people = Vec::new();
        let mut person_rows = Vec::new();
        for (index, row) in table.rows.iter().enumerate() {
            if is_student_row(&table, row, lms) {
                people.push(person_in_row(&table, row, lms, assignment));
                person_rows.push(index);
            }
        }
        Ok(Self {
            lms,
            grade_column,
            comment_column: table.column(COMMENT_HEADINGS),
            stated_max: stated_max(&table, lms, grade_column),
            people,
            person_rows,
            submissions_lms: assignment.lms,
            table,
        })
    }

    pub fn grade_heading(&self) -> String {
        text::one_line(self.table.headings[self.grade_column].trim())
    }

    /// Returns whether the column takes no points, or should have a maximum that cannot be read.
    pub fn lacks_needed_max(&self) -> bool {
        let table = &self.table;
        let should_state_max =
            !table.has_column("identifier") || table.column(&["maximumgrade", "scale"]).is_some();
        self.lms == Lms::Moodle && should_state_max && self.stated_max.is_none()
    }

    /// Returns the row of the person who has this index in `people`.
    pub fn row_of_person(&self, person: usize) -> &Row {
        &self.table.rows[self.person_rows[person]]
    }

    /// Returns the submission's student, with only the ids that mean something in this gradebook.
    pub fn person_of_submission(&self, graded: &GradedSubmission) -> Person {
        let sheet = &graded.sheet;
        // An LMS's own number must not be looked up in any other column, where the same number is
        // someone else. Brightspace's number is not even in its own gradebook.
        let lms_id = match self.submissions_lms {
            Some(Lms::Brightspace) => None,
            Some(source @ (Lms::Canvas | Lms::Moodle)) if source != self.lms => None,
            _ => sheet.lms_id.as_deref(),
        };
        let aliases = &graded.hand_in.aliases;
        Person::student(&sheet.student, sheet.name.as_deref(), lms_id, aliases)
    }
}

fn detect_lms(table: &Table, submissions_lms: Option<Lms>) -> Lms {
    let has_points_grade = table
        .headings
        .iter()
        .any(|heading| letters_and_digits(heading).contains("pointsgrade"));
    let has_english_headings = table
        .column(&[ID_HEADINGS, NAME_HEADINGS].concat())
        .is_some();
    // In several languages, Moodle heads its identifiers `ID`, as Canvas does.
    let is_translated_worksheet = submissions_lms == Some(Lms::Moodle)
        && table.column(&["id"]) == Some(0)
        && table.column(NAME_HEADINGS).is_none()
        && moodle_worksheet::starts_with_identifiers(&table.rows);
    if has_points_grade
        || table.has_column("orgdefinedid")
        || table.has_column("endoflineindicator")
    {
        Lms::Brightspace
    } else if table.has_column("identifier") || !has_english_headings || is_translated_worksheet {
        Lms::Moodle
    } else if table.has_column("username") {
        Lms::Blackboard
    } else {
        Lms::Canvas
    }
}

/// Canvas also has rows that describe the columns, and those have no id.
fn is_student_row(table: &Table, row: &Row, lms: Lms) -> bool {
    if lms != Lms::Canvas {
        return true;
    }
    match table.column(&["id"]) {
        Some(id_column) => !row.cell(id_column).is_empty(),
        None => !is_points_possible_row(table, row),
    }
}

fn is_points_possible_row(table: &Table, row: &Row) -> bool {
    let name_column = table.column(&["student"]).unwrap_or(0);
    letters_and_digits(row.cell(name_column)) == "pointspossible"
}

fn person_in_row(table: &Table, row: &Row, lms: Lms, assignment: &Assignment) -> Person {
    let mut person = Person::from_row(table, row);
    // In a translated worksheet that has lost some columns, the name is still the second.
    let second_cell = row.cell(1);
    if lms == Lms::Moodle
        && !table.has_column("identifier")
        && second_cell.contains(char::is_alphabetic)
    {
        person.names.push(second_cell.to_owned());
    }
    // The gradebook's ids tell two students apart only if the submissions came from the same LMS.
    person.lms_id = if assignment.lms == Some(lms) {
        lms_id_in_row(table, row, lms).map(people::normalise_id)
    } else {
        None
    };
    person.ids.extend(person.lms_id.clone());
    person
}

fn lms_id_in_row<'a>(table: &Table, row: &'a Row, lms: Lms) -> Option<&'a str> {
    match lms {
        Lms::Canvas => table.cell(row, &["id"]),
        Lms::Blackboard => table.cell(row, &["username"]),
        Lms::Moodle => {
            // The identifier comes first, whatever language its heading is in.
            let column = table.column(&["identifier"]).unwrap_or(0);
            people::moodle_participant_number(row.cell(column))
        }
        Lms::Brightspace | Lms::Gradescope => None,
    }
}

fn stated_max(table: &Table, lms: Lms, grade_column: usize) -> Option<Points> {
    let written = match lms {
        Lms::Moodle => {
            if let Some(column) = table.column(&["maximumgrade"]) {
                let mut cells = table.rows.iter().map(|row| row.cell(column));
                return cells.find_map(|cell| spreadsheet::parse_points(cell).ok());
            }
            if table.has_column("identifier") {
                return None;
            }
            // Whatever the language, the maximum comes straight after the grade.
            return moodle_worksheet::shared_number(&table.rows, grade_column + 1);
        }
        Lms::Canvas => {
            let row = table
                .rows
                .iter()
                .find(|row| is_points_possible_row(table, row))?;
            row.cell(grade_column)
        }
        _ => max_in_heading(&table.headings[grade_column])?,
    };
    spreadsheet::parse_points(written).ok()
}

/// Returns the maximum that a Blackboard or Brightspace heading states.
fn max_in_heading(heading: &str) -> Option<&str> {
    static STATED_MAX: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)(?:Total Pts|MaxPoints): *(\d+(?:[.,]\d+)?)")
            .expect("the pattern is fixed")
    });
    Some(STATED_MAX.captures(heading)?.get(1)?.as_str())
}

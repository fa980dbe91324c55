//! Checks new marks against the results, whether they come from the command line or a CSV file.

mod classes;
mod csv_row;

use std::collections::BTreeMap;
use std::path::Path;

use super::{Mark, Record, RecordKey};
use crate::model::points::Points;
use crate::model::results::{Assignment, CriterionResult, GradedSubmission, Results, ScoreSheet};
use crate::roster::people::{ID_HEADINGS, NAME_HEADINGS, Person};
use crate::roster::spreadsheet::Table;
use crate::support::error::{Error, LocatedMistake};
use crate::support::{text, times};
use classes::Classes;

/// The word that a user gives in place of a criterion's id to mean the whole submission.
const TOTAL: &str = "total";
const MARK_HEADINGS: &[&str] = &["criterion", "points", "comment", "due"];
const COLUMNS_HELP: &str = "give it a `student` column, and either `criterion` and `points`, \
    or a column headed with each criterion's id";
/// A file is read no further than this many mistakes, each of which may search the whole class.
const MAX_MISTAKES: usize = 100;

/// Returns the index of the assignment that is meant, given a row's `assignment` cell. It returns
/// `None` if the user named none.
pub type NamedAssignment<'a> = &'a dyn Fn(Option<&str>) -> Result<Option<usize>, Error>;

/// Returns the assignment and the work of the student whom a user means by `name`. `assignment` is
/// the index of the one that the user named.
pub fn find_student<'a>(
    name: &str,
    results: &'a Results,
    assignment: Option<usize>,
) -> Result<(&'a Assignment, &'a GradedSubmission), Error> {
    let person = Person::student(name, None, None, &[]);
    Classes::new(results).find(&person, assignment)
}

pub struct MarksInCsv {
    pub marks: Vec<Mark>,
    /// The headings of the columns that hold numbers but mean nothing here, as a mistyped id would.
    pub unread_headings: Vec<String>,
}

/// Returns all the marks in a CSV file, or else its mistakes.
pub fn from_csv(
    path: &Path,
    results: &Results,
    named_assignment: NamedAssignment<'_>,
) -> Result<MarksInCsv, Error> {
    let known_headings = [ID_HEADINGS, NAME_HEADINGS, MARK_HEADINGS].concat();
    let table = Table::read(path, &known_headings, COLUMNS_HELP)?;
    let classes = Classes::new(results);
    let criteria = csv_row::criteria_by_assignment(results);
    let mut read = MarksRead::default();
    let mut mistakes = Vec::new();
    let mut heading = "no mark was recorded".to_owned();
    for row in &table.rows {
        if mistakes.len() == MAX_MISTAKES {
            heading += &format!("; these are the first {MAX_MISTAKES} mistakes");
            break;
        }
        let added = named_assignment(table.cell(row, &["assignment"]))
            .and_then(|named| classes.find(&Person::from_row(&table, row), named))
            .and_then(|(assignment, graded)| {
                let marks = csv_row::read_marks(&table, row, &graded.sheet, &criteria)?;
                read.add(marks, graded, assignment)
            });
        match added {
            Ok(()) => {}
            Err(Error::Input { problem, help }) => mistakes.push(LocatedMistake {
                line: row.line,
                problem,
                help,
            }),
            Err(other) => return Err(other),
        }
    }
    if !mistakes.is_empty() {
        return Err(Error::Mistakes {
            heading: Some(heading),
            path: path.to_owned(),
            mistakes,
        });
    }
    if read.marks.is_empty() {
        let problem = format!("{} holds no new marks", path.display());
        return Err(Error::input(problem, COLUMNS_HELP));
    }
    Ok(MarksInCsv {
        marks: read.marks,
        unread_headings: csv_row::unread_headings(&table, &criteria),
    })
}

/// The marks of the rows that have been read so far.
#[derive(Default)]
struct MarksRead {
    marks: Vec<Mark>,
    points_by_key: BTreeMap<RecordKey, Points>,
}

impl MarksRead {
    fn add(
        &mut self,
        marks: Vec<Mark>,
        graded: &GradedSubmission,
        assignment: &Assignment,
    ) -> Result<(), Error> {
        for mark in marks {
            let mark = validate(mark, graded, assignment)?;
            let key = Record::Mark(mark.clone()).key();
            if let Some(points) = mark.points
                && *self.points_by_key.entry(key).or_insert(points) != points
            {
                let student = &mark.student;
                return Err(Error::input(
                    format!("an earlier row gives {student} other points for this"),
                    "keep one of the two",
                ));
            }
            self.marks.push(mark);
        }
        Ok(())
    }
}

/// Checks that `mark` fits this submission, and fills in whom and what it is for.
pub fn validate(
    mark: Mark,
    graded: &GradedSubmission,
    assignment: &Assignment,
) -> Result<Mark, Error> {
    let sheet = &graded.sheet;
    let criterion = match &mark.criterion {
        Some(id) => find_criterion(sheet, id)?,
        None => None,
    };
    let (subject, max) = match criterion {
        Some(criterion) => (criterion.id.as_str(), criterion.max),
        None => (TOTAL, sheet.max_with_extra_credit()),
    };
    if let Some(points) = mark.points
        && points > max
    {
        return Err(Error::input(
            format!("{points} is more than `{subject}` is worth"),
            help_unless_stale(sheet, format!("give from 0 to {max}")),
        ));
    }
    if let Some(due) = &mark.due {
        validate_extension(due, assignment)?;
    }
    Ok(Mark {
        assignment: sheet.assignment.clone(),
        student: sheet.student.clone(),
        criterion: criterion.map(|criterion| criterion.id.clone()),
        work: mark.points.map(|_| graded.work_with_documents()),
        ..mark
    })
}

/// Returns the criterion that a user means by `id`, or `None` if the user means the total.
pub fn find_criterion<'a>(
    sheet: &'a ScoreSheet,
    id: &str,
) -> Result<Option<&'a CriterionResult>, Error> {
    let criterion = sheet
        .criteria
        .iter()
        .find(|criterion| id.eq_ignore_ascii_case(&criterion.id));
    if criterion.is_some() || id.eq_ignore_ascii_case(TOTAL) {
        return Ok(criterion);
    }
    let ids = sheet.criteria.iter().map(|criterion| criterion.id.as_str());
    let choices = text::code_list(ids.chain([TOTAL]), "and");
    Err(Error::input(
        format!("{} has no criterion `{id}`", sheet.assignment),
        help_unless_stale(sheet, format!("choose from {choices}")),
    ))
}

/// A mark that fits today's rubric may not fit the one that graded a stale result.
fn help_unless_stale(sheet: &ScoreSheet, help: String) -> String {
    if sheet.stale.is_none() {
        return help;
    }
    format!(
        "that is by the earlier rubric that graded {}; grade their folder or download again first",
        text::one_line(&sheet.student)
    )
}

pub(super) fn validate_extension(due: &str, assignment: &Assignment) -> Result<(), Error> {
    let Some(deadline) = &assignment.deadline else {
        return Err(Error::input(
            format!("{} has no due time to extend", assignment.name),
            "add [late] to its rubric, and run again",
        ));
    };
    times::parse(due, Some(deadline.due.time_zone()))
        .map_err(|cause| Error::input(cause, "write it as in 2030-02-03 10:00"))?;
    Ok(())
}

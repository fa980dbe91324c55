//! Checks new marks against the results, whether they come from the command line or a CSV file.

mod csv_row;

use std::path::Path;

use super::Mark;
use crate::model::results::{Assignment, CriterionResult, GradedSubmission, Results, ScoreSheet};
use crate::roster::people::{Directory, ID_HEADINGS, NAME_HEADINGS, Person};
use crate::roster::spreadsheet::{Row, Table};
use crate::support::error::{Error, LocatedMistake};
use crate::support::{text, times};

/// The word that a user gives in place of a criterion's id to mean the whole submission.
const TOTAL: &str = "total";
const MARK_HEADINGS: &[&str] = &["criterion", "points", "comment", "due"];
const COLUMNS_HELP: &str = "give it a `student` column, and either `criterion` and `points`, \
    or a column headed with each criterion's id";

/// Validates `mark`, and addresses it to the student whom a user means by `name`.
pub fn for_student(
    mark: Mark,
    name: &str,
    results: &Results,
    assignment: &Assignment,
) -> Result<Mark, Error> {
    let class = SubmissionIndex::new(results, assignment);
    validate(mark, class.find_by_text(name)?, assignment)
}

/// Returns all the marks in a CSV file, or else all its mistakes. `choose_assignment` is given a
/// row's `assignment` cell, and returns the index of the assignment that it means.
pub fn from_csv(
    path: &Path,
    results: &Results,
    choose_assignment: &dyn Fn(Option<&str>) -> Result<usize, Error>,
) -> Result<Vec<Mark>, Error> {
    let known_headings = [ID_HEADINGS, NAME_HEADINGS, MARK_HEADINGS].concat();
    let table = Table::read(path, &known_headings, COLUMNS_HELP)?;
    let classes: Vec<SubmissionIndex<'_>> = results
        .assignments
        .iter()
        .map(|assignment| SubmissionIndex::new(results, assignment))
        .collect();
    let mut marks = Vec::new();
    let mut mistakes = Vec::new();
    for row in &table.rows {
        let added = choose_assignment(table.cell(row, &["assignment"]))
            .and_then(|index| add_marks_of_row(&mut marks, &table, row, &classes[index]));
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
            heading: Some("no mark was recorded".to_owned()),
            path: path.to_owned(),
            mistakes,
        });
    }
    if marks.is_empty() {
        let problem = format!("{} holds no new marks", path.display());
        return Err(Error::input(problem, COLUMNS_HELP));
    }
    Ok(marks)
}

fn add_marks_of_row(
    marks: &mut Vec<Mark>,
    table: &Table,
    row: &Row,
    class: &SubmissionIndex<'_>,
) -> Result<(), Error> {
    let sheet = class.find_person(&Person::from_row(table, row))?;
    for mark in csv_row::read_marks(table, row, sheet)? {
        let mark = validate(mark, sheet, class.assignment)?;
        if marks.iter().any(|earlier| contradict(earlier, &mark)) {
            let student = &mark.student;
            return Err(Error::input(
                format!("an earlier row gives {student} other points for this"),
                "keep one of the two",
            ));
        }
        marks.push(mark);
    }
    Ok(())
}

fn contradict(a: &Mark, b: &Mark) -> bool {
    a.key() == b.key() && a.points.is_some() && b.points.is_some() && a.points != b.points
}

/// The submissions for one assignment, ready to be looked up by student.
struct SubmissionIndex<'a> {
    assignment: &'a Assignment,
    submissions: Vec<&'a GradedSubmission>,
    directory: Directory,
}

impl<'a> SubmissionIndex<'a> {
    fn new(results: &'a Results, assignment: &'a Assignment) -> Self {
        let submissions: Vec<&GradedSubmission> = results
            .submissions
            .iter()
            .filter(|graded| graded.sheet.assignment == assignment.name)
            .collect();
        let people: Vec<Person> = submissions
            .iter()
            .copied()
            .map(Person::from_submission)
            .collect();
        Self {
            assignment,
            submissions,
            directory: Directory::new(&people),
        }
    }

    fn find_by_text(&self, id_or_name: &str) -> Result<&'a ScoreSheet, Error> {
        Ok(&self.submissions[self.directory.find_by_id_or_name(id_or_name)?].sheet)
    }

    fn find_person(&self, person: &Person) -> Result<&'a ScoreSheet, Error> {
        match self.directory.find(person).index() {
            Some(index) => Ok(&self.submissions[index].sheet),
            // The name alone may still fit, and if it does not, this words the error.
            None => self.find_by_text(&person.display_name()),
        }
    }
}

/// Checks that `mark` fits this submission, and fills in whom and what it is for.
fn validate(mark: Mark, sheet: &ScoreSheet, assignment: &Assignment) -> Result<Mark, Error> {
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
            format!("give from 0 to {max}"),
        ));
    }
    if let Some(due) = &mark.due {
        validate_extension(due, assignment)?;
    }
    Ok(Mark {
        assignment: sheet.assignment.clone(),
        student: sheet.student.clone(),
        criterion: criterion.map(|criterion| criterion.id.clone()),
        work: mark.points.map(|_| sheet.work.clone()),
        ..mark
    })
}

/// Returns the criterion that a user means by `id`, or `None` if the user means the total.
fn find_criterion<'a>(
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
    Err(Error::input(
        format!("{} has no criterion `{id}`", sheet.assignment),
        format!("choose from {}", text::code_list(ids.chain([TOTAL]), "and")),
    ))
}

fn validate_extension(due: &str, assignment: &Assignment) -> Result<(), Error> {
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

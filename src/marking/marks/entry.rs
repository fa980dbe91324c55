//! Checks new marks against the results, and reads them from a CSV file.

use std::path::Path;

use super::Mark;
use crate::model::points::Points;
use crate::model::results::{Assignment, Graded, Results};
use crate::roster::people::{Directory, ID_HEADINGS, NAME_HEADINGS, Person};
use crate::roster::spreadsheet::{self, Row, Table, bare};
use crate::support::error::Error;
use crate::support::{text, times};

/// What stands for the whole submission where a criterion is asked for.
const TOTAL: &str = "total";
const COLUMNS: &str = "give it a `student` column, and either `criterion` and `points`, or a column headed with each criterion's id";

/// `mark` for the student whom a user means by `name`.
pub fn for_student(
    mark: Mark,
    name: &str,
    results: &Results,
    assignment: &Assignment,
) -> Result<Mark, Error> {
    let (class, people) = class_of(results, assignment);
    checked(
        mark,
        class[Directory::new(&people).named(name)?],
        assignment,
    )
}

/// All the file's marks, or all its mistakes. `choose` gives the index of the assignment that a row means.
pub fn from_csv(
    path: &Path,
    results: &Results,
    choose: &dyn Fn(Option<&str>) -> Result<usize, Error>,
) -> Result<Vec<Mark>, Error> {
    let table = Table::read(
        path,
        &[
            ID_HEADINGS,
            NAME_HEADINGS,
            &["criterion", "points", "comment", "due"],
        ]
        .concat(),
        COLUMNS,
    )?;
    let classes: Vec<_> = results
        .assignments
        .iter()
        .map(|assignment| class_of(results, assignment))
        .collect();
    let directories: Vec<Directory<'_>> = classes
        .iter()
        .map(|(_, people)| Directory::new(people))
        .collect();
    let (mut marks, mut mistakes) = (Vec::<Mark>::new(), Vec::new());
    for row in &table.rows {
        let mut read_row = || -> Result<(), Error> {
            let at = choose(row.get(table.column(&["assignment"])))?;
            let person = Person::in_row(&table, row);
            let graded = classes[at].0[directories[at]
                .find(&person)
                .index()
                .map_or_else(|| directories[at].named(&person.shown()), Ok)?];
            for mark in in_row(&table, row, graded)? {
                let mark = checked(mark, graded, &results.assignments[at])?;
                if marks.iter().any(|other| {
                    other.key() == mark.key()
                        && other.points.zip(mark.points).is_some_and(|(a, b)| a != b)
                }) {
                    return Err(Error::input(
                        format!(
                            "an earlier row gives {} other points for this",
                            mark.student
                        ),
                        "keep one of the two",
                    ));
                }
                marks.push(mark);
            }
            Ok(())
        };
        mistakes.extend(
            read_row()
                .err()
                .map(|error| format!("{}:{}: {error}", path.display(), row.line)),
        );
    }
    if !mistakes.is_empty() {
        return Err(Error::Listed(format!(
            "no mark was recorded\n\n{}",
            mistakes.join("\n\n")
        )));
    }
    if marks.is_empty() {
        Err(Error::input(
            format!("{} holds no new marks", path.display()),
            COLUMNS,
        ))
    } else {
        Ok(marks)
    }
}

/// A comment goes with the row's mark if it has just one, and otherwise with the whole submission.
fn in_row(table: &Table, row: &Row, graded: &Graded) -> Result<Vec<Mark>, Error> {
    let cell = |names: &[&str]| row.get(table.column(names));
    let points = |names: &[&str]| -> Result<Option<Points>, Error> {
        cell(names)
            .map(spreadsheet::points)
            .transpose()
            .map_err(|cause| Error::input(cause, "write a number such as 7 or 7.5"))
    };
    let mut marks: Vec<Mark> = Vec::new();
    if table.column(&["criterion"]).is_some() {
        let (criterion, points) = (
            cell(&["criterion"]).map(str::to_owned),
            points(&["points", "mark", "score"])?,
        );
        if points.is_some() && criterion.is_none() {
            return Err(Error::input(
                "this row has points but no criterion",
                "write a criterion's id, or `total`",
            ));
        }
        marks.push(Mark {
            criterion,
            points,
            ..Mark::default()
        });
    } else {
        let is_copy_of_grades = table
            .column(&["remarks"])
            .and(table.column(&["pending"]))
            .is_some();
        for criterion in &graded.sheet.criteria {
            let (id, has_checks) = (&criterion.id, !criterion.checks.is_empty());
            let given = points(&[
                &bare(id),
                &bare(&format!("{}{id}", graded.sheet.assignment)),
            ])?;
            let given = given.filter(|given| !is_copy_of_grades || Some(*given) != criterion.score);
            // It may be an edit, or only left over from before a regrade.
            if given.is_some() && is_copy_of_grades && has_checks && criterion.score.is_some() {
                let help = "if this copy is from before a regrade, remove that column; to override, use `grader mark` by itself";
                return Err(Error::input(
                    format!("`{id}` is not what the results now have"),
                    help,
                ));
            }
            marks.extend(given.map(|points| Mark {
                criterion: Some(id.clone()),
                points: Some(points),
                ..Mark::default()
            }));
        }
    }
    let mut whole = Mark {
        due: cell(&["due", "extension"]).map(str::to_owned),
        ..Mark::default()
    };
    let commented = if let [only] = &mut marks[..] {
        only
    } else {
        &mut whole
    };
    commented.comment = cell(&["comment", "comments", "feedback"]).map(str::to_owned);
    marks.push(whole);
    marks.retain(|mark| mark.points.is_some() || mark.comment.is_some() || mark.due.is_some());
    Ok(marks)
}

fn class_of<'a>(results: &'a Results, assignment: &Assignment) -> (Vec<&'a Graded>, Vec<Person>) {
    results
        .submissions
        .iter()
        .filter(|graded| graded.sheet.assignment == assignment.name)
        .map(|graded| (graded, Person::of(graded)))
        .unzip()
}

/// `mark` for this submission, if it fits.
fn checked(mut mark: Mark, graded: &Graded, assignment: &Assignment) -> Result<Mark, Error> {
    let sheet = &graded.sheet;
    let named = mark.criterion.take();
    let criterion = sheet.criteria.iter().find(|criterion| {
        named
            .as_ref()
            .is_some_and(|id| id.eq_ignore_ascii_case(&criterion.id))
    });
    if let Some(unknown) = named.filter(|id| criterion.is_none() && !id.eq_ignore_ascii_case(TOTAL))
    {
        let ids = sheet
            .criteria
            .iter()
            .map(|criterion| criterion.id.as_str())
            .chain([TOTAL]);
        return Err(Error::input(
            format!("{} has no criterion `{unknown}`", assignment.name),
            format!("choose from {}", text::code_list(ids, "and")),
        ));
    }
    let (what, most) = criterion.map_or((TOTAL, sheet.most()), |criterion| {
        (&criterion.id, criterion.max)
    });
    if let Some(points) = mark.points.filter(|points| *points > most) {
        return Err(Error::input(
            format!("{points} is more than `{what}` is worth"),
            format!("give from 0 to {most}"),
        ));
    }
    if let Some(due) = &mark.due {
        let deadline = assignment.deadline.as_ref();
        let deadline = deadline.ok_or_else(|| {
            Error::input(
                format!("{} has no due time to extend", assignment.name),
                "add [late] to its rubric, and run again",
            )
        })?;
        times::parse(due, Some(deadline.due.time_zone()))
            .map_err(|cause| Error::input(cause, "write it as in 2030-02-03 10:00"))?;
    }
    Ok(Mark {
        assignment: sheet.assignment.clone(),
        student: sheet.student.clone(),
        criterion: criterion.map(|criterion| criterion.id.clone()),
        work: mark.points.map(|_| sheet.work.clone()),
        ..mark
    })
}

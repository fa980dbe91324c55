//! `grader mark`

use std::path::{Path, PathBuf};

use clap::Args;

use super::saving::Saved;
use super::{notice, print};
use crate::error::Error;
use crate::marks::{Mark, Marks};
use crate::people::{Directory, ID_HEADINGS, NAME_HEADINGS, Person};
use crate::points::Points;
use crate::report::total;
use crate::results::{Assignment, Graded, Results};
use crate::spreadsheet::{self, Table, bare};
use crate::{adjust, text, times};

/// What stands for the whole submission where a criterion is asked for.
const TOTAL: &str = "total";

/// Record a person's mark, comment or extension
#[derive(Args)]
#[command(after_help = "Examples:
  grader mark ada q1 12                       a manual criterion, or an override of any other
  grader mark ada total 80 --comment 'Appeal upheld'
  grader mark ada --due '2030-02-03 10:00'    an extension
  grader mark ada q1 --clear
  grader mark --from q1.csv                   columns: student, and either criterion and points or one for each criterion")]
pub struct MarkCommand {
    /// A name, an id, or what the `student` column of grades.csv has
    #[arg(required_unless_present = "from")]
    student: Option<String>,
    /// A criterion's id, or `total`
    criterion: Option<String>,
    #[arg(allow_negative_numbers = true, value_parser = spreadsheet::points)]
    points: Option<Points>,
    /// Words for the student
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    comment: Option<String>,
    /// The student's own due time, in the zone of the rubric's
    #[arg(long, value_name = "TIME", conflicts_with = "criterion")]
    due: Option<String>,
    /// Remove the mark and comment; with no criterion, those of the total and the extension
    #[arg(long, conflicts_with_all = ["points", "comment", "due"])]
    clear: bool,
    /// Read many marks from a CSV file. If any row is wrong, none is recorded
    #[arg(long, value_name = "FILE", conflicts_with_all = ["student", "comment", "due", "clear"])]
    from: Option<PathBuf>,
    #[command(flatten)]
    saved: Saved,
}

impl MarkCommand {
    pub fn execute(self) -> Result<u8, Error> {
        let (store, mut results) = self.saved.open()?;
        let new = match &self.from {
            Some(path) => self.read(path, &results)?,
            None if self.points.is_none() && self.comment.is_none() && self.due.is_none() && !self.clear => {
                return Err(Error::input(
                    "there is nothing to record",
                    "give a criterion and points, --comment, --due or --clear",
                ));
            }
            None => {
                let assignment = self.saved.assignment(&results, None)?;
                let (class, people) = class_of(&results, assignment);
                let graded =
                    class[Directory::new(&people).named(self.student.as_deref().unwrap_or_default())?];
                let mark = Mark {
                    criterion: self.criterion.clone(),
                    points: self.points,
                    comment: self.comment.clone(),
                    due: self.due.clone(),
                    ..Mark::default()
                };
                vec![checked(mark, graded, assignment)?]
            }
        };
        let path = self.saved.marks.clone().unwrap_or(Marks::beside(&self.saved.results));
        let marks = Marks::update(&path, |marks| {
            for mark in new.iter().cloned() {
                if !self.clear {
                    marks.record(mark);
                } else if marks.remove(&mark).is_none() {
                    notice("there was no such mark to clear");
                }
            }
        })?;
        adjust::apply(&mut results, &marks);
        store.save(&results)?;
        let marked = results.submissions.iter().filter(|graded| {
            new.iter().any(|mark| (mark.assignment.as_str(), mark.student.as_str()) == graded.key())
        });
        let lines: String = marked
            .map(|graded| format!("{}: {}\n", text::one_line(&graded.sheet.student), total(&graded.sheet)))
            .collect();
        print(&format!(
            "{lines}Saved in {}, and updated {}.\n",
            path.display(),
            self.saved.results.display()
        ))?;
        Ok(0)
    }

    fn read(&self, path: &Path, results: &Results) -> Result<Vec<Mark>, Error> {
        let wanted = "give it a `student` column, and either `criterion` and `points`, or a column headed with each criterion's id";
        let table = Table::read(
            path,
            &[ID_HEADINGS, NAME_HEADINGS, &["criterion", "points", "comment", "due"]].concat(),
            wanted,
        )?;
        let classes: Vec<_> =
            results.assignments.iter().map(|assignment| class_of(results, assignment)).collect();
        let directories: Vec<Directory<'_>> =
            classes.iter().map(|(_, people)| Directory::new(people)).collect();
        let (mut marks, mut mistakes) = (Vec::<Mark>::new(), Vec::new());
        for row in &table.rows {
            let cell = |names: &[&str]| row.get(table.column(names));
            let points = |cell: Option<&str>| {
                cell.map(spreadsheet::points)
                    .transpose()
                    .map_err(|cause| Error::input(cause, "write a number such as 7 or 7.5"))
            };
            let mut read_row = || -> Result<(), Error> {
                let assignment = self.saved.assignment(results, cell(&["assignment"]))?;
                let at =
                    results.assignments.iter().position(|other| other.name == assignment.name).unwrap_or(0);
                let person = Person::in_row(&table, row);
                let graded = classes[at].0[directories[at]
                    .find(&person)
                    .index()
                    .map_or_else(|| directories[at].named(&person.shown()), Ok)?];
                let mut own: Vec<Mark> = Vec::new();
                if table.column(&["criterion"]).is_some() {
                    let points = points(cell(&["points", "mark", "score"]))?;
                    if points.is_some() && cell(&["criterion"]).is_none() {
                        return Err(Error::input(
                            "this row has points but no criterion",
                            "write a criterion's id, or `total`",
                        ));
                    }
                    own.push(Mark {
                        criterion: cell(&["criterion"]).map(str::to_owned),
                        points,
                        ..Mark::default()
                    });
                } else {
                    // In a copy of grades.csv, a mark that was left as it is overrides nothing.
                    let scores = graded
                        .sheet
                        .criteria
                        .iter()
                        .map(|criterion| (criterion.id.as_str(), criterion.score));
                    for (id, score) in scores.chain([(TOTAL, graded.sheet.final_score())]) {
                        let given = points(cell(&[&bare(id), &bare(&format!("{}{id}", assignment.name))]))?;
                        let is_news = given != score || table.column(&["remarks"]).is_none();
                        own.extend(given.filter(|_| is_news).map(|points| Mark {
                            criterion: Some(id.to_owned()),
                            points: Some(points),
                            ..Mark::default()
                        }));
                    }
                }
                if own.len() != 1 {
                    own.push(Mark::default());
                }
                own.last_mut().into_iter().for_each(|mark| {
                    mark.comment = cell(&["comment", "comments", "feedback"]).map(str::to_owned)
                });
                if let Some(due) = cell(&["due", "extension"]) {
                    own.extend(own.iter().all(|mark| mark.criterion.is_some()).then(Mark::default));
                    own.iter_mut()
                        .filter(|mark| mark.criterion.is_none())
                        .for_each(|mark| mark.due = Some(due.to_owned()));
                }
                for mark in own
                    .into_iter()
                    .filter(|mark| mark.points.is_some() || mark.comment.is_some() || mark.due.is_some())
                {
                    let mark = checked(mark, graded, assignment)?;
                    if marks.iter().any(|other| {
                        other.key() == mark.key()
                            && other.points.zip(mark.points).is_some_and(|(a, b)| a != b)
                    }) {
                        return Err(Error::input(
                            format!("an earlier row gives {} other points for this", mark.student),
                            "keep one of the two",
                        ));
                    }
                    marks.push(mark);
                }
                Ok(())
            };
            mistakes
                .extend(read_row().err().map(|error| format!("{}:{}: {error}", path.display(), row.line)));
        }
        if !mistakes.is_empty() {
            return Err(Error::Listed(format!("no mark was recorded\n\n{}", mistakes.join("\n\n"))));
        }
        if marks.is_empty() {
            Err(Error::input(format!("{} holds no new marks", path.display()), wanted))
        } else {
            Ok(marks)
        }
    }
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
    let criterion = sheet
        .criteria
        .iter()
        .find(|criterion| named.as_ref().is_some_and(|id| id.eq_ignore_ascii_case(&criterion.id)));
    if let Some(unknown) = named.filter(|id| criterion.is_none() && !id.eq_ignore_ascii_case(TOTAL)) {
        let ids = sheet.criteria.iter().map(|criterion| criterion.id.as_str()).chain([TOTAL]);
        return Err(Error::input(
            format!("{} has no criterion `{unknown}`", assignment.name),
            format!("choose from {}", text::code_list(ids, "and")),
        ));
    }
    let (what, most) = criterion.map_or((TOTAL, sheet.most()), |criterion| (&criterion.id, criterion.max));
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

//! `grader mark`

use std::path::PathBuf;

use clap::Args;

use super::saving::Saved;
use super::{notice, print};
use crate::marking::adjust;
use crate::marking::marks::{Mark, Marks, entry};
use crate::model::points::Points;
use crate::report::total;
use crate::roster::spreadsheet;
use crate::support::error::Error;
use crate::support::text;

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
            Some(path) => entry::from_csv(path, &results, &|named| {
                self.saved.assignment(&results, named)
            })?,
            None if self.points.is_none()
                && self.comment.is_none()
                && self.due.is_none()
                && !self.clear =>
            {
                return Err(Error::input(
                    "there is nothing to record",
                    "give a criterion and points, --comment, --due or --clear",
                ));
            }
            None => {
                let assignment = &results.assignments[self.saved.assignment(&results, None)?];
                let mark = Mark {
                    criterion: self.criterion.clone(),
                    points: self.points,
                    comment: self.comment.clone(),
                    due: self.due.clone(),
                    ..Mark::default()
                };
                vec![entry::for_student(
                    mark,
                    self.student.as_deref().unwrap_or_default(),
                    &results,
                    assignment,
                )?]
            }
        };
        let path = self
            .saved
            .marks
            .clone()
            .unwrap_or(Marks::beside(&self.saved.results));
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
            new.iter()
                .any(|mark| (mark.assignment.as_str(), mark.student.as_str()) == graded.key())
        });
        let lines: String = marked
            .map(|graded| {
                format!(
                    "{}: {}\n",
                    text::one_line(&graded.sheet.student),
                    total(&graded.sheet)
                )
            })
            .collect();
        print(&format!(
            "{lines}Saved in {}, and updated {}.\n",
            path.display(),
            self.saved.results.display()
        ))?;
        Ok(0)
    }
}

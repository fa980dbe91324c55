//! Records a person's marks, comments and extensions, and brings the saved results up to date.

use std::path::PathBuf;

use super::{Event, Listener, SavedResults};
use crate::marking::adjust;
use crate::marking::marks::{Mark, Marks, entry};
use crate::model::results::{Results, ScoreSheet};
use crate::support::error::Error;

/// A `student` is a name, an id, or a key of the results. A mark's own `assignment`, `student` and
/// `work` are filled in from that.
pub enum MarkChange {
    Record {
        student: String,
        mark: Mark,
    },
    /// Removes what was recorded for a criterion, or with none, for the total and the extension.
    Clear {
        student: String,
        criterion: Option<String>,
    },
    /// Records every mark in a CSV file, or none if any row is wrong.
    RecordFromFile(PathBuf),
}

/// Returns the new sheet of each student whom the change is about.
pub fn change_marks(
    saved: &SavedResults,
    change: &MarkChange,
    listener: &dyn Listener,
) -> Result<Vec<ScoreSheet>, Error> {
    let (store, mut results) = saved.open()?;
    let addressed = address_marks(saved, change, &results)?;
    let marks = Marks::update(&saved.marks_path(), |marks| {
        for mark in &addressed {
            if !matches!(change, MarkChange::Clear { .. }) {
                marks.record(mark.clone());
            } else if marks.remove(mark).is_none() {
                listener.on_event(Event::Notice("there was no such mark to clear"));
            }
        }
    })?;
    adjust::apply(&mut results, &marks);
    store.save(&results)?;

    let is_marked = |sheet: &ScoreSheet| {
        addressed
            .iter()
            .any(|mark| mark.assignment == sheet.assignment && mark.student == sheet.student)
    };
    let sheets = results.submissions.into_iter().map(|graded| graded.sheet);
    Ok(sheets.filter(is_marked).collect())
}

/// Returns the marks that `change` is about, each validated and addressed to one submission.
fn address_marks(
    saved: &SavedResults,
    change: &MarkChange,
    results: &Results,
) -> Result<Vec<Mark>, Error> {
    let (student, mark) = match change {
        MarkChange::RecordFromFile(path) => {
            return entry::from_csv(path, results, &|named| {
                saved.choose_assignment(results, named)
            });
        }
        MarkChange::Clear { student, criterion } => (
            student,
            Mark {
                criterion: criterion.clone(),
                ..Mark::default()
            },
        ),
        MarkChange::Record { student, mark } => {
            if mark.points.is_none() && mark.comment.is_none() && mark.due.is_none() {
                return Err(Error::input(
                    "there is nothing to record",
                    "give a criterion and points, --comment, --due or --clear",
                ));
            }
            (student, mark.clone())
        }
    };
    let assignment = &results.assignments[saved.choose_assignment(results, None)?];
    Ok(vec![entry::for_student(
        mark, student, results, assignment,
    )?])
}

//! Records a person's marks, comments and extensions, and brings the saved results up to date.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{Event, Listener, SavedResults, export};
use crate::marking::adjust;
use crate::marking::marks::{Mark, Marks, entry};
use crate::model::results::{Results, ScoreSheet};
use crate::support::error::{Error, Fault};
use crate::support::text;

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
    let addressed = address_marks(saved, change, &results, listener)?;
    let marks_path = saved.marks_path();
    let marks = Marks::update(&marks_path, |marks| {
        marks.follow_renames(&results);
        if let Some(warning) = warn_of_absent_marks(&results, marks, &marks_path) {
            listener.on_event(Event::Notice(&warning));
        }
        if !matches!(change, MarkChange::Clear { .. }) {
            return marks.record(addressed.iter().cloned());
        }
        for mark in &addressed {
            if marks.remove(mark).is_none() {
                listener.on_event(Event::Notice("there was no such mark to clear"));
            }
        }
    })?;
    for unused in adjust::apply(&mut results, &marks) {
        listener.on_event(Event::Notice(&unused));
    }
    store.save(&results).map_err(|fault| {
        let path = marks_path.display();
        Fault(format!(
            "the change is recorded in {path}, but the grader {fault}"
        ))
    })?;

    export::remove_outdated_feedback(&saved.folder, listener);

    let marked = submission_keys(&addressed);
    let mut submissions = results.submissions;
    submissions.retain(|graded| marked.contains(&graded.key()));
    let sheets: Vec<ScoreSheet> = submissions.into_iter().map(|graded| graded.sheet).collect();
    if let Some(warning) = warn_of_stale(&sheets) {
        listener.on_event(Event::Notice(&warning));
    }
    Ok(sheets)
}

fn warn_of_stale(sheets: &[ScoreSheet]) -> Option<String> {
    let stale = sheets.iter().filter(|sheet| sheet.stale.is_some());
    let students: Vec<&String> = stale.map(|sheet| &sheet.student).collect();
    if students.is_empty() {
        return None;
    }
    Some(format!(
        "the result of {} is stale, and is not exported until its folder or download is graded again",
        text::one_line(&text::list(students, "and"))
    ))
}

/// Names the students whose results hold a person's marks, but of whom the marks file has none.
fn warn_of_absent_marks(results: &Results, marks: &Marks, path: &Path) -> Option<String> {
    let in_file = submission_keys(&marks.all);
    let students: Vec<&String> = results
        .submissions
        .iter()
        .filter(|graded| graded.sheet.has_persons_marks() && !in_file.contains(&graded.key()))
        .map(|graded| &graded.sheet.student)
        .collect();
    if students.is_empty() {
        return None;
    }
    Some(format!(
        "{} lacks the marks that people gave to {}, so those leave the results. If they are in \
         another file, give this mark again and name that file with --marks",
        path.display(),
        text::one_line(&text::list(students, "and"))
    ))
}

/// Returns the assignment and the student of each mark.
fn submission_keys(marks: &[Mark]) -> BTreeSet<(&str, &str)> {
    marks
        .iter()
        .map(|mark| (mark.assignment.as_str(), mark.student.as_str()))
        .collect()
}

/// Returns the marks that `change` is about, each validated and addressed to one submission.
fn address_marks(
    saved: &SavedResults,
    change: &MarkChange,
    results: &Results,
    listener: &dyn Listener,
) -> Result<Vec<Mark>, Error> {
    let (student, mark) = match change {
        MarkChange::RecordFromFile(path) => {
            let read = entry::from_csv(path, results, &|named| {
                saved.named_assignment(results, named)
            })?;
            if !read.unread_headings.is_empty() {
                let headings = text::one_line(&text::code_list(&read.unread_headings, "and"));
                let notice = format!(
                    "the numbers under {headings} were not read as marks, because no criterion has that id"
                );
                listener.on_event(Event::Notice(&notice));
            }
            return Ok(read.marks);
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
    let assignment = saved.named_assignment(results, None)?;
    Ok(vec![entry::for_student(
        mark, student, results, assignment,
    )?])
}

//! Takes one student's result out of the saved results.

use super::{Listener, SavedResults, export};
use crate::marking::marks::entry;
use crate::marking::overlay;
use crate::model::results::ScoreSheet;
use crate::support::error::Error;

/// `student` is a name, an id, or a key of the results. Returns the sheet that was dropped.
pub fn drop_result(
    saved: &SavedResults,
    student: &str,
    listener: &dyn Listener,
) -> Result<ScoreSheet, Error> {
    let (store, mut results) = saved.open()?;
    let assignment = saved.named_assignment(&results, None)?;
    let (_, graded) = entry::find_student(student, &results, assignment)?;
    let sheet = graded.sheet.clone();
    overlay::drop_student(&mut results, &sheet.assignment, &sheet.student);
    store.save(&results)?;
    export::remove_outdated_feedback(&saved.folder, listener);
    Ok(sheet)
}

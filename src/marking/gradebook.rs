//! Fills in the gradebook that an instructor downloaded. Only one assignment's cells change.

mod filler;
mod grade_column;
mod layout;
mod owners;
mod recipients;

use std::path::Path;

use serde::Serialize;

use crate::model::points::Points;
use crate::model::results::{Assignment, GradedSubmission, Lms};
use crate::roster::people::{Person, assign_groups};
use crate::support::error::Error;
use filler::GradebookFiller;
use layout::Gradebook;
use owners::Owners;
pub use recipients::{MoodleParticipant, MoodleRecipients};

/// The options of an export.
pub struct ExportOptions<'a> {
    /// The heading of the column to fill in. By default it is the one named like the assignment.
    pub column: Option<&'a str>,
    /// Whether to convert the scores if the column has another maximum.
    pub scale: bool,
    /// A CSV file of who is in which group, for a gradebook that does not say.
    pub groups: Option<&'a Path>,
}

/// One score that was written into the gradebook.
#[derive(Serialize)]
pub struct FilledCell {
    pub student: String,
    pub old: String,
    pub new: String,
    /// What was written into the comment column, if anything.
    pub comment: Option<String>,
}

pub struct FilledGradebook {
    pub content: Vec<u8>,
    /// The heading of the column that was filled in.
    pub column: String,
    pub cells: Vec<FilledCell>,
    /// What the scores are out of, if the file does not say what the column is out of.
    pub unchecked_max: Option<Points>,
    pub recipients: MoodleRecipients,
    /// Each remark for the instructor, with the students whom it is about.
    pub remarks: Vec<(&'static str, Vec<String>)>,
}

/// Returns a copy of the gradebook at `path` with the class's scores in it.
pub fn fill(
    path: &Path,
    assignment: &Assignment,
    class: &[&GradedSubmission],
    options: &ExportOptions<'_>,
) -> Result<FilledGradebook, Error> {
    let mut gradebook = Gradebook::read(path, assignment, options.column)?;
    let unknown_members = match options.groups {
        Some(groups) => assign_groups(groups, &mut gradebook.people)?,
        None => Vec::new(),
    };
    let submitters: Vec<Person> = class
        .iter()
        .map(|graded| gradebook.person_of_submission(graded))
        .collect();
    let all_owners = owners::find(&submitters, &gradebook.people, assignment.lms);

    let mut filler = GradebookFiller::new(&gradebook, class, &all_owners);
    filler.require_usable_maximum(options.scale)?;
    for (graded, owners) in class.iter().zip(&all_owners) {
        filler.fill_submission(&graded.sheet, owners);
    }
    for member in &unknown_members {
        filler.remark("In a group, but not matched with one row", member);
    }
    filler.remark_on_people_without_submission();
    if filler.cells.is_empty() {
        return Err(filler.nothing_filled(help_for_nothing_filled(assignment, class, &all_owners)));
    }
    let recipients = recipients::find(&gradebook, class, &all_owners, assignment.lms);
    Ok(filler.finish(recipients))
}

fn help_for_nothing_filled(
    assignment: &Assignment,
    class: &[&GradedSubmission],
    all_owners: &[Owners],
) -> &'static str {
    let is_anonymous = |graded: &&GradedSubmission| graded.sheet.name.as_deref() == Some("anon");
    if all_owners.iter().any(|owners| !owners.people().is_empty()) {
        "finish the marking that `grader review` lists, or deal with the cause above, and export again"
    } else if assignment.lms == Some(Lms::Canvas) && class.iter().all(is_anonymous) {
        "this download is anonymous, and Canvas's gradebook has none of its ids; enter the marks \
         from grades.csv in SpeedGrader, or turn anonymous grading off and download the work again"
    } else {
        "check that this is the class's gradebook, with names and ids; if the work is by groups, \
         give their members with --groups FILE"
    }
}

#[cfg(test)]
mod tests;

//! Fills in an LMS's gradebook, and zips the feedback for upload.

mod feedback_zip;

use std::path::{Path, PathBuf};

use super::{Event, Listener, SavedResults, saving};
use crate::marking::gradebook::{self, ExportOptions, FilledCell, MoodleRecipients};
use crate::marking::{adjust, store};
use crate::model::points::Points;
use crate::model::results::{Assignment, Lms, Results};
use crate::report;
use crate::support::error::Error;
use crate::support::files;
pub use feedback_zip::{ExportedFeedback, remove_outdated_feedback};

/// The folder in the results folder that is written to, unless the user names another.
const DEFAULT_FOLDER: &str = "export";

const MOODLE_WITHOUT_WORKSHEET: &str = "if this work is by groups, Moodle would give the feedback \
    to the wrong students; in that case, export again with the grading worksheet";

pub struct ExportRequest<'a> {
    pub saved: SavedResults,
    /// The gradebook file, which is copied and not changed.
    pub gradebook: Option<&'a Path>,
    pub gradebook_options: ExportOptions<'a>,
    /// The folder to write to, if it is not `export` in the results folder.
    pub out_folder: Option<&'a Path>,
}

pub struct Exported {
    pub gradebook: Option<ExportedGradebook>,
    pub feedback: ExportedFeedback,
}

pub struct ExportedGradebook {
    pub path: PathBuf,
    /// The heading of the column that was filled in.
    pub column: String,
    pub cells: Vec<FilledCell>,
    /// What the marks are out of, if the file does not say what the column is out of.
    pub unchecked_max: Option<Points>,
    recipients: MoodleRecipients,
    /// Each remark for the instructor, with the students whom it is about.
    pub remarks: Vec<(&'static str, Vec<String>)>,
}

pub fn export(request: &ExportRequest<'_>, listener: &dyn Listener) -> Result<Exported, Error> {
    let saved = &request.saved;
    let (_locked_store, mut results) = match saved.open() {
        Ok((store, results)) => (Some(store), results),
        // A folder that cannot be written to cannot be locked either, but it can still be read.
        Err(Error::Fault(_)) if is_read_only(&saved.folder) => {
            if request.out_folder.is_none() {
                return Err(Error::input(
                    format!("{} cannot be written to", saved.folder.display()),
                    "choose another folder with --out",
                ));
            }
            (None, store::read_folder(&saved.folder)?)
        }
        Err(error) => return Err(error),
    };
    apply_latest_marks(&mut results, saved, listener)?;
    let assignment = &results.assignments[saved.choose_assignment(&results, None)?];
    let folder = match request.out_folder {
        Some(folder) => folder.to_owned(),
        None => saved.folder.join(DEFAULT_FOLDER),
    };
    let gradebook = request
        .gradebook
        .map(|original| {
            write_gradebook(
                original,
                &request.gradebook_options,
                &results,
                assignment,
                &folder,
            )
        })
        .transpose()?;
    if gradebook.is_none() && assignment.lms == Some(Lms::Moodle) {
        listener.on_event(Event::Notice(MOODLE_WITHOUT_WORKSHEET));
    }
    let recipients = match &gradebook {
        Some(gradebook) => &gradebook.recipients,
        None => &MoodleRecipients::new(),
    };
    let feedback = feedback_zip::write(&results, assignment, recipients, &folder)?;
    Ok(Exported {
        gradebook,
        feedback,
    })
}

fn is_read_only(folder: &Path) -> bool {
    tempfile::tempfile_in(folder).is_err()
}

/// The marks file may have been edited, or pulled from a colleague, since the run.
fn apply_latest_marks(
    results: &mut Results,
    saved: &SavedResults,
    listener: &dyn Listener,
) -> Result<(), Error> {
    let marks = saving::read_marks(saved.marks_file.as_deref(), &saved.folder, listener)?;
    let had_marks = results
        .submissions
        .iter()
        .any(|graded| graded.sheet.has_persons_marks());
    if had_marks && marks.is_empty() {
        return Err(Error::input(
            "the results hold marks that people gave, but the marks file has none",
            "name that file with --marks",
        ));
    }
    for unused in adjust::apply(results, &marks) {
        listener.on_event(Event::Notice(&unused));
    }
    Ok(())
}

fn write_gradebook(
    original: &Path,
    options: &ExportOptions<'_>,
    results: &Results,
    assignment: &Assignment,
    folder: &Path,
) -> Result<ExportedGradebook, Error> {
    let class = report::class_of(results, &assignment.name);
    let filled = gradebook::fill(original, assignment, &class, options)?;
    let path = folder.join(files::name(original));
    if files::is_same_file(&path, original) {
        return Err(Error::input(
            format!("the filled copy would replace {}", original.display()),
            "choose another folder with --out",
        ));
    }
    files::write(&path, &filled.content)?;
    Ok(ExportedGradebook {
        path,
        column: filled.column,
        cells: filled.cells,
        unchecked_max: filled.unchecked_max,
        recipients: filled.recipients,
        remarks: filled.remarks,
    })
}

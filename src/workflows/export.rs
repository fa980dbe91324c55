//! Fills in an LMS's gradebook, and zips the feedback for upload.

use std::path::{Path, PathBuf};

use super::{Listener, SavedResults, saving};
use crate::marking::gradebook::{self, ExportOptions};
use crate::marking::{adjust, store};
use crate::model::results::{Assignment, GradedSubmission, Results};
use crate::report::html;
use crate::support::error::Error;
use crate::support::files;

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
    pub mark_count: usize,
    /// Each remark for the instructor, with the students whom it is about.
    pub remarks: Vec<(&'static str, Vec<String>)>,
}

pub struct ExportedFeedback {
    pub path: PathBuf,
    pub student_count: usize,
    /// The students who have no feedback in it, because their mark is pending or they are ungraded.
    pub left_out: Vec<String>,
}

pub fn export(request: &ExportRequest<'_>, listener: &dyn Listener) -> Result<Exported, Error> {
    let saved = &request.saved;
    let (_locked_store, mut results) = saved.open()?;
    apply_latest_marks(&mut results, saved, listener)?;
    let assignment = &results.assignments[saved.choose_assignment(&results, None)?];
    let folder = match request.out_folder {
        Some(folder) => folder.to_owned(),
        None => saved.folder.join("export"),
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
    let feedback = write_feedback(&results, assignment, &folder)?;
    Ok(Exported {
        gradebook,
        feedback,
    })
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
    if had_marks && marks.all.is_empty() {
        return Err(Error::input(
            "the results hold marks that people gave, but the marks file has none",
            "name that file with --marks",
        ));
    }
    adjust::apply(results, &marks);
    Ok(())
}

fn write_gradebook(
    original: &Path,
    options: &ExportOptions<'_>,
    results: &Results,
    assignment: &Assignment,
    folder: &Path,
) -> Result<ExportedGradebook, Error> {
    let submissions = results.submissions.iter();
    let class: Vec<&GradedSubmission> = submissions
        .filter(|graded| graded.sheet.assignment == assignment.name)
        .collect();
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
        mark_count: filled.count,
        remarks: filled.remarks,
    })
}

fn write_feedback(
    results: &Results,
    assignment: &Assignment,
    folder: &Path,
) -> Result<ExportedFeedback, Error> {
    let mut pages = Vec::new();
    let mut left_out = Vec::new();
    for (graded, stored_name) in results.submissions.iter().zip(store::file_names(results)) {
        let sheet = &graded.sheet;
        if sheet.assignment != assignment.name {
            continue;
        }
        if sheet.final_score().is_some() {
            let page = html::for_student(results, sheet);
            pages.push((page_name(graded, &stored_name), page.into_bytes()));
        } else {
            left_out.push(sheet.student.clone());
        }
    }
    let path = folder.join("feedback.zip");
    let student_count = pages.len();
    files::write(&path, &files::zip_of(pages)?)?;
    Ok(ExportedFeedback {
        path,
        student_count,
        left_out,
    })
}

/// Names a page so that the LMS takes it back. `stored_name` is `assignment/student`.
fn page_name(graded: &GradedSubmission, stored_name: &str) -> String {
    if let Some(prefix) = &graded.hand_in.return_prefix {
        return format!("{prefix}feedback.html");
    }
    let student = stored_name
        .split_once('/')
        .map_or(stored_name, |(_, student)| student);
    format!("{student}.html")
}

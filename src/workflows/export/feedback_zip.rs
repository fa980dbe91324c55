//! Writes the zip of feedback pages for an LMS, and removes it once it is out of date.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};
use zip::ZipArchive;

use super::DEFAULT_FOLDER;
use crate::marking::gradebook::{MoodleParticipant, MoodleRecipients};
use crate::marking::store;
use crate::model::results::{Assignment, GradedSubmission, Results};
use crate::report::html;
use crate::support::error::Error;
use crate::support::files;
use crate::workflows::{Event, Listener};

const FILE_NAME: &str = "feedback.zip";

pub struct ExportedFeedback {
    pub path: PathBuf,
    pub student_count: usize,
    /// The students who have no feedback in it, because their mark is pending or they are ungraded.
    pub left_out: Vec<String>,
    /// The submissions that have no feedback in it, because it could reach the wrong student.
    pub withheld: Vec<String>,
}

pub fn write(
    results: &Results,
    assignment: &Assignment,
    recipients: &MoodleRecipients,
    folder: &Path,
) -> Result<ExportedFeedback, Error> {
    let mut pages = Vec::new();
    let mut page_names = BTreeSet::new();
    let mut left_out = Vec::new();
    let mut withheld = Vec::new();
    for (graded, stored_name) in results.submissions.iter().zip(store::file_names(results)) {
        let sheet = &graded.sheet;
        if sheet.assignment != assignment.name {
            continue;
        }
        if sheet.final_score().is_none() {
            left_out.push(sheet.student.clone());
            continue;
        }
        let mut names = match recipients.get(&sheet.student) {
            Some(participants) => participants.iter().map(page_name_for_member).collect(),
            None => vec![page_name(graded, &stored_name)],
        };
        names.retain(|name| page_names.insert(name.clone()));
        if names.is_empty() {
            withheld.push(sheet.student.clone());
        }
        let page = html::for_student(results, sheet).into_bytes();
        pages.extend(names.into_iter().map(|name| (name, page.clone())));
    }
    let path = folder.join(FILE_NAME);
    let student_count = pages.len();
    files::write(&path, &files::zip_of(pages)?)?;
    Ok(ExportedFeedback {
        path,
        student_count,
        left_out,
        withheld,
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

/// Moodle splits the name at underscores, and reads only the number.
fn page_name_for_member(member: &MoodleParticipant) -> String {
    let name = member.name.replace(|c: char| !c.is_alphanumeric(), " ");
    let number = &member.number;
    format!("{name}_{number}_assignsubmission_file/feedback.html")
}

/// Removes the zip from a results folder that has just been saved, if it holds a page that the
/// folder no longer has. Such a page may show an old mark, or a case that is hidden again.
pub fn remove_outdated_feedback(results_folder: &Path, listener: &dyn Listener) {
    let path = results_folder.join(DEFAULT_FOLDER).join(FILE_NAME);
    if !path.is_file() || is_up_to_date(&path, results_folder).unwrap_or(false) {
        return;
    }
    let shown = path.display();
    let notice = match fs::remove_file(&path) {
        Ok(()) => format!(
            "{shown} was out of date and is removed; run `grader export` again, also for any \
             gradebook beside it"
        ),
        Err(cause) => format!(
            "{shown} is out of date and could not be removed ({cause}); do not upload it until \
             you have run `grader export` again"
        ),
    };
    listener.on_event(Event::Notice(&notice));
}

fn is_up_to_date(zip_path: &Path, results_folder: &Path) -> io::Result<bool> {
    let mut current_pages = BTreeSet::new();
    for assignment in files::entries(&results_folder.join("feedback"))? {
        for page in files::entries(&assignment).unwrap_or_default() {
            if page.extension().is_some_and(|ending| ending == "html") {
                current_pages.insert(Sha256::digest(fs::read(page)?).to_vec());
            }
        }
    }
    let mut zip = ZipArchive::new(File::open(zip_path)?)?;
    for index in 0..zip.len() {
        let mut page = Vec::new();
        zip.by_index(index)?.read_to_end(&mut page)?;
        if !current_pages.contains(Sha256::digest(page).as_slice()) {
            return Ok(false);
        }
    }
    Ok(true)
}

//! Keeps the students' written work in the results folder.
//!
//! A class's documents may not fit in memory, so results hold only their names. A save links each
//! to the last save's copy, and reads it from the submission only if there is none.

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::staff_files;
use crate::model::results::{Document, GradedSubmission, Results};
use crate::support::files;

pub const FOLDER: &str = "handed-in";
const INDEX_FILE: &str = ".index.json";

/// Returns the content of a submission's documents by their paths, as far as they can be read.
pub type DocumentSource<'a> = &'a dyn Fn(&GradedSubmission) -> BTreeMap<String, Vec<u8>>;

#[derive(Serialize, Deserialize)]
struct IndexEntry {
    assignment: String,
    student: String,
    /// An earlier release regrades without touching this folder, and this then no longer fits.
    work: String,
    documents: Vec<Document>,
}

/// Returns where a document is kept, unless the name is not one that the grader gives.
pub fn path(results_folder: &Path, stored_name: &str) -> Option<PathBuf> {
    Document::is_stored_name(stored_name).then(|| results_folder.join(FOLDER).join(stored_name))
}

/// Returns the content of a submission's documents in a results folder, by their paths.
pub fn read_saved(results_folder: &Path, graded: &GradedSubmission) -> BTreeMap<String, Vec<u8>> {
    let read = |document: &Document| {
        let content = fs::read(path(results_folder, document.stored_name.as_ref()?)?).ok()?;
        Some((document.path.clone(), content))
    };
    graded.documents.iter().flatten().filter_map(read).collect()
}

/// Returns whether the grader wrote the file at this path from the results folder.
pub(super) fn is_own_file(path: &Path) -> bool {
    let name = files::name(path);
    path.parent() == Some(Path::new(FOLDER))
        && (name == INDEX_FILE || Document::is_stored_name(&name))
}

pub(super) fn write(
    old_folder: &Path,
    new_folder: &Path,
    results: &Results,
    source: DocumentSource<'_>,
) -> io::Result<()> {
    let (old_folder, new_folder) = (old_folder.join(FOLDER), new_folder.join(FOLDER));
    let mut index = Vec::new();
    for graded in &results.submissions {
        let Some(documents) = &graded.documents else {
            continue;
        };
        let mut contents = None;
        for document in documents {
            let Some(name) = &document.stored_name else {
                continue;
            };
            let (old, new) = (old_folder.join(name), new_folder.join(name));
            if new.exists() {
                continue;
            }
            if old.is_file() {
                staff_files::link_or_copy(&old, &new)?;
            } else if let Some(content) = contents
                .get_or_insert_with(|| source(graded))
                .get(&document.path)
                && Document::name_for(&document.path, content) == *name
            {
                fs::write(new, content)?;
            }
        }
        index.push(IndexEntry {
            assignment: graded.sheet.assignment.clone(),
            student: graded.sheet.student.clone(),
            work: graded.sheet.work.clone(),
            documents: documents.clone(),
        });
    }
    fs::write(new_folder.join(INDEX_FILE), serde_json::to_vec(&index)?)
}

/// Gives each submission the list of its documents, if the folder has one.
pub(super) fn read_index(folder: &Path, results: &mut Results) {
    let entries: Vec<IndexEntry> = fs::read(folder.join(FOLDER).join(INDEX_FILE))
        .ok()
        .and_then(|json| serde_json::from_slice(&json).ok())
        .unwrap_or_default();
    let mut by_work = BTreeMap::new();
    for mut entry in entries {
        for document in &mut entry.documents {
            document
                .stored_name
                .take_if(|name| !Document::is_stored_name(name));
        }
        by_work.insert(
            (entry.assignment, entry.student, entry.work),
            entry.documents,
        );
    }
    for graded in &mut results.submissions {
        let sheet = &graded.sheet;
        let key = (
            sheet.assignment.clone(),
            sheet.student.clone(),
            sheet.work.clone(),
        );
        graded.documents = by_work.remove(&key);
    }
}

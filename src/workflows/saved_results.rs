//! Opens the results of an earlier run, for the workflows that work on them without grading.

use std::path::PathBuf;

use super::{Listener, export};
use crate::marking::adjust;
use crate::marking::marks::Marks;
use crate::marking::store::{self, Store};
use crate::model::results::Results;
use crate::support::error::{Error, Fault};
use crate::support::text;

/// Where the results are, and which of their assignments is meant.
#[derive(Clone)]
pub struct SavedResults {
    pub folder: PathBuf,
    /// This may be left out if the results hold only one assignment.
    pub assignment: Option<String>,
    /// The marks file, if it is not the one beside the folder.
    pub marks_file: Option<PathBuf>,
}

impl SavedResults {
    /// The folder stays locked for as long as the store is kept.
    pub(super) fn open(&self) -> Result<(Store, Results), Error> {
        let no_results = || {
            Error::input(
                format!("there are no results in {}", self.folder.display()),
                "run `grader run` first, or name the folder with --results",
            )
        };
        // Opening the store would make the folder, which must not happen for a mistyped name.
        if !store::results_file(&self.folder).exists() {
            return Err(no_results());
        }
        let store = Store::open(&self.folder)?;
        let results = store.read_existing()?.ok_or_else(no_results)?;
        Ok((store, results))
    }

    /// Applies `marks` to the results that the `store` holds, and saves the submissions that they
    /// change. Returns the new results, and a warning for each student whose marks are not used.
    pub(super) fn save_marks(
        &self,
        store: &Store,
        as_saved: Results,
        marks: &Marks,
        listener: &dyn Listener,
    ) -> Result<(Results, Vec<String>), Fault> {
        let mut results = as_saved.clone();
        let unused = adjust::apply(&mut results, marks);
        let is_changed =
            |index: &usize| results.submissions[*index] != as_saved.submissions[*index];
        let changed = Vec::from_iter((0..results.submissions.len()).filter(is_changed));
        if !changed.is_empty() {
            results.update_version();
            store.save_changed(&results, &changed)?;
            export::remove_outdated_feedback(&self.folder, listener);
        }
        Ok((results, unused))
    }

    pub fn marks_path(&self) -> PathBuf {
        self.marks_file
            .clone()
            .unwrap_or_else(|| Marks::default_path(&self.folder))
    }

    /// Returns the index of the assignment that the user named, here or in a row of a file.
    pub(super) fn named_assignment(
        &self,
        results: &Results,
        named_in_row: Option<&str>,
    ) -> Result<Option<usize>, Error> {
        if named_in_row.is_none() && self.assignment.is_none() {
            return Ok(None);
        }
        self.choose_assignment(results, named_in_row).map(Some)
    }

    /// Returns the index of the assignment that is meant. A name in a row of a file comes first.
    pub(super) fn choose_assignment(
        &self,
        results: &Results,
        named_in_row: Option<&str>,
    ) -> Result<usize, Error> {
        let names = results
            .assignments
            .iter()
            .map(|assignment| &assignment.name);
        let problem = match named_in_row.or(self.assignment.as_deref()) {
            Some(wanted) => match names.clone().position(|name| name == wanted) {
                Some(index) => return Ok(index),
                None => format!("the results hold no assignment `{wanted}`"),
            },
            None if names.len() == 1 => return Ok(0),
            None => "the results hold several assignments".to_owned(),
        };
        let help = format!("choose with --assignment: {}", text::code_list(names, "or"));
        Err(Error::input(problem, help))
    }
}

//! Joins the results of shards into what a single run would have saved.

use std::path::{Path, PathBuf};

use super::Listener;
use super::run::FinishedRun;
use super::saving::{self, Coverage};
use crate::marking::marks::Marks;
use crate::marking::shards;
use crate::marking::store::{self, Store};
use crate::model::results::Results;
use crate::support::error::Error;
use crate::support::files;

pub struct MergedShards<'a> {
    results: Results,
    marks: Marks,
    results_folder: &'a Path,
}

/// Reads and joins the `shards`, each of which is a results folder or the results file in one.
pub fn join<'a>(
    shards: &[PathBuf],
    results_folder: &'a Path,
    marks_file: Option<&Path>,
    listener: &dyn Listener,
) -> Result<MergedShards<'a>, Error> {
    Store::validate_folder(results_folder)?;
    let marks = saving::read_marks(marks_file, results_folder, listener)?;
    let mut named_results = Vec::new();
    for path in shards {
        let folder = if path.is_file() {
            files::parent(path)
        } else {
            path
        };
        named_results.push((path.display().to_string(), store::read_folder(folder)?));
    }
    Ok(MergedShards {
        results: shards::merge(named_results)?,
        marks,
        results_folder,
    })
}

impl MergedShards<'_> {
    pub fn submission_count(&self) -> usize {
        self.results.submissions.len()
    }

    pub fn save(self, listener: &dyn Listener) -> FinishedRun {
        let mut results = self.results;
        let saved = saving::apply_marks_and_save(
            &mut results,
            &self.marks,
            self.results_folder,
            Coverage::WholeClass,
            listener,
        );
        FinishedRun { results, saved }
    }
}

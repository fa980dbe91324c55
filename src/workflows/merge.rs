//! Joins the results of shards into what a single run would have saved.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::Listener;
use super::run::FinishedRun;
use super::saving::{self, Coverage, SaveRequest};
use crate::marking::marks::Marks;
use crate::marking::shards;
use crate::marking::store::{self, Store};
use crate::model::results::Results;
use crate::support::error::Error;
use crate::support::files;

pub struct MergedShards<'a> {
    results: Results,
    /// The folder or download of each assignment, as the shards saw it.
    origins: BTreeMap<String, PathBuf>,
    marks: Marks,
    marks_file: Option<&'a Path>,
    results_folder: &'a Path,
    shard_folders: Vec<PathBuf>,
}

/// Reads and joins the `shards`, each of which is a results folder or the results file in one.
pub fn join<'a>(
    shards: &[PathBuf],
    results_folder: &'a Path,
    marks_file: Option<&'a Path>,
    listener: &dyn Listener,
) -> Result<MergedShards<'a>, Error> {
    Store::validate_folder(results_folder)?;
    let marks = saving::read_marks(marks_file, results_folder, listener)?;
    let mut named_results = Vec::new();
    let mut shard_folders = Vec::new();
    let mut origins = BTreeMap::new();
    let mut ledgers = BTreeMap::new();
    for path in shards {
        let folder = if path.is_file() {
            files::parent(path)
        } else {
            path
        };
        let results = store::read_folder(folder)?;
        shard_folders.push(folder.to_owned());
        for assignment in &results.assignments {
            let mut known = assignment.ledger.origins.keys();
            if let Some(origin) = known.find(|origin| !origin.is_empty()) {
                origins.insert(assignment.name.clone(), folder.join(origin));
                ledgers.insert(assignment.name.clone(), assignment.ledger.clone());
            }
        }
        named_results.push((path.display().to_string(), results));
    }
    let mut results = shards::merge(named_results)?;
    for assignment in &mut results.assignments {
        assignment.ledger = ledgers.remove(&assignment.name).unwrap_or_default();
    }
    Ok(MergedShards {
        results,
        origins,
        marks,
        marks_file,
        results_folder,
        shard_folders,
    })
}

impl MergedShards<'_> {
    pub fn submission_count(&self) -> usize {
        self.results.submissions.len()
    }

    pub fn save(self, listener: &dyn Listener) -> FinishedRun {
        let mut results = self.results;
        let save = SaveRequest {
            folder: self.results_folder,
            marks_file: self.marks_file,
            marks_at_start: &self.marks,
            origins: self.origins,
            coverage: Coverage::WholeClass,
            documents: &|graded| {
                let folders = self.shard_folders.iter();
                folders
                    .flat_map(|folder| store::documents::read_saved(folder, graded))
                    .collect()
            },
        };
        let saved = saving::apply_marks_and_save(&mut results, &save, listener);
        FinishedRun { results, saved }
    }
}

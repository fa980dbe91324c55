//! Reads and writes the results folder. A run replaces its contents all at once or not at all.

pub mod comparisons;
mod contents;
pub mod documents;
mod staff_files;
mod swap;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::model::results::{LATEST_VERSION, Results, VERSION};
use crate::support::error::{Error, Fault, OrFault};
use crate::support::text;
pub use contents::file_names;
use contents::{GENERATED_NAMES, RESULTS_FILE};
use documents::DocumentSource;
use swap::SwapFailure;

/// The file that a run locks. It also shows that the grader made the folder.
const LOCK_FILE: &str = ".grader-lock";
/// What to do about a file that cannot be replaced.
const UNBLOCK_HELP: &str = "Close any program that has a file there open, check that the folder \
    can be written to and that the disk has room, and try again";

/// A results folder that is locked against other runs.
pub struct Store {
    folder: PathBuf,
    _lock: File,
}

impl Store {
    /// Fails if saving to `folder` would overwrite someone's own files.
    pub fn validate_folder(folder: &Path) -> Result<(), Error> {
        let help = "choose another folder with --out";
        if folder.exists() && !folder.is_dir() {
            let problem = format!("{} is a file, so results cannot go there", folder.display());
            return Err(Error::input(problem, help));
        }
        let is_made_by_grader =
            folder.join(LOCK_FILE).exists() || read(&results_file(folder)).is_ok();
        if is_made_by_grader {
            return Ok(());
        }
        for name in GENERATED_NAMES {
            let path = folder.join(name);
            if path.exists() {
                let problem = format!(
                    "results would replace {}, which the grader did not write",
                    path.display()
                );
                return Err(Error::input(problem, help));
            }
        }
        Ok(())
    }

    /// Waits for any other run that is saving there, and finishes what a killed one left half done.
    pub fn open(folder: &Path) -> Result<Self, Error> {
        Self::validate_folder(folder)?;
        let attempt = format!("use the results folder {}", folder.display());
        fs::create_dir_all(folder).or_fault(&attempt)?;
        let lock = File::create(folder.join(LOCK_FILE)).or_fault(&attempt)?;
        lock.lock().or_fault(&attempt)?;
        swap::finish_interrupted(folder).map_err(|cause| {
            let folder = folder.display();
            Fault(format!(
                "could not finish an interrupted save in {folder}: {cause}. {UNBLOCK_HELP}"
            ))
        })?;
        Ok(Self {
            folder: folder.to_owned(),
            _lock: lock,
        })
    }

    /// Returns the results that are already in the folder, if there are any.
    pub fn read_existing(&self) -> Result<Option<Results>, Error> {
        if !results_file(&self.folder).exists() {
            return Ok(None);
        }
        read_folder(&self.folder).map(Some)
    }

    /// Replaces the files that the grader wrote, and keeps those that people added.
    pub fn save(&self, results: &Results) -> Result<(), Fault> {
        self.save_with_documents(results, &|_| BTreeMap::new())
    }

    /// Does the same for results that name documents which the folder may not have yet.
    pub fn save_with_documents(
        &self,
        results: &Results,
        source: DocumentSource<'_>,
    ) -> Result<(), Fault> {
        self.explain(swap::replace_contents(&self.folder, |new_folder| {
            contents::write(new_folder, results)?;
            documents::write(&self.folder, new_folder, results, source)?;
            staff_files::carry_over(&self.folder, new_folder)
        }))
    }

    /// Saves results that differ from the folder's only in the marks of the submissions with these
    /// indexes. The files of the other students are not touched.
    pub fn save_changed(&self, results: &Results, changed: &[usize]) -> Result<(), Fault> {
        let paths = contents::page_paths(results, changed);
        if !paths.iter().all(|path| self.folder.join(path).exists()) {
            return self.save(results);
        }
        self.explain(swap::replace_files(&self.folder, &paths, |new_folder| {
            contents::write_pages(new_folder, results, changed)
        }))
    }

    fn explain(&self, saved: Result<(), SwapFailure>) -> Result<(), Fault> {
        saved.map_err(|failure| {
            let (state, cause) = match failure {
                SwapFailure::Unchanged(cause) => ("what was there is unchanged", cause),
                SwapFailure::HalfDone(cause) => (
                    "some files there are new and some are old, until the next command finishes \
                     the save",
                    cause,
                ),
            };
            let folder = self.folder.display();
            Fault(format!(
                "could not save the results in {folder}; {state}: {cause}. {UNBLOCK_HELP}"
            ))
        })
    }
}

pub fn results_file(folder: &Path) -> PathBuf {
    folder.join(RESULTS_FILE)
}

/// Reads the results in `folder`, with their pictures and sources.
pub fn read_folder(folder: &Path) -> Result<Results, Error> {
    let mut results = read(&results_file(folder))?;
    contents::read_attachments(folder, &mut results);
    documents::read_index(folder, &mut results);
    Ok(results)
}

/// Reads a `results.json` file by itself.
pub fn read(path: &Path) -> Result<Results, Error> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    let json = text::read(path)?;
    let to_error = |cause: serde_json::Error| {
        Error::input(
            format!("{} is not a results file: {cause}", path.display()),
            "move it away, and run `grader run` again",
        )
    };
    // The version is read first and by itself, since another format may have other fields.
    let Versioned { version } = serde_json::from_str(&json).map_err(to_error)?;
    if !(VERSION..=LATEST_VERSION).contains(&version) {
        return Err(Error::input(
            format!(
                "{} is in results format {version}, and this grader reads up to \
                 {LATEST_VERSION}",
                path.display()
            ),
            "upgrade the grader, or choose another folder with --out",
        ));
    }
    serde_json::from_str(&json).map_err(to_error)
}

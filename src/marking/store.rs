//! Reads and writes the results folder. A run replaces its contents all at once or not at all.

mod contents;

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::model::results::{Results, VERSION};
use crate::support::error::{Error, OrFault};
use crate::support::{files, text};
pub use contents::file_names;
use contents::{GENERATED_NAMES, RESULTS_FILE};

/// The file that a run locks. It also shows that the grader made the folder.
const LOCK_FILE: &str = ".grader-lock";
/// The subfolder that new contents are written to.
const PARTIAL_FOLDER: &str = ".grader-partial";
/// The name that the subfolder is given once everything is in it.
const COMPLETE_FOLDER: &str = ".grader-whole";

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
        let store = Self {
            folder: folder.to_owned(),
            _lock: lock,
        };
        store.finish_saving().or_fault(&attempt)?;
        Ok(store)
    }

    /// Returns the results that are already in the folder, if there are any.
    pub fn read_existing(&self) -> Result<Option<Results>, Error> {
        if !results_file(&self.folder).exists() {
            return Ok(None);
        }
        read_folder(&self.folder).map(Some)
    }

    pub fn save(&self, results: &Results) -> Result<(), Error> {
        let attempt = format!(
            "save the results in {}; what was there is unchanged",
            self.folder.display()
        );
        let partial = self.folder.join(PARTIAL_FOLDER);
        let written = contents::write(&partial, results)
            .and_then(|()| fs::rename(&partial, self.folder.join(COMPLETE_FOLDER)));
        // This runs after a failure too, to remove what was written.
        let finished = self.finish_saving();
        Ok(written.and(finished).or_fault(&attempt)?)
    }

    /// Removes contents that were only partly written, and moves complete ones into place.
    fn finish_saving(&self) -> io::Result<()> {
        let partial = self.folder.join(PARTIAL_FOLDER);
        if partial.exists() {
            files::remove_tree(&partial)?;
        }
        let complete = self.folder.join(COMPLETE_FOLDER);
        if !complete.exists() {
            return Ok(());
        }
        for name in GENERATED_NAMES {
            let new = complete.join(name);
            // A run that was killed may have moved some already.
            if !new.exists() {
                continue;
            }
            let destination = self.folder.join(name);
            if destination.is_dir() {
                fs::rename(&destination, complete.join(format!("old-{name}")))?;
            }
            fs::rename(new, destination)?;
        }
        files::remove_tree(&complete)
    }
}

pub fn results_file(folder: &Path) -> PathBuf {
    folder.join(RESULTS_FILE)
}

/// Reads the results in `folder`, with their pictures and sources.
pub fn read_folder(folder: &Path) -> Result<Results, Error> {
    let mut results = read(&results_file(folder))?;
    contents::read_attachments(folder, &mut results);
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
    if version != VERSION {
        return Err(Error::input(
            format!(
                "{} is in results format {version}, and this grader reads {VERSION}",
                path.display()
            ),
            "upgrade the grader, or choose another folder with --out",
        ));
    }
    serde_json::from_str(&json).map_err(to_error)
}

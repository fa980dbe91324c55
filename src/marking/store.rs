//! The results folder. A run replaces its contents all at once or not at all.

mod contents;

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use crate::model::results::{Results, VERSION};
use crate::support::error::{Error, OrFault};
use crate::support::{files, text};
pub use contents::file_names;
use contents::{OURS, RESULTS};

/// Also the sign that the folder is one of ours.
const LOCK: &str = ".grader-lock";
/// A new set while it is being written, and once it is whole.
const PARTIAL: &str = ".grader-partial";
const WHOLE: &str = ".grader-whole";

/// The folder, locked against other runs.
pub struct Store {
    folder: PathBuf,
    _lock: File,
}

impl Store {
    /// Fails early if saving to `folder` would overwrite someone's own files.
    pub fn vet(folder: &Path) -> Result<(), Error> {
        let help = "choose another folder with --out";
        if folder.exists() && !folder.is_dir() {
            return Err(Error::input(
                format!("{} is a file, so results cannot go there", folder.display()),
                help,
            ));
        }
        let is_ours = folder.join(LOCK).exists() || read(&folder.join(RESULTS)).is_ok();
        match OURS
            .iter()
            .map(|name| folder.join(name))
            .find(|path| !is_ours && path.exists())
        {
            Some(path) => Err(Error::input(
                format!(
                    "results would replace {}, which the grader did not write",
                    path.display()
                ),
                help,
            )),
            None => Ok(()),
        }
    }

    /// Waits for any other run that is saving there, and finishes what a killed one left half done.
    pub fn open(folder: &Path) -> Result<Self, Error> {
        Self::vet(folder)?;
        let attempt = format!("use the results folder {}", folder.display());
        let lock = fs::create_dir_all(folder)
            .and_then(|()| File::create(folder.join(LOCK)))
            .or_fault(&attempt)?;
        lock.lock().or_fault(&attempt)?;
        let store = Self {
            folder: folder.to_owned(),
            _lock: lock,
        };
        store.settle().or_fault(&attempt)?;
        Ok(store)
    }

    /// The results that are there, if any.
    pub fn earlier(&self) -> Result<Option<Results>, Error> {
        results_file(&self.folder)
            .exists()
            .then(|| read_folder(&self.folder))
            .transpose()
    }

    pub fn save(&self, results: &Results) -> Result<(), Error> {
        let partial = self.folder.join(PARTIAL);
        let saved = contents::write(&partial, results)
            .and_then(|()| fs::rename(&partial, self.folder.join(WHOLE)));
        let settled = self.settle();
        Ok(saved.and(settled).or_fault(&format!(
            "save the results in {}; what was there is unchanged",
            self.folder.display()
        ))?)
    }

    /// Drops a partial set, and moves a whole one into place.
    fn settle(&self) -> io::Result<()> {
        let (partial, whole) = (self.folder.join(PARTIAL), self.folder.join(WHOLE));
        if partial.exists() {
            files::remove_tree(&partial)?;
        }
        if !whole.exists() {
            return Ok(());
        }
        for name in OURS.iter().filter(|name| whole.join(name).exists()) {
            let (new, place) = (whole.join(name), self.folder.join(name));
            if place.is_dir() {
                fs::rename(&place, whole.join(format!("old-{name}")))?;
            }
            fs::rename(new, place)?;
        }
        files::remove_tree(&whole)
    }
}

pub fn read(path: &Path) -> Result<Results, Error> {
    #[derive(serde::Deserialize)]
    struct Versioned {
        version: u32,
    }
    let json = text::read(path)?;
    let damaged = |cause: serde_json::Error| {
        Error::input(
            format!("{} is not a results file: {cause}", path.display()),
            "move it away, and run `grader run` again",
        )
    };
    match serde_json::from_str::<Versioned>(&json)
        .map_err(damaged)?
        .version
    {
        VERSION => serde_json::from_str(&json).map_err(damaged),
        other => Err(Error::input(
            format!(
                "{} is in results format {other}, and this grader reads {VERSION}",
                path.display()
            ),
            "upgrade the grader, or choose another folder with --out",
        )),
    }
}

pub fn results_file(folder: &Path) -> PathBuf {
    folder.join(RESULTS)
}

/// The results in `folder`, with their pictures and sources.
pub fn read_folder(folder: &Path) -> Result<Results, Error> {
    let mut results = read(&results_file(folder))?;
    contents::read_attachments(folder, &mut results);
    Ok(results)
}

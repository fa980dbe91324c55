//! Remembers what the last few uses of `grader mark` changed, so that they can be undone.

use std::fs;
use std::path::Path;

use crate::marking::marks::Change;
use crate::support::error::{Error, Fault, OrFault};
use crate::support::files;

/// The file is in the results folder, since it is one person's and does not belong in git.
const FILE_NAME: &str = ".grader-undo.json";
const MAX_STEPS: usize = 20;

/// The latest step is the last.
pub struct History(Vec<Vec<Change>>);

impl History {
    /// A file that is missing or damaged leaves nothing to undo.
    pub fn read(results_folder: &Path) -> Self {
        let json = fs::read(results_folder.join(FILE_NAME)).unwrap_or_default();
        Self(serde_json::from_slice(&json).unwrap_or_default())
    }

    pub fn forget(results_folder: &Path) {
        let _ = fs::remove_file(results_folder.join(FILE_NAME));
    }

    pub fn push(&mut self, changes: Vec<Change>) {
        if !changes.is_empty() {
            self.0.push(changes);
        }
        self.0.drain(..self.0.len().saturating_sub(MAX_STEPS));
    }

    pub fn pop(&mut self) -> Result<Vec<Change>, Error> {
        let help = "use --clear to remove a mark";
        self.0
            .pop()
            .ok_or_else(|| Error::input("there is nothing to undo", help))
    }

    pub fn write(&self, results_folder: &Path) -> Result<(), Fault> {
        let json = serde_json::to_vec(&self.0).or_fault("note the change for --undo")?;
        files::write(&results_folder.join(FILE_NAME), &json)
    }
}

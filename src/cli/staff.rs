//! What the staff do around a run: read the class, keep its results, and work on them afterwards.

use std::path::Path;

use clap::{Args, Subcommand};

use crate::error::{Error, Fault};
use crate::intake::class::Class;
use crate::results::Results;
use crate::rubric::Rubric;
use crate::store::Store;

#[derive(Subcommand)]
pub enum Command {}

impl Command {
    pub fn execute(self) -> Result<u8, Error> {
        match self {}
    }
}

/// The staff's options for `run`.
#[derive(Args)]
#[group(id = "staff")]
pub struct Options {}

impl Options {
    pub fn read_class(&self, path: &Path, _rubric: &Rubric, out: &Path) -> Result<Class, Error> {
        Class::read(path, out)
    }

    /// Completes freshly graded `results` and saves them in `out`. Returns what to tell the user.
    pub fn conclude(
        &self,
        results: &mut Results,
        _classes: &[(Rubric, Class)],
        out: &Path,
    ) -> Result<String, Error> {
        if let Some(cause) = results.shared_fault() {
            return Err(
                Fault(format!("nobody was graded, so {} is unchanged: {cause}", out.display())).into()
            );
        }
        let store = Store::open(out)?;
        store.save(&results.over(store.earlier()?.unwrap_or_default()))?;
        Ok(format!("\nSaved results.json, grades.csv and each student's feedback in {}", out.display()))
    }
}

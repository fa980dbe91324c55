//! `grader run --changed-since`

use std::path::Path;

use clap::Args;

use super::session;
use crate::error::Error;
use crate::intake::class::Class;
use crate::results::Results;
use crate::rubric::Rubric;

#[derive(Args)]
#[group(id = "changes")]
pub struct Options {}

/// The classes that were graded, and their results.
pub type Graded = (Vec<(Rubric, Class)>, Results);

impl Options {
    /// Grades what has changed. `None` if that was not asked for.
    pub fn grade(
        &self,
        _path: &Path,
        _rubric: Option<&Path>,
        _out: &Path,
        _session: &session::Options,
    ) -> Result<Option<Graded>, Error> {
        Ok(None)
    }
}

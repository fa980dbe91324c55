//! What `run` and `check` print, and the score that they hold work to.

use std::path::Path;

use clap::{Args, ValueEnum};

use super::print;
use crate::error::Error;
use crate::points::Points;
use crate::report;
use crate::results::Results;

#[derive(Args)]
#[group(id = "output")]
pub struct Options {
    /// What to print
    #[arg(long, default_value = "text")]
    pub format: Format,
    /// Exit with status 1 if a score is below this
    #[arg(long, value_name = "N")]
    pub min_score: Option<Points>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    Json,
}

/// Where a submission's folder is, by assignment and student, if it is a folder on disk.
pub type Folders<'a> = &'a dyn Fn(&str, &str) -> Option<&'a Path>;

impl Options {
    /// `text` makes the report for a person at a terminal.
    pub fn print(
        &self,
        results: &Results,
        _folders: Folders<'_>,
        text: impl FnOnce() -> String,
    ) -> Result<(), Error> {
        print(&match self.format {
            Format::Text => text(),
            Format::Json => report::json(results),
        })
    }

    /// Whether some score is below `--min-score`.
    pub fn falls_short(&self, results: &Results) -> bool {
        results
            .submissions
            .iter()
            .filter_map(|graded| graded.sheet.score)
            .any(|score| self.min_score.is_some_and(|least| score < least))
    }
}

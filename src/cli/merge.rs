//! `grader merge`

use std::path::PathBuf;

use clap::Args;

use super::{output, saving, say, session};
use crate::marking::shards;
use crate::marking::store::{self, Store};
use crate::report::table;
use crate::support::error::Error;
use crate::support::files;

/// Join the results of `grader run --shard`
#[derive(Args)]
#[command(after_help = "Example:\n  grader merge shards/* --out results")]
pub struct Merge {
    /// Each shard's results folder
    #[arg(required = true, value_name = "DIR")]
    shards: Vec<PathBuf>,
    /// Where to save the reports
    #[arg(long, value_name = "DIR", default_value = "results")]
    out: PathBuf,
    /// The marks that people gave [default: marks.toml beside the results folder]
    #[arg(long, value_name = "FILE")]
    marks: Option<PathBuf>,
    #[command(flatten)]
    output: output::Options,
}

impl Merge {
    pub fn execute(self) -> Result<u8, Error> {
        Store::vet(&self.out)?;
        let marks = saving::read_marks(self.marks.as_deref(), &self.out)?;
        let read = |path: &PathBuf| {
            Ok((
                path.display().to_string(),
                store::read_folder(if path.is_file() {
                    files::parent(path)
                } else {
                    path
                })?,
            ))
        };
        let mut results =
            shards::merge(self.shards.iter().map(read).collect::<Result<_, Error>>()?)?;
        self.output.vet(results.submissions.len())?;
        let saved = saving::conclude(&mut results, &marks, &self.out, false);
        self.output
            .print(&results, &|_| None, || table::render(&results))?;
        say(&saved?);
        Ok(session::exit_status(&results).max(self.output.falls_short(&results).into()))
    }
}

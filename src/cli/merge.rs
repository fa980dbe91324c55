//! The arguments and the output of `grader merge`.

use std::path::PathBuf;

use clap::Args;

use super::ExitStatus;
use super::class_summary;
use super::output::OutputArgs;
use super::terminal::Terminal;
use crate::support::error::Error;
use crate::workflows::merge;

/// Join the results of `grader run --shard`
#[derive(Args)]
#[command(after_help = "Example:\n  grader merge shards/* --out results")]
pub struct MergeCommand {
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
    output: OutputArgs,
}

impl MergeCommand {
    pub fn execute(self, terminal: &Terminal) -> Result<ExitStatus, Error> {
        let merged = merge::join(&self.shards, &self.out, self.marks.as_deref(), terminal)?;
        self.output.ensure_format_holds(merged.submission_count())?;
        class_summary::print(merged.save(terminal), &self.output, &|_| None, &self.out)
    }
}

//! The arguments and the output of `grader run`.

use std::path::PathBuf;

use clap::Args;

use super::ExitStatus;
use super::class_summary;
use super::output::OutputArgs;
use super::shared_args::RunningArgs;
use super::terminal::{Terminal, print_error};
use crate::marking::shards;
use crate::support::error::Error;
use crate::workflows::run::{self, RunRequest};

/// Grade a class
#[derive(Args)]
#[command(after_help = "Examples:
  grader run submissions/                     every assignment, by the rubric of its folder's name
  grader run submissions/lab1                 one assignment
  grader run download.zip --rubric lab1.toml  a download from Canvas, Moodle, Blackboard, Brightspace or Gradescope
  grader run submissions/ --changed-since origin/main --format github")]
pub struct RunCommand {
    /// A folder of assignments, a folder of one assignment's submissions, or an LMS download
    path: PathBuf,
    /// The rubric to grade by [default: the one named after the folder, in the nearest rubrics/]
    #[arg(long, value_name = "FILE")]
    rubric: Option<PathBuf>,
    /// Where to save the reports
    #[arg(long, value_name = "DIR", default_value = "results")]
    out: PathBuf,
    #[command(flatten)]
    output: OutputArgs,
    /// A CSV of the class, to show who handed in nothing
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// A CSV of when each student handed in, for the rubric's [late]
    #[arg(long, value_name = "FILE")]
    times: Option<PathBuf>,
    /// The marks that people gave [default: marks.toml beside the results folder]
    #[arg(long, value_name = "FILE")]
    marks: Option<PathBuf>,
    /// Show students the hidden cases that they fail, once the deadline has passed
    #[arg(long)]
    reveal_hidden: bool,
    /// Grade only the submissions that differ from this commit, by that commit's rubrics
    #[arg(long, value_name = "REF", conflicts_with_all = ["roster", "times", "marks", "shard", "reveal_hidden"])]
    changed_since: Option<String>,
    /// Grade only part K of N of the class, for `grader merge` to join
    #[arg(long, value_name = "K/N")]
    shard: Option<shards::ShardSelector>,
    #[command(flatten)]
    running: RunningArgs,
}

impl RunCommand {
    pub fn execute(self, terminal: &Terminal) -> Result<ExitStatus, Error> {
        let request = RunRequest {
            path: self.path,
            rubric: self.rubric,
            results_folder: self.out,
            roster: self.roster,
            times: self.times,
            marks_file: self.marks,
            reveal_hidden: self.reveal_hidden,
            changed_since: self.changed_since,
            shard: self.shard,
            settings: self.running.settings(),
        };
        let planned = run::plan(&request, terminal)?;
        self.output
            .ensure_format_holds(planned.submission_count())?;
        let finished = planned.grade_and_save(terminal)?;
        let mut status = class_summary::print(
            finished,
            &self.output,
            &|sheet| planned.folder_of(sheet),
            &request.results_folder,
        )?;
        for error in &planned.unpaired_folders {
            status = status.max(print_error(error));
        }
        Ok(status)
    }
}

//! The arguments and the output of `grader appeal`.

use std::path::PathBuf;

use clap::Args;

use super::ExitStatus;
use super::shared_args::RunningArgs;
use super::terminal::{Terminal, print_report};
use crate::report::{self, feedback};
use crate::support::error::Error;
use crate::workflows::appeal::{self, AppealRequest};

/// Rerun one student on one criterion, and show every case in full, hidden ones too
#[derive(Args)]
#[command(after_help = "Examples:
  grader appeal submissions/lab1 ada q2
  grader appeal download.zip 4412 q2 --rubric rubrics/lab1.toml")]
pub struct AppealCommand {
    /// One assignment's submissions, as given to `grader run`
    path: PathBuf,
    /// A name, an id, or what the `student` column of grades.csv has
    student: String,
    criterion: String,
    /// The rubric to grade by [default: the one named after the folder, in the nearest rubrics/]
    #[arg(long, value_name = "FILE")]
    rubric: Option<PathBuf>,
    #[command(flatten)]
    running: RunningArgs,
}

impl AppealCommand {
    pub fn execute(self, terminal: &Terminal) -> Result<ExitStatus, Error> {
        let request = AppealRequest {
            path: &self.path,
            rubric: self.rubric.as_deref(),
            student: &self.student,
            criterion: &self.criterion,
            settings: self.running.settings(),
        };
        let results = appeal::rerun(&request, terminal)?;
        let graded = &results.submissions[0];
        let mut shown = feedback::in_full(&graded.sheet);
        for flag in &graded.flags {
            shown += &feedback::paragraph(&format!("Flag: {}", flag.text), 0);
        }
        let provenance = report::provenance(&results, &graded.sheet.assignment);
        print_report(&format!("{shown}{provenance}\n"))?;
        Ok(ExitStatus::of_results(&results))
    }
}

//! The arguments and the output of `grader drop`.

use clap::Args;

use super::ExitStatus;
use super::shared_args::SavedResultsArgs;
use super::terminal::{Terminal, print_report};
use crate::report;
use crate::support::error::Error;
use crate::support::text;
use crate::workflows::drop;

/// Take one student's result out of the saved results
#[derive(Args)]
#[command(after_help = "Example:
  grader drop ada-1001                        when a later folder has the work that should count

The submission and your marks for it are not touched, so grading it again brings the result back.")]
pub struct DropCommand {
    /// A name, an id, or what the `student` column of grades.csv has
    student: String,
    #[command(flatten)]
    saved: SavedResultsArgs,
}

impl DropCommand {
    pub fn execute(self, terminal: &Terminal) -> Result<ExitStatus, Error> {
        let sheet = drop::drop_result(&self.saved.into(), &self.student, terminal)?;
        let result = format!("{}/{}", sheet.assignment, sheet.student);
        print_report(&format!(
            "Dropped {}, which had {}. Grading its folder or download again brings it back.\n",
            text::one_line(&result),
            report::format_total(&sheet)
        ))?;
        Ok(ExitStatus::Success)
    }
}

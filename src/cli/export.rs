//! The arguments and the output of `grader export`.

use std::path::PathBuf;

use clap::Args;

use super::ExitStatus;
use super::shared_args::SavedResultsArgs;
use super::terminal::{Terminal, print_report};
use crate::marking::gradebook::ExportOptions;
use crate::support::error::Error;
use crate::support::text;
use crate::workflows::export::{self, ExportRequest, Exported};

/// Fill in the LMS's gradebook, and zip the feedback for upload
#[derive(Args)]
#[command(after_help = "Examples:
  grader export gradebook.csv                 writes results/export/gradebook.csv and feedback.zip
  grader export gradebook.csv --column 'HW 3' --scale
  grader export                               only the feedback")]
pub struct ExportCommand {
    /// The CSV file that you downloaded from Canvas, Moodle, Blackboard or Brightspace. It is not
    /// changed
    gradebook: Option<PathBuf>,
    /// The column to fill in [default: the one named like the assignment]
    #[arg(long, value_name = "HEADING", requires = "gradebook")]
    column: Option<String>,
    /// Convert the marks, if the column has another maximum
    #[arg(long, requires = "gradebook")]
    scale: bool,
    /// A CSV of who is in which group, for group work whose gradebook does not say
    #[arg(long, value_name = "FILE", requires = "gradebook")]
    groups: Option<PathBuf>,
    /// Where to write the files [default: export/ in the results folder]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    saved: SavedResultsArgs,
}

impl ExportCommand {
    pub fn execute(self, terminal: &Terminal) -> Result<ExitStatus, Error> {
        let request = ExportRequest {
            saved: self.saved.into(),
            gradebook: self.gradebook.as_deref(),
            gradebook_options: ExportOptions {
                column: self.column.as_deref(),
                scale: self.scale,
                groups: self.groups.as_deref(),
            },
            out_folder: self.out.as_deref(),
        };
        print_report(&describe(&export::export(&request, terminal)?))?;
        Ok(ExitStatus::Success)
    }
}

fn describe(exported: &Exported) -> String {
    let mut shown = String::new();
    if let Some(gradebook) = &exported.gradebook {
        shown += &format!(
            "Filled in {} under `{}`, in {}\n",
            text::count(gradebook.cells.len(), "mark"),
            gradebook.column,
            gradebook.path.display()
        );
        if let Some(max) = gradebook.unchecked_max {
            shown += &format!(
                "  The file gives no maximum, so check that the column is out of {max}.\n"
            );
        }
        for (remark, students) in &gradebook.remarks {
            shown += &format!("  {remark}: {}\n", students.join("; "));
        }
    }
    let feedback = &exported.feedback;
    shown += &format!(
        "Zipped the feedback of {}, in {}\n",
        text::count(feedback.student_count, "student"),
        feedback.path.display()
    );
    // A gradebook's remarks have named these students already.
    if !feedback.left_out.is_empty() && exported.gradebook.is_none() {
        let students = text::one_line(&feedback.left_out.join("; "));
        shown += &format!("  Left out, because pending, stale or not graded: {students}\n");
    }
    if !feedback.withheld.is_empty() {
        let students = text::one_line(&feedback.withheld.join("; "));
        shown += &format!("  Left out, because it could reach the wrong student: {students}\n");
    }
    shown
}

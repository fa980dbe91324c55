//! The arguments and the output of `grader mark`.

use std::path::PathBuf;

use clap::Args;

use super::ExitStatus;
use super::shared_args::SavedResultsArgs;
use super::terminal::{Terminal, print_report};
use crate::marking::marks::Mark;
use crate::model::points::Points;
use crate::report;
use crate::roster::spreadsheet;
use crate::support::error::Error;
use crate::support::text;
use crate::workflows::SavedResults;
use crate::workflows::mark::{self, MarkChange};

/// Record a person's mark, comment or extension
#[derive(Args)]
#[command(after_help = "Examples:
  grader mark ada q1 12                       a manual criterion, or an override of any other
  grader mark ada total 80 --comment 'Appeal upheld'
  grader mark ada --due '2030-02-03 10:00'    an extension
  grader mark ada q1 --clear
  grader mark --from q1.csv                   columns: student, and either criterion and points or one for each criterion")]
pub struct MarkCommand {
    /// A name, an id, or what the `student` column of grades.csv has
    #[arg(required_unless_present = "from")]
    student: Option<String>,
    /// A criterion's id, or `total`
    criterion: Option<String>,
    #[arg(allow_negative_numbers = true, value_parser = spreadsheet::parse_points)]
    points: Option<Points>,
    /// Words for the student
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    comment: Option<String>,
    /// The student's own due time, in the zone of the rubric's
    #[arg(long, value_name = "TIME", conflicts_with = "criterion")]
    due: Option<String>,
    /// Remove the mark and comment; with no criterion, those of the total and the extension
    #[arg(long, conflicts_with_all = ["points", "comment", "due"])]
    clear: bool,
    /// Read many marks from a CSV file. If any row is wrong, none is recorded
    #[arg(long, value_name = "FILE", conflicts_with_all = ["student", "comment", "due", "clear"])]
    from: Option<PathBuf>,
    #[command(flatten)]
    saved: SavedResultsArgs,
}

impl MarkCommand {
    pub fn execute(self, terminal: &Terminal) -> Result<ExitStatus, Error> {
        let student = self.student.unwrap_or_default();
        let criterion = self.criterion;
        let change = match self.from {
            Some(path) => MarkChange::RecordFromFile(path),
            None if self.clear => MarkChange::Clear { student, criterion },
            None => MarkChange::Record {
                student,
                mark: Mark {
                    criterion,
                    points: self.points,
                    comment: self.comment,
                    due: self.due,
                    ..Mark::default()
                },
            },
        };
        let saved = SavedResults::from(self.saved);
        let mut shown = String::new();
        for sheet in mark::change_marks(&saved, &change, terminal)? {
            let student = text::one_line(&sheet.student);
            shown += &format!("{student}: {}\n", report::format_total(&sheet));
        }
        print_report(&format!(
            "{shown}Saved in {}, and updated {}.\n",
            saved.marks_path().display(),
            saved.folder.display()
        ))?;
        Ok(ExitStatus::Success)
    }
}

//! The arguments and the output of `grader similar`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::ExitStatus;
use super::terminal::{Terminal, print_error, print_report, print_status};
use crate::report::ci::github::{json_without_commands, without_commands};
use crate::report::similar as report;
use crate::support::error::Error;
use crate::workflows::similar::{self, SimilarRequest};

/// Find submissions that are more alike than their class is, for a person to look at
#[derive(Args)]
#[command(after_help = "Examples:
  grader similar submissions/                                    every assignment
  grader similar download.zip --rubric rubrics/lab1.toml         a download from an LMS, as that assignment
  grader similar submissions/lab1 --starter handout/lab1         without the code that you gave out
  grader similar submissions/lab1 --against last-term/lab1       with an earlier class too")]
pub struct SimilarCommand {
    /// A folder of assignments, a folder of one assignment's submissions, or an LMS download
    path: PathBuf,
    /// The rubric, for the assignment's name, language and supplied files [default: the one named after the folder, if any]
    #[arg(long, value_name = "FILE")]
    rubric: Option<PathBuf>,
    /// The code that students were given, which counts for nothing
    #[arg(long, value_name = "DIR")]
    starter: Option<PathBuf>,
    /// An earlier class or a known solution to compare with too; may be given more than once
    #[arg(long, value_name = "PATH")]
    against: Vec<PathBuf>,
    /// A CSV with the columns `student` and `group`; members of one group are not compared
    #[arg(long, value_name = "FILE")]
    groups: Option<PathBuf>,
    /// List every pair that shares anything, and not only the suspicious ones
    #[arg(long)]
    all: bool,
    /// How to print what was found
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Where to save the pages, which go in similar/ there
    #[arg(long, value_name = "DIR", default_value = "results")]
    out: PathBuf,
    /// The results of `grader run`, for the wrong answers [default: those in --out, or else in results]
    #[arg(long, value_name = "DIR")]
    results: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
}

impl SimilarCommand {
    pub fn execute(self, terminal: &Terminal) -> Result<ExitStatus, Error> {
        let request = SimilarRequest {
            path: self.path,
            rubric: self.rubric,
            starter: self.starter,
            against: self.against,
            groups: self.groups,
            lists_all: self.all,
            out: self.out,
            results_folder: self.results,
        };
        let mut all_findings = Vec::new();
        let mut pages = Vec::new();
        for outcome in similar::compare(&request, terminal)? {
            pages.push(outcome.and_then(|class| {
                all_findings.push(class.findings);
                class.page
            }));
        }
        if !all_findings.is_empty() {
            print_report(&match self.format {
                Format::Text => without_commands(&report::text(&all_findings)),
                Format::Json => json_without_commands(&report::json(&all_findings)),
            })?;
        }
        let mut status = ExitStatus::Success;
        for page in pages {
            match page {
                Ok(path) => print_status(&format!("Saved {}", path.display())),
                Err(error) => status = status.max(print_error(&error)),
            }
        }
        Ok(status)
    }
}

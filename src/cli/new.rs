//! The arguments and the output of `grader new`.

use std::path::PathBuf;

use clap::Args;

use super::ExitStatus;
use super::shared_args::RunningArgs;
use super::terminal::{Terminal, print_report};
use crate::support::error::Error;
use crate::workflows::new_assignment;

/// Start an assignment from a model answer
#[derive(Args)]
#[command(
    after_help = "Example:\n  grader new lab1 --from solution/            writes rubrics/lab1.toml and reference/lab1/"
)]
pub struct NewCommand {
    /// The assignment's short name
    name: String,
    /// The model answer's folder. Any .in files there become the first cases
    #[arg(long, value_name = "DIR")]
    from: PathBuf,
    #[command(flatten)]
    running: RunningArgs,
}

impl NewCommand {
    pub fn execute(self, terminal: &Terminal) -> Result<ExitStatus, Error> {
        let name = &self.name;
        let written = new_assignment::create(name, &self.from, self.running.settings(), terminal)?;
        let next_step = if written.has_suites {
            "Set the points of its criteria"
        } else if written.has_cases {
            "Add your inputs to its `cases`"
        } else {
            "Fill in the check at its end"
        };
        let remarks: String = written
            .remarks
            .iter()
            .map(|remark| format!("{remark}\n"))
            .collect();
        print_report(&format!(
            "Wrote {} and {}.\n{remarks}{next_step}, then run `grader verify {name} --mutants`.\n",
            written.rubric.display(),
            written.reference.display()
        ))?;
        Ok(ExitStatus::Success)
    }
}

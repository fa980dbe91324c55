//! The arguments and the output of `grader init`.

use std::path::PathBuf;

use clap::Args;

use super::ExitStatus;
use super::terminal::{Terminal, print_report};
use crate::support::error::Error;
use crate::workflows::init;

/// Write the sample course into a folder
#[derive(Args)]
#[command(after_help = "Example:\n  grader init course && cd course && grader run submissions/")]
pub struct InitCommand {
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

impl InitCommand {
    pub fn execute(self, terminal: &Terminal) -> Result<ExitStatus, Error> {
        init::write_sample_course(&self.folder, terminal)?;
        print_report(&format!(
            "Wrote the sample course in {}. To grade it, run `grader run submissions/` there.\n",
            self.folder.display()
        ))?;
        Ok(ExitStatus::Success)
    }
}

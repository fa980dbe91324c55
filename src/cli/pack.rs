//! The arguments and the output of `grader pack`.

use std::path::PathBuf;

use clap::Args;

use super::ExitStatus;
use super::shared_args::RunningArgs;
use super::terminal::{Terminal, print_report};
use crate::support::error::Error;
use crate::support::text;
use crate::workflows::pack;

/// Make the file that students check their work against
#[derive(Args)]
#[command(
    after_help = "Example:\n  grader pack lab1                            writes lab1.pack, from rubrics/lab1.toml"
)]
pub struct PackCommand {
    /// An assignment's name, or its rubric file
    assignment: String,
    /// Where to write it [default: ASSIGNMENT.pack]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    running: RunningArgs,
}

impl PackCommand {
    pub fn execute(self, terminal: &Terminal) -> Result<ExitStatus, Error> {
        let settings = self.running.settings();
        let pack = pack::write(&self.assignment, self.out.as_deref(), settings, terminal)?;
        let warning = if pack.has_checker {
            " Students can read the checker in it."
        } else {
            ""
        };
        let left_out = match pack.hidden_cases {
            0 => String::new(),
            count => format!(", and without {}", text::count(count, "hidden one")),
        };
        print_report(&format!(
            "Wrote {} with {}{left_out}.{warning}\n",
            pack.path.display(),
            text::count(pack.public_cases, "public case")
        ))?;
        Ok(ExitStatus::Success)
    }
}
